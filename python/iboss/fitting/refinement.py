"""Refinement of a fit on a sample to the full-data estimate."""

import numpy as np

from iboss.base.row_sets import subtract_indices
from iboss.base.types import FloatArray, IndexArray
from iboss.fitting.extra_scans import ExtraScans
from iboss.fitting.full_fit import require_estimate
from iboss.fitting.newton import NewtonSolver
from iboss.fitting.problem import (
    Estimate,
    RegressionSpec,
    apply_step,
    get_params,
    uncenter_coefficients,
)
from iboss.fitting.quasi_newton import Iterate, QuasiNewtonSolver, count_hessian_rows
from iboss.fitting.solvers import fit_with_repair
from iboss.sources import ChunkedSource, RowSample

# The error that may remain after the last step, which no pass verifies, in standard errors.
_MAX_REMAINING_ERROR = 0.06
_MAX_ERROR_BEFORE_FINAL_PASS = 0.6
_MAX_CONTRACTION_RATE = 0.4


def refine_estimate(
    source: ChunkedSource,
    spec: RegressionSpec,
    sample: RowSample,
    start: Estimate | None,
    extra_scans: ExtraScans,
) -> tuple[Estimate, bool]:
    """Return the estimate for all rows, and whether the solver converged.

    It stops when the next step, times the estimated contraction rate, is below 0.06 full-data
    standard errors for every coefficient. A sandwich covariance needs one more pass, which takes a
    Newton step with the exact Hessian too. For a named sandwich, such passes continue to the exact
    solution.
    """
    if start is None:
        sample, start = _fit_start(source, spec, sample)
    spec = spec._replace(family=start.family)
    hessian_row_count = count_hessian_rows(start.factor.rank)
    has_final_pass = extra_scans.cov_type != "nonrobust" or spec.family.has_free_parameter
    max_error = _MAX_ERROR_BEFORE_FINAL_PASS if has_final_pass else _MAX_REMAINING_ERROR
    solver = QuasiNewtonSolver(
        source,
        spec,
        sample,
        start.factor.dependent_columns,
        hessian_row_count,
        extra_scans=extra_scans,
    )
    previous = None
    for iterate in solver.iter_steps(start.params):
        if has_converged := _has_converged(solver, iterate, previous, max_error):
            break
        previous = iterate
    params = iterate.next_params if has_converged else get_params(iterate.model)
    row_count = source.count_usable_rows()
    estimate = Estimate(spec.family, params, iterate.factor, iterate.next_deviance, row_count)
    is_exact = spec.family.is_quadratic and solver.has_exact_hessian
    if has_converged and has_final_pass and not is_exact:
        estimate = _take_exact_step(source, spec, estimate, extra_scans)
    return estimate, has_converged


def _take_exact_step(
    source: ChunkedSource, spec: RegressionSpec, start: Estimate, extra_scans: ExtraScans
) -> Estimate:
    is_exact = extra_scans.cov_type != "robust"
    solver, model = NewtonSolver(source, spec, extra_scans, is_exact), start.model
    objective = solver.evaluate_model(model, start.factor, None if is_exact else start.factor)
    if not spec.family.is_quadratic:
        return require_estimate(solver.solve(model, objective), source)
    loss, gradient, factor = objective
    step = factor.solve_system(gradient)
    params, deviance = get_params(apply_step(model, step)), 2 * loss - float(step @ gradient)
    return start._replace(params=params, factor=factor, deviance=max(deviance, 0.0))


def _fit_start(
    source: ChunkedSource, spec: RegressionSpec, sample: RowSample
) -> tuple[RowSample, Estimate]:
    """Fit the sample, with any other rows that a good starting point needs."""
    rows, weights = sample.indices, sample.sampling_weights
    if weights is None:
        weights = np.ones(len(rows))
        # A fit of extreme rows alone can be far from the full-data fit, so add typical rows.
        if typical := source.systematic_sample:
            typical_rows = subtract_indices(typical.indices, rows)
            rows = np.concatenate([rows, typical_rows])
            weight = source.count_usable_rows() / typical.row_count
            weights = np.append(weights, np.full(len(typical_rows), weight))

    def include_rows(repair_rows: IndexArray) -> tuple[IndexArray, FloatArray]:
        return np.concatenate([rows, repair_rows]), np.append(weights, np.ones(len(repair_rows)))

    return fit_with_repair(source, spec, include_rows)


def _estimate_contraction_rate(
    solver: QuasiNewtonSolver, iterate: Iterate, previous: Iterate | None
) -> float:
    """Estimate the error after a step, as a fraction of the error before it."""
    if solver.takes_newton_steps:
        # It is half the relative change of the Hessian, which the reference rows may understate.
        return min(2 * iterate.max_predictor_change + 1e-4, _MAX_CONTRACTION_RATE)
    if previous is None or not previous.predicted_decrease > 0:
        return _MAX_CONTRACTION_RATE
    rate = np.sqrt(iterate.predicted_decrease / previous.predicted_decrease)
    return float(np.clip(rate, 0.1, _MAX_CONTRACTION_RATE))


def _has_converged(
    solver: QuasiNewtonSolver, iterate: Iterate, previous: Iterate | None, max_error: float
) -> bool:
    factor, decrease = iterate.factor, iterate.predicted_decrease
    residual_df = max(factor.observation_count - factor.rank, 1)
    dispersion, _ = solver.family.estimate_dispersion(iterate.next_deviance, residual_df)
    if solver.family.is_quadratic:
        # With the exact Hessian of a quadratic, one step suffices unless rounding error dominates.
        rounding_error = 1e-13 * factor.max_variance_inflation * decrease
        is_exact = solver.has_exact_hessian and rounding_error <= 1e-3 * dispersion
        if is_exact or decrease <= solver.deviance_tolerance:
            return True
    rate = _estimate_contraction_rate(solver, iterate, previous)
    tolerance = (max_error / rate) ** 2 * dispersion
    step = uncenter_coefficients(iterate.step, iterate.model.center)
    return decrease <= tolerance * factor.rank and bool(
        np.all(step**2 <= tolerance * factor.compute_inverse_diagonal())
    )
