"""The information matrix of a table with sparse columns, factored by its Schur complement.

The m indicators of the widest factor have a diagonal block D, beside the q x q corner C of the
other terms and the q x m border B. The Schur complement is S = C - B inv(D) B'. For W S W' = I,

    inv(H) = E + F F',  where E is inv(D) on the diagonal terms, and F = (W', -inv(D) B' W').

That takes O(m q^2 + q^3) operations. The terms u are those of cpp/scan/bordered_matrix.hpp, whose
sparse columns are not centered.
"""

import functools
import math
from collections.abc import Sequence

import numpy as np

from iboss import _core
from iboss.base.errors import DataError
from iboss.base.linalg import multiply_vector
from iboss.base.types import EMPTY_INDICES, BoolArray, FloatArray
from iboss.fitting.whitening import InformationFactor
from iboss.sources import DataSource

# A QR would expand every row, so Cholesky may lose this many digits of the covariance first.
MAX_BORDERED_INFLATION = 1e8
# Candidates for a dependence: eigenvalues of S in correlation form, and elements of null vectors.
_MAX_NULL_EIGENVALUE = 1e-11
_MIN_NULL_ELEMENT = 1e-6
# The data confirm a dependence if the relative sum of squared residuals is below this.
_MAX_DEPENDENT_RESIDUAL = 1e-18
_RANKED_RESIDUAL_COUNT = 1000


class _SchurComplement:
    """The elimination of the diagonal terms, without the terms that are not `is_kept` (p + 1,)."""

    def __init__(
        self, hessian: _core.BorderedMatrix, is_kept: BoolArray, thread_count: int
    ) -> None:
        self.corner_terms, self.diagonal_terms = (
            hessian.layout.corner_terms,
            hessian.layout.diagonal_terms,
        )
        self.squares = np.empty(len(is_kept))  # the diagonal of H
        self.squares[self.corner_terms] = hessian.corner.diagonal()
        self.squares[self.diagonal_terms] = hessian.diagonal
        self.is_kept = is_kept & (self.squares > np.finfo(float).tiny)
        self.diagonal_inverse = np.zeros(len(self.diagonal_terms))
        np.divide(
            1, hessian.diagonal, self.diagonal_inverse, where=self.is_kept[self.diagonal_terms]
        )
        self.regressions = hessian.border * self.diagonal_inverse  # (q, m)
        explained = _core.multiply_symmetric(self.regressions, hessian.border.T, thread_count)
        self.matrix = np.subtract(hessian.corner, explained, out=explained)
        is_dropped = ~self.is_kept[self.corner_terms]
        self.matrix[is_dropped] = self.matrix[:, is_dropped] = 0
        self.thread_count = thread_count

    def extend_vectors(self, vectors: FloatArray) -> FloatArray:
        """Return the (p + 1, r) directions that are `vectors` (q, r) and H-orthogonal to D."""
        extended = np.empty((len(self.is_kept), vectors.shape[1]))
        extended[self.corner_terms] = vectors
        extended[self.diagonal_terms] = _core.multiply_matrices(
            self.regressions.T, -vectors, self.thread_count
        )
        return extended

    def find_dependent_terms(self) -> list[int]:
        """Return the terms that seem to depend on earlier ones, in the order of the table.

        Those are the last nonzero elements of a basis of the null space in echelon form.
        """
        kept = np.flatnonzero(self.is_kept[self.corner_terms])
        norms = np.sqrt(self.squares[self.corner_terms[kept]])
        values, vectors = np.linalg.eigh(self.matrix[np.ix_(kept, kept)] / np.outer(norms, norms))
        null_vectors = np.zeros((len(self.matrix), np.count_nonzero(values < _MAX_NULL_EIGENVALUE)))
        null_vectors[kept] = vectors[:, : null_vectors.shape[1]] / norms[:, None]
        basis = (self.extend_vectors(null_vectors) * np.sqrt(self.squares)[:, None]).T.copy()
        terms: list[int] = []
        for term in reversed(range(basis.shape[1])):
            if not len(basis):
                break
            pivot = int(np.abs(basis[:, term]).argmax())
            if abs(basis[pivot, term]) > _MIN_NULL_ELEMENT:
                terms.append(term)
                basis[[0, pivot]] = basis[[pivot, 0]]
                row, basis = basis[0, :term] / basis[0, term], basis[1:]
                involved = np.flatnonzero(np.abs(basis[:, term]) > 1e-15)
                basis[involved, :term] -= np.outer(basis[involved, term], row)
        return terms


class BorderedFactor(InformationFactor):
    """Solves with E + F F'. The dense `matrix` is computed only for code that whitens rows."""

    def __init__(
        self,
        hessian: _core.BorderedMatrix,
        schur: _SchurComplement,
        whitening: FloatArray,
        center: FloatArray,
        observation_count: float,
    ) -> None:
        self.hessian, self.layout, self.thread_count = hessian, hessian.layout, schur.thread_count
        self.corner_terms, self.diagonal_terms = schur.corner_terms, schur.diagonal_terms
        self.diagonal_inverse, self.regressions = schur.diagonal_inverse, schur.regressions
        self.root = schur.extend_vectors(whitening.T)  # F, of shape (p + 1, r)
        self.center, self.observation_count = center, observation_count
        self.estimable_terms, self.used_qr = np.flatnonzero(schur.is_kept).tolist(), False
        self.information_weight_sum = float(hessian.corner[0, 0])
        # z = u - sparse_center, and u = (1, x) - dense_center.
        self.sparse_center, self.dense_center = np.append(0, center), np.zeros(len(center) + 1)
        dense_terms = self.corner_terms[1 : 1 + self.layout.dense_count]
        self.dense_center[dense_terms] = self.sparse_center[dense_terms]
        self.sparse_center[dense_terms] = 0
        inflations = self._compute_diagonal(self.root) * schur.squares
        self.max_variance_inflation = float(inflations.max(initial=1))

    @functools.cached_property
    def matrix(self) -> FloatArray:  # type: ignore[override]
        hessian = self.hessian.to_centered_matrix(self.center)
        dependent_terms = [1 + column for column in self.dependent_columns]
        hessian[dependent_terms, dependent_terms] = 0
        result = _core.factor_gram(hessian, 0 in self.estimable_terms, math.inf, self.thread_count)
        if result is None or result.estimable_terms != self.estimable_terms:
            raise DataError("the information matrix is too close to singular to be factored")
        return result.inverse_factor

    def _compute_diagonal(self, root: FloatArray) -> FloatArray:
        diagonal: FloatArray = np.einsum("ij,ij->i", root, root)
        diagonal[self.diagonal_terms] += self.diagonal_inverse
        return diagonal

    def uncenter_rows(self, matrix: FloatArray) -> FloatArray:
        """Convert (p + 1, r) columns of coefficients of u into those of (1, x)."""
        result = matrix.copy()
        result[0] -= multiply_vector(matrix.T, self.dense_center)
        return result

    def solve_terms(self, vector: FloatArray) -> FloatArray:
        """Return inv(H) v for the terms u, of shape (p + 1,)."""
        solution = multiply_vector(self.root, multiply_vector(self.root.T, vector))
        solution[self.diagonal_terms] += self.diagonal_inverse * vector[self.diagonal_terms]
        return solution

    def solve_system(self, vector: FloatArray) -> FloatArray:
        solution = self.solve_terms(vector + vector[0] * self.sparse_center)
        solution[0] += np.sum(solution * self.sparse_center)
        return solution

    def compute_squared_norm(self, vector: FloatArray) -> float:
        return max(float(np.sum(vector * self.solve_system(vector))), 0.0)

    def compute_inverse_diagonal(self) -> FloatArray:
        return self._compute_diagonal(self.uncenter_rows(self.root))

    def compute_inverse_elements(self) -> _core.BorderedMatrix:
        """Return the elements of inv(H) at which H can be nonzero."""
        corner_root, diagonal_root = self.root[self.corner_terms], self.root[self.diagonal_terms]
        return _core.BorderedMatrix(
            self.layout,
            _core.compute_gram(corner_root.T, self.thread_count),
            _core.multiply_matrices(corner_root, diagonal_root.T, self.thread_count),
            self._compute_diagonal(self.root)[self.diagonal_terms],
        )


def multiply_bordered(
    matrix: _core.BorderedMatrix, vectors: FloatArray, thread_count: int
) -> FloatArray:
    """Return the product with `vectors`, of shape (p + 1, r)."""
    multiply = functools.partial(_core.multiply_matrices, thread_count=thread_count)
    corner_terms, diagonal_terms = matrix.layout.corner_terms, matrix.layout.diagonal_terms
    head, tail, product = vectors[corner_terms], vectors[diagonal_terms], np.empty_like(vectors)
    product[corner_terms] = multiply(matrix.corner, head) + multiply(matrix.border, tail)
    product[diagonal_terms] = multiply(matrix.border.T, head) + matrix.diagonal[:, None] * tail
    return product


def _are_terms_dependent(
    source: DataSource, model: _core.Model, factor: BorderedFactor, weights: FloatArray
) -> bool:
    """Test in one pass that a combination of dropped terms is in the span of the estimable ones.

    The Gram matrix alone cannot tell a relative residual of 1e-6 from 0. `weights` has shape
    (p + 1,), and gives the combination a squared norm of about 1.
    """
    products = multiply_bordered(factor.hessian, weights[:, None], 1)[:, 0]
    direction = weights - factor.solve_terms(products)
    direction[0] += np.sum(direction * factor.sparse_center)
    score = _core.Score(model, _core.RowFactor.information_weight, matrix=direction[None])
    scan = _core.RankingScan(score, EMPTY_INDICES, top_count=_RANKED_RESIDUAL_COUNT)
    source.run_pass(scan)
    squares = scan.get_top_rows()[1]
    upper_bound = squares.sum() + squares[-1] * (source.count_usable_rows() - len(squares))
    return bool(upper_bound <= _MAX_DEPENDENT_RESIDUAL)


def factor_bordered(
    source: DataSource,
    model: _core.Model,
    scan: _core.DerivativeScan,
    hessian: _core.BorderedMatrix,
    intercept: bool,
    dependent_columns: Sequence[int],
    inflation_limit: float,
) -> BorderedFactor | None:
    """Factor the `hessian` of `scan`, or return None if only a QR is accurate enough.

    New dependent columns take a pass to confirm.
    """

    def factor_complement(schur: _SchurComplement) -> BorderedFactor | None:
        result = _core.factor_gram(schur.matrix, True, math.inf, source.thread_count)
        expected_rank = np.count_nonzero(schur.is_kept[schur.corner_terms])
        if result is None or len(result.estimable_terms) < expected_rank:
            return None
        factor = BorderedFactor(
            hessian, schur, result.inverse_factor, model.center, scan.observation_count
        )
        limit = max(inflation_limit, MAX_BORDERED_INFLATION)
        return factor if factor.max_variance_inflation <= limit else None

    is_kept = np.append(intercept, np.ones(source.covariate_count, bool))
    is_kept[[1 + column for column in dependent_columns]] = False
    schur = _SchurComplement(hessian, is_kept, source.thread_count)
    if (factor := factor_complement(schur)) or not (terms := schur.find_dependent_terms()):
        return factor
    is_kept[terms] = False
    factor = factor_complement(_SchurComplement(hessian, is_kept, source.thread_count))
    # Unequal weights, so that the residuals of several terms do not cancel.
    weights = np.zeros(len(is_kept))
    weights[terms] = 1 + _core.generate_uniforms(0, np.array(terms))
    weights[terms] /= np.sqrt(schur.squares[terms] * len(terms))
    return factor if factor and _are_terms_dependent(source, model, factor, weights) else None
