"""The execution settings and the pass count of one call."""

from dataclasses import dataclass

from iboss.base.resources import resolve_thread_count
from iboss.base.validation import check_bool


@dataclass(slots=True)
class PassCounter:
    """The number of times that a call has read all of its data."""

    count: int = 0

    def record_passes(self, count: int = 1) -> None:
        self.count += count


class ExecutionContext:
    """The validated `threads` and `progress` arguments, shared by every source of one call."""

    __slots__ = ("has_explicit_thread_count", "pass_counter", "progress", "thread_count")

    def __init__(self, threads: int | None = None, progress: bool | None = None) -> None:
        self.progress = None if progress is None else check_bool("progress", progress)
        self.thread_count = resolve_thread_count(threads)
        self.has_explicit_thread_count = threads is not None
        self.pass_counter = PassCounter()

    def copy_for_subtask(self) -> ExecutionContext:
        """Return a context for work on a subset of the rows: no progress bar, its own counter."""
        context = object.__new__(ExecutionContext)
        context.thread_count = self.thread_count
        context.has_explicit_thread_count = self.has_explicit_thread_count
        context.progress, context.pass_counter = False, PassCounter()
        return context

    def get_batch_thread_count(self, *, is_in_memory: bool, is_distributed: bool) -> int:
        """Return the threads for one batch. Dask's other tasks, or a file decoder, use the rest."""
        if is_distributed:
            return self.thread_count if self.has_explicit_thread_count else 1
        return self.thread_count if is_in_memory else max(self.thread_count // 2, 1)
