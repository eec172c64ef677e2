"""Measure iboss against its targets: python benchmarks/run.py [--quick] [suite ...]

Each suite is a module in suites/ whose `run_suite(scale)` yields a `Measurement` per case. Cases
that need glum or entiny are skipped until benchmarks/create-baseline-environment has run.
"""

import argparse
import importlib
import os
import pkgutil
import sys
from pathlib import Path

from timing import enable_quick_timing
lazy import harness  # loads NumPy, which must see the environment that `main` sets

BENCHMARK_DIRECTORY = Path(__file__).resolve().parent
SUITES = [module.name for module in pkgutil.iter_modules([str(BENCHMARK_DIRECTORY / "suites")])]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="*", choices=SUITES, help="the default is all")
    parser.add_argument("--quick", action="store_true", help="smoke test on small inputs")
    options = parser.parse_args()
    if options.quick:
        enable_quick_timing()

    # These would restrict the baselines' BLAS to a slower kernel.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    sys.path.append(str(BENCHMARK_DIRECTORY.parent / "tests"))  # for the reference implementations

    print(harness.describe_platform())
    for suite in options.suites or SUITES:
        print(f"\n### {suite}\n\n| Case | Measured | Target | |\n|---|---|---|---|")
        module = importlib.import_module(f"suites.{suite}")
        for measurement in module.run_suite(harness.Scale(options.quick)):
            print(measurement.format_row(show_status=not options.quick), flush=True)


if __name__ == "__main__":
    main()
