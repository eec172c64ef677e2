import decimal
import tracemalloc

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from iboss.tables import ColumnRequest, open_table
from reference.trips import make_trips

FRAME = make_trips()
CONVERTERS = {
    "pandas": lambda frame: frame,
    "polars": pl.from_pandas,
    "arrow": pa.Table.from_pandas,
}
parametrize_library = pytest.mark.parametrize("convert", CONVERTERS.values(), ids=CONVERTERS)


@parametrize_library
def test_float_columns_are_not_copied(convert):
    data = convert(FRAME)
    (batch,) = open_table(data).iter_batches([ColumnRequest("km")])
    assert np.shares_memory(batch.get_numeric("km").values, np.asarray(data["km"]))


@parametrize_library
def test_select_excludes_response_and_take_preserves_type(convert):
    data = convert(FRAME)
    subdata = iboss.select(data, 40, y="fare")
    assert type(subdata.take(data)) is type(data)
    assert_array_equal(subdata, iboss.select(FRAME.drop(columns="fare"), 40))
    assert subdata.unused == ("id", "day")


@parametrize_library
def test_predict_matches_columns_by_name(convert):
    fit = iboss.fit_full(FRAME, "fare")
    assert_allclose(
        fit.predict(convert(FRAME.iloc[:, ::-1].drop(columns="fare"))), fit.predict(FRAME)
    )
    with pytest.raises(ValueError, match="'km'"):
        fit.predict(convert(FRAME.drop(columns="km")))


@parametrize_library
def test_invalid_cell_in_numeric_text_raises_with_location(convert):
    frame = FRAME.assign(km=FRAME.km.astype(str).mask(FRAME.index == 2900, "12..5"))
    with pytest.raises(iboss.DataError, match=r"row 2900 of column 'km' is '12\.\.5'"):
        iboss.fit(convert(frame), "fare")


def test_named_date_column_is_a_number():
    assert len(iboss.fit_full(FRAME[:240], "fare", columns=["day"]).coef) == 1


def test_categorical_keeps_order_and_drops_unused_levels():
    zone = pd.Categorical(FRAME.zone, ["south", "west", "north", "east"])
    assert iboss.fit_full(FRAME.assign(zone=zone), "fare", columns="zone").names[1:] == (
        "zone[T.north]",
        "zone[T.east]",
    )


def test_first_factor_has_every_level_without_intercept():
    fit = iboss.fit_full(FRAME, "fare", columns="zone", intercept=False)
    assert_allclose(fit.params, FRAME.groupby("zone").fare.mean())


def test_fit_uses_decimal_unsigned_boolean_and_dictionary_columns(tmp_path):
    table = pa.table(
        {
            "km": [decimal.Decimal(f"{km:.6f}") for km in FRAME.km],
            "seats": pa.array(FRAME.seats, pa.uint64()),
            "long": (FRAME.minutes > 30).to_numpy(),
            "zone": pa.array(FRAME.zone).dictionary_encode(),
            "stops": [[1, 2]] * len(FRAME),
            "fare": FRAME.fare,
        }
    )
    pq.write_table(table, tmp_path / "a.parquet")
    expected = iboss.fit_full(
        FRAME.assign(long=FRAME.minutes > 30), "fare", columns=["km", "seats", "long", "zone"]
    )
    for data in (table, table.to_batches()[0], pl.from_arrow(table), tmp_path / "a.parquet"):
        with pytest.warns(iboss.UnusedColumnWarning, match="'stops'"):
            fit = iboss.fit_full(data, "fare")
        assert_allclose(fit.params, expected.params)
        assert fit.unused == ("stops",)


def test_factor_with_many_levels_is_not_expanded_to_floats():
    row_count = 200_000
    frame = pd.DataFrame(
        {"x": np.arange(row_count) % 997.0, "g": pd.Categorical(np.arange(row_count) % 100)}
    )
    tracemalloc.start()
    iboss.select(frame, 400)
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak_bytes < row_count * 100 * 2


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (FRAME[["km", "km"]], "distinct names"),
        (FRAME[["id"]], "not used are 'id'"),
        (FRAME[:0], "0 rows"),
        (pd.concat({"a": FRAME}, axis=1), "MultiIndex"),
    ],
)
def test_select_raises_on_unusable_frame(data, message):
    with pytest.raises(ValueError, match=message):
        iboss.select(data, 5)


def test_take_reads_ipc_file_written_by_polars(tmp_path):
    path = tmp_path / "a.arrow"
    pl.from_pandas(FRAME).with_columns(pl.col("zone").cast(pl.Categorical)).write_ipc(path)
    subdata = iboss.select(path, 20, y="fare")
    assert subdata.take(path).to_pydict() == subdata.take(FRAME).to_dict("list")


@parametrize_library
def test_named_list_column_raises(convert):
    with pytest.raises(iboss.DataError, match="'stops' holds neither"):
        iboss.select(convert(FRAME.assign(stops=[[1]] * len(FRAME))), 5, columns="stops")


def test_pandas_arrow_dictionary_column_matches_categorical():
    table = pa.Table.from_pandas(FRAME.astype({"zone": "category"}))
    fit = iboss.fit_full(table.to_pandas(types_mapper=pd.ArrowDtype), "fare")
    assert fit.summary() == iboss.fit_full(FRAME, "fare").summary()


def test_enum_keeps_order_when_labels_are_stripped():
    zone = pl.Series(["b ", "a "] * 5, dtype=pl.Enum(["b ", "a "]))
    assert iboss.fit_full(pl.DataFrame({"zone": zone}), np.arange(10)).names[1] == "zone[T.a]"


@pytest.mark.parametrize(
    ("dtype", "term_count"), [(pl.UInt128, 1), (pl.Duration("ms"), 1), (pl.Object, 1)]
)
def test_polars_type_without_numpy_equivalent_is_converted(dtype, term_count):
    frame = pl.DataFrame({"x": pl.Series([0, 1, 2] * 4, dtype=dtype)})
    assert len(iboss.fit_full(frame, np.arange(12), columns="x").coef) == term_count


def test_pandas_na_stratum_is_dropped():
    zone = pd.array([None, *FRAME.zone[1:]], "string")
    with pytest.warns(iboss.MissingValueWarning):
        assert iboss.select(FRAME.km, 40, by=zone).n_dropped == 1


def make_table_with_dictionary_per_chunk():
    frames = [
        pd.DataFrame({"x": np.arange(200.0), "g": [f"{prefix}{row // 2}" for row in range(200)]})
        for prefix in "ab"
    ]
    return pa.concat_tables(pa.table(frame.astype({"g": "category"})) for frame in frames)


def test_chunk_dictionaries_may_overflow_index_type():
    assert len(iboss.fit_full(make_table_with_dictionary_per_chunk(), "x").coef) == 199


def test_take_supports_every_arrow_layout(tmp_path):
    zone = pl.col("zone")
    frame = pl.from_pandas(FRAME[["km", "zone"]]).with_columns(
        stops=pl.concat_list(zone),
        pair=pl.concat_list(zone).list.to_array(1),
        record=pl.struct(zone),
    )
    views = frame.to_arrow(compat_level=pl.CompatLevel.newest())
    for data in (
        views,
        views.to_batches()[0],
        make_table_with_dictionary_per_chunk(),
        pa.array(FRAME.km),
    ):
        subdata = iboss.select(np.arange(len(data)), 4)
        assert type(subdata.take(data)) is type(data)
        assert subdata.take(data).to_pylist() == [data.to_pylist()[row] for row in subdata]
    frame.write_ipc(tmp_path / "a.arrow")
    subdata = iboss.select(frame, 4, columns="km")
    assert subdata.take(views).schema == views.schema
    assert subdata.take(tmp_path / "a.arrow").to_pylist() == subdata.take(frame).to_dicts()


@pytest.mark.parametrize(("ordered", "event"), [(False, "low"), (True, "high")])
def test_binomial_event_is_greater_label_for_named_or_appended_response(ordered, event):
    X, y = iboss.datasets.logistic("mznormal", 500, 1, seed=0)
    levels = ["low", "high"]
    labels = pd.Categorical.from_codes(y.astype(int), levels, ordered)
    frame = pd.DataFrame({"x": X[:, 0], "y": labels})
    dask_frame = dd.from_pandas(frame, npartitions=2)
    calls = [
        (frame, "y"),
        (X, frame.y),
        (X, labels),
        (dask_frame, "y"),
        (dask_frame[["x"]], dask_frame.y),
    ]
    calls += [(X, pl.Series(list(labels), dtype=pl.Enum(levels) if ordered else pl.Categorical))]
    for data, response in calls:
        fit = iboss.fit_full(data, response, family="binomial")
        assert (fit.event, fit.coef[0] > 0) == (event, event == "high")


@pytest.mark.parametrize("spelling", ["East", "east.", "\uff45ast"])
def test_similar_levels_warn_and_stay_distinct(spelling):
    frame = FRAME.assign(zone=FRAME.zone.astype(str).mask(FRAME.index == 5, spelling))
    with pytest.warns(iboss.SpellingWarning, match="'zone' has both") as caught:
        fit = iboss.fit_full(frame, "fare", columns=["km", "zone"])
    assert repr(spelling) in str(caught[0].message)
    assert len(fit.coef) == frame.zone.nunique()
