"""The covariates of a table that arrives in batches, with the label counts that define its factors.

Label counts decide whether a text column is a covariate, and whether a missing value in it is a
level or drops the row. Later batches can reverse both decisions. So rows are grouped by their
pattern, the set of factors in which they are missing, and each group has its own candidates.
"""

import functools
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from iboss import _core
from iboss.base.context import ExecutionContext
from iboss.base.errors import DataError, format_list
from iboss.base.types import IndexArray
from iboss.schema.column_spec import ColumnSpec, assign_roles
from iboss.schema.encoders import BLANK_LEVEL, Levels
from iboss.schema.profile import ColumnProfile, LabelCounts, filter_factors, profile_columns
from iboss.tables import MAX_UNNAMED_LEVELS, ColumnType, Label, TableReader
from iboss.tables.columns import CategoricalColumn, Column
from iboss.tables.decoded import DecodedReader

type Pattern = frozenset[str]
type FactorCodes = Mapping[str, NDArray[np.int16]]

COMPLETE_PATTERN: Pattern = frozenset()
# Beyond both limits the decisions are final, since the number of patterns would be unbounded.
_MAX_INCOMPLETE_FACTOR_COUNT = 4
_MAX_UNDECIDED_ROW_COUNT = 2 * MAX_UNNAMED_LEVELS
_DISTINCT_TEXT_REASONS = (ColumnType.identifier.value, ColumnType.free_text.value)


class Factor(NamedTuple):
    """A label's code is its index in `counts`, where None stands for a missing value."""

    counts: LabelCounts
    value_type: ColumnType
    declared_levels: tuple[Label | None, ...]

    def encode_column(self, column: CategoricalColumn) -> NDArray[np.int16]:
        codes = {label: code for code, label in enumerate(self.counts)}
        label_codes = [codes.get(label, -1) for label in column.labels]
        return column.map_labels(label_codes, codes.get(None, -1), np.int16)


@dataclass(frozen=True)
class ColumnSummary:
    """`covariates` lists the numeric columns and the factors, in the order of the model."""

    column_names: tuple[str, ...]
    covariates: tuple[str, ...]
    numeric_names: tuple[str, ...]
    are_covariates_named: bool
    unused_columns: Mapping[str, str]
    factors: Mapping[str, Factor]
    row_count: int = 0
    has_final_patterns: bool = False

    @functools.cached_property
    def _profile(self) -> ColumnProfile:
        counts = {name: factor.counts for name, factor in self.factors.items()}
        columns = {name: CategoricalColumn(np.empty(0, np.int16), ()) for name in counts}
        reader = DecodedReader(
            columns,
            {name: factor.declared_levels for name, factor in self.factors.items()},
            {name: factor.value_type for name, factor in self.factors.items()},
        )
        return ColumnProfile(reader, counts, _core.MomentScan(1), self.row_count)

    @functools.cached_property
    def unused_factors(self) -> dict[str, str]:
        names = () if self.are_covariates_named else self.factors
        return {name: x.value for name in names if (x := self._profile.find_unused_type(name))}

    @functools.cached_property
    def levels(self) -> Levels:
        """The levels of the factors that are covariates, given the rows so far."""
        names = (name for name in self.factors if name not in self.unused_factors)
        return {name: self._profile.get_covariate_levels(name) for name in names}

    @functools.cached_property
    def incomplete_factors(self) -> list[str]:
        return [name for name, factor in self.factors.items() if None in factor.counts]

    @functools.cached_property
    def required_factors(self) -> Pattern:
        """The factors in which a missing value drops the row."""
        pairs = self.levels.items()
        return frozenset(name for name, x in pairs if len(x) > 1 and x[0] != BLANK_LEVEL)

    def normalize_pattern(self, pattern: Pattern) -> Pattern | None:
        """Return the group of the rows with `pattern`, or None if they can never be selected."""
        if not self.has_final_patterns:
            return pattern.intersection(self.factors)
        return COMPLETE_PATTERN if pattern.isdisjoint(self.required_factors) else None

    def group_rows(self, codes: FactorCodes, offsets: IndexArray) -> dict[Pattern, IndexArray]:
        """Split the ascending `offsets` by pattern, without rows that can never be selected."""
        groups = {COMPLETE_PATTERN: offsets}
        for name in self.incomplete_factors:
            missing_code = list(self.factors[name].counts).index(None)
            for pattern, rows in list(groups.items()):
                is_missing = codes[name][rows] == missing_code
                if (target := self.normalize_pattern(pattern | {name})) != pattern:
                    groups[pattern] = rows[~is_missing]
                    if target is not None and is_missing.any():
                        groups[target] = rows[is_missing]
        return {pattern: rows for pattern, rows in groups.items() if rows.size}

    def is_encoded(self, name: str, usable_codes: NDArray[np.int16]) -> bool:
        """Return whether a factor is in the model. Without an intercept, a constant one matters."""
        if name in self.incomplete_factors:
            return len(self.levels[name]) > 1
        return self.are_covariates_named or bool(usable_codes.min() < usable_codes.max())

    def make_factor_column(self, name: str, codes: NDArray[np.int16]) -> Column:
        """Return a factor of usable rows, in which a missing value is the blank level."""
        labels = [BLANK_LEVEL if label is None else label for label in self.factors[name].counts]
        return CategoricalColumn(codes, labels)

    def check_column_names(self, argument: str, names: Sequence[str]) -> None:
        if names != self.column_names and sorted(names) != sorted(self.column_names):
            counts, expected = Counter(names), Counter(self.column_names)
            differences = {"lacks": expected - counts, "adds": counts - expected}
            parts = [f"{verb} {format_list(map(repr, x))}" for verb, x in differences.items() if x]
            raise DataError(
                f"{argument} must have the {len(self.column_names)} columns of the earlier rows, "
                f"but it {' and '.join(parts)}"
            )

    def _describe_role(self, name: str) -> str:
        if name in self.numeric_names:
            return "numeric"
        return "a factor" if name in self.factors else f"unused ({self.unused_columns.get(name)})"

    def check_column_types(self, other: ColumnSummary) -> None:
        """Raise unless the covariates agree, except for text that one has found to be an id."""
        different = {*self.covariates} ^ {*other.covariates}
        unused = {**self.unused_columns, **other.unused_columns}
        different = {name for name in different if unused.get(name) not in _DISTINCT_TEXT_REASONS}
        if different := different | ({*self.numeric_names} ^ {*other.numeric_names}):
            name = min(different)
            raise DataError(
                f"column {name!r} is {self._describe_role(name)} in this selector, but "
                f"{other._describe_role(name)} in other, as inferred from their first batches; "
                "create both again, with columns that omits it or with one type for it in the data"
            )

    def merge(self, other: ColumnSummary) -> ColumnSummary:
        """Return the summary of these rows followed by those of `other`. Own codes stay valid."""
        factors, unused = {}, {**self.unused_columns, **other.unused_columns}
        for name, factor in self.factors.items():
            if (addition := other.factors.get(name)) is None:
                continue
            counts = factor.counts + addition.counts
            if (
                len(counts) - (None in counts) > MAX_UNNAMED_LEVELS
                and not self.are_covariates_named
            ):
                are_distinct = all(n == 1 for label, n in counts.items() if label is not None)
                unused[name] = (
                    ColumnType.identifier if are_distinct else ColumnType.free_text
                ).value
                continue
            is_same_order = factor.declared_levels == addition.declared_levels
            factors[name] = Factor(
                counts, factor.value_type, factor.declared_levels * is_same_order
            )
        row_count = self.row_count + other.row_count
        incomplete_count = sum(None in factor.counts for factor in factors.values())
        is_final = self.has_final_patterns or other.has_final_patterns
        is_final |= (
            incomplete_count > _MAX_INCOMPLETE_FACTOR_COUNT and row_count > _MAX_UNDECIDED_ROW_COUNT
        )
        merged = replace(
            self,
            unused_columns=unused,
            factors=factors,
            row_count=row_count,
            has_final_patterns=is_final,
        )
        changed = merged.required_factors ^ self.required_factors
        self._check_final_patterns(changed)
        if other.has_final_patterns:
            other._check_final_patterns(merged.required_factors ^ other.required_factors)
        return merged

    def _check_final_patterns(self, changed_factors: Pattern) -> None:
        if self.has_final_patterns and (names := changed_factors & {*self.incomplete_factors}):
            raise DataError(
                f"the new levels of column {min(names)!r} change whether a missing value in it "
                "drops a row, and the earlier rows that this affects were discarded; fill its "
                "missing values, or leave it out of columns"
            )


def summarize_first_batch(reader: TableReader, spec: ColumnSpec) -> ColumnSummary:
    """Return the roles and types that the first rows of `reader` give, with no row counted."""
    roles = assign_roles(reader, spec, has_all_rows=False)
    if not roles.covariates:
        unused = format_list(map(repr, roles.unused_columns))
        raise DataError(f"data must have at least one covariate; not used are: {unused or 'none'}")
    factors = {
        name: Factor(
            Counter(), reader.get_value_type(name), tuple(reader.get_declared_levels(name))
        )
        for name in filter_factors(reader, roles.covariates)
    }
    return ColumnSummary(
        reader.column_names,
        roles.covariates,
        tuple(name for name in roles.covariates if name not in factors),
        roles.are_covariates_named,
        roles.unused_columns,
        factors,
    )


def add_label_counts(
    summary: ColumnSummary, reader: TableReader, context: ExecutionContext
) -> ColumnSummary:
    """Return `summary` with the labels of `reader`, in one pass. Without factors, it is as is."""
    if not summary.factors:
        return summary
    profile = profile_columns(reader, list(summary.factors), None, context)
    factors = {}
    for name, factor in summary.factors.items():
        # In a set of files, the first one declares the order of the levels.
        levels = reader.get_declared_levels(name) if reader.is_in_memory else factor.declared_levels
        factors[name] = Factor(profile.label_counts[name], factor.value_type, tuple(levels))
    return summary.merge(
        replace(summary, factors=factors, row_count=profile.row_count, has_final_patterns=False)
    )
