"""The geometry in which a sample is spread, and each sampled row's nearest neighbors in it."""

import math

import numpy as np
from numpy.typing import NDArray

from iboss import _core
from iboss.base.types import FloatArray, IndexArray
from iboss.sources import RowSample
from iboss.sources.source import make_constant_model

type Coordinates = NDArray[np.float32]

_NEIGHBOR_COUNT = 4
_MAX_BLOCK_ROWS = 2048  # that are searched exhaustively
_CORRELATION_RIDGE = 0.01
_COMPRESSION_SCALE = 1.2
_INDICATOR_DISTANCE = 2.0


def compute_coordinates(sample: RowSample) -> Coordinates:
    """Return row-major (m, p) coordinates, under the sample's weights.

    Continuous columns are decorrelated, and their tails are compressed by asinh. The two values of
    an indicator are as far apart as the quartiles of a continuous column, or a little more.
    """
    moments = sample.get_moments()
    center, minimum, maximum = moments.mean[:-1], moments.minimum[:-1], moments.maximum[:-1]
    is_indicator = (minimum == 0) & (maximum == 1)
    for column in np.flatnonzero(is_indicator):
        values = sample.x[:, column]
        is_indicator[column] = np.all((values == 0) | (values == 1))
    matrix = np.zeros((len(center), len(center) + 1))
    indicators, slope = np.flatnonzero(is_indicator), _INDICATOR_DISTANCE / _COMPRESSION_SCALE
    matrix[indicators, indicators + 1] = math.sinh(slope)
    matrix[indicators, 0] = math.sinh(slope) * center[indicators]

    columns = np.flatnonzero(~is_indicator & (maximum > minimum))
    covariance = compute_mean_products(sample, center)[np.ix_(columns + 1, columns + 1)]
    scales = np.sqrt(np.diag(covariance))
    eigenvalues, vectors = np.linalg.eigh(covariance / np.outer(scales, scales))
    root = vectors.T / (eigenvalues[:, None] + _CORRELATION_RIDGE) ** 0.25
    matrix[np.ix_(columns, columns + 1)] = _core.compute_gram(root, 1) / scales

    # A row of zero weight has no effect on the scales, and may be beyond the range of float32.
    projected = sample.project_rows(center, matrix)
    coordinates = np.clip(projected, -1e18, 1e18, out=projected).astype(np.float32, order="C")
    # NumPy vectorizes these functions on every processor, which it does not for arcsinh.
    magnitudes = np.sqrt(np.square(coordinates) + 1)
    magnitudes += np.abs(coordinates)
    np.copysign(np.log(magnitudes, out=magnitudes), coordinates, out=coordinates)
    coordinates *= _COMPRESSION_SCALE
    return coordinates


def compute_mean_products(sample: RowSample, center: FloatArray) -> FloatArray:
    """Return the (p + 1, p + 1) weighted mean of z z', for z = (1, x - center)."""
    scan = _core.DerivativeScan(make_constant_model(center), _core.HessianForm.gram)
    sample.run_pass(scan)
    upper = np.triu(scan.get_hessian())
    products: FloatArray = (upper + np.triu(upper, 1).T) / upper[0, 0]
    return products


def find_neighbors(coordinates: Coordinates) -> IndexArray:
    """Return the offsets of each row's nearest other rows, of shape (m, at most 4).

    Many rows are first split into blocks at medians. A single row is its own neighbor.
    """
    # On this grid distances are exact, so that rounding errors in the input do not decide ties.
    points = np.round(coordinates * 1024).astype(np.float64)
    count = min(_NEIGHBOR_COUNT, max(len(points) - 1, 1))
    neighbors, blocks = np.empty((len(points), count), np.int64), [np.arange(len(points))]
    while blocks:
        rows = blocks.pop()
        block = points[rows]
        if len(rows) > _MAX_BLOCK_ROWS:
            order = np.argsort(block[:, block.var(axis=0).argmax()], kind="stable")
            blocks += np.array_split(rows[order], 2)
            continue
        # Of equally distant rows, a row prefers those that follow it, so that none is overused.
        tie_breaks = np.arange(-len(rows), len(rows)) % len(rows) / (2 * _MAX_BLOCK_ROWS)
        distances = np.lib.stride_tricks.sliding_window_view(tie_breaks, len(rows))[:0:-1]
        products = _core.compute_gram(block.T, 1)
        distances = distances + np.diag(products) - 2 * products.T
        np.fill_diagonal(distances, np.inf)
        for rank in range(count):
            nearest = distances.argmin(axis=1)
            neighbors[rows, rank] = rows[nearest]
            distances[np.arange(len(rows)), nearest] = np.inf
    return neighbors
