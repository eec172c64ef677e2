"""The reader for a stream of record batches."""

import functools
import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from iboss.base.errors import DataError
from iboss.base.types import IndexArray
from iboss.tables.arrow import (
    ArrowBatch,
    ArrowTable,
    convert_arrow_array,
    describe_arrow_array,
    get_arrow_levels,
    read_pandas_metadata,
)
from iboss.tables.column_types import HEAD_ROW_COUNT, NUMERIC_DESCRIPTION, ColumnDescription
from iboss.tables.columns import Label
from iboss.tables.reader import ColumnBatch, ColumnRequest, NativeRows, has_rows_between
from iboss.tables.streams.base import OneShotReader
from iboss.tables.streams.batches import (
    RowConverter,
    StreamSchema,
    convert_to_array,
    convert_to_arrow,
    get_column_names,
)
from iboss.tables.streams.origin import RetainedRows, StreamReference
from iboss.tables.streams.spool import BatchSpool, CandidateStore, make_discarded_error

_MAX_HEAD_ROW_COUNT = 1 << 14  # of each first batch that stays readable after a direct pass


class BatchProducer(NamedTuple):
    """`start(names)` is called once, and yields (batch index, batch) pairs.

    If `column_names` are known beforehand, the batches have the columns `names`, or all for None.
    """

    start: Callable[[list[str] | None], Iterable[tuple[int, ArrowBatch]]]
    column_names: Sequence[str] | None = None
    convert_rows: RowConverter = convert_to_arrow
    numeric_names: Collection[str] = ()  # which can be described before the start


class _SpooledStream:
    """The position in a stream and its stored rows, which the copies of a reader share."""

    def __init__(self, producer: BatchProducer) -> None:
        self._producer, self.types = producer, StreamSchema()
        self.spool, self.head = BatchSpool(), list[ArrowBatch]()
        self.projection: list[str] | None = None
        self.store: CandidateStore | None = None
        self.row_count: int | None = None
        self.is_started = self._is_direct_pass_next = False
        self._next_row = 0

    @functools.cached_property
    def _batches(self) -> Iterator[ArrowBatch]:
        self.is_started = True
        return self.types.iter_checked_batches(self._producer.start(self.projection))

    def _read_batch(self) -> ArrowBatch | None:
        if self.row_count is not None:
            return None
        # After an exception, a generator would report the end of the stream.
        batches, self._batches = self._batches, _iter_after_failure()
        batch, self._batches = next(batches, None), batches
        if batch is None:
            if self.types.schema is None:
                raise DataError(
                    "data must have at least one batch, but the stream is empty or exhausted; "
                    "a stream can be read only once"
                )
            self.row_count = self._next_row
            return None
        if self._next_row < HEAD_ROW_COUNT:
            # A slice would keep the whole batch in memory.
            is_long = batch.num_rows > _MAX_HEAD_ROW_COUNT
            self.head.append(pa.concat_batches([batch[:_MAX_HEAD_ROW_COUNT]]) if is_long else batch)
        self._next_row += batch.num_rows
        return batch

    def spool_batch(self) -> bool:
        """Read one more batch into the spool. Return False at the end of the stream."""
        first_row = self._next_row
        if (batch := self._read_batch()) is not None:
            self.spool.append_batch(range(first_row, self._next_row), batch)
        return batch is not None

    def spool_rows(self, row_count: float) -> None:
        while self._next_row < row_count and self.spool_batch():
            pass

    def start_direct_pass(self) -> CandidateStore | None:
        self.spool_rows(HEAD_ROW_COUNT)
        if self.row_count is not None:
            return None
        self.store, self._is_direct_pass_next = CandidateStore(), True
        return self.store

    def _iter_direct_batches(self, store: CandidateStore) -> Iterator[tuple[int, ArrowBatch]]:
        # Only the generator refers to the spool, which is freed once it has been read.
        spooled, self.spool, first_row = self.spool.iter_all_batches(), BatchSpool(), 0
        for batch in itertools.chain(spooled, iter(self._read_batch, None)):
            store.add_batch(first_row, batch)
            yield first_row, batch
            first_row += batch.num_rows

    def iter_batches(self, rows: IndexArray | None) -> Iterator[tuple[int, ArrowBatch]]:
        """Yield (first row, batch) pairs that cover the sorted `rows`, or all rows."""
        if self.store and self._is_direct_pass_next:
            self._is_direct_pass_next = False
            yield from self._iter_direct_batches(self.store)
        elif self.store and not self.store.is_complete:
            first_rows = itertools.accumulate(map(len, self.head), initial=0)
            yield from zip(first_rows, self.head, strict=False)
            raise make_discarded_error()
        else:
            spool, index = self.store.spool if self.store else self.spool, 0
            while index < len(spool) or self.spool_batch():
                first_row, stop_row = spool.get_bounds(index)
                if has_rows_between(rows, first_row, stop_row):
                    yield first_row, spool.read_batch(index)
                index += 1

    def take_table(self, rows: IndexArray) -> ArrowTable:
        self.spool_rows(float("inf"))
        if self.store:
            return self.types.build_table(self.store.take_batches(rows))
        return self.types.build_table([batch for _, batch in self.spool.iter_selections(rows)])


def _iter_after_failure() -> Iterator[ArrowBatch]:
    return iter(_raise_after_failure, None)


def _raise_after_failure() -> None:
    raise DataError("the stream cannot be read further, since it raised an exception")


class StreamReader(OneShotReader):
    """Reads `producer`, which the user passed as `origin`."""

    def __init__(self, origin: object, producer: BatchProducer, thread_count: int) -> None:
        self._origin, self._convert_rows = StreamReference(origin), producer.convert_rows
        self._stream, self.thread_count = _SpooledStream(producer), thread_count
        self._numeric_names = producer.numeric_names
        self._can_project = producer.column_names is not None
        if producer.column_names is None:
            self._stream.spool_batch()
        self._stored_names = tuple(
            producer.column_names or get_column_names(self._stream.types.schema, self._convert_rows)
        )
        self.column_names = self._stored_names
        self.has_column_names = producer.convert_rows is not convert_to_array
        self.row_count = 0 if self._stream.row_count == 0 else None

    def limit_columns(self, names: Collection[str]) -> None:
        indices = sorted(map(self.get_column_index, set(names).intersection(self.column_names)))
        if self._can_project and indices and not self._stream.is_started:
            self._stream.projection = [self._stored_names[index] for index in indices]

    def _get_batch_index(self, index: int) -> int:
        projection = self._stream.projection
        return index if projection is None else projection.index(self._stored_names[index])

    def _get_field(self, index: int) -> Any:
        """Return a column's field, reading until a batch gives it a type other than null."""
        stream, index = self._stream, self._get_batch_index(index)
        stream.spool_rows(HEAD_ROW_COUNT)
        while stream.types.schema.field(index).type == pa.null() and stream.spool_batch():
            pass
        return stream.types.schema.field(index)

    def describe_column(self, index: int) -> ColumnDescription:
        if self._stored_names[index] in self._numeric_names:
            return NUMERIC_DESCRIPTION
        field, index = self._get_field(index), self._get_batch_index(index)
        heads = (batch.column(index)[:HEAD_ROW_COUNT] for batch in self._stream.head)
        chunks = [each.cast(field.type, safe=False) for each in heads]
        description = describe_arrow_array(pa.chunked_array(chunks, field.type))
        metadata = read_pandas_metadata(self._stream.types.schema)
        return metadata.update_description(field, description)

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        field, types = self._get_field(self.get_column_index(name)), self._stream.types
        if not pa.types.is_dictionary(field.type):
            return ()
        self.count_rows()  # a later batch may have more levels
        # As in pd.concat, categories that differ between batches have no declared order.
        is_from_pandas = field.name in (
            read_pandas_metadata(types.schema).categorical_names - types.varying_dictionaries
        )
        array = pa.DictionaryArray.from_arrays(
            pa.array([], pa.int64()), types.dictionaries[field.name], ordered=field.type.ordered
        )
        return get_arrow_levels(array, ordered_only, is_from_pandas=is_from_pandas)

    def count_rows(self) -> int:
        self._stream.spool_rows(float("inf"))
        self.row_count = self._stream.row_count
        return super().count_rows()

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        indices = {
            name: self._get_batch_index(index)
            for name, index in self._index_requests(requests).items()
        }
        for first_row, batch in self._stream.iter_batches(rows):
            stored = {name: convert_arrow_array(name, batch[j]) for name, j in indices.items()}
            columns = self._convert_columns(requests, stored, first_row)
            total = self._stream.row_count
            fraction_read = (first_row + batch.num_rows) / total if total else 0.0
            yield ColumnBatch(first_row, batch.num_rows, columns, fraction_read)
        self.row_count = self._stream.row_count

    def start_direct_pass(self) -> CandidateStore | None:
        return self._stream.start_direct_pass()

    def take_rows(self, rows: IndexArray) -> NativeRows:
        table = self._stream.take_table(rows)
        return self._convert_rows(table, rows[: table.num_rows])

    def retain_rows(self, rows: IndexArray) -> RetainedRows:
        table = self._stream.take_table(rows)
        return RetainedRows(self._origin, table, self._convert_rows)
