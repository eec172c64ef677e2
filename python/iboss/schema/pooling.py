"""Pooling of a factor's infrequent levels into one, for ``min_frequency=``."""

import numbers
from collections.abc import Mapping, Sequence

from iboss.base.errors import ArgumentError
from iboss.tables import Label

POOLED_NAME = "infrequent"


class PooledLevel(str):
    """The last level of a factor, which stands for its infrequent `labels`."""

    labels: tuple[Label, ...]


def make_pooled_level(name: str, labels: Sequence[Label]) -> PooledLevel:
    level = PooledLevel(name)
    level.labels = tuple(labels)
    return level


def get_labels(level: Label) -> Sequence[Label]:
    """Return the labels in the data that `level` stands for."""
    return level.labels if isinstance(level, PooledLevel) else (level,)


def check_min_frequency(value: object) -> float | None:
    if value is None:
        return None
    if isinstance(value, numbers.Integral):
        if not isinstance(value, bool) and int(value) >= 1:
            return int(value)
    elif isinstance(value, numbers.Real) and 0 < float(value) < 1:
        return float(value)
    raise ArgumentError(
        "min_frequency must be an integer of at least 1, or a fraction between 0 and 1, "
        f"got {value!r}"
    )


def pool_levels(
    levels: Sequence[Label], counts: Mapping[Label | None, int], min_count: float
) -> tuple[Label, ...]:
    """Replace the levels that have fewer than `min_count` rows by one pooled level."""
    frequent = [level for level in levels if counts[level] >= min_count]
    if len(frequent) == len(levels):
        return tuple(levels)
    name = POOLED_NAME
    while name in levels:
        name += "'"
    return (*frequent, make_pooled_level(name, [x for x in levels if counts[x] < min_count]))
