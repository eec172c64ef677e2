"""Chooses the reader for user input. No other module inspects the type of `data`.

Readers that need an optional library are imported lazily, when such input is first passed.
"""

import itertools
import numbers
import os
import reprlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeIs
lazy from pathlib import Path

import numpy as np
lazy import narwhals.stable.v2 as nw
lazy import pandas as pd
lazy import pyarrow as pa

from iboss.base.errors import ArgumentTypeError, DataError
from iboss.base.optional import check_extra_installed
from iboss.base.types import FilePath, IndexArray
from iboss.tables.appended import AppendedColumnReader, SingleColumnReader, check_same_index
from iboss.tables.arrays import (
    ArrayReader,
    NamedArrayReader,
    convert_array_column,
    open_structured_array,
    to_array_column,
)
from iboss.tables.columns import CategoricalColumn, Column, Label, split_mask
from iboss.tables.files.options import Files, is_file_object
from iboss.tables.frames import (
    FrameReader,
    PandasReader,
    convert_pandas_series,
    get_pandas_levels,
    take_pandas_rows,
)
from iboss.tables.mapping import MappingReader
from iboss.tables.reader import NativeRows, TableReader
from iboss.tables.sparse import SparseReader, is_sparse_matrix
lazy from iboss.tables.arrow import take_batch_rows, take_table_rows
lazy from iboss.tables.arrow_table import ArrowTableReader
lazy from iboss.tables.csv import CsvReader
lazy from iboss.tables.dask import DaskReader
lazy from iboss.tables.dataset import DatasetReader
lazy from iboss.tables.files.columnar import IpcReader, ParquetReader
lazy from iboss.tables.files.formats import PARQUET_SUFFIXES, FileFormat, detect_file_format
lazy from iboss.tables.files.multi_file import MultiFileReader
lazy from iboss.tables.files.parallel import map_in_threads
lazy from iboss.tables.files.paths import find_files
lazy from iboss.tables.files.reader import translate_read_errors
lazy from iboss.tables.polars import PolarsReader, take_polars_rows
lazy from iboss.tables.streams.pipes import open_pipe
lazy from iboss.tables.streams.producers import (
    BatchListReader,
    make_arrow_producer,
    make_duckdb_producer,
    make_iterator_producer,
    make_polars_producer,
)
lazy from iboss.tables.streams.reader import StreamReader
lazy from iboss.tables.xlsx.reader import XlsxReader

# Inputs that NumPy converts, so that narwhals need not be imported.
_ARRAY_LIKE_TYPES = (np.ndarray, list, tuple, range, numbers.Number)
_FILES_PER_TASK = 32


def is_dask_collection(value: object) -> bool:
    return hasattr(type(value), "__dask_graph__")


def _is_paths(data: object) -> TypeIs[FilePath | Sequence[FilePath]]:
    paths = data if isinstance(data, (list, tuple)) else [data]
    return bool(paths) and all(isinstance(path, (str, os.PathLike)) for path in paths)


def _is_arrow_object(data: object) -> bool:
    return type(data).__module__.startswith("pyarrow.")


def _open_pandas(data: Any) -> PandasReader:
    if data.ndim == 2:
        return PandasReader(data)
    name = None if isinstance(data.name, tuple) else data.name
    return PandasReader(data.to_frame(name or "x0"))


def _open_frame(data: Any) -> FrameReader | None:
    """Return the reader of an eager frame or series, or None if `data` is neither."""
    if isinstance(data, _ARRAY_LIKE_TYPES):
        return None
    if hasattr(type(data), "iloc"):
        return _open_pandas(data)
    if _is_arrow_object(data):
        if isinstance(data, (pa.Array, pa.ChunkedArray)):
            return ArrowTableReader(pa.table({"x0": data}))
        if isinstance(data, (pa.Table, pa.RecordBatch)):
            is_table = isinstance(data, pa.Table)
            return ArrowTableReader(data if is_table else pa.Table.from_batches([data]))
    if isinstance(data, (nw.DataFrame, nw.Series)):
        return _open_frame(data.to_native())
    if nw.dependencies.is_polars_series(data):
        return PolarsReader(data.to_frame(data.name or "x0"))
    if nw.dependencies.is_polars_dataframe(data):
        return PolarsReader(data)
    return None


def _is_batch_list(data: object) -> TypeIs[Sequence[object]]:
    """Return whether `data` lists frames or 2-D arrays, rather than rows."""
    if not (isinstance(data, (list, tuple)) and data):
        return False
    return len(getattr(data[0], "shape", ())) == 2


def _is_stream(data: Any) -> bool:
    """Return whether `data` is a query, a dataset, an Arrow stream or an iterator of batches."""
    if isinstance(data, _ARRAY_LIKE_TYPES) or hasattr(type(data), "iloc"):
        return False
    if isinstance(data, (Iterator, nw.LazyFrame)) or nw.dependencies.is_polars_lazyframe(data):
        return True
    if _is_arrow_object(data) and hasattr(data, "count_rows"):
        return True
    return hasattr(type(data), "__arrow_c_stream__") and _open_frame(data) is None


def _open_stream(data: Any, thread_count: int) -> TableReader:
    check_extra_installed("pyarrow", "files", f"reading a {type(data).__name__}")
    native: Any = data.to_native() if isinstance(data, nw.LazyFrame) else data
    if is_dask_collection(native):
        return open_table(native, thread_count)
    if _is_arrow_object(native) and hasattr(native, "files"):
        return DatasetReader(native, thread_count)
    if nw.dependencies.is_polars_lazyframe(native):
        producer = make_polars_producer(native)
    elif type(native).__name__ == "DuckDBPyRelation":
        producer = make_duckdb_producer(native)
    elif _is_arrow_object(native) or hasattr(type(native), "__arrow_c_stream__"):
        producer = make_arrow_producer(native)
    elif isinstance(native, Iterator):
        producer = make_iterator_producer(native)
    else:
        raise ArgumentTypeError(f"data is a lazy {type(native).__name__}; collect it first")
    return StreamReader(data, producer, thread_count)


def find_stream(data: object) -> object | None:
    """Return the object that `data` is read from, if a call may read it only once."""
    if isinstance(data, Files):
        return data.get_file_object()
    if isinstance(data, str):
        return Files(data).get_file_object()
    if is_dask_collection(data) or (_is_arrow_object(data) and hasattr(data, "files")):
        return None
    return data if is_file_object(data) or _is_stream(data) else None


def _is_scalar(value: object) -> bool:
    return isinstance(value, (str, bytes)) or not hasattr(value, "__len__")


def _open_mapping(data: Mapping[object, Any]) -> MappingReader:
    """A scalar is repeated in every row."""
    row_count = next((len(values) for values in data.values() if not _is_scalar(values)), 1)
    readers = {}
    for key, values in data.items():
        values = [values] * row_count if _is_scalar(values) else values
        if is_dask_collection(values):
            raise ArgumentTypeError(f"column {key!r} is a Dask collection; pass a Dask frame")
        values = pd.Series(values) if hasattr(values, "categories") else values
        if (reader := _open_frame(values)) is None or len(reader.column_names) != 1:
            column = to_array_column(f"column {key!r}", values)
            reader = NamedArrayReader(column, [str(key)], [column])
        readers[key] = reader
    return MappingReader(readers)


def open_table(data: object, thread_count: int = 1) -> TableReader:
    """Return a reader for `data`. `thread_count` applies to decoding files."""
    if isinstance(data, np.ndarray):
        return _open_array(data)
    if isinstance(data, TableReader):
        return data
    if hasattr(type(data), "iloc") and not is_dask_collection(data):
        return _open_pandas(data)  # first, since its columns are attributes, such as `read`
    if is_sparse_matrix(data):
        return SparseReader(data)
    if isinstance(data, Files):
        return open_files(data, thread_count)
    if _is_paths(data) or is_file_object(data):
        return open_files(Files(data), thread_count)
    if is_dask_collection(data):
        return DaskReader(data, open_table)
    if isinstance(data, Mapping):
        return _open_mapping(data)
    if _is_batch_list(data):
        check_extra_installed("pyarrow", "files", "reading a list of batches")
        return BatchListReader(data)
    if (reader := _open_frame(data)) is not None:
        return reader
    return _open_stream(data, thread_count) if _is_stream(data) else _open_array(data)


def _open_array(data: object) -> TableReader:
    array = split_mask("data", data)
    ndim, dtype = array.values.ndim, array.values.dtype
    if ndim not in (1, 2):
        actual = f"{ndim} dimensions" if ndim else f"{type(data).__name__} {reprlib.repr(data)}"
        raise ArgumentTypeError(
            f"data must be a 1-D or 2-D array, a data frame or a file path, got {actual}"
        )
    if ndim == 1 and dtype.fields and dtype.names:
        has_subarrays = any(field[0].shape for field in dtype.fields.values())
        if not has_subarrays:
            return open_structured_array(array, dtype.names)
    return ArrayReader(array)


def open_files(files: Files, thread_count: int) -> TableReader:
    if (file := files.get_file_object()) is not None:
        check_extra_installed("pyarrow", "files", f"reading {files.paths[0]!r}")
        return open_pipe(file, files, thread_count)
    file_set = find_files(files)

    def open_group(paths: Sequence[Path]) -> list[TableReader]:
        return [_open_file(path, files, thread_count) for path in paths]

    # Only Parquet footers are parsed without the GIL.
    is_parquet = all(path.suffix in PARQUET_SUFFIXES for path in file_set.paths)
    groups = itertools.batched(file_set.paths, _FILES_PER_TASK, strict=False)
    readers = map_in_threads(open_group, groups, thread_count if is_parquet else 1)
    return MultiFileReader(file_set, list(itertools.chain.from_iterable(readers)), thread_count)


def _open_file(path: Path, options: Files, thread_count: int) -> TableReader:
    file_format = detect_file_format(path)
    if file_format is not FileFormat.npy:
        check_extra_installed("pyarrow", "files", f"reading {path.name!r}")
    with translate_read_errors(path):
        match file_format:
            case FileFormat.npy:
                return _open_array(np.lib.format.open_memmap(path, mode="r"))
            case FileFormat.parquet:
                return ParquetReader(path, options, thread_count)
            case FileFormat.ipc:
                return IpcReader(path, options, thread_count)
            case FileFormat.xlsx:
                check_extra_installed("python_calamine", "xlsx", f"reading {path.name!r}")
                return XlsxReader(path, options)
            case FileFormat.csv:
                return CsvReader(path, options, thread_count)


def open_column(argument: str, values: object) -> TableReader:
    """Return an in-memory reader of `values`, of shape (n,), as one column named `argument`."""
    return _open_single_column(argument, argument, values)


def append_column(reader: TableReader, argument: str, values: object) -> tuple[TableReader, str]:
    """Return `reader` with `values`, of shape (n,), as its last column, and that column's name.

    The name is `argument`, followed by as many primes as make it unique.
    """
    reader.check_row_order(argument)
    name = argument
    while name in reader.column_names:
        name += "'"
    index = _get_pandas_index(values)
    if not reader.is_distributed:
        extended = AppendedColumnReader(reader, _open_single_column(argument, name, values))
        check_same_index(argument, reader.pandas_index, index)
        if reader.pandas_index is None:
            extended.pandas_index = index
        return extended, name
    assert isinstance(reader, DaskReader)
    if is_dask_collection(values):
        return reader.with_dask_column(name, values, _get_ordered_levels(values)), name
    if index is not None:
        check_same_index(argument, reader.compute_pandas_index(), index)
    column = _convert_column(argument, values)
    return reader.with_column(name, column, _get_ordered_levels(values)), name


def _get_pandas_index(values: Any) -> Any:
    is_pandas = hasattr(type(values), "iloc") and not is_dask_collection(values)
    return values.index if is_pandas else None


def get_series_name(values: Any) -> str | None:
    """Return the name of a series, of a table's Arrow column, or of a frame's only column."""
    if isinstance(values, _ARRAY_LIKE_TYPES) or hasattr(type(values), "numblocks"):
        return None  # the name of a Dask array is its graph key
    if hasattr(type(values), "columns") and getattr(values, "ndim", 2) == 2:
        names = values.column_names if _is_arrow_object(values) else values.columns
        return str(names[0])
    name = getattr(values, "_name" if _is_arrow_object(values) else "name", None)
    return None if name is None or name == "" else str(name)


def split_columns(values: Any) -> list[Any]:
    """Return the columns of a 2-D array, a frame or a list of columns; else an empty list."""
    if isinstance(values, (list, tuple)):
        return (
            list(values)
            if values and hasattr(values[0], "__len__") and not isinstance(values[0], (str, bytes))
            else []
        )
    if len(getattr(values, "shape", ())) != 2:
        return []
    if hasattr(values, "column_names"):  # Arrow's `columns` are the arrays themselves
        return list(values.columns)
    if hasattr(values, "columns"):
        return [values[name] for name in values.columns]
    return [values[:, column] for column in range(values.shape[1])]


def _open_single_column(argument: str, name: str, values: object) -> SingleColumnReader:
    column = _convert_column(argument, values)
    levels = _get_ordered_levels(values) if isinstance(column, CategoricalColumn) else ()
    return SingleColumnReader(name, column, levels)


def _convert_column(argument: str, values: Any) -> Column:
    values = values.compute() if is_dask_collection(values) else values
    if hasattr(type(values), "iloc") and values.ndim == 1:
        return convert_pandas_series(argument, values)
    if hasattr(values, "categories") and hasattr(values, "codes"):  # a pandas Categorical or index
        return convert_pandas_series(argument, pd.Series(values))
    if (reader := _open_frame(values)) is not None and len(reader.column_names) == 1:
        return reader.read_column(0)
    return convert_array_column(argument, values)


def _get_ordered_levels(values: object) -> Sequence[Label | None]:
    """Return the levels of one column in ascending order, if its type declares an order."""
    if is_dask_collection(values) or _open_frame(values) is not None:
        reader = open_table(values)
        return reader.get_declared_levels(reader.column_names[0], ordered_only=True)
    return get_pandas_levels(values, ordered_only=True) if hasattr(values, "categories") else ()


def take_rows(data: Any, rows: IndexArray, row_count: int) -> NativeRows:
    """Return the sorted `rows` of `data`, which must have `row_count` rows, in its own type."""

    def check_row_count(actual_count: int | None) -> None:
        if actual_count != row_count:
            actual = type(data).__name__ if actual_count is None else f"{actual_count:,} rows"
            raise DataError(
                f"the data changed: data must have the {row_count:,} rows that were selected "
                f"from, got {actual}"
            )

    is_table = _is_paths(data) or _is_batch_list(data)
    if isinstance(data, (list, tuple, range)) and (len(data) == row_count or not is_table):
        check_row_count(len(data))
        return [data[row] for row in rows]
    is_reader = (
        isinstance(data, (Files, TableReader)) or is_file_object(data) or is_sparse_matrix(data)
    )
    if is_table or is_reader or is_dask_collection(data) or _is_stream(data):
        reader = open_table(data)
        selected = reader.take_rows(rows)  # first, since this pass also counts the rows
        check_row_count(reader.count_rows())
        return selected
    if isinstance(data, Mapping):
        check_row_count(_open_mapping(data).count_rows())
        return {
            key: values if _is_scalar(values) else take_rows(values, rows, row_count)
            for key, values in data.items()
        }
    check_row_count(len(data) if hasattr(data, "__len__") else None)
    if hasattr(type(data), "iloc"):
        return take_pandas_rows(data, rows)
    if type(data).__module__.startswith("polars."):
        return take_polars_rows(data, rows)
    if not _is_arrow_object(data):
        return data[rows]
    if isinstance(data, pa.Table):
        return take_table_rows(data, rows)
    return take_batch_rows(data, rows) if isinstance(data, pa.RecordBatch) else data.take(rows)
