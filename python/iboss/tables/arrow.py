"""Conversion and row selection for Arrow data, in memory or decoded from a file."""

import contextlib
import itertools
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
lazy import pyarrow.compute as pc

from iboss.base.errors import DataError
from iboss.base.types import IndexArray
from iboss.tables.column_types import HEAD_ROW_COUNT, ColumnDescription, StorageType
from iboss.tables.columns import (
    CategoricalColumn,
    Column,
    Label,
    NumericColumns,
    encode_categorical,
    to_label,
)

# pyarrow has no type annotations.
type ArrowType = Any
type ArrowField = Any
type ArrowArray = Any  # an Array or a ChunkedArray
type ArrowBatch = Any
type ArrowTable = Any

_STRING_TYPES = (pa.string(), pa.large_string(), pa.string_view())
_BINARY_TYPES = (pa.binary(), pa.large_binary(), pa.binary_view())
_LABEL_EXTENSION_NAMES = ("pandas.period", "pandas.interval", "arrow.uuid")
_NUMERIC_TYPE_PREDICATES = (
    pa.types.is_floating,
    pa.types.is_integer,
    pa.types.is_decimal,
    pa.types.is_null,
)


class PandasMetadata(NamedTuple):
    """What pandas records in a schema beyond the Arrow types."""

    index_names: list[object]
    categorical_names: set[str]
    ordered_names: set[str]

    def update_description(
        self, field: ArrowField, description: ColumnDescription
    ) -> ColumnDescription:
        if field.name in self.index_names:
            return description._replace(is_index=True)
        if field.name in self.categorical_names:  # Parquet decodes only text as a dictionary
            is_decoded = not pa.types.is_dictionary(field.type)
            return description._replace(
                storage_type=StorageType.dictionary,
                has_unknown_order=is_decoded and field.name in self.ordered_names,
            )
        return description


def read_pandas_metadata(schema: Any) -> PandasMetadata:
    metadata = schema.pandas_metadata or {}
    is_ordered = {
        column.get("field_name", column.get("name")): bool(
            (column.get("metadata") or {}).get("ordered")
        )
        for column in metadata.get("columns", ())
        if column.get("pandas_type") == "categorical"
    }
    ordered_names = set(filter(is_ordered.get, is_ordered))
    return PandasMetadata(list(metadata.get("index_columns", ())), set(is_ordered), ordered_names)


def _is_label_extension(dtype: ArrowType) -> bool:
    return getattr(dtype, "extension_name", None) in _LABEL_EXTENSION_NAMES


def get_storage_type(dtype: ArrowType) -> StorageType:
    if any(predicate(dtype) for predicate in _NUMERIC_TYPE_PREDICATES):
        return StorageType.numeric
    if pa.types.is_boolean(dtype):
        return StorageType.boolean
    if pa.types.is_dictionary(dtype):
        return StorageType.dictionary
    if dtype in _STRING_TYPES or dtype in _BINARY_TYPES or _is_label_extension(dtype):
        return StorageType.string
    if pa.types.is_run_end_encoded(dtype):
        return get_storage_type(dtype.value_type)
    if pa.types.is_duration(dtype):
        return StorageType.duration
    is_temporal = pa.types.is_temporal(dtype) and not pa.types.is_interval(dtype)
    return StorageType.temporal if is_temporal else StorageType.other


def _to_python_values(array: ArrowArray) -> list[object]:
    is_pandas_type = getattr(array.type, "extension_name", "").startswith("pandas.")
    return list(array.to_pandas() if is_pandas_type else array.to_pylist())


def describe_arrow_type(dtype: ArrowType) -> ColumnDescription:
    return ColumnDescription(get_storage_type(dtype), time_zone=getattr(dtype, "tz", None))


def describe_arrow_array(array: ArrowArray) -> ColumnDescription:
    """Describe a column from an array that starts at its first row."""
    description = describe_arrow_type(array.type)
    if description.storage_type is StorageType.string:
        head = array[:HEAD_ROW_COUNT]
        if head.null_count == len(head) and array.null_count < len(array):
            head = array.slice(pc.index(array.is_valid(), True).as_py(), HEAD_ROW_COUNT)
        return description._replace(head=_to_python_values(head))
    return description


def get_arrow_levels(
    array: ArrowArray, ordered_only: bool, *, is_from_pandas: bool
) -> list[Label | None]:
    """Return the declared levels. Only pandas gives an unordered dictionary a meaningful order."""
    if not pa.types.is_dictionary(array.type):
        return []
    if not array.type.ordered and (ordered_only or not is_from_pandas):
        return []
    chunks = array.chunks if isinstance(array, pa.ChunkedArray) else [array]
    longest = max((chunk.dictionary for chunk in chunks), key=len, default=pa.array([]))
    return list(map(to_label, _to_python_values(longest)))


def _combine_chunks(array: ArrowArray) -> ArrowArray:
    if array.num_chunks == 1:
        return array.chunk(0)
    if not array.num_chunks:
        return pa.nulls(0, array.type)
    if pa.types.is_dictionary(array.type) and array.type.index_type.bit_width < 32:
        # The union of the chunks' dictionaries may overflow their index type.
        array = array.cast(pa.dictionary(pa.int32(), array.type.value_type))
    return array.combine_chunks()


def _convert_decimals(array: ArrowArray) -> Column:
    strings = array.cast(pa.string())  # a direct cast does not round to the nearest float
    if array.type.scale == 0:
        with contextlib.suppress(pa.ArrowInvalid):
            return convert_arrow_array("", strings.cast(pa.int64()))
    return NumericColumns(strings.cast(pa.float64()).to_numpy(zero_copy_only=False))


def convert_arrow_array(name: str, array: ArrowArray) -> Column:
    """Return a column of shape (n,). One chunk of numbers without nulls is not copied."""
    if isinstance(array, pa.ChunkedArray):
        array = _combine_chunks(array)
    dtype = array.type
    if pa.types.is_floating(dtype):
        return NumericColumns(array.to_numpy(zero_copy_only=False))
    if pa.types.is_integer(dtype) or pa.types.is_boolean(dtype):
        if not array.null_count:
            return NumericColumns(array.to_numpy(zero_copy_only=False))
        values = array.fill_null(pa.scalar(0).cast(dtype)).to_numpy(zero_copy_only=False)
        return NumericColumns(values, array.is_null().to_numpy(zero_copy_only=False))
    if pa.types.is_timestamp(dtype) or pa.types.is_date(dtype) or pa.types.is_duration(dtype):
        return NumericColumns(array.to_numpy(zero_copy_only=False))
    if pa.types.is_decimal(dtype):
        return _convert_decimals(array)
    if pa.types.is_null(dtype):
        return NumericColumns(np.full(len(array), np.nan))
    if pa.types.is_run_end_encoded(dtype):
        return convert_arrow_array(name, pc.run_end_decode(array))
    if _is_label_extension(dtype):
        objects = np.fromiter(_to_python_values(array), object, len(array))
        return encode_categorical(NumericColumns(objects))
    try:
        array = array if pa.types.is_dictionary(dtype) else array.dictionary_encode()
    except pa.ArrowNotImplementedError:
        raise DataError(f"column {name!r} holds {dtype}: neither numbers nor text") from None
    indices = array.indices
    codes = (indices.cast(pa.int64()).fill_null(-1) if indices.null_count else indices).to_numpy()
    labels = [to_label(value) for value in _to_python_values(array.dictionary)]
    return CategoricalColumn(codes.astype(np.int64) if codes.dtype == np.uint64 else codes, labels)


def replace_view_types(field: ArrowField) -> ArrowField:
    dtype = field.type
    if pa.types.is_primitive(dtype):
        return field
    if pa.types.is_string_view(dtype):
        dtype = pa.large_string()
    elif pa.types.is_binary_view(dtype):
        dtype = pa.large_binary()
    elif pa.types.is_dictionary(dtype):
        value_type = replace_view_types(field.with_type(dtype.value_type)).type
        dtype = pa.dictionary(dtype.index_type, value_type, dtype.ordered)
    elif pa.types.is_struct(dtype):
        dtype = pa.struct(map(replace_view_types, dtype))
    elif pa.types.is_fixed_size_list(dtype):
        dtype = pa.list_(replace_view_types(dtype.value_field), dtype.list_size)
    elif pa.types.is_large_list(dtype):
        dtype = pa.large_list(replace_view_types(dtype.value_field))
    elif pa.types.is_list(dtype):
        dtype = pa.list_(replace_view_types(dtype.value_field))
    return field.with_type(dtype)


def _cast_to_schema(rows: ArrowTable | ArrowBatch, schema: Any) -> ArrowTable | ArrowBatch:
    return rows if rows.schema == schema else rows.cast(schema)


def take_without_views(batch: ArrowBatch, offsets: IndexArray) -> ArrowBatch:
    """pyarrow has no `take` kernel for the view types, which Polars writes."""
    schema = pa.schema(map(replace_view_types, batch.schema), batch.schema.metadata)
    return _cast_to_schema(batch, schema).take(offsets)


def gather_rows(batches: Iterable[tuple[int, ArrowBatch]], rows: IndexArray) -> ArrowTable:
    """Return those of the sorted `rows` that are in `batches`, pairs of first row and batch."""
    selected: list[ArrowBatch] = []
    for first_row, batch in batches:
        start, stop = np.searchsorted(rows, [first_row, first_row + batch.num_rows])
        if stop > start or not selected:  # an empty first batch provides the schema
            selected.append(take_without_views(batch, rows[start:stop] - first_row))
    return pa.Table.from_batches(selected) if selected else pa.table({})


def take_table_rows(table: ArrowTable, rows: IndexArray) -> ArrowTable:
    # Table.take first concatenates all chunks, which copies them and can overflow their offsets.
    batches = table.to_batches()
    first_rows = itertools.accumulate(map(len, batches), initial=0)
    return _cast_to_schema(gather_rows(zip(first_rows, batches, strict=False), rows), table.schema)


def take_batch_rows(batch: ArrowBatch, rows: IndexArray) -> ArrowBatch:
    return _cast_to_schema(take_without_views(batch, rows), batch.schema)


def to_arrow_table(rows: Any, column_names: Iterable[str]) -> ArrowTable:
    """Convert rows from a file: an Arrow table, a (k, p) array or a (k,) structured array."""
    if isinstance(rows, pa.Table):
        return rows
    columns = [rows[name] for name in rows.dtype.names] if rows.dtype.names else rows.T
    native_order = [column.astype(column.dtype.newbyteorder("=")) for column in columns]
    return pa.table(native_order, list(column_names))
