"""The conditions under which a default fit sums a Hessian or a meat from float32 products."""

import numpy as np

from iboss.base.types import FloatArray
from iboss.fitting.whitening import InformationFactor

# Within these limits, float32 products pay and leave the default errors at least 5 correct digits.
_MIN_TERM_COUNT = 16
_MIN_ROW_COUNT = 100_000
MAX_SINGLE_INFLATION = 100


def compute_single_scales(factor: InformationFactor, row_count: float) -> FloatArray | None:
    """Return (p + 1,) scales that standardize the terms, or None if the sums need float64.

    `factor` is that of the `row_count` rows, or of a sample of them.
    """
    if (
        factor.rank < _MIN_TERM_COUNT
        or row_count < _MIN_ROW_COUNT
        or factor.max_variance_inflation > MAX_SINGLE_INFLATION
        or factor.dependent_columns
    ):
        return None
    scales: FloatArray = np.sqrt(np.sum(factor.matrix**2, axis=0) * factor.information_weight_sum)
    scales[0] = 1
    return scales
