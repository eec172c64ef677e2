"""Readers for user data: named columns of any type, in batches. This layer has no model logic."""

from iboss.tables.column_types import (
    MAX_UNNAMED_LEVELS,
    NUMBER_TYPES,
    ColumnType,
    is_boolean,
    is_identifier_name,
)
from iboss.tables.columns import (
    CategoricalColumn,
    Label,
    NumericColumns,
    to_label,
    to_numeric_columns,
)
from iboss.tables.factory import (
    append_column,
    get_series_name,
    is_dask_collection,
    open_column,
    open_table,
    split_columns,
    take_rows,
)
from iboss.tables.files.options import Files
from iboss.tables.reader import (
    MAX_COLUMN_COUNT,
    Accumulator,
    ColumnBatch,
    ColumnRequest,
    TableReader,
    has_rows_between,
)
from iboss.tables.relabeled import LabelReplacements, replace_labels
from iboss.tables.temporal import MICROSECONDS_PER_DAY

__all__ = [
    "MAX_COLUMN_COUNT",
    "MAX_UNNAMED_LEVELS",
    "MICROSECONDS_PER_DAY",
    "NUMBER_TYPES",
    "Accumulator",
    "CategoricalColumn",
    "ColumnBatch",
    "ColumnRequest",
    "ColumnType",
    "Files",
    "Label",
    "LabelReplacements",
    "NumericColumns",
    "TableReader",
    "append_column",
    "get_series_name",
    "has_rows_between",
    "is_boolean",
    "is_dask_collection",
    "is_identifier_name",
    "open_column",
    "open_table",
    "replace_labels",
    "split_columns",
    "take_rows",
    "to_label",
    "to_numeric_columns",
]
