import numpy as np
import pytest

from iboss import _core


def make_problem(row_count=200, total=20):
    rng = np.random.default_rng(0)
    probabilities = rng.uniform(0.2, 1, row_count)
    coordinates = rng.standard_normal((row_count, 2)).astype(np.float32)
    return coordinates, probabilities * total / probabilities.sum()


@pytest.mark.parametrize("decimals", [0, 6])
def test_pivotal_tree_keeps_size_and_inclusion_probabilities(decimals):
    coordinates, probabilities = make_problem()
    counts, repeat_count = np.zeros(200), 4000
    for seed in range(repeat_count):
        rows = _core.sample_pivotal_tree(
            coordinates.round(decimals), probabilities, np.zeros(200), seed
        )
        assert len(rows) == 20
        counts[rows] += 1
    errors = np.sqrt(probabilities * (1 - probabilities) / repeat_count)
    assert np.abs((counts / repeat_count - probabilities) / errors).max() < 4


def test_pivotal_tree_takes_one_row_from_each_interval_of_unit_mass():
    coordinates = np.arange(160, dtype=np.float32)[::-1, None].copy()
    rows = _core.sample_pivotal_tree(coordinates, np.full(160, 0.1), np.zeros(160), 1)
    assert list(rows // 10) == list(range(16))


def test_pivotal_tree_moves_rows_away_from_surplus():
    coordinates = np.arange(100, dtype=np.float32)[:, None]
    surpluses = np.where(np.arange(100) < 50, 0.06, -0.06)
    rows = _core.sample_pivotal_tree(coordinates, np.full(100, 0.2), surpluses, 0)
    assert len(rows) == 20
    assert np.sum(rows < 50) == pytest.approx(10 - 3, abs=1)


def test_pivotal_tree_rejects_invalid_arrays():
    coordinates, probabilities = make_problem()
    with pytest.raises(ValueError, match="same row count"):
        _core.sample_pivotal_tree(coordinates, probabilities, np.zeros(3), 0)
    with pytest.raises(ValueError, match="finite"):
        _core.sample_pivotal_tree(coordinates * np.float32("nan"), probabilities, np.zeros(200), 0)
