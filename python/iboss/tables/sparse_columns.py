"""Columns of which only the nonzero entries are stored."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iboss.base.types import BoolArray, FloatArray, IndexArray

MISSING_INDEX = -1


class SparseColumns(NamedTuple):
    """The indicators of a factor, their products with a number, or a CSR matrix.

    Without `row_starts`, each row has one entry, whose index may be `MISSING_INDEX`. Without
    `values`, every entry is 1. `columns` has the column of each index, or -1 for an index without
    one, such as a baseline level.
    """

    indices: NDArray[np.integer]  # (entries,)
    values: NDArray[np.generic] | None  # (entries,)
    row_starts: NDArray[np.integer] | None  # (rows + 1,)
    columns: IndexArray

    @property
    def row_count(self) -> int:
        return len(self.indices) if self.row_starts is None else len(self.row_starts) - 1

    @property
    def column_count(self) -> int:
        return int(np.count_nonzero(self.columns >= 0))

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self[:3] if array is not None)

    def shift_columns(self, offset: int) -> SparseColumns:
        return self._replace(columns=np.where(self.columns < 0, -1, self.columns + offset))

    def get_entries(self) -> tuple[IndexArray, IndexArray, FloatArray]:
        """Return the row, column and value of each entry.

        A row with a missing factor, or with a missing number in its product, has a NaN entry in
        the first column.
        """
        rows, span = np.arange(self.row_count), slice(None)
        if self.row_starts is not None:
            rows = np.repeat(rows, np.diff(self.row_starts))
            span = slice(self.row_starts[0], self.row_starts[-1])
        indices = self.indices[span]
        columns = self.columns[indices]
        values = np.ones(len(rows)) if self.values is None else self.values[span].astype(np.float64)
        if self.row_starts is None:
            values[indices == MISSING_INDEX] = np.nan
            is_invalid = np.isnan(values) | (np.isinf(values) & (columns < 0))
            columns[is_invalid] = self.columns[self.columns >= 0][0]
        has_column = columns >= 0
        return rows[has_column], columns[has_column], values[has_column]

    def find_missing_cells(self) -> dict[int, BoolArray]:
        """Return a (rows,) mask for each column that has a NaN entry."""
        rows, columns, values = self.get_entries()
        is_missing, masks = np.isnan(values), dict[int, BoolArray]()
        for column in np.unique(columns[is_missing]).tolist():
            masks[column] = np.zeros(self.row_count, bool)
            masks[column][rows[is_missing & (columns == column)]] = True
        return masks
