"""Writes Arrow tables to one worksheet."""

import datetime
import decimal
import io
import math
from typing import IO

import xlsxwriter

from iboss.base.errors import DataError, TooLargeError
from iboss.tables.arrow import ArrowTable
from iboss.tables.csv.writer import format_cells

_MAX_ROW_COUNT = 1_048_575  # below the header
_MAX_COLUMN_COUNT = 16_384
_MAX_TEXT_LENGTH = 32_767
_MAX_EXACT_INTEGER = 10**15  # Excel keeps 15 digits
_MIN_YEAR = 1901  # Excel has no dates before 1900, and a day too many in that year
_COLUMN_WIDTH = 18
_DATE_FORMATS = {datetime.date: "yyyy-mm-dd", datetime.datetime: "yyyy-mm-dd hh:mm:ss"}


def check_worksheet_size(row_count: int, column_count: int) -> None:
    if row_count > _MAX_ROW_COUNT or column_count > _MAX_COLUMN_COUNT:
        raise TooLargeError(
            f"an .xlsx worksheet holds at most {_MAX_ROW_COUNT:,} rows and {_MAX_COLUMN_COUNT:,} "
            f"columns, got {row_count:,} and {column_count:,}; write CSV or Parquet"
        )


class XlsxWriter:
    """Writes tables with the same columns. A value that Excel cannot hold exactly becomes text."""

    escaped_count = 0  # a text cell is never evaluated

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self._content = stream, io.BytesIO()
        self._workbook = xlsxwriter.Workbook(self._content, {"constant_memory": True})
        self._worksheet = self._workbook.add_worksheet()
        self._date_formats = {
            date_type: self._workbook.add_format({"num_format": pattern})
            for date_type, pattern in _DATE_FORMATS.items()
        }
        self._names: list[str] = []
        self._row_count = 0

    def write_table(self, table: ArrowTable) -> None:
        check_worksheet_size(self._row_count + table.num_rows, table.num_columns)
        if not self._names:
            self._names = table.column_names
            self._worksheet.set_column(0, table.num_columns - 1, _COLUMN_WIDTH)
            self._worksheet.freeze_panes(1, 0)
            for column, name in enumerate(self._names):
                self._write_cell(0, column, name, name)
        for batch in table.to_batches(4096):
            columns = [
                zip(array.to_pylist(), format_cells(array, ".").to_pylist(), strict=True)
                for array in batch.columns
            ]
            for cells in zip(*columns, strict=True):
                self._row_count += 1
                for column, (value, text) in enumerate(cells):
                    self._write_cell(self._row_count, column, value, text)

    def _write_cell(self, row: int, column: int, value: object, text: str) -> None:
        worksheet = self._worksheet
        match value:
            case None | "":
                pass
            case bool():
                worksheet.write_boolean(row, column, value)
            case float() if math.isnan(value):
                pass
            case float() if math.isfinite(value):
                worksheet.write_number(row, column, float(text))  # a float32 keeps its digits
            case int() | decimal.Decimal() if abs(float(value)) < _MAX_EXACT_INTEGER:
                worksheet.write_number(row, column, float(value))
            case datetime.date() if value.year >= _MIN_YEAR and not getattr(value, "tzinfo", None):
                date_type = datetime.datetime if hasattr(value, "hour") else datetime.date
                worksheet.write_datetime(row, column, value, self._date_formats[date_type])
            case _ if len(text) > _MAX_TEXT_LENGTH:
                raise DataError(
                    f"row {row} of column {self._names[column]!r} has {len(text):,} characters, "
                    f"and an .xlsx cell holds {_MAX_TEXT_LENGTH:,}; write CSV or Parquet"
                )
            case _:
                worksheet.write_string(row, column, text)

    def close(self) -> None:
        # A sort from the filter buttons moves whole rows.
        self._worksheet.autofilter(0, 0, self._row_count, max(len(self._names) - 1, 0))
        self._workbook.close()
        self._stream.write(self._content.getbuffer())
