"""Standard input and binary file objects, whose format is detected from their first bytes."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import pyarrow as pa
lazy import pyarrow.parquet as pq

from iboss.base.errors import DataError
from iboss.tables.arrow import ArrowBatch
from iboss.tables.files.options import Files
from iboss.tables.files.reader import translate_read_errors
from iboss.tables.streams.base import OneShotReader
from iboss.tables.streams.batches import enumerate_batches
from iboss.tables.streams.byte_stream import ByteStream
from iboss.tables.streams.origin import mark_consumed
from iboss.tables.streams.producers import compute_batch_row_count
from iboss.tables.streams.reader import BatchProducer, StreamReader
from iboss.tables.streams.text import TextStreamReader

_BUFFER_BYTES = 1 << 16
_COMPRESSIONS_BY_SIGNATURE = {
    rb"\x1f\x8b": "gzip",
    rb"BZh\d(1AY|\x17rE)": "bz2",
    rb"\xfd7zXZ": "xz",
    rb"\x28\xb5\x2f\xfd": "zstd",
    rb"\x04\x22\x4d\x18": "lz4",
}
_IPC_STREAM_SIGNATURE = b"\xff\xff\xff\xff"


def _iter_batches(
    stream: ByteStream, path: Path, head: bytes, compression: str | None
) -> Iterator[tuple[int, ArrowBatch]]:
    """Parquet and the IPC file format end with their index, so all their bytes are spooled."""
    with translate_read_errors(path):
        if head.startswith(_IPC_STREAM_SIGNATURE):
            stream.stop_spooling()
            batches = pa.ipc.open_stream(pa.input_stream(stream.open_cursor(), compression))
            schema = batches.schema
        elif head.startswith(b"PAR1"):
            file = pq.ParquetFile(stream.open_cursor(), pre_buffer=False, buffer_size=_BUFFER_BYTES)
            schema = file.schema_arrow
            batches = file.iter_batches(compute_batch_row_count(len(schema)), use_threads=False)
        else:
            options = pa.ipc.IpcReadOptions(use_threads=False)
            file = pa.ipc.open_file(stream.open_cursor(), options=options)
            batches, schema = map(file.get_batch, range(file.num_record_batches)), file.schema
        yield from enumerate_batches(batches, schema)


def open_pipe(file: IO[bytes], options: Files, thread_count: int) -> OneShotReader:
    """Return the reader of `file` from its current position."""
    path, stream = Path(options.paths[0]), ByteStream(file)
    with translate_read_errors(path):
        if not (getattr(file, "seekable", bool)() and file.tell() == 0):
            mark_consumed(file)
        if not (head := stream.open_cursor().read(8)):
            raise DataError(f"{str(path)!r} has no rows: the stream is empty or exhausted")
        signatures = _COMPRESSIONS_BY_SIGNATURE.items()
        compression = next((name for start, name in signatures if re.match(start, head)), None)
        if compression in ("gzip", "zstd", "lz4"):
            inner_head = pa.input_stream(stream.open_cursor(), compression).read(8)
            head = inner_head if inner_head.startswith(_IPC_STREAM_SIGNATURE) else head
        if not head.startswith((_IPC_STREAM_SIGNATURE, b"PAR1\x15", b"ARROW1\0")):
            return TextStreamReader(file, stream, compression, options, thread_count)
    producer = BatchProducer(lambda _: _iter_batches(stream, path, head, compression))
    return StreamReader(file, producer, thread_count)
