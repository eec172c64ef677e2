import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso

import iboss
from iboss.datasets import covariates
from iboss.methods import METHODS


def make_sparse_problem(design, n, p, seed, effect_size=1.0):
    X, coef = covariates(design, n, p, seed=seed), np.where(np.arange(p) < 6, effect_size, 0)
    return X, 2 + X @ coef + np.random.default_rng([1, seed]).standard_normal(n), coef


@pytest.mark.parametrize("method", ["iboss", "hybrid"])
@pytest.mark.parametrize(("p", "k"), [(10, 300), (130, 80)])
@pytest.mark.parametrize("intercept", [True, False])
def test_lasso_matches_scikit_learn(method, p, k, intercept, simd_level):
    X, y, _ = make_sparse_problem("lognormal", 5000, p, 0)
    fit = iboss.fit_lasso(X, y, k, method=method, alpha=0.05, intercept=intercept, seed=0)
    subdata, scales = fit.subdata, X.std(axis=0)
    expected = Lasso(0.05, fit_intercept=intercept, tol=1e-13, max_iter=10**6)
    expected.fit(X[subdata] / scales, y[subdata], subdata.weights)
    assert_allclose(fit.coef * scales, expected.coef_, atol=2e-6)
    is_intercept_adjusted = intercept and subdata.weights is None
    expected_intercept = np.mean(y - X @ fit.coef) if is_intercept_adjusted else expected.intercept_
    assert_allclose(fit.predict(X), expected_intercept + X @ fit.coef, atol=1e-5)


@pytest.mark.parametrize(("design", "p", "k"), [("normal", 60, 200), ("t2", 300, 100)])
def test_lasso_path_satisfies_kkt_conditions(design, p, k):
    X, y, _ = make_sparse_problem(design, 5000, p, 0)
    fit = iboss.fit_lasso(X, y, k, method="iboss")
    x, y = X[fit.subdata] - X[fit.subdata].mean(axis=0), y[fit.subdata]
    subgradients = (y - fit.coef_path @ x.T) @ x / k / X.std(axis=0) / fit.alphas[:, None]
    assert np.abs(subgradients).max() < 1 + 1e-5
    assert_allclose(
        subgradients[fit.coef_path != 0], np.sign(fit.coef_path[fit.coef_path != 0]), atol=1e-5
    )
    assert np.abs(fit.coef_path[0]).max() < 1e-12
    assert fit.alpha == fit.alphas[fit.cv_error.argmin()]


def test_iboss_has_lower_error_than_uniform_on_heavy_tails():
    errors = {"iboss": [], "uniform": []}
    for seed in range(10):
        X, y, coef = make_sparse_problem("independent-t2", 50_000, 50, seed, effect_size=0.05)
        for method, method_errors in errors.items():
            method_errors.append(
                np.sum((iboss.fit_lasso(X, y, 1000, method=method, seed=seed).coef - coef) ** 2)
            )
    assert max(errors["iboss"]) < 0.2 * np.mean(errors["uniform"])


@pytest.mark.parametrize("name", ["diamonds", "flights"])
def test_hybrid_has_lower_prediction_error_than_uniform_on_real_tables(name, load_table):
    X, y = load_table(name)

    def compute_median_mse(method):
        fits = (iboss.fit_lasso(X, y, 1000, method=method, seed=seed) for seed in range(15))
        return np.median([np.mean((y - fit.predict(X)) ** 2) for fit in fits])

    assert compute_median_mse("hybrid") < compute_median_mse("uniform")


@pytest.mark.parametrize("method", METHODS)
def test_lasso_is_independent_of_thread_count(method):
    X, y, coef = make_sparse_problem("normal", 3000, 12, 0)
    single_threaded, multithreaded = (
        iboss.fit_lasso(X, y, 300, method=method, seed=0, threads=thread_count)
        for thread_count in (1, 3)
    )
    assert_allclose(single_threaded.coef, multithreaded.coef, atol=1e-8)
    assert_allclose(single_threaded.coef, coef, atol=0.4)


@pytest.mark.parametrize("screen", [0.1, 4])
def test_screening_selects_on_most_correlated_columns(screen):
    X, y, _ = make_sparse_problem("independent-t2", 20_000, 40, 0)
    X[np.abs(X[:, :6]).argmax(axis=0), 39] = np.nan
    complete_rows = np.flatnonzero(~np.isnan(X[:, 39]))
    with pytest.warns(iboss.MissingValueWarning):
        fit = iboss.fit_lasso(X, y, 200, method="iboss", screen=screen)
    top_columns = np.sort(
        np.argsort(-np.abs(np.corrcoef(y[complete_rows], X[complete_rows].T)[0, 1:]))[:4]
    )
    assert_array_equal(
        fit.subdata.indices, complete_rows[iboss.select(X[complete_rows][:, top_columns], 200)]
    )
    assert len(fit.coef) == 40


def test_lasso_handles_constant_and_duplicate_columns():
    X, y, _ = make_sparse_problem("normal", 3000, 6, 0)
    expected = iboss.fit_lasso(X, y, 3000, alpha=0.01)
    padded = iboss.fit_lasso(np.column_stack([X, X[:, 0], np.full(3000, 0.1)]), y, 3000, alpha=0.01)
    assert padded.coef[-1] == 0
    assert_allclose([padded.coef[0] + padded.coef[6], *padded.coef[1:6]], expected.coef, atol=1e-6)


@pytest.mark.parametrize("method", ["iboss", "hybrid"])
def test_constant_response_gives_zero_slopes(method):
    fit = iboss.fit_lasso(
        covariates("normal", 3000, 4, seed=0), np.full(3000, 0.1), 200, method=method
    )
    assert not fit.coef.any()
    assert fit.intercept == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 5}, "cv must be at most"),
        ({"cv": 1}, "cv"),
        ({"alpha": -1}, "alpha"),
        ({"screen": 1.5}, "screen"),
    ],
)
def test_lasso_raises_on_invalid_options(options, message):
    with pytest.raises(ValueError, match=message):
        iboss.fit_lasso(*make_sparse_problem("normal", 100, 3, 0)[:2], **options)


def test_held_out_outlier_does_not_choose_poisson_alpha():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(2000, 4))
    y = rng.poisson(np.exp(2 + X @ [0.5, 0.3, 0.2, 0.1]))
    X = np.column_stack([X, X[:, 0] + 0.2 * rng.normal(size=len(X))])
    X[7, 0] = 200
    fit = iboss.fit_lasso(X, y, k=len(X), family="poisson", seed=0)
    assert np.abs(fit.coef[1:4] - [0.3, 0.2, 0.1]).max() < 0.03
