"""A progress bar on standard error, shown only for long operations."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

lazy import click

PROGRESS_DELAY_SECONDS = 1.5
_STEP_COUNT = 1000


def is_progress_shown(progress: bool | None) -> bool:
    return bool(sys.stderr and sys.stderr.isatty()) if progress is None else progress


@contextlib.contextmanager
def open_progress_bar(label: str, progress: bool | None) -> Iterator[Callable[[float], None]]:
    """Yield a callback that takes the completed fraction of the operation."""
    start_time = time.monotonic()
    bar = None
    with contextlib.ExitStack() as stack:

        def report_progress(fraction: float) -> None:
            nonlocal bar
            is_due = time.monotonic() - start_time >= PROGRESS_DELAY_SECONDS
            if bar is None and is_due and is_progress_shown(progress):
                bar = stack.enter_context(
                    click.progressbar(length=_STEP_COUNT, label=label, file=sys.stderr)
                )
            if bar is not None:
                bar.update(int(fraction * _STEP_COUNT) - bar.pos)

        yield report_progress
