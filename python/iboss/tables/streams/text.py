"""The reader for delimited text from a pipe. A direct pass keeps its candidates as lines."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from iboss.base.types import IndexArray
from iboss.tables.arrow import ArrowArray, ArrowBatch, ArrowTable
from iboss.tables.csv.blocks import Block
from iboss.tables.csv.parser import CsvParser
from iboss.tables.csv.reader import CsvReader
from iboss.tables.csv.stream import decode_chunks
from iboss.tables.files.options import Files
from iboss.tables.files.reader import translate_read_errors
from iboss.tables.streams.base import OneShotReader
from iboss.tables.streams.batches import convert_to_arrow
from iboss.tables.streams.byte_stream import ByteStream
from iboss.tables.streams.origin import RetainedRows, StreamReference
from iboss.tables.streams.spool import CandidateStore, make_discarded_error

_HEAD_ROW_COUNT = 1 << 12


def _join_lines(lines: ArrowBatch) -> Block:
    return Block(b"".join(lines[0].to_pylist()), 1, 1.0)


class _StreamParser(CsvParser):
    def __init__(
        self, stream: ByteStream, compression: str | None, options: Files, thread_count: int
    ) -> None:
        self._stream, self._compression = stream, compression
        self.store: CandidateStore | None = None
        self._is_direct_pass_next = False
        self._head_blocks: list[Block] = []
        super().__init__(Path(options.paths[0]), options, thread_count)

    def _iter_chunks(self, chunk_bytes: int) -> Iterator[tuple[bytes, float]]:
        cursor, encoding = self._stream.open_cursor(), self._options.encoding
        for chunk in decode_chunks(cursor, self._compression, encoding, chunk_bytes):
            yield chunk, 0.0

    def start_direct_pass(self) -> CandidateStore | None:
        if self._stream.is_exhausted:
            return None
        self._stream.stop_spooling()
        self.store, self._is_direct_pass_next = CandidateStore(), True
        return self.store

    def _split_lines(self, block: Block, row_count: int) -> ArrowArray:
        """Return the text of each row of `block`, with its line end."""
        data = block.data
        ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")) + 1
        has_bare_returns = b"\r" in data and data.count(b"\r") != data.count(b"\r\n")
        if len(ends) == row_count and ends[-1] == len(data) and not has_bare_returns:
            buffers = [None, pa.py_buffer(np.append(0, ends)), pa.py_buffer(data)]
            return pa.Array.from_buffers(pa.large_binary(), row_count, buffers)
        # With blank lines or multiline cells, write the rows from their cells. Only a missing
        # literal stays unquoted, since quotes would make it a label.
        types = dict.fromkeys(range(len(self.dialect.header_cells)), pa.string())
        raw, nullable = (self.parse_block(block, types, has_nulls=flag) for flag in (False, True))
        cells = []
        for text, value in zip(raw.columns, nullable.columns, strict=True):
            escaped = pc.replace_substring(value, '"', '""')
            cells.append(pc.coalesce(pc.binary_join_element_wise('"', escaped, '"', ""), text))
        lines = pc.binary_join_element_wise(*cells, self.dialect.separator)
        return pc.binary_join_element_wise(lines, "\n", "").cast(pa.large_binary())

    def _iter_blocks(self) -> Iterator[Block]:
        if self.store is None or self._is_direct_pass_next:
            self._is_direct_pass_next = False
            return super()._iter_blocks()
        if not self.store.is_complete:
            return iter(self._head_blocks)
        return map(_join_lines, self.store.spool.iter_all_batches())

    def iter_record_batches(
        self, parse_block: Callable[[Block], ArrowBatch]
    ) -> Iterator[tuple[int, ArrowBatch, float]]:
        store = self.store if self._is_direct_pass_next else None

        def parse_with_lines(block: Block) -> ArrowBatch:
            batch = parse_block(block)
            if not batch.num_rows:
                return batch
            return batch.append_column("lines", self._split_lines(block, batch.num_rows))

        with translate_read_errors(self._path):
            if store is None:
                yield from super().iter_record_batches(parse_block)
                if self.store and not self.store.is_complete:
                    raise make_discarded_error()
                return
            for first_row, batch, fraction_read in super().iter_record_batches(parse_with_lines):
                store.add_batch(first_row, lines := batch.select(["lines"]))
                if first_row < _HEAD_ROW_COUNT:
                    self._head_blocks.append(_join_lines(lines))
                yield first_row, batch.drop_columns("lines"), fraction_read


class TextStreamReader(OneShotReader, CsvReader):
    _parser: _StreamParser

    def __init__(
        self,
        origin: object,
        stream: ByteStream,
        compression: str | None,
        options: Files,
        thread_count: int,
    ) -> None:
        parser = _StreamParser(stream, compression, options, thread_count)
        super().__init__(Path(options.paths[0]), options, parser=parser)
        self._origin = StreamReference(origin)

    def start_direct_pass(self) -> CandidateStore | None:
        return self._parser.start_direct_pass()

    def take_raw_rows(self, rows: IndexArray, *, has_nulls: bool = False) -> ArrowTable:
        if (store := self._parser.store) is None:
            return super().take_raw_rows(rows, has_nulls=has_nulls)
        types = dict.fromkeys(range(len(self.column_names)), pa.string())
        batches = [
            self._parser.parse_block(_join_lines(lines), types, has_nulls=has_nulls)
            for lines in store.take_batches(rows)
        ]
        return pa.Table.from_batches(batches).rename_columns(self.column_names)

    def retain_rows(self, rows: IndexArray) -> RetainedRows:
        return RetainedRows(self._origin, self.take_rows(rows), convert_to_arrow)
