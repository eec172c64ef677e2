"""Selection by a score: the top rows, or a weighted sample."""

import math
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import DataError
from iboss.base.row_sets import is_member, merge_indices
from iboss.base.types import EMPTY_INDICES, FloatArray, IndexArray
from iboss.methods.method import Selection, SelectionRequest
from iboss.methods.pilot import Pilot


def get_information_factor(request: SelectionRequest) -> _core.RowFactor:
    """Return the row factor of the information, which is skipped where it is constant."""
    if request.family.has_constant_information and not request.source.has_prior_weights:
        return _core.RowFactor.one
    return _core.RowFactor.information_weight


def estimate_min_score(sample_scores: FloatArray, count: int, row_count: int) -> float:
    """Return a score that `count` of `row_count` rows very probably exceed, from a sample."""
    expected_count = count * len(sample_scores) / row_count
    rank = math.ceil(expected_count + 3 * math.sqrt(expected_count) + 3)
    is_known = rank <= len(sample_scores) and np.isfinite(sample_scores).all()
    return float(np.partition(sample_scores, -rank)[-rank]) if is_known else -math.inf


def find_top_rows(
    request: SelectionRequest, score: _core.Score, count: int, min_score: float = -math.inf
) -> tuple[IndexArray, FloatArray]:
    """Return the `count` best rows outside those kept, and their descending scores.

    `min_score` lets the pass reject rows from its start. If it is too high, it costs another pass.
    """
    scan = _core.RankingScan(score, request.keep, top_count=count, tie_seed=request.tie_seed)
    scan.set_min_top_score(min_score)
    request.run_pass(scan)
    rows, scores = scan.get_top_rows()
    if len(rows) < count and min_score > -math.inf:
        return find_top_rows(request, score, count)
    return rows, scores


def select_top_rows(
    request: SelectionRequest, score: _core.Score, min_score: float = -math.inf
) -> Selection:
    rows, _ = find_top_rows(request, score, request.remaining_count, min_score)
    return Selection(np.concatenate([request.keep, rows]))


class SizeMeasure(NamedTuple):
    """Sampling sizes (1 - u) s / mean + u, for u the uniform fraction and s a score or its root."""

    score: _core.Score
    use_square_root: bool
    mean: float
    uniform_fraction: float

    @property
    def slope(self) -> float:
        return (1 - self.uniform_fraction) / self.mean if self.mean > 0 else 0.0

    @property
    def offset(self) -> float:
        # Never zero, so that rows with a zero score can still fill the sample.
        return max(self.uniform_fraction, 1e-12)

    def compute_sizes(self, scores: FloatArray) -> FloatArray:
        return self.slope * (np.sqrt(scores) if self.use_square_root else scores) + self.offset


class PrioritySample:
    """A sample without replacement of the request's remaining rows, drawn in one pass.

    The `reserve_count` rows that come next in priority are found too. `other_scans` share the pass.
    """

    def __init__(
        self,
        request: SelectionRequest,
        measure: SizeMeasure,
        reserve_count: int = 0,
        other_scans: list[_core.Scan] | None = None,
    ) -> None:
        self.request = request
        seed = request.derive_seed("sample")
        # The priority of the first row outside the sample is the threshold.
        sampling = _core.PrioritySampling(
            request.remaining_count + 1 + reserve_count,
            seed,
            measure.use_square_root,
            measure.slope,
            measure.offset,
        )
        scan = _core.RankingScan(measure.score, request.keep, sampling=sampling)
        request.run_pass(scan, *other_scans or [])
        self.indices, self.priorities = scan.get_sampled_rows()
        if len(self.indices) <= request.remaining_count or not np.isfinite(self.priorities[0]):
            raise DataError("the model overflows on these data")
        self.sizes = self.priorities * _core.generate_uniforms(seed, self.indices)

    @property
    def threshold(self) -> float:
        return float(self.priorities[self.request.remaining_count])

    def make_selection(self, forced_rows: IndexArray = EMPTY_INDICES) -> Selection:
        """Return the rows and weights. `forced_rows` have weight 1 and displace the last drawn."""
        certain_rows = merge_indices(self.request.keep, forced_rows)
        drawn = np.arange(len(self.indices))
        if forced_rows.size:
            drawn = drawn[~is_member(self.indices, forced_rows)]
        count = self.request.k - len(certain_rows)
        weights = np.maximum(self.priorities[drawn[count]] / self.sizes[drawn[:count]], 1)
        return Selection(
            np.concatenate([certain_rows, self.indices[drawn[:count]]]),
            np.concatenate([np.ones(len(certain_rows)), weights]),
        )


def sample_after_pilot(request: SelectionRequest, pilot: Pilot, measure: SizeMeasure) -> Selection:
    """Keep the pilot and sample the rest. Weights invert the probability over both stages."""
    second_request = request.with_kept_rows(pilot.indices)
    if not pilot.indices.size or second_request.remaining_count <= 0:
        return PrioritySample(request, measure).make_selection()
    second_stage = PrioritySample(second_request, measure)
    indices = second_stage.make_selection().indices
    assert request.response_source is not None
    y = request.response_source.fetch_rows(indices).y
    first_probability = np.where(np.isnan(y), 0, pilot.get_inclusion_probabilities(y))
    scores = request.source.fetch_rows(indices).compute_scores(measure.score)
    second_probability = np.minimum(measure.compute_sizes(scores) / second_stage.threshold, 1)
    weights = 1 / (first_probability + (1 - first_probability) * second_probability)
    weights[is_member(indices, request.keep)] = 1
    return Selection(indices, weights)
