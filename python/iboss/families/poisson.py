"""Log-linear regression of counts."""

import math
from dataclasses import dataclass

from iboss.families.family import LogLinearFamily


@dataclass(frozen=True)
class Poisson(LogLinearFamily):
    """Log link, with loss y (log y - eta) - (y - exp(eta))."""

    name = "poisson"
    title = "Poisson"
    can_separate = True

    def compute_null_step(self, score: float, information: float) -> tuple[float, float, float]:
        """Scale the sum of the means, `information`, to that of the counts, which is exact."""
        total = information + score
        if not total > 1e-6 * information:  # too few digits of the total remain
            return -10.0, 0.0, math.inf
        step = math.log(total / information)
        return step, total * step - score, 0.0
