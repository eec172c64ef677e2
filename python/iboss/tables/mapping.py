"""The reader for a dict of columns."""

from collections.abc import Mapping, Sequence

from iboss.base.types import IndexArray
from iboss.tables.appended import check_same_index, make_length_error
from iboss.tables.column_types import ColumnDescription
from iboss.tables.columns import Column, Label
from iboss.tables.frames import FrameReader
from iboss.tables.reader import NativeRows


class MappingReader(FrameReader):
    """Named columns of equal length, each of which has a reader of its own."""

    def __init__(self, readers: Mapping[object, FrameReader]) -> None:
        self._keys, self._readers = list(readers), list(readers.values())
        super().__init__(readers, self._readers[0].count_rows() if readers else 0)
        for name, reader in zip(self.column_names, self._readers, strict=True):
            if reader.row_count != self.row_count:
                raise make_length_error(f"column {name!r}", self.row_count, reader.count_rows())
            check_same_index(f"column {name!r}", self.pandas_index, reader.pandas_index)
            if self.pandas_index is None:
                self.pandas_index = reader.pandas_index

    def describe_column(self, index: int) -> ColumnDescription:
        return self._readers[index].describe_column(0)

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        reader = self._readers[self.get_column_index(name)]
        return reader.get_declared_levels(reader.column_names[0], ordered_only)

    def _read_rows(self, index: int, start: int, stop: int) -> Column:
        return self._readers[index].read_column(0, start, stop)

    def take_rows(self, rows: IndexArray) -> NativeRows:
        pairs = zip(self._keys, self._readers, strict=True)
        return {key: reader.take_rows(rows) for key, reader in pairs}
