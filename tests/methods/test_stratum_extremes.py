"""IBOSS in many strata, against the NumPy version on each stratum alone."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import iboss
from iboss.methods import IBOSS, stratum_extremes
from iboss.sources import streaming
from reference.selection import select_iboss

ROW_COUNT = 6000
RNG = np.random.default_rng(0)
X = iboss.datasets.covariates("t2", ROW_COUNT, 4, seed=0)
SKEWED_STRATA = np.minimum(RNG.zipf(1.4, ROW_COUNT), 60)
EQUAL_STRATA = RNG.integers(0, 25, ROW_COUNT)


def allocate_in_turn(k, kept_counts, row_counts):
    """Give each next row to the first of the strata that have the fewest and can take one."""
    sizes = kept_counts.copy()
    for _ in range(k - sizes.sum()):
        sizes[np.argmin(np.where(sizes < row_counts, sizes, np.inf))] += 1
    return sizes


def select_in_each_stratum(matrix, k, strata, keep=(), **options):
    is_kept = np.isin(np.arange(len(matrix)), keep)
    is_usable = ~np.isnan(matrix).any(axis=1)
    masks = [(strata == label) & is_usable for label in np.unique(strata[is_usable])]
    kept_counts = np.array([(mask & is_kept).sum() for mask in masks])
    sizes = allocate_in_turn(k, kept_counts, np.sum(masks, axis=1))
    parts = [
        select_iboss(matrix, quota, eligible=mask & ~is_kept, **options)
        for mask, quota in zip(masks, sizes - kept_counts, strict=True)
        if quota
    ]
    return np.sort(np.concatenate([np.flatnonzero(is_kept), *parts]))


MATRICES = {
    "heavy tails": X,
    "ties": X.round().clip(-1, 1),
    "equal columns": np.repeat(X[:, :1], 12, axis=1),
    "sorted": np.sort(X, axis=0),
    "constant in some strata": X * (SKEWED_STRATA[:, None] % np.arange(1, 5) > 0),
    "float32, Fortran order": np.asfortranarray(X, np.float32),
}


@pytest.mark.parametrize("matrix", MATRICES.values(), ids=MATRICES)
@pytest.mark.parametrize("strata", [SKEWED_STRATA, np.sort(EQUAL_STRATA)], ids=["skewed", "sorted"])
@pytest.mark.parametrize("k", [17, 1500])
def test_strata_match_reference(matrix, strata, k):
    expected = select_in_each_stratum(matrix, k, strata, seed=3)
    for threads in (1, 3):
        subdata = iboss.select(matrix, k, by=strata, seed=3, threads=threads)
        assert_array_equal(subdata.indices, expected)


@pytest.mark.parametrize(("ties", "exclude"), [("first", True), ("hash", False)])
def test_strata_match_reference_with_options_kept_and_missing_rows(ties, exclude):
    matrix, keep = X.round(), np.arange(1, 400, 3)
    matrix[::9, 2] = np.nan
    with pytest.warns(iboss.MissingValueWarning):
        subdata = iboss.select(
            matrix, 900, by=SKEWED_STRATA, keep=keep, method=IBOSS(ties, exclude)
        )
    expected = select_in_each_stratum(matrix, 900, SKEWED_STRATA, keep, ties=ties, exclude=exclude)
    assert_array_equal(subdata.indices, expected)


LABELS = np.array([f"zone {index:02}" for index in range(25)])[EQUAL_STRATA]
STRATUM_COLUMNS = {
    "large integers": EQUAL_STRATA * 10**12 - 7,
    "floats": EQUAL_STRATA / 4,
    "text": LABELS,
    "objects": LABELS.astype(object),
    "variable-width text": LABELS.astype(np.dtypes.StringDType()),
    "categorical": pd.Series(LABELS, dtype="category"),
}


@pytest.mark.parametrize("by", STRATUM_COLUMNS.values(), ids=STRATUM_COLUMNS)
def test_rows_do_not_depend_on_type_of_strata(by):
    expected = select_in_each_stratum(X, 333, EQUAL_STRATA)
    assert_array_equal(iboss.select(X, 333, by=by).indices, expected)


@pytest.mark.parametrize("columns", [["zone"], ["a", "zone", "kind", "b"]])
def test_indicators_of_strata_get_no_rows(columns):
    kinds = np.char.add("kind ", (SKEWED_STRATA % 20 + 10).astype(str))
    frame = pd.DataFrame({"a": X[:, 0], "zone": LABELS, "kind": kinds, "b": X[:, 1]})
    blocks = [
        frame[[name]] if name in "ab" else pd.get_dummies(frame[name], drop_first=True)
        for name in columns
    ]
    expected = select_in_each_stratum(np.hstack(blocks, dtype=float), 1300, EQUAL_STRATA)
    assert_array_equal(iboss.select(frame, 1300, by="zone", columns=columns).indices, expected)


@pytest.mark.parametrize("min_frequency", [None, 100])
def test_numeric_column_of_strata_gets_no_rows(min_frequency):
    matrix = np.column_stack([SKEWED_STRATA, X])
    expected = select_in_each_stratum(matrix, 500, SKEWED_STRATA)
    assert_array_equal(iboss.select(matrix, 500, by=0, min_frequency=min_frequency), expected)


@pytest.mark.parametrize("container", ["parquet", "dask"])
@pytest.mark.parametrize(
    ("loaded_bytes", "total_depth"), [(1 << 28, 1 << 22), (0, 1 << 22), (0, 1)]
)
def test_streamed_strata_match_reference(
    container, loaded_bytes, total_depth, tmp_path, monkeypatch
):
    monkeypatch.setattr(streaming, "MAX_RESIDENT_BYTES", 0)
    monkeypatch.setattr(stratum_extremes, "_MAX_LOADED_BYTES", loaded_bytes)
    monkeypatch.setattr(stratum_extremes, "MAX_TOTAL_DEPTH", total_depth)
    matrix, keep = X.round(1), np.arange(0, ROW_COUNT, 97)
    if container == "dask":
        data = pytest.importorskip("dask.array").from_array(matrix, chunks=(700, -1))
    else:
        data = [tmp_path / f"{index}.parquet" for index in range(5)]
        for path, part in zip(data, np.split(matrix, 5), strict=True):
            pd.DataFrame(part, columns=list("abcd")).to_parquet(path)
    expected = select_in_each_stratum(matrix, 800, SKEWED_STRATA, keep)
    assert_array_equal(iboss.select(data, 800, by=SKEWED_STRATA, keep=keep).indices, expected)


def test_wide_streamed_strata_take_several_passes(monkeypatch):
    monkeypatch.setattr(stratum_extremes, "_MAX_LOADED_BYTES", 0)
    matrix, strata = RNG.normal(size=(1200, 520)), np.arange(1200) % 300
    data = pytest.importorskip("dask.array").from_array(matrix, chunks=(600, -1))
    rows = np.arange(1200).reshape(4, 300)
    expected = [
        rows[function(matrix[rows, 0], 0), range(300)] for function in (np.argmin, np.argmax)
    ]
    assert_array_equal(iboss.select(data, 600, by=strata).indices, np.sort(expected, axis=None))
