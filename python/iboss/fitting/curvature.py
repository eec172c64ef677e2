"""The correction of a Newton step for the change of the Hessian along it."""

import numpy as np

from iboss import _core
from iboss.base.types import FloatArray
from iboss.fitting.objective import Objective
from iboss.fitting.problem import apply_step
from iboss.sources import DataSource, RowSample

_DIFFERENCE_FRACTION = 1e-4
# A larger correction, relative to the step, is dominated by a few rows of the sample.
_MAX_RELATIVE_CORRECTION = 0.25


def estimate_step_correction(
    source: DataSource, sample: RowSample, model: _core.Model, objective: Objective
) -> FloatArray:
    """Return the (p + 1,) term that Chebyshev's method adds to the Newton step, or zeros.

    The gradient that remains after a Newton step is the nonlinear part of its change. That is
    small, so a uniform `sample` of `source` estimates it well, and no pass is needed.
    """
    _, gradient, factor = objective
    step = factor.solve_system(gradient)
    scan_type = _core.MultinomialScan if model.predictor_count > 1 else _core.DerivativeScan
    scans = [scan_type(apply_step(model, size * step)) for size in (0, _DIFFERENCE_FRACTION, 1)]
    sample.run_pass(*scans)
    start, near, end = (scan.negative_gradient for scan in scans)
    remainder = end - start - (near - start) / _DIFFERENCE_FRACTION
    remainder *= source.get_moments().weight_sum / sample.get_moments().weight_sum
    if factor.compute_squared_norm(remainder) <= _MAX_RELATIVE_CORRECTION**2 * (step @ gradient):
        return factor.solve_system(remainder)
    return np.zeros_like(step)
