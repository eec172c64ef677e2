"""Splits the data rows of a text file into blocks that parse independently, and checks quotes."""

import csv
import itertools
import re
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from iboss.base.errors import DataError
from iboss.tables.csv.dialect import CsvDialect, collapse_whitespace
from iboss.tables.files.options import format_option_name

MAX_ROW_BYTES = 1 << 26
_TOTAL_LABEL_PATTERN = re.compile(r"(grand )?(totals?|sum):?", re.IGNORECASE)


class Block(NamedTuple):
    """Whole rows, as UTF-8."""

    data: bytes
    first_line: int  # one-based
    fraction_read: float


def _count_lines(data: bytes) -> int:
    line_end = b"\n" if b"\n" in data else b"\r"
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(line_end)))


def _make_quote_pattern(dialect: CsvDialect) -> str:
    """Return a pattern for a valid quoted cell, or for a literal quote inside an unquoted cell.

    A stray quote pairs with any later one, so a cell that spans lines is valid only if it ends at
    its closing quote and encloses no data rows, nor the text between two ditto marks (lone quotes)
    in one column of adjacent rows.
    """
    separators = r" \t" if dialect.is_aligned else re.escape(dialect.separator)
    cell, data_rows, ditto_marks = rf"[^{separators}\r\n]*+", "(?!)", "(?!)"
    if (width := len(dialect.header_cells)) > 1 and dialect.numeric_indices:
        index = dialect.numeric_indices[0]
        padding = r"[ \t]*+" if dialect.is_aligned else ""
        separator = f"[{separators}]{padding}"
        row = (
            rf"{padding}(?:{cell}{separator}){{{index}}} *[-+.]?\d{cell}"
            rf"(?:{separator}{cell}){{{width - 1 - index}}}{padding}[\r\n]++"
        )
        data_rows = rf'(?=[^"\r\n]*+[\r\n]){row}{row}'
        ditto_marks = (
            rf'(?=[{separators}\r\n])(?=[^"\d]*+\d)(?:[^{separators}"]*+{separator}){{{width - 1}}}'
            rf'[^{separators}"]*+(?<=[{separators}\r\n])"(?!")'
        )
    text = r'[^"\r\n]*+'
    single_line = rf'{text}(?:""{text})*+"'
    multiline = rf'{text}(?:(?:""|[\r\n](?!{data_rows})){text})*+"(?= *[{separators}\r\n])'
    return rf'"(?:(?<=[^{separators}\r\n]")|{single_line}|(?!{ditto_marks}){multiline})'


class BlockSplitter:
    """`footer_row_count` rows are dropped from the end. If it is None, a total is an error."""

    def __init__(self, path: Path, dialect: CsvDialect, footer_row_count: int | None) -> None:
        self._path, self._dialect, self._footer_row_count = path, dialect, footer_row_count
        quote = _make_quote_pattern(dialect)
        self._valid_text_pattern = re.compile(rf'[^"]*+(?:{quote}[^"]*+)*+'.encode())
        self._row_pattern = re.compile(rf'(?:[^"\r\n]++|{quote})++'.encode())
        self.blank_bytes = f" \t\r\n\x1a{dialect.separator}".encode()

    def iter_blocks(self, chunks: Iterable[tuple[bytes, float]]) -> Iterator[Block]:
        """Yield the data rows in `chunks`, which start at the first of them."""
        for block in self._drop_footer(self._split_chunks(chunks)):
            if self._dialect.is_aligned:
                yield block._replace(data=collapse_whitespace(block.data))
            else:
                yield block

    def _has_only_simple_quotes(self, data: bytes, end: int) -> bool:
        """Return whether each quoted cell is on one line. This is faster than the full pattern."""
        codes = np.frombuffer(data, np.uint8, end)
        quotes = np.flatnonzero(codes == ord('"'))
        line_ends = np.flatnonzero((codes == ord("\n")) | (codes == ord("\r")))
        # Index -1, before a quote at the start, is the line end of the last row.
        before_openings = codes[quotes[::2] - 1].tobytes()
        has_literal_quotes = before_openings.translate(
            None, f'"\r\n{self._dialect.separator}'.encode()
        )
        return not has_literal_quotes and not (np.searchsorted(quotes, line_ends) & 1).any()

    def _find_block_end(self, data: bytes) -> int:
        """Return the end of the last row that is complete and has valid quotes, or 0."""
        end = len(data)
        while True:
            # A final CR may be the first half of a CRLF.
            end = max(data.rfind(b"\n", 0, end), data.rfind(b"\r", 0, min(end, len(data) - 1))) + 1
            if data.find(b'"', 0, end) < 0 or self._has_only_simple_quotes(data, end):
                return end
            match = self._valid_text_pattern.match(data, 0, end)
            assert match is not None
            if match.end() == end:
                return end
            end = match.end()

    def _split_chunks(self, chunks: Iterable[tuple[bytes, float]]) -> Iterator[Block]:
        data, line, retry_bytes = b"", self._dialect.preamble_line_count + 1, 0
        for chunk, fraction_read in chunks:
            data += chunk
            if len(data) < retry_bytes:
                continue
            if end := self._find_block_end(data):
                block, data = Block(data[:end], line, fraction_read), data[end:]
                line += _count_lines(block.data)
                yield block
            if len(data) > MAX_ROW_BYTES:
                raise self._make_row_error(data, line)
            retry_bytes = min(2 * len(data), MAX_ROW_BYTES)  # keeps a long row's cost linear
        if data:
            data += b"" if data.endswith(b"\n") else b"\n"
            if (end := self._find_block_end(data)) < len(data):
                raise self._make_row_error(data[end:], line + _count_lines(data[:end]))
            yield Block(data, line, 1.0)

    def _make_row_error(self, data: bytes, line: int) -> DataError:
        text = data[:80].decode(errors="replace").splitlines()[0]
        cause = (
            "has a quote that is never closed, or is closed only in a later row"
            if b'"' in data
            else f"is longer than the limit of {MAX_ROW_BYTES:,} bytes"
        )
        return DataError(f"in {str(self._path)!r}, the row at line {line} {cause}: {text!r}")

    def _iter_row_starts(self, data: bytes) -> Iterator[int]:
        return (row.start() for row in self._row_pattern.finditer(data) if row[0].strip())

    def _drop_footer(self, blocks: Iterator[Block]) -> Iterator[Block]:
        """Yield each block once the next one shows that it has no footer row."""
        if (last := next(blocks, None)) is None:
            return
        row_count = self._footer_row_count or 0
        for block in blocks:
            text = block.data.rstrip(self.blank_bytes) if row_count else block.data
            starts = itertools.islice(self._iter_row_starts(text), row_count, None)
            if next(starts, None) is not None and block.data.lstrip(self.blank_bytes):
                yield last
                last = block
            else:
                last = block._replace(data=last.data + block.data, first_line=last.first_line)
        text = last.data.rstrip(self.blank_bytes)
        if self._footer_row_count is None:
            self._check_no_total(text[max(text.rfind(b"\n"), text.rfind(b"\r")) + 1 :])
        elif row_count:
            footer_starts = deque(self._iter_row_starts(text + b"\n"), row_count)
            last = last._replace(data=text[: min(footer_starts, default=0)])
        yield last

    def _check_no_total(self, last_line: bytes) -> None:
        """Reject a last row of sums: as the most extreme row, it would always be selected."""
        dialect = self._dialect
        line = collapse_whitespace(last_line) if dialect.is_aligned else last_line
        text = line[: csv.field_size_limit()].decode(errors="replace")
        cells = next(csv.reader([text], delimiter=dialect.separator))
        for index, label in enumerate(map(str.strip, cells[: len(dialect.header_cells)])):
            if _TOTAL_LABEL_PATTERN.fullmatch(label) and all(
                row[index] != label for row in dialect.head_rows[:-1]
            ):
                raise DataError(
                    f"the last row of {str(self._path)!r} is labelled {label!r}; set "
                    f"{format_option_name('skip_footer')} to 1 if it is not data, or to 0 if it is"
                )
