"""Writes Arrow tables as delimited text."""

import codecs
import re
from collections.abc import Collection
from typing import IO, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from iboss.base.errors import DataError
from iboss.tables.arrow import ArrowArray, ArrowTable
from iboss.tables.columns import MISSING_LITERALS
from iboss.tables.escaping import FORMULA_PATTERN, SIGNED_NUMBER_PATTERN

# Keeps the text of a batch below the 2 GB limit of a string array.
_MAX_BATCH_BYTES = 1 << 26


class TextOptions(NamedTuple):
    separator: str = ","
    decimal_mark: str = "."
    encoding: str = "utf-8"
    has_header: bool = True
    escapes_formulas: bool = True
    # The columns of raw cells in which NA is a missing value. Elsewhere it is quoted, as a label.
    bare_literal_indices: Collection[int] = ()


def _is_fractional(array: ArrowArray) -> bool:
    return bool(pa.types.is_floating(array.type) or pa.types.is_decimal(array.type))


def format_cells(array: ArrowArray, decimal_mark: str) -> ArrowArray:
    """Return an array of any type as strings. Nulls stay null."""
    if pa.types.is_dictionary(array.type):
        array = array.cast(array.type.value_type)
    try:
        # A cast of a UUID would give its raw bytes.
        cells = None if isinstance(array.type, pa.UuidType) else array.cast(pa.string())
    except pa.ArrowException:
        cells = None
    if cells is None:
        values = array.to_pylist()
        return pa.array([None if value is None else str(value) for value in values], pa.string())
    if decimal_mark != "." and _is_fractional(array):
        return pc.replace_substring(cells, ".", decimal_mark)
    return cells


class TextWriter:
    """Writes tables with the same columns. `escaped_count` counts the cells given an apostrophe."""

    def __init__(self, stream: IO[bytes], options: TextOptions) -> None:
        self._stream, self._options = stream, options
        self._encoder = codecs.getincrementalencoder(options.encoding)()
        self._needs_header = options.has_header
        self._quoted_pattern = f'["\\r\\n{re.escape(options.separator)}]'
        self.escaped_count = 0

    def write_table(self, table: ArrowTable) -> None:
        if self._needs_header:
            self._needs_header = False
            self._write_lines([pa.array([name]) for name in table.column_names])
        row_count = max(table.num_rows * _MAX_BATCH_BYTES // max(table.nbytes, _MAX_BATCH_BYTES), 1)
        for batch in table.to_batches(row_count):
            if batch.num_rows:
                self._write_lines(batch.columns)

    def close(self) -> None:
        self._stream.write(self._encoder.encode("", final=True))

    def _encode_cells(self, array: ArrowArray, index: int, is_only_column: bool) -> ArrowArray:
        options = self._options
        cells = format_cells(array, options.decimal_mark).fill_null("")
        is_number = pa.types.is_integer(array.type) or _is_fractional(array)
        if is_number and not is_only_column and options.separator != options.decimal_mark:
            return cells
        if options.escapes_formulas and not is_number:
            cells = self._escape_formulas(cells)
        is_quoted = pc.match_substring_regex(cells, self._quoted_pattern)
        if index not in options.bare_literal_indices and not is_number:
            is_quoted = pc.or_(is_quoted, pc.is_in(cells, pa.array(MISSING_LITERALS - {""})))
        if is_only_column or options.separator == " ":  # an empty cell would be skipped
            is_quoted = pc.or_(is_quoted, pc.equal(cells, ""))
        if not pc.any(is_quoted).as_py():
            return cells
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(cells, '"', '""'), '"', "")
        return pc.if_else(is_quoted, quoted, cells)

    def _escape_formulas(self, cells: ArrowArray) -> ArrowArray:
        is_formula = pc.match_substring_regex(cells, FORMULA_PATTERN)
        if not pc.any(is_formula).as_py():
            return cells
        is_formula = pc.and_not(is_formula, pc.match_substring_regex(cells, SIGNED_NUMBER_PATTERN))
        self.escaped_count += pc.sum(is_formula).as_py()
        return pc.if_else(is_formula, pc.binary_join_element_wise("'", cells, ""), cells)

    def _write_lines(self, columns: list[ArrowArray]) -> None:
        cells = [self._encode_cells(array, i, len(columns) == 1) for i, array in enumerate(columns)]
        lines = pc.binary_join_element_wise(*cells, self._options.separator)
        text = pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_py()
        try:
            self._stream.write(self._encoder.encode(text + "\n"))
        except UnicodeEncodeError as error:
            raise DataError(
                f"cannot write {error.object[error.start : error.end]!r} in the input's encoding "
                f"{self._options.encoding}; write Parquet or .xlsx"
            ) from None
