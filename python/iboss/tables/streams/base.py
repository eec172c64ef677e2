"""The interface of readers whose input can be read only once."""

import contextvars
from abc import abstractmethod
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from iboss.base.progress import open_progress_bar
from iboss.base.types import IndexArray
from iboss.tables.reader import Accumulator, ColumnBatch, ColumnRequest, TableReader
from iboss.tables.streams.origin import RetainedRows
lazy from iboss.tables.streams.spool import CandidateStore


class OneShotReader(TableReader):
    """Spools what it reads, so that it allows any number of passes, unless a pass is direct."""

    is_in_memory = False
    thread_count = 1

    @abstractmethod
    def start_direct_pass(self) -> CandidateStore | None:
        """Make the next pass add its batches to the returned store instead of the spool.

        Afterwards, only the first rows and those that the store has kept can be read. Return None
        if the input is spooled already.
        """

    @abstractmethod
    def retain_rows(self, rows: IndexArray) -> RetainedRows:
        """Return `rows` in a form that outlives the spool."""

    def is_empty(self) -> bool:
        """Return whether the input has no rows. This reads up to the first one."""
        return not any(batch.row_count for batch in self.iter_head_batches([], 1))

    def reduce[Reduction: Accumulator[ColumnBatch]](
        self,
        requests: Sequence[ColumnRequest],
        accumulator: Reduction,
        progress: bool | None,
        rows: IndexArray | None = None,
    ) -> Reduction:
        """Accumulate on another thread, since the producer may be bound to the calling one."""
        if self.thread_count == 1:
            return super().reduce(requests, accumulator, progress, rows)
        context = contextvars.copy_context()
        futures: list[Future[None]] = []
        with (
            open_progress_bar("Reading", progress) as report_progress,
            ThreadPoolExecutor(1, "iboss-scanner") as executor,
        ):
            for batch in self.iter_batches(requests, rows):
                if len(futures) > 1:
                    futures.pop(0).result()
                futures.append(executor.submit(context.run, accumulator.add, batch))
                report_progress(batch.fraction_read)
            for future in futures:
                future.result()
        return accumulator
