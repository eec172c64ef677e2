"""Queries, Arrow streams, iterators and pipes give the results of the same table in memory."""

import bz2
import gzip
import io
import lzma
import pickle
import sqlite3
import subprocess
import sys
import tempfile

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import iboss
from iboss.cli import main
from iboss.methods import METHODS
from iboss.tables.streams import batches, producers, spool

ROW_COUNT = 12_000
COLUMNS = ["a", "b", "c"]


def make_frame(row_count=ROW_COUNT):
    generator = np.random.default_rng(0)
    frame = pd.DataFrame(generator.normal(size=(row_count, 3)).round(6), columns=COLUMNS)
    frame["zone"] = generator.choice(["west", "east", "north"], row_count)
    frame["y"] = (frame.a - frame.b + generator.normal(size=row_count)).round(6)
    frame["id"] = np.arange(row_count)
    return frame


FRAME = make_frame()
TABLE = pa.Table.from_pandas(FRAME, preserve_index=False)


class UnseekableFile(io.RawIOBase):
    """Returns short reads, as a pipe does."""

    def __init__(self, data):
        self._file = io.BytesIO(data)

    def read(self, size=-1):
        return self._file.read(min(size, 5000))


class StreamExporter:
    def __arrow_c_stream__(self, requested_schema=None):
        return TABLE.to_reader(700).__arrow_c_stream__(requested_schema)


def split_frame(frame, row_count=700):
    return (frame[start : start + row_count] for start in range(0, len(frame), row_count))


def serialize_table(open_writer):
    sink = io.BytesIO()
    with open_writer(sink, TABLE.schema) as writer:
        for batch in TABLE.to_batches(700):
            writer.write_batch(batch)
    return sink.getvalue()


def open_csv(text, compress=bytes):
    return iboss.Files(UnseekableFile(compress(text.encode())), batch_rows=500)


CSV = FRAME.to_csv(index=False)
INPUTS = {
    "duckdb": lambda: duckdb.connect().from_arrow(TABLE),
    "lazy_frame": lambda: pl.from_arrow(TABLE).lazy(),
    "record_batch_reader": lambda: TABLE.to_reader(700),
    "c_stream": StreamExporter,
    "memory_dataset": lambda: ds.dataset(TABLE),
    "scanner": lambda: ds.dataset(TABLE).scanner(batch_size=700),
    "pandas_generator": lambda: split_frame(FRAME),
    "pandas_chunks": lambda: pd.read_csv(io.StringIO(CSV), chunksize=700),
    "polars_iterator": lambda: pl.from_arrow(TABLE).iter_slices(700),
    "batch_iterator": lambda: iter(TABLE.to_batches(700)),
    "frame_list": lambda: list(split_frame(FRAME)),
    "csv": lambda: open_csv(CSV),
    "csv_gzip": lambda: open_csv(CSV, gzip.compress),
    "parquet": lambda: UnseekableFile(serialize_table(pq.ParquetWriter)),
    "ipc_stream": lambda: UnseekableFile(serialize_table(pa.ipc.new_stream)),
    "ipc_stream_gzip": lambda: io.BytesIO(gzip.compress(serialize_table(pa.ipc.new_stream))),
    "ipc_file": lambda: io.BytesIO(serialize_table(pa.ipc.new_file)),
}
DIRECT_INPUTS = ["duckdb", "record_batch_reader", "pandas_generator", "batch_iterator", "csv"]


@pytest.fixture(autouse=True)
def reduce_buffer_sizes(monkeypatch):
    """Make small tables spill to disk, discard rows, and exceed the resident size."""
    monkeypatch.setattr(spool, "MAX_MEMORY_BYTES", 300_000)
    monkeypatch.setattr(spool, "MAX_PENDING_BYTES", 50_000)
    monkeypatch.setattr(batches, "_MIN_BATCH_CELL_COUNT", 5000)
    monkeypatch.setattr(producers, "_BATCH_CELL_COUNT", 1)
    monkeypatch.setattr("iboss.sources.streaming.MAX_RESIDENT_BYTES", 0)


@pytest.fixture
def temporary_files(monkeypatch):
    files, create_file = [], tempfile.TemporaryFile

    def record_file(**options):
        files.append(create_file(**options))
        return files[-1]

    monkeypatch.setattr(tempfile, "TemporaryFile", record_file)
    return files


def assert_same_rows(actual, expected):
    actual = actual if isinstance(actual, pd.DataFrame) else actual.to_pandas()
    assert actual.to_dict("list") == expected.to_dict("list")


@pytest.mark.parametrize("name", INPUTS)
@pytest.mark.parametrize("columns", [COLUMNS, None])
def test_select_and_take_match_memory(name, columns):
    data, expected = INPUTS[name](), iboss.select(FRAME, 60, y="y", columns=columns)
    subdata = iboss.select(data, 60, y="y", columns=columns)
    assert list(subdata) == list(expected)
    assert subdata.n_rows == ROW_COUNT
    assert_same_rows(subdata.take(data), expected.take(FRAME))
    assert_same_rows(subdata.take(INPUTS[name]()), expected.take(FRAME))
    assert_same_rows(expected.take(INPUTS[name]()), expected.take(FRAME))


@pytest.mark.parametrize("name", ["record_batch_reader", "csv"])
@pytest.mark.parametrize("method", METHODS)
def test_every_method_matches_memory(name, method):
    options = {"method": method, "y": "y", "columns": COLUMNS, "seed": 1}
    data, expected = INPUTS[name](), iboss.select(FRAME, 60, **options)
    subdata = iboss.select(data, 60, **options)
    assert list(subdata) == list(expected)
    assert_same_rows(subdata.take(data), expected.take(FRAME))


@pytest.mark.parametrize("name", INPUTS)
def test_fit_predict_and_sample_match_memory(name):
    for options in ({}, {"columns": ["c", "a"]}, {"k": 500, "seed": 1}):
        expected = iboss.fit(FRAME, "y", **options, check=False)
        actual = iboss.fit(INPUTS[name](), "y", **options, check=False)
        np.testing.assert_allclose(actual.params, expected.params, 1e-8)
        np.testing.assert_allclose(expected.predict(INPUTS[name]()), expected.predict(FRAME))
    options = {"columns": COLUMNS, "seed": 1}
    expected = iboss.sample(FRAME, 50, **options)
    assert list(iboss.sample(INPUTS[name](), 50, **options)) == list(expected)


@pytest.mark.parametrize("name", ["duckdb", "pandas_generator", "csv"])
@pytest.mark.parametrize(
    "options",
    [
        {"by": "zone", "columns": COLUMNS},
        {"keep": [5, 9000], "columns": COLUMNS},
        {"weights": "id", "columns": COLUMNS},
        {"y": FRAME.y.to_numpy(), "columns": COLUMNS},
        {"formula": "y ~ a * b"},
        {"formula": "y ~ scale(a) + C(zone)"},
    ],
)
def test_select_options_match_memory(name, options):
    data, expected = INPUTS[name](), iboss.select(FRAME, 60, **options)
    assert_same_rows(iboss.select(data, 60, **options).take(data), expected.take(FRAME))


def test_compare_reads_generator():
    options = {"k": [100], "repeats": 2, "seed": 1, "columns": COLUMNS}
    actual = iboss.compare(split_frame(FRAME), "y", **options).to_frame()
    expected = iboss.compare(FRAME, "y", **options).to_frame()
    names = [name for name in expected.select_dtypes(float) if "efficiency" in name]
    assert names
    np.testing.assert_allclose(actual[names], expected[names], 1e-6)


@pytest.mark.parametrize("name", DIRECT_INPUTS)
@pytest.mark.parametrize("method", ["iboss", "iboss-union", "uniform"])
@pytest.mark.parametrize("threads", [1, 2])
def test_one_pass_method_creates_no_file(name, method, threads, temporary_files):
    options = {"method": method, "columns": COLUMNS, "seed": 1}
    data, expected = INPUTS[name](), iboss.select(FRAME, 60, **options)
    subdata = iboss.select(data, 60, threads=threads, **options)
    assert not temporary_files
    assert_same_rows(subdata.take(data), expected.take(FRAME))


def test_predict_creates_no_file(temporary_files):
    fit = iboss.fit(FRAME, "y")
    np.testing.assert_allclose(fit.predict(TABLE.to_reader(700)), fit.predict(FRAME))
    assert not temporary_files


def test_spool_is_anonymous_and_closed_after_call(temporary_files, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))

    def iter_frames():
        yield from split_frame(FRAME)
        assert temporary_files
        assert not list(tmp_path.iterdir())

    subdata = iboss.select(iter_frames(), 60, method="optimal", columns=COLUMNS)
    assert len(subdata) == 60
    assert all(file.closed for file in temporary_files)


@pytest.mark.parametrize("error_type", [KeyboardInterrupt, RuntimeError, ValueError])
def test_producer_exception_propagates(error_type):
    def iter_frames():
        yield from split_frame(FRAME)
        raise error_type("from the producer")

    with pytest.raises(error_type, match=r"^from the producer$"):
        iboss.select(iter_frames(), 60, columns=COLUMNS)


def test_sorted_stream_keeps_selected_rows_after_pruning():
    frame = FRAME.assign(**{name: np.sort(FRAME[name]) for name in COLUMNS})
    data, expected = split_frame(frame), iboss.select(frame, 60, columns=COLUMNS)
    actual = iboss.select(data, 60, columns=COLUMNS).take(data)
    pd.testing.assert_frame_equal(actual, expected.take(frame))


@pytest.mark.filterwarnings("ignore::iboss.MissingValueWarning")
@pytest.mark.parametrize("is_text", [False, True])
def test_stream_with_fewer_usable_rows_than_k_returns_all(is_text):
    frame = FRAME.assign(a=FRAME.a.where(FRAME.id % 500 == 0))
    data = open_csv(frame.to_csv(index=False)) if is_text else split_frame(frame)
    subdata = iboss.select(data, 60, columns=COLUMNS)
    assert list(subdata) == list(range(0, ROW_COUNT, 500))
    assert_same_rows(subdata.take(data), frame.dropna())


def test_direct_pass_reports_incomplete_default_column():
    frame = FRAME[COLUMNS].assign(a=FRAME.a.where(FRAME.id % 5 == 0))
    with pytest.raises(iboss.DataError, match=r"only 2,400 of 12,000 rows.*'a' \(9,600 missing"):
        iboss.select(split_frame(frame), 60)


def test_direct_pass_locates_invalid_cell():
    frame = FRAME.assign(b=FRAME.b.where(FRAME.id != 9000))
    with pytest.raises(iboss.DataError, match=r"row 9000 of column 'b'"):
        iboss.select(split_frame(frame), 60, columns=COLUMNS, missing="raise")


def test_generator_may_reuse_its_buffer():
    X = FRAME[COLUMNS].to_numpy()

    def iter_arrays():
        buffer = np.empty((1000, 3), order="F")
        for part in np.split(X, 12):
            buffer[:] = part
            yield buffer

    for data in (iter_arrays(), np.split(X, 12)):
        np.testing.assert_array_equal(iboss.select(data, 60).take(data), X[iboss.select(X, 60)])


def test_producer_runs_on_calling_thread():
    with sqlite3.connect(":memory:") as connection:
        FRAME.to_sql("trips", connection, index=False)
        data = pd.read_sql("select * from trips", connection, chunksize=700)
        subdata = iboss.select(data, 60, columns=COLUMNS, threads=2)
    connection.close()
    assert list(subdata) == list(iboss.select(FRAME, 60, columns=COLUMNS))


@pytest.mark.parametrize(
    "name", ["record_batch_reader", "pandas_generator", "batch_iterator", "csv"]
)
def test_exhausted_stream_raises(name):
    data = INPUTS[name]()
    subdata = iboss.select(data, 60, columns=COLUMNS)
    with pytest.raises(iboss.DataError, match="exhausted"):
        iboss.select(data, 60, columns=COLUMNS)
    with pytest.raises(iboss.DataError, match="exhausted"):
        pickle.loads(pickle.dumps(subdata)).take(data)


def test_retry_on_partly_consumed_generator_raises():
    data = split_frame(FRAME)
    with pytest.raises(iboss.ArgumentError):
        iboss.select(data, 60, columns=["absent"])
    with pytest.raises(iboss.DataError, match="earlier call consumed"):
        iboss.select(data, 60, columns=COLUMNS)


def test_query_in_random_order_gives_selected_rows_or_raises():
    connection = duckdb.connect()
    query = connection.from_arrow(TABLE).order("random()")
    subdata = iboss.select(query, 60, columns=COLUMNS)
    expected = iboss.select(FRAME, 60, columns=COLUMNS)
    assert sorted(subdata.take(query)["id"].to_pylist()) == list(expected)
    with pytest.raises(iboss.DataError, match="the data changed"):
        subdata.take(connection.from_arrow(TABLE).order("random()"))
    with pytest.raises(iboss.DataError, match="the data changed"):
        iboss.fit(query, "y", subdata=subdata, columns=COLUMNS)
    with pytest.raises(iboss.DataError, match="cannot be verified"):
        subdata.take(query.project("y, id"))


def test_take_verifies_stream_without_numeric_covariates():
    subdata = iboss.select(split_frame(FRAME), 60, columns=["zone"])
    assert list(subdata.take(split_frame(FRAME)).id) == list(subdata)
    with pytest.raises(iboss.DataError, match="the data changed"):
        subdata.take(split_frame(FRAME[::-1]))


def test_full_fit_and_predict_project_query_columns():
    relation = duckdb.connect().from_arrow(TABLE).project("*, zone::integer as unused")
    frame = pl.from_arrow(TABLE).lazy().with_columns(unused=pl.col("zone").cast(pl.Int64))
    expected = iboss.fit(FRAME, "y", columns=COLUMNS)
    for query in (relation, frame):
        np.testing.assert_allclose(iboss.fit(query, "y", columns=COLUMNS).params, expected.params)
        actual = iboss.fit_full(query, formula="y ~ a + b + c")
        np.testing.assert_allclose(actual.params, expected.params)
        np.testing.assert_allclose(expected.predict(query), expected.predict(FRAME))


@pytest.mark.parametrize("container", [iter, list])
@pytest.mark.parametrize(
    ("batch", "message"),
    [
        (FRAME.drop(columns="b"), r"batch 1 of data.*same columns.*'b'"),
        (FRAME.assign(extra=1), r"batch 1 of data.*same columns.*'extra'"),
        (FRAME.assign(b="text"), r"column 'b' has type \w*string in batch 1 of data, but double"),
    ],
)
def test_mismatched_batch_raises(container, batch, message):
    with pytest.raises(iboss.DataError, match=message):
        iboss.select(container([FRAME, batch]), 60, columns=COLUMNS)


def test_iterator_of_rows_raises():
    with pytest.raises(iboss.ArgumentError, match=r"batch 0 of data .* got shape \(3,\)"):
        iboss.select(iter(np.ones((10, 3))), 2)


@pytest.mark.filterwarnings("ignore::iboss.MissingValueWarning")
@pytest.mark.parametrize("container", [iter, list])
def test_types_widen_between_batches(container):
    first, second = FRAME[:3000], FRAME[3000:]
    parts = [
        first.assign(a=first.a.round().astype(int), zone=np.nan, b=None, size="small"),
        second.assign(size=np.where(second.c > 0, "large", "medium"))[::1].iloc[:, ::-1],
    ]
    parts = [part.astype({"size": "category"}) for part in parts]
    frame = pd.concat(parts).astype({"b": float, "zone": "str"})
    for columns in (["a", "c", "size"], ["a", "b", "zone"]):
        actual = iboss.fit(container(parts), "y", columns=columns)
        expected = iboss.fit(frame, "y", columns=columns)
        assert actual.names == expected.names
        np.testing.assert_allclose(actual.params, expected.params)
    data = container(parts)
    rows = iboss.select(data, 60, columns=["a", "c"]).take(data)
    expected = iboss.select(frame, 60, columns=["a", "c"]).take(frame)
    pd.testing.assert_frame_equal(rows.astype({"size": "str"}), expected, check_dtype=False)


def test_dataset_of_files_is_projected_filtered_and_not_spooled(tmp_path, temporary_files):
    pq.write_to_dataset(TABLE, tmp_path, ["zone"])
    dataset = ds.dataset(tmp_path, partitioning="hive").filter(ds.field("c") > -1)
    frame = dataset.to_table().to_pandas()
    options = {"method": "optimal", "y": "y", "seed": 1}
    subdata, expected = iboss.select(dataset, 60, **options), iboss.select(frame, 60, **options)
    assert_same_rows(subdata.take(dataset), expected.take(frame))
    np.testing.assert_allclose(iboss.fit(dataset, "y").params, iboss.fit(frame, "y").params)
    assert not temporary_files
    pq.write_table(pq.ParquetFile(dataset.files[0]).read().sort_by("a"), dataset.files[0])
    with pytest.raises(iboss.DataError, match="the data changed"):
        subdata.take(dataset)


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        FRAME.to_csv(index=False, sep=";", decimal=",", lineterminator="\r\n"),
        FRAME.to_csv(index=False, lineterminator="\r"),
        "Title\n"
        + CSV.replace("west", '"two\n""lines"""').replace("east", '"NA"').replace("north", "NA"),
        CSV.replace("0\n", "0\n\n"),
    ],
    ids=["plain", "semicolon", "carriage_return", "multiline", "blank_lines"],
)
def test_standard_input_writes_same_bytes_as_file(text, tmp_path, monkeypatch):
    monkeypatch.setattr("iboss.tables.csv.parser._DEFAULT_BLOCK_BYTES", 60_000)
    (path := tmp_path / "data.csv").write_bytes(text.encode())
    for command in (["select"], ["select", "--row-index"], ["sample"], ["fit", "--no-check"]):
        flags = ["-k", "60", "--columns", "a,b,c", "--response", "y", "--seed", "1"]
        expected = CliRunner().invoke(main, [*command, str(path), *flags])
        actual = CliRunner().invoke(main, [*command, "-", *flags], input=text.encode())
        assert (actual.exit_code, expected.exit_code) == (0, 0), actual.output
        assert actual.stdout_bytes == expected.stdout_bytes


@pytest.mark.parametrize("compress", [bz2.compress, lzma.compress, "zstd", "lz4"])
def test_compression_is_detected_from_bytes(compress):
    data = CSV.encode()
    data = compress(data) if callable(compress) else pa.compress(data, compress, asbytes=True)
    subdata = iboss.select(UnseekableFile(data), 60, columns=COLUMNS)
    assert list(subdata) == list(iboss.select(FRAME, 60, columns=COLUMNS))


@pytest.mark.parametrize(
    "data",
    [gzip.compress(CSV.encode()), *map(serialize_table, (pq.ParquetWriter, pa.ipc.new_stream))],
    ids=["gzip", "parquet", "ipc"],
)
def test_truncated_pipe_raises(data):
    with pytest.raises(iboss.DataError, match="cannot read '<stream>'"):
        iboss.select(UnseekableFile(data[:-1000]), 60, columns=COLUMNS)


def test_text_mode_file_raises():
    with pytest.raises(iboss.ArgumentError, match="binary mode"):
        iboss.select(io.StringIO(CSV), 60)


def test_second_round_reads_pool_from_standard_input(tmp_path):
    sheet, flags = str(tmp_path / "sheet.csv"), ["-", "--response", "y", "--columns", "a,b,c"]
    for command in (
        ["sample", "-k", "50", "-o", sheet],
        ["sample", "-k", "90", "--keep", sheet, "-o", sheet],
        ["fit", "--subdata", sheet],
    ):
        result = CliRunner().invoke(main, [*command, *flags], input=CSV)
        assert result.exit_code == 0, result.output
    assert len(pd.read_csv(sheet)) == 90


def test_command_reads_parquet_from_pipe(tmp_path):
    output = tmp_path / "rows.parquet"
    command = [sys.executable, "-m", "iboss", "select", "-", "-k", "60", "--response", "y"]
    subprocess.run([*command, "-o", output], input=serialize_table(pq.ParquetWriter), check=True)
    assert_same_rows(pq.read_table(output), iboss.select(FRAME, 60, y="y").take(FRAME))


@pytest.mark.parametrize("make_stream", [iter, list])
@pytest.mark.parametrize("index_names", [["id"], ["zone", "id"], [0]])
def test_pandas_batches_keep_named_index_and_integer_labels(make_stream, index_names):
    frame = FRAME.rename(columns={"a": 7, "id": index_names[-1]}).set_index(index_names)
    data = make_stream(split_frame(frame))
    subdata, expected = iboss.select(data, 60, y="y"), iboss.select(frame, 60, y="y")
    pd.testing.assert_frame_equal(subdata.take(data), expected.take(frame))


def serialize_empty_table():
    sink = io.BytesIO()
    pa.ipc.new_stream(sink, TABLE.schema).close()
    return sink.getvalue()


EMPTY_INPUTS = {
    "duckdb": lambda: duckdb.connect().from_arrow(TABLE).filter("false"),
    "lazy_frame": lambda: pl.from_arrow(TABLE).lazy().filter(pl.col("id") < 0),
    "record_batch_reader": lambda: pa.RecordBatchReader.from_batches(TABLE.schema, []),
    "scanner": lambda: ds.dataset(TABLE).scanner(filter=ds.field("id") < 0),
    "pandas_iterator": lambda: iter([FRAME[:0], FRAME[:0]]),
    "frame_list": lambda: [FRAME[:0]],
    "ipc_stream": lambda: UnseekableFile(serialize_empty_table()),
}


@pytest.mark.parametrize("name", EMPTY_INPUTS)
@pytest.mark.parametrize("columns", [COLUMNS, ["a", "zone"], None])
def test_stream_without_rows_acts_as_empty_frame(name, columns):
    make_data, options = EMPTY_INPUTS[name], {"y": "y", "columns": columns}
    selector = iboss.IncrementalSelector(60, **options)
    for data in (make_data(), FRAME, make_data()):
        selector.update(data)
    assert list(selector.get_subdata()) == list(iboss.select(FRAME, 60, **options))
    assert iboss.fit_full(FRAME, **options).predict(make_data()).shape == (0,)
    for function in (iboss.select, iboss.sample):
        with pytest.raises(iboss.DataError, match=r"at least one row|there are none"):
            function(make_data(), 60, **options)
    with pytest.raises(iboss.DataError, match=r"at least one row|there are none"):
        iboss.fit_full(make_data(), **options)


def test_update_reads_text_stream():
    selector = iboss.IncrementalSelector(60, columns=COLUMNS).update(open_csv(CSV))
    assert list(selector.get_subdata()) == list(iboss.select(FRAME, 60, columns=COLUMNS))


def test_direct_pass_neither_spools_nor_retains_long_first_batch(monkeypatch):
    monkeypatch.setattr(spool, "MAX_MEMORY_BYTES", 1 << 20)
    monkeypatch.delattr(spool, "SpoolFile")
    X, allocated_sizes = np.random.default_rng(0).random((5, 200_000, 2)), []

    def iter_arrays():
        for array in X:
            allocated_sizes.append(pa.total_allocated_bytes())
            yield array

    subdata = iboss.select(iter_arrays(), 60, threads=1)
    assert list(subdata) == list(iboss.select(X.reshape(-1, 2), 60))
    assert allocated_sizes[-1] < allocated_sizes[1] + X[0].nbytes / 2
