"""Fits of sampled rows: their estimates, intervals, lack-of-fit test and planning."""

import dataclasses
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial import KDTree
from scipy.special import expit

import iboss
from iboss.fitting.neighbors import find_neighbors
from reference.models import add_intercept_column, fit_statsmodels

FAMILIES = ["gaussian", "binomial", "poisson"]


def make_pool(family, row_count=20_000):
    """Return X, a y whose model is wrong, and predictions that know most of its noise."""
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.standard_normal((row_count, 2)), rng.random(row_count) < 0.2])
    predictor = X[:, 0] / 2 + np.abs(X[:, 1]) - X[:, 2] - 0.5
    if family == "gaussian":
        y = predictor + (0.3 + np.abs(X[:, 0])) * rng.standard_normal(row_count)
    elif family == "binomial":
        y = 1.0 * (rng.random(row_count) < expit(2 * predictor))
    else:
        y = 1.0 * rng.poisson(np.exp(predictor / 2 + 1))
    return X, y, y + 0.3 * y.std() * rng.standard_normal(row_count)


def assert_calibrated(fits, params):
    """Check intervals against the pool's fit. They include its variance, which it does not have."""
    intervals = np.array([fit.conf_int() for fit in fits])
    assert np.mean((intervals[..., 0] <= params) & (params <= intervals[..., 1])) >= 0.89
    assert np.mean([fit.stderr**2 for fit in fits]) < 2.5 * compute_error(fits, params)


def compute_error(fits, params):
    return np.mean((np.array([fit.params for fit in fits]) - params) ** 2)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("intercept", [True, False])
def test_coefficients_equal_statsmodels_weighted_fit(family, intercept):
    X, y, _ = make_pool(family)
    rows = iboss.sample(X, 400, seed=0)
    fit = iboss.fit(X, y[rows], subdata=rows, family=family, intercept=intercept)
    expected = fit_statsmodels(X[rows], y[rows], family, rows.weights, intercept)
    assert_allclose(fit.params, expected.params, rtol=1e-6)
    assert fit._variance_curve.shape[1] == 1 + len(fit.params)


def test_covariance_without_spreading_equals_sandwich():
    X, y, _ = make_pool("gaussian")
    rows = iboss.sample(X, 400, seed=0)
    rows = dataclasses.replace(rows, _design={"unspread": rows.weights * (rows.weights - 1)})
    Z, w = add_intercept_column(X[rows]), rows.weights
    reference = fit_statsmodels(X[rows], y[rows], weights=w)
    influences = Z @ reference.normalized_cov_params
    complements = 1 - w * np.sum(influences * Z, axis=1)
    terms = reference.resid**2 * (w * (w - 1) / complements**2 + w / complements)
    expected = (influences.T * terms) @ influences
    assert_allclose(iboss.fit(X, y[rows], subdata=rows).cov, expected, rtol=1e-8)


@pytest.mark.parametrize("family", FAMILIES)
def test_intervals_cover_full_fit_and_predictions_reduce_error(family):
    X, y, f = make_pool(family, 8000)
    params, plain, powered = fit_statsmodels(X, y, family).params, [], []
    for seed in range(50):
        first = iboss.sample(X, 120, seed=seed)
        rows = iboss.sample(X, 300, keep=first, y=y[first], family=family, seed=seed)
        plain.append(iboss.fit(X, y[rows], subdata=rows, family=family))
        powered.append(iboss.fit(X, y[rows], subdata=rows, family=family, predictions=f))
    assert_calibrated(plain, params)
    assert_calibrated(powered, params)
    assert compute_error(powered, params) < 0.3 * compute_error(plain, params)


@pytest.mark.parametrize("argument", ["weights", "freq_weights", "exposure"])
def test_intervals_cover_full_fit_with_row_roles(argument):
    X, y, f = make_pool("poisson", 8000)
    options = {"family": "poisson", argument: np.random.default_rng(1).integers(1, 9, len(y))}
    fits = []
    for seed in range(40):
        first = iboss.sample(X, 120, seed=seed, **options)
        rows = iboss.sample(X, 300, keep=first, y=y[first], predictions=f, seed=seed, **options)
        fits.append(iboss.fit(X, y[rows], subdata=rows, **options))
    assert_calibrated(fits, iboss.fit_full(X, y, **options).params)


def test_exact_predictions_give_full_linear_fit():
    X, y, _ = make_pool("gaussian")
    rows = iboss.sample(X, 300, predictions=3 * y - 1, seed=0)
    fit = iboss.fit(X, y[rows], subdata=rows)
    assert_allclose(fit.params, fit_statsmodels(X, y).params, atol=2e-3)


@pytest.mark.parametrize("family", FAMILIES)
def test_predictions_give_same_fit_in_sample_in_fit_and_in_both(family):
    X, y, f = make_pool(family)
    plain = iboss.sample(X, 300, seed=0)
    rows = iboss.sample(X, 300, predictions=f, family=family, seed=0)
    expected = iboss.fit(X, y[rows], subdata=rows, family=family)
    for subdata in (plain, rows):
        fit = iboss.fit(X, y[rows], subdata=subdata, family=family, predictions=f)
        assert_allclose(fit.params, expected.params, rtol=1e-8)
        assert_allclose(fit.cov, expected.cov, rtol=1e-6)


def test_linear_or_constant_predictions_leave_fit_unchanged():
    X, y, _ = make_pool("gaussian")
    rows = iboss.sample(X, 300, seed=0)
    expected = iboss.fit(X, y[rows], subdata=rows).params
    for f in (X @ [1, 2, 3] + 4, np.full(len(y), 7.0)):
        assert_array_equal(iboss.fit(X, y[rows], subdata=rows, predictions=f).params, expected)


@pytest.mark.parametrize("method", ["uniform", "leverage"])
def test_predictions_reduce_error_of_other_probability_samples(method):
    X, y, f = make_pool("gaussian", 8000)
    params, plain, powered = fit_statsmodels(X, y).params, [], []
    for seed in range(50):
        rows = iboss.select(X, 300, method=method, seed=seed)
        plain.append(iboss.fit(X, y[rows], subdata=rows))
        powered.append(iboss.fit(X, y[rows], subdata=rows, predictions=f))
    assert_calibrated(powered, params)
    assert compute_error(powered, params) < 0.3 * compute_error(plain, params)


def test_predictions_with_unweighted_selection_raise():
    X, y, f = make_pool("gaussian")
    for rows in (iboss.select(X, 100), np.arange(100)):
        with pytest.raises(iboss.ArgumentError, match="known probabilities"):
            iboss.fit(X, y[rows], subdata=rows, predictions=f)


def test_predictions_shorten_intervals_of_stratified_uniform_sample():
    X, y, f = make_pool("gaussian")
    rows = iboss.select(X, 300, method="uniform", by=X[:, 2], seed=0)
    fit = iboss.fit(X, y[rows], subdata=rows, predictions=f)
    assert np.all(fit.stderr < iboss.fit(X, y[rows], subdata=rows).stderr)
    assert np.all(np.abs(fit.params - iboss.fit_full(X, y).params) < 3 * fit.stderr)


def test_predictions_for_other_columns_or_rows_are_ignored_with_warning():
    X, y, f = make_pool("gaussian")
    rows = iboss.sample(X, 300, predictions=f, columns=[0, 1], seed=0)
    with pytest.warns(iboss.IbossWarning, match="sampled on other columns"):
        fit = iboss.fit(X, y[rows], subdata=rows)
    assert_allclose(fit.params, fit_statsmodels(X[rows], y[rows], weights=rows.weights).params)
    rows = iboss.sample(X, 300, exclude=range(5000), seed=0)
    with pytest.warns(iboss.IbossWarning, match="pass predictions to sample"):
        iboss.fit(X, y[rows], subdata=rows, predictions=f)


@pytest.mark.filterwarnings("ignore::iboss.MissingValueWarning")
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("blank_count", [0, 30])
def test_fit_of_sampled_rows_alone_equals_fit_with_pool(family, blank_count):
    X, y, f = make_pool(family)
    options = {"predictions": f, "by": X[:, 2], "family": family, "seed": 0}
    rows = iboss.sample(X, 400, keep=iboss.sample(X, 150, **options), y=y, **options)
    labels = np.where(np.arange(400) < blank_count, np.nan, y[rows])
    expected = iboss.fit(X, labels, subdata=rows, family=family)
    alone = iboss.Subdata(np.arange(400), rows.weights, "given", None, 400, 0, _design=rows._design)
    fit = iboss.fit(X[rows], labels, subdata=alone, family=family)
    assert_allclose(fit.conf_int(), expected.conf_int(), rtol=1e-9)
    assert fit.check is None


def test_blank_labels_are_counted_and_reweighted_within_strata():
    X, y, _ = make_pool("gaussian")
    is_upper = X[:, 1] > 1
    rows = iboss.sample(X, 400, by=is_upper, seed=0)
    labels = y[rows]
    labels[np.flatnonzero(is_upper[rows])[::2]] = np.nan
    with pytest.warns(iboss.MissingValueWarning, match="100 rows"):
        fit = iboss.fit(X, labels, subdata=rows)
    weights, is_labeled = rows.weights * (1 + is_upper[rows]), ~np.isnan(labels)
    expected = fit_statsmodels(X[rows][is_labeled], labels[is_labeled], weights=weights[is_labeled])
    assert_allclose(fit.params, expected.params)


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_separated_level_gives_finite_estimate_with_warning(family):
    X, y, _ = make_pool(family)
    rows = iboss.sample(X, 400, seed=0)
    with pytest.warns(iboss.ConvergenceWarning, match="separated by 'x2'"):
        fit = iboss.fit(X, (y * (1 - X[:, 2]))[rows], subdata=rows, family=family)
    others = rows.indices[X[rows, 2] == 0]
    expected = fit_statsmodels(X[others, :2], y[others], family, rows.weights[X[rows, 2] == 0])
    assert_allclose(fit.params[:3], expected.params, atol=0.03)
    assert -12 < fit.params[3] < -2
    assert fit.stderr[3] > 0.8


@pytest.mark.filterwarnings("ignore::iboss.MissingValueWarning")
def test_level_without_labels_has_nan_coefficient():
    X, y, _ = make_pool("gaussian")
    rows = iboss.sample(X, 400, seed=0)
    with pytest.warns(iboss.CollinearityWarning, match="'x2'"):
        fit = iboss.fit(X, np.where(X[:, 2] == 1, np.nan, y), subdata=rows)
    assert list(np.isnan(fit.conf_int()[:, 0])) == [False, False, False, True]
    with pytest.raises(iboss.ArgumentError, match="not estimable"):
        iboss.estimate_label_count(fit, "x2", stderr=1)


def test_spread_method_fits_checks_and_refines():
    X, y, _ = make_pool("binomial")
    options = {"method": "spread", "family": "binomial", "seed": 0}
    assert iboss.fit(X, y, 500, **options).check.ok
    refined = iboss.fit(X, y, 500, refine=True, **options)
    assert_allclose(refined.params, fit_statsmodels(X, y, "binomial").params, atol=0.01)


def test_neighbors_equal_those_of_scipy():
    points = np.random.default_rng(0).standard_normal((5000, 3)).astype(np.float32)
    for count, min_agreement in ((500, 0.98), (5000, 0.85)):  # the second is split into blocks
        expected = KDTree(points[:count]).query(points[:count], 5)[1][:, 1:]
        assert np.mean(find_neighbors(points[:count]) == expected) > min_agreement


def test_neighbors_of_identical_rows_are_used_equally():
    neighbors = find_neighbors(np.zeros((30, 2), np.float32))
    assert_array_equal(np.bincount(neighbors.ravel()), np.full(30, 4))


@pytest.mark.parametrize("family", FAMILIES)
def test_lack_of_fit_warns_on_wrong_model(family):
    X, y, _ = make_pool(family)
    rows = iboss.select(X, 600)
    with pytest.warns(iboss.MisfitWarning, match="iboss.sample"):
        fit = iboss.fit(X, y[rows], subdata=rows, family=family)
    assert "lack-of-fit" in " ".join(fit.notes)
    unchecked = iboss.fit(X, y[rows], subdata=rows, family=family, check=False)
    assert "assume that the model is true" in " ".join(unchecked.notes)
    rows = iboss.select(X, 600, method="uniform", seed=0)
    assert not iboss.fit(X, y[rows], subdata=rows, family=family).notes


@pytest.mark.parametrize("family", FAMILIES)
def test_lack_of_fit_rarely_warns_on_true_model(family):
    X, rng = make_pool(family)[0][:3000], np.random.default_rng(1)
    rows = iboss.select(X, 300)
    predictor = add_intercept_column(X[rows]) @ [0.2, 0.4, -0.3, 0.5]
    simulate = {
        "gaussian": lambda: predictor + (0.1 + X[rows, 0] ** 2) * rng.standard_t(3, 300),
        "binomial": lambda: rng.random(300) < expit(predictor),
        "poisson": lambda: rng.poisson(np.exp(predictor) * rng.exponential(size=300)),
    }[family]
    with warnings.catch_warnings(record=True) as records:
        warnings.simplefilter("always", iboss.MisfitWarning)
        for _ in range(200):
            iboss.fit(X, simulate(), subdata=rows, family=family)
    assert len(records) <= 6


def test_planned_label_count_reaches_standard_error():
    X, y, _ = make_pool("gaussian")
    ratios = []
    for seed in range(10):
        first = iboss.sample(X, 300, seed=seed)
        fit = iboss.fit(X, y[first], subdata=first)
        assert iboss.estimate_label_count(fit, "x1", stderr=fit.stderr[2]) == 300
        k = iboss.estimate_label_count(fit, 2, stderr=0.03)
        rows = iboss.sample(X, k, keep=first, seed=seed)
        ratios.append(iboss.fit(X, y[rows], subdata=rows).stderr[2] / 0.03)
    assert np.median(ratios) == pytest.approx(1, abs=0.15)


def test_planning_rejects_invalid_arguments():
    X, y, _ = make_pool("gaussian")
    fit = iboss.fit(X, y, 300, method="spread", check=False, seed=0)
    for arguments, stderr, message in [
        ((fit, "x0"), 1e-4, "label on every row"),
        ((fit, "x0"), -1, "stderr must be a number"),
        ((fit, "dose"), 0.1, "coefficient must be one of"),
        ((iboss.fit_full(X, y), "x0"), 0.1, "rows of iboss.sample"),
    ]:
        with pytest.raises(iboss.ArgumentError, match=message):
            iboss.estimate_label_count(*arguments, stderr=stderr)
