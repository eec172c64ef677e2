"""The loss, gradient and factored block Hessian of a model with J predictors of q = p + 1 terms."""

import math
from collections.abc import Sequence

import numpy as np

from iboss import _core
from iboss.base.errors import DataError
from iboss.base.types import FloatArray
from iboss.fitting.whitening import InformationFactor
from iboss.sources import DataSource

# Relative increases of the diagonal, for a Hessian that near separation is singular by rounding.
_DIAGONAL_SHIFTS = (0.0, 1e-14, 1e-11, 1e-8)


class BlockFactor(InformationFactor):
    """The factor of a (J q, J q) information. A dependent column is excluded from every block.

    `reduced` factors the (q, q) information under each row's scalar information weight.
    """

    reduced: InformationFactor

    def compute_uncentered_root(self) -> FloatArray:
        blocks = self.matrix.reshape(self.rank, -1, len(self.center) + 1).copy()
        blocks[:, :, 0] -= np.einsum("ijk,k->ij", blocks[:, :, 1:], self.center)
        return blocks.reshape(self.matrix.shape)


def get_reduced_factor(factor: InformationFactor) -> InformationFactor:
    """Return a factor with one column for each of the q terms."""
    return factor.reduced if isinstance(factor, BlockFactor) else factor


def evaluate_block_objective(
    source: DataSource,
    model: _core.Model,
    intercept: bool,
    penalty: FloatArray | None,
    use_qr: bool,
    inflation_limit: float,
    dependent_columns: Sequence[int],
    subsampling_scales: FloatArray | None,
    extra_scans: Sequence[_core.Scan],
) -> tuple[float, FloatArray, BlockFactor]:
    """Return the fields of an `Objective`; see `evaluate_objective`.

    Beyond `inflation_limit`, one pass computes the QR of the reduced information, and another the
    Hessian of the terms that it whitens, which is well conditioned however collinear they are.
    """
    excluded_terms = [0] * (not intercept) + [1 + column for column in dependent_columns]
    factor = None
    if not use_qr:
        scan = _core.MultinomialScan(model, True, None, subsampling_scales)
        hessian, extra_scans = _scan_hessian(source, scan, extra_scans), ()
        if penalty is not None:
            hessian[np.diag_indices_from(hessian)] += np.tile(penalty, model.predictor_count)
        factor = _factor_hessian(source, model, scan, hessian, excluded_terms, inflation_limit)
    if factor is None:
        reduced = _factor_reduced_qr(source, model, intercept, excluded_terms)
        scan = _core.MultinomialScan(model, True, reduced.matrix)
        hessian = _scan_hessian(source, scan, extra_scans)
        factor = _factor_whitened_hessian(source, model, hessian, reduced)
    if penalty is None:
        return scan.loss, scan.negative_gradient, factor
    penalty_gradient = np.tile(penalty, model.predictor_count) * model.coefficients
    loss = scan.loss + float(np.sum(penalty_gradient * model.coefficients)) / 2
    return loss, scan.negative_gradient - penalty_gradient, factor


def _scan_hessian(
    source: DataSource, scan: _core.MultinomialScan, extra_scans: Sequence[_core.Scan]
) -> FloatArray:
    source.run_pass(scan, *extra_scans)
    if not scan.observation_count > 0:
        raise DataError("no row is usable: every weight is 0")
    hessian = scan.get_hessian()
    if not (np.isfinite(hessian).all() and np.isfinite(scan.loss)):
        source.get_moments()  # raises if it can name a column whose values are too large
        raise DataError("the model overflows on these data")
    return hessian


def _make_block_factor(
    reduced: InformationFactor, matrix: FloatArray, predictor_count: int, inflation: float
) -> BlockFactor:
    term_count = len(reduced.center) + 1
    factor = BlockFactor(
        reduced.center,
        matrix,
        [
            block * term_count + term
            for block in range(predictor_count)
            for term in reduced.estimable_terms
        ],
        reduced.used_qr,
        max(inflation, reduced.max_variance_inflation),
        reduced.information_weight_sum,
        reduced.observation_count,
    )
    factor.reduced = reduced
    return factor


def _factor_hessian(
    source: DataSource,
    model: _core.Model,
    scan: _core.MultinomialScan,
    hessian: FloatArray,
    excluded_terms: list[int],
    inflation_limit: float,
) -> BlockFactor | None:
    """Return the Cholesky factor, or None beyond `inflation_limit`. It overwrites `hessian`."""
    count, term_count = model.predictor_count, len(model.center) + 1
    blocks = hessian.reshape(count, term_count, count, term_count)
    # Half the trace of diag(p) - p p' over all classes, whose rows sum to zero.
    gram = (np.einsum("aiaj->ij", blocks) + blocks.sum(axis=(0, 2))) / 2
    weight_sum = float(gram[0, 0])
    gram[:, excluded_terms] = 0
    hessian[:, np.tile(np.isin(np.arange(term_count), excluded_terms), count)] = 0
    small, large = (
        _core.factor_gram(matrix, True, inflation_limit, source.thread_count)
        for matrix in (gram, hessian)
    )
    if not (small and large and len(large.estimable_terms) == count * len(small.estimable_terms)):
        return None
    reduced = InformationFactor(
        model.center,
        small.inverse_factor,
        small.estimable_terms,
        False,
        small.max_variance_inflation,
        weight_sum,
        scan.observation_count,
    )
    return _make_block_factor(reduced, large.inverse_factor, count, large.max_variance_inflation)


def _factor_reduced_qr(
    source: DataSource, model: _core.Model, intercept: bool, excluded_terms: list[int]
) -> InformationFactor:
    scan = _core.DerivativeScan(model, _core.HessianForm.qr)
    source.run_pass(scan)
    triangle = scan.get_hessian()
    weight_sum = float(triangle[0, 0]) ** 2
    triangle[:, [term for term in excluded_terms if term]] = 0
    result = _core.factor_qr(triangle, model.center, intercept, source.count_usable_rows())
    return InformationFactor(
        model.center,
        result.inverse_factor,
        result.estimable_terms,
        True,
        result.max_variance_inflation,
        weight_sum,
        scan.observation_count,
    )


def _factor_whitened_hessian(
    source: DataSource, model: _core.Model, hessian: FloatArray, reduced: InformationFactor
) -> BlockFactor:
    size, count = len(hessian), model.predictor_count
    for shift in _DIAGONAL_SHIFTS:
        shifted = hessian + np.diag(shift * hessian.diagonal())
        result = _core.factor_gram(shifted, True, math.inf, source.thread_count)
        if result and len(result.estimable_terms) == size:
            rows = np.ascontiguousarray(result.inverse_factor).reshape(size * count, reduced.rank)
            matrix = _core.multiply_matrices(rows, reduced.matrix, source.thread_count)
            inflation = result.max_variance_inflation
            return _make_block_factor(reduced, matrix.reshape(size, -1), count, inflation)
    raise DataError("the model overflows on these data")
