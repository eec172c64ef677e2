"""The draw of a sampling round within one stratum, and the weights of the union of all rounds.

The union's estimate of a total is a times that of the earlier rounds, plus 1 - a times the sum of
the kept rows and the new rows' Horvitz-Thompson total of the others. Each part is unbiased however
the new probabilities depend on earlier labels, so no earlier probability is needed.
"""

from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.types import FloatArray, IndexArray
from iboss.fitting.design_covariance import compute_variance_factors
from iboss.fitting.neighbors import Coordinates

# An allowance, found by simulation, for the imbalance of kept rows that new ones cannot offset.
_LATER_ROUND_UNSPREAD_FRACTION = 0.01


class WeightedRows(NamedTuple):
    """Rows with their weights w, and the part of w (w - 1) that spreading does not reduce."""

    indices: IndexArray
    weights: FloatArray
    unspread: FloatArray

    def select_rows(self, offsets: IndexArray) -> WeightedRows:
        return WeightedRows(self.indices[offsets], self.weights[offsets], self.unspread[offsets])


class StratumRows(NamedTuple):
    """The kept rows of a stratum and then its candidates."""

    coordinates: Coordinates
    sizes: FloatArray
    min_probabilities: FloatArray
    expansions: FloatArray  # the inverse probability of being a candidate, and 1 for a kept row

    def select_rows(self, offsets: IndexArray) -> StratumRows:
        return StratumRows(
            self.coordinates[offsets],
            self.sizes[offsets],
            self.min_probabilities[offsets],
            self.expansions[offsets],
        )


def calibrate_weights(
    kept: WeightedRows, other_row_count: float, unspread_fraction: float
) -> WeightedRows:
    """Return `kept` with weights that represent them and `other_row_count` other rows.

    This is for a subset of a sample, whose size was not fixed by its draw. A subset is less evenly
    spread, so `unspread_fraction` of the spread part of the variance becomes unspread.
    """
    excess = np.maximum(kept.weights - 1, 0)
    if not excess.any():
        return kept
    weights = kept.weights + excess * (other_row_count / excess.sum() - 1)
    factors = compute_variance_factors(kept.weights)
    fractions = np.divide(kept.unspread, factors, out=np.zeros_like(factors), where=factors > 0)
    fractions += unspread_fraction * (1 - fractions)
    return WeightedRows(kept.indices, weights, fractions * compute_variance_factors(weights))


def draw_stratum(rows: StratumRows, kept: WeightedRows, count: int, seed: int) -> WeightedRows:
    """Return the kept rows and `count` candidates, as offsets into `rows`."""
    kept_count, expansions = len(kept.indices), rows.expansions
    kept_offsets, row_count = np.arange(kept_count), len(expansions)
    if kept_count + count == row_count and np.all(expansions == 1):
        return WeightedRows(np.arange(row_count), np.ones(row_count), np.zeros(row_count))
    if count == 0:
        return kept._replace(indices=kept_offsets)

    sizes = rows.sizes * (count / np.sum(rows.sizes * expansions))
    sizes = np.maximum(sizes, rows.min_probabilities) * expansions
    # `conditional` is the probability of being drawn once a candidate.
    conditional = np.minimum(_solve_scale(sizes[kept_count:], count) * sizes, 1)
    inclusion = conditional / expansions
    is_candidate = np.arange(row_count) >= kept_count
    is_certain = is_candidate & (conditional == 1)

    random_kept_count = np.count_nonzero(kept.weights > 1)
    random_new_count = max(count - int(np.sum(is_candidate & (inclusion == 1))), 1)
    kept_share = random_kept_count / (random_kept_count + random_new_count)
    kept_shares = np.where(inclusion == 1, 0, kept_share)

    probabilities = np.where(is_candidate & ~is_certain, conditional, 0)
    surpluses = np.append((kept.weights - 1) * inclusion[:kept_count], -probabilities[kept_count:])
    surpluses *= kept_shares / (1 - kept_shares)
    drawn = _core.sample_pivotal_tree(rows.coordinates, probabilities, surpluses, seed)
    drawn = np.append(drawn, np.flatnonzero(is_certain))

    shares, new_shares = kept_shares[:kept_count], 1 - kept_shares[drawn]
    weights = np.append(1 + shares * (kept.weights - 1), new_shares / inclusion[drawn])
    unspread = np.append(
        shares**2 * kept.unspread, new_shares**2 * (expansions[drawn] - 1) / inclusion[drawn]
    )
    if random_kept_count:
        unspread += _LATER_ROUND_UNSPREAD_FRACTION * compute_variance_factors(weights)
    return WeightedRows(np.append(kept_offsets, drawn), weights, unspread)


def _solve_scale(sizes: FloatArray, total: int) -> float:
    """Return the c for which min(1, c `sizes`) sums to `total`, at most their number."""
    if total == len(sizes):
        return 2 / float(sizes.min())
    # Only the `total` largest sizes can reach 1.
    parts = np.partition(sizes, len(sizes) - total)
    largest = np.sort(parts[-total:])
    scales = np.arange(1, total + 1) / (np.cumsum(largest) + parts[:-total].sum())
    is_feasible = scales * largest <= 1
    is_feasible[0] = True
    return float(scales[np.flatnonzero(is_feasible)[-1]])
