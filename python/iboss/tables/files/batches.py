"""Concatenates the batches of small files, so that the cost of a scan is not paid per file."""

from collections.abc import Sequence

import numpy as np

from iboss.tables.columns import CategoricalColumn, Column, Label, NumericColumns
from iboss.tables.reader import ColumnBatch


def concatenate_columns(columns: Sequence[Column]) -> Column:
    if len(columns) == 1:
        return columns[0]
    if numeric := [column for column in columns if isinstance(column, NumericColumns)]:
        if any(column.mask is not None for column in numeric):
            return NumericColumns(np.concatenate([column.to_floats() for column in numeric]))
        return NumericColumns(np.concatenate([column.values for column in numeric]))
    codes: dict[Label | None, int] = {}
    parts = [
        column.map_labels(
            [codes.setdefault(each, len(codes)) for each in column.labels], -1, np.int32
        )
        for column in columns
        if isinstance(column, CategoricalColumn)
    ]
    return CategoricalColumn(np.concatenate(parts), list(codes))


def concatenate_batches(batches: Sequence[ColumnBatch]) -> ColumnBatch:
    """Return one batch with the rows of `batches`, which are consecutive."""
    columns = {
        request: concatenate_columns([batch.columns[request] for batch in batches])
        for request in batches[0].columns
    }
    row_count = sum(batch.row_count for batch in batches)
    return ColumnBatch(batches[0].first_row, row_count, columns, batches[-1].fraction_read)
