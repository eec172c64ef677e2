"""The extreme rows of every column: exactly, and nearly always in one pass."""

from dataclasses import dataclass
from typing import NamedTuple

from iboss import _core
from iboss.base.types import IndexArray
from iboss.fitting.whitening import get_center
from iboss.methods.method import SelectionRequest
from iboss.sources.source import make_constant_model

MAX_TOTAL_DEPTH = 1 << 22  # over all tails, which bounds memory at the cost of more passes


class TailQuota(NamedTuple):
    """The rows that the tails of the non-constant columns take: each, or all together."""

    row_count: int
    is_per_tail: bool


def split_quota(row_count: int) -> TailQuota:
    """Divide `row_count` equally among the tails. The remainder goes to the first ones."""
    return TailQuota(min(row_count, 1 << 62), False)  # k has no limit, and the core has int64


def can_scan_at_full_depth(request: SelectionRequest) -> bool:
    """Return whether the first scan of a stream keeps so many rows that no tail is rescanned."""
    return 2 * request.source.covariate_count * request.remaining_count <= MAX_TOTAL_DEPTH


def make_weight_transform(request: SelectionRequest) -> _core.TailTransform | None:
    """Return the transform to sqrt(weight) (x - weighted mean), if there are prior weights."""
    if not request.source.has_prior_weights:
        return None
    return _core.TailTransform(make_constant_model(get_center(request.source, request.intercept)))


@dataclass(slots=True)
class ExtremeRowSearch:
    """A search for extreme rows. With `exclusive`, a tail skips the rows of earlier tails."""

    request: SelectionRequest
    quota: TailQuota
    excluded: IndexArray
    exclusive: bool = True
    ties_by_position: bool = False
    transform: _core.TailTransform | None = None

    def find_rows(self, *other_scans: _core.Scan) -> IndexArray:
        """Return the rows tail by tail, most extreme first. `other_scans` share the first pass."""
        request, source = self.request, self.request.source
        search = _core.TailSearch(
            source.covariate_count,
            self.quota,
            request.tie_seed,
            self.ties_by_position,
            self.exclusive,
            source.is_in_memory,
            MAX_TOTAL_DEPTH,
            self.excluded,
            self.transform,
        )
        if preview := source.get_preview():
            fraction = preview.row_count / source.count_rows()
            scan = search.make_scan_from_preview(preview.table, fraction, source.thread_count)
        else:
            scan = search.make_scan()
        request.run_pass(scan, *other_scans)
        while (rows := search.take_rows(scan)) is None:
            request.run_pass(scan := search.make_scan())
        return rows
