"""Every method and fit, through every interface, ranked by time over a lower bound.

A case's bound is the time to read its bytes once per pass that the method needs, plus the time of
its matrix products at NumPy's speed, plus 0.1 ms. For files and Dask, a read is a scan by pyarrow
or Dask alone. OSS also reads its candidates once per selected row, and an exchange multiplies its
candidate pool by two rows per selected row.
"""

import compileall
import io
import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import dask.array as da
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from pyarrow import csv, parquet

import baselines
import iboss
from harness import Measurement, Scale, format_shape
from iboss import _core
from iboss.sklearn import SubdataRegressor
from reference import tables
from timing import measure_seconds

# For each operation: passes, and matrix products in units of n p^2 and of k p^2 multiplications.
OPERATION_COSTS = {
    "iboss": (1, 0, 0),
    "iboss-union": (1, 0, 0),
    "uniform": (1, 0, 0),
    "iboss-t": (2, 0, 0),
    "oss": (2, 0, 0),
    "alg1": (3, 0, 0),
    "valg1": (3, 0, 0),
    "top-leverage": (2, 1, 0),
    "leverage": (2, 1, 0),
    "directional": (2, 0.5, 0),
    "optimal": (3, 1.5, 100),
    "osmac": (2, 0, 1),
    "osmac-mmse": (2, 1, 1),
    "hybrid": (2, 0, 2),
    "fit": (3, 0, 10),
    "refine": (3, 0, 50),
    "fit_full": (2, 0.5, 0),
    "fit_lasso": (2, 0, 30),
}
EXCHANGE_PASSES = {"oss": 0, "valg1": 1, "alg1": 5}  # each of these runs OSS first
SHAPES = [
    ("mixture", 1e3, 3, 50),
    ("lognormal", 3e4, 12, 300),
    ("bounded-exponential", 1e8, 1, 1000),
    ("t3", 1e7, 3, 1e5),
    ("mixture", 2e6, 27, 5000),
    ("independent-t2", 2e5, 130, 2000),
    ("uniform", 3e4, 2000, 4000),
]
type _Case = tuple[str, Callable[[], object], float]


def _make_call(
    operation: str, data: object, y: object, k: int, **options: object
) -> Callable[[], object]:
    if operation == "fit_full":
        return partial(iboss.fit_full, data, y, **options)
    if operation in iboss.methods.METHODS:
        return partial(iboss.select, data, k, method=operation, y=y, seed=1, **options)
    if operation == "refine":
        return partial(iboss.fit, data, y, k, refine=True, seed=1, **options)
    return partial(getattr(iboss, operation), data, y, k, seed=1, **options)


class _CostModel:
    def __init__(self) -> None:
        vector, square = np.ones(20_000_000), np.ones((1000, 1000))
        self.seconds_per_byte = (
            measure_seconds(vector.max) / vector.nbytes / min(os.cpu_count() or 1, 2)
        )
        self.seconds_per_multiplication = measure_seconds(lambda: square @ square.copy()) / 1e9

    def estimate_seconds(
        self, operation: str, X: np.ndarray, k: int, read_seconds: float | None = None
    ) -> float:
        (pass_count, row_products, sample_products), (n, p) = OPERATION_COSTS[operation], X.shape
        read_seconds = self.seconds_per_byte * X.nbytes if read_seconds is None else read_seconds
        multiplication_count, state_bytes = (row_products * n + sample_products * k) * p**2, 0.0
        if operation in EXCHANGE_PASSES:
            decay = min(np.log(n) / np.log(k) - 1, 1)
            state_bytes = np.sum(n / np.arange(1, k) ** decay) * (16 + 8 * np.ceil(p / 32))
            multiplication_count += EXCHANGE_PASSES[operation] * k * 2 * min(24 * p, n - k) * p
        return (
            1e-4
            + pass_count * read_seconds
            + self.seconds_per_byte * state_bytes
            + self.seconds_per_multiplication * multiplication_count
        )


def _iter_shape_cases(scale: Scale, cost_model: _CostModel) -> Iterator[_Case]:
    for design, n, p, k in SHAPES[: 2 if scale.quick else None]:
        X, y = iboss.datasets.linear(design, scale.limit_rows(n), p, seed=3)
        for operation in OPERATION_COSTS:
            yield (
                f"{design} {format_shape(X)}, k = {k:g}, {operation}",
                _make_call(operation, X, y, k),
                cost_model.estimate_seconds(operation, X, k),
            )
    for name in (
        (*tables.LINEAR, *tables.LOGISTIC)
        if tables.DATA_DIRECTORY.is_dir() and not scale.quick
        else ()
    ):
        X, y = tables.load_table(name)
        for operation in ("iboss", "optimal", "fit", "refine", "fit_full"):
            yield (
                f"{name}, {operation}",
                _make_call(operation, X, y, 1000, family=tables.get_family(name)),
                cost_model.estimate_seconds(operation, X, 1000),
            )


def _iter_interface_cases(scale: Scale, cost_model: _CostModel, directory: Path) -> Iterator[_Case]:
    X, y = iboss.datasets.linear("lognormal", scale.limit_rows(2e6), 16, seed=4)
    arrays = {
        dtype: (9 * X).astype(dtype)
        for dtype in ("float32", "float16", "int64", "int32", "uint8", ">f8")
    }
    arrays |= {
        "reversed": X[::-1],
        "every other column": X[:, ::2],
        "masked": np.ma.array(X, mask=X > 99),
    }
    arrays |= {
        "with missing values": np.where(X > 12, np.nan, X),
        "int32, Fortran": np.asfortranarray(arrays["int32"]),
    }
    frame = pd.DataFrame(X).add_prefix("x").assign(y=y)
    table = pa.Table.from_pandas(frame)
    parquet.write_table(table, directory / "a.parquet")
    csv.write_csv(table, directory / "a.csv")
    dask_array = da.from_array(X, (250_000, -1), name=False)
    sources = {
        "pandas": (frame, None),
        "Polars": (pl.from_arrow(table), None),
        "Arrow": (table, None),
    }
    sources |= {
        path.suffix: (path, baselines.time_pyarrow_scan(path)) for path in directory.iterdir()
    }
    factor_frame = frame.assign(zone=pd.Categorical(np.arange(len(X)) % 7))
    formula = "y ~ np.log(x0) + " + " + ".join(frame.columns[1:-1])
    for operation in ("iboss", "optimal", "fit", "fit_full"):
        for name, array in arrays.items():
            yield (
                f"{name}, {operation}",
                _make_call(operation, array, y, 1000),
                cost_model.estimate_seconds(operation, array, 1000),
            )
        for name, (data, read_seconds) in sources.items():
            yield (
                f"{name}, {operation}",
                _make_call(operation, data, "y", 1000),
                cost_model.estimate_seconds(operation, X, 1000, read_seconds),
            )
        yield (
            f"Dask, {operation}",
            _make_call(operation, dask_array, y, 1000),
            cost_model.estimate_seconds(
                operation, X, 1000, measure_seconds(dask_array.max().compute)
            ),
        )
        yield (
            f"a factor, {operation}",
            _make_call(operation, factor_frame, "y", 1000),
            cost_model.estimate_seconds(operation, X, 1000),
        )
        yield (
            f"a formula, {operation}",
            _make_call(operation, frame, None, 1000, formula=formula),
            cost_model.estimate_seconds(operation, X, 1000),
        )
    yield (
        "seven strata, iboss",
        _make_call("iboss", frame, "y", 1000, by=factor_frame.zone),
        cost_model.estimate_seconds("iboss", X, 1000),
    )
    yield (
        "scikit-learn, fit",
        partial(SubdataRegressor().fit, X, y),
        cost_model.estimate_seconds("fit", X, 1000),
    )
    command = [sys.executable, "-m", "iboss", "fit", directory / "a.parquet", "--response", "y"]
    startup_seconds = _measure_import_seconds("numpy, pyarrow.parquet")
    bound_seconds = startup_seconds + cost_model.estimate_seconds(
        "fit", X, 1000, sources[".parquet"][1]
    )
    yield (
        "the command line, fit",
        partial(subprocess.run, command, check=True, capture_output=True),
        bound_seconds,
    )


def _measure_import_seconds(modules: str) -> float:
    compileall.compile_dir(iboss.__path__[0], quiet=1)  # as an install does
    return measure_seconds(
        partial(subprocess.run, [sys.executable, "-c", f"import {modules}"], check=True)
    )


def _measure_scaling(scale: Scale) -> Iterator[Measurement]:
    yield Measurement(
        "import iboss over import numpy",
        _measure_import_seconds("iboss") / _measure_import_seconds("numpy"),
        "x",
        1.6,
    )
    X, y = iboss.datasets.linear("normal", scale.limit_rows(1e7), 20, seed=5)
    reduced_row_count = len(X) // 10
    time_ratios = {
        operation: measure_seconds(_make_call(operation, X, y, 1000), 0.3)
        / measure_seconds(
            _make_call(operation, X[:reduced_row_count], y[:reduced_row_count], 1000), 0.3
        )
        for operation in OPERATION_COSTS
    }
    worst_operation = max(time_ratios, key=time_ratios.__getitem__)
    yield Measurement(
        f"ten times the rows, the worst operation ({worst_operation})",
        time_ratios[worst_operation],
        "x",
        13,
    )

    X, y = iboss.datasets.linear("normal", scale.limit_rows(5e5), scale.limit_columns(200), seed=5)
    for operation in ("fit_full", "top-leverage", "optimal"):
        one_thread_seconds, two_thread_seconds = (
            measure_seconds(_make_call(operation, X, y, 4000, threads=threads))
            for threads in (1, 2)
        )
        yield Measurement(
            f"{format_shape(X)}, {operation}, two threads",
            one_thread_seconds / two_thread_seconds,
            "x",
            at_least=1.7,
        )
    original_level = _core.get_simd_level()
    if _core.set_simd_level("avx2"):
        layouts = [np.asarray(X, dtype, order) for dtype in "df" for order in "CF"]
        max_reads = max(
            measure_seconds(partial(iboss.select, array, 1000)) / measure_seconds(array.max)
            for array in layouts
        )
        _core.set_simd_level(original_level)
        yield Measurement(
            f"{format_shape(X)}, IBOSS with AVX2, the worst layout", max_reads, "reads", 1.5
        )


def _measure_plots(scale: Scale) -> Iterator[Measurement]:
    X, y = iboss.datasets.linear("lognormal", scale.limit_rows(1e7), 10, seed=6)
    fit, selections = (
        iboss.fit(X, y, seed=1),
        [iboss.select(X, 1000, method=name) for name in ("iboss", "optimal")],
    )

    def draw_and_save(draw: Callable[..., object], *arguments: object) -> None:
        figure = iboss.plot.new_figure()
        draw(*arguments, ax=figure.subplots())
        figure.savefig(io.BytesIO())

    # The other plots do not read the data.
    for draw, *arguments in [(iboss.plot.rows, X, selections), (iboss.plot.residuals, fit, X, y)]:
        yield Measurement(
            f"{format_shape(X)}, plot.{draw.__name__}, saved",
            measure_seconds(partial(draw_and_save, draw, *arguments)),
            "s",
            2,
        )


def run_suite(scale: Scale) -> Iterator[Measurement]:
    warnings.simplefilter("ignore")
    cost_model, measurements = _CostModel(), []
    with tempfile.TemporaryDirectory() as directory:
        for cases in (
            _iter_shape_cases(scale, cost_model),
            _iter_interface_cases(scale, cost_model, Path(directory)),
        ):
            for case, call, bound_seconds in cases:
                duration = measure_seconds(call, budget_seconds=0.1, delay_seconds=0)
                measurements.append(
                    Measurement(
                        f"{case}: {1e3 * duration:,.1f} ms", duration / bound_seconds, "x the bound"
                    )
                )
    yield from sorted(measurements, key=lambda measurement: -measurement.value)
    yield from _measure_scaling(scale)
    yield from _measure_plots(scale)
