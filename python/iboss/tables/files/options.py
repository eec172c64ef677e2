"""`Files`: paths with reader options."""

import codecs
import os
import reprlib
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, TypeIs

from iboss.base.errors import ArgumentError, ArgumentTypeError
from iboss.base.types import FilePath
from iboss.base.validation import check_bool, check_choice, check_integer

WHITESPACE_SEPARATOR = r"\s+"
STANDARD_INPUT = "-"


def is_file_object(value: object) -> TypeIs[IO[bytes]]:
    """An iterator of frames, such as pandas' chunked reader, may have a `read` method too."""
    if hasattr(type(value), "iloc"):
        return False  # the columns of a frame, or the labels of a series, are its attributes
    return hasattr(value, "read") and (hasattr(value, "readline") or not hasattr(value, "__next__"))


class Files:
    r"""File paths with reader options. For the defaults, pass a path, pattern or list directly.

    Parameters
    ----------
    paths : path, directory, pattern, a sequence of them, or binary file object
        CSV or TSV (also ``.gz``, ``.bz2``, ``.xz``, ``.zst`` or ``.lz4``), Parquet, Arrow IPC or
        ``.npy``. The files of a directory or pattern are read in lexicographic order, and
        directories named ``key=value`` become columns. ``"-"`` is standard input.
    sep : str, optional
        The cell separator, or ``r"\s+"`` for any run of spaces and tabs. By default it is detected
        from the first rows.
    decimal : {".", ","}, optional
        The decimal mark. The other mark may then group thousands. By default it is detected.
    encoding : str
        The text encoding.
    skip_rows : int, optional
        The number of lines above the header. By default, title lines are detected.
    skip_footer : int, optional
        The number of rows at the end that are not data. By default there are none, but a last row
        that is labelled as a total is an error.
    header : bool, optional
        Whether the first row has column names. By default it does unless it parses as data.
    na_values : str, number, or a sequence of them
        Cell values that mean missing, in addition to ``NA``, ``NaN``, ``null`` and empty cells.
        A number matches by value, so ``-200`` matches ``-200.0``.
    batch_rows : int, optional
        The approximate number of rows decoded per batch. It does not change the result.
    keep_default_na : bool
        Whether ``NA``, ``null`` and the like mean missing. If False, only empty cells and
        `na_values` do. In a text column, a quoted ``"NA"`` is a label either way.

    Examples
    --------
    >>> import iboss
    >>> iboss.Files("trips/*.csv", encoding="cp1252", na_values="?")
    Files('trips/*.csv')
    """

    def __init__(
        self,
        paths: FilePath | Sequence[FilePath] | IO[bytes],
        *,
        sep: str | None = None,
        decimal: str | None = None,
        encoding: str = "utf-8",
        skip_rows: int | None = None,
        skip_footer: int | None = None,
        header: bool | None = None,
        na_values: str | float | Iterable[str | float] = (),
        batch_rows: int | None = None,
        keep_default_na: bool = True,
    ) -> None:
        self._file: IO[bytes] | None = None
        if is_file_object(paths):
            name = getattr(paths, "name", None)
            self._file, paths = paths, name if isinstance(name, str) and name else "<stream>"
        try:
            path_list = [paths] if isinstance(paths, (str, os.PathLike)) else paths
            self.paths = tuple(os.fspath(path) for path in path_list)
        except TypeError:
            self.paths = ()
        if not self.paths:
            raise ArgumentTypeError(f"paths must be one or more paths, got {reprlib.repr(paths)}")
        if STANDARD_INPUT in self.paths and len(self.paths) > 1:
            raise ArgumentError(
                f"standard input ('-') must be the only path, got {reprlib.repr(self.paths)}"
            )
        self.sep = "\t" if sep in (r"\t", "tab") else sep
        if self.sep not in (None, WHITESPACE_SEPARATOR) and not _is_valid_separator(self.sep):
            raise ArgumentError(
                rf"sep must be one ASCII character such as ';', or '\s+', got {sep!r}"
            )
        self.decimal = None if decimal is None else check_choice("decimal", decimal, (".", ","))
        try:
            "".encode(encoding)
            self.encoding = codecs.lookup(encoding).name
        except LookupError, TypeError:
            raise ArgumentError(f"encoding must name a text encoding, got {encoding!r}") from None
        self.skip_rows = None if skip_rows is None else check_integer("skip_rows", skip_rows, 0)
        self.skip_footer = (
            None if skip_footer is None else check_integer("skip_footer", skip_footer, 0)
        )
        self.header = None if header is None else check_bool("header", header)
        if isinstance(na_values, Mapping):
            raise ArgumentTypeError(
                f"na_values must be one list for all columns, got {reprlib.repr(na_values)}"
            )
        if isinstance(na_values, str) or not isinstance(na_values, Iterable):
            na_values = [na_values]
        self.na_values = tuple(str(value).strip() for value in na_values)
        self.keep_default_na = check_bool("keep_default_na", keep_default_na)
        self.batch_rows = None if batch_rows is None else check_integer("batch_rows", batch_rows)

    def get_file_object(self) -> IO[bytes] | None:
        """Return the file object or standard input, or None if the data are at paths."""
        if self._file is None and self.paths == (STANDARD_INPUT,):
            return sys.stdin.buffer
        return self._file

    def __repr__(self) -> str:
        return f"Files({', '.join(map(repr, self.paths))})"


def _is_valid_separator(sep: object) -> bool:
    return isinstance(sep, str) and len(sep) == 1 and sep.isascii() and sep not in '"\r\n\0'


def format_option_name(option: str) -> str:
    """Return the command-line and Python spellings of a `Files` option, for a message."""
    return f"--{option.replace('_', '-')} (in Python, iboss.Files(path, {option}=...))"
