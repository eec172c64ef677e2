"""The base class of the readers for data frames in memory, and the reader for pandas."""

import functools
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
lazy import pandas as pd
lazy import pyarrow as pa

from iboss.base.errors import ArgumentTypeError, DataError
from iboss.base.types import IndexArray
from iboss.tables.column_types import (
    DICTIONARY_DESCRIPTION,
    HEAD_ROW_COUNT,
    ColumnDescription,
    StorageType,
    describe_dtype_kind,
)
from iboss.tables.columns import (
    NUMERIC_DTYPE_KINDS,
    TEMPORAL_DTYPE_KINDS,
    CategoricalColumn,
    Column,
    Label,
    NumericColumns,
    to_label,
)
from iboss.tables.reader import (
    ColumnBatch,
    ColumnRequest,
    NativeRows,
    TableReader,
    has_rows_between,
)
lazy from iboss.tables.arrow import convert_arrow_array, describe_arrow_array, get_arrow_levels

# Shorter chunks are concatenated, since each batch has a fixed overhead.
_MIN_BATCH_ROW_COUNT = 16_384
# Up to this size, a copy of a pandas frame is faster than taking its columns one at a time.
_MAX_COPIED_CELL_COUNT = 1 << 16
_FLOAT64 = np.dtype(np.float64)


class FrameReader(TableReader):
    """An eager data frame. Batches end at chunk boundaries, so that chunks are read in place."""

    def __init__(self, names: Iterable[object], row_count: int) -> None:
        self.column_names, self.row_count = tuple(map(str, names)), row_count
        self._categorical_cache: dict[tuple[int, int, int], Column] = {}

    @abstractmethod
    def _read_rows(self, index: int, start: int, stop: int) -> Column:
        """Return rows [start, stop) of a column. Numbers without nulls are not copied."""

    def _get_chunk_ends(self, index: int) -> Iterable[int]:
        """Return the exclusive end row of each chunk of a column."""
        return ()

    def read_column(self, index: int, start: int = 0, stop: int | None = None) -> Column:
        """Call `_read_rows`, and cache the codes of text, which are slow to compute."""
        if whole_column := self._categorical_cache.get((index, 0, self.count_rows())):
            return whole_column.select_rows(slice(start, stop))
        key = index, start, self.count_rows() if stop is None else stop
        column = self._categorical_cache.get(key) or self._read_rows(*key)
        if type(column) is CategoricalColumn:
            self._categorical_cache[key] = column
        return column

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        indices = self._index_requests(requests)
        start, row_count = 0, self.count_rows()
        end = row_count if rows is None or not rows.size else min(int(rows[-1]) + 1, row_count)
        for stop in sorted({end}.union(*map(self._get_chunk_ends, indices.values()))):
            if stop > end or (stop - start < _MIN_BATCH_ROW_COUNT and stop < end):
                continue
            if has_rows_between(rows, start, stop):
                stored = {name: self.read_column(j, start, stop) for name, j in indices.items()}
                columns = self._convert_columns(requests, stored, start)
                yield ColumnBatch(start, stop - start, columns, stop / max(row_count, 1))
            start = stop


def get_pandas_levels(categorical: Any, ordered_only: bool) -> list[Label | None]:
    """Return the declared levels of a pandas `Categorical` or `CategoricalDtype`."""
    if ordered_only and not categorical.ordered:
        return []
    return list(map(to_label, categorical.categories.tolist()))


def _is_arrow_backed(series: Any) -> bool:
    return hasattr(series.dtype, "pyarrow_dtype")


def convert_pandas_series(name: str, series: Any) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in NUMERIC_DTYPE_KINDS + TEMPORAL_DTYPE_KINDS:
        return NumericColumns(series.values)
    if _is_arrow_backed(series):
        return convert_arrow_array(name, pa.array(series.array))
    if dtype.kind == "M":
        return NumericColumns(series.dt.tz_convert(None).to_numpy())
    if dtype.kind in "iub" and hasattr(dtype, "numpy_dtype"):
        mask = series.isna().to_numpy() if series.hasnans else None
        return NumericColumns(series.to_numpy(dtype.numpy_dtype, na_value=0), mask)
    if dtype.kind in NUMERIC_DTYPE_KINDS:
        return NumericColumns(series.to_numpy(np.float64, na_value=np.nan))
    if dtype.name == "category":
        codes, labels = series.array.codes, dtype.categories
    else:
        try:
            codes, labels = series.factorize()
        except TypeError as error:
            raise DataError(f"column {name!r} holds neither numbers nor text: {error}") from None
        codes = codes.astype(np.min_scalar_type(-1 - len(labels)))
    return CategoricalColumn(codes, [to_label(label) for label in labels.tolist()])


def take_pandas_rows(data: Any, rows: IndexArray) -> NativeRows:
    try:
        return data.iloc[rows]
    except NotImplementedError:  # pyarrow has no `take` kernel for the view types
        return pd.concat([data.iloc[:0], *(data.iloc[row : row + 1] for row in rows)])


def _list_labels(index: Any) -> list[Any]:
    """Arrow converts its text in a quarter of the time that pandas takes."""
    is_arrow_text = getattr(index.dtype, "storage", None) == "pyarrow" and index.dtype.name == "str"
    if is_arrow_text and None not in (labels := index.array.__arrow_array__().to_pylist()):
        return labels  # type: ignore[no-any-return]
    return index.tolist()  # type: ignore[no-any-return]


class PandasReader(FrameReader):
    def __init__(self, frame: Any) -> None:
        columns = frame.columns
        if columns.nlevels > 1:
            raise ArgumentTypeError("data must have one level of column names, got a MultiIndex")
        if not columns.is_unique:
            name = columns[columns.duplicated()][0]
            raise DataError(f"the columns of data must have distinct names, but {name!r} repeats")
        self._frame, self._labels, self.pandas_index = frame, _list_labels(columns), frame.index
        super().__init__(self._labels, len(self.pandas_index))
        self._series_cache: dict[int, Any] = {}

    def _get_series(self, index: int) -> Any:
        if index not in self._series_cache:
            self._series_cache[index] = self._frame[self._labels[index]]
        return self._series_cache[index]

    @functools.cached_property
    def _float_matrix(self) -> NumericColumns | None:
        if self.count_rows() * len(self._labels) > _MAX_COPIED_CELL_COUNT:
            return None
        are_floats = self._frame.dtypes.tolist().count(_FLOAT64) == len(self._labels) > 0
        return NumericColumns(self._frame.to_numpy()) if are_floats else None

    def get_numeric_matrix(self) -> tuple[tuple[str, ...], NumericColumns] | None:
        return None if self._float_matrix is None else (self.column_names, self._float_matrix)

    def describe_column(self, index: int) -> ColumnDescription:
        series = self._get_series(index)
        dtype = series.dtype
        if _is_arrow_backed(series):
            return describe_arrow_array(pa.array(series.array))
        if dtype.kind != "O":
            description, zone = describe_dtype_kind(dtype.kind), getattr(dtype, "tz", None)
            return description._replace(time_zone=zone) if zone else description
        if dtype.name == "category":
            return DICTIONARY_DESCRIPTION
        head = series.array[:HEAD_ROW_COUNT]
        if not (values := head[~head.isna()].tolist()):
            values = series.dropna().array[:HEAD_ROW_COUNT].tolist()
        if dtype.name.startswith(("period", "interval", "str")):
            return ColumnDescription(StorageType.string, values)
        return ColumnDescription(StorageType.object, values)

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        series = self._get_series(self.get_column_index(name))
        if _is_arrow_backed(series):
            return get_arrow_levels(pa.array(series.array), ordered_only, is_from_pandas=False)
        if series.dtype.name != "category" or (ordered_only and not series.dtype.ordered):
            return ()
        column = self.read_column(self.get_column_index(name))  # which caches the labels
        assert isinstance(column, CategoricalColumn)
        return column.labels

    def _read_rows(self, index: int, start: int, stop: int) -> Column:
        series = self._get_series(index)
        if isinstance(dtype := series.dtype, np.dtype) and dtype.kind in NUMERIC_DTYPE_KINDS:
            return NumericColumns(series.values[start:stop])
        if stop - start != self.row_count:
            series = series.iloc[start:stop]
        return convert_pandas_series(self.column_names[index], series)

    def take_rows(self, rows: IndexArray) -> NativeRows:
        return take_pandas_rows(self._frame, rows)
