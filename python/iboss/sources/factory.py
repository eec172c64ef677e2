"""Construction of a source from a reader and a schema."""

import numpy as np

from iboss import _core
from iboss.base.resources import get_memory_limit
from iboss.schema.missing import MissingValueReport
from iboss.schema.model_schema import ModelSchema
from iboss.schema.sparse_encoder import SparseMatrixEncoder
from iboss.sources.chunked import ChunkedSource
from iboss.sources.chunks import Chunk, ChunkEncoder
from iboss.sources.locator import CellLocator
from iboss.sources.memory import MemorySource
from iboss.sources.source import DataSource, SourceOptions
from iboss.sources.streaming import StreamingSource
from iboss.tables import ColumnBatch, TableReader, open_table
from iboss.tables.sparse import find_sparse_reader
from iboss.tables.streams.base import OneShotReader

_MAX_ENCODED_BYTES = 2e9
_EMPTY_BATCH = ColumnBatch(0, 0, {})


def open_source(
    reader: TableReader,
    schema: ModelSchema,
    options: SourceOptions,
    *,
    has_response: bool = False,
    for_selection: bool = False,
) -> ChunkedSource:
    """Return the model's covariates as a source.

    With `for_selection`, the source has the covariates that rows are selected on and any strata,
    and its usable rows are those that the model can use too.
    """
    roles, labels = schema.get_role_encoders(), None
    if has_response and schema.response is not None:
        roles[_core.Role.response], labels = schema.response.encoder, schema.response.labels
    if roles:
        options = options._replace(roles=frozenset(roles))
    if schema.classes:
        options = options._replace(predictor_count=len(schema.classes) - 1)
    encoder = ChunkEncoder([schema.covariates], roles, labels, options.missing)
    if for_selection and schema.has_selection_encoder:
        candidates = (schema.selection_covariates, schema.covariates, schema.strata)
        encoders = [each for each in candidates if each is not None]
        encoder = encoder._replace(
            covariate_encoders=encoders,
            has_strata=schema.strata is not None,
            selected_columns=range(len(encoders[0].term_names)),
        )
    if matrix := find_sparse_reader(reader):
        views = [SparseMatrixEncoder.replace_encoder(x, matrix) for x in encoder.covariate_encoders]
        encoder = encoder._replace(covariate_encoders=views)
    if encoder.covariate_encoders[0].is_sparse and not schema.classes:
        options = options._replace(is_sparse=True)
    if schema.is_intercept_only and not encoder.required_columns:
        reader = open_table(np.broadcast_to(1.0, reader.count_rows()))  # only the rows matter
    source = (
        _view_whole_array(reader, encoder, options)
        or _encode_in_memory(reader, encoder, options)
        or StreamingSource(reader, encoder, options)
    )
    source.missing_report = MissingValueReport(reader, encoder.encoders, schema.default_columns)
    return source


def plan_direct_pass(source: DataSource, data_reader: TableReader, k: int) -> None:
    """If `data_reader` is a stream, read it without a spool in the next pass of `source`."""
    if isinstance(source, StreamingSource) and isinstance(data_reader, OneShotReader):
        source.plan_direct_pass(data_reader, k)


def plan_direct_prediction(source: DataSource, data_reader: TableReader) -> None:
    """Declare that `source` has one pass, which needs no other column and keeps no row."""
    if isinstance(source, StreamingSource):
        data_reader.limit_columns([name for name, _ in source.encoder.required_columns])
    plan_direct_pass(source, data_reader, 0)


def _view_whole_array(
    reader: TableReader, encoder: ChunkEncoder, options: SourceOptions
) -> MemorySource | None:
    """View all the columns of an array at once, which saves time on small and on wide ones."""
    if len(encoder.covariate_encoders) > 1 or (matrix := reader.get_numeric_matrix()) is None:
        return None
    names, columns = matrix
    if encoder.covariate_encoders[0].term_names is not names:
        return None
    batch = _EMPTY_BATCH
    if encoder.role_encoders:
        batch = next(reader.iter_batches(encoder._replace(covariate_encoders=()).required_columns))
    locator = CellLocator(names, reader.format_location, encoder.labels)
    return MemorySource([Chunk(encoder.make_table([columns], batch))], names, options, locator)


def _encode_in_memory(
    reader: TableReader, encoder: ChunkEncoder, options: SourceOptions
) -> MemorySource | None:
    """Encode a table in memory once, unless the encoded columns would take too much memory."""
    if not reader.is_in_memory:
        return None
    if encoder.bytes_per_row * reader.count_rows() > min(
        _MAX_ENCODED_BYTES, get_memory_limit() / 8
    ):
        return None
    full_encoder, names = encoder._replace(selected_columns=None), encoder.term_names
    chunks = [
        chunk
        for batch in reader.iter_batches(encoder.required_columns)
        for chunk in full_encoder.iter_chunks(batch, options.context.thread_count, is_resident=True)
    ]
    locator = CellLocator(names, reader.format_location, encoder.labels)
    source = MemorySource(chunks, names, options, locator)
    if encoder.selected_columns is None:
        return source
    return source.select_columns(encoder.selected_columns, options.collect_moments)
