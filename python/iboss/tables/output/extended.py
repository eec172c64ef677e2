"""Copies a table to an output with added columns, in one pass and bounded memory."""

import contextlib
import functools
import itertools
import tempfile
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any, NamedTuple

import numpy as np
import pyarrow as pa

from iboss.base.context import ExecutionContext
from iboss.base.errors import DataError
from iboss.base.progress import open_progress_bar
from iboss.base.types import FloatArray
from iboss.tables.arrow import ArrowArray, ArrowTable, to_arrow_table
from iboss.tables.csv.cells import find_quoted_indices
from iboss.tables.csv.reader import CsvReader
from iboss.tables.csv.writer import TextOptions, format_cells
from iboss.tables.output.cell_types import CellTypeInference, cast_cells
from iboss.tables.output.formats import FileType, OutputFormat
from iboss.tables.output.rows import (
    _find_decimal_mark,
    _replace_na_values,
    _rewrite_numbers,
    find_numeric_indices,
)
from iboss.tables.output.writers import open_table_writer
from iboss.tables.reader import ColumnBatch, ColumnRequest, NativeRows, TableReader

_MIN_ROW_GROUP_BYTES = 8 << 20


class AddedColumns(NamedTuple):
    """`compute_values` maps a batch of `reader` with `requests` to (n,) or (n, len(names))."""

    names: Sequence[str]
    reader: TableReader  # of the copied table, perhaps under other column names
    requests: Sequence[ColumnRequest]
    compute_values: Callable[[ColumnBatch], FloatArray]


def _get_first_file(reader: TableReader) -> TableReader:
    return getattr(reader, "schema_reader", reader)


def _make_text_options(source: TableReader, escapes_formulas: bool) -> TextOptions:
    if not isinstance(source, CsvReader):
        return TextOptions(escapes_formulas=escapes_formulas)
    decimal_mark = "."
    with contextlib.suppress(DataError):  # ambiguous cells of unused columns are copied
        decimal_mark = _find_decimal_mark(source)
    separator, encoding = source.dialect.separator, source.options.encoding
    return TextOptions(separator, decimal_mark, encoding, source.has_column_names, escapes_formulas)


class _RowConverter:
    """Gives the rows of every file the column order of the first, and the output's decimal mark.

    `bare_indices` has the columns of the latest rows in which a cell such as NA is a missing value.
    """

    def __init__(self, source: TableReader, is_text_output: bool, decimal_mark: str) -> None:
        self._source, self._is_text_output, self._mark = source, is_text_output, decimal_mark
        self.bare_indices: set[int] = set()

    def __call__(self, file: TableReader, rows: NativeRows) -> ArrowTable:
        names, bare_names = self._source.column_names, set[str]()
        if isinstance(file, CsvReader):
            quoted = find_quoted_indices(rows)
            bare_names = {name for i, name in enumerate(file.column_names) if i not in quoted}
            table = self._convert_cells(file, pa.table(rows.columns, file.column_names))
        else:
            table = to_arrow_table(rows, file.column_names)
            if isinstance(self._source, CsvReader) and not self._is_text_output:
                table = pa.table([format_cells(x, ".") for x in table.columns], table.column_names)
        self.bare_indices.clear()
        self.bare_indices.update(index for index, name in enumerate(names) if name in bare_names)
        return table if file.column_names == names else table.select(names)

    def _convert_cells(self, file: CsvReader, table: ArrowTable) -> ArrowTable:
        if not self._is_text_output:
            table = _replace_na_values(table, file.options.na_values)
        elif file is self._source or file.decimal_mark == self._mark:
            return table
        return _rewrite_numbers(file, table, self._mark)


def _iter_extended_tables(
    reader: TableReader, added: AddedColumns, converter: _RowConverter, progress: bool | None
) -> Generator[ArrowTable]:
    """Yield at least one table. NaN in an added column is null."""

    def extend_table(table: ArrowTable, values: FloatArray) -> ArrowTable:
        for name, column in zip(added.names, np.atleast_2d(values.T), strict=True):
            table = table.append_column(name, pa.array(column, from_pandas=True))
        return table

    row_count = 0
    with open_progress_bar("Writing", progress) as report_progress:
        for batch, table in added.reader.iter_batches_with_rows(added.requests, converter):
            if batch.row_count:
                yield extend_table(table, added.compute_values(batch))
            row_count += batch.row_count
            report_progress(batch.fraction_read)
    if not row_count:
        fields = [pa.field(name, pa.string()) for name in reader.column_names]
        yield extend_table(pa.schema(fields).empty_table(), np.empty((0, len(added.names))))


def _unify_file_fields(reader: TableReader) -> Mapping[str, Any]:
    """Return, by name, fields that hold the values of every file that stores types."""
    if not (schemas := reader.get_arrow_schemas()):
        return {}
    if all(schema == schemas[0] for schema in schemas):
        names = schemas[0].names
        return {field.name: field for field in schemas[0] if names.count(field.name) == 1}
    try:
        return {each.name: each for each in pa.unify_schemas(schemas, promote_options="permissive")}
    except (pa.ArrowException, TypeError) as error:
        raise DataError(f"the files' columns have no common types: {error}") from None


def _cast_tables(tables: Iterable[ArrowTable], fields: Mapping[str, Any]) -> Iterator[ArrowTable]:
    """Give all tables one schema: `fields`, and otherwise that of the first."""
    schema = None
    for table in tables:
        if schema is None:
            schema = pa.schema([fields.get(x.name, x) for x in table.schema], table.schema.metadata)
        if not table.num_rows:
            yield schema.empty_table()
        elif table.schema == schema:
            yield table
        else:
            yield pa.table(
                list(map(_cast_column, table.columns, schema, strict=True)), schema=schema
            )


def _cast_column(column: ArrowArray, field: Any) -> ArrowArray:
    are_cells = column.type == pa.string() and pa.types.is_primitive(field.type)
    try:
        return cast_cells(column, field.type) if are_cells else column.cast(field.type)
    except pa.ArrowException as error:
        raise DataError(
            f"column {field.name!r} has different types in different files: {error}"
        ) from None


def _convert_cell_tables(tables: Iterator[ArrowTable], source: CsvReader) -> Iterator[ArrowTable]:
    """Give columns of cells their types, which depend on all rows, by way of a temporary file."""
    inferences = {index: CellTypeInference() for index in find_numeric_indices(source)}
    first, options = next(tables), pa.ipc.IpcWriteOptions(compression="lz4")
    with tempfile.TemporaryFile() as spool:
        with pa.ipc.new_stream(spool, first.schema, options=options) as writer:
            for table in itertools.chain([first], tables):
                for index, inference in inferences.items():
                    inference.add(table.column(index))
                writer.write_table(table)
        types = dict.fromkeys(range(len(source.column_names)), pa.string())
        types |= {index: inference.get_type() for index, inference in inferences.items()}
        spool.seek(0)
        for batch in pa.ipc.open_stream(spool) if first.num_rows else [first]:
            columns = batch.columns
            for index, dtype in types.items():
                columns[index] = cast_cells(columns[index], dtype)
            yield pa.table(columns, first.column_names)


def _merge_small_tables(tables: Iterable[ArrowTable]) -> Iterator[ArrowTable]:
    """Each written table is a row group, whose metadata the writer holds until the end."""
    pending, size = [], 0
    for table in tables:
        pending.append(table)
        if (size := size + table.nbytes) >= _MIN_ROW_GROUP_BYTES:
            yield pa.concat_tables(pending)
            pending, size = [], 0
    if pending:
        yield pa.concat_tables(pending)


def _write_in_background(write: Callable[[ArrowTable], None], tables: Iterable[ArrowTable]) -> None:
    """Encode each table while the next one is read and computed."""
    with ThreadPoolExecutor(1, "iboss-writer") as executor:
        for _ in executor.map(write, tables, buffersize=1):
            pass


def write_extended_table(
    stream: IO[bytes],
    output_format: OutputFormat,
    reader: TableReader,
    added: AddedColumns,
    context: ExecutionContext,
    *,
    escapes_formulas: bool,
) -> int:
    """Write the columns of `reader` and then the `added` ones. Return the escaped cell count."""
    source, is_text = _get_first_file(reader), output_format.file_type is FileType.text
    options = _make_text_options(source, escapes_formulas) if is_text else TextOptions()
    converter = _RowConverter(source, is_text, options.decimal_mark)
    options = options._replace(bare_literal_indices=converter.bare_indices)
    with (
        contextlib.closing(
            _iter_extended_tables(reader, added, converter, context.progress)
        ) as raw,
        open_table_writer(stream, output_format, options) as writer,
    ):
        tables: Iterator[ArrowTable] = raw
        if isinstance(source, CsvReader) and is_text:
            tables = map(functools.partial(_restore_header, source), tables)
        elif isinstance(source, CsvReader):
            tables = _merge_small_tables(_convert_cell_tables(tables, source))
        elif not is_text:
            tables = _merge_small_tables(_cast_tables(tables, _unify_file_fields(reader)))
        # A text writer reads `bare_indices`, which the next table changes.
        if is_text or context.thread_count == 1:
            for table in tables:
                writer.write_table(table)
        else:
            _write_in_background(writer.write_table, tables)
    return writer.escaped_count


def _restore_header(source: CsvReader, table: ArrowTable) -> ArrowTable:
    """Empty header cells have generated names."""
    cells = source.dialect.header_cells
    return table.rename_columns([*cells, *table.column_names[len(cells) :]])
