"""The reader for Arrow tables in memory."""

import functools
import itertools
from collections.abc import Iterable, Sequence

import pyarrow as pa

from iboss.base.types import IndexArray
from iboss.tables.arrow import (
    ArrowTable,
    PandasMetadata,
    convert_arrow_array,
    describe_arrow_array,
    get_arrow_levels,
    read_pandas_metadata,
    take_table_rows,
)
from iboss.tables.column_types import ColumnDescription
from iboss.tables.columns import Column, Label, NumericColumns
from iboss.tables.frames import FrameReader


class ArrowTableReader(FrameReader):
    def __init__(self, table: ArrowTable) -> None:
        super().__init__(table.column_names, table.num_rows)
        self._table, self._arrays = table, table.columns
        self._chunk_views: dict[int, dict[tuple[int, int], Column | None]] = {}

    @functools.cached_property
    def _pandas_metadata(self) -> PandasMetadata:
        return read_pandas_metadata(self._table.schema)

    def describe_column(self, index: int) -> ColumnDescription:
        description = describe_arrow_array(self._arrays[index])
        return self._pandas_metadata.update_description(self._table.field(index), description)

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        array = self._arrays[self.get_column_index(name)]
        is_from_pandas = name in self._pandas_metadata.categorical_names
        return get_arrow_levels(array, ordered_only, is_from_pandas=is_from_pandas)

    def _get_chunk_views(self, index: int) -> dict[tuple[int, int], Column | None]:
        """Return, by row range, a view of each chunk of floats, which avoids a slice per batch."""
        if index not in self._chunk_views:
            array = self._arrays[index]
            chunks, has_views = (
                array.chunks,
                pa.types.is_floating(array.type) and not array.null_count,
            )
            spans = itertools.pairwise(itertools.accumulate(map(len, chunks), initial=0))
            self._chunk_views[index] = {
                span: NumericColumns(chunk.to_numpy()) if has_views else None
                for span, chunk in zip(spans, chunks, strict=True)
            }
        return self._chunk_views[index]

    def _get_chunk_ends(self, index: int) -> Iterable[int]:
        return (stop for _, stop in self._get_chunk_views(index))

    def _read_rows(self, index: int, start: int, stop: int) -> Column:
        view = self._get_chunk_views(index).get((start, stop))
        return view or convert_arrow_array(
            self.column_names[index], self._arrays[index][start:stop]
        )

    def take_rows(self, rows: IndexArray) -> ArrowTable:
        return take_table_rows(self._table, rows)
