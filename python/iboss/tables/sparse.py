"""The reader for SciPy sparse matrices and arrays."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
lazy from scipy import sparse

from iboss.base.errors import ArgumentTypeError, DataError
from iboss.base.resources import check_memory
from iboss.base.types import BoolArray, IndexArray
from iboss.tables.appended import AppendedColumnReader
from iboss.tables.column_types import NUMERIC_DESCRIPTION, ColumnDescription
from iboss.tables.columns import NumericColumns, check_numeric
from iboss.tables.reader import (
    ColumnBatch,
    ColumnRequest,
    NativeRows,
    TableReader,
    has_rows_between,
    make_default_names,
)
from iboss.tables.sparse_columns import SparseColumns

_MAX_BATCH_CELL_COUNT = 1 << 22
_DENSITY_SAMPLE_SIZE = 4096


def is_sparse_matrix(data: object) -> bool:
    return any(each.__module__.startswith("scipy.sparse.") for each in type(data).__mro__)


def _check_integer_arrays(*arrays: Any) -> None:
    for array in map(np.asarray, arrays):
        if array.dtype.kind not in "iu":
            raise ValueError(f"an index array has the dtype {array.dtype}")


def convert_to_csr(data: Any) -> Any:
    """Return a validated CSR array with sorted, distinct indices, which may view `data`.

    A new object over the arrays has no stale format flags, and leaves those of `data` unchanged.
    SciPy's compiled conversions do not check bounds, so they follow the validation.
    """
    if data.ndim != 2:
        raise ArgumentTypeError(
            f"sparse data must be 2-D, got shape {data.shape}; for one row, use reshape(1, -1)"
        )
    if data.format not in ("csr", "csc", "coo"):
        raise ArgumentTypeError(
            f"sparse data must be in CSR, CSC or COO format, got {data.format.upper()}; use tocsr()"
        )
    check_memory(8 * data.shape[0], f"a sparse matrix of {data.shape[0]:,} rows")
    make_default_names(data.shape[1])  # raises beyond the column limit
    check_numeric("data", NumericColumns(data.data))
    try:
        if data.format == "coo":
            _check_integer_arrays(*data.coords)
            return sparse.coo_array((data.data, data.coords), data.shape).tocsr()
        _check_integer_arrays(data.indices, data.indptr)
        container = sparse.csr_array if data.format == "csr" else sparse.csc_array
        matrix = container((data.data, data.indices, data.indptr), data.shape)
        if np.any(matrix.indptr[1:] < matrix.indptr[:-1]):
            raise ValueError("indptr must be a non-decreasing sequence")
        matrix.check_format(full_check=True)
    except ValueError as error:
        raise DataError(f"data is a corrupt {data.format.upper()} matrix: {error}") from None
    matrix = matrix.tocsr()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    return matrix


class SparseReader(TableReader):
    """A sparse matrix of shape (n, p), whose columns have default names.

    Batches are dense, and serve single columns and formulas. Covariates use `get_blocks`.
    """

    has_column_names = False

    def __init__(self, data: Any) -> None:
        self._matrix = convert_to_csr(data)
        self.row_count, column_count = map(int, self._matrix.shape)
        self.column_names = make_default_names(column_count)

    def describe_column(self, index: int) -> ColumnDescription:
        return NUMERIC_DESCRIPTION

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        indices, row_count = self._index_requests(requests), self.count_rows()
        if not indices:
            yield ColumnBatch(0, row_count, {})
            return
        matrix = self._matrix[:, list(indices.values())]
        step = max(_MAX_BATCH_CELL_COUNT // len(indices), 1)
        for start in range(0, max(row_count, 1), step):
            stop = min(start + step, row_count)
            if has_rows_between(rows, start, stop):
                values = matrix[start:stop].toarray(order="F")
                stored = dict(zip(indices, map(NumericColumns, values.T), strict=True))
                columns = self._convert_columns(requests, stored, start)
                yield ColumnBatch(start, stop - start, columns, stop / max(row_count, 1))

    def take_rows(self, rows: IndexArray) -> NativeRows:
        return self._matrix[rows]

    @functools.cached_property
    def _is_mostly_nonzero(self) -> BoolArray:
        sample = self._matrix[
            np.arange(0, self.count_rows(), self.count_rows() // _DENSITY_SAMPLE_SIZE + 1)
        ]
        counts = np.bincount(sample.indices, minlength=len(self.column_names))
        return counts > int(sample.shape[0]) / 2

    def get_blocks(self, names: Sequence[str]) -> tuple[SparseColumns, NumericColumns]:
        """Return these columns as a sparse view, and a dense copy of those that it leaves out.

        Those are mostly nonzero, so their means can be large enough to need exact centering.
        """
        indices = np.array([self.get_column_index(name) for name in names], np.int64)
        matrix, is_dense = self._matrix, self._is_mostly_nonzero[indices]
        columns = np.full(len(self.column_names), -1)
        columns[indices[~is_dense]] = np.flatnonzero(~is_dense)
        dense = np.empty((self.count_rows(), 0))
        if is_dense.any():
            dense = matrix[:, indices[is_dense]].toarray()
        stored = SparseColumns(matrix.indices, matrix.data, matrix.indptr, columns)
        return stored, NumericColumns(dense)


def find_sparse_reader(reader: TableReader) -> SparseReader | None:
    """Return the sparse matrix that `reader` has before any appended columns."""
    while isinstance(reader, AppendedColumnReader):
        reader = reader._base
    return reader if isinstance(reader, SparseReader) else None
