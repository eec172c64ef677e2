"""Values of candidate rows, kept during a pass so that fetching them needs no other pass."""

from collections.abc import Callable

from iboss.base.types import IndexArray
from iboss.sources.row_values import RowValues, concatenate_rows

MIN_BYTES_TO_PRUNE = 4 << 20
MAX_CACHE_BYTES = 32 << 20


class RowCache:
    """A cache limited by `MAX_CACHE_BYTES`. `fetch_rows` reads evicted rows from the source."""

    def __init__(self) -> None:
        self.parts: list[RowValues] = []
        self.is_disabled = False
        self._size = self._size_after_pruning = 0

    def add_rows(self, *parts: RowValues) -> None:
        self.parts += [part for part in parts if part.indices.size]
        self._size += sum(part.nbytes for part in parts)

    def prune_rows(self, get_candidates: Callable[[], IndexArray]) -> None:
        """Once the size has doubled, keep only the rows that are still candidates."""
        if self._size < max(2 * self._size_after_pruning, MIN_BYTES_TO_PRUNE):
            return
        candidates = concatenate_rows(self.parts).filter_rows(get_candidates())
        self.is_disabled = candidates.nbytes > MAX_CACHE_BYTES
        self.parts = [] if self.is_disabled else [candidates]
        self._size = self._size_after_pruning = 0 if self.is_disabled else candidates.nbytes

    def evict_oldest(self) -> None:
        while self._size > 2 * MAX_CACHE_BYTES:
            self._size -= self.parts.pop(0).nbytes
