"""Storage for the rows of a stream: all of them, or only a scan's candidates."""

import tempfile
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

import numpy as np
import pyarrow as pa

from iboss.base.errors import DataError
from iboss.base.types import IndexArray
from iboss.tables.arrow import ArrowBatch, take_without_views
from iboss.tables.reader import has_rows_between

MAX_MEMORY_BYTES = 64 << 20  # of a spool, which writes later batches to its file
# Of scanned batches whose candidates are yet to be copied. A producer is fastest if it can reuse
# buffers that are still in the cache.
MAX_PENDING_BYTES = 4 << 20


class SpoolFile:
    """An anonymous temporary file, which the system removes however the process ends."""

    def __init__(self) -> None:
        self.file: IO[bytes] = tempfile.TemporaryFile(prefix="iboss-")  # noqa: SIM115
        self.size = 0
        self._lock = threading.Lock()
        weakref.finalize(self, self.file.close)

    def append_bytes(self, data: bytes | memoryview) -> None:
        with self._lock:
            try:
                self.file.seek(self.size)
                self.size += self.file.write(data)
                self.file.flush()
            except OSError as error:
                raise OSError(
                    f"cannot spool the stream to {tempfile.gettempdir()!r} after {self.size:,} "
                    f"bytes: {error.strerror}; set TMPDIR to a directory with more space"
                ) from None

    def read_bytes(self, offset: int, size: int) -> bytes:
        with self._lock:
            self.file.seek(offset)
            return self.file.read(size)


class _Part(NamedTuple):
    rows: range | IndexArray  # in the stream, ascending
    content: ArrowBatch | tuple[int, int]  # the batch, or its offset and size in the file


class BatchSpool:
    """Record batches in row order, which may differ in schema, with their rows' indices."""

    def __init__(self) -> None:
        self._parts: list[_Part] = []
        self._memory_bytes = self.row_count = 0
        self._file: SpoolFile | None = None

    def __len__(self) -> int:
        return len(self._parts)

    def append_batch(self, rows: range | IndexArray, batch: ArrowBatch) -> None:
        # The last batch stays in memory, so that a direct pass never writes a long first batch.
        if self._parts:
            self._parts[-1] = self._spill_part(self._parts[-1])
        self._parts.append(_Part(rows, batch))
        self.row_count += len(rows)

    def _spill_part(self, part: _Part) -> _Part:
        """Return `part`, with its batch in the file if it exceeds `MAX_MEMORY_BYTES` in total."""
        batch: ArrowBatch = part.content
        if self._memory_bytes + (size := batch.nbytes) <= MAX_MEMORY_BYTES:
            self._memory_bytes += size
            return part
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, batch.schema) as writer:
            writer.write_batch(batch)
        self._file, buffer = self._file or SpoolFile(), sink.getvalue()
        location = self._file.size, buffer.size
        self._file.append_bytes(memoryview(buffer))
        return part._replace(content=location)

    def get_bounds(self, index: int) -> tuple[int, int]:
        """Return the first row of a batch, and the row after its last."""
        rows = self._parts[index].rows
        return int(rows[0]), int(rows[-1]) + 1

    def read_batch(self, index: int) -> ArrowBatch:
        if not isinstance(content := self._parts[index].content, tuple):
            return content
        assert self._file is not None
        return pa.ipc.open_stream(self._file.read_bytes(*content)).read_next_batch()

    def iter_all_batches(self) -> Iterator[ArrowBatch]:
        for index in range(len(self)):
            yield self.read_batch(index)

    def iter_selections(self, rows: IndexArray) -> Iterator[tuple[IndexArray, ArrowBatch]]:
        """Yield the indices and the values of those of the sorted `rows` that are stored."""
        for index, part in enumerate(self._parts):
            if has_rows_between(rows, *self.get_bounds(index)):
                found, offsets = _find_offsets(part.rows, rows)
                if found.size:
                    yield found, take_without_views(self.read_batch(index), offsets)


def _find_offsets(stored: range | IndexArray, rows: IndexArray) -> tuple[IndexArray, IndexArray]:
    """Return those of the sorted `rows` that are in `stored`, and their offsets in it."""
    start, stop = np.searchsorted(rows, [stored[0], stored[-1] + 1])
    rows = rows[start:stop]
    if isinstance(stored, range):
        return rows, rows - stored.start
    offsets = np.searchsorted(stored, rows)
    is_stored = stored[offsets] == rows
    return rows[is_stored], offsets[is_stored]


class CandidateStore:
    """The complete rows of the candidates of a direct pass.

    One thread may add batches while another, which scans them, releases earlier ones.
    """

    def __init__(self) -> None:
        self.spool = BatchSpool()
        self.is_complete = True  # no row has been discarded
        self._pending: deque[tuple[range, ArrowBatch]] = deque()
        self._scanned: list[tuple[range, ArrowBatch]] = []
        self._scanned_bytes = self._pruned_count = 0

    def add_batch(self, first_row: int, batch: ArrowBatch) -> None:
        self._pending.append((range(first_row, first_row + batch.num_rows), batch))

    def release_rows(
        self, stop_row: int, get_candidates: Callable[[int], IndexArray] | None
    ) -> None:
        """Discard rows before `stop_row`, except `get_candidates(from_row)`. None keeps all."""
        while self._pending and self._pending[0][0].stop <= stop_row:
            self._scanned.append(self._pending.popleft())
            self._scanned_bytes += self._scanned[-1][1].get_total_buffer_size()
        if not self._scanned or self._scanned_bytes < MAX_PENDING_BYTES:
            return
        if get_candidates is None:
            return self.flush_batches()
        needs_pruning = self.spool.row_count >= 3 * self._pruned_count
        candidates = get_candidates(0 if needs_pruning else self._scanned[0][0].start)
        self.is_complete = False
        if needs_pruning:
            previous, self.spool, self._pruned_count = self.spool, BatchSpool(), len(candidates)
            for rows, batch in previous.iter_selections(candidates):
                self.spool.append_batch(rows, batch)
        for span, batch in self._scanned:
            rows, offsets = _find_offsets(span, candidates)
            if rows.size:
                self.spool.append_batch(rows.copy(), take_without_views(batch, offsets))
        self._scanned, self._scanned_bytes = [], 0

    def flush_batches(self) -> None:
        """Store every row of the scanned batches."""
        for span, batch in self._scanned:
            self.spool.append_batch(span, batch)
        self._scanned, self._scanned_bytes = [], 0

    def take_batches(self, rows: IndexArray) -> list[ArrowBatch]:
        batches = [batch for _, batch in self.spool.iter_selections(rows)]
        if not self.is_complete and sum(map(len, batches)) != len(rows):
            raise make_discarded_error()
        return batches


def make_discarded_error() -> DataError:
    return DataError(
        "the stream was read once, and only its selected rows were kept; pass a new stream"
    )
