"""Resolves paths, directories and patterns to the files to read."""

import functools
import glob
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from iboss.base.errors import ArgumentError, DataError
from iboss.tables.files.options import Files

# What Spark, Hadoop, Dask and desktop programs leave beside data files.
_MARKER_PATTERN = re.compile(r"_[^.=]*|.*(\.crc|_\$folder\$)|~\$.*|Thumbs\.db|desktop\.ini")
_HIDDEN_PATTERN = re.compile(rf"\..*|_[^=]*|{_MARKER_PATTERN.pattern}")
# The directories of these formats keep files whose rows have been deleted or replaced.
_TABLE_FORMATS_BY_LOG = {"_delta_log": "Delta Lake", ".hoodie": "Hudi"}


class FileVersion(NamedTuple):
    inode: int
    size: int
    modified_ns: int


class FileSet(NamedTuple):
    """The files of one table, in reading order, and their versions when they were found.

    The first `root_depth` components of an absolute path are common to all inputs, and later ones
    may be partitions. `ambiguous_pattern` is a pattern or directory whose files are in another
    order if the numbers in their names are compared by value.
    """

    paths: Sequence[Path]
    versions: Sequence[FileVersion | None]
    root_depth: int
    ambiguous_pattern: str | None


def read_file_version(path: Path) -> FileVersion | None:
    """Return None if the file does not exist."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    return FileVersion(status.st_ino, status.st_size, status.st_mtime_ns)


def _raise_listing_error(error: OSError) -> None:
    raise DataError(f"cannot list {error.filename!r}: {error.strerror}")


def _iter_directory_files(directory: str) -> Iterator[str]:
    for parent, children, names in os.walk(directory, True, _raise_listing_error, followlinks=True):
        for log in _TABLE_FORMATS_BY_LOG.keys() & children:
            raise DataError(
                f"{parent!r} is a {_TABLE_FORMATS_BY_LOG[log]} table, whose files include deleted "
                "rows; read it with that format's library, or export it as Parquet"
            )
        children[:] = [name for name in children if not _HIDDEN_PATTERN.fullmatch(name)]
        for name in names:
            path = os.path.join(parent, name)
            # Spark writes a partition without rows as an empty CSV file.
            is_empty = name.endswith(".csv") and os.path.isfile(path) and not os.path.getsize(path)
            if not (is_empty or _HIDDEN_PATTERN.fullmatch(name)):
                yield path


def _expand_pattern(pattern: str, *, skip_markers: bool) -> tuple[list[str], str]:
    """Return the files in lexicographic order, and the deepest directory that `pattern` fixes."""
    if os.path.exists(pattern):
        matches, root = [pattern], pattern if os.path.isdir(pattern) else os.path.dirname(pattern)
    else:
        matches = glob.glob(pattern, recursive=True)
        root, skip_markers = os.path.dirname(re.split(r"[*?[]", pattern)[0]), True
        if not matches:
            raise ArgumentError(f"no file matches the path or pattern {pattern!r}")
    paths: set[str] = set()
    for match in matches:
        if skip_markers and _MARKER_PATTERN.fullmatch(os.path.basename(match)):
            continue
        if os.path.isfile(match):
            paths.add(match)
        elif os.path.isdir(match):
            paths.update(_iter_directory_files(match))
        else:
            raise ArgumentError(f"{match!r} is a pipe, a device or a broken link, expected a file")
    return sorted(paths), os.path.abspath(root)


def _make_natural_key(path: str) -> list[str | int]:
    parts = re.split(r"(\d+)", path)
    # A trailing digit keeps the order of text relative to a number.
    return [int(part) if index % 2 else f"{part}0" for index, part in enumerate(parts)]


def find_files(files: Files) -> FileSet:
    """Return each file once. An existing path is not expanded as a pattern."""
    paths: dict[tuple[str, str], Path] = {}
    roots, ambiguous_pattern = [], None
    resolve_directory = functools.cache(os.path.realpath)
    for pattern in map(os.path.expanduser, files.paths):
        # Several paths may be a pattern that the shell has expanded.
        matches, root = _expand_pattern(pattern, skip_markers=len(files.paths) > 1)
        roots.append(root)
        if matches != sorted(matches, key=_make_natural_key):
            ambiguous_pattern = pattern
        for match in matches:
            directory, name = os.path.split(match)
            paths.setdefault((resolve_directory(directory), name), Path(match))
    if not paths:
        raise ArgumentError(f"{files.paths[0]!r} has no data files")
    versions = list(map(read_file_version, paths.values()))
    # Without drives, which on Windows would have no common directory.
    root_depth = len(
        Path(os.path.commonpath([os.path.splitdrive(root)[1] for root in roots])).parts
    )
    return FileSet(list(paths.values()), versions, root_depth, ambiguous_pattern)


def find_paths(files: Files) -> Sequence[Path]:
    return () if files.get_file_object() is not None else find_files(files).paths
