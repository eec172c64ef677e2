"""Atomic replacement of a file: its path never refers to partial content."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import IO


@contextlib.contextmanager
def open_atomic_file(path: str | os.PathLike[str]) -> Iterator[IO[bytes]]:
    """Yield a temporary file that replaces `path` if the block succeeds, and is removed if not.

    The target of a symbolic link is replaced, and keeps its permissions. A device or a pipe
    cannot be replaced, and is written directly.
    """
    path = Path(path)
    if path.exists() and not path.is_file():
        with path.open("wb") as stream:
            yield stream
        return
    target_path = path.resolve()
    temporary_path = target_path.with_name(f".iboss-{os.urandom(6).hex()}.partial")
    try:
        with temporary_path.open("xb") as stream:
            if target_path.exists():
                shutil.copymode(target_path, temporary_path)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        temporary_path.replace(target_path)
    except OSError as error:
        if error.filename not in (None, str(temporary_path)):
            raise  # it concerns a file that the block reads
        raise type(error)(f"cannot write {str(path)!r}: {error.strerror or error}") from None
    finally:
        temporary_path.unlink(missing_ok=True)
