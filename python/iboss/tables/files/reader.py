"""The base class of single-file readers, and file locations in error messages."""

import contextlib
import lzma
import zlib
from collections.abc import Iterator
from pathlib import Path

from iboss.base.errors import ArgumentError, DataError, TooLargeError
from iboss.tables.column_types import ColumnDescription
from iboss.tables.files.options import Files
from iboss.tables.reader import TableReader


@contextlib.contextmanager
def translate_read_errors(path: Path) -> Iterator[None]:
    """Convert a library's read error to a `DataError` that names `path`."""
    try:
        yield
    except DataError, ArgumentError, TooLargeError:
        raise
    except (
        OSError,
        ValueError,
        EOFError,
        NotImplementedError,
        lzma.LZMAError,
        zlib.error,
    ) as error:
        raise DataError(f"cannot read {str(path)!r}: {error}") from None


def format_file_location(path: Path, row: int, description: str) -> str:
    return f"in {str(path)!r}, row {row + 1} (the first after any header is 1) of {description}"


class FileReader(TableReader):
    """One file, decoded again on every pass."""

    is_in_memory = False

    def __init__(self, path: Path, options: Files) -> None:
        self.path, self.options = path, options
        # By name: the descriptions that type the columns in every file of a set.
        self.shared_descriptions: dict[str, ColumnDescription] = {}

    def format_location(self, row: int, description: str) -> str:
        return format_file_location(self.path, row, description)
