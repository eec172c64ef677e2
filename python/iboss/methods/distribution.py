"""What the methods that match the data's distribution share: columns, scales and all rows."""

import numpy as np

from iboss import _core
from iboss.base.resources import check_memory
from iboss.base.types import EMPTY_INDICES, FloatArray, IndexArray
from iboss.families import Family
from iboss.methods.method import Method
from iboss.sources import ChunkedSource, DataSource, RowSample

# The index of a row, with its copies in a scan, and its weights.
BYTES_PER_FETCHED_ROW = 80


class DistributionMethod(Method):
    """A method without a model. If there is a response, it counts as one more column."""

    def needs_moments(self, family: Family) -> bool:
        return True


def compute_scales(moments: _core.MomentScan) -> FloatArray:
    """Return 1 / standard deviation, or 0 for a constant. The (p + 1,) values end with y's."""
    is_varying = (moments.maximum > moments.minimum) & (moments.variance > 0)
    return is_varying / np.sqrt(np.where(is_varying, moments.variance, 1))


def get_varying_columns(sample: RowSample, scales: FloatArray) -> list[FloatArray]:
    """Return an (m,) view of each column whose scale is not 0."""
    return [
        sample.x[:, column] if column < sample.covariate_count else sample.y
        for column in np.flatnonzero(scales)
    ]


def standardize_rows(sample: RowSample, moments: _core.MomentScan) -> FloatArray:
    """Return the column-major (m, d) standard scores of the d columns that are not constant."""
    scales = compute_scales(moments)
    points = np.empty((np.count_nonzero(scales), sample.row_count))
    columns = zip(get_varying_columns(sample, scales), np.flatnonzero(scales), strict=True)
    for target, (values, column) in zip(points, columns, strict=True):
        np.subtract(values, moments.mean[column], out=target)
        target *= scales[column]
    return points.T


def find_usable_rows(source: DataSource) -> IndexArray:
    """Return the ascending indices of the usable rows, at least those of positive weight."""
    row_count = source.count_rows()
    if isinstance(source, ChunkedSource) and source.count_usable_rows() == row_count:
        return source.first_row + np.arange(row_count)
    scan = _core.UniformSampleScan(row_count, 0, EMPTY_INDICES)
    source.run_pass(scan)
    return np.sort(scan.get_rows())


def fetch_usable_rows(source: DataSource, bytes_per_cell: int, purpose: str) -> RowSample:
    """Return all usable rows in ascending order, or raise before any pass if they cannot fit."""
    row_count = source.count_rows()
    row_size = BYTES_PER_FETCHED_ROW + bytes_per_cell * (source.covariate_count + 1)
    check_memory(row_size * row_count, f"{purpose} on {row_count:,} rows")
    return source.fetch_rows(find_usable_rows(source))
