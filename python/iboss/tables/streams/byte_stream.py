"""Repeated reads of a binary file that cannot seek."""

import io
from typing import IO, Any

import pyarrow as pa

from iboss.base.errors import ArgumentTypeError
from iboss.tables.streams import spool

_CHUNK_BYTES = 1 << 20


class ByteStream:
    """A binary file that is read once, in order. What it spools can be read again."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.is_spooling, self.is_exhausted = file, True, False
        self._head, self._position = bytearray(), 0
        self._tail: spool.SpoolFile | None = None

    def read_bytes(self, offset: int, size: int) -> bytes:
        """Return at most `size` bytes from `offset`, which is spooled or is the next to read."""
        if offset < len(self._head):
            return bytes(memoryview(self._head)[offset : offset + size])
        if self._tail and offset < len(self._head) + self._tail.size:
            return self._tail.read_bytes(offset - len(self._head), size)
        if offset != self._position:
            raise spool.make_discarded_error()
        data = b"" if self.is_exhausted else self._file.read(size)
        if not isinstance(data, bytes):
            raise ArgumentTypeError(
                f"a file object must be blocking and in binary mode ('rb'), but its read method "
                f"returned {type(data).__name__}"
            )
        self._position, self.is_exhausted = offset + len(data), not data
        if self.is_spooling and self._position <= spool.MAX_MEMORY_BYTES:
            self._head += data
        elif self.is_spooling and data:
            self._tail = self._tail or spool.SpoolFile()
            self._tail.append_bytes(data)
        return data

    def spool_bytes(self) -> int:
        """Spool the rest of the stream, and return its size."""
        while self.read_bytes(self._position, _CHUNK_BYTES):
            pass
        return self._position

    def open_cursor(self) -> Any:
        """Return a pyarrow file at the first byte."""
        return pa.PythonFile(_Cursor(self), "r")

    def stop_spooling(self) -> None:
        self.is_spooling = False


class _Cursor(io.RawIOBase):
    def __init__(self, stream: ByteStream) -> None:
        self._stream, self._offset = stream, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        """Return `size` bytes, or fewer at the end only, as pyarrow requires."""
        parts = []
        while size and (data := self._stream.read_bytes(self._offset, size)):
            parts.append(data)
            self._offset, size = self._offset + len(data), size - len(data)
        return b"".join(parts)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence != io.SEEK_SET:
            offset += self._offset if whence == io.SEEK_CUR else self._stream.spool_bytes()
        self._offset = offset
        return offset
