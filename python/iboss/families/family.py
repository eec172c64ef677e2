"""The interface of a response family."""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

from iboss import _core
from iboss.base.errors import DataError
from iboss.base.types import FloatArray


class ResponseRange(NamedTuple):
    """The range of a numeric response. `locate_value` formats a value's first location."""

    minimum: float
    maximum: float
    may_be_proportion: bool
    locate_value: Callable[[float], str]


@dataclass(frozen=True)
class Family(ABC):
    """A response distribution with its link.

    The per-row formulas are in the header of the same name in ``cpp/kernels/families``. Other
    modules test these properties and never compare families.
    """

    name: ClassVar[str]
    title: ClassVar[str]  # of the regression, in a summary
    is_quadratic: ClassVar[bool] = False  # the loss, so one Newton step minimizes it
    is_smooth: ClassVar[bool] = True  # the loss; otherwise it is minimized as a linear program
    has_constant_information: ClassVar[bool] = False  # so selection needs no pilot fit
    has_identity_link: ClassVar[bool] = False
    has_canonical_link: ClassVar[bool] = True  # so the observed information is the expected one
    uses_pearson_dispersion: ClassVar[bool] = False  # and not the mean deviance
    # A bound on the derivative of a row's log information with respect to its linear predictor.
    predictor_sensitivity: ClassVar[float] = 1.0
    has_dispersion: ClassVar[bool] = False  # otherwise the dispersion is 1
    has_bounded_support: ClassVar[bool] = True  # so the response's range must be validated
    has_classes: ClassVar[bool] = False  # K labels, with K - 1 linear predictors
    can_separate: ClassVar[bool] = False  # the likelihood may have no finite maximum
    can_separate_completely: ClassVar[bool] = False  # and the loss may then tend to zero

    @functools.cached_property
    def kernel_spec(self) -> _core.FamilySpec:
        """The kernels with the expected information, which does not depend on y."""
        return self.make_kernel_spec(is_observed=False)

    @functools.cached_property
    def observed_kernel_spec(self) -> _core.FamilySpec:
        """The kernels whose information is the second derivative of the loss."""
        if self.has_canonical_link:
            return self.kernel_spec
        return self.make_kernel_spec(is_observed=True)

    def make_kernel_spec(self, is_observed: bool) -> _core.FamilySpec:
        return _core.FamilySpec(self._get_kernel_name(is_observed))

    def _get_kernel_name(self, is_observed: bool) -> str:
        return f"{self.name}_observed" if is_observed and not self.has_canonical_link else self.name

    @property
    def variance_power(self) -> float:
        """With `uses_pearson_dispersion`, the power of the mean in the variance; otherwise 0."""
        return 0.0

    @property
    def overdispersion(self) -> float | None:
        """The alpha of a variance mean + alpha * mean^2."""
        return None

    @property
    def has_free_parameter(self) -> bool:
        """Whether a fit estimates the kernel's parameter along with the coefficients."""
        return False

    def with_parameter(self, value: float) -> Self:
        """Return the family with this estimate of its free parameter, if it has one."""
        return self

    def make_parameter_spec(self, value: float) -> _core.FamilySpec:
        """With `has_free_parameter`, return the kernels of the derivatives with respect to it."""
        raise NotImplementedError

    def compute_saturated_log_density(self, shapes: FloatArray) -> FloatArray:
        """With `uses_pearson_dispersion`, return the log of y times its density at a mean of y.

        `shapes` (m,) are weight * y^(2 - variance_power) / dispersion.
        """
        raise NotImplementedError

    def format_notes(self) -> list[str]:
        """Return what a summary says about the family's parameters."""
        return []

    def validate_response(self, response: ResponseRange) -> tuple[float, float] | None:
        """Raise if a value is outside the support. Return the values to code as 0 and 1, if any."""
        return None

    def check_accepts_labels(self, column_name: str) -> None:
        """Raise unless the response may be categorical."""
        raise DataError(
            f"the response {column_name!r} is not a number in every row; "
            'for two labels, use family="binomial", and for more, family="multinomial"'
        )

    @abstractmethod
    def compute_null_intercept(self, mean: float, floor: float) -> float:
        """Return the link of the mean response, kept `floor` inside the support."""

    def compute_null_step(self, score: float, information: float) -> tuple[float, float, float]:
        """Return a step of a lone intercept, the decrease of the loss, and a bound on its error."""
        if self.is_quadratic:
            return score / information, score**2 / information / 2, 0.0
        if abs(score) >= information:
            return math.copysign(1, score), 0.0, math.inf
        step = score / information
        return step, step * score / 2, information * abs(step) ** 3 / 6

    def compute_log_likelihood(self, deviance: float, saturated: float, count: float) -> float:
        """Return the log-likelihood of `count` observations, given the kernel's saturated sum."""
        return saturated - deviance / 2

    def estimate_dispersion(self, residual_sum: float, df: float) -> tuple[float, float]:
        """Return the dispersion and its degrees of freedom, which are infinite if it is fixed."""
        if not self.has_dispersion:
            return 1.0, math.inf
        return (residual_sum / df if df > 0 else math.nan), df

    def count_rare_outcomes(self, nonzero_count: int, row_count: int) -> int:
        """Return the number of rows with the outcome that a small pilot could miss."""
        return nonzero_count

    def compute_optimal_predictor(self, term_count: int) -> float | None:
        """Return the absolute linear predictor of a D-optimal design, if it has a single one."""
        return None


@dataclass(frozen=True)
class LogLinearFamily(Family):
    """A family with the log link, for y >= 0."""

    def validate_response(self, response: ResponseRange) -> None:
        if response.minimum < 0:
            raise DataError(
                f"a {self.name} response cannot be negative, "
                f"but {response.locate_value(response.minimum)} is {response.minimum:g}"
            )
        if response.maximum == 0:
            kind = "value" if self.has_dispersion else "count"
            raise DataError(
                f"a {self.name} response needs a positive {kind}, but y is 0 in every row"
            )

    def compute_null_intercept(self, mean: float, floor: float) -> float:
        # The floor is a count, and a response with a dispersion has an arbitrary unit.
        return math.log(mean if self.has_dispersion and mean > 0 else max(mean, floor))
