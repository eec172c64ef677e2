"""Factors with many levels, and sparse input. fixest needs an Rscript on PATH that can load it."""

import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.linear_model import LassoCV

import baselines
import iboss
from harness import Measurement, Scale, measure_peak_megabytes
from timing import measure_seconds

_NUMBERS = [f"x{index}" for index in range(10)]
_COLUMNS = [*_NUMBERS, "f", "g"]
_FIXEST_SCRIPT = """
library(fixest)
arguments <- commandArgs(TRUE)
setFixest_nthreads(as.integer(arguments[2]))
names <- c(paste0("x", 0:9), "f", "g", "y")
values <- readBin(arguments[1], "double", file.size(arguments[1]) / 8)
table <- as.data.frame(matrix(values, ncol = length(names), dimnames = list(NULL, names)))
table[c("f", "g")] <- lapply(table[c("f", "g")], as.integer)
fit <- function() se(feols(y ~ x.[0:9] | f + g, table, cluster = ~f))
cat(min(replicate(3, system.time(fit())[["elapsed"]])))
"""


def make_table(row_count: int, level_count: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    X = rng.standard_normal((row_count, len(_NUMBERS)))
    table, predictor = pd.DataFrame(X, columns=_NUMBERS), X @ rng.normal(0, 0.1, X.shape[1])
    for name, count in (("f", level_count), ("g", 50)):
        codes = rng.integers(0, count, row_count)
        table[name] = pd.Categorical.from_codes(codes, [f"{name}{code}" for code in range(count)])
        predictor += rng.normal(0, 0.3, count)[codes]
    offset = rng.normal(0, 0.2, row_count)
    return table.assign(
        y=predictor + rng.standard_normal(row_count),
        count=rng.poisson(np.exp(predictor + offset)).astype(float),
        weight=rng.uniform(0.5, 2, row_count),
        offset=offset,
    )


def fit_poisson(table: pd.DataFrame) -> iboss.Fit:
    roles = {"weights": "weight", "offset": "offset"}
    return iboss.fit_full(table, "count", family="poisson", columns=_COLUMNS, **roles)


def fit_linear(table: pd.DataFrame) -> iboss.Fit:
    return iboss.fit_full(table, "y", columns=_COLUMNS, groups="f")


def _time_glum(table: pd.DataFrame, directory: Path) -> float | None:
    table.to_parquet(path := directory / "table.parquet")
    return baselines._time_isolated_baseline("glum-factors", path)


def _time_fixest(table: pd.DataFrame, directory: Path) -> float | None:
    if (rscript := shutil.which("Rscript")) is None:
        return None
    columns = [*(table[name] for name in _NUMBERS), table.f.cat.codes, table.g.cat.codes, table.y]
    np.concatenate(columns).tofile(data_path := directory / "table.bin")
    (script_path := directory / "fit.R").write_text(_FIXEST_SCRIPT)
    thread_count = iboss.base.context.ExecutionContext().thread_count
    command = [rscript, script_path, data_path, str(thread_count)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return None if "there is no package" in result.stderr else float(result.stdout)


def measure_factors(scale: Scale) -> Iterator[Measurement]:
    row_count, level_count = scale.limit_rows(1e6), 20 if scale.quick else 1000
    table, wide_table = make_table(row_count, level_count), make_table(row_count, 5 * level_count)
    read_seconds = measure_seconds(table[_NUMBERS].to_numpy().max, max_repeats=7)
    setup = f"import sys; sys.path.append({str(Path(__file__).parents[1])!r})\n"
    setup += f"from suites.sparse_speed import *; table = make_table({row_count}, {level_count})"
    setup += "\nimport ctypes; ctypes.CDLL(None).malloc_trim(0)"  # or a fit reuses freed pages
    for label, fit, max_reads, peer, time_peer, min_speedup in [
        ("Poisson, robust errors", fit_poisson, 120, "glum", _time_glum, 4),
        ("linear, clustered errors", fit_linear, 80, "fixest", _time_fixest, 2),
    ]:
        seconds = measure_seconds(partial(fit, table))
        yield Measurement(label, seconds / read_seconds, "reads", max_reads)
        with tempfile.TemporaryDirectory() as directory:
            peer_seconds = time_peer(table, Path(directory))
        speedup = None if peer_seconds is None else peer_seconds / seconds
        yield Measurement(f"{label}, against {peer}", speedup, "x", at_least=min_speedup)
        ratio = measure_seconds(partial(fit, wide_table)) / seconds
        yield Measurement(f"{label}, {5 * level_count} over {level_count} levels", ratio, "x", 10)
        megabytes = measure_peak_megabytes(setup, f"{fit.__name__}(table)")
        yield Measurement(f"{label}, extra memory", megabytes, "MB", 200)
    seconds = measure_seconds(partial(iboss.select, table, k=5000, columns=_COLUMNS))
    yield Measurement("IBOSS, k = 5000", seconds / read_seconds, "reads", 15)
    megabytes = measure_peak_megabytes(setup, f"iboss.select(table, k=5000, columns={_COLUMNS})")
    yield Measurement("IBOSS, extra memory", megabytes, "MB", 200)


def measure_lasso(scale: Scale) -> Iterator[Measurement]:
    rng, row_count = np.random.default_rng(0), scale.limit_rows(1e6)
    column_count, density, k = (200, 0.02, 2000) if scale.quick else (20_000, 0.001, 20_000)
    X, test_rows = (
        sparse.random_array(
            (count, column_count), density=density, format="csr", rng=rng, data_sampler=rng.normal
        )
        for count in (row_count, row_count // 10)
    )
    coef = np.zeros(column_count)
    coef[rng.choice(column_count, 100, replace=False)] = rng.choice([-2.0, 2.0], 100)
    y = X @ coef + rng.standard_normal(row_count)

    fit_lasso = partial(iboss.fit_lasso, X, y, k=k, seed=1)
    seconds, start = measure_seconds(fit_lasso), time.perf_counter()
    peer = LassoCV(cv=5, n_jobs=-1).fit(X, y)
    speedup = (time.perf_counter() - start) / seconds
    yield Measurement("sparse lasso, against LassoCV on all rows", speedup, "x", at_least=10)
    for name, model in (("fit_lasso", fit_lasso()), ("LassoCV", peer)):
        error = np.mean((model.predict(test_rows) - test_rows @ coef) ** 2)
        yield Measurement(f"{name}, squared error of the mean over the noise variance", error)


def run_suite(scale: Scale) -> Iterator[Measurement]:
    yield from measure_factors(scale)
    yield from measure_lasso(scale)
