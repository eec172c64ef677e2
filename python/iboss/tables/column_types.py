"""Column type inference. Readers describe what is stored; `infer_column_type` interprets it."""

import datetime
import decimal
import enum
import numbers
import re
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from iboss.tables.columns import Label, to_label
from iboss.tables.temporal import DATETIME_PATTERN, DURATION_PATTERN

HEAD_ROW_COUNT = 2000
# Text with more distinct values is left out, unless an argument names the column.
MAX_UNNAMED_LEVELS = 10_000
# With more distinct values in the first rows, text is left out without a pass to count them.
_MAX_HEAD_LEVELS = 1900

BOOLEAN_LITERALS = {"false": 0.0, "true": 1.0}

# Matches more than the parsers accept, so that "$5" or "12..5" is an error and never a level.
NUMBER_PATTERN = re.compile(
    r"[-+\u2212(]?[$€£]? ?-?"
    r"((\d{1,3}([ \xa0\u202f'_]\d{3})+|\d|[.,]\d)[\d.,]*(e[-+]?\d+)?|inf(inity)?) ?[%€)]?",
    re.IGNORECASE,
)
# The names that pandas, Dask, Polars and R give to a saved index.
INDEX_NAME_PATTERN = re.compile(
    r"|Unnamed: \d+(\.\d+)*|__index_level_\d+__|__null_dask_index__|\.\.\.1"
)
IDENTIFIER_NAME_PATTERN = re.compile(
    r"(?i:(.*[\W_])?(id|uid|uuid|guid)|id[\W_].*|index|idx|level_0|key|#"
    r"|row[\W_]?(id|index|idx|names?|nr|no|num|number)?)|.*[a-z\d](Id|ID)"
)
# Digits with a leading zero, such as 01 or 007, are text in every container.
ZERO_PADDED_PATTERN = re.compile(r"0\d+")
# In a string column, at least this fraction of integers means a numeric column with invalid cells.
_MIN_INTEGER_FRACTION = 0.9


class ColumnType(enum.Enum):
    """The meaning of a column. A value is the summary's description of such a column if unused."""

    numeric = "numbers"
    categorical = "one value only"
    empty = "no values"
    identifier = "an id"
    free_text = "too many distinct values"
    datetime = "dates"
    duration = "durations"
    unsupported = "neither numbers nor text"


class StorageType(enum.Enum):
    """The type that a container declares for a column."""

    numeric = enum.auto()  # including decimals
    boolean = enum.auto()
    dictionary = enum.auto()  # codes into a list of labels
    temporal = enum.auto()  # dates, timestamps and times of day
    duration = enum.auto()
    string = enum.auto()
    untyped = enum.auto()  # text in a container that declares no types
    object = enum.auto()  # arbitrary Python objects
    other = enum.auto()


class ColumnDescription(NamedTuple):
    """What a reader reports about a column.

    `head` has the values in the first `HEAD_ROW_COUNT` rows, or if there are none, the first values
    after them; it is for string, untyped and object storage only. Untyped and object heads omit
    missing values. `is_index` marks a saved data frame index.
    `read_levels(ordered_only)` returns the levels that a dictionary in a file declares, and
    `has_unknown_order` marks an ordered categorical whose order the container has not stored.
    `has_values` is true if a file's statistics show a value that is not missing.
    """

    storage_type: StorageType
    head: Sequence[object] = ()
    is_index: bool = False
    time_zone: str | datetime.tzinfo | None = None
    read_levels: Callable[[bool], Sequence[Label | None]] | None = None
    has_unknown_order: bool = False
    has_values: bool = False


NUMERIC_DESCRIPTION = ColumnDescription(StorageType.numeric)
DICTIONARY_DESCRIPTION = ColumnDescription(StorageType.dictionary)


# A column of one of these types is a number when an argument names it.
NUMBER_TYPES = (ColumnType.numeric, ColumnType.datetime, ColumnType.duration)
_DESCRIPTIONS_BY_KIND = dict.fromkeys("fiu", NUMERIC_DESCRIPTION) | {
    "b": ColumnDescription(StorageType.boolean),
    "M": ColumnDescription(StorageType.temporal),
    "m": ColumnDescription(StorageType.duration),
}


def describe_dtype_kind(kind: str) -> ColumnDescription:
    """Describe a column whose NumPy dtype is neither text nor object."""
    return _DESCRIPTIONS_BY_KIND.get(kind) or ColumnDescription(StorageType.other)


def is_identifier_name(name: str) -> bool:
    """Return whether a column of this name may be an index or an id."""
    return bool(INDEX_NAME_PATTERN.fullmatch(name) or IDENTIFIER_NAME_PATTERN.fullmatch(name))


def has_blank_head(description: ColumnDescription) -> bool:
    """Return whether the type depends on the values in `head`, and it has none."""
    text_types = (StorageType.string, StorageType.untyped, StorageType.object)
    return description.storage_type in text_types and all(
        to_label(value) is None for value in description.head
    )


def is_boolean(description: ColumnDescription) -> bool:
    storage_type, head = description[:2]
    if storage_type is StorageType.untyped:
        return bool(head) and all(str(cell).lower() in BOOLEAN_LITERALS for cell in head)
    if storage_type is StorageType.object:
        return bool(head) and all(isinstance(to_label(value), bool) for value in head)
    return storage_type is StorageType.boolean


def infer_column_type(description: ColumnDescription) -> ColumnType:
    """Return the type of the values, whatever the column's name is."""
    head = description.head
    match description.storage_type:
        case StorageType.numeric | StorageType.boolean:
            return ColumnType.numeric
        case StorageType.duration:
            return ColumnType.duration
        case StorageType.dictionary:
            return ColumnType.categorical
        case StorageType.temporal:
            return ColumnType.datetime
        case StorageType.string:
            return _infer_text_type(_count_labels(head), is_declared_string=True)
        case StorageType.untyped:
            return _infer_text_type(Counter(map(str, head)), is_declared_string=False)
        case StorageType.object:
            return _infer_object_type(head)
        case StorageType.other:
            return ColumnType.unsupported


def format_labels(values: Iterable[object]) -> list[str]:
    """Return the label of each non-missing value as text."""
    return [str(label) for label in map(to_label, values) if label is not None]


def _count_labels(values: Iterable[object]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for value, count in Counter(values).items():
        if (label := to_label(value)) is not None:
            counts[str(label)] += count
    return counts


def _infer_object_type(values: Sequence[object]) -> ColumnType:
    types = set(map(type, values))
    if any(issubclass(each, (datetime.date, datetime.time)) for each in types):
        return ColumnType.datetime
    if any(issubclass(each, datetime.timedelta) for each in types):
        return ColumnType.duration
    scalar_types = (str, bytes, numbers.Real, decimal.Decimal, np.bool_, uuid.UUID)
    if not all(issubclass(each, scalar_types) for each in types):
        return ColumnType.unsupported
    are_strings = all(issubclass(each, (str, bytes)) for each in types)
    return _infer_text_type(_count_labels(values), is_declared_string=are_strings)


def _infer_text_type(counts: Counter[str], *, is_declared_string: bool) -> ColumnType:
    """Infer the type from the counts of non-missing cells, ignoring rare invalid cells."""
    cell_count = counts.total()
    if not cell_count:
        return ColumnType.categorical if is_declared_string else ColumnType.numeric
    if not is_declared_string and all(cell.lower() in BOOLEAN_LITERALS for cell in counts):
        return ColumnType.numeric
    datetime_count = sum(counts[cell] for cell in filter(DATETIME_PATTERN.fullmatch, counts))
    if datetime_count > cell_count / 2:
        return ColumnType.datetime
    if all(map(DURATION_PATTERN.fullmatch, counts)):
        return ColumnType.duration
    are_distinct = len(counts) == cell_count
    numeric_cells = list(filter(NUMBER_PATTERN.fullmatch, counts))
    numeric_fraction = sum(counts[cell] for cell in numeric_cells) / cell_count
    is_mostly_numeric = numeric_fraction > 0.5 or len(numeric_cells) > len(counts) / 2
    is_padded = all(map(str.isdigit, numeric_cells)) and any(
        map(ZERO_PADDED_PATTERN.fullmatch, numeric_cells)
    )
    # Integers stored as strings are codes, unless a few invalid cells forced that storage.
    are_codes = is_padded or (
        is_declared_string
        and not _MIN_INTEGER_FRACTION <= numeric_fraction < 1
        and all(cell.lstrip("-").isdigit() for cell in numeric_cells)
    )
    if is_mostly_numeric and not are_codes:
        return ColumnType.numeric
    if len(counts) > _MAX_HEAD_LEVELS:
        return ColumnType.identifier if are_distinct else ColumnType.free_text
    return ColumnType.categorical
