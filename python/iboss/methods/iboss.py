"""Information-based optimal subdata selection (Wang, Yang and Stufken 2019)."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from iboss import _core
from iboss.base.row_sets import merge_indices
from iboss.base.types import EMPTY_INDICES, IndexArray
from iboss.base.validation import check_bool, check_choice, check_range
from iboss.methods.extremes import (
    ExtremeRowSearch,
    can_scan_at_full_depth,
    make_weight_transform,
    split_quota,
)
from iboss.methods.method import Method, Selection, SelectionRequest, StratumShares
from iboss.methods.pilot import check_pilot_size, fit_local_model
lazy from iboss.methods.stratum_extremes import find_stratum_extremes

_BAND_FRACTION = 0.3
_QUANTILE_SAMPLE_SIZE = 2000


@dataclass(frozen=True)
class IBOSS(Method):
    """The rows at both extremes of each column in turn.

    For logistic regression, only rows whose linear predictor is near its optimal size compete
    (Cheng, Wang and Yang 2020). For Poisson regression, centered columns are first multiplied by
    the square root of the mean (after Yu, Liu and Wang 2023). Weights and frequencies multiply
    centered columns by their square root in the same way.

    Parameters
    ----------
    ties : {"hash", "first"}
        Equal values go by a hash of the row's position, which spreads them over the table, or to
        the earliest row.
    exclude : bool
        Whether a tail skips the rows of earlier tails. If not, the result is the union of
        independent tails (``"iboss-union"``), and may have fewer than k rows.
    pilot : int, optional
        For a GLM, the size of the pilot sample. The default is k / 4.
    delta : float, optional
        For logistic regression, how far the predictor's size may be from the optimal one. The
        default admits about 30% of the rows. It widens if too few are left.

    Examples
    --------
    >>> import iboss
    >>> iboss.select([5, 1, 9, 4, 1], k=2, method=iboss.methods.IBOSS(ties="first")).indices
    array([1, 2])
    """

    ties: Literal["hash", "first"] = "hash"
    exclude: bool = True
    pilot: int | None = None
    delta: float | None = None

    uses_pilot = True

    def __post_init__(self) -> None:
        check_choice("ties", self.ties, ("hash", "first"))
        check_bool("exclude", self.exclude)
        check_pilot_size(self.pilot)
        if self.delta is not None:
            check_range("delta", self.delta, 0, math.inf, inclusive=True)

    @property
    def name(self) -> str:
        return "iboss" if self.exclude else "iboss-union"

    def _is_transformed(self, request: SelectionRequest) -> bool:
        return self.needs_pilot(request.family) or request.source.has_prior_weights

    def is_single_pass(self, request: SelectionRequest) -> bool:
        return not self._is_transformed(request) and can_scan_at_full_depth(request)

    def select_in_all_strata(
        self, request: SelectionRequest, shares: StratumShares
    ) -> Selection | None:
        if self._is_transformed(request):  # each stratum has a transform of its own
            return None
        rows = find_stratum_extremes(request, shares, self.exclude, self.ties == "first")
        return self._make_selection(request, rows)

    def _make_selection(self, request: SelectionRequest, rows: IndexArray) -> Selection:
        rows = rows if self.exclude else merge_indices(rows)
        return Selection(np.concatenate([request.keep, rows]) if request.keep.size else rows)

    def _select_rows(self, request: SelectionRequest) -> Selection:
        transforms: Iterable[_core.TailTransform | None]
        if self.needs_pilot(request.family):
            request, transforms = self._fit_transforms(request)
        else:
            transforms = [make_weight_transform(request)]
        quota, by_position = split_quota(request.remaining_count), self.ties == "first"
        for transform in transforms:
            rows = ExtremeRowSearch(
                request, quota, request.keep, self.exclude, by_position, transform
            ).find_rows()
            if len(rows) == request.remaining_count:
                break
        return self._make_selection(request, rows)

    def _fit_transforms(
        self, request: SelectionRequest
    ) -> tuple[SelectionRequest, Iterable[_core.TailTransform]]:
        """Fit the pilot. Return the request that keeps it, and the transforms to try in turn."""
        target = request.family.compute_optimal_predictor(request.source.covariate_count + 1)
        if target is None or request.family.has_classes:
            request, model = fit_local_model(request, self.pilot)
            return request, [_core.TailTransform(model)]
        seed = request.derive_seed("band")
        scan = _core.UniformSampleScan(_QUANTILE_SAMPLE_SIZE, seed, EMPTY_INDICES)
        request, model = fit_local_model(request, self.pilot, scan)
        return request, self._iter_bands(request, model, target, scan.get_rows())

    def _iter_bands(
        self, request: SelectionRequest, model: _core.Model, target: float, uniform_rows: IndexArray
    ) -> Iterator[_core.TailTransform]:
        """Yield widening bands of the absolute predictor around `target`. The last has all rows."""
        source = request.source
        predictors = source.fetch_rows(uniform_rows).compute_row_derivatives(model).predictor
        distances = np.sort(np.abs(np.abs(predictors) - target))
        if self.delta is not None:
            yield _core.TailTransform(model, (target - self.delta, target + self.delta))
        fraction = 2 * request.k / request.count_candidate_rows()
        fraction = max(fraction, _BAND_FRACTION if self.delta is None else 1 / len(distances))
        while fraction < 1:
            # The margin keeps rows that tie at the boundary on one side of it, despite rounding.
            delta = distances[int(fraction * len(distances))] + 1e-9
            if delta > (self.delta or 0):
                yield _core.TailTransform(model, (target - delta, target + delta))
            fraction *= 2
        yield _core.TailTransform(model, (0, math.inf))
