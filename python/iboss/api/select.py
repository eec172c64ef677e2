"""`select`."""

import numpy as np
from numpy.typing import ArrayLike

from iboss.api.chosen_rows import add_fingerprint, resolve_chosen_rows
from iboss.api.distribution import prepare_distribution_data
from iboss.api.frequencies import hide_frequencies
from iboss.api.prepare import PreparedData, check_rows_usable, prepare_data
from iboss.api.selection import build_subdata, repair_selection, run_method
from iboss.api.small_matrix import select_from_small_matrix
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError
from iboss.base.row_sets import is_member
from iboss.base.types import (
    EMPTY_INDICES,
    ColumnInput,
    ColumnKeys,
    FloatArray,
    IndexArray,
    MissingPolicyName,
    RowsInput,
    Seed,
    TableInput,
)
from iboss.base.validation import check_choice, check_integer, resolve_seed
from iboss.families import Family, FamilyInput, resolve_family
from iboss.families.multinomial import check_class_arguments
from iboss.methods.allocation import ALLOCATIONS
from iboss.methods.distribution import DistributionMethod
from iboss.methods.iboss import IBOSS
from iboss.methods.method import Method, Selection, SelectionRequest
from iboss.methods.registry import resolve_method
from iboss.methods.uniform import Uniform, WeightedUniform
from iboss.results import Subdata
from iboss.schema.column_spec import ColumnSpec
from iboss.schema.model_schema import ModelSchema
from iboss.sources import DataSource
from iboss.sources.factory import plan_direct_pass
from iboss.sources.source import MAX_MAGNITUDE, warn_dropped_rows
from iboss.tables import Label, open_table, to_numeric_columns


def select(
    data: TableInput,
    k: int,
    *,
    method: str | Method = "iboss",
    y: ColumnInput | None = None,
    family: FamilyInput = "gaussian",
    coef: ArrayLike | None = None,
    by: ColumnInput | None = None,
    allocation: str = "equal",
    keep: RowsInput | TableInput | None = None,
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
) -> Subdata:
    """Choose the k most informative rows.

    Parameters
    ----------
    data : array, data frame, file or Dask collection
        An array of any layout and real dtype is read in place, and a 1-D array is one covariate.
        So are pandas, Polars and Arrow tables. A path, a pattern, a list of paths or `Files` is
        streamed.
    k : int
        The number of distinct rows to return, kept and pilot rows included. If there are no more
        usable rows than that, all are returned.
    method : str or Method
        A name from `iboss.methods.METHODS`, or an instance that holds options.
    y : array or column, optional
        The response, or the name or position of its column, which is then not a covariate. Only
        ``"hybrid"``, OSMAC and the pilots of GLM methods read it, and ``"energy"`` and
        ``"twinning"``, for which it is one more column.
    family : str or Family
        The model that the rows are for.
    coef : array, optional
        Coefficients, intercept first, to use in place of a pilot fit.
    by : column, list of columns, or array, optional
        Strata. k is divided among them, and what a small one cannot use goes to the others.
    allocation : {"equal", "proportional"}
        Whether the strata get equal numbers of rows, or numbers in proportion to their sizes. With
        weights, a stratum's size is its total weight.
    keep : array of int or bool, Subdata, or label sheet, optional
        Rows that must be in the result, such as those already measured. A weighted `Subdata` needs
        a random method, since no other can give valid weights.
    weights : array or column, optional
        Case weights, as scikit-learn's ``sample_weight``. With a binomial proportion as y, they are
        the numbers of trials.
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
    Subdata

    Examples
    --------
    >>> import iboss
    >>> X = iboss.datasets.covariates("normal", n=100_000, p=5, seed=0)
    >>> sub = iboss.select(X, k=100)
    >>> X[sub.indices].shape
    (100, 5)
    >>> iboss.select(X, k=100, method="optimal").certificate >= 0.995
    True
    """
    k = check_integer("k", k)
    allocation = check_choice("allocation", allocation, ALLOCATIONS)
    method, family = resolve_method(method), resolve_family(family)
    check_class_arguments(family, offset=offset, exposure=exposure, event=event)
    context = ExecutionContext(threads, progress)
    reader = open_table(data, context.thread_count)
    roles = (y, by, weights, freq_weights, offset, exposure)
    options = (*roles, coef, keep, event, columns, formula, min_frequency)
    is_plain = not [option for option in options if option is not None]
    if is_plain and type(method) is IBOSS and method.exclude and not method.needs_pilot(family):
        subdata = select_from_small_matrix(
            reader, k, method, intercept, missing, seed, context.thread_count
        )
        if subdata is not None:
            return subdata
    kept = None
    if keep is not None:
        reader, kept, _ = resolve_chosen_rows("keep", reader, keep, y, formula, 1)
        method = method if kept.weights is None else _require_weights(method, kept)
    fits_pilot = coef is None and method.needs_pilot(family)
    reads_response = method.reads_response or fits_pilot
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
        exposure=exposure,
        event=event,
        min_frequency=min_frequency,
    )
    if isinstance(method, DistributionMethod):
        prepared = prepare_distribution_data(reader, column_spec, context)
    else:
        prepared = prepare_data(reader, column_spec, family if reads_response else None, context)
    if y is not None or (formula is not None and formula.rpartition("~")[0].strip()):
        prepared = hide_frequencies(prepared, method)
    schema = prepared.schema
    source, response_source = _open_sources(prepared, method, family, reads_response)
    request = SelectionRequest(
        source,
        k,
        EMPTY_INDICES if kept is None else _check_kept_rows(kept.indices, source, k),
        schema.intercept,
        resolve_seed(seed, is_required=method.is_random or fits_pilot),
        family,
        response_source,
        None if coef is None else _check_coef(coef, source.covariate_count, schema, family),
        allocation=allocation,
    )
    if kept is None and not schema.strata and method.is_single_pass(request):
        plan_direct_pass(source, reader, k)
    request = request.with_salted_seed() if method.is_random else request
    selection, _ = repair_selection(run_method(method, request, schema), request)
    if kept is not None and kept.weights is not None:
        selection = _combine_weights(selection, kept, type(method) is WeightedUniform)
    subdata = add_fingerprint(build_subdata(selection, method, request, schema), prepared)
    warn_dropped_rows(subdata.n_dropped, source)
    return subdata


def _require_weights(method: Method, keep: Subdata) -> Method:
    if type(method) is Uniform:
        return WeightedUniform()
    if not method.is_weighted:
        raise ArgumentError(
            f"keep has weights (method {keep.method!r}), without which a fit on its rows can be "
            f"biased, and method {method.name!r} cannot give any; use iboss.sample(keep=...) or a "
            "weighted method"
        )
    return method


def _combine_weights(selection: Selection, keep: Subdata, is_uniform: bool) -> Selection:
    """Average the new weights with those of `keep`. Both estimate totals without bias.

    The mixing fraction must not depend on which rows were drawn. So it is 0 for unequal
    probabilities, unless no row was drawn.
    """
    assert selection.weights is not None
    assert keep.weights is not None
    is_kept, weights = is_member(selection.indices, keep.indices), selection.weights
    fraction = 1.0
    if not is_kept.all():
        fraction = is_uniform * min(float(is_kept.mean()), 1 - 1 / weights[~is_kept].min())
    weights = (1 - fraction) * weights
    offsets = np.searchsorted(keep.indices, selection.indices[is_kept])
    weights[is_kept] += fraction * keep.weights[offsets]
    return selection._replace(weights=weights)


def _open_sources(
    prepared: PreparedData, method: Method, family: Family, reads_response: bool
) -> tuple[DataSource, DataSource | None]:
    """Return the source to select from, and the source of the rows with a response."""
    response = prepared.schema.response
    if reads_response and response is None:
        required = "y" if method.reads_response else "y for a pilot fit, or coef"
        raise ArgumentError(f"method {method.name!r} with family {family.name!r} needs {required}")
    reads_all_rows = method.reads_response or isinstance(method, DistributionMethod)
    has_response = response is not None and (reads_all_rows or response.is_complete)
    source = prepared.open_source(
        has_response=has_response,
        for_selection=True,
        collect_moments=method.needs_moments(family),
        cache_candidates=method.fetches_rows or reads_response or method.needs_pilot(family),
    )
    if has_response or response is None:
        return source, source if has_response else None
    # The pilot needs a response, but the other rows can be selected without one.
    return source, prepared.with_missing_dropped().open_source(
        has_response=True, for_selection=True
    )


def _check_kept_rows(indices: IndexArray, source: DataSource, k: int) -> IndexArray:
    if len(indices) > k:
        raise ArgumentError(f"keep has {len(indices):,} rows, which count toward k, but k is {k:,}")
    check_rows_usable("keep", source.fetch_rows(indices))
    return indices


def _check_coef(
    coef: ArrayLike, covariate_count: int, schema: ModelSchema, family: Family
) -> FloatArray:
    """Return p + 1 coefficients for each linear predictor, with the intercept first."""
    values = to_numeric_columns("coef", coef).values.astype(np.float64)
    intercept, term_count = schema.intercept, covariate_count + schema.intercept
    predictor_count = len(schema.classes[1:]) or max(
        family.has_classes * values.size // term_count, 1
    )
    if values.shape != (term_count * predictor_count,):
        order = "the intercept and then a slope" if intercept else "a slope"
        raise ArgumentError(
            f"coef must have {term_count * predictor_count} values, {order} for each covariate, "
            f"got shape {values.shape}"
        )
    if (np.abs(values) > MAX_MAGNITUDE).any() or np.isnan(values).all():
        raise ArgumentError(f"coef must be finite and below {MAX_MAGNITUDE:g}, got {values}")
    # A fit reports NaN for a dependent column.
    blocks = np.nan_to_num(values).reshape(-1, term_count)
    return (blocks if intercept else np.pad(blocks, ((0, 0), (1, 0)))).ravel()
