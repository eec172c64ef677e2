"""Quantile regression on all rows, against HiGHS, statsmodels and scikit-learn."""

import pickle

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn.linear_model import QuantileRegressor

import iboss
from iboss import _core
from iboss.families import Quantile
from iboss.fitting import quantile as solver
from iboss.fitting import quantile_program
from reference.quantile import compute_check_loss, compute_kernel_densities, compute_minimum_loss

CASES = ["normal", "heavy_tails", "counts", "factors", "zero_inflated", "lattice", "weights"]


def make_case(name, n, seed=0):
    """Return X, y and any case weights."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, 3))
    y, weights = X @ [1, -2, 0.5] + (1 + np.abs(X[:, 0])) * rng.normal(size=n), None
    if name == "heavy_tails":
        X = rng.standard_t(1.5, (n, 3))
        y = X.sum(axis=1) + rng.standard_cauchy(n)
    elif name == "counts":
        y = rng.poisson(2, n).astype(float)
    elif name == "factors":
        codes = rng.choice(5, n, p=[0.5, 0.3, 0.15, 0.04, 0.01])
        codes[:3] = 5
        X, y = np.eye(6)[codes, 1:], rng.poisson(0.69 + codes).astype(float)
    elif name == "zero_inflated":
        y = np.exp(y / 3) * (rng.random(n) < 0.3)
    elif name == "lattice":
        X = rng.integers(0, 4, (n, 3)).astype(float)
        y = np.round(X @ [1, 0.5, 0.3] + rng.normal(size=n))
    elif name == "weights":
        weights = rng.lognormal(0, 1.5, n) * (rng.random(n) < 0.9)
    return X, y, weights


def assert_minimum_loss(fit, X, y, quantile, weights=None):
    expected = compute_minimum_loss(sm.add_constant(X), y, quantile, weights)
    loss = compute_check_loss(y - fit.predict(X), quantile, 1.0 if weights is None else weights)
    assert loss == pytest.approx(expected, rel=1e-9)
    assert fit.deviance == pytest.approx(2 * expected, rel=1e-9)


@pytest.mark.parametrize("quantile", [0.01, 0.5, 0.8, 0.99])
@pytest.mark.parametrize("n", [300, 12_000])
@pytest.mark.parametrize("name", CASES)
def test_loss_equals_linear_program(name, n, quantile):
    X, y, weights = make_case(name, n)
    fit = iboss.fit(X, y, family=Quantile(quantile), weights=weights)
    assert_minimum_loss(fit, X, y, quantile, weights)
    assert np.isfinite(fit.stderr).all()


def test_loss_equals_linear_program_at_every_simd_level(simd_level):
    X, y, _ = make_case("normal", 8000)
    assert_minimum_loss(iboss.fit_full(X, y, family=Quantile(0.3)), X, y, 0.3)


@pytest.mark.parametrize("name", ["normal", "factors", "lattice"])
def test_solver_recovers_from_too_narrow_band(name, monkeypatch):
    monkeypatch.setattr(solver, "_BAND_STANDARD_ERRORS", 0.1)
    X, y, _ = make_case(name, 12_000)
    fit = iboss.fit(X, y, family=Quantile(0.5))
    assert fit.passes > 4
    assert_minimum_loss(fit, X, y, 0.5)


@pytest.mark.parametrize("name", ["normal", "counts", "factors", "zero_inflated", "lattice"])
def test_solver_fetches_few_rows_despite_ties(name, monkeypatch):
    sizes, solve = [], _core.solve_quantile_program

    def record_size(design, *arguments):
        sizes.append(len(design))
        return solve(design, *arguments)

    monkeypatch.setattr(_core, "solve_quantile_program", record_size)
    X, y, _ = make_case(name, 400_000)
    assert iboss.fit(X, y, family=Quantile(0.5)).passes <= 8
    assert max(sizes) < 0.2 * len(y)


@pytest.mark.parametrize("n", [200, 20_000])
@pytest.mark.parametrize("slope", [0, 2])
def test_fit_without_noise_is_exact(n, slope):
    x = np.random.default_rng(0).normal(size=n)
    fit = iboss.fit(x, 3 + slope * x, family=Quantile(0.7))
    np.testing.assert_allclose(fit.params, [3, slope], atol=1e-11)
    assert np.all(fit.stderr < 1e-9)


@pytest.mark.parametrize("n", [501, 20_001])
def test_coefficients_ignore_magnitude_of_outliers(n):
    X, y, _ = make_case("normal", n)
    fits = []
    for outlier in (1e3, 1e10):
        y[::100] = outlier
        fits.append(iboss.fit(X, y, family=Quantile()))
    np.testing.assert_allclose(fits[1].params, fits[0].params, rtol=1e-6, atol=1e-7)


def test_fit_is_equivariant_to_location_and_scale():
    X, y, _ = make_case("normal", 20_000)
    fit = iboss.fit(X, y, family=Quantile(0.2))
    moved = iboss.fit(X * 1e-6 + 1, 1e6 * y + 1e12, family=Quantile(0.2))
    np.testing.assert_allclose(moved.coef, 1e12 * fit.coef, rtol=1e-6)
    np.testing.assert_allclose(moved.stderr[1:], 1e12 * fit.stderr[1:], rtol=1e-4)


def test_dependent_column_is_dropped():
    X, y, _ = make_case("normal", 8000)
    extended = np.column_stack([X, X[:, 0] - X[:, 1]])
    with pytest.warns(iboss.CollinearityWarning):
        fit = iboss.fit(extended, y, family=Quantile(0.4))
    expected = iboss.fit(X, y, family=Quantile(0.4))
    np.testing.assert_allclose(fit.params, [*expected.params, np.nan], rtol=1e-7)
    np.testing.assert_allclose(fit.stderr[:-1], expected.stderr, rtol=1e-6)


@pytest.mark.parametrize("intercept", [True, False])
def test_weighted_fit_equals_scikit_learn(intercept):
    X, y, weights = make_case("weights", 500)
    fit = iboss.fit(X, y, family=Quantile(0.75), weights=weights, intercept=intercept)
    expected = QuantileRegressor(quantile=0.75, alpha=0, fit_intercept=intercept)
    expected.fit(X, y, sample_weight=weights)
    np.testing.assert_allclose(fit.coef, expected.coef_, rtol=1e-7)
    np.testing.assert_allclose(fit.predict(X), expected.predict(X), atol=1e-7)


@pytest.mark.parametrize("quantile", [0.25, 0.5, 0.9])
def test_nonrobust_fit_equals_statsmodels(quantile):
    X, y, _ = make_case("normal", 2001)
    fit = iboss.fit(X, y, family=Quantile(quantile), cov_type="nonrobust")
    model = sm.QuantReg(y, sm.add_constant(X))
    expected = model.fit(quantile, vcov="iid", p_tol=1e-10, max_iter=5000)
    np.testing.assert_allclose(fit.params, expected.params, atol=1e-4)
    np.testing.assert_allclose(fit.stderr, expected.bse, rtol=1e-3)
    np.testing.assert_allclose(fit.conf_int(), expected.conf_int(), atol=1e-3)
    assert fit.r_squared == pytest.approx(expected.prsquared, rel=1e-5)
    limits = expected.get_prediction(model.exog[:5]).conf_int()
    np.testing.assert_allclose(fit.predict(X[:5], interval="confidence")[:, 1:], limits, atol=1e-3)
    test = expected.wald_test(np.eye(4)[1:3], use_f=False, scalar=True)
    assert fit.wald_test(np.eye(4)[1:3]).statistic == pytest.approx(test.statistic, rel=5e-3)


@pytest.mark.parametrize(("n", "tolerance"), [(4000, 1e-3), (60_000, 0.02)])
@pytest.mark.parametrize("is_clustered", [False, True])
def test_sandwich_equals_definition(n, tolerance, is_clustered):
    rng = np.random.default_rng(1)
    X, groups = rng.uniform(size=(n, 2)), np.arange(n) // 20
    y = X[:, 0] + (0.3 + X[:, 1]) * (rng.normal(size=n) + rng.normal(size=n)[groups])
    options = {"groups": groups, "cov_type": "cluster"} if is_clustered else {}
    fit = iboss.fit(X, y, family=Quantile(0.7), **options)
    design, residuals = sm.add_constant(X), y - fit.predict(X)
    bread = np.linalg.inv(design.T * compute_kernel_densities(residuals, y, 0.7) @ design)
    meat = 0.7 * 0.3 * design.T @ design
    if is_clustered:
        sums = (design * (0.7 - (residuals < -1e-9))[:, None]).reshape(-1, 20, 3).sum(axis=1)
        meat = sums.T @ sums * len(sums) / (len(sums) - 1) * (n - 1) / (n - 3)
    np.testing.assert_allclose(fit.stderr, np.sqrt(np.diag(bread @ meat @ bread)), rtol=tolerance)


@pytest.mark.parametrize("cov_type", ["robust", "nonrobust"])
def test_frequencies_equal_repeated_rows(cov_type):
    X, y, _ = make_case("normal", 1000)
    counts = np.random.default_rng(2).integers(0, 4, len(y))
    options = {"family": Quantile(0.31), "cov_type": cov_type}
    fit = iboss.fit(X, y, freq_weights=counts, **options)
    expected = iboss.fit(X.repeat(counts, axis=0), y.repeat(counts), **options)
    for name in ("params", "stderr", "deviance", "null_deviance", "log_likelihood", "df"):
        np.testing.assert_allclose(getattr(fit, name), getattr(expected, name), rtol=1e-6)


@pytest.mark.parametrize("cov_type", ["robust", "nonrobust"])
def test_constant_case_weights_change_no_error(cov_type):
    X, y, _ = make_case("normal", 1000)
    options = {"family": Quantile(0.31), "cov_type": cov_type}
    fit, expected = iboss.fit(X, y, weights=np.full(1000, 7), **options), iboss.fit(X, y, **options)
    for name in ("params", "stderr", "r_squared", "log_likelihood"):
        np.testing.assert_allclose(getattr(fit, name), getattr(expected, name), rtol=1e-6)


def test_offset_equals_shifted_response():
    X, y, _ = make_case("normal", 20_000)
    offset = np.sin(X[:, 0])
    fit = iboss.fit(X, y + offset, family=Quantile(0.6), offset=offset)
    expected = iboss.fit(X, y, family=Quantile(0.6))
    for name in ("params", "stderr", "deviance", "null_deviance"):
        np.testing.assert_allclose(getattr(fit, name), getattr(expected, name), rtol=1e-6)
    null_loss = compute_check_loss(y - np.quantile(y, 0.6, method="inverted_cdf"), 0.6)
    assert fit.null_deviance == pytest.approx(2 * null_loss, rel=1e-9)


def test_summary_names_quantile_and_survives_pickling():
    X, y, _ = make_case("normal", 300)
    fit = pickle.loads(pickle.dumps(iboss.fit(X, y, family=Quantile(0.9))))
    assert fit.summary().startswith("Quantile (0.9) regression on all 300 rows")
    assert (fit.family, fit.sigma) == ("quantile", None)


@pytest.mark.parametrize("quantile", [0, 1, -0.5, np.nan, "0.5", True])
def test_family_rejects_invalid_quantile(quantile):
    with pytest.raises(iboss.ArgumentError, match=r"quantile must be a number in \(0, 1\)"):
        Quantile(quantile)


@pytest.mark.parametrize(("name", "value"), [("cov_type", "HC3"), ("blocks", 4)])
def test_fit_full_rejects_option_for_smooth_loss(name, value):
    X, y, _ = make_case("normal", 100)
    with pytest.raises(iboss.ArgumentError, match=f"{name}=.* family 'quantile'"):
        iboss.fit_full(X, y, family=Quantile(), **{name: value})


def test_predict_rejects_prediction_interval():
    X, y, _ = make_case("normal", 100)
    with pytest.raises(iboss.ArgumentError, match="family 'quantile'"):
        iboss.fit(X, y, family=Quantile()).predict(X, interval="prediction")


def test_fit_lasso_rejects_quantile():
    X, y, _ = make_case("normal", 300)
    with pytest.raises(iboss.ArgumentError, match="family 'quantile'"):
        iboss.fit_lasso(X, y, 100, family=Quantile())


def test_narrowed_band_gives_minimum_of_whole_band(monkeypatch):
    X, y, _ = make_case("normal", 200_000)
    fit = iboss.fit(X, y, family=Quantile(0.5))
    monkeypatch.setattr(quantile_program, "_MIN_NARROWED_ROW_COUNT", len(y))
    assert fit.deviance == pytest.approx(iboss.fit(X, y, family=Quantile(0.5)).deviance, rel=1e-12)


@pytest.mark.parametrize("row_count", [31, 256, 4133])
def test_program_solution_is_optimal_and_independent_of_thread_count(row_count):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(row_count, 3)), rng.standard_t(3, row_count)
    design = np.asfortranarray(sm.add_constant(X))
    serial, parallel = (_core.solve_quantile_program(design, y, 0.8, count) for count in (1, 3))
    assert serial.has_converged
    assert np.array_equal(serial.coefficients, parallel.coefficients)
    loss = compute_check_loss(y - design @ serial.coefficients, 0.8)
    assert loss == pytest.approx(compute_minimum_loss(design, y, 0.8), rel=1e-9)
