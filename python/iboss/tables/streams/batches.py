"""Converts the items of a stream to record batches, and checks that they form one table."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
lazy import polars as pl

from iboss.base.errors import ArgumentTypeError, DataError, format_list
from iboss.base.types import IndexArray
from iboss.tables.arrow import (
    ArrowArray,
    ArrowBatch,
    ArrowTable,
    read_pandas_metadata,
    replace_view_types,
)
from iboss.tables.columns import check_numeric, split_mask
from iboss.tables.pandas_conversion import convert_from_pandas, convert_to_pandas, has_named_index
from iboss.tables.reader import NativeRows, make_default_names

# Shorter batches are concatenated, since each has a fixed overhead.
_MIN_BATCH_CELL_COUNT = 1 << 18

type RowConverter = Callable[[ArrowTable, IndexArray], NativeRows]


def convert_to_arrow(table: ArrowTable, rows: IndexArray) -> NativeRows:
    return table


def convert_to_polars(table: ArrowTable, rows: IndexArray) -> NativeRows:
    return pl.from_arrow(table)


def convert_to_array(table: ArrowTable, rows: IndexArray) -> NativeRows:
    return np.column_stack([column.to_numpy() for column in table.columns])


def get_row_converter(item: object) -> RowConverter:
    """Return the conversion of rows to the container type of `item`, a batch of a stream."""
    if hasattr(type(item), "iloc"):
        return convert_to_pandas
    if type(item).__module__.startswith("polars."):
        return convert_to_polars
    return convert_to_array if isinstance(item, np.ndarray) and item.ndim == 2 else convert_to_arrow


def get_column_names(schema: Any, convert_rows: RowConverter) -> tuple[str, ...]:
    """The index levels of pandas frames are the last fields of `schema`, and are not columns."""
    is_pandas = convert_rows is convert_to_pandas
    level_count = len(read_pandas_metadata(schema).index_names) if is_pandas else 0
    return tuple(schema.names[: len(schema) - level_count])


def _convert_item(name: str, item: Any) -> ArrowTable:
    if isinstance(item, np.ndarray) and item.ndim == 2:
        values, mask = check_numeric(name, split_mask(name, item))
        values = values.astype(values.dtype.newbyteorder("="), copy=False)
        masks = itertools.repeat(None) if mask is None else mask.T
        arrays = [pa.array(each, mask=mask) for each, mask in zip(values.T, masks, strict=False)]
        return pa.table(arrays, list(make_default_names(len(arrays))))
    if isinstance(item, np.ndarray) and item.ndim == 1 and item.dtype.names:
        return pa.table({field: item[field] for field in item.dtype.names})
    if hasattr(type(item), "iloc") and item.ndim == 2:
        table = convert_from_pandas(item, preserve_index=has_named_index(item))
        # pandas gives a chunk without any value the type float64, whatever the other chunks hold.
        for index, column in enumerate(table.columns):
            if column.type == pa.float64() and column.null_count == len(column):
                table = table.set_column(index, table.field(index).name, pa.nulls(len(column)))
        return table
    if isinstance(item, Mapping):
        return pa.table({str(key): values for key, values in item.items()})
    if hasattr(item, "__arrow_c_stream__") or isinstance(item, pa.RecordBatch):
        return pa.table(item)
    actual = f"shape {item.shape}" if hasattr(item, "shape") else type(item).__name__
    raise ArgumentTypeError(
        f"{name} must be a data frame, an Arrow batch, a dict of columns or a 2-D array, "
        f"got {actual}"
    )


def enumerate_batches(
    batches: Iterable[ArrowBatch], schema: Any
) -> Iterator[tuple[int, ArrowBatch]]:
    """Yield (index, batch). Without any batch, yield an empty one, which provides `schema`."""
    index = -1
    for index, batch in enumerate(batches):
        yield index, batch
    if index < 0:
        yield 0, pa.RecordBatch.from_pylist([], schema)


def iter_item_batches(items: Iterable[object], *, copy: bool) -> Iterator[tuple[int, ArrowBatch]]:
    """Yield (item index, batch). `copy` is for a producer that may overwrite its buffers."""
    for index, item in enumerate(items):
        name = f"batch {index} of data"
        try:
            table = _convert_item(name, item)
        except ArgumentTypeError, DataError:
            raise
        except (pa.ArrowException, ValueError, TypeError) as error:
            raise DataError(f"cannot convert {name} to Arrow columns: {error}") from None
        for _, batch in enumerate_batches(table.to_batches(), table.schema):
            yield index, pa.concat_batches([batch]) if copy else batch


def _widen_field(name: str, field: Any, other: Any) -> Any:
    try:
        schemas = [pa.schema([replace_view_types(each)]) for each in (field, other)]
        return pa.unify_schemas(schemas, promote_options="permissive").field(0)
    except pa.ArrowException:
        raise DataError(
            f"column {field.name!r} has type {other.type} in {name}, "
            f"but {field.type} in the earlier batches"
        ) from None


class StreamSchema:
    """The widest types of the batches so far, and the dictionaries of their categorical columns."""

    def __init__(self) -> None:
        self.schema: Any = None
        self.dictionaries: dict[str, ArrowArray] = {}  # the longest of each column
        self.varying_dictionaries: set[str] = set()
        self._has_rows = False

    def _update_schema(self, index: int, batch: ArrowBatch) -> ArrowBatch:
        """Return `batch` with its columns in the order of the first batch."""
        if not self._has_rows:
            self.schema, self._has_rows = batch.schema, True
        if batch.schema.equals(self.schema):
            return batch
        name, names = f"batch {index} of data", self.schema.names
        if batch.schema.names != names:
            if sorted(batch.schema.names) != sorted(names) or len(set(names)) < len(names):
                mismatched = sorted(set(batch.schema.names) ^ set(names)) or names
                raise DataError(
                    f"{name} and the earlier batches must have the same columns, "
                    f"but they differ in {format_list(map(repr, mismatched))}"
                )
            batch = batch.select(names)
        fields = [
            field if field.equals(other) else _widen_field(name, field, other)
            for field, other in zip(self.schema, batch.schema, strict=True)
        ]
        self.schema = pa.schema(fields, self.schema.metadata)
        return batch

    def _update_dictionaries(self, batch: ArrowBatch) -> None:
        for index, dtype in enumerate(batch.schema.types):
            if isinstance(dtype, pa.DictionaryType):
                name, dictionary = batch.field(index).name, batch.column(index).dictionary
                longest: Any = self.dictionaries.setdefault(name, dictionary)
                if not longest.equals(dictionary):
                    self.varying_dictionaries.add(name)
                    self.dictionaries[name] = max(longest, dictionary, key=len)

    def _can_concatenate(self, first: ArrowBatch, second: ArrowBatch) -> bool:
        return first.schema.equals(second.schema) and all(
            first[name].dictionary.equals(second[name].dictionary)
            for name in self.varying_dictionaries
            if isinstance(first[name], pa.DictionaryArray)
        )

    def iter_checked_batches(
        self, batches: Iterable[tuple[int, ArrowBatch]]
    ) -> Iterator[ArrowBatch]:
        """Yield the non-empty `batches`, with short ones concatenated."""
        group: list[ArrowBatch] = []
        cell_count = 0
        for index, unchecked in batches:
            if not unchecked.num_rows:
                self.schema = unchecked.schema if self.schema is None else self.schema
                continue
            batch = self._update_schema(index, unchecked)
            self._update_dictionaries(batch)
            size = batch.num_rows * batch.num_columns
            is_long = size >= _MIN_BATCH_CELL_COUNT
            if group and (is_long or not self._can_concatenate(group[0], batch)):
                yield pa.concat_batches(group)
                group, cell_count = [], 0
            group.append(batch)
            if (cell_count := cell_count + size) >= _MIN_BATCH_CELL_COUNT:
                yield batch if is_long else pa.concat_batches(group)
                group, cell_count = [], 0
        if group:
            yield pa.concat_batches(group)

    def build_table(self, batches: Sequence[ArrowBatch]) -> ArrowTable:
        """Return `batches` as one table of the widest types."""
        schema = pa.schema(map(replace_view_types, self.schema), self.schema.metadata)
        # Not a safe cast, which refuses the integers above 2**53 that float64 has to round.
        cast = [
            each if each.schema.equals(schema) else each.cast(schema, safe=False)
            for each in batches
        ]
        return pa.Table.from_batches(cast, schema)
