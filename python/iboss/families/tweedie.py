"""Log-linear regression of amounts that may be zero."""

import math
from dataclasses import dataclass

import numpy as np
lazy from scipy import special

from iboss import _core
from iboss.base.types import FloatArray
from iboss.base.validation import check_range
from iboss.families.family import LogLinearFamily, ResponseRange
from iboss.families.gamma import Gamma
from iboss.families.poisson import Poisson

_TERMS_PER_SIDE = 40
_MAX_RATE_FOR_SERIES = 1e7


@dataclass(frozen=True)
class Tweedie(LogLinearFamily):
    """Log link and variance dispersion * mean^power.

    Parameters
    ----------
    power : float
        From 1 to 2. Between them, y is a Poisson sum of gamma amounts. 1 is quasi-Poisson, which
        has no likelihood, and 2 is gamma.

    Examples
    --------
    >>> import iboss
    >>> family = iboss.families.Tweedie(1.5)
    >>> iboss.fit([0, 0, 1, 1], [0, 2, 3, 5], family=family).predict([0, 1]).round(6)
    array([1., 4.])
    """

    power: float

    name = "tweedie"
    title = "Tweedie"
    has_dispersion = uses_pearson_dispersion = can_separate = True
    has_canonical_link = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "power", check_range("power", self.power, 1, 2, inclusive=True))

    @property
    def variance_power(self) -> float:
        return self.power

    def make_kernel_spec(self, is_observed: bool) -> _core.FamilySpec:
        if self.power in (1, 2):
            return (Poisson() if self.power == 1 else Gamma()).make_kernel_spec(is_observed)
        return _core.FamilySpec(self._get_kernel_name(is_observed), self.power)

    def format_notes(self) -> list[str]:
        return [f"The variance power is {self.power:g}."]

    def validate_response(self, response: ResponseRange) -> None:
        if self.power == 2:
            Gamma().validate_response(response)
        else:
            super().validate_response(response)

    def compute_saturated_log_density(self, shapes: FloatArray) -> FloatArray:
        """Sum over the Poisson number of amounts, within 10 standard deviations of its mode."""
        if self.power == 1:
            return np.full(len(shapes), math.nan)
        if self.power == 2:
            return Gamma().compute_saturated_log_density(shapes)
        amount_shape = (2 - self.power) / (self.power - 1)
        rates = np.minimum(shapes / (2 - self.power), _MAX_RATE_FOR_SERIES)[:, None]
        # The terms are so smooth that two in each standard deviation give their sum.
        strides = np.maximum(np.floor(np.sqrt(rates / (1 + amount_shape)) / 2), 1)
        first_counts = np.maximum(np.round(rates) - _TERMS_PER_SIDE * strides, 1)
        counts = first_counts + strides * np.arange(2 * _TERMS_PER_SIDE + 1)
        terms = counts * (np.log(rates) + amount_shape * np.log(rates * amount_shape))
        terms -= special.gammaln(counts + 1) + special.gammaln(counts * amount_shape)
        series = special.logsumexp(terms - rates * (1 + amount_shape), axis=1, b=strides)
        saddlepoint = np.log(shapes / (2 * np.pi)) / 2
        return np.where(rates[:, 0] < _MAX_RATE_FOR_SERIES, series, saddlepoint)
