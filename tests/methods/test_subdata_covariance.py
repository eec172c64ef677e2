"""The covariance of fits on selected rows."""

import subprocess
import sys

import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import iboss
from reference.models import add_intercept_column
from reference.scenarios import SCENARIOS, make_scenario

pytestmark = pytest.mark.filterwarnings("ignore::iboss.MisfitWarning")


@pytest.mark.parametrize(("name", "family"), SCENARIOS)
def test_hybrid_intervals_cover_true_coefficients(name, family):
    covered, alarm_count = [], 0
    for seed in range(12 if name == "rare levels" else 80):
        X, y, params, options = make_scenario(name, family, seed)
        fit = iboss.fit(X, y, seed=seed, **options)
        low, high = fit.conf_int().T
        covered.append((low <= params) & (params <= high))
        alarm_count += not fit.check.ok
    assert 0.9 <= np.mean(covered) <= (0.985 if name == "true model" else 1)
    assert alarm_count <= 3


@pytest.mark.parametrize("cov_type", ["HC0", "HC1", "HC2", "HC3"])
def test_named_covariance_of_weighted_sample_matches_statsmodels(cov_type):
    X, y, _, options = make_scenario("weights and offset", "gaussian", 0)
    fit = iboss.fit(X, y, seed=0, cov_type=cov_type, **options)
    rows = fit.subdata.indices
    weights = fit.subdata.weights * options["weights"][rows]
    model = sm.WLS((y - options["offset"])[rows], add_intercept_column(X[rows]), weights)
    assert fit.cov_type == cov_type
    assert_allclose(fit.cov, model.fit(cov_type=cov_type).cov_params(), rtol=1e-7)


@pytest.mark.parametrize("is_two_way", [False, True])
def test_cluster_covariance_of_weighted_sample_matches_statsmodels(is_two_way):
    X, y, _, options = make_scenario("clusters", "gaussian", 0)
    if is_two_way:
        options["groups"] = np.column_stack([options["groups"], np.arange(len(X)) % 40])
    fit = iboss.fit(X, y, seed=0, cov_type="cluster", **options)
    rows = fit.subdata.indices
    model = sm.WLS(y[rows], add_intercept_column(X[rows]), fit.subdata.weights)
    expected = model.fit(cov_type="cluster", cov_kwds={"groups": options["groups"][rows]})
    assert fit.cov_type == "cluster"
    assert_allclose(fit.cov, expected.cov_params(), rtol=1e-7)


def test_weighted_sample_reports_robust_covariance_for_nonrobust():
    X, y, _, options = make_scenario("true model", "binomial", 0)
    fit = iboss.fit(X, y, seed=0, cov_type="nonrobust", **options)
    assert fit.cov_type == "robust"
    assert_allclose(fit.cov, iboss.fit(X, y, seed=0, **options).cov)


def test_robust_covariance_does_not_depend_on_unit_of_weights():
    X, y, _, options = make_scenario("weights and offset", "poisson", 0)
    fit = iboss.fit(X, y, seed=0, **options)
    scaled = iboss.fit(X, y, seed=0, **options | {"weights": options["weights"] / 4096})
    assert_allclose(scaled.cov, fit.cov, rtol=1e-6)


@pytest.mark.parametrize("departure", ["variance at the center", "clusters", "weights"])
def test_adjusted_intercept_interval_covers_true_intercept(departure):
    covered_count = 0
    for seed in range(150):
        rng = np.random.default_rng(seed)
        x, noise, options = rng.standard_normal(3000), rng.standard_normal(3000), {}
        if departure == "clusters":
            options["groups"] = groups = rng.integers(60, size=len(x))
            noise += rng.standard_normal(60)[groups]
        elif departure == "weights":
            options["weights"] = rng.lognormal(size=len(x))
        else:
            noise /= 0.2 + x**2
        low, high = iboss.fit(x, x + noise, 100, method="iboss", **options).conf_int()[0]
        covered_count += low <= 0 <= high
    assert 134 <= covered_count <= 148


@pytest.mark.parametrize("method", ["iboss", "optimal", "top-leverage"])
def test_unweighted_method_covers_coefficients_of_rows_merged_by_outcome(method):
    covered = []
    for seed in range(50):
        X, y, params, options = make_scenario("frequencies", "binomial", seed)
        low, high = iboss.fit(X, y, method=method, seed=seed, check=False, **options).conf_int().T
        covered.append((low <= params) & (params <= high))
    assert np.mean(covered) >= 0.9


def test_adjusted_intercept_variance_excludes_the_error_of_the_slopes():
    rng = np.random.default_rng(0)
    x = rng.standard_normal(2000)
    x -= x.mean()
    noise = rng.standard_normal(len(x)) + 10 * np.sign(x) * (np.abs(x) > 2.5)
    fit = iboss.fit(x, x + noise, 20, method="iboss")
    expected = sm.OLS(x + noise, add_intercept_column(x[:, None])).fit().bse[0]
    assert fit.stderr[0] == pytest.approx(expected)


def test_passing_check_does_not_import_scipy():
    script = (
        "import sys, iboss; X, y = iboss.datasets.linear('normal', 20_000, 3, seed=0);"
        "assert iboss.fit(X, y, 500, seed=0).check.ok; assert 'scipy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
