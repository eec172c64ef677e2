"""From a fractional design to whole rows: rounding, and then exchange."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.row_sets import subtract_indices
from iboss.base.types import EMPTY_INDICES, FloatArray, IndexArray
from iboss.methods.method import SelectionRequest

# A key is a row's index, with its stratum's number in the higher bits, so keys sort by stratum.
STRATUM_SHIFT = 48
# Each exchange reads the whole pool, so on wide data the pool and the retries are limited.
_MAX_POOL_CELLS = 1 << 20
_MAX_RETRY_OPERATIONS = 2e9
_BLOCK_POOL_CELLS = 1 << 24
_MIN_BLOCK_GAIN = 5e-4


class Relaxation(NamedTuple):
    """A fractional design on the working set."""

    keys: IndexArray  # (m,), ascending
    points: FloatArray  # (kept + m, rank), with the kept rows first
    design: _core.RelaxedDesign


class ExactDesign(NamedTuple):
    indices: IndexArray = EMPTY_INDICES
    value: float = math.nan


def get_row_indices(keys: IndexArray) -> IndexArray:
    return keys & ((1 << STRATUM_SHIFT) - 1)


def get_strata(request: SelectionRequest, keys: IndexArray) -> IndexArray:
    return EMPTY_INDICES if request.quotas is None else keys >> STRATUM_SHIFT


def reorder_points(points: FloatArray, kept_count: int, order: IndexArray) -> FloatArray:
    return np.take(points.T, np.concatenate([np.arange(kept_count), kept_count + order]), axis=1).T


@dataclass
class DesignRounding:
    """Rounds `relaxation` to the `quotas` of its strata."""

    request: SelectionRequest
    criterion: _core.DesignCriterion
    quotas: IndexArray
    relaxation: Relaxation

    def _move_design_first(self, keys: IndexArray, order: IndexArray) -> IndexArray:
        """Move the rows that fill each quota, in this `order`, ahead of the others."""
        strata = keys[order] >> STRATUM_SHIFT
        grouped = np.argsort(strata, kind="stable")
        ranks = np.arange(len(order)) - np.searchsorted(strata[grouped], strata[grouped])
        is_selected = np.empty(len(order), bool)
        is_selected[grouped] = ranks < self.quotas[strata[grouped]]
        # The rows of lowest priority are the first to be exchanged.
        return np.concatenate([order[is_selected][::-1], order[~is_selected]])

    def _improve_by_exchange(
        self, points: FloatArray, strata: IndexArray, target: float, min_gain: float
    ) -> tuple[IndexArray, float]:
        """Exchange points until the value reaches `target` or a sweep gains under `min_gain`."""
        kept_count, size = len(self.request.keep), self.request.remaining_count
        thread_count = self.request.source.thread_count
        order, value = np.arange(len(points) - kept_count), -math.inf
        while True:
            previous_value = value
            value = self.criterion.compute_value(points[: kept_count + size], thread_count)
            if value >= target or value - previous_value < min_gain:
                return order[:size], value
            selected = self.criterion.exchange_rows(
                points, kept_count, size, True, 1, strata, thread_count
            )
            if selected.max() < size:
                return order[:size], value
            others = subtract_indices(np.arange(len(order)), selected)
            permutation = np.concatenate([selected, others])
            order, points = order[permutation], reorder_points(points, kept_count, permutation)

    def round_by_swaps(
        self, upper_bound: float, max_gap: float, attempt_count: int, max_loss: float
    ) -> ExactDesign:
        """Take the rows of largest weight and improve them, then retry from random roundings.

        It stops within `max_gap` of the bound, or if the best is `max_loss` below the relaxation.
        """
        request, relaxation = self.request, self.relaxation
        rank, size = relaxation.points.shape[1], request.remaining_count
        keys, weights, scores = relaxation.keys, relaxation.design.weights, relaxation.design.scores
        pool_size = int(np.count_nonzero(weights * (1 - weights))) + 4 * rank
        pool_size = min(pool_size, max(_MAX_POOL_CELLS // rank, 2 * rank))
        max_retry_count = int(_MAX_RETRY_OPERATIONS / (5 * size * pool_size * rank))
        best = ExactDesign()
        for attempt in range(min(attempt_count, 1 + max_retry_count)):
            priority = weights
            if attempt:
                uniforms = _core.generate_uniforms(request.derive_seed(f"rounding {attempt}"), keys)
                priority = weights * (1 - uniforms) / (uniforms * (1 - weights) + 1e-300)
            order = self._move_design_first(keys, np.lexsort((-scores, -priority)))
            order = order[: size + pool_size]
            selected, value = self._improve_by_exchange(
                reorder_points(relaxation.points, len(request.keep), order),
                get_strata(request, keys[order]),
                upper_bound - max_gap / 2,
                max_gap / 50,
            )
            if not value <= best.value:
                best = ExactDesign(get_row_indices(keys[order[selected]]), value)
            if value >= upper_bound - max_gap or best.value < relaxation.design.value - max_loss:
                break
        return best

    def round_by_blocks(self) -> ExactDesign:
        """Exchange blocks of rows, then single rows near the margin. It needs D and no strata."""
        keys, points, design = self.relaxation
        kept_count, size = len(self.request.keep), self.request.remaining_count
        rank, thread_count = points.shape[1], self.request.source.thread_count
        order = np.lexsort((-design.scores, -design.weights))[: size + _BLOCK_POOL_CELLS // rank]
        order = order[
            _core.exchange_blocks(
                reorder_points(points, kept_count, order),
                kept_count,
                size,
                _MIN_BLOCK_GAIN,
                thread_count,
            )
        ]
        # The design's rows of low variance are first, and only those are likely to leave.
        min_count = _MAX_POOL_CELLS // rank
        free_count, pool_size = min(size, max(rank // 2, min_count)), max(3 * rank // 4, min_count)
        fixed = order[free_count:size]
        free = np.concatenate([order[:free_count], order[size : size + pool_size]])
        selected = self.criterion.exchange_rows(
            reorder_points(points, kept_count, np.concatenate([fixed, free])),
            kept_count + len(fixed),
            free_count,
            True,
            2,
            EMPTY_INDICES,
            thread_count,
        )
        order = np.concatenate([fixed, free[selected]])
        value = self.criterion.compute_value(
            reorder_points(points, kept_count, order), thread_count
        )
        return ExactDesign(keys[order], value)
