"""Linear regression."""

import math
from dataclasses import dataclass

from iboss.families.family import Family


@dataclass(frozen=True)
class Gaussian(Family):
    """Identity link, with loss (y - eta)^2 / 2."""

    name = "gaussian"
    title = "Linear"
    is_quadratic = has_constant_information = has_identity_link = has_dispersion = True
    has_bounded_support = False

    def compute_null_intercept(self, mean: float, floor: float) -> float:
        return mean

    def compute_log_likelihood(self, deviance: float, saturated: float, count: float) -> float:
        """Evaluate it at the maximum likelihood variance, deviance / count."""
        if deviance <= 0:
            return math.inf
        return saturated - count / 2 * (math.log(2 * math.pi * deviance / count) + 1)


GAUSSIAN = Gaussian()
