"""The base class of sources that consist of chunks."""

import functools
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from iboss import _core
from iboss.base.errors import TooLargeError
from iboss.base.resources import check_memory
from iboss.base.types import IndexArray
from iboss.sources.accumulators import ScanAccumulator, ScanJobs, StratumAccumulator
from iboss.sources.chunks import Chunk
from iboss.sources.locator import CellLocator
from iboss.sources.row_values import RowValues
from iboss.sources.source import DataSource, RowSample, SourceOptions
from iboss.tables import Accumulator

MAX_STRATUM_COUNT = 10_000
MIN_ROWS_FOR_PREVIEW = 16_384

_PREVIEW_SEED = 0x676C616E6365


class ChunkedSource(DataSource):
    """Every operation of a source, given a way to reduce its chunks with an accumulator."""

    def __init__(
        self,
        covariate_names: Sequence[str],
        known_row_count: int | None,
        options: SourceOptions,
        locator: CellLocator,
    ) -> None:
        super().__init__(covariate_names, known_row_count, options)
        self.locator = locator
        self.batch_thread_count = self.thread_count

    @abstractmethod
    def _reduce_chunks[A: Accumulator[Chunk]](
        self, accumulator: A, indices: IndexArray | None
    ) -> A:
        """Return the accumulator, or a copy, after the chunks with `indices`, or all chunks."""

    @abstractmethod
    def iter_chunks(self) -> Iterable[Chunk]:
        """Load every chunk into this process, in order."""

    @abstractmethod
    def select_columns(self, columns: Sequence[int], collect_moments: bool) -> ChunkedSource:
        """Return a source of some of the covariates, with the same usable rows."""

    @abstractmethod
    def fetch_values(self, indices: IndexArray) -> RowValues:
        """Return the values of the rows at `indices`, in that order."""

    @abstractmethod
    def get_resident_chunks(self) -> Sequence[Chunk] | None:
        """Return the chunks, if all of them are in memory."""

    def reduce_chunks[A: Accumulator[Chunk]](
        self, accumulator: A, indices: IndexArray | None = None
    ) -> A:
        try:
            return self._reduce_chunks(accumulator, indices)
        except _core.InvalidCellError as error:
            raise self.locator.make_error(error) from None

    def run_jobs(self, jobs: ScanJobs) -> Mapping[int | None, int]:
        """Update the scans of each job, and return the number of usable rows of each."""
        return self.reduce_chunks(ScanAccumulator(jobs, self.thread_count)).usable_counts

    def _run_scans(self, scans: Sequence[_core.Scan]) -> int:
        return self.run_jobs({None: scans})[None]

    def run_stratum_pass(self, jobs: ScanJobs) -> dict[int, int]:
        """Make one pass with scans for each stratum, and return each stratum's usable count."""
        counts = {code: count for code, count in self.run_jobs(jobs).items() if code is not None}
        if len(counts) > MAX_STRATUM_COUNT:
            raise TooLargeError(
                f"by gives {len(counts):,} strata, and the limit is {MAX_STRATUM_COUNT:,}"
            )
        self._record_pass(sum(counts.values()))
        return dict(sorted(counts.items()))

    def fetch_strata(self, indices: IndexArray) -> IndexArray:
        """Return the stratum code of each of the ascending `indices`."""
        if not indices.size:
            return indices
        return np.concatenate(self.reduce_chunks(StratumAccumulator(indices), indices).parts)

    def fetch_rows(self, indices: IndexArray) -> RowSample:
        if not self.options.is_sparse:  # sparse rows are checked when they are expanded
            check_memory(8 * len(indices) * self.covariate_count, f"fetching {len(indices):,} rows")
        options = self.options.for_subtask()
        return RowSample(self.fetch_values(indices), self.covariate_names, options, self.locator)

    def _make_valid_sample(self, values: RowValues) -> RowSample | None:
        """Drop invalid rows, which a pass reports in order. Return None if few rows remain."""
        options = self.options.for_subtask()._replace(missing=_core.MissingPolicy.skip_invalid)
        sample = RowSample(values, self.covariate_names, options, self.locator)
        usable_count = _core.run_pass([sample.table], [], self.thread_count)
        if usable_count <= sample.row_count // 8:
            return None
        return sample if usable_count == sample.row_count else sample.drop_invalid_rows()

    @functools.cached_property
    def systematic_sample(self) -> RowSample | None:
        """One row from each of equal intervals, at a random offset to avoid any periodicity."""
        if (row_count := self.count_rows()) < MIN_ROWS_FOR_PREVIEW:
            return None
        size = min(max(row_count // 256, 512), 8192)
        intervals = np.arange(size)
        offsets = _core.generate_uniforms(_PREVIEW_SEED, intervals) * (row_count // size)
        indices = self.first_row + intervals * row_count // size + offsets.astype(np.int64)
        return self._make_valid_sample(self.fetch_values(indices))

    def get_preview(self) -> RowSample | None:
        return self.systematic_sample if self.is_in_memory else None
