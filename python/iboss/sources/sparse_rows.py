"""Table views of dense and sparse blocks, and fetched rows that keep their sparse columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from iboss import _core
from iboss.base.resources import check_memory
from iboss.base.types import BoolArray, FloatArray, IndexArray
from iboss.schema.encoders import EncodedColumns
from iboss.tables import NumericColumns
from iboss.tables.sparse_columns import SparseColumns


def split_blocks(
    blocks: Sequence[EncodedColumns],
) -> tuple[list[NumericColumns], list[SparseColumns]]:
    """Return the dense blocks, and the sparse ones with the columns of the whole table."""
    dense, sparse, offset = [], [], 0
    for block in blocks:
        if isinstance(block, SparseColumns):
            sparse.append(block.shift_columns(offset))
            offset += block.column_count
        else:
            dense.append(block)
            offset += 1 if block.values.ndim == 1 else block.values.shape[1]
    return dense, sparse


@dataclass(frozen=True)
class SparseRows:
    """An (m, p) matrix. The columns of `dense` take the positions that `sparse` leaves free."""

    dense: FloatArray
    sparse: Sequence[SparseColumns]

    @classmethod
    def gather_rows(
        cls, tables: Sequence[_core.TableView], indices: IndexArray, dense: FloatArray | None = None
    ) -> SparseRows:
        """Copy the rows at `indices`, unless `dense` has their dense columns already."""
        dense = _core.gather_rows(tables, indices, 1)[0] if dense is None else dense
        return cls(dense, [SparseColumns(*x) for x in _core.gather_sparse_rows(tables, indices)])

    @classmethod
    def concatenate_rows(cls, parts: Sequence[SparseRows]) -> SparseRows:
        starts = np.cumsum([0, *map(len, parts)]).tolist()
        tables = [part.make_table(start) for part, start in zip(parts, starts, strict=False)]
        return cls.gather_rows(tables, np.arange(starts[-1]))

    def __len__(self) -> int:
        return len(self.dense)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.dense.shape[1] + sum(part.column_count for part in self.sparse)

    @property
    def nbytes(self) -> int:
        return self.dense.nbytes + sum(part.nbytes for part in self.sparse)

    @property
    def dense_columns(self) -> IndexArray:
        sparse_columns = np.concatenate([part.columns for part in self.sparse])
        return np.setdiff1d(np.arange(self.shape[1]), sparse_columns)

    def make_table(self, first_row: int = 0) -> _core.TableView:
        return _core.TableView([(self.dense, None)], first_row=first_row, sparse=self.sparse)

    def __getitem__(self, index: tuple[slice, Sequence[int]]) -> SparseRows | FloatArray:
        """Return some rows and columns, as an array if none of those is sparse."""
        rows, columns = np.arange(len(self))[index[0]], index[1]
        selected = self.gather_rows([self.make_table().with_columns(columns)], rows)
        return selected if selected.sparse else selected.dense

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> FloatArray:
        """Return the column-major dense matrix."""
        row_count, column_count = self.shape
        check_memory(
            8 * row_count * column_count, f"{row_count:,} rows of {column_count:,} columns"
        )
        x = np.zeros(self.shape, dtype, order="F")
        x[:, self.dense_columns] = self.dense
        for part in self.sparse:
            rows, columns, values = part.get_entries()
            x[rows, columns] = values
        return x

    def find_missing_cells(self) -> dict[int, BoolArray]:
        """Return an (m,) mask for each column with a NaN."""
        pairs = zip(self.dense_columns.tolist(), np.isnan(self.dense).T, strict=True)
        masks = {column: mask for column, mask in pairs if mask.any()}
        for part in self.sparse:
            masks |= part.find_missing_cells()
        return masks
