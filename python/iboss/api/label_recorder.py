"""Reads the labels of kept rows during a pass over the covariates, which saves reading a file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from iboss.base.types import IndexArray
from iboss.schema.profile import filter_factors
from iboss.tables import Accumulator, ColumnBatch, ColumnRequest, TableReader
from iboss.tables.appended import SingleColumnReader
from iboss.tables.column_types import ColumnDescription
from iboss.tables.columns import CategoricalColumn, Column, NumericColumns
from iboss.tables.reader import NativeRows


@dataclass
class _RecordingAccumulator[Reduction: Accumulator[ColumnBatch]]:
    accumulator: Reduction
    request: ColumnRequest
    rows: IndexArray
    parts: dict[int, Column] = field(default_factory=dict)  # by the first row of their batch

    def add(self, batch: ColumnBatch) -> None:
        self.accumulator.add(batch)
        start, stop = np.searchsorted(
            self.rows, [batch.first_row, batch.first_row + batch.row_count]
        )
        if start < stop:
            offsets = self.rows[start:stop] - batch.first_row
            self.parts[batch.first_row] = batch.columns[self.request].select_rows(offsets)

    def merge(self, other: _RecordingAccumulator[Reduction]) -> None:
        self.accumulator.merge(other.accumulator)
        self.parts |= other.parts


def _concatenate_labels(parts: Sequence[Column]) -> Column:
    if numbers := [part.to_floats() for part in parts if isinstance(part, NumericColumns)]:
        return NumericColumns(np.concatenate(numbers))
    cells = [
        part.labels[code] if code >= 0 else None
        for part in parts
        if isinstance(part, CategoricalColumn)
        for code in part.codes.tolist()
    ]
    codes = {label: code for code, label in enumerate(dict.fromkeys(cells))}
    return CategoricalColumn(np.array([codes[cell] for cell in cells], np.int32), list(codes))


class LabelRecorder(TableReader):
    """`base`, whose first full pass also sets `labels` to column `name` at the ascending `rows`."""

    def __init__(self, base: TableReader, name: str, rows: IndexArray) -> None:
        self._base, self._rows = base, rows
        self._request = ColumnRequest(name, bool(filter_factors(base, [name])))
        self.column_names, self.has_column_names = base.column_names, base.has_column_names
        self.is_in_memory, self.is_distributed = base.is_in_memory, base.is_distributed
        self.row_count = base.row_count
        self.labels: TableReader | None = None

    def count_rows(self) -> int:
        self.row_count = self._base.count_rows()
        return self.row_count

    def describe_column(self, index: int) -> ColumnDescription:
        return self._base.describe_column(index)

    def format_location(self, row: int, description: str) -> str:
        return self._base.format_location(row, description)

    def check_worker_memory(self, size: float, purpose: str) -> None:
        self._base.check_worker_memory(size, purpose)

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        return self._base.iter_batches(requests, rows)

    def take_rows(self, rows: IndexArray) -> NativeRows:
        return self._base.take_rows(rows)

    def reduce[Reduction: Accumulator[ColumnBatch]](
        self,
        requests: Sequence[ColumnRequest],
        accumulator: Reduction,
        progress: bool | None,
        rows: IndexArray | None = None,
    ) -> Reduction:
        if rows is not None or self.labels is not None:
            return self._base.reduce(requests, accumulator, progress, rows)
        recording = _RecordingAccumulator(accumulator, self._request, self._rows)
        result = self._base.reduce(
            [*dict.fromkeys([*requests, self._request])], recording, progress
        )
        column = _concatenate_labels([result.parts[row] for row in sorted(result.parts)])
        levels = self._base.get_declared_levels(self._request.name, ordered_only=True)
        self.labels = SingleColumnReader("y", column, levels)
        return result.accumulator
