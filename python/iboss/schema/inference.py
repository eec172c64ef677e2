"""Inference of a model's schema from the data: levels, formula state and the response's coding."""

import enum
from collections.abc import Mapping, Sequence

from iboss import _core
from iboss.base.context import ExecutionContext
from iboss.base.errors import (
    DataError,
    TooLargeError,
    UnusedColumnWarning,
    emit_warning,
    format_list,
)
from iboss.families import Family
from iboss.families.multinomial import check_class_arguments
from iboss.schema.classes import remove_dropped_classes
from iboss.schema.column_spec import NUMERIC_ROLES, ColumnRoles
from iboss.schema.encoders import (
    BLANK_LEVEL,
    ColumnEncoder,
    IndicatorEncoder,
    InterceptEncoder,
    Levels,
    StratumEncoder,
)
from iboss.schema.model_schema import ModelSchema
from iboss.schema.pooling import get_labels
from iboss.schema.profile import (
    ColumnProfile,
    filter_factors,
    profile_columns,
    warn_constant_factors,
)
from iboss.schema.response import (
    ResponseOptions,
    make_column_response,
    make_computed_response,
    plan_response_profile,
)
from iboss.schema.role_encoders import ClusterEncoder
from iboss.schema.usable_labels import ObservationCounter, count_usable_labels, find_dropped_levels
from iboss.tables import MAX_COLUMN_COUNT, ColumnType, Label, replace_labels

_SILENT_REASONS = (ColumnType.identifier.value, ColumnType.datetime.value)
_CLUSTER_ROLES = (_core.Role.first_group, _core.Role.second_group)


class RequiredRoles(enum.Enum):
    """The roles in which a missing value drops a row."""

    none = enum.auto()  # a missing value is an error instead
    covariates = enum.auto()  # every role except the response
    all = enum.auto()


def infer_schema(
    roles: ColumnRoles,
    family: Family | None,
    context: ExecutionContext,
    required_roles: RequiredRoles = RequiredRoles.covariates,
) -> ModelSchema:
    """Build the encoders, in one pass plus one for each formula term that learns from the data.

    `family` is None if the call does not read the response. The fitted data must be read through
    `replace_labels`, with the schema's `label_replacements`.
    """
    if family is not None:
        check_offset_roles(roles, family)
    data_reader = roles.data_reader
    are_defaults = data_reader.has_column_names and not roles.are_covariates_named
    schema = ModelSchema(
        IndicatorEncoder(roles.covariates),
        roles.intercept,
        data_reader.column_names,
        data_reader.has_column_names,
        roles.unused_columns,
        default_columns=roles.covariates if are_defaults else (),
    )
    if roles.numeric_roles or roles.groups:
        schema = schema._replace(role_encoders=_make_role_encoders(roles))
    is_numeric_array = roles.covariates is data_reader.column_names
    if family is not None or roles.strata or not is_numeric_array:
        factors = [] if is_numeric_array else filter_factors(roles.reader, roles.covariates)
        schema = _add_learned_encoders(schema, roles, factors, family, context, required_roles)
    _check_model_size(schema, data_reader.row_count)
    warn_constant_factors(schema.covariates)
    if schema.unused_columns:
        warn_unused_columns(schema.unused_columns)
    return schema


def check_offset_roles(roles: ColumnRoles, family: Family) -> None:
    """Raise if there is an offset, and the family has no single linear predictor to add it to."""
    offset = roles.formula_offset or roles.numeric_roles.get(_core.Role.offset)
    exposure = roles.numeric_roles.get(_core.Role.exposure)
    check_class_arguments(family, offset=offset, exposure=exposure)


def _add_learned_encoders(
    schema: ModelSchema,
    roles: ColumnRoles,
    factors: Sequence[str],
    family: Family | None,
    context: ExecutionContext,
    required_roles: RequiredRoles,
) -> ModelSchema:
    reader, computed_response = roles.reader, roles.formula_response if family else None
    sides = filter(None, (roles.formula_covariates, roles.formula_offset, computed_response))
    formula_factors = [name for side in sides for name in side.categorical_columns]
    named_factors, range_encoder = [*formula_factors, *roles.strata], None
    if family is not None and roles.response is not None:
        response_factors, range_encoder = plan_response_profile(reader, roles.response, family)
        named_factors += response_factors
    profile = profile_columns(
        reader, [*named_factors, *factors], range_encoder, context, roles.min_frequency
    )

    unused = dict(roles.unused_columns)
    for name in () if roles.are_covariates_named else factors:
        if unused_type := profile.find_unused_type(name):
            unused[name] = unused_type.value
    names = [*formula_factors, *(name for name in factors if name not in unused)]
    unpooled = _find_expression_columns(roles, computed_response is not None)
    levels = {name: profile.get_covariate_levels(name, name not in unpooled) for name in names}
    for name in dict.fromkeys([*named_factors, *levels]):
        profile.warn_similar_levels(name)

    response, options = None, ResponseOptions(_core.Role.weight in roles.numeric_roles, roles.event)
    if family is not None and computed_response:
        encoder = computed_response.make_encoder(reader, levels, False, context.progress)
        response = make_computed_response(reader, encoder, family, options, context)
    elif family is not None and roles.response is not None:
        response = make_column_response(roles.response, family, options, profile)
    strata_levels = {name: profile.get_covariate_levels(name, False) for name in roles.strata}
    schema = schema._replace(
        unused_columns={name: unused[name] for name in reader.column_names if name in unused},
        response=response,
        strata=StratumEncoder(strata_levels) if strata_levels else None,
        formula_offset=_make_offset_encoder(roles, levels, context),
    )
    schema = _add_covariate_encoders(schema, roles, levels, context)
    needs_response = required_roles is RequiredRoles.all
    if roles.min_frequency is not None and (pooled := levels.keys() - unpooled):
        # Which rows are usable depends on the encoders, but not on their pooled levels.
        counter = _make_observation_counter(schema, needs_response)
        profile = profile._replace(
            usable_counts=count_usable_labels(reader, counter, pooled, context)
        )
        recounted = levels | {name: profile.get_covariate_levels(name) for name in pooled}
        if recounted != levels:
            levels = recounted
            schema = _add_covariate_encoders(schema, roles, levels, context)
    has_levels = levels or schema.covariates.get_computed_levels()
    if has_levels and (required_roles is not RequiredRoles.none or roles.numeric_roles):
        schema = _remove_dropped_levels(schema, roles, levels, profile, context, needs_response)
    return remove_dropped_classes(schema, reader, context) if schema.classes else schema


def _find_expression_columns(roles: ColumnRoles, has_computed_response: bool) -> set[str]:
    """Return the columns whose own labels a formula computes with, as in I(zone == "a")."""
    sides = (roles.formula_offset, roles.formula_response if has_computed_response else None)
    names = {name for side in sides if side for name in side.columns}
    for code in roles.formula_covariates.factors.values() if roles.formula_covariates else ():
        if not code.is_column or "levels=" in code.code:
            names.update(variable.column for variable in code.variables)
    return names


def _make_offset_encoder(
    roles: ColumnRoles, levels: Levels, context: ExecutionContext
) -> ColumnEncoder | None:
    if not roles.formula_offset:
        return None
    encoder = roles.formula_offset.make_encoder(roles.reader, levels, False, context.progress)
    if len(encoder.term_names) != len(roles.formula_offset.terms):
        raise DataError(f"an offset must be numeric, got {format_list(encoder.term_names)}")
    return encoder


def _add_covariate_encoders(
    schema: ModelSchema,
    roles: ColumnRoles,
    levels: Levels,
    context: ExecutionContext,
    dropped_computed_levels: Mapping[str, set[Label]] = frozendict(),
) -> ModelSchema:
    columns, formula = roles.covariates, roles.formula_covariates
    if schema.unused_columns:
        columns = tuple(name for name in columns if name not in schema.unused_columns)
    factors = (
        filter_factors(roles.reader, [name for name in columns if name in levels]) if levels else ()
    )
    indicators = IndicatorEncoder(
        columns, {name: levels[name] for name in factors}, roles.intercept
    )
    if not formula:
        default_columns = columns if schema.default_columns else ()
        return schema._replace(covariates=indicators, default_columns=default_columns)
    schema = schema._replace(
        selection_covariates=indicators if roles.are_covariates_named else None
    )
    if roles.intercept and not formula.terms:
        return schema._replace(covariates=InterceptEncoder(), intercept=False)
    encoder = formula.make_encoder(
        roles.reader, levels, roles.intercept, context.progress, dropped_computed_levels
    )
    return schema._replace(covariates=encoder, default_columns=roles.dot_columns)


def _make_observation_counter(schema: ModelSchema, needs_response: bool) -> ObservationCounter:
    response = schema.response.encoder if needs_response and schema.response else None
    encoders = (schema.covariates, schema.selection_covariates, schema.strata, response)
    return ObservationCounter(list(filter(None, encoders)), schema.get_role_encoders())


def _remove_dropped_levels(
    schema: ModelSchema,
    roles: ColumnRoles,
    levels: Levels,
    profile: ColumnProfile,
    context: ExecutionContext,
    needs_response: bool,
) -> ModelSchema:
    """Encode the covariates again, without the levels that only dropped rows have."""
    counter = _make_observation_counter(schema, needs_response)
    # The encoders of the other roles keep all their levels.
    shared = {
        name
        for side in (roles.formula_response, roles.formula_offset)
        if side
        for name in side.columns
    }
    factors = {name: each for name, each in levels.items() if name not in shared}
    computed, dropped_computed = schema.covariates.get_computed_levels(), {}
    if not factors and not computed:
        return schema
    levels, unused = dict(levels), dict(schema.unused_columns)
    replacements: dict[str, dict[Label | None, Label]] = {}
    for name, dropped in find_dropped_levels(roles.reader, counter, factors, context).items():
        if name in computed:
            if len(dropped) < len(computed[name]):
                dropped_computed[name] = dropped
            continue
        remaining = tuple(x for x in levels[name] if not dropped.issuperset(get_labels(x)))
        if len(remaining) == len(levels[name]):
            continue
        # A single level has no indicator that could mark the rows in which it is missing.
        if len(remaining) < 1 + profile.has_missing_values(name) or BLANK_LEVEL in remaining:
            continue
        levels[name], replacements[name] = remaining, dict.fromkeys(dropped, remaining[0])
        if len(remaining) == 1 and name in roles.covariates and not roles.are_covariates_named:
            unused[name] = ColumnType.categorical.value
    if not replacements and not dropped_computed:
        return schema
    schema = schema._replace(unused_columns=unused, label_replacements=replacements)
    roles = roles._replace(reader=replace_labels(roles.reader, replacements))
    return _add_covariate_encoders(schema, roles, levels, context, dropped_computed)


def warn_unused_columns(unused: Mapping[str, str]) -> None:
    reasons = [f"{name!r} ({why})" for name, why in unused.items() if why not in _SILENT_REASONS]
    if reasons:
        emit_warning(
            f"these columns are not used as covariates: {format_list(reasons, 50)}; "
            "list the covariates in columns, with or without them",
            UnusedColumnWarning,
        )


def _make_role_encoders(roles: ColumnRoles) -> dict[_core.Role, ColumnEncoder]:
    encoders: dict[_core.Role, ColumnEncoder] = {}
    for argument, role in NUMERIC_ROLES.items():
        if (name := roles.numeric_roles.get(role)) is not None:
            if filter_factors(roles.reader, [name]):
                raise DataError(f"{argument} must be numeric, but column {name!r} is not")
            encoders[role] = IndicatorEncoder((name,))
    for role, name in zip(_CLUSTER_ROLES, roles.groups, strict=False):
        encoders[role] = ClusterEncoder(name, bool(filter_factors(roles.reader, [name])))
    return encoders


def _check_model_size(schema: ModelSchema, row_count: int | None) -> None:
    covariate_count = len((schema.selection_covariates or schema.covariates).term_names)
    if row_count == 0 or not (covariate_count and schema.covariates.term_names):
        rows = "" if row_count is None else f"{row_count} rows and "
        unused = format_list(map(repr, schema.unused_columns))
        raise DataError(
            "data must have at least one row and one covariate, "
            f"got {rows}{covariate_count} covariates{unused and '; not used are ' + unused}"
        )
    if covariate_count > MAX_COLUMN_COUNT:
        raise TooLargeError(
            f"the model has {covariate_count:,} columns, and the limit is {MAX_COLUMN_COUNT:,}"
        )
