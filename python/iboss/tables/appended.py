"""Columns that are given as values separate from the table, such as a response array."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

from iboss.base.errors import DataError
from iboss.base.types import IndexArray
from iboss.tables.column_types import (
    DICTIONARY_DESCRIPTION,
    ColumnDescription,
    ColumnType,
    describe_dtype_kind,
)
from iboss.tables.columns import Column, Label, NumericColumns
from iboss.tables.reader import ColumnBatch, ColumnRequest, NativeRows, TableReader


def make_length_error(name: str, row_count: int | None, value_count: int) -> DataError:
    """`row_count` is None if it is only known to exceed `value_count`."""
    rows = f"more than {value_count:,}" if row_count is None else f"{row_count:,}"
    return DataError(f"{name} must have one value for each of {rows} rows, got {value_count:,}")


def check_same_index(name: str, expected: Any, actual: Any) -> None:
    """Raise if two pandas indexes of equal length differ. Either may be None."""
    if expected is None or actual is None or len(expected) != len(actual):
        return
    if not expected.equals(actual):
        raise DataError(
            f"the index of {name} differs from that of the data or of an earlier argument, so "
            "rows could be paired by label or by position; use .reindex(data.index) to pair them "
            "by label, or .to_numpy() to pair them by position"
        )


class SingleColumnReader(TableReader):
    """One in-memory column of shape (n,). `ordered_levels` are ascending, if declared."""

    def __init__(
        self, name: str, column: Column, ordered_levels: Sequence[Label | None] = ()
    ) -> None:
        self.column_names, self.row_count = (name,), column.row_count
        self.column, self._ordered_levels = column, ordered_levels

    def describe_column(self, index: int) -> ColumnDescription:
        if isinstance(self.column, NumericColumns):
            return describe_dtype_kind(self.column.values.dtype.kind)
        return DICTIONARY_DESCRIPTION

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        return self._ordered_levels

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        stored = {self.column_names[0]: self.column}
        yield ColumnBatch(0, self.column.row_count, self._convert_columns(requests, stored, 0))

    def take_rows(self, rows: IndexArray) -> Column:
        return self.column.select_rows(rows)


class AppendedColumnReader(TableReader):
    """The columns of `base`, which may be streamed, followed by one in-memory column."""

    def __init__(self, base: TableReader, appended: SingleColumnReader) -> None:
        self._base, self._appended = base, appended
        self.column_names = base.column_names + appended.column_names
        self.has_column_names, self.is_in_memory = base.has_column_names, base.is_in_memory
        self.pandas_index = base.pandas_index
        self._update_row_count()

    def _update_row_count(self) -> None:
        self.row_count, value_count = self._base.row_count, self._appended.column.row_count
        if self.row_count not in (None, value_count):
            raise make_length_error(self.column_names[-1], self.row_count, value_count)

    def _get_owner(self, name: str) -> TableReader:
        return self._appended if name == self.column_names[-1] else self._base

    def describe_column(self, index: int) -> ColumnDescription:
        if index < len(self._base.column_names):
            return self._base.describe_column(index)
        return self._appended.describe_column(0)

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        return self._get_owner(name).get_declared_levels(name, ordered_only)

    def get_numeric_matrix(self) -> tuple[tuple[str, ...], NumericColumns] | None:
        return self._base.get_numeric_matrix()

    def get_value_type(self, name: str) -> ColumnType:
        return self._get_owner(name).get_value_type(name)

    def format_location(self, row: int, description: str) -> str:
        return self._base.format_location(row, description)

    def with_column_names(self, names: Sequence[str]) -> Self:
        return type(self)(
            self._base.with_column_names(names[:-1]), self._appended.with_column_names(names[-1:])
        )

    def count_rows(self) -> int:
        self._base.count_rows()
        self._update_row_count()
        return super().count_rows()

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        name, column = self.column_names[-1], self._appended.column
        base_requests = [request for request in requests if request.name != name]
        appended = self._convert_columns(
            [request for request in requests if request.name == name], {name: column}, 0
        )
        if not base_requests:
            yield ColumnBatch(0, column.row_count, appended)
            return
        for batch in self._base.iter_batches(base_requests, rows):
            span = slice(batch.first_row, batch.first_row + batch.row_count)
            if span.stop > column.row_count:
                raise make_length_error(name, None, column.row_count)
            sliced = {request: values.select_rows(span) for request, values in appended.items()}
            yield batch._replace(columns={**batch.columns, **sliced})
        self._update_row_count()

    def take_rows(self, rows: IndexArray) -> NativeRows:
        """Return `rows` of the base table, without the appended column."""
        return self._base.take_rows(rows)
