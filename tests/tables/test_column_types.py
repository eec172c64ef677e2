import datetime

import dask.dataframe as dd
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from iboss.tables import ColumnType, open_table
from iboss.tables.column_types import ColumnDescription, StorageType, infer_column_type


@pytest.mark.parametrize(
    ("storage_type", "head", "expected"),
    [
        (StorageType.untyped, [], ColumnType.numeric),
        (StorageType.string, [None], ColumnType.categorical),
        (StorageType.untyped, ["1", "2"], ColumnType.numeric),
        (StorageType.string, ["1", "2"], ColumnType.categorical),
        (StorageType.string, ["1"] * 19 + ["?"], ColumnType.numeric),
        (StorageType.untyped, ["TRUE", "false"], ColumnType.numeric),
        (StorageType.string, ["TRUE", "false"], ColumnType.categorical),
        (StorageType.string, [f"a{i}" for i in range(1200)], ColumnType.categorical),
        (
            StorageType.string,
            [f"a{i}" for i in range(2000)],
            ColumnType.identifier,
        ),
        (StorageType.object, [1, "2"], ColumnType.numeric),
        (StorageType.object, [datetime.time(1)], ColumnType.datetime),
        (StorageType.object, [1j], ColumnType.unsupported),
    ],
)
def test_infer_column_type_depends_on_storage_and_head(storage_type, head, expected):
    assert infer_column_type(ColumnDescription(storage_type, head)) is expected


@pytest.mark.parametrize("name", ["", "Unnamed: 0", "__index_level_0__"])
def test_saved_index_is_an_identifier(name):
    assert open_table({name: [1, 1, 2]}).get_column_type(name) is ColumnType.identifier


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([1.5, 2.0, 3.0], ColumnType.numeric),
        ([True, False, True], ColumnType.numeric),
        (["1.5", "2", "12..5"], ColumnType.numeric),
        (["a", "b", "a"], ColumnType.categorical),
        (["007", "008", "120"], ColumnType.categorical),
        (["2024-01-01", "2024-01-02", "2024-01-03"], ColumnType.datetime),
        (pd.date_range("2024-01-01", periods=3), ColumnType.datetime),
    ],
)
def test_column_type_is_equal_in_every_container(values, expected, tmp_path):
    frame = pd.DataFrame({"value": values, "x": [0.5, 1.5, 2.5]})
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_parquet(tmp_path / "a.parquet")
    frame.to_feather(tmp_path / "a.feather")
    containers = [
        frame,
        frame.to_records(index=False),
        pl.from_pandas(frame),
        pa.table(frame),
        dd.from_pandas(frame, npartitions=2),
        *tmp_path.iterdir(),
    ]
    column_types = [open_table(data).get_column_type("value") for data in containers]
    assert column_types == [expected] * 8
