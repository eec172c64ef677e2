"""The limits of predictions, with degrees of freedom for each row."""

import numpy as np

from iboss.base.distributions import compute_critical_value
from iboss.base.types import FloatArray
from iboss.sources.predictor import Interval, compute_covariance_root

_GRID_SIZE = 257
# An excess of 1 / df below this changes a 95% interval by about 0.01%.
_MIN_EXCESS = 1e-4
# A component with a smaller share of its slope's variance says little about its own df.
_MIN_RELIABLE_SHARE = 0.25


def build_interval(
    center: FloatArray,
    cov: FloatArray,
    slope_df: FloatArray,
    df: float,
    variance: float,
    alpha: float,
) -> Interval:
    """Return the limits for the (p + 1, p + 1) `cov` of the coefficients of (1, x - center).

    The slopes are split into uncorrelated components, in ascending order of the (p,) `slope_df`.
    Satterthwaite's formula, solved for each slope in turn, gives each component's excess of 1 / df
    over that of the fit. A row's excess is the squared mean of their square roots, weighted by the
    components' shares of its variance. So a rare baseline level, which every contrast includes,
    affects only its own rows, and the result does not depend on the origin of x.
    """
    root = compute_covariance_root(cov)
    excess = np.where(cov.diagonal()[1:] > 0, 1 / slope_df - 1 / df, 0)
    order = np.argsort(-excess, kind="stable")[: np.count_nonzero(excess > _MIN_EXCESS)]
    if not order.size:
        return Interval(center, root, variance, compute_critical_value(alpha, [df]), root[:0])
    axes, loadings = np.linalg.qr(root[:, 1 + order])
    shares, max_excess = loadings**2 / np.sum(loadings**2, axis=0), excess[order[0]]
    fractions = np.zeros(len(order))  # of `max_excess`, for each component
    for index, slope in enumerate(order):
        remainder = excess[slope] / max_excess - fractions @ shares[:, index] ** 2
        share = max(shares[index, index], 1e-16)
        limit = min(share / _MIN_RELIABLE_SHARE, 1) ** 2
        fractions[index] = np.clip(remainder / share**2, 0, limit)
    with np.errstate(divide="ignore"):
        grid_df = 1 / (1 / df + max_excess * np.linspace(0, 1, _GRID_SIZE) ** 2)
    df_root = fractions[:, None] ** 0.25 * (axes.T @ root)
    return Interval(center, root, variance, compute_critical_value(alpha, grid_df), df_root)
