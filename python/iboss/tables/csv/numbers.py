"""Parses formatted numbers, with either decimal mark and with thousands separators."""

import re
from collections.abc import Iterable
from pathlib import Path

from iboss.base.errors import DataError
from iboss.tables.files.options import format_option_name

_GROUP_MARKS = {".": ",", ",": "."}  # by decimal mark
# Groups of three digits, or groups of two and a last group of three (Indian numbering).
_GROUPED_PATTERNS = {
    decimal: re.compile(
        rf"[-+]?[1-9]\d{{0,2}}([{group}\s'])(\d{{3}}\1|\d\d\1)*\d{{3}}([{decimal}]\d*)?"
    )
    for decimal, group in _GROUP_MARKS.items()
}


def parse_number(text: str, decimal: str) -> float:
    """Parse `text` with the decimal mark `decimal`, or raise `ValueError`."""
    text = text.replace("\u2212", "-")
    if grouped := _GROUPED_PATTERNS[decimal].fullmatch(text):
        text = text.replace(grouped[1], "")
    if _GROUP_MARKS[decimal] in text or "_" in text:
        raise ValueError(text)
    return float(text.replace(decimal, "."))


def _parse_with_each_mark(text: str) -> dict[str, float]:
    """Return the value of `text` under each decimal mark with which it is valid."""
    values = {}
    for decimal in _GROUP_MARKS:
        try:
            values[decimal] = parse_number(text, decimal)
        except ValueError:
            continue
    return values


def parse_numeric_na_values(na_values: Iterable[str], decimal: str) -> list[float]:
    """Return the numbers among `na_values`, with the mark `decimal` wherever it is valid."""
    parsed = filter(None, map(_parse_with_each_mark, na_values))
    return [values.get(decimal, max(values.values())) for values in parsed]


def detect_decimal_mark(cells: Iterable[str], separator: str, path: Path) -> str | None:
    """Return the mark that most unambiguous `cells` require, or None if no number has a mark."""
    cell_counts, ambiguous_cells = dict.fromkeys(_GROUP_MARKS, 0), []
    for cell in cells:
        if "." in cell or "," in cell:
            valid_marks = list(_parse_with_each_mark(cell))
            if len(valid_marks) == 1:
                cell_counts[valid_marks[0]] += 1
            elif valid_marks:
                ambiguous_cells.append(cell)
    if any(cell_counts.values()):
        return max(cell_counts, key=cell_counts.__getitem__)
    # A point is taken as the decimal mark, except in semicolon-separated files.
    if unresolved := [cell for cell in ambiguous_cells if "," in cell or separator == ";"]:
        raise DataError(
            f"{str(path)!r} has numbers such as {unresolved[0]!r}, where the mark may be a decimal "
            "mark or a thousands separator; set the decimal mark with "
            + format_option_name("decimal")
        )
    return "." if ambiguous_cells else None
