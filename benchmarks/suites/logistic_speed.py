"""Logistic selection at k = 2000, and logistic fits."""

from collections.abc import Iterator
from functools import partial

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


def run_suite(scale: Scale) -> Iterator[Measurement]:
    for n, p, targets in [
        (5e6, 7, {"iboss": 4, "osmac": 3.5}),
        (5e5, 100, {"iboss": 4, "osmac": 4}),
        (1e6, 50, {"optimal": 15, "directional": 15}),
    ]:
        X, y = iboss.datasets.logistic(
            "mznormal", scale.limit_rows(n), scale.limit_columns(p), seed=0
        )
        for method, target in targets.items():
            call = partial(iboss.select, X, 2000, method=method, y=y, family="binomial", seed=1)
            yield measure_reads(f'{format_shape(X)}, "{method}"', X, call, target)

    for n, p, target in [(5e6, 7, 8), (1e6, 50, 5)]:
        X, y = iboss.datasets.logistic(
            "mznormal", scale.limit_rows(n), scale.limit_columns(p), seed=0
        )
        baseline_seconds = baselines.time_logistic_fits(X, y)
        if baseline_seconds["glum"] is None:
            del baseline_seconds["glum"]
            yield Measurement(f"{format_shape(X)}, glum as a baseline", None)
        fastest = min(baseline_seconds, key=baseline_seconds.__getitem__)
        fit_full = partial(iboss.fit_full, X, y, family="binomial")
        fit_refined = partial(iboss.fit, X, y, family="binomial", refine=True, seed=1)
        yield measure_speedup(
            f"{format_shape(X)}, fit_full against the fastest baseline ({fastest})",
            fit_full,
            baseline_seconds[fastest],
            2,
        )
        yield measure_speedup(
            f"{format_shape(X)}, refine against the same",
            fit_refined,
            baseline_seconds[fastest],
            target,
        )

    for n in (5e6, 2e7):
        setup = f"X, y = iboss.datasets.logistic('mznormal', {scale.limit_rows(n)}, 7, seed=0)"
        statement = "iboss.fit(X, y, family='binomial', refine=True)\n"
        statement += "iboss.fit_full(X, y, family='binomial')"
        yield Measurement(
            f"{n / 1e6:g}e6 x 7, refine and fit_full, extra memory",
            measure_peak_megabytes(setup, statement),
            "MB",
        )
