"""The density of the residuals at zero, which takes the place of a quantile fit's Hessian."""

import math
from statistics import NormalDist

import numpy as np

from iboss import _core
from iboss.base.types import FloatArray
from iboss.fitting.quantile_program import (
    QuantilePilot,
    compute_scores,
    compute_weighted_quantiles,
    get_tail_sign,
)
from iboss.fitting.whitening import InformationFactor
from iboss.sources import DataSource, RowSample

_NORMAL = NormalDist()
_NORMAL_IQR = 1.34
# A row's own density gives way to the pooled one between these shares of the rows within the
# bandwidth that inform its prediction.
_MIN_POOLED_SHARE, _MAX_POOLED_SHARE = 0.03, 0.2
_RELATIVE_DENSITY_FLOOR = 1e-8
_SMOOTHING_ITERATION_COUNT, _PREDICTION_VARIANCE_SHARE, _INTERPOLATION_DISCOUNT = 3, 0.5, 0.7


def compute_probability_bandwidth(quantile: float, count: float) -> float:
    """Return Hall and Sheather's bandwidth for 95% intervals, kept inside (0, 1)."""
    point = _NORMAL.inv_cdf(quantile)
    shape = 1.5 * _NORMAL.pdf(point) ** 2 / (2 * point**2 + 1)
    bandwidth = math.cbrt(_NORMAL.inv_cdf(0.975) ** 2 * shape / count)
    return min(bandwidth, 0.95 * min(quantile, 1 - quantile))


class ResidualDensity:
    """The scan of the density-weighted information at `model`, with settings from the pilot."""

    def __init__(self, pilot: QuantilePilot, model: _core.Model) -> None:
        self.factor, quantile, weights = pilot.factor, pilot.quantile, pilot.weights
        sample, residuals = pilot.rows.sample, pilot.rows.compute_residuals(model)
        # Unequal weights reduce the effective number of observations.
        case_weights = sample.values.roles.get(_core.Role.weight, np.ones(len(weights)))
        count = float(np.sum(weights) ** 2 / np.sum(weights * case_weights))
        probability = compute_probability_bandwidth(quantile, count)

        counts = weights * (self.factor.observation_count / np.sum(weights))
        lower, upper = compute_weighted_quantiles(residuals, counts, [0.25, 0.75])
        mean_magnitude = float(np.average(np.abs(residuals), weights=weights))
        rounding_error = pilot.estimate_rounding_error(model)
        scale = float(upper - lower) / _NORMAL_IQR
        if scale <= 100 * rounding_error + 1e-8 * float(np.quantile(np.abs(residuals), 0.99)):
            scale = mean_magnitude  # the middle half of the residuals are tied
        origin = _core.Model(model.family, model.center, np.zeros(len(model.coefficients)))
        response = pilot.rows.compute_residuals(origin)
        deviations = response - np.average(response, weights=weights)
        scale = min(scale, math.sqrt(np.average(deviations**2, weights=weights)))
        width = _NORMAL.inv_cdf(quantile + probability) - _NORMAL.inv_cdf(quantile - probability)
        bandwidth = max(scale * width, rounding_error, 1e-100)

        kernel = 0.75 * np.maximum(1 - (residuals / bandwidth) ** 2, 0)
        # The share of the weight within the bandwidth, which is at least that of one row.
        share = max(float(np.average(kernel, weights=weights)), 0.75 / count)
        self.model, self.bandwidth = model, bandwidth
        self._min_density = 0.75 / count / bandwidth
        self.scan = _core.QuantileDensityScan(
            model,
            self.factor.matrix,
            bandwidth,
            share / bandwidth,
            _MIN_POOLED_SHARE * share / 0.75,
            _MAX_POOLED_SHARE * share / 0.75,
        )

    def factor_information(self, source: DataSource) -> tuple[InformationFactor, float]:
        """Return the factor of the information times the sparsity, and the sparsity.

        The sparsity is the reciprocal of the mean density.
        """
        factor = self.factor
        density = max(self.scan.density_sum / factor.information_weight_sum, self._min_density)
        if isinstance(source, RowSample):
            inverse = self._smooth_information(source, density)
        else:
            inverse = _invert_cholesky(self.scan.matrix / density)
        whitening = _core.multiply_matrices(inverse, factor.matrix, 1)
        return factor.with_matrix(whitening), 1 / density

    def _smooth_information(self, sample: RowSample, density: float) -> FloatArray:
        """Return the inverse factor of the information over `density`, for selected rows.

        Their fit is too uncertain for one bandwidth. Each row's normal kernel also has variance
        from its prediction, which depends on the result (induced smoothing; Brown and Wang 2005).
        """
        design, weights = self.factor.whiten_rows(sample), sample.total_weights
        thread_count = sample.thread_count
        residuals = sample.y - sample.compute_row_derivatives(self.model).predictor
        is_interpolated = np.abs(residuals) < 1e-7 * self.bandwidth
        quantile = self.model.family.parameter
        signs = np.where(is_interpolated, get_tail_sign(quantile), residuals)
        scores = compute_scores(signs, quantile)
        meat = _core.compute_gram(design * (weights * scores / density)[:, None], thread_count)
        # At most `rank` residuals are zero because of the fit alone. Any others are ties.
        fraction = min(self.factor.rank / max(int(np.count_nonzero(is_interpolated)), 1), 1)
        weights = weights * (1 - _INTERPOLATION_DISCOUNT * fraction * is_interpolated)
        inverse = np.eye(self.factor.rank)
        for _ in range(_SMOOTHING_ITERATION_COUNT):
            bread = _core.compute_gram(inverse, thread_count)
            influences = _core.multiply_matrices(design, bread, thread_count)
            half = _core.multiply_matrices(influences, meat, thread_count)
            variances = _PREDICTION_VARIANCE_SHARE * np.einsum("ij,ij->i", half, influences)
            variances += self.bandwidth**2 / 5  # that of the Epanechnikov kernel
            kernel = np.exp(-(residuals**2) / variances / 2) / np.sqrt(math.tau * variances)
            roots = np.sqrt(weights * kernel / density)
            inverse = _invert_cholesky(_core.compute_gram(design * roots[:, None], thread_count))
        return inverse


def _invert_cholesky(matrix: FloatArray) -> FloatArray:
    """Return the inverse lower factor of a whitened information, which may be singular."""
    matrix = matrix + _RELATIVE_DENSITY_FLOOR * np.eye(len(matrix))
    return np.tril(np.linalg.inv(np.linalg.cholesky(matrix)))
