"""Separation and rank deficiency: tests for them, and rows that remove them from a sample.

A source is separated if there is a coefficient direction along which no row's loss increases, so
that no finite maximum likelihood estimate exists.
"""

import numpy as np

from iboss import _core
from iboss.base.errors import RankError, SeparationError, format_list
from iboss.base.row_sets import is_member, merge_indices
from iboss.base.types import EMPTY_INDICES, FloatArray, IndexArray
from iboss.fitting.objective import factor_information
from iboss.fitting.problem import Separation
from iboss.fitting.whitening import InformationFactor
from iboss.schema.pooling import POOLED_NAME
from iboss.sources import DataSource, RowSample
from iboss.sources.source import make_constant_model

# A violation below this fraction of the largest margin is rounding error.
_VIOLATION_TOLERANCE = 1e-10


def make_separation_error(
    separation: Separation, source: DataSource, subject: str, suggestion: str
) -> SeparationError:
    moments, coefficients = source.get_moments(), separation.direction.coefficients
    coefficients = np.abs(coefficients).reshape(-1, source.covariate_count + 1).max(axis=0)
    effects = np.abs(coefficients[1:]) * (moments.maximum - moments.minimum)[:-1]
    threshold = 1e-6 * max(effects.max(), abs(coefficients[0]))
    names = [
        repr(source.covariate_names[j]) for j in np.argsort(-effects) if effects[j] > threshold
    ]
    outcomes = "no row of some class" if source.options.predictor_count > 1 else "one outcome only"
    cause = f"by {format_list(names)}" if names else f"because they have {outcomes}"
    if any(name[:-1].endswith("]") for name in names):  # the indicators of levels
        is_pooled = any(f"{POOLED_NAME}]" in name for name in names)
        suggestion += f", or pool rare levels with {'a larger ' * is_pooled}min_frequency"
    return SeparationError(
        f"{subject} are separated {cause}: some outcomes are predicted perfectly, "
        f"so there is no finite estimate; {suggestion}"
    )


def make_rank_error(
    source: DataSource, columns: list[int], subject: str, suggestion: str
) -> RankError:
    names = format_list(repr(source.covariate_names[column]) for column in columns)
    return RankError(
        f"{subject} cannot determine the coefficient of {names}: each is constant there or depends "
        f"on earlier columns, which is not so in the full data; {suggestion}"
    )


def _make_violation_scan(direction: _core.Model, count: int, sign: float = 1) -> _core.RankingScan:
    model = _core.Model(direction.family, direction.center, sign * direction.coefficients)
    score = _core.Score(model, _core.RowFactor.separation_violation)
    return _core.RankingScan(score, EMPTY_INDICES, top_count=count)


def find_separation_violations(
    source: DataSource, direction: _core.Model, count: int
) -> tuple[IndexArray, float]:
    """Return up to `count` rows whose loss increases most along `direction`, and the max margin.

    A positive margin with no violating row proves that the source is separated. It takes one pass.
    """
    forward, backward = (
        _make_violation_scan(direction, count),
        _make_violation_scan(direction, 1, -1),
    )
    source.run_pass(forward, backward)
    max_margin = float(backward.get_top_rows()[1][0])
    rows, violations = forward.get_top_rows()
    return rows[violations > _VIOLATION_TOLERANCE * max_margin], max_margin


def pick_separation_violations(
    candidates: RowSample, sample: RowSample, direction: _core.Model, count: int
) -> IndexArray:
    """Return up to `count` fetched `candidates` that clearly violate the separation of `sample`."""
    factor = _core.RowFactor.separation_violation
    reverse = _core.Model(direction.family, direction.center, -direction.coefficients)
    max_margin = sample.compute_scores(_core.Score(reverse, factor)).max()
    violations = candidates.compute_scores(_core.Score(direction, factor))
    violations[is_member(candidates.indices, sample.indices)] = 0
    order = np.argsort(-violations, kind="stable")[:count]
    return candidates.indices[order[violations[order] > 1e-2 * max_margin]]


def _get_centered_column(sample: RowSample, factor: InformationFactor, column: int) -> FloatArray:
    return sample.project_rows(factor.center, np.eye(1, len(factor.center) + 1, 1 + column))[:, 0]


def _compute_null_direction(
    sample: RowSample, factor: InformationFactor, column: int
) -> FloatArray:
    """Return the (p + 1,) d for which z'd is the residual of `column` on the estimable terms."""
    model = make_constant_model(factor.center)
    scan, offsets = _core.DerivativeScan(model), sample.compute_row_derivatives(model).predictor
    sample.with_response(_get_centered_column(sample, factor, column) + offsets).run_pass(scan)
    direction = -factor.solve_system(scan.negative_gradient)
    direction[1 + column] = 1
    return direction


def find_rank_repair_rows(
    source: DataSource, rows: IndexArray, dependent_columns: list[int], intercept: bool, count: int
) -> tuple[IndexArray, list[int]]:
    """Find about `count` rows for each column that is dependent only within `rows`.

    Returns them, and the columns that they make estimable. Both are empty if every dependence
    holds throughout the source. It takes at most one pass beyond the source's moments.
    """
    moments = source.get_moments()
    is_constant = (moments.minimum == moments.maximum) & (intercept | (moments.maximum == 0))
    columns = [column for column in dependent_columns if not is_constant[column]]
    if not columns:
        return EMPTY_INDICES, []

    sample = source.fetch_rows(rows)
    factor = factor_information(sample, intercept)
    model = make_constant_model(factor.center)
    scans = {}
    for column in columns:
        direction = _compute_null_direction(sample, factor, column)
        score = _core.Score(model, _core.RowFactor.one, matrix=direction[None])
        scans[column] = _core.RankingScan(score, rows, top_count=count)
    source.run_pass(*scans.values())
    candidates = {}
    for column, scan in scans.items():
        top_rows, scores = scan.get_top_rows()
        # A residual far below the largest may be rounding error.
        candidates[column] = top_rows[scores > 1e-12 * scores.max(initial=0)]
    enlarged = source.fetch_rows(merge_indices(rows, *candidates.values()))
    still_dependent = factor_information(enlarged, intercept).dependent_columns
    estimable_columns = [column for column in columns if column not in still_dependent]
    return merge_indices(*(candidates[column] for column in estimable_columns)), estimable_columns
