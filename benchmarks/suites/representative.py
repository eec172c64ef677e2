"""Energy selection, twinning and splits, against the twinning package on one thread."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import iboss
from harness import Measurement, Scale, format_shape, measure_peak_megabytes, measure_reads
from reference import tables

_DIRECTORY = Path(__file__).resolve().parents[1]
_ISOLATED_PYTHON = _DIRECTORY.parent / "build" / "baselines" / "bin" / "python"


class _PackageRun(NamedTuple):
    seconds: float
    rows: list[int]


def _run_package(X: np.ndarray, ratio: int) -> _PackageRun | None:
    """Return None without the baseline environment."""
    if not _ISOLATED_PYTHON.exists():
        return None
    with tempfile.TemporaryDirectory() as directory:
        np.save(path := Path(directory, "X.npy"), X)
        command = [_ISOLATED_PYTHON, _DIRECTORY / "isolated_twinning.py", path, str(ratio)]
        environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        return _PackageRun(**json.loads(subprocess.check_output(command, env=environment)))


def _measure_cpu_seconds[Result](function: Callable[[], Result]) -> tuple[float, Result]:
    start = time.process_time()
    result = function()
    return time.process_time() - start, result


def _generate_normal(scale: Scale, row_count: float, column_count: int) -> np.ndarray:
    return np.random.default_rng(0).standard_normal((scale.limit_rows(row_count), column_count))


def _iter_tables(scale: Scale) -> Iterator[tuple[str, np.ndarray]]:
    for column_count in (5,) if scale.quick else (2, 5, 10):
        X = _generate_normal(scale, 50_000, column_count)
        yield f"normal {format_shape(X)}", X
        yield f"lognormal {format_shape(X)}", np.exp(X)
    if tables.DATA_DIRECTORY.is_dir() and not scale.quick:
        for name in (*tables.LINEAR, *tables.LOGISTIC):
            yield name, np.column_stack(tables.load_table(name))


def _measure_distances(scale: Scale) -> Iterator[Measurement]:
    """Compare with iboss's twinning, which has the package's rows except at ties."""
    ratios = []
    for name, X in _iter_tables(scale):
        for k in (200,) if scale.quick else (200, 2000):
            energy, twinning = (
                iboss.energy_distance(X, iboss.select(X, k, method=method))
                for method in ("energy", iboss.methods.Twinning(start=0))
            )
            ratios.append(energy / twinning)
            yield Measurement(
                f"energy, {name}, k = {k}, distance over twinning's", ratios[-1], at_most=1
            )
    overall = np.exp(np.mean(np.log(ratios)))
    yield Measurement("energy, geometric mean of those ratios", overall, at_most=0.75)


def _measure_twinning(X: np.ndarray, ratio: int, at_least: float) -> Iterator[Measurement]:
    case = f"twinning, {format_shape(X)}, r = {ratio}"
    if (package := _run_package(X, ratio)) is None:
        yield Measurement(case, None, at_least=at_least)
        return
    seconds, rows = _measure_cpu_seconds(
        lambda: iboss.select(X, len(package.rows), method=iboss.methods.Twinning(0), threads=1)
    )
    yield Measurement(f"{case}, speedup", package.seconds / seconds, "x", at_least=at_least)
    shared = 100 * np.isin(rows.indices, package.rows).mean()
    yield Measurement(f"{case}, rows in common", shared, "%", at_least=100)


def _measure_large_k(X: np.ndarray) -> Iterator[Measurement]:
    k = len(X) // 100
    case = f"energy, {format_shape(X)}, k = {k:,}"
    if (package := _run_package(X, 100)) is None:
        yield Measurement(case, None, at_least=20)
        return
    seconds, rows = _measure_cpu_seconds(lambda: iboss.select(X, k, method="energy", threads=1))
    yield Measurement(f"{case}, speedup over twinning", package.seconds / seconds, "x", at_least=20)
    ratio = iboss.energy_distance(X, rows) / iboss.energy_distance(X, package.rows)
    yield Measurement(f"{case}, distance over twinning's", ratio, at_most=1)


def _measure_split_distance(X: np.ndarray, name: str) -> Measurement:
    _, test = iboss.split(X, 0.2, seed=0)
    rng = np.random.default_rng(0)
    random_distance = np.mean(
        [iboss.energy_distance(X, rng.permutation(len(X))[: len(test)]) for _ in range(5)]
    )
    ratio = iboss.energy_distance(X, test) / random_distance
    return Measurement(f"split, {name} {format_shape(X)}, distance over random", ratio, at_most=0.5)


def run_suite(scale: Scale) -> Iterator[Measurement]:
    X = _generate_normal(scale, 1e6, 10)
    shape = format_shape(X)
    yield measure_reads(
        f"energy, {shape}, k = 1000", X, lambda: iboss.select(X, 1000, method="energy"), 60
    )
    yield measure_reads(f"split, {shape}, 20%", X, lambda: iboss.split(X, 0.2, seed=0), 500)
    yield _measure_split_distance(_generate_normal(scale, 50_000, 10), "normal")
    yield _measure_split_distance(X, "normal")
    yield _measure_split_distance(np.exp(X), "lognormal")
    for row_count in (scale.limit_rows(1e6), scale.limit_rows(1e7)):
        megabytes = measure_peak_megabytes(
            f"X = np.random.default_rng(0).random(({row_count}, 10), np.float32)",
            "iboss.select(X, 1000, method='energy')",
        )
        yield Measurement(f"energy, {row_count:,} rows, k = 1000, memory", megabytes, "MB")
    for ratio in (5, 100):
        yield from _measure_twinning(_generate_normal(scale, 1e5, 10), ratio, 3)
        yield from _measure_twinning(_generate_normal(scale, 1e6, 3), ratio, 2)
    yield from _measure_distances(scale)
    yield from _measure_large_k(X)
