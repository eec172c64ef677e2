"""Dates, times and durations: as numbers of days, as labels, and parsed from text.

A date counts from 1970-01-01 UTC, and a time of day from midnight. The resolution is a microsecond.
"""

import contextlib
import datetime as dt
import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from iboss.base.types import FloatArray

MICROSECONDS_PER_DAY = 86_400e6
_NOT_A_TIME = np.iinfo(np.int64).min
_EPOCH = dt.datetime(1970, 1, 1)
_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTH_NAMES)})[a-z]*\.?"

DATETIME_PATTERN = re.compile(
    rf"(\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}|\d{{4}}-\d\d|\d\d?:\d\d(:[\d.]+)?"
    rf"|\d\d?[- ]{_MONTH}[- ,]+\d{{2,4}}|{_MONTH} \d\d?,? \d{{4}})([T ,].*)?",
    re.IGNORECASE,
)
DURATION_PATTERN = re.compile(r"(-?\d{1,8}) days(?: \+?(\d\d:\d\d:\d\d(?:\.\d+)?))?")
_CLOCK_PATTERN = re.compile(r"(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)?", re.IGNORECASE)
_CLOCK_SUFFIX = r"(?:[T ,]+(?P<clock>.+))?"
_YEAR_LAST_PATTERN = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}){_CLOCK_SUFFIX}")
_UNAMBIGUOUS_PATTERNS = [
    re.compile(pattern + _CLOCK_SUFFIX, re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?",
        rf"(?P<day>\d\d?)[- ](?P<month>{_MONTH})[- ,]+(?P<year>\d{{4}})",
        rf"(?P<month>{_MONTH}) (?P<day>\d\d?),? (?P<year>\d{{4}})",
    )
]


def convert_to_days(values: NDArray[np.generic]) -> FloatArray:
    """Convert datetime64 or timedelta64 values, with NaN for NaT."""
    counts = values.astype(f"{values.dtype.kind}8[us]", copy=False).view(np.int64)
    return np.where(counts == _NOT_A_TIME, np.nan, counts / MICROSECONDS_PER_DAY)


def _to_naive_utc(value: dt.datetime) -> dt.datetime:
    return value.replace(tzinfo=None) - (value.utcoffset() or dt.timedelta())


def format_temporal(value: dt.date | dt.timedelta) -> str:
    """Return the label of a date or duration, which omits a time of 00:00:00."""
    if isinstance(value, dt.timedelta):
        clock = _EPOCH + dt.timedelta(0, value.seconds, value.microseconds)
        return f"{value.days} days {clock.time()}".removesuffix(" 00:00:00")
    if isinstance(value, dt.datetime):
        return dt.datetime.isoformat(_to_naive_utc(value), " ").removesuffix(" 00:00:00")
    return value.isoformat()


def normalize_temporal_text(text: str) -> str:
    """Return the label of an ISO timestamp or a duration. Other text is unchanged."""
    if text[4:5] == "-" and text[13:14] == ":":
        with contextlib.suppress(ValueError, OverflowError):
            return format_temporal(_parse_iso_timestamp(text))
    elif " days " in text and DURATION_PATTERN.fullmatch(text):
        with contextlib.suppress(ValueError, OverflowError):
            return format_temporal(_parse_interval(text, None))
    return text


def detect_day_first(cells: Iterable[str]) -> bool | None:
    """Return whether dates such as 01/02/2020 start with the day, or None if no cell shows it."""
    for match in filter(None, map(_YEAR_LAST_PATTERN.fullmatch, cells)):
        if int(match[3]) > 12:
            return False
        if int(match[1]) > 12 or match[2] == ".":
            return True
    return None


def _parse_iso_timestamp(text: str) -> dt.datetime:
    return dt.datetime.fromisoformat(text.removesuffix(" UTC"))


def _parse_clock(text: str | None) -> dt.timedelta:
    if text is None:
        return dt.timedelta()
    if not (match := _CLOCK_PATTERN.fullmatch(text)):
        raise ValueError(text)
    hours = int(match[1]) % 12 + 12 * (match[4].lower() == "pm") if match[4] else int(match[1])
    return dt.timedelta(hours=hours, minutes=int(match[2]), seconds=float(match[3] or 0))


def _parse_interval(text: str, is_day_first: bool | None) -> dt.timedelta:
    if text[4:5] == "-":
        with contextlib.suppress(ValueError):
            return _to_naive_utc(_parse_iso_timestamp(text)) - _EPOCH
    if match := DURATION_PATTERN.fullmatch(text):
        return dt.timedelta(int(match[1])) + _parse_clock(match[2])
    if (match := _YEAR_LAST_PATTERN.fullmatch(text)) and is_day_first is not None:
        day, month = (match[1], match[3]) if is_day_first else (match[3], match[1])
        date = dt.datetime(int(match[4]), int(month), int(day))
        return date - _EPOCH + _parse_clock(match["clock"])
    for pattern in _UNAMBIGUOUS_PATTERNS:
        if match := pattern.fullmatch(text):
            month = match["month"][:3].lower()
            month_number = int(month) if month.isdigit() else _MONTH_NAMES.index(month) + 1
            date = dt.datetime(int(match["year"]), month_number, int(match["day"] or 1))
            return date - _EPOCH + _parse_clock(match["clock"])
    return _parse_clock(text)


def parse_days(text: str, is_day_first: bool | None = None) -> float:
    """Parse a date, a time of day or a duration as a number of days, or raise `ValueError`."""
    try:
        return _parse_interval(text, is_day_first) / dt.timedelta(days=1)
    except OverflowError:
        raise ValueError(text) from None
