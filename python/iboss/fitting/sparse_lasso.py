"""The lasso path of fetched rows that are too many and too wide to expand."""

from typing import Any, NamedTuple

import numpy as np
lazy from scipy import sparse

from iboss import _core
from iboss.base.types import FloatArray, IndexArray
from iboss.families import Family
from iboss.sources import RowSample
from iboss.sources.sparse_rows import SparseRows

# Up to this size the dense solver is fast, and it converges faster on correlated columns.
MAX_EXPANDED_CELL_COUNT = 1 << 24


class SparseLassoPath(NamedTuple):
    """The solutions at the first m alphas."""

    slopes: FloatArray  # (p, m)
    intercepts: FloatArray  # (m,)
    errors: FloatArray  # (m, folds)
    converged: bool


def needs_sparse_solver(is_sparse: bool, cell_count: int, family: Family, l1_ratio: float) -> bool:
    is_supported = family.is_quadratic and l1_ratio == 1
    return is_sparse and is_supported and cell_count > MAX_EXPANDED_CELL_COUNT


def standardize_sparse_rows(
    sample: RowSample, center: FloatArray, scales: FloatArray
) -> tuple[Any, FloatArray]:
    """Return the CSC array (x - c) * scales, and c, which is `center` in the dense columns only."""
    x = sample.values.x
    assert isinstance(x, SparseRows)
    dense_columns, dense_center = x.dense_columns, np.zeros(len(center))
    dense_center[dense_columns] = center[dense_columns]
    dense_entries = (
        np.repeat(np.arange(len(x)), len(dense_columns)),
        np.tile(dense_columns, len(x)),
        (x.dense - center[dense_columns]).ravel(),
    )
    entries = [dense_entries, *(part.get_entries() for part in x.sparse)]
    rows, columns, values = map(np.concatenate, zip(*entries, strict=True))
    return sparse.csc_array((values * scales[columns], (rows, columns)), x.shape), dense_center


def solve_sparse_lasso_path(
    x: Any,
    y: FloatArray,
    weights: FloatArray,
    intercept: bool,
    alphas: FloatArray,
    folds: IndexArray,
    thread_count: int,
) -> SparseLassoPath:
    """Solve for a CSC array `x`. cpp/fit/sparse_lasso.hpp has the stopping rules."""
    return SparseLassoPath(
        *_core.solve_sparse_lasso_path(
            x.indptr, x.indices, x.data, y, weights, intercept, alphas, folds, thread_count
        )
    )
