import numpy as np
import pytest

import iboss
from iboss.datasets import linear, logistic, poisson
from iboss.fitting import quasi_newton
from reference import tables
from reference.models import compute_deviance, fit_statsmodels
from reference.scenarios import make_scenario

SIMULATORS = {"gaussian": linear, "binomial": logistic, "poisson": poisson}
parametrize_tables = pytest.mark.parametrize("name", [*tables.LINEAR, *tables.LOGISTIC])


@parametrize_tables
def test_check_flags_iboss_on_real_tables(name, load_table):
    (X, y), family = load_table(name), tables.get_family(name)
    with pytest.warns(iboss.MisfitWarning, match="hybrid.*refine=True") as warning_records:
        fit = iboss.fit(X, y, 1000, method="iboss", family=family, seed=0)
    minimum_deviance = compute_deviance(X, y, iboss.fit_full(X, y, family=family).params, family)
    assert not fit.check.ok
    assert fit.check.off[0] in str(warning_records[0].message)
    assert fit.check.excess == pytest.approx(
        compute_deviance(X, y, fit.params, family) / minimum_deviance - 1, rel=0.2
    )
    assert "cannot be trusted" in " ".join(fit.summary().split())
    unchecked = iboss.fit(X, y, 1000, method="iboss", family=family, seed=0, check=False)
    assert unchecked.check is None
    np.testing.assert_array_equal(unchecked.params, fit.params)


@pytest.mark.filterwarnings("ignore::iboss.MisfitWarning")
@pytest.mark.parametrize("method", ["iboss", "hybrid"])
@pytest.mark.parametrize("violation", ["unequal variances", "heavy tails", "a rare indicator"])
def test_check_has_low_false_positive_rate_on_true_models(method, violation):
    false_positive_count = 0
    for seed in range(100):
        rng = np.random.default_rng(seed)
        X, noise = rng.standard_normal((10_000, 4)), rng.standard_normal(10_000)
        if violation == "unequal variances":
            noise *= np.exp(X[:, 0] / 2)
        elif violation == "heavy tails":
            noise = rng.standard_t(3, len(X))
        else:
            X[:, 3] = np.arange(len(X)) % 1500 == 0
        false_positive_count += not iboss.fit(
            X, X.sum(axis=1) + noise, 500, method=method, seed=seed
        ).check.ok
    assert false_positive_count <= 3


@pytest.mark.filterwarnings("ignore::iboss.MisfitWarning")
@pytest.mark.parametrize("name", ["clusters", "weights and offset"])
def test_check_has_low_false_positive_rate_for_iboss_with_roles(name):
    false_positive_count = 0
    for seed in range(100):
        X, y, _, options = make_scenario(name, "gaussian", seed)
        false_positive_count += not iboss.fit(X, y, method="iboss", **options).check.ok
    assert false_positive_count <= 3


def test_check_passes_on_exact_fit():
    X, y = linear("normal", 20_000, 3, sigma=0, seed=0)
    for method in ("iboss", "hybrid"):
        check = iboss.fit(X, y, 100, method=method, seed=0).check
        assert (check.ok, check.excess) == (True, 0)


def test_check_is_none_without_responses_outside_subdata():
    X, y = linear("normal", 2000, 3, seed=0)
    subdata = iboss.select(X, 100)
    assert iboss.fit(X, y, subdata=subdata).check.ok
    assert iboss.fit(X, y[subdata], subdata=subdata).check is None
    assert iboss.fit(X, y, 2000).check is None
    with pytest.raises(ValueError, match="needs y on all rows"):
        iboss.fit(X, y[subdata], subdata=subdata, refine=True)


def assert_full_data_fit(fit, expected):
    assert fit.converged
    assert fit.passes <= 8
    assert np.all(np.abs(fit.params - expected.params) < 0.1 * expected.bse)
    np.testing.assert_allclose(fit.stderr, expected.bse, rtol=0.1)


@parametrize_tables
def test_refine_matches_statsmodels_on_real_tables(name, load_table):
    (X, y), family = load_table(name), tables.get_family(name)
    expected = fit_statsmodels(X, y, family)
    for method in ("hybrid", "iboss", "uniform"):
        fit = iboss.fit(
            X, y, 1000, method=method, family=family, refine=True, seed=0, cov_type="nonrobust"
        )
        assert_full_data_fit(fit, expected)


@pytest.mark.parametrize("family", SIMULATORS)
def test_refine_matches_statsmodels_with_subsampled_hessian(family):
    X, y = SIMULATORS[family]("normal", 170_000, 34, seed=0)
    fit = iboss.fit(X, y, family=family, refine=True, seed=0, cov_type="nonrobust")
    assert_full_data_fit(fit, fit_statsmodels(X, y, family))


def test_refine_warns_at_pass_limit(monkeypatch):
    monkeypatch.setattr(quasi_newton, "MAX_PASS_COUNT", 1)
    X, y = logistic("mznormal", 50_000, 3, seed=0)
    with pytest.warns(iboss.ConvergenceWarning, match="did not converge"):
        fit = iboss.fit(X, y, 200, family="binomial", refine=True, seed=0)
    assert not fit.converged
    assert "did not converge" in fit.summary()
