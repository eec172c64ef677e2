import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import iboss
from iboss.datasets import logistic, poisson
from reference import tables
from reference.models import fit_statsmodels
from reference.tables import DATA_DIRECTORY

SIMULATORS = {"binomial": logistic, "poisson": poisson}
RAMP = np.arange(10.0)


@pytest.mark.parametrize("family", SIMULATORS)
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("n", "p"), [(200, 1), (3001, 13), (40_000, 5)])
def test_fit_full_matches_statsmodels(family, intercept, n, p, simd_level):
    X, y = SIMULATORS[family]("mixnormal", n, p, slope=0.1, seed=p)
    fit = iboss.fit_full(X, y, family=family, intercept=intercept, cov_type="nonrobust")
    expected = fit_statsmodels(X, y, family, intercept=intercept)
    assert_allclose(fit.params, expected.params, rtol=1e-8, atol=1e-10)
    assert_allclose(fit.stderr, expected.bse, rtol=1e-8)
    assert_allclose(fit.pvalues, expected.pvalues, rtol=1e-5, atol=1e-200)
    assert_allclose(fit.predict(X), expected.fittedvalues, rtol=1e-8)


@pytest.mark.parametrize("family", SIMULATORS)
@pytest.mark.parametrize(
    "method", ["iboss", "optimal", "osmac", "osmac-mmse", "leverage", "hybrid"]
)
def test_fit_matches_statsmodels_on_selected_rows(family, method):
    X, y = SIMULATORS[family]("normal", 30_000, 4, seed=0)
    fit = iboss.fit(
        X, y, 800, method=method, family=family, seed=0, check=False, cov_type="nonrobust"
    )
    subdata = fit.subdata
    expected = fit_statsmodels(X[subdata], y[subdata], family, subdata.weights)
    assert_allclose(fit.params, expected.params, rtol=1e-8, atol=1e-10)
    if subdata.weights is None:
        assert_allclose(fit.stderr, expected.bse, rtol=1e-8)


@pytest.mark.parametrize("name", tables.LOGISTIC)
def test_fit_full_matches_statsmodels_on_real_tables(name, load_table):
    X, y = load_table(name)
    fit, expected = (
        iboss.fit_full(X, y, family="binomial", cov_type="nonrobust"),
        fit_statsmodels(X, y, "binomial"),
    )
    assert_allclose(fit.params, expected.params, rtol=1e-8)
    assert_allclose(fit.stderr, expected.bse, rtol=1e-8)


def test_fit_full_is_accurate_with_large_covariate_shift():
    fit = iboss.fit_full(1.7e9 + RAMP, [0, 0, 1, 0, 1, 0, 1, 1, 0, 1], family="binomial")
    assert fit.coef[0] == pytest.approx(0.29362, abs=1e-5)


@pytest.mark.parametrize(
    ("x", "y", "family"),
    [
        ([1, 2, 3, 4, 5, 6], [0, 0, 0, 1, 1, 1], "binomial"),
        ([1, 2, 3, 3, 4, 5], [0, 0, 0, 1, 1, 1], "binomial"),
        ([0, 0, 0, 0, 1, 1], [0, 1, 0, 1, 1, 1], "binomial"),
        ([0, 0, 0, 0, 1, 1], [3, 1, 0, 2, 0, 0], "poisson"),
    ],
)
def test_fit_full_raises_on_separation(x, y, family):
    with pytest.raises(iboss.SeparationError, match="separated by 'x0'"):
        iboss.fit_full(x, y, family=family)


def test_fit_full_detects_separation_by_rare_level():
    X, y = logistic("mznormal", 100_000, 4, seed=0)
    X[:, 2] = 0
    X[np.flatnonzero(y)[:3], 2] = 1
    with pytest.raises(iboss.SeparationError, match="separated by 'x2':"):
        iboss.fit_full(X, y, family="binomial")


def test_fit_full_converges_near_separation():
    x = np.linspace(-1, 1, 2000)
    y = 1.0 * (x > 0)
    y[[999, 1000]] = y[[1000, 999]]
    fit = iboss.fit_full(x, y, family="binomial")
    assert abs(np.sum((y - fit.predict(x)) * x)) < 1e-9


def test_separated_subdata_raises_unless_refined():
    X, y = logistic("mznormal", 20_000, 1, slope=4, seed=0)
    options = {"k": 40, "method": "top-leverage", "family": "binomial"}
    with pytest.raises(iboss.SeparationError, match="chosen rows are separated by 'x0'"):
        iboss.fit(X, y, **options)
    refined, full = iboss.fit(X, y, refine=True, **options), fit_statsmodels(X, y, "binomial")
    assert np.all(np.abs(refined.params - full.params) < 0.1 * full.bse)


@pytest.mark.parametrize("labels", [(False, True), (-1, 1), (2.5, 7.5), ("no", "yes")])
def test_binomial_accepts_any_two_labels(labels):
    X, y = logistic("mznormal", 500, 2, seed=0)
    fit = iboss.fit_full(X, np.array(labels)[y.astype(int)], family="binomial")
    assert_allclose(fit.params, fit_statsmodels(X, y, "binomial").params)
    assert f"The event is y = {labels[1]!r}." in fit.summary()


@pytest.mark.parametrize(
    ("y", "message"),
    [([1] * 10, "has 1: 1"), (RAMP % 3, "row 2 .* is 2"), (list("abcabcabca"), "'a', 'b', 'c'")],
)
def test_binomial_raises_unless_response_has_two_classes(y, message):
    with pytest.raises(ValueError, match=message):
        iboss.fit_full(RAMP, y, family="binomial")


def test_poisson_raises_on_negative_count():
    with pytest.raises(ValueError, match=r"negative.*row 0"):
        iboss.fit_full(RAMP, RAMP - 1, family="poisson")


@pytest.mark.parametrize("method", ["iboss", "osmac", "hybrid"])
def test_confidence_intervals_cover_true_slopes(method):
    covered = []
    for seed in range(200):
        X, y = logistic("mznormal", 5000, 3, seed=seed)
        fit = iboss.fit(X, y, 600, method=method, family="binomial", seed=seed, check=False)
        low, high = fit.conf_int()[1:].T
        covered.append((low <= 0.5) & (high >= 0.5))
    assert 0.925 < np.mean(covered) < 0.975


@pytest.mark.skipif(not DATA_DIRECTORY.is_dir(), reason="the public tables are absent")
@pytest.mark.parametrize(("seed", "alpha"), [(0, None), (1, 3)])
def test_negative_binomial_names_separated_level_after_overshooting_step(seed, alpha):
    flights = pd.read_csv(DATA_DIRECTORY / "flights.csv.gz").dropna(subset="arr_delay")
    flights = flights.sample(45_000, random_state=0).eval("delay = arr_delay.clip(0)")
    formula = "delay ~ dep_delay + distance + air_time + hour + month + origin + carrier"
    rows = iboss.select(flights, 2000, method="uniform", seed=seed, formula=formula).indices
    family = iboss.families.NegativeBinomial(alpha)
    with pytest.raises(iboss.SeparationError, match="carrier"):
        iboss.fit(flights.iloc[rows], formula=formula, family=family)
