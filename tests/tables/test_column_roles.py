"""Which columns become covariates, with which levels, and how values are paired with rows."""

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss

ROW_COUNT = 6000
RNG = np.random.default_rng(0)
FRAME = pd.DataFrame({"x": RNG.normal(size=ROW_COUNT), "w": RNG.uniform(1, 2, ROW_COUNT)})
FRAME["y"] = np.exp(FRAME.x / 4 + RNG.normal(size=ROW_COUNT) / 4)
ROWS = np.arange(ROW_COUNT)


@pytest.fixture(params=["pandas", "polars", "arrow", "parquet", "csv", "dask"])
def convert(request, tmp_path):
    def convert_frame(frame):
        path = tmp_path / f"table.{request.param}"
        match request.param:
            case "polars":
                return pl.from_pandas(frame)
            case "arrow":
                return pa.table(frame)
            case "dask":
                return dd.from_pandas(frame, npartitions=8)
            case "parquet" | "csv":
                getattr(frame, f"to_{request.param}")(path, index=False)
                return path
        return frame

    with dask.config.set(scheduler="sync"):
        yield convert_frame


def test_distinct_id_is_unused_and_repeated_id_is_a_covariate(convert):
    frame = FRAME.assign(userId=2**60 + ROWS, store_id=ROWS % 900, index=FRAME.w**2, iboss_row=ROWS)
    fit = iboss.fit_full(convert(frame), "y")
    assert (fit.names[1:], fit.unused) == (("x", "w", "store_id", "index"), ("userId",))


def test_named_id_is_a_number(convert):
    assert iboss.fit_full(convert(FRAME.assign(id=ROWS)), "y", columns="id").names[1:] == ("id",)


def test_text_with_1200_repeated_levels_is_a_factor(convert):
    assert iboss.select(convert(FRAME.assign(store=[f"s{x % 1200}" for x in ROWS])), 9).unused == ()


@pytest.mark.parametrize("values", [[f"s{x // 2 if x < 2000 else x}" for x in ROWS], "a"])
def test_column_left_out_on_a_guess_warns(convert, values):
    with pytest.warns(iboss.UnusedColumnWarning, match="'extra'"):
        assert iboss.fit_full(convert(FRAME.assign(extra=values)), "y").unused == ("extra",)


def test_level_found_only_in_dropped_rows_is_not_a_level(convert):
    group = np.where(ROWS > 5900, "late", np.array(["a", "b", "c"])[ROWS % 3])
    frame = FRAME.assign(group=group, x=FRAME.x.mask(group == "a"))
    for options in ({"y": "y"}, {"formula": "y ~ x * C(group)"}):
        with pytest.warns(iboss.MissingValueWarning, match="most often in 'x';"):
            fit = iboss.fit_full(convert(frame), **options)
        expected = iboss.fit_full(frame.dropna(), **options)
        assert fit.names == expected.names
        assert_allclose(fit.params, expected.params)
        with pytest.raises(iboss.DataError, match="'a', which is not among the levels"):
            fit.predict(frame.fillna(0))


def test_sparse_column_raises_unless_named(convert):
    data = convert(FRAME.assign(note=FRAME.w.where(ROWS % 100 == 0) ** 2))
    for options in ({"y": "y"}, {"formula": "y ~ ."}):
        with pytest.raises(iboss.DataError, match=r"'note' \(5,940 missing\)"):
            iboss.fit(data, **options)
    with pytest.warns(iboss.MissingValueWarning, match="'note'"):
        assert iboss.fit_full(data, "y", columns=["x", "note"]).n_used == 60


@pytest.mark.parametrize("argument", ["y", "weights", "offset", "exposure"])
def test_series_of_a_column_is_not_a_covariate(convert, argument):
    data, options = convert(FRAME), {"y": "y", "family": "poisson"}
    column = "y" if argument == "y" else "w"
    expected = iboss.fit_full(FRAME, **options | {argument: column})
    values = data[column] if hasattr(data, "columns") else FRAME[column]
    assert_allclose(iboss.fit_full(data, **options | {argument: values}).params, expected.params)
    with pytest.raises(iboss.ArgumentError, match=f"named like column '{column}'.*in columns"):
        iboss.fit_full(data, **options | {argument: 2 * FRAME[column]})
    fit = iboss.fit_full(data, columns="x", **options | {argument: 2 * FRAME[column]})
    assert fit.names[1:] == ("x",)


@pytest.mark.parametrize("y", [FRAME.y.to_numpy(), FRAME.y.rename("target")])
def test_view_of_a_column_is_not_a_covariate(y):
    assert iboss.fit_full(FRAME, y).names[1:] == ("x", "w")


@pytest.mark.parametrize("argument", ["y", "by", "weights", "freq_weights", "offset", "groups"])
def test_series_with_other_index_raises(argument):
    values = pd.Series(ROWS % 3 + 1, ROWS[::-1])
    for data in (FRAME, dict(FRAME.items()), dd.from_pandas(FRAME, npartitions=2)):
        with pytest.raises(iboss.DataError, match=rf"index of {argument} .*reindex.*to_numpy"):
            iboss.fit(data, **{"y": "y", argument: values})


@pytest.mark.parametrize(("other", "event"), [("no", "Yes"), ("9", "10"), ("false", "TRUE")])
def test_event_is_greater_label_in_natural_order(other, event):
    y = np.where(FRAME.y > 1, event, other)
    assert iboss.fit_full(FRAME.x, y, family="binomial").event == event


def test_dates_are_days_and_support_dt_and_c(convert):
    days = ROWS % 90
    frame = FRAME.assign(day=pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"))
    data, numbers = convert(frame), FRAME.assign(n=18262 + days, month=frame.day.dt.month)
    for terms, expected_terms in {
        "day + C(day.dt.month)": "n + C(month)",
        "center(day) + I(day >= '2020-02-01')": "center(n) + I(month > 1)",
        "C(day)": "C(n)",
        "I(day - np.datetime64('2020-01-01'))": "I(n - 18262)",
    }.items():
        fit = iboss.fit_full(data, formula=f"y ~ {terms}")
        expected = iboss.fit_full(numbers, formula=f"y ~ {expected_terms}")
        assert_allclose(fit.params, expected.params, rtol=1e-6)
        assert_allclose(fit.predict({"day": ["2020-01-03"]}), expected.predict(numbers[2:3]))
    assert iboss.fit_full(data, formula="y ~ C(day)").names[1] == "C(day)[T.2020-01-02]"


def test_dt_uses_declared_time_zone():
    time = pd.Series(pd.date_range("2020-01-01", periods=ROW_COUNT, freq="h", tz="Asia/Tokyo"))
    frame = FRAME.assign(time=time, y=time.dt.hour)
    for data in (frame, pl.from_pandas(frame), pa.table(frame)):
        assert_allclose(iboss.fit_full(data, formula="y ~ I(time.dt.hour)").coef, 1)


@pytest.mark.parametrize("pattern", ["%d/%m/%Y", "%m/%d/%Y %I:%M %p", "%d %b %Y", "%b %d, %Y"])
def test_text_dates_are_days(pattern):
    text = pd.date_range("2020-01-01", periods=60).strftime(pattern)
    fit = iboss.fit_full({"day": list(text)}, np.arange(60), columns="day")
    assert_allclose(fit.params, [-18262, 1])


def test_ambiguous_text_dates_raise():
    with pytest.raises(iboss.DataError, match="not an unambiguous date"):
        iboss.fit_full({"day": ["01/02/2020", "03/04/2020"]}, [1, 2], columns="day")


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_intercept_only_fit_is_the_mean(convert, family):
    data, mean = convert(FRAME), FRAME.y.mean()
    fit = iboss.fit_full(data, formula="y ~ 1", family=family)
    assert (fit.names, fit.coef.size) == (("intercept",), 0)
    assert_allclose(fit.intercept, mean if family == "gaussian" else np.log(mean))
    assert_allclose(fit.predict(data), np.full(ROW_COUNT, mean))
    subdata_fit = iboss.fit(data, formula="y ~ 1", family=family, seed=0)
    assert abs(subdata_fit.intercept - fit.intercept) < 4 * subdata_fit.stderr[0]


def test_dict_of_columns_is_a_table():
    data = {"x": FRAME.x.to_numpy(), "w": FRAME.w.tolist(), "y": pl.Series(FRAME.y)}
    fit, subdata = iboss.fit_full(data, "y"), iboss.select(data, 10)
    assert_allclose(fit.params, iboss.fit_full(FRAME, "y").params)
    assert_allclose(fit.predict({"x": 1, "w": 1}), fit.params.sum())
    assert subdata.take(data)["w"] == subdata.take(FRAME).w.tolist()
    with pytest.raises(iboss.DataError, match="column 'w' must have one value for each of 2"):
        fit.predict({"x": [1, 2], "w": [1]})


def test_missing_value_sentinels_in_arrays_drop_the_row():
    counts = pd.array([None, *range(99)], "Int64")
    strata = np.array([None, *"abc" * 33], np.dtypes.StringDType(na_object=None))
    with pytest.warns(iboss.MissingValueWarning):
        assert iboss.select(FRAME[:100].assign(n=counts).to_numpy(), 8).n_dropped == 1
    with pytest.warns(iboss.MissingValueWarning):
        assert iboss.select(FRAME.x[:100], 6, by=strata).n_dropped == 1


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
def test_other_containers_match_pandas(tmp_path):
    frame = FRAME.assign(
        band=pd.cut(FRAME.x, 3), on=ROWS % 2 == 0, g=np.array([*"abc"])[ROWS % 5 % 3]
    )
    frame.to_feather(tmp_path / "cut.feather")
    with pytest.raises(iboss.DataError, match=r"pd\.cut"):
        iboss.fit_full(tmp_path / "cut.feather", "y")
    assert iboss.fit_full(pa.table(frame), "y").names == iboss.fit_full(frame, "y").names
    frame = frame.drop(columns="band")
    table = pa.table(frame).set_column(4, "g", pa.array(frame.g.tolist()))
    pyarrow.feather.write_feather(table, tmp_path / "v1.feather", version=1)
    views = table.set_column(4, "g", table["g"].cast(pa.string_view()))
    expected = iboss.fit_full(frame, "y")
    for data in (
        tmp_path / "v1.feather",
        da.from_array(frame.to_records(index=False), 1000),
        views.to_pandas(types_mapper=pd.ArrowDtype),
    ):
        assert_allclose(iboss.fit_full(data, "y").params, expected.params)
        assert len(iboss.select(data, 10).take(data)) == 10


def test_shuffled_dask_frame_raises_until_persisted():
    with dask.config.set(scheduler="sync"):
        data = dd.from_pandas(FRAME.assign(key=ROWS % 50), npartitions=4).set_index("key")
        with pytest.raises(iboss.DataError, match="persist"):
            iboss.select(data, 4)
        data = data.persist()
        assert_array_equal(iboss.select(data, 4), iboss.select(data.compute(), 4))


def test_dask_frame_that_changes_between_passes_raises():
    rng = np.random.default_rng(0)
    data = dd.from_pandas(FRAME, npartitions=4).map_partitions(
        lambda block: block.iloc[rng.permutation(len(block))]
    )
    with dask.config.set(scheduler="sync"), pytest.raises(iboss.DataError, match="persist"):
        iboss.fit(data, "y", seed=0)
