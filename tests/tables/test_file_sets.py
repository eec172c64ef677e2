"""Patterns, directories, hive partitions, and files that change while they are read."""

import datetime
import itertools
import os

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from iboss.tables import ColumnRequest, open_table

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame({"x": RNG.normal(size=600), "y": RNG.normal(size=600)})


def write_parts(directory, count, suffix="parquet", frame=FRAME):
    paths = [directory / f"part.{index}.{suffix}" for index in range(count)]
    for path, rows in zip(paths, np.array_split(np.arange(len(frame)), count), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        getattr(frame.iloc[rows], f"to_{suffix}")(path, index=False)
    return paths


def read_table(data):
    reader = open_table(data)
    return reader.take_rows(np.arange(reader.count_rows()))


def test_overlapping_patterns_read_each_file_once(tmp_path):
    paths = write_parts(tmp_path / "lake", 3)
    patterns = [paths[2], tmp_path / "lake/*.parquet", tmp_path / "lake/../lake", tmp_path / "**"]
    assert_array_equal(read_table(patterns)["x"], np.roll(FRAME.x, 200))


@pytest.mark.parametrize("pattern", ["*.parquet", ""])
def test_separate_values_require_list_if_file_order_is_ambiguous(pattern, tmp_path):
    paths = write_parts(tmp_path, 12)
    assert read_table(tmp_path / pattern) == read_table(sorted(paths))
    with pytest.raises(iboss.ArgumentError, match=r"y is paired.*as a list"):
        iboss.fit_full(tmp_path / pattern, FRAME.y.to_numpy(), columns="x")
    expected = iboss.fit_full(FRAME, "y").params
    assert_allclose(iboss.fit_full(paths, FRAME.y.to_numpy(), columns="x").params, expected)
    assert_allclose(iboss.fit_full(tmp_path / pattern, "y").params, expected)


def test_separate_values_accept_pattern_with_one_order(tmp_path):
    write_parts(tmp_path, 10)
    fit = iboss.fit_full(tmp_path / "*.parquet", FRAME.y.to_numpy(), columns="x")
    assert_allclose(fit.params, iboss.fit_full(FRAME, "y").params)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
@pytest.mark.parametrize("change", ["replace", "overwrite", "delete"])
def test_file_changed_between_passes_raises(change, suffix, tmp_path):
    path = write_parts(tmp_path / "old", 2, suffix)[0]
    new_path = write_parts(tmp_path / "new", 2, suffix, FRAME[::-1])[1]
    os.utime(path, (0, 0))
    reader = open_table(tmp_path / "old")
    rows = iboss.select(reader, 4, y="y").indices
    match change:
        case "replace":
            new_path.replace(path)
        case "overwrite":
            path.write_bytes(new_path.read_bytes())
        case "delete":
            path.unlink()
    with pytest.raises(iboss.DataError, match=r"data changed.*part\.0"):
        reader.take_rows(np.union1d(rows, [0]))
    with pytest.raises(iboss.DataError, match=r"data changed.*part\.0"):
        iboss.select(reader, 4, y="y")


def test_file_appended_to_during_pass_raises(tmp_path):
    (path,) = write_parts(tmp_path, 1, "csv")
    batches = open_table(iboss.Files(path, batch_rows=10)).iter_batches([ColumnRequest("x")])
    next(batches)
    with path.open("a") as file:
        file.write("1,2\n")
    with pytest.raises(iboss.DataError, match="data changed"):
        list(batches)


@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_directory_ignores_markers_and_hidden_files(suffix, tmp_path):
    write_parts(tmp_path, 3, suffix)
    for name in ("_SUCCESS", "_common_metadata", ".DS_Store", "a.crc", "Thumbs.db", "~$a.csv"):
        (tmp_path / name).write_bytes(b"\xff")
    (tmp_path / "part.3.csv").touch()
    write_parts(tmp_path / "_temporary", 1, suffix)
    write_parts(tmp_path / ".staging", 1, suffix)
    assert_array_equal(read_table(tmp_path)["x"], FRAME.x)
    (tmp_path / "part.3.csv").unlink()
    assert_array_equal(read_table(tmp_path / "*")["x"], FRAME.x)


def test_directory_without_data_or_with_delta_log_raises(tmp_path):
    (tmp_path / "_SUCCESS").touch()
    with pytest.raises(iboss.ArgumentError, match="no data files"):
        open_table(tmp_path)
    write_parts(tmp_path, 2)
    (tmp_path / "_delta_log").mkdir()
    with pytest.raises(iboss.DataError, match="Delta Lake"):
        open_table(tmp_path)


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("file_format", ["parquet", "csv", "feather"])
def test_hive_partitions_give_same_fit_as_frame(file_format, threads, tmp_path):
    frame = FRAME.assign(zone=["a/b", "c d", "é=%"] * 200, year=[2019, 2024] * 300)
    ds.write_dataset(
        pa.Table.from_pandas(frame),
        tmp_path,
        format=file_format,
        partitioning=["zone", "year"],
        partitioning_flavor="hive",
    )
    expected = iboss.fit_full(frame, "y")
    for data in (tmp_path, tmp_path / "*/*/*", sorted(tmp_path.glob("*/*/*"))):
        fit = iboss.fit_full(data, "y", threads=threads)
        assert fit.names == expected.names
        assert_allclose(fit.params, expected.params)
    rows = iboss.select(tmp_path, 20, y="y", by="zone", threads=threads).take(tmp_path).to_pandas()
    assert len(rows.merge(frame)) == 20


@pytest.mark.parametrize(
    ("segments", "expected"),
    [
        (["1", "12", "__HIVE_DEFAULT_PARTITION__"], [1, 12, None]),
        (["01", "12"], ["01", "12"]),
        (["1", "2.5"], [1.0, 2.5]),
        (["1", "other"], ["1", "other"]),
        (["01477", "38E2"], ["01477", "38E2"]),
        (["false", "true"], [False, True]),
        (["2024-01-31", "2024-02-01"], [datetime.date(2024, 1, 31), datetime.date(2024, 2, 1)]),
        (["NA", "a%2Fb+c"], ["NA", "a/b+c"]),
    ],
)
def test_partition_column_has_one_type_in_all_files(segments, expected, tmp_path):
    for segment in segments:
        write_parts(tmp_path / f"my%20key={segment}", 1, frame=FRAME[:1])
    assert read_table(tmp_path)["my key"].to_pylist() == expected


def test_default_partition_rows_are_dropped_as_missing(tmp_path):
    FRAME.assign(zone=["a", "b", None] * 200).to_parquet(tmp_path, partition_cols=["zone"])
    with pytest.warns(iboss.MissingValueWarning, match="200 of 600"):
        assert iboss.fit_full(tmp_path, "y").names == ("intercept", "x", "zone[T.b]")


def test_partition_above_input_or_stored_in_files_adds_no_column(tmp_path):
    for zone in "ab":
        write_parts(tmp_path / "run=1" / f"zone={zone}", 1, frame=FRAME.assign(zone=zone))
    assert open_table(tmp_path / "run=1").column_names == ("x", "y", "zone")


def test_different_partition_keys_raise(tmp_path):
    write_parts(tmp_path / "zone=a", 1)
    write_parts(tmp_path / "region=b", 1)
    with pytest.raises(iboss.DataError, match=r"same partition columns.*'region', 'zone'"):
        open_table(tmp_path)


@pytest.mark.parametrize("threads", [1, 2])
def test_small_and_large_files_keep_row_positions(threads, tmp_path, monkeypatch):
    monkeypatch.setattr("iboss.tables.files.multi_file._MAX_GROUP_CELL_COUNT", 200)
    frame = FRAME.assign(g=RNG.choice(list("abcde"), 600))
    bounds = [0, 5, 5, 30, 60, 90, 400, 420, 450, 470, 500, 600]
    for index, (start, stop) in enumerate(itertools.pairwise(bounds)):
        frame[start:stop].to_parquet(tmp_path / f"{index:02}.parquet", index=False)
    expected = iboss.select(frame, 40, y="y")
    assert_array_equal(iboss.select(tmp_path, 40, y="y", threads=threads), expected)
