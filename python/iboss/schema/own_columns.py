"""Detects that values passed as y, weights, offset or exposure are a column of the table."""

from dataclasses import dataclass

import numpy as np

from iboss.tables import (
    NUMBER_TYPES,
    ColumnBatch,
    ColumnRequest,
    ColumnType,
    TableReader,
)

_COMPARED_ROW_COUNT = 64


@dataclass
class _EqualityAccumulator:
    """Compares two columns in the same representation. Missing values equal each other."""

    first: ColumnRequest
    second: ColumnRequest
    is_equal: bool = True

    def add(self, batch: ColumnBatch) -> None:
        if not self.is_equal:
            return
        names = self.first.name, self.second.name
        if self.first.as_categorical:
            columns = [batch.get_categorical(name) for name in names]
            codes = {
                label: code for code, label in enumerate({None}.union(*(x.labels for x in columns)))
            }
            first, second = (
                column.map_labels(
                    [codes[label] for label in column.labels], codes[None], np.float64
                )
                for column in columns
            )
        else:
            first, second = (batch.get_numeric(name).to_floats() for name in names)
        self.is_equal = np.array_equal(first, second) or np.array_equal(
            first, second, equal_nan=True
        )

    def merge(self, other: _EqualityAccumulator) -> None:
        self.is_equal &= other.is_equal


def are_columns_equal(reader: TableReader, first: str, second: str) -> bool:
    """Compare all rows, in one pass."""
    types = [reader.get_value_type(name) for name in (first, second)]
    if ColumnType.unsupported in types:
        return False
    as_categorical = not all(each in NUMBER_TYPES for each in types)
    requests = [ColumnRequest(name, as_categorical) for name in (first, second)]
    return reader.reduce(requests, _EqualityAccumulator(requests[0], requests[1]), False).is_equal


def find_viewed_column(reader: TableReader, data_reader: TableReader, name: str) -> str | None:
    """Return the column of `data_reader` whose memory the appended numeric column `name` views."""
    if not reader.is_in_memory or reader.get_value_type(name) is not ColumnType.numeric:
        return None
    if matrix := data_reader.get_numeric_matrix():  # it may be a copy, so compare values first
        head = next(reader.iter_batches([ColumnRequest(name)])).get_numeric(name).values[:1]
        first_row = matrix[1].values[:1]
        is_match = (first_row == head) | (first_row != first_row)
        candidates = [matrix[0][index] for index in np.flatnonzero(is_match)]
    else:
        candidates = [
            candidate
            for candidate in data_reader.column_names
            if data_reader.get_value_type(candidate) is ColumnType.numeric
            and not data_reader.get_description(candidate).head
        ]
    if not candidates:
        return None
    requests = [ColumnRequest(each) for each in (name, *candidates)]
    for batch in reader.iter_head_batches(requests, _COMPARED_ROW_COUNT):
        values = batch.get_numeric(name).values[:1]
        for candidate in candidates:
            is_view = np.may_share_memory(values, batch.get_numeric(candidate).values[:1])
            if is_view and are_columns_equal(reader, name, candidate):
                return candidate
    return None
