"""A record of the data that rows were selected from, which shows whether they have changed."""

import os
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iboss.base.errors import DataError, format_list
from iboss.base.types import BoolArray, FloatArray, IndexArray
from iboss.tables.column_types import NUMERIC_DESCRIPTION, ColumnType
from iboss.tables.factory import find_stream, open_table, take_rows
from iboss.tables.reader import ColumnRequest, NativeRows, TableReader
from iboss.tables.streams.base import OneShotReader
from iboss.tables.streams.origin import RetainedRows
lazy from iboss.tables.arrow_table import ArrowTableReader

_MAX_CELL_COUNT = 1 << 13  # each can be a cache miss
_MAX_NAMED_COLUMN_COUNT = 32
_HEAD_ROW_COUNT = 64
_RELATIVE_TOLERANCE = 2.0**-23  # a copy in float32 is the same data
_MIN_TRANSFORMED_VALUE_COUNT = 8  # fewer values may keep their order by chance

type _FileVersion = tuple[int, int, int]  # inode, size and modification time


def _read_file_versions(reader: TableReader) -> dict[str, _FileVersion]:
    statuses = {os.path.abspath(path): os.stat(path) for path in reader.paths}
    return {path: (each.st_ino, each.st_size, each.st_mtime_ns) for path, each in statuses.items()}


def _read_values(
    reader: TableReader, names: Sequence[str], rows: IndexArray, first_batch_only: bool = False
) -> FloatArray:
    """Return the (m, len(names)) values of the first m of the sorted `rows` that were reached."""
    parts = [np.empty((0, len(names)))]
    for batch in reader.iter_batches([ColumnRequest(name) for name in names], rows):
        start, stop = np.searchsorted(rows, [batch.first_row, batch.first_row + batch.row_count])
        offsets = rows[start:stop] - batch.first_row
        columns = [batch.get_numeric(name).select_rows(offsets).to_floats() for name in names]
        parts.append(np.column_stack(columns))
        if first_batch_only or stop == len(rows):
            break
    return np.concatenate(parts)


def _is_increasing_transform(old: FloatArray, new: FloatArray, is_changed: BoolArray) -> bool:
    """Return whether most distinct values changed and all kept their order, as by rescaling."""
    order = np.argsort(old)
    old_steps, new_steps = np.diff(old[order]), np.diff(new[order])
    is_distinct = np.append(True, old_steps > 0)
    keeps_order = np.all(np.where(old_steps > 0, new_steps >= 0, new_steps == 0))
    return bool(keeps_order and is_changed[order][is_distinct].mean() >= 0.5)


def _raise_if_changed(argument: str, problem: str | None) -> None:
    if problem:
        raise DataError(
            f"the data changed since {argument} was selected: {problem}; pass the original data, "
            "or select again"
        )


class Fingerprint(NamedTuple):
    """`values` of shape (m, len(names)) are those of `rows` in some numeric covariates.

    In memory these are the selected rows. Files are not read again, so only their first batch is
    recorded, with their versions.
    """

    names: Sequence[str]
    rows: IndexArray
    values: NDArray[np.generic]
    unnamed_column_count: int | None = None  # set if the columns are known by position only
    file_versions: Mapping[str, _FileVersion] = {}
    covariate_count: int = 0  # the columns of the files that the rows were selected on
    has_all_selected_rows: bool = True
    retained_rows: RetainedRows | None = None  # of a stream, whose `rows` are all selected ones

    def check_files(self, argument: str, reader: TableReader) -> None:
        """Raise `DataError` if `reader` has some of the recorded files, and they have changed."""
        _raise_if_changed(argument, self._find_changed_file(reader))

    def check_values(self, argument: str, reader: TableReader) -> None:
        """Raise `DataError` if a recorded column that `reader` has holds other values."""
        _raise_if_changed(argument, self._find_changed_value(reader))
        if self.retained_rows and isinstance(reader, OneShotReader) and not self.names:
            # Without numeric covariates, compare the retained rows themselves.
            old, new = self.retained_rows.table, reader.retain_rows(self.rows).table
            for name in set(old.column_names).intersection(new.column_names):
                if list(map(repr, old[name].to_pylist())) != list(map(repr, new[name].to_pylist())):
                    _raise_if_changed(argument, f"column {name!r} has other values in its rows")

    def _find_changed_file(self, reader: TableReader) -> str | None:
        old, new = self.file_versions, _read_file_versions(reader) if self.file_versions else {}
        if old.keys().isdisjoint(new):
            return None
        for path in sorted(old.keys() ^ new.keys()):
            return f"{path!r} was {'added' if path in new else 'removed'}"
        if list(old) != list(new):
            return "the files are in another order"
        changed = [path for path in old if old[path] != new[path]]
        # Adding or filling a label column rewrites every file; the recorded values still apply.
        may_have_labels = (
            len(changed) == len(old) and len(reader.column_names) > self.covariate_count
        )
        if changed and not (self.names and (self.has_all_selected_rows or may_have_labels)):
            return f"{changed[0]!r} was modified or replaced"
        return None

    def _find_changed_value(self, reader: TableReader) -> str | None:
        column_count = None if reader.has_column_names else len(reader.column_names)
        if reader.is_distributed or column_count != self.unnamed_column_count:
            return None
        present = set(reader.column_names)
        indices = [
            index
            for index, name in enumerate(self.names)
            if name in present and reader.get_column_type(name) is ColumnType.numeric
        ]
        if not (names := [self.names[index] for index in indices]):
            if self.names and isinstance(reader, OneShotReader):
                return (
                    f"the stream has none of the columns {format_list(map(repr, self.names))}, "
                    "so the order of its rows cannot be verified"
                )
            return None
        new = _read_values(reader, names, self.rows)
        old = self.values[: len(new), indices].astype(np.float64)
        is_changed = ~np.isclose(new, old, _RELATIVE_TOLERANCE, 0) & ~np.isnan(old)
        can_be_transformed = len(np.unique(old, axis=0)) >= _MIN_TRANSFORMED_VALUE_COUNT
        can_be_transformed &= not isinstance(reader, OneShotReader)
        for column in np.flatnonzero(is_changed.any(axis=0)):
            is_known = ~np.isnan(old[:, column])
            cells = (is_known, column)
            if not (
                can_be_transformed
                and _is_increasing_transform(old[cells], new[cells], is_changed[cells])
            ):
                offset = np.argmax(is_changed[:, column])
                return (
                    f"row {self.rows[offset]} of column {names[column]!r} was "
                    f"{old[offset, column]:.15g} and is {new[offset, column]:.15g}"
                )
        return None


def record_array_fingerprint(reader: TableReader, rows: IndexArray) -> Fingerprint | None:
    """Record the sorted `rows` of a numeric block whose columns are all covariates."""
    if (matrix := reader.get_numeric_matrix()) is None:
        return None
    names, (values, _) = matrix
    unnamed_count = None if reader.has_column_names else len(names)
    if len(rows) * len(names) <= _MAX_CELL_COUNT:
        # `take` is faster than indexing, but would copy an array that is not contiguous.
        if (flags := values.flags).aligned and flags.forc:
            cells = values.take(rows, 0) if flags.c_contiguous else values.T.take(rows, 1).T
        else:
            cells = values[rows]
        return Fingerprint(names, rows, cells, unnamed_count)
    rows = rows[:: -(-len(rows) // _MAX_CELL_COUNT)]
    count = _MAX_CELL_COUNT // len(rows)
    return Fingerprint(names[:count], rows, values[rows, :count], unnamed_count)


def _record_stream_fingerprint(
    reader: OneShotReader, names: Sequence[str], rows: IndexArray
) -> Fingerprint:
    retained = reader.retain_rows(rows)
    selected = ArrowTableReader(retained.table)
    names = [
        name
        for name in names
        if name in selected.column_names and selected.get_description(name) == NUMERIC_DESCRIPTION
    ][:_MAX_NAMED_COLUMN_COUNT]
    values = _read_values(selected, names, np.arange(len(rows))) if names else np.empty((0, 0))
    unnamed_count = None if reader.has_column_names else len(reader.column_names)
    return Fingerprint(names, rows, values, unnamed_count, retained_rows=retained)


def take_stream_rows(
    data: object, rows: IndexArray, row_count: int, fingerprint: Fingerprint | None
) -> NativeRows:
    """Return the rows that were retained from the stream `data`, or else read and verify them."""
    retained = fingerprint.retained_rows if fingerprint else None
    if retained is not None and retained.origin.refers_to(find_stream(data)):
        return retained.convert_rows(retained.table, rows)
    reader = open_table(data)
    selected = take_rows(reader, rows, row_count)
    if fingerprint is not None and fingerprint.unnamed_column_count != 1:
        fingerprint.check_values("the subdata", reader)
    return selected


def record_fingerprint(
    reader: TableReader, requests: Sequence[ColumnRequest], rows: IndexArray
) -> Fingerprint | None:
    """Record the sorted `rows` of the covariates `requests`. Return None if that needs a pass."""
    versions, present = _read_file_versions(reader), set(reader.column_names)
    names = [each.name for each in requests if not each.as_categorical and each.name in present]
    if isinstance(stream := reader.base_reader, OneShotReader):
        return _record_stream_fingerprint(stream, names, rows)
    if not (reader.is_in_memory or versions):
        return None
    recorded_rows = rows[:: max(-(-len(rows) // _MAX_CELL_COUNT), 1)]
    column_limit = min(_MAX_CELL_COUNT // max(len(recorded_rows), 1), _MAX_NAMED_COLUMN_COUNT)
    names = names[:column_limit]
    if not reader.is_in_memory:
        recorded_rows = np.union1d(recorded_rows, np.arange(_HEAD_ROW_COUNT))
    values = np.empty((0, 0))
    if names:
        values = _read_values(reader, names, recorded_rows, not reader.is_in_memory)
    recorded_rows = recorded_rows[: len(values)]
    return Fingerprint(
        names,
        recorded_rows,
        values,
        None if reader.has_column_names else len(reader.column_names),
        versions,
        len({each.name for each in requests}),
        bool(np.isin(rows, recorded_rows).all()) if versions else True,
    )
