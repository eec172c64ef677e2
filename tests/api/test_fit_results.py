"""What a `Fit` offers beyond its coefficients, against statsmodels."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import iboss

FORMULA = "y ~ age + hours + C(zone)"


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "age": rng.normal(40, 10, 400),
            "hours": rng.normal(size=400),
            "zone": rng.choice(["east", "north, far", "west"], 400),
            "years": rng.uniform(0.5, 2, 400),
        }
    )
    return frame.assign(y=rng.poisson(frame.years * np.exp(frame.age / 40 + frame.hours / 9)))


@pytest.fixture(scope="module")
def fits(frame):
    fit = iboss.fit(frame, formula=FORMULA, cov_type="nonrobust")
    return fit, smf.ols(FORMULA, frame).fit()


def make_matrix(names, rows):
    return np.array([[row.get(name, 0) for name in names] for row in rows], float)


@pytest.mark.parametrize(
    ("hypothesis", "rows", "values"),
    [
        ("age = 0, hours = 0", [{"age": 1}, {"hours": 1}], [0, 0]),
        (["age", "hours"], [{"age": 1}, {"hours": 1}], [0, 0]),
        ("2*age - hours/4 = 1e-1", [{"age": 2, "hours": -0.25}], [0.1]),
        ("age = hours = 0.1", [{"age": 1}, {"hours": 1}], [0.1, 0.1]),
        ("age = 0, age + hours = 0, hours == 0", [{"age": 1}, {"hours": 1}], [0, 0]),
        ("C(zone)", [{"C(zone)[T.north, far]": 1}, {"C(zone)[T.west]": 1}], [0, 0]),
        (
            "C(zone)[T.north, far] = -`C(zone)[T.west]`",
            [{"C(zone)[T.north, far]": 1, "C(zone)[T.west]": 1}],
            [0],
        ),
    ],
)
def test_wald_test_matches_statsmodels(fits, hypothesis, rows, values):
    fit, reference = fits
    expected = reference.f_test((make_matrix(reference.params.index, rows), values))
    for result in fit.wald_test(hypothesis), fit.wald_test(make_matrix(fit.names, rows), values):
        assert (result.df, result.denominator_df) == (len(rows), pytest.approx(395))
        assert_allclose([result.f_statistic, result.pvalue], [expected.fvalue, expected.pvalue])


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_wald_test_of_one_coefficient_has_its_pvalue(frame, family):
    fit = iboss.fit(frame, formula=FORMULA, family=family)
    assert fit.wald_test("hours").pvalue == pytest.approx(fit.to_frame().pvalue["hours"])


@pytest.mark.parametrize(
    "hypothesis",
    ["", "height = 0", "age * hours = 0", "age / 0", "age < 1", "1 = 1", "age = 0, age = 1", [[1]]],
)
def test_wald_test_rejects_invalid_hypothesis(fits, hypothesis):
    with pytest.raises(iboss.ArgumentError, match="hypothesis"):
        fits[0].wald_test(hypothesis)


def test_linear_statistics_and_frame_match_statsmodels(fits):
    fit, reference = fits
    assert_allclose(
        [fit.r_squared, fit.log_likelihood, fit.aic, fit.bic, fit.deviance, fit.dispersion],
        [getattr(reference, name) for name in ("rsquared", "llf", "aic", "bic", "ssr", "scale")],
    )
    expected = reference.summary2().tables[1].rename({"Intercept": "intercept"})
    assert_allclose(fit.to_frame(), expected.loc[list(fit.names)])
    assert json.loads(json.dumps(fit.to_dict()))["aic"] == fit.aic


@pytest.mark.parametrize(("interval", "column"), [("confidence", "mean"), ("prediction", "obs")])
def test_linear_intervals_match_statsmodels(frame, fits, interval, column):
    expected = fits[1].get_prediction(frame).summary_frame(alpha=0.1)
    assert_allclose(
        fits[0].predict(frame, interval=interval, alpha=0.1),
        expected[["mean", f"{column}_ci_lower", f"{column}_ci_upper"]],
    )


def test_poisson_interval_with_exposure_matches_statsmodels(frame):
    fit = iboss.fit(frame, formula=FORMULA, family="poisson", exposure="years", cov_type="HC0")
    model = smf.glm(FORMULA, frame, family=sm.families.Poisson(), exposure=frame.years)
    reference = model.fit(cov_type="HC0")
    expected = reference.get_prediction(frame, exposure=frame.years).summary_frame()
    expected = expected[["mean", "mean_ci_lower", "mean_ci_upper"]]
    assert_allclose(fit.predict(frame, interval="confidence"), expected, rtol=1e-6)
    rates = fit.predict(frame.drop(columns="years"), exposure=1)
    assert_allclose(rates * frame.years, expected["mean"], rtol=1e-6)
    assert_allclose([fit.aic, fit.bic], [reference.aic, reference.bic_llf])
    with pytest.raises(iboss.ArgumentError, match="needs a linear model"):
        fit.predict(frame, interval="prediction")


def test_interval_is_invariant_to_large_shift():
    x, y = np.arange(10.0), np.arange(10.0) + np.arange(10) % 3
    expected = iboss.fit(x, y).predict([4.0, np.nan], interval="confidence")
    shifted = iboss.fit(x + 1.7e9, y).predict([1.7e9 + 4, np.nan], interval="confidence")
    assert_allclose(shifted, expected, rtol=1e-6)


def test_summary_of_many_levels_keeps_other_terms_visible():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"shop": np.arange(3000) % 300, "x": rng.normal(size=3000)})
    fit = iboss.fit(frame.assign(y=rng.normal(size=3000)), formula="y ~ C(shop) + x")
    lines = fit.summary().splitlines()
    assert len(lines) < 20
    assert "... 296 more of C(shop)" in lines
    assert any(line.startswith("x ") for line in lines)
    assert len(fit.summary(max_rows=None).splitlines()) > 301


def test_summary_labels_statistics_of_subdata_as_estimates():
    X, y = iboss.datasets.linear("normal", 20_000, 3, seed=0)
    full, sampled = iboss.fit(X, y), iboss.fit(X, y, 2000, seed=0)
    assert "estimated" in sampled.summary()
    assert "estimated" not in full.summary()
    assert sampled.r_squared == pytest.approx(full.r_squared, abs=0.05)
