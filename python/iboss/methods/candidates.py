"""The rows that IBOSS or uniform selection can still choose, whatever rows arrive later.

A tail's choice lies among its best (own quota + earlier quotas) rows, its depth. The tails of
an indicator are ordered by key alone, so each level's best k rows cover them, for present and
future levels. A uniform sample is the k rows with the smallest keys. Keys are hashes of positions.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iboss import _core
from iboss.base.types import EMPTY_INDICES, BoolArray, FloatArray, IndexArray
from iboss.schema.column_summary import ColumnSummary, FactorCodes, Pattern

_MIN_TIE_COUNT = 256
_MAX_DEPTH = 1 << 48


class Ranking(NamedTuple):
    """The order in which rows are preferred."""

    k: int
    is_uniform: bool
    ties_by_position: bool
    key_seed: int

    @property
    def tie_count(self) -> int:
        """The most rows that a tail keeps beyond its depth, because they tie with the last."""
        return min(max(self.k // 4, _MIN_TIE_COUNT), _MAX_DEPTH)

    def compute_depths(self, values: FloatArray, has_factors: bool) -> IndexArray:
        """Return the (p, 2) most rows that each tail and all earlier ones can take together.

        Columns that vary in the (p, m) `values` of some usable rows reserve their share of k.
        """
        k, column_count = min(self.k, _MAX_DEPTH), len(values)
        if has_factors or not values.size:
            return np.full((column_count, 2), k)
        is_varying = values.min(axis=1) < values.max(axis=1)
        later_counts = is_varying.sum() - is_varying.cumsum()
        ranks = np.arange(1, 2 * column_count + 1).reshape(-1, 2)
        shares = ranks / (ranks[:, 1:] + 2 * later_counts[:, None])
        depths: IndexArray = np.minimum(np.ceil(k * shares).astype(np.int64) + ranks, k)
        return depths

    def compute_keys(self, positions: IndexArray) -> FloatArray:
        if self.ties_by_position:
            return positions.astype(np.float64)
        return _core.generate_uniforms(self.key_seed, positions)

    def make_scan(self, depths: IndexArray) -> _core.Scan:
        if self.is_uniform:
            return _core.UniformSampleScan(min(self.k, _MAX_DEPTH), self.key_seed, EMPTY_INDICES)
        capacities = (depths + self.tie_count).ravel().tolist()
        return _core.ExtremeRowsScan(
            capacities, self.key_seed, self.ties_by_position, EMPTY_INDICES, None
        )


class Candidates(NamedTuple):
    """m rows in ascending position, with the (p, m) `values` of their numeric covariates.

    `keys` are those under which rows were discarded. They are the hashes of `positions` unless a
    merge has shifted the rows.
    """

    positions: IndexArray
    keys: FloatArray
    values: FloatArray
    codes: FactorCodes

    def select_rows(self, offsets: IndexArray) -> Candidates:
        codes = {name: column[offsets] for name, column in self.codes.items()}
        values = self.values.take(offsets, axis=1)
        return Candidates(self.positions[offsets], self.keys[offsets], values, codes)

    def group_rows(self, summary: ColumnSummary) -> dict[Pattern, IndexArray]:
        return summary.group_rows(self.codes, np.arange(len(self.positions)))


def concatenate_candidates(parts: Sequence[Candidates], factor_names: Iterable[str]) -> Candidates:
    return Candidates(
        np.concatenate([part.positions for part in parts]),
        np.concatenate([part.keys for part in parts]),
        np.concatenate([part.values for part in parts], axis=1),
        {name: np.concatenate([part.codes[name] for part in parts]) for name in factor_names},
    )


def find_level_candidates(
    columns: Iterable[NDArray[np.int16]], offsets: IndexArray, keys: FloatArray, k: int
) -> list[IndexArray]:
    """Return, for each factor, the k of `offsets` with the smallest `keys` in each level."""
    offsets, found = offsets[np.argsort(keys)], []
    for column in columns:
        codes = column[offsets]
        counts = np.bincount(codes)
        ranks = np.arange(len(codes)) - np.repeat(counts.cumsum() - counts, counts)
        found.append(offsets[np.argsort(codes, kind="stable")[ranks < k]])
    return found


def _find_tail_candidates(
    scores: FloatArray, key_arrays: Sequence[FloatArray], depth: int, tie_count: int
) -> tuple[BoolArray, float]:
    """Return the mask of the rows to keep, and the score whose ties were truncated, or -inf."""
    boundary = np.partition(scores, -depth)[-depth]
    is_kept: BoolArray = scores >= boundary
    if np.count_nonzero(is_kept) < depth + tie_count:
        return is_kept, -np.inf
    is_kept, tied = scores > boundary, np.flatnonzero(scores == boundary)
    count = depth + tie_count - np.count_nonzero(is_kept)
    for keys in key_arrays:
        is_kept[tied[np.argpartition(keys[tied], count - 1)[:count]]] = True
    return is_kept, float(boundary)


def prune_candidates(
    candidates: Candidates, summary: ColumnSummary, ranking: Ranking
) -> tuple[IndexArray, FloatArray]:
    """Return the offsets of the rows to keep, and the (p, 2) tie limits of the low and high tails.

    A tail has discarded no row with a score above its limit that another key could make a
    candidate. The score is the value for a high tail, and its negative for a low one.
    """
    is_kept = np.zeros(len(candidates.positions), bool)
    limits = np.full((len(candidates.values), 2), -np.inf)
    position_keys = ranking.compute_keys(candidates.positions)
    all_keys = [candidates.keys]
    if not ranking.is_uniform and not np.array_equal(position_keys, candidates.keys):
        all_keys.append(position_keys)
    for offsets in candidates.group_rows(summary).values():
        key_arrays = [keys[offsets] for keys in all_keys]
        if len(offsets) <= ranking.k:
            is_kept[offsets] = True
        elif ranking.is_uniform:
            is_kept[offsets[np.argpartition(key_arrays[0], ranking.k)[: ranking.k]]] = True
        else:
            rows = slice(None) if len(offsets) == len(is_kept) else offsets
            depths = ranking.compute_depths(candidates.values, bool(candidates.codes))
            for column, values in enumerate(candidates.values):
                for tail, scores in enumerate((-values[rows], values[rows])):
                    mask, limit = _find_tail_candidates(
                        scores, key_arrays, depths[column, tail], ranking.tie_count
                    )
                    is_kept[rows] |= mask
                    limits[column, tail] = max(limits[column, tail], limit)
            for keys in key_arrays if candidates.codes else ():
                columns = candidates.codes.values()
                for found in find_level_candidates(columns, offsets, keys, ranking.k):
                    is_kept[found] = True
    return np.flatnonzero(is_kept), limits


def redraw_keys(
    candidates: Candidates,
    summary: ColumnSummary,
    usable_counts: Mapping[Pattern, int],
    ranking: Ranking,
    generator: np.random.Generator,
) -> FloatArray:
    """Return keys in the same order, which do not repeat those of a selector with the same seed."""
    if not ranking.is_uniform:
        # The size of a tied group is unknown, so only the order of equal keys is randomized.
        return candidates.keys * (1 - 1e-12 * generator.random(len(candidates.keys)))
    keys = candidates.keys.copy()
    for pattern, offsets in candidates.group_rows(summary).items():
        # The smallest of n independent uniforms, from Renyi's representation of order statistics.
        remaining_counts = usable_counts[pattern] - np.arange(len(offsets))
        sums = np.cumsum(generator.standard_exponential(len(offsets)) / remaining_counts)
        keys[offsets[np.argsort(keys[offsets])]] = -np.expm1(-sums)
    return keys


def are_tails_above_limits(values: FloatArray, chosen: IndexArray, limits: FloatArray) -> bool:
    """Return whether every tail of the (p, m) `values` stopped before it reached its tie limit.

    A tail has done so if it left a row with a better score unselected.
    """
    others = np.delete(values, chosen, axis=1)
    best_scores = np.stack(
        [-others.min(axis=1, initial=np.inf), others.max(axis=1, initial=-np.inf)], axis=1
    )
    is_varying = values.min(axis=1) < values.max(axis=1)
    is_exact = (best_scores > limits) | (limits == -np.inf)
    return bool(is_exact[is_varying].all() if is_varying.any() else is_exact.all())
