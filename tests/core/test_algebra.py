"""Dense products, factorizations and the exchange algorithm, against NumPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from iboss import _core
from iboss.base.types import EMPTY_INDICES

LAYOUTS = [np.ascontiguousarray, np.asfortranarray, np.tril, np.triu, lambda a: a[::-1]]


@pytest.mark.parametrize(
    "shape",
    [(0, 3, 2), (4, 0, 2), (1, 1, 1), (9, 8, 7), (33, 129, 7), (1, 700, 9), (150, 260, 490)],
)
def test_matrix_products_match_numpy_for_every_layout(shape, simd_level):
    rng = np.random.default_rng(shape)
    for left_layout, right_layout in zip(LAYOUTS, [*LAYOUTS[2:], *LAYOUTS[:2]], strict=True):
        left, right = (
            left_layout(rng.normal(size=shape[:2])),
            right_layout(rng.normal(size=shape[1:])),
        )
        assert_allclose(_core.multiply_matrices(left, right, 2), left @ right, atol=1e-11)
        assert_allclose(_core.compute_gram(right, 2), right.T @ right, atol=1e-10)


@pytest.mark.parametrize("size", [1, 32, 33, 100, 300])
def test_factor_gram_inverts_cholesky_factor_and_rejects_singular_gram(size, simd_level):
    rows = np.random.default_rng(size).lognormal(size=(2 * size, size))
    gram = rows.T @ rows
    inverse_factor = _core.factor_gram(gram, True, np.inf, 2).inverse_factor
    assert_allclose(inverse_factor, np.linalg.inv(np.linalg.cholesky(gram)), atol=1e-11)

    rows = np.column_stack([rows, rows.sum(axis=1)])
    assert _core.factor_gram(rows.T @ rows, True, 1e11, 2) is None


def compute_reference_exchange(rows, size, contrast, use_best_swap, pass_count):
    """Recompute the inverse information at each position, excluding the point there."""
    order = np.arange(len(rows))
    for position in [*range(size)] * pass_count:
        remaining_rows = rows[np.delete(order[:size], position)]
        inverse = np.linalg.inv(remaining_rows.T @ remaining_rows)
        slots = np.r_[position, size : len(rows)]
        solved = rows[order[slots]] @ inverse
        criterion_values = 1 + np.sum(solved * rows[order[slots]], axis=1)
        if contrast is not None:
            trace_reduction = np.sum((solved @ contrast.T) ** 2, axis=1) / criterion_values
            criterion_values = 1 / (np.trace(contrast @ inverse @ contrast.T) - trace_reduction)
        is_improvement = criterion_values > criterion_values[0] * (1 + 1e-10)
        slot = slots[
            (criterion_values * is_improvement if use_best_swap else is_improvement).argmax()
        ]
        order[[position, slot]] = order[[slot, position]]
    return order[:size]


@pytest.mark.parametrize("use_best_swap", [False, True])
@pytest.mark.parametrize("has_contrast", [False, True])
@pytest.mark.parametrize(("n", "p", "size"), [(200, 6, 15), (1800, 45, 100)])
def test_exchange_rows_matches_reference_for_every_batch_size(
    n, p, size, has_contrast, use_best_swap
):
    rng = np.random.default_rng(n)
    rows = rng.standard_t(3, (n, p))
    contrast = rng.normal(size=(p - 1, p)) if has_contrast else None
    actual = _core.DesignCriterion(contrast).exchange_rows(
        rows, 0, size, use_best_swap, 3, EMPTY_INDICES, 2
    )
    assert_array_equal(actual, compute_reference_exchange(rows, size, contrast, use_best_swap, 3))


@pytest.mark.parametrize("use_best_swap", [False, True])
@pytest.mark.parametrize(
    ("n", "p", "size", "pass_count"),
    [(1500, 40, 41, 2), (3000, 20, 150, 4), (900, 300, 330, 1)],
)
def test_exchange_rows_matches_reference_when_pool_is_screened(
    n, p, size, pass_count, use_best_swap
):
    rows = np.random.default_rng(n).normal(size=(n, p))
    actual = _core.DesignCriterion().exchange_rows(
        rows, 0, size, use_best_swap, pass_count, EMPTY_INDICES, 2
    )
    expected = compute_reference_exchange(rows, size, None, use_best_swap, pass_count)
    assert_array_equal(actual, expected)


@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (5, 7)])
def test_multiply_vector_matches_numpy_in_any_layout(shape):
    rng = np.random.default_rng(0)
    matrix, vector = rng.normal(size=shape), rng.normal(size=2 * shape[1])[::-2]
    for operand in (matrix, np.asfortranarray(matrix), matrix[::-1], matrix.astype(np.float32)):
        np.testing.assert_allclose(_core.multiply_vector(operand, vector), operand @ vector)
    with pytest.raises(ValueError, match="vector"):
        _core.multiply_vector(matrix, np.ones(9))
