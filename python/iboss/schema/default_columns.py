"""Checks of default covariates that need more than the first rows of a table."""

import contextlib
from collections.abc import Iterable

import numpy as np

from iboss.base.errors import DataError
from iboss.tables import ColumnRequest, ColumnType, TableReader
from iboss.tables.column_types import INDEX_NAME_PATTERN
from iboss.tables.streams.base import OneShotReader

# Bounds the memory and the time that an id column costs.
_MAX_COMPARED_ROW_COUNT = 1 << 22
_MAX_EXACT_INTEGER = 2**53


def is_repeated_identifier(reader: TableReader, name: str) -> bool:
    """Return whether a numeric column that is an id in the first rows has a value twice."""
    is_index = reader.get_description(name).is_index or INDEX_NAME_PATTERN.fullmatch(name)
    is_numeric = reader.get_value_type(name) is ColumnType.numeric
    if is_index or not is_numeric or isinstance(reader, OneShotReader):
        return False
    row_count = min(reader.row_count or _MAX_COMPARED_ROW_COUNT, _MAX_COMPARED_ROW_COUNT)
    parts = []
    with contextlib.suppress(DataError):  # an id may have cells that are not numbers
        for batch in reader.iter_head_batches([ColumnRequest(name)], row_count):
            column = batch.get_numeric(name)
            values = np.asarray(column.values[~column.find_missing()])
            if values.dtype.kind == "f":  # larger ids may have been rounded to one float
                values = values[np.abs(values) < _MAX_EXACT_INTEGER]
            parts.append(values)
        if parts:
            values = np.sort(np.concatenate(parts))
            return bool((values[1:] == values[:-1]).any())
    return False


def find_empty_columns(reader: TableReader, names: Iterable[str]) -> list[str]:
    """Return those of the numeric columns `names` that are missing in every row."""
    is_array = not reader.has_column_names and reader.get_numeric_matrix() is not None
    if (
        is_array
        or reader.row_count == 0
        or reader.is_distributed
        or isinstance(reader, OneShotReader)
    ):
        return []
    descriptions = {name: reader.get_description(name) for name in names}
    pending = [name for name, each in descriptions.items() if not (each.head or each.has_values)]
    # The first row settles most columns, and the others are read until each has a value.
    for iter_batches in (lambda each: reader.iter_head_batches(each, 1), reader.iter_batches):
        for batch in iter_batches(list(map(ColumnRequest, pending))) if pending else ():
            pending = [name for name in pending if batch.get_numeric(name).find_missing().all()]
            if not pending:
                break
    return pending
