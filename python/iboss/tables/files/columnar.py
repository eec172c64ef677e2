"""Readers for Parquet and Arrow IPC files."""

import base64
import contextlib
import functools
import importlib.util
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
lazy import pandas as pd
lazy import pyarrow.feather as feather

from iboss.base.errors import DataError
from iboss.base.types import IndexArray
from iboss.tables.arrow import (
    ArrowBatch,
    ArrowTable,
    PandasMetadata,
    convert_arrow_array,
    describe_arrow_array,
    describe_arrow_type,
    gather_rows,
    get_arrow_levels,
    get_storage_type,
    read_pandas_metadata,
)
from iboss.tables.column_types import HEAD_ROW_COUNT, ColumnDescription, StorageType, has_blank_head
from iboss.tables.columns import Label
from iboss.tables.files.options import Files
from iboss.tables.files.reader import FileReader, translate_read_errors
from iboss.tables.reader import ColumnBatch, ColumnRequest, RowConverter, has_rows_between

_BATCH_CELL_COUNT = 1 << 21
_MIN_BATCH_ROW_COUNT = 1024
# With no buffer a whole row group is held in memory, and a large buffer copies each page twice.
_BUFFER_BYTES = 1 << 15
_IPC_FILE_MAGIC = b"ARROW1"
_FEATHER_V1_MAGIC = b"FEA1"


def _register_pandas_types(schema: Any) -> bool:
    """Return whether `schema` must be read again, since it has periods or intervals of pandas."""
    if b"ARROW:extension:name" not in schema.serialize().to_pybytes():
        return False  # which is faster than iterating over the fields
    names = ((field.metadata or {}).get(b"ARROW:extension:name", b"") for field in schema)
    if not any(name.startswith(b"pandas.") for name in names):
        return False
    if not importlib.util.find_spec("pandas"):
        return False
    pa.array(pd.arrays.IntervalArray.from_breaks([0]))  # pandas registers its types on first use
    return True


class ColumnarReader(FileReader):
    _schema: Any

    def __init__(self, path: Path, options: Files, thread_count: int) -> None:
        super().__init__(path, options)
        self._use_threads = thread_count > 1

    @abstractmethod
    def _iter_record_batches(
        self, names: Sequence[str], rows: IndexArray | None, batch_row_count: int | None = None
    ) -> Iterator[tuple[int, ArrowBatch]]:
        """Yield (first row, record batch) pairs of the columns `names` that cover `rows`."""

    @functools.cached_property
    def _head(self) -> ArrowTable:
        """The first rows of all string and dictionary columns, decoded together."""
        names = [
            field.name
            for field in self._schema
            if get_storage_type(field.type) in (StorageType.string, StorageType.dictionary)
        ]
        batches = []
        with translate_read_errors(self.path):
            for first_row, batch in self._iter_record_batches(names, None, HEAD_ROW_COUNT):
                batches.append(batch)
                if first_row + batch.num_rows >= HEAD_ROW_COUNT:
                    break
        return pa.Table.from_batches(batches, None if batches else self._schema)

    @functools.cached_property
    def _pandas_metadata(self) -> PandasMetadata:
        return read_pandas_metadata(self._schema)

    def _read_levels(self, name: str, ordered_only: bool) -> list[Label | None]:
        is_from_pandas = name in self._pandas_metadata.categorical_names
        return get_arrow_levels(self._head[name], ordered_only, is_from_pandas=is_from_pandas)

    def _describe_strings(self, name: str) -> ColumnDescription:
        description = describe_arrow_array(self._head[name])
        if has_blank_head(description):
            with translate_read_errors(self.path):
                for _, batch in self._iter_record_batches([name], None):
                    if not has_blank_head(later := describe_arrow_array(batch.column(name))):
                        return later
        return description

    def describe_column(self, index: int) -> ColumnDescription:
        field = self._schema.field(index)
        description = describe_arrow_type(field.type)
        if description.storage_type is StorageType.string:
            description = self._describe_strings(field.name)
        elif description.storage_type is StorageType.dictionary:
            read_levels = functools.partial(self._read_levels, field.name)
            description = description._replace(read_levels=read_levels)
        return self._pandas_metadata.update_description(field, description)

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        names = list(self._index_requests(requests))
        for first_row, batch in self._iter_record_batches(names, rows):
            yield self._convert_batch(requests, first_row, batch)

    def _convert_batch(
        self, requests: Sequence[ColumnRequest], first_row: int, batch: ArrowBatch
    ) -> ColumnBatch:
        names = self._index_requests(requests)
        stored = {name: convert_arrow_array(name, batch.column(name)) for name in names}
        columns = self._convert_columns(requests, stored, first_row)
        fraction_read = (first_row + batch.num_rows) / max(self.count_rows(), 1)
        return ColumnBatch(first_row, batch.num_rows, columns, fraction_read)

    def iter_batches_with_rows(
        self, requests: Sequence[ColumnRequest], convert_rows: RowConverter
    ) -> Iterator[tuple[ColumnBatch, ArrowTable]]:
        for first_row, batch in self._iter_record_batches(self.column_names, None):
            rows = convert_rows(self, pa.Table.from_batches([batch]))
            yield self._convert_batch(requests, first_row, batch), rows

    def get_arrow_schemas(self) -> list[Any]:
        return [self._schema]

    def take_rows(self, rows: IndexArray) -> ArrowTable:
        return gather_rows(self._iter_record_batches(self.column_names, rows), rows)


def _open_parquet(stream: Any, metadata: Any = None) -> Any:
    """Unlike `pq.ParquetFile`, this does not index the columns in Python, which holds the GIL."""
    file = pq.ParquetReader()
    file.open(stream, metadata=metadata, arrow_extensions_enabled=True)
    return file


class ParquetReader(ColumnarReader):
    def __init__(self, path: Path, options: Files, thread_count: int) -> None:
        super().__init__(path, options, thread_count)
        with pa.OSFile(str(path)) as stream:
            file = _open_parquet(stream)
            self._metadata, self._schema = file.metadata, file.schema_arrow
            if _register_pandas_types(self._schema):
                self._schema = _open_parquet(stream).schema_arrow
        self.column_names, self.row_count = tuple(self._schema.names), self._metadata.num_rows

    def has_same_flat_schema(self, other: object) -> bool:
        """Return whether `read_columns` gives tables of both files that can be concatenated."""
        return (
            isinstance(other, ParquetReader)
            and self._schema.equals(other._schema)
            and other._metadata.num_columns == len(self._schema)
        )

    def read_columns(self, indices: Sequence[int]) -> ArrowTable:
        """Decode a small file, for which threads cost more than they save."""
        with pa.OSFile(str(self.path)) as stream:
            return _open_parquet(stream, self._metadata).read_all(indices, use_threads=False)

    @functools.cached_property
    def _stored_schema(self) -> Any:
        """The Arrow schema of the table that was written, or else the decoded one."""
        if encoded := (self._metadata.metadata or {}).get(b"ARROW:schema"):
            with translate_read_errors(self.path), contextlib.suppress(TypeError):
                schema = pa.ipc.read_schema(pa.py_buffer(base64.b64decode(encoded)))
                return schema if schema.names == self._schema.names else self._schema
        return self._schema

    def describe_column(self, index: int) -> ColumnDescription:
        description, dtype = super().describe_column(index), self._stored_schema.field(index).type
        is_decoded = not pa.types.is_dictionary(self._schema.field(index).type)
        if is_decoded and pa.types.is_dictionary(dtype):
            # The dictionary page of numbers is in order of first appearance, not of the levels.
            return description._replace(
                storage_type=StorageType.dictionary, has_unknown_order=dtype.ordered
            )
        # Without nested fields, the index of a field is that of its column.
        if self.row_count and self._metadata.num_columns == len(self._schema):
            statistics = self._metadata.row_group(0).column(index).statistics
            return description._replace(has_values=bool(statistics and statistics.has_min_max))
        return description

    def _iter_record_batches(
        self, names: Sequence[str], rows: IndexArray | None, batch_row_count: int | None = None
    ) -> Iterator[tuple[int, ArrowBatch]]:
        batch_size = (
            batch_row_count
            or self.options.batch_rows
            or max(_BATCH_CELL_COUNT // max(len(names), 1), _MIN_BATCH_ROW_COUNT)
        )
        with pa.OSFile(str(self.path)) as stream:
            file = pq.ParquetFile(
                stream, metadata=self._metadata, pre_buffer=False, buffer_size=_BUFFER_BYTES
            )
            for first_row, groups in self._find_row_group_runs(rows):
                for batch in file.iter_batches(batch_size, groups, list(names), self._use_threads):
                    yield first_row, batch
                    first_row += batch.num_rows

    def _find_row_group_runs(self, rows: IndexArray | None) -> list[tuple[int, list[int]]]:
        """Return (first row, group indices) for each run of adjacent row groups with `rows`."""
        runs: list[tuple[int, list[int]]] = []
        start = 0
        for group in range(self._metadata.num_row_groups):
            stop = start + self._metadata.row_group(group).num_rows
            if has_rows_between(rows, start, stop):
                if not runs or runs[-1][1][-1] != group - 1:
                    runs.append((start, []))
                runs[-1][1].append(group)
            start = stop
        return runs


class IpcReader(ColumnarReader):
    """The IPC file format (Feather) or the IPC stream format. Batches are the stored ones."""

    def __init__(self, path: Path, options: Files, thread_count: int) -> None:
        super().__init__(path, options, thread_count)
        with pa.OSFile(str(path)) as stream:
            magic = stream.read(len(_IPC_FILE_MAGIC))
            self._is_file_format = magic == _IPC_FILE_MAGIC
            # Version 1 of Feather is uncompressed, so its table is a view of the mapped file.
            is_v1 = magic.startswith(_FEATHER_V1_MAGIC)
            self._v1_table = feather.read_table(str(path), memory_map=True) if is_v1 else None
            self._schema = self._read_schema(stream)
            if _register_pandas_types(self._schema):
                self._schema = self._read_schema(stream)
            self.row_count = sum(batch.num_rows for batch in self._iter_stored_batches(stream, [0]))
        self.column_names = tuple(self._schema.names)

    def _read_schema(self, stream: Any) -> Any:
        return (self._open_ipc(stream, []) if self._v1_table is None else self._v1_table).schema

    def _open_ipc(self, stream: Any, field_indices: list[int]) -> Any:
        """An empty `field_indices` selects every field."""
        options = pa.ipc.IpcReadOptions(
            included_fields=field_indices, use_threads=self._use_threads
        )
        stream.seek(0)
        open_reader = pa.ipc.open_file if self._is_file_format else pa.ipc.open_stream
        try:
            return open_reader(stream, options=options)
        except TypeError:  # from pandas, which writes such a column but cannot read it back
            raise DataError(
                f"cannot read {str(self.path)!r}: it has a categorical of an extension type, "
                "such as the intervals of pd.cut; convert that column with .astype(str)"
            ) from None

    def _iter_stored_batches(self, stream: Any, field_indices: list[int]) -> Iterator[ArrowBatch]:
        if self._v1_table is not None:
            yield from self._v1_table.select(field_indices).to_batches(_BATCH_CELL_COUNT // 32)
            return
        reader = self._open_ipc(stream, field_indices)
        if self._is_file_format:
            yield from map(reader.get_batch, range(reader.num_record_batches))
        else:
            yield from reader

    def _iter_record_batches(
        self, names: Sequence[str], rows: IndexArray | None, batch_row_count: int | None = None
    ) -> Iterator[tuple[int, ArrowBatch]]:
        first_row, field_indices = 0, sorted(map(self.get_column_index, names))
        with pa.OSFile(str(self.path)) as stream:
            for batch in self._iter_stored_batches(stream, field_indices):
                if has_rows_between(rows, first_row, first_row + batch.num_rows):
                    yield first_row, batch
                first_row += batch.num_rows
