"""Probit regression."""

from dataclasses import dataclass
from statistics import NormalDist

from iboss.families.binomial import Binomial

_NORMAL = NormalDist()


@dataclass(frozen=True)
class Probit(Binomial):
    """The binomial response with mean Phi(eta), the standard normal distribution function."""

    name = "probit"
    title = "Probit"
    has_canonical_link = False
    # The slope of the log information is about -eta, and a row beyond 8 has no influence.
    predictor_sensitivity = 8.0

    def compute_null_intercept(self, mean: float, floor: float) -> float:
        floor = min(max(floor, 1e-15), 0.5)
        return _NORMAL.inv_cdf(min(max(mean, floor), 1 - floor))

    def _compute_information_decay(self, predictor: float) -> float:
        density, mean = _NORMAL.pdf(predictor), _NORMAL.cdf(predictor)
        return 2 * predictor + density / mean - density / (1 - mean)
