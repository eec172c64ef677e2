"""Generated tables give the same terms, rows, fit and predictions from every container."""

import datetime
import decimal
import os
from typing import NamedTuple

import dask
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss

ROUND_COUNT = int(os.environ.get("IBOSS_FUZZ_ROUNDS", "6"))
NAMES = ["a", "top speed", "margin %", "margin $", "größe", "1st", "a.b", "x,y", "class", "C", "np"]
LABELS = ["low", "Mid", "high", "a, b", "é", 'say "x"']
KINDS = [
    *("float32", "float64", "int8", "int16", "int32", "int64", "uint8", "uint32", "uint64"),
    *("bool", "decimal", "text", "flag", "ordered", "unordered", "integer_category"),
    *("large_code", "date", "timestamp", "zoned_timestamp", "duration"),
]


class GeneratedColumn(NamedTuple):
    """One column in pandas and in Polars, and as the numbers or level codes that it stands for."""

    series: pd.Series
    polars_series: pl.Series | None
    values: np.ndarray
    is_factor: bool = False
    needs_c: bool = False  # whether it is a factor only within C()
    fits_csv: bool = True


def generate_column(rng, kind, row_count):
    codes = rng.integers(0, 3, row_count)
    numbers = rng.integers(0, 100, row_count)
    labels = rng.permutation(LABELS)[:3].tolist()
    is_null = rng.random(row_count) < rng.choice([0, 0.03])
    start = datetime.datetime(2020, 1, 1)

    def make_column(items, dtype, values, polars_dtype=None, **options):
        items = [None if null else item for item, null in zip(items, is_null, strict=True)]
        polars_series = pl.Series(items, dtype=polars_dtype) if polars_dtype else None
        values = np.where(is_null, np.nan, values)
        return GeneratedColumn(pd.Series(items, dtype=dtype), polars_series, values, **options)

    texts, sorted_codes = np.array(labels)[codes].tolist(), np.argsort(np.argsort(labels))[codes]
    match kind:
        case "float32" | "float64":
            return make_column(numbers / 8, kind, numbers / 8)
        case "bool":
            return make_column((codes > 0).tolist(), "boolean", codes > 0)
        case "decimal":
            items = [decimal.Decimal(int(number)).scaleb(-2) for number in numbers]
            return make_column(items, object, numbers / 100)
        case "text":
            return make_column(texts, rng.choice(["str", "object"]), sorted_codes, is_factor=True)
        case "flag":
            return GeneratedColumn(pd.Series(np.where(codes, None, "Y")), None, codes == 0, True)
        case "ordered" | "unordered":
            dtype = pd.CategoricalDtype([*labels, "absent"], kind == "ordered")
            return make_column(texts, dtype, codes, pl.Enum(labels), is_factor=True, fits_csv=False)
        case "integer_category":
            dtype = pd.CategoricalDtype([10, 20, 30])
            column = make_column(10 + 10 * codes, dtype, codes, is_factor=True, fits_csv=False)
            strings = [None if pd.isna(item) else str(int(item)) for item in column.series]
            return column._replace(polars_series=pl.Series(strings, dtype=pl.Categorical))
        case "large_code":
            return make_column(
                (2**60 + codes).tolist(), "Int64", codes, is_factor=True, needs_c=True
            )
        case "date":
            items = [start.date() + datetime.timedelta(int(number)) for number in numbers]
            return make_column(items, object, 18262 + numbers)
        case "timestamp" | "zoned_timestamp":
            items = [start + datetime.timedelta(hours=int(number)) for number in numbers]
            dtype = f"M8[{rng.choice(['s', 'ms', 'us', 'ns'])}]"
            column = make_column(items, dtype, 18262 + numbers / 24)
            if kind == "timestamp":
                return column
            zoned = column.series.dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")
            return column._replace(series=zoned)
        case "duration":
            items = [datetime.timedelta(hours=int(number) - 30) for number in numbers]
            return make_column(items, "m8[us]", (numbers - 30) / 24)
    nullable_dtype = kind.capitalize().replace("Ui", "UI")
    return make_column(numbers.tolist(), nullable_dtype if is_null.any() else kind, numbers)


def make_containers(frame, columns, directory):
    """The formats that can save the index do so."""
    table, plain = pa.Table.from_pandas(frame), frame.reset_index(drop=True)
    polars_frame = pl.from_pandas(plain).with_columns(
        column.polars_series.alias(name)
        for name, column in columns.items()
        if column.polars_series is not None
    )
    pq.write_table(table, directory / "a.parquet", row_group_size=130)
    with pa.ipc.new_file(directory / "a.feather", table.schema) as writer:
        writer.write_table(table, max_chunksize=90)
    polars_frame.write_parquet(directory / "polars.parquet")
    with dask.config.set({"dataframe.convert-string": False}):
        dask_frame = dd.from_pandas(plain, npartitions=3)
    containers = {
        "pandas": frame,
        "dict": dict(frame.items()),
        "polars": polars_frame,
        "arrow": table,
        "dask": dask_frame,
        **{path.name: path for path in directory.iterdir()},
    }
    if all(column.fits_csv for column in columns.values()):
        frame.to_csv(directory / "a.csv")
        containers["csv"] = directory / "a.csv"
    return containers


def compute_reference_params(columns, y):
    is_usable = ~np.isnan([y, *(column.values for column in columns)]).any(axis=0)
    terms = [np.ones(is_usable.sum())]
    for column in columns:
        values = column.values[is_usable]
        terms += [values == x for x in np.unique(values)[1:]] if column.is_factor else [values]
    return np.linalg.lstsq(np.column_stack(terms), y[is_usable])[0], int(is_usable.sum())


@pytest.mark.filterwarnings("ignore::iboss.MissingValueWarning")
@pytest.mark.parametrize("seed", range(ROUND_COUNT))
def test_generated_table_gives_same_model_in_every_container(seed, tmp_path):
    rng, row_count = np.random.default_rng(seed), 400
    # Consecutive seeds cover every kind.
    kinds = [KINDS[(4 * seed + offset) % len(KINDS)] for offset in range(4)] + [rng.choice(KINDS)]
    names = rng.permutation(NAMES).tolist()
    columns = {
        name: generate_column(rng, kind, row_count)
        for name, kind in zip(names, kinds, strict=False)
    }
    y = np.where(rng.random(row_count) < 0.02, np.nan, rng.normal(size=row_count).round(6))
    frame = pd.DataFrame({name: column.series for name, column in columns.items()})
    frame = frame.assign(
        y=y, user_id=rng.permutation(row_count), iboss_row=np.arange(row_count) % 7
    )
    frame.index = rng.permutation(row_count)
    containers = make_containers(frame, columns, tmp_path)

    terms = [f"C(`{name}`)" if column.needs_c else f"`{name}`" for name, column in columns.items()]
    if any(column.needs_c for column in columns.values()):
        options = {"formula": "y ~ " + " + ".join(terms)}
    elif {"date", "timestamp", "zoned_timestamp"}.intersection(kinds):
        options = {"y": "y", "columns": list(columns)}
    else:
        options = {"y": "y"}
    params, usable_count = compute_reference_params(columns.values(), y)
    expected, rows = iboss.fit_full(frame, **options), iboss.select(frame, 60, **options).indices
    predictions = expected.predict(frame)
    for name, data in containers.items():
        with dask.config.set(scheduler="sync"):
            fit = iboss.fit_full(data, **options)
            assert (fit.names, fit.n_used) == (expected.names, usable_count), name
            assert_allclose(fit.params, params, rtol=1e-5, atol=1e-8, err_msg=name)
            assert_array_equal(iboss.select(data, 60, **options).indices, rows, err_msg=name)
            assert_allclose(expected.predict(data), predictions, atol=1e-9, err_msg=name)
        assert_allclose(fit.predict(frame), predictions, atol=1e-8, err_msg=name)
