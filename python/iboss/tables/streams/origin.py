"""The identity of streams: which have been read, and which one a selection came from."""

import contextlib
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

from iboss.base.errors import DataError

_consumed_streams: weakref.WeakSet[object] = weakref.WeakSet()


def mark_consumed(stream: object) -> None:
    """Raise if an earlier call has read from `stream`, since its first rows would be missing."""
    if stream in _consumed_streams:
        raise DataError(
            f"data is an exhausted stream: an earlier call consumed this {type(stream).__name__}, "
            "or its first rows, and it can be read only once; create it again"
        )
    with contextlib.suppress(TypeError):  # not every type has weak references
        _consumed_streams.add(stream)


class StreamReference:
    """Identifies a stream, without keeping its data or its connection alive if possible."""

    def __init__(self, stream: object = None) -> None:
        self._get_stream: Callable[[], object]
        try:
            self._get_stream = weakref.ref(stream)
        except TypeError:
            self._get_stream = lambda: stream

    def refers_to(self, stream: object) -> bool:
        return stream is not None and self._get_stream() is stream

    def __reduce__(self) -> tuple[type[StreamReference], tuple[()]]:
        return StreamReference, ()


class RetainedRows(NamedTuple):
    """The selected rows of a stream with all their columns, as an Arrow table."""

    origin: StreamReference
    table: Any
    convert_rows: Callable[[Any, Any], Any]  # from the table and the indices to the native type
