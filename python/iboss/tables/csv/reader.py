"""The reader for CSV and TSV files.

On the fast path pyarrow converts the numbers. A block with a cell that it cannot convert is parsed
as strings and converted here, which accepts more formats and locates an invalid cell.
"""

import contextlib
import functools
import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
lazy import pyarrow.compute as pc

from iboss.base.types import IndexArray
from iboss.tables.arrow import (
    ArrowArray,
    ArrowBatch,
    ArrowTable,
    gather_rows,
)
from iboss.tables.column_types import (
    BOOLEAN_LITERALS,
    HEAD_ROW_COUNT,
    ColumnDescription,
    ColumnType,
    StorageType,
    infer_column_type,
)
from iboss.tables.columns import (
    NON_NUMERIC_SUGGESTION,
    CategoricalColumn,
    Column,
    Label,
    NumericColumns,
    parse_labels,
    to_label,
)
from iboss.tables.csv.blocks import Block
from iboss.tables.csv.cells import parse_cells
from iboss.tables.csv.numbers import detect_decimal_mark, parse_number, parse_numeric_na_values
from iboss.tables.csv.parser import CsvParser
from iboss.tables.files.options import Files, format_option_name
from iboss.tables.files.reader import FileReader, translate_read_errors
from iboss.tables.reader import ColumnBatch, ColumnRequest, RowConverter

_DICTIONARY_TYPE = pa.dictionary(pa.int32(), pa.string())
_INDEX_NAME_PATTERN = re.compile(r"Unnamed: \d+(\.\d+)*")
_INTEGER_PATTERN = re.compile(r"-?\d+")
_INVALID_CELL_SUGGESTION = (
    f"if it denotes a missing value, list it in {format_option_name('na_values')}; "
    f"see also --decimal; otherwise {NON_NUMERIC_SUGGESTION}"
)


def _make_column_names(header_cells: Sequence[str]) -> tuple[str, ...]:
    """Name each empty header cell as pandas does."""
    names, given_names = list(header_cells), set(header_cells)
    for index in range(len(names)):
        names[index] = names[index] or f"Unnamed: {index}"
        while not header_cells[index] and names[index] in given_names:
            names[index] += ".1"
    return tuple(names)


class CsvReader(FileReader):
    """`decimal_mark` is None until an option or a cell has determined it."""

    def __init__(
        self, path: Path, options: Files, thread_count: int = 1, parser: CsvParser | None = None
    ) -> None:
        super().__init__(path, options)
        self._parser = parser or CsvParser(path, options, thread_count)
        self.dialect, self._missing_literals = self._parser.dialect, self._parser.missing_literals
        self.column_names = _make_column_names(self.dialect.header_cells)
        self.has_column_names = self.dialect.has_header
        self.row_count = 0 if self._parser.is_empty else None
        self.decimal_mark = options.decimal
        self._can_read_ahead = parser is None  # a stream's parser may have only one pass
        self._late_cells: dict[int, list[str]] = {}

    def _get_head_cells(self, index: int) -> list[str]:
        """Return the non-missing cells in the first rows of a column."""
        missing_literals = self._missing_literals
        return [row[index] for row in self.dialect.head_rows if row[index] not in missing_literals]

    def _read_late_cells(self, index: int) -> list[str]:
        """Return the first non-missing cells of a column that is blank in the first rows.

        The other blank columns are parsed too, so that empty columns share one pass.
        """
        if index in self._late_cells:
            return self._late_cells[index]
        cells: dict[int, list[str]] = {
            each: []
            for each in range(len(self.column_names))
            if each not in self._late_cells and not self._get_head_cells(each)
        }
        parse_block = functools.partial(
            self._parser.parse_block, column_types=dict.fromkeys(cells, pa.string())
        )
        with translate_read_errors(self.path):
            for _, batch, _ in self._iter_record_batches(parse_block):
                for found, array in zip(cells.values(), batch.columns, strict=True):
                    if len(found) < HEAD_ROW_COUNT:
                        stripped = map(str.strip, array.drop_null().to_pylist())
                        found += (cell for cell in stripped if cell not in self._missing_literals)
                if len(cells[index]) >= HEAD_ROW_COUNT:
                    cells = {j: found for j, found in cells.items() if len(found) >= HEAD_ROW_COUNT}
                    break
        self._late_cells |= {each: found[:HEAD_ROW_COUNT] for each, found in cells.items()}
        return self._late_cells[index]

    def describe_column(self, index: int) -> ColumnDescription:
        is_index = bool(_INDEX_NAME_PATTERN.fullmatch(self.column_names[index]))
        cells = self._get_head_cells(index)
        if not cells and self._can_read_ahead:
            cells = self._read_late_cells(index)
        return ColumnDescription(StorageType.untyped, cells, is_index)

    def _is_numeric(self, index: int) -> bool:
        """The text files of a set must agree, or the cell 10 would have two labels."""
        description = self.shared_descriptions.get(self.column_names[index])
        if description is None or description.storage_type is not StorageType.untyped:
            description = self.describe_column(index)
        return infer_column_type(description) is ColumnType.numeric

    def _starts_with_boolean(self, index: int) -> bool:
        cells = self._get_head_cells(index)
        return bool(cells) and cells[0].lower() in BOOLEAN_LITERALS

    def _parse_cell(self, text: str) -> float:
        if text.lower() in BOOLEAN_LITERALS:
            return BOOLEAN_LITERALS[text.lower()]
        if text in self._missing_literals:
            return math.nan
        value = parse_number(text, self.decimal_mark or ".")
        return math.nan if value in self._get_na_numbers() else value

    def _get_na_numbers(self) -> list[float]:
        return parse_numeric_na_values(self.options.na_values, self.decimal_mark or ".")

    def _parse_column(self, name: str, column: CategoricalColumn, first_row: int) -> NumericColumns:
        return parse_labels(
            column,
            lambda row: self.format_location(first_row + row, f"column {name!r}"),
            self._parse_cell,
            _INVALID_CELL_SUGGESTION,
        )

    def _update_decimal_mark(self, cells: Iterable[str]) -> None:
        if self.decimal_mark is None:
            self.decimal_mark = detect_decimal_mark(cells, self.dialect.separator, self.path)

    def _iter_record_batches(
        self, parse_block: Callable[[Block], ArrowBatch]
    ) -> Iterator[tuple[int, ArrowBatch, float]]:
        row_count = 0
        if self.row_count != 0:
            for first_row, batch, fraction_read in self._parser.iter_record_batches(parse_block):
                yield first_row, batch, fraction_read
                row_count += batch.num_rows
        self.row_count = row_count

    def count_rows(self) -> int:
        if self.row_count is None:
            parse_block = functools.partial(self._parser.parse_block, column_types={0: pa.binary()})
            for _ in self._iter_record_batches(parse_block):
                pass
        return super().count_rows()

    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        return (batch for batch, _ in self._decode_batches(requests, has_cells=False))

    def iter_batches_with_rows(
        self, requests: Sequence[ColumnRequest], convert_rows: RowConverter
    ) -> Iterator[tuple[ColumnBatch, ArrowTable]]:
        """The rows that `convert_rows` receives are those of `parse_cells`."""
        for batch, cells in self._decode_batches(requests, has_cells=True):
            yield batch, convert_rows(self, pa.Table.from_batches([cells]))

    def _decode_batches(
        self, requests: Sequence[ColumnRequest], *, has_cells: bool
    ) -> Iterator[tuple[ColumnBatch, ArrowBatch]]:
        indices = self._index_requests(requests)
        categorical = {indices[name] for name, as_categorical in requests if as_categorical}
        # A numeric column that is requested as a factor is in both sets.
        numeric = {
            index
            for index in indices.values()
            if index not in categorical or self._is_numeric(index)
        }
        self._update_decimal_mark(cell for index in numeric for cell in self._get_head_cells(index))
        fast_types = {
            index: _DICTIONARY_TYPE
            if index in categorical or self._starts_with_boolean(index)
            else pa.float64()
            for index in indices.values()
        }
        string_types = {
            index: pa.string() if dtype == pa.float64() else dtype
            for index, dtype in fast_types.items()
        }

        def parse_block(block: Block) -> ArrowBatch:
            try:
                return self._parser.parse_block(block, fast_types, self.decimal_mark)
            except pa.ArrowInvalid:
                return self._parser.parse_block(block, string_types)

        def parse_with_cells(block: Block) -> ArrowBatch:
            cells = parse_cells(self._parser, block)
            if not indices:
                return cells
            parsed = parse_block(block)
            schema = pa.schema([*parsed.schema, *cells.schema])
            return pa.record_batch([*parsed.columns, *cells.columns], schema)

        parse = parse_with_cells if has_cells else parse_block
        for first_row, batch, fraction_read in self._iter_record_batches(parse):
            cells = batch.select(range(len(indices), batch.num_columns))
            batch = batch.select(range(len(indices)))
            arrays = dict(zip(indices, map(self._try_cast_to_float, batch.columns), strict=True))
            self._update_decimal_mark(
                cell.strip()
                for name, array in arrays.items()
                if indices[name] in numeric and array.type != pa.float64()
                for cell in array.dictionary.to_pylist()
            )
            stored = {
                name: self._convert_array(array, indices[name] in numeric)
                for name, array in arrays.items()
            }
            columns = self._convert_columns(requests, stored, first_row)
            yield ColumnBatch(first_row, batch.num_rows, columns, fraction_read), cells

    def _convert_array(self, array: ArrowArray, is_numeric: bool) -> Column:
        """Convert an array of float64, or of dictionary-encoded cells."""
        if array.type != pa.float64():
            labels = [self._parse_label(cell, is_numeric) for cell in array.dictionary.to_pylist()]
            codes = array.indices.fill_null(-1) if array.null_count else array.indices
            return CategoricalColumn(codes.to_numpy(), labels)
        values = array.to_numpy(zero_copy_only=False)
        if na_numbers := self._get_na_numbers():
            values = np.where(np.isin(values, na_numbers), np.nan, values)
        return NumericColumns(values)

    def _try_cast_to_float(self, strings: ArrowArray) -> ArrowArray:
        """Cast strings in bulk if every cell allows it, and otherwise dictionary-encode them."""
        if strings.type != pa.string():
            return strings
        if self.decimal_mark is None:
            return strings.dictionary_encode()
        cells = pc.utf8_trim_whitespace(strings)
        cells = pc.if_else(pc.is_in(cells, pa.array(self._missing_literals)), None, cells)
        if self.decimal_mark == ",":  # a point groups thousands, and must make the cast fail
            cells = pc.replace_substring(pc.replace_substring(cells, ".", "?"), ",", ".")
        try:
            return cells.cast(pa.float64())
        except pa.ArrowInvalid:
            return strings.dictionary_encode()

    def _is_missing_text(self, cell: str) -> bool:
        """The parser has made bare missing literals null, so a literal here is quoted or padded."""
        text = cell.strip()
        if text != cell or not text:
            return text in self._missing_literals
        return text in self.options.na_values

    def _parse_label(self, cell: str, is_numeric: bool) -> Label | None:
        """Return the value that a typed format would store for `cell`."""
        if is_numeric and len(cell) > 15 and _INTEGER_PATTERN.fullmatch(cell.strip()):
            return int(cell)  # a float64 would merge codes above 2**53
        if is_numeric:
            with contextlib.suppress(ValueError):
                return to_label(self._parse_cell(cell.strip()))
        return None if self._is_missing_text(cell) else to_label(cell)

    def take_raw_rows(self, rows: IndexArray, *, has_nulls: bool = False) -> ArrowTable:
        """Return the sorted `rows` with every cell as its unmodified string.

        With `has_nulls`, a missing literal that is not quoted is null.
        """
        string_types = dict.fromkeys(range(len(self.column_names)), pa.string())
        batches = self._iter_record_batches(
            lambda block: self._parser.parse_block(block, string_types, has_nulls=has_nulls)
        )
        table = gather_rows(((first_row, batch) for first_row, batch, _ in batches), rows)
        return table.rename_columns(self.column_names) if table.num_columns else table

    def take_rows(self, rows: IndexArray) -> ArrowTable:
        table = self.take_raw_rows(rows, has_nulls=True)
        columns = [self._cast_cells(index, column) for index, column in enumerate(table.columns)]
        return pa.table(columns, table.column_names)

    def _cast_cells(self, index: int, strings: ArrowArray) -> ArrowArray:
        """Cast a numeric column to bool, int64 or float64 if possible. Missing cells are null."""
        raw_cells = [
            None if cell is None or self._is_missing_text(cell) else cell
            for cell in strings.to_pylist()
        ]
        if self._is_numeric(index):
            stripped = (cell and cell.strip() for cell in raw_cells)
            cells = [None if cell in self._missing_literals else cell for cell in stripped]
            present = [cell for cell in cells if cell is not None]
            if present and all(cell.lower() in BOOLEAN_LITERALS for cell in present):
                return pa.array([cell and cell.lower() == "true" for cell in cells], pa.bool_())
            known_cells = self._get_head_cells(index) + present
            with contextlib.suppress(ValueError, OverflowError):
                if all(map(_INTEGER_PATTERN.fullmatch, known_cells)):
                    integers = [cell and int(cell) for cell in cells]
                    na_numbers = self._get_na_numbers()
                    return pa.array([None if n in na_numbers else n for n in integers], pa.int64())
                self._update_decimal_mark(known_cells)
                values = [self._parse_cell(cell or "") for cell in cells]
                return pa.array(np.array(values, np.float64), from_pandas=True)
        return pa.array(raw_cells, pa.string())
