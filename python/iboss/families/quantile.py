"""Quantile regression."""

import math
from dataclasses import dataclass

from iboss import _core
from iboss.base.validation import check_range
from iboss.families.family import Family


@dataclass(frozen=True)
class Quantile(Family):
    """Linear regression of a quantile, with loss r (quantile - 1[r < 0]) for the residual r.

    Parameters
    ----------
    quantile : float
        Strictly between 0 and 1. The default is the median.

    Examples
    --------
    >>> import iboss
    >>> median = iboss.families.Quantile(0.5)
    >>> iboss.fit([0, 1, 2, 3, 4], [1, 3, 50, 7, 9], family=median).params.round(6)
    array([1., 2.])
    """

    quantile: float = 0.5

    name = "quantile"
    has_constant_information = has_identity_link = True
    has_bounded_support = is_smooth = False

    def __post_init__(self) -> None:
        quantile = check_range("quantile", self.quantile, 0, 1, inclusive=False)
        object.__setattr__(self, "quantile", quantile)

    @property
    def title(self) -> str:  # type: ignore[override]
        return f"Quantile ({self.quantile:g})"

    def make_kernel_spec(self, is_observed: bool) -> _core.FamilySpec:
        return _core.FamilySpec(self.name, self.quantile)

    def compute_null_intercept(self, mean: float, floor: float) -> float:
        return mean

    def compute_log_likelihood(self, deviance: float, saturated: float, count: float) -> float:
        """Evaluate the asymmetric Laplace likelihood at its best scale, the mean loss."""
        if deviance <= 0:
            return math.inf
        variance = self.quantile * (1 - self.quantile)
        return saturated + count * (math.log(2 * count * variance / deviance) - 1)

    def estimate_dispersion(self, residual_sum: float, df: float) -> tuple[float, float]:
        """Return the variance of the score, which `Estimate.sparsity` puts in the unit of y."""
        return (self.quantile * (1 - self.quantile) if df > 0 else math.nan), df
