import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss


@pytest.mark.parametrize("design", iboss.datasets.DESIGNS)
def test_covariates_are_reproducible_by_seed(design):
    first, same_seed, other_seed = (
        iboss.datasets.covariates(design, 99, 3, seed=seed) for seed in (1, 1, 2)
    )
    assert_array_equal(first, same_seed)
    assert not np.array_equal(first, other_seed)


def test_normal_designs_have_documented_moments():
    for design, mean in [("mznormal", 0), ("nznormal", 1)]:
        samples = iboss.datasets.covariates(design, 50_000, 3, seed=0)
        assert_allclose(samples.mean(axis=0), mean, atol=0.02)
        assert_allclose(np.cov(samples.T), (1 + np.eye(3)) / 2, atol=0.03)
