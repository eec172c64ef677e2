"""Data twinning (Vakayil and Joseph 2022)."""

from dataclasses import dataclass

import numpy as np

from iboss import _core
from iboss.base.errors import ArgumentError
from iboss.base.types import FloatArray, IndexArray
from iboss.base.validation import check_integer
from iboss.families import Family
from iboss.methods.distribution import DistributionMethod, fetch_usable_rows, standardize_rows
from iboss.methods.method import Selection, SelectionRequest
from iboss.sources import RowSample
from iboss.sources.strata import StratumSource

# The fetched value, its standard score and the tree's copy, with a share of the tree's boxes.
_BYTES_PER_CELL = 26


@dataclass(frozen=True)
class Twinning(DistributionMethod):
    """One row from each of k groups of neighbors, found by a walk through the data.

    If k is n / r rounded up for a whole r, the rows are those of the published algorithm with the
    least such r. Otherwise the sizes of the groups differ by at most one. A tie in distance goes to
    the earlier row. A given y counts as one more column, and kept rows start the first groups.

    It holds all rows in memory, and is slow for many rows with more than about ten columns.
    `Energy` has neither limit, and comes nearer to the data's distribution.

    Parameters
    ----------
    start : int, optional
        The index of the first selected row. The default is the row farthest from the mean, or a
        random row if there is a seed.

    Examples
    --------
    >>> import iboss
    >>> method = iboss.methods.Twinning(start=0)
    >>> iboss.select([0, 1, 2, 10, 11, 12], k=2, method=method).indices
    array([0, 3])
    """

    start: int | None = None

    def __post_init__(self) -> None:
        if self.start is not None:
            object.__setattr__(self, "start", check_integer("start", self.start, minimum=0))

    @property
    def name(self) -> str:
        return "twinning"

    def needs_moments(self, family: Family) -> bool:
        return False

    def _select_rows(self, request: SelectionRequest) -> Selection:
        """Return the rows in the order of their selection."""
        source = request.source
        if source.has_prior_weights:
            raise ArgumentError('"twinning" cannot use weights or freq_weights; use "energy"')
        if self.start is not None and isinstance(source, StratumSource):
            raise ArgumentError(f"start cannot be combined with by, got start={self.start}")
        sample = fetch_usable_rows(source, _BYTES_PER_CELL, "twinning")
        request.check_more_rows_than_k()
        points = standardize_rows(sample, _compute_serial_moments(sample))
        if not points.size:
            points = np.zeros((sample.row_count, 1))
        offsets = _core.select_twin_points(
            points,
            self._find_start_offsets(request, sample.indices, points),
            _compute_group_sizes(sample.row_count, request.k),
            source.thread_count,
        )
        return Selection(sample.indices[offsets])

    def _find_start_offsets(
        self, request: SelectionRequest, indices: IndexArray, points: FloatArray
    ) -> IndexArray:
        starts = request.keep
        if self.start is not None and self.start not in starts:
            if self.start not in indices:
                raise ArgumentError(
                    f"start must be a row from 0 to {request.source.count_rows() - 1} "
                    f"with no missing value, got {self.start}"
                )
            if not request.remaining_count:
                raise ArgumentError(f"keep has all k rows, so it must have start={self.start}")
            starts = np.append(self.start, starts)
        if starts.size:
            return np.searchsorted(indices, starts)
        if request.seed is None:
            return np.einsum("ij,ij->i", points, points).argmax(keepdims=True)
        return _core.generate_uniforms(request.derive_seed("start"), indices).argmin(keepdims=True)


def _compute_serial_moments(sample: RowSample) -> _core.MomentScan:
    """Use one thread, since the last digits of the scales decide between equidistant rows."""
    sample.thread_count = 1
    return sample.get_moments()


def _compute_group_sizes(row_count: int, k: int) -> IndexArray:
    ratio = -(-row_count // k)
    if ratio * (k - 1) < row_count:
        return np.diff(np.minimum(ratio * np.arange(k + 1), row_count))
    return np.diff(np.arange(k + 1) * row_count // k)
