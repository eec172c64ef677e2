"""The pandas frames that formulaic reads, built from batches."""

import datetime
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from iboss.base.errors import DataError, format_list
from iboss.base.resources import check_memory
from iboss.base.types import BoolArray
from iboss.schema.encoders import BLANK_LEVEL, Levels, encode_levels
from iboss.schema.formula_syntax import Variable, View
from iboss.tables import MICROSECONDS_PER_DAY, ColumnBatch, ColumnRequest, TableReader

_MIN_SAMPLE_ROWS = 64


def filter_rows(frame: Any, mask: BoolArray) -> Any:
    return frame if mask.all() else frame[mask].reset_index(drop=True)


@dataclass(frozen=True)
class FrameBuilder:
    """Builds frames with one column for each of `variables`."""

    variables: tuple[Variable, ...]
    levels: Levels
    time_zones: Mapping[str, str | datetime.tzinfo | None]

    @property
    def required_columns(self) -> list[ColumnRequest]:
        requests = (ColumnRequest(each.column, each.is_categorical) for each in self.variables)
        return list(dict.fromkeys(requests))

    def select_variables(self, variables: Collection[Variable]) -> FrameBuilder:
        return replace(self, variables=tuple(variables))

    def _decode_factor(self, variable: Variable, codes: NDArray[np.integer]) -> Any:
        levels = self.levels[variable.column]
        if variable.view is View.factor:
            return pd.Categorical.from_codes(codes, pd.Index(levels, dtype=object), ordered=True)
        if variable.allows_missing:
            labels = [None if level == BLANK_LEVEL else level for level in levels]
            return pd.Series(np.array([*labels, None], object).take(codes), dtype=object)
        if any(isinstance(level, str) for level in levels):
            return pd.Series(np.array(levels, object).take(codes), dtype=object)
        return pd.Index(levels).to_numpy().take(codes)

    def _read_variable(self, variable: Variable, batch: ColumnBatch) -> tuple[Any, BoolArray]:
        """Return the values of shape (rows,), and the mask of the missing ones."""
        name, view, _ = variable
        if variable.is_categorical:
            codes = encode_levels(batch, name, self.levels[name])
            return self._decode_factor(variable, codes), codes < 0
        column = batch.get_numeric(name)
        is_missing = column.find_missing()
        if view is View.number:
            return column.to_floats(), is_missing
        if view in (View.timestamp, View.timedelta):
            times = pd.Series(np.rint(column.to_floats() * MICROSECONDS_PER_DAY).astype("m8[us]"))
            if view is View.timedelta:
                return times, is_missing
            times += np.datetime64(0, "us")
            if zone := self.time_zones[name]:
                times = times.dt.tz_localize("UTC").dt.tz_convert(zone)
            return times, is_missing
        values = np.where(is_missing, 0, column.values)
        with np.errstate(invalid="ignore"):
            integers = values.astype(bool if view is View.boolean else np.int64)
        if (is_changed := integers != values).any():
            row = int(is_changed.argmax())
            raise DataError(
                f"row {batch.first_row + row} of column {name!r} is {values[row]}, "
                f"but a bitwise operator in the formula needs {view.name} values"
            )
        return integers, is_missing

    def find_missing(self, batch: ColumnBatch) -> dict[str, BoolArray]:
        """Return the mask of each column whose missing values make a row incomplete."""
        required = (variable for variable in self.variables if not variable.allows_missing)
        return {variable.column: self._read_variable(variable, batch)[1] for variable in required}

    def build_frame(self, batch: ColumnBatch) -> tuple[Any, BoolArray]:
        """Return the batch's complete rows, and their mask."""
        is_complete, columns = np.ones(batch.row_count, bool), {}
        for variable in self.variables:
            columns[variable.name], is_missing = self._read_variable(variable, batch)
            if not variable.allows_missing:
                is_complete &= ~is_missing
        return filter_rows(pd.DataFrame(columns, copy=False), is_complete), is_complete

    def build_covering_sample(self, reader: TableReader) -> Any:
        """Return a few rows in which each factor has all its levels."""
        batches = reader.iter_batches(self.required_columns)
        slices = (part for batch in batches for part in batch.split_rows(1 << 16))
        frame = next((frame for frame, _ in map(self.build_frame, slices) if len(frame)), None)
        if frame is None:
            names = dict.fromkeys(variable.column for variable in self.variables)
            raise DataError(f"no row has all of {format_list(map(repr, names))}")
        size = max([_MIN_SAMPLE_ROWS, *map(len, self.levels.values())])
        frame = frame.iloc[np.linspace(0, len(frame) - 1, size).astype(int)].reset_index(drop=True)
        for variable in self.variables:
            if variable.is_categorical:
                codes = np.arange(size) % len(self.levels[variable.column])
                frame[variable.name] = self._decode_factor(variable, codes)
        return frame

    def load_all_rows(self, reader: TableReader, purpose: str, progress: bool | None) -> Any:
        size = 100 * (reader.row_count or 0) * len(self.variables)
        check_memory(size, f"learning {purpose} from all rows")
        accumulator = reader.reduce(self.required_columns, _FrameAccumulator(self), progress)
        return pd.concat(accumulator.frames, ignore_index=True)


@dataclass
class _FrameAccumulator:
    builder: FrameBuilder
    frames: list[Any] = field(default_factory=list)

    def add(self, batch: ColumnBatch) -> None:
        self.frames.append(self.builder.build_frame(batch)[0].copy())

    def merge(self, other: _FrameAccumulator) -> None:
        self.frames += other.frames
