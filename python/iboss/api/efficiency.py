"""`efficiency`."""

import math

import numpy as np

from iboss import _core
from iboss.api.prepare import check_rows_usable, prepare_data
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError
from iboss.base.types import (
    ColumnInput,
    ColumnKey,
    ColumnKeys,
    MissingPolicyName,
    RowsInput,
    TableInput,
)
from iboss.base.validation import check_row_indices
from iboss.fitting.objective import evaluate_objective
from iboss.fitting.whitening import InformationFactor, get_center
from iboss.methods.design_search import DesignSearch
from iboss.methods.method import SelectionRequest
from iboss.methods.pilot import make_linear_model
from iboss.results import Efficiency
from iboss.schema.column_spec import ColumnSpec
from iboss.sources.source import make_constant_model, warn_dropped_rows

BOUND_TOLERANCE = 0.001


def efficiency(
    data: TableInput,
    rows: RowsInput,
    *,
    y: ColumnKey | None = None,
    weights: ColumnInput | None = None,
    freq_weights: ColumnInput | None = None,
    offset: ColumnInput | None = None,
    columns: ColumnKeys | None = None,
    formula: str | None = None,
    min_frequency: float | None = None,
    intercept: bool = True,
    missing: MissingPolicyName = "drop",
    threads: int | None = None,
    progress: bool | None = None,
) -> Efficiency:
    """Measure how informative some rows are for a linear model, whoever chose them.

    Parameters
    ----------
    data : array, data frame, file or Dask collection
        An array of any layout and real dtype is read in place, and a 1-D array is one covariate.
        So are pandas, Polars and Arrow tables. A path, a pattern, a list of paths or `Files` is
        streamed.
    y : column, optional
        The name or position of a response, which is then not a covariate.
    rows : Subdata, or array of int or bool
        Distinct rows of `data`. The sampling weights of a `Subdata` are not used.
    weights, freq_weights : array or column, optional
        Case weights and frequencies, which multiply each row's information.
    offset : array or column, optional
        An offset, which is then not a covariate. It does not change a linear model's information.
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
    threads : int, optional
        The default follows ``OMP_NUM_THREADS``, threadpoolctl and the container's CPU quota.
    progress : bool, optional
        Whether a long pass shows a bar on standard error. By default it does on a terminal.

    Returns
    -------
    Efficiency

    Examples
    --------
    >>> import iboss
    >>> X = iboss.datasets.covariates("normal", n=100_000, p=10, seed=0)
    >>> round(iboss.efficiency(X, iboss.select(X, k=100)).certified, 1)
    0.7
    """
    column_spec = ColumnSpec(
        y,
        columns,
        formula,
        None,
        intercept,
        missing,
        weights=weights,
        freq_weights=freq_weights,
        offset=offset,
        min_frequency=min_frequency,
    )
    prepared = prepare_data(data, column_spec, None, ExecutionContext(threads, progress))
    source, intercept = prepared.open_source(collect_moments=True), prepared.schema.intercept
    indices = check_row_indices("rows", rows, source.count_rows())
    if not (k := len(indices)):
        raise ArgumentError("rows must have at least one row, got none")
    sample = source.fetch_rows(indices)
    check_rows_usable("rows", sample)
    request = SelectionRequest(source, k, intercept=intercept).with_row_counter()
    search = DesignSearch(request, make_linear_model(request), "D")
    warn_dropped_rows(source.count_rows() - source.count_usable_rows(), source)

    if not (weight_sum := float(sample.total_weights.sum())):
        return Efficiency(-math.inf, 0.0, 0.0, 0.0, 0.0)
    model, rank = make_constant_model(get_center(sample, intercept)), search.factor.rank
    factor = evaluate_objective(
        sample, model, intercept, dependent_columns=search.factor.dependent_columns
    ).factor
    if factor.rank < rank or rank == 0:
        return Efficiency(-math.inf, 0.0, 0.0, 0.0, 0.0)
    certified = 1.0
    if k < request.count_candidate_rows():
        search.tighten_bound(BOUND_TOLERANCE)
        certified = search.compute_efficiency((factor.log_det - search.factor.log_det) / rank)
    elif source.has_prior_weights:  # the best k rows have all the information
        certified = min(math.exp((factor.log_det - search.factor.log_det) / rank), 1.0)
    with np.errstate(over="ignore"):
        generalized_variance = float(np.exp(factor.log_det - rank * math.log(weight_sum)))
    d, a = _compare_with_orthogonal_array(factor, source.get_moments(), intercept, weight_sum)
    return Efficiency(factor.log_det, generalized_variance, d, a, certified)


def _compare_with_orthogonal_array(
    factor: InformationFactor, moments: _core.MomentScan, intercept: bool, weight_sum: float
) -> tuple[float, float]:
    """Return the D- and A-efficiency for each unit of weight, on columns scaled to [-1, 1]."""
    low, high = moments.minimum[:-1], moments.maximum[:-1]
    half_range = (high - low) / 2 if intercept else np.maximum(-low, high)
    middle = np.append(1, (low + high) / 2 - factor.center)
    intercept_root = factor.whiten_vector(middle) if intercept else 0
    trace = np.sum(intercept_root**2) + np.sum((factor.matrix[:, 1:] * half_range) ** 2)
    log_det = factor.log_det - 2 * np.log(np.append(1, half_range)[factor.estimable_terms]).sum()
    return math.exp(log_det / factor.rank) / weight_sum, float(factor.rank / (weight_sum * trace))
