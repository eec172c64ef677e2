"""Inference of the encoding of the response."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from iboss import _core
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError, DataError, format_list
from iboss.families import Family
from iboss.families.binomial import make_label_count_error
from iboss.families.family import ResponseRange
from iboss.families.multinomial import check_class_arguments
from iboss.schema.classes import make_class_response
from iboss.schema.encoders import ColumnEncoder, IndicatorEncoder
from iboss.schema.model_schema import ResponseSchema
from iboss.schema.profile import ColumnProfile, filter_factors, locate_value, profile_columns
from iboss.tables import Label, TableReader, is_boolean, to_label


class ResponseOptions(NamedTuple):
    """The arguments that affect the coding of the response."""

    has_weights: bool = False  # so a binomial response may be a proportion
    event: Label | None = None


def infer_response(
    reader: TableReader,
    name: str,
    family: Family,
    options: ResponseOptions,
    context: ExecutionContext,
) -> ResponseSchema:
    """Infer the encoding of a response column that has no covariates beside it."""
    factors, encoder = plan_response_profile(reader, name, family)
    profile = profile_columns(reader, factors, encoder, context)
    return make_column_response(name, family, options, profile)


def plan_response_profile(
    reader: TableReader, name: str, family: Family
) -> tuple[list[str], ColumnEncoder | None]:
    """Return the response as a factor to count, or as an encoder whose range must be found."""
    if family.has_classes or filter_factors(reader, [name]):
        family.check_accepts_labels(name)
        return [name], None
    return [], IndicatorEncoder((name,)) if family.has_bounded_support else None


def make_column_response(
    name: str, family: Family, options: ResponseOptions, profile: ColumnProfile
) -> ResponseSchema:
    if family.has_classes:
        check_class_arguments(family, event=options.event)
        return make_class_response(name, profile)
    if not filter_factors(profile.reader, [name]):
        is_boolean_column = is_boolean(profile.reader.get_description(name))
        return _make_numeric_response(
            IndicatorEncoder((name,)), family, options, profile, is_boolean_column
        )
    levels = profile.get_levels(name, is_response=True)
    if len(levels) != 2:
        raise make_label_count_error([repr(level) for level in levels])
    if options.event is None and profile.reader.get_description(name).has_unknown_order:
        raise DataError(
            f"the response {name!r} is an ordered categorical, but Parquet stores the order of "
            f"text categories only; set event= (--event) to {levels[0]!r} or {levels[1]!r}"
        )
    if _is_first_label_event(levels, options.event):
        levels = levels[::-1]
    encoder = IndicatorEncoder((name,), {name: levels})
    return ResponseSchema(encoder, None, levels[1], not profile.has_missing_values(name))


def make_computed_response(
    reader: TableReader,
    encoder: ColumnEncoder,
    family: Family,
    options: ResponseOptions,
    context: ExecutionContext,
) -> ResponseSchema:
    if family.has_classes:
        raise ArgumentError(
            f"with family {family.name!r}, the left side of formula must be a column's name"
        )
    if len(encoder.term_names) != 1:
        raise DataError(
            f"the response must be one column of numbers, got {format_list(encoder.term_names)}"
        )
    profile = profile_columns(reader, (), encoder if family.has_bounded_support else None, context)
    return _make_numeric_response(encoder, family, options, profile, is_boolean=False)


def _make_numeric_response(
    encoder: ColumnEncoder,
    family: Family,
    options: ResponseOptions,
    profile: ColumnProfile,
    is_boolean: bool,
) -> ResponseSchema:
    if not family.has_bounded_support:
        _check_no_event(family, options.event)
        return ResponseSchema(encoder)
    moments = profile.response_moments
    if moments.row_count == 0:
        raise DataError(
            f"no row is usable: the response y is missing in all {profile.row_count:,} rows"
        )
    may_be_proportion = options.has_weights and options.event is None and not is_boolean
    locate = functools.partial(locate_value, profile.reader, encoder)
    labels = family.validate_response(
        ResponseRange(moments.minimum[0], moments.maximum[0], may_be_proportion, locate)
    )
    if labels is None:
        _check_no_event(family, options.event)
    elif _is_first_label_event(labels, options.event):
        labels = labels[::-1]
    if labels is not None:
        _check_no_outlier_label(moments, locate)
    event = None if labels is None else bool(labels[1]) if is_boolean else to_label(labels[1])
    return ResponseSchema(encoder, labels, event, moments.row_count == profile.row_count)


def _check_no_outlier_label(moments: _core.MomentScan, locate: Callable[[float], str]) -> None:
    """Name the row that is outside [0, 1], since a scan would name one between the extremes."""
    low, high, mean = (float(x[0]) for x in (moments.minimum, moments.maximum, moments.mean))
    has_third_value = moments.variance[0] < 0.99 * (mean - low) * (high - mean)
    if has_third_value and ((low == 0 and high > 1) or (low < 0 and high == 1)):
        value = high if low == 0 else low
        raise DataError(
            "a binomial response needs exactly two values, but y has more: "
            f"{locate(value)} is {value:g}"
        )


def _is_first_label_event(labels: Sequence[Label], event: Label | None) -> bool:
    """Match `event` with one of two labels, also as text, which is how a command line gives it."""
    if event is None:
        return False
    event_label = to_label(event)
    for index, label in enumerate(map(to_label, labels)):
        spellings = (
            {str(label), str(bool(label)).lower(), str(bool(label))}
            if label in (0, 1)
            else {str(label)}
        )
        if event_label == label or str(event_label) in spellings:
            return index == 0
    found = format_list(repr(to_label(label)) for label in labels)
    raise ArgumentError(f"event must be one of the two values of y ({found}), got {event!r}")


def _check_no_event(family: Family, event: Label | None) -> None:
    if event is not None:
        raise ArgumentError(
            f"event={event!r} needs a response of two labels, but this is a {family.name} fit "
            "of numbers"
        )
