"""The column arguments of a call, and the roles that they give to a table's columns."""

import functools
import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import ArgumentError
from iboss.base.optional import check_extra_installed
from iboss.base.types import ColumnInput, ColumnKeys, MissingPolicyName
from iboss.base.validation import check_bool
from iboss.schema.default_columns import find_empty_columns, is_repeated_identifier
from iboss.schema.own_columns import are_columns_equal, find_viewed_column
from iboss.schema.pooling import check_min_frequency
from iboss.tables import (
    ColumnType,
    Label,
    NumericColumns,
    TableReader,
    append_column,
    get_series_name,
    is_identifier_name,
    split_columns,
)
lazy from iboss.schema.formula_parser import FormulaSide, ParsedFormula

# Aliases are evaluated lazily, so fields of these types do not import formulaic.
type _OptionalSide = FormulaSide | None

# The roles that hold one number for each row, by the name of their argument.
NUMERIC_ROLES = {
    "weights": _core.Role.weight,
    "freq_weights": _core.Role.frequency,
    "offset": _core.Role.offset,
    "exposure": _core.Role.exposure,
}

_DOT_PATTERN = re.compile(r"(?:^|[~+\-*:(\s])\.(?=$|[+\-*:)^\s])")
_KEY_TYPES = (str, int, np.integer)
_COVARIATE_TYPES = (ColumnType.numeric, ColumnType.categorical, ColumnType.duration)
# The prefix of the columns that the package itself writes, which are never covariates.
_RESERVED_PREFIX = "iboss_"


class ColumnSpec(NamedTuple):
    """The arguments that describe the columns, as the user passed them."""

    response: ColumnInput | None = None
    columns: ColumnKeys | None = None
    formula: str | None = None
    strata: ColumnInput | None = None
    intercept: bool = True
    missing: MissingPolicyName = "drop"
    weights: ColumnInput | None = None
    freq_weights: ColumnInput | None = None
    offset: ColumnInput | None = None
    exposure: ColumnInput | None = None
    groups: ColumnInput | None = None
    event: Label | None = None
    predictions: ColumnInput | None = None  # a column named here is only kept from the covariates
    min_frequency: float | None = None


class ColumnRoles(NamedTuple):
    """The columns in each role, by name."""

    reader: TableReader  # the data, followed by the columns that were passed as values
    data_reader: TableReader  # the data alone
    intercept: bool
    covariates: tuple[str, ...]  # named by `columns`, or else every candidate
    are_covariates_named: bool
    unused_columns: dict[str, str]
    response: str | None = None
    strata: tuple[str, ...] = ()
    formula_covariates: _OptionalSide = None
    formula_response: _OptionalSide = None  # only if it is computed from columns
    formula_offset: _OptionalSide = None
    numeric_roles: Mapping[_core.Role, str] = {}
    groups: tuple[str, ...] = ()
    event: Label | None = None
    dot_columns: tuple[str, ...] = ()  # the covariates that the formula has only through `.`
    min_frequency: float | None = None

    def list_columns(self) -> list[str]:
        """Return the columns that have any role."""
        sides = filter(None, (self.formula_covariates, self.formula_response, self.formula_offset))
        names = [*self.covariates, *self.strata, *self.groups, *self.numeric_roles.values()]
        names += [name for side in sides for name in side.columns]
        return names if self.response is None else [*names, self.response]


def assign_roles(
    data_reader: TableReader, spec: ColumnSpec, *, has_all_rows: bool = True
) -> ColumnRoles:
    """Validate `spec` against the table. This reads later rows only to choose covariates.

    Without `has_all_rows`, more batches may follow, so an empty column stays a covariate.
    """
    reader, intercept = data_reader, check_bool("intercept", spec.intercept)
    formula_covariates = formula_response = formula_offset = None
    unused: dict[str, str] = {}
    role_columns: dict[str, str] = {}
    own_columns: dict[str, str] = {}  # the argument that each of these columns was passed as
    for argument in ("y", *NUMERIC_ROLES):
        if (value := spec.response if argument == "y" else getattr(spec, argument)) is not None:
            reader, name = _resolve_input(reader, data_reader, argument, value)
            role_columns[argument] = name
            if own_column := _find_own_column(reader, data_reader, spec, argument, value, name):
                own_columns[own_column] = argument
    response = role_columns.pop("y", None)
    numeric_roles = {NUMERIC_ROLES[argument]: name for argument, name in role_columns.items()}
    if isinstance(spec.predictions, _KEY_TYPES):
        own_columns[data_reader.resolve_column("predictions", spec.predictions)] = "predictions"
    if spec.formula is not None:
        responses = [name for name, argument in own_columns.items() if argument == "y"]
        responses += [] if response is None else [response]
        excluded = [*numeric_roles.values(), *own_columns]
        formula, unused = _parse_formula(data_reader, spec.formula, responses, excluded)
        formula_offset = formula.offset
        intercept &= formula.has_intercept
        formula_covariates, formula_response = formula.covariates, formula.response
        if formula_response and formula_response.is_plain and len(formula_response.columns) == 1:
            response, formula_response = formula_response.columns[0], None

    reserved = [*(formula_response.columns if formula_response else [response])]
    reserved += [*numeric_roles.values(), *own_columns]
    covariates: tuple[str, ...] = ()
    if spec.columns is not None:
        covariates = _resolve_named_covariates(data_reader, spec.columns, reserved)
    elif spec.formula is None:
        covariates, unused = _find_default_covariates(data_reader, reserved, has_all_rows)

    strata = []
    for value in _split_column_list(data_reader, spec.strata):
        reader, name = _resolve_input(reader, data_reader, "by", value)
        strata.append(name)
    groups = []
    for value in _split_groups(data_reader, spec.groups):
        reader, name = _resolve_input(reader, data_reader, "groups", value)
        groups.append(name)
    return ColumnRoles(
        reader,
        data_reader,
        intercept,
        covariates,
        spec.columns is not None,
        unused,
        response,
        tuple(strata),
        formula_covariates,
        formula_response,
        formula_offset,
        numeric_roles,
        tuple(groups),
        spec.event,
        _find_dot_columns(formula_covariates),
        check_min_frequency(spec.min_frequency),
    )


def _resolve_input(
    reader: TableReader, data_reader: TableReader, argument: str, value: ColumnInput
) -> tuple[TableReader, str]:
    """Return the reader and the column name for a column's key, or for values to append."""
    if isinstance(value, _KEY_TYPES):
        return reader, data_reader.resolve_column(argument, value)
    return append_column(reader, argument, value)


def _find_own_column(
    reader: TableReader,
    data_reader: TableReader,
    spec: ColumnSpec,
    argument: str,
    value: ColumnInput,
    appended_name: str,
) -> str | None:
    """Return the column of the data that `value` is, so that it is no covariate of itself."""
    if isinstance(value, _KEY_TYPES):
        return None
    if not data_reader.has_column_names or len(data_reader.column_names) == 1:
        return None
    name = get_series_name(value)
    if name is None or name not in data_reader.column_names:
        return find_viewed_column(reader, data_reader, appended_name)
    if are_columns_equal(reader, name, appended_name):
        return name
    has_dot = _DOT_PATTERN.search(str(spec.formula)) is not None
    has_defaults = has_dot or (spec.columns is None and spec.formula is None)
    if has_defaults and _is_default_covariate(data_reader, name):
        raise ArgumentError(
            f"{argument} is named like column {name!r} of data but has other values, so it may "
            "be computed from that column; list the covariates in columns"
        )
    return None


def _find_default_type(reader: TableReader, name: str) -> ColumnType:
    column_type = reader.get_column_type(name)
    if column_type is ColumnType.identifier and is_repeated_identifier(reader, name):
        return ColumnType.numeric
    return column_type


def _is_default_covariate(reader: TableReader, name: str) -> bool:
    return (
        not name.startswith(_RESERVED_PREFIX)
        and _find_default_type(reader, name) in _COVARIATE_TYPES
    )


def _split_column_list(reader: TableReader, value: ColumnInput | None) -> list[ColumnInput]:
    """Treat a short list as column keys, and a long one as one value for each row."""
    if value is None:
        return []
    if (
        isinstance(value, (list, tuple))
        and len(value) != reader.row_count
        and len(value) <= len(reader.column_names)
    ):
        return list(value)
    return [value]


def _split_groups(reader: TableReader, groups: ColumnInput | None) -> list[ColumnInput]:
    """Return one input for each clustering: from keys, arrays, or a table of two columns."""
    if groups is None:
        return []
    inputs: list[ColumnInput] = split_columns(groups) or _split_column_list(reader, groups)
    if not 1 <= len(inputs) <= 2:
        raise ArgumentError(f"groups must give one or two columns, got {len(inputs)}")
    return inputs


def _parse_formula(
    reader: TableReader, text: str, responses: Collection[str], reserved: Collection[str]
) -> tuple[ParsedFormula, dict[str, str]]:
    """Return the formula, and the columns that its `.` leaves out, each with the reason."""
    check_extra_installed("formulaic", "formulas", "formula")
    dot_columns: tuple[str, ...] = ()
    unused: dict[str, str] = {}
    if "." in str(text):
        dot_columns, unused = _find_default_covariates(reader, [*responses, *reserved])
    formula = ParsedFormula(text, reader, dot_columns)
    if formula.response and responses:
        raise ArgumentError(f"formula {text!r} has a response, so y cannot be given too")
    if formula.response and len(formula.response.columns) == 1:
        responses = formula.response.columns
    for name in formula.covariates.columns:
        if name in responses:
            raise ArgumentError(f"formula {text!r} has the response {name!r} as a covariate")
        if name.startswith(_RESERVED_PREFIX):
            raise ArgumentError(
                f"formula {text!r} has {name!r} as a covariate, but columns named "
                f"{_RESERVED_PREFIX}* are never covariates; rename it"
            )
    sides = filter(None, (formula.response, formula.covariates, formula.offset))
    used = {name for side in sides for name in side.columns}
    has_dot = _DOT_PATTERN.search(text) is not None
    return formula, {
        name: reason for name, reason in unused.items() if has_dot and name not in used
    }


def _find_dot_columns(side: _OptionalSide) -> tuple[str, ...]:
    if side is None or not _DOT_PATTERN.search(side.text):
        return ()
    return tuple(
        x for x in side.columns if not re.search(rf"(?<!\w){re.escape(x)}(?!\w)", side.text)
    )


def _resolve_named_covariates(
    reader: TableReader, columns: ColumnKeys, reserved: Collection[str | None]
) -> tuple[str, ...]:
    keys = columns if np.iterable(columns) and not isinstance(columns, str) else [columns]
    names = [reader.resolve_column("columns", key) for key in keys]
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ArgumentError(f"columns has {repeated[0]!r} more than once")
    return tuple(
        name for name in names if name not in reserved and not name.startswith(_RESERVED_PREFIX)
    )


@functools.lru_cache(maxsize=8)
def _are_plain_names(names: tuple[str, ...]) -> bool:
    return not any(name.startswith(_RESERVED_PREFIX) or is_identifier_name(name) for name in names)


def get_plain_matrix(reader: TableReader) -> NumericColumns | None:
    """Return the table as an (n, p) block, if it is one and no name rules out a covariate."""
    if reader.has_column_names and not _are_plain_names(reader.column_names):
        return None
    matrix = reader.get_numeric_matrix()
    return matrix[1] if matrix is not None and matrix[0] is reader.column_names else None


def _find_default_covariates(
    reader: TableReader, reserved: Collection[str | None], has_all_rows: bool = True
) -> tuple[tuple[str, ...], dict[str, str]]:
    """Return the columns that can be covariates, and the others, each with the reason."""
    matrix = get_plain_matrix(reader) if set(reserved).isdisjoint(reader.column_names) else None
    # A named column whose first value is missing may be empty.
    if matrix and not (
        reader.has_column_names and matrix.select_rows(slice(1)).find_missing().any()
    ):
        return reader.column_names, {}  # the same tuple, which marks a whole numeric array
    types = {
        name: _find_default_type(reader, name)
        for name in reader.column_names
        if name not in reserved and not name.startswith(_RESERVED_PREFIX)
    }
    if has_all_rows:
        numeric_names = [name for name, each in types.items() if each is ColumnType.numeric]
        types |= dict.fromkeys(find_empty_columns(reader, numeric_names), ColumnType.empty)
    unused = {
        name: column_type.value
        for name, column_type in types.items()
        if column_type not in _COVARIATE_TYPES
    }
    return tuple(name for name in types if name not in unused), unused
