"""Reads rows of files in the form that an output needs: as text cells, or with types."""

import contextlib
import re
from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from iboss.base.errors import DataError
from iboss.base.types import IndexArray
from iboss.tables.arrow import ArrowArray, ArrowTable, to_arrow_table
from iboss.tables.column_types import ColumnType, infer_column_type
from iboss.tables.columns import MISSING_LITERALS
from iboss.tables.csv.numbers import detect_decimal_mark, parse_number
from iboss.tables.csv.reader import CsvReader
from iboss.tables.csv.writer import TextOptions, format_cells
from iboss.tables.output.cell_types import cast_cells, convert_cells
from iboss.tables.output.formats import FileType, OutputFormat
from iboss.tables.reader import ColumnRequest, TableReader

_GROUP_MARK_PATTERNS = {".": re.compile(r"[,\s']"), ",": re.compile(r"[.\s']")}  # by decimal mark


def find_numeric_indices(reader: TableReader) -> list[int]:
    """Return the columns that hold numbers, including a saved index."""
    descriptions = map(reader.describe_column, range(len(reader.column_names)))
    types = (infer_column_type(each._replace(is_index=False)) for each in descriptions)
    return [index for index, column_type in enumerate(types) if column_type is ColumnType.numeric]


def _find_decimal_mark(reader: CsvReader, table: ArrowTable | None = None) -> str:
    """Return the mark of the file, or else that of its first rows and of `table`."""
    if reader.decimal_mark:
        return reader.decimal_mark
    cells: list[str] = []
    for index in find_numeric_indices(reader):
        cells += map(str, reader.describe_column(index).head)
        cells += [] if table is None else filter(None, table.column(index).to_pylist())
    return detect_decimal_mark(cells, reader.dialect.separator, reader.path) or "."


def find_bare_literal_indices(reader: TableReader) -> set[int]:
    """Return the columns whose first rows have no quoted label such as "NA", in a text file."""
    if not isinstance(reader, CsvReader):
        return set()
    indices = range(len(reader.column_names))
    if not (text_indices := sorted(set(indices) - set(find_numeric_indices(reader)))):
        return set(indices)
    requests = {
        index: ColumnRequest(name, as_categorical=True)
        for index in text_indices
        if reader.column_names.count(name := reader.column_names[index]) == 1
    }
    head = next(reader.iter_batches(list(requests.values())), None) if requests else None
    return set(indices) - {
        index
        for index, (name, _) in requests.items()
        if head and not MISSING_LITERALS.isdisjoint(head.get_categorical(name).labels)
    }


def make_text_options(
    reader: TableReader, output_format: OutputFormat, escapes_formulas: bool
) -> TextOptions:
    """Return the dialect of the input if both it and the output are text, and else the default."""
    options, source = TextOptions(escapes_formulas=escapes_formulas), reader.schema_reader
    if isinstance(source, CsvReader) and output_format.file_type is FileType.text:
        options = options._replace(
            separator=source.dialect.separator,
            encoding=source.options.encoding,
            has_header=source.has_column_names,
            bare_literal_indices=find_bare_literal_indices(source),
        )
        with contextlib.suppress(DataError):  # ambiguous cells of unused columns are copied
            options = options._replace(decimal_mark=_find_decimal_mark(source))
    return options


def _replace_decimal_mark(cells: ArrowArray, old_mark: str, new_mark: str) -> ArrowArray:
    """Rewrite each number with `new_mark` and without thousands separators."""

    def rewrite_cell(cell: str) -> str:
        try:
            parse_number(cell.strip(), old_mark)
        except ValueError:
            return cell
        digits = _GROUP_MARK_PATTERNS[old_mark].sub("", cell)
        return digits.replace("\u2212", "-").replace(old_mark, new_mark)

    is_plain = pc.match_substring_regex(cells, f"^[-+0-9eE{old_mark}]*$")
    if old_mark == new_mark and pc.all(is_plain, min_count=0).as_py():
        return cells
    return pa.array([cell and rewrite_cell(cell) for cell in cells.to_pylist()], pa.string())


def _rewrite_numbers(reader: CsvReader, table: ArrowTable, decimal_mark: str) -> ArrowTable:
    old_mark, columns = _find_decimal_mark(reader, table), table.columns
    for index in find_numeric_indices(reader):
        columns[index] = _replace_decimal_mark(columns[index], old_mark, decimal_mark)
    return pa.table(columns, table.column_names)


def _replace_na_values(table: ArrowTable, na_values: Collection[str]) -> ArrowTable:
    value_set = pa.array(na_values, pa.string())
    columns = [
        pc.if_else(pc.is_in(pc.utf8_trim_whitespace(cells), value_set), None, cells)
        for cells in table.columns
    ]
    return pa.table(columns, table.column_names)


def _take_typed_rows(reader: TableReader, rows: IndexArray) -> ArrowTable:
    return to_arrow_table(reader.take_rows(rows), reader.column_names)


def _take_nullable_cells(reader: TableReader, rows: IndexArray) -> ArrowTable:
    table = _take_typed_rows(reader, rows)
    return pa.table([format_cells(array, ".") for array in table.columns], table.column_names)


def take_cells(
    reader: TableReader, rows: IndexArray, decimal_mark: str, *, is_verbatim: bool = False
) -> ArrowTable:
    """Return the sorted `rows` as text, in which every number has `decimal_mark`.

    With `is_verbatim`, `decimal_mark` is that of the first file, whose cells are unchanged.
    """

    def take_file_cells(file: TableReader, file_rows: IndexArray) -> ArrowTable:
        if not isinstance(file, CsvReader):
            table = _take_typed_rows(file, file_rows)
            cells = [format_cells(array, decimal_mark) for array in table.columns]
            return pa.table(cells, table.column_names)
        table = file.take_raw_rows(file_rows)
        if not is_verbatim:
            table = _replace_na_values(table, file.options.na_values)
        elif file is reader.schema_reader or file.decimal_mark == decimal_mark:
            return table
        return _rewrite_numbers(file, table, decimal_mark)

    return reader.concatenate_rows(rows, take_file_cells)


def take_output_rows(
    reader: TableReader, rows: IndexArray, output_format: OutputFormat, options: TextOptions
) -> ArrowTable:
    """Return the sorted `rows` with all columns, for a writer of `output_format`."""
    source = reader.schema_reader
    if not isinstance(source, CsvReader):
        table = reader.concatenate_rows(rows, _take_typed_rows)
        return table.select(reader.column_names) if len(reader.paths) > 1 else table
    is_text = output_format.file_type is FileType.text
    table = take_cells(reader, rows, options.decimal_mark, is_verbatim=is_text)
    table = table.select(reader.column_names) if len(reader.paths) > 1 else table
    columns, names = table.columns, table.column_names
    if is_text and len(options.bare_literal_indices) < len(source.column_names):
        # The writer quotes every literal in the other columns, so the bare ones become empty.
        nullable = reader.concatenate_rows(rows, _take_nullable_cells)
        for index in set(range(len(source.column_names))) - set(options.bare_literal_indices):
            columns[index] = nullable.column(names[index])
    numeric_indices = find_numeric_indices(source)
    for index, header_cell in enumerate(source.dialect.header_cells):
        if is_text:
            names[index] = header_cell if source.has_column_names else names[index]
        elif index in numeric_indices:
            columns[index] = convert_cells(columns[index])
        else:
            columns[index] = cast_cells(columns[index], pa.string())
    return pa.table(columns, names)
