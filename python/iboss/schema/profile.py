"""The pass that finds the levels of factors and the range of the response."""

import contextlib
import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.context import ExecutionContext
from iboss.base.errors import DataError, SpellingWarning, UnusedColumnWarning, emit_warning
from iboss.schema.encoders import BLANK_LEVEL, ColumnEncoder
from iboss.schema.pooling import pool_levels
from iboss.tables import (
    NUMBER_TYPES,
    ColumnBatch,
    ColumnRequest,
    ColumnType,
    Label,
    TableReader,
    is_boolean,
)

MAX_LEVEL_COUNT = 10_000
MAX_POOLED_LABEL_COUNT = 1_000_000  # before `min_frequency` pools them
# The plus sign sorts as the character after the hyphen, and a minus sign or dash as the hyphen.
_SIGN_ORDER = str.maketrans("+\u2212\u2013", ".--")

type LabelCounts = Counter[Label | None]


def _get_label_limit(min_frequency: float | None) -> int:
    return MAX_LEVEL_COUNT if min_frequency is None else MAX_POOLED_LABEL_COUNT


def _get_natural_order(label: Label) -> tuple[bool, Label, str]:
    """Order "9" before "10", "no" before "Yes", and "-" before "+"."""
    with contextlib.suppress(ValueError):
        if math.isfinite(number := float(label)):
            return False, number if isinstance(label, str) else label, str(label)
    return True, str(label).casefold().translate(_SIGN_ORDER), str(label)


@dataclass(slots=True)
class _ProfileAccumulator:
    """Counts labels, until a column exceeds the level limit, and the response's values."""

    label_counts: dict[str, LabelCounts]
    response_encoder: ColumnEncoder | None
    thread_count: int
    response_moments: _core.MomentScan
    max_label_count: int
    row_count: int = 0

    def add(self, batch: ColumnBatch) -> None:
        self.row_count += batch.row_count
        for name, counts in self.label_counts.items():
            if len(counts) <= self.max_label_count + 1:
                codes, labels = batch.get_categorical(name)
                histogram = _core.count_codes(codes, len(labels))
                for label, count in zip([None, *labels], histogram.tolist(), strict=True):
                    if count:
                        counts[label] += count
        if self.response_encoder is not None:
            columns = self.response_encoder.encode_dense_batch(batch)
            table = _core.TableView(columns, {}, None, _core.MissingPolicy.drop, batch.first_row)
            _core.run_pass([table], [self.response_moments], self.thread_count)

    def merge(self, other: _ProfileAccumulator) -> None:
        self.row_count += other.row_count
        self.response_moments.merge(other.response_moments)
        for name, counts in self.label_counts.items():
            if len(counts) <= self.max_label_count + 1:
                counts.update(other.label_counts[name])


def check_level_count(name: str, count: int, max_count: int, can_pool: bool = True) -> None:
    if count > max_count:
        can_pool &= max_count == MAX_LEVEL_COUNT
        suggestion = "; in a covariate, min_frequency pools rare levels" * can_pool
        raise DataError(
            f"column {name!r} has more than {max_count:,} levels, which is the limit{suggestion}"
        )


class ColumnProfile(NamedTuple):
    """The label counts of some columns, and the moments of a numeric response."""

    reader: TableReader
    label_counts: dict[str, LabelCounts]
    response_moments: _core.MomentScan
    row_count: int
    min_frequency: float | None = None
    usable_counts: Mapping[str, LabelCounts] = frozendict()  # for pooling, once they are known

    def has_missing_values(self, name: str) -> bool:
        return None in self.label_counts[name]

    def find_unused_type(self, name: str) -> ColumnType | None:
        """Return why a text column is not a default covariate, or None if it is one."""
        counts = self.label_counts[name]
        level_count, value_count = len(counts) - (None in counts), counts.total() - counts[None]
        if not level_count:
            return ColumnType.empty
        if level_count > min(_get_label_limit(self.min_frequency), max(value_count / 2, 2)):
            return ColumnType.identifier if level_count == value_count else ColumnType.free_text
        return ColumnType.categorical if len(self.get_covariate_levels(name)) < 2 else None

    def get_covariate_levels(self, name: str, can_pool: bool = True) -> tuple[Label, ...]:
        """Return the levels of a covariate. Text with one label and blanks is a flag."""
        min_frequency = self.min_frequency if can_pool else None
        levels = self.get_levels(name, max_count=_get_label_limit(min_frequency))
        is_flag = len(levels) == 1 and self.has_missing_values(name)
        if is_flag and self.reader.get_value_type(name) is ColumnType.categorical:
            return (BLANK_LEVEL, *levels)
        if min_frequency is None:
            return levels
        counts = self.usable_counts.get(name, self.label_counts[name])
        min_count = min_frequency * (counts.total() if min_frequency < 1 else 1)
        levels = pool_levels(levels, counts, min_count)
        check_level_count(name, len(levels), MAX_LEVEL_COUNT)
        return levels

    def get_levels(
        self, name: str, is_response: bool = False, max_count: int = MAX_LEVEL_COUNT
    ) -> tuple[Label, ...]:
        """Return the labels in the order that their type declares, or else sorted.

        A response follows only a declared order that means "greater".
        """
        labels = [label for label in self.label_counts[name] if label is not None]
        check_level_count(name, len(labels), max_count)
        if is_boolean(self.reader.get_description(name)):
            labels = [bool(label) if label in (0, 1) else label for label in labels]
        declared = self.reader.get_declared_levels(name, ordered_only=is_response)
        ranks = {label: rank for rank, label in enumerate(declared)}
        ranked = sorted(filter(ranks.__contains__, labels), key=ranks.__getitem__)
        others = [label for label in labels if label not in ranks] if ranks else labels
        if is_response:
            return (*ranked, *sorted(others, key=_get_natural_order))
        texts = [label for label in others if isinstance(label, str)]
        numbers = [label for label in others if not isinstance(label, str)]
        return (*ranked, *sorted(numbers), *sorted(texts))

    def warn_similar_levels(self, name: str) -> None:
        """Warn without merging, since only the user knows whether "east" and "East" are equal."""
        first_spellings: dict[str, str] = {}
        levels = self.get_levels(name, max_count=_get_label_limit(self.min_frequency))
        for level in (level for level in levels if isinstance(level, str)):
            normalized = unicodedata.normalize("NFKC", level).casefold().rstrip(".")
            if (other := first_spellings.setdefault(normalized, level)) != level:
                return emit_warning(
                    f"column {name!r} has both {other!r} and {level!r}, which count as different "
                    "levels; if they are one level, use one spelling",
                    SpellingWarning,
                )


def warn_constant_factors(encoder: ColumnEncoder) -> None:
    """Warn of each factor whose only level is the baseline, so that it has no term."""
    for name, levels in {**getattr(encoder, "levels", {}), **encoder.get_computed_levels()}.items():
        indicators = tuple(f"[{level}]" for level in levels)
        if len(levels) < 2 and not any(x in y for x in indicators for y in encoder.term_names):
            found = f"only the level {levels[0]!r}" if levels else "no level"
            emit_warning(
                f"factor {getattr(encoder, 'factor_names', {}).get(name, name)!r} has {found} in "
                "the usable rows, so it contributes no term",
                UnusedColumnWarning,
            )


def filter_factors(reader: TableReader, names: Iterable[str]) -> list[str]:
    return [name for name in names if reader.get_value_type(name) not in NUMBER_TYPES]


def profile_columns(
    reader: TableReader,
    factor_names: Sequence[str],
    response_encoder: ColumnEncoder | None,
    context: ExecutionContext,
    min_frequency: float | None = None,
) -> ColumnProfile:
    """Make one pass over these columns alone, or none if there are none."""
    for name in factor_names:
        if reader.get_value_type(name) is ColumnType.unsupported:
            raise DataError(f"column {name!r} holds {ColumnType.unsupported.value}")
    thread_count = context.get_batch_thread_count(
        is_in_memory=reader.is_in_memory, is_distributed=reader.is_distributed
    )
    accumulator = _ProfileAccumulator(
        {name: Counter() for name in factor_names},
        response_encoder,
        thread_count,
        _core.MomentScan(1),
        _get_label_limit(min_frequency),
    )
    requests = [ColumnRequest(name, True) for name in accumulator.label_counts]
    if response_encoder is not None:
        requests = list(dict.fromkeys([*requests, *response_encoder.required_columns]))
    if requests:
        try:
            accumulator = reader.reduce(requests, accumulator, context.progress)
        except _core.InvalidCellError as error:
            row, _, value = error.args
            raise make_infinity_error(
                reader.format_location(row, "the response y"), value
            ) from None
        context.pass_counter.record_passes(int(not reader.is_in_memory))
    return ColumnProfile(
        reader,
        accumulator.label_counts,
        accumulator.response_moments,
        accumulator.row_count,
        min_frequency,
    )


def make_infinity_error(location: str, value: float) -> DataError:
    assert math.isinf(value)
    return DataError(f"{location} is {value}; expected a finite number, or NaN if missing")


def locate_value(reader: TableReader, encoder: ColumnEncoder, value: float) -> str:
    """Return the location of the first row whose encoded response equals `value`."""
    for batch in reader.iter_batches(encoder.required_columns):
        rows = np.flatnonzero(encoder.encode_dense_batch(batch)[0].to_floats() == value)
        if rows.size:
            return reader.format_location(batch.first_row + int(rows[0]), "y")
    return "y"
