"""Readers for each library's kind of stream, and for a list of batches."""

import itertools
import re
import types
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
lazy import polars as pl

from iboss.base.types import IndexArray
from iboss.tables.arrow import ArrowBatch
from iboss.tables.arrow_table import ArrowTableReader
from iboss.tables.columns import Label
from iboss.tables.reader import NativeRows
from iboss.tables.streams.batches import (
    StreamSchema,
    convert_to_array,
    convert_to_polars,
    enumerate_batches,
    get_column_names,
    get_row_converter,
    iter_item_batches,
)
from iboss.tables.streams.origin import mark_consumed
from iboss.tables.streams.reader import BatchProducer

_BATCH_CELL_COUNT = 1 << 20
_MIN_BATCH_ROW_COUNT = 2048
_DUCKDB_NUMBER_PATTERN = re.compile(
    r"FLOAT|DOUBLE|DECIMAL\([\d, ]+\)|U?(INTEGER|(TINY|SMALL|BIG)INT)"
)


def compute_batch_row_count(column_count: int) -> int:
    return max(_BATCH_CELL_COUNT // max(column_count, 1), _MIN_BATCH_ROW_COUNT)


def make_duckdb_producer(relation: Any) -> BatchProducer:
    def start(names: list[str] | None) -> Iterable[tuple[int, ArrowBatch]]:
        query = relation
        if names is not None:
            query = relation.project(", ".join(map(_quote_identifier, names)))
        reader = query.to_arrow_reader(compute_batch_row_count(len(query.columns)))
        return enumerate_batches(reader, reader.schema)

    # DuckDB renames repeated names in its output, and compares them without regard to case.
    names = relation.columns
    if len(set(map(str.lower, names))) < len(names):
        return BatchProducer(start)
    types_by_name = zip(names, map(str, relation.types), strict=True)
    numeric_names = {
        name for name, dtype in types_by_name if _DUCKDB_NUMBER_PATTERN.fullmatch(dtype)
    }
    return BatchProducer(start, names, numeric_names=numeric_names)


def _quote_identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def make_polars_producer(frame: pl.LazyFrame) -> BatchProducer:
    schema = frame.collect_schema()
    all_names = schema.names()

    def start(names: list[str] | None) -> Iterable[tuple[int, ArrowBatch]]:
        query = frame if names is None else frame.select(pl.nth(list(map(all_names.index, names))))
        empty_frame = pl.DataFrame(schema=query.collect_schema())  # for a query without rows
        items = itertools.chain(query.collect_batches(), [empty_frame])
        return iter_item_batches(items, copy=False)

    numeric_names = {name for name, dtype in schema.items() if dtype.is_numeric()}
    return BatchProducer(start, all_names, convert_to_polars, numeric_names)


def make_arrow_producer(stream: Any) -> BatchProducer:
    """`stream` is a record batch reader, a scanner, a dataset, or has `__arrow_c_stream__`."""
    if isinstance(stream, pa.RecordBatchReader):
        mark_consumed(stream)
        batches = enumerate_batches(stream, stream.schema)
    elif type(stream).__module__.startswith("pyarrow._dataset"):
        schema = stream.projected_schema if hasattr(stream, "projected_schema") else stream.schema
        batches = enumerate_batches(stream.to_batches(), schema)
    else:
        # Without a batch, this cannot be distinguished from an exhausted stream.
        batches = enumerate(pa.RecordBatchReader.from_stream(stream))
    return BatchProducer(lambda _: batches)


def make_iterator_producer(items: Iterator[object]) -> BatchProducer:
    if isinstance(items, types.GeneratorType):  # other iterators may have a way to rewind
        mark_consumed(items)
    first_items = list(itertools.islice(items, 1))
    convert_rows = get_row_converter(first_items[0] if first_items else None)
    # Not a chain, which calls `iter(items)`, and so restarts some iterators.
    remaining = map(next, itertools.repeat(items))
    batches = iter_item_batches(itertools.chain(first_items, remaining), copy=True)
    return BatchProducer(lambda _: batches, None, convert_rows)


class BatchListReader(ArrowTableReader):
    """A list of frames or of 2-D arrays, as one table in memory."""

    def __init__(self, items: Sequence[object]) -> None:
        self._types, self._convert_rows = StreamSchema(), get_row_converter(items[0])
        batches = list(self._types.iter_checked_batches(iter_item_batches(items, copy=False)))
        super().__init__(self._types.build_table(batches))
        self.column_names = get_column_names(self._types.schema, self._convert_rows)
        self.has_column_names = self._convert_rows is not convert_to_array

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        is_varying = name in self._types.varying_dictionaries
        return super().get_declared_levels(name, ordered_only or is_varying)

    def take_rows(self, rows: IndexArray) -> NativeRows:
        return self._convert_rows(super().take_rows(rows), rows)
