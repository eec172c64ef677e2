"""Formatting of results as text and as JSON values."""

import re
import textwrap
from collections.abc import Iterable, Sequence

import numpy as np

from iboss.base.types import FloatArray, JsonValue


def format_table(rows: Sequence[Sequence[str]]) -> str:
    """Align the first column to the left and the others to the right."""
    # A name from the data must not break the line, or send codes to the terminal.
    rows = [[cell if cell.isprintable() else repr(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:], strict=True)]
        ).rstrip()
        for row in rows
    )


def get_factor_name(term_name: str) -> str:
    """Remove the levels from a term's name, so that "zone[T.west]:km" gives "zone:km"."""
    return re.sub(r"(?<=.)\[.*?\](?=:|$)", "", term_name)


def format_paragraphs(notes: Iterable[str]) -> str:
    return "\n".join(textwrap.fill(note, 88) for note in notes)


def to_json_numbers(values: FloatArray | float) -> JsonValue:
    """Return numbers that JSON can hold, with None for those that are not finite."""
    numbers: JsonValue = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return numbers
