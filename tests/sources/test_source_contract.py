"""Every input type gives the same rows and coefficients as the equivalent NumPy array."""

import dask.array as da
import dask.dataframe as dd
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.feather
import pyarrow.parquet as pq
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from iboss.methods import METHODS
from iboss.sources import row_cache, streaming
from reference.trips import build_model_matrix, make_trips

pytestmark = pytest.mark.filterwarnings(
    "ignore::iboss.MissingValueWarning", "ignore::iboss.MisfitWarning"
)

FRAME = make_trips(40_000)
FRAME.loc[5::997, "km"] = np.nan
FRAME.loc[7::1499, "zone"] = None
X, y = build_model_matrix(FRAME), FRAME["fare"].to_numpy()
ARROW_TABLE = pa.Table.from_pandas(FRAME)


def make_file_factory(name, write_file, **options):
    def make_source(directory):
        write_file(directory / name)
        return iboss.Files(directory / name, **options)

    return make_source


def write_csv_parts(directory):
    for part, (start, stop) in enumerate([(0, 7), (7, 7), (7, 25_000), (25_000, None)]):
        FRAME[start:stop].iloc[:, :: -1 if part == 3 else 1].to_csv(
            directory / f"part{part}.csv", index=False
        )
    return str(directory / "part*.csv")


def write_ipc_stream(path):
    with pa.ipc.new_stream(path, ARROW_TABLE.schema) as writer:
        writer.write_table(ARROW_TABLE, 9000)


SOURCE_FACTORIES = {
    "pandas": lambda directory: FRAME,
    "pandas with nullable types": lambda directory: FRAME.convert_dtypes().astype(
        {"zone": "category"}
    ),
    "polars": lambda directory: pl.from_pandas(FRAME),
    "polars in chunks": lambda directory: pl.from_arrow(
        pa.Table.from_batches(ARROW_TABLE.to_batches(17_000)), rechunk=False
    ),
    "arrow in chunks": lambda directory: pa.Table.from_batches(ARROW_TABLE.to_batches(3000)),
    "records": lambda directory: FRAME.to_records(index=False),
    "csv": make_file_factory(
        "a.csv", lambda path: FRAME.to_csv(path, index=False), batch_rows=3000
    ),
    "compressed tsv": make_file_factory(
        "a.TSV.GZ", lambda path: FRAME.to_csv(path, sep="\t", compression="gzip")
    ),
    "a glob": write_csv_parts,
    "parquet": make_file_factory(
        "a.parquet", lambda path: pq.write_table(ARROW_TABLE, path, 9000), batch_rows=7001
    ),
    "ipc file": make_file_factory(
        "a.arrow", lambda path: pyarrow.feather.write_feather(ARROW_TABLE, path, chunksize=9000)
    ),
    "ipc stream": make_file_factory("a.arrows", write_ipc_stream),
    "dask": lambda directory: dd.from_pandas(FRAME, npartitions=3),
}


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    return {
        name: make_source(tmp_path_factory.mktemp("data"))
        for name, make_source in SOURCE_FACTORIES.items()
    }


@pytest.fixture(autouse=True)
def disable_chunk_cache(monkeypatch):
    monkeypatch.setattr(streaming, "MAX_RESIDENT_BYTES", 0)
    monkeypatch.setattr(row_cache, "MIN_BYTES_TO_PRUNE", 10_000)


def assert_same_fit(fit, expected):
    if expected.subdata is not None:
        assert_array_equal(fit.subdata.indices, expected.subdata.indices)
        assert fit.subdata.n_dropped == expected.subdata.n_dropped
    assert_allclose(
        [fit.intercept, *fit.coef], [expected.intercept, *expected.coef], rtol=1e-7, atol=1e-9
    )


@pytest.mark.parametrize("source", SOURCE_FACTORIES)
def test_source_matches_array(source, sources):
    data = sources[source]
    fit = iboss.fit(data, "fare", 300, seed=1)
    assert_same_fit(fit, iboss.fit(X, y, 300, seed=1))
    assert fit.names == ("intercept", "km", "minutes", "seats", "zone[T.north]", "zone[T.west]")
    assert fit.unused[-2:] == ("id", "day")
    assert "'id' (an id), 'day' (dates)" in fit.summary()
    assert_allclose(fit.predict(data), fit.intercept + X @ fit.coef)
    assert_same_fit(iboss.fit_full(data, "fare", blocks=3), iboss.fit_full(X, y, blocks=3))
    assert_array_equal(np.asarray(fit.subdata.take(data)["fare"]), y[fit.subdata])
    assert iboss.efficiency(data, fit.subdata, y="fare").log_det == pytest.approx(
        iboss.efficiency(X, fit.subdata).log_det
    )


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
def test_method_on_stream_matches_array(method, family, sources):
    counts = np.random.default_rng(0).poisson(np.exp(FRAME["minutes"] / 60))
    response = {"gaussian": y, "binomial": np.where(counts > 1, "yes", "no"), "poisson": counts}[
        family
    ]
    options = {"k": 300, "method": method, "family": family, "seed": 1}
    fit = iboss.fit(sources["parquet"], response, columns=["km", "minutes"], **options)
    assert_same_fit(fit, iboss.fit(X[:, :2], response, **options))


@pytest.mark.parametrize("source", ["arrow in chunks", "csv", "dask"])
def test_refined_lasso_and_stratified_fits_match_array(source, sources):
    data, options = sources[source], {"k": 300, "seed": 1}
    for fit_function, extra_options in [
        (iboss.fit, {"method": "iboss", "refine": True}),
        (iboss.fit_lasso, {}),
        (iboss.fit_lasso, {"method": "iboss", "screen": 2}),
        (iboss.fit, {"by": FRAME["seats"]}),
        (iboss.fit, {"by": FRAME["seats"], "method": "valg1"}),
    ]:
        assert_same_fit(
            fit_function(data, "fare", **options, **extra_options),
            fit_function(X, y, **options, **extra_options),
        )
    subdata = iboss.select(data, 100, y="fare", keep=[1, 2])
    assert_same_fit(iboss.fit(data, "fare", subdata=subdata), iboss.fit(X, y, subdata=subdata))


def test_rows_evicted_from_row_cache_are_fetched(sources, monkeypatch):
    monkeypatch.setattr(row_cache, "MAX_CACHE_BYTES", 1000)
    assert_same_fit(iboss.fit(sources["csv"], "fare", 300, seed=1), iboss.fit(X, y, 300, seed=1))


@pytest.mark.parametrize(
    ("method", "pass_count"),
    [
        ("iboss", 1),
        ("uniform", 1),
        ("hybrid", 2),
        ("iboss-t", 2),
        ("leverage", 2),
        ("top-leverage", 2),
        ("oss", 3),
    ],
)
def test_method_reads_file_in_minimum_pass_count(method, pass_count, sources):
    options = {"columns": ["km", "minutes"], "method": method, "check": False, "seed": 0}
    assert iboss.fit(sources["csv"], "fare", 300, **options).passes == pass_count


def test_npy_files_and_dask_array_match_array(tmp_path):
    table = np.column_stack([X, y])
    np.save(tmp_path / "a.npy", table[:999])
    np.save(tmp_path / "b.npy", np.asfortranarray(table[999:]))
    expected = iboss.fit(X, y, 300, seed=1)
    for data in (
        tmp_path / "*.npy",
        [tmp_path / "a.npy", tmp_path / "b.npy"],
        da.from_array(table, (9000, 2)),
    ):
        assert_same_fit(iboss.fit(data, -1, 300, seed=1), expected)
        assert_array_equal(expected.subdata.take(data), table[expected.subdata])


def test_progress_is_shown_only_when_requested(sources, monkeypatch, capsys):
    monkeypatch.setattr("iboss.base.progress.PROGRESS_DELAY_SECONDS", 0)
    monkeypatch.setattr("iboss.sources.memory.CELLS_PER_PROGRESS_STEP", 9999)
    for data, options in [(sources["csv"], {"y": "fare"}), (X, {})]:
        expected = iboss.select(data, 50, **options)
        assert capsys.readouterr() == ("", "")
        assert_array_equal(iboss.select(data, 50, progress=True, **options), expected)
        assert "Reading" in capsys.readouterr().err
