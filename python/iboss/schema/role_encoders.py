"""Encoders for the per-row roles that are not plain numeric columns: clusters and offset sums."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from iboss.base.errors import DataError
from iboss.schema.encoders import ColumnEncoder
from iboss.tables import ColumnBatch, ColumnRequest, Label, NumericColumns

_MAX_EXACT_INTEGER = 2**53


def _hash_label(label: Label | None) -> float:
    if label is None:
        return np.nan
    digest = hashlib.blake2b(str(label).encode(errors="surrogatepass"), digest_size=8).digest()
    return float(int.from_bytes(digest) % _MAX_EXACT_INTEGER)


@dataclass(frozen=True)
class ClusterEncoder(ColumnEncoder):
    """A number that identifies each row's cluster: the value itself, or a 53-bit hash of a label.

    It has no state, so it needs no pass and has no limit on the number of clusters.
    """

    column: str
    is_categorical: bool

    @property
    def term_names(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def required_columns(self) -> Sequence[ColumnRequest]:
        return [ColumnRequest(self.column, self.is_categorical)]

    @property
    def bytes_per_row(self) -> int:
        return 8 * self.is_categorical

    def encode_batch(self, batch: ColumnBatch) -> list[NumericColumns]:
        if self.is_categorical:
            column = batch.get_categorical(self.column)
            codes = [_hash_label(label) for label in column.labels]
            return [NumericColumns(column.map_labels(codes, np.nan, np.float64))]
        numbers = batch.get_numeric(self.column)
        if numbers.values.itemsize < 8 or not numbers.row_count:
            return [numbers]
        values = np.asarray(numbers.values)
        if not max(np.fmax.reduce(values), -float(np.fmin.reduce(values))) > _MAX_EXACT_INTEGER:
            return [numbers]
        return [self._encode_large_numbers(numbers, batch.first_row)]

    def _encode_large_numbers(self, numbers: NumericColumns, first_row: int) -> NumericColumns:
        """Hash the integers that a float64 would merge with their neighbors."""
        codes = numbers.to_floats().copy()
        rows = np.flatnonzero(np.isfinite(codes) & (np.abs(codes) >= _MAX_EXACT_INTEGER))
        if rows.size and numbers.values.dtype.kind == "f":
            raise DataError(
                f"row {first_row + rows[0]} of groups column {self.column!r} is "
                f"{codes[rows[0]]:.17g}, which is too large to identify a cluster exactly; "
                "store the column as text"
            )
        distinct, inverse = np.unique(numbers.values[rows], return_inverse=True)
        codes[rows] = np.array([_hash_label(value) for value in distinct.tolist()])[inverse]
        return NumericColumns(codes)


@dataclass(frozen=True)
class SumEncoder(ColumnEncoder):
    """The sum of all the output columns of some encoders."""

    encoders: tuple[ColumnEncoder, ...]

    @property
    def term_names(self) -> tuple[str, ...]:
        return (" + ".join(name for encoder in self.encoders for name in encoder.term_names),)

    @property
    def required_columns(self) -> Sequence[ColumnRequest]:
        return [request for encoder in self.encoders for request in encoder.required_columns]

    @property
    def bytes_per_row(self) -> int:
        return 8 + sum(encoder.bytes_per_row for encoder in self.encoders)

    def encode_batch(self, batch: ColumnBatch) -> list[NumericColumns]:
        total = np.zeros(batch.row_count)
        for encoder in self.encoders:
            for block in encoder.encode_dense_batch(batch):
                values = block.to_floats()
                total += values if values.ndim == 1 else values.sum(axis=1)
        return [NumericColumns(total)]
