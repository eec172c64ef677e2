"""The fit of all rows, with its covariance and statistics."""

import contextlib
import dataclasses
import math
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import ConvergenceError, DataError
from iboss.fitting.degeneracy import make_separation_error
from iboss.fitting.extra_scans import ExtraScans
from iboss.fitting.joint_steps import solve_jointly
from iboss.fitting.least_squares import solve_least_squares
from iboss.fitting.newton import NewtonSolver, is_start_representative, solve_newton
from iboss.fitting.objective import Objective, factor_information
from iboss.fitting.problem import (
    Estimate,
    RegressionSpec,
    Separation,
    SolverResult,
    apply_step,
)
from iboss.fitting.quasi_newton import QuasiNewtonSolver, count_hessian_rows, is_narrow
from iboss.fitting.single_precision import compute_single_scales
from iboss.fitting.start_sample import draw_start_sample
from iboss.sources import DataSource, RowSample

_MAX_QUASI_NEWTON_STEPS = 8
# Up to this width, a float32 Hessian costs less than the O(np) pass that it saves.
_MAX_COLUMNS_FOR_SINGLE_NEWTON = 64
# The first such Hessian only gives a step, so it sums one row in so many. A step that omits
# an influential row overshoots, so the sample's values must be within so many standard deviations,
# and the start's excess loss within so many times its expectation.
_FIRST_HESSIAN_INTERVAL = 3
_MAX_STANDARD_SCORE = 6.0
_MAX_START_EXCESS_RATIO = 4.0
# The precision of the prior on an indicator's effect in the start, and the variance of that effect
# above which the start uses the prior.
_INDICATOR_PENALTY = 4.0
_MAX_INDICATOR_VARIANCE = 0.25


class _Start(NamedTuple):
    """A model near the optimum. `hessian_error` is relative, and 0 if the Hessian has all rows."""

    solver: NewtonSolver
    model: _core.Model
    objective: Objective
    hessian_error: float

    def solve(self) -> SolverResult:
        if self.solver.spec.family.has_free_parameter:
            return solve_jointly(self.solver, self.model, self.objective)
        return self.solver.solve(self.model, self.objective, hessian_error=self.hessian_error)


def require_estimate(result: SolverResult, source: DataSource) -> Estimate:
    if isinstance(result, Separation):
        raise make_separation_error(result, source, "the data", "drop or merge such columns")
    return result


def solve_all_rows(source: DataSource, spec: RegressionSpec, extra_scans: ExtraScans) -> Estimate:
    """Return the estimate, to the accuracy that `extra_scans.is_exact` requests.

    Either way the last pass has the Hessian of all rows, which proves that the maximum exists and
    finds the dependent columns.
    """
    if spec.family.is_quadratic:
        return solve_least_squares(source, spec, extra_scans)
    sample = draw_start_sample(source)
    solver = NewtonSolver(
        source, spec, extra_scans, is_exact=extra_scans.is_exact or sample is None
    )
    start = None
    if sample is not None:
        try:
            start = _start_from_sample(solver, sample)
        except DataError:  # from an unsuitable start, or else the next pass raises it again
            start = None
    if start is not None:
        # A rare level's coefficient can be so far off in the sample that no step is accepted.
        with contextlib.suppress(ConvergenceError):
            return require_estimate(start.solve(), source)
    return require_estimate(solver.solve(*solver.start_from_null_model()), source)


def _fit_start(sample: RowSample, spec: RegressionSpec) -> tuple[Estimate, int]:
    """Return the fit of `sample` and its rank.

    Indicators are shrunk if any is poorly determined, since a Newton step from a rare level's
    extreme coefficient overshoots, and each halving of the step costs a pass.
    """
    moments = sample.get_moments()
    mean, minimum, maximum = moments.mean[:-1], moments.minimum[:-1], moments.maximum[:-1]
    variance, mean_weight = moments.variance[:-1], moments.weight_sum / max(moments.row_count, 1)
    # Only a column with two values attains this bound on the variance.
    is_indicator = variance > (1 - 1e-6) * (maximum - mean) * (mean - minimum)
    scales = mean_weight * np.where(is_indicator, (maximum - minimum) ** 2, 0)
    start = solve_newton(sample, spec, tolerance=1e-3)
    if isinstance(start, Estimate):
        rank = start.factor.rank
        variances = start.factor.compute_inverse_diagonal().reshape(-1, len(scales) + 1)[:, 1:]
        if np.all(scales * variances <= _MAX_INDICATOR_VARIANCE):
            return start, rank
    else:
        rank = factor_information(sample, spec.intercept).rank * sample.options.predictor_count
    slope_penalty = _INDICATOR_PENALTY * scales + mean_weight * np.where(variance > 0, variance, 1)
    penalty = np.append(1e-3 * mean_weight, slope_penalty)
    return require_estimate(
        solve_newton(sample, spec._replace(penalty=penalty), 1e-3), sample
    ), rank


def _has_light_tails(sample: RowSample) -> bool:
    moments = sample.get_moments()
    distances = np.maximum(moments.maximum - moments.mean, moments.mean - moments.minimum)
    return bool(np.all((distances**2 <= _MAX_STANDARD_SCORE**2 * moments.variance)[:-1]))


def _has_expected_excess(objective: Objective, solver: NewtonSolver, sample: RowSample) -> bool:
    """Return whether sampling error explains the gradient of all rows at the fit of `sample`."""
    loss, gradient, factor = objective
    scale = 2 * loss  # the dispersion times the row count
    if not solver.spec.family.has_dispersion:
        scale = max(scale, solver.source.get_moments().weight_sum)
    expected = factor.rank * scale / sample.row_count
    return factor.compute_squared_norm(gradient) <= _MAX_START_EXCESS_RATIO * expected


def _start_from_sample(solver: NewtonSolver, sample: RowSample) -> _Start | None:
    """Return a start near the optimum, if `sample` represents the source."""
    source, spec, extra_scans = solver.source, solver.spec, solver.extra_scans
    assert extra_scans is not None
    start, rank = _fit_start(sample, spec)
    extra_scans.null_solver.start_from_sample(sample, start.model)

    spec = spec._replace(family=start.family)
    model, final_factor, scales = start.model, None, None
    if not solver.is_exact and model.predictor_count == 1:
        scales = compute_single_scales(start.factor, source.count_rows())
    solver = dataclasses.replace(solver, sample=sample, single_scales=scales)
    has_cheap_hessian = is_narrow(source) or (
        scales is not None and source.covariate_count <= _MAX_COLUMNS_FOR_SINGLE_NEWTON
    )
    if not (solver.is_exact or has_cheap_hessian):
        # O(np) passes replace all but the last of the O(np^2) ones.
        row_count = count_hessian_rows(rank)
        quasi_newton = QuasiNewtonSolver(
            source, spec, sample, [], row_count, sample.get_moments(), extra_scans
        )
        for count, iterate in enumerate(quasi_newton.iter_steps(start.params), start=1):
            if count == 1 and not is_start_representative(iterate.deviance, source, start, sample):
                return None
            model = iterate.model
            rate = min(iterate.max_predictor_change / 4 + 0.1, 1)
            if solver.is_accurate(
                model, iterate.step * rate, iterate.predicted_decrease * rate**2, iterate.deviance
            ):
                model, final_factor = apply_step(model, iterate.step), iterate.factor
                break
            if count == _MAX_QUASI_NEWTON_STEPS:
                break
    is_partial = has_cheap_hessian and scales is not None and _has_light_tails(sample)
    interval = _FIRST_HESSIAN_INTERVAL if is_partial else 1
    objective = solver.evaluate_model(model, final_factor=final_factor, single_interval=interval)
    if model.coefficients[1:][objective.factor.dependent_columns].any():
        return None  # no step would remove the share that the penalty gave a dependent column
    is_representative = is_start_representative(2 * objective.loss, source, start, sample)
    if not (is_representative and objective.factor.rank >= rank):
        return None
    if is_partial and not _has_expected_excess(objective, solver, sample):
        interval, objective = 1, solver.evaluate_model(model, objective.factor)
    return _Start(solver, model, objective, math.sqrt((interval - 1) * rank / source.count_rows()))
