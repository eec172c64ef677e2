"""The t and F distributions. Infinite degrees of freedom give their large-sample limits."""

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy import special

from iboss.base.resources import check_library_memory
from iboss.base.types import FloatArray


def compute_two_sided_pvalue(statistic: ArrayLike, df: ArrayLike) -> FloatArray:
    """Return P(|T| > |statistic|), elementwise."""
    check_library_memory("scipy")
    lower_tail = -np.abs(np.asarray(statistic, np.float64))
    return np.asarray(2 * special.stdtr(np.asarray(df, np.float64), lower_tail))


def compute_critical_value(alpha: float, df: ArrayLike) -> FloatArray:
    """Return the t with P(|T| > t) = alpha, for each of `df`."""
    check_library_memory("scipy")
    return np.asarray(-special.stdtrit(np.asarray(df, np.float64), alpha / 2))


def compute_f_pvalue(statistic: float, df: int, denominator_df: float) -> float:
    """Return P(F > statistic). Infinite `denominator_df` gives chi-square divided by `df`."""
    if denominator_df == np.inf:
        return float(special.chdtrc(df, statistic * df))
    return float(special.fdtrc(df, denominator_df, statistic))
