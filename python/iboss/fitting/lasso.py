"""The lasso and the elastic net on fetched rows, with alpha by cross-validation."""

import math
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import ArgumentError
from iboss.base.linalg import multiply_vector
from iboss.base.resources import check_memory
from iboss.base.types import EMPTY_INDICES, FloatArray, IndexArray
from iboss.families import Family
from iboss.fitting.dispersion import ParameterSearch
from iboss.fitting.problem import RegressionSpec, make_centered_model
from iboss.fitting.sparse_lasso import (
    needs_sparse_solver,
    solve_sparse_lasso_path,
    standardize_sparse_rows,
)
from iboss.sources import DataSource, RowSample
from iboss.sources.source import make_constant_model

_PATH_LENGTH = 100
_MIN_L1_RATIO = 1e-3  # for the start of the path, since no ridge penalty zeroes the slopes
_NULL_ALPHA = 1e200  # zeroes every slope, and keeps the objective finite
_MAX_PARAMETER_STEPS = 50
_MAX_PARAMETER_ROUNDS = 6
_PARAMETER_TOLERANCE = 0.01


class Penalty(NamedTuple):
    """alpha (l1_ratio |b|_1 + (1 - l1_ratio) |b|^2 / 2). No alpha means cross-validation."""

    alpha: float | None
    l1_ratio: float
    fold_count: int
    folds: IndexArray | None = None  # of each row, in place of random ones


class LassoPath(NamedTuple):
    alphas: FloatArray  # (m,), descending
    params: FloatArray  # (m, p + 1): the intercept, and the slopes in the columns' own units
    cv_errors: FloatArray | None  # (m, folds)
    best_index: int
    has_converged: bool
    family: Family  # with the estimate of any free parameter


def _compute_inverse_scales(moments: _core.MomentScan, intercept: bool) -> FloatArray:
    # Without an intercept a constant column is estimable, and its magnitude is its scale.
    scales = np.sqrt(moments.variance[:-1])
    scales = np.where(scales > 0, scales, 0 if intercept else np.abs(moments.mean[:-1]))
    return np.divide(1, scales, out=np.zeros_like(scales), where=scales > 0)


def _make_alpha_grid(
    x: FloatArray, null_scores: FloatArray, weights: FloatArray, penalty: Penalty
) -> FloatArray:
    """Return a geometric grid down from the smallest alpha at which every slope is zero."""
    scores, last_alpha = weights * null_scores, penalty.alpha
    gradient = multiply_vector(x.T, scores) if isinstance(x, np.ndarray) else x.T @ scores
    max_alpha = float(np.abs(gradient).max() / weights.sum()) or 1.0
    max_alpha /= max(penalty.l1_ratio, _MIN_L1_RATIO)
    ratio = 1e-4 if x.shape[0] > x.shape[1] else 1e-2
    if last_alpha is None:
        return np.geomspace(max_alpha, ratio * max_alpha, _PATH_LENGTH)
    if last_alpha >= max_alpha:
        return np.array([min(last_alpha, _NULL_ALPHA)])
    step_count = math.ceil(
        _PATH_LENGTH * (math.log(last_alpha, ratio) - math.log(max_alpha, ratio))
    )
    return np.geomspace(max_alpha, last_alpha, min(step_count, _PATH_LENGTH) + 1)


def _assign_folds(sample: RowSample, fold_count: int, seed: int) -> IndexArray:
    if fold_count > sample.row_count:
        raise ArgumentError(
            f"cv must be at most the rows fitted (n_samples={sample.row_count}), got {fold_count:,}"
        )
    return np.argsort(np.argsort(_core.generate_uniforms(seed, sample.indices))) % fold_count


def check_lasso_memory(source: DataSource, k: int, family: Family, l1_ratio: float) -> None:
    row_count, column_count = source.limit_to_row_count(k), source.covariate_count
    if needs_sparse_solver(source.options.is_sparse, row_count * column_count, family, l1_ratio):
        return
    cell_count = (3 + source.thread_count) * row_count * column_count
    cell_count += source.thread_count * column_count * min(2 * row_count, column_count)
    check_memory(8 * cell_count, f"a lasso on {row_count:,} rows of {column_count:,} columns")


def solve_lasso(
    sample: RowSample, moments: _core.MomentScan, spec: RegressionSpec, penalty: Penalty, seed: int
) -> LassoPath:
    """Minimize half the weighted mean deviance plus the penalty on the slopes.

    The columns are divided by the standard deviations in `moments`. The core has the stopping rule.
    A free parameter of the family alternates with the path, until it changes by less than 1%.
    """
    if sample.has_prior_weights:
        offsets = np.flatnonzero(sample.total_weights)
        sample = sample.select_rows(offsets)
        if penalty.folds is not None:
            penalty = penalty._replace(
                folds=np.unique_inverse(penalty.folds[offsets]).inverse_indices
            )
    for _ in range(_MAX_PARAMETER_ROUNDS):
        path = _solve_path(sample, moments, spec, penalty, seed)
        if not spec.family.has_free_parameter:
            break
        family = _fit_parameter(sample, spec.family, path.params[path.best_index])
        values = family.kernel_spec.parameter, spec.family.kernel_spec.parameter
        if math.isclose(*values, rel_tol=_PARAMETER_TOLERANCE):
            break
        spec = spec._replace(family=family)
    return path


def _fit_parameter(sample: RowSample, family: Family, params: FloatArray) -> Family:
    """Return the family whose free parameter is most likely at the (p + 1,) `params`."""
    search, origin = ParameterSearch(sample, max_error=1e-3), np.zeros(sample.covariate_count)
    for _ in range(_MAX_PARAMETER_STEPS):
        value = search.propose_value(family, make_centered_model(family, params, origin))
        if value is None:
            break
        family = family.with_parameter(value)
    return family


def _solve_path(
    sample: RowSample, moments: _core.MomentScan, spec: RegressionSpec, penalty: Penalty, seed: int
) -> LassoPath:
    family, intercept = spec.family, spec.intercept
    scales, center = _compute_inverse_scales(moments, intercept), moments.mean[:-1] * intercept
    cell_count = math.prod(sample.values.x.shape)
    is_sparse = needs_sparse_solver(sample.table.is_sparse, cell_count, family, penalty.l1_ratio)
    if is_sparse:
        x, center = standardize_sparse_rows(sample, center, scales)
    else:
        x = sample.x - center
        x *= scales
    weights, thread_count = sample.total_weights, sample.thread_count
    offsets, y, _ = sample.compute_row_derivatives(make_constant_model(center))
    if family.is_quadratic:  # y is the response minus any offset
        loss = None
        null_scores = y - y[0] - np.average(y - y[0], weights=weights) if intercept else y
    else:
        y, kernel_spec = sample.y, family.observed_kernel_spec
        start = family.compute_null_intercept(np.average(y, weights=weights), 0.1 / len(y))
        start = intercept * (start - np.average(offsets, weights=weights))
        loss = _core.LassoLoss(kernel_spec, offsets, start)
        null_path = _core.solve_lasso_path(
            x[:, :1], y, weights, intercept, np.array([_NULL_ALPHA]), EMPTY_INDICES, 1, 1.0, loss
        )
        null_params = np.append(null_path.intercepts, np.zeros(len(center)))
        loss = _core.LassoLoss(kernel_spec, offsets, null_params[0])
        null_model = _core.Model(kernel_spec, center, null_params)
        null_scores = sample.compute_row_derivatives(null_model).score
    alphas = _make_alpha_grid(x, null_scores, weights, penalty)
    has_folds = penalty.alpha is None
    folds = penalty.folds if has_folds else EMPTY_INDICES
    if folds is None:
        folds = _assign_folds(sample, penalty.fold_count, seed)
    problem = x, y, weights, intercept, alphas, folds, thread_count
    path = (
        solve_sparse_lasso_path(*problem)
        if is_sparse
        else _core.solve_lasso_path(*problem, penalty.l1_ratio, loss)
    )
    alphas = alphas[: len(path.intercepts)]
    slopes = path.slopes.T * scales
    params = np.column_stack([path.intercepts - multiply_vector(slopes, center), slopes])
    family = family.with_parameter(family.kernel_spec.parameter)
    if not has_folds:
        return LassoPath(alphas, params, None, len(alphas) - 1, path.converged, family)
    best_index = int(path.errors.mean(axis=1).argmin())
    return LassoPath(alphas, params, path.errors, best_index, path.converged, family)


def find_most_correlated_columns(source: DataSource, count: int) -> list[int]:
    """Return the `count` columns most correlated with the response, in ascending order."""
    means = source.estimate_moments().mean
    scan = _core.DerivativeScan(make_constant_model(means[:-1], means[-1]))
    source.run_pass(scan)
    moments, gradient = source.get_moments(), scan.negative_gradient
    covariances = gradient[1:] - gradient[0] * (moments.mean[:-1] - means[:-1])
    strengths = np.abs(covariances) * _compute_inverse_scales(moments, True)
    return sorted(np.argsort(-strengths, kind="stable")[:count].tolist())
