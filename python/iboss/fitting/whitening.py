"""The inverse factor of an information matrix, and the centering and scaling of its terms."""

from dataclasses import dataclass

import numpy as np

from iboss import _core
from iboss.base.errors import TooLargeError
from iboss.base.linalg import multiply_vector
from iboss.base.resources import check_memory
from iboss.base.types import FloatArray
from iboss.sources import DataSource, RowSample

MAX_FIT_COLUMNS = 10_000
# A Gram matrix loses about log10(variance inflation) digits, so beyond this a QR replaces it.
MAX_GRAM_INFLATION = 1e5


@dataclass(eq=False)
class InformationFactor:
    """A (rank, p + 1) `matrix` A with A H A' = I, for the information H of the terms z.

    A term that depends on earlier ones is not estimable, and its column of A is zero.
    """

    center: FloatArray  # (p,)
    matrix: FloatArray
    estimable_terms: list[int]
    used_qr: bool
    max_variance_inflation: float
    information_weight_sum: float
    observation_count: float  # the sum of the frequencies of the rows with a positive weight

    @property
    def rank(self) -> int:
        return len(self.estimable_terms)

    @property
    def dependent_columns(self) -> list[int]:
        """The covariates that are not estimable."""
        return sorted(set(range(len(self.center))) - {term - 1 for term in self.estimable_terms})

    @property
    def log_det(self) -> float:
        """The log determinant of the information of the estimable terms."""
        diagonal = self.matrix[np.arange(self.rank), self.estimable_terms]
        return -2 * float(np.log(np.abs(diagonal)).sum())

    def with_matrix(
        self, matrix: FloatArray, estimable_terms: list[int] | None = None
    ) -> InformationFactor:
        """Return the dense factor of another information matrix of the same rows."""
        return InformationFactor(
            self.center,
            matrix,
            self.estimable_terms if estimable_terms is None else estimable_terms,
            self.used_qr,
            self.max_variance_inflation,
            self.information_weight_sum,
            self.observation_count,
        )

    def whiten_vector(self, vector: FloatArray) -> FloatArray:
        """Return A v, of shape (rank,)."""
        return multiply_vector(self.matrix, vector)

    def compute_squared_norm(self, vector: FloatArray) -> float:
        """Return v' inv(H) v."""
        return float(np.square(self.whiten_vector(vector)).sum())

    def whiten_rows(self, sample: RowSample) -> FloatArray:
        """Return A z for each row, of shape (rows, rank)."""
        return sample.project_rows(self.center, self.matrix)

    def solve_system(self, vector: FloatArray) -> FloatArray:
        """Return inv(H) v, of shape (p + 1,)."""
        return multiply_vector(self.matrix.T, self.whiten_vector(vector))

    def compute_uncentered_root(self) -> FloatArray:
        """Return the (rank, p + 1) B for which B'B is the inverse information of (1, x)."""
        root = self.matrix.copy()
        root[:, 0] -= multiply_vector(root[:, 1:], self.center)
        return root

    def compute_inverse_diagonal(self) -> FloatArray:
        """Return the (p + 1,) diagonal of the inverse information of (1, x)."""
        diagonal: FloatArray = np.square(self.compute_uncentered_root()).sum(axis=0)
        return diagonal


def compute_standard_scales(moments: _core.MomentScan, intercept: bool) -> FloatArray:
    """Return (p + 1,) factors that give each term a mean square of 1, or 0 if it is always 0."""
    squares = moments.variance[:-1] + (0 if intercept else moments.mean[:-1] ** 2)
    scales = np.divide(1, np.sqrt(squares), out=np.zeros_like(squares), where=squares > 0)
    return np.concatenate([[float(intercept)], scales])


def get_center(source: DataSource, intercept: bool) -> FloatArray:
    """Return the (p,) covariate means. A model without an intercept is centered at the origin."""
    return source.get_moments().mean[:-1] if intercept else np.zeros(source.covariate_count)


def estimate_center(source: DataSource, intercept: bool) -> FloatArray:
    """Approximate `get_center`, without a pass if possible."""
    return source.estimate_moments().mean[:-1] if intercept else np.zeros(source.covariate_count)


def check_matrix_size(source: DataSource) -> None:
    """Raise if the p x p matrices of a fit exceed the column limit or the memory."""
    count = source.covariate_count * source.options.predictor_count
    if count > MAX_FIT_COLUMNS:
        raise TooLargeError(
            f"this needs a matrix of {count:,} by {count:,} covariates, "
            f"and the limit is {MAX_FIT_COLUMNS:,}; use fit_lasso, or pool rare levels with "
            "min_frequency"
        )
    check_memory(8 * (6 + source.thread_count) * count**2, f"a model with {count:,} covariates")
