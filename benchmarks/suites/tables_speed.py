"""Frames, files and the command line: IBOSS at k = 1000 on 20 columns."""

import itertools
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
from pyarrow import csv, dataset, parquet

import baselines
import iboss
from harness import Measurement, Scale, measure_peak_megabytes, measure_speedup
from timing import measure_seconds

CONSTANT_MEMORY_METHODS = ("iboss", "hybrid", "optimal")


def _write_table(table: pa.Table, path: Path) -> Path:
    (parquet.write_table if path.suffix == ".parquet" else csv.write_csv)(table, path)
    return path


def _write_repeated(table: pa.Table, path: Path, repeat_count: int) -> Path:
    """Write one file with `repeat_count` copies of the rows of `path`."""
    large_path = path.with_stem("large")
    if path.suffix == ".parquet":
        with parquet.ParquetWriter(large_path, table.schema, use_dictionary=False) as writer:
            for _ in range(repeat_count):
                writer.write_table(table)
    else:
        header, rows = path.read_bytes().split(b"\n", 1)
        with large_path.open("wb") as file:
            file.writelines([header + b"\n", *[rows] * repeat_count])
    return large_path


def _run_command(*arguments: object) -> None:
    subprocess.run(
        [sys.executable, "-m", "iboss", *map(str, arguments)], check=True, capture_output=True
    )


def _measure_frames(X: np.ndarray, table: pa.Table) -> Iterator[Measurement]:
    array_seconds = measure_seconds(partial(iboss.select, X, 1000))
    frames = {
        "pandas": pd.DataFrame(X),
        "Polars": pl.from_arrow(table),
        "Arrow": table,
        "Arrow in chunks of 131,072": pa.Table.from_batches(table.to_batches(131_072)),
    }
    for name, frame in frames.items():
        yield Measurement(
            f"{name}, over the array",
            measure_seconds(partial(iboss.select, frame, 1000)) / array_seconds,
            "x",
            1.2,
        )


def _measure_file(table: pa.Table, path: Path, scale: Scale) -> Iterator[Measurement]:
    name, max_scan_ratio, min_speedup = (
        ("Parquet", 1.3, 10) if path.suffix == ".parquet" else ("CSV", 1.0, 4)
    )
    select_rows, scan_seconds = (
        partial(iboss.select, _write_table(table, path), 1000),
        baselines.time_pyarrow_scan(path),
    )
    yield Measurement(
        f"{name}, over pyarrow's scan",
        measure_seconds(select_rows, budget_seconds=3) / scan_seconds,
        "x",
        max_scan_ratio,
    )
    yield measure_speedup(
        f"{name}, against entiny", select_rows, baselines.time_entiny(path, 1000, 20), min_speedup
    )

    flags = ["-k", 1000, "--all-columns", "-o", path.with_name("out.csv")]
    startup_seconds = measure_seconds(
        partial(_run_command, "select", _write_table(table[:2000], path.with_stem("tiny")), *flags)
    )
    total_seconds = measure_seconds(partial(_run_command, "select", path, *flags), budget_seconds=3)
    yield Measurement(
        f"{name}, iboss select after startup, over pyarrow's scan",
        (total_seconds - startup_seconds) / scan_seconds,
        "x",
        2.5,
    )

    large_path = _write_repeated(
        table, path, 2 if scale.quick else round(1e10 / path.stat().st_size)
    )
    for file, method in itertools.product(
        (path, large_path), CONSTANT_MEMORY_METHODS[: 1 if scale.quick else None]
    ):
        statement = f"iboss.select({str(file)!r}, 1000, method={method!r}, y=0, seed=0)"
        case = f'{name}, {file.stat().st_size / 1e9:.1f} GB, "{method}", peak memory'
        yield Measurement(
            case, measure_peak_megabytes("", statement, subtract_setup=False), "MB", 500
        )
    large_path.unlink()


def _measure_directory(table: pa.Table, directory: Path, scale: Scale) -> Iterator[Measurement]:
    file_count = 100 if scale.quick else 2000
    directory.mkdir()
    for index, batch in enumerate(table.to_batches(-(-table.num_rows // file_count))):
        _write_table(pa.table(batch), directory / f"part-{index:04}.parquet")

    def scan_directory() -> None:
        for _ in dataset.dataset(directory).to_batches():
            pass

    name = f"{file_count} Parquet files"
    seconds = measure_seconds(partial(iboss.select, directory, 1000), budget_seconds=3)
    scan_seconds = measure_seconds(scan_directory, budget_seconds=3)
    yield Measurement(f"{name}, over pyarrow's scan", seconds / scan_seconds, "x", 1.3)
    statement = f"iboss.select({str(directory)!r}, 1000)"
    peak_megabytes = measure_peak_megabytes("", statement, subtract_setup=False)
    yield Measurement(f"{name}, peak memory", peak_megabytes, "MB", 500)


def run_suite(scale: Scale) -> Iterator[Measurement]:
    X = np.asfortranarray(iboss.datasets.covariates("normal", scale.limit_rows(3e6), 20, seed=0))
    table = pa.table({f"x{index}": column for index, column in enumerate(X.T)})
    yield from _measure_frames(X, table)
    with tempfile.TemporaryDirectory() as directory:
        for name in ("data.parquet", "data.csv"):
            yield from _measure_file(table, Path(directory, name), scale)
        yield from _measure_directory(table, Path(directory, "lake"), scale)
