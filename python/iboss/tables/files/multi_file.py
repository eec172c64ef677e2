"""Concatenates files into one table, and prefetches one batch on a background thread."""

import contextlib
import functools
import itertools
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
lazy import pyarrow as pa

from iboss.base.errors import ArgumentError, DataError, format_list
from iboss.base.types import IndexArray
from iboss.tables.column_types import DICTIONARY_DESCRIPTION, ColumnDescription, has_blank_head
from iboss.tables.columns import Column
from iboss.tables.files.batches import concatenate_batches, concatenate_columns
from iboss.tables.files.parallel import map_in_threads
from iboss.tables.files.partitions import read_partition_columns
from iboss.tables.files.paths import FileSet, read_file_version
from iboss.tables.files.reader import FileReader, format_file_location, translate_read_errors
from iboss.tables.reader import ColumnBatch, ColumnRequest, NativeRows, RowConverter, TableReader
lazy from iboss.tables.arrow import convert_arrow_array, describe_arrow_array, to_arrow_table
lazy from iboss.tables.files.columnar import ParquetReader

_MAX_GROUP_CELL_COUNT = 1 << 20


class _FileSpan(NamedTuple):
    """A file's index and first row in the table, and the rows to read, relative to the file."""

    file_index: int
    first_row: int
    rows: IndexArray | None


def _prefetch_batches(batches: Generator[ColumnBatch]) -> Iterator[ColumnBatch]:
    with contextlib.closing(batches), ThreadPoolExecutor(1, "iboss-reader") as executor:
        future = executor.submit(next, batches, None)
        while (batch := future.result()) is not None:
            future = executor.submit(next, batches, None)
            yield batch


class MultiFileReader(TableReader):
    """Files with the same column names, in any order, followed by their partition columns.

    `schema_reader`, the reader of the first non-empty file, sets the column order and types. A
    text column that is blank there has the type of the first file in which it has a value.
    """

    def __init__(self, files: FileSet, readers: Sequence[TableReader], thread_count: int) -> None:
        self.paths = paths = files.paths
        self._files, self._readers, self._thread_count = files, readers, thread_count
        self._schema_reader = next((file for file in readers if file.row_count != 0), readers[0])
        file_names = self.schema_reader.column_names
        self._partitions = read_partition_columns(files, file_names)
        self.column_names = (*file_names, *self._partitions)
        self._stored_names = self.column_names  # unaffected by with_column_names
        self._has_unique_names = len(set(file_names)) == len(file_names)
        self.has_column_names = self.schema_reader.has_column_names
        self.is_in_memory = all(reader.is_in_memory for reader in readers)
        for path, reader in zip(paths, readers, strict=True):
            if mismatched := sorted(set(reader.column_names) ^ set(file_names)):
                schema_path = paths[readers.index(self.schema_reader)]
                raise DataError(
                    f"{str(path)!r} and {str(schema_path)!r} must have the same columns, "
                    f"but only one has {format_list(map(repr, mismatched))}"
                )
        self._descriptions: dict[str, ColumnDescription] = {}
        for reader in readers:
            if isinstance(reader, FileReader):
                reader.shared_descriptions = self._descriptions
        self._update_row_count()

    @property
    def schema_reader(self) -> TableReader:
        return self._schema_reader

    def _update_row_count(self) -> None:
        counts = [reader.row_count for reader in self._readers if reader.row_count is not None]
        self.row_count = sum(counts) if len(counts) == len(self._readers) else None

    def check_row_order(self, argument: str) -> None:
        if (pattern := self._files.ambiguous_pattern) is not None:
            raise ArgumentError(
                f"{argument} is paired with rows by position, but the files of {pattern!r} have "
                "two orders: as text, in which 10 precedes 2, and by number; pass the files as a "
                f"list in the order of {argument}, or store {argument} as a column"
            )

    def _check_unchanged(self, index: int) -> None:
        if read_file_version(self.paths[index]) != self._files.versions[index]:
            raise DataError(
                f"the data changed while they were being read: {str(self.paths[index])!r} was "
                "modified, replaced or deleted; run again when nothing is writing to it"
            )

    @contextlib.contextmanager
    def _access_file(self, index: int) -> Iterator[TableReader]:
        """Yield a file's reader, and check that what it has read is the original version."""
        self._check_unchanged(index)
        try:
            with translate_read_errors(self.paths[index]):
                yield self._readers[index]
        except DataError:
            self._check_unchanged(index)
            raise
        self._check_unchanged(index)

    @functools.cached_property
    def _partition_columns(self) -> dict[str, Column]:
        """Each partition column, of shape (file count,)."""
        return {name: convert_arrow_array(name, array) for name, array in self._partitions.items()}

    def _describe_stored_column(self, index: int) -> ColumnDescription:
        description = self.schema_reader.describe_column(index)
        if has_blank_head(description):
            for reader in self._readers:
                column_index = reader.column_names.index(self._stored_names[index])
                if not has_blank_head(later := reader.describe_column(column_index)):
                    return later if later.head else description
        return description

    def describe_column(self, index: int) -> ColumnDescription:
        name = self._stored_names[index]
        if (array := self._partitions.get(name)) is None:
            description = self._describe_stored_column(index)
            if self._has_unique_names:
                self._descriptions[name] = description
            return description
        return DICTIONARY_DESCRIPTION if array.type == pa.string() else describe_arrow_array(array)

    def count_rows(self) -> int:
        for index, reader in enumerate(self._readers):
            if reader.row_count is None:
                with self._access_file(index):
                    reader.count_rows()
        self._update_row_count()
        return super().count_rows()

    def format_location(self, row: int, description: str) -> str:
        for path, reader in zip(self.paths, self._readers, strict=True):
            if reader.row_count is None or row < reader.row_count:
                return format_file_location(path, row, description)
            row -= reader.row_count
        raise IndexError(row)

    def _iter_files(self, rows: IndexArray | None) -> Iterator[_FileSpan]:
        """Yield each file that may contain any of `rows`.

        The caller must read a file of unknown length to its end before advancing the iterator,
        since that length determines the next file's first row.
        """
        first_row = 0
        for index, reader in enumerate(self._readers):
            if rows is None:
                yield _FileSpan(index, first_row, None)
            else:
                local_rows = rows[np.searchsorted(rows, first_row) :] - first_row
                if reader.row_count is not None:
                    local_rows = local_rows[: np.searchsorted(local_rows, reader.row_count)]
                if local_rows.size:
                    yield _FileSpan(index, first_row, local_rows)
            if reader.row_count is None:
                return
            first_row += reader.row_count

    def _decode_file(
        self, span: _FileSpan, requests: Sequence[ColumnRequest]
    ) -> Iterator[ColumnBatch]:
        """Yield one file's batches, with the table's row numbers. `requests` use stored names."""
        index = span.file_index
        file_requests = [each for each in requests if each.name not in self._partitions]
        with self._access_file(index) as reader:
            batches = (
                reader.iter_batches(file_requests, span.rows)
                if file_requests
                else ColumnBatch(0, reader.count_rows(), {}).split_rows(_MAX_GROUP_CELL_COUNT)
            )
            for batch in batches:
                yield self._complete_batch(span, requests, batch)

    def _repeat_partitions(
        self, requests: Sequence[ColumnRequest], file_indices: IndexArray
    ) -> dict[str, Column]:
        """Return the requested partition columns of rows from the files at `file_indices`."""
        names = (name for name, _ in requests if name in self._partitions)
        return {name: self._partition_columns[name].select_rows(file_indices) for name in names}

    def _convert_stored_columns(
        self, requests: Sequence[ColumnRequest], stored: Mapping[str, Column], first_row: int
    ) -> dict[ColumnRequest, Column]:
        """Call `_convert_columns` for `requests` that use stored names."""
        names = dict(zip(self._stored_names, self.column_names, strict=True))
        renamed = [each._replace(name=names[each.name]) for each in requests]
        columns = self._convert_columns(renamed, {names[x]: stored[x] for x in stored}, first_row)
        return {each: columns[new] for each, new in zip(requests, renamed, strict=True)}

    def _complete_batch(
        self, span: _FileSpan, requests: Sequence[ColumnRequest], batch: ColumnBatch
    ) -> ColumnBatch:
        """Give a file's batch its partition columns and the table's row numbers."""
        index, first_row, columns = span.file_index, span.first_row + batch.first_row, batch.columns
        if partition_requests := [each for each in requests if each.name in self._partitions]:
            stored = self._repeat_partitions(requests, np.full(batch.row_count, index))
            converted = self._convert_stored_columns(partition_requests, stored, first_row)
            columns = {**columns, **converted}
        fraction_read = (index + batch.fraction_read) / len(self._readers)
        return ColumnBatch(first_row, batch.row_count, columns, fraction_read)

    def iter_batches_with_rows(
        self, requests: Sequence[ColumnRequest], convert_rows: RowConverter
    ) -> Iterator[tuple[ColumnBatch, NativeRows]]:
        names = self._stored_names
        stored = [each._replace(name=names[self.get_column_index(each.name)]) for each in requests]
        file_requests = [each for each in stored if each.name not in self._partitions]
        for span in self._iter_files(None):
            with self._access_file(span.file_index) as reader:
                for batch, table in reader.iter_batches_with_rows(file_requests, convert_rows):
                    for name, array in self._partitions.items():
                        values = pa.repeat(array[span.file_index], batch.row_count)
                        table = table.append_column(name, values)
                    batch = self._complete_batch(span, stored, batch)
                    columns = dict(
                        zip(requests, map(batch.columns.__getitem__, stored), strict=True)
                    )
                    yield batch._replace(columns=columns), table

    def get_arrow_schemas(self) -> list[Any]:
        return [schema for reader in self._readers for schema in reader.get_arrow_schemas()]

    def _group_files(
        self, spans: Iterable[_FileSpan], max_row_count: int
    ) -> Iterator[list[_FileSpan]]:
        """Yield runs of files, of known length, that have at most `max_row_count` rows together."""
        group: list[_FileSpan] = []
        for span in spans:
            end_row = span.first_row + self._readers[span.file_index].count_rows()
            if group and end_row - group[0].first_row > max_row_count:
                yield group
                group = []
            group.append(span)
        yield group

    def _decode_parquet_group(
        self, group: Sequence[_FileSpan], requests: Sequence[ColumnRequest]
    ) -> ColumnBatch | None:
        """Convert Parquet files of one schema as one table. Return None for any other files."""
        readers = [self._readers[span.file_index] for span in group]
        names = list(dict.fromkeys(name for name, _ in requests if name not in self._partitions))
        row_counts = [reader.count_rows() for reader in readers]
        first = readers[0]
        if not (names and sum(row_counts) and isinstance(first, ParquetReader)):
            return None
        if not all(map(first.has_same_flat_schema, readers)):
            return None
        indices, tables = list(map(first.get_column_index, names)), []
        for span in group:
            with self._access_file(span.file_index) as reader:
                assert isinstance(reader, ParquetReader)
                tables.append(reader.read_columns(indices))
        table, stored = pa.concat_tables(tables), {}
        for name in names:
            # Concatenated text could overflow its offsets.
            parts = [table[name]] if pa.types.is_primitive(table[name].type) else table[name].chunks
            stored[name] = concatenate_columns([convert_arrow_array(name, x) for x in parts])
        file_indices = np.repeat([span.file_index for span in group], row_counts)
        stored |= self._repeat_partitions(requests, file_indices)
        first_row = group[0].first_row
        columns = self._convert_stored_columns(requests, stored, first_row)
        fraction_read = (group[-1].file_index + 1) / len(self._readers)
        return ColumnBatch(first_row, table.num_rows, columns, fraction_read)

    def _decode_files(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None
    ) -> Iterator[ColumnBatch]:
        """Stream each file, or in a full pass over small files, decode groups in parallel."""
        max_row_count = _MAX_GROUP_CELL_COUNT // max(len(requests), 1)

        def is_groupable(span: _FileSpan) -> bool:
            row_count = self._readers[span.file_index].row_count
            return row_count is not None and row_count <= max_row_count

        def decode_group(group: Sequence[_FileSpan]) -> list[ColumnBatch]:
            if batch := self._decode_parquet_group(group, requests):
                return [batch]
            batches = [batch for span in group for batch in self._decode_file(span, requests)]
            return [concatenate_batches(batches)] if batches else []

        can_group = rows is None and len(self._readers) > 1 and not self.is_in_memory
        for is_small, spans in itertools.groupby(self._iter_files(rows), is_groupable):
            if can_group and is_small:
                groups = self._group_files(spans, max_row_count)
                for batches in map_in_threads(decode_group, groups, self._thread_count):
                    yield from batches
            else:
                for span in spans:
                    yield from self._decode_file(span, requests)

    def _decode_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None
    ) -> Generator[ColumnBatch]:
        stored_requests = {
            request: request._replace(name=self._stored_names[self.get_column_index(request.name)])
            for request in requests
        }
        for batch in self._decode_files(list(stored_requests.values()), rows):
            columns = {
                request: batch.columns[stored] for request, stored in stored_requests.items()
            }
            yield batch._replace(columns=columns)
        self._update_row_count()

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        batches = self._decode_batches(requests, rows)
        if self._thread_count == 1 or self.is_in_memory:
            return batches
        return _prefetch_batches(batches)

    def take_rows(self, rows: IndexArray) -> NativeRows:
        """Return an Arrow table, or an array if the files are `.npy`."""
        return self.concatenate_rows(rows, lambda reader, local_rows: reader.take_rows(local_rows))

    def concatenate_rows(
        self, rows: IndexArray, take_file_rows: Callable[[TableReader, IndexArray], NativeRows]
    ) -> NativeRows:
        selections = []
        for index, _, local_rows in self._iter_files(rows):
            assert local_rows is not None
            with self._access_file(index) as reader:
                selection = take_file_rows(reader, local_rows)
            for name, array in self._partitions.items():
                table = to_arrow_table(selection, reader.column_names)
                selection = table.append_column(name, pa.repeat(array[index], table.num_rows))
            selections.append(selection)
        if len(selections) == 1:
            return selections[0]
        if all(isinstance(selection, np.ndarray) for selection in selections):
            return np.concatenate(selections)
        try:
            return pa.concat_tables(selections, promote_options="permissive")
        except (pa.ArrowException, TypeError) as error:
            raise DataError(f"cannot concatenate the rows of the files: {error}") from None
