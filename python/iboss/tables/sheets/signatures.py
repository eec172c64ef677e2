"""Compares cells in ways that survive a spreadsheet's rounding and reformatting.

A signature is one byte for a cell. That of a number is its quantile in the column, since rounding
preserves order. That of text is a hash, unless a spreadsheet could convert the text.
"""

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iboss.base.types import BoolArray, FloatArray
from iboss.tables.columns import MISSING_LITERALS, Column, NumericColumns
from iboss.tables.escaping import is_formula

type Signatures = NDArray[np.uint8]

BLANK_SIGNATURE = 0
_UNCHECKED_SIGNATURE = 255
_SIGNATURE_COUNT = 254
_MONTH = r"(jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*+"
# Text that a spreadsheet may convert to a number, a date, a time or a boolean.
_CONVERTIBLE_PATTERN = re.compile(
    rf"(?=.*\d)([\W\d_]|{_MONTH}|[ap]m|utc|gmt|[etz])*+|true|false|[-+]?inf(inity)?", re.IGNORECASE
)
# Other characters depend on the encoding in which the sheet is saved.
_IGNORED_PATTERN = re.compile(r"[^0-9A-Za-z]+")
_ORDER_TOLERANCE = 1e-14  # parsers differ in the last digit
_RELATIVE_TOLERANCE = 1e-6
_MAX_ROUNDED_DIGITS = 6
_MIN_SCIENTIFIC_DIGITS = 3


class Cells(NamedTuple):
    """One column of k cells. A cell is a number, text, or blank if it is neither."""

    numbers: FloatArray  # NaN where there is no number
    texts: NDArray[np.object_]  # None where there is no text

    @property
    def is_blank(self) -> BoolArray:
        return np.isnan(self.numbers) & ~self.texts.astype(bool)

    def select_rows(self, offsets: NDArray[np.integer]) -> Cells:
        return Cells(self.numbers[offsets], self.texts[offsets])

    def format_cell(self, offset: int | np.integer) -> str:
        if self.texts[offset]:
            return repr(self.texts[offset])
        return "blank" if np.isnan(self.numbers[offset]) else f"{self.numbers[offset]:.15g}"


def make_cells(labels: Sequence[object]) -> Cells:
    """Return the cells of numbers, strings and None."""
    numbers = [np.nan if isinstance(label, str) else label for label in labels]
    texts = [
        label if isinstance(label, str) and label not in MISSING_LITERALS else None
        for label in labels
    ]
    return Cells(np.array(numbers, np.float64), np.array(texts, object))


def convert_to_cells(column: Column) -> Cells:
    if isinstance(column, NumericColumns):
        return Cells(column.to_floats(), np.full(column.row_count, None))
    return make_cells([*column.labels, None]).select_rows(column.codes)


def _hash_text(text: str) -> int:
    return 1 + zlib.crc32(_IGNORED_PATTERN.sub("", text).lower().encode()) % _SIGNATURE_COUNT


def _rank_numbers(numbers: FloatArray) -> NDArray[np.int64]:
    """Return a quantile from 1 to 254 for each of the distinct values, none of which is NaN."""
    distinct, ranks = np.unique(numbers, return_inverse=True)
    return 1 + ranks * _SIGNATURE_COUNT // max(len(distinct), 1)


def compute_signatures(cells: Cells, is_numeric: bool) -> Signatures:
    signatures = np.where(cells.is_blank, BLANK_SIGNATURE, _UNCHECKED_SIGNATURE).astype(np.uint8)
    if is_numeric:
        is_finite = np.isfinite(cells.numbers)
        signatures[is_finite] = _rank_numbers(cells.numbers[is_finite])
        return signatures
    for offset, text in enumerate(cells.texts):
        if text and not (_CONVERTIBLE_PATTERN.fullmatch(text) or is_formula(text)):
            signatures[offset] = _hash_text(text)
    return signatures


def find_mismatch(signatures: Signatures, cells: Cells, is_numeric: bool) -> int | None:
    """Return the offset of a cell that contradicts its signature, if any. Blank cells never do."""
    is_checked = (signatures != BLANK_SIGNATURE) & (signatures != _UNCHECKED_SIGNATURE)
    if not is_numeric:
        for offset in np.flatnonzero(is_checked & ~cells.is_blank):
            if _hash_text(cells.texts[offset] or "") != signatures[offset]:
                return int(offset)
        return None
    offsets = np.flatnonzero(is_checked & np.isfinite(cells.numbers))
    numbers, quantiles = cells.numbers[offsets], signatures[offsets].astype(np.int64)
    maxima = np.full(_SIGNATURE_COUNT + 1, -np.inf)
    np.maximum.at(maxima, quantiles, numbers)
    lower_bounds = np.maximum.accumulate(maxima)[quantiles - 1]
    if np.all(numbers + _ORDER_TOLERANCE * np.abs(numbers) >= lower_bounds):
        return None
    # A misplaced value puts many others out of order, and has itself moved furthest.
    ordered_quantiles = np.sort(quantiles)
    first, last = (np.searchsorted(np.sort(numbers), numbers, side) for side in ("left", "right"))
    distances = np.maximum(
        ordered_quantiles[first] - quantiles, quantiles - ordered_quantiles[last - 1]
    )
    return int(offsets[np.argmax(distances)])


def is_rounded_from(shown: FloatArray, exact: FloatArray) -> BoolArray:
    """Return where `shown` is `exact` rounded to some number of digits, or either is not finite."""
    with np.errstate(all="ignore"):
        errors, exponents = np.abs(shown - exact), np.floor(np.log10(np.abs(shown)))
        is_rounded: BoolArray = ~np.isfinite(errors) | (errors <= _RELATIVE_TOLERANCE * abs(exact))
        is_rounded |= (shown == 0) & (errors <= 0.5)
        for digit_count in range(1, _MAX_ROUNDED_DIGITS + 1):
            units = 10.0 ** (exponents - digit_count + 1)
            is_multiple = np.abs(shown / units - np.round(shown / units)) < 1e-8
            is_displayable = (units <= 1) | (digit_count >= _MIN_SCIENTIFIC_DIGITS)
            is_rounded |= is_multiple & is_displayable & (errors <= 0.5001 * units)
    return is_rounded
