"""The stored format of the column ``iboss_check``, which docs/command-line.md specifies.

Spreadsheets round numbers but leave words alone, so each cell is a word that holds its row's exact
state, and a part of the metadata of the whole sheet.
"""

import base64
import json
import re
import struct
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypedDict

import numpy as np
from numpy.typing import NDArray

from iboss.base.errors import TooLargeError
from iboss.base.types import FloatArray, IndexArray
from iboss.tables.columns import Label

FORMAT_VERSION = 1
_CELL_PATTERN = re.compile(r"v(\d{1,4})_([\w-]+)", re.ASCII)
# The sheet's id, the row, the next row, and the numbers of values and of signatures.
_PREFIX = struct.Struct("<IQQBH")
_CHECKSUM = struct.Struct("<I")
_MAX_METADATA_BYTES = 1 << 28
_MAX_CELL_LENGTH = 32_767  # a spreadsheet truncates longer text


class FactorRecord(TypedDict):
    levels: list[Label]  # the declared ones in order, and then others that a file may convert
    declared_count: int
    is_ordered: bool
    # Empty, or for each row its index in `levels` if its converted cell is ambiguous, and else -1.
    ambiguous_codes: list[int]


class SheetMetadata(NamedTuple):
    pool_row_count: int
    dropped_count: int
    method: str
    seed: int | None
    has_weights: bool
    design_names: Sequence[str]
    label_columns: Sequence[str]
    pool_columns: Sequence[str]
    unused_columns: Mapping[str, str]  # those that are not covariates by default, with the reason
    signed_columns: Mapping[str, bool]  # those with signatures, each with whether it is numeric
    factors: Mapping[str, FactorRecord]


class RowRecord(NamedTuple):
    sheet_id: int
    row: int
    next_row: int  # in ascending order, and the first after the last
    values: tuple[float, ...]  # any weight, and then the design values
    signatures: bytes
    metadata_part: bytes


def encode_records(
    metadata: SheetMetadata, rows: IndexArray, values: FloatArray, signatures: NDArray[np.uint8]
) -> list[str]:
    """Return a cell for each of the sorted `rows`. `values` is (k, m), `signatures` (k, c)."""
    content = zlib.compress(json.dumps(metadata._asdict()).encode())
    values = values.astype("<f8")
    sheet_id = zlib.crc32(content + rows.tobytes() + values.tobytes())
    part_size, cells = -(-len(content) // len(rows)), []
    for index, (row, next_row) in enumerate(zip(rows, np.roll(rows, -1), strict=True)):
        data = (
            _PREFIX.pack(sheet_id, row, next_row, values.shape[1], signatures.shape[1])
            + values[index].tobytes()
            + signatures[index].tobytes()
            + content[index * part_size : (index + 1) * part_size]
        )
        word = base64.urlsafe_b64encode(data + _CHECKSUM.pack(zlib.crc32(data))).rstrip(b"=")
        cells.append(f"v{FORMAT_VERSION}_{word.decode()}")
    if len(cells[0]) > _MAX_CELL_LENGTH:
        raise TooLargeError(
            f"the column names and levels need {len(cells[0]):,} characters in each cell of "
            f"iboss_check, and the limit is {_MAX_CELL_LENGTH:,}; use a k above {len(rows):,}"
        )
    return cells


def decode_record(cell: str) -> RowRecord:
    """Raise `ValueError`, whose message completes "the cell ...", if `cell` is not a record."""
    match = _CELL_PATTERN.fullmatch(cell)
    if match and int(match[1]) > FORMAT_VERSION:
        raise ValueError(f"has format version {match[1]}, which needs a later version of iboss")
    try:
        data = base64.urlsafe_b64decode(match[2] + "=" * (-len(match[2]) % 4)) if match else b""
        data, (checksum,) = data[: -_CHECKSUM.size], _CHECKSUM.unpack(data[-_CHECKSUM.size :])
        sheet_id, row, next_row, value_count, signature_count = _PREFIX.unpack_from(data)
        values = struct.unpack_from(f"<{value_count}d", data, _PREFIX.size)
    except ValueError, struct.error:
        raise ValueError("is blank or damaged") from None
    if checksum != zlib.crc32(data):
        raise ValueError("is damaged")
    rest = data[_PREFIX.size + 8 * value_count :]
    return RowRecord(
        sheet_id, row, next_row, values, rest[:signature_count], rest[signature_count:]
    )


def decode_metadata(records: Sequence[RowRecord]) -> SheetMetadata:
    """Join the parts in all `records` of a sheet, sorted by row, or raise `ValueError`."""
    content = b"".join(record.metadata_part for record in records)
    try:
        fields = json.loads(zlib.decompressobj().decompress(content, _MAX_METADATA_BYTES))
        return SheetMetadata(*(fields[name] for name in SheetMetadata._fields))
    except (zlib.error, KeyError, TypeError) as error:
        raise ValueError(str(error)) from None
