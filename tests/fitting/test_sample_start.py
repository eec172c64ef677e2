"""The steps from a sample's fit to the fit of all rows, against NumPy and statsmodels."""

import itertools
import pickle

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import iboss
from iboss import _core
from iboss.fitting import full_fit, joint_steps, newton
from reference.families import CASES, simulate_data
from reference.models import add_intercept_column

ROW_COUNT, COLUMN_COUNT = 110_000, 16  # just enough for float32 products


def make_poisson_problem(row_count=5000, column_count=17):
    """Return the table, a model, its centered design and its information weights."""
    X, y = simulate_data(CASES["poisson"], row_count, column_count)
    X *= np.geomspace(1e-20, 1e20, column_count)
    coefficients = np.append(0.2, 0.1 / X.std(axis=0))
    model = _core.Model(_core.FamilySpec("poisson"), X.mean(axis=0), coefficients)
    design = add_intercept_column(X - model.center)
    table = _core.TableView([(X, None)], {_core.Role.response: (y, None)})
    return table, model, design, np.exp(design @ coefficients)


def assert_near_statsmodels(fit, X, y, name):
    model = sm.GLM(y, add_intercept_column(X), CASES[name].make_reference(fit.alpha))
    params = fit.params
    for _ in range(2):
        inverse = np.linalg.inv(-model.hessian(params, scale=1.0, observed=True))
        params = params + inverse @ model.score(params, scale=1.0)
    stderr = np.linalg.norm(model.score_obs(params, scale=1.0) @ inverse, axis=0)
    assert np.max(np.abs(fit.params - params) / stderr) < 0.01
    assert_allclose(fit.stderr, stderr, rtol=2e-3)
    assert_allclose(fit.deviance, model.family.deviance(y, model.predict(params)), rtol=1e-6)
    null_deviance = model.family.deviance(y, np.full(len(y), y.mean()))
    assert_allclose(fit.null_deviance, null_deviance, rtol=1e-6)


@pytest.mark.parametrize("interval", [1, 3])
def test_single_hessian_equals_numpy_for_any_partition(interval, simd_level):
    table, model, design, weights = make_poisson_problem()
    scales = 1 / np.sqrt(np.mean(design**2, axis=0))
    scan = _core.DerivativeScan(model, _core.HessianForm.gram, None, 0, scales, interval)
    for begin, end in itertools.pairwise([0, 7, 300, 1601, 5000]):
        part = pickle.loads(pickle.dumps(scan.clone_empty()))
        _core.run_pass([table.slice_rows(begin, end)], [part], 2)
        scan.merge(pickle.loads(pickle.dumps(part)))
    weights *= interval * (np.arange(len(weights)) // 256 % interval == 0)
    expected = (design * scales).T * weights @ (design * scales)
    assert_allclose(scan.get_hessian() * np.outer(scales, scales), expected, atol=0.01)


def test_derivative_scan_rejects_single_scales_with_qr():
    _, model, design, _ = make_poisson_problem(100)
    with pytest.raises(ValueError, match="single_scales requires"):
        _core.DerivativeScan(model, _core.HessianForm.qr, single_scales=np.ones(design.shape[1]))


def test_scans_of_one_pass_use_their_own_predictors():
    table, model, design, weights = make_poisson_problem()
    center = model.center + design[0, 1:]
    models = [
        model,
        model,
        _core.Model(model.family, center, model.coefficients),
        _core.Model(model.family, center, 2 * model.coefficients),
    ]
    scans = [_core.ResidualScan(each) for each in models]
    _core.run_pass([table], scans, 1)
    shifted = weights * np.exp(-design[0, 1:] @ model.coefficients[1:])
    expected = [weights.sum(), weights.sum(), shifted.sum(), np.sum(shifted**2)]
    assert_allclose([scan.information_sum for scan in scans], expected, rtol=1e-12)


@pytest.mark.parametrize("name", ["gamma", "tweedie", "negative_binomial", "probit"])
@pytest.mark.parametrize("is_sorted", [False, True])
def test_default_fit_with_single_hessian_is_near_statsmodels(name, is_sorted):
    X, y = simulate_data(CASES[name], ROW_COUNT, COLUMN_COUNT)
    if is_sorted:
        order = np.lexsort([X[:, 0], y])
        X, y = X[order], y[order]
    assert_near_statsmodels(iboss.fit(X, y, family=CASES[name].family), X, y, name)


@pytest.mark.parametrize("outlier", [1e3, 1e25])
def test_default_fit_uses_float64_if_row_outside_sample_is_extreme(outlier):
    X, y = simulate_data(CASES["binomial"], ROW_COUNT, COLUMN_COUNT)
    X[0, :2], y[0] = outlier, 1  # the row makes two columns nearly collinear
    X[1, :2], y[1] = outlier, 0
    if outlier > 1e20:
        X[:2, 1] = 0
    fit, full = (each(X, y, family="binomial") for each in (iboss.fit, iboss.fit_full))
    assert np.max(np.abs(fit.params - full.params) / full.stderr) < 0.05
    assert_allclose(fit.stderr, full.stderr, rtol=0.02)


def test_default_fit_estimates_level_that_first_hessian_omits():
    X, y = simulate_data(CASES["poisson"], ROW_COUNT, COLUMN_COUNT)
    X[:, -1] = 0
    for start in range(256, 8000, 256 * full_fit._FIRST_HESSIAN_INTERVAL):
        X[start : start + 256, -1] = 1
    fit, full = (each(X, y, family="poisson") for each in (iboss.fit, iboss.fit_full))
    assert np.max(np.abs(fit.params - full.params) / full.stderr) < 0.05
    assert_allclose(fit.stderr, full.stderr, rtol=0.02)


def test_step_correction_saves_pass(monkeypatch):
    X, y = simulate_data(CASES["probit"], 300_000, 10)
    fit = iboss.fit(X, y, family="probit")
    assert_near_statsmodels(fit, X, y, "probit")
    monkeypatch.setattr(newton, "estimate_step_correction", lambda *_: np.zeros(11))
    assert fit.passes < iboss.fit(X, y, family="probit").passes


@pytest.mark.parametrize("cov_type", ["robust", "HC0"])
@pytest.mark.parametrize("has_joint_steps", [True, False])
def test_estimated_alpha_equals_statsmodels(cov_type, has_joint_steps, monkeypatch):
    X, y = simulate_data(CASES["negative_binomial"], 40_000)
    if not has_joint_steps:
        monkeypatch.setattr(joint_steps, "_take_joint_steps", lambda *_: None)
    fit = iboss.fit(X, y, family="negative_binomial", cov_type=cov_type)
    model = sm.NegativeBinomial(y, add_intercept_column(X))
    estimate = np.append(fit.params, fit.alpha)
    expected = model.fit(estimate, method="newton", disp=0)
    max_error = 0.05 if cov_type == "robust" else 1e-4
    assert np.max(np.abs(estimate - expected.params) / expected.bse) < max_error
    assert fit.log_likelihood == pytest.approx(expected.llf, abs=0.01)
    if has_joint_steps and cov_type == "robust":
        assert fit.passes <= 5


def test_joint_steps_reach_zero_alpha_without_overdispersion():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(40_000, 2))
    y = rng.binomial(40, 0.05 * np.exp(X[:, 0] / 4))
    fit = iboss.fit(X, y, family="negative_binomial")
    assert fit.alpha == 0
    assert_near_statsmodels(fit, X, y, "poisson")


@pytest.mark.parametrize("has_heavy_tails", [True, False])
def test_partial_first_hessian_adds_few_passes_with_influential_rows(has_heavy_tails, monkeypatch):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(ROW_COUNT, COLUMN_COUNT))
    if has_heavy_tails:
        X /= np.sqrt(rng.chisquare(3, (ROW_COUNT, 1)) / 3)
    else:
        X[300:303] *= 100  # in neither the sample nor the partial Hessian
    y = CASES["tweedie"].draw_response(rng, np.clip(X.sum(axis=1) / 20, -5, 5))
    pass_count = iboss.fit(X, y, family=CASES["tweedie"].family).passes
    monkeypatch.setattr(full_fit, "_FIRST_HESSIAN_INTERVAL", 1)
    monkeypatch.setattr(full_fit, "_MAX_START_EXCESS_RATIO", np.inf)
    expected = iboss.fit(X, y, family=CASES["tweedie"].family).passes
    assert pass_count <= expected + (not has_heavy_tails)
