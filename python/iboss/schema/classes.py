"""The encoding of a response of two or more classes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from iboss.base.context import ExecutionContext
from iboss.base.errors import DataError, TooLargeError, format_list
from iboss.families.multinomial import MAX_CLASS_COUNT
from iboss.schema.encoders import ColumnEncoder, IndicatorEncoder, encode_levels
from iboss.schema.model_schema import ModelSchema, ResponseSchema
from iboss.schema.profile import ColumnProfile, locate_value, make_infinity_error
from iboss.schema.usable_labels import ObservationCounter, find_dropped_levels
from iboss.tables import (
    ColumnBatch,
    ColumnRequest,
    Label,
    NumericColumns,
    TableReader,
    replace_labels,
)


@dataclass(frozen=True)
class ClassEncoder(ColumnEncoder):
    """Each row's index into `classes`."""

    column: str
    classes: tuple[Label, ...]

    @property
    def term_names(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def required_columns(self) -> Sequence[ColumnRequest]:
        return [ColumnRequest(self.column, True)]

    @property
    def bytes_per_row(self) -> int:
        return 3

    def encode_batch(self, batch: ColumnBatch) -> list[NumericColumns]:
        codes = encode_levels(batch, self.column, self.classes)
        return [NumericColumns(codes, codes < 0 if codes.min(initial=0) < 0 else None)]


def _check_class_count(name: str, classes: Sequence[Label]) -> None:
    if len(classes) < 2:
        raise DataError(
            f"a multinomial response needs at least 2 classes, but {name!r} has {len(classes)}"
            + (f": {format_list(map(repr, classes))}" if classes else "")
        )


def make_class_response(name: str, profile: ColumnProfile) -> ResponseSchema:
    """Return the response whose classes are the distinct values of the column `name`."""
    has_missing_values = profile.has_missing_values(name)
    if len(profile.label_counts[name]) - has_missing_values > MAX_CLASS_COUNT:
        raise TooLargeError(
            f"the response {name!r} has more than {MAX_CLASS_COUNT} distinct values, which is the "
            "limit on classes"
        )
    classes = profile.get_levels(name, is_response=True)
    _check_class_count(name, classes)
    for value in {math.inf, -math.inf}.intersection(classes):
        location = locate_value(profile.reader, IndicatorEncoder((name,)), value)
        raise make_infinity_error(location, value)
    encoder = ClassEncoder(name, classes)
    return ResponseSchema(encoder, is_complete=not has_missing_values, classes=classes)


def remove_dropped_classes(
    schema: ModelSchema, reader: TableReader, context: ExecutionContext
) -> ModelSchema:
    """Return `schema` without the classes whose rows all have a missing value or no weight."""
    assert schema.response is not None
    (name,) = schema.response.encoder.term_names
    dropped = find_dropped_levels(
        replace_labels(reader, schema.label_replacements),
        ObservationCounter(
            [schema.response.encoder, schema.covariates], schema.get_role_encoders()
        ),
        {name: schema.classes},
        context,
    ).get(name, set())
    classes = tuple(label for label in schema.classes if label not in dropped)
    if not dropped or not classes:  # a fit reports why no row is usable
        return schema
    _check_class_count(name, classes)
    return schema._replace(
        response=schema.response._replace(encoder=ClassEncoder(name, classes), classes=classes),
        label_replacements={**schema.label_replacements, name: dict.fromkeys(dropped, classes[0])},
    )
