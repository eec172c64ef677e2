"""Log-linear regression of overdispersed counts."""

import dataclasses
from dataclasses import dataclass, field
from typing import Self

from iboss import _core
from iboss.base.validation import check_range
from iboss.families.family import LogLinearFamily
from iboss.families.poisson import Poisson

_INITIAL_ALPHA = 1.0
_MAX_ALPHA = 1e12
# The kernel divides by alpha. Below this, the variance of any count is the Poisson's.
_MIN_KERNEL_ALPHA = 1e-100


@dataclass(frozen=True)
class NegativeBinomial(LogLinearFamily):
    """Log link and variance mean + alpha * mean^2.

    Parameters
    ----------
    alpha : float, optional
        At least 0, which is the Poisson. By default a fit estimates it by maximum likelihood, and
        reports it as `Fit.alpha`.
    is_estimated : bool
        Whether `alpha` is only the starting value of an estimate.

    Examples
    --------
    >>> import iboss
    >>> family = iboss.families.NegativeBinomial()
    >>> iboss.fit([0, 0, 1, 1], [2, 3, 5, 6], family=family).alpha
    0.0
    """

    alpha: float | None = None
    is_estimated: bool = field(default=False, kw_only=True)

    name = "negative_binomial"
    title = "Negative binomial"
    can_separate = True
    has_canonical_link = False

    def __post_init__(self) -> None:
        if self.alpha is not None:
            alpha = check_range("alpha", self.alpha, 0, _MAX_ALPHA, inclusive=True)
            object.__setattr__(self, "alpha", alpha)

    @property
    def has_free_parameter(self) -> bool:
        return self.alpha is None or self.is_estimated

    @property
    def overdispersion(self) -> float:
        return _INITIAL_ALPHA if self.alpha is None else self.alpha

    def with_parameter(self, value: float) -> Self:
        if not self.has_free_parameter:
            return self
        return dataclasses.replace(self, alpha=min(value, _MAX_ALPHA), is_estimated=True)

    def make_kernel_spec(self, is_observed: bool) -> _core.FamilySpec:
        if self.overdispersion < _MIN_KERNEL_ALPHA:
            return Poisson().kernel_spec
        return _core.FamilySpec(self._get_kernel_name(is_observed), self.overdispersion)

    def make_parameter_spec(self, value: float) -> _core.FamilySpec:
        return _core.FamilySpec(f"{self.name}_alpha", value)

    def format_notes(self) -> list[str]:
        origin = "estimated" if self.has_free_parameter else "as given"
        return [f"The overdispersion is alpha = {self.overdispersion:.5g}, {origin}."]
