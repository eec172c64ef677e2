"""Time public calls on this iboss and on another version.

Usage: python benchmarks/compare_release.py [--quick] OTHER_DIRECTORY [PATTERN ...]

OTHER_DIRECTORY contains the other `iboss` package, as after `pip install --no-deps --target`. Two
persistent workers alternate, so that both versions see the same system load. A ratio above 1 means
that this version is slower. Patterns are regular expressions that select cases by name. The
cases with 2000 columns take minutes, so they run only if a pattern selects them, as "wide" does.
Their target is against version 0.2.0.
"""

import argparse
import compileall
import importlib.util
import json
import os
import re
import shutil
import site
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

lazy import dask.array as da
lazy import numpy as np
lazy import pandas as pd
lazy import pyarrow as pa
lazy from pyarrow import csv, parquet

lazy import iboss

MAX_RATIO = 1.05
WIDE_PREFIX, MAX_WIDE_RATIO = "wide", 1 / 3
MAX_CASE_SECONDS = 60  # after which a case ends with fewer than MIN_ROUNDS
MIN_ROUNDS, MAX_ROUNDS = 3, 25
CASE_BUDGET_SECONDS = 1.0
# A case above MAX_RATIO gets this many budgets, since noise can only lengthen a time.
SLOW_CASE_BUDGET_FACTOR = 2
MIN_ROUND_SECONDS = 0.01
# Idle OpenMP threads spin-wait briefly, and would take the other worker's cores.
SWITCH_DELAY_SECONDS = 0.02

type Cases = dict[str, Callable[[], object]]


def write_inputs(directory: Path, row_count: int) -> None:
    rng = np.random.default_rng(0)
    X = rng.standard_normal((row_count, 50))
    predictor = 0.1 * X.sum(axis=1)
    y = predictor + rng.standard_normal(row_count)
    labels = (predictor + rng.logistic(size=row_count) > 0).astype(float)
    np.savez(directory / "arrays.npz", X=X, y=y, labels=labels)
    table = pa.table({f"x{index}": X[:, index].round(6) for index in range(10)} | {"y": y})
    parquet.write_table(table, directory / "table.parquet")
    csv.write_csv(table[: row_count // 4], directory / "table.csv")


def build_array_cases(X: np.ndarray, y: np.ndarray, labels: np.ndarray, k: int) -> Cases:
    select = partial(iboss.select, X, k, seed=1)
    fit = partial(iboss.fit, X, y, k, seed=1)
    fit_logistic = partial(iboss.fit, X, labels, 2 * k, family="binomial", seed=1)
    cases = {
        f"select {method}": partial(select, method=method)
        for method in (
            *("iboss", "iboss-union", "iboss-t", "oss", "alg1", "valg1", "top-leverage"),
            *("optimal", "directional", "uniform", "leverage"),
        )
    }
    cases |= {
        f"select {method}": partial(select, method=method, y=y)
        for method in ("osmac", "osmac-mmse", "hybrid")
    }
    cases |= {
        "select by strata": partial(select, by=np.arange(len(X)) % 4),
        "fit": fit,
        "fit iboss": partial(fit, method="iboss"),
        "fit refine": partial(fit, refine=True),
        "fit_full": partial(iboss.fit_full, X, y),
        "logistic fit": fit_logistic,
        "logistic fit iboss": partial(fit_logistic, method="iboss"),
        "logistic fit refine": partial(fit_logistic, refine=True),
        "logistic fit_full": partial(iboss.fit_full, X, labels, family="binomial"),
        "fit_lasso": partial(iboss.fit_lasso, X, y, k, seed=1),
    }
    return {f"{len(X):,} x {X.shape[1]}, {name}": call for name, call in cases.items()}


def build_wide_cases(row_count: int, column_count: int) -> Cases:
    create_data = cache(
        partial(iboss.datasets.covariates, "normal", row_count, column_count, seed=0)
    )

    def select_rows(method: str) -> object:
        return iboss.select(create_data(), 2 * column_count, method=method, seed=1)

    label = f"{WIDE_PREFIX}, {row_count:,} x {column_count}"
    return {
        f"{label}, select {method}": partial(select_rows, method)
        for method in ("alg1", "valg1", "optimal")
    }


def build_cases(directory: Path, package_parent: str) -> Cases:
    with np.load(directory / "arrays.npz") as arrays:
        X, y, labels = arrays["X"], arrays["y"], arrays["labels"]
    cases = build_array_cases(X, y, labels, 1000)
    cases |= build_array_cases(X[:1000, :5].copy(), y[:1000], labels[:1000], 100)
    cases |= build_wide_cases(len(X) // 50, len(X) // 500)

    frame = pd.read_parquet(directory / "table.parquet")
    factor_frame = frame.assign(zone=pd.Categorical(np.arange(len(frame)) % 7))
    sources = {
        "pandas": (frame, "y"),
        "pandas with a factor": (factor_frame, "y"),
        "small pandas with a factor": (factor_frame[:5000], "y"),
        "Parquet": (directory / "table.parquet", "y"),
        "CSV": (directory / "table.csv", "y"),
        "Dask": (da.from_array(X, (len(X) // 4, -1), name=False), y),
    }
    for name, (data, response) in sources.items():
        cases[f"{name}, select"] = partial(iboss.select, data, 1000, y=response)
        cases[f"{name}, fit"] = partial(iboss.fit, data, response, 1000, seed=1)
    fit_frame = partial(iboss.fit, factor_frame, k=1000, seed=1)
    cases["pandas, fit by strata"] = partial(fit_frame, "y", by="zone")
    cases["pandas, fit a formula"] = partial(fit_frame, formula="y ~ center(x0) * x1 + zone")

    first_fit = "X, y = iboss.datasets.linear('normal', 5000, 5, seed=0); iboss.fit(X, y, 200)"
    for name, code in {"import": "pass", "import and first fit": first_fit}.items():
        command = [sys.executable, "-S", "-c", f"import iboss; {code}"]
        environment = build_environment(package_parent)
        cases[name] = partial(subprocess.run, command, env=environment, check=True)
    return cases


def build_environment(package_parent: str) -> dict[str, str]:
    """Return the environment for `python -S` to import the iboss in `package_parent`.

    -S disables the import hook of an editable install, which would override PYTHONPATH.
    """
    search_path = os.pathsep.join([package_parent, *site.getsitepackages()])
    return os.environ | {"PYTHONPATH": search_path}


def serve_requests(directory: str, package_parent: str) -> None:
    """Print the case names, then answer each name on stdin with [minimum seconds, passes]."""
    warnings.simplefilter("ignore")
    cases = build_cases(Path(directory), package_parent)
    print(json.dumps(list(cases)), flush=True)
    for line in sys.stdin:
        call, durations = cases[line.strip()], []
        while sum(durations) < MIN_ROUND_SECONDS:
            start = time.perf_counter()
            result = call()
            durations.append(time.perf_counter() - start)
        print(json.dumps([min(durations), getattr(result, "passes", None)]), flush=True)


def start_worker(directory: Path, package_parent: Path) -> subprocess.Popen[str]:
    compileall.compile_dir(package_parent / "iboss", quiet=1)  # as an install does
    code = "import sys, compare_release; compare_release.serve_requests(*sys.argv[1:])"
    return subprocess.Popen(
        [sys.executable, "-S", "-c", code, directory, package_parent],
        cwd=Path(__file__).parent,
        env=build_environment(str(package_parent)),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )


def read_response(worker: subprocess.Popen[str]) -> list:
    if not (line := worker.stdout.readline()):
        sys.exit(f"a worker exited with status {worker.wait()}")
    return json.loads(line)


def compare_case(
    name: str, workers: list[subprocess.Popen[str]], quick: bool
) -> tuple[list[float], list[int | None]]:
    """Return each worker's minimum seconds and pass count."""
    seconds, pass_counts, start = [np.inf, np.inf], [None, None], time.perf_counter()
    for round_index in range(1 if quick else MAX_ROUNDS):
        for index in (0, 1) if round_index % 2 else (1, 0):
            time.sleep(SWITCH_DELAY_SECONDS)
            print(name, file=workers[index].stdin, flush=True)
            duration, pass_counts[index] = read_response(workers[index])
            seconds[index] = min(seconds[index], duration)
        factor = SLOW_CASE_BUDGET_FACTOR if seconds[0] > MAX_RATIO * seconds[1] else 1
        budget = factor * CASE_BUDGET_SECONDS if round_index + 1 >= MIN_ROUNDS else MAX_CASE_SECONDS
        if time.perf_counter() - start > budget:
            break
    return seconds, pass_counts


def print_comparison(names: list[str], workers: list[subprocess.Popen[str]], quick: bool) -> None:
    print("| Case | This, ms | Other, ms | Ratio | Passes, this / other | |\n" + "|---" * 6 + "|")
    ratios = []
    for name in names:
        (seconds, other_seconds), (passes, other_passes) = compare_case(name, workers, quick)
        ratios.append(seconds / other_seconds)
        flags = ["SLOWER"] if ratios[-1] > MAX_RATIO and not quick else []
        if name.startswith(WIDE_PREFIX) and not quick:
            status = "met" if ratios[-1] <= MAX_WIDE_RATIO else "MISSED"
            flags.append(f"at most {MAX_WIDE_RATIO:.2f}: {status}")
        flags += ["MORE PASSES"] if (passes or 0) > (other_passes or 0) else []
        print(
            f"| {name} | {1e3 * seconds:.4g} | {1e3 * other_seconds:.4g} | {ratios[-1]:.2f} "
            f"| {'' if passes is None else f'{passes} / {other_passes}'} | {', '.join(flags)} |",
            flush=True,
        )
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.3f}, maximum {max(ratios):.2f}.")


def copy_installed_package(directory: Path) -> Path:
    """Copy the iboss that this interpreter imports, editable or not, and return its parent."""
    package = directory / "this" / "iboss"
    shutil.copytree(Path(iboss.__file__).parent, package)
    shutil.copy(importlib.util.find_spec("iboss._core").origin, package)
    return package.parent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other_directory", type=Path)
    parser.add_argument("patterns", nargs="*", default=[f"^(?!{WIDE_PREFIX})"])
    parser.add_argument("--quick", action="store_true", help="smoke test on small inputs")
    options = parser.parse_args()
    other_parent = options.other_directory.resolve()
    if not (other_parent / "iboss" / "__init__.py").is_file():
        parser.error(f"other_directory must contain an iboss package; got {other_parent}")

    with tempfile.TemporaryDirectory() as temporary_name:
        directory = Path(temporary_name)
        write_inputs(directory, 12_000 if options.quick else 1_000_000)
        with (
            start_worker(directory, copy_installed_package(directory)) as this_worker,
            start_worker(directory, other_parent) as other_worker,
        ):
            workers = [this_worker, other_worker]
            all_names, _ = map(read_response, workers)
            names = [name for name in all_names if re.search("|".join(options.patterns), name)]
            if not names:
                parser.error(f"no case matches the patterns {options.patterns}")
            print_comparison(names, workers, options.quick)


if __name__ == "__main__":
    main()
