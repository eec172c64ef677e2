"""Encoding of batches with a formula's fitted transforms."""

import contextlib
import functools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from formulaic.errors import FormulaicError
from formulaic.utils.stateful_transforms import stateful_eval

from iboss.base.errors import ArgumentError, DataError, format_list
from iboss.base.types import BoolArray, FloatArray
from iboss.schema.encoders import ColumnEncoder, EncodedColumns, Levels
from iboss.schema.factor_terms import SplitSpec, split_spec
from iboss.schema.formula_frames import FrameBuilder, filter_rows
from iboss.schema.formula_syntax import (
    TO_DAYS_FUNCTION,
    convert_times_to_days,
    make_row_dependence_error,
)
from iboss.tables import ColumnBatch, ColumnRequest, Label, NumericColumns

# By the code of each factor: the factor as the formula has it.
type FactorNames = Mapping[str, str]

# By the code of each computed factor: the levels that only dropped rows have.
type DroppedLevels = Mapping[str, Collection[Label]]

FORMULA_CONTEXT = {TO_DAYS_FUNCTION: convert_times_to_days}


def restore_names(text: str, factor_names: FactorNames) -> str:
    """Replace the code of factors, and write a computed level such as 1.0 as 1."""

    def restore_name(match: re.Match[str]) -> str:
        is_computed = match[1].endswith(")") and match[2]
        return factor_names[match[1]] + (
            f"{match[2]}]" if is_computed else match[0][len(match[1]) :]
        )

    codes = "|".join(map(re.escape, sorted(factor_names, key=len, reverse=True)))
    pattern = rf"({codes})(?:(\[(?:T\.)?-?\d+)\.0\])?"
    return re.sub(pattern, restore_name, text) if codes else text


@contextlib.contextmanager
def translate_formula_errors(text: str, factor_names: FactorNames) -> Iterator[None]:
    try:
        # A logarithm of a negative number is a missing value, and is reported as one.
        with np.errstate(all="ignore"):
            yield
    except DataError, ArgumentError:
        raise
    except (FormulaicError, SyntaxError, ValueError, TypeError, AttributeError) as error:
        reason = re.sub(r"\x1b\[[\d;]*m", "", str(error)).partition("\n")[0]
        raise ArgumentError(
            f"formula {text!r} cannot be used: {restore_names(reason, factor_names)}"
        ) from None


def evaluate_factor(expression: str, spec: Any, frame: Any) -> Any:
    """Return a factor's values as they are before formulaic encodes them."""
    namespace = spec.get_materializer(frame, FORMULA_CONTEXT).layered_context
    values = stateful_eval(expression, namespace, None, spec.transform_state, spec)
    return getattr(values, "__wrapped__", values)


def find_rows_with_levels(
    text: str,
    spec: Any,
    expressions: FactorNames,
    frame: Any,
    dropped_levels: DroppedLevels,
    masks_unknown_levels: bool = False,
) -> BoolArray:
    """Return the mask of rows in which these factors have a known level.

    An unknown level is an error, unless `masks_unknown_levels`. formulaic would give it, and a
    missing value, the baseline's coefficient. It warns, but a filter that makes the warning an
    error is shared by all threads, and any of them can reset it.
    """
    has_value = np.ones(len(frame), bool)
    for expression in expressions:
        with translate_formula_errors(text, expressions):
            values = pd.Series(evaluate_factor(expression, spec, frame))
        if expression in dropped_levels:
            values = values.mask(values.isin(dropped_levels[expression]))
        levels = spec.encoder_state[expression][1]["categories"]
        unknown = set(values.dropna().unique().tolist()).difference(levels)
        if unknown and masks_unknown_levels:
            has_value &= ~values.isin(unknown).to_numpy()
        elif unknown:
            raise DataError(
                f"formula {text!r} meets a level that it does not know: "
                f"{expressions[expression]} is {format_list(sorted(map(repr, unknown)))}"
            )
        has_value &= values.notna().to_numpy()
    return has_value


@dataclass(frozen=True)
class FormulaEncoder(ColumnEncoder):
    """One side of a formula, with the state of its transforms in `spec`."""

    text: str
    columns: tuple[str, ...]  # the input columns, in the order of the formula
    frame_builder: FrameBuilder
    spec: Any
    # For each term: the name of a pass-through column, or its columns of the spec's matrix.
    layout: tuple[str | list[int], ...]
    # The factors whose levels are computed, and so must be validated in each batch.
    computed_factors: FactorNames
    factor_names: FactorNames
    dropped_levels: DroppedLevels
    masks_unknown_levels: bool = False  # of `computed_factors`, as missing values

    def __post_init__(self) -> None:
        object.__setattr__(self, "_fitted_state_keys", self._list_state_keys())

    def _list_state_keys(self) -> set[tuple[str, object]]:
        transforms, encodings = self.spec.transform_state, self.spec.encoder_state
        keys = {(code, key) for code, state in transforms.items() for key in state}
        return keys | {(code, None) for code, (_, state) in encodings.items() if state}

    @property
    def levels(self) -> Levels:
        """The levels of each input column that is read as a factor."""
        return self.frame_builder.levels

    @functools.cached_property
    def _matrix_names(self) -> list[str]:
        return [restore_names(name, self.factor_names) for name in self.spec.column_names]

    @property
    def term_names(self) -> tuple[str, ...]:
        matrix_names = self._matrix_names
        return tuple(
            name
            for term in self.layout
            for name in ([term] if isinstance(term, str) else [matrix_names[j] for j in term])
        )

    @property
    def required_columns(self) -> Sequence[ColumnRequest]:
        requests = [ColumnRequest(term) for term in self.layout if isinstance(term, str)]
        requests += self.frame_builder.required_columns
        order = {name: index for index, name in enumerate(self.columns)}
        return sorted(requests, key=lambda request: order[request.name])

    @property
    def bytes_per_row(self) -> int:
        return self._split_spec.bytes_per_row

    @functools.cached_property
    def _split_spec(self) -> SplitSpec:
        return split_spec(self.spec)

    @property
    def is_sparse(self) -> bool:
        return bool(self._split_spec.products)

    def _compute_matrix(self, frame: Any) -> FloatArray:
        with translate_formula_errors(self.text, self.factor_names):
            # By way of pandas the columns stay contiguous, which is several times faster.
            matrix: FloatArray = self._split_spec.dense_spec.get_model_matrix(
                frame, FORMULA_CONTEXT
            ).to_numpy(np.float64)
        # formulaic learns any state that it lacks from the frame, which would give wrong values.
        if self._list_state_keys() != vars(self)["_fitted_state_keys"]:
            raise DataError(
                f"formula {self.text!r} lacks the state of a transform: its file is inconsistent, "
                "or was saved with an incompatible version of formulaic"
            )
        return matrix

    def encode_batch(self, batch: ColumnBatch) -> list[EncodedColumns]:
        frame, is_complete = self.frame_builder.build_frame(batch)
        if self.computed_factors and len(frame):
            has_levels = find_rows_with_levels(
                self.text,
                self.spec,
                self.computed_factors,
                frame,
                self.dropped_levels,
                self.masks_unknown_levels,
            )
            frame = filter_rows(frame, has_levels)
            is_complete[np.flatnonzero(is_complete)] = has_levels
        if batch.row_count and is_complete.all():
            matrix = self._compute_matrix(frame)
        else:
            matrix = np.full(
                (batch.row_count, len(self._split_spec.dense_columns)), np.nan, order="F"
            )
            if len(frame):
                matrix[is_complete] = self._compute_matrix(frame)
        blocks: list[EncodedColumns] = []
        for term in filter(None, self.layout):
            if isinstance(term, str):
                blocks.append(batch.get_numeric(term))
            elif products := self._split_spec.products.get(term[0]):
                evaluate = functools.partial(evaluate_factor, spec=self.spec, frame=frame)
                with translate_formula_errors(self.text, self.factor_names):
                    blocks += [product.encode_rows(evaluate, is_complete) for product in products]
            else:
                start = int(np.searchsorted(self._split_spec.dense_columns, term[0]))
                blocks.append(NumericColumns(matrix[:, start : start + len(term)]))
        return blocks

    def find_missing(self, batch: ColumnBatch) -> dict[str, BoolArray]:
        """Name a term only for the rows in which its columns have values."""
        masks = self.frame_builder.find_missing(batch)
        is_explained = functools.reduce(
            np.logical_or, masks.values(), np.zeros(batch.row_count, bool)
        )
        for name, mask in super().find_missing(batch).items():
            masks.setdefault(name, mask if name in self.layout else mask & ~is_explained)
        return {name: mask for name, mask in masks.items() if mask.any()}

    def get_computed_levels(self) -> Levels:
        learned = (code for code in self.computed_factors if "levels=" not in code)
        return {code: tuple(self.spec.encoder_state[code][1]["categories"]) for code in learned}

    def find_computed_levels(self, batch: ColumnBatch) -> Mapping[str, Sequence[Label]]:
        frame = self.frame_builder.build_frame(batch)[0]
        with translate_formula_errors(self.text, self.factor_names):
            return {
                code: pd.Series(evaluate_factor(code, self.spec, frame)).unique().tolist()
                for code in self.computed_factors
            }

    def check_row_independence(self, sample: Any) -> None:
        """Reject terms such as x - x.mean(), whose values would depend on the batch."""
        halves = [
            self._compute_matrix(half.reset_index(drop=True)) for half in (sample[:21], sample[21:])
        ]
        whole = self._compute_matrix(sample)
        is_equal = np.isclose(np.vstack(halves), whole, equal_nan=True).all(axis=0)
        if not is_equal.all():
            raise make_row_dependence_error(
                self.text, self._matrix_names[self._split_spec.dense_columns[is_equal.argmin()]]
            )
        # The halves agree if the sample is constant, as the year is in a sorted file.
        numbers = sample.select_dtypes("float")
        below, above = (sample.assign(**numbers + shift * (numbers.abs() + 1)) for shift in (-1, 3))
        extended = pd.concat([below, sample, above], ignore_index=True)
        for factor in (factor for term in self.spec.formula for factor in term.factors):
            is_computed = factor.eval_method.value == "python"
            if is_computed and self._depends_on_other_rows(factor.expr, sample, extended):
                raise make_row_dependence_error(self.text, self.factor_names[factor.expr])

    def _depends_on_other_rows(self, expression: str, sample: Any, extended: Any) -> bool:
        """Return whether a factor changes when the sample is the middle third of `extended`."""
        try:
            with np.errstate(all="ignore"):
                values, extended_values = (
                    pd.DataFrame(evaluate_factor(expression, self.spec, frame)).to_numpy(np.float64)
                    for frame in (sample, extended)
                )
        except ValueError, TypeError, LookupError:
            return False  # it is text, or the added rows are outside its domain, as for a spline
        tolerance = 1e-11 * np.abs(values).max(initial=0, where=np.isfinite(values))
        middle_values = np.split(extended_values, 3)[1]
        return not np.allclose(middle_values, values, 0, tolerance, equal_nan=True)
