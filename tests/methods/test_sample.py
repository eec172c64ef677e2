"""The rows and weights of `iboss.sample`."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from iboss.sources import row_cache, streaming
from iboss.tables.reader import TableReader


def make_frame(row_count=6000, seed=0):
    """Return a pool on which a linear model is wrong, with a prediction `f` of `y`."""
    rng = np.random.default_rng(seed)
    a, b = rng.standard_normal(row_count), rng.lognormal(0, 0.7, row_count)
    noise = (0.3 + np.abs(a)) * rng.standard_normal(row_count)
    y = a + a**2 / 2 + np.log(b) + noise
    site = rng.choice(["north", "south", "west"], row_count, p=[0.7, 0.25, 0.05])
    f = y + 0.4 * rng.standard_normal(row_count)
    return pd.DataFrame({"a": a, "b": b, "site": site, "y": y, "f": f})


FRAME = make_frame()
X, y = FRAME[["a", "b"]].to_numpy(), FRAME["y"].to_numpy()


def assert_same_sample(actual, expected):
    assert_array_equal(actual.indices, expected.indices)
    assert_allclose(actual.weights, expected.weights, rtol=1e-6)
    assert actual._design.keys() == expected._design.keys()
    for name, values in expected._design.items():
        assert_allclose(actual._design[name], values, rtol=1e-6, atol=1e-9)


def test_first_round_equals_spread_method():
    for by in (None, "site"):
        options = {"columns": ["a", "b"], "by": by, "seed": 3}
        expected = iboss.select(FRAME, 200, method="spread", **options)
        assert_same_sample(iboss.sample(FRAME, 200, **options), expected)


def test_first_round_probabilities_follow_root_of_leverage():
    rows = iboss.sample(X, 100, seed=0)
    roots = np.linalg.norm(np.linalg.qr(np.column_stack([np.ones(len(X)), X]))[0], axis=1)
    is_typical = roots[rows] < np.quantile(roots, 0.9)
    assert_allclose(
        rows.weights[is_typical], roots.sum() / 100 / roots[rows][is_typical], rtol=0.05
    )


FIRST_ROUNDS = {
    "sample": lambda seed: iboss.sample(X, 80, seed=seed),
    "uniform": lambda seed: iboss.select(X, 80, method="uniform", seed=seed),
    "stratified uniform": lambda seed: iboss.select(X, 80, method="uniform", by=y > 3, seed=seed),
    "iboss": lambda seed: iboss.select(X, 80),
}


@pytest.mark.parametrize("first_round", FIRST_ROUNDS)
def test_weighted_totals_of_two_rounds_are_unbiased(first_round):
    values, totals = np.column_stack([np.ones(len(y)), y, X[:, 0] * y]), []
    for seed in range(60):
        first = FIRST_ROUNDS[first_round](seed)
        second = iboss.sample(X, 200, keep=first, y=y[first], seed=seed)
        assert_array_equal(second.new_indices, np.setdiff1d(second.indices, first.indices))
        assert len(second.new_indices) == 120
        totals.append(second.weights @ values[second])
    errors = np.std(totals, axis=0) / np.sqrt(len(totals))
    assert np.all(np.abs(np.mean(totals, axis=0) - values.sum(axis=0)) < 3.5 * errors)


def test_later_round_favors_rows_with_large_residuals():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 20_000)
    labels = np.exp(2 * x) * rng.standard_normal(len(x))
    first = iboss.sample(x, 300, seed=0)
    second = iboss.sample(x, 800, keep=first, y=labels[first], seed=0)
    assert np.mean(x[first] > 0) == pytest.approx(0.5, abs=0.02)
    assert np.mean(x[second.new_indices] > 0) > 0.75


def test_every_form_of_y_gives_same_rows():
    first = iboss.sample(X, 100, seed=0)
    labels = np.full(len(y), np.nan)
    labels[first.indices[5:]] = y[first.indices[5:]]
    expected = iboss.sample(X, 200, keep=first, y=labels[first], seed=1)
    frame = FRAME[["a", "b"]].assign(y=labels, exponential=np.exp(labels))
    for data, options in [
        (X, {"y": labels}),
        (frame, {"y": "y", "columns": ["a", "b"]}),
        (frame, {"formula": "y ~ a + b"}),
        (frame, {"formula": "np.log(exponential) ~ a + b"}),
    ]:
        assert_same_sample(iboss.sample(data, 200, keep=first, seed=1, **options), expected)
    assert not np.array_equal(iboss.sample(X, 200, keep=first, seed=1), expected)


def test_labels_follow_order_of_keep():
    keep = np.random.default_rng(0).choice(len(y), 100, replace=False)
    expected = iboss.sample(X, 200, keep=keep, y=y, seed=1)
    assert_same_sample(iboss.sample(X, 200, keep=keep, y=y[keep], seed=1), expected)
    assert np.all(expected.weights[np.isin(expected.indices, keep)] == 1)


@pytest.mark.parametrize("labels", [np.zeros(100), np.full(100, np.nan), ["no"] * 100])
@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_constant_labels_leave_round_unadapted(labels, family):
    first = iboss.sample(X, 100, seed=0)
    actual = iboss.sample(X, 200, keep=first, y=labels, family=family, seed=1)
    assert_same_sample(actual, iboss.sample(X, 200, keep=first, seed=1))


def run_two_rounds(data, **options):
    options |= {"y": "y", "predictions": "f", "exclude": np.arange(0, 3000, 3), "seed": 0}
    return iboss.sample(data, 300, keep=iboss.sample(data, 120, **options), **options)


@pytest.mark.filterwarnings("ignore::iboss.MissingValueWarning")
@pytest.mark.parametrize("by", [None, "site"])
@pytest.mark.parametrize("source", ["csv", "parquet", "uncached parquet", "dask"])
def test_rounds_are_same_on_every_source(source, by, tmp_path, monkeypatch):
    frame = FRAME.assign(a=FRAME["a"].mask(FRAME.index % 501 == 3))
    expected = run_two_rounds(frame, by=by, threads=1)
    monkeypatch.setattr(streaming, "MAX_RESIDENT_BYTES", 0)
    if source == "uncached parquet":
        monkeypatch.setattr(row_cache, "MAX_CACHE_BYTES", 0)
        monkeypatch.setattr(row_cache, "MIN_BYTES_TO_PRUNE", 1)
    frame.to_csv(tmp_path / "pool.csv", index=False)
    frame.to_parquet(tmp_path / "pool.parquet", row_group_size=1700)
    data = iboss.Files(tmp_path / f"pool.{source.split()[-1]}", batch_rows=700)
    data = dd.from_pandas(frame, npartitions=3) if source == "dask" else data
    assert_same_sample(run_two_rounds(data, by=by, threads=2), expected)


def test_rounds_are_same_for_any_thread_count_on_large_pool():
    frame = make_frame(300_000)
    assert_same_sample(run_two_rounds(frame, threads=3), run_two_rounds(frame, threads=1))


@pytest.mark.parametrize(("by", "expected_count"), [(None, 2), ("site", 3)])
def test_later_round_reads_file_at_most_three_times(by, expected_count, tmp_path, monkeypatch):
    FRAME.to_parquet(path := tmp_path / "pool.parquet")
    options = {"columns": ["a", "b"], "by": by, "predictions": "f", "exclude": [1, 2]}
    first = iboss.sample(path, 100, seed=0, **options)
    monkeypatch.setattr(streaming, "MAX_RESIDENT_BYTES", 0)
    calls, reduce = [], TableReader.reduce

    def record_pass(reader, *arguments, **keywords):
        calls.append(not reader.is_in_memory)
        return reduce(reader, *arguments, **keywords)

    monkeypatch.setattr(TableReader, "reduce", record_pass)
    iboss.sample(path, 300, keep=first, y=y[first], seed=0, **options)
    assert sum(calls) == expected_count


def test_controls_are_residuals_of_predictions_on_eligible_rows():
    f, is_excluded = FRAME["f"].to_numpy(), X[:, 0] > 1
    rows = iboss.sample(X, 200, predictions=f, exclude=is_excluded, seed=0)
    Z = np.column_stack([np.ones(len(X)), X])
    residuals = f - Z @ np.linalg.lstsq(Z[~is_excluded], f[~is_excluded])[0]
    assert_allclose(rows._design["control"], residuals[rows], atol=1e-9)
    assert not is_excluded[rows].any()
    assert rows.weights.sum() == pytest.approx(np.sum(~is_excluded), rel=0.03)


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_glm_controls_are_orthogonal_to_terms_despite_outlier(family):
    x = np.random.default_rng(0).standard_normal((25_000, 2))
    f = 1 / (1 + np.exp(-x[:, 0] - x[:, 1] ** 2))
    x[::5000, 0] = 300
    controls = iboss.sample(x, len(x), predictions=f, family=family, seed=0)._design["control"]
    assert_allclose(np.column_stack([np.ones(len(x)), x]).T @ controls, 0, atol=1e-6)


def test_strata_get_equal_shares_of_their_eligible_rows():
    site = FRAME["site"].to_numpy()
    exclude = np.flatnonzero(site == "west")[20:]
    options = {"by": site, "exclude": exclude, "seed": 0}
    rows = iboss.sample(X, 300, keep=iboss.sample(X, 90, **options), **options)
    totals = pd.Series(rows.weights).groupby(site[rows]).agg(["size", "sum"])
    assert list(totals["size"]) == [140, 140, 20]
    assert_allclose(
        totals["sum"], [np.sum(site == "north"), np.sum(site == "south"), 20], rtol=0.05
    )


def test_rare_level_outside_pilot_is_sampled():
    x = np.column_stack([np.random.default_rng(0).standard_normal(400_000), np.zeros(400_000)])
    x[[17, 99_999, 300_001], 1] = 1
    assert x[iboss.sample(x, 100, seed=0), 1].sum() == 3


def test_rows_of_zero_weight_are_drawn_last():
    weights = 1.0 * (np.arange(len(X)) < 150)
    assert weights[iboss.sample(X, 100, weights=weights, seed=0)].sum() == 100
    assert weights[iboss.sample(X, 200, freq_weights=weights, seed=0)].sum() == 150


def test_rows_of_positive_weight_outside_pilot_are_sampled():
    x, weights = np.random.default_rng(0).standard_normal(400_000), np.zeros(400_000)
    weights[[17, 99_999, 300_001]] = 1
    assert weights[iboss.sample(x, 10, weights=weights, predictions=x**2, seed=0)].sum() == 3


def test_k_of_pool_size_gives_unit_weights():
    rows = iboss.sample(X[:50], 10**9, keep=iboss.sample(X[:50], 20, seed=0), exclude=[], seed=0)
    assert_array_equal(rows.weights, np.ones(50))


def test_k_of_keep_size_leaves_weights_unchanged():
    first = iboss.sample(X, 100, seed=0)
    assert_same_sample(iboss.sample(X, 100, keep=first, seed=1), first)


INVALID_CALLS = {
    "keep has 100 rows": lambda first: iboss.sample(X, 50, keep=first),
    "keep was selected from 6,000 rows": lambda first: iboss.sample(X[1:], 200, keep=first),
    "or the 100 of keep, got 7": lambda first: iboss.sample(X, 200, keep=first, y=y[:7]),
    "cannot be negative": lambda first: iboss.sample(X, 200, keep=first, y=y, family="poisson"),
    "two values|neither|expected": lambda first: iboss.sample(
        X, 200, keep=first, y=np.arange(100) % 3, family="binomial"
    ),
    "inf": lambda first: iboss.sample(X, 200, keep=first, y=np.full(100, np.inf)),
    "exclude must include the 5 rows": lambda first: iboss.sample(
        X, 200, keep=iboss.sample(X, 100, exclude=range(5))
    ),
    "leaves no usable row": lambda first: iboss.sample(X, 10, exclude=range(len(X))),
    "exclude has row 6000": lambda first: iboss.sample(X, 10, exclude=[6000]),
    "each of the 3 strata": lambda first: iboss.sample(X, 2, by=FRAME["site"]),
    "predictions must have one value": lambda first: iboss.sample(X, 10, predictions=y[:5]),
    "predictions must be numeric": lambda first: iboss.sample(FRAME, 10, predictions="site"),
    "1 of 6,000 have none": lambda first: iboss.sample(X, 10, predictions=np.append(y[1:], np.nan)),
    "keep has row 0, where": lambda first: iboss.sample([np.nan, 1, 2, 3], 2, keep=[0]),
    "got 0 in all": lambda first: iboss.sample(X, 10, weights=0 * y**2),
    "rescale": lambda first: iboss.sample(X * 1e200, 10),
}


@pytest.mark.parametrize("message", INVALID_CALLS)
def test_invalid_argument_raises(message):
    with pytest.raises((iboss.ArgumentError, iboss.DataError), match=message):
        INVALID_CALLS[message](iboss.sample(X, 100, seed=0))
