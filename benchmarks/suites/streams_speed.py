"""Queries and streams: IBOSS at k = 1000 on 20 columns, against reading them without it."""

import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
from pyarrow import parquet

import iboss
from harness import Measurement, Scale, measure_peak_megabytes
from timing import measure_seconds

BATCH_ROW_COUNT = 65_536


def _drain_batches(batches: Iterable[object]) -> None:
    for _ in batches:
        pass


def _open_ipc_streams(paths: list[str], schema: pa.Schema) -> pa.RecordBatchReader:
    batches = (batch for path in paths for batch in pa.ipc.open_stream(pa.OSFile(path)))
    return pa.RecordBatchReader.from_batches(schema, batches)


def _measure_speed(table: pa.Table, directory: Path, scale: Scale) -> Iterator[Measurement]:
    parquet.write_table(table, path := str(directory / "data.parquet"))
    options = pa.ipc.IpcWriteOptions(compression="lz4")
    with pa.ipc.new_stream(
        ipc := str(directory / "data.arrows"), table.schema, options=options
    ) as writer:
        writer.write_table(table, BATCH_ROW_COUNT)
    for count in (1, 2 if scale.quick else round(1e10 / table.nbytes)):
        cases = {
            "DuckDB relation": (
                partial(duckdb.read_parquet, [path] * count),
                lambda relation: relation.to_arrow_reader(BATCH_ROW_COUNT),
            ),
            "Polars LazyFrame": (
                partial(pl.scan_parquet, [path] * count),
                pl.LazyFrame.collect_batches,
            ),
            "Arrow stream, LZ4": (partial(_open_ipc_streams, [ipc] * count, table.schema), iter),
        }
        for name, (open_data, get_batches) in cases.items():
            seconds = measure_seconds(lambda: iboss.select(open_data(), 1000), 2)  # noqa: B023
            baseline = measure_seconds(lambda: _drain_batches(get_batches(open_data())), 2)  # noqa: B023
            case = f"{name}, {count * table.nbytes / 1e9:.1f} GB, over draining it"
            yield Measurement(case, seconds / baseline, "x", 1.3)


def _measure_memory(table: pa.Table, directory: Path, scale: Scale) -> Iterator[Measurement]:
    """A list that repeats one file gives any size without the disk space."""
    table = table[:500_000]
    parquet.write_table(table, path := str(directory / "part.parquet"), BATCH_ROW_COUNT)
    count = 2 if scale.quick else round(1e10 / table.nbytes)
    paths = f"[{path!r}] * {count}"
    cases = {
        "DuckDB relation": ("import duckdb", f"duckdb.read_parquet({paths})"),
        "Polars LazyFrame": ("import polars", f"polars.scan_parquet({paths})"),
        "Arrow stream": (
            f"import pyarrow as pa, pyarrow.parquet as pq; file = pq.ParquetFile({path!r})",
            "pa.RecordBatchReader.from_batches(file.schema_arrow, "
            f"(batch for _ in range({count}) for batch in file.iter_batches()))",
        ),
    }
    for name, (setup, data) in cases.items():
        peak = measure_peak_megabytes(setup, f"iboss.select({data}, 1000)", subtract_setup=False)
        yield Measurement(
            f"{name}, {count * table.nbytes / 1e9:.1f} GB, peak memory", peak, "MB", 500
        )


def run_suite(scale: Scale) -> Iterator[Measurement]:
    X = np.asfortranarray(iboss.datasets.covariates("normal", scale.limit_rows(3e6), 20, seed=0))
    table = pa.table({f"x{index}": column for index, column in enumerate(X.T)})
    with tempfile.TemporaryDirectory() as directory:
        yield from _measure_speed(table, Path(directory), scale)
        yield from _measure_memory(table, Path(directory), scale)
