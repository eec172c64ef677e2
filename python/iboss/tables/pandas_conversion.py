"""Converts pandas frames to Arrow tables and back, with their named index and integer labels."""

import json
import numbers
from typing import Any

import pyarrow as pa

from iboss.base.types import IndexArray
from iboss.tables.arrow import ArrowTable

_INTEGER_LABELS_KEY = b"iboss_integer_labels"


def convert_from_pandas(frame: Any, *, preserve_index: bool) -> ArrowTable:
    """Return the columns of `frame`, followed by its index levels if `preserve_index`."""
    names = frame.index.names
    integers = [int(x) for x in (*frame.columns, *names) if isinstance(x, numbers.Integral)]
    frame = frame.rename(columns=str)
    frame.index = frame.index.set_names([None if name is None else str(name) for name in names])
    table = pa.Table.from_pandas(frame, preserve_index=preserve_index, nthreads=1)
    metadata = table.schema.metadata | {_INTEGER_LABELS_KEY: json.dumps(integers)}
    return table.replace_schema_metadata(metadata)


def convert_to_pandas(table: ArrowTable, rows: IndexArray) -> Any:
    """Return a frame, whose index is `rows` unless `table` has a named one."""
    frame = table.to_pandas()
    if integers := json.loads((table.schema.metadata or {}).get(_INTEGER_LABELS_KEY, "[]")):
        labels = {str(label): label for label in integers}
        frame = frame.rename(columns=labels)
        frame.index = frame.index.set_names([labels.get(x, x) for x in frame.index.names])
    return frame if has_named_index(frame) else frame.set_axis(rows)


def has_named_index(frame: Any) -> bool:
    return any(name is not None for name in frame.index.names)
