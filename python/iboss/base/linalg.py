"""Products that avoid BLAS, whose threads ignore `threads=` and compete with the core's."""

import numpy as np

from iboss import _core
from iboss.base.types import FloatArray

_MAX_SMALL_SIZE = 256  # up to here, `einsum` spends most of its time on its arguments


def multiply_vector(matrix: FloatArray, vector: FloatArray) -> FloatArray:
    """Return the product of an (m, n) matrix and an (n,) vector."""
    if matrix.size <= _MAX_SMALL_SIZE:
        return _core.multiply_vector(matrix, vector)
    return np.einsum("ij,j->i", matrix, vector)  # type: ignore[no-any-return]
