"""Bounds that reject rows early must not change any result."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import iboss
from iboss import _core
from iboss.base.types import EMPTY_INDICES
from iboss.datasets import covariates
from iboss.methods import leverage
from iboss.sources.source import make_constant_model
from reference import selection
from reference.models import add_intercept_column


def create_rows(design, n, p):
    X = covariates("t2" if design == "t2" else "normal", n, p, seed=p)
    match design:
        case "sphere":  # the scores differ by less than the error of an int16 product
            return X / np.linalg.norm(X, axis=1, keepdims=True) * (1 + 1e-6 * X[:, :1])
        case "sorted":
            return X[np.argsort(np.sum(X**2, axis=1))]
        case "collinear":
            return X[:, :1] + 1e-2 * X
        case "scaled":
            return X * np.logspace(-40, 40, p)
        case "spiky":  # one term has all of a row's norm
            return X * (np.arange(p) == np.arange(n)[:, None] % p)
    return X


def make_table(X, weights=None):
    roles = {} if weights is None else {_core.Role.weight: (weights, None)}
    return _core.TableView([(X, None)], roles, None, _core.MissingPolicy.drop, 0)


@pytest.mark.parametrize("p", [21, 64])
@pytest.mark.parametrize(
    "design", ["normal", "t2", "sphere", "sorted", "collinear", "scaled", "spiky"]
)
def test_ranking_scan_matches_numpy_scores_and_priorities(design, p, simd_level):
    X = create_rows(design, 8000, p)
    Z, weights = add_intercept_column(X), np.random.default_rng(0).integers(0, 3, len(X)) * 1.0
    scales = np.linalg.norm(Z, axis=0)
    matrix = np.linalg.inv(np.linalg.cholesky((Z / scales).T @ (Z / scales))) / scales
    matrix = np.eye(p + 1) if design == "sphere" else np.tril(matrix)
    scores = weights * np.sum((Z @ matrix.T) ** 2, axis=1)
    priorities = np.sqrt(scores) / _core.generate_uniforms(5, np.arange(len(X)))
    score = _core.Score(
        make_constant_model(np.zeros(p)), _core.RowFactor.information_weight, matrix=matrix
    )
    sampling = _core.PrioritySampling(30, 5, use_square_root=True)
    for options in (
        {"top_count": 40},
        {"sampling": sampling},
        {"top_count": 9, "sampling": sampling},
    ):
        scan = _core.RankingScan(score, EMPTY_INDICES, **options)
        _core.run_pass([make_table(X, weights)], [scan], 2)
        scan = pickle.loads(pickle.dumps(scan))
        for (rows, values), expected, count in [
            (scan.get_top_rows(), scores, options.get("top_count", 0)),
            (scan.get_sampled_rows(), priorities, 30 * ("sampling" in options)),
        ]:
            assert_array_equal(rows, np.argsort(-expected)[:count])
            assert_allclose(values, expected[rows], rtol=1e-10)


@pytest.mark.parametrize("p", [20, 37, 300])
@pytest.mark.parametrize("design", ["normal", "collinear", "spiky"])
def test_ranking_scan_keeps_row_whose_score_equals_threshold(design, p, simd_level):
    """Each row is in turn the threshold, so a bound below its score would lose it."""
    X = create_rows(design, 96, p)
    X[32:] *= 1e-3  # so few rows survive that the bounds are used
    matrix = np.random.default_rng(p).normal(size=(p + 1, p + 1))
    matrix[:, 0] = 0
    # An orthogonal matrix makes the bound from the norm alone tight.
    for candidate in (matrix, np.linalg.qr(matrix[:, 1:].T)[0] @ np.eye(p + 1)[1:]):
        model = make_constant_model(np.zeros(p))
        score = _core.Score(model, _core.RowFactor.one, matrix=candidate)
        scores = score.evaluate(make_table(X), 1)[:, 0]
        for min_score in scores[:32]:
            scan = _core.RankingScan(score, EMPTY_INDICES, top_count=96)
            scan.set_min_top_score(min_score)
            _core.run_pass([make_table(X)], [scan], 1)
            assert_array_equal(np.sort(scan.get_top_rows()[0]), np.flatnonzero(scores >= min_score))


@pytest.mark.parametrize("is_threshold_too_high", [False, True])
def test_top_leverage_matches_qr_with_any_threshold(is_threshold_too_high, monkeypatch):
    if is_threshold_too_high:
        monkeypatch.setattr(leverage, "estimate_min_score", lambda scores, *_: scores.max())
    X = np.asfortranarray(covariates("normal", 20_000, 30, seed=0), np.float32)
    leverages = selection.compute_leverages(add_intercept_column(X.astype(float)))
    subdata = iboss.select(X, 500, method="top-leverage")
    assert_array_equal(subdata.indices, selection.select_top_rows(leverages, 500))
