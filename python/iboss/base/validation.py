"""Argument validation. Each message names the parameter, the constraint and the value received."""

import numbers
import os
import reprlib
from collections.abc import Collection

import numpy as np

from iboss.base.errors import ArgumentError, ArgumentTypeError
from iboss.base.types import IndexArray, Seed


def _is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def check_integer(name: str, value: object, minimum: int = 1) -> int:
    """Return `value` as an int. An integral float, such as 1e3, is accepted."""
    if type(value) is int and value >= minimum:
        return value
    expected = f"{name} must be an integer of at least {minimum}, got {reprlib.repr(value)}"
    if not isinstance(value, numbers.Real) or not _is_number(value):
        raise ArgumentTypeError(expected)
    if not (minimum <= float(value) < np.inf and value % 1 == 0):
        raise ArgumentError(expected)
    return int(value)  # type: ignore[call-overload,no-any-return]


def check_range(name: str, value: object, low: float, high: float, *, inclusive: bool) -> float:
    """Return `value` as a float from `low` to `high`, which it may equal if `inclusive`."""
    interval = f"[{low:g}, {high:g}]" if inclusive else f"({low:g}, {high:g})"
    expected = f"{name} must be a number in {interval}, got {reprlib.repr(value)}"
    if not isinstance(value, numbers.Real) or not _is_number(value):
        raise ArgumentTypeError(expected)
    number = float(value)
    if not (low <= number <= high if inclusive else low < number < high):
        raise ArgumentError(expected)
    return number


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    names = ", ".join(map(repr, choices))
    raise ArgumentError(f"{name} must be one of {names}, got {reprlib.repr(value)}")


def check_bool(name: str, value: object) -> bool:
    if isinstance(value, (bool, np.bool_)):
        return bool(value)
    raise ArgumentTypeError(f"{name} must be True or False, got {reprlib.repr(value)}")


def check_row_indices(name: str, value: object, row_count: int) -> IndexArray:
    """Return distinct row indices, in the order given, from indices or a boolean mask."""
    rows = np.asarray(value)
    if rows.dtype == bool and rows.shape == (row_count,):
        return np.flatnonzero(rows).astype(np.int64)
    if rows.ndim != 1 or (rows.size and rows.dtype.kind not in "iu"):
        raise ArgumentTypeError(
            f"{name} must be a sequence of row indices or a mask of {row_count:,} booleans, "
            f"got {rows.dtype} values of shape {rows.shape}"
        )
    out_of_range = rows[(rows < 0) | (rows >= row_count)]
    if out_of_range.size:
        raise ArgumentError(
            f"{name} has row {out_of_range[0]}, but the rows are 0 to {row_count - 1}"
        )
    ordered = np.sort(rows)
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if repeated.size:
        raise ArgumentError(f"{name} has row {repeated[0]} more than once")
    return rows.astype(np.int64)


def resolve_seed(seed: Seed, *, is_required: bool) -> int | None:
    """Return the seed to use and record: a new one if it `is_required` and none was given."""
    if seed is None:
        return int.from_bytes(os.urandom(6)) if is_required else None
    if isinstance(seed, numbers.Number):
        return check_integer("seed", seed, minimum=0)
    if isinstance(seed, np.random.Generator):
        return int(seed.integers(2**48))
    raise ArgumentTypeError(
        f"seed must be an int, a numpy.random.Generator or None, got {reprlib.repr(seed)}"
    )
