"""Seeded inputs of the recorded cases, in every kind of source."""

import functools
from pathlib import Path

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa

import iboss

ROW_COUNT = 6000
FAMILIES = ("gaussian", "binomial", "poisson")
TABLE_SOURCES = ("pandas", "polars", "arrow", "parquet", "csv", "dask-frame")
COVARIATES = ["km", "minutes", "load", "zone"]


def draw_response(rng, predictor, family):
    if family == "binomial":
        return (rng.random(len(predictor)) < 1 / (1 + np.exp(-predictor))).astype(float)
    if family == "poisson":
        return rng.poisson(np.exp(predictor / 2)).astype(float)
    return predictor + rng.standard_normal(len(predictor))


@functools.cache
def make_arrays(family, column_count=4, row_count=ROW_COUNT):
    """Return X and y. The columns are continuous and correlated, so that scores do not tie."""
    rng = np.random.default_rng(1)
    x = rng.standard_t(8, (row_count, column_count)) + 0.5 * rng.standard_normal((row_count, 1))
    slopes = np.cos(np.arange(column_count)) / np.sqrt(column_count)
    return x, draw_response(rng, 0.3 + (x * slopes).sum(axis=1), family)


@functools.cache
def make_frame():
    """Return a frame with factors, missing values, an id column and one response per family."""
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(
        {
            "id": [f"{index:06}" for index in range(ROW_COUNT)],
            "km": rng.lognormal(0, 0.5, ROW_COUNT).round(6),
            "minutes": rng.uniform(1, 60, ROW_COUNT).round(6),
            "load": rng.standard_normal(ROW_COUNT).round(6),
            "seats": rng.integers(1, 5, ROW_COUNT),
            "zone": rng.choice(["east", "north", "west"], ROW_COUNT, p=[0.5, 0.3, 0.2]),
            "shift": rng.choice(["day", "night"], ROW_COUNT),
        }
    )
    predictor = 0.6 * frame["km"] - 0.02 * frame["minutes"] + 0.5 * (frame["zone"] == "west")
    for family in FAMILIES:
        frame[family] = draw_response(rng, predictor.to_numpy(), family).round(6)
    frame["label"] = np.where(frame["binomial"] == 1, "yes", "no")
    for name in ("km", "zone", *FAMILIES):
        frame[name] = frame[name].mask(rng.random(ROW_COUNT) < 0.02)
    return frame


class Inputs:
    """Builds each source on first use. Files are written to `directory`."""

    def __init__(self, directory: Path):
        self.directory = directory

    def get_table(self, source):
        """Return the rows of `make_frame` as `source`, one of `TABLE_SOURCES`."""
        frame = make_frame()
        match source:
            case "pandas":
                return frame
            case "polars":
                return pl.from_pandas(frame)
            case "arrow":
                return pa.Table.from_pandas(frame, preserve_index=False)
            case "dask-frame":
                return dd.from_pandas(frame, npartitions=2)
            case "parquet":
                if not (self.directory / "part-0.parquet").exists():
                    for index, part in enumerate((frame[:2500], frame[2500:])):
                        path = self.directory / f"part-{index}.parquet"
                        part.to_parquet(path, index=False, row_group_size=1000)
                return str(self.directory / "part-*.parquet")
            case "csv":
                path = self.directory / "table.csv"
                if not path.exists():
                    frame.to_csv(path, index=False)
                return iboss.Files(path, batch_rows=2048)
        raise ValueError(f"source must be one of {TABLE_SOURCES}; got {source!r}")

    def get_arrays(self, source, family):
        """Return X and y of `make_arrays` as `source`."""
        x, y = make_arrays(family)
        match source:
            case "array":
                return x, y
            case "float32-fortran":
                return np.asfortranarray(x, np.float32), y
            case "masked":
                return np.ma.masked_array(x, np.abs(x - 0.5) < 0.01), y
            case "npy":
                path = self.directory / "x.npy"
                if not path.exists():
                    np.save(path, x)
                return path, y
            case "dask-array":
                return da.from_array(x, chunks=(2500, -1)), da.from_array(y, chunks=2500)
        raise ValueError(f"unknown source {source!r}")

    @functools.cached_property
    def large_parquet(self):
        """A file above the 64 MB cache limit, which is therefore decoded on every pass."""
        x, y = make_arrays.__wrapped__("binomial", column_count=8, row_count=1_000_000)
        path = self.directory / "large.parquet"
        frame = pd.DataFrame(x, columns=list("abcdefgh")).assign(y=y)
        frame.to_parquet(path, compression=None, use_dictionary=False, row_group_size=100_000)
        return path
