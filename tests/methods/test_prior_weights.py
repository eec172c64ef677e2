"""Selection and subdata fits with case weights, frequencies and offsets."""

import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso

import iboss
from iboss.methods import METHODS
from reference import selection
from reference.models import add_intercept_column

pytestmark = pytest.mark.filterwarnings("ignore::iboss.MisfitWarning")

X, y = iboss.datasets.logistic("mznormal", 20_000, 3, seed=0)
RNG = np.random.default_rng(0)
WEIGHTS = RNG.lognormal(size=len(X)) * (RNG.random(len(X)) < 0.6)
OFFSET = RNG.normal(size=len(X))
STRATA = np.arange(len(X)) % 3
# Twinning refuses weights.
parametrize_methods = pytest.mark.parametrize("method", sorted(METHODS.keys() - {"twinning"}))


@parametrize_methods
@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
@pytest.mark.parametrize("by", [None, STRATA], ids=["plain", "strata"])
def test_method_skips_zero_weights_and_estimates_their_sum(method, family, by):
    options = {"method": method, "family": family, "by": by, "offset": OFFSET, "seed": 0}
    subdata = iboss.select(X, 600, y=y, weights=WEIGHTS, **options)
    assert len(subdata) == 600 or method == "iboss-union"
    assert WEIGHTS[subdata].min() > 0
    if subdata.weights is not None:
        assert subdata.weights @ WEIGHTS[subdata] == pytest.approx(WEIGHTS.sum(), rel=0.2)
    if subdata.weights is None and method != "energy":
        subdata = iboss.select(X, 600, y=y, weights=1.0 * (WEIGHTS > 0), **options)
    assert_array_equal(iboss.select(X, 600, y=y, freq_weights=WEIGHTS, **options), subdata)


@pytest.mark.parametrize("method", ["iboss", "top-leverage", "optimal"])
def test_frequencies_act_as_weights_without_a_response(method):
    assert_array_equal(
        iboss.select(X, 60, method=method, freq_weights=WEIGHTS),
        iboss.select(X, 60, method=method, weights=WEIGHTS),
    )


@pytest.mark.parametrize("value", [-1, np.inf])
def test_invalid_frequency_raises_in_unweighted_selection(value):
    with pytest.raises(iboss.DataError, match="row 19999"):
        iboss.select(X, 60, y=y, freq_weights=np.append(WEIGHTS[1:], value))


@parametrize_methods
@pytest.mark.parametrize("by", [None, STRATA], ids=["plain", "strata"])
def test_method_takes_zero_weights_only_after_all_other_rows(method, by):
    weights = np.zeros(len(X))
    weights[::500] = 2
    options = {"method": method, "y": y, "weights": weights, "by": by, "seed": 0}
    subdata = iboss.select(X, 50, **options)
    assert (len(subdata), np.count_nonzero(weights[subdata])) == (50, 40)
    assert weights[iboss.select(X, 36, **options)].all()


@parametrize_methods
def test_weighted_rows_are_equal_from_array_and_file(method, tmp_path):
    frame = pd.DataFrame(X, columns=list("abc")).assign(y=y, w=WEIGHTS, o=OFFSET)
    frame.to_parquet(tmp_path / "rows.parquet", row_group_size=3000)
    options = {"method": method, "family": "binomial", "seed": 0}
    assert_array_equal(
        iboss.select(tmp_path / "rows.parquet", 300, y="y", weights="w", offset="o", **options),
        iboss.select(X, 300, y=y, weights=WEIGHTS, offset=OFFSET, **options),
    )


@pytest.mark.parametrize("method", ["iboss", "iboss-t", "oss", "valg1", "top-leverage", "uniform"])
def test_equal_weights_select_the_unweighted_rows(method):
    assert_array_equal(
        iboss.select(X, 60, method=method, weights=np.full(len(X), 4.0), seed=0),
        iboss.select(X, 60, method=method, seed=0),
    )


def test_select_raises_if_every_weight_is_zero():
    with pytest.raises(iboss.DataError, match="weight"):
        iboss.select(X, 10, method="uniform", weights=np.zeros(len(X)))


def test_kept_rows_of_zero_weight_stay_in_the_result():
    keep = np.flatnonzero(WEIGHTS == 0)[:5]
    subdata = iboss.select(X, 50, method="optimal", weights=WEIGHTS, keep=keep)
    assert len(subdata) == 50
    assert_array_equal(subdata.indices[WEIGHTS[subdata] == 0], keep)


def test_iboss_takes_extremes_of_columns_scaled_by_root_weight():
    scaled = np.sqrt(WEIGHTS)[:, None] * (X - np.average(X, axis=0, weights=WEIGHTS))
    expected = selection.select_iboss(scaled, 90, eligible=WEIGHTS > 0)
    assert_array_equal(iboss.select(X, 90, weights=WEIGHTS), np.sort(expected))


def test_top_leverage_ranks_weighted_leverages():
    leverages = np.sum(np.linalg.qr(add_intercept_column(X) * np.sqrt(WEIGHTS)[:, None]).Q ** 2, 1)
    subdata = iboss.select(X, 40, method="top-leverage", weights=WEIGHTS)
    assert_array_equal(subdata, np.sort(np.argsort(-leverages)[:40]))


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_certificate_bounds_efficiency_with_weights_and_offset(family):
    coef = np.array([0.1, 0.4, -0.3])
    for seed in range(8):
        rng = np.random.default_rng(seed)
        x, weights, offset = rng.normal(size=(13, 2)), rng.lognormal(size=13), rng.normal(size=13)
        weights[0], Z = 0, add_intercept_column(x)
        information = weights * (np.exp(Z @ coef + offset) if family == "poisson" else 1)
        Z *= np.sqrt(information)[:, None]
        designs = Z[list(itertools.combinations(range(13), 5))]
        optimum = np.linalg.det(designs.mT @ designs).max()
        subdata = iboss.select(
            x, 5, method="optimal", family=family, coef=coef, weights=weights, offset=offset
        )
        efficiency = (np.linalg.det(Z[subdata].T @ Z[subdata]) / optimum) ** (1 / 3)
        assert 0.85 < subdata.certificate <= efficiency + 1e-12
        if family == "gaussian":
            assert 0.85 < iboss.efficiency(x, subdata, weights=weights).certified <= efficiency


def test_linear_intercept_uses_weighted_means_without_the_offset():
    response = 2 + X.sum(axis=1) + 5 + 3 * OFFSET + y
    fit = iboss.fit(X, response, 200, method="iboss", weights=WEIGHTS, offset=5 + 3 * OFFSET)
    expected = np.average(response - 5 - 3 * OFFSET - X @ fit.coef, weights=WEIGHTS)
    assert fit.intercept == pytest.approx(expected, rel=1e-10)


def test_hybrid_repairs_rank_with_weights_and_offset():
    # Neither column has extremes on the few rows where they differ.
    twin = np.where(np.isin(np.arange(len(X)), np.argsort(np.abs(X[:, 0]))[:6]), 0.1, X[:, 0])
    fit = iboss.fit(np.column_stack([X, twin]), y, 100, weights=WEIGHTS, offset=OFFSET, seed=0)
    assert np.isfinite(fit.params).all()
    assert WEIGHTS[fit.subdata].all()


@pytest.mark.parametrize("argument", ["weights", "freq_weights"])
def test_lasso_matches_sklearn_with_weights_and_offset(argument):
    x, weights, offset = X[:500], np.ceil(WEIGHTS[:500]), OFFSET[:500]
    response = x[:, 0] + y[:500] + offset
    fit = iboss.fit_lasso(x, response, 500, alpha=0.05, offset=offset, **{argument: weights})
    scales = np.sqrt(np.diag(np.cov(x.T, aweights=weights, ddof=0)))
    expected = Lasso(0.05, tol=1e-12).fit(x / scales, response - offset, sample_weight=weights)
    assert_allclose(fit.predict(x, offset=offset), expected.predict(x / scales) + offset, atol=1e-4)


def test_lasso_adjusts_intercept_and_reads_offset_column():
    frame = pd.DataFrame(X, columns=list("abc")).assign(o=OFFSET + 4, w=WEIGHTS)
    frame["y"] = frame.a + frame.o + y
    fit = iboss.fit_lasso(frame, "y", 300, method="iboss", weights="w", offset="o")
    assert np.average(frame.y - fit.predict(frame), weights=WEIGHTS) == pytest.approx(0, abs=1e-9)


def test_compare_uses_weights_and_exposure():
    rng = np.random.default_rng(1)
    exposure = np.exp(X[:, 0])  # without it, the first slope would be off by 1
    counts = rng.poisson(exposure * np.exp(0.2 * X[:, 1]))
    options = {"family": "poisson", "weights": WEIGHTS, "exposure": exposure, "seed": 0}
    uniform, optimal = iboss.compare(
        X, counts, k=400, methods=["uniform", "optimal"], repeats=5, **options
    )
    assert optimal.efficiency > 0.7 > uniform.efficiency
    assert optimal.mse < uniform.mse < 0.1


def test_uniform_sample_within_strata_has_inverse_probability_weights():
    subdata = iboss.select(X, 1000, method="uniform", by=y, seed=0)
    assert_allclose(subdata.weights, np.bincount(y.astype(int))[y[subdata].astype(int)] / 500)


@pytest.mark.parametrize(("method", "k"), [("uniform", 700), ("leverage", 700), ("uniform", 500)])
def test_weighted_kept_rows_give_unbiased_totals(method, k):
    totals = []
    for seed in range(40):
        kept = iboss.select(X, 500, method="hybrid", y=y, family="binomial", seed=seed)
        subdata = iboss.select(X, k, method=method, keep=kept, seed=seed)
        totals.append(subdata.weights @ np.column_stack([y, y * X[:, 0]])[subdata])
    errors = np.mean(totals, axis=0) - [y.sum(), y @ X[:, 0]]
    assert np.all(np.abs(errors) < 3.5 * np.std(totals, axis=0) / np.sqrt(len(totals)))


@pytest.mark.parametrize("method", ["leverage", "hybrid", "osmac", "spread", "uniform"])
def test_kept_indices_drawn_with_the_same_seed_give_unbiased_totals(method):
    totals, options = [], {"y": y, "family": "binomial"}
    for seed in range(30):
        kept = iboss.select(X, 500, method=method, seed=seed, **options)
        by = STRATA if method == "uniform" else None
        subdata = iboss.select(
            X, 700, method=method, keep=kept.indices, by=by, seed=seed, **options
        )
        totals.append(subdata.weights @ np.column_stack([y, X[:, 0] ** 2])[subdata])
    errors = np.mean(totals, axis=0) - [y.sum(), X[:, 0] @ X[:, 0]]
    assert np.all(np.abs(errors) < 3.5 * np.std(totals, axis=0) / np.sqrt(len(totals)))


@pytest.mark.parametrize("by", [None, STRATA], ids=["plain", "strata"])
def test_sample_takes_zero_weights_only_after_all_other_rows(by):
    weights = np.zeros(len(X))
    weights[:90:3] = weights[1:30:3] = 2  # 30, 10 and 0 rows in the strata
    first = iboss.sample(X, 30, weights=weights, by=by, exclude=[0, 2], seed=0)
    assert (len(first), np.count_nonzero(weights[first])) == (30, 30)
    second = iboss.sample(X, 50, weights=weights, by=by, exclude=[0, 2], keep=first, seed=0)
    assert (len(second), np.count_nonzero(weights[second])) == (50, 39)
    assert not np.isin([0, 2], second.indices).any()
    assert second.weights @ weights[second] == pytest.approx(78)


def test_deterministic_method_refuses_weighted_kept_rows():
    kept = iboss.select(X, 100, method="leverage", seed=0)
    with pytest.raises(iboss.ArgumentError, match=r"iboss\.sample"):
        iboss.select(X, 200, method="optimal", keep=kept)
