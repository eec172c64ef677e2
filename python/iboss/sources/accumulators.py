"""Accumulators over chunks. Those of different rows merge, so they also run on Dask workers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from iboss import _core
from iboss.base.row_sets import merge_indices
from iboss.base.types import IndexArray
from iboss.sources.chunks import Chunk
from iboss.sources.row_cache import RowCache
from iboss.sources.row_values import RowValues

# The scans of each stratum code; or else, under None, scans of all rows.
type ScanJobs = Mapping[int | None, Sequence[_core.Scan]]


def merge_jobs(jobs: ScanJobs, other_jobs: ScanJobs) -> None:
    for stratum, scans in jobs.items():
        for scan, other in zip(scans, other_jobs[stratum], strict=True):
            scan.merge(other)


@dataclass
class ScanAccumulator:
    """Runs scans, and counts the usable rows: in all, or in every stratum."""

    jobs: ScanJobs
    thread_count: int
    cache: RowCache | None = None
    usable_counts: Counter[int | None] = field(default_factory=Counter)

    def _get_candidates(self, from_row: int = 0) -> IndexArray:
        all_scans = (scan for scans in self.jobs.values() for scan in scans)
        return merge_indices(*(scan.get_candidate_rows(from_row) for scan in all_scans))

    def add(self, chunk: Chunk) -> None:
        if None in self.jobs:
            scans = self.jobs[None]
            self.usable_counts[None] += _core.run_pass([chunk.table], scans, self.thread_count)
        else:
            strata = chunk.stratum_offsets if self.jobs else {}
            jobs = [(rows, self.jobs[code]) for code, rows in strata.items() if code in self.jobs]
            _core.run_subset_pass(chunk.table, jobs, self.thread_count)
            self.usable_counts.update(chunk.groups.count_rows())
        if self.cache is not None and not self.cache.is_disabled:
            candidates = self._get_candidates(chunk.table.first_row)
            self.cache.add_rows(chunk.gather_rows(candidates, self.thread_count))
            self.cache.prune_rows(self._get_candidates)

    def merge(self, other: ScanAccumulator) -> None:
        merge_jobs(self.jobs, other.jobs)
        self.usable_counts.update(other.usable_counts)
        if self.cache is not None and other.cache is not None:
            self.cache.add_rows(*other.cache.parts)
            self.cache.prune_rows(self._get_candidates)


@dataclass
class FetchAccumulator:
    """Collects the values of the rows at ascending `indices`."""

    indices: IndexArray
    thread_count: int
    parts: list[RowValues] = field(default_factory=list)

    def add(self, chunk: Chunk) -> None:
        self.parts.append(chunk.gather_rows(chunk.filter_indices(self.indices), self.thread_count))

    def merge(self, other: FetchAccumulator) -> None:
        self.parts += other.parts


@dataclass
class StratumAccumulator:
    """Collects the stratum codes of the rows at ascending `indices`."""

    indices: IndexArray
    parts: list[IndexArray] = field(default_factory=list)

    def add(self, chunk: Chunk) -> None:
        assert chunk.strata is not None
        self.parts.append(chunk.strata[chunk.filter_indices(self.indices) - chunk.table.first_row])

    def merge(self, other: StratumAccumulator) -> None:
        self.parts += other.parts
