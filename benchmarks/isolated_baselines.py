"""Time a library whose dependencies conflict with iboss's, and print the seconds.

Usage: isolated_baselines.py {entiny DATA TAIL_SIZE | glum X.npy Y.npy [FAMILY] | glum-factors DATA}

baselines.py runs this in the environment of create-baseline-environment. That has Python 3.14, so
this file and timing.py cannot use `lazy import`.
"""

import contextlib
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
from entiny import entiny
from glum import GeneralizedLinearRegressor

from timing import measure_seconds


def time_entiny(path: str, tail_size: str) -> float:
    match Path(path).suffix:
        case ".npy":
            frame = pl.from_numpy(np.load(path))
        case ".parquet":
            frame = pl.scan_parquet(path)
        case _:
            frame = pl.scan_csv(path)
    return measure_seconds(lambda: entiny(frame, int(tail_size), 0, show_progress=False).collect())


def time_glum(x_path: str, y_path: str, family: str = "binomial") -> float:
    X, y = np.load(x_path), np.load(y_path)
    model = GeneralizedLinearRegressor(family=family, alpha=0)
    return measure_seconds(lambda: model.fit(X, y))


def time_glum_factors(path: str) -> float:
    """Time a Poisson fit with robust errors. The columns are those of suites/sparse_speed.py."""
    table = pd.read_parquet(path)
    X = table.drop(columns=["y", "count", "weight", "offset"])
    model = GeneralizedLinearRegressor(family="poisson", alpha=0, drop_first=True, robust=True)
    options = {"sample_weight": table["weight"], "offset": table["offset"]}
    return measure_seconds(
        lambda: model.fit(X, table["count"], store_covariance_matrix=True, **options)
    )


if __name__ == "__main__":
    name, *arguments = sys.argv[1:]
    with contextlib.redirect_stdout(None):
        timers = {"entiny": time_entiny, "glum": time_glum, "glum-factors": time_glum_factors}
        seconds = timers[name](*arguments)
    print(seconds)
