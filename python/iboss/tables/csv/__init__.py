"""Delimited text: dialect detection, decoding, number parsing and writing. Needs pyarrow."""

from iboss.tables.csv.dialect import CsvDialect
from iboss.tables.csv.reader import CsvReader

__all__ = ["CsvDialect", "CsvReader"]
