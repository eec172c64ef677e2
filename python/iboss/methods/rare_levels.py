"""Levels of factors that a sample would hold too few rows of, and the scales that correct that.

A standardized indicator of share s has length 1 / sqrt(s) on its rows, so the level's expected
number of sampled rows still falls with s. A length in proportion to 1 / s makes it constant.
"""

from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.types import BoolArray, FloatArray
from iboss.sources import RowSample

# A level is rare if a uniform sample is expected to have fewer of its rows than this.
_TARGET_ROW_COUNT = 30
# Of the rows that are drawn by size, at most this fraction goes to rare levels.
_MAX_RARE_FRACTION = 0.6
_SHARE_TOLERANCE = 1e-9


def _compute_indicator_shares(moments: _core.MomentScan) -> FloatArray:
    """Return the (p,) weighted share of each two-valued column's rarer value, and NaN otherwise."""
    low, high, mean = moments.minimum[:-1], moments.maximum[:-1], moments.mean[:-1]
    # The variance reaches this bound only if every value is an end of the range.
    max_variance = (high - mean) * (mean - low)
    is_indicator = (max_variance > 0) & (moments.variance[:-1] >= (1 - 1e-6) * max_variance)
    shares = np.full(len(mean), np.nan)
    return np.divide(np.minimum(high - mean, mean - low), high - low, shares, where=is_indicator)


def find_rare_indicators(moments: _core.MomentScan, k: int) -> BoolArray:
    """Return the (p,) mask of the two-valued columns with a value that is rare for `k` rows."""
    return k * _compute_indicator_shares(moments) < _TARGET_ROW_COUNT


def _find_factors(moments: _core.MomentScan, sample: RowSample) -> list[list[int]]:
    """Return the runs of two or more 0/1 columns that are mutually exclusive in `sample`."""
    is_binary = (moments.minimum[:-1] == 0) & (moments.maximum[:-1] == 1)
    is_binary &= ~np.isnan(_compute_indicator_shares(moments))
    runs: list[list[int]] = []
    means, total_share, is_covered = moments.mean, 0.0, np.zeros(sample.row_count, bool)
    for column in np.flatnonzero(is_binary).tolist():
        is_member = sample.x[:, column] == 1
        is_exclusive = total_share + means[column] <= 1 + _SHARE_TOLERANCE and not np.any(
            is_covered & is_member
        )
        if not (runs and runs[-1][-1] == column - 1 and is_exclusive):
            runs.append([])
            total_share, is_covered[:] = 0.0, False
        runs[-1].append(column)
        total_share += means[column]
        is_covered |= is_member
    return [run for run in runs if len(run) > 1]


class RareLevels(NamedTuple):
    """The rare levels: r with an indicator column, and then b baselines, which have none."""

    shares: FloatArray  # (r + b,)
    columns: list[int]  # (r,)
    ranges: FloatArray  # (r,)
    factors: list[list[int]]  # the columns of each baseline's factor

    def compute_norm(
        self, scales: FloatArray, mean_length: float, drawn_count: float
    ) -> tuple[FloatArray, FloatArray | None]:
        """Return the `scales` and `matrix` of a `Score` that gives the levels equal row counts.

        `scales` has shape (p + 1,), and gives a typical row the length `mean_length`.
        `drawn_count` rows are drawn in proportion to their length.
        """
        targets = np.arange(1, _TARGET_ROW_COUNT + 1)
        totals = targets * np.searchsorted(np.sort(self.shares) * drawn_count, targets)
        index = int(np.searchsorted(totals, _MAX_RARE_FRACTION * drawn_count, "right")) - 1
        if index < 0:
            return scales, None
        lengths = targets[index] * mean_length / (self.shares * (drawn_count - totals[index]))
        scales, terms = scales.copy(), np.array(self.columns, np.int64) + 1
        scales[terms] = np.maximum(scales[terms], lengths[: len(terms)] / self.ranges)
        # The centered indicators of a factor sum to about -1 on its baseline, and 0 elsewhere.
        matrix = np.zeros((len(self.factors), len(scales)))
        for row, factor, length in zip(matrix, self.factors, lengths[len(terms) :], strict=True):
            row[1:][factor] = length
        return scales, matrix if self.factors else None


def find_rare_levels(moments: _core.MomentScan, sample: RowSample, k: int) -> RareLevels | None:
    """Return the levels that are rare for `k` rows, if any. `sample` identifies the factors."""
    columns = np.flatnonzero(find_rare_indicators(moments, k))
    shares, factors = _compute_indicator_shares(moments)[columns].tolist(), []
    for factor in _find_factors(moments, sample):
        if _SHARE_TOLERANCE < (share := 1 - moments.mean[factor].sum()) < _TARGET_ROW_COUNT / k:
            shares.append(share)
            factors.append(factor)
    ranges = (moments.maximum - moments.minimum)[columns]
    return RareLevels(np.array(shares), columns.tolist(), ranges, factors) if shares else None
