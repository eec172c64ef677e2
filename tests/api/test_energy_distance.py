import json
from pathlib import Path

import dask.array as da
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import iboss
from reference.distribution import compute_energy_distance, standardize_columns

GOLDEN_FILES = sorted((Path(__file__).parents[1] / "golden" / "twinning").glob("*.json"))
X = np.random.default_rng(0).lognormal(size=(1501, 4))
ROWS = np.arange(0, 1500, 7)


def test_exact_distance_matches_scipy(simd_level):
    with_constant = np.column_stack([X, np.full(len(X), 0.1)])
    expected = compute_energy_distance(X, ROWS)
    assert iboss.energy_distance(with_constant, ROWS) == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("path", GOLDEN_FILES, ids=lambda path: path.stem)
def test_exact_distance_matches_twinning_package(path):
    case = json.loads(path.read_text())
    generate = getattr(np.random.default_rng(case["seed"]), case["distribution"])
    data = generate(size=(case["n"], case["p"]))
    omitted_term = cdist(*[standardize_columns(data)] * 2).mean()
    expected = case["energy"] - omitted_term
    assert iboss.energy_distance(data, case["indices"]) == pytest.approx(expected, rel=1e-8)


@pytest.mark.parametrize(("exact", "tolerance"), [(True, 1e-9), (False, 0.15)])
def test_distance_uses_y_factors_and_weights(exact, tolerance):
    frame = pd.DataFrame({"x": X[:, 0], "level": np.array([*"abc"])[np.digitize(X[:, 1], [1, 2])]})
    weights = np.round(X[:, 3])
    encoded = np.column_stack([pd.get_dummies(frame, drop_first=True), X[:, 2]]).astype(float)
    actual = iboss.energy_distance(frame, ROWS, y=X[:, 2], freq_weights=weights, exact=exact)
    assert actual == pytest.approx(compute_energy_distance(encoded, ROWS, weights), rel=tolerance)


@pytest.mark.parametrize("column_count", [1, 2, 10, 300])
@pytest.mark.parametrize("method", ["uniform", "energy"])
def test_estimate_is_near_exact_distance(column_count, method):
    data = np.random.default_rng(1).standard_t(3, size=(3000, column_count))
    rows = iboss.select(data, 300, method=method, seed=0)
    estimates = [iboss.energy_distance(data, rows, exact=False, seed=seed) for seed in range(4)]
    assert np.mean(estimates) == pytest.approx(iboss.energy_distance(data, rows), rel=0.08)


@pytest.mark.parametrize("exact", [True, False])
def test_distance_does_not_depend_on_source(exact):
    expected = iboss.energy_distance(X, ROWS, exact=exact, threads=1)
    actual = iboss.energy_distance(da.from_array(X, chunks=(400, 4)), ROWS, exact=exact)
    assert actual == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("exact", [True, False])
def test_all_rows_and_constant_data_have_zero_distance(exact):
    assert iboss.energy_distance(X, np.arange(len(X)), exact=exact) == pytest.approx(0, abs=1e-12)
    assert iboss.energy_distance(np.ones((9, 2)), [3], exact=exact) == pytest.approx(0, abs=1e-12)


def test_distance_drops_rows_with_missing_values():
    data = np.vstack([X, np.full((3, 4), np.nan)])
    with pytest.warns(iboss.MissingValueWarning, match="3 of 1,504"):
        assert iboss.energy_distance(data, ROWS) == pytest.approx(iboss.energy_distance(X, ROWS))
    with pytest.raises(iboss.DataError, match="rows has row 1502"):
        iboss.energy_distance(data, [0, 1502])


@pytest.mark.parametrize("rows", [[], [1501], [1, 1], [0.5]])
def test_distance_rejects_invalid_rows(rows):
    with pytest.raises(iboss.ArgumentError, match="rows"):
        iboss.energy_distance(X, rows)


@pytest.mark.parametrize("exact", [True, False])
def test_distance_rejects_zero_total_weight(exact):
    with pytest.raises(iboss.DataError, match="weights must be positive"):
        iboss.energy_distance(X, ROWS, weights=np.zeros(len(X)), exact=exact)


def test_compare_without_y_reports_energy_distance():
    outcomes = {row.method: row for row in iboss.compare(X, k=100, seed=0)}
    expected = compute_energy_distance(X, iboss.select(X, 100, seed=0).indices)
    assert outcomes["iboss"].energy == pytest.approx(expected)
    assert min(outcomes.values(), key=lambda row: row.energy).method == "energy"
