"""The division of k among strata: equally, or in proportion to their sizes."""

from collections.abc import Mapping

import numpy as np

from iboss import _core
from iboss.base.types import FloatArray, IndexArray
from iboss.sources import ChunkedSource

ALLOCATIONS = ("equal", "proportional")


def measure_strata(source: ChunkedSource, row_counts: Mapping[int, int]) -> FloatArray:
    """Return each stratum's row count, or its total weight, which takes a pass."""
    if not source.has_prior_weights:
        return np.array([*row_counts.values()], np.float64)
    scans = {code: _core.MomentScan(source.covariate_count) for code in row_counts}
    source.run_stratum_pass({code: [scan] for code, scan in scans.items()})
    # The last digits of a sum depend on threads and batches, and must not decide a tie.
    mantissas, exponents = np.frexp([scan.weight_sum for scan in scans.values()])
    return np.ldexp(mantissas.astype(np.float32).astype(np.float64), exponents)


def allocate_equally(k: int, lower: IndexArray, upper: IndexArray) -> IndexArray:
    """Divide k as equally as the bounds of each stratum allow. A remainder goes to the first."""
    low, high = 0, k
    while low < high:
        middle = (low + high + 1) // 2
        is_feasible = np.clip(middle, lower, upper).sum() <= k
        low, high = (middle, high) if is_feasible else (low, middle - 1)
    quotas: IndexArray = np.clip(low, lower, upper)
    quotas[np.flatnonzero((quotas == low) & (quotas < upper))[: k - quotas.sum()]] += 1
    return quotas


def allocate_proportionally(
    k: int, lower: IndexArray, upper: IndexArray, sizes: FloatArray
) -> IndexArray:
    """Round ``clip(c * sizes, lower, upper)``, for the c that gives a sum of k.

    The largest remainders round up, and a tie goes to the first. All arrays have one value for
    each stratum.
    """
    shares = np.maximum(sizes / (sizes.max() or 1), 1e-200)
    low, high = -np.log(2 * len(sizes)), np.log(2 * upper.sum() / shares.min())  # of log(c)
    for _ in range(80):
        middle = (low + high) / 2
        is_feasible = np.clip(np.exp(middle) * shares, lower, upper).sum() <= k
        low, high = (middle, high) if is_feasible else (low, middle)
    targets = np.clip(np.exp(low) * shares, lower, upper)
    quotas = targets.astype(np.int64)
    remainders = np.where(quotas < upper, np.round(targets - quotas, 6), -1)
    quotas[np.argsort(-remainders, kind="stable")[: k - quotas.sum()]] += 1
    return quotas
