"""The reader for columns that another reader has already decoded."""

from collections.abc import Mapping, Sequence

from iboss.base.types import IndexArray
from iboss.tables.column_types import (
    DICTIONARY_DESCRIPTION,
    NUMERIC_DESCRIPTION,
    ColumnDescription,
    ColumnType,
)
from iboss.tables.columns import Column, Label, NumericColumns
from iboss.tables.frames import FrameReader


class DecodedReader(FrameReader):
    """Columns of shape (n,), with the level orders and types that their original table had."""

    def __init__(
        self,
        columns: Mapping[str, Column],
        levels: Mapping[str, Sequence[Label | None]],
        value_types: Mapping[str, ColumnType] = frozendict(),
    ) -> None:
        self._columns, self._levels, self._types = list(columns.values()), levels, value_types
        super().__init__(columns, self._columns[0].row_count if columns else 0)

    def describe_column(self, index: int) -> ColumnDescription:
        is_numeric = isinstance(self._columns[index], NumericColumns)
        return NUMERIC_DESCRIPTION if is_numeric else DICTIONARY_DESCRIPTION

    def get_value_type(self, name: str) -> ColumnType:
        return self._types.get(name) or super().get_value_type(name)

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        return () if ordered_only else self._levels.get(name, ())

    def _read_rows(self, index: int, start: int, stop: int) -> Column:
        return self._columns[index].select_rows(slice(start, stop))

    def take_rows(self, rows: IndexArray) -> list[Column]:
        return [column.select_rows(rows) for column in self._columns]
