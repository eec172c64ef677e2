"""The output format that a path's suffix names."""

import enum
from pathlib import Path
from typing import NamedTuple

from iboss.base.errors import ArgumentError
from iboss.base.optional import check_extra_installed


class FileType(enum.Enum):
    text = enum.auto()
    parquet = enum.auto()
    ipc_file = enum.auto()
    ipc_stream = enum.auto()
    xlsx = enum.auto()


TEXT_SUFFIXES = ("", ".csv", ".tsv", ".txt")
_COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".lz4")
_BINARY_TYPES = {
    **dict.fromkeys((".parquet", ".pq", ".parq"), FileType.parquet),
    **dict.fromkeys((".arrow", ".feather", ".ipc"), FileType.ipc_file),
    ".arrows": FileType.ipc_stream,
    ".xlsx": FileType.xlsx,
}


class OutputFormat(NamedTuple):
    file_type: FileType
    suffix: str = ""  # in lower case, without that of the compression
    compression_suffix: str = ""


def resolve_output_format(path: Path | None) -> OutputFormat:
    """Return the format of `path`, and check that its libraries are installed. None is text."""
    check_extra_installed("pyarrow", "files", "writing rows")
    if path is None:
        return OutputFormat(FileType.text)
    suffix, compression_suffix = path.suffix.lower(), ""
    if suffix in _COMPRESSION_SUFFIXES:
        suffix, compression_suffix = Path(path.stem).suffix.lower(), suffix
    if suffix in TEXT_SUFFIXES:
        return OutputFormat(FileType.text, suffix, compression_suffix)
    if compression_suffix or suffix not in _BINARY_TYPES:
        raise ArgumentError(
            f"the output must end in .csv, .tsv or .txt (also {', '.join(_COMPRESSION_SUFFIXES)}), "
            f".parquet, .feather, .arrow or .xlsx, got {path.name!r}"
        )
    if _BINARY_TYPES[suffix] is FileType.xlsx:
        check_extra_installed("xlsxwriter", "xlsx", f"writing {path.name!r}")
    return OutputFormat(_BINARY_TYPES[suffix], suffix)
