"""The `TableReader` interface, on arrays and on appended columns."""

import subprocess
import sys

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import iboss
from iboss.tables import (
    ColumnRequest,
    ColumnType,
    append_column,
    is_boolean,
    open_column,
    open_table,
)

X = np.arange(12.0).reshape(6, 2)
IS_EVEN = np.arange(6) % 2 == 0
GRADES = pd.Categorical(["low", "high"] * 3, ["low", "high"], ordered=True)


def test_numeric_matrix_is_the_array_with_or_without_appended_columns():
    reader = open_table(X)
    with_response, _ = append_column(reader, "y", IS_EVEN)
    with_strata, _ = append_column(with_response, "by", GRADES)
    for extended in (reader, with_response, with_strata):
        names, matrix = extended.get_numeric_matrix()
        assert names is reader.column_names
        assert matrix.values is X


def test_numeric_matrix_is_none_for_other_inputs(tmp_path):
    np.save(tmp_path / "a.npy", X)
    for data in (
        pd.DataFrame(X).astype({0: "category"}),
        np.rec.fromarrays(X.T),
        da.from_array(X),
        tmp_path / "a.npy",
    ):
        assert open_table(data).get_numeric_matrix() is None


@pytest.mark.parametrize(
    ("values", "column_type", "levels"),
    [
        (IS_EVEN, ColumnType.numeric, []),
        (X[:, :1], ColumnType.numeric, []),
        (list("121212"), ColumnType.categorical, []),
        (GRADES, ColumnType.categorical, ["low", "high"]),
        (pd.Series(GRADES), ColumnType.categorical, ["low", "high"]),
        (pd.Series(GRADES.as_unordered()), ColumnType.categorical, []),
    ],
)
def test_open_column_and_append_column_describe_values_equally(values, column_type, levels):
    for reader in (open_column("y", values), append_column(open_table(X), "y", values)[0]):
        assert (reader.column_names[-1], reader.row_count) == ("y", 6)
        assert reader.get_column_type("y") is column_type
        assert list(reader.get_declared_levels("y")) == levels
        assert is_boolean(reader.get_description("y")) == (values is IS_EVEN)


def test_append_column_makes_the_name_unique():
    reader, name = append_column(open_table(pd.DataFrame({"y": X[:, 0]})), "y", X[:, 1])
    (batch,) = reader.iter_batches([ColumnRequest("y"), ColumnRequest(name)])
    assert_array_equal(batch.get_numeric("y").values, X[:, 0])
    assert_array_equal(batch.get_numeric(name).values, X[:, 1])


@pytest.mark.parametrize("data", [X, da.from_array(X, 4)], ids=["numpy", "dask"])
def test_append_column_raises_on_length_mismatch(data):
    with pytest.raises(iboss.DataError, match="y must have one value for each of 6 rows, got 5"):
        append_column(open_table(data), "y", np.ones(5))


def test_with_column_names_renames_by_position_without_modifying_the_original():
    reader, _ = append_column(open_table(X), "y", IS_EVEN)
    renamed = reader.with_column_names(["x1", "y", "x0"])
    (batch,) = renamed.iter_batches([ColumnRequest("y"), ColumnRequest("x0")])
    assert_array_equal(batch.get_numeric("y").values, X[:, 1])
    assert_array_equal(batch.get_numeric("x0").values, IS_EVEN)
    assert reader.column_names == ("x0", "x1", "y")


def test_split_rows_slices_both_representations_of_a_masked_column():
    reader = open_table(np.ma.masked_equal([5, 6, 7, 5, 6], 7))
    (batch,) = reader.iter_batches([ColumnRequest("x0"), ColumnRequest("x0", as_categorical=True)])
    batches = list(batch.split_rows(2))
    assert [(split.first_row, split.row_count) for split in batches] == [(0, 2), (2, 2), (4, 1)]
    column = batches[1].get_categorical("x0")
    assert_array_equal(column.map_labels(column.labels, -1, np.int64), [-1, 5])
    assert_array_equal(batches[1].get_numeric("x0").to_floats(), [np.nan, 5])


def test_arrays_and_npy_files_import_no_optional_library(tmp_path):
    path = str(tmp_path / "a.npy")
    np.save(path, X)
    code = f"""
import sys, numpy as np
from iboss.tables import append_column, open_table, take_rows
for data in (np.load({path!r}), [1, 2, 3, 4, 5, 6], {path!r}):
    append_column(open_table(data), "y", list("ababab"))
    take_rows(data, np.array([1]), 6)
print({{"narwhals", "pyarrow", "pandas", "polars", "dask"}} & set(sys.modules))
"""
    output = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=60)
    assert output.strip() == "set()"
