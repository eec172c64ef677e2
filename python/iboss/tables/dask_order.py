"""Checks that a Dask collection gives its rows in the same order on every pass."""

import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from iboss.base.errors import DataError
from iboss.tables.columns import CategoricalColumn
from iboss.tables.reader import Accumulator, ColumnBatch, ColumnRequest

# By the first row of a batch, and column.
type Checksums = dict[tuple[int, ColumnRequest], int]

# These concatenate their inputs in order of arrival.
_UNORDERED_OPERATIONS = frozenset({"DiskShuffle", "P2PShuffle", "HashJoinP2P"})
_CHECKED_ROW_COUNT = 32
_CHECKED_COLUMN_COUNT = 8


def check_no_shuffle(argument: str, frame: Any) -> None:
    steps = frame.expr.lower_completely().walk()
    if any(type(step).__name__ in _UNORDERED_OPERATIONS for step in steps):
        raise DataError(
            f"{argument} is the result of a Dask shuffle, such as merge, sort_values or set_index, "
            "so its row order varies between passes; call persist() on the frame first"
        )


def compute_checksums(batch: ColumnBatch) -> Checksums:
    """Hash evenly spaced cells, in single precision so that rounding in a sum has no effect."""
    rows = slice(None, None, batch.row_count // _CHECKED_ROW_COUNT + 1)
    checksums = {}
    for request in list(batch.columns)[:: len(batch.columns) // _CHECKED_COLUMN_COUNT + 1]:
        column = batch.columns[request].select_rows(rows)
        if isinstance(column, CategoricalColumn):
            labels = [column.labels[code] if code >= 0 else None for code in column.codes.tolist()]
            content = ascii(labels).encode()
        else:
            content = np.arcsinh(column.to_floats()).astype(np.float32).tobytes()
        checksums[batch.first_row, request] = zlib.crc32(content)
    return checksums


def update_checksums(known: Checksums, observed: Checksums) -> None:
    """Add `observed` to `known`, or raise if they differ."""
    for (first_row, request), checksum in observed.items():
        if known.setdefault((first_row, request), checksum) != checksum:
            raise DataError(
                f"column {request.name!r} of the Dask partition at row {first_row:,} changed "
                "between passes; call persist() on the collection first"
            )


@dataclass
class ChecksumAccumulator[Reduction: Accumulator[ColumnBatch]]:
    accumulator: Reduction
    checksums: Checksums = field(default_factory=dict)

    def add(self, batch: ColumnBatch) -> None:
        self.accumulator.add(batch)
        self.checksums |= compute_checksums(batch)

    def merge(self, other: ChecksumAccumulator[Reduction]) -> None:
        self.accumulator.merge(other.accumulator)
        self.checksums |= other.checksums
