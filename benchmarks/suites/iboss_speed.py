"""IBOSS selection, at k = 1000 unless stated."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

import baselines
import iboss
from harness import (
    Measurement,
    Scale,
    format_shape,
    measure_peak_megabytes,
    measure_reads,
    measure_speedup,
)
from iboss.datasets import covariates, linear
from timing import measure_seconds


def _measure_select(case: str, X: np.ndarray, at_most: float | None, k: int = 1000) -> Measurement:
    return measure_reads(f"{format_shape(X)}, {case}", X, partial(iboss.select, X, k), at_most)


def _measure_small_calls(scale: Scale) -> Iterator[Measurement]:
    """Each timing cycles over different matrices, whose branches the processor cannot memorize."""
    cases = [linear("normal", 1000, 5, seed=seed) for seed in range(scale.limit_repeats(200))]
    frames = [pd.DataFrame(X, columns=list("abcde")) for X, _ in cases]

    def time_cases(function: Callable[[np.ndarray, np.ndarray], object]) -> float:
        return measure_seconds(lambda: [function(X, y) for X, y in cases])

    seconds = time_cases(lambda X, _: iboss.select(X, 50))
    speedup = time_cases(lambda X, _: baselines.select_iboss_numpy(X, 50)) / seconds
    yield Measurement("1e3 x 5, k = 50, against NumPy", speedup, "x", at_least=2)
    ratio = measure_seconds(lambda: [iboss.select(frame, 50) for frame in frames]) / seconds
    yield Measurement("1e3 x 5, k = 50, a pandas frame over the array", ratio, "x", at_most=3)
    with warnings.catch_warnings(action="ignore", category=iboss.MisfitWarning):
        seconds = time_cases(lambda X, y: iboss.fit(X, y, 50, method="iboss"))
    ones = np.ones(1000)
    ratio = seconds / time_cases(lambda X, y: np.linalg.lstsq(np.column_stack([ones, X]), y))
    yield Measurement("1e3 x 5, k = 50, fit over lstsq on all rows", ratio, "x", at_most=4)


def _measure_strata(scale: Scale) -> Iterator[Measurement]:
    X, rng = covariates("normal", scale.limit_rows(2e6), 10, seed=2), np.random.default_rng(2)
    stratum_count, k = len(X) // 400, len(X) // 20
    codes = rng.integers(0, stratum_count, len(X))
    labels = np.array([f"zone {code}" for code in range(stratum_count)])
    frame = pd.DataFrame(X).assign(zone=pd.Categorical.from_codes(codes, labels))
    for case, data, by in [
        ("integers", X, codes),
        ("sorted", X, np.sort(codes)),
        ("skewed sizes", X, (stratum_count * rng.random(len(X)) ** 4).astype(int)),
        ("strings", X, labels[codes]),
        ("a frame's categorical column", frame, "zone"),
    ]:
        title = f"{format_shape(X)}, k = {k:,}, {stratum_count} strata: {case}"
        yield measure_reads(title, X, partial(iboss.select, data, k, by=by), at_most=25)


def run_suite(scale: Scale) -> Iterator[Measurement]:
    for n, p in [(1e6, 50), (5e5, 500), (1e7, 10)]:
        X = covariates("normal", scale.limit_rows(n), scale.limit_columns(p), seed=0)
        for dtype in ("float64", "float32"):
            for order in "CF":
                yield _measure_select(f"{dtype}, {order} order", np.asarray(X, dtype, order), 1.25)

    X = covariates("normal", scale.limit_rows(1e6), scale.limit_columns(50), seed=1)
    yield _measure_select("multivariate t2", covariates("t2", *X.shape, seed=1), 2.5)
    yield _measure_select("sorted columns", np.sort(X, axis=0), 2.5)
    yield _measure_select("trending columns", X + np.linspace(0, 20, len(X))[:, None], 2.5)
    yield _measure_select(
        "half the columns binary", np.where(np.arange(X.shape[1]) % 2, X, X > 0), 2.5
    )
    yield _measure_select("k = 10,000", X, 2.5, k=10_000)
    yield _measure_select("int64", (1000 * X).astype(np.int64), None)

    select_rows = partial(iboss.select, X, 1000)
    yield measure_speedup(
        f"{format_shape(X)}, against NumPy",
        select_rows,
        measure_seconds(lambda: baselines.select_iboss_numpy(X, 1000)),
        2,
    )
    yield measure_speedup(
        f"{format_shape(X)}, against entiny",
        select_rows,
        baselines.time_entiny(X, 1000, X.shape[1]),
        2,
    )

    yield from _measure_small_calls(scale)
    yield from _measure_strata(scale)

    for n in (1e7, 4e7):
        setup = f"X = np.random.default_rng(0).random(({scale.limit_rows(n)}, 10))"
        extra_megabytes = measure_peak_megabytes(setup, "iboss.select(X, 1000)")
        yield Measurement(f"{n / 1e7:g}e7 x 10, extra memory", extra_megabytes, "MB", at_most=20)
