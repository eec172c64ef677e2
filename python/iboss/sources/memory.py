"""Sources whose chunks are all in memory, or mapped into it."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from iboss import _core
from iboss.base.progress import is_progress_shown, open_progress_bar
from iboss.base.resources import check_memory
from iboss.base.types import IndexArray
from iboss.sources.chunked import ChunkedSource
from iboss.sources.chunks import Chunk
from iboss.sources.locator import CellLocator
from iboss.sources.row_values import RowValues, gather_rows
from iboss.sources.source import SourceOptions
from iboss.tables import Accumulator

CELLS_PER_PROGRESS_STEP = 1 << 27


class MemorySource(ChunkedSource):
    """With `has_row_subsets`, the chunks already exclude the rows that have a missing value."""

    is_in_memory = True

    def __init__(
        self,
        chunks: Sequence[Chunk],
        covariate_names: Sequence[str],
        options: SourceOptions,
        locator: CellLocator,
        has_row_subsets: bool = False,
    ) -> None:
        self.chunks, self.tables = chunks, [chunk.table for chunk in chunks]
        self.has_row_subsets = has_row_subsets
        row_count = sum([table.row_count for table in self.tables])
        super().__init__(covariate_names, row_count, options, locator)

    @property
    def first_row(self) -> int:  # type: ignore[override]
        return self.tables[0].first_row

    def iter_chunks(self) -> Iterable[Chunk]:
        return self.chunks

    def get_resident_chunks(self) -> Sequence[Chunk]:
        return self.chunks

    def _reduce_chunks[A: Accumulator[Chunk]](
        self, accumulator: A, indices: IndexArray | None
    ) -> A:
        for chunk in self.chunks:
            accumulator.add(chunk)
        return accumulator

    def _run_scans(self, scans: Sequence[_core.Scan]) -> int:
        try:
            if (
                self.count_rows() * self.covariate_count > 8 * CELLS_PER_PROGRESS_STEP
                and not self.has_row_subsets
                and is_progress_shown(self.options.context.progress)
            ):
                return self._run_scans_with_progress(scans)
            return _core.run_pass(self.tables, scans, self.thread_count)
        except _core.InvalidCellError as error:
            raise self.locator.make_error(error) from None

    def _run_scans_with_progress(self, scans: Sequence[_core.Scan]) -> int:
        step, usable_count = max(CELLS_PER_PROGRESS_STEP // self.covariate_count, 1), 0
        with open_progress_bar("Reading", self.options.context.progress) as report_progress:
            for table in self.tables:
                bounds = [*range(0, table.row_count, step), table.row_count]
                for begin, end in itertools.pairwise(bounds):
                    part = table.slice_rows(begin, end)
                    usable_count += _core.run_pass([part], scans, self.thread_count)
                    report_progress((table.first_row + end - self.first_row) / self.count_rows())
        return usable_count

    def fetch_values(self, indices: IndexArray) -> RowValues:
        return gather_rows(self.tables, indices, self.thread_count)

    def select_columns(self, columns: Sequence[int], collect_moments: bool) -> MemorySource:
        if self.has_row_subsets or self._usable_row_count == self.count_rows():
            chunks = [Chunk(each.table.with_columns(columns), each.strata) for each in self.chunks]
        else:
            try:
                chunks = [
                    chunk.select_columns(columns, self.covariate_count, self.thread_count)
                    for chunk in self.chunks
                ]
            except _core.InvalidCellError as error:
                raise self.locator.make_error(error) from None
        names = [self.covariate_names[column] for column in columns]
        options = self.options._replace(collect_moments=collect_moments)
        return MemorySource(chunks, names, options, self.locator, has_row_subsets=True)


def iter_blocks(source: ChunkedSource, block_ends: Sequence[int]) -> Iterator[MemorySource]:
    """Yield consecutive blocks of rows, in one pass that holds one block at a time."""
    if not source.is_in_memory:
        size = 8 * block_ends[0] * source.covariate_count
        check_memory(size, f"a block of {block_ends[0]:,} rows")
    block_index, chunks = 0, []
    for chunk in source.iter_chunks():
        first_row, begin = chunk.table.first_row, 0
        while begin < chunk.table.row_count:
            end = min(block_ends[block_index] - first_row, chunk.table.row_count)
            chunks.append(Chunk(chunk.table.slice_rows(begin, end)))
            begin = end
            if first_row + end == block_ends[block_index]:
                options = source.options.for_subtask(source.options.collect_moments)
                yield MemorySource(chunks, source.covariate_names, options, source.locator)
                block_index, chunks = block_index + 1, []
