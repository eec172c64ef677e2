"""The immutable state of an `IncrementalSelector`, and the functions that derive a new one."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from iboss import _core
from iboss.api.select import select
from iboss.base.context import ExecutionContext
from iboss.base.errors import DataError
from iboss.base.resources import check_memory
from iboss.base.types import ColumnKey, FloatArray, IndexArray, MissingPolicyName
from iboss.methods.candidate_scan import GROWTH_FACTOR, CandidateScan
from iboss.methods.candidates import (
    Candidates,
    Ranking,
    are_tails_above_limits,
    concatenate_candidates,
    prune_candidates,
    redraw_keys,
)
from iboss.methods.iboss import IBOSS
from iboss.methods.method import derive_seed
from iboss.methods.uniform import Uniform
from iboss.schema.column_spec import ColumnSpec
from iboss.schema.column_summary import (
    ColumnSummary,
    Pattern,
    add_label_counts,
    summarize_first_batch,
)
from iboss.sources.source import resolve_missing_policy
from iboss.tables import NumericColumns, TableReader
from iboss.tables.columns import CategoricalColumn, Column
from iboss.tables.decoded import DecodedReader
from iboss.tables.stored_rows import StoredRows, concatenate_rows, copy_rows, select_stored_rows
from iboss.tables.streams.base import OneShotReader

type RowCopier = Callable[[TableReader, IndexArray], tuple[StoredRows, str]]


class SelectorOptions(NamedTuple):
    k: int
    method: IBOSS | Uniform
    y: ColumnKey | None
    columns: tuple[ColumnKey, ...] | None
    intercept: bool
    missing: MissingPolicyName
    seed: int | None
    first_row: int

    @property
    def ranking(self) -> Ranking:
        seed = (self.seed or 0) % 2**64
        if isinstance(self.method, Uniform):
            return Ranking(self.k, True, False, derive_seed(seed, "uniform"))
        # A union has fewer than k rows only if `select` sees more than k candidates.
        k = self.k + (not self.method.exclude)
        return Ranking(k, False, self.method.ties == "first", seed)


class SelectorState(NamedTuple):
    """`candidates` and `rows` hold the same rows in the same order, each in one or more parts.

    `tie_limits`, of shape (p, 2), is set once a merge has changed the keys of discarded rows.
    `metadata` is JSON that the command line keeps with the state.
    """

    options: SelectorOptions
    summary: ColumnSummary | None = None  # None before the first row
    row_count: int = 0
    usable_counts: Mapping[Pattern, int] = frozendict()
    candidates: tuple[Candidates, ...] = ()
    rows: tuple[StoredRows, ...] = ()
    container: str = "numpy"
    pruned_count: int = 0  # the number of candidates after the last pruning
    tie_limits: FloatArray | None = None
    has_warned: bool = False
    metadata: Mapping[str, Any] = frozendict()

    @property
    def end_row(self) -> int:
        return self.options.first_row + self.row_count

    def count_usable_rows(self) -> int:
        required = self.summary.required_factors if self.summary else ()
        return sum(n for pattern, n in self.usable_counts.items() if pattern.isdisjoint(required))


def _add_counts(summary: ColumnSummary, *all_counts: Mapping[Pattern, int]) -> Counter[Pattern]:
    total: Counter[Pattern] = Counter()
    for counts in all_counts:
        for pattern, count in counts.items():
            if (group := summary.normalize_pattern(pattern)) is not None:
                total[group] += count
    return total


def _append_rows(parts: tuple[StoredRows, ...], rows: StoredRows) -> tuple[StoredRows, ...]:
    """Tables are concatenated at once, which copies nothing and detects incompatible types."""
    parts = (*parts, rows)
    is_numeric = all(isinstance(part, np.ndarray) for part in parts)
    return parts if is_numeric else (concatenate_rows(parts),)


def _check_factors_complete(summary: ColumnSummary, options: SelectorOptions) -> None:
    names = summary.required_factors.intersection(summary.incomplete_factors)
    if names and options.missing == "raise":
        count = summary.factors[min(names)].counts[None]
        raise DataError(f'column {min(names)!r} is missing in {count:,} rows, and missing="raise"')


def add_batch(
    state: SelectorState,
    reader: TableReader,
    context: ExecutionContext,
    scans: dict[Pattern, _core.Scan],
    copy_reader_rows: RowCopier = copy_rows,
) -> SelectorState:
    """Return the state after the rows of `reader`. `scans` is modified even if this raises."""
    options, summary = state.options, state.summary
    if summary is not None:
        summary.check_column_names("data", reader.column_names)
    if reader.row_count == 0 or (isinstance(reader, OneShotReader) and reader.is_empty()):
        return state
    if summary is None:
        for name in reader.column_names:
            reader.get_column_index(name)  # raises for a duplicate, which batches cannot match
        summary = summarize_first_batch(reader, ColumnSpec(options.y, options.columns))
    summary = add_label_counts(summary, reader, context)
    _check_factors_complete(summary, options)
    ranking, missing = options.ranking, resolve_missing_policy(options.missing)
    _check_state_memory(ranking, summary, state.row_count + (reader.row_count or 0))
    scan = CandidateScan(ranking, summary, missing, context, scans, state.end_row)
    if (candidates := scan.find_candidates(reader)) is None or not scan.row_count:
        return state
    updated = state._replace(
        summary=summary,
        row_count=state.row_count + scan.row_count,
        usable_counts=_add_counts(summary, state.usable_counts, scan.usable_counts),
    )
    if not candidates.positions.size:
        return updated
    rows, container = copy_reader_rows(reader, candidates.positions - state.end_row)
    updated = updated._replace(
        candidates=(*state.candidates, candidates),
        rows=_append_rows(state.rows, rows),
        container=state.container if state.rows else container,
        pruned_count=state.pruned_count or len(candidates.positions),
    )
    count = sum(len(part.positions) for part in updated.candidates)
    return prune_state(updated) if count > GROWTH_FACTOR * updated.pruned_count else updated


def _check_state_memory(ranking: Ranking, summary: ColumnSummary, row_count: int) -> None:
    tail_count = 1 if ranking.is_uniform else 2 * len(summary.numeric_names)
    count = min(row_count, ranking.k * tail_count)
    size = 8 * count * (len(summary.numeric_names) + len(summary.column_names))
    check_memory(size, f"keeping {count:,} candidate rows for k = {ranking.k:,}")


def prune_state(state: SelectorState) -> SelectorState:
    """Return the state in at most one part, without the rows that can never be selected."""
    if state.summary is None or not state.candidates:
        return state
    candidates = concatenate_candidates(state.candidates, state.summary.factors)
    offsets, _ = prune_candidates(candidates, state.summary, state.options.ranking)
    if not offsets.size:
        return state._replace(candidates=(), rows=(), pruned_count=0)
    return state._replace(
        candidates=(candidates.select_rows(offsets),),
        rows=(select_stored_rows(concatenate_rows(state.rows), offsets),),
        pruned_count=len(offsets),
    )


def _redraw_keys(state: SelectorState, seed: list[int]) -> SelectorState:
    """Return a pruned `state` with keys that are independent of any other selector's."""
    assert state.summary is not None
    summary, counts, ranking = state.summary, state.usable_counts, state.options.ranking
    generator = np.random.default_rng(seed)
    parts = (
        part._replace(keys=redraw_keys(part, summary, counts, ranking, generator))
        for part in state.candidates
    )
    return state._replace(candidates=tuple(parts))


def _move_candidates(other: SelectorState, options: SelectorOptions, start: int) -> SelectorState:
    """Return `other` as rows from position `start` of a selector with `options`."""
    other, ranking, shift = prune_state(other), options.ranking, start - other.options.first_row
    if other.summary is None or not other.candidates:
        return other
    candidates, limits = other.candidates[0], other.tie_limits
    positions, keys = candidates.positions + shift, candidates.keys
    if ranking.ties_by_position or len(positions) == sum(other.usable_counts.values()):
        keys, limits = ranking.compute_keys(positions), None
    elif shift or ranking != other.options.ranking:
        keys = _redraw_keys(other, [ranking.key_seed, start, other.row_count, 1]).candidates[0].keys
        limits = _merge_limits(limits, prune_candidates(candidates, other.summary, ranking)[1])
    moved = candidates._replace(positions=positions, keys=keys)
    return other._replace(candidates=(moved,), tie_limits=limits)


def _merge_limits(first: FloatArray | None, second: FloatArray | None) -> FloatArray | None:
    if first is None or second is None:
        return second if first is None else first
    return np.maximum(first, second)


def merge_states(state: SelectorState, other: SelectorState) -> SelectorState:
    """Return the state of the rows of `state` followed by those of `other`."""
    if (theirs := other.summary) is None:
        return state
    other = _move_candidates(other, state.options, state.end_row)
    if (ours := state.summary) is None:
        return other._replace(options=state.options, has_warned=False, metadata=state.metadata)
    ours.check_column_names("other", theirs.column_names)
    ours.check_column_types(theirs)
    summary = ours.merge(theirs)
    _check_factors_complete(summary, state.options)
    if (ranking := state.options.ranking).is_uniform and other.tie_limits is not None:
        # With one seed, the keys of these rows also determined which rows `other` kept.
        seed = [ranking.key_seed, state.end_row, other.row_count, 2]
        state = _redraw_keys(prune_state(state), seed)
    order = [theirs.numeric_names.index(name) for name in ours.numeric_names] or [0]
    for part, rows in zip(other.candidates, other.rows, strict=True):
        codes = {
            name: factor.encode_column(
                CategoricalColumn(part.codes[name], list(theirs.factors[name].counts))
            )
            for name, factor in summary.factors.items()
        }
        state = state._replace(
            candidates=(*state.candidates, part._replace(values=part.values[order], codes=codes)),
            rows=_append_rows(state.rows, rows),
            container=state.container if state.rows else other.container,
        )
    limits = None if other.tie_limits is None else other.tie_limits[order]
    return prune_state(
        state._replace(
            summary=summary,
            row_count=state.row_count + other.row_count,
            usable_counts=_add_counts(summary, state.usable_counts, other.usable_counts),
            tie_limits=_merge_limits(state.tie_limits, limits),
        )
    )


def _select_offsets(
    state: SelectorState, usable: Candidates, keys: FloatArray, thread_count: int
) -> IndexArray:
    """Select among the `usable` rows. Sorted by key, they break ties as all the rows would."""
    options, summary, order = state.options, state.summary, np.argsort(keys)
    assert summary is not None
    if isinstance(options.method, Uniform) or len(order) <= options.k:
        return np.sort(order[: options.k])
    usable = usable.select_rows(order)
    numeric = dict(zip(summary.numeric_names, usable.values, strict=False))
    columns: dict[str, Column] = {}
    for name in summary.covariates:
        if name in numeric:
            columns[name] = NumericColumns(numeric[name])
        elif name in summary.levels and summary.is_encoded(name, usable.codes[name]):
            columns[name] = summary.make_factor_column(name, usable.codes[name])
    # IBOSS ignores a constant column, unless no column varies.
    columns[max(summary.covariates, key=len) + "'"] = NumericColumns(np.zeros(len(order)))
    subdata = select(
        DecodedReader(columns, summary.levels),
        options.k,
        method=replace(options.method, ties="first"),
        columns=list(columns),
        intercept=options.intercept,
        threads=thread_count,
        progress=False,
    )
    return np.sort(order[subdata.indices])


def select_candidates(state: SelectorState, thread_count: int) -> tuple[IndexArray, bool]:
    """Return the chosen offsets of a pruned state, and whether `select` would choose them too."""
    if (summary := state.summary) is None or not state.count_usable_rows():
        reason = f"all {state.row_count:,} have a missing value" if summary else "call update first"
        raise DataError(f"no row is usable: {reason}")
    candidates, ranking = state.candidates[0], state.options.ranking
    groups = candidates.group_rows(summary).items()
    offsets = np.sort(
        np.concatenate([rows for each, rows in groups if each.isdisjoint(summary.required_factors)])
    )
    usable = candidates if len(offsets) == len(candidates.keys) else candidates.select_rows(offsets)
    has_indicators = any(len(levels) > 1 for levels in summary.levels.values())
    if state.tie_limits is not None and not ranking.is_uniform and not has_indicators:
        keys = ranking.compute_keys(usable.positions)
        chosen = _select_offsets(state, usable, keys, thread_count)
        if are_tails_above_limits(usable.values, chosen, state.tie_limits):
            return offsets[chosen], True
    chosen = _select_offsets(state, usable, usable.keys, thread_count)
    return offsets[chosen], state.tie_limits is None
