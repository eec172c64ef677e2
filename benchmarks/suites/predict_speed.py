"""``iboss predict`` from Parquet to Parquet, on 20 numeric columns and a factor."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import parquet

import iboss
from harness import Measurement, Scale, measure_peak_megabytes
from iboss.cli import main
from timing import measure_seconds

FORMULAS = {
    "A spline and an interaction": "y ~ . - x0 + bs(x0, df=6) + x1:zone",
    "Plain columns": "y ~ .",
}


def _make_table(row_count: int) -> pa.Table:
    X, y = iboss.datasets.linear("normal", n=row_count, p=20, seed=0)
    zones = pa.array(list("ABCDEFGH")).take(np.random.default_rng(0).integers(8, size=row_count))
    return pa.table({f"x{index}": x for index, x in enumerate(X.T)} | {"zone": zones, "y": y})


def _copy_with_pyarrow(path: Path, output_path: Path) -> None:
    file = parquet.ParquetFile(path)
    with parquet.ParquetWriter(output_path, file.schema_arrow) as writer:
        for batch in file.iter_batches():
            writer.write_batch(batch)


def _copy_table_with_pyarrow(path: Path, output_path: Path) -> None:
    parquet.write_table(parquet.read_table(path), output_path)


def _measure_memory(model_path: Path, path: Path, output_path: Path) -> Measurement:
    arguments = list(map(str, ["predict", model_path, path, "-o", output_path]))
    statement = f"from iboss.cli import main; main({arguments!r}, standalone_mode=False)"
    megabytes = measure_peak_megabytes("", statement, subtract_setup=False)
    return Measurement(f"{path.stat().st_size / 1e9:.1f} GB, peak memory", megabytes, "MB", 500)


def run_suite(scale: Scale) -> Iterator[Measurement]:
    table = _make_table(scale.limit_rows(3e6))
    with tempfile.TemporaryDirectory() as directory:
        path, output_path = Path(directory, "data.parquet"), Path(directory, "out.parquet")
        model_path = Path(directory, "model.json")
        parquet.write_table(table, path)
        copy_seconds = min(
            measure_seconds(partial(copy_file, path, output_path), budget_seconds=5)
            for copy_file in (_copy_with_pyarrow, _copy_table_with_pyarrow)
        )
        arguments = list(map(str, ["predict", model_path, path, "-o", output_path]))
        for name, formula in FORMULAS.items():
            iboss.fit_full(table, formula=formula).save(model_path)
            run_command = partial(main, arguments, standalone_mode=False)
            ratio = measure_seconds(run_command, budget_seconds=5) / copy_seconds
            yield Measurement(f"{name}, over pyarrow's faster copy", ratio, "x", 1.3)
        yield _measure_memory(model_path, path, output_path)
        repeat_count = 2 if scale.quick else round(1e10 / path.stat().st_size)
        with parquet.ParquetWriter(path, table.schema, use_dictionary=False) as writer:
            for _ in range(repeat_count):
                writer.write_table(table)
        yield _measure_memory(model_path, path, output_path)
