"""Quantile regression: the speed of the exact fit, and the quality of a fit on 2000 rows.

The comparison with quantreg needs an `Rscript` on PATH that has that package.
"""

import shutil
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

import iboss
from harness import Measurement, Scale, format_shape, measure_reads, measure_speedup
from iboss.families import Quantile
from reference import tables
from reference.quantile import compute_check_loss

_QUANTILES = (0.5, 0.9)
_QUANTREG_SCRIPT = """
if (!requireNamespace("quantreg", quietly = TRUE)) quit()
arguments <- commandArgs(trailingOnly = TRUE)
values <- readBin(arguments[1], "double", file.size(arguments[1]) / 8)
table <- matrix(values, as.integer(arguments[2]))
y <- table[, 1]
table[, 1] <- 1
set.seed(0)
fit <- function() suppressWarnings(quantreg::rq.fit.pfn(table, y, as.numeric(arguments[3])))
cat(min(replicate(3, system.time(fit())[["elapsed"]])))
"""


def _time_quantreg(X: np.ndarray, y: np.ndarray, quantile: float) -> float | None:
    """Return the seconds of `rq.fit.pfn`, which computes no errors, or None if it is absent."""
    if (program := shutil.which("Rscript")) is None:
        return None
    with tempfile.TemporaryDirectory() as directory:
        np.vstack([y, X.T]).tofile(path := Path(directory, "table"))
        (script := Path(directory, "time.R")).write_text(_QUANTREG_SCRIPT)
        output = subprocess.check_output([program, script, path, str(len(y)), str(quantile)])
    return float(output) if output else None


def _measure_speed(scale: Scale) -> Iterator[Measurement]:
    X, y = iboss.datasets.linear("normal", scale.limit_rows(1e6), 10, seed=0)
    for quantile in _QUANTILES:
        case = f"{format_shape(X)}, quantile {quantile}"
        call = partial(iboss.fit, X, y, family=Quantile(quantile))
        yield measure_reads(case, X, call, 70)
        yield measure_speedup(f"{case}, against pfn", call, _time_quantreg(X, y, quantile), 4)
        yield Measurement(f"{case}, passes", call().passes)


def _measure_quality(
    name: str, X: np.ndarray, y: np.ndarray, quantile: float, seeds: range, has_target: bool
) -> Iterator[Measurement]:
    """Compare fits on 2000 rows with the fit of all rows: median excess loss, and coverage."""
    family, case = Quantile(quantile), f"{name}, quantile {quantile}"
    full_fit = iboss.fit_full(X, y, family=family)

    def fit_hybrid(seed: int) -> iboss.Fit:
        return iboss.fit(X, y, 2000, family=family, seed=seed, check=False)

    def fit_uniform(seed: int) -> iboss.Fit:
        rows = iboss.select(X, 2000, method="uniform", seed=seed).indices
        with warnings.catch_warnings(action="ignore", category=iboss.CollinearityWarning):
            return iboss.fit_full(X[rows], y[rows], family=family)  # it may omit a rare level

    def fit_each_seed(function: Callable[[int], iboss.Fit]) -> tuple[list[iboss.Fit], float]:
        fits = [function(seed) for seed in seeds]
        losses = [compute_check_loss(y - fit.predict(X), quantile) for fit in fits]
        return fits, 2 * float(np.median(losses)) / full_fit.deviance - 1

    (fits, excess), (_, uniform_excess) = fit_each_seed(fit_hybrid), fit_each_seed(fit_uniform)
    intervals = np.array([fit.conf_int() for fit in fits])
    is_covered = (intervals[..., 0] <= full_fit.params) & (full_fit.params <= intervals[..., 1])
    yield Measurement(f"{case}, excess loss", 100 * excess, "%")
    ratio, max_ratio = excess / uniform_excess, 0.7 if has_target else None
    yield Measurement(f"{case}, excess loss over uniform's", ratio, at_most=max_ratio)
    min_coverage = 92 if has_target else None
    yield Measurement(f"{case}, coverage", 100 * is_covered.mean(), "%", at_least=min_coverage)


def run_suite(scale: Scale) -> Iterator[Measurement]:
    yield from _measure_speed(scale)
    seeds = range(scale.limit_repeats(300))  # the ratio of two medians of 60 varies by 10%
    for name in ("lognormal", "t2"):
        X, y = iboss.datasets.linear(name, scale.limit_rows(2e5), 10, seed=0)
        for quantile in _QUANTILES:
            yield from _measure_quality(name, X, y, quantile, seeds, has_target=True)
    if not tables.DATA_DIRECTORY.is_dir():
        yield Measurement("flights", None)
        return
    X, y = tables.load_table("flights")
    rows = slice(None, None, len(y) // scale.limit_rows(len(y)))
    for quantile in _QUANTILES:
        yield from _measure_quality("flights", X[rows], y[rows], quantile, seeds, has_target=False)
