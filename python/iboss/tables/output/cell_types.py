"""Gives a column of text cells the numeric type that preserves all of them, if there is one."""

import pyarrow as pa
import pyarrow.compute as pc

from iboss.tables.arrow import ArrowArray, ArrowType
from iboss.tables.columns import MISSING_LITERALS

_INTEGER = r"-?(0|[1-9]\d*)"
# An exponent needs a sign or a decimal point, since 38E2 is a code. A float holds 15 digits.
_FLOAT_PATTERN = (
    rf"(?i)^(-?(0|[1-9]\d{{0,14}})(e[-+]\d{{1,3}})?|({_INTEGER}\.\d*|-?\.\d+)(e[-+]?\d{{1,3}})?"
    r"|-?inf(inity)?)$"
)


def _replace_missing_cells(cells: ArrowArray) -> ArrowArray:
    cells = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.is_in(cells, pa.array(MISSING_LITERALS)), None, cells)


def _match_all(cells: ArrowArray, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(cells, pattern), min_count=0).as_py())


def _are_integers(cells: ArrowArray) -> bool:
    try:
        cells.cast(pa.int64())
    except pa.ArrowInvalid:
        return False
    return _match_all(cells, f"^{_INTEGER}$")


class CellTypeInference:
    """Accumulates the cells of one column, with a decimal point, over any number of batches."""

    def __init__(self) -> None:
        self._is_empty = self._is_boolean = self._is_integer = self._is_float = True
        self._has_trailing_zeros = False
        self._decimal_counts: set[int] = set()

    def add(self, cells: ArrowArray) -> None:
        cells = _replace_missing_cells(cells).drop_null()
        self._is_empty &= len(cells) == 0
        self._is_boolean = self._is_boolean and _match_all(cells, "(?i)^(true|false)$")
        self._is_integer = self._is_integer and _are_integers(cells)
        self._is_float = self._is_float and _match_all(cells, _FLOAT_PATTERN)
        if self._is_float:
            matches = pc.extract_regex(cells, r"\.(?P<decimals>\d+)$").drop_null()
            decimals = pc.struct_field(matches, "decimals")
            self._decimal_counts.update(pc.binary_length(decimals).unique().to_pylist())
            self._has_trailing_zeros |= not _match_all(decimals, r"^0$|[1-9]$")

    def get_type(self) -> ArrowType:
        if self._is_empty:
            return pa.float64()
        if self._is_boolean:
            return pa.bool_()
        if self._is_integer:
            return pa.int64()
        # Trailing zeros are padding if all cells have as many decimals. 1.10 beside 1.1 is a code.
        has_codes = self._has_trailing_zeros and len(self._decimal_counts) > 1
        return pa.float64() if self._is_float and not has_codes else pa.string()


def cast_cells(cells: ArrowArray, dtype: ArrowType) -> ArrowArray:
    """Cast to a type from `CellTypeInference`. Among strings, only an empty cell is missing."""
    if dtype == pa.string():
        return pc.if_else(pc.equal(cells, ""), None, cells)
    return _replace_missing_cells(cells).cast(dtype)


def convert_cells(cells: ArrowArray) -> ArrowArray:
    """Return a whole column in its inferred type."""
    inference = CellTypeInference()
    inference.add(cells)
    return cast_cells(cells, inference.get_type())
