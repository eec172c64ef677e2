"""Dask, on a real cluster of worker processes."""

import os

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from iboss.methods import METHODS
from reference.trips import make_trips

X, y = iboss.datasets.logistic("mznormal", 30_000, 4, seed=0)
X[:, 3] = X[:, 3].round()
UNEVEN_CHUNKS = ((7, 0, 20_000, 993, 0, *[1000] * 9), (1, 3))


@pytest.fixture(scope="module", autouse=True)
def client():
    options = {"n_workers": 2, "threads_per_worker": 1, "memory_limit": "2GB"}
    with (
        LocalCluster(host="127.0.0.1", dashboard_address=None, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.mark.parametrize("method", METHODS)
def test_dask_array_fit_matches_numpy_array(method):
    options = {"k": 300, "method": method, "family": "binomial", "seed": 1, "check": False}
    fit = iboss.fit(da.from_array(X, UNEVEN_CHUNKS), da.from_array(y, 11_000), **options)
    expected = iboss.fit(X, y, **options)
    assert_array_equal(fit.subdata, expected.subdata)
    assert_allclose(fit.params, expected.params, rtol=1e-7)


def test_dask_array_with_unknown_chunk_sizes_matches_numpy_array():
    data, response, mask = (
        da.from_array(X, UNEVEN_CHUNKS),
        da.from_array(y, UNEVEN_CHUNKS[:1]),
        X[:, 0] > 0,
    )
    dask_mask = data[:, 0] > 0
    assert_array_equal(iboss.select(data[dask_mask], 80), iboss.select(X[mask], 80))
    assert_allclose(
        iboss.fit_full(data[dask_mask], response[dask_mask]).params,
        iboss.fit_full(X[mask], y[mask]).params,
    )


def test_dask_frame_with_formula_missing_values_and_empty_partitions_matches_pandas(tmp_path):
    frame = make_trips(9000).sort_values("zone", ignore_index=True)
    frame.loc[::100, "km"] = np.nan
    dd.from_pandas(frame, npartitions=9).to_parquet(tmp_path / "trips")
    data = dd.read_parquet(tmp_path / "trips")
    options = {"k": 300, "formula": "center(km) * zone + C(seats)", "seed": 1, "by": "zone"}
    data, frame = data[data.id >= "000500"], frame[frame.id >= "000500"]
    with pytest.warns(iboss.MissingValueWarning):
        fit, expected = (iboss.fit(table, table.fare, **options) for table in (data, frame))
    assert_array_equal(fit.subdata, expected.subdata)
    assert_allclose(fit.params, expected.params, rtol=1e-7)


def test_select_recovers_from_worker_exit_during_pass(tmp_path, client):
    def exit_worker_once(block, block_id=None):
        if block_id[0] == 20 and not (tmp_path / "exited").exists():
            (tmp_path / "exited").touch()
            os._exit(1)
        return block

    data = da.from_array(X, (1000, 4)).map_blocks(exit_worker_once, meta=X[:0])
    assert_array_equal(iboss.select(data, 200), iboss.select(X, 200))
    assert (tmp_path / "exited").exists()
    client.wait_for_workers(2)


def test_invalid_value_raises_data_error_with_global_row_index():
    invalid = X.copy()
    invalid[25_001, 2] = np.inf
    with pytest.raises(iboss.DataError, match="row 25001 of column 'x2' is inf"):
        iboss.select(da.from_array(invalid, UNEVEN_CHUNKS), 50)
    frame = make_trips(9000).astype({"km": str})
    frame.loc[8000, "km"] = "12..5"
    with pytest.raises(iboss.DataError, match="row 8000 of column 'km'"):
        iboss.select(dd.from_pandas(frame, npartitions=4), 50, y="fare")


@pytest.mark.parametrize("progress", [False, True])
def test_tasks_use_one_thread_under_configured_scheduler(monkeypatch, progress):
    run, thread_counts = iboss._core.run_pass, []
    monkeypatch.setattr(
        iboss._core, "run_pass", lambda *args: thread_counts.append(args[2]) or run(*args)
    )
    with dask.config.set(scheduler="threads"):
        iboss.select(da.from_array(X, 10_000), 50, progress=progress)
    assert thread_counts == [1, 1, 1]


def test_oss_raises_when_worker_memory_is_insufficient():
    with pytest.raises(iboss.TooLargeError, match=r"OSS on 100,000,000 rows .* GB"):
        iboss.select(da.zeros((10**8, 20), chunks=(10**6, 20)), 100, method="oss")


def test_dask_frame_repartitioned_by_size_matches_pandas():
    frame = make_trips(900)[["seats", "km", "minutes", "fare"]]
    data = dd.from_pandas(frame, npartitions=9).repartition(partition_size="10kB")
    with dask.config.set(scheduler="threads"):  # Dask itself hangs sizing these on a cluster
        subdata = iboss.select(data, 60)
        assert_array_equal(subdata.take(data), iboss.select(frame, 60).take(frame))


def test_fit_accepts_column_named_chunks_and_frame_response():
    data = dd.from_pandas(pd.DataFrame({"chunks": X[:, 0], "y": y}), npartitions=2)
    fit = iboss.fit_full(data[["chunks"]], data[["y"]])
    assert_allclose(fit.params, iboss.fit_full(X[:, 0], y).params)


def test_take_preserves_mask_and_dimension_count():
    subdata, masked = iboss.select(X[:, 0], 40), np.ma.masked_greater(X, 0)
    assert_array_equal(subdata.take(da.from_array(masked, 10_000)).mask, subdata.take(masked).mask)
    assert_array_equal(subdata.take(da.from_array(y, 10_000)), subdata.take(y), strict=True)
    series = pd.Series(y)
    pd.testing.assert_series_equal(subdata.take(dd.from_pandas(series, 3)), subdata.take(series))


def test_unknown_categories_give_same_terms_as_pandas(tmp_path):
    frame = make_trips(900)[["zone", "fare"]].sort_values(
        "zone", ascending=False, ignore_index=True
    )
    declared = frame.astype({"zone": pd.CategoricalDtype(["west", "east", "north"])})
    dd.from_pandas(declared, npartitions=3).to_parquet(tmp_path / "trips")
    inferred = dd.from_pandas(frame, npartitions=9).astype({"zone": "category"})
    for data, expected_frame in (
        (dd.read_parquet(tmp_path / "trips"), declared),
        (inferred, frame),
    ):
        assert iboss.fit_full(data, "fare").names == iboss.fit_full(expected_frame, "fare").names


def test_frame_with_column_named_read_is_not_a_file():
    frame = pd.DataFrame({"read": np.arange(100.0)})
    assert list(iboss.select(dd.from_pandas(frame, 2), 2)) == [0, 99]
