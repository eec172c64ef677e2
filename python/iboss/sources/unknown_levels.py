"""Finds the rows of new data that have a level which the fit does not know."""

import dataclasses
from collections.abc import Sequence

import numpy as np

from iboss.base.types import BoolArray
from iboss.schema.encoders import ColumnEncoder, Levels, _format_level
from iboss.schema.model_schema import ModelSchema
from iboss.schema.pooling import get_labels
from iboss.tables import CategoricalColumn, ColumnBatch, ColumnRequest, Label


def _mask_computed_levels[Encoder: ColumnEncoder | None](encoder: Encoder) -> Encoder:
    if hasattr(encoder, "masks_unknown_levels"):
        return dataclasses.replace(encoder, masks_unknown_levels=True)  # type: ignore[type-var]
    return encoder


def allow_unknown_levels(schema: ModelSchema) -> tuple[ModelSchema, Levels]:
    """Return a schema in which an unknown level of a computed factor is a missing value.

    Also return the levels of its input columns, for `replace_unknown_levels`.
    """
    covariates, offset = schema.covariates, schema.formula_offset
    levels = {**getattr(offset, "levels", {}), **getattr(covariates, "levels", {})}
    schema = schema._replace(
        covariates=_mask_computed_levels(covariates), formula_offset=_mask_computed_levels(offset)
    )
    return schema, levels


def _find_unknown_labels(labels: Sequence[Label | None], levels: Sequence[Label]) -> list[bool]:
    levels = [label for level in levels for label in get_labels(level)]
    known, texts = {None, *levels}, set(map(_format_level, levels))
    return [label not in known and _format_level(label) not in texts for label in labels]


def replace_unknown_levels(batch: ColumnBatch, levels: Levels) -> tuple[ColumnBatch, BoolArray]:
    """Return the batch with the first level for each unknown one, and the mask of those rows.

    A missing value would not do, since it is a level of a flag, and a formula may fill it.
    """
    columns, has_unknown = dict(batch.columns), np.zeros(batch.row_count, bool)
    for name, known_levels in levels.items():
        if (request := ColumnRequest(name, as_categorical=True)) not in columns:
            continue
        column = batch.get_categorical(name)
        if any(are_unknown := _find_unknown_labels(column.labels, known_levels)):
            has_unknown |= column.map_labels(are_unknown, False, np.bool_)
            pairs = zip(column.labels, are_unknown, strict=True)
            labels = [known_levels[0] if is_unknown else label for label, is_unknown in pairs]
            columns[request] = CategoricalColumn(column.codes, labels)
    return batch._replace(columns=columns), has_unknown
