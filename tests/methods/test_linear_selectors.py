import numpy as np
import pytest
from numpy.testing import assert_array_equal

import iboss
from iboss.datasets import covariates
from iboss.methods import Exchange, Leverage, TraceIBOSS
from reference import selection
from reference.models import add_intercept_column


def test_trace_iboss_selects_rows_with_largest_norms(simd_level):
    X = covariates("lognormal", 20_000, 5, seed=0) * [1, 2, 3, 4, 5]
    standardized = (X - X.mean(axis=0)) / X.std(axis=0)
    for method, rows in [("iboss-t", standardized), (TraceIBOSS(standardize=False), X)]:
        expected = selection.select_top_rows((rows**2).sum(axis=1), 77)
        assert_array_equal(iboss.select(X, 77, method=method).indices, expected)


@pytest.mark.parametrize(
    ("n", "p", "k"),
    [
        (300, 2, 40),
        (5000, 40, 30),
        (40_000, 70, 50),
        (60, 3, 59),
        (20_000, 4, 3000),
        (900, 130, 40),
    ],
)
def test_oss_matches_reference(n, p, k, simd_level):
    X = covariates("normal", n, p, seed=n)
    assert_array_equal(
        iboss.select(X, k, method="oss").indices, np.sort(selection.select_oss(X, k))
    )


def test_oss_raises_on_keep():
    with pytest.raises(ValueError, match="keep"):
        iboss.select(covariates("normal", 100, 2, seed=0), 10, method="oss", keep=[1])


@pytest.mark.parametrize("design", ["normal", "lognormal"])
@pytest.mark.parametrize(
    ("rule", "candidates", "passes"),
    [("first", 25, 5), ("first", 6, 1), ("best", 25, 1), ("best", 9, 3)],
)
def test_exchange_matches_reference(design, rule, candidates, passes, simd_level):
    X = covariates(design, 1000, 5, seed=candidates)
    expected = selection.select_by_exchange(
        X, selection.select_oss(X, 28), rule, candidates, passes
    )
    subdata = iboss.select(X, 28, method=Exchange(rule, candidates, passes))
    assert_array_equal(subdata.indices, expected)


def test_exchange_repairs_singular_start():
    X = covariates("normal", 5000, 3, seed=0)
    X[:, 2] = np.arange(len(X)) == 77
    assert iboss.efficiency(X, iboss.select(X, 12, method="uniform", seed=0)).certified == 0
    subdata = iboss.select(X, 12, method=Exchange("best", start="uniform"), seed=0)
    assert iboss.efficiency(X, subdata).certified > 0.8


def test_exchange_supports_keep_with_iboss_start():
    X = covariates("normal", 5000, 3, seed=0)
    subdata = iboss.select(X, 20, method=Exchange(start="iboss"), keep=[0, 1, 2])
    assert len(subdata) == 20
    assert {0, 1, 2} <= set(subdata)


@pytest.mark.parametrize("p", [1, 6, 40])
def test_top_leverage_matches_qr(p, simd_level):
    X = covariates("mixture", 20_000, p, seed=p)
    for Z, intercept in [(add_intercept_column(X), True), (X, False)]:
        subdata = iboss.select(X, 100, method="top-leverage", intercept=intercept)
        assert_array_equal(
            subdata.indices, selection.select_top_rows(selection.compute_leverages(Z), 100)
        )


@pytest.mark.parametrize("shrinkage", [0, 0.5])
def test_leverage_sampling_has_expected_probabilities_and_weights(shrinkage):
    X = covariates("normal", 200, 2, seed=0)
    inclusion_probabilities = 20 * (
        (1 - shrinkage) * selection.compute_leverages(add_intercept_column(X)) / 3 + shrinkage / 200
    )
    counts, weights, draw_count = np.zeros(200), np.zeros(200), 1500
    for seed in range(draw_count):
        subdata = iboss.select(X, 20, method=Leverage(shrinkage), seed=seed)
        counts[subdata] += 1
        weights[subdata] += subdata.weights
    assert np.abs(counts / draw_count - inclusion_probabilities).max() < 0.05
    assert np.all(
        np.abs(weights / draw_count - 1) < 4.5 / np.sqrt(draw_count * inclusion_probabilities)
    )


def test_uniform_sampling_passes_chi_squared_test():
    rows = [iboss.select(np.arange(100), 10, method="uniform", seed=seed) for seed in range(2000)]
    counts = np.bincount(np.concatenate(rows))
    assert 60 < np.sum((counts - 200) ** 2 / 180) < 145
