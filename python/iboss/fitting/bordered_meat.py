"""Sandwiches around the inverse information E + F F' of `iboss.fitting.bordered`.

For a meat M, the sandwich is E M E + G F' + F G', with G = E M F + F (F' M F) / 2. Only the last
step, which writes the (p + 1, p + 1) covariance, is quadratic in the number of levels.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
lazy from scipy import sparse

from iboss import _core
from iboss.base.linalg import multiply_vector
from iboss.base.types import FloatArray
from iboss.fitting.bordered import BorderedFactor, multiply_bordered


@dataclass(frozen=True)
class BorderedMeat:
    """The three parts of a meat M that a sandwich needs. Meats can be added and scaled."""

    level_block: Any  # (m, m), a SciPy sparse or a NumPy array: E M E on the diagonal terms
    cross: FloatArray  # (m, r): E M F on the diagonal terms
    inner: FloatArray  # (r, r): F' M F

    @classmethod
    def from_information(cls, factor: BorderedFactor) -> Self:
        """Return the meat H, whose sandwich is inv(H)."""
        size, rank = len(factor.diagonal_terms), factor.root.shape[1]
        level_block = sparse.diags_array(factor.diagonal_inverse)
        return cls(level_block, np.zeros((size, rank)), np.eye(rank))

    @classmethod
    def from_sums(cls, sums: _core.BorderedMatrix, factor: BorderedFactor) -> Self:
        product = multiply_bordered(sums, factor.root, factor.thread_count)
        return cls(
            sparse.diags_array(sums.diagonal * factor.diagonal_inverse * factor.diagonal_inverse),
            product[factor.diagonal_terms] * factor.diagonal_inverse[:, None],
            _core.multiply_symmetric(factor.root.T, product, factor.thread_count),
        )

    def __add__(self, other: BorderedMeat) -> BorderedMeat:
        return BorderedMeat(
            self.level_block + other.level_block, self.cross + other.cross, self.inner + other.inner
        )

    def __sub__(self, other: BorderedMeat) -> BorderedMeat:
        return self + other * -1

    def __mul__(self, scale: float) -> BorderedMeat:
        return BorderedMeat(self.level_block * scale, self.cross * scale, self.inner * scale)

    def __truediv__(self, divisor: float) -> BorderedMeat:
        return self * (1 / divisor)

    def _compute_half(self, factor: BorderedFactor) -> FloatArray:
        """Return G, of shape (p + 1, r)."""
        half = _core.multiply_matrices(factor.root, self.inner / 2, factor.thread_count)
        half[factor.diagonal_terms] += self.cross
        return half

    def compute_variances(self, factor: BorderedFactor) -> FloatArray:
        """Return the (p + 1,) diagonal of `compute_covariance`."""
        half, root = map(factor.uncenter_rows, (self._compute_half(factor), factor.root))
        variances: FloatArray = 2 * np.einsum("ij,ij->i", half, root)
        variances[factor.diagonal_terms] += self.level_block.diagonal()
        return variances

    def compute_covariance(self, factor: BorderedFactor) -> tuple[FloatArray, FloatArray]:
        """Return the covariance of the coefficients of (1, x), and row 0 of that of z."""
        half, terms = self._compute_half(factor), factor.diagonal_terms
        point = np.append(1, factor.sparse_center[1:])  # the center, as terms u
        center_cov = multiply_vector(half, multiply_vector(factor.root.T, point))
        center_cov += multiply_vector(factor.root, multiply_vector(half.T, point))
        center_cov[terms] += self.level_block @ point[terms]
        center_cov[0] = np.sum(center_cov * point)

        half, root = factor.uncenter_rows(half), factor.uncenter_rows(factor.root)
        cov = _core.multiply_symmetric(
            np.hstack([half, root]), np.hstack([root, half]).T, factor.thread_count
        )
        if isinstance(self.level_block, np.ndarray):
            for term, column in zip(terms, self.level_block.T, strict=True):
                cov[:, term][terms] += column
        else:
            block = self.level_block.tocoo()
            cov[terms[block.row], terms[block.col]] += block.data
        # A variance of 0 may have a negative rounding error.
        np.fill_diagonal(cov, np.maximum(cov.diagonal(), 0))
        return cov, center_cov
