"""What every family must do. The cases are in reference/families.py."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import iboss
from iboss.families import FAMILIES, NegativeBinomial, Tweedie, resolve_family
from iboss.methods import METHODS
from iboss.sklearn import SubdataRegressor
from reference.families import CASES, simulate_data


@pytest.fixture(params=CASES)
def case(request):
    return CASES[request.param]


def fit_reference(case, fit, X, y, fit_options=None, **options):
    model = sm.GLM(y, sm.add_constant(X), case.make_reference(fit.alpha), **options)
    return model.fit(tol=1e-13, maxiter=200, use_t=bool(np.isfinite(fit.df)), **(fit_options or {}))


def test_cases_cover_every_registered_family():
    # tests/multinomial covers the family with several linear predictors.
    names = {name for name, family in FAMILIES.items() if not family.has_classes}
    assert names <= {resolve_family(case.family).name for case in CASES.values()}


def test_fit_full_matches_statsmodels(case, simd_level):
    X, y = simulate_data(case, 600)
    fit = iboss.fit_full(X, y, family=case.family, cov_type="nonrobust")
    expected = fit_reference(case, fit, X, y)
    assert_allclose(fit.params, expected.params, atol=1e-7)
    assert_allclose(fit.stderr, expected.bse, rtol=1e-6)
    assert_allclose(
        [fit.deviance, fit.null_deviance, fit.dispersion, fit.log_likelihood],
        [expected.deviance, expected.null_deviance, expected.scale, expected.llf],
        rtol=1e-6,
    )
    frame = expected.get_prediction(sm.add_constant(X)[:20]).summary_frame()
    limits = frame[["mean", "mean_ci_lower", "mean_ci_upper"]]
    assert_allclose(fit.predict(X[:20], interval="confidence"), limits, atol=2e-3)
    assert_allclose(fit.predict(X), expected.fittedvalues, atol=1e-6)


@pytest.mark.parametrize("cov_type", ["nonrobust", "HC0", "cluster"])
@pytest.mark.parametrize("role", ["weights", "freq_weights"])
def test_weighted_fit_with_offset_matches_statsmodels(case, cov_type, role):
    X, y = simulate_data(case, 500)
    rng = np.random.default_rng(1)
    weights, offset = rng.integers(1, 4, len(y)), rng.normal(0, 0.2, len(y))
    groups = np.arange(len(y)) // 10 if cov_type == "cluster" else None
    fit = iboss.fit_full(
        X, y, family=case.family, offset=offset, cov_type=cov_type, groups=groups, **{role: weights}
    )
    rows = np.repeat(np.arange(len(y)), 1 if role == "weights" else weights)
    fit_options = {"cov_type": cov_type}
    if groups is not None:
        fit_options["cov_kwds"] = {"groups": groups[rows]}
    options = {"var_weights": weights} if role == "weights" else {}
    expected = fit_reference(
        case, fit, X[rows], y[rows], fit_options, offset=offset[rows], **options
    )
    assert_allclose(fit.params, expected.params, atol=1e-7)
    assert_allclose(fit.stderr, expected.bse, rtol=1e-6)
    assert_allclose(fit.dispersion, expected.scale, rtol=1e-6)
    assert_allclose(fit.log_likelihood, expected.llf, rtol=1e-6)
    assert_allclose(fit.null_deviance, expected.null_deviance, rtol=1e-6)


@pytest.mark.parametrize("column_count", [3, 36])
@pytest.mark.parametrize("options", [{}, {"refine": True, "k": 2000, "seed": 1}])
def test_approximate_full_fit_is_near_fit_full(case, column_count, options):
    X, y = simulate_data(case, 20_000, column_count)
    fit, exact = (
        iboss.fit(X, y, family=case.family, **options),
        iboss.fit_full(X, y, family=case.family),
    )
    assert np.abs((fit.params - exact.params) / exact.stderr).max() < 0.1
    assert_allclose(fit.stderr, exact.stderr, rtol=0.02)
    assert_allclose(fit.dispersion, exact.dispersion, rtol=0.005)
    assert_allclose(fit.alpha or 0, exact.alpha or 0, rtol=0.005)


@pytest.mark.parametrize("method", METHODS)
def test_subdata_fit_matches_statsmodels_on_its_rows(case, method):
    X, y = simulate_data(case, 3000)
    fit = iboss.fit(X, y, 400, method=method, family=case.family, seed=1, check=False)
    rows = fit.subdata.indices
    expected = fit_reference(case, fit, X[rows], y[rows], var_weights=fit.subdata.weights)
    assert_allclose(fit.coef, expected.params[1:], atol=1e-6)


@pytest.mark.filterwarnings("ignore::iboss.MisfitWarning")
def test_check_estimates_full_fit(case):
    X, y = simulate_data(case, 10_000)
    fit, exact = (
        iboss.fit(X, y, 1000, family=case.family, seed=1),
        iboss.fit_full(X, y, family=case.family),
    )
    deviance = case.make_reference(fit.alpha).deviance
    excess = deviance(y, fit.predict(X)) / deviance(y, exact.predict(X)) - 1
    assert fit.check.excess == pytest.approx(excess, rel=0.15)
    assert fit.dispersion == pytest.approx(exact.dispersion, rel=0.15)
    assert fit.log_likelihood == pytest.approx(exact.log_likelihood, rel=0.1)


def test_two_round_sample_covers_full_fit(case):
    X, y = simulate_data(case, 5000)
    options = {"family": case.family, "predictions": np.abs(y + X[:, 0]) / 2}
    first = iboss.sample(X, 200, seed=1, **options)
    second = iboss.sample(X, 600, keep=first, y=y[first], seed=2, **options)
    fit, exact = (
        iboss.fit(X, y[second], subdata=second, **options),
        iboss.fit_full(X, y, family=case.family),
    )
    assert np.abs((fit.params - exact.params) / fit.stderr).max() < 3.5


def test_streamed_file_matches_array(case, tmp_path):
    X, y = simulate_data(case, 2000)
    pd.DataFrame(X, columns=list("abc")).assign(y=y).to_parquet(path := tmp_path / "data.parquet")
    fit, expected = iboss.fit(path, "y", family=case.family), iboss.fit(X, y, family=case.family)
    assert_allclose(fit.cov, expected.cov, atol=1e-9)
    assert_allclose(fit.log_likelihood, expected.log_likelihood)
    assert json.dumps(fit.to_dict())
    assert fit.summary().startswith(resolve_family(case.family).title)


def test_blocks_approximate_full_fit(case):
    X, y = simulate_data(case, 6000)
    options = {"family": case.family, "cov_type": "nonrobust"}
    if resolve_family(case.family).has_free_parameter:
        with pytest.raises(iboss.ArgumentError, match=r"blocks=3.*alpha"):
            iboss.fit_full(X, y, blocks=3, **options)
        return
    fit, exact = iboss.fit_full(X, y, blocks=3, **options), iboss.fit_full(X, y, **options)
    assert_allclose(fit.stderr, exact.stderr, rtol=0.02)
    assert_allclose(fit.log_likelihood, exact.log_likelihood, rtol=1e-3)


def test_compare_and_regressor_accept_family(case):
    X, y = simulate_data(case, 2000)
    assert "hybrid" in str(iboss.compare(X, y, k=300, family=case.family, repeats=1, seed=1))
    predictions = SubdataRegressor(family=case.family).fit(X, y).predict(X)
    assert_allclose(predictions, iboss.fit(X, y, family=case.family).predict(X))


@pytest.mark.parametrize("name", [n for n in CASES if CASES[n].invalid_value is not None])
def test_response_outside_support_raises_with_row(name):
    X, y = simulate_data(CASES[name], 100)
    y[37] = CASES[name].invalid_value
    with pytest.raises(iboss.DataError, match="37"):
        iboss.fit(X, y, family=CASES[name].family)


@pytest.mark.parametrize("row_count", [300, 30_000])
@pytest.mark.parametrize("name", [name for name in CASES if CASES[name].can_separate])
def test_level_with_only_zeros_raises_separation(name, row_count):
    X, y = simulate_data(CASES[name], row_count)
    X[:, 2] = 0
    X[np.flatnonzero(y == 0)[:5], 2] = 1
    with pytest.raises(iboss.SeparationError, match="x2"):
        iboss.fit(X, y, family=CASES[name].family)


def test_probit_raises_on_complete_separation():
    X, _ = simulate_data(CASES["probit"], 500)
    with pytest.raises(iboss.SeparationError):
        iboss.fit(X, X[:, 0] > X[:, 1], family="probit")


@pytest.mark.parametrize("name", ["gamma", "tweedie", "negative_binomial", "probit"])
def test_fit_full_converges_on_wide_predictor_range(name):
    rng = np.random.default_rng(0)
    X = np.clip(rng.standard_t(2, (5000, 2)), -15, 15)
    fit = iboss.fit_full(
        X, CASES[name].draw_response(rng, X.sum(axis=1)), family=CASES[name].family
    )
    assert np.abs((fit.params - [0, 1, 1]) / fit.stderr).max() < 4


@pytest.mark.parametrize("unit", [1e-12, 1e12])
@pytest.mark.parametrize("name", ["gamma", "tweedie"])
def test_slopes_and_errors_do_not_depend_on_response_unit(name, unit):
    X, y = simulate_data(CASES[name], 1000)
    fit, expected = (iboss.fit(X, y * scale, family=CASES[name].family) for scale in (unit, 1))
    assert_allclose([fit.coef, fit.stderr[1:]], [expected.coef, expected.stderr[1:]], rtol=1e-6)


@pytest.mark.parametrize(("alpha", "intercept"), [(0.02, 4), (0.5, 0), (8, 1), (2, -2)])
def test_estimated_alpha_matches_statsmodels(alpha, intercept):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 2))
    y = rng.poisson(rng.gamma(1 / alpha, alpha * np.exp(intercept + X[:, 0] / 2)))
    fit = iboss.fit_full(X, y, family="negative_binomial")
    model = sm.NegativeBinomial(y, sm.add_constant(X))
    expected = model.fit([intercept, 0.5, 0, alpha], method="newton", disp=0)
    assert_allclose([*fit.params, fit.alpha], expected.params, rtol=1e-6, atol=1e-8)
    assert_allclose(fit.aic, expected.aic)


@pytest.mark.parametrize("seed", range(6))
def test_negative_binomial_without_overdispersion_is_near_poisson(seed):
    X, y = simulate_data(CASES["poisson"], 2000, seed=seed)
    fit, poisson = iboss.fit(X, y, family="negative_binomial"), iboss.fit(X, y, family="poisson")
    assert (fit.alpha > 0) == (np.sum((y - poisson.predict(X)) ** 2 - y) > 0)
    assert 0 <= fit.log_likelihood - poisson.log_likelihood + 1e-8 < 4


@pytest.mark.parametrize(("power", "name"), [(1, "poisson"), (2, "gamma")])
def test_tweedie_at_end_of_range_matches_named_family(power, name):
    X, y = simulate_data(CASES[name], 300)
    fit, expected = (iboss.fit(X, y, family=f, cov_type="HC0") for f in (Tweedie(power), name))
    assert_allclose(fit.cov, expected.cov)


def test_invalid_family_parameter_raises_with_its_name():
    with pytest.raises(iboss.ArgumentError, match=r"power.*0.5"):
        Tweedie(0.5)
    with pytest.raises(iboss.ArgumentError, match=r"alpha.*-1"):
        NegativeBinomial(-1)
    with pytest.raises(iboss.ArgumentError, match="needs a power"):
        resolve_family("tweedie")


@pytest.mark.parametrize("l1_ratio", [0, 0.4, 1])
def test_elastic_net_satisfies_optimality_conditions(case, l1_ratio):
    X, y = simulate_data(case, 400, 60)
    offset = np.linspace(-0.2, 0.2, len(y))
    fit = iboss.fit_lasso(X, y, family=case.family, alpha=0.02, l1_ratio=l1_ratio, offset=offset)
    family = case.make_reference(fit._family.overdispersion)
    model = sm.GLM(y, sm.add_constant(X), family, offset=offset)
    params = np.append(fit.intercept, fit.coef)
    gradient, scales = model.score(params, scale=1) / len(y), X.std(axis=0)
    smooth = gradient[1:] / scales - 0.02 * (1 - l1_ratio) * fit.coef * scales
    is_active = fit.coef != 0
    assert abs(gradient[0]) < 1e-7
    assert_allclose(smooth[is_active], 0.02 * l1_ratio * np.sign(fit.coef[is_active]), atol=1e-6)
    assert np.all(np.abs(smooth[~is_active]) <= 0.02 * l1_ratio + 1e-6)
    assert_allclose(fit.predict(X, offset=offset), model.predict(params, offset=offset))


def test_cross_validated_elastic_net_recovers_sparse_slopes(case):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(5000, 15))
    y = case.draw_response(rng, 0.6 * (X[:, 2] - X[:, 7]))
    fit = iboss.fit_lasso(X, y, 1000, family=case.family, l1_ratio=0.7, cv=4, seed=1)
    assert_allclose(fit.coef, 0.6 * (np.eye(15)[2] - np.eye(15)[7]), atol=0.2)
    assert_allclose(fit.coef_path[0], 0, atol=1e-6)
    assert fit.coef_path[1].any()


@pytest.mark.parametrize("function", [iboss.fit, iboss.fit_lasso])
def test_saved_fit_keeps_family(case, function, tmp_path):
    X, y = simulate_data(case, 300)
    fit = function(X, y, family=case.family, seed=1)
    fit.save(path := tmp_path / "model.json")
    assert iboss.load(path).summary() == fit.summary()
    assert_allclose(iboss.load(path).predict(X), fit.predict(X))
