"""The labels that usable rows have: for the levels of factors, and for pooling them."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.context import ExecutionContext
from iboss.base.types import FloatArray
from iboss.schema.encoders import BLANK_LEVEL, ColumnEncoder, Levels
from iboss.schema.missing import (
    SLICE_ROW_COUNT,
    find_missing_masks,
    find_usable_rows,
    list_requests,
)
from iboss.schema.pooling import get_labels
from iboss.schema.profile import LabelCounts
from iboss.tables import ColumnBatch, ColumnRequest, Label, TableReader

_COUNTED_ROW_COUNT = 1 << 18
_HEAD_ROW_COUNT = 1 << 12


class ObservationCounter(NamedTuple):
    """A row needs a value from each of `encoders` and `role_encoders`, and a nonzero weight."""

    encoders: Sequence[ColumnEncoder]
    role_encoders: Mapping[_core.Role, ColumnEncoder]

    def get_requests(self, factor_names: Iterable[str]) -> list[ColumnRequest]:
        requests = list_requests([*self.encoders, *self.role_encoders.values()])
        return list(dict.fromkeys([*requests, *(ColumnRequest(x, True) for x in factor_names)]))

    def count_observations(self, batch: ColumnBatch) -> FloatArray:
        """Return the (rows,) frequencies, which are 0 for an unusable row."""
        masks = find_missing_masks([*self.encoders, *self.role_encoders.values()], batch)
        counts = find_usable_rows(masks.values(), batch.row_count).astype(float)
        for role in self.role_encoders.keys() & {_core.Role.weight, _core.Role.frequency}:
            values = self.role_encoders[role].encode_dense_batch(batch)[0].to_floats()
            # A scan reports invalid values, with their location.
            values = np.where(np.isfinite(values) & (values >= 0), values, 1)
            counts *= values if role == _core.Role.frequency else values > 0
        return counts


@dataclass
class _LabelCountAccumulator:
    counter: ObservationCounter
    counts: dict[str, LabelCounts]

    def add(self, batch: ColumnBatch) -> None:
        for part in batch.split_rows(_COUNTED_ROW_COUNT):
            frequencies = self.counter.count_observations(part)
            for name, counts in self.counts.items():
                codes, labels = part.get_categorical(name)
                sums = np.bincount(codes.astype(np.intp) + 1, frequencies)
                for code in np.flatnonzero(sums).tolist():
                    counts[labels[code - 1] if code else None] += round(sums[code])

    def merge(self, other: _LabelCountAccumulator) -> None:
        for name, counts in self.counts.items():
            counts.update(other.counts[name])


def count_usable_labels(
    reader: TableReader,
    counter: ObservationCounter,
    factor_names: Collection[str],
    context: ExecutionContext,
) -> dict[str, LabelCounts]:
    """Return the number of observations of each label of these factors, in one pass."""
    context.pass_counter.record_passes(int(not reader.is_in_memory))
    accumulator = _LabelCountAccumulator(counter, {name: Counter() for name in factor_names})
    return reader.reduce(counter.get_requests(factor_names), accumulator, context.progress).counts


@dataclass
class _LevelAccumulator:
    """Removes from `pending` each level that a usable row has. Its keys are columns or factors."""

    counter: ObservationCounter
    computed_factors: Collection[str]
    pending: dict[str, set[Label]]

    def add(self, batch: ColumnBatch) -> None:
        for part in batch.split_rows(SLICE_ROW_COUNT):
            if not self.pending:
                return
            has_computed = not self.pending.keys().isdisjoint(self.computed_factors)
            is_relevant = np.full(part.row_count, has_computed)
            for name, levels in () if has_computed else self.pending.items():
                column = part.get_categorical(name)
                is_relevant |= column.map_labels(
                    [x in levels for x in column.labels], False, np.bool_
                )
            if is_relevant.any():
                self._remove_levels(part.select_rows(np.flatnonzero(is_relevant)))

    def _remove_levels(self, rows: ColumnBatch) -> None:
        is_usable = self.counter.count_observations(rows) != 0
        if not is_usable.any():
            return
        if not self.pending.keys().isdisjoint(self.computed_factors):
            usable_rows = rows.select_rows(np.flatnonzero(is_usable))
            for name, found in self.counter.encoders[0].find_computed_levels(usable_rows).items():
                self.pending.get(name, set()).difference_update(found)
        for name, levels in self.pending.items():
            if name in self.computed_factors:
                continue
            codes, labels = rows.get_categorical(name)
            used_codes = np.unique(codes[is_usable]).tolist()
            levels.difference_update([labels[code] for code in used_codes if code >= 0])
        self.pending = {name: levels for name, levels in self.pending.items() if levels}

    def merge(self, other: _LevelAccumulator) -> None:
        shared = {name: x & other.pending.get(name, set()) for name, x in self.pending.items()}
        self.pending = {name: levels for name, levels in shared.items() if levels}


def find_dropped_levels(
    reader: TableReader,
    counter: ObservationCounter,
    levels: Levels,
    context: ExecutionContext,
) -> Mapping[str, set[Label]]:
    """Return the labels of `levels` that no usable row has, in a pass if the first rows lack one.

    The computed levels of the first encoder are checked too.
    """
    requests, computed = counter.get_requests(levels), counter.encoders[0].get_computed_levels()
    pending = {
        name: {label for level in each for label in get_labels(level)} - {BLANK_LEVEL}
        for name, each in {**levels, **computed}.items()
    }
    accumulator = _LevelAccumulator(counter, tuple(computed), pending)
    if reader.is_distributed:
        accumulator = reader.reduce(requests, accumulator, False, np.zeros(1, np.int64))
    else:
        for batch in reader.iter_head_batches(requests, _HEAD_ROW_COUNT):
            accumulator.add(batch)
    is_exhausted = not reader.is_distributed and reader.count_rows() <= _HEAD_ROW_COUNT
    if is_exhausted or not accumulator.pending:
        return accumulator.pending
    context.pass_counter.record_passes(int(not reader.is_in_memory))
    if reader.is_distributed:
        return reader.reduce(requests, accumulator, context.progress).pending
    for batch in reader.iter_batches(requests):
        accumulator.add(batch)
        if not accumulator.pending:
            break
    return accumulator.pending
