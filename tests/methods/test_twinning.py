import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import iboss
from iboss import _core
from iboss.api.prepare import prepare_data
from iboss.base.context import ExecutionContext
from iboss.methods import Twinning
from iboss.methods.method import SelectionRequest
from iboss.schema.column_spec import ColumnSpec
from reference.distribution import select_twin_rows, standardize_columns

GOLDEN_FILES = sorted((Path(__file__).parents[1] / "golden" / "twinning").glob("*.json"))
X = np.random.default_rng(0).lognormal(size=(1500, 4))


def select_in_order(data, k, method):
    source = prepare_data(data, ColumnSpec(), None, ExecutionContext()).open_source()
    return method.select_rows(SelectionRequest(source, k)).indices.tolist()


@pytest.mark.parametrize("path", GOLDEN_FILES, ids=lambda path: path.stem)
def test_twinning_matches_twinning_package_in_order(path, simd_level):
    case = json.loads(path.read_text())
    generate = getattr(np.random.default_rng(case["seed"]), case["distribution"])
    data = generate(size=(case["n"], case["p"]))
    assert data[0].tolist() == case["first_row"]
    k, method = -(-case["n"] // case["r"]), Twinning(start=case["u1"])
    assert select_in_order(data, k, method) == case["indices"]
    assert iboss.select(data, k, method=method).indices.tolist() == sorted(case["indices"])


@pytest.mark.parametrize("k", [1, 2, 400, 700, 1000, 1499])
def test_twinning_gives_k_rows_from_even_groups(k):
    sizes = np.diff(np.arange(k + 1) * len(X) // k)
    expected = select_twin_rows(standardize_columns(X), sizes, 3)
    assert select_in_order(X, k, Twinning(3)) == expected


@pytest.mark.parametrize("row_count", [2, 31, 32, 33, 512, 513, 9000])
@pytest.mark.parametrize("level_count", [1, 3, 1000])
def test_tree_breaks_ties_by_row_index(row_count, level_count, simd_level):
    rng = np.random.default_rng(row_count)
    points = rng.integers(level_count, size=(row_count, 3)).astype(float)
    k = min(row_count // 2, 150)
    sizes = np.diff(np.arange(k + 1) * row_count // k)
    actual = _core.select_twin_points(points, np.array([1]), sizes, 2)
    assert actual.tolist() == select_twin_rows(points, sizes, 1)


def test_twinning_with_duplicates_ignores_threads_and_source(tmp_path):
    data = np.random.default_rng(1).integers(6, size=(60_000, 3)) / 7
    np.savetxt(tmp_path / "data.csv", data, delimiter=",", header="a,b,c", comments="")
    expected = iboss.select(data, 3000, method="twinning", threads=1).indices
    for source in (data, tmp_path / "data.csv"):
        assert_array_equal(iboss.select(source, 3000, method="twinning", threads=3), expected)


def test_default_start_is_farthest_row_or_follows_seed():
    farthest = np.linalg.norm(standardize_columns(X), axis=1).argmax()
    assert iboss.select(X, 1, method="twinning").indices.tolist() == [farthest]
    starts = {int(*iboss.select(X, 1, method="twinning", seed=seed)) for seed in range(5)}
    assert len(starts) > 1


def test_start_counts_rows_with_missing_values():
    with pytest.warns(iboss.MissingValueWarning):
        subdata = iboss.select(np.vstack([np.full((5, 4), np.nan), X]), 50, method=Twinning(12))
    assert_array_equal(subdata.indices - 5, iboss.select(X, 50, method=Twinning(7)))


def test_twinning_treats_y_as_column():
    actual = iboss.select(X[:, :3], 100, y=X[:, 3], method="twinning")
    assert_array_equal(actual, iboss.select(X, 100, method="twinning"))


def test_twinning_refuses_rows_above_memory_limit():
    rows = np.broadcast_to(X[0], (10**11, 4))
    with pytest.raises(iboss.TooLargeError, match="twinning on 100,000,000,000 rows"):
        iboss.select(rows, 100, method="twinning")


@pytest.mark.parametrize(
    ("start", "options", "message"),
    [
        (1500, {}, "start must be a row from 0 to 1499"),
        (-1, {}, "start must be an integer"),
        (0, {"by": X[:, 0] > 1}, "start cannot be combined with by"),
        (0, {"keep": np.arange(1, 11)}, "keep has all k rows"),
        (None, {"weights": X[:, 0]}, "cannot use weights"),
    ],
)
def test_twinning_rejects_invalid_arguments(start, options, message):
    with pytest.raises(iboss.ArgumentError, match=message):
        iboss.select(X, 10, method=Twinning(start), **options)
