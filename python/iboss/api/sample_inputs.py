"""The inputs of `sample` and of the fit of its rows: earlier rounds, labels and predictions."""

import math

import numpy as np

from iboss import _core
from iboss.api.prepare import PreparedData, prepare_data
from iboss.base.context import ExecutionContext
from iboss.base.errors import DataError
from iboss.base.row_sets import is_member, subtract_indices
from iboss.base.types import ColumnInput, FloatArray, IndexArray
from iboss.families import GAUSSIAN, Family
from iboss.methods.method import SelectionRequest
from iboss.results import Subdata
from iboss.schema.column_spec import ColumnSpec, assign_roles
from iboss.schema.model_schema import ModelSchema, ResponseSchema
from iboss.schema.profile import profile_columns
from iboss.schema.response import ResponseOptions, infer_response
from iboss.sources import ChunkedSource, DataSource
from iboss.tables import ColumnType, TableReader, append_column, open_column


def get_probability_weights(subdata: Subdata, source: DataSource) -> FloatArray | None:
    """Return the weights under which `subdata` represents the pool, or None if there are none."""
    if subdata.weights is not None or subdata.method != "uniform":
        return subdata.weights
    drawn = subdata.new_indices if subdata.new_indices.size else subdata.indices
    available_count = subdata.n_rows - subdata.n_dropped - (len(subdata) - len(drawn))
    # A simple random sample has the smallest variates of all. A sheet does not record which of its
    # rows were kept, and those have larger ones.
    kept_rows = subtract_indices(subdata.indices, drawn)
    request = SelectionRequest(source, len(subdata), kept_rows, seed=subdata.seed)
    seed = request.with_salted_seed().derive_seed("uniform")
    max_rank = _core.generate_uniforms(seed, drawn).max() * available_count
    if subdata.seed is not None and max_rank > len(drawn) + 5 * math.sqrt(len(drawn)) + 10:
        return None
    return np.where(is_member(subdata.indices, drawn), available_count / len(drawn), 1)


def with_predictions(prepared: PreparedData, predictions: ColumnInput) -> PreparedData:
    """Return the data with `predictions` in the place of the response."""
    if isinstance(predictions, (str, int, np.integer)):
        reader, name = prepared.reader, prepared.reader.resolve_column("predictions", predictions)
    else:
        reader, name = append_column(prepared.reader, "predictions", predictions)
    if reader.get_column_type(name) != ColumnType.numeric:
        raise DataError(
            f"predictions must be numeric, such as probabilities of the event; {name!r} is not"
        )
    response = infer_response(reader, name, GAUSSIAN, ResponseOptions(), prepared.context)
    return prepared._replace(reader=reader, schema=prepared.schema._replace(response=response))


def check_predictions_complete(source: ChunkedSource, expected_source: ChunkedSource) -> None:
    """Raise if `source`, which has the predictions, has fewer usable rows than it should."""
    count = source.count_usable_rows()
    if count < source.count_rows() and count < (expected := expected_source.count_usable_rows()):
        raise DataError(
            f"predictions must have a value for every usable row, but {expected - count:,} of "
            f"{expected:,} have none"
        )


def split_response(
    column_spec: ColumnSpec, row_count: int | None, kept_count: int
) -> tuple[ColumnSpec, TableReader | None]:
    """Remove a response that is given as values from `column_spec`, and return it as a table."""
    y = column_spec.response
    if y is None or np.isscalar(y):
        return column_spec, None
    reader = open_column("y", y)
    if row_count is not None and (length := reader.count_rows()) not in (row_count, kept_count):
        raise DataError(
            f"y must have one value for each of the {row_count:,} rows of data or the "
            f"{kept_count:,} of keep, got {length:,}"
        )
    return column_spec._replace(response=None), reader


def read_labels(
    data_reader: TableReader,
    column_spec: ColumnSpec,
    family: Family,
    context: ExecutionContext,
    kept_rows: IndexArray,
    label_reader: TableReader | None,
) -> FloatArray | None:
    """Return the encoded label or NaN of each of `kept_rows`, or None if the labels do not vary.

    `label_reader` has a value for each row or each kept row. Without it, they are in the data.
    """
    reader, name, offsets = label_reader or data_reader, "y", kept_rows
    if label_reader is not None and label_reader.count_rows() != data_reader.count_rows():
        offsets = np.arange(len(kept_rows))
    roles = assign_roles(data_reader, column_spec)
    if label_reader is None and roles.formula_response is not None:
        response = prepare_data(data_reader, column_spec, family, context).schema.response
    elif label_reader is None and roles.response is None:
        return None
    else:
        name = name if label_reader is not None or roles.response is None else roles.response
        options = ResponseOptions(column_spec.weights is not None, column_spec.event)
        response = _infer_varying_response(reader, name, family, options, context)
    if response is None:
        return None
    schema = ModelSchema(response.encoder, True, reader.column_names, True, {}, response)
    labels = PreparedData(reader, schema, context.copy_for_subtask(), _core.MissingPolicy.drop)
    source = labels.open_source(has_response=True)
    y = source.fetch_rows(offsets).y
    if family.has_bounded_support or np.isinf(y).any():
        source.run_pass()  # raises for an invalid value
    return y


def _infer_varying_response(
    reader: TableReader,
    name: str,
    family: Family,
    options: ResponseOptions,
    context: ExecutionContext,
) -> ResponseSchema | None:
    try:
        return infer_response(reader, name, family, options, context)
    except DataError:
        # An early round may have no label yet, or none of a rare outcome.
        if len(profile_columns(reader, [name], None, context).get_levels(name)) > 1:
            raise
        return None
