"""Detects the separator, title lines and header of a text file from its first lines."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from iboss.base.errors import DataError
from iboss.tables.column_types import HEAD_ROW_COUNT, NUMBER_PATTERN
from iboss.tables.files.options import WHITESPACE_SEPARATOR, Files, format_option_name
from iboss.tables.reader import make_default_names

# These win a tie against a comma, which may be a decimal mark.
_PREFERRED_SEPARATORS = "\t;|"
_SPACE_SEPARATORS = (" ", WHITESPACE_SEPARATOR)
# A few malformed rows must not make a tab-separated file look aligned.
_TAB_WEIGHT = 1.25
_DETECTION_ROW_COUNT = 200
_NUMERIC_TEST_ROW_COUNT = 20
_YEAR_PATTERN = re.compile(r"(1[89]|2[01])\d\d")
# A quoted cell, the whitespace at either end of a line, or the whitespace between cells.
_PADDING_PATTERN = re.compile(
    rb'((?<!\S)(?:"[^"]*+")++)|(?<![^\r\n])[ \t]++|[ \t]++(?![^\r\n])|([ \t]++)'
)


class CsvDialect(NamedTuple):
    separator: str
    is_aligned: bool  # any run of spaces and tabs is one separator, and `separator` is a space
    preamble_line_count: int  # the lines before the first data row, including the header
    header_cells: tuple[str, ...]  # possibly empty strings; default names if there is no header
    has_header: bool
    head_rows: list[list[str]]  # the stripped cells of the first data rows
    numeric_indices: list[int]  # the columns that have numbers in those rows


class _Row(NamedTuple):
    """A non-blank row, which occupies the zero-based lines [start_line, stop_line)."""

    start_line: int
    stop_line: int
    cells: list[str]

    @property
    def trimmed_width(self) -> int:
        """The cell count without trailing empty cells."""
        return max(index + 1 for index, cell in enumerate(self.cells) if cell)

    @property
    def nonempty_count(self) -> int:
        return sum(map(bool, self.cells))


def collapse_whitespace(data: bytes) -> bytes:
    """Return aligned rows with one space between cells, and none around them."""
    if b'"' not in data:
        return b"".join(b" ".join(line.split()) + b"\n" for line in data.splitlines())
    return _PADDING_PATTERN.sub(lambda match: match[1] or (b" " if match[2] else b""), data)


def _iter_rows(text: str, separator: str, skipped_line_count: int) -> Iterator[_Row]:
    lines: Iterator[str] = itertools.islice(io.StringIO(text, newline=""), skipped_line_count, None)
    if separator == WHITESPACE_SEPARATOR:
        lines, separator = (collapse_whitespace(line.encode()).decode() for line in lines), " "
    reader, start_line = csv.reader(lines, delimiter=separator), skipped_line_count
    try:
        for cells in reader:
            stop_line = skipped_line_count + reader.line_num
            if any(cells := [cell.strip() for cell in cells]):
                yield _Row(start_line, stop_line, cells)
            start_line = stop_line
    except csv.Error:
        return  # a cell exceeds the csv module's field size limit; use the rows before it


def _find_modal_width(rows: list[_Row]) -> tuple[int, int]:
    """Return the most common cell count, and the number of rows that have it."""
    # Counted from the end, so that data rows win a tie against title lines.
    widths = Counter(len(row.cells) for row in reversed(rows))
    return widths.most_common(1)[0] if rows else (0, 0)


def _detect_separator(text: str, options: Files) -> str:
    """Return the separator that gives the most rows the same width, of at least two cells."""

    def score_separator(separator: str) -> tuple[float, bool, int]:
        all_rows = _iter_rows(text, separator, options.skip_rows or 0)
        rows = list(itertools.islice(all_rows, _DETECTION_ROW_COUNT))
        width, row_count = _find_modal_width(rows)
        if width < 2:
            return 0, separator == ",", 0
        if separator not in _SPACE_SEPARATORS:
            weight = _TAB_WEIGHT if separator == "\t" else 1
            return weight * row_count, separator in _PREFERRED_SEPARATORS, 0
        # Spaces also occur in text and after other separators, so they need numbers between them.
        cells = list(filter(None, rows[-1].cells))
        is_padding = any(cell[0] in ",;|" or cell[-1] in ",;|" for cell in cells)
        is_valid = options.sep or (any(map(NUMBER_PATTERN.fullmatch, cells)) and not is_padding)
        return row_count if is_valid else -1, False, -width

    if options.sep not in (None, " "):
        return str(options.sep)
    other_separators = (
        [] if options.sep else [",", *filter(text.__contains__, _PREFERRED_SEPARATORS)]
    )
    return max([*other_separators, *_SPACE_SEPARATORS], key=score_separator)


class _HeaderDetector:
    """The header is the row above the data that has words in the data's numeric columns."""

    def __init__(self, path: Path, rows: list[_Row], missing_literals: Collection[str]) -> None:
        self._path, self._rows, self._missing_literals = path, rows, missing_literals
        self.width = _find_modal_width(rows)[0]
        self._full_width_rows = [row for row in rows if len(row.cells) == self.width]
        # The later half is assumed to be free of titles and headers.
        self._data_rows = self._full_width_rows[len(self._full_width_rows) // 2 :]
        self._trimmed_width = max(row.trimmed_width for row in self._data_rows)
        self.numeric_indices = list(filter(self._is_numeric_column, range(self.width)))

    def _is_numeric_column(self, index: int) -> bool:
        column = (row.cells[index] for row in self._data_rows[:_NUMERIC_TEST_ROW_COUNT])
        cells = [cell for cell in column if cell not in self._missing_literals]
        return sum(bool(NUMBER_PATTERN.fullmatch(cell)) for cell in cells) > len(cells) / 2

    def _get_numeric_column_cells(self, row: _Row) -> list[str]:
        """Return the row's non-missing cells in the numeric columns."""
        cells = (row.cells[index] for index in self.numeric_indices if index < len(row.cells))
        return [cell for cell in cells if cell not in self._missing_literals]

    def _count_words(self, row: _Row) -> int:
        """Count the words in numeric columns, or return 0 for a data row with invalid cells."""
        cells = self._get_numeric_column_cells(row)
        numbers = [cell for cell in cells if NUMBER_PATTERN.fullmatch(cell)]
        if not all(map(str.isdigit, numbers)) and len(numbers) > len(cells) / 2:
            return 0
        non_numbers = itertools.filterfalse(NUMBER_PATTERN.fullmatch, cells)
        return sum(any(map(str.isalnum, cell)) for cell in non_numbers)

    def find_first_data_row(self) -> _Row | None:
        """Return the first row that has values, and no words, in the numeric columns."""
        for row in self._rows:
            is_numeric = self._get_numeric_column_cells(row) and not self._count_words(row)
            if is_numeric and 2 * row.trimmed_width > self._trimmed_width:
                return row
        return None

    def find_headerless_start(self) -> _Row:
        """Return the first row that is not a title. A title has no number, and does not fit."""
        rows = (
            row
            for row in self._rows
            if any(map(NUMBER_PATTERN.fullmatch, row.cells))
            or (len(row.cells) == self.width and not self._count_words(row))
        )
        return next(rows, self._rows[0])

    def find_header(self, *, is_required: bool) -> _Row | None:
        first_data_row = self.find_first_data_row()
        preamble = list(itertools.takewhile(lambda row: row is not first_data_row, self._rows))
        candidates = [
            row
            for row in preamble
            if len(row.cells) == self.width or row.trimmed_width == self._trimmed_width
        ]
        if not self.numeric_indices:
            # Every cell is text, so only its width distinguishes a title.
            return next(
                row
                for row in candidates
                if row.nonempty_count > 1 or row.trimmed_width == self._trimmed_width
            )
        if header := self._select_by_word_count(candidates):
            return header
        if preamble and len(preamble[-1].cells) == self.width - 1:
            return self._pad_short_header(preamble[-1])
        if is_required:
            return self._full_width_rows[0]
        if first_data_row and self.is_integer_header(first_data_row):
            return first_data_row
        return None

    def _select_by_word_count(self, candidates: list[_Row]) -> _Row | None:
        scores = [(self._count_words(row), row.nonempty_count) for row in candidates]
        best_score = max(scores, default=(0, 0))
        if not best_score[0]:
            return None
        best = [row for row, score in zip(candidates, scores, strict=True) if score == best_score]
        if self._trimmed_width == 1:
            return best[-1]
        if len(best) > 1:
            raise DataError(
                f"in {str(self._path)!r}, line {best[0].stop_line} or line {best[1].stop_line} "
                "could be the header; set the number of lines above it with "
                + format_option_name("skip_rows")
            )
        return best[0] if 2 * best[0].trimmed_width >= self._trimmed_width else None

    def _pad_short_header(self, row: _Row) -> _Row:
        """R omits the header cell of the row names column."""
        if self.width == 2:
            raise DataError(
                f"in {str(self._path)!r}, line {row.stop_line} has one cell and later lines have "
                "two; if the comma is a decimal mark, set any other separator with "
                f"{format_option_name('sep')}, and if that line is a title, skip it with "
                "--skip-rows"
            )
        return row._replace(cells=["", *row.cells])

    def is_integer_header(self, row: _Row) -> bool:
        """Return whether the row's numbers are labels: years, or 0, 1, 2 as pandas writes."""
        cells = self._get_numeric_column_cells(row)
        if not all(map(str.isdecimal, cells)) or len(set(cells)) < len(cells):
            return False
        data_rows = [each for each in self._data_rows if each is not row]
        data_cells = list(itertools.chain(*map(self._get_numeric_column_cells, data_rows)))
        year_count = sum(bool(_YEAR_PATTERN.fullmatch(cell)) for cell in data_cells)
        are_years = all(map(_YEAR_PATTERN.fullmatch, cells)) and 2 * year_count < len(data_cells)
        are_positions = len(cells) > 1 and cells == list(map(str, range(len(cells))))
        has_fractions = not all(cell.lstrip("-").isdigit() for cell in data_cells)
        if (are_years or are_positions) and len(cells) > 1 and has_fractions:
            return True
        # Such as name,10,20,30 above columns that have no other integer.
        is_atypical = 1 < len(cells) < row.nonempty_count and not any(map(str.isdigit, data_cells))
        if are_years or are_positions or (is_atypical and has_fractions):
            raise DataError(
                f"in {str(self._path)!r}, line {row.stop_line} could be a header of numbers or "
                "the first data row; specify which with --no-header or "
                + format_option_name("header")
            )
        return False


def detect_dialect(
    path: Path, head_text: str, options: Files, missing_literals: Collection[str]
) -> CsvDialect:
    """Detect what `options` leaves unspecified from `head_text`, the first lines of `path`."""
    skipped_line_count = options.skip_rows or 0
    separator = _detect_separator(head_text, options)
    all_rows = _iter_rows(head_text, separator, skipped_line_count)
    rows = list(itertools.islice(all_rows, HEAD_ROW_COUNT))
    if not rows:
        raise DataError(f"{str(path)!r} has no rows")

    detector = _HeaderDetector(path, rows[:_DETECTION_ROW_COUNT], missing_literals)
    may_have_title = options.skip_rows is None
    if options.header is False:
        header = None
    elif may_have_title:
        header = detector.find_header(is_required=bool(options.header))
    else:
        is_header = (
            options.header
            or detector.find_first_data_row() is not rows[0]
            or detector.is_integer_header(rows[0])
        )
        header = rows[0] if is_header else None

    width = detector.width
    if header is None:
        first_row = detector.find_headerless_start() if may_have_title else rows[0]
        data_line = skipped_line_count if first_row is rows[0] else first_row.start_line
        names = make_default_names(width)
    else:
        cells = [header.cells[0].removeprefix("# "), *header.cells[1:], *[""] * width]
        data_line, names = header.stop_line, tuple(cells[:width])
    head_rows = [
        row.cells for row in rows if row.start_line >= data_line and len(row.cells) == width
    ]
    is_aligned = separator == WHITESPACE_SEPARATOR
    return CsvDialect(
        " " if is_aligned else separator,
        is_aligned,
        data_line,
        names,
        header is not None,
        head_rows,
        detector.numeric_indices,
    )
