"""The Pearson dispersion, and the maximum likelihood estimate of a family's free parameter."""

import math

import numpy as np

from iboss import _core
from iboss.base.types import FloatArray
from iboss.families import Family
from iboss.fitting.objective import factor_information
from iboss.fitting.problem import Estimate
from iboss.sources import DataSource

# Times the reciprocal of the mean response: an overdispersion below this counts as none.
_MIN_RELATIVE_PARAMETER = 1e-6
_MAX_LOG_STEP = 2.0


def with_kernel(model: _core.Model, kernel_spec: _core.FamilySpec) -> _core.Model:
    return _core.Model(kernel_spec, model.center, model.coefficients)


def make_pearson_scan(family: Family, model: _core.Model) -> _core.ResidualScan:
    return _core.ResidualScan(with_kernel(model, family.kernel_spec))


def add_pearson_sum(estimate: Estimate, source: DataSource) -> Estimate:
    """Return the estimate with Pearson's statistic, from one pass, if its dispersion needs it."""
    if not estimate.family.uses_pearson_dispersion or estimate.pearson_sum is not None:
        return estimate
    source.run_pass(scan := make_pearson_scan(estimate.family, estimate.model))
    return estimate._replace(pearson_sum=scan.pearson_sum)


def with_expected_information(estimate: Estimate, source: DataSource) -> Estimate:
    """Replace the observed information, in one pass unless the link is canonical."""
    if estimate.family.has_canonical_link:
        return estimate
    model = with_kernel(estimate.model, estimate.family.kernel_spec)
    has_intercept = 0 in estimate.factor.estimable_terms
    return estimate._replace(factor=factor_information(source, has_intercept, model))


def sum_saturated_log_density(family: Family, scan: _core.ShapeScan, dispersion: float) -> float:
    """Return the part of the saturated log-likelihood that depends on the dispersion."""
    counts: FloatArray = scan.counts
    nodes = np.flatnonzero(counts)
    shapes = np.exp(scan.log_shapes[nodes]) / dispersion
    return float(counts[nodes] @ family.compute_saturated_log_density(shapes))


class ParameterSearch:
    """Newton's method for an overdispersion alpha >= 0, between fits of the coefficients.

    It steps in log(alpha + 1 / mean response), the log variance of a typical row up to a constant,
    so 0 is a finite distance away. It stops at a step below `max_error` standard errors.
    """

    def __init__(self, source: DataSource, max_error: float = 1e-7) -> None:
        self.source, self.max_error = source, max_error
        self.shift = 1 / max(float(source.get_moments().mean[-1]), 1e-12)
        self.floor = _MIN_RELATIVE_PARAMETER * min(self.shift, 1)
        self._low, self._high = -math.inf, math.inf  # where the score was positive, and negative

    def make_scan(self, family: Family, model: _core.Model) -> _core.ResidualScan:
        spec = family.make_parameter_spec(max(model.family.parameter, self.floor))
        return _core.ResidualScan(with_kernel(model, spec))

    def propose_value(
        self, family: Family, model: _core.Model, scan: _core.ResidualScan | None = None
    ) -> float | None:
        """Return the next value, or None if the model's is final. Without `scan`, make a pass."""
        if scan is None:
            self.source.run_pass(scan := self.make_scan(family, model))
        value = model.family.parameter
        scale = value + self.shift
        score = scale * scan.score_sum
        information = scale**2 * scan.information_sum - score
        if value == 0 and score <= 0:
            return None
        if score > 0:
            self._low = value
        else:
            self._high = value
        step = math.copysign(_MAX_LOG_STEP, score)
        if information > abs(score) / _MAX_LOG_STEP:
            step = score / information
            # The weights' unit is arbitrary, so the information is capped at 1 for each row.
            precision = min(information, self.source.count_usable_rows())
            if abs(step) * math.sqrt(max(precision, 1)) <= self.max_error:
                return None
        if self._high - self._low <= max(1e-10 * scale, 2 * self.floor * (self._low == 0)):
            return None
        proposal = value + scale * math.expm1(step)
        proposal = proposal if proposal > self.floor else 0.0
        if self._low < proposal < self._high:
            return proposal
        low = max(self._low, 0)
        return (low + self._high) / 2 if math.isfinite(self._high) else 2 * max(low, self.floor)
