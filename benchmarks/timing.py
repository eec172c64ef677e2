"""Wall-clock timing. It does not import iboss, so that the baseline environment can use it."""

import os
import time
from collections.abc import Callable

_QUICK_VARIABLE = "IBOSS_BENCHMARK_QUICK"  # an environment variable, so subprocesses inherit it


def enable_quick_timing() -> None:
    """Make `measure_seconds` time a single call."""
    os.environ[_QUICK_VARIABLE] = "1"


def measure_seconds(
    function: Callable[[], object],
    budget_seconds: float = 1.0,
    max_repeats: int = 15,
    delay_seconds: float = 0.15,
) -> float:
    """Return the minimum duration of as many calls as fit in `budget_seconds`.

    There are three calls at least, unless fewer take four times the budget.
    """
    if _QUICK_VARIABLE in os.environ:
        max_repeats, delay_seconds = 1, 0
    time.sleep(delay_seconds)  # lets the previous library's threads stop spin-waiting
    durations: list[float] = []
    while len(durations) < max_repeats and (
        sum(durations) < budget_seconds * (4 if len(durations) < 3 else 1)
    ):
        start = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start)
    return min(durations)
