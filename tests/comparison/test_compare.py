import json
import pickle

import numpy as np
import pytest

import iboss
from reference.trips import make_trips

X, y = iboss.datasets.linear("lognormal", 20_000, 3, seed=0)


def test_compare_matches_theory_for_uniform_sampling():
    data = iboss.datasets.linear("normal", 20_000, 5, seed=0)
    (row,) = iboss.compare(*data, k=400, methods="uniform", repeats=200, seed=0)
    assert row.distance == pytest.approx((20_000 / 400) ** 0.5, rel=0.1)
    assert row.excess == pytest.approx(5 / 400, rel=0.25)
    assert row.coverage == pytest.approx(0.95, abs=0.025)


def test_compare_ranks_iboss_last_under_misspecification():
    outcomes = {row.method: row for row in iboss.compare(X, y + X[:, 0] ** 2, k=500, seed=0)}
    assert outcomes["hybrid"].excess < outcomes["uniform"].excess < outcomes["iboss"].excess
    assert outcomes["iboss"].coverage < 0.7 < 0.85 < outcomes["hybrid"].coverage


def test_compare_without_response_reports_efficiency_and_time():
    comparison = iboss.compare(X, k=[50, 100], methods=["iboss", "optimal"])
    assert comparison.columns == ("method", "k", "efficiency", "energy", "seconds")
    assert comparison.rows[0].efficiency == pytest.approx(
        iboss.efficiency(X, iboss.select(X, 50)).certified, rel=2e-3
    )
    assert comparison.to_frame().shape == comparison.to_frame("polars").shape == (4, 5)
    assert repr(pickle.loads(pickle.dumps(comparison))) == repr(comparison)


def test_compare_counts_failures_and_continues():
    with_rare_level = np.column_stack([X, np.arange(len(X)) % 2000 == 0])
    comparison = iboss.compare(
        with_rare_level,
        y > 5,
        k=300,
        family="binomial",
        methods=["uniform", "hybrid"],
        repeats=4,
        seed=0,
    )
    assert comparison.rows[0].failures > 0
    assert "A failure of uniform" in repr(comparison)
    assert json.loads(json.dumps(comparison.to_dict(), allow_nan=False))["k"] == [300, 300]


def test_compare_streams_data_above_memory_limit(tmp_path, monkeypatch):
    monkeypatch.setattr("iboss.comparison.experiment.get_memory_limit", lambda: 1000)
    make_trips().to_parquet(tmp_path / "trips.parquet")
    comparison = iboss.compare(
        tmp_path / "trips.parquet", formula="fare ~ km * zone", k=200, repeats=2, seed=0
    )
    assert "no bootstrap" in " ".join(repr(comparison).split())
    assert all(0 < row.excess < 0.2 for row in comparison)
