"""The reader for Polars frames."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from iboss.base.resources import was_imported_before_fork
from iboss.base.types import IndexArray
from iboss.tables.arrays import convert_values
from iboss.tables.column_types import (
    DICTIONARY_DESCRIPTION,
    HEAD_ROW_COUNT,
    NUMERIC_DESCRIPTION,
    ColumnDescription,
    StorageType,
    describe_dtype_kind,
)
from iboss.tables.columns import (
    CategoricalColumn,
    Column,
    Label,
    NumericColumns,
    encode_categorical,
    to_label,
)
from iboss.tables.frames import FrameReader

_TEXT_TYPES = (pl.String, pl.Categorical, pl.Enum)


def _has_thread_pool() -> bool:
    """Polars' threads do not survive a fork, and a query in the child waits for them forever."""
    return not was_imported_before_fork("polars")


def _to_objects(series: pl.Series) -> NumericColumns:
    return NumericColumns(np.fromiter(series.to_list(), object, len(series)))


def _convert_series(series: pl.Series) -> Column:
    dtype = series.dtype
    is_numpy_integer = dtype.is_integer() and dtype not in (pl.Int128, pl.UInt128)
    is_exact = is_numpy_integer or dtype == pl.Boolean
    if dtype.is_float() or dtype in (pl.Date, pl.Datetime, pl.Duration):
        return NumericColumns(series.to_numpy())
    if is_exact and not series.has_nulls():
        return NumericColumns(series.to_numpy())
    if _has_thread_pool():
        if is_exact:
            values = series.fill_null(strategy="zero").to_numpy()
            return NumericColumns(values, series.is_null().to_numpy())
        if isinstance(dtype, pl.Decimal) and dtype.scale:
            return NumericColumns(series.cast(pl.Float64).to_numpy())
        if dtype.is_numeric():
            integers = series.cast(pl.Int64, strict=False)
            if integers.null_count() == series.null_count():
                return _convert_series(integers)
        if dtype in _TEXT_TYPES:
            strings = series.cast(pl.String)
            labels = strings.drop_nulls().unique()
            codes = strings.cast(pl.Enum(labels)).to_physical().cast(pl.Int32).fill_null(-1)
            return CategoricalColumn(codes.to_numpy(), [to_label(label) for label in labels])
    if dtype.is_numeric() or dtype in (pl.Boolean, pl.Null):
        return convert_values(series.name, _to_objects(series))
    return encode_categorical(_to_objects(series))


def take_polars_rows[Data: (pl.DataFrame, pl.Series)](data: Data, rows: IndexArray) -> Data:
    if _has_thread_pool():
        return data[rows]
    if isinstance(data, pl.Series):
        return pl.Series(data.name, [data.item(row) for row in rows.tolist()], data.dtype)
    return pl.DataFrame([take_polars_rows(series, rows) for series in data.get_columns()])


class PolarsReader(FrameReader):
    def __init__(self, frame: pl.DataFrame) -> None:
        super().__init__(frame.columns, frame.height)
        self._frame, self._series = frame, frame.get_columns()

    def describe_column(self, index: int) -> ColumnDescription:
        series = self._series[index]
        dtype = series.dtype
        if dtype.is_numeric() or dtype == pl.Null:
            return NUMERIC_DESCRIPTION
        if dtype in (pl.Categorical, pl.Enum):
            return DICTIONARY_DESCRIPTION
        if dtype in (pl.Boolean, pl.Duration):
            return describe_dtype_kind("b" if dtype == pl.Boolean else "m")
        if dtype.is_temporal():
            zone = getattr(dtype, "time_zone", None)
            return ColumnDescription(StorageType.temporal, time_zone=zone)
        head = [value for value in series.slice(0, HEAD_ROW_COUNT).to_list() if value is not None]
        if not head and _has_thread_pool():
            head = series.drop_nulls().head(HEAD_ROW_COUNT).to_list()
        is_string = dtype == pl.String
        return ColumnDescription(StorageType.string if is_string else StorageType.object, head)

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        dtype = self._series[self.get_column_index(name)].dtype
        return list(map(to_label, dtype.categories.to_list())) if isinstance(dtype, pl.Enum) else ()

    def _get_chunk_ends(self, index: int) -> Iterable[int]:
        return itertools.accumulate(self._series[index].chunk_lengths())

    def _read_rows(self, index: int, start: int, stop: int) -> Column:
        return _convert_series(self._series[index].slice(start, stop - start))

    def take_rows(self, rows: IndexArray) -> pl.DataFrame:
        return take_polars_rows(self._frame, rows)
