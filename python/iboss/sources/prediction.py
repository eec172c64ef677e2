"""New data as a source, encoded with the schema of a fit."""

import contextlib
import functools
import math
import numbers
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from iboss import _core
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError
from iboss.base.resources import check_memory
from iboss.base.types import ColumnInput, FloatArray, MissingPolicyName, TableInput
from iboss.base.validation import check_choice, check_range
from iboss.families import Family
from iboss.families.multinomial import Multinomial, check_class_arguments
from iboss.schema.column_spec import NUMERIC_ROLES
from iboss.schema.encoders import IndicatorEncoder, Levels
from iboss.schema.model_schema import ModelSchema
from iboss.sources.chunked import ChunkedSource
from iboss.sources.chunks import Chunk, ChunkEncoder
from iboss.sources.factory import open_source, plan_direct_prediction
from iboss.sources.locator import CellLocator
from iboss.sources.predictor import Predictor
from iboss.sources.source import SourceOptions, resolve_missing_policy
from iboss.sources.unknown_levels import allow_unknown_levels, replace_unknown_levels
from iboss.tables import ColumnBatch, TableReader, append_column, open_table

type UnknownPolicyName = Literal["raise", "nan"]


class NewData(NamedTuple):
    """Data to predict, and the part of their offset that is the same in every row."""

    reader: TableReader
    schema: ModelSchema
    options: SourceOptions
    constant_offset: float
    masked_levels: Levels  # a row with any other level in these columns is predicted as NaN
    data_reader: TableReader  # without the columns that were passed as values


def open_new_data(
    schema: ModelSchema,
    data: TableInput | TableReader,
    context: ExecutionContext,
    missing: MissingPolicyName = "drop",
    offset: ColumnInput | None = None,
    exposure: ColumnInput | None = None,
    unknown: UnknownPolicyName = "raise",
) -> NewData:
    """Open `data` with the fit's covariates and offsets.

    `offset` and `exposure` replace the fit's columns: each is a number, a column's name or values.
    """
    masked_levels: Levels = {}
    if check_choice("unknown", unknown, ("raise", "nan")) == "nan":
        schema, masked_levels = allow_unknown_levels(schema)
    arguments = {"offset": offset, "exposure": exposure}
    if schema.classes:
        check_class_arguments(Multinomial(), **arguments)
    encoders = {}
    for argument, value in arguments.items():
        role = NUMERIC_ROLES[argument]
        if value is None and (encoder := schema.role_encoders.get(role)):
            if encoder.term_names[0] not in schema.column_names:
                raise ArgumentError(
                    f"{argument} must be given, since the fit received it as values"
                )
            encoders[role] = encoder
    schema = schema._replace(role_encoders=encoders)
    reader = data_reader = schema.match_columns(open_table(data, context.thread_count))
    constant_offset = 0.0
    for argument, value in arguments.items():
        if isinstance(value, numbers.Real):
            low = 0 if argument == "exposure" else -math.inf
            number = check_range(argument, value, low, math.inf, inclusive=False)
            constant_offset += math.log(number) if argument == "exposure" else number
        elif value is not None:
            if isinstance(value, str):
                name = reader.resolve_column(argument, value)
            else:
                reader, name = append_column(reader, argument, value)
            encoders[NUMERIC_ROLES[argument]] = IndicatorEncoder((name,))
    options = SourceOptions(context, resolve_missing_policy(missing))
    return NewData(reader, schema, options, constant_offset, masked_levels, data_reader)


class BatchPredictor:
    """Predicts the batches of `NewData.reader` that have the columns `required_columns`."""

    def __init__(self, new_data: NewData, predictor: Predictor) -> None:
        reader, schema, options, constant_offset, self._masked_levels, _ = new_data
        roles = schema.get_role_encoders()
        self._encoder = ChunkEncoder([schema.covariates], roles, None, options.missing)
        self._predictor = predictor.add_offset(constant_offset)
        self._thread_count = options.context.get_batch_thread_count(
            is_in_memory=reader.is_in_memory, is_distributed=reader.is_distributed
        )
        self.required_columns = self._encoder.required_columns

    def predict_batch(self, batch: ColumnBatch) -> FloatArray:
        """Return shape (n, *row_shape). Call it within `locate_invalid_cells`."""
        batch, has_unknown = replace_unknown_levels(batch, self._masked_levels)
        chunks = self._encoder.iter_chunks(batch, self._thread_count) if batch.row_count else ()
        parts = [self._predictor.predict_rows(each.table, self._thread_count) for each in chunks]
        values = _concatenate_parts(parts, self._predictor)
        values[has_unknown] = np.nan
        return values


@contextlib.contextmanager
def locate_invalid_cells(new_data: NewData) -> Iterator[None]:
    """Convert the core's error for a cell to one that names its file, row and column."""
    try:
        yield
    except _core.InvalidCellError as error:
        locator = CellLocator(
            new_data.schema.covariates.term_names, new_data.reader.format_location
        )
        raise locator.make_error(error) from None


def _concatenate_parts(parts: Sequence[FloatArray], predictor: Predictor) -> FloatArray:
    if len(parts) == 1:
        return parts[0]
    return np.concatenate([np.empty((0, *predictor.row_shape)), *parts])


@dataclass
class _PredictionAccumulator[Rows]:
    predict_rows: Callable[[Rows], FloatArray]
    parts: list[FloatArray] = field(default_factory=list)

    def add(self, rows: Rows) -> None:
        self.parts.append(self.predict_rows(rows))

    def merge(self, other: _PredictionAccumulator[Rows]) -> None:
        self.parts += other.parts


def _predict_chunk(predictor: Predictor, thread_count: int, chunk: Chunk) -> FloatArray:
    return predictor.predict_rows(chunk.table, thread_count)


def predict_all_rows(new_data: NewData, predictor: Predictor) -> FloatArray:
    """Return shape (n, *row_shape), in one pass."""
    reader, schema, options, constant_offset, masked_levels, data_reader = new_data
    row_count = reader.row_count or 0
    row_bytes = 64 if predictor.interval else 8 * max(predictor.class_count, 1)
    check_memory(row_bytes * row_count, f"predicting {row_count:,} rows")
    if masked_levels:
        batch_predictor = BatchPredictor(new_data, predictor)
        requests, progress = batch_predictor.required_columns, options.context.progress
        with locate_invalid_cells(new_data):
            accumulator = _PredictionAccumulator(batch_predictor.predict_batch)
            parts = reader.reduce(requests, accumulator, progress).parts
    else:
        source = open_source(reader, schema, options)
        plan_direct_prediction(source, data_reader)
        predict_chunk = functools.partial(
            _predict_chunk, predictor.add_offset(constant_offset), source.batch_thread_count
        )
        parts = source.reduce_chunks(_PredictionAccumulator(predict_chunk)).parts
    return _concatenate_parts(parts, predictor)


def predict_mean(
    schema: ModelSchema,
    data: TableInput,
    family: Family,
    params: FloatArray,
    threads: int | None,
    missing: MissingPolicyName = "drop",
    offset: ColumnInput | None = None,
    exposure: ColumnInput | None = None,
) -> FloatArray:
    """Return the (n,) mean responses of `data`, for (p + 1,) `params` with the intercept first."""
    new_data = open_new_data(schema, data, ExecutionContext(threads), missing, offset, exposure)
    return predict_all_rows(new_data, Predictor(family, params))


def open_fitted_data(schema: ModelSchema, data: TableInput, y: ColumnInput | None) -> ChunkedSource:
    """Return `data` with its response. `y` is needed only if the fit received it as values."""
    context, encoders = ExecutionContext(), {}
    for argument in ("offset", "exposure"):
        if encoder := schema.role_encoders.get(role := NUMERIC_ROLES[argument]):
            if encoder.term_names[0] not in schema.column_names:
                raise ArgumentError(f"the fit must have received {argument} as a column of data")
            encoders[role] = encoder
    schema = schema._replace(role_encoders=encoders)
    assert schema.response is not None
    reader = schema.match_columns(open_table(data, context.thread_count))
    name = schema.response.encoder.required_columns[0].name
    if name not in reader.column_names:
        if y is None or np.isscalar(y):
            raise ArgumentError("y must be given as values, as it was for the fit")
        reader = append_column(reader, name, y)[0]
    options = SourceOptions(context, _core.MissingPolicy.drop)
    return open_source(reader, schema, options, has_response=True)
