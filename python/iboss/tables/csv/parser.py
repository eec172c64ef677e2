"""Parses the blocks of a text file into Arrow record batches, in parallel."""

import codecs
import contextlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa
import pyarrow.csv

from iboss.base.errors import DataError
from iboss.tables.arrow import ArrowBatch, ArrowType
from iboss.tables.columns import MISSING_LITERALS
from iboss.tables.csv.blocks import MAX_ROW_BYTES, Block, BlockSplitter
from iboss.tables.csv.dialect import detect_dialect
from iboss.tables.csv.stream import iter_utf8_chunks
from iboss.tables.files.formats import check_text_signature
from iboss.tables.files.options import Files, format_option_name
from iboss.tables.files.parallel import map_in_threads

_HEAD_CHUNK_BYTES = 1 << 18
_MIN_HEAD_LINES = 41
_DEFAULT_BLOCK_BYTES = 1 << 21
# Matches no number, so that until the decimal mark is known a cell with either mark fails.
_UNKNOWN_DECIMAL_MARK = "\x01"
# The first UTF-32 mark starts with a UTF-16 mark.
_MARKS_BY_ENCODING = {
    "utf-32": (codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE),
    "utf-16": (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE),
}


def _check_byte_order_mark(path: Path, head: bytes) -> None:
    for encoding, marks in _MARKS_BY_ENCODING.items():
        if head.startswith(marks):
            raise DataError(
                f"{str(path)!r} is not utf-8 text: it has a {encoding} byte-order mark; read it "
                f'with --encoding {encoding}, or iboss.Files(..., encoding="{encoding}")'
            )


class CsvParser:
    """The dialect of one file, and passes over it. `is_empty` means that it has only a header."""

    def __init__(self, path: Path, options: Files, thread_count: int) -> None:
        self._path, self._options, self._thread_count = path, options, thread_count
        default_literals = MISSING_LITERALS if options.keep_default_na else frozenset({""})
        self.missing_literals = default_literals.union(options.na_values)
        with self._translate_encoding_errors():
            head, is_whole_file = self._read_head()
            _check_byte_order_mark(path, head)
            text = head.decode("utf-8-sig")
            if "\0" in text:
                raise UnicodeError
        self.dialect = detect_dialect(path, text, options, self.missing_literals)
        lines = head.splitlines(keepends=True)
        preamble_bytes = sum(map(len, lines[: self.dialect.preamble_line_count]))
        bom_bytes = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
        self._data_offset = max(preamble_bytes, bom_bytes)
        self.is_empty = is_whole_file and not head[self._data_offset :].strip()
        line_bytes = len(head) // len(lines) + 1
        block_bytes = max(_DEFAULT_BLOCK_BYTES, 256 * line_bytes)
        if options.batch_rows:
            block_bytes = options.batch_rows * line_bytes
        self._block_bytes = min(block_bytes, MAX_ROW_BYTES // 2)
        self._splitter = BlockSplitter(path, self.dialect, options.skip_footer)

    @contextlib.contextmanager
    def _translate_encoding_errors(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise DataError(
                f"{str(self._path)!r} has bytes that are not {self._options.encoding} text; set "
                f"its encoding, such as cp1252 or utf-16, with {format_option_name('encoding')}"
            ) from None

    def _iter_chunks(self, chunk_bytes: int) -> Iterator[tuple[bytes, float]]:
        return iter_utf8_chunks(self._path, self._options.encoding, chunk_bytes)

    def _read_head(self) -> tuple[bytes, bool]:
        """Return the first complete lines, and whether they are the whole file."""
        head, line_count = b"", -(self._options.skip_rows or 0)
        for chunk, _ in self._iter_chunks(_HEAD_CHUNK_BYTES):
            head += chunk
            check_text_signature(self._path, head[:256])
            line_count += max(chunk.count(b"\n"), chunk.count(b"\r"))
            if len(head) >= (MAX_ROW_BYTES if line_count < _MIN_HEAD_LINES else _HEAD_CHUNK_BYTES):
                return head[: max(head.rfind(b"\n"), head.rfind(b"\r")) + 1], False
        return head, True

    def _iter_data_chunks(self) -> Iterator[tuple[bytes, float]]:
        offset = self._data_offset
        chunks = self._iter_chunks(self._block_bytes)
        for chunk, fraction_read in chunks:
            yield chunk[offset:], fraction_read
            offset = max(offset - len(chunk), 0)

    def _iter_blocks(self) -> Iterator[Block]:
        return self._splitter.iter_blocks(self._iter_data_chunks())

    def iter_record_batches(
        self, parse_block: Callable[[Block], ArrowBatch]
    ) -> Iterator[tuple[int, ArrowBatch, float]]:
        """Yield (first row, batch, fraction read). `parse_block` runs on worker threads."""
        blocks = self._iter_blocks()
        first_row = 0
        with self._translate_encoding_errors():
            for batch, fraction_read in map_in_threads(
                lambda block: (parse_block(block), block.fraction_read), blocks, self._thread_count
            ):
                if batch.num_rows:
                    yield first_row, batch, fraction_read
                    first_row += batch.num_rows

    def parse_block(
        self,
        block: Block,
        column_types: Mapping[int, ArrowType],
        decimal_mark: str | None = None,
        *,
        has_nulls: bool = True,
    ) -> ArrowBatch:
        """Return the columns that `column_types` selects by index.

        With `has_nulls`, a missing literal that is not quoted is null. Raises
        `pyarrow.ArrowInvalid` if a cell does not convert to its type.
        """
        invalid_rows = []

        def handle_invalid_row(row: Any) -> Literal["skip", "error"]:
            if not row.text.encode().strip(self._splitter.blank_bytes):
                return "skip"
            invalid_rows.append(row)
            return "error"

        width = len(self.dialect.header_cells)
        buffer = _copy_to_arrow_buffer(block.data)
        read_options = pyarrow.csv.ReadOptions(
            use_threads=False, block_size=buffer.size, column_names=list(map(str, range(width)))
        )
        parse_options = pyarrow.csv.ParseOptions(
            delimiter=self.dialect.separator,
            ignore_empty_lines=width > 1,  # in a single column, an empty line is an empty cell
            invalid_row_handler=handle_invalid_row,
        )
        convert_options = pyarrow.csv.ConvertOptions(
            column_types={str(index): dtype for index, dtype in column_types.items()},
            include_columns=[str(index) for index in column_types],
            null_values=[prefix + text for text in self.missing_literals for prefix in ("", " ")],
            strings_can_be_null=has_nulls,
            quoted_strings_can_be_null=False,
            decimal_point=decimal_mark or _UNKNOWN_DECIMAL_MARK,
        )
        try:
            table = pyarrow.csv.read_csv(buffer, read_options, parse_options, convert_options)
        except pa.ArrowInvalid as error:
            for row in invalid_rows:
                line = block.first_line + row.number - 1
                raise DataError(
                    f"in {str(self._path)!r}, the row near line {line} has {row.actual_columns} "
                    f"cells, expected {width}: {row.text[:80]!r}; if the file is not truncated, "
                    f"check its quotes, set the separator with {format_option_name('sep')}, "
                    "or see --skip-footer"
                ) from None
            raise UnicodeError if "UTF8" in str(error) else error from None
        batches = table.combine_chunks().to_batches()
        return batches[0] if batches else pa.RecordBatch.from_pylist([], table.schema)


def _copy_to_arrow_buffer(data: bytes) -> Any:
    """Return a byte-order mark and `data`, since pyarrow strips one mark from its input.

    pyarrow releases its input on its own thread. If Python owned the memory, a release during
    interpreter shutdown would abort the process.
    """
    buffer = pa.allocate_buffer(len(codecs.BOM_UTF8) + len(data))
    pa.FixedSizeBufferWriter(buffer).writelines([codecs.BOM_UTF8, data])
    return buffer
