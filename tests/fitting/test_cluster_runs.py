"""Clustered errors where consecutive rows share a label, against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import iboss


@pytest.mark.parametrize("max_run_length", [2, 40, 3000])
@pytest.mark.parametrize("has_zero_weights", [False, True])
def test_runs_of_repeated_labels_equal_statsmodels(max_run_length, has_zero_weights):
    rng, row_count = np.random.default_rng(0), 20_011
    run_lengths = rng.integers(1, max_run_length + 1, row_count)
    groups = np.repeat(rng.integers(300, size=len(run_lengths)), run_lengths)[:row_count]
    X, y = rng.normal(size=(row_count, 3)), rng.normal(rng.normal(size=300)[groups])
    weights = np.ones(row_count)
    if has_zero_weights:
        weights[rng.integers(row_count, size=20)] = 0
    fit = iboss.fit(X, y, weights=weights, groups=groups, cov_type="cluster")
    is_used = weights > 0
    expected = sm.OLS(y[is_used], sm.add_constant(X[is_used])).fit(
        cov_type="cluster", cov_kwds={"groups": groups[is_used]}
    )
    assert_allclose(fit.stderr, expected.bse, rtol=1e-9)
