"""Which columns make rows unusable, for messages."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from iboss.base.errors import DataError, format_list
from iboss.base.types import BoolArray
from iboss.schema.encoders import ColumnEncoder
from iboss.tables import ColumnBatch, ColumnRequest, TableReader

SLICE_ROW_COUNT = 1 << 14
# So many dropped rows are enough to tell which columns to name.
_INSPECTED_ROW_COUNT = 256


def list_requests(encoders: Sequence[ColumnEncoder]) -> list[ColumnRequest]:
    return list(dict.fromkeys(request for each in encoders for request in each.required_columns))


def find_missing_masks(
    encoders: Sequence[ColumnEncoder], batch: ColumnBatch
) -> dict[str, BoolArray]:
    return {name: mask for each in encoders for name, mask in each.find_missing(batch).items()}


def find_usable_rows(masks: Collection[BoolArray], row_count: int) -> BoolArray:
    is_usable = np.ones(row_count, bool)
    for mask in masks:
        is_usable &= ~mask
    return is_usable


@dataclass
class _UsableCountAccumulator:
    """Counts the rows that are complete without the default columns, and what those lack there."""

    encoders: Sequence[ColumnEncoder]
    default_columns: Collection[str]
    row_count: int = 0
    missing_counts: Counter[str] = field(default_factory=Counter)

    def add(self, batch: ColumnBatch) -> None:
        for part in batch.split_rows(SLICE_ROW_COUNT):
            masks = find_missing_masks(self.encoders, part)
            default_masks = {
                name: masks.pop(name) for name in self.default_columns if name in masks
            }
            is_usable = find_usable_rows(masks.values(), part.row_count)
            self.row_count += int(is_usable.sum())
            for name, mask in default_masks.items():
                self.missing_counts[name] += int((mask & is_usable).sum())

    def merge(self, other: _UsableCountAccumulator) -> None:
        self.row_count += other.row_count
        self.missing_counts += other.missing_counts


def estimate_missing_counts(
    encoders: Sequence[ColumnEncoder], batch: ColumnBatch, dropped_count: int
) -> Counter[str]:
    """Count each column's missing values in slices from all over `batch`, up to a limit."""
    counts: Counter[str] = Counter()
    parts, found_count = list(batch.split_rows(SLICE_ROW_COUNT)), 0
    golden_ratio = (math.sqrt(5) - 1) / 2
    for index in sorted(range(len(parts)), key=lambda index: index * golden_ratio % 1):
        masks = find_missing_masks(encoders, parts[index])
        counts.update({name: int(np.count_nonzero(mask)) for name, mask in masks.items()})
        found_count += int((~find_usable_rows(masks.values(), parts[index].row_count)).sum())
        if found_count >= min(dropped_count, _INSPECTED_ROW_COUNT):
            break
    return counts


@dataclass(slots=True)
class MissingValueReport:
    """Explains the dropped rows of one source. A stream sets `counts` during its first pass."""

    reader: TableReader
    encoders: Sequence[ColumnEncoder]
    default_columns: Collection[str]  # the covariates that no argument names
    counts: Counter[str] | None = None
    _recorded: _UsableCountAccumulator | None = None

    def record_batch(self, batch: ColumnBatch, usable_count: int) -> None:
        """Count what `check_default_columns` needs, in a pass that cannot be repeated."""
        if self._recorded is None:
            self._recorded = _UsableCountAccumulator(self.encoders, self.default_columns)
        if usable_count == batch.row_count:
            self._recorded.row_count += usable_count
        elif len(self.default_columns) > 1:
            self._recorded.add(batch)

    def find_columns(self, dropped_count: int) -> list[str]:
        """Return columns that have missing values, with the most incomplete first."""
        if self.counts is None:
            self.counts = Counter()
            if self.reader.is_in_memory:
                for batch in self.reader.iter_batches(list_requests(self.encoders)):
                    self.counts += estimate_missing_counts(self.encoders, batch, dropped_count)
        return [name for name, _ in self.counts.most_common()]

    def check_default_columns(self, usable_count: int, row_count: int) -> None:
        """Raise if columns that no argument names cost over half of the otherwise usable rows."""
        if 2 * usable_count >= row_count or len(self.default_columns) < 2:
            return
        if set(self.find_columns(row_count - usable_count)).isdisjoint(self.default_columns):
            return
        accumulator = _UsableCountAccumulator(self.encoders, self.default_columns)
        result = self._recorded or self.reader.reduce(
            list_requests(self.encoders), accumulator, False
        )
        if 2 * usable_count < result.row_count:
            counts = (+result.missing_counts).most_common()
            raise DataError(
                f"only {usable_count:,} of {result.row_count:,} rows are complete, because of "
                "columns that no argument names: "
                + format_list(f"{name!r} ({count:,} missing)" for name, count in counts)
                + "; fill them, or list the covariates in columns, with or without them"
            )
