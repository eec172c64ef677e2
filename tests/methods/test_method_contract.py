"""Invariants of every selection method."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from iboss.methods import METHODS
from reference import array_cases

SIMULATORS = {
    "gaussian": iboss.datasets.linear,
    "binomial": iboss.datasets.logistic,
    "poisson": iboss.datasets.poisson,
}
parametrize_methods = pytest.mark.parametrize("method", METHODS)


def assert_k_rows(subdata, k, n):
    assert len(subdata) == k or (subdata.method == "iboss-union" and 0 < len(subdata) < k)
    assert subdata.indices.dtype == np.int64
    assert np.all(np.diff(subdata.indices) > 0)
    assert 0 <= subdata.indices[0] <= subdata.indices[-1] < n
    assert (subdata.weights is not None) == METHODS[subdata.method].is_weighted
    assert subdata.weights is None or np.all((subdata.weights >= 1) & np.isfinite(subdata.weights))


@parametrize_methods
@pytest.mark.parametrize("family", SIMULATORS)
def test_recorded_seed_reproduces_rows_in_any_layout(method, family):
    X, y = SIMULATORS[family]("normal", 20_000, 4, seed=1)
    X = X.astype(np.float32).astype(np.float64)
    options = {"method": method, "y": y, "family": family}
    expected = iboss.select(X, 200, threads=1, seed=np.random.default_rng(5), **options)
    assert_k_rows(expected, 200, len(X))
    for threads, layout in enumerate(["F", "float32 C", "packed field"], start=1):
        actual = iboss.select(
            array_cases.LAYOUTS[layout](X), 200, seed=expected.seed, threads=threads, **options
        )
        assert_array_equal(actual.indices, expected.indices)
        if expected.weights is not None:
            assert_allclose(actual.weights, expected.weights, rtol=1e-6)


@parametrize_methods
def test_only_random_methods_record_seed(method):
    X, y = iboss.datasets.linear("normal", 2000, 3, seed=0)
    subdata = iboss.select(X, 100, method=method, y=y)
    assert (subdata.seed is not None) == METHODS[method].is_random
    assert_array_equal(
        iboss.select(X, 100, method=method, y=y, seed=subdata.seed).indices, subdata.indices
    )


@parametrize_methods
def test_rows_with_missing_values_are_never_selected(method):
    X, y = iboss.datasets.linear("t2", 20_000, 3, seed=0)
    missing_rows = np.argsort(-np.abs(X[:, 0]))[:300]
    X[missing_rows, 1] = np.nan
    with pytest.warns(iboss.MissingValueWarning, match="300 of 20,000") as warning_records:
        subdata = iboss.select(X, 100, method=method, y=y, seed=0)
    assert len(warning_records) == 1
    assert subdata.n_dropped == 300
    assert not np.isin(subdata.indices, missing_rows).any()


@parametrize_methods
@pytest.mark.parametrize("k", [48, 49, 50, 1000])
def test_k_is_capped_at_usable_row_count(method, k):
    X, y = iboss.datasets.linear("normal", 50, 2, seed=0)
    X[3, 0] = np.nan
    with pytest.warns(iboss.MissingValueWarning):
        subdata = iboss.select(X, k, method=method, y=y, seed=0)
    assert_k_rows(subdata, min(k, 49), 50)


DEGENERATE_TRANSFORMS = {
    "binary": lambda X: 1.0 * (X > 1),
    "a constant column": lambda X: np.column_stack([np.full(len(X), 7.0), X]),
    "all constant": np.ones_like,
    "all zero": np.zeros_like,
    "a duplicated column": lambda X: X[:, [0, 1, 0, 2]],
    "collinear": lambda X: np.column_stack([X, X @ [1, 2, -1]]),
    "duplicated rows": lambda X: X[np.arange(len(X)) % 12],
    "scales 1e12 apart": lambda X: X * [1e-6, 1, 1e6],
    "a large offset": lambda X: X + 1.7e9,
}


@parametrize_methods
@pytest.mark.parametrize("intercept", [True, False])
def test_degenerate_columns_give_k_rows(method, intercept):
    X, y = iboss.datasets.linear("normal", 3000, 3, seed=0)
    for transform in DEGENERATE_TRANSFORMS.values():
        for k in (20 if method == "hybrid" else 6, 60):
            subdata = iboss.select(transform(X), k, method=method, y=y, intercept=intercept, seed=0)
            assert_k_rows(subdata, k, len(X))


@pytest.mark.parametrize("method", ["iboss", "iboss-t", "oss", "valg1", "top-leverage", "optimal"])
def test_selection_is_scale_invariant(method):
    X = iboss.datasets.covariates("normal", 5000, 3, seed=0)
    rescaled = X * [2.0**-20, 1, 2.0**20]
    assert_array_equal(*(iboss.select(data, 60, method=method).indices for data in (X, rescaled)))


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"oss", "alg1", "valg1"}))
@pytest.mark.parametrize("family", SIMULATORS)
@pytest.mark.parametrize("kept_count", [30, 100])
def test_kept_rows_are_selected(method, family, kept_count):
    X, y = SIMULATORS[family]("normal", 5000, 3, seed=0)
    keep = np.arange(kept_count) * 7
    subdata = iboss.select(X, 100, method=method, y=y, family=family, keep=keep, seed=0)
    assert_k_rows(subdata, 100, len(X))
    assert np.isin(keep, subdata.indices).all()


@parametrize_methods
def test_methods_are_frozen_and_picklable(method):
    assert pickle.loads(pickle.dumps(METHODS[method])) == METHODS[method]
    with pytest.raises(AttributeError):
        METHODS[method].anything = 1
