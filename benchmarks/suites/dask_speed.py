"""IBOSS on a Dask array that is generated as it is read, with two worker processes."""

import pickle
from collections.abc import Iterator

import dask.array as da
import numpy as np
from distributed import Client, LocalCluster

import iboss
from harness import Measurement, Scale
from iboss import _core
from iboss.base.types import EMPTY_INDICES
from timing import measure_seconds


def _read_peak_megabytes() -> float:
    """Linux only. ru_maxrss would start from the peak of the process that spawned this one."""
    with open("/proc/self/status") as status:
        return next(int(line.split()[1]) for line in status if "VmHWM" in line) * 1024 / 1e6


def _measure_scan_state(row_count: int) -> Iterator[Measurement]:
    states = []
    for partition_index in range(2):
        X = np.random.default_rng(partition_index).standard_normal((row_count, 20))
        scan = _core.ExtremeRowsScan(range(25, 1001, 25), 0, False, EMPTY_INDICES)
        _core.run_pass(
            [_core.TableView([(X, None)], first_row=partition_index * row_count)], [scan], 1
        )
        states.append(pickle.dumps(scan))

    def merge_states() -> None:
        first, second = map(pickle.loads, states)
        first.merge(second)
        pickle.dumps(first)

    yield Measurement("a partition's state", len(states[0]) / 1e6, "MB")
    yield Measurement(
        "merging two states, with pickling", 1e3 * measure_seconds(merge_states), "ms"
    )


def run_suite(scale: Scale) -> Iterator[Measurement]:
    row_count = scale.limit_rows(2e8)
    chunk_row_count = min(row_count // 4, 800_000)
    X = da.random.default_rng(0).standard_normal((row_count, 20), chunks=(chunk_row_count, 20))
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        iboss.select(X[: 2 * chunk_row_count], 1000)  # the workers import the package
        select_seconds = measure_seconds(lambda: iboss.select(X, 1000), max_repeats=2)
        peak_megabytes = max(client.run(_read_peak_megabytes).values())
        max_seconds = measure_seconds(X.max(axis=0).compute, max_repeats=2)
    yield Measurement("2e8 x 20, select", select_seconds, "s")
    yield Measurement("2e8 x 20, select over max(axis=0)", select_seconds / max_seconds, "x", 1.3)
    yield Measurement("a worker's peak memory", peak_megabytes, "MB", 1000)
    yield from _measure_scan_state(chunk_row_count)
