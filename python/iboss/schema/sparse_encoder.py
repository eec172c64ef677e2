"""The covariates of a sparse matrix."""

from collections.abc import Sequence
from typing import Self

from iboss.base.types import BoolArray
from iboss.schema.encoders import ColumnEncoder, EncodedColumns, IndicatorEncoder
from iboss.tables import ColumnBatch, ColumnRequest
from iboss.tables.sparse import SparseReader
from iboss.tables.sparse_columns import SparseColumns


class SparseMatrixEncoder(ColumnEncoder):
    """Views some columns of a matrix, at the rows of each batch.

    It holds data, so it belongs to a source and never to a schema.
    """

    def __init__(self, reader: SparseReader, names: tuple[str, ...]) -> None:
        self._names = names
        self._sparse, self._dense = reader.get_blocks(names)

    @classmethod
    def replace_encoder(cls, encoder: ColumnEncoder, reader: SparseReader) -> Self | ColumnEncoder:
        """Return the equivalent of `encoder` if it passes columns through, or else `encoder`."""
        if isinstance(encoder, IndicatorEncoder) and not encoder.levels:
            return cls(reader, encoder.columns)
        return encoder

    @property
    def term_names(self) -> tuple[str, ...]:
        return self._names

    @property
    def required_columns(self) -> Sequence[ColumnRequest]:
        return ()

    @property
    def bytes_per_row(self) -> int:
        return 0

    @property
    def is_sparse(self) -> bool:
        return self._sparse.column_count > 0

    def _slice_sparse_rows(self, batch: ColumnBatch) -> SparseColumns:
        starts = self._sparse.row_starts
        assert starts is not None
        return self._sparse._replace(row_starts=starts[batch.first_row :][: batch.row_count + 1])

    def encode_batch(self, batch: ColumnBatch) -> list[EncodedColumns]:
        dense = self._dense.select_rows(slice(batch.first_row, batch.first_row + batch.row_count))
        return [self._slice_sparse_rows(batch), dense] if self.is_sparse else [dense]

    def find_missing(self, batch: ColumnBatch) -> dict[str, BoolArray]:
        masks = self._slice_sparse_rows(batch).find_missing_cells()
        dense = self._dense.select_rows(slice(batch.first_row, batch.first_row + batch.row_count))
        dense_columns = sorted(set(range(len(self._names))) - set(self._sparse.columns.tolist()))
        masks.update(zip(dense_columns, dense.find_missing().T, strict=True))
        return {self._names[column]: mask for column, mask in masks.items() if mask.any()}
