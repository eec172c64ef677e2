"""A pass that does several jobs at once, so that a sampling round reads a file few times."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.context import ExecutionContext
from iboss.base.errors import TooLargeError
from iboss.base.resources import check_memory
from iboss.base.row_sets import is_member
from iboss.base.types import EMPTY_INDICES, IndexArray
from iboss.sources.accumulators import (
    FetchAccumulator,
    ScanAccumulator,
    ScanJobs,
    StratumAccumulator,
    merge_jobs,
)
from iboss.sources.chunked import MAX_STRATUM_COUNT, ChunkedSource
from iboss.sources.chunks import Chunk, group_rows
from iboss.sources.row_cache import RowCache
from iboss.sources.row_values import RowValues, arrange_rows
from iboss.sources.source import RowSample
from iboss.sources.streaming import StreamingSource


class PoolJobs(NamedTuple):
    """The work of one pass. All indices are ascending."""

    scans: Sequence[_core.Scan] = ()  # of all rows
    stratum_scans: ScanJobs | None = None  # with this, the strata are counted too
    subset: IndexArray = EMPTY_INDICES
    subset_scans: Sequence[_core.Scan] = ()  # of the rows in `subset`
    fetched_rows: IndexArray = EMPTY_INDICES
    stratum_rows: IndexArray = EMPTY_INDICES  # rows whose stratum codes are needed


class PoolPass(NamedTuple):
    """The results of one pass, apart from those in its scans."""

    usable_counts: dict[int | None, int]  # of each stratum, or of all rows under None
    values: list[RowValues]  # of the fetched rows, and of the scans' candidates if they are few
    strata: IndexArray  # of `stratum_rows`; negative for an unusable row
    # If `stratum_scans` is empty, each stratum's rows of positive weight outside `stratum_rows`.
    available_counts: Counter[int]


@dataclass
class _PoolAccumulator:
    all_rows: ScanAccumulator
    by_stratum: ScanAccumulator | None
    subset: IndexArray
    subset_scans: Sequence[_core.Scan]
    fetched: FetchAccumulator
    strata: StratumAccumulator
    has_prior_weights: bool
    available_counts: Counter[int] = field(default_factory=Counter)

    def _count_available_rows(self, chunk: Chunk) -> None:
        assert chunk.strata is not None
        groups = chunk.groups
        if (unavailable := chunk.filter_indices(self.strata.indices)).size:
            strata = chunk.strata.copy()
            strata[unavailable - chunk.table.first_row] = -1
            groups = group_rows(strata)
            # A stratum with no available row is listed too.
            self.available_counts.update(dict.fromkeys(chunk.groups.codes.tolist(), 0))
        if not self.has_prior_weights:
            self.available_counts.update(groups.count_rows())
            return
        rows = groups.get_offsets()
        counters = {code: _core.UniformSampleScan(0, 0, EMPTY_INDICES) for code in rows}
        jobs = [(rows[code], [counter]) for code, counter in counters.items()]
        _core.run_subset_pass(chunk.table, jobs, self.all_rows.thread_count)
        self.available_counts.update({code: each.row_count for code, each in counters.items()})

    def add(self, chunk: Chunk) -> None:
        if self.by_stratum is None or self.all_rows.jobs[None]:
            self.all_rows.add(chunk)
        if self.by_stratum is not None:
            self.by_stratum.add(chunk)
            if not self.by_stratum.jobs:
                self._count_available_rows(chunk)
        if self.subset_scans:
            offsets = chunk.filter_indices(self.subset) - chunk.table.first_row
            if chunk.strata is not None:
                offsets = offsets[chunk.strata[offsets] >= 0]
            table = chunk.table.with_subset(offsets)
            _core.run_pass([table], self.subset_scans, self.all_rows.thread_count)
        if chunk.filter_indices(self.fetched.indices).size:
            self.fetched.add(chunk)
        if self.strata.indices.size:
            self.strata.add(chunk)

    def merge(self, other: _PoolAccumulator) -> None:
        self.all_rows.merge(other.all_rows)
        if self.by_stratum is not None and other.by_stratum is not None:
            self.by_stratum.merge(other.by_stratum)
        merge_jobs({None: self.subset_scans}, {None: other.subset_scans})
        self.fetched.merge(other.fetched)
        self.strata.merge(other.strata)
        self.available_counts.update(other.available_counts)


def run_pool_pass(source: ChunkedSource, jobs: PoolJobs) -> PoolPass:
    """Make one pass that updates the scans of `jobs`."""
    thread_count = source.batch_thread_count

    def make_accumulator(scan_jobs: ScanJobs) -> ScanAccumulator:
        clones = {code: [scan.clone_empty() for scan in scans] for code, scans in scan_jobs.items()}
        return ScanAccumulator(clones, thread_count, None if source.is_in_memory else RowCache())

    result = source.reduce_chunks(
        _PoolAccumulator(
            make_accumulator({None: jobs.scans}),
            None if jobs.stratum_scans is None else make_accumulator(jobs.stratum_scans),
            jobs.subset,
            [scan.clone_empty() for scan in jobs.subset_scans],
            FetchAccumulator(jobs.fetched_rows, thread_count),
            StratumAccumulator(jobs.stratum_rows),
            source.has_prior_weights,
        )
    )
    merge_jobs({None: jobs.scans}, result.all_rows.jobs)
    merge_jobs({None: jobs.subset_scans}, {None: result.subset_scans})
    counts: Counter[int | None] = (result.by_stratum or result.all_rows).usable_counts
    source._record_pass(counts.total())
    values = list(result.fetched.parts)
    if jobs.stratum_scans is not None and result.by_stratum is not None:
        merge_jobs(jobs.stratum_scans, result.by_stratum.jobs)
    for accumulator in (result.all_rows, result.by_stratum):
        if accumulator is not None and accumulator.cache is not None:
            values += accumulator.cache.parts
    strata = np.concatenate([EMPTY_INDICES, *result.strata.parts])
    return PoolPass(dict(sorted(counts.items())), values, strata, result.available_counts)


def count_strata(
    source: ChunkedSource, scans: Sequence[_core.Scan]
) -> tuple[dict[int, int], dict[int, int]]:
    """Return each stratum's usable rows and any of positive weight, in a pass shared by `scans`."""
    needs_moments = scans and source.options.collect_moments and source._moments is None
    moments = [_core.MomentScan(source.covariate_count)] if needs_moments else []
    result = run_pool_pass(source, PoolJobs([*scans, *moments], stratum_scans={}))
    if moments:
        source._moments = moments[0]
    if isinstance(source, StreamingSource):
        source._cache_rows(result.values)
    if len(result.usable_counts) > MAX_STRATUM_COUNT:
        raise TooLargeError(
            f"by gives {len(result.usable_counts):,} strata, and the limit is {MAX_STRATUM_COUNT:,}"
        )
    usable_counts = {
        code: count for code, count in result.usable_counts.items() if code is not None
    }
    return usable_counts, dict(sorted((+result.available_counts).items()))


def fetch_serial_rows(
    source: ChunkedSource, indices: IndexArray, values: Sequence[RowValues] = ()
) -> RowSample:
    """Return rows from `values` if all are there, and else from the source.

    Passes over the sample use one thread, so that their rounding is the same for any ``threads=``.
    """
    check_memory(32 * len(indices) * source.covariate_count, f"sampling from {len(indices):,} rows")
    is_cached = is_member(indices, np.concatenate([EMPTY_INDICES, *(v.indices for v in values)]))
    rows = arrange_rows(values, indices) if values and is_cached.all() else None
    options = source.options.for_subtask()._replace(context=ExecutionContext(1, False))
    return RowSample(
        rows or source.fetch_values(indices), source.covariate_names, options, source.locator
    )
