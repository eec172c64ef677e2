"""Matches a sheet with the pool that its rows were chosen from."""

from collections.abc import Collection, Mapping

import numpy as np

from iboss.base.errors import DataError, format_list
from iboss.tables.column_types import ColumnType
from iboss.tables.factory import open_table
from iboss.tables.reader import TableReader
from iboss.tables.sheets import ROW_COLUMN
from iboss.tables.sheets.sheet import Sheet, check_has_labels, read_cells
from iboss.tables.sheets.signatures import Cells, compute_signatures, find_mismatch, is_rounded_from
from iboss.tables.sheets.views import LabeledPool


def _take_pool_cells(pool: TableReader, sheet: Sheet) -> dict[str, Cells]:
    """Return the pool's cells in those of the sheet's rows that it has."""
    rows = sheet.rows if pool.row_count is None else sheet.rows[sheet.rows < pool.row_count]
    if not rows.size:
        return {}
    selected = open_table(pool.take_rows(rows))
    if len(selected.column_names) != len(pool.column_names) or not selected.count_rows():
        return {}
    if not selected.has_column_names:
        selected = selected.with_column_names(pool.column_names)
    known_names = sheet.cells.keys() | sheet.signatures.keys()
    names = [
        name
        for name in pool.column_names
        if name in known_names and pool.get_column_type(name) is not ColumnType.datetime
    ]
    return read_cells(selected, names)


def _find_difference(sheet: Sheet, name: str, pool_cells: Cells) -> int | None:
    """Return the offset of a row whose cell in the pool is not the sheet's, if any."""
    offsets = np.arange(len(pool_cells.numbers))
    if name in sheet.cells:
        cells = sheet.cells[name].select_rows(offsets)
        for offset in np.flatnonzero(~is_rounded_from(cells.numbers, pool_cells.numbers)):
            return int(offset)
        if name not in sheet.signatures:
            return find_mismatch(compute_signatures(pool_cells, False), cells, False)
    assert sheet.metadata is not None
    is_numeric = sheet.metadata.signed_columns[name]
    return find_mismatch(sheet.signatures[name][offsets], pool_cells, is_numeric)


def _check_same_pool(
    sheet: Sheet, pool: TableReader, pool_cells: Mapping[str, Cells], label_columns: Collection[str]
) -> None:
    def make_error(problem: str) -> DataError:
        return DataError(f"{sheet.name} is from another pool, or the data changed: {problem}")

    metadata, row_count = sheet.metadata, pool.count_rows()
    ignored = {*label_columns, *sheet.added_columns, *(metadata.label_columns if metadata else ())}
    for name, cells in pool_cells.items():
        if name not in ignored and (offset := _find_difference(sheet, name, cells)) is not None:
            shown = (
                sheet.cells[name].format_cell(offset) if name in sheet.cells else "another value"
            )
            raise make_error(
                f"column {name!r} of {ROW_COLUMN} {sheet.rows[offset]} is "
                f"{cells.format_cell(offset)} in the data, and {shown} in the sheet"
            )
    for row in sheet.rows[sheet.rows >= row_count]:
        raise make_error(f"it has {ROW_COLUMN} {row}, but the rows are 0 to {row_count - 1}")
    if metadata and metadata.pool_row_count != row_count:
        raise make_error(
            f"{ROW_COLUMN} {sheet.rows[0]} and the others were chosen from "
            f"{metadata.pool_row_count:,} rows, but the data have {row_count:,}"
        )
    if sheet.signatures and pool.has_column_names and not sheet.signatures.keys() & pool_cells:
        raise make_error(
            f"{ROW_COLUMN} {sheet.rows[0]} has the columns {format_list(sheet.signatures)}, "
            "but the data have none of them"
        )


def _has_own_labels(cells: Cells, pool_cells: Cells | None) -> bool:
    """Return whether a sheet's label column is neither empty nor a copy of the pool's."""
    return pool_cells is None or not (
        cells.is_blank.all()
        or (
            np.array_equal(cells.is_blank, pool_cells.is_blank)
            and np.array_equal(cells.texts, pool_cells.texts)
            and np.allclose(cells.numbers, pool_cells.numbers, 1e-9, 0, equal_nan=True)
        )
    )


def check_label_headers(sheet: Sheet, label_columns: Collection[str]) -> None:
    """Raise if a label column seems renamed, so that the pool's column would be read instead."""
    metadata = sheet.metadata
    written_names = metadata.label_columns if metadata else ()
    added_names = sheet.added_columns if metadata else sheet.cells
    for name in dict.fromkeys([*label_columns, *written_names]):
        if name in sheet.cells:
            continue
        headers = [each for each in added_names if each.strip().casefold() == name.casefold()]
        if name not in label_columns:  # the pool's column would be a covariate
            is_in_pool = metadata is not None and name in metadata.pool_columns
            headers = [each for each in headers if is_in_pool and each in label_columns]
        elif name in written_names:
            headers = headers or list(added_names)
        if headers:
            raise DataError(
                f"{sheet.name} has no column {name!r} for the response, but has "
                f"{format_list(map(repr, headers))}; name the column of labels {name!r}"
            )


def attach_sheet(
    pool: TableReader, sheet: Sheet, label_columns: Collection[str], requires_labels: bool = False
) -> TableReader:
    """Check that `sheet` is from `pool`, and return the pool with the sheet's `label_columns`."""
    if ROW_COLUMN not in sheet.cells:
        raise DataError(
            f"{sheet.name} has no column {ROW_COLUMN}; write it with `iboss select --row-index`"
        )
    pool_cells = _take_pool_cells(pool, sheet)
    _check_same_pool(sheet, pool, pool_cells, label_columns)
    for name in label_columns if requires_labels else ():
        if name not in pool.column_names or (
            name in pool_cells and pool_cells[name].is_blank.all()
        ):
            check_has_labels(sheet, name)
    names = [
        name
        for name in label_columns
        if name in sheet.cells and _has_own_labels(sheet.cells[name], pool_cells.get(name))
    ]
    return LabeledPool(pool, sheet.reader, names, sheet.rows, sheet.offsets) if names else pool
