"""Intercepts that make a subdata fit's residuals sum to zero over all rows."""

import math

import numpy as np

from iboss import _core
from iboss.base.linalg import multiply_vector
from iboss.base.types import EMPTY_INDICES, FloatArray
from iboss.fitting.covariance import estimate_covariance
from iboss.fitting.inference import Inference
from iboss.fitting.least_squares import estimate_residual_variance
from iboss.fitting.objective import evaluate_gradient
from iboss.fitting.problem import Estimate, RegressionSpec, apply_step, get_params
from iboss.fitting.sample_covariance import GROUP_ROLES
from iboss.fitting.whitening import InformationFactor
from iboss.sources import ChunkedSource, DataSource, RowSample
from iboss.sources.source import make_constant_model

OFFSET_ROLES = (_core.Role.offset, _core.Role.exposure)
_MAX_SHIFT_STEPS = 20
_MIN_ROWS_PER_TERM = 4
_RESIDUAL_SEED = 0x7265736964
_MIN_RESIDUAL_ROWS, _MAX_RESIDUAL_ROWS, _MAX_RESIDUAL_CELLS = 256, 2048, 1 << 16


def has_linear_intercept(spec: RegressionSpec) -> bool:
    """Return whether `adjust_linear_intercept` applies to an unweighted fit of `spec`."""
    return spec.intercept and spec.family.is_quadratic and spec.family.has_identity_link


def _count_residual_rows(source: DataSource) -> int:
    count = max(_MAX_RESIDUAL_CELLS // source.covariate_count, _MIN_RESIDUAL_ROWS)
    return min(count, _MAX_RESIDUAL_ROWS)


def make_residual_scan(source: DataSource) -> _core.UniformSampleScan:
    """Return the scan of the rows that estimate the residual variance, to share another pass."""
    return _core.UniformSampleScan(_count_residual_rows(source), _RESIDUAL_SEED, EMPTY_INDICES)


def compute_linear_intercept(source: DataSource, slopes: FloatArray) -> float:
    """Return the weighted mean of y - offset - x'slopes. It takes a pass if there is an offset."""
    moments = source.get_moments()
    all_means = moments.mean
    means, response_mean = all_means[:-1], all_means[-1]
    if not source.options.roles.isdisjoint(OFFSET_ROLES):
        scan = _core.DerivativeScan(make_constant_model(means, response_mean))
        source.run_pass(scan)
        response_mean += scan.negative_gradient[0] / moments.weight_sum
    return float(response_mean - means @ slopes)


def _replace_intercept(
    inference: Inference, estimate: Estimate, intercept: float, means: FloatArray, variance: float
) -> Inference:
    """Set an intercept whose predictor at the (p,) `means` has `variance`, whatever the slopes."""
    # Through the factor and not `cov`, in which large means would cancel.
    slope_root = estimate.factor.matrix[:, 1:]
    intercept_root = -multiply_vector(slope_root, means)
    if inference.meat is None:
        scaled_root = inference.dispersion * intercept_root
    else:
        scaled_root = multiply_vector(inference.meat, intercept_root)
    cov = inference.cov.copy()
    cov[0, 1:] = cov[1:, 0] = multiply_vector(slope_root.T, scaled_root)
    cov[0, 0] = intercept_root @ scaled_root + variance
    params, center_cov = inference.params.copy(), np.zeros(len(means) + 1)
    params[0], center_cov[0] = intercept, variance
    return inference._replace(params=params, cov=cov, center=means, center_cov=center_cov)


def _estimate_mean_residual_variance(
    source: ChunkedSource,
    estimate: Estimate,
    inference: Inference,
    residual_scan: _core.UniformSampleScan,
) -> float:
    """Return the variance of the weighted mean residual of all rows, as `inference` would."""
    moments = source.get_moments()
    if inference.cov_type == "nonrobust":
        return inference.dispersion / moments.weight_sum
    if source.has_prior_weights or not source.options.roles.isdisjoint(GROUP_ROLES):
        # This is the variance of the intercept in a model with fixed slopes.
        matrix = np.zeros((1, source.covariate_count + 1))
        matrix[0, 0] = 1 / math.sqrt(moments.weight_sum)
        factor = InformationFactor(
            moments.mean[:-1], matrix, [0], False, 1, moments.weight_sum, moments.row_count
        )
        mean_fit = estimate._replace(factor=factor)
        cov_type = "cluster" if inference.cov_type == "cluster" else "HC1"
        return float(estimate_covariance(mean_fit, source, cov_type).cov[0, 0])
    # The selected rows need not have the typical variance.
    if not residual_scan.row_count:
        source.run_pass(residual_scan)
    if residual_scan.row_count == source.count_rows() <= _count_residual_rows(source):
        rows = source.fetch_rows(
            np.arange(source.first_row, source.first_row + source.count_rows())
        )
    else:
        rows = source.fetch_rows(np.sort(residual_scan.get_rows()))
    if rows.row_count >= _MIN_ROWS_PER_TERM * estimate.factor.rank:
        # The error of the slopes inflates these residuals, and the covariance already has it.
        return estimate_residual_variance(rows, estimate) / moments.weight_sum
    residuals = rows.compute_row_derivatives(estimate.model).score
    return float(np.mean(residuals**2)) / moments.weight_sum


def adjust_linear_intercept(
    source: ChunkedSource,
    estimate: Estimate,
    residual_scan: _core.UniformSampleScan,
    reported: Inference,
    *others: Inference,
) -> list[Inference]:
    """Make a linear fit pass through the means of all rows, and update each covariance.

    The mean residual is taken as uncorrelated with the slopes, whose row weights sum to zero.
    """
    intercept = compute_linear_intercept(source, estimate.params[1:])
    adjusted = estimate._replace(params=estimate.params.copy())
    adjusted.params[0] = intercept
    variance = _estimate_mean_residual_variance(source, adjusted, reported, residual_scan)
    means = source.get_moments().mean[:-1]
    return [
        _replace_intercept(inference, estimate, intercept, means, variance)
        for inference in (reported, *others)
    ]


def adjust_weighted_intercept(
    source: DataSource, sample: RowSample, estimate: Estimate, *inferences: Inference
) -> tuple[list[Inference], tuple[float, FloatArray]]:
    """Shift a weighted GLM's intercept so that it predicts the total response of all rows.

    The inverse link is convex, so noisy coefficients overpredict it. One pass gives the error of
    the total, and the sample its dependence on the shift. Also returns the deviance of all rows
    after the shift, and (p + 1,) coefficients that are a Newton step closer to their fit.
    """
    model, moments, weights = estimate.model, source.get_moments(), sample.total_weights
    loss, gradient, factor = evaluate_gradient(source, model, estimate.factor)
    total = moments.mean[-1] * moments.weight_sum

    def predict_total(step: FloatArray) -> float:
        means = apply_step(model, step).predict_mean(sample.table, sample.thread_count)[:, 0]
        return float(np.sum(weights * means))

    step = np.zeros(len(gradient))
    log_target = math.log(predict_total(step) * total / (total - gradient[0]))
    for _ in range(_MAX_SHIFT_STEPS):
        _, score, information = sample.compute_row_derivatives(apply_step(model, step))
        information, predicted = weights * information, predict_total(step)
        change = (log_target - math.log(predicted)) * predicted / information.sum()
        step[0] += np.clip(change, -1, 1)
        if abs(change) < 1e-10:
            break
    means = multiply_vector(sample.x.T, information) / information.sum()
    case_weights = sample.values.roles.get(_core.Role.weight, 1)
    # The shift offsets second-order errors of the slopes, which the sandwich omits.
    variance = np.sum(weights * case_weights * score**2) / information.sum() ** 2 + step[0] ** 2
    intercept = estimate.params[0] + step[0]
    adjusted = [
        _replace_intercept(inference, estimate, intercept, means, variance)
        for inference in inferences
    ]
    closer_params = get_params(apply_step(model, _limit_step(sample, model, factor, gradient)))
    return adjusted, (2 * loss - gradient[0] * step[0], closer_params)


def _limit_step(
    sample: RowSample, model: _core.Model, factor: InformationFactor, gradient: FloatArray
) -> FloatArray:
    """Return the Newton step, shortened so that no sampled row's predictor changes by over 2."""
    step = factor.solve_system(gradient)
    return step * 2 / max(float(np.abs(sample.project_rows(model.center, step[None])).max()), 2)
