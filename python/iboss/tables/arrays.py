"""Readers for NumPy arrays: plain, masked, memory-mapped or structured."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from iboss.base.errors import ArgumentTypeError
from iboss.base.types import IndexArray
from iboss.tables.column_types import (
    HEAD_ROW_COUNT,
    NUMERIC_DESCRIPTION,
    ColumnDescription,
    StorageType,
    describe_dtype_kind,
)
from iboss.tables.columns import (
    TEMPORAL_DTYPE_KINDS,
    Column,
    NumericColumns,
    check_numeric,
    encode_categorical,
    split_mask,
    to_label,
)
from iboss.tables.frames import FrameReader
from iboss.tables.reader import ColumnBatch, ColumnRequest, TableReader, make_default_names


def to_array_column(name: str, value: object) -> NumericColumns:
    """Return an array-like of shape (n,) or (n, 1) with shape (n,) and any dtype."""
    column = split_mask(name, value)
    shape = column.values.shape
    if len(shape) == 2 and shape[1] == 1:
        column = column.select_column(0)
    elif len(shape) != 1:
        raise ArgumentTypeError(
            f"{name} must be one column of values, or its name, got shape {shape}"
        )
    return column


def convert_array_column(name: str, value: object) -> Column:
    return convert_values(name, to_array_column(name, value))


def convert_values(name: str, column: NumericColumns) -> Column:
    """Convert values of shape (n,): to numbers or times if possible, else to labels."""
    if column.values.dtype.kind in TEMPORAL_DTYPE_KINDS:
        return column
    if column.mask is None and column.row_count and isinstance(column.values[0], str):
        return encode_categorical(column)
    try:
        return check_numeric(name, column)
    except ArgumentTypeError:
        if column.values.dtype.kind not in "OUST":
            raise
        return encode_categorical(column)


class ArrayReader(TableReader):
    """A numeric array of shape (n,) or (n, p), whose columns have default names."""

    has_column_names = False

    def __init__(self, array: NumericColumns) -> None:
        values, mask = array
        if values.ndim == 1:
            array = NumericColumns(values[:, None], None if mask is None else mask[:, None])
        self._matrix = check_numeric("data", array)
        self.row_count, column_count = self._matrix.values.shape
        self.column_names = make_default_names(column_count)

    def describe_column(self, index: int) -> ColumnDescription:
        return NUMERIC_DESCRIPTION

    def get_numeric_matrix(self) -> tuple[tuple[str, ...], NumericColumns]:
        return self.column_names, self._matrix

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        indices = self._index_requests(requests)
        stored = {name: self._matrix.select_column(index) for name, index in indices.items()}
        yield ColumnBatch(0, self._matrix.row_count, self._convert_columns(requests, stored, 0))

    def take_rows(self, rows: IndexArray) -> NDArray[np.generic]:
        return self._matrix.select_rows(rows).values


class NamedArrayReader(FrameReader):
    """Named `columns` of shape (n,) and any dtype. `array` is what `take_rows` indexes."""

    def __init__(
        self, array: NumericColumns, names: Sequence[str], columns: Sequence[NumericColumns]
    ) -> None:
        super().__init__(names, array.row_count)
        self._array, self._columns = array, columns

    def describe_column(self, index: int) -> ColumnDescription:
        head = self._columns[index].select_rows(slice(HEAD_ROW_COUNT))
        if (kind := head.values.dtype.kind) not in "USTO":
            return describe_dtype_kind(kind)
        values = (head.values if head.mask is None else head.values[~head.mask]).tolist()
        present = [value for value in values if to_label(value) is not None]
        return ColumnDescription(StorageType.object if kind == "O" else StorageType.string, present)

    def _read_rows(self, index: int, start: int, stop: int) -> Column:
        column = self._columns[index].select_rows(slice(start, stop))
        return convert_values(f"column {self.column_names[index]!r}", column)

    def take_rows(self, rows: IndexArray) -> NDArray[np.generic]:
        return self._array.select_rows(rows).values


def open_structured_array(array: NumericColumns, names: Sequence[str]) -> NamedArrayReader:
    """Return the reader of a structured array of shape (n,) with scalar fields."""
    values, mask = array
    # The stubs allow a field name as an index only on arrays whose dtype is statically void.
    fields = [NumericColumns(values[name], None if mask is None else mask[name]) for name in names]  # type: ignore[call-overload]
    return NamedArrayReader(array, names, fields)
