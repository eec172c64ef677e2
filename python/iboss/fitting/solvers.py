"""Fits of any family on all rows or on a sample, and the repair of a degenerate sample."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from iboss.base.errors import ConvergenceError, DataError
from iboss.base.row_sets import is_member, merge_indices
from iboss.base.types import EMPTY_INDICES, FloatArray, IndexArray
from iboss.fitting.degeneracy import (
    find_rank_repair_rows,
    find_separation_violations,
    make_rank_error,
    make_separation_error,
    pick_separation_violations,
)
from iboss.fitting.least_squares import solve_least_squares
from iboss.fitting.newton import solve_newton, solve_ridge
from iboss.fitting.problem import (
    Estimate,
    RegressionSpec,
    Separation,
    SolverResult,
    get_params,
    make_centered_model,
)
from iboss.fitting.quantile import solve_quantile
from iboss.sources import DataSource, RowSample

_REPAIR_ROW_COUNT = 4
_CANDIDATE_COUNT = 2000
_MAX_REPAIR_ROUNDS = 50
_DROP_COLUMNS = "drop or merge such columns"

# From rows that must be included to a sample's indices and weights; None if they are too many.
type RowIncluder = Callable[[IndexArray], tuple[IndexArray, FloatArray | None] | None]


def solve_regression(source: DataSource, spec: RegressionSpec) -> SolverResult:
    if not spec.family.is_smooth:
        return solve_quantile(source, spec)
    solver = solve_least_squares if spec.family.is_quadratic else solve_newton
    return solver(source, spec)


def fit_all_rows(source: DataSource, spec: RegressionSpec) -> Estimate:
    result = solve_regression(source, spec)
    if isinstance(result, Separation):
        raise make_separation_error(result, source, "the data", _DROP_COLUMNS)
    return result


class _Degeneracy(NamedTuple):
    """The reason why a sample has no estimate although its source may, and rows to add to it."""

    error: DataError
    repair_rows: IndexArray
    candidates: RowSample | None = None  # that may repair a further separation without a pass


def _solve_sample(source: DataSource, spec: RegressionSpec, sample: RowSample) -> SolverResult:
    """Solve, and treat divergence as separation along the path of ever weaker ridge penalties."""
    try:
        return solve_regression(sample, spec)
    except ConvergenceError:
        if not spec.family.can_separate:
            raise
    weights = (
        np.ones(sample.row_count) if sample.sampling_weights is None else sample.sampling_weights
    )
    weights = weights / sample.total_weights.mean()
    start, end = (
        solve_ridge(sample.with_weights(scale * weights), spec, source.get_moments()).model
        for scale in (1e1, 1e3)
    )
    step = make_centered_model(spec.family, get_params(end) - get_params(start), end.center)
    return Separation(step)


def _diagnose_result(
    source: DataSource,
    spec: RegressionSpec,
    sample: RowSample,
    result: SolverResult,
    suggestion: str,
    candidates: RowSample | None = None,
) -> Estimate | _Degeneracy:
    subject = f"the {sample.row_count:,} chosen rows"
    if isinstance(result, Separation):
        error, direction = (
            make_separation_error(result, source, subject, suggestion),
            result.direction,
        )
        if candidates is not None:
            rows = pick_separation_violations(candidates, sample, direction, _REPAIR_ROW_COUNT)
            if rows.size:
                return _Degeneracy(error, rows, candidates)
        rows, _ = find_separation_violations(source, direction, _CANDIDATE_COUNT)
        repair_rows = rows[~is_member(rows, sample.indices)][:_REPAIR_ROW_COUNT]
        if not repair_rows.size:
            raise make_separation_error(result, source, "the data", _DROP_COLUMNS)
        return _Degeneracy(error, repair_rows, source.fetch_rows(rows))
    if dependent_columns := result.factor.dependent_columns:
        repair_rows, columns = find_rank_repair_rows(
            source, sample.indices, dependent_columns, spec.intercept, _REPAIR_ROW_COUNT
        )
        if columns:
            return _Degeneracy(make_rank_error(source, columns, subject, suggestion), repair_rows)
    return result


def fit_sample(
    source: DataSource, spec: RegressionSpec, sample: RowSample, has_response: bool
) -> Estimate:
    """Fit exactly these rows. `has_response` tells whether all of `source` has a response too."""
    suggestion = 'use a larger k, method="hybrid" or refine=True' if has_response else "add rows"
    solution = solve_regression(sample, spec)
    if isinstance(solution, Separation) and not has_response:
        subject = f"the {sample.row_count:,} chosen rows"
        raise make_separation_error(solution, source, subject, suggestion)
    result = _diagnose_result(source, spec, sample, solution, suggestion)
    if isinstance(result, _Degeneracy):
        raise result.error
    return result


def fit_with_repair(
    source: DataSource,
    spec: RegressionSpec,
    include_rows: RowIncluder,
    reserve_rows: IndexArray = EMPTY_INDICES,
) -> tuple[RowSample, Estimate]:
    """Fit a sample, and include more rows in it for as long as it is degenerate.

    A separation costs a pass only if neither `reserve_rows` nor an earlier pass's rows repair it.
    """
    repair_rows, candidates = EMPTY_INDICES, None
    for _ in range(_MAX_REPAIR_ROUNDS):
        if (selected := include_rows(repair_rows)) is None:
            break
        sample = source.fetch_rows(selected[0]).with_weights(selected[1])
        solution = _solve_sample(source, spec, sample)
        if isinstance(solution, Separation) and candidates is None and reserve_rows.size:
            candidates = source.fetch_rows(reserve_rows)
        result = _diagnose_result(source, spec, sample, solution, "use a larger k", candidates)
        if isinstance(result, Estimate):
            return sample, result
        repair_rows = merge_indices(repair_rows, result.repair_rows)
        candidates = result.candidates
    assert isinstance(result, _Degeneracy)
    if spec.family.can_separate:
        fit_all_rows(source, spec)  # raises if the full data are separated too
    raise result.error
