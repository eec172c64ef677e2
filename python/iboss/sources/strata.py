"""Each stratum as a source of its own, with passes that are shared among strata."""

import itertools
from collections.abc import Callable, Mapping, Sequence

from greenlet import getcurrent, greenlet

from iboss import _core
from iboss.base.types import IndexArray
from iboss.sources.chunked import ChunkedSource
from iboss.sources.source import DataSource, RowSample

# The scans of this many strata are in memory at once.
_MAX_CONCURRENT_STRATA = 256


class StratumSource(DataSource):
    """The rows of one stratum, which keep their indices in `parent`."""

    def __init__(
        self,
        parent: ChunkedSource,
        code: int,
        row_count: int,
        collect_moments: bool,
        request_pass: Callable[[Sequence[_core.Scan]], None],
    ) -> None:
        options = parent.options.for_subtask(collect_moments)
        super().__init__(parent.covariate_names, row_count, options)
        self.parent, self.code, self._request_pass = parent, code, request_pass
        self._usable_row_count = row_count

    def _run_scans(self, scans: Sequence[_core.Scan]) -> int:
        self._request_pass(scans)
        return self.count_rows()

    def fetch_rows(self, indices: IndexArray) -> RowSample:
        return self.parent.fetch_rows(indices)


def map_strata[T](
    function: Callable[[StratumSource], T],
    parent: ChunkedSource,
    row_counts: Mapping[int, int],
    collect_moments: bool,
) -> list[T]:
    """Return `function` of each stratum in `row_counts`, in order.

    Each call is a coroutine that is suspended when it requests a pass. Once all are suspended or
    finished, one pass over `parent` runs the scans of all of them.
    """
    scheduler = getcurrent()
    results: dict[int, T] = {}
    pending_scans: dict[int | None, Sequence[_core.Scan]] = {}

    def run_stratum(code: int) -> None:
        def request_pass(scans: Sequence[_core.Scan]) -> None:
            pending_scans[code] = scans
            scheduler.switch()

        stratum = StratumSource(parent, code, row_counts[code], collect_moments, request_pass)
        results[code] = function(stratum)

    for codes in itertools.batched(row_counts, _MAX_CONCURRENT_STRATA, strict=False):
        coroutines = [greenlet(run_stratum) for _ in codes]
        try:
            for coroutine, code in zip(coroutines, codes, strict=True):
                coroutine.switch(code)
            while pending_scans:
                parent.run_stratum_pass(pending_scans)
                pending_scans.clear()
                for coroutine in filter(None, coroutines):
                    coroutine.switch()
        finally:
            # A suspended coroutine is never garbage-collected, so unwind each after an error.
            for coroutine in filter(None, coroutines):
                coroutine.throw()
    return [results[code] for code in row_counts]
