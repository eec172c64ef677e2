"""The reader for the first worksheet of an Excel workbook, which is loaded into memory."""

import datetime
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import python_calamine as calamine

from iboss.base.errors import DataError, IbossWarning, emit_warning, format_list
from iboss.base.types import IndexArray
from iboss.tables.arrow import ArrowArray, ArrowTable, convert_arrow_array, describe_arrow_array
from iboss.tables.column_types import HEAD_ROW_COUNT, ColumnDescription, StorageType, format_labels
from iboss.tables.columns import MISSING_LITERALS, to_label
from iboss.tables.files.options import Files, format_option_name
from iboss.tables.files.reader import FileReader
from iboss.tables.reader import ColumnBatch, ColumnRequest, make_default_names

type _Row = Sequence[object]  # None is an empty cell

_HEADER_SEARCH_ROW_COUNT = 20
_MAX_EXACT_INTEGER = 2**53
_TOTAL_PATTERN = re.compile(r"(grand )?totals?:?|sum:?", re.IGNORECASE)


def _read_cell(cell: object) -> object:
    if isinstance(cell, calamine.CellError):
        return cell.value
    return None if isinstance(cell, str) and not cell.strip() else cell


def _read_worksheet(path: Path) -> list[_Row]:
    """Return the rows of the first visible worksheet that has any, from cell A1."""
    try:
        with calamine.CalamineWorkbook.from_path(path) as workbook:
            visible = (
                workbook.get_sheet_by_name(metadata.name, load_merged_cells=False)
                for metadata in workbook.sheets_metadata
                if metadata.typ == calamine.SheetTypeEnum.WorkSheet
                and metadata.visible == calamine.SheetVisibleEnum.Visible
            )
            worksheets = [worksheet for worksheet in visible if worksheet.height]
    except calamine.CalamineError as error:
        raise DataError(f"cannot read {str(path)!r} as an Excel workbook: {error}") from None
    if len(worksheets) > 1:
        emit_warning(
            f"only the worksheet {worksheets[0].name!r} of {str(path)!r} was read, and not "
            + format_list(repr(worksheet.name) for worksheet in worksheets[1:]),
            IbossWarning,
        )
    rows = worksheets[0].to_python(False, preserve_errors=True) if worksheets else []
    return [list(map(_read_cell, row)) for row in rows]


def _count_cells(row: _Row) -> int:
    return sum(cell is not None for cell in row)


def _skip_titles(rows: list[_Row]) -> list[_Row]:
    """Drop the leading rows of text that fill at most half as many cells as the widest row."""
    width = max(map(_count_cells, rows[:_HEADER_SEARCH_ROW_COUNT]), default=0)
    for start, row in enumerate(rows):
        is_text = all(isinstance(cell, (str, datetime.date, type(None))) for cell in row)
        if _count_cells(row) > width / 2 or not is_text:
            return rows[start:]
    return rows


def _detect_header(path: Path, row: _Row) -> bool:
    """Return whether `row` is a header: it is if it has only text, and is not if it has none."""
    texts = [cell for cell in row if isinstance(cell, str) and cell not in MISSING_LITERALS]
    has_values = any(not isinstance(cell, (str, type(None))) for cell in row)
    if texts and has_values:
        raise DataError(
            f"the first row of {str(path)!r} has both text and other values "
            f"({format_list(format_labels(row))}); say whether it is a header with "
            f"{format_option_name('header')} or --no-header"
        )
    return not has_values


def _check_no_total_row(path: Path, rows: list[_Row]) -> None:
    for index, cell in enumerate(rows[-1] if rows else ()):
        is_total = isinstance(cell, str) and _TOTAL_PATTERN.fullmatch(cell.strip())
        if is_total and all(row[index] != cell for row in rows[:-1]):
            raise DataError(
                f"the last row of {str(path)!r} is labelled {cell!r}; give the number of rows at "
                f"the end that are not data, or 0, with {format_option_name('skip_footer')}"
            )


def _convert_cells(cells: _Row, na_values: Collection[str]) -> tuple[ArrowArray, bool]:
    """Return one column, and whether its cells have several types, so that it is text."""
    if na_values:
        cells = [None if str(to_label(cell)) in na_values else cell for cell in cells]
    if any(not isinstance(cell, (str, type(None))) for cell in cells):
        cells = [None if cell in MISSING_LITERALS else cell for cell in cells]
    types = {float if type(cell) is int else type(cell) for cell in cells if cell is not None}
    if types == {datetime.date, datetime.datetime}:  # midnight is read as a date
        midnight = datetime.time()
        cells = [
            datetime.datetime.combine(cell, midnight) if type(cell) is datetime.date else cell
            for cell in cells
        ]
    elif len(types) > 1:
        texts = [cell if isinstance(cell, (str, type(None))) else to_label(cell) for cell in cells]
        return pa.array([None if text is None else str(text) for text in texts], pa.string()), True
    numbers = (cell for cell in cells if isinstance(cell, float))
    if types == {float} and all(n.is_integer() and abs(n) <= _MAX_EXACT_INTEGER for n in numbers):
        return pa.array(cells, pa.float64()).cast(pa.int64()), False
    return pa.array(cells, None if types else pa.float64()), False


class XlsxReader(FileReader):
    """A formula gives its last computed value. Empty rows and columns are skipped."""

    is_in_memory = True

    def __init__(self, path: Path, options: Files) -> None:
        super().__init__(path, options)
        rows = list(filter(_count_cells, _read_worksheet(path)[options.skip_rows or 0 :]))
        rows = _skip_titles(rows) if options.skip_rows is None else rows
        if options.skip_footer is None:
            _check_no_total_row(path, rows[1:])
        if not (rows := rows[: max(len(rows) - (options.skip_footer or 0), 0)]):
            raise DataError(f"{str(path)!r} has no rows")
        has_header = _detect_header(path, rows[0]) if options.header is None else options.header
        columns = [cells for cells in zip(*rows, strict=True) if _count_cells(cells)]
        labels = [to_label(cells[0]) for cells in columns]
        names = [f"Unnamed: {i}" if label is None else str(label) for i, label in enumerate(labels)]
        if not has_header:
            names = list(make_default_names(len(columns)))
        if repeated := [name for index, name in enumerate(names) if name in names[:index]]:
            raise DataError(f"{str(path)!r} has more than one column named {repeated[0]!r}")
        converted = [_convert_cells(cells[has_header:], options.na_values) for cells in columns]
        self._table = pa.table([array for array, _ in converted], names)
        self._is_mixed = [is_mixed for _, is_mixed in converted]
        self._is_unnamed = [has_header and label is None for label in labels]
        self.column_names, self.row_count = tuple(names), self._table.num_rows
        self.has_column_names = has_header

    def describe_column(self, index: int) -> ColumnDescription:
        description = describe_arrow_array(self._table.column(index))
        if self._is_mixed[index]:
            head = self._table.column(index)[:HEAD_ROW_COUNT].drop_null().to_pylist()
            description = ColumnDescription(StorageType.untyped, head)
        return description._replace(is_index=True) if self._is_unnamed[index] else description

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        stored = {
            name: convert_arrow_array(name, self._table.column(index))
            for name, index in self._index_requests(requests).items()
        }
        yield ColumnBatch(0, self._table.num_rows, self._convert_columns(requests, stored, 0))

    def take_rows(self, rows: IndexArray) -> ArrowTable:
        return self._table.take(rows)
