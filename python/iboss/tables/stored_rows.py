"""Copies of rows with all their columns: a 2-D array for numeric arrays, else an Arrow table."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
lazy import pandas as pd
lazy import polars as pl
lazy import pyarrow as pa

from iboss.base.errors import DataError
from iboss.base.optional import check_extra_installed
from iboss.base.types import IndexArray
from iboss.tables.reader import NativeRows, TableReader, make_default_names
from iboss.tables.sparse import is_sparse_matrix
lazy from iboss.tables.arrow import ArrowArray, ArrowTable, take_table_rows, to_arrow_table
lazy from iboss.tables.pandas_conversion import convert_from_pandas, convert_to_pandas

type StoredRows = Any

CONTAINERS = ("numpy", "pandas", "polars", "pyarrow")
# Of the columns that hold a row's cells as its text file has them.
TEXT_COLUMN_PREFIX = "iboss_stored_"


def _convert_values(values: Any) -> ArrowArray:
    """Convert one column. Objects of mixed or unknown types become text."""
    values = values.to_arrow() if hasattr(values, "to_arrow") else values
    if isinstance(values, pa.Table):
        return values.column(0)
    if len(getattr(values, "shape", ())) == 2:
        values = values.iloc[:, 0] if hasattr(values, "iloc") else values[:, 0]
    try:
        return pa.array(values, from_pandas=True)
    except pa.ArrowException, OverflowError:
        return pa.array([None if x is None or x != x else str(x) for x in values], pa.string())


def _convert_pandas_frame(frame: Any) -> ArrowTable:
    frame = frame.copy(deep=False)
    for name in frame.columns[frame.dtypes == np.dtype(object)]:
        if (array := _convert_values(frame[name])).type == pa.string():
            frame[name] = pd.Series(array.to_pylist(), frame.index, object)
    has_index = any(name is not None and name not in frame.columns for name in frame.index.names)
    return convert_from_pandas(frame, preserve_index=has_index)


def copy_rows(reader: TableReader, rows: IndexArray) -> tuple[StoredRows, str]:
    """Return the sorted `rows`, and the one of `CONTAINERS` that they came in."""
    native: Any = reader.take_rows(rows)
    native = native.toarray() if is_sparse_matrix(native) else native
    if isinstance(native, np.ndarray) and not native.dtype.names:
        return np.asarray(native).reshape(len(rows), len(reader.column_names)), "numpy"
    check_extra_installed("pyarrow", "files", "keeping the rows of a table")
    if isinstance(native, Mapping):
        return pa.table(list(map(_convert_values, native.values())), reader.column_names), "pyarrow"
    if hasattr(type(native), "iloc"):
        return _convert_pandas_frame(native), "pandas"
    if type(native).__module__.startswith("polars."):
        return native.to_arrow(), "polars"
    return to_arrow_table(native, reader.column_names), "pyarrow"


def _merge_column_types(tables: Sequence[ArrowTable], name: str) -> list[ArrowTable]:
    """Return `tables`, with column `name` as text if no other type holds all its values."""
    columns = [table.select([name]) for table in tables if name in table.column_names]
    try:
        pa.concat_tables(columns, promote_options="permissive")
    except pa.ArrowException:
        return [
            table.set_column(index, name, table.column(index).cast(pa.large_string()))
            if (index := table.schema.get_field_index(name)) >= 0
            else table
            for table in tables
        ]
    return list(tables)


def concatenate_rows(parts: Sequence[StoredRows]) -> StoredRows:
    """Concatenate by column name. Types are promoted, as from integers to floats."""
    parts = [part for part in parts if len(part)] or parts[:1]
    if len(parts) == 1:
        return parts[0]
    if all(isinstance(part, np.ndarray) for part in parts):
        return np.concatenate(parts)
    tables = [to_arrow_table(part, make_default_names(part.shape[1])) for part in parts]
    try:
        if any(table.schema != tables[0].schema for table in tables):
            for name in tables[0].column_names:
                tables = _merge_column_types(tables, name)
        return pa.concat_tables(tables, promote_options="permissive")
    except pa.ArrowException as error:
        raise DataError(
            f"the column types differ from those of the earlier rows: {error}"
        ) from None


def select_stored_rows(rows: StoredRows, offsets: IndexArray) -> StoredRows:
    if isinstance(rows, np.ndarray):
        return rows.take(offsets, axis=0)
    return take_table_rows(rows, offsets).combine_chunks()


def drop_text_columns(rows: ArrowTable) -> ArrowTable:
    return rows.drop_columns([x for x in rows.column_names if x.startswith(TEXT_COLUMN_PREFIX)])


def convert_to_container(rows: StoredRows, container: str, indices: IndexArray) -> NativeRows:
    """Return `rows` as a `container`. A pandas frame without a named index gets `indices`."""
    if isinstance(rows, np.ndarray):
        return rows
    rows = drop_text_columns(rows)
    if container == "polars":
        return pl.from_arrow(rows)
    return convert_to_pandas(rows, indices) if container == "pandas" else rows
