"""One interface to the writer of each format, which takes a table batch by batch."""

import contextlib
import io
from collections.abc import Callable, Iterator
from typing import IO, Any, Protocol
lazy import bz2
lazy import gzip
lazy import lzma
lazy from compression import zstd

import pyarrow as pa

from iboss.tables.arrow import ArrowTable
from iboss.tables.csv.writer import TextOptions, TextWriter
from iboss.tables.output.formats import FileType, OutputFormat
lazy from iboss.tables.output.parquet import open_parquet_writer
lazy from iboss.tables.xlsx.writer import XlsxWriter


class TableWriter(Protocol):
    """Takes one or more tables with the same schema."""

    @property
    def escaped_count(self) -> int:
        """The number of cells that were given a leading apostrophe."""

    def write_table(self, table: ArrowTable) -> None: ...
    def close(self) -> None: ...


class _UnownedStream(io.RawIOBase):
    """Passes writes on, and leaves `stream` open when a library closes this."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return self._stream.write(data)


class _ArrowWriter:
    """A pyarrow writer, which is opened with the first table."""

    escaped_count = 0

    def __init__(self, stream: IO[bytes], open_writer: Callable[[IO[bytes], Any], Any]) -> None:
        self._stream, self._open_writer = stream, open_writer
        self._writer: Any = None

    def write_table(self, table: ArrowTable) -> None:
        if self._writer is None:
            self._writer = self._open_writer(self._stream, table)
        self._writer.write_table(table)

    def close(self) -> None:
        if self._writer is not None:
            self._writer.close()


class _IpcFileWriter(_ArrowWriter):
    """The file format cannot replace a dictionary, so each one is extended with new values."""

    def __init__(self, stream: IO[bytes]) -> None:
        options = pa.ipc.IpcWriteOptions(emit_dictionary_deltas=True)
        super().__init__(
            stream, lambda sink, table: pa.ipc.new_file(sink, table.schema, options=options)
        )
        self._last_row: ArrowTable | None = None

    def write_table(self, table: ArrowTable) -> None:
        previous = [] if self._last_row is None else [self._last_row]
        unified = pa.concat_tables([*previous, table]).unify_dictionaries()
        super().write_table(unified.slice(len(previous)))
        self._last_row = unified.slice(unified.num_rows - 1) if unified.num_rows else None


def _open_compressor(stream: IO[bytes], suffix: str) -> Any:
    match suffix:
        case ".gz":
            return gzip.GzipFile("", "wb", 6, stream, mtime=0)
        case ".bz2":
            return bz2.BZ2File(stream, "wb")
        case ".xz":
            return lzma.LZMAFile(stream, "wb")
        case ".zst":
            return zstd.ZstdFile(stream, "wb")
        case ".lz4":
            return pa.CompressedOutputStream(_UnownedStream(stream), "lz4")
    return contextlib.nullcontext(stream)


def _make_writer(stream: IO[bytes], file_type: FileType, options: TextOptions) -> TableWriter:
    match file_type:
        case FileType.text:
            return TextWriter(stream, options)
        case FileType.parquet:
            return _ArrowWriter(stream, open_parquet_writer)
        case FileType.ipc_file:
            return _IpcFileWriter(stream)
        case FileType.ipc_stream:
            return _ArrowWriter(stream, lambda sink, table: pa.ipc.new_stream(sink, table.schema))
        case FileType.xlsx:
            return XlsxWriter(stream)


@contextlib.contextmanager
def open_table_writer(
    stream: IO[bytes], output_format: OutputFormat, options: TextOptions
) -> Iterator[TableWriter]:
    """Yield a writer, and complete the file on exit. `stream` stays open."""
    if output_format.suffix == ".tsv":
        options = options._replace(separator="\t")
    elif output_format.suffix == ".csv" and options.separator.isspace():
        options = options._replace(separator=",")
    with (
        _open_compressor(stream, output_format.compression_suffix) as sink,
        contextlib.closing(_make_writer(sink, output_format.file_type, options)) as writer,
    ):
        yield writer
