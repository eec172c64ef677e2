"""Orthogonal subsampling (Wang, Elmstedt, Wong and Xu 2021)."""

import math
from dataclasses import dataclass

from iboss import _core
from iboss.base.errors import ArgumentError
from iboss.methods.method import Method, Selection, SelectionRequest


@dataclass(frozen=True)
class OSS(Method):
    """Rows near the corners of the columns' ranges, with signs as different as possible.

    It suits columns that are symmetric and light-tailed, and does very badly on skewed ones. It
    keeps about 40 bytes for every row.

    Examples
    --------
    >>> import iboss
    >>> X = [[0, 0], [1, 1], [1, -1], [0.5, 0], [-1, 1], [-1, -1], [0, 0.5]]
    >>> iboss.select(X, k=4, method="oss").indices
    array([1, 2, 4, 5])
    """

    @property
    def name(self) -> str:
        return "oss"

    def _select_rows(self, request: SelectionRequest) -> Selection:
        if request.keep.size:
            raise ArgumentError('OSS cannot build on keep=; use "optimal" or "iboss"')
        source = request.source
        bytes_per_row = 32 + 8 * math.ceil(source.covariate_count / 32)
        if source.known_row_count is None:
            source.get_moments()  # its pass counts the rows
        row_count = source.count_rows()
        source.check_scan_memory(bytes_per_row * row_count, f"OSS on {row_count:,} rows")
        moments = source.get_moments()
        scan = _core.SignPatternScan(moments.minimum[:-1], moments.maximum[:-1])
        request.run_pass(scan)
        return Selection(
            scan.select_orthogonal_rows(request.k, request.tie_seed, source.thread_count)
        )
