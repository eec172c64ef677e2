"""The two in-memory representations of a column, numeric and categorical, and their conversions."""

import contextlib
import datetime
import decimal
import math
import numbers
import reprlib
import unicodedata
from collections.abc import Callable, Sequence
from types import EllipsisType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iboss import _core
from iboss.base.errors import ArgumentTypeError, DataError
from iboss.base.types import BoolArray, FloatArray, IndexArray
from iboss.tables.temporal import format_temporal, normalize_temporal_text

type Label = str | float
type Column = NumericColumns | CategoricalColumn
type RowIndex = slice | IndexArray | BoolArray

NUMERIC_DTYPE_KINDS = "fiub"
TEMPORAL_DTYPE_KINDS = "Mm"
MISSING_LITERALS = frozenset(
    {"", "NA", "N/A", "n/a", "na", "#N/A", "<NA>", "\\N"}
    | {"NaN", "nan", "NAN", "-nan", "null", "NULL", "Null"}
)
NON_NUMERIC_SUGGESTION = (
    "wrap the column in C() in a formula to make it a factor, or exclude it with columns"
)

# Non-negative integers up to this value are always their own codes, which avoids hashing.
_MIN_IDENTITY_LIMIT = 1023
_MISSING_TYPE_NAMES = ("NoneType", "NAType", "NaTType")  # by name, since pandas is optional


class NumericColumns(NamedTuple):
    """`values` of shape (n,) or (n, p), which the core reads in place, and a `mask` of that shape.

    A value is missing if it is NaN or its mask entry is true. Inside this package, `values` may
    have any dtype until `check_numeric` or `encode_categorical` has converted it.
    """

    values: NDArray[np.generic]
    mask: BoolArray | None = None

    @property
    def row_count(self) -> int:
        return len(self.values)

    def select_rows(self, index: RowIndex) -> NumericColumns:
        return NumericColumns(self.values[index], None if self.mask is None else self.mask[index])

    def select_column(self, column_index: int) -> NumericColumns:
        """Return a view of shape (n,) of one column of an (n, p) block."""
        index: tuple[EllipsisType, int] = (..., column_index)
        return NumericColumns(self.values[index], None if self.mask is None else self.mask[index])

    def find_missing(self) -> BoolArray:
        """Return the mask of missing values, in the shape of `values`."""
        if self.values.dtype.kind != "f":
            return np.zeros(self.values.shape, bool) if self.mask is None else self.mask
        is_nan: BoolArray = self.values != self.values
        return is_nan if self.mask is None else is_nan | self.mask

    def to_floats(self) -> FloatArray:
        """Return the values as float64, with NaN where they are masked."""
        values = self.values.astype(np.float64, copy=False)
        return values if self.mask is None else np.where(self.mask, np.nan, values)


class CategoricalColumn(NamedTuple):
    """`codes` of shape (n,) index `labels`. A value is missing if its code is -1 or label None."""

    codes: NDArray[np.integer]
    labels: Sequence[Label | None]

    @property
    def row_count(self) -> int:
        return len(self.codes)

    def select_rows(self, index: RowIndex) -> CategoricalColumn:
        return CategoricalColumn(self.codes[index], self.labels)

    def find_missing(self) -> BoolArray:
        return self.map_labels([label is None for label in self.labels], True, np.bool_)

    def map_labels[Scalar: np.generic](
        self, entries: Sequence[object], missing: object, dtype: type[Scalar]
    ) -> NDArray[Scalar]:
        """Return `entries[code]` for each row, or `missing` where the code is -1; shape (n,)."""
        mapped: NDArray[Scalar] = np.array([*entries, missing], dtype).take(self.codes)
        return mapped


def to_label(value: object) -> Label | None:
    """Return the canonical form of a value from any library or file, or None if it is missing."""
    if type(value) is int:
        return value
    if isinstance(value, str):
        return normalize_temporal_text(unicodedata.normalize("NFC", str(value).strip())) or None
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    if isinstance(value, (np.datetime64, np.timedelta64)):
        return to_label(value.astype(f"{value.dtype.kind}8[us]").item())
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, decimal.Decimal) and value.is_finite() and value == int(value):
        return int(value)
    if isinstance(value, (numbers.Real, decimal.Decimal)):
        number = float(value)
        return None if math.isnan(number) else int(number) if number.is_integer() else number
    if type(value).__name__ in _MISSING_TYPE_NAMES:
        return None
    if isinstance(value, (datetime.date, datetime.timedelta)):
        return format_temporal(value)
    is_bytes = isinstance(value, bytes)
    return to_label(str(value, errors="backslashreplace") if is_bytes else str(value))  # type: ignore[call-overload]


def encode_categorical(column: NumericColumns) -> CategoricalColumn:
    """Encode values of shape (n,) and any dtype as codes and labels."""
    values, mask = column
    codes: NDArray[np.integer]
    if values.dtype.kind in TEMPORAL_DTYPE_KINDS:
        values = values.astype(f"{values.dtype.kind}8[us]", copy=False)
    labels: list[Label | None]
    if _are_identity_codes(values):
        codes, labels = values.astype(np.int16), list(range(int(values.max()) + 1))
    elif values.dtype.kind in "OT":
        values = values.astype(object, copy=False)
        codes, first_rows = _core.factorize_values(values)
        label_codes: dict[Label | None, int] = {}
        merged = [label_codes.setdefault(to_label(x), len(label_codes)) for x in values[first_rows]]
        codes = codes if len(label_codes) == len(merged) else np.take(merged, codes)
        labels = list(label_codes)
    else:
        codes, first_rows = _core.factorize_values(values)
        distinct = values[first_rows]
        if values.dtype.kind == "f" and values.itemsize < 8:
            # The shortest decimal form, so that a float32 0.1 has the label of a float64 0.1.
            distinct = np.array([float(str(value)) for value in distinct])
        labels = list(map(to_label, distinct.tolist()))
    return CategoricalColumn(codes if mask is None else np.where(mask, -1, codes), labels)


def _are_identity_codes(values: NDArray[np.generic]) -> bool:
    if values.dtype.kind not in "iu" or not values.size:
        return False
    # Each number up to the maximum becomes a label, which costs as much as hashing many rows.
    limit = min(max(values.size // 32, _MIN_IDENTITY_LIMIT), np.iinfo(np.int16).max)
    return int(values.min()) >= 0 and int(values.max()) <= limit


def _parse_float(text: str) -> float:
    # float() accepts underscores between digits, which in data indicate a code such as 2024_01.
    return math.nan if text in MISSING_LITERALS else float(text.replace("_", "?"))


def parse_labels(
    column: CategoricalColumn,
    format_row_location: Callable[[int], str],
    parse_text: Callable[[str], float] = _parse_float,
    suggestion: str = NON_NUMERIC_SUGGESTION,
    expected: str = "a number",
) -> NumericColumns:
    """Convert labels to float64 of shape (n,).

    Raises `DataError` for the first row on whose label `parse_text` raises `ValueError`.
    """
    label_values: list[float | None] = []
    invalid_codes = []
    for code, label in enumerate(column.labels):
        try:
            label_values.append(parse_text(label) if isinstance(label, str) else label)
        except ValueError:
            label_values.append(None)
            invalid_codes.append(code)
    if (invalid_rows := np.flatnonzero(np.isin(column.codes, invalid_codes))).size:
        row = int(invalid_rows[0])
        value = reprlib.repr(column.labels[int(column.codes[row])])
        raise DataError(
            f"{format_row_location(row)} is {value}, which is not {expected}; {suggestion}"
        )
    return NumericColumns(column.map_labels(label_values, None, np.float64))


def split_mask(name: str, value: object) -> NumericColumns:
    """Return the array-like argument `name` as an array of any dtype and shape, and its mask."""
    if type(value) is np.ndarray:
        return NumericColumns(value)
    try:
        values = np.asarray(value)
        if values.dtype.kind == "U" and values.ndim == 1 and isinstance(value, (list, tuple)):
            values = np.asarray(value, object)  # NumPy would convert a NaN among text to "nan"
    except ValueError as error:
        raise ArgumentTypeError(f"{name} must be a rectangular array of numbers: {error}") from None
    mask = getattr(value, "mask", None)
    return NumericColumns(values, mask if isinstance(mask, np.ndarray) and mask.ndim else None)


def check_numeric(name: str, columns: NumericColumns) -> NumericColumns:
    """Return `columns` with a real dtype, or raise `ArgumentTypeError` for the argument `name`."""
    values, mask = columns
    if values.dtype.kind in NUMERIC_DTYPE_KINDS:
        return columns
    if values.dtype != object:
        actual = {"c": "complex", "U": "text", "S": "text", "T": "text"}.get(values.dtype.kind)
        raise ArgumentTypeError(
            f"{name} must hold real numbers, got {actual or values.dtype} values"
        )
    values = values if mask is None else np.where(mask, np.array(None), values)
    item_types: set[type] = set(map(type, values.flat))
    missing_types = {each for each in item_types if each.__name__ in _MISSING_TYPE_NAMES}
    for item_type in item_types - missing_types - {np.bool_}:
        if item_type is np.timedelta64 or not issubclass(
            item_type, (numbers.Real, decimal.Decimal)
        ):
            index = next(index for index, item in np.ndenumerate(values) if type(item) is item_type)
            location = f"row {index[0]}" + "".join(f", column {column}" for column in index[1:])
            raise ArgumentTypeError(
                f"{name} must hold real numbers, got {reprlib.repr(values[index])} in {location}"
            )
    mask = None
    if missing_types:
        are_missing = (type(item) in missing_types for item in values.flat)
        mask = np.fromiter(are_missing, bool, values.size).reshape(values.shape)
        values = np.where(mask, 0, values)
    if all(issubclass(each, numbers.Integral) for each in item_types - missing_types):
        for dtype in (np.int64, np.uint64):  # a float64 would merge codes above 2**53
            with contextlib.suppress(OverflowError):
                return NumericColumns(values.astype(dtype), mask)
    try:
        return NumericColumns(values.astype(np.float64), mask)
    except OverflowError as error:
        raise ArgumentTypeError(f"{name} must hold real numbers: {error}") from None


def to_numeric_columns(name: str, value: object) -> NumericColumns:
    """Return the array-like argument `name` with a real dtype and its own shape."""
    return check_numeric(name, split_mask(name, value))
