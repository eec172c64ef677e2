"""`sample`."""

import functools

import numpy as np

from iboss.api.chosen_rows import (
    add_fingerprint,
    check_row_count,
    resolve_chosen_rows,
    resolve_excluded_rows,
)
from iboss.api.label_recorder import LabelRecorder
from iboss.api.prepare import check_rows_usable, prepare_data
from iboss.api.sample_inputs import (
    check_predictions_complete,
    get_probability_weights,
    read_labels,
    split_response,
    with_predictions,
)
from iboss.api.selection import build_subdata
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError, DataError
from iboss.base.row_sets import subtract_indices
from iboss.base.types import (
    EMPTY_INDICES,
    ColumnInput,
    ColumnKeys,
    IndexArray,
    MissingPolicyName,
    RowsInput,
    Seed,
    TableInput,
)
from iboss.base.validation import check_integer, check_row_indices, resolve_seed
from iboss.families import FamilyInput, resolve_family
from iboss.families.multinomial import check_class_arguments
from iboss.fitting.design_covariance import (
    EXCLUDED,
    EXCLUDED_ROW,
    STRATUM,
    UNSPREAD,
    compute_variance_factors,
)
from iboss.methods.method import SelectionRequest
from iboss.methods.spread import Pool, Spread
from iboss.methods.spread_draw import WeightedRows
from iboss.results import Subdata
from iboss.schema.column_spec import ColumnSpec, assign_roles
from iboss.sources import DataSource
from iboss.sources.source import warn_dropped_rows
from iboss.tables import Label, TableReader, open_table


def sample(
    data: TableInput,
    k: int,
    *,
    y: ColumnInput | None = None,
    family: FamilyInput = "gaussian",
    keep: Subdata | RowsInput | TableInput | None = None,
    exclude: RowsInput | TableInput | None = None,
    predictions: ColumnInput | None = None,
    by: ColumnInput | None = None,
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
    """Draw k rows to label, as a weighted sample whose fit is valid even if the model is wrong.

    Pass the result as ``subdata=`` to `fit`, or as ``keep=`` to a later round.

    Parameters
    ----------
    data : array, data frame, file or Dask collection
        The pool. An array of any layout and real dtype is read in place, and a 1-D array is one
        covariate. So are pandas, Polars and Arrow tables. A path, a pattern, a list of paths or
        `Files` is streamed.
    k : int
        The number of rows in the result, kept rows included. If there are no more usable rows than
        that, all are returned.
    y : array or column, optional
        The labels so far: one value for each row, which is NaN where there is no label, or one for
        each of `keep`, in its order. Only the labels of kept rows are used. A column of `data`
        that is named here is not a covariate.
    family : str or Family
        The model that the rows are for. The first round's rows do not depend on it.
    keep : Subdata, or array of int or bool, optional
        The rows of earlier rounds, which get new weights. Rows without sampling weights, such as
        bare indices or those of ``"iboss"``, represent only themselves.
    exclude : array of int or bool, optional
        Rows that cannot be labeled. The sample represents the others. A later round must exclude
        them too, and a row that is also in `keep` stays in the result, with a weight of 0.
    predictions : array or column, optional
        Any model's prediction of y for every row, on the scale of its mean. Good predictions
        shorten the intervals, and bad ones do not invalidate them.
    by : column, list of columns, or array, optional
        Strata. k is divided equally among them, and what a small one cannot use goes to the others.
        A later round must have the same strata.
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
        The model, such as ``"~ km * C(zone)"``. With `columns` as well, rows are chosen on those
        columns.
    min_frequency : int or float, optional
        Levels of a factor with fewer rows than this count, or this fraction of all rows, are pooled
        into one level named ``infrequent``.
    intercept : bool
        Whether the model has an intercept.
    missing : {"drop", "raise"}
        Whether a row with a missing covariate is left out, with a warning, or is an error.
    seed : int or numpy.random.Generator, optional
        Without one, a seed is drawn and recorded in the result.
    threads : int, optional
        The default follows ``OMP_NUM_THREADS``, threadpoolctl and the container's CPU quota.
    progress : bool, optional
        Whether a long pass shows a bar on standard error. By default it does on a terminal.

    Returns
    -------
    Subdata
        Its ``new_indices`` are the rows to label.

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.logistic("normal", n=100_000, p=3, seed=0)
    >>> first = iboss.sample(X, 300, seed=1)
    >>> second = iboss.sample(X, 1000, keep=first, y=y[first], family="binomial", seed=2)
    >>> len(second.new_indices)
    700
    >>> iboss.fit(X, y[second], subdata=second, family="binomial").n_used
    1000
    """
    k, family = check_integer("k", k), resolve_family(family)
    check_class_arguments(
        family, predictions=predictions, offset=offset, exposure=exposure, event=event
    )
    context = ExecutionContext(threads, progress)
    if keep is None:
        reader = open_table(data, context.thread_count)
    else:
        reader, keep, y = resolve_chosen_rows(
            "keep", data, keep, y, formula, context.thread_count, defers_row_count=True
        )
    kept_rows, excluded = _resolve_rows(reader, keep, exclude, k)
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
        predictions=predictions,
        min_frequency=min_frequency,
    )
    row_count = reader.row_count if keep is None else keep.n_rows
    column_spec, label_reader = split_response(column_spec, row_count, len(kept_rows))
    prepared = prepare_data(reader, column_spec, None, context)
    pool_data, recorder = prepared, None
    if predictions is not None:
        pool_data = with_predictions(prepared, predictions)
    may_record_labels = kept_rows.size and not reader.is_in_memory
    if may_record_labels and (name := assign_roles(reader, column_spec).response) is not None:
        recorder = LabelRecorder(pool_data.reader, name, kept_rows)
        pool_data = pool_data._replace(reader=recorder)
    source = pool_data.open_source(has_response=predictions is not None, for_selection=True)

    schema = prepared.schema
    seed = resolve_seed(seed, is_required=True)
    request = SelectionRequest(source, k, kept_rows, schema.intercept, seed, family)
    pool, labels = Pool(request, schema.strata is not None, excluded), None
    if keep is not None:
        check_row_count("keep", keep, reader)
    check_row_indices("exclude", excluded, reader.count_rows())
    if predictions is not None and source.count_usable_rows() < source.count_rows():
        check_predictions_complete(source, prepared.open_source(for_selection=True))
    if kept_rows.size:
        check_rows_usable("keep", pool.fetch_kept_rows())
        read = functools.partial(read_labels, reader, column_spec, family, context, kept_rows)
        try:
            labels = read(recorder.labels if recorder else label_reader)
        except DataError:
            if recorder is None:
                raise
            labels = read(None)  # from the whole column, so that the error names the row
    selection = pool.draw_round(
        _weight_kept_rows(keep, kept_rows, source),
        labels,
        has_predictions=predictions is not None,
        earlier_strata=None if keep is None else keep._design.get(STRATUM),
    )
    subdata = add_fingerprint(build_subdata(selection, Spread(), request, schema), prepared)
    warn_dropped_rows(subdata.n_dropped, source)
    return subdata


def _resolve_rows(
    reader: TableReader, keep: Subdata | None, exclude: RowsInput | TableInput | None, k: int
) -> tuple[IndexArray, IndexArray]:
    """Return the kept rows and the excluded rows, both ascending."""
    kept_rows = excluded = EMPTY_INDICES
    if keep is not None:
        kept_rows = check_row_indices("keep", keep, keep.n_rows)
    if len(kept_rows) > k:
        raise ArgumentError(
            f"keep has {len(kept_rows):,} rows, which count toward k, but k is {k:,}"
        )
    if exclude is not None:
        excluded = resolve_excluded_rows(reader, exclude)
        excluded = np.sort(excluded)
    design = keep._design if isinstance(keep, Subdata) else {}
    # The earlier rounds' share of the weight would be missing from rows that they excluded.
    if len(excluded) < (count := int(np.max(design.get(EXCLUDED, 0)))):
        raise ArgumentError(
            f"exclude must include the {count:,} rows that were excluded when keep was sampled, "
            f"got {len(excluded):,} rows"
        )
    earlier_rows = np.unique(design.get(EXCLUDED_ROW, EMPTY_INDICES)).astype(np.int64)
    if (omitted_rows := subtract_indices(earlier_rows, excluded)).size:
        raise ArgumentError(
            f"exclude must include the {count:,} rows that were excluded when keep was sampled, "
            f"but it lacks row {omitted_rows[0]}"
        )
    return kept_rows, excluded


def _weight_kept_rows(
    keep: Subdata | RowsInput | None, indices: IndexArray, source: DataSource
) -> WeightedRows:
    if isinstance(keep, Subdata) and (weights := get_probability_weights(keep, source)) is not None:
        unspread = keep._design.get(UNSPREAD, compute_variance_factors(weights))
        return WeightedRows(indices, weights, unspread)
    return WeightedRows(indices, np.ones(len(indices)), np.zeros(len(indices)))
