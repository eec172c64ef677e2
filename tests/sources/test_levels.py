"""Which labels are levels, classes or pooled, against the same call on the usable rows alone."""

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import iboss

pytestmark = pytest.mark.filterwarnings("ignore::iboss.MissingValueWarning")


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    zones = np.repeat(list("abcdef"), [3000, 3000, 100, 100, 6, 6])
    x = rng.normal(size=len(zones))
    return pd.DataFrame({"zone": zones, "x": x, "y": x + rng.normal(size=len(x)), "w": 1.0})


def assert_fits_equal(actual, expected):
    assert actual.names == expected.names
    assert_allclose(actual.params, expected.params, atol=1e-6)


@pytest.mark.parametrize("missing", ["drop", "raise"])
@pytest.mark.parametrize("argument", ["weights", "freq_weights"])
@pytest.mark.parametrize("zone", ["a", "c"])
def test_level_of_zero_weight_is_unknown(frame, zone, argument, missing):
    frame["w"] = 1.0 * (frame.zone != zone)
    fit = iboss.fit(frame, "y", missing=missing, **{argument: "w"})
    assert_fits_equal(fit, iboss.fit(frame[frame.w > 0], "y", columns=["zone", "x"]))
    assert_array_equal(np.isnan(fit.predict(frame, unknown="nan")), frame.zone == zone)


@pytest.mark.parametrize("convert", [pd.DataFrame, lambda frame: dd.from_pandas(frame, 3)])
@pytest.mark.parametrize("min_frequency", [10, 0.005])
def test_min_frequency_counts_usable_observations(frame, min_frequency, convert):
    frame.loc[frame.index[frame.zone == "c"][2:], "x"] = np.nan
    frame.loc[frame.index[frame.zone == "d"][2:], "w"] = 0
    frame.loc[frame.zone == "e", "w"] = 20
    repeated = frame.loc[frame.index.repeat(frame.w)].dropna().drop(columns="w")
    fit = iboss.fit(convert(frame), "y", freq_weights="w", min_frequency=min_frequency)
    assert_fits_equal(fit, iboss.fit(repeated, "y", min_frequency=min_frequency))
    assert fit.names[1:4] == ("zone[T.b]", "zone[T.e]", "zone[T.infrequent]")


def test_min_frequency_does_not_pool_strata(frame):
    rows = iboss.select(frame, 24, columns=["x"], by="zone", min_frequency=10)
    assert list(frame.zone[rows.indices].value_counts()) == [4] * 6


@pytest.mark.parametrize("cause", ["weights", "freq_weights", "missing"])
def test_class_without_usable_rows_is_left_out(cause):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(6000, 2)), rng.integers(0, 4, 6000)
    expected = iboss.fit(X[y != 0], y[y != 0], family="multinomial")
    options = {} if cause == "missing" else {cause: 1 * (y != 0)}
    X[y == 0] = np.nan if cause == "missing" else 1
    fit = iboss.fit(X, y, family="multinomial", **options)
    assert fit.classes == (1, 2, 3)
    assert_allclose(fit.params, expected.params, atol=1e-3)


def test_bare_ordered_categorical_keeps_its_class_order(frame):
    y = pd.Categorical(frame.index % 3, [2, 1, 0], ordered=True)
    assert iboss.fit(frame[["x"]], y, family="multinomial").classes == (2, 1, 0)


@pytest.mark.parametrize(
    ("family", "value"), [("probit", 2), ("binomial", -1), ("multinomial", np.inf)]
)
def test_response_outside_support_is_located(frame, family, value):
    y = 1.0 * (frame.y.to_numpy() > 0)
    y[777] = value
    with pytest.raises(iboss.DataError, match="row 777 "):
        iboss.fit(frame.x.to_numpy(), y, family=family)


@pytest.mark.parametrize(
    ("terms", "message"),
    [("C(i + 1)", "more than 10,000 levels"), ("C(i % 2000) * C(i % 3001)", "limit is 100,000")],
)
def test_formula_beyond_limits_raises(terms, message):
    frame = pd.DataFrame({"i": np.arange(30_000), "y": 1.0})
    with pytest.raises((iboss.DataError, iboss.TooLargeError), match=message):
        iboss.fit(frame, formula=f"y ~ {terms}")


def test_computed_factor_learns_its_transform_from_all_rows(frame):
    frame["x"] = np.sort(frame.x) ** 3 + 5
    fit = iboss.fit(frame, formula="y ~ C(center(x) > 0)")
    assert_allclose(fit.params, iboss.fit(frame.x > frame.x.mean(), frame.y).params)


def test_incremental_selector_accepts_sparse_batches():
    matrix = sparse.random_array((1000, 5), density=0.2, rng=0, format="csr")
    selector = iboss.IncrementalSelector(50).update(matrix[:400]).update(matrix[400:])
    expected = iboss.select(matrix.toarray(), 50).indices
    assert_array_equal(selector.get_subdata().indices, expected)
    assert_array_equal(selector.get_rows(), matrix[expected].toarray())
