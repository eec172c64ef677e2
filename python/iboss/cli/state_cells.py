"""Keeps the cells of a text file with each candidate, so that an output can have them unchanged."""

from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from iboss.base.types import IndexArray
from iboss.tables import TableReader
from iboss.tables.arrow import ArrowTable, to_arrow_table
from iboss.tables.csv.reader import CsvReader
from iboss.tables.csv.writer import TextOptions, format_cells
from iboss.tables.files.multi_file import MultiFileReader
from iboss.tables.output.cell_types import cast_cells, convert_cells
from iboss.tables.output.formats import FileType, OutputFormat
from iboss.tables.output.rows import (
    find_numeric_indices,
    make_text_options,
    take_cells,
    take_output_rows,
)
from iboss.tables.stored_rows import TEXT_COLUMN_PREFIX, StoredRows, copy_rows

_TEXT_FORMAT = OutputFormat(FileType.text)
# Cells for a text output, and cells with a decimal point and no `na_values` for a typed output.
_VERBATIM_PREFIX, _PLAIN_PREFIX = f"{TEXT_COLUMN_PREFIX}verbatim_", f"{TEXT_COLUMN_PREFIX}plain_"


class TextLayout(NamedTuple):
    """The dialect of the first file, which a text output has. It is saved as JSON."""

    separator: str
    decimal_mark: str
    encoding: str
    has_header: bool
    header_cells: dict[str, str]  # by column name, without partition columns
    bare_literal_names: list[str]
    numeric_names: list[str]

    def make_options(self, column_names: tuple[str, ...]) -> TextOptions:
        indices = [index for index, x in enumerate(column_names) if x in self.bare_literal_names]
        return TextOptions(
            self.separator, self.decimal_mark, self.encoding, self.has_header, True, indices
        )

    def copy_rows(self, reader: TableReader, rows: IndexArray) -> tuple[StoredRows, str]:
        """Return the typed `rows`, followed by both forms of their cells."""
        assert isinstance(reader, MultiFileReader)
        names = reader.column_names
        table = to_arrow_table(copy_rows(reader, rows)[0], names)
        options = make_text_options(reader, _TEXT_FORMAT, True)
        if (
            isinstance(reader.schema_reader, CsvReader)
            and options.decimal_mark == self.decimal_mark
        ):
            verbatim = take_output_rows(reader, rows, _TEXT_FORMAT, self.make_options(names))
            verbatim = verbatim.rename_columns(names)
        else:
            verbatim = take_cells(reader, rows, self.decimal_mark)
        plain = take_cells(reader, rows, ".")
        for prefix, cells in ((_VERBATIM_PREFIX, verbatim), (_PLAIN_PREFIX, plain)):
            for name in self.header_cells:
                table = table.append_column(prefix + name, cells.column(name))
        return table.append_column(TEXT_COLUMN_PREFIX, pa.repeat(True, len(table))), "pyarrow"

    def format_rows(self, table: ArrowTable, names: tuple[str, ...], is_text: bool) -> ArrowTable:
        """Return the stored rows as `take_output_rows` returns those of the files."""
        columns = table.select(names).columns
        prefix, mark = (_VERBATIM_PREFIX, self.decimal_mark) if is_text else (_PLAIN_PREFIX, ".")
        for index, name in enumerate(names):
            if name not in self.header_cells:
                continue
            cells = format_cells(columns[index], mark)  # rows added from Python have no cells
            if TEXT_COLUMN_PREFIX in table.column_names:
                has_cells = table.column(TEXT_COLUMN_PREFIX).is_valid()
                cells = pc.if_else(has_cells, table.column(prefix + name), cells)
            if not is_text:
                is_numeric = name in self.numeric_names
                cells = convert_cells(cells) if is_numeric else cast_cells(cells, pa.string())
            columns[index] = cells
        header = self.header_cells if is_text and self.has_header else {}
        return pa.table(columns, [header.get(name, name) for name in names])


def describe_text_layout(reader: MultiFileReader) -> TextLayout | None:
    """Return None if the first file is not text."""
    if not isinstance(source := reader.schema_reader, CsvReader):
        return None
    options, names = make_text_options(reader, _TEXT_FORMAT, True), source.column_names
    return TextLayout(
        options.separator,
        options.decimal_mark,
        options.encoding,
        options.has_header,
        dict(zip(names, source.dialect.header_cells, strict=True)),
        [names[index] for index in sorted(options.bare_literal_indices)],
        [names[index] for index in find_numeric_indices(source)],
    )
