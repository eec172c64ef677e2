import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, KFold, train_test_split

import iboss
from iboss.sklearn import EnergyKFold
from reference.distribution import compute_energy_distance

X, y = iboss.datasets.linear("lognormal", 2003, 4, seed=0)
LABELS = np.random.default_rng(0).choice(["a", "b", "c"], len(X), p=[0.8, 0.17, 0.03])


def assert_partition(parts, row_count):
    assert_array_equal(np.sort(np.concatenate(parts)), np.arange(row_count))


@pytest.mark.parametrize("test_size", [1e-9, 0.1, 0.37, 0.5, 0.9, 1, 2002])
def test_split_has_sizes_of_train_test_split(test_size):
    train, test = iboss.split(X, test_size, seed=0)
    assert len(test) == len(train_test_split(X, test_size=test_size)[1])
    assert_partition([train, test], len(X))


@pytest.mark.parametrize("test_size", [0.2, 0.5, 0.8])
def test_split_has_under_half_of_random_distance(test_size):
    table, (_, test) = np.column_stack([X, y]), iboss.split(X, test_size, y, seed=0)
    rng = np.random.default_rng(0)
    random_distances = [
        compute_energy_distance(table, rng.permutation(len(X))[: len(test)]) for _ in range(6)
    ]
    assert compute_energy_distance(table, test) < np.mean(random_distances) / 2


@pytest.mark.parametrize("test_size", [0.2, 0.8])
def test_split_in_many_blocks_preserves_variance(test_size, monkeypatch):
    monkeypatch.setattr("iboss.methods.energy._MAX_BLOCK_SIZE", int(500 * test_size))
    data = np.random.default_rng(0).standard_normal((60_000, 10))
    for part in iboss.split(data, test_size, seed=0):
        assert np.mean(data[part].var(axis=0) / data.var(axis=0)) == pytest.approx(1, abs=0.005)


def test_split_is_reproducible_only_with_seed():
    assert_array_equal(iboss.split(X, seed=1)[1], iboss.split(X, seed=1, threads=1)[1])
    assert np.isin(iboss.split(X, seed=1)[1], iboss.split(X, seed=2)[1]).mean() < 0.6
    assert len({tuple(iboss.split(X[:100], seed=seed)[1]) for seed in range(5)}) > 2
    assert not np.array_equal(iboss.split(X)[1], iboss.split(X)[1])


def test_split_divides_each_stratum_in_proportion():
    _, test = iboss.split(X, 0.25, by=LABELS, seed=0)
    for label in "abc":
        assert abs(np.sum(LABELS[test] == label) - np.sum(label == LABELS) / 4) < 1


@pytest.mark.parametrize("by", [None, "label"])
def test_split_assigns_rows_with_missing_values(by, tmp_path):
    frame = pd.DataFrame({"x": X[:, 0], "y": y, "label": LABELS})
    frame.loc[:199, "x"] = frame.loc[200:299, "y"] = frame.loc[300:399, "label"] = None
    frame.to_csv(tmp_path / "data.csv", index=False)
    for data in (frame, tmp_path / "data.csv"):
        with pytest.warns(iboss.MissingValueWarning, match="400 of 2,003 .* split at random"):
            train, test = iboss.split(data, 0.2, "y", by, seed=0)
        assert_partition([train, test], len(X))
        assert (len(test), np.sum(test < 400)) == (401, 80)


@pytest.mark.parametrize("test_size", [0, 1.0, -0.1, 2003, 0.9999, np.nan, "half", True, None])
def test_split_rejects_invalid_test_size(test_size):
    with pytest.raises(iboss.ArgumentError, match="test_size"):
        iboss.split(X, test_size)


def test_folds_partition_rows_and_are_balanced():
    folds = [test for _, test in EnergyKFold(5, random_state=0).split(X, y)]
    random_folds = [test for _, test in KFold(5, shuffle=True, random_state=0).split(X)]
    assert_partition(folds, len(X))
    assert [*map(len, folds)] == [*map(len, random_folds)]
    table = np.column_stack([X, y])
    distances, random_distances = (
        [compute_energy_distance(table, fold) for fold in each] for each in (folds, random_folds)
    )
    assert max(distances) < np.mean(random_distances) / 2


def test_stratified_folds_divide_each_class_evenly():
    splitter = EnergyKFold(4, stratify=True, random_state=0)
    folds = [test for _, test in splitter.split(pd.DataFrame(X), pd.Series(LABELS))]
    assert np.ptp([np.sum(LABELS[fold] == "c") for fold in folds]) <= 1


def test_splitter_works_in_grid_search():
    search = GridSearchCV(Ridge(), {"alpha": [1, 1e9]}, cv=EnergyKFold(3, random_state=0))
    assert search.fit(X, y).best_params_ == {"alpha": 1}
    assert "n_splits=3" in repr(search.cv)


@pytest.mark.parametrize(
    ("options", "groups", "message"),
    [
        ({"n_splits": 1}, None, "n_splits"),
        ({"n_splits": 3000}, None, "n_splits must be at most"),
        ({"stratify": True}, None, "needs y"),
        ({}, LABELS, "groups"),
    ],
)
def test_splitter_rejects_invalid_arguments(options, groups, message):
    with pytest.raises(iboss.ArgumentError, match=message):
        next(EnergyKFold(**options).split(X, groups=groups))
