"""Readers over a sheet: the sheet without its escapes, and a pool with the sheet's labels."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from iboss.base.types import IndexArray
from iboss.tables.column_types import ColumnDescription
from iboss.tables.columns import CategoricalColumn, Column, Label, NumericColumns
from iboss.tables.escaping import unescape_text
from iboss.tables.reader import ColumnBatch, ColumnRequest, NativeRows, TableReader

_BATCH_ROW_COUNT = 1 << 20
_STATE_NAME_PATTERN = re.compile(r"iboss[\W_]", re.IGNORECASE)


def restore_column_name(name: str) -> str:
    """Undo escaping, and any restyling of an ``iboss_*`` name, which would hide the weights."""
    if _STATE_NAME_PATTERN.match(name):
        return re.sub(r"\W", "_", name.lower())
    return unescape_text(name)


def _concatenate_columns(parts: Sequence[Column]) -> Column:
    if len(parts) == 1:
        return parts[0]
    if numeric_parts := [part.to_floats() for part in parts if isinstance(part, NumericColumns)]:
        return NumericColumns(np.concatenate(numeric_parts))
    codes: list[IndexArray] = [np.empty(0, np.int64)]
    labels: list[Label | None] = []
    for part in parts:
        assert isinstance(part, CategoricalColumn)
        codes.append(np.where(part.codes < 0, -1, part.codes.astype(np.int64) + len(labels)))
        labels += part.labels
    return CategoricalColumn(np.concatenate(codes), labels)


def read_columns(
    reader: TableReader, requests: Sequence[ColumnRequest]
) -> dict[ColumnRequest, Column]:
    """Return whole columns, in one pass."""
    batches = list(reader.iter_batches(requests)) if requests else []
    return {
        request: _concatenate_columns([batch.columns[request] for batch in batches])
        for request in requests
    }


def _unescape_column(column: Column) -> Column:
    if isinstance(column, NumericColumns):
        return column
    labels = [unescape_text(each) if isinstance(each, str) else each for each in column.labels]
    return column._replace(labels=labels)


class _ReaderView(TableReader):
    """A table whose columns are those of other readers. Rows are taken from `base`."""

    def __init__(self, base: TableReader, sources: Mapping[str, tuple[TableReader, str]]) -> None:
        self._base, self._sources = base, sources
        self.column_names, self.row_count = tuple(sources), base.row_count
        self.has_column_names, self.is_in_memory = base.has_column_names, base.is_in_memory
        self.paths = getattr(base, "paths", ())
        self.pandas_index = getattr(base, "pandas_index", None)

    @property
    def base_reader(self) -> TableReader:
        return self._base.base_reader

    def check_row_order(self, argument: str) -> None:
        self._base.check_row_order(argument)

    def describe_column(self, index: int) -> ColumnDescription:
        reader, name = self._sources[self.column_names[index]]
        return reader.describe_column(reader.get_column_index(name))

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        reader, stored_name = self._sources[name]
        return reader.get_declared_levels(stored_name, ordered_only)

    def count_rows(self) -> int:
        self.row_count = self._base.count_rows()
        return self.row_count

    def format_location(self, row: int, description: str) -> str:
        return self._base.format_location(row, description)

    def take_rows(self, rows: IndexArray) -> NativeRows:
        return self._base.take_rows(rows)


class SheetView(_ReaderView):
    """A sheet without the apostrophes that escape its text."""

    def __init__(self, base: TableReader) -> None:
        stored = {restore_column_name(name): name for name in base.column_names}
        super().__init__(base, {name: (base, stored[name]) for name in stored})

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        stored = {each: each._replace(name=self._sources[each.name][1]) for each in requests}
        for batch in self._base.iter_batches(list(stored.values()), rows):
            columns = {each: _unescape_column(batch.columns[stored[each]]) for each in requests}
            yield batch._replace(columns=columns)
        self.row_count = self._base.row_count


class RetypedSheet(_ReaderView):
    """The columns `names` of a sheet. Those in `factors` have that description and those cells."""

    def __init__(
        self,
        base: TableReader,
        names: Sequence[str],
        factors: Mapping[str, tuple[ColumnDescription, CategoricalColumn]],
    ) -> None:
        super().__init__(base, {name: (base, name) for name in names})
        self._factors = factors

    def describe_column(self, index: int) -> ColumnDescription:
        factor = self._factors.get(self.column_names[index])
        return factor[0] if factor else super().describe_column(index)

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        if name in self._factors:
            return TableReader.get_declared_levels(self, name, ordered_only)
        return super().get_declared_levels(name, ordered_only)

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        replaced = [each for each in requests if each.as_categorical and each.name in self._factors]
        for batch in self._base.iter_batches(requests, rows):
            span = slice(batch.first_row, batch.first_row + batch.row_count)
            columns = {each: self._factors[each.name][1].select_rows(span) for each in replaced}
            yield batch._replace(columns={**batch.columns, **columns})
        self.row_count = self._base.row_count


class LabeledPool(_ReaderView):
    """`pool` with the columns `names` of `sheet`, which are missing outside the sheet's rows.

    The sorted `rows` of the pool are at `offsets` in the sheet; both have shape (k,).
    """

    def __init__(
        self,
        pool: TableReader,
        sheet: TableReader,
        names: Collection[str],
        rows: IndexArray,
        offsets: IndexArray,
    ) -> None:
        sources = {name: (pool, name) for name in pool.column_names}
        super().__init__(pool, sources | {name: (sheet, name) for name in names})
        self._sheet, self._names, self._rows, self._offsets = sheet, names, rows, offsets

    def _scatter_labels(self, column: Column, batch: ColumnBatch) -> Column:
        bounds = [batch.first_row, batch.first_row + batch.row_count]
        span = slice(*np.searchsorted(self._rows, bounds))
        labels, targets = column.select_rows(self._offsets[span]), self._rows[span] - bounds[0]
        if isinstance(labels, NumericColumns):
            values = np.full(batch.row_count, np.nan)
            values[targets] = labels.to_floats()
            return NumericColumns(values)
        codes = np.full(batch.row_count, -1, np.int32)
        codes[targets] = labels.codes
        return CategoricalColumn(codes, labels.labels)

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        labels = read_columns(self._sheet, [each for each in requests if each.name in self._names])
        if pool_requests := [each for each in requests if each.name not in self._names]:
            batches = self._base.iter_batches(pool_requests, rows)
        else:
            batches = ColumnBatch(0, self.count_rows(), {}).split_rows(_BATCH_ROW_COUNT)
        for batch in batches:
            columns = {each: self._scatter_labels(labels[each], batch) for each in labels}
            yield batch._replace(columns={**batch.columns, **columns})
