"""Maximum likelihood for generalized linear models, by Newton's method with step halving."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from iboss import _core
from iboss.base.errors import ConvergenceError, DataError
from iboss.base.types import FloatArray
from iboss.fitting.curvature import estimate_step_correction
from iboss.fitting.degeneracy import find_separation_violations
from iboss.fitting.dispersion import ParameterSearch, with_kernel
from iboss.fitting.extra_scans import ExtraScans
from iboss.fitting.multinomial.null_model import compute_null_coefficients
from iboss.fitting.objective import Objective, evaluate_objective
from iboss.fitting.problem import (
    Estimate,
    RegressionSpec,
    Separation,
    SolverResult,
    apply_step,
    get_params,
)
from iboss.fitting.single_precision import MAX_SINGLE_INFLATION
from iboss.fitting.whitening import (
    MAX_GRAM_INFLATION,
    InformationFactor,
    compute_standard_scales,
    get_center,
)
from iboss.sources import DataSource, RowSample

_MAX_ITERATIONS = 100
_MAX_HALVINGS = 40
_HALVINGS_BEFORE_LIMIT, _MAX_LIMITED_CHANGE = 20, 64
# The limits of an inexact solution: its error in standard errors, and the last step's change of
# any row's predictor, which bounds the relative error of the covariance.
_MAX_ERROR = 0.05
_MAX_PREDICTOR_CHANGE = 0.1
# A correction for a leverage near 1 magnifies the difference between the factor and the model.
_MAX_CHANGE_FOR_LEVERAGE = 1e-4
# The fraction of a Newton step's error that is expected to remain after its correction.
_CORRECTED_RATE = 0.25
# Ridge weights that act as wide priors on the intercept and on standardized slopes.
_INTERCEPT_PENALTY = 1e-3
_SLOPE_PENALTY = 0.25


def solve_newton(source: DataSource, spec: RegressionSpec, tolerance: float = 1e-8) -> SolverResult:
    """Minimize the objective, in one pass an iteration.

    It stops when the root mean square change of the linear predictor, weighted by the information,
    is below `tolerance`, or stops decreasing while no row's change exceeds 1e-3.
    """
    solver = NewtonSolver(source, spec, tolerance=tolerance)
    return solver.solve(*(solver.start_from_preview() or solver.start_from_null_model()))


def solve_ridge(source: DataSource, spec: RegressionSpec, moments: _core.MomentScan) -> Estimate:
    """Fit with just enough shrinkage to have a finite estimate. `moments` scale the penalty."""
    scales = compute_standard_scales(moments, spec.intercept)[1:]
    penalty = np.append(_INTERCEPT_PENALTY, _SLOPE_PENALTY / np.where(scales > 0, scales, 1) ** 2)
    estimate = solve_newton(source, spec._replace(penalty=penalty), tolerance=1e-6)
    assert isinstance(estimate, Estimate)
    return estimate


def is_start_representative(
    deviance: float, source: DataSource, start: Estimate, sample: DataSource
) -> bool:
    """Return whether the mean `deviance` on `source` is below twice that of `start` on `sample`."""
    mean_deviance = deviance / source.get_moments().weight_sum
    return mean_deviance < 2 * start.deviance / sample.get_moments().weight_sum


@dataclass(frozen=True)
class NewtonSolver:
    """See `solve_newton`. Unless `is_exact`, it also stops at a step that `is_accurate`.

    A uniform `sample` of the source corrects the first step. `single_scales` allow float32 products
    in the Hessian.
    """

    source: DataSource
    spec: RegressionSpec
    extra_scans: ExtraScans | None = None
    is_exact: bool = True
    tolerance: float = 1e-8
    sample: RowSample | None = None
    single_scales: FloatArray | None = None

    def evaluate_model(
        self,
        model: _core.Model,
        previous: InformationFactor | None = None,
        final_factor: InformationFactor | None = None,
        other_scans: Sequence[_core.Scan] = (),
        single_interval: int = 1,
    ) -> Objective:
        """Evaluate the objective, with the dependent columns and form of a `previous` factor.

        `final_factor` approximates the information, if this pass is expected to be the last.
        """
        is_penalized = self.spec.penalty is not None
        scans = self.extra_scans.make_scans(model, final_factor) if self.extra_scans else []
        is_well_conditioned = (
            previous is None or previous.max_variance_inflation <= MAX_SINGLE_INFLATION
        )
        return evaluate_objective(
            self.source,
            model,
            self.spec.intercept,
            penalty=self.spec.penalty,
            use_qr=previous is not None and previous.used_qr and not is_penalized,
            inflation_limit=math.inf if is_penalized else MAX_GRAM_INFLATION,
            dependent_columns=() if previous is None else previous.dependent_columns,
            single_scales=self.single_scales if is_well_conditioned else None,
            single_interval=single_interval,
            extra_scans=[*scans, *other_scans],
        )

    def _bound_predictor_change(self, model: _core.Model, step: FloatArray) -> float:
        moments, center = self.source.get_moments(), model.center
        max_terms = np.maximum(moments.maximum[:-1] - center, center - moments.minimum[:-1])
        sizes = np.abs(step).reshape(model.predictor_count, -1)
        change = float(max(each[0] + each[1:] @ max_terms for each in sizes))
        return change * self.spec.family.predictor_sensitivity

    def is_accurate(
        self, model: _core.Model, step: FloatArray, decrement: float, deviance: float
    ) -> bool:
        """Return whether a Newton step ends within `_MAX_ERROR` standard errors of the optimum.

        Along the step the information changes by at most the factor exp(max predictor change), so
        the remaining error is at most half that change times the step's length.
        """
        change = self._bound_predictor_change(model, step)
        # Robust errors are below the model's if the weights or the dispersion are small.
        dispersion = min(deviance / self.source.get_moments().row_count, 1)
        is_near = (change / 2) ** 2 * decrement <= _MAX_ERROR**2 * dispersion
        return is_near and change <= _MAX_PREDICTOR_CHANGE

    def start_from_preview(self) -> tuple[_core.Model, Objective] | None:
        """Start at a fit of the preview, which saves half the passes if it is representative."""
        # A preview has too few rows for many levels.
        if self.source.options.is_sparse or (preview := self.source.get_preview()) is None:
            return None
        try:
            estimate = solve_newton(preview, self.spec, tolerance=1e-3)
            if isinstance(estimate, Separation):
                return None
            objective = self.evaluate_model(estimate.model)
        except DataError:
            return None
        is_representative = is_start_representative(
            2 * objective.loss, self.source, estimate, preview
        )
        if is_representative and objective.factor.rank >= estimate.factor.rank:
            return estimate.model, objective
        return None

    def start_from_null_model(self) -> tuple[_core.Model, Objective]:
        family, intercept, _ = self.spec
        moments = self.source.get_moments()
        if not moments.weight_sum > 0:
            raise DataError("no row is usable: every weight is 0")
        coefficients = np.zeros(self.source.covariate_count + 1)
        if self.source.options.predictor_count > 1:
            coefficients = compute_null_coefficients(self.source, intercept)
        elif intercept:
            floor = 0.1 / moments.weight_sum
            coefficients[0] = family.compute_null_intercept(moments.mean[-1], floor)
        model = _core.Model(
            family.observed_kernel_spec, get_center(self.source, intercept), coefficients
        )
        return model, self.evaluate_model(model)

    def solve(
        self,
        model: _core.Model,
        objective: Objective,
        parameter_scan: _core.ResidualScan | None = None,
        hessian_error: float = 0.0,
    ) -> SolverResult:
        """Fit the coefficients, in turn with any free parameter of the family.

        A finished `parameter_scan` at `model` saves a pass if the coefficients are already final.
        `hessian_error` is the relative error of the objective's Hessian, if that is an estimate.
        """
        result = self._solve_coefficients(model, objective, hessian_error)
        if not self.spec.family.has_free_parameter:
            return result
        max_error = max(10 * self.tolerance, 0 if self.is_exact else _MAX_ERROR)
        search = ParameterSearch(self.source, max_error)
        if objective.factor.compute_squared_norm(objective.negative_gradient) > max_error**2:
            parameter_scan = None
        for _ in range(_MAX_ITERATIONS):
            if isinstance(result, Separation):
                return result
            if (value := search.propose_value(result.family, result.model, parameter_scan)) is None:
                return result
            parameter_scan = None
            model = with_kernel(
                result.model, result.family.with_parameter(value).observed_kernel_spec
            )
            objective = self.evaluate_model(model, result.factor, result.factor)
            result = self._solve_coefficients(model, objective)
        raise ConvergenceError(
            f"the estimate of alpha did not converge after {_MAX_ITERATIONS} iterations; pass alpha"
        )

    def _solve_coefficients(
        self, model: _core.Model, objective: Objective, hessian_error: float = 0.0
    ) -> SolverResult:
        tolerance = self.tolerance
        previous_norm = math.inf
        for iteration in range(_MAX_ITERATIONS):
            loss, gradient, factor = objective
            step = factor.solve_system(gradient)
            decrement = max(float(step @ gradient), 0.0)
            step_norm = math.sqrt(decrement / factor.information_weight_sum)
            # A Newton step that changes no row's predictor by 1 proves that the maximum exists.
            predictor_change_bound = self._bound_predictor_change(model, step)
            is_stalled = predictor_change_bound < 1e-3 and step_norm > previous_norm / 2
            is_near = not self.is_exact and self.is_accurate(model, step, decrement, 2 * loss)
            if is_near and self.extra_scans and predictor_change_bound > _MAX_CHANGE_FOR_LEVERAGE:
                is_near = self.extra_scans.is_covariance_ready(factor)
            can_stop = predictor_change_bound < 0.5 and not hessian_error
            if can_stop and (step_norm <= tolerance or is_stalled or is_near):
                params, deviance = (
                    get_params(apply_step(model, step)),
                    max(2 * loss - decrement, 0.0),
                )
                row_count = self.source.count_usable_rows()
                family = self.spec.family.with_parameter(model.family.parameter)
                return Estimate(family, params, factor, deviance, row_count)
            is_flat = decrement < 1e-13
            may_diverge = self.spec.penalty is None and predictor_change_bound >= 0.5
            is_test_due = iteration >= 8 and (iteration % 2 == 0 or is_flat)
            if may_diverge and is_test_due:
                separation = self._find_separation(model, loss, step, is_flat)
                if separation is not None:
                    return separation
            previous_norm = step_norm
            # Convergence is quadratic, so the next step is about `step_norm` times this one.
            rate = step_norm / 2
            if iteration == 0 and self.sample is not None:
                correction = estimate_step_correction(self.source, self.sample, model, objective)
                step, rate = step + correction, rate * (_CORRECTED_RATE if correction.any() else 1)
            rate, hessian_error = max(rate, hessian_error), 0.0
            is_final = step_norm * rate <= tolerance or (
                not self.is_exact
                and self.is_accurate(model, step * rate, decrement * rate**2, 2 * loss)
            )
            if (accepted := self._run_line_search(model, objective, step, is_final)) is None:
                break
            model, objective = accepted
        raise ConvergenceError(
            f"Newton solver did not converge after {iteration + 1} iterations (step norm "
            f"{step_norm:.2g}, tolerance {tolerance:g}); check for outliers or collinear columns"
        )

    def _find_separation(
        self, model: _core.Model, loss: float, step: FloatArray, is_flat: bool
    ) -> Separation | None:
        """Test the step, and then the coefficients themselves, as a separating direction."""
        step = step * self.spec.family.predictor_sensitivity
        direction = _core.Model(model.family, model.center, step)
        violating_rows, max_margin = find_separation_violations(self.source, direction, 1)
        # Once the loss is flat to working precision, violations are rounding error too.
        if max_margin > 0.5 and (is_flat or not violating_rows.size):
            return Separation(direction)
        if self.spec.family.can_separate_completely and loss < 0.5:
            violating_rows, max_margin = find_separation_violations(self.source, model, 1)
            if max_margin > 0 and not violating_rows.size:
                return Separation(model)
        return None

    def _run_line_search(
        self, model: _core.Model, current: Objective, step: FloatArray, is_final: bool
    ) -> tuple[_core.Model, Objective] | None:
        """Halve the step until the loss does not increase and the rank is unchanged."""
        max_loss = current.loss + 1e-9 * (abs(current.loss) + 1)
        for halving_count in range(_MAX_HALVINGS):
            if halving_count == _HALVINGS_BEFORE_LIMIT:
                # Where a level's information has nearly vanished, its step is exponentially large.
                step = step / max(
                    self._bound_predictor_change(model, step) / _MAX_LIMITED_CHANGE, 1
                )
            trial_model = apply_step(model, step)
            trial = self.evaluate_model(
                trial_model, current.factor, current.factor if is_final else None
            )
            if trial.loss <= max_loss and trial.factor.rank == current.factor.rank:
                return trial_model, trial
            step, is_final = step / 2, False
        return None
