"""Identifies the format of a file, and names the formats that are not supported."""

import enum
import re
from pathlib import Path

from iboss.base.errors import DataError
from iboss.tables.files.reader import translate_read_errors


class FileFormat(enum.Enum):
    csv = enum.auto()  # any delimited text
    parquet = enum.auto()
    ipc = enum.auto()
    npy = enum.auto()
    xlsx = enum.auto()


PARQUET_SUFFIXES = (".parquet", ".pq", ".parq")
COMPRESSIONS_BY_SUFFIX = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zst": "zstd", ".lz4": "lz4"}
_FORMATS_BY_SUFFIX = {
    **dict.fromkeys(PARQUET_SUFFIXES, FileFormat.parquet),
    **dict.fromkeys((".arrow", ".arrows", ".feather", ".ipc"), FileFormat.ipc),
    ".npy": FileFormat.npy,
    ".xlsx": FileFormat.xlsx,
}
_FORMATS_BY_SIGNATURE = {
    b"PAR1\x15": FileFormat.parquet,
    b"ARROW1\0": FileFormat.ipc,
    b"\x93NUMPY": FileFormat.npy,
}
# The suffixes of each format, and a pattern for its first bytes.
_UNSUPPORTED_FORMATS: dict[str, tuple[str, bytes | None]] = {
    "a Stata file": (".dta", rb"<stata_dta>|[\x66-\x73][\0-\x02]\x01\0"),
    "a SAS file": (".sas7bdat .xpt", rb"HEADER RECORD\*{7}|\0{12}\xc2\xea\x81"),
    "an SPSS file": (".sav .zsav .por", rb"\$FL[23]@"),
    "an R data file": (".rds .rda .rdata", rb"RD[AX][23]\n|X\n\0"),
    "a MATLAB file": (".mat", rb"MATLAB \d\.\d MAT"),
    "an Excel workbook with macros, or a binary one": (".xlsm .xlsb", None),
    "an Excel 97-2003 workbook": (".xls", rb"\xd0\xcf\x11\xe0"),
    "an OpenDocument spreadsheet": (".ods", None),
    "a zip archive": (".zip .npz", rb"PK\x03\x04"),
    "an archive": (".tar .tgz .7z .rar", rb"7z\xbc\xaf|Rar!\x1a"),
    "a JSON file": (".json .jsonl .ndjson", rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:'),
    "an XML or HTML file": (".xml .html .htm", rb"(?i)\s*<(\?xml|!doctype|html)"),
    "an HDF5 or NetCDF file": (".h5 .hdf5 .nc", rb"\x89HDF|CDF[\x01\x02]"),
    "a pickle": (".pkl .pickle", rb"\x80[\x02-\x05]"),
    "an ORC file": (".orc", None),
    "an Avro file": (".avro", rb"Obj\x01"),
    "a database": (".sqlite .duckdb .mdb .accdb .dbf", rb"SQLite format 3|(?s:.{8})DUCK\W\0"),
    "a PDF file": (".pdf", rb"%PDF-"),
    "a compressed Parquet, Arrow IPC or .npy file": ("", b"|".join(_FORMATS_BY_SIGNATURE)),
    "compressed, but has no matching suffix": (
        "",
        rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|\x04\x22\x4d\x18",
    ),
}
_UNSUPPORTED_BY_SUFFIX = {
    suffix: description
    for description, (suffixes, _) in _UNSUPPORTED_FORMATS.items()
    for suffix in suffixes.split()
}


def _make_format_error(path: Path, description: str) -> DataError:
    return DataError(
        f"{str(path)!r} is {description}; the supported formats are CSV and TSV (also "
        f"{', '.join(COMPRESSIONS_BY_SUFFIX)}), Parquet, Arrow IPC, .xlsx and .npy"
    )


def detect_file_format(path: Path) -> FileFormat:
    """Return the format of the suffix of `path`, or else of its first bytes, or else text."""
    suffix = path.suffix.lower()
    if suffix in _FORMATS_BY_SUFFIX:
        return _FORMATS_BY_SUFFIX[suffix]
    if suffix in COMPRESSIONS_BY_SUFFIX:
        suffix = Path(path.stem).suffix.lower()
    if suffix in _UNSUPPORTED_BY_SUFFIX:
        raise _make_format_error(path, _UNSUPPORTED_BY_SUFFIX[suffix])
    with translate_read_errors(path), path.open("rb") as file:
        head = file.read(8)
    formats = (each for start, each in _FORMATS_BY_SIGNATURE.items() if head.startswith(start))
    return next(formats, FileFormat.csv)


def check_text_signature(path: Path, head: bytes) -> None:
    """Raise `DataError` if `head`, the first decompressed bytes of `path`, is of another format."""
    for description, (_, pattern) in _UNSUPPORTED_FORMATS.items():
        if pattern and re.match(pattern, head):
            raise _make_format_error(path, description)
