"""Iterations from a fit on a sample toward the fit on all rows, in one O(np) pass each.

The misfit check takes the first step or two, and refinement takes them all. Each pass gives the
exact loss and gradient. The Hessian is exact when that costs little more than reading; otherwise
it comes from a weighted sample within the pass, and L-BFGS corrects it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.types import FloatArray
from iboss.fitting.extra_scans import ExtraScans
from iboss.fitting.multinomial.objective import get_reduced_factor
from iboss.fitting.multinomial.rows import compute_predictors
from iboss.fitting.objective import Objective, evaluate_gradient, evaluate_objective
from iboss.fitting.problem import RegressionSpec, apply_step, get_params, make_centered_model
from iboss.fitting.whitening import InformationFactor, compute_standard_scales
from iboss.sources import DataSource, RowSample

MAX_PASS_COUNT = 40
_MAX_COLUMNS_FOR_EXACT_HESSIAN = 32
# A larger change of the linear predictor since the last Hessian triggers a new one.
_MAX_PREDICTOR_DRIFT = 0.3


def is_narrow(source: DataSource) -> bool:
    """Return whether an exact Hessian costs little more than reading the rows."""
    column_count = source.covariate_count * source.options.predictor_count
    return source.options.is_sparse or column_count <= _MAX_COLUMNS_FOR_EXACT_HESSIAN


def count_hessian_rows(rank: int) -> int:
    """Return the size of a subsample whose Hessian reduces the error tenfold in a step."""
    return max(20_000, 90 * rank)


def count_check_rows(rank: int) -> int:
    """Return the size of a subsample whose Hessian gives the excess loss to about 2%."""
    return max(4000, 30 * rank)


class Iterate(NamedTuple):
    """A model on the way to the optimum, and the (p + 1,) step that is proposed from it."""

    model: _core.Model
    deviance: float
    step: FloatArray
    predicted_decrease: float  # of the deviance
    max_predictor_change: float  # over the reference rows whose information is not negligible
    factor: InformationFactor

    @property
    def next_params(self) -> FloatArray:
        return get_params(apply_step(self.model, self.step))

    @property
    def next_deviance(self) -> float:
        return max(self.deviance - self.predicted_decrease, 0.0)


class QuasiNewtonSolver:
    """Minimizes the loss on `source`. The caller decides when to stop.

    `reference_sample` is the subdata, which represents the unusual rows. A subsampled Hessian uses
    about `hessian_row_count` rows. Approximate `moments` save the pass for the exact ones.
    """

    def __init__(
        self,
        source: DataSource,
        spec: RegressionSpec,
        reference_sample: RowSample,
        dependent_columns: list[int],
        hessian_row_count: int,
        moments: _core.MomentScan | None = None,
        extra_scans: ExtraScans | None = None,
    ) -> None:
        self.source, self.family, self.intercept = source, spec.family, spec.intercept
        self.reference_sample = reference_sample.with_weights(None)
        self.reference_weights = reference_sample.sampling_weights
        self.dependent_columns, self.hessian_row_count = dependent_columns, hessian_row_count
        self.moments, self.extra_scans = moments or source.get_moments(), extra_scans
        row_count = source.count_rows() if moments else source.count_usable_rows()
        self.weight_sum = self.moments.weight_sum
        if moments:
            self.weight_sum *= row_count / reference_sample.row_count
        self.has_exact_hessian = is_narrow(source) or 8 * hessian_row_count > row_count
        # Whether the Hessian changes, and every pass gives it exactly.
        self.takes_newton_steps = is_narrow(source) and not self.family.is_quadratic
        max_response = max(self.moments.maximum[-1], -self.moments.minimum[-1])
        # A deviance that rounding error alone could cause.
        self.deviance_tolerance = float(
            1e-26 * max_response ** (2 - self.family.variance_power) * row_count
        )

    def iter_steps(self, params: FloatArray, start: Objective | None = None) -> Iterator[Iterate]:
        """Yield the start, and then each improvement, for at most `MAX_PASS_COUNT` passes.

        `start` is the objective at `params`, if it is known.
        """
        pass_counter = self.source.pass_counter
        last_pass = pass_counter.count + MAX_PASS_COUNT
        center = self.moments.mean[:-1] * self.intercept
        model = hessian_model = make_centered_model(self.family, params, center, is_observed=True)
        current = start or self._evaluate_with_hessian(model)
        history: list[tuple[FloatArray, FloatArray]] = []
        while True:
            gradient, factor = current.negative_gradient, current.factor
            step = _compute_lbfgs_step(gradient, history, factor)
            decrease = max(float(step @ gradient), 0.0)
            change = self._compute_predictor_change(model, apply_step(model, step))
            yield Iterate(model, 2 * current.loss, step, decrease, change, factor)

            while True:
                if pass_counter.count >= last_pass:
                    return
                trial_model = apply_step(model, step)
                if (
                    self.takes_newton_steps
                    or self._compute_predictor_change(hessian_model, trial_model)
                    > _MAX_PREDICTOR_DRIFT
                ):
                    trial = self._evaluate_with_hessian(trial_model)
                else:
                    trial = evaluate_gradient(
                        self.source, trial_model, factor, self._make_extra_scans(trial_model)
                    )
                if trial.loss <= current.loss * (1 + 1e-12) and trial.factor.rank == factor.rank:
                    break
                # Backtrack to the minimum of the interpolating parabola, within limits.
                slope = float(step @ gradient)
                step = step * np.clip(slope / (2 * (trial.loss - current.loss + slope)), 0.1, 0.5)

            if trial.factor is not factor:
                hessian_model, history = trial_model, []
            elif step @ (gradient_change := gradient - trial.negative_gradient) > 0:
                history.append((step, gradient_change))
            model, current = trial_model, trial

    def _make_extra_scans(self, model: _core.Model) -> list[_core.Scan]:
        return self.extra_scans.make_scans(model) if self.extra_scans else []

    def _compute_predictor_change(self, start: _core.Model, end: _core.Model) -> float:
        if self.family.is_quadratic:
            return 0.0
        before, after = map(self.reference_sample.compute_row_derivatives, (start, end))
        information = np.maximum(before.information, after.information)
        is_informative = information >= 0.1 * before.information.mean()
        step = end.coefficients - start.coefficients
        changes = compute_predictors(self.reference_sample, start.center, step)
        return float(np.abs(changes)[is_informative].max())

    def _evaluate_with_hessian(self, model: _core.Model) -> Objective:
        scales = self.compute_subsampling_scales(model)
        objective = evaluate_objective(
            self.source,
            model,
            self.intercept,
            inflation_limit=1e11,
            dependent_columns=self.dependent_columns,
            subsampling_scales=scales,
            extra_scans=self._make_extra_scans(model),
        )
        if scales is None or self.is_hessian_reliable(model, objective.factor, scales):
            return objective
        self.has_exact_hessian = True
        return self._evaluate_with_hessian(model)

    def compute_subsampling_scales(self, model: _core.Model) -> FloatArray | None:
        """Return the (p + 1,) scales of a `DerivativeScan`, or None if its Hessian is exact."""
        if self.has_exact_hessian:
            return None
        scales = compute_standard_scales(self.moments, self.intercept)
        sample, weights = self.reference_sample, self.reference_weights
        if weights is None:
            sample = self.source.get_preview() or sample
        information = np.average(sample.compute_row_derivatives(model).information, weights=weights)
        total = information * np.count_nonzero(scales) * self.weight_sum
        return scales * np.sqrt(self.hessian_row_count / total)

    def is_hessian_reliable(
        self, model: _core.Model, factor: InformationFactor, scales: FloatArray
    ) -> bool:
        """Return whether no direction depends on few sampled rows, as a rare level does."""
        if factor.dependent_columns != self.dependent_columns:
            return False
        factor, row_count = get_reduced_factor(factor), self.reference_sample.row_count
        rows = self.reference_sample.select_rows(np.arange(0, row_count, max(row_count // 2000, 1)))
        row_factor = _core.RowFactor.information_weight
        probability = rows.compute_scores(_core.Score(model, row_factor, scales=scales))
        leverage = rows.compute_scores(_core.Score(model, row_factor, matrix=factor.matrix))
        mean_leverage = factor.rank / self.hessian_row_count
        return bool(np.all(leverage * (1 - probability) <= 10 * mean_leverage * probability))


def _compute_lbfgs_step(
    negative_gradient: FloatArray,
    history: list[tuple[FloatArray, FloatArray]],
    factor: InformationFactor,
) -> FloatArray:
    """Apply the two-loop recursion over (step, gradient change) pairs, starting from `factor`."""
    if not history:
        return factor.solve_system(negative_gradient)
    step, change = history[-1]
    secant_curvature = step @ change
    alpha = step @ negative_gradient / secant_curvature
    inner = _compute_lbfgs_step(negative_gradient - alpha * change, history[:-1], factor)
    return inner + float(alpha - change @ inner / secant_curvature) * step
