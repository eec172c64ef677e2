"""Least squares, to the accuracy that the data allow."""

import numpy as np

from iboss import _core
from iboss.fitting.extra_scans import ExtraScans
from iboss.fitting.objective import evaluate_objective
from iboss.fitting.problem import (
    Estimate,
    RegressionSpec,
    apply_step,
    get_params,
    uncenter_coefficients,
)
from iboss.fitting.whitening import InformationFactor, estimate_center
from iboss.sources import DataSource
from iboss.sources.source import make_constant_model

_MAX_REFINEMENT_STEPS = 8
# Within these limits the Cholesky solution and its deviance have about 11 correct digits.
_MAX_UNREFINED_INFLATION = 1e3
_MIN_UNREFINED_DEVIANCE_RATIO = 1e-3
# Below this many cells, refinement costs too little to omit.
_MIN_UNREFINED_CELL_COUNT = 1 << 20


def _is_accurate(factor: InformationFactor, deviance: float, start_loss: float) -> bool:
    return (
        factor.max_variance_inflation <= _MAX_UNREFINED_INFLATION
        and deviance > _MIN_UNREFINED_DEVIANCE_RATIO * 2 * start_loss
    )


def estimate_residual_variance(source: DataSource, start: Estimate) -> float:
    """Return the dispersion of a fit with an intercept, usually from one step after `start`."""
    loss, gradient, factor = evaluate_objective(source, start.model, True)
    deviance = 2 * loss - factor.compute_squared_norm(gradient)
    if _is_accurate(factor, deviance, loss):
        return start._replace(factor=factor, deviance=deviance).estimate_dispersion()[0]
    return solve_least_squares(source, RegressionSpec(start.family, True)).estimate_dispersion()[0]


def solve_least_squares(
    source: DataSource, spec: RegressionSpec, extra_scans: ExtraScans | None = None
) -> Estimate:
    """Minimize the weighted sum of squared residuals.

    The solution from the factored information is refined on residuals in twice the precision:
    once after Cholesky, and after QR until the relative step is below 1e-10. That is omitted for
    large, well-conditioned data with substantial residuals, which take one pass.
    """
    center = estimate_center(source, spec.intercept)
    start = make_constant_model(center, source.estimate_moments().mean[-1] * spec.intercept)
    scans = extra_scans.make_scans(start) if extra_scans else []
    loss, gradient, factor = evaluate_objective(source, start, spec.intercept, extra_scans=scans)
    step = factor.solve_system(gradient)
    model, deviance = apply_step(start, step), 2 * loss - float(step @ gradient)
    params, row_count = get_params(model), source.count_usable_rows()
    if row_count * len(params) >= _MIN_UNREFINED_CELL_COUNT and _is_accurate(
        factor, deviance, loss
    ):
        return Estimate(spec.family, params, factor, deviance, row_count)

    # The scores at `model` serve the covariance if its error is far below the residuals.
    is_final = not factor.used_qr and deviance > 1e-8 * loss
    scans = extra_scans.make_scans(model, factor) if extra_scans and is_final else []
    for _ in range(_MAX_REFINEMENT_STEPS if factor.used_qr else 1):
        residuals = _core.ExactResidualScan(params)
        source.run_pass(residuals, *scans)
        gradient = residuals.get_negative_gradient(center)
        step = uncenter_coefficients(factor.solve_system(gradient), center)
        params = params + step
        # Each step gains several digits, so the next would be below the rounding error.
        if not factor.used_qr or (np.abs(step) <= 1e-10 * np.abs(params)).all():
            break
    predicted_decrease = factor.compute_squared_norm(gradient)
    deviance = max(residuals.sum_of_squares - predicted_decrease, 0.0)
    return Estimate(spec.family, params, factor, deviance, row_count)
