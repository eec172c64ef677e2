"""The extreme rows of every stratum, from one search in the core."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from iboss import _core
from iboss.base.types import IndexArray
from iboss.methods.extremes import MAX_TOTAL_DEPTH
from iboss.methods.method import SelectionRequest, StratumShares
from iboss.sources import ChunkedSource
from iboss.sources.chunks import Chunk, RowGroups

_BYTES_PER_DEPTH = 64  # two entries, in the scan and in a copy that merges into it
_MAX_LOADED_BYTES = 256 << 20


def _group_chunk(chunk: Chunk, columns: Sequence[int] | None) -> tuple[_core.TableView, RowGroups]:
    return chunk.table if columns is None else chunk.table.with_columns(columns), chunk.groups


@dataclass
class _SearchAccumulator:
    search: _core.StratifiedTailSearch
    columns: Sequence[int] | None
    thread_count: int

    def add(self, chunk: Chunk) -> None:
        self.search.update([_group_chunk(chunk, self.columns)], self.thread_count)

    def merge(self, other: Self) -> None:
        self.search.merge(other.search)


def _count_loadable_rows(column_count: int, shares: StratumShares) -> int:
    """Return the number of rows that take about the memory of the tails in a pass over a stream.

    The tails of small strata keep most of their rows several times, so loading is then faster.
    """
    depth = 2 * column_count * (int(shares.quotas.sum()) + 16 * len(shares.quotas))
    return min(_BYTES_PER_DEPTH * depth, _MAX_LOADED_BYTES) // (8 * column_count + 16)


def find_stratum_extremes(
    request: SelectionRequest, shares: StratumShares, exclusive: bool, ties_by_position: bool
) -> IndexArray:
    """Return the rows that `ExtremeRowSearch` finds in each stratum alone, stratum by stratum."""
    source, columns = request.source, shares.varying_columns
    assert isinstance(source, ChunkedSource)
    column_count = source.covariate_count if columns is None else len(columns)
    chunks = source.get_resident_chunks()
    if chunks is None and source.count_rows() <= _count_loadable_rows(column_count, shares):
        chunks = list(source.iter_chunks())
    search = _core.StratifiedTailSearch(
        column_count,
        request.tie_seed,
        ties_by_position,
        exclusive,
        chunks is not None,
        MAX_TOTAL_DEPTH,
        shares.codes,
        shares.quotas,
        shares.row_counts,
        request.keep,
        shares.kept_codes,
    )
    if chunks is not None:
        # Each stratum is finished while its rows are in the cache.
        search.search_tables([_group_chunk(each, columns) for each in chunks], source.thread_count)
        source.pass_counter.record_passes()
    while not search.is_finished:
        accumulator = _SearchAccumulator(search, columns, source.batch_thread_count)
        search = source.reduce_chunks(accumulator).search
        search.finish_pass(source.thread_count)
        source.pass_counter.record_passes()
    return search.get_rows()
