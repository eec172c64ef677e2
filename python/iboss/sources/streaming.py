"""Sources that are read again for each pass: files, Dask collections and very large encodings."""

import functools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from iboss.base.row_sets import subtract_indices
from iboss.base.types import IndexArray
from iboss.schema.missing import estimate_missing_counts
from iboss.sources.accumulators import FetchAccumulator, ScanAccumulator, ScanJobs, merge_jobs
from iboss.sources.chunked import ChunkedSource
from iboss.sources.chunks import Chunk, ChunkEncoder
from iboss.sources.direct_pass import DirectPassAccumulator
from iboss.sources.locator import CellLocator
from iboss.sources.memory import MemorySource
from iboss.sources.row_cache import RowCache
from iboss.sources.row_values import RowValues, arrange_rows
from iboss.sources.source import RowSample, SourceOptions
from iboss.tables import Accumulator, ColumnBatch, TableReader, has_rows_between
from iboss.tables.streams.base import OneShotReader

# A file that decodes to fewer bytes is read once.
MAX_RESIDENT_BYTES = 64 << 20
_HEAD_ROW_COUNT = 1024


@dataclass
class _EncodingAccumulator[A: Accumulator[Chunk]]:
    """Encodes each batch for `accumulator`, and keeps the chunks while all of them fit."""

    encoder: ChunkEncoder
    thread_count: int
    accumulator: A
    indices: IndexArray | None
    remaining_row_capacity: int
    chunks: list[Chunk] = field(default_factory=list)
    missing_counts: Counter[str] | None = None  # by column; only for a `ScanAccumulator`

    def _count_usable_rows(self) -> int:
        assert isinstance(self.accumulator, ScanAccumulator)
        return self.accumulator.usable_counts.total()

    def add(self, batch: ColumnBatch) -> None:
        if not has_rows_between(self.indices, batch.first_row, batch.first_row + batch.row_count):
            return
        if self.missing_counts is None:
            return self._add_chunks(batch)
        expected_count = self._count_usable_rows() + batch.row_count
        self._add_chunks(batch)
        if dropped_count := expected_count - self._count_usable_rows():
            encoders = self.encoder.encoders
            self.missing_counts += estimate_missing_counts(encoders, batch, dropped_count)

    def _add_chunks(self, batch: ColumnBatch) -> None:
        self.remaining_row_capacity -= batch.row_count
        for chunk in self.encoder.iter_chunks(batch, self.thread_count):
            self.accumulator.add(chunk)
            self.chunks = [*self.chunks, chunk] if self.remaining_row_capacity >= 0 else []

    def merge(self, other: _EncodingAccumulator[A]) -> None:
        self.accumulator.merge(other.accumulator)
        if self.missing_counts is not None and other.missing_counts is not None:
            self.missing_counts += other.missing_counts


class StreamingSource(ChunkedSource):
    def __init__(self, reader: TableReader, encoder: ChunkEncoder, options: SourceOptions) -> None:
        names = encoder.term_names
        locator = CellLocator(names, reader.format_location, encoder.labels)
        if encoder.selected_columns is not None:
            names = [names[column] for column in encoder.selected_columns]
        super().__init__(names, reader.row_count, options, locator)
        self.reader, self.encoder = reader, encoder
        self.batch_thread_count = options.context.get_batch_thread_count(
            is_in_memory=reader.is_in_memory, is_distributed=reader.is_distributed
        )
        self._row_cache = RowCache()
        self._resident: MemorySource | None = None
        self._direct_pass: tuple[OneShotReader, int] | None = None

    def plan_direct_pass(self, stream: OneShotReader, k: int) -> None:
        """Declare that the next pass is the last, if it finds more than k usable rows.

        `stream`, which this source reads, then keeps only the candidates of that pass's scans.
        """
        self._direct_pass = stream, k

    def count_rows(self) -> int:
        self.known_row_count = self.reader.count_rows()
        return self.known_row_count

    def check_scan_memory(self, size: float, purpose: str) -> None:
        super().check_scan_memory(size, purpose)
        self.reader.check_worker_memory(size, purpose)

    def iter_chunks(self) -> Iterable[Chunk]:
        for batch in self.reader.iter_batches(self.encoder.required_columns):
            yield from self.encoder.iter_chunks(batch, self.thread_count)

    def get_resident_chunks(self) -> Sequence[Chunk] | None:
        return self._resident.chunks if self._resident else None

    def _reduce_chunks[A: Accumulator[Chunk]](
        self, accumulator: A, indices: IndexArray | None
    ) -> A:
        if self._resident:
            return self._resident.reduce_chunks(accumulator)
        capacity = MAX_RESIDENT_BYTES // (8 * len(self.locator.covariate_names) + 8)
        is_too_long = capacity < (self.known_row_count or 0)
        if indices is not None or self.reader.is_distributed or is_too_long or self._direct_pass:
            capacity = -1
        encoding = _EncodingAccumulator(
            self.encoder, self.batch_thread_count, accumulator, indices, capacity
        )
        report = self.missing_report
        if report and report.counts is None and isinstance(accumulator, ScanAccumulator):
            encoding.missing_counts = Counter()
        requests, progress = self.encoder.required_columns, self.options.context.progress
        plan, self._direct_pass = self._direct_pass, None
        if plan and (store := plan[0].start_direct_pass()):
            scans = accumulator if isinstance(accumulator, ScanAccumulator) else None
            direct = DirectPassAccumulator(encoding, scans, store, plan[1], report)
            self.reader.reduce(requests, direct, progress)
            store.flush_batches()
        else:
            encoding = self.reader.reduce(requests, encoding, progress, indices)
        if report and encoding.missing_counts is not None:
            report.counts = encoding.missing_counts
        if indices is None:
            self.count_rows()
        if encoding.chunks:
            has_row_subsets = self.encoder.selected_columns is not None
            self._resident = MemorySource(
                encoding.chunks, self.covariate_names, self.options, self.locator, has_row_subsets
            )
            self.is_in_memory = True
        return encoding.accumulator

    def run_jobs(self, jobs: ScanJobs) -> Mapping[int | None, int]:
        if self._resident:
            return self._resident.run_jobs(jobs)
        clones = {code: [scan.clone_empty() for scan in scans] for code, scans in jobs.items()}
        cache = RowCache() if self.options.cache_candidates else None
        result = self.reduce_chunks(ScanAccumulator(clones, self.batch_thread_count, cache))
        merge_jobs(jobs, result.jobs)
        if result.cache is not None:
            self._cache_rows(result.cache.parts)
        return result.usable_counts

    def _cache_rows(self, parts: Sequence[RowValues]) -> None:
        self._row_cache.add_rows(*parts)
        self._row_cache.evict_oldest()

    def _read_rows(self, indices: IndexArray) -> list[RowValues]:
        return self.reduce_chunks(FetchAccumulator(indices, self.batch_thread_count), indices).parts

    def fetch_values(self, indices: IndexArray) -> RowValues:
        if self._resident:
            return self._resident.fetch_values(indices)
        parts = [part.filter_rows(indices) for part in self._row_cache.parts]
        cached = np.concatenate([indices[:0], *(part.indices for part in parts)])
        uncached = subtract_indices(indices, cached)
        if uncached.size or not parts:
            # With nothing to fetch, the first row still gives the values their shape.
            new_parts = self._read_rows(uncached if uncached.size else np.zeros(1, np.int64))
            self.pass_counter.record_passes(int(indices.size > 0))
            self._cache_rows(new_parts)
            parts += new_parts
        return arrange_rows(parts, indices)

    @functools.cached_property
    def _head(self) -> RowSample | None:
        if self.reader.is_distributed:
            indices = np.arange(min(_HEAD_ROW_COUNT, self.count_rows()))
            parts = self._read_rows(indices)
            return self._make_valid_sample(arrange_rows(parts, indices)) if parts else None
        batches = self.reader.iter_batches(self.encoder.required_columns)
        if (batch := next((batch for batch in batches if batch.row_count), None)) is None:
            return None
        head = next(batch.split_rows(_HEAD_ROW_COUNT))
        encoder = self.encoder._replace(selected_columns=None)
        chunk = next(encoder.iter_chunks(head, self.thread_count))
        indices = batch.first_row + np.arange(chunk.table.row_count)
        values = chunk.gather_rows(indices, self.thread_count)
        if self.encoder.selected_columns is not None:
            values = values._replace(x=values.x[:, self.encoder.selected_columns])
        return self._make_valid_sample(values)

    def _get_any_rows(self) -> RowSample | None:
        return self.get_preview() or self._head

    def select_columns(self, columns: Sequence[int], collect_moments: bool) -> ChunkedSource:
        if self._resident:
            return self._resident.select_columns(columns, collect_moments)
        if outer_columns := self.encoder.selected_columns:
            columns = [outer_columns[column] for column in columns]
        return StreamingSource(
            self.reader,
            self.encoder._replace(selected_columns=columns),
            self.options._replace(collect_moments=collect_moments),
        )
