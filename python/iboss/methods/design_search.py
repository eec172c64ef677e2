"""The optimal design, bounded from above by a relaxation and from below by a set of rows.

For any information matrix M, no k rows have a value above value(M) + log T, where T is the largest
total score that k rows can have at M. The bound is tight at the optimal fractional design, so that
is computed on a working set, which each pass over the source enlarges.
"""

import itertools
import math
from collections.abc import Iterable, Iterator
from typing import Literal

import numpy as np

from iboss import _core
from iboss.base.errors import DataError
from iboss.base.resources import check_memory
from iboss.base.row_sets import merge_indices, subtract_indices
from iboss.base.types import FloatArray, IndexArray
from iboss.fitting.objective import factor_information
from iboss.methods.design_rounding import (
    STRATUM_SHIFT,
    DesignRounding,
    ExactDesign,
    Relaxation,
    get_row_indices,
    get_strata,
    reorder_points,
)
from iboss.methods.method import SelectionRequest
from iboss.methods.scores import estimate_min_score, find_top_rows, get_information_factor
from iboss.methods.whitening_sample import Whitening
from iboss.sources import ChunkedSource, RowSample

# From this rank, single swaps are slow, and the covariances that blocks of swaps ignore are small.
MIN_RANK_FOR_BLOCKS = 700

_MIN_BLOCK_ROWS_PER_TERM = 1.75  # with fewer, those covariances matter at any rank
_MAX_ROUNDS = 30
_MAX_ROUNDING_ATTEMPTS = 12
# A row with more leverage than this, against a sample, would make matrices ill conditioned.
_MAX_SAMPLE_LEVERAGE = 1e3
# Of a design that only serves to find candidates.
_DRAFT_TOLERANCE = 0.02
# On wide data, a gap of this fraction of the loss from rounding is not worth closing.
_ROUNDING_FRACTION = 0.01


class DesignSearch:
    """Maximizes the log of a criterion, in coordinates that whiten the source's information."""

    def __init__(
        self,
        request: SelectionRequest,
        model: _core.Model,
        criterion: Literal["D", "A", "I"],
        whitening: Whitening | None = None,
    ) -> None:
        self.request, self.model, self.source = request, model, request.source
        self.factor, self.sample = whitening or Whitening(
            factor_information(self.source, request.intercept, model)
        )
        self.criterion_name = criterion
        self.criterion = _core.DesignCriterion(self._make_contrast())
        self.exchanges_blocks = (
            criterion == "D"
            and request.quotas is None
            and MIN_RANK_FOR_BLOCKS <= self.factor.rank <= request.k / _MIN_BLOCK_ROWS_PER_TERM
        )
        self.upper_bound = math.inf
        quotas = {None: request.remaining_count} if request.quotas is None else request.quotas
        self.strata = [stratum for stratum, quota in quotas.items() if quota]
        self.quotas = np.array([quota for quota in quotas.values() if quota], np.int64)

    def _make_contrast(self) -> FloatArray | None:
        matrix, criterion = self.factor.matrix, self.criterion_name
        if criterion == "I":
            return np.eye(len(matrix))
        if criterion == "D" or not matrix[:, 1:].any():
            return None
        return (matrix[:, 1:] * np.sqrt(self.source.get_moments().variance[:-1])).T

    def _check_working_set_size(self, count: int) -> None:
        check_memory(32 * count * self.source.covariate_count, f"a working set of {count:,} rows")

    def _fetch_points(self, indices: IndexArray) -> FloatArray:
        """Return the (rows, rank) whitened terms, scaled by the root of their information."""
        self._check_working_set_size(len(indices))
        sample = self.source.fetch_rows(indices)
        points = self.factor.whiten_rows(sample)
        if get_information_factor(self.request) != _core.RowFactor.one:
            information = sample.compute_row_derivatives(self.model).information
            points *= np.sqrt(sample.total_weights * information)[:, None]
        return points

    def compute_efficiency(self, value: float) -> float:
        """Return the proven efficiency of a design of this value, allowing for rounding error."""
        error = 1e-10 + 1e-14 * self.factor.rank * math.sqrt(self.factor.max_variance_inflation)
        return math.exp(min(value - self.upper_bound, 0) - error)

    def certify_rows(self, indices: IndexArray) -> float:
        value = self.criterion.compute_value(self._fetch_points(indices), self.source.thread_count)
        return self.compute_efficiency(value)

    def _make_score(self, design: _core.RelaxedDesign | None = None) -> _core.Score:
        matrix = self.factor.matrix
        if design is not None:
            score_matrix = design.get_score_matrix()
            matrix = _core.multiply_matrices(score_matrix, matrix, self.source.thread_count)
        return _core.Score(self.model, get_information_factor(self.request), matrix=matrix)

    def _find_first_candidates(self, sample: RowSample) -> IndexArray:
        """Return the rows of top leverage against `sample`, and enough of it to span the space."""
        request, rank, score = self.request, self.factor.rank, self._make_score()
        count = 3 * request.remaining_count + 40 * rank
        subset = sample.select_rows(np.arange(0, sample.row_count, sample.row_count // 2048))
        # A row's leverage h in the sample would be h / (1 - h) outside it.
        leverages = subset.compute_scores(score)
        min_score = estimate_min_score(
            leverages / np.maximum(1 - leverages, 1e-9),
            count + len(request.keep),
            self.source.count_rows(),
        )
        top_rows, scores = find_top_rows(request, score, count, min_score)
        spanning_rows = sample.indices[:: sample.row_count // (2 * rank)]
        if not scores[0] <= _MAX_SAMPLE_LEVERAGE:
            rows = self.source.fetch_rows(merge_indices(top_rows, sample.indices))
            self.factor = factor_information(rows, request.intercept, self.model)
            self.criterion = _core.DesignCriterion(self._make_contrast())
        return subtract_indices(np.concatenate([top_rows, spanning_rows]), request.keep)

    def _get_kth_score(self, design: _core.RelaxedDesign) -> float:
        return float(np.sort(design.scores)[-self.request.remaining_count])

    def _find_missing_rows(self, relaxation: Relaxation) -> IndexArray:
        """Return the rows outside the working set that may belong in it. This proves no bound."""
        design, request = relaxation.design, self.request
        # Rows of fractional weight all have about the marginal score, and any others a higher one.
        marginal_score = float(np.median(design.scores[design.weights > 0]))
        marginal_score = min(marginal_score, self._get_kth_score(design))
        excluded = np.concatenate([request.keep, relaxation.keys])
        scan = _core.RankingScan(self._make_score(design), excluded, top_count=len(excluded))
        scan.set_min_top_score(0.99 * marginal_score)
        request.run_pass(scan)
        return scan.get_top_rows()[0]

    def _score_all_rows(self, design: _core.RelaxedDesign | None, round_number: int) -> IndexArray:
        """Score every row at `design`, tighten the bound, and return the keys of candidate rows.

        The top rows can all lie in one direction, such as a rare level, so a sample is added.
        """
        request = self.request
        extra_count = 20 * max(self.factor.rank // len(self.strata), 1)
        if design is None and request.count_candidate_rows() <= self.quotas.min() + extra_count:
            # Every row is a candidate, so none needs a projection.
            score = _core.Score(self.model, _core.RowFactor.one)
        else:
            score = self._make_score(design)
        seed = request.derive_seed(f"survey {round_number}")
        # On continuous columns, the first design is near enough that only its rivals matter.
        is_narrow, min_score = self.sample is not None and round_number == 1, 0.0
        if is_narrow and design is not None:
            min_score = 0.99 * self._get_kth_score(design)
        scans = [
            _core.RankingScan(
                score,
                request.keep,
                top_count=3 * quota + extra_count,
                tie_seed=request.tie_seed,
                sampling=None if is_narrow else _core.PrioritySampling(quota + extra_count, seed),
            )
            for quota in self.quotas.tolist()
        ]
        if request.quotas is None:
            if min_score > 0:
                scans[0].set_min_top_score(min_score)
            request.run_pass(*scans)
        else:
            assert isinstance(self.source, ChunkedSource)
            jobs = zip(self.strata, scans, strict=True)
            self.source.run_stratum_pass({stratum: [scan] for stratum, scan in jobs})
        keys, total_score = [], 0.0
        for number, (scan, quota) in enumerate(zip(scans, self.quotas, strict=True)):
            top_rows, scores = scan.get_top_rows()
            # No row that the scan left out has a score above min_score.
            omitted_count: int = max(int(quota) - len(scores), 0)
            total_score += scores[:quota].sum() + omitted_count * min_score
            candidates = merge_indices(top_rows, scan.get_sampled_rows()[0])
            keys.append(candidates + (number << STRATUM_SHIFT))
        if design is not None:
            if request.keep.size:
                total_score += self.source.fetch_rows(request.keep).compute_scores(score).sum()
            self.upper_bound = min(self.upper_bound, design.value + math.log(total_score))
        return np.concatenate(keys)

    def _solve_relaxation(
        self,
        keys: IndexArray,
        previous: Relaxation | None,
        tolerance: float,
        rounding_fraction: float = 0.0,
    ) -> Relaxation:
        keep = self.request.keep
        if previous is None:
            strata = keys >> STRATUM_SHIFT
            weights = (self.quotas / np.bincount(strata))[strata]
            points = self._fetch_points(np.concatenate([keep, get_row_indices(keys)]))
        else:
            # Rows with low scores are unlikely to return, and a later pass can add them again.
            order = np.argsort(-previous.design.scores)
            is_retained = previous.design.weights > 0
            is_retained[order[: 2 * self.request.remaining_count + 10 * self.factor.rank]] = True
            retained_keys = previous.keys[is_retained]
            keys = merge_indices(keys, retained_keys)
            weights = np.zeros(len(keys))
            weights[np.searchsorted(keys, retained_keys)] = previous.design.weights[is_retained]
            self._check_working_set_size(len(keep) + len(keys))
            points, all_keys = previous.points, previous.keys
            if (new_keys := subtract_indices(keys, previous.keys)).size:
                new_points = self._fetch_points(get_row_indices(new_keys))
                points = np.concatenate([points.T, new_points.T], axis=1).T
                all_keys = np.concatenate([all_keys, new_keys])
            order = np.argsort(all_keys)
            order = order[np.searchsorted(all_keys, keys, sorter=order)]
            points = reorder_points(points, len(keep), order)
        design = self.criterion.solve_relaxation(
            points,
            len(keep),
            weights,
            tolerance,
            get_strata(self.request, keys),
            self.source.thread_count,
            rounding_fraction,
        )
        if design is None:
            raise DataError("no design was found that determines every coefficient")
        return Relaxation(keys, points, design)

    def _iter_relaxations(
        self, tolerances: Iterable[float], rounding_fraction: float = 0.0
    ) -> Iterator[Relaxation]:
        """Yield improving fractional designs, each after the pass that bounds it."""
        relaxation, sample = None, self.sample
        if sample is None:
            keys = self._score_all_rows(None, 0)
        else:
            keys = self._find_first_candidates(sample)
            if self.exchanges_blocks:
                relaxation = self._solve_relaxation(keys, None, _DRAFT_TOLERANCE)
                keys = self._find_missing_rows(relaxation)
        for round_number, tolerance in zip(range(1, _MAX_ROUNDS + 1), tolerances, strict=False):
            relaxation = self._solve_relaxation(keys, relaxation, tolerance, rounding_fraction)
            keys = self._score_all_rows(relaxation.design, round_number)
            yield relaxation

    def tighten_bound(self, tolerance: float) -> None:
        """Iterate until the bound is within `tolerance` of the best fractional design."""
        for relaxation in self._iter_relaxations(itertools.repeat(tolerance / 4)):
            if self.upper_bound - relaxation.design.value <= tolerance:
                break

    def find_best_rows(self, tolerance: float) -> tuple[IndexArray, float]:
        """Return the rows to add to those kept, and the proven efficiency of them all.

        It stops at an efficiency of 1 - `tolerance`, or when rounding alone prevents that.
        """
        max_gap = -math.log1p(-tolerance) * (1 - 1e-5)
        best = ExactDesign()
        tolerances = (
            max_gap / (50 if best.indices.size or self.sample else 10) for _ in itertools.count()
        )
        fraction = _ROUNDING_FRACTION if self.exchanges_blocks else 0.0
        relaxations = self._iter_relaxations(tolerances, fraction)
        for round_number, relaxation in enumerate(relaxations, start=1):
            gap, target = self.upper_bound - relaxation.design.value, self.upper_bound - max_gap
            # Once the bound is this tight, the remaining optimality gap is due to rounding.
            min_gap = max(max_gap / 25, 1.5 * relaxation.design.rounding_tolerance)
            is_last = gap <= min_gap or round_number == _MAX_ROUNDS
            if (gap <= max_gap or is_last) and not best.value >= target:
                rounding = DesignRounding(self.request, self.criterion, self.quotas, relaxation)
                if self.exchanges_blocks:
                    rounded = rounding.round_by_blocks()
                else:
                    attempt_count = _MAX_ROUNDING_ATTEMPTS if is_last else 1
                    # Retries are for a target within reach, which the first attempt reveals.
                    max_loss = 5 * max_gap if self.sample else math.inf
                    rounded = rounding.round_by_swaps(
                        self.upper_bound, max_gap, attempt_count, max_loss
                    )
                best = best if rounded.value <= best.value else rounded
            is_target_unreachable = (
                best.value < relaxation.design.value - 5 * max_gap and gap <= max_gap / 5
            )
            if best.value >= target or is_last or is_target_unreachable:
                break
        return best.indices, self.compute_efficiency(best.value)
