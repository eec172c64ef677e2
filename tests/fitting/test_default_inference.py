"""Null models, scale invariance, prediction limits and exact solutions, under default settings."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import iboss
from iboss.sklearn import SubdataLasso, SubdataRegressor

RNG, ROW_COUNT = np.random.default_rng(0), 600
FRAME = pd.DataFrame(
    {
        "x": RNG.normal(size=ROW_COUNT),
        "g": RNG.choice(list("abc"), ROW_COUNT),
        "firm": np.arange(ROW_COUNT) % 30,
        "years": RNG.uniform(0.5, 2, ROW_COUNT),
        "y": 10 + RNG.normal(size=ROW_COUNT),
        "claims": np.append([0, 2, 4], RNG.poisson(1, ROW_COUNT - 3)),
    }
)
RARE_DESIGN = np.column_stack([FRAME.x, np.arange(ROW_COUNT) < 3])


@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ 0 + g", "y ~ 0 + g + x", "y ~ 0 + x"])
@pytest.mark.parametrize("shift", [0, 1e6])
def test_r_squared_without_explicit_intercept_matches_statsmodels(formula, shift):
    frame = FRAME.assign(y=FRAME.y + shift)
    expected = smf.ols(formula, frame).fit().rsquared
    assert iboss.fit(frame, formula=formula).r_squared == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("options", [{}, {"exposure": "years"}, {"k": 200, "seed": 0}])
def test_null_deviance_with_implicit_constant_equals_that_with_intercept(options):
    implicit = iboss.fit(FRAME, formula="claims ~ 0 + g", family="poisson", **options)
    if "k" in options:
        options = {"subdata": implicit.subdata}
    explicit = iboss.fit(FRAME, formula="claims ~ g", family="poisson", **options)
    assert implicit.null_deviance == pytest.approx(explicit.null_deviance)


@pytest.mark.parametrize("scale", [1e-6, 1 / ROW_COUNT, 1e3])
@pytest.mark.parametrize("family", ["poisson", "binomial"])
@pytest.mark.parametrize("is_sampled", [False, True])
def test_default_errors_are_invariant_to_scale_of_weights_and_response(scale, family, is_sampled):
    y = FRAME.claims.to_numpy() if family == "poisson" else FRAME.claims.to_numpy() > 0
    options = {"family": family, "check": False}
    if is_sampled:
        options["subdata"] = iboss.fit(RARE_DESIGN, y, 200, seed=0, **options).subdata
    expected = iboss.fit(RARE_DESIGN, y, **options).stderr
    weights = np.full(ROW_COUNT, scale)
    assert_allclose(iboss.fit(RARE_DESIGN, y, weights=weights, **options).stderr, expected, 1e-5)
    if family == "poisson":
        assert_allclose(iboss.fit(RARE_DESIGN, y * scale, **options).stderr, expected, 1e-5)


def test_saturated_binomial_fit_counts_weights_as_trials():
    fit = iboss.fit([0, 1], [0.2, 0.5], family="binomial", weights=[100, 40])
    assert_allclose(fit.stderr**2, [1 / 16, 1 / 16 + 1 / 10], rtol=1e-5)


@pytest.mark.parametrize("sizes", [(200, 3, 200), (3, 200, 200), (3, 3, 400), (400, 6, 3)], ids=str)
def test_confidence_limits_of_level_have_degrees_of_freedom_of_its_size(sizes):
    levels = np.repeat(list("abc"), sizes)
    y = np.concatenate([stats.zscore(np.arange(size), ddof=1) for size in sizes])
    fit = iboss.fit(pd.DataFrame({"g": levels, "y": y}), "y")
    mean, _, upper = fit.predict(pd.DataFrame({"g": list("abc")}), interval="confidence").T
    design = np.array([[1, 0, 0], [1, 1, 0], [1, 0, 1]])
    critical_values = (upper - mean) / np.sqrt(np.diag(design @ fit.cov @ design.T))
    assert_allclose(critical_values, stats.t.ppf(0.975, np.array(sizes) - 1), rtol=0.1)


@pytest.mark.parametrize("family", ["poisson", "binomial"])
@pytest.mark.parametrize("options", [{}, {"k": 100}])
@pytest.mark.parametrize("argument", ["weights", "freq_weights"])
def test_glm_raises_on_all_zero_weights(family, options, argument):
    with pytest.raises(iboss.DataError, match="weight"):
        iboss.fit(
            FRAME.x, FRAME.claims > 0, family=family, **options, **{argument: np.zeros(ROW_COUNT)}
        )


@pytest.mark.parametrize(
    ("cov_type", "refine"),
    [("nonrobust", False), ("HC0", False), ("cluster", False), ("HC0", True), ("cluster", True)],
)
def test_named_cov_type_on_large_data_matches_statsmodels(cov_type, refine):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(40_000, 3))
    y = rng.binomial(1, 1 / (1 + np.exp(1 - X.sum(axis=1) / 2)))
    groups = {"groups": np.arange(len(y)) // 50} if cov_type == "cluster" else {}
    fit = iboss.fit(X, y, family="binomial", cov_type=cov_type, refine=refine, seed=0, **groups)
    model = sm.GLM(y, sm.add_constant(X), sm.families.Binomial())
    expected = model.fit(tol=1e-13, cov_type=cov_type, cov_kwds=groups or None)
    assert_allclose(fit.params, expected.params, rtol=1e-7)
    assert_allclose(fit.stderr, expected.bse, rtol=1e-7)


def test_default_fit_with_rare_levels_takes_few_passes_and_drops_dependent_column():
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=40_000), rng.random((40_000, 6)) < 0.005])
    y = rng.binomial(1, 1 / (1 + np.exp(2.5 - 0.3 * X[:, 0])))
    fit = iboss.fit(X, y, family="binomial")
    assert fit.passes <= 6
    with pytest.warns(iboss.CollinearityWarning):
        duplicated = iboss.fit(np.column_stack([X, X[:, 0]]), y, family="binomial")
    assert np.max(np.abs(duplicated.params[:-1] - fit.params) / fit.stderr) < 0.1


def test_score_takes_offset_and_exposure():
    X, years = FRAME[["x"]], FRAME.years.to_numpy()
    for model, y, options in [
        (SubdataRegressor(family="poisson"), FRAME.claims, {"exposure": years}),
        (SubdataRegressor(), FRAME.y, {"offset": years}),
        (SubdataLasso(200, alpha=0.01, random_state=0), FRAME.y, {"offset": years}),
    ]:
        residuals = y - model.fit(X, y, **options).predict(X, **options)
        expected = 1 - np.mean(residuals**2) / np.var(y)
        assert model.score(X, y, **options) == pytest.approx(expected)


def test_exposure_with_identity_link_raises():
    for fit_function in (iboss.fit, iboss.fit_full):
        with pytest.raises(iboss.ArgumentError, match="use offset="):
            fit_function(FRAME, formula="y ~ x", exposure="years")
    with pytest.raises(iboss.ArgumentError, match="use offset="):
        iboss.fit(FRAME, formula="y ~ x").predict(FRAME, exposure=2)


@pytest.mark.parametrize("options", [{}, {"k": 300, "seed": 0, "check": False}])
def test_summary_names_clusters_weights_offset_and_exposure(options):
    options = options | {"weights": np.ones(ROW_COUNT), "exposure": "years", "family": "poisson"}
    fit = iboss.fit(FRAME, formula="claims ~ y + offset(x / 9)", groups=["firm", "g"], **options)
    assert "Clusters: 30 in 'firm' and 3 in 'g'." in fit.summary()
    assert "weights given as values, offset 'I(x / 9)', exposure 'years'." in fit.summary()


def test_title_of_weighted_sheet_does_not_claim_all_rows():
    sheet = FRAME[["x", "y"]].assign(iboss_weight=1 + FRAME.years)
    title = iboss.fit(sheet, "y").summary().splitlines()[0]
    assert title == "Linear regression on a weighted sample of 600 rows"
