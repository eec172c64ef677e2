"""Alg1 and VAlg1 (Chasiotis and Karlis): exchanges that raise the determinant."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from iboss import _core
from iboss.base.errors import ArgumentError
from iboss.base.resources import check_memory
from iboss.base.row_sets import is_member
from iboss.base.types import EMPTY_INDICES, IndexArray
from iboss.base.validation import check_choice, check_integer
from iboss.families import GAUSSIAN, Family
from iboss.fitting.objective import factor_information
from iboss.methods.extremes import ExtremeRowSearch, TailQuota, make_weight_transform
from iboss.methods.method import Method, Selection, SelectionRequest
from iboss.methods.oss import OSS
from iboss.methods.registry import resolve_method

# The depth of a tail, over `candidates`, that leaves room for the rows of the start.
_DEPTH_RATIO = 2


@dataclass(frozen=True)
class Exchange(Method):
    """Improve another method's rows by swapping in the extremes of each column.

    Parameters
    ----------
    rule : {"first", "best"}
        For each position in turn, take the first candidate that raises the determinant
        (``"alg1"``), or the one that raises it most (``"valg1"``).
    candidates : int
        K: the pool has the K // 2 smallest and the K // 2 largest rows of each column.
    passes : int, optional
        The maximum number of sweeps: 5 for ``"first"`` and 1 for ``"best"``.
    start : str or Method
        The method that selects the rows to improve, as for a linear model. Its weights are ignored.

    Examples
    --------
    >>> import iboss
    >>> X = iboss.datasets.covariates("normal", n=1000, p=3, seed=0)
    >>> method = iboss.methods.Exchange(rule="best", candidates=10, start="iboss")
    >>> len(iboss.select(X, k=24, method=method))
    24
    """

    rule: Literal["first", "best"] = "first"
    candidates: int = 25
    passes: int | None = None
    start: str | Method = "oss"

    fetches_rows = True

    def __post_init__(self) -> None:
        check_choice("rule", self.rule, ("first", "best"))
        check_integer("candidates", self.candidates, minimum=2)
        if self.passes is None:
            object.__setattr__(self, "passes", 5 if self.rule == "first" else 1)
        check_integer("passes", self.passes)
        if resolve_method(self.start, "start").reads_response:
            raise ArgumentError(f"start must be a method that does not read y, got {self.start!r}")

    @property
    def name(self) -> str:
        return "alg1" if self.rule == "first" else "valg1"

    @property
    def is_random(self) -> bool:
        return resolve_method(self.start).is_random

    def needs_moments(self, family: Family) -> bool:
        return self._starts_with_oss or resolve_method(self.start).needs_moments(GAUSSIAN)

    @property
    def _starts_with_oss(self) -> bool:
        return isinstance(resolve_method(self.start), OSS)

    def _select_rows(self, request: SelectionRequest) -> Selection:
        source, keep = request.source, request.keep
        deep_tails = self._find_deep_tails(request)
        start = resolve_method(self.start).select_rows(request.with_linear_model()).indices
        start = start[~is_member(start, keep)] if keep.size else start
        pool = self._find_pool(request, np.concatenate([keep, start]), deep_tails)
        indices = np.concatenate([keep, start, pool])
        # A union of tails may have fewer than k rows.
        if request.remaining_count - len(start) > len(pool):
            raise ArgumentError(
                f"start gave {len(start):,} rows, too few to fill k = {request.k:,}"
            )

        size = 32 * len(indices) * source.covariate_count
        check_memory(size, f"a pool of {len(pool):,} candidates")
        sample = source.fetch_rows(indices)
        factor = factor_information(sample, request.intercept)
        request.check_k_covers_rank(factor.rank, self.name)
        if factor.rank == 0:
            return Selection(indices[: request.k])
        points = factor.whiten_rows(sample)
        if source.has_prior_weights:
            points *= np.sqrt(sample.total_weights)[:, None]
        selected = _core.DesignCriterion().exchange_rows(
            points,
            len(keep),
            request.remaining_count,
            self.rule == "best",
            min(int(self.passes or 0), 2**62),
            EMPTY_INDICES,
            source.thread_count,
        )
        return Selection(np.concatenate([keep, indices[len(keep) :][selected]]))

    def _find_deep_tails(self, request: SelectionRequest) -> IndexArray | None:
        """Return tails that probably contain the pool, from the pass that gives OSS its ranges."""
        depth = _DEPTH_RATIO * int(self.candidates)
        source = request.source
        is_pass_shared = self._starts_with_oss and source.is_in_memory and not request.keep.size
        if not is_pass_shared or source.has_prior_weights or depth > request.k:
            return None
        return _find_tails(request, depth, EMPTY_INDICES)

    def _find_pool(
        self, request: SelectionRequest, selected: IndexArray, deep_tails: IndexArray | None
    ) -> IndexArray:
        """Return each column's smallest rows and then its largest, both in ascending order."""
        request.check_more_rows_than_k()
        quota = min(int(self.candidates) // 2, request.count_candidate_rows() - len(selected))
        tails = None if deep_tails is None else _shorten_tails(deep_tails, quota, selected)
        if tails is None:
            tails = _find_tails(request, quota, selected)
        tails[1::2] = tails[1::2, ::-1]
        rows = tails.ravel()
        return rows[np.sort(np.unique(rows, return_index=True)[1])]


def _find_tails(request: SelectionRequest, depth: int, excluded: IndexArray) -> IndexArray:
    """Return the (tails, depth) most extreme rows of each column's low tail and high tail."""
    search = ExtremeRowSearch(
        request,
        TailQuota(depth, is_per_tail=True),
        excluded,
        exclusive=False,
        transform=make_weight_transform(request),
    )
    return search.find_rows().reshape(-1, depth)


def _shorten_tails(tails: IndexArray, depth: int, excluded: IndexArray) -> IndexArray | None:
    """Return each tail's first `depth` rows outside `excluded`, or None if one has fewer."""
    is_available = ~is_member(tails, excluded)
    if is_available.sum(axis=1).min() < depth:
        return None
    return tails[is_available & (is_available.cumsum(axis=1) <= depth)].reshape(-1, depth)
