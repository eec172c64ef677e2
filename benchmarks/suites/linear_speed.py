"""The linear selectors other than IBOSS, and the linear fits, at k = 1000."""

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
from reference import selection
from timing import measure_seconds

MAX_READS = {
    "iboss-t": 2.5,
    "oss": 4,
    "valg1": 6,
    "alg1": 9,
    "leverage": 4,
    "top-leverage": 8,
    "optimal": 5,
}


def run_suite(scale: Scale) -> Iterator[Measurement]:
    for n, p in [(1e6, 50), (1e7, 5), (2e5, 500)]:
        X = iboss.datasets.covariates("normal", scale.limit_rows(n), scale.limit_columns(p), seed=0)
        for method, target in MAX_READS.items():
            call = partial(iboss.select, X, 1000, method=method, seed=1)
            yield measure_reads(
                f'{format_shape(X)}, "{method}"', X, call, target if p == 50 else None
            )

    X = iboss.datasets.covariates("normal", 1000, 7, seed=0)
    valg1 = iboss.methods.Exchange("best", candidates=60)
    reference_seconds = measure_seconds(
        lambda: selection.select_by_exchange(X, selection.select_oss(X, 56), "best", 60, 1)
    )
    select_rows = partial(iboss.select, X, 56, method=valg1)
    yield measure_speedup(
        "1e3 x 7, k = 56, K = 60, VAlg1 against the NumPy reference",
        select_rows,
        reference_seconds,
        200,
    )

    n = scale.limit_rows(1e6)
    for method in ("oss", "optimal"):
        setup = f"X = np.random.default_rng(0).standard_normal(({n}, 50))"
        bytes_per_row = (
            measure_peak_megabytes(setup, f"iboss.select(X, 1000, method={method!r})") * 1e6 / n
        )
        yield Measurement(
            f'1e6 x 50, "{method}", extra memory', bytes_per_row, "bytes per row", at_most=64
        )

    for n, p in [(1e6, 50), (5e5, 500)]:
        X, y = iboss.datasets.linear("normal", scale.limit_rows(n), scale.limit_columns(p), seed=0)
        fit, label, is_wide = partial(iboss.fit, X, y, seed=1), format_shape(X), p == 500
        call = partial(fit, 1000, method="iboss", check=False)
        yield measure_reads(f'{label}, fit "iboss", no check', X, call, 3 if is_wide else 1.6)
        yield measure_reads(
            f"{label}, default fit" if is_wide else f"{label}, fit with k = 1000",
            X,
            fit if is_wide else partial(fit, 1000),
            None if is_wide else 3,
        )
        numpy_seconds = measure_seconds(partial(baselines.solve_normal_equations, X, y))
        fit_full, fit_refined = partial(iboss.fit_full, X, y), partial(fit, refine=True)
        yield measure_speedup(
            f"{label}, fit_full against normal equations",
            fit_full,
            numpy_seconds,
            None if is_wide else 1,
        )
        yield measure_speedup(
            f"{label}, refine against normal equations",
            fit_refined,
            numpy_seconds,
            2 if is_wide else None,
        )
