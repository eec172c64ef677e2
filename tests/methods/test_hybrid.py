import numpy as np
import pandas as pd
import pytest

import iboss
from reference import tables
from reference.models import compute_deviance, fit_statsmodels

pytestmark = pytest.mark.filterwarnings("ignore::iboss.MisfitWarning")


@pytest.mark.parametrize("name", [*tables.LINEAR, *tables.LOGISTIC])
def test_hybrid_has_low_excess_deviance_and_valid_coverage_on_real_tables(name, load_table):
    (X, y), family = load_table(name), tables.get_family(name)
    full_params = iboss.fit_full(X, y, family=family).params
    minimum_deviance = compute_deviance(X, y, full_params, family)
    hybrid_excess, uniform_excess, covered = [], [], []
    for seed in range(20):
        fit = iboss.fit(X, y, 1000, family=family, seed=seed, check=False)
        low, high = fit.conf_int().T
        covered.append((low <= full_params) & (full_params <= high))
        hybrid_excess.append(compute_deviance(X, y, fit.params, family) - minimum_deviance)
        rows = np.random.default_rng(seed).choice(len(X), 1000, replace=False)
        is_varying = np.ptp(X[rows], axis=0) > 0
        params = fit_statsmodels(X[rows][:, is_varying], y[rows], family).params
        uniform_excess.append(
            compute_deviance(X[:, is_varying], y, params, family) - minimum_deviance
        )
    assert np.median(hybrid_excess) < np.median(uniform_excess)
    assert np.mean(covered) >= 0.88


def test_hybrid_weights_estimate_totals():
    X, y = iboss.datasets.linear("lognormal", 50_000, 3, seed=0)
    subdata_list = [iboss.select(X, 500, method="hybrid", y=y, seed=seed) for seed in range(100)]
    totals = np.mean(
        [
            subdata.weights @ np.column_stack([X[subdata] ** 2, y[subdata]])
            for subdata in subdata_list
        ],
        axis=0,
    )
    np.testing.assert_allclose(totals, [*np.sum(X**2, axis=0), y.sum()], rtol=0.03)


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
def test_hybrid_repairs_rank_and_separation_with_rare_levels(family):
    rng = np.random.default_rng(0)
    n = 60_000
    # The baseline level is also rare, and has no indicator column whose extremes identify its rows.
    level = np.where(np.arange(n) < 120, np.arange(n) % 6, rng.integers(6, 9, n))
    X = np.column_stack([rng.standard_normal(n), level[:, None] == np.arange(1, 9)])
    y = (X[:, 0] + rng.logistic(size=n) > 0) * 1.0
    for seed in range(15):
        fit = iboss.fit(X, y, 200, family=family, seed=seed)
        assert len(fit.subdata) == 200
        assert np.all(np.abs(fit.params) < 12)


def test_hybrid_raises_on_separated_full_data():
    X = iboss.datasets.covariates("normal", 30_000, 2, seed=0)
    with pytest.raises(iboss.SeparationError, match="the data are separated"):
        iboss.fit(X, X[:, 0] > 0, 500, family="binomial", seed=0)


def make_rare_level_frame(family, seed, is_baseline_rare=False):
    rng, row_count = np.random.default_rng(seed), 60_000
    shares = np.sort(1 / np.arange(1, 23) ** 1.5)[:: 1 if is_baseline_rare else -1]
    level = rng.choice(22, row_count, p=shares / shares.sum())
    x = rng.standard_normal(row_count)
    mean = np.exp(-2.5 + 0.3 * x)
    y = rng.poisson(mean) if family == "poisson" else (rng.random(row_count) < mean) * 1
    return pd.DataFrame({"x": x, "level": pd.Categorical(level), "y": y})


@pytest.mark.parametrize("family", ["binomial", "poisson"])
@pytest.mark.parametrize("variant", ["plain", "rare baseline", "strata", "columns"])
def test_hybrid_glm_with_rare_levels_covers_and_predicts_total(family, variant):
    frame = make_rare_level_frame(family, 0, variant == "rare baseline")
    options = {"formula": "y ~ x + C(level)", "family": family}
    full_params, covered = iboss.fit_full(frame, **options).params, []
    options |= {"strata": {"by": np.arange(len(frame)) % 3}, "columns": {"columns": ["x"]}}.get(
        variant, {}
    )
    for seed in range(8):
        fit = iboss.fit(frame, k=1000, seed=seed, **options)
        low, high = fit.conf_int().T
        covered.append((low <= full_params) & (full_params <= high))
        assert fit.predict(frame).sum() == pytest.approx(frame.y.sum(), rel=0.01)
        assert fit.passes <= 6
        assert frame.level[fit.subdata.indices].value_counts().min() >= 8
    assert np.mean(covered) >= 0.92


@pytest.mark.parametrize("by", [None, np.arange(100_000) % 2], ids=["plain", "strata"])
def test_hybrid_finds_the_only_event_of_each_level(by):
    rng = np.random.default_rng(0)
    level = np.minimum(np.arange(100_000) // 300, 8)
    X = np.column_stack([rng.standard_normal(100_000), level[:, None] == np.arange(8)])
    y = np.where(level < 8, np.arange(100_000) % 300 == 0, rng.random(100_000) < 0.4)
    for seed in range(5):
        fit = iboss.fit(X, y, 300, family="binomial", by=by, seed=seed)
        assert len(fit.subdata) == 300
        assert set(range(0, 2400, 300)) <= set(fit.subdata)


@pytest.mark.parametrize("has_weights", [False, True])
@pytest.mark.parametrize("has_formula", [False, True])
def test_hybrid_fits_rare_levels_within_strata_in_six_passes(has_formula, has_weights):
    rng, row_count = np.random.default_rng(0), 40_000
    level = np.zeros(row_count, int)
    level[rng.permutation(row_count)[:400]] = np.arange(400) % 4 + 1
    x, site = rng.standard_normal(row_count), rng.integers(3, size=row_count)
    events = rng.logistic(size=row_count) < 0.4 * x - 2
    frame = pd.DataFrame({"x": x, "level": level.astype(str), "site": site, "y": events})
    options = {"y": "y", "columns": ["x", "level"]}
    if has_formula:
        options = {"formula": "y ~ x + level", "columns": ["x"]}
    weights = rng.uniform(0.5, 2, row_count) if has_weights else None
    fit = iboss.fit(frame, k=900, by="site", family="binomial", weights=weights, seed=0, **options)
    assert fit.passes <= 6
    assert np.bincount(site[fit.subdata]).tolist() == [300] * 3
    assert np.bincount(level[fit.subdata]).min() >= 15
    predicted = np.average(fit.predict(frame), weights=weights)
    assert predicted == pytest.approx(np.average(events, weights=weights), rel=0.03)
