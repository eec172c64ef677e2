"""The only pass over a stream, which keeps the rows of its scans' candidates and no others."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from iboss.base.row_sets import merge_indices
from iboss.base.types import EMPTY_INDICES, IndexArray
from iboss.schema.missing import MissingValueReport
from iboss.sources.accumulators import ScanAccumulator
from iboss.tables import Accumulator, ColumnBatch

if TYPE_CHECKING:  # `dataclass` would resolve a lazy import, and so load pyarrow
    from iboss.tables.streams.spool import CandidateStore


@dataclass
class DirectPassAccumulator:
    """Adds batches to `encoding`, which feeds `scans`, and then releases them from `store`."""

    encoding: Accumulator[ColumnBatch]
    scans: ScanAccumulator | None  # None if the pass selects no rows
    store: CandidateStore
    k: int
    missing_report: MissingValueReport | None

    def _get_candidates(self, from_row: int) -> IndexArray:
        assert self.scans is not None
        return merge_indices(*(scan.get_candidate_rows(from_row) for scan in self.scans.jobs[None]))

    def add(self, batch: ColumnBatch) -> None:
        stop_row = batch.first_row + batch.row_count
        if self.scans is None:
            self.encoding.add(batch)
            return self.store.release_rows(stop_row, lambda _: EMPTY_INDICES)
        previous_count = self.scans.usable_counts.total()
        self.encoding.add(batch)
        usable_count = self.scans.usable_counts.total()
        if self.missing_report:
            self.missing_report.record_batch(batch, usable_count - previous_count)
        # With at most k usable rows, a method makes another pass to return them all.
        get_candidates = self._get_candidates if usable_count > self.k else None
        self.store.release_rows(stop_row, get_candidates)

    def merge(self, other: Self) -> None:
        raise NotImplementedError("a stream has no partitions")
