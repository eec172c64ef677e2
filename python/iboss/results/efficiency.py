"""The result of `efficiency`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Efficiency:
    """How much some rows can tell about a linear model. M is their information matrix.

    Columns that are constant, or depend on earlier ones, in the full data are left out.

    Attributes
    ----------
    log_det : float
        The log determinant of M, in the columns' own units. It is minus infinity if the rows
        cannot determine every coefficient, and the other figures are then 0.
    generalized_variance : float
        The determinant of the rows' covariance, with their number as divisor.
    d, a : float
        D- and A-efficiency against a two-level orthogonal array on the columns' ranges. Real data
        seldom have such rows, so these can be small for the best rows there are.
    certified : float
        A proven lower bound on D-efficiency against the best equally many rows of these data.

    Examples
    --------
    >>> import iboss
    >>> round(iboss.efficiency([-1, 0, 0.5, 1], rows=[0, 3]).d, 6)
    1.0
    """

    log_det: float
    generalized_variance: float
    d: float
    a: float
    certified: float
