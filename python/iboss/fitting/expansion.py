"""A quadratic loss at a pilot fit, which gives the check the loss at any fit without a pass."""

from iboss import _core
from iboss.base.linalg import multiply_vector
from iboss.base.types import FloatArray
from iboss.fitting.objective import Objective, make_information_factor
from iboss.fitting.problem import RegressionSpec, make_centered_model
from iboss.fitting.quasi_newton import QuasiNewtonSolver, count_check_rows
from iboss.fitting.whitening import MAX_GRAM_INFLATION
from iboss.sources import DataSource, RowSample

# With a subsampled Hessian, the limits on the pilot's excess loss over the fit's, and on the fit's
# over the minimum loss.
_MAX_EXCESS_RATIO = 2.0
_MAX_RELATIVE_EXCESS = 0.25


class LossExpansion:
    """A method that has a pilot fit may add `make_scans` to its next pass over `source`."""

    def __init__(self, source: DataSource, spec: RegressionSpec) -> None:
        assert spec.family.is_quadratic
        self.source, self.spec = source, spec
        self._pilot: tuple[_core.Model, _core.DerivativeScan, FloatArray | None] | None = None

    def make_scans(
        self, source: DataSource, model: _core.Model, pilot: RowSample, k: int
    ) -> list[_core.Scan]:
        """Return the scans at the `model` of the weighted `pilot`, if they can serve k rows."""
        if source is not self.source or source.options.is_sparse:
            return []
        row_count = count_check_rows(source.covariate_count + self.spec.intercept)
        solver = QuasiNewtonSolver(source, self.spec, pilot, [], row_count)
        scales = solver.compute_subsampling_scales(model)
        if scales is not None and k > pilot.row_count:
            return []
        scan = _core.DerivativeScan(model, _core.HessianForm.gram, scales)
        self._pilot = model, scan, scales
        return [scan]

    def estimate_objective(self, solver: QuasiNewtonSolver, params: FloatArray) -> Objective | None:
        """Return the objective at (p + 1,) `params`, or None if a pass would be more accurate.

        It is exact if the Hessian is. Otherwise the error of the minimizer is proportional to its
        distance from the pilot, where a pass would make it proportional to that from `params`.
        """
        if self._pilot is None or solver.source is not self.source or solver.dependent_columns:
            return None
        pilot_model, scan, scales = self._pilot
        hessian, intercept = scan.get_hessian(), self.spec.intercept
        result = _core.factor_gram(hessian, intercept, MAX_GRAM_INFLATION, self.source.thread_count)
        if result is None:
            return None
        factor = make_information_factor(pilot_model.center, result, scan, hessian, False)
        if factor.dependent_columns:
            return None
        pilot_step = factor.solve_system(scan.negative_gradient)
        pilot_excess = float(pilot_step @ scan.negative_gradient) / 2
        model = make_centered_model(self.spec.family, params, pilot_model.center)
        step = pilot_step + (pilot_model.coefficients - model.coefficients)
        gradient = multiply_vector(hessian, step)
        min_loss, excess = scan.loss - pilot_excess, float(step @ gradient) / 2
        if not min_loss > 1e-3 * scan.loss:  # the subtraction would lose digits
            return None
        if scales is not None and not (
            pilot_excess / _MAX_EXCESS_RATIO <= excess <= _MAX_RELATIVE_EXCESS * min_loss
            and solver.is_hessian_reliable(model, factor, scales)
        ):
            return None
        return Objective(min_loss + excess, gradient, factor)
