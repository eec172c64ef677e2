"""The columns of a hive-partitioned data set, which are stored in directory names."""

import contextlib
import os
import re
from collections.abc import Collection, Sequence
from pathlib import Path
lazy from urllib.parse import unquote

lazy import pyarrow as pa
lazy import pyarrow.dataset as ds

from iboss.base.errors import DataError, format_list
from iboss.base.optional import check_extra_installed
from iboss.tables.column_types import ZERO_PADDED_PATTERN
from iboss.tables.files.paths import FileSet
from iboss.tables.files.reader import translate_read_errors
lazy from iboss.tables.arrow import ArrowArray

# A code such as 01477 or 38E2 would not survive as a number.
_CODE_PATTERN = re.compile(ZERO_PADDED_PATTERN.pattern + r"|\d+[eE]\d+|0[xX].*|\d{19,}")


def _infer_array(values: Sequence[str | None]) -> ArrowArray:
    """Return the values in the first type that fits all of them."""
    strings = pa.array(values, pa.string())
    if not any(map(_CODE_PATTERN.fullmatch, filter(None, values))):
        for dtype in (pa.int64(), pa.float64(), pa.bool_(), pa.date32(), pa.timestamp("us")):
            with contextlib.suppress(pa.ArrowInvalid):
                return strings.cast(dtype)
    return strings


def read_partition_columns(files: FileSet, stored_names: Collection[str]) -> dict[str, ArrowArray]:
    """Return one value per file for each partition key that is not among `stored_names`."""
    parents = [os.path.dirname(path) for path in files.paths]
    segments = {
        parent: [
            part
            for part in Path(os.path.abspath(parent)).parts[files.root_depth :]
            if "=" in part[1:]
        ]
        for parent in dict.fromkeys(parents)
    }
    keys = {
        parent: [unquote(part.partition("=")[0]) for part in parts]
        for parent, parts in segments.items()
    }
    for parent, parent_keys in keys.items():
        if mismatched := sorted(
            (set(parent_keys) ^ set(keys[parents[0]])).difference(stored_names)
        ):
            raise DataError(
                f"{parent!r} and {parents[0]!r} must have the same partition columns, "
                f"but only one has {format_list(map(repr, mismatched))}"
            )
    if not (names := [key for key in dict.fromkeys(keys[parents[0]]) if key not in stored_names]):
        return {}
    check_extra_installed("pyarrow", "files", "reading partitions")
    partitioning = ds.HivePartitioning(pa.schema(dict.fromkeys(names, pa.string())))
    values = {}
    for parent, parts in segments.items():
        with translate_read_errors(Path(parent)):
            values[parent] = ds.get_partition_keys(partitioning.parse("/".join([*parts, ""])))
    return {
        name: _infer_array([values[parent][name] or None for parent in parents]) for name in names
    }
