"""A quantile fit of all rows with its covariance and statistics, and an approximation of it."""

import math
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.types import FloatArray
from iboss.fitting.inference import Inference
from iboss.fitting.objective import evaluate_objective, factor_information
from iboss.fitting.problem import Estimate, RegressionSpec, get_params, make_centered_model
from iboss.fitting.quantile import (
    get_quantile_family,
    iter_null_passes,
    iter_solver_passes,
    run_solvers,
)
from iboss.fitting.quantile_covariance import estimate_quantile_covariance
from iboss.fitting.quantile_program import Band, QuantilePilot, make_pilot_scan
from iboss.fitting.statistics import FitStatistics
from iboss.fitting.whitening import estimate_center
from iboss.sources import DataSource
from iboss.sources.source import make_constant_model

_MIN_CHECK_ROW_COUNT = 10_000
_CHECK_ROWS_PER_SELECTED_ROW = 5


class ApproximateFit(NamedTuple):
    """An estimate of the fit of all rows, from a subdata's."""

    params: FloatArray  # (p + 1,)
    initial_deviance: float  # of all rows, at the subdata's fit
    deviance: float
    tolerance: float  # the numerical error of a deviance
    error_variances: FloatArray  # (p + 1,): the squared numerical errors of `params`


def fit_quantile(
    source: DataSource, spec: RegressionSpec, cov_type: str
) -> tuple[Inference, FitStatistics]:
    """Fit all rows exactly, usually in four passes, which the null model shares."""
    family, null_scan = get_quantile_family(spec), _core.NullModelScan(spec.family.kernel_spec, 0)
    start = make_constant_model(estimate_center(source, spec.intercept))
    factor = evaluate_objective(source, start, spec.intercept, extra_scans=[null_scan]).factor
    solution, null_solution = run_solvers(
        source, iter_solver_passes(source, family, factor), iter_null_passes(source, spec, factor)
    )
    estimate, count = solution.build_estimate(source, family), factor.observation_count
    log_likelihood = family.compute_log_likelihood(
        estimate.deviance, null_scan.sums.saturated_log_likelihood, count
    )
    statistics = FitStatistics(estimate.deviance, 2 * null_solution.loss, log_likelihood, count)
    return estimate_quantile_covariance(estimate, source, cov_type, factor), statistics


def approximate_quantile_fit(
    source: DataSource, spec: RegressionSpec, params: FloatArray, selected_count: int
) -> ApproximateFit:
    """Estimate the fit of all rows from `params`, the fit of `selected_count` of them.

    Three passes give the design, a larger sample, and the exact gradient.
    """
    family, factor = get_quantile_family(spec), factor_information(source, spec.intercept)
    size = max(_MIN_CHECK_ROW_COUNT, _CHECK_ROWS_PER_SELECTED_ROW * selected_count)
    model = make_centered_model(family, params, factor.center)
    pilot_scan = make_pilot_scan(factor, size if size < source.count_usable_rows() else math.inf)
    source.run_pass(pilot_scan, loss_scan := _core.DerivativeScan(model))
    pilot = QuantilePilot(source, factor, pilot_scan, family.quantile)
    pilot.set_jitter(model)
    source.run_pass(band_scan := pilot.make_band_scan(model, 0))
    closer, decrease = pilot.correct_model(model, Band.fetch_rows(source, factor, band_scan))
    # The fit of the perturbed residuals is within the jitter of that of the true ones.
    variances = pilot.jitter**2 * factor.information_weight_sum * factor.compute_inverse_diagonal()
    tolerance = pilot.jitter * factor.information_weight_sum
    min_loss = max(loss_scan.loss - decrease, 0.0)
    return ApproximateFit(
        get_params(closer), 2 * loss_scan.loss, 2 * min_loss, tolerance, variances
    )


def compute_whitened_distance(estimate: Estimate, params: FloatArray, first_term: int) -> float:
    """Return the squared distance from `params` in the whitened terms from `first_term` on."""
    factor, terms = estimate.factor, estimate.factor.estimable_terms
    root = factor.compute_uncentered_root()[:, terms]
    whitened = np.linalg.solve(root.T, (estimate.params - params)[terms])
    return float(np.sum(whitened[first_term:] ** 2))
