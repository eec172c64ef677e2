"""Reads a label sheet, and checks that its rows are complete and its columns aligned."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from iboss.base.errors import DataError, format_list
from iboss.base.row_sets import subtract_indices
from iboss.base.types import FloatArray, IndexArray
from iboss.tables.column_types import BOOLEAN_LITERALS, NUMBER_PATTERN, ColumnType
from iboss.tables.reader import ColumnRequest, TableReader
from iboss.tables.sheets import (
    CHECK_COLUMN,
    COLUMN_PREFIX,
    ROW_COLUMN,
    UNSPREAD_COLUMN,
    WEIGHT_COLUMN,
)
from iboss.tables.sheets.factors import restore_factors
from iboss.tables.sheets.record import RowRecord, SheetMetadata, decode_metadata, decode_record
from iboss.tables.sheets.signatures import (
    BLANK_SIGNATURE,
    Cells,
    Signatures,
    convert_to_cells,
    find_mismatch,
    is_rounded_from,
)
from iboss.tables.sheets.views import SheetView, read_columns, restore_column_name

_MAX_ROW = 2**53
_MISALIGNED = "the cell was edited, or only some of the columns were sorted"


class Sheet(NamedTuple):
    """Every array has shape (k,), and is in ascending order of `rows`."""

    name: str  # for messages
    reader: TableReader  # in the saved order
    offsets: IndexArray  # of the rows in `reader`
    rows: IndexArray  # in the pool; equal to `offsets` if there is no column of rows
    cells: Mapping[str, Cells]
    weights: FloatArray | None = None
    design: Mapping[str, FloatArray] = {}
    metadata: SheetMetadata | None = None  # None without a check column
    signatures: Mapping[str, Signatures] = {}

    @property
    def added_columns(self) -> list[str]:
        """The columns that are not from the pool, such as labels and notes, if that is known."""
        pool_columns = set(self.metadata.pool_columns if self.metadata else self.cells)
        return [
            name
            for name in self.reader.column_names
            if self.metadata and name not in pool_columns and not name.startswith(COLUMN_PREFIX)
        ]

    def has_entries(self) -> bool:
        """Return whether any label or note may have been entered."""
        if self.metadata is None:
            return True
        names = self.cells.keys() & {*self.metadata.label_columns, *self.added_columns}
        return any(not self.cells[name].is_blank.all() for name in names) or any(
            np.any((signatures == BLANK_SIGNATURE) & ~self.cells[name].is_blank)
            for name, signatures in self.signatures.items()
            if name in self.cells
        )


def has_sheet_columns(reader: TableReader) -> bool:
    names = map(restore_column_name, reader.column_names if reader.has_column_names else ())
    return not {ROW_COLUMN, WEIGHT_COLUMN, CHECK_COLUMN, UNSPREAD_COLUMN}.isdisjoint(names)


def get_design_column(design_name: str) -> str:
    return COLUMN_PREFIX + design_name


def read_cells(reader: TableReader, names: Iterable[str]) -> dict[str, Cells]:
    """Return whole columns, leaving out those of neither numbers nor text."""
    types = {name: reader.get_column_type(name) for name in names}
    requests = [
        ColumnRequest(name, column_type is not ColumnType.numeric)
        for name, column_type in types.items()
        if column_type is not ColumnType.unsupported
    ]
    try:
        columns = read_columns(reader, requests)
    except DataError:  # a word in a column of numbers
        columns = read_columns(reader, [each._replace(as_categorical=True) for each in requests])
    return {request.name: convert_to_cells(column) for request, column in columns.items()}


def read_sheet(
    name: str, base: TableReader, label_columns: Collection[str] = (), is_subset: bool = False
) -> Sheet:
    """Read and check a table that `has_sheet_columns`. With `is_subset`, only its rows are read."""
    reader = SheetView(base)
    has_rows, has_records = (each in reader.column_names for each in (ROW_COLUMN, CHECK_COLUMN))
    if has_records and not has_rows:
        raise DataError(f"{name} has a column {CHECK_COLUMN} but no column {ROW_COLUMN}")
    names = [each for each in reader.column_names if has_rows or each.startswith(COLUMN_PREFIX)]
    cells = read_cells(reader, names)
    offsets = np.flatnonzero(~np.all([column.is_blank for column in cells.values()], axis=0))
    if not has_rows:  # a blank weight is an error
        offsets = np.arange(reader.count_rows())
    if not offsets.size:
        raise DataError(f"{name} has no rows")
    rows = offsets
    if has_rows:
        rows = _check_rows(reader, cells[ROW_COLUMN].select_rows(offsets), offsets)
    order = np.argsort(rows, kind="stable")
    offsets, rows = offsets[order], rows[order]
    cells = {column: values.select_rows(offsets) for column, values in cells.items()}
    sheet = Sheet(name, reader, offsets, rows, cells)
    if (repeated := rows[1:][rows[1:] == rows[:-1]]).size:
        raise DataError(f"{name} has {ROW_COLUMN} {repeated[0]} more than once")
    records = _read_records(sheet) if has_records else None
    if is_subset:
        return sheet
    sheet = _read_state(sheet) if records is None else _restore_state(sheet, records, label_columns)
    _check_numeric_labels(sheet, label_columns)
    return sheet


def _check_numeric_labels(sheet: Sheet, label_columns: Collection[str]) -> None:
    """Raise for a word in a label column of numbers."""
    for name in filter(sheet.cells.__contains__, label_columns):
        if sheet.reader.get_value_type(name) is not ColumnType.numeric:
            continue
        for index, text in enumerate(sheet.cells[name].texts):
            if text and not NUMBER_PATTERN.fullmatch(text) and text.lower() not in BOOLEAN_LITERALS:
                location = sheet.reader.format_location(sheet.offsets[index], f"column {name!r}")
                raise DataError(
                    f"{location} ({ROW_COLUMN} {sheet.rows[index]}) is {text!r}, but the other "
                    "labels are numbers; enter a number, or leave the cell blank if it is unknown"
                )


def check_has_labels(sheet: Sheet, name: str) -> None:
    """Raise if the sheet has the label column `name`, and all of it is blank."""
    if name in sheet.cells and sheet.cells[name].is_blank.all():
        raise DataError(
            f"{sheet.name} has no labels: column {name!r} is blank in all {len(sheet.rows):,} "
            "rows; fill it in, and save the sheet"
        )


def _check_rows(reader: TableReader, cells: Cells, offsets: IndexArray) -> IndexArray:
    numbers = np.array(
        [float(text) if text and text.isdecimal() else np.nan for text in cells.texts], np.float64
    )
    numbers = np.fmax(numbers, cells.numbers)
    is_valid = (numbers >= 0) & (numbers < _MAX_ROW) & (numbers == np.floor(numbers))
    for index in np.flatnonzero(~is_valid):
        location = reader.format_location(offsets[index], f"column {ROW_COLUMN!r}")
        raise DataError(f"{location} is {cells.format_cell(index)}, expected a row's position")
    return numbers.astype(np.int64)


def _read_state(sheet: Sheet) -> Sheet:
    """Return `sheet` with the weights and design values that its cells show."""
    values = {}
    for column, cells in sheet.cells.items():
        if not column.startswith(COLUMN_PREFIX) or column == ROW_COLUMN:
            continue
        minimum = 0 if column == WEIGHT_COLUMN else -np.inf
        for index in np.flatnonzero(~(np.isfinite(cells.numbers) & (cells.numbers >= minimum))):
            location = sheet.reader.format_location(sheet.offsets[index], f"column {column!r}")
            expected = "a weight of at least 0" if column == WEIGHT_COLUMN else "a number"
            raise DataError(f"{location} is {cells.format_cell(index)}, expected {expected}")
        values[column.removeprefix(COLUMN_PREFIX)] = cells.numbers
    weights = values.pop(WEIGHT_COLUMN.removeprefix(COLUMN_PREFIX), None)
    if weights is None and values:
        raise DataError(
            f"{sheet.name} has the design columns {format_list(map(get_design_column, values))} "
            f"but neither {WEIGHT_COLUMN} nor {CHECK_COLUMN}, so its weights are lost; restore "
            "those columns"
        )
    return sheet._replace(weights=weights, design=values)


def _read_records(sheet: Sheet) -> list[RowRecord]:
    records = []
    for row, cell in zip(sheet.rows, sheet.cells[CHECK_COLUMN].texts, strict=True):
        try:
            records.append(record := decode_record(cell or ""))
        except ValueError as error:
            raise DataError(
                f"in {sheet.name}, {CHECK_COLUMN} of {ROW_COLUMN} {row} {error}"
            ) from None
        if record.row != row:
            raise DataError(
                f"in {sheet.name}, {ROW_COLUMN} {row} was written as {record.row}: {_MISALIGNED}"
            )
    return records


def _check_complete(sheet: Sheet, records: Sequence[RowRecord]) -> None:
    _, inverse, counts = np.unique(
        [record.sheet_id for record in records], return_inverse=True, return_counts=True
    )
    for row in sheet.rows[inverse != np.argmax(counts)]:
        raise DataError(
            f"in {sheet.name}, {ROW_COLUMN} {row} was copied from another sheet; copy only its "
            "label, or join rounds with keep"
        )
    next_rows = np.array([record.next_row for record in records], np.int64)
    if (deleted := subtract_indices(next_rows, sheet.rows)).size:
        raise DataError(
            f"rows of {sheet.name} were deleted, including {ROW_COLUMN} {format_list(deleted, 5)}; "
            "restore them, and leave blank the labels that are unknown"
        )


def _restore_state(
    sheet: Sheet, records: Sequence[RowRecord], label_columns: Collection[str]
) -> Sheet:
    """Return `sheet` with the exact state in `records`, and check its cells against them."""
    _check_complete(sheet, records)
    try:
        metadata = decode_metadata(records)
        names = [WEIGHT_COLUMN] * metadata.has_weights
        names += map(get_design_column, metadata.design_names)
        values = dict(zip(names, np.array([each.values for each in records]).T.copy(), strict=True))
        matrix = np.array([np.frombuffer(each.signatures, np.uint8) for each in records])
        signatures = dict(zip(metadata.signed_columns, matrix.T, strict=True))
    except ValueError as error:
        raise DataError(f"the column {CHECK_COLUMN} of {sheet.name} is damaged: {error}") from None

    def make_error(column: str, index: int | np.integer, remedy: str) -> DataError:
        return DataError(
            f"in {sheet.name}, column {column!r} of {ROW_COLUMN} {sheet.rows[index]} is "
            f"{sheet.cells[column].format_cell(index)}, which is not what was written: "
            f"{_MISALIGNED}; {remedy}"
        )

    for column in filter(sheet.cells.__contains__, values):
        for index in np.flatnonzero(~is_rounded_from(sheet.cells[column].numbers, values[column])):
            raise make_error(column, index, f"restore {values[column][index]:.15g}")
    for column, is_numeric in metadata.signed_columns.items():
        if column in sheet.cells and column not in label_columns:
            offset = find_mismatch(signatures[column], sheet.cells[column], is_numeric)
            if offset is not None:
                raise make_error(column, offset, "undo that, or rename a column that has notes")
    label_columns = {*label_columns, *metadata.label_columns}
    return sheet._replace(
        reader=restore_factors(sheet.reader, sheet.offsets, metadata.factors, label_columns),
        weights=values.get(WEIGHT_COLUMN),
        design={name: values[get_design_column(name)] for name in metadata.design_names},
        metadata=metadata,
        signatures=signatures,
    )
