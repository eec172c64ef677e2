"""Coverage of the default 95% intervals, for the coefficient where it is lowest."""

from collections.abc import Iterator

from harness import Measurement, Scale
from reference.coverage import CLUSTER_CASES, FAMILIES, ROW_CASES, measure_coverage

_METHODS = ("uniform", "iboss", "optimal")


def _measure_case(
    case: str, family: str, row_count: int, count: int, **arguments: object
) -> Iterator[Measurement]:
    coverage = 100 * measure_coverage(case, family, row_count, count, **arguments)
    options = "".join(f", {name}={value}" for name, value in arguments.items())
    label = f"{family}, {case}, n={row_count}{options}"
    yield Measurement(f"{label}, lowest", coverage.min(), "%", at_least=92)
    if case in ("true model", "50 clusters"):
        yield Measurement(f"{label}, mean", coverage.mean(), "%", at_most=97)


def run_suite(scale: Scale) -> Iterator[Measurement]:
    count = scale.limit_repeats(1000)
    for family in FAMILIES:
        for case in ROW_CASES:
            for row_count in (50, 200, 2000):
                yield from _measure_case(case, family, row_count, count)
            yield from _measure_case(case, family, 5000, count, k=500, refine=True)
            for method in _METHODS:
                yield from _measure_case(case, family, 5000, count, k=200, method=method)
        for case in CLUSTER_CASES:
            yield from _measure_case(case, family, 2000, count)
