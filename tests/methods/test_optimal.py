import itertools

import numpy as np
import pytest

import iboss
from iboss.datasets import covariates
from iboss.methods import Optimal
from reference import selection, tables
from reference.models import add_intercept_column


def compute_criterion(Z, designs, criterion):
    """Return the criterion of each design, homogeneous of degree 1 in the information matrix."""
    M = np.einsum("dki,dkj->dij", Z[designs], Z[designs])
    if criterion == "D":
        return np.linalg.det(M).clip(0) ** (1 / Z.shape[1])
    weight = Z.T @ Z if criterion == "I" else np.diag(Z.var(axis=0))
    return 1 / np.einsum("dij,ji->d", np.linalg.inv(M), weight)


@pytest.mark.parametrize("criterion", "DAI")
@pytest.mark.parametrize("keep", [[], [0, 5]])
def test_certificate_is_lower_bound_on_true_efficiency(criterion, keep):
    for seed, (p, k) in enumerate([(1, 3), (2, 3), (2, 5), (3, 4), (3, 7)] * 3):
        X = covariates(["normal", "t2", "lognormal"][seed // 5], 14, p, seed=seed)
        Z = add_intercept_column(X)
        designs = np.array([d for d in itertools.combinations(range(14), k) if set(keep) <= set(d)])
        optimum = compute_criterion(Z, designs, criterion).max()
        subdata = iboss.select(X, k, method=Optimal(criterion), keep=keep)
        true_efficiency = compute_criterion(Z, subdata.indices[None], criterion)[0] / optimum
        assert 0 < subdata.certificate <= true_efficiency + 1e-12
        assert true_efficiency > 0.8
        if criterion == "D" and not keep:
            design_efficiency = compute_criterion(Z, designs[[seed]], "D")[0] / optimum
            assert (
                0.7 * design_efficiency
                < iboss.efficiency(X, designs[seed]).certified
                <= design_efficiency + 1e-12
            )


@pytest.mark.parametrize("design", ["normal", "lognormal", "t2", "uniform", "mixture"])
@pytest.mark.parametrize("p", [2, 10])
def test_certificate_reaches_target_on_simulated_designs(design, p):
    X = covariates(design, 30_000, p, seed=0)
    for criterion, minimum_certificate in [("D", 0.995), ("A", 0.99), ("I", 0.99)]:
        assert (
            iboss.select(X, 10 * (p + 1), method=Optimal(criterion)).certificate
            >= minimum_certificate
        )


@pytest.mark.parametrize("name", tables.LINEAR)
def test_certificate_reaches_target_on_real_tables(name, load_table):
    X, _ = load_table(name)
    for criterion, minimum_certificate in [("D", 0.995), ("A", 0.99), ("I", 0.99)]:
        subdata = iboss.select(X, 10 * (X.shape[1] + 1), method=Optimal(criterion))
        assert subdata.certificate >= minimum_certificate


def test_selection_satisfies_bound_computed_by_numpy(simd_level):
    X = covariates("normal", 20_000, 6, seed=0)
    Z, subdata = add_intercept_column(X), iboss.select(X, 200, method="optimal")
    scores = np.einsum("ij,jk,ik->i", Z, np.linalg.inv(Z[subdata].T @ Z[subdata]), Z)
    assert 7 / np.sort(scores)[-200:].sum() > 0.99


def test_univariate_logistic_design_matches_known_optimum():
    x = np.linspace(-5, 5, 100_001)
    subdata = iboss.select(x, 100, method=Optimal(tolerance=1e-4), family="binomial", coef=[0, 1])
    np.testing.assert_allclose(np.abs(x[subdata]), 1.5434, atol=0.05)
    assert np.sum(x[subdata] > 0) == 50


def test_optimal_raises_when_k_is_below_coefficient_count():
    with pytest.raises(ValueError, match="k of at least 5"):
        iboss.select(covariates("normal", 100, 4, seed=0), 4, method="optimal")


def test_efficiency_matches_definitions():
    X = covariates("lognormal", 5000, 4, seed=0)
    rows = np.arange(0, 5000, 100)
    result = iboss.efficiency(X, rows)
    Z, U = add_intercept_column(X[rows]), add_intercept_column(selection.scale_to_unit_box(X)[rows])
    assert result.log_det == pytest.approx(np.linalg.slogdet(Z.T @ Z)[1])
    assert result.generalized_variance == pytest.approx(np.linalg.det(np.cov(X[rows].T, ddof=0)))
    assert result.d == pytest.approx(np.linalg.det(U.T @ U) ** (1 / 5) / 50)
    assert result.a == pytest.approx(5 / (50 * np.trace(np.linalg.inv(U.T @ U))))


def test_efficiency_is_zero_for_singular_rows_and_one_for_all_rows():
    X = covariates("normal", 100, 4, seed=0)
    assert iboss.efficiency(X, [0, 1, 2]) == iboss.Efficiency(-np.inf, 0, 0, 0, 0)
    assert iboss.efficiency(X, np.ones(100, bool)).certified == 1
