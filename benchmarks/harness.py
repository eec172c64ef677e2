"""Measurements and their targets. Every speed target is a ratio within one run."""

import os
import platform
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

import iboss
from timing import measure_seconds


@dataclass(frozen=True)
class Scale:
    """The sizes of a run: as requested, or capped if `quick`."""

    quick: bool

    def limit_rows(self, row_count: float) -> int:
        return int(min(row_count, 12_000) if self.quick else row_count)

    def limit_columns(self, column_count: int) -> int:
        return min(column_count, 10) if self.quick else column_count

    def limit_repeats(self, repeat_count: int) -> int:
        return 2 if self.quick else repeat_count


@dataclass(frozen=True)
class Measurement:
    """One row of a report. A `value` of None means that the case was skipped."""

    case: str
    value: float | None
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    def format_row(self, show_status: bool) -> str:
        bounds = [("≥", self.at_least), ("≤", self.at_most)]
        target = ", ".join(f"{sign} {bound:g}" for sign, bound in bounds if bound is not None)
        if self.value is None:
            return f"| {self.case} | | {target} | skipped |"
        lower = -np.inf if self.at_least is None else self.at_least
        upper = np.inf if self.at_most is None else self.at_most
        status = ""
        if target and show_status:
            status = "met" if lower <= self.value <= upper else "MISSED"
        digit_count = 4 if 0.98 < self.value < 1 else 3
        value = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:.{digit_count}g}"
        return f"| {self.case} | {value} {self.unit} | {target} | {status} |"


def measure_reads(
    case: str, X: np.ndarray, function: Callable[[], object], at_most: float | None = None
) -> Measurement:
    """Time `function` in units of `X.max()`."""
    ratio = measure_seconds(function) / measure_seconds(X.max, max_repeats=7)
    return Measurement(case, ratio, "reads", at_most)


def measure_speedup(
    case: str,
    function: Callable[[], object],
    baseline_seconds: float | None,
    at_least: float | None = None,
) -> Measurement:
    """Divide `baseline_seconds` by the time of `function`, or skip the case if it is None."""
    speedup = None if baseline_seconds is None else baseline_seconds / measure_seconds(function)
    return Measurement(case, speedup, "x", at_least=at_least)


_MEMORY_SCRIPT = """
import re, numpy as np, iboss
def read_kilobytes(field):
    return int(re.search(field + r":\\s+(\\d+)", open("/proc/self/status").read())[1])
{setup}
open("/proc/self/clear_refs", "w").write("5")
initial = read_kilobytes("VmRSS")
{statement}
print(read_kilobytes("VmHWM"), initial)
"""


def measure_peak_megabytes(setup: str, statement: str, *, subtract_setup: bool = True) -> float:
    """Return the peak resident memory of `statement` in a subprocess. NaN except on Linux."""
    if sys.platform != "linux":
        return np.nan
    script = _MEMORY_SCRIPT.format(setup=setup, statement=statement)
    output = subprocess.check_output([sys.executable, "-c", script])
    peak, initial = map(int, output.split()[-2:])  # after any progress bar of a library
    return (peak - subtract_setup * initial) * 1024 / 1e6


def format_shape(X: np.ndarray) -> str:
    return f"{X.shape[0]:.0e} x {X.shape[1]}".replace("e+0", "e")


def describe_platform() -> str:
    return (
        f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, "
        f"NumPy {np.__version__}, {iboss.build_info()}"
    )
