"""Label sheets and files of row indices, as arguments."""

import os
import re
from collections.abc import Collection
lazy from pathlib import Path

import numpy as np
lazy import formulaic

from iboss.base.errors import ArgumentError, DataError, format_list
from iboss.base.optional import check_extra_installed
from iboss.base.types import IndexArray
from iboss.results import Subdata
from iboss.tables import Files, open_table
from iboss.tables.sheets import ROW_COLUMN
from iboss.tables.sheets.sheet import Sheet, has_sheet_columns, read_sheet

_INDEX_FILE_PATTERN = re.compile(rb"(?:\xef\xbb\xbf)?([-+\d\s]*)")
_INDEX_FILE_HEAD_BYTES = 256


def find_label_columns(y: object, formula: str | None) -> list[str]:
    """Return the names of the columns that the response is read from."""
    if isinstance(y, str):
        return [y]
    left, tilde, _ = formula.partition("~") if isinstance(formula, str) else ("", "", "")
    if not (tilde and left.strip()):
        return []
    check_extra_installed("formulaic", "formulas", "formula")
    try:
        return sorted(map(str, formulaic.Formula(left).required_variables))
    except formulaic.errors.FormulaicError, SyntaxError:
        return []  # reported when the whole formula is parsed


def is_table_input(rows: object) -> bool:
    """Return whether `rows` is a file or a data frame, rather than row indices."""
    return isinstance(rows, (str, os.PathLike, Files)) or hasattr(rows, "columns")


def _read_index_file(path: str) -> IndexArray | None:
    """Return the whitespace-separated integers in a file, or None if it starts otherwise."""
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        if not (head := _INDEX_FILE_PATTERN.fullmatch(file.read(_INDEX_FILE_HEAD_BYTES))):
            return None
        tokens = (head[1] + file.read()).decode(errors="replace").split()
    try:
        return np.array(list(map(int, tokens)), np.int64)
    except (ValueError, OverflowError) as error:
        raise DataError(f"{path!r} must have one row index per line: {error}") from None


def read_rows_table(
    argument: str, table: object, label_columns: Collection[str] = (), is_subset: bool = False
) -> Sheet | IndexArray:
    """Read a sheet from a file or a data frame, or row indices from a file."""
    table = Files(Path(table)) if isinstance(table, (str, os.PathLike)) else table
    name = f"the sheet given as {argument}"
    if isinstance(table, Files):
        name = repr(table.paths[0])
        if (indices := _read_index_file(table.paths[0])) is not None:
            return indices
    reader = open_table(table)
    if not has_sheet_columns(reader):
        raise ArgumentError(
            f"{argument} must be row indices or a label sheet with a column {ROW_COLUMN}, but "
            f"{name} has the columns {format_list(reader.column_names)}"
        )
    return read_sheet(name, reader, label_columns, is_subset)


def make_sheet_subdata(sheet: Sheet, row_count: int) -> Subdata:
    """Return the rows of `sheet`, which were chosen from `row_count` rows."""
    metadata = sheet.metadata
    return Subdata(
        sheet.rows,
        sheet.weights,
        metadata.method if metadata else "given",
        metadata.seed if metadata else None,
        row_count,
        metadata.dropped_count if metadata else 0,
        _design=sheet.design,
    )
