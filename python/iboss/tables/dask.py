"""The reader for Dask arrays and data frames. A block is the computed value of one partition."""

import functools
import itertools
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Self

import dask
import dask.array as da
import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from iboss.base.errors import ArgumentTypeError
from iboss.base.types import IndexArray
from iboss.tables.appended import make_length_error
from iboss.tables.column_types import (
    DICTIONARY_DESCRIPTION,
    HEAD_ROW_COUNT,
    NUMERIC_DESCRIPTION,
    ColumnDescription,
    StorageType,
    describe_dtype_kind,
)
from iboss.tables.columns import CategoricalColumn, Column, Label
from iboss.tables.dask_order import (
    ChecksumAccumulator,
    Checksums,
    check_no_shuffle,
    compute_checksums,
    update_checksums,
)
from iboss.tables.dask_tasks import (
    Delayed,
    DelayedPartition,
    PartitionDecoder,
    TableOpener,
    check_merge_memory,
    reduce_partitions,
)
from iboss.tables.frames import convert_pandas_series
from iboss.tables.reader import (
    Accumulator,
    ColumnBatch,
    ColumnRequest,
    NativeRows,
    TableReader,
    has_rows_between,
    make_default_names,
)

type DaskCollection = Any


class _AppendedColumn(NamedTuple):
    array: DaskCollection  # of shape (n,) or (n, 1), partitioned like the table
    ordered_levels: Sequence[Label | None]


def _get_blocks(collection: DaskCollection) -> list[Delayed]:
    if isinstance(collection, da.Array):
        return list(collection.to_delayed().ravel())
    # simplify() projects onto the columns used. Full optimization would also merge partitions.
    return list(collection.simplify().to_delayed(optimize_graph=False))


def _count_block_rows(blocks: list[Delayed]) -> tuple[int, ...]:
    return tuple(dask.compute(*map(dask.delayed(len), blocks)))


def _is_partitioned_by_size(frame: DaskCollection) -> bool:
    """Return whether selecting columns would change the partitions, as with `partition_size=`."""
    steps = (step for step in frame.expr.walk() if type(step).__name__.startswith("Repartition"))
    return any(getattr(step, "partition_size", None) for step in steps)


def _concatenate_blocks(blocks: Sequence[Any]) -> Any:
    if not isinstance(blocks[0], np.ndarray):
        return pd.concat(blocks)
    return (np.ma if any(map(np.ma.isMaskedArray, blocks)) else np).concatenate(blocks)


def _describe_blocks(open_block: TableOpener, *blocks: Any) -> list[ColumnDescription]:
    """Describe the columns from the first rows of consecutive blocks."""
    heads = [block.take(np.arange(min(len(block), HEAD_ROW_COUNT)), axis=0) for block in blocks]
    reader = open_block(_concatenate_blocks(heads))
    return [reader.describe_column(index) for index in range(len(reader.column_names))]


def _get_block_levels(
    open_block: TableOpener, block: object, ordered_only: bool
) -> Sequence[Label | None]:
    reader = open_block(block)
    return reader.get_declared_levels(reader.column_names[0], ordered_only)


def _to_array(column: Column) -> NDArray[np.generic]:
    if isinstance(column, CategoricalColumn):
        return column.map_labels(column.labels, None, np.object_)
    return column.values if column.mask is None else np.ma.masked_array(column.values, column.mask)


def _convert_series_block(series: Any) -> NDArray[np.generic]:
    return _to_array(convert_pandas_series(str(series.name), series))


def _take_block_rows(block: Any, offsets: IndexArray) -> Any:
    return block.take(offsets, axis=0)


def _to_dask_array(name: str, values: DaskCollection) -> DaskCollection:
    """Convert a Dask array, series or one-column frame to a Dask array with known chunk sizes."""
    if isinstance(values, da.Array):
        return values.copy().compute_chunk_sizes() if np.isnan(values.shape).any() else values
    if values.ndim == 2:
        if len(values.columns) != 1:
            raise ArgumentTypeError(f"{name} must be one column, got {len(values.columns)}")
        values = values[values.columns[0]]
    check_no_shuffle(name, values)
    dtype, blocks = _convert_series_block(values._meta).dtype, _get_blocks(values)
    arrays = [
        da.from_delayed(dask.delayed(_convert_series_block)(block), (row_count,), dtype)
        for block, row_count in zip(blocks, _count_block_rows(blocks), strict=True)
    ]
    return da.concatenate(arrays)


def _to_row_blocks(array: DaskCollection) -> DaskCollection:
    """Return a Dask array of shape (n,) or (n, p) as (n, p), with one chunk along the columns."""
    if array.ndim not in (1, 2):
        raise ArgumentTypeError(f"data must have 1 or 2 dimensions, got {array.ndim}")
    array = array if array.ndim == 2 else array[:, None]
    if np.isnan(array.shape[1]):
        array = array.copy().compute_chunk_sizes()
    return array.rechunk({1: -1}) if array.numblocks[1] > 1 else array


class DaskReader(TableReader):
    """A Dask collection followed by any appended columns.

    `open_block` returns the reader for a block. It is sent to the workers, so it must be picklable.
    """

    is_in_memory, is_distributed = False, True

    def __init__(self, collection: DaskCollection, open_block: TableOpener) -> None:
        self._original, self._open_block = collection, open_block
        self._is_frame = self.has_column_names = not isinstance(collection, da.Array)
        if not self._is_frame and collection.ndim == 1 and collection.dtype.names:
            self._table, self.has_column_names = collection, True
            self.column_names = collection.dtype.names
            self.row_count = None if np.isnan(collection.size) else int(collection.size)
        elif not self._is_frame:
            self._table = _to_row_blocks(collection)
            row_count, column_count = self._table.shape
            self.column_names = make_default_names(column_count)
            self.row_count = None if np.isnan(row_count) else int(row_count)
        elif hasattr(collection, "npartitions") and hasattr(collection, "ndim"):
            self._table = collection if collection.ndim == 2 else collection.to_frame()
            self.column_names, self.row_count = tuple(map(str, self._table.columns)), None
            check_no_shuffle("data", self._table)
        else:
            raise ArgumentTypeError(
                f"data must be a Dask array or data frame, got {type(collection).__name__}"
            )
        self._appended: dict[int, _AppendedColumn] = {}  # by column index
        self._table_column_count = len(self.column_names)
        self._checksums: Checksums = {}

    def _get_projected_blocks(self, column_indices: list[int]) -> list[Delayed]:
        """Return the blocks of a frame with only these columns, or those of an array in full."""
        if not self._is_frame:
            return _get_blocks(self._table)
        labels = list(self._table.columns[column_indices])
        if _is_partitioned_by_size(self._table):
            return [block[labels] for block in _get_blocks(self._table)]
        return _get_blocks(self._table[labels])

    @functools.cached_property
    def _row_boundaries(self) -> list[int]:
        """Each partition's first row, then the row count. Unknown lengths cost one pass."""
        if self.row_count is None:
            lengths = _count_block_rows(self._get_projected_blocks([0]))
        else:
            lengths = self._table.chunks[0]
        boundaries = list(itertools.accumulate(map(int, lengths), initial=0))
        self.row_count = boundaries[-1]
        return boundaries

    @property
    def _partition_lengths(self) -> tuple[int, ...]:
        return tuple(np.diff(self._row_boundaries).tolist())

    def count_rows(self) -> int:
        return self._row_boundaries[-1]

    def compute_pandas_index(self) -> Any:
        """Return the row labels of a frame, in one pass, or None for an array."""
        return self._table.index.compute() if self._is_frame else None

    def with_column(
        self, name: str, column: Column, ordered_levels: Sequence[Label | None]
    ) -> Self:
        """Return the table with the in-memory `column`, of shape (n,), appended."""
        if column.row_count != self.count_rows():
            raise make_length_error(name, self.count_rows(), column.row_count)
        array = da.from_array(_to_array(column), (self._partition_lengths,), name=False)
        return self.with_dask_column(name, array, ordered_levels)

    def with_dask_column(
        self, name: str, values: DaskCollection, ordered_levels: Sequence[Label | None]
    ) -> Self:
        """Return the table with `values`, of shape (n,) or (n, 1), repartitioned and appended."""
        array, row_count = _to_dask_array(name, values), self.count_rows()
        if array.shape not in [(row_count,), (row_count, 1)]:
            raise make_length_error(name, row_count, array.size)
        column = _AppendedColumn(array.rechunk({0: self._partition_lengths}), ordered_levels)
        extended = self.with_column_names((*self.column_names, name))
        extended._checksums = {}
        extended._appended = {**self._appended, len(self.column_names): column}
        return extended

    def _get_first_nonempty(self, blocks: list[Delayed]) -> Delayed:
        lengths = self._partition_lengths
        return blocks[next((index for index, length in enumerate(lengths) if length), 0)]

    @functools.cached_property
    def _frame_descriptions(self) -> list[ColumnDescription]:
        """From the dtypes if none is text or object, else from the first rows."""
        descriptions = _describe_blocks(self._open_block, self._table._meta)
        storage_types = {description.storage_type for description in descriptions}
        if storage_types.isdisjoint({StorageType.string, StorageType.object}):
            return descriptions
        starts = zip(_get_blocks(self._table), self._row_boundaries, strict=False)
        blocks = [block for block, start in starts if start < HEAD_ROW_COUNT]
        inferred = dask.delayed(_describe_blocks)(self._open_block, *blocks).compute()
        # Concatenation converts categoricals to text if their categories differ.
        return [
            declared if declared.storage_type is StorageType.dictionary else description
            for declared, description in zip(descriptions, inferred, strict=True)
        ]

    def describe_column(self, index: int) -> ColumnDescription:
        if index in self._appended:
            kind = self._appended[index].array.dtype.kind
            return DICTIONARY_DESCRIPTION if kind in "OUST" else describe_dtype_kind(kind)
        return self._frame_descriptions[index] if self.has_column_names else NUMERIC_DESCRIPTION

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        index = self.get_column_index(name)
        if index in self._appended:
            return self._appended[index].ordered_levels
        if not self._is_frame:
            return ()
        column = self._table.iloc[:, index]
        if column.dtype != "category" or column.cat.known:
            return _get_block_levels(self._open_block, column._meta, ordered_only)
        # Only the blocks have the categories, as after read_parquet. Sorted categories may have
        # been inferred from the block's own values, so they are not taken as declared.
        block = self._get_first_nonempty(self._get_projected_blocks([index]))
        levels, is_sorted = dask.compute(
            dask.delayed(_get_block_levels)(self._open_block, block, ordered_only),
            block.dtypes.iloc[0].categories.is_monotonic_increasing,
        )
        return () if is_sorted and not ordered_only else list(levels)

    def check_worker_memory(self, size: float, purpose: str) -> None:
        check_merge_memory(size, purpose)

    def _plan_pass(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None
    ) -> tuple[PartitionDecoder, list[DelayedPartition]]:
        """Return the decoder for `requests`, and the non-empty partitions that contain `rows`."""
        names, indices = self.column_names, sorted(self._index_requests(requests).values())
        if self._is_frame:
            table_indices = [index for index in indices if index not in self._appended] or [0]
        else:
            table_indices = list(range(self._table_column_count))
        blocks = self._get_projected_blocks(table_indices)
        appended = {
            names[index]: _get_blocks(self._appended[index].array)
            for index in indices
            if index in self._appended
        }
        partitions = [
            (start, blocks[index], {name: column[index] for name, column in appended.items()})
            for index, (start, stop) in enumerate(itertools.pairwise(self._row_boundaries))
            if stop > start and has_rows_between(rows, start, stop)
        ]
        block_names = [names[index] for index in table_indices]
        return PartitionDecoder(self._open_block, block_names, requests), partitions

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        decoder, partitions = self._plan_pass(requests, rows)
        for partition in partitions:
            for batch in decoder.iter_batches(*dask.compute(*partition)):
                update_checksums(self._checksums, compute_checksums(batch))
                yield batch

    def reduce[Reduction: Accumulator[ColumnBatch]](
        self,
        requests: Sequence[ColumnRequest],
        accumulator: Reduction,
        progress: bool | None,
        rows: IndexArray | None = None,
    ) -> Reduction:
        decoder, partitions = self._plan_pass(requests, rows)
        result = reduce_partitions(decoder, partitions, ChecksumAccumulator(accumulator), progress)
        update_checksums(self._checksums, result.checksums)
        return result.accumulator

    def take_rows(self, rows: IndexArray) -> NativeRows:
        first_rows = self._row_boundaries[:-1]
        rows_by_partition = np.split(rows, np.searchsorted(rows, first_rows[1:]))
        blocks = _get_blocks(self._original if self._original.ndim == 1 else self._table)
        tasks = [
            dask.delayed(_take_block_rows)(block, block_rows - start)
            for block, block_rows, start in zip(blocks, rows_by_partition, first_rows, strict=False)
            if block_rows.size
        ]
        return _concatenate_blocks(dask.compute(*tasks))
