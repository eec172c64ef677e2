"""The values of fetched rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.row_sets import is_member
from iboss.base.types import BoolArray, FloatArray, IndexArray
from iboss.sources.sparse_rows import SparseRows


class RowValues(NamedTuple):
    """m rows: their indices (m,), sparse or column-major covariates (m, p), and the roles (m,)."""

    indices: IndexArray
    x: FloatArray | SparseRows
    roles: dict[_core.Role, FloatArray]

    @property
    def nbytes(self) -> int:
        return self.x.nbytes + (1 + max(len(self.roles), 1)) * self.indices.nbytes

    def select_rows(self, offsets: IndexArray) -> RowValues:
        x: FloatArray | SparseRows
        if isinstance(self.x, SparseRows):
            x = SparseRows.gather_rows([self.x.make_table()], offsets)
        else:
            x = np.take(self.x.T, offsets, axis=1).T
        roles = {role: values[offsets] for role, values in self.roles.items()}
        return RowValues(self.indices[offsets], x, roles)

    def filter_rows(self, indices: IndexArray) -> RowValues:
        """Return the rows whose index is in `indices`."""
        return self.select_rows(np.flatnonzero(is_member(self.indices, indices)))

    def find_missing_cells(self) -> dict[int, BoolArray]:
        """Return an (m,) mask for each column with a NaN, by its number in a `TableView`."""
        if isinstance(self.x, SparseRows):
            masks = self.x.find_missing_cells()
        else:
            is_missing = np.isnan(self.x)
            masks = {int(j): is_missing[:, j] for j in np.flatnonzero(is_missing.any(axis=0))}
        for role, values in self.roles.items():
            if (mask := np.isnan(values)).any():
                masks[self.x.shape[1] + role.value] = mask
        return masks


def gather_rows(
    tables: Sequence[_core.TableView], indices: IndexArray, thread_count: int
) -> RowValues:
    dense, roles = _core.gather_rows(tables, indices, thread_count)
    x = SparseRows.gather_rows(tables, indices, dense) if tables[0].is_sparse else dense
    return RowValues(indices, x, roles)


def _concatenate_covariates(parts: Sequence[FloatArray | SparseRows]) -> FloatArray | SparseRows:
    if sparse_parts := [part for part in parts if isinstance(part, SparseRows)]:
        assert len(sparse_parts) == len(parts)
        return SparseRows.concatenate_rows(sparse_parts)
    return np.concatenate([np.transpose(part) for part in parts], axis=1).T


def concatenate_rows(parts: Sequence[RowValues]) -> RowValues:
    return RowValues(
        np.concatenate([part.indices for part in parts]),
        _concatenate_covariates([part.x for part in parts]),
        {role: np.concatenate([part.roles[role] for part in parts]) for role in parts[0].roles},
    )


def arrange_rows(parts: Sequence[RowValues], indices: IndexArray) -> RowValues:
    """Return the rows at `indices`, in that order. `parts` must contain all of them."""
    values = concatenate_rows(parts)
    if np.array_equal(values.indices, indices):
        return values
    order = np.argsort(values.indices)
    return values.select_rows(order[np.searchsorted(values.indices, indices, sorter=order)])
