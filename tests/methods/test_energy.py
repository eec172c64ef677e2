import _thread
import signal
import threading
import time
import tracemalloc

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import iboss
from iboss.methods import Energy
from reference.distribution import compute_energy_distance, standardize_columns

X = np.random.default_rng(0).lognormal(size=(3000, 4))


def select_energy(data, k, **options):
    return iboss.select(data, k, **{"method": "energy", **options}).indices


def compute_uniform_distance(data, k):
    """Return the expected distance of a simple random sample, from that of single rows."""
    single = np.mean([iboss.energy_distance(data[:1000], [row]) for row in range(0, 1000, 10)])
    return single / k * (1 - k / len(data))


def test_energy_without_exchanges_matches_greedy_reference(simd_level):
    data = X[:400]
    expected = []
    for _ in range(8):
        candidates = sorted(set(range(400)) - set(expected))
        distances = cdist(*[standardize_columns(data)] * 2)
        scores = distances.mean(axis=1) - distances[:, expected].sum(axis=1) / (len(expected) + 1)
        expected.append(candidates[scores[candidates].argmin()])
    assert select_energy(data, 8, method=Energy(passes=0)).tolist() == sorted(expected)


def test_exchanges_end_where_no_swap_lowers_distance(simd_level):
    data = X[:60]
    rows = select_energy(data, 6, method=Energy(passes=20))
    swapped_distances = [
        compute_energy_distance(data, [*np.delete(rows, offset), row])
        for offset in range(6)
        for row in np.setdiff1d(np.arange(60), rows)
    ]
    assert compute_energy_distance(data, rows) < min(swapped_distances)


@pytest.mark.parametrize("column_count", [1, 2, 5, 10])
def test_energy_is_nearer_than_twinning(column_count):
    data = np.random.default_rng(1).standard_normal((12_000, column_count))
    energy, twinning = (iboss.select(data, 200, method=name) for name in ("energy", "twinning"))
    assert iboss.energy_distance(data, energy) < 0.8 * iboss.energy_distance(data, twinning)


@pytest.mark.parametrize("k", [10, 1400, 1600, 2900])
def test_energy_beats_uniform_sample_at_any_k(k):
    rows = select_energy(X, k)
    assert len(set(rows)) == k
    assert compute_energy_distance(X, rows) < 0.4 * compute_uniform_distance(X, k)


def test_rows_do_not_depend_on_threads_or_source(tmp_path, monkeypatch):
    monkeypatch.setattr("iboss.sources.streaming.MAX_RESIDENT_BYTES", 0)
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(rng.lognormal(size=(60_000, 3)), columns=["a", "b", "w"])
    frame["level"] = rng.choice(["u", "v", "z"], len(frame), p=[0.8, 0.17, 0.03])
    frame.to_parquet(tmp_path / "data.parquet", row_group_size=7000)
    for k, options in [(100, {}), (100, {"weights": "w"}), (90, {"by": "level"}), (2600, {})]:
        expected = select_energy(frame, k, threads=1, **options)
        for source in (frame, tmp_path / "data.parquet", dd.from_pandas(frame, npartitions=3)):
            assert_array_equal(select_energy(source, k, threads=3, **options), expected)


def test_seed_changes_rows_and_defaults_to_zero():
    assert_array_equal(select_energy(X, 50), select_energy(X, 50, seed=0))
    data = np.random.default_rng(3).standard_normal((20_000, 3))
    assert np.isin(select_energy(data, 50), select_energy(data, 50, seed=1)).mean() < 0.5


def test_energy_matches_shares_of_levels_and_labels():
    rng = np.random.default_rng(4)
    frame = pd.DataFrame(X, columns=[*"abcd"])
    frame["level"] = rng.choice(["u", "v", "z"], len(X), p=[0.8, 0.17, 0.03])
    labels = rng.choice(["cat", "dog", "eel"], len(X), p=[0.5, 0.45, 0.05])
    rows = select_energy(frame, 300, y=labels)
    for values in (frame["level"].to_numpy(), labels):
        expected = np.unique(values, return_counts=True)[1] / 10
        assert_allclose(np.unique(values[rows], return_counts=True)[1], expected, atol=1.5)


def test_energy_treats_y_as_column():
    expected = select_energy(X, 100)
    assert_array_equal(select_energy(X[:, :3], 100, y=X[:, 3]), expected)


def test_fit_selects_on_covariates_and_response():
    expected = select_energy(X, 100)
    assert_array_equal(iboss.fit(X, 3, 100, method="energy", check=False).subdata, expected)


@pytest.mark.parametrize("argument", ["weights", "freq_weights"])
@pytest.mark.parametrize("row_count", [3000, 100_000])
def test_energy_matches_weighted_distribution(argument, row_count):
    data = np.random.default_rng(5).standard_normal((row_count, 2))
    weights = np.round(3 * np.exp(data[:, 0]))
    rows = select_energy(data, 100, **{argument: weights})
    assert weights[rows].min() > 0
    assert_allclose(data[rows].mean(axis=0), np.average(data, 0, weights), atol=0.04)


@pytest.mark.parametrize("k", [300, 2000, 2800])
def test_new_rows_compensate_for_kept_rows(k):
    keep = np.argsort(X[:, 0])[:60]
    rows, others = select_energy(X, k, keep=keep), select_energy(X, k - 60)
    assert len(set(rows)) == k
    assert np.isin(keep, rows).all()
    unaware_distance = compute_energy_distance(X, np.union1d(keep, others))
    assert compute_energy_distance(X, rows) < unaware_distance


@pytest.mark.parametrize("k", [100, 2999])
def test_extreme_weights_and_values_give_k_rows(k):
    weights = 10.0 ** np.random.default_rng(6).uniform(-40, 40, len(X))
    assert len(set(select_energy(X**15, k, weights=weights))) == k


def test_python_memory_does_not_grow_with_rows():
    peaks = []
    for row_count in (100_000, 2_000_000):
        data = np.random.default_rng(7).random((row_count, 2), np.float32)
        tracemalloc.start()
        select_energy(data, 50)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.parametrize(
    "function",
    [
        lambda data: iboss.select(data, 2000, method=Energy(passes=10**9)),
        lambda data: iboss.select(data, 6000, method=Energy(passes=10**9)),
        lambda data: iboss.select(data, 100_000, method="twinning"),
        lambda data: iboss.energy_distance(data, [0], exact=True),
    ],
    ids=["energy", "energy in blocks", "twinning", "energy_distance"],
)
def test_long_computation_stops_on_interrupt(function):
    data = np.random.default_rng(8).random((300_000, 30), np.float32)
    # A background process inherits an ignored SIGINT.
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(1, _thread.interrupt_main)
    timer.start()
    start_time = time.perf_counter()
    try:
        with pytest.raises(KeyboardInterrupt):
            function(data)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous_handler)
    assert time.perf_counter() - start_time < 10


@pytest.mark.parametrize("options", [{"pool_ratio": 0}, {"passes": -1}, {"passes": "2"}])
def test_energy_rejects_invalid_options(options):
    with pytest.raises(iboss.ArgumentError, match=next(iter(options))):
        Energy(**options)
