"""Fetches the labelled rows of ``subdata=``, or of a label sheet that is given as the data."""

import numpy as np

from iboss import _core
from iboss.api.chosen_rows import resolve_chosen_rows
from iboss.api.fit_result import FitInput
from iboss.api.prepare import (
    PreparedData,
    check_rows_usable,
    claims_sampling_weights,
    prepare_data,
    prepare_fit_data,
)
from iboss.api.sheets import find_label_columns, make_sheet_subdata
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError, DataError
from iboss.base.types import ColumnInput, IndexArray, RowsInput, TableInput
from iboss.families import Family
from iboss.families.multinomial import check_class_arguments
from iboss.fitting.design_covariance import find_eligible_rows
from iboss.fitting.intercept import has_linear_intercept, make_residual_scan
from iboss.fitting.multinomial.rows import attach_classes
from iboss.fitting.problem import RegressionSpec
from iboss.fitting.whitening import check_matrix_size
from iboss.results import Subdata
from iboss.schema.column_spec import ColumnSpec
from iboss.schema.model_schema import ModelSchema
from iboss.schema.response import ResponseOptions, infer_response
from iboss.sources import ChunkedSource, RowSample
from iboss.tables import TableReader, is_dask_collection, open_column, open_table
from iboss.tables.sheets import COLUMN_PREFIX, WEIGHT_COLUMN
from iboss.tables.sheets.sheet import Sheet, check_has_labels, has_sheet_columns, read_sheet
from iboss.tables.sheets.views import RetypedSheet


def is_sheet_data(reader: TableReader, column_spec: ColumnSpec) -> bool:
    """Return whether the data are chosen rows, whose weights no argument has claimed."""
    return has_sheet_columns(reader) and not claims_sampling_weights(column_spec)


def align_labels(
    data: TableInput | TableReader,
    subdata: Subdata | RowsInput | TableInput | None,
    column_spec: ColumnSpec,
    family: Family,
    context: ExecutionContext,
) -> FitInput:
    """Fetch the subdata's rows that have a response. With no `subdata`, the data are a sheet."""
    if subdata is None:
        return _fetch_sheet(open_table(data, context.thread_count), column_spec, family, context)
    reader, subdata, y = resolve_chosen_rows(
        "subdata", data, subdata, column_spec.response, column_spec.formula, context.thread_count
    )
    if not len(subdata):
        raise DataError("subdata must have at least one row, got none")
    if WEIGHT_COLUMN in reader.column_names and is_sheet_data(reader, column_spec):
        raise ArgumentError(
            f"data is a weighted sample, with a column {WEIGHT_COLUMN}, so subdata cannot be given "
            "too; pass the pool as data, or the sample alone"
        )
    column_spec = column_spec._replace(response=y)
    label_reader = _open_subdata_labels(y, reader.count_rows(), len(subdata))
    if label_reader is None:
        prepared = prepare_fit_data(reader, column_spec, family, context)
        needs_scan = has_linear_intercept(RegressionSpec(family, prepared.schema.intercept))
        source, sample, is_fully_labeled, residual_scan = _fetch_with_response(
            prepared, subdata.indices, needs_scan and subdata.weights is None
        )
    else:
        prepared = prepare_data(reader, column_spec._replace(response=None), None, context)
        source, is_fully_labeled, residual_scan = prepared.open_source(), False, None
        check_matrix_size(source)
        sample = source.fetch_rows(subdata.indices)
        check_rows_usable("subdata", sample)
        options = ResponseOptions(column_spec.weights is not None, column_spec.event)
        prepared, sample = _attach_labels(prepared, sample, label_reader, family, options)
    fit_input = FitInput(prepared, RegressionSpec(family, prepared.schema.intercept), source)
    fit_input = fit_input._replace(residual_scan=residual_scan)
    return _add_labeled_rows(fit_input, subdata, sample, column_spec, is_fully_labeled)


def _add_labeled_rows(
    fit_input: FitInput,
    subdata: Subdata,
    sample: RowSample,
    column_spec: ColumnSpec,
    is_fully_labeled: bool,
) -> FitInput:
    is_eligible = find_eligible_rows(subdata.weights, subdata._design, len(subdata))
    is_labeled, is_unlabeled = is_eligible & ~np.isnan(sample.y), is_eligible & np.isnan(sample.y)
    if is_unlabeled.any() and (column_spec.missing == "raise" or not is_labeled.any()):
        row = subdata.indices[is_unlabeled][0]
        raise DataError(f"subdata has row {row}, where the response y is missing")
    return fit_input._replace(
        subdata=subdata,
        sample=sample.with_weights(subdata.weights).select_rows(np.flatnonzero(is_labeled)),
        unlabeled_count=None if is_fully_labeled else int(np.sum(is_unlabeled)),
    )


def _find_sheet_columns(sheet: Sheet, column_spec: ColumnSpec) -> tuple[list[str], dict[str, str]]:
    """Return the columns to expose, in the pool's order, and those left out, with the reasons.

    The default covariates are those of the pool, which the cells alone do not show: an id may have
    lost its leading zeros, and notes may have been added.
    """
    keys = [
        key
        for value in column_spec
        for key in (value if isinstance(value, (list, tuple)) else [value])
        if isinstance(key, (str, int)) and not isinstance(key, bool)
    ]
    names, metadata = list(sheet.reader.column_names), sheet.metadata
    if any(isinstance(key, int) for key in keys):  # positions refer to the saved columns
        return names, {}
    if column_spec.columns is not None or column_spec.formula is not None:
        return names, {}
    reasons = dict.fromkeys(sheet.added_columns, "not in the pool")
    if metadata is not None:
        reasons |= dict.fromkeys(metadata.label_columns, "labels") | dict(metadata.unused_columns)
        names = list(
            dict.fromkeys([*filter(sheet.cells.__contains__, metadata.pool_columns), *names])
        )
    unused = {name: reasons[name] for name in names if name in reasons and name not in keys}
    hidden = {*unused, *(name for name in names if name.startswith(COLUMN_PREFIX))} - set(keys)
    return [name for name in names if name not in hidden], unused


def _fetch_sheet(
    reader: TableReader, column_spec: ColumnSpec, family: Family, context: ExecutionContext
) -> FitInput:
    """Fetch the rows of a sheet as a subdata of its pool, whose other rows have no response."""
    paths = getattr(reader, "paths", ())
    label_columns = find_label_columns(column_spec.response, column_spec.formula)
    sheet = read_sheet(repr(str(paths[0])) if paths else "data", reader, label_columns)
    for name in label_columns:
        check_has_labels(sheet, name)
    names, unused = _find_sheet_columns(sheet, column_spec)
    prepared = prepare_fit_data(
        RetypedSheet(sheet.reader, names, {}), column_spec, family, context, is_sheet=True
    )
    schema = prepared.schema._replace(unused_columns={**prepared.schema.unused_columns, **unused})
    prepared = prepared._replace(schema=schema)
    source, sample, *_ = _fetch_with_response(prepared, sheet.offsets)
    if sheet.weights is not None and np.ptp(sheet.weights) > 0:
        ratios = sample.total_weights / np.maximum(sheet.weights, np.finfo(float).tiny)
        if np.allclose(ratios, 1):
            raise ArgumentError(f"weights repeats the column {WEIGHT_COLUMN}, which is always used")
    if sheet.metadata is None:  # the size of the pool is unknown
        sheet = sheet._replace(rows=np.arange(len(sheet.rows)))
    row_count = sheet.metadata.pool_row_count if sheet.metadata else len(sheet.rows)
    values = sample.values._replace(indices=sheet.rows)
    sample = RowSample(values, sample.covariate_names, sample.options, sample.locator)
    fit_input = FitInput(prepared, RegressionSpec(family, schema.intercept), source)
    subdata = make_sheet_subdata(sheet, row_count)
    return _add_labeled_rows(fit_input, subdata, sample, column_spec, is_fully_labeled=False)


def _open_subdata_labels(y: ColumnInput | None, row_count: int, k: int) -> TableReader | None:
    """Return y as a table if it has one value for each row of the subdata, and else None."""
    if y is None or np.isscalar(y) or is_dask_collection(y):
        return None
    reader = open_column("y", y)
    if (length := reader.count_rows()) not in (row_count, k):
        raise DataError(
            f"y must have one value for each of the {row_count:,} rows of data or the "
            f"{k:,} of subdata, got {length:,}"
        )
    return None if length == row_count else reader


def _fetch_with_response(
    prepared: PreparedData, indices: IndexArray, has_residual_scan: bool = False
) -> tuple[ChunkedSource, RowSample, bool, _core.UniformSampleScan | None]:
    """Return the source, the rows, whether every usable row has a response, and any scan."""
    source = prepared.with_missing_dropped().open_source(has_response=True, collect_moments=True)
    check_matrix_size(source)
    if (scan := make_residual_scan(source) if has_residual_scan else None) is not None:
        source.run_pass(scan)
    labeled_count = source.count_usable_rows()
    sample = source.fetch_rows(indices)
    check_rows_usable("subdata", sample, allow_missing_y=True)
    if labeled_count < source.count_rows():
        covariate_source = prepared.open_source(collect_moments=True)
        if labeled_count < covariate_source.count_usable_rows():
            return covariate_source, sample, False, None
    return source, sample, True, scan


def _attach_labels(
    prepared: PreparedData,
    sample: RowSample,
    label_reader: TableReader,
    family: Family,
    options: ResponseOptions,
) -> tuple[PreparedData, RowSample]:
    """Encode a response of one value for each row of `sample`, and add it to the schema."""
    context = prepared.context.copy_for_subtask()
    response = infer_response(label_reader, "y", family, options, context)
    schema = ModelSchema(response.encoder, True, ("y",), True, {}, response)
    labels = prepared._replace(reader=label_reader, schema=schema, context=context)
    source = labels.with_missing_dropped().open_source(has_response=True)
    source.run_pass()  # raises for an invalid value
    y = source.fetch_rows(np.arange(sample.row_count)).y
    schema = prepared.schema._replace(response=response)
    if response.classes:
        encoders = schema.get_role_encoders()
        offset, exposure = map(encoders.get, (_core.Role.offset, _core.Role.exposure))
        check_class_arguments(family, offset=offset, exposure=exposure)
        return prepared._replace(schema=schema), attach_classes(sample, y, len(response.classes))
    return prepared._replace(schema=schema), sample.with_response(y)
