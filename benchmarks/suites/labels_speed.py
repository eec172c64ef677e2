"""The time and memory of `iboss.sample` at k = 1000."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import iboss
from harness import Measurement, Scale, format_shape, measure_peak_megabytes, measure_reads


def _measure_file_memory(row_count: int) -> float:
    rng = np.random.default_rng(0)
    table = pa.table({f"x{column}": rng.standard_normal(row_count) for column in range(10)})
    with tempfile.TemporaryDirectory() as directory:
        pq.write_table(table, path := Path(directory) / "pool.parquet", row_group_size=100_000)
        statement = f"iboss.sample({str(path)!r}, 1000, seed=0)"
        return measure_peak_megabytes("import pyarrow.parquet", statement)


def run_suite(scale: Scale) -> Iterator[Measurement]:
    for row_count, column_count, at_most in ((1e6, 50, 10), (1e7, 5, 15)):
        shape = scale.limit_rows(row_count), scale.limit_columns(column_count)
        X, y = iboss.datasets.linear("normal", *shape, seed=0)
        case, first = format_shape(X), iboss.sample(X, 300, seed=0)
        draw = partial(iboss.sample, X, 1000, seed=0)
        yield measure_reads(f"sample, {case}", X, draw, at_most)
        later_round = partial(draw, keep=first, y=y[first])
        yield measure_reads(f"sample, a later round, {case}", X, later_round, at_most)
        yield measure_reads(f"sample with predictions, {case}", X, partial(draw, predictions=y))
    small, large = (_measure_file_memory(scale.limit_rows(count)) for count in (2e6, 8e6))
    yield Measurement("sample, peak memory on a Parquet file of 2e6 x 10", small, "MB")
    yield Measurement("sample, that of 8e6 x 10 over it", large / small, at_most=1.25)
