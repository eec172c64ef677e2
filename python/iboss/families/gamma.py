"""Log-linear regression of positive amounts."""

from dataclasses import dataclass

import numpy as np
lazy from scipy import special

from iboss.base.errors import DataError
from iboss.base.types import FloatArray
from iboss.families.family import LogLinearFamily, ResponseRange


@dataclass(frozen=True)
class Gamma(LogLinearFamily):
    """Log link and variance mean^2, with loss y / mean - 1 - log(y / mean)."""

    name = "gamma"
    title = "Gamma"
    has_constant_information = has_dispersion = uses_pearson_dispersion = True
    has_canonical_link = False

    @property
    def variance_power(self) -> float:
        return 2.0

    def validate_response(self, response: ResponseRange) -> None:
        if response.minimum <= 0:
            raise DataError(
                "a gamma response must be positive, "
                f"but {response.locate_value(response.minimum)} is {response.minimum:g}"
            )

    def compute_saturated_log_density(self, shapes: FloatArray) -> FloatArray:
        exact = shapes * np.log(shapes) - shapes - special.gammaln(shapes)
        stirling = np.log(shapes / (2 * np.pi)) / 2 - 1 / (12 * shapes)
        return np.where(shapes < 1e4, exact, stirling)
