"""The energy distance between some rows and all the rows of a source."""

import math
from abc import ABC, abstractmethod

import numpy as np

from iboss import _core
from iboss.base.errors import DataError
from iboss.base.types import FloatArray
from iboss.methods.distribution import compute_scales, fetch_usable_rows, standardize_rows
from iboss.sources import DataSource, RowSample

# The limit of n² (p + 4) for an exact distance by default, which then takes about a second.
_MAX_EXACT_WORK = 1e11
# The fetched value, its standard score, and the core's two copies.
_BYTES_PER_CELL = 32
_BAND_COUNT = 32
_DIRECTION_COUNT = 256
# Histograms have 2**bits intervals per doubling. One column needs one direction, but a finer grid,
# since k rows can match it to within 1 / k.
_RESOLUTION_BITS, _UNIVARIATE_RESOLUTION_BITS = 8, 16
_PROJECTION_SCALE = 2  # the intervals start to widen at half a standard deviation
_MAX_OCTAVE_COUNT = 32


class DistanceMeter(ABC):
    """The part of the distance that depends on the source alone, which several samples share."""

    @abstractmethod
    def measure_sample(self, sample: RowSample) -> float:
        """Return the distance of usable rows of the source, which all count equally."""


def make_distance_meter(source: DataSource, seed: int, exact: bool | None = None) -> DistanceMeter:
    if not source.get_moments().weight_sum > 0:
        raise DataError("weights must be positive in at least one usable row, but all are 0")
    if exact is None:
        exact = source.count_rows() ** 2 * (source.covariate_count + 4) <= _MAX_EXACT_WORK
    return ExactMeter(source) if exact else ProjectionMeter(source, seed)


class ExactMeter(DistanceMeter):
    """Sums over all pairs of rows."""

    def __init__(self, source: DataSource) -> None:
        rows = fetch_usable_rows(source, _BYTES_PER_CELL, "the exact energy distance")
        self._moments, self._thread_count = source.get_moments(), source.thread_count
        self._points = standardize_rows(rows, self._moments)
        self._weights = rows.total_weights / rows.total_weights.sum()
        self._mean_distance = self._sum_within(self._points, self._weights)

    def _sum_within(self, points: FloatArray, weights: FloatArray) -> float:
        """Sum over all ordered pairs, computing the distances between bands of rows only once."""
        total, step = 0.0, max(len(points) // _BAND_COUNT, 256)
        for begin in range(0, len(points), step):
            band = slice(begin, begin + step)
            factors = 2 * weights[begin:]
            factors[:step] = weights[band]
            sums = _core.sum_distances(
                points[begin:], points[band], weights[band], self._thread_count
            )
            total += float(np.sum(factors * sums))
        return total

    def measure_sample(self, sample: RowSample) -> float:
        points = standardize_rows(sample, self._moments)
        weights = np.full(len(points), 1 / len(points))
        sums = _core.sum_distances(self._points, points, weights, self._thread_count)
        between = float(np.sum(self._weights * sums))
        return max(2 * between - self._sum_within(points, weights) - self._mean_distance, 0.0)


class ProjectionMeter(DistanceMeter):
    """An estimate from random projections, in one pass.

    The length of a vector is a constant times its mean absolute projection on a random direction.
    So the distance is that constant times the mean distance of the projections, which is twice the
    integral of the squared difference between two distribution functions. Unlike that of sampled
    pairs, the error is a fixed fraction of the distance, however small that is.
    """

    def __init__(self, source: DataSource, seed: int) -> None:
        moments = source.get_moments()
        scales = _PROJECTION_SCALE * compute_scales(moments)
        dimension = max(int(np.count_nonzero(scales)), 1)
        directions = np.zeros((len(scales), 1 if dimension == 1 else _DIRECTION_COUNT))
        directions[scales > 0] = _draw_directions(dimension, directions.shape[1], seed)
        radius = np.linalg.norm((moments.maximum - moments.minimum) * scales)
        self._scan = _core.ProjectionHistogramScan(
            moments.mean,
            directions * scales[:, None],
            min(math.ceil(math.log2(2 + radius)), _MAX_OCTAVE_COUNT),
            _UNIVARIATE_RESOLUTION_BITS if dimension == 1 else _RESOLUTION_BITS,
        )
        source.run_pass(self._scan)
        self._shares = self._scan.weights / moments.weight_sum
        log_ratio = math.lgamma((dimension + 1) / 2) - math.lgamma(dimension / 2)
        length_ratio = math.sqrt(math.pi) * math.exp(log_ratio)
        self._widths = 2 * length_ratio / _PROJECTION_SCALE * np.diff(self._scan.compute_knots())

    def measure_sample(self, sample: RowSample) -> float:
        scan, response = self._scan.clone_empty(), _core.Role.response
        roles = {response: (sample.y, None)} if response in sample.values.roles else {}
        _core.run_pass([_core.TableView([(sample.x, None)], roles)], [scan], sample.thread_count)
        differences = np.cumsum(scan.weights / sample.row_count - self._shares, axis=0)[:-1]
        return float(np.sum(self._widths * np.mean(differences**2, axis=1)))


def _draw_directions(dimension: int, count: int, seed: int) -> FloatArray:
    """Return (dimension, count) uniform unit vectors, in orthogonal sets to lower the variance."""
    set_size = min(dimension, count)
    shape = (math.ceil(count / set_size), dimension, set_size)
    bases = np.linalg.qr(np.random.default_rng(seed).standard_normal(shape)).Q
    return np.hstack([*bases])[:, :count]
