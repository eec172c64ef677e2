"""A view of a table in which some labels are replaced."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from iboss.base.types import IndexArray
from iboss.tables.column_types import ColumnDescription, ColumnType
from iboss.tables.columns import CategoricalColumn, Label
from iboss.tables.reader import Accumulator, ColumnBatch, ColumnRequest, NativeRows, TableReader

# By column name: the replacement of each label that changes.
type LabelReplacements = Mapping[str, Mapping[Label | None, Label]]


def _replace_batch_labels(batch: ColumnBatch, replacements: LabelReplacements) -> ColumnBatch:
    columns = dict(batch.columns)
    for name, mapping in replacements.items():
        if (request := ColumnRequest(name, True)) in columns:
            codes, labels = batch.get_categorical(name)
            columns[request] = CategoricalColumn(codes, [mapping.get(x, x) for x in labels])
    return batch._replace(columns=columns)


@dataclass
class _RelabelingAccumulator[Reduction: Accumulator[ColumnBatch]]:
    replacements: LabelReplacements
    accumulator: Reduction

    def add(self, batch: ColumnBatch) -> None:
        self.accumulator.add(_replace_batch_labels(batch, self.replacements))

    def merge(self, other: _RelabelingAccumulator[Reduction]) -> None:
        self.accumulator.merge(other.accumulator)


class _RelabeledReader(TableReader):
    def __init__(self, base: TableReader, replacements: LabelReplacements) -> None:
        self._base, self._replacements = base, replacements
        self.column_names, self.has_column_names = base.column_names, base.has_column_names
        self.is_in_memory, self.is_distributed = base.is_in_memory, base.is_distributed
        self.row_count = base.count_rows()

    def describe_column(self, index: int) -> ColumnDescription:
        return self._base.describe_column(index)

    def get_value_type(self, name: str) -> ColumnType:
        return self._base.get_value_type(name)

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        return self._base.get_declared_levels(name, ordered_only)

    def format_location(self, row: int, description: str) -> str:
        return self._base.format_location(row, description)

    def check_worker_memory(self, size: float, purpose: str) -> None:
        self._base.check_worker_memory(size, purpose)

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        for batch in self._base.iter_batches(requests, rows):
            yield _replace_batch_labels(batch, self._replacements)

    def reduce[Reduction: Accumulator[ColumnBatch]](
        self,
        requests: Sequence[ColumnRequest],
        accumulator: Reduction,
        progress: bool | None,
        rows: IndexArray | None = None,
    ) -> Reduction:
        relabeling = _RelabelingAccumulator(self._replacements, accumulator)
        return self._base.reduce(requests, relabeling, progress, rows).accumulator

    def take_rows(self, rows: IndexArray) -> NativeRows:
        return self._base.take_rows(rows)


def replace_labels(reader: TableReader, replacements: LabelReplacements) -> TableReader:
    """Return a reader whose categorical columns have these `replacements`."""
    return _RelabeledReader(reader, replacements) if replacements else reader
