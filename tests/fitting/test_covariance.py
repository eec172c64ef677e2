"""The named covariance types and the fit statistics, against statsmodels and their definitions."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import iboss
from iboss import _core
from iboss.fitting import cluster_sandwich

FAMILIES = ["gaussian", "binomial", "poisson"]
GLM_FAMILIES = {"binomial": sm.families.Binomial, "poisson": sm.families.Poisson}


def make_table(family, row_count=600, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        rng.standard_t(5, (row_count, 3)) + np.array([0, 3, -1]), columns=["a", "b", "c"]
    )
    table["w"], table["f"] = rng.uniform(0.5, 3, row_count), rng.integers(1, 4, row_count)
    table["o"] = rng.normal(0, 0.5, row_count)
    table["g"], table["h"] = rng.integers(0, 40, row_count), rng.integers(0, 25, row_count)
    predictor = 0.3 * table.a - 0.1 * table.b + table.o + rng.normal(0, 0.4, 40)[table.g]
    table["y"] = {
        "gaussian": lambda: predictor + rng.normal(0, 1 + table.a.abs()),
        "binomial": lambda: rng.binomial(1, 1 / (1 + np.exp(-predictor))),
        "poisson": lambda: rng.poisson(np.exp(predictor + 1.5)),
    }[family]()
    return table


def fit_table(table, family, function=iboss.fit_full, **arguments):
    return function(table, "y", columns=["a", "b", "c"], family=family, **arguments)


def fit_reference(table, family, **arguments):
    design = sm.add_constant(table[["a", "b", "c"]].to_numpy())
    y, weights, offset = table.y.to_numpy(), table.w.to_numpy(), table.o.to_numpy()
    if family == "gaussian":
        return sm.WLS(y - offset, design, weights).fit(**arguments)
    model = sm.GLM(y, design, GLM_FAMILIES[family](), offset=offset, var_weights=weights)
    return model.fit(tol=1e-13, **arguments)


def assert_same_covariance(actual, expected, tolerance=1e-7):
    scales = np.outer(*[np.sqrt(np.diag(expected))] * 2)
    assert_allclose(actual / scales, expected / scales, atol=tolerance, rtol=0)


@pytest.mark.parametrize(
    ("family", "cov_type"),
    [(family, cov_type) for family in FAMILIES for cov_type in ("nonrobust", "HC0")]
    + [("gaussian", cov_type) for cov_type in ("HC1", "HC2", "HC3")],
)
def test_named_covariance_equals_statsmodels(family, cov_type, simd_level):
    table = make_table(family)
    fit = fit_table(table, family, weights="w", offset="o", cov_type=cov_type)
    expected = fit_reference(table, family, cov_type=cov_type)
    assert fit.cov_type == cov_type
    assert_allclose(fit.params, expected.params, rtol=1e-8)
    assert_same_covariance(fit.cov, expected.cov_params())
    assert fit.df == (expected.df_resid if family == "gaussian" else np.inf)


@pytest.mark.parametrize("family", GLM_FAMILIES)
@pytest.mark.parametrize("cov_type", ["HC1", "HC2", "HC3"])
def test_glm_leverage_corrections_follow_definition(family, cov_type):
    table = make_table(family)
    reference = fit_reference(table, family)
    scores = reference.model.score_obs(reference.params)
    complement = 1 - reference.get_hat_matrix_diag()
    divisor = {"HC1": np.full(600, 596 / 600), "HC2": complement, "HC3": complement**2}[cov_type]
    bread = reference.cov_params()
    fit = fit_table(table, family, weights="w", offset="o", cov_type=cov_type)
    assert_same_covariance(fit.cov, bread @ (scores.T / divisor) @ scores @ bread)


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("groups", [["g"], ["g", "h"]])
def test_clustered_covariance_equals_statsmodels(family, groups, simd_level):
    table = make_table(family)
    labels = table[groups].to_numpy().squeeze()
    expected = fit_reference(table, family, cov_type="cluster", cov_kwds={"groups": labels})
    for cov_type in ("robust", "cluster"):
        fit = fit_table(table, family, weights="w", offset="o", groups=groups, cov_type=cov_type)
        assert fit.cov_type == "cluster"
        assert_same_covariance(fit.cov, expected.cov_params())
    assert np.all(fit.param_df == (expected.df_resid_inference if family == "gaussian" else np.inf))


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize(
    "arguments",
    [{"cov_type": name} for name in ("robust", "nonrobust", "HC1", "HC3")]
    + [{"groups": "g"}, {"groups": ["g", "h"]}],
    ids=str,
)
def test_frequencies_and_zero_weights_equal_repeated_and_absent_rows(family, arguments):
    table = make_table(family, 150)
    table.loc[table.g == 3, "w"] = 0
    table.loc[:10, "f"] = 0
    repeated = table.loc[table.index.repeat(table.f)].query("w > 0")
    fit = fit_table(table, family, weights="w", freq_weights="f", offset="o", **arguments)
    expected = fit_table(repeated, family, weights="w", offset="o", **arguments)
    assert_same_covariance(fit.cov, expected.cov)
    assert fit.observation_count == len(repeated)
    for name in ("df", "param_df", "dispersion", "deviance", "null_deviance", "log_likelihood"):
        assert_allclose(getattr(fit, name), getattr(expected, name), rtol=1e-7, err_msg=name)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("has_roles", [False, True])
def test_statistics_equal_statsmodels(family, has_roles, simd_level):
    table = make_table(family) if has_roles else make_table(family).assign(w=1.0, o=0.0)
    fit = fit_table(table, family, **({"weights": "w", "offset": "o"} if has_roles else {}))
    expected = fit_reference(table, family)
    is_linear = family == "gaussian"
    assert_allclose(fit.deviance, expected.ssr if is_linear else expected.deviance, rtol=1e-9)
    null_deviance = expected.centered_tss if is_linear else expected.null_deviance
    assert_allclose(fit.null_deviance, null_deviance, rtol=1e-8)
    assert_allclose(fit.log_likelihood, expected.llf, rtol=1e-9)
    assert not fit.are_statistics_estimated


def test_log_likelihood_of_proportions_equals_that_of_counts():
    rng = np.random.default_rng(1)
    x, trials = rng.normal(size=200), rng.integers(1, 40, 200)
    successes = rng.binomial(trials, 1 / (1 + np.exp(-x)))
    counts = np.column_stack([successes, trials - successes])
    expected = sm.GLM(counts, sm.add_constant(x), sm.families.Binomial()).fit()
    fit = iboss.fit_full(x, successes / trials, family="binomial", weights=trials)
    assert_allclose(
        [fit.log_likelihood, fit.deviance, fit.null_deviance],
        [expected.llf, expected.deviance, expected.null_deviance],
    )


def test_null_deviance_without_intercept_is_that_of_zero_model():
    table = make_table("gaussian")
    fit = fit_table(table, "gaussian", offset="o", intercept=False)
    assert_allclose(fit.null_deviance, np.sum((table.y - table.o) ** 2))


def test_subdata_statistics_estimate_those_of_all_rows():
    table = make_table("poisson", 30_000)
    fit, full = fit_table(table, "poisson", iboss.fit, k=4000, seed=1), fit_table(table, "poisson")
    assert fit.are_statistics_estimated
    for name in ("deviance", "null_deviance", "log_likelihood", "observation_count"):
        assert_allclose(getattr(fit, name), getattr(full, name), rtol=0.1, err_msg=name)


@pytest.mark.parametrize("arguments", [{}, {"cov_type": "HC3"}, {"groups": "g"}], ids=str)
def test_sandwich_of_ill_conditioned_columns_equals_that_of_equivalent_columns(arguments):
    table = make_table("gaussian")
    expected = fit_table(table, "gaussian", **arguments)
    fit = fit_table(table.assign(c=table.a + 1e-6 * table.c), "gaussian", **arguments)
    assert_allclose(fit.stderr[[0, 2, 3]] * [1, 1, 1e-6], expected.stderr[[0, 2, 3]], rtol=1e-7)


@pytest.mark.parametrize("groups", ["g", ["g", "h"]], ids=str)
def test_clusters_beyond_memory_budget_take_more_passes_for_same_result(groups, monkeypatch):
    table = make_table("poisson", 100_000).assign(g=lambda rows: rows.index * 7919 % 3001)
    expected = fit_table(table, "poisson", groups=groups, cov_type="cluster")
    monkeypatch.setattr(cluster_sandwich, "MAX_SUM_BYTES", 1 << (18 if groups == "g" else 22))
    fit = fit_table(table, "poisson", groups=groups, cov_type="cluster", threads=2)
    assert fit.passes > expected.passes
    assert_same_covariance(fit.cov, expected.cov, 1e-10)


@pytest.mark.parametrize("cov_type", ["robust", "cluster"])
def test_two_way_variances_are_not_negative(cov_type):
    negative_count = 0
    for seed in range(20):
        table = make_table("gaussian", 200, seed).assign(w=1.0, o=0.0)
        table[["g", "h"]] %= 3
        labels = {"groups": table[["g", "h"]].to_numpy()}
        reference = fit_reference(table, "gaussian", cov_type="cluster", cov_kwds=labels)
        negative_count += np.diag(reference.cov_params()).min() < 0
        assert (
            np.diag(fit_table(table, "gaussian", groups=["g", "h"], cov_type=cov_type).cov).min()
            >= 0
        )
    assert negative_count > 0


def test_robust_equals_hc1_without_high_leverage():
    table = make_table("gaussian", 200_000)
    fit, expected = fit_table(table, "gaussian"), fit_table(table, "gaussian", cov_type="HC1")
    assert (fit.cov_type, fit.passes) == ("robust", 2)
    assert_same_covariance(fit.cov, expected.cov, 1e-12)
    assert np.all(fit.param_df == fit.df)


def test_robust_gives_rare_level_its_own_degrees_of_freedom():
    table = make_table("gaussian", 20_000).assign(c=lambda rows: 1.0 * (rows.index < 8))
    fit = fit_table(table, "gaussian")
    assert fit.param_df[3] == pytest.approx(7, rel=0.02)
    assert fit.param_df[:3].min() > 10_000


def test_robust_uses_model_variance_for_row_of_leverage_one():
    table = make_table("gaussian").assign(c=lambda rows: 1.0 * (rows.index == 0))
    expected = fit_table(table, "gaussian", cov_type="nonrobust")
    assert fit_table(table, "gaussian").stderr[3] == pytest.approx(expected.stderr[3], rel=0.02)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("arguments", [{}, {"cov_type": "HC3"}, {"groups": ["g", "h"]}], ids=str)
def test_refine_and_dask_give_covariance_of_full_fit(family, arguments):
    dask_frames = pytest.importorskip("dask.dataframe")
    table, arguments = make_table(family, 20_000), {"offset": "o", "weights": "w", **arguments}
    expected = fit_table(table, family, **arguments)
    refined = fit_table(table, family, iboss.fit, refine=True, seed=1, **arguments)
    assert_same_covariance(refined.cov, expected.cov, 0.02)
    assert_allclose(refined.null_deviance, expected.null_deviance, rtol=1e-8)
    partitioned = fit_table(dask_frames.from_pandas(table, npartitions=3), family, **arguments)
    assert_same_covariance(partitioned.cov, expected.cov)
    assert_allclose(partitioned.log_likelihood, expected.log_likelihood, rtol=1e-9)


def test_blocks_sum_covariances_and_report_deviance_of_average():
    table = make_table("gaussian")
    parts = [fit_table(table[i : i + 200], "gaussian", cov_type="HC2") for i in (0, 200, 400)]
    fit = fit_table(table, "gaussian", blocks=3, cov_type="HC2")
    assert_same_covariance(fit.cov, sum(part.cov for part in parts) / 9)
    assert_allclose(fit.deviance, np.sum((table.y - fit.predict(table)) ** 2))
    assert_allclose(fit.null_deviance, 600 * table.y.var(ddof=0))


def test_blocks_join_clusters_that_span_them():
    table, influences = make_table("gaussian"), []
    for part in (table[:300], table[300:]):
        design = sm.add_constant(part[["a", "b", "c"]].to_numpy())
        influences.append(
            (np.linalg.pinv(design) * sm.OLS(part.y.to_numpy(), design).fit().resid).T / 2
        )
    sums = pd.DataFrame(np.vstack(influences)).groupby(table.g).sum().to_numpy()
    fit = fit_table(table, "gaussian", blocks=2, groups="g")
    assert_same_covariance(fit.cov, sums.T @ sums * 40 / 39 * 599 / 596)


def test_scans_merge_after_pickling():
    rng = np.random.default_rng(0)
    X, y, labels = rng.normal(size=(900, 2)), rng.normal(size=900), rng.integers(0, 300, 900)
    roles = {_core.Role.response: (y, None), _core.Role.first_group: (labels, None)}
    table = _core.TableView([(X, None)], roles)
    model = _core.Model(_core.FamilySpec("gaussian"), np.zeros(2), np.zeros(3))
    meat = _core.MeatScan(model, _core.HessianForm.gram)
    clusters = _core.ClusterScan(model, _core.Clustering.first, 0, 1000, 1000)
    null = _core.NullModelScan(model.family, 0.0)
    for begin in (0, 450):
        parts = pickle.loads(pickle.dumps([scan.clone_empty() for scan in (meat, clusters, null)]))
        _core.run_pass([table.slice_rows(begin, begin + 450)], parts, 1)
        for scan, part in zip(
            (meat, clusters, null), pickle.loads(pickle.dumps(parts)), strict=True
        ):
            scan.merge(part)
    scores = sm.add_constant(X) * y[:, None]
    assert_allclose(meat.get_meat(), scores.T @ scores)
    expected = pd.DataFrame(scores).groupby(labels, sort=False).sum().to_numpy()
    assert_allclose(clusters.get_score_sums(0, clusters.cluster_count).T, expected)
    assert_allclose(2 * null.compute_minimum_loss(), 900 * y.var())


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"cov_type": "HC9"}, iboss.ArgumentError, "cov_type.*HC9"),
        ({"cov_type": "cluster"}, iboss.ArgumentError, "needs groups"),
        ({"cov_type": "HC1", "groups": "g"}, iboss.ArgumentError, "with groups.*HC1"),
        ({"groups": np.zeros(600)}, iboss.DataError, "at least 2 clusters"),
        ({"weights": np.zeros(600)}, iboss.DataError, "weight"),
    ],
)
def test_invalid_covariance_arguments_raise(arguments, error, message):
    with pytest.raises(error, match=message):
        fit_table(make_table("gaussian"), "gaussian", **arguments)


@pytest.mark.parametrize("scale", [1e-40, 1, 1e40])
def test_robust_meat_of_wide_data_in_float32_equals_hc1(scale, simd_level):
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(100_001, 17)) + 5) * scale
    y = rng.standard_t(3, len(X)) / scale
    expected = iboss.fit_full(X, y, cov_type="HC1", threads=1)
    assert_same_covariance(iboss.fit_full(X, y, threads=2).cov, expected.cov, 1e-6)
