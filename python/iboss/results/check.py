"""The result of the misfit check."""

from dataclasses import dataclass

import numpy as np

from iboss.base.errors import format_list
from iboss.base.types import FloatArray, JsonValue
from iboss.results.frozen import Frozen


@dataclass(frozen=True, eq=False, repr=False)
class Check(Frozen):
    """How a fit on subdata compares with the fit on all rows.

    Attributes
    ----------
    excess : float
        The estimated fraction by which the fit's deviance on all rows exceeds the full-data fit's.
    off : tuple of str
        The coefficients that are further from the full-data fit than chance allows, worst first.
    full_params : ndarray
        A rough estimate of the full-data coefficients. ``refine=True`` gives a precise one.
    distances : ndarray
        Each coefficient minus that estimate, in standard errors that allow for unequal variances.

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.linear("normal", n=100_000, p=3, seed=0)
    >>> iboss.fit(X, y, k=1000, method="iboss").check.ok
    True
    """

    excess: float
    off: tuple[str, ...]
    full_params: FloatArray
    distances: FloatArray

    @property
    def ok(self) -> bool:
        """Whether the intervals can be trusted for the full data."""
        return not self.off and not np.isnan(self.distances).all()

    def verdict(self) -> str:
        """Return the result of the check as text."""
        loss = f"The loss on all rows is about {self.excess:.2%} above the full-data fit's."
        if self.ok:
            return f"Check passed: the estimates agree with the full data. {loss}"
        if not self.off:
            return f"Check failed: the fit has no residuals to give it intervals. {loss}"
        return (
            f"Check failed: the intervals cannot be trusted for the full data. The estimates of "
            f"{format_list(map(repr, self.off), 5)} are up to "
            f"{np.nanmax(np.abs(self.distances)):.0f} standard errors from the full-data fit. "
            f"{loss}"
        )

    def to_dict(self) -> dict[str, JsonValue]:
        """Return the verdict as plain values that JSON can hold."""
        return {"ok": self.ok, "excess": self.excess, "off": list(self.off)}

    def __repr__(self) -> str:
        return f"Check(ok={self.ok}, excess={self.excess:.3g}, off={self.off})"
