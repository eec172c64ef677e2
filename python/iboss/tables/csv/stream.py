"""The bytes of a text file, decompressed and transcoded to UTF-8."""

import bz2
import codecs
import functools
import gzip
import lzma
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from iboss.tables.files.formats import COMPRESSIONS_BY_SUFFIX

type _Decompressor = bz2.BZ2Decompressor | lzma.LZMADecompressor

# pyarrow has no xz codec, and fails on an empty bz2 stream.
_DECOMPRESSOR_TYPES: dict[str | None, Callable[[], _Decompressor]] = {
    "bz2": bz2.BZ2Decompressor,
    "xz": lzma.LZMADecompressor,
}


def _decompress_streams(
    chunks: Iterator[bytes], make_decompressor: Callable[[], _Decompressor], max_bytes: int
) -> Iterator[bytes]:
    """Decompress concatenated streams, which may be padded with null bytes.

    `lzma.open` and `bz2.open` would report padding or a damaged stream as the end of the file.
    """
    decompressor = None
    for chunk in chunks:
        data = chunk
        while decompressor or (data := data.lstrip(b"\0")):
            decompressor = decompressor or make_decompressor()
            yield decompressor.decompress(data, max_bytes)
            data = b""
            if decompressor.eof:
                data, decompressor = decompressor.unused_data, None
            elif decompressor.needs_input:
                break
    if decompressor:
        raise EOFError("the compressed stream is truncated")


def decode_chunks(
    file: Any, compression: str | None, encoding: str, chunk_bytes: int
) -> Iterator[bytes]:
    """Return consecutive chunks of about `chunk_bytes` from `file`, a pyarrow file."""
    decompressor_type = _DECOMPRESSOR_TYPES.get(compression)
    is_gzip = compression == "gzip"
    stream = pa.input_stream(file, None if decompressor_type or is_gzip else compression)
    if is_gzip:  # pyarrow fails on null bytes between members
        stream = gzip.GzipFile(fileobj=stream, mode="rb")
    chunks: Iterator[bytes] = iter(functools.partial(stream.read, chunk_bytes), b"")
    if decompressor_type:
        chunks = _decompress_streams(chunks, decompressor_type, chunk_bytes)
    if encoding != "utf-8":
        chunks = map(str.encode, codecs.iterdecode(chunks, encoding))
    return chunks


def iter_utf8_chunks(path: Path, encoding: str, chunk_bytes: int) -> Generator[tuple[bytes, float]]:
    """Yield consecutive chunks of about `chunk_bytes`, each with the fraction of the file read."""
    compression = COMPRESSIONS_BY_SUFFIX.get(path.suffix.lower())
    with pa.OSFile(str(path)) as file:
        size = max(file.size(), 1)
        for chunk in decode_chunks(file, compression, encoding, chunk_bytes):
            yield chunk, file.tell() / size
