"""Parsing of formulas, and fitting of their transforms, through formulaic.

formulaic learns levels, means and knots from the first data that it sees. Here it learns them
from all rows before any batch is encoded, one factor at a time, so that only the few columns
which such a factor reads are ever held in memory.
"""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import formulaic
import pandas as pd
from formulaic.parser.types import Factor, Term

from iboss.base.errors import ArgumentError, TooLargeError, format_list
from iboss.schema.encoders import ColumnEncoder, IndicatorEncoder, Levels
from iboss.schema.formula_encoder import (
    FORMULA_CONTEXT,
    DroppedLevels,
    FormulaEncoder,
    evaluate_factor,
    find_rows_with_levels,
    translate_formula_errors,
)
from iboss.schema.formula_frames import FrameBuilder, filter_rows
from iboss.schema.formula_syntax import FactorCode, check_powers, translate_factor
from iboss.schema.profile import MAX_LEVEL_COUNT, check_level_count
from iboss.tables import MAX_COLUMN_COUNT, TableReader

_NAME_MARK = "\u200b"


class FormulaSide:
    """The terms on one side of a formula, without the intercept."""

    def __init__(self, text: str, terms: Sequence[Any], reader: TableReader) -> None:
        self.text, self.terms = text, [term for term in terms if term.degree > 0]
        self.factors = {
            factor: translate_factor(text, factor, reader)
            for term in self.terms
            for factor in term.factors
        }
        self._factor_names = {
            code.code: factor.expr for factor, code in self.factors.items() if code.variables
        }
        variables = [variable for code in self.factors.values() for variable in code.variables]
        self.columns = list(dict.fromkeys(variable.column for variable in variables))
        self.categorical_columns = list(
            dict.fromkeys(variable.column for variable in variables if variable.is_categorical)
        )

    @property
    def is_plain(self) -> bool:
        """Whether every term is an untransformed column."""
        return all(len(term.factors) == 1 for term in self.terms) and all(
            factor.eval_method.value == "lookup" for factor in self.factors
        )

    def make_encoder(
        self,
        reader: TableReader,
        all_levels: Levels,
        intercept: bool,
        progress: bool | None,
        dropped_levels: DroppedLevels = frozendict(),
    ) -> ColumnEncoder:
        """Fit the transforms, in one pass for each that has state, and return the encoder."""
        levels = {name: all_levels[name] for name in self.categorical_columns}
        if self.is_plain:
            return IndicatorEncoder(tuple(self.columns), levels, intercept)
        computed_terms = {
            term: Term(map(self._to_evaluated_factor, term.factors))
            for term in self.terms
            if not self._is_pass_through(term)
        }
        factors = {
            factor: self.factors[factor] for term in computed_terms for factor in term.factors
        }
        variables = dict.fromkeys(each for code in factors.values() for each in code.variables)
        if not variables:
            raise ArgumentError(
                f"in formula {self.text!r}, {next(iter(computed_terms))} names none of the "
                f"columns: {format_list(reader.column_names, 20)}"
            )
        time_zones = {name: reader.get_description(name).time_zone for name in self.columns}
        builder = FrameBuilder(tuple(variables), levels, time_zones)
        sample = builder.build_covering_sample(reader)
        state = self._fit_transforms(factors, reader, builder, sample, progress)
        computed_factors = {
            code: factor.expr
            for factor, (code, _, is_column) in factors.items()
            if factor.eval_method.value == "python"
            and "categories" in state["encoder_state"].get(code, (None, ()))[1]
            and (not is_column or "levels=" in code)
        }
        for code, dropped in dropped_levels.items():
            factor_state = state["encoder_state"][code][1]
            factor_state["categories"] = [x for x in factor_state["categories"] if x not in dropped]
        self._check_column_count(computed_terms.values(), state["encoder_state"])
        fitted_spec = formulaic.ModelSpec([], **state)
        has_levels = find_rows_with_levels(
            self.text, fitted_spec, computed_factors, sample, dropped_levels
        )
        sample = filter_rows(sample, has_levels)
        intercept_terms = formulaic.Formula("1") if intercept else []
        spec = self._fit_spec([*intercept_terms, *computed_terms.values()], sample, **state)
        layout = tuple(
            spec.term_indices[computed_terms[term]]
            if term in computed_terms
            else term.factors[0].expr
            for term in self.terms
        )
        encoder = FormulaEncoder(
            self.text,
            tuple(self.columns),
            builder,
            spec,
            layout,
            computed_factors,
            self._factor_names,
            dropped_levels,
        )
        encoder.check_row_independence(sample)
        return encoder

    def _to_evaluated_factor(self, factor: Any) -> Any:
        return Factor(self.factors[factor].code, eval_method=factor.eval_method, kind=factor.kind)

    def _is_pass_through(self, term: Any) -> bool:
        """Return whether the term is a numeric column in no other term, and so needs no copy."""
        factor, *others = term.factors
        if others or factor.eval_method.value != "lookup":
            return False
        if self.factors[factor].variables[0].is_categorical:
            return False
        return sum(factor in other.factors for other in self.terms) == 1

    def _fit_transforms(
        self,
        factors: dict[Any, FactorCode],
        reader: TableReader,
        builder: FrameBuilder,
        sample: Any,
        progress: bool | None,
    ) -> dict[str, dict[str, Any]]:
        state: dict[str, dict[str, Any]] = {"transform_state": {}, "encoder_state": {}}
        for factor, (code, variables, is_column) in factors.items():
            if not variables:
                continue
            terms = [Term([self._to_evaluated_factor(factor)])]
            spec = self._fit_spec(terms, sample)
            has_levels = any(kind.value == "categorical" for kind, _ in spec.encoder_state.values())
            if not is_column and (has_levels or any(spec.transform_state.values())):
                factor_builder = builder.select_variables(variables)
                frame = factor_builder.load_all_rows(reader, factor.expr, progress)
                learned = formulaic.ModelSpec([])
                if "categories" in spec.encoder_state.get(code, (None, ()))[1]:
                    frame = self._take_row_per_level(factor, learned, frame)
                spec = self._fit_spec(terms, frame, transform_state=learned.transform_state)
            for key, values in state.items():
                values.update(getattr(spec, key))
        return state

    def _take_row_per_level(self, factor: Any, spec: Any, frame: Any) -> Any:
        """formulaic would expand all of `frame` into indicators. This fits `spec`'s transforms."""
        with translate_formula_errors(self.text, self._factor_names):
            values = pd.Series(evaluate_factor(self.factors[factor].code, spec, frame))
        is_first = ~values.duplicated().to_numpy()
        check_level_count(factor.expr, values[is_first].count(), MAX_LEVEL_COUNT, can_pool=False)
        return filter_rows(frame, is_first)

    def _check_column_count(self, terms: Iterable[Any], encoder_state: Mapping[str, Any]) -> None:
        """Raise before formulaic builds the columns of too large an interaction."""
        widths = {
            code: len(state["categories"]) - 1
            for code, (_, state) in encoder_state.items()
            if "categories" in state
        }
        count = sum(math.prod(widths.get(x.expr, 1) for x in term.factors) for term in terms)
        if count > MAX_COLUMN_COUNT:
            raise TooLargeError(
                f"formula {self.text!r} has at least {count:,} columns, "
                f"and the limit is {MAX_COLUMN_COUNT:,}"
            )

    def _fit_spec(self, terms: Sequence[Any], frame: Any, **state: Any) -> Any:
        with translate_formula_errors(self.text, self._factor_names):
            spec = formulaic.ModelSpec(
                formulaic.Formula(terms), na_action="ignore", output="pandas", **state
            )
            return spec.get_model_matrix(frame, FORMULA_CONTEXT).model_spec


def _remove_marks(term: Any) -> Any:
    return Term(
        Factor(each.expr.replace(_NAME_MARK, ""), eval_method=each.eval_method, kind=each.kind)
        for each in term.factors
    )


def _parse_sides(text: str, dot_columns: Collection[str]) -> tuple[Any, Any]:
    # formulaic mishandles identifiers in backticks: C(`class`) is invalid, and scale(`a`) becomes
    # sc`a`le(`a`). With a mark, the name is no identifier.
    quoted_names = re.findall(r"`([^`]*)`", text)
    marked = {name: name + _NAME_MARK for name in quoted_names if name.isidentifier()}
    for name, marked_name in marked.items():
        text = text.replace(f"`{name}`", f"`{marked_name}`")
    context = {"__formulaic_variables_available__": [marked.get(x, x) for x in dot_columns]}
    parsed = formulaic.Formula.from_spec(text, context=context)
    left, right = getattr(parsed, "lhs", None), getattr(parsed, "rhs", parsed)
    if not all(isinstance(side, formulaic.SimpleFormula | None) for side in (left, right)):
        raise ValueError("it has more than one part on a side")
    check_powers(text)
    return None if left is None else list(map(_remove_marks, left)), list(map(_remove_marks, right))


def _is_offset(term: Any) -> bool:
    has_offset = any(
        factor.eval_method.value == "python" and factor.expr.startswith("offset(")
        for factor in term.factors
    )
    if has_offset and len(term.factors) > 1:
        raise ValueError(f"an offset cannot be part of the interaction {term}")
    return has_offset


def _unwrap_offset(term: Any) -> Any:
    """Return the term I(x) for offset(x)."""
    return next(iter(formulaic.Formula("0 + I" + term.factors[0].expr.removeprefix("offset"))))


class ParsedFormula:
    """The response, covariates and offset of a formula, in which `.` stands for `dot_columns`."""

    def __init__(self, text: object, reader: TableReader, dot_columns: Collection[str]) -> None:
        if not isinstance(text, str):
            raise ArgumentError(f"formula must be a string such as 'y ~ a + C(b)', got {text!r}")
        with translate_formula_errors(text, {}):
            left, right = _parse_sides(text, dot_columns)
            self.response = None if left is None else FormulaSide(text, left, reader)
            offset_terms = [_unwrap_offset(term) for term in right if _is_offset(term)]
            self.offset = FormulaSide(text, offset_terms, reader) if offset_terms else None
            sides = [side for side in (self.response, self.offset) if side]
            if sides and "." in text:
                # formulaic's `.` would include the y of center(y), and the t of offset(log(t)).
                reserved = {name for side in sides for name in side.columns}
                right = _parse_sides(text, [name for name in dot_columns if name not in reserved])[
                    1
                ]
            terms = [term for term in right if not _is_offset(term)]
            self.covariates = FormulaSide(text, terms, reader)
        self.has_intercept = any(term.degree == 0 for term in right)
