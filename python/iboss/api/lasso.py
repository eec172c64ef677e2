"""`fit_lasso`."""

import functools
import math
import numbers

import numpy as np
from numpy.typing import ArrayLike, NDArray

from iboss.api.fit_result import format_unused_notes
from iboss.api.prepare import prepare_fit_data
from iboss.api.selection import (
    build_subdata,
    compute_default_k,
    fetch_selection,
    make_fit_request,
    open_selection_source,
    run_method,
)
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError, ConvergenceWarning, emit_warning
from iboss.base.types import (
    ColumnInput,
    ColumnKeys,
    FloatArray,
    IndexArray,
    MissingPolicyName,
    Seed,
    TableInput,
)
from iboss.base.validation import check_choice, check_integer, check_range
from iboss.families import FamilyInput, resolve_family
from iboss.families.multinomial import check_class_arguments
from iboss.fitting.intercept import compute_linear_intercept
from iboss.fitting.lasso import (
    Penalty,
    check_lasso_memory,
    find_most_correlated_columns,
    solve_lasso,
)
from iboss.methods.allocation import ALLOCATIONS
from iboss.methods.method import Method, SelectionRequest
from iboss.methods.registry import resolve_method
from iboss.results import LassoFit
from iboss.schema.column_spec import ColumnSpec
from iboss.sources import RowSample
from iboss.sources.source import warn_dropped_rows
from iboss.tables import Label

_PILOT_FOLD_COUNT = 5


def fit_lasso(
    data: TableInput,
    y: ColumnInput | None = None,
    k: int | None = None,
    *,
    method: str | Method = "hybrid",
    family: FamilyInput = "gaussian",
    screen: float | None = None,
    alpha: float | None = None,
    l1_ratio: float = 1.0,
    cv: int | ArrayLike = 10,
    by: ColumnInput | None = None,
    allocation: str = "equal",
    weights: ColumnInput | None = None,
    freq_weights: ColumnInput | None = None,
    offset: ColumnInput | None = None,
    exposure: ColumnInput | None = None,
    event: Label | None = None,
    columns: ColumnKeys | None = None,
    formula: str | None = None,
    min_frequency: float | None = None,
    intercept: bool = True,
    missing: MissingPolicyName = "drop",
    seed: Seed = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> LassoFit:
    """Choose k rows and fit a lasso or an elastic net. There may be more covariates than rows.

    Parameters
    ----------
    data : array, data frame, file or Dask collection
        An array of any layout and real dtype is read in place, and a 1-D array is one covariate.
        So are pandas, Polars and Arrow tables. A path, a pattern, a list of paths or `Files` is
        streamed.
    y : array or column
        The response, or the name or position of its column.
    k : int, optional
        The number of rows. The default is max(1000, 20 (p + 1)).
    method : str or Method
        A name from `iboss.methods.METHODS`, or an instance that holds options.
    family : str or Family
        As in `fit`. The loss is half the mean deviance.
    screen : float or int, optional
        Choose rows on only this fraction, or this number, of the columns: those most correlated
        with y. All columns are still fitted.
    alpha : float, optional
        The penalty, as in scikit-learn's ``ElasticNet``, on columns divided by their standard
        deviations over all rows. The default is the one with the least cross-validated error.
    l1_ratio : float
        From 0 to 1. The penalty is ``alpha (l1_ratio |b|_1 + (1 - l1_ratio) |b|^2 / 2)``.
    cv : int or array of int
        The number of random folds, or the fold of each row of `data`.
    by : column, list of columns, or array, optional
        Strata. k is divided equally among them, and what a small one cannot use goes to the others.
    allocation : {"equal", "proportional"}
        Whether the strata get equal numbers of rows, or numbers in proportion to their sizes. With
        weights, a stratum's size is its total weight.
    weights : array or column, optional
        Case weights, as scikit-learn's ``sample_weight``.
    freq_weights : array or column, optional
        Each row stands for that many identical rows.
    offset : array or column, optional
        Added to the linear predictor. A formula may also have ``offset(...)`` terms.
    exposure : array or column, optional
        Positive values whose logarithm is added to the linear predictor.
    event : str or number, optional
        The value of a binary response that counts as 1. The default is the greater.
    columns : sequence of str or int, optional
        The covariates, by name or position. The default is every column but the response, ids and
        dates. Text becomes indicator columns.
    formula : str, optional
        The model, such as ``"fare ~ km * C(zone)"``. With `columns` as well, rows are chosen on
        those columns, and the formula is what is fitted.
    min_frequency : int or float, optional
        Levels of a factor with fewer rows than this count, or this fraction of all rows, are pooled
        into one level named ``infrequent``.
    intercept : bool
        Whether the model has an intercept.
    missing : {"drop", "raise"}
        Whether a row with a NaN, null or masked value is left out, with a warning, or is an error.
    seed : int or numpy.random.Generator, optional
        Without one, a random method draws a seed and records it in the result.
    threads : int, optional
        The default follows ``OMP_NUM_THREADS``, threadpoolctl and the container's CPU quota.
    progress : bool, optional
        Whether a long pass shows a bar on standard error. By default it does on a terminal.

    Returns
    -------
    LassoFit

    Examples
    --------
    >>> import iboss
    >>> X, _ = iboss.datasets.linear("independent-t2", n=50_000, p=40, seed=0)
    >>> iboss.fit_lasso(X, X[:, 3] - X[:, 7], k=400, method="iboss").coef.nonzero()
    (array([3, 7]),)
    """
    method, row_folds = resolve_method(method), np.asarray(cv) if np.ndim(cv) else None
    fold_count = check_integer("cv", cv, 2) if row_folds is None else 0
    allocation = check_choice("allocation", allocation, ALLOCATIONS)
    family = resolve_family(family)
    if not family.is_smooth:
        raise ArgumentError(f"fit_lasso needs a smooth loss, got family {family.name!r}")
    check_class_arguments(family, fit_lasso=True)
    l1_ratio = check_range("l1_ratio", l1_ratio, 0, 1, inclusive=True)
    if alpha is not None:
        alpha = check_range("alpha", alpha, 0, math.inf, inclusive=False)
    column_spec = ColumnSpec(
        y,
        columns,
        formula,
        by,
        intercept,
        missing,
        weights=weights,
        freq_weights=freq_weights,
        offset=offset,
        min_frequency=min_frequency,
        exposure=exposure,
        event=event,
    )
    prepared = prepare_fit_data(data, column_spec, family, ExecutionContext(threads, progress))
    if prepared.schema.is_intercept_only:
        raise ArgumentError(f"a lasso needs at least one covariate, got formula {formula!r}")
    schema, source = prepared.schema, prepared.open_source(has_response=True, collect_moments=True)
    notes = format_unused_notes(schema)
    k = compute_default_k(source.covariate_count) if k is None else check_integer("k", k)
    check_lasso_memory(source, k, family, l1_ratio)
    selection_source = open_selection_source(
        prepared, source, method, family, collect_moments=screen is not None
    )
    screened_count = _count_screened_columns(screen, selection_source.covariate_count)
    if screened_count < selection_source.covariate_count:
        screened = find_most_correlated_columns(selection_source, max(screened_count, 1))
        selection_source = selection_source.select_columns(screened, method.needs_moments(family))
        notes.append(f"Rows were chosen on the {len(screened):,} columns most correlated with y.")
    request = make_fit_request(schema, selection_source, k, method, family, seed)
    request = request._replace(
        fit_pilot=functools.partial(_fit_pilot, request, l1_ratio), allocation=allocation
    )
    selection = run_method(method, request, schema)

    moments = source.get_moments()
    sample, fold_seed = fetch_selection(source, selection), request.derive_seed("folds")
    folds = None if row_folds is None else _select_folds(row_folds, sample, source.count_rows())
    penalty = Penalty(alpha, l1_ratio, fold_count, folds)
    path = solve_lasso(sample, moments, request.spec, penalty, fold_seed)
    fitted_intercept, coef = path.params[path.best_index, 0], path.params[path.best_index, 1:]
    if schema.intercept and selection.weights is None and family.is_quadratic:
        fitted_intercept = compute_linear_intercept(source, coef)
    warn_dropped_rows(source.count_rows() - source.count_usable_rows(), source)
    if not path.has_converged:
        notes.append("Coordinate descent stopped short of its tolerance on part of the path.")
        emit_warning(notes[-1], ConvergenceWarning)
    errors = path.cv_errors
    return LassoFit(
        coef=coef,
        intercept=float(fitted_intercept),
        alpha=float(path.alphas[path.best_index]),
        names=tuple(source.covariate_names),
        alphas=path.alphas,
        coef_path=path.params[:, 1:],
        cv_error=None if errors is None else errors.mean(axis=1),
        cv_stderr=None if errors is None else errors.std(axis=1, ddof=1) / errors.shape[1] ** 0.5,
        subdata=build_subdata(selection, method, request, schema),
        notes=(*path.family.format_notes(), *notes),
        l1_ratio=l1_ratio,
        _family=path.family,
        _schema=schema._replace(selection_covariates=None, strata=None),
    )


def _select_folds(row_folds: NDArray[np.generic], sample: RowSample, row_count: int) -> IndexArray:
    """Return the folds of the sample's rows, numbered from 0."""
    if row_folds.shape != (row_count,) or row_folds.dtype.kind not in "iu":
        raise ArgumentError(
            f"cv must be a number of folds, or an integer for each of the {row_count:,} rows, "
            f"got {row_folds.dtype} values of shape {row_folds.shape}"
        )
    labels, folds = np.unique(row_folds[sample.indices], return_inverse=True)
    if len(labels) < 2:
        raise ArgumentError(f"cv must put the chosen rows in at least 2 folds, got {len(labels)}")
    return np.asarray(folds, np.int64)


def _count_screened_columns(screen: float | None, column_count: int) -> int:
    if screen is None or (isinstance(screen, float) and screen == 1):
        return column_count
    if isinstance(screen, numbers.Integral):
        return min(check_integer("screen", screen), column_count)
    fraction = check_range("screen, if not a count,", screen, 0, 1, inclusive=False)
    return math.ceil(fraction * column_count - 1e-9)


def _fit_pilot(request: SelectionRequest, l1_ratio: float, pilot: RowSample) -> FloatArray:
    # With too few rows for cross-validation, only the intercept is fitted.
    alpha = None if pilot.row_count >= _PILOT_FOLD_COUNT else math.inf
    moments, seed = request.source.get_moments(), request.derive_seed("folds")
    penalty = Penalty(alpha, l1_ratio, _PILOT_FOLD_COUNT)
    path = solve_lasso(pilot, moments, request.spec, penalty, seed)
    params: FloatArray = path.params[path.best_index]
    return params
