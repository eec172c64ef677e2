import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit

import iboss
from iboss import _core
from iboss.api.prepare import prepare_data
from iboss.base.context import ExecutionContext
from iboss.datasets import covariates, logistic
from iboss.families import Binomial
from iboss.fitting.objective import factor_information
from iboss.methods import METHODS, OSMAC
from iboss.schema.column_spec import ColumnSpec
from reference import selection
from reference.models import add_intercept_column, fit_statsmodels

PILOT_METHODS = [name for name, method in METHODS.items() if method.uses_pilot]
UNWEIGHTED_PILOT_METHODS = [name for name in PILOT_METHODS if not METHODS[name].is_weighted]


def test_logistic_leverages_sum_to_coefficient_count():
    source = prepare_data(np.arange(-2, 3), ColumnSpec(), None, ExecutionContext()).open_source()
    model = _core.Model(Binomial().kernel_spec, np.zeros(1), np.array([0.0, 1.0]))
    score = _core.Score(
        model,
        _core.RowFactor.information_weight,
        matrix=factor_information(source, True, model).matrix,
    )
    leverages = source.fetch_rows(np.arange(5)).compute_scores(score)
    mean = expit(np.arange(-2, 3))
    weighted = add_intercept_column(np.arange(-2, 3)) * np.sqrt(mean * (1 - mean))[:, None]
    assert_allclose(leverages, selection.compute_leverages(weighted))
    assert leverages.sum() == pytest.approx(2)


def test_trace_iboss_weights_norms_by_curvature(simd_level):
    X, coef = covariates("normal", 20_000, 3, seed=0), np.array([0.3, 1, -0.5, 0.2])
    mean = expit(add_intercept_column(X) @ coef)
    norms = 1 + (((X - X.mean(axis=0)) / X.std(axis=0)) ** 2).sum(axis=1)
    subdata = iboss.select(X, 99, method="iboss-t", family="binomial", coef=coef)
    assert_array_equal(subdata.indices, selection.select_top_rows(mean * (1 - mean) * norms, 99))


def test_directional_derivative_finds_optimal_support():
    x = np.linspace(-5, 5, 10_001)
    subdata = iboss.select(x, 200, method="directional", family="binomial", coef=[0, 1])
    assert_allclose(np.abs(x[subdata]), 1.5434, atol=0.25)
    # For Poisson regression, the support is the upper bound and the point 2 / slope below it.
    subdata = iboss.select(x, 400, method="directional", family="poisson", coef=[0, 1])
    assert np.minimum(np.abs(x[subdata] - 5), np.abs(x[subdata] - 3)).max() < 0.4


@pytest.mark.parametrize("criterion", ["mvc", "mmse"])
def test_osmac_weights_are_inverse_published_probabilities(criterion):
    X, y = logistic("nznormal", 100_000, 3, seed=0)
    Z, coef = add_intercept_column(X), np.full(4, 0.5)
    mean = expit(Z @ coef)
    hessian = Z.T @ (Z * (mean * (1 - mean))[:, None])
    norms = np.linalg.norm(Z if criterion == "mvc" else Z @ np.linalg.inv(hessian), axis=1)
    sizes = np.abs(y - mean) * norms
    inclusion_probabilities = 4000 * (0.9 * sizes / sizes.sum() + 0.1 / len(y))
    subdata = iboss.select(
        X, 4000, method=OSMAC(criterion), y=y, family="binomial", coef=coef, seed=0
    )
    assert (
        np.median(np.abs(subdata.weights * inclusion_probabilities[subdata].clip(max=1) - 1)) < 0.06
    )


@pytest.mark.parametrize("method", PILOT_METHODS)
def test_selection_succeeds_with_separated_pilot(method):
    X, y = logistic("mznormal", 20_000, 3, slope=30, seed=0)
    assert len(iboss.select(X, 80, method=method, y=y, family="binomial", seed=0)) <= 80


@pytest.mark.parametrize("method", PILOT_METHODS)
def test_fit_recovers_slopes_with_rare_events(method):
    X, y = logistic("mznormal", 200_000, 3, intercept=-7.7, seed=0)
    assert 0.0007 < y.mean() < 0.0013
    fit = iboss.fit(X, y, 4000, method=method, family="binomial", seed=0, check=False)
    assert np.all(np.abs(fit.coef - 0.5) < 4 * fit.stderr[1:])


@pytest.mark.parametrize("method", UNWEIGHTED_PILOT_METHODS)
def test_unweighted_fit_is_unbiased_after_balanced_pilot(method):
    estimates = []
    for seed in range(25):
        X, y = logistic("mznormal", 60_000, 2, intercept=-6.5, slope=1, seed=seed)
        subdata = iboss.select(X, 2000, method=method, y=y, family="binomial", seed=seed)
        estimates.append(fit_statsmodels(X[subdata], y[subdata], "binomial").params)
    errors = np.array(estimates) - [-6.5, 1, 1]
    assert np.all(np.abs(errors.mean(axis=0)) < 3.5 * errors.std(axis=0) / 5 + [0.1, 0.02, 0.02])


def test_two_stage_labeling_keeps_pilot_and_reduces_stderr():
    X, y = logistic("mznormal", 50_000, 4, seed=0)
    pilot = iboss.select(X, 300, method="uniform", seed=1)
    pilot_fit = iboss.fit(X, y[pilot], subdata=pilot, family="binomial")
    subdata = iboss.select(
        X, 1000, method="optimal", family="binomial", coef=pilot_fit.params, keep=pilot
    )
    fit = iboss.fit(X, y[subdata], subdata=subdata, family="binomial")
    assert set(pilot) <= set(subdata)
    assert subdata.certificate >= 0.995
    assert_allclose(
        fit.params, fit_statsmodels(X[subdata], y[subdata], "binomial").params, rtol=1e-8
    )
    assert np.all(fit.stderr[1:] < pilot_fit.stderr[1:] / 2)


def test_rows_without_response_can_be_selected():
    X, y = logistic("mznormal", 20_000, 3, seed=0)
    y[500:] = np.nan
    subdata = iboss.select(X, 400, y=y, family="binomial", seed=0)
    assert subdata.n_dropped == 0
    assert np.sum(subdata.indices >= 500) > 250


def test_glm_selection_requires_response_or_coef():
    X = covariates("normal", 100, 2, seed=0)
    with pytest.raises(ValueError, match="needs y for a pilot fit, or coef"):
        iboss.select(X, 10, family="binomial")
    with pytest.raises(ValueError, match="coef must have 3 values"):
        iboss.select(X, 10, family="binomial", coef=[1, 2])
