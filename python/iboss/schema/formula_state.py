"""A fitted formula as plain values, from which its encoder is rebuilt without evaluating code."""

import datetime
import re
import reprlib
import zoneinfo
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import formulaic
import pandas as pd
from formulaic.materializers.base import EncodedTermStructure
from formulaic.materializers.types import EvaluatedFactor, ScopedFactor, ScopedTerm
from formulaic.parser.types import Factor, Term
from formulaic.transforms.contrasts import ContrastsState, TreatmentContrasts

from iboss.base.errors import ArgumentTypeError
from iboss.schema.encoders import Levels
from iboss.schema.factor_terms import find_baseline
from iboss.schema.formula_encoder import DroppedLevels, FactorNames, FormulaEncoder
from iboss.schema.formula_frames import FrameBuilder
from iboss.schema.formula_safety import find_unsafe_part
from iboss.schema.formula_syntax import Variable, View

_UTC_OFFSET_PATTERN = re.compile(r"[+-]\d\d:\d\d(:\d\d)?")


class FactorState(NamedTuple):
    method: Literal["lookup", "python", "literal"]
    kind: Literal["numerical", "categorical", "constant"] | None = None
    categories: list[object] | None = None
    baseline: int | None = None  # an index into `categories`, with treatment contrasts only


class ProductState(NamedTuple):
    """A block of a term's columns: `scale` times the row-wise product of some factors."""

    factors: Mapping[str, bool]  # by code: whether the factor omits its baseline level
    scale: float = 1


class TermState(NamedTuple):
    factors: tuple[str, ...]
    products: tuple[ProductState, ...]
    columns: tuple[str, ...]


class FormulaState(NamedTuple):
    """The fields of a `FormulaEncoder`. `factors` and `transforms` are keyed by code."""

    text: str
    columns: tuple[str, ...]
    variables: tuple[Variable, ...]
    factors: Mapping[str, FactorState]
    terms: tuple[TermState, ...]
    layout: tuple[str | list[int], ...]
    factor_names: FactorNames
    levels: Levels = frozendict()
    time_zones: Mapping[str, str | None] = frozendict()
    transforms: Mapping[str, Mapping[object, object]] = frozendict()
    computed_factors: FactorNames = frozendict()
    dropped_levels: DroppedLevels = frozendict()

    def find_unsafe_code(self) -> str | None:
        """Describe the first expression or state key that is not known to be safe, if any."""
        columns = {variable.name: variable.column for variable in self.variables}
        keyed_by_code = (self.factors, self.transforms, self.computed_factors, self.dropped_levels)
        for code in (code for mapping in keyed_by_code for code in mapping):
            if (part := find_unsafe_part(code, columns)) is not None:
                part = re.sub(r"\w+", lambda name: columns.get(name[0], name[0]), part)
                return f"{part[:200]!r} is not in the list of safe syntax and functions"
        return None


def _export_time_zone(zone: Any) -> str | None:
    """Return the IANA name, or the offset as +HH:MM, of a zone of any library."""
    if zone is None or isinstance(zone, str):
        return zone
    path = getattr(zone, "_filename", "")  # dateutil has no public name
    if name := getattr(zone, "key", getattr(zone, "zone", path.partition("zoneinfo/")[2])):
        return str(name)
    if (offset := zone.utcoffset(None)) is None:
        raise ArgumentTypeError(f"cannot save the time zone {zone!r}, which has no IANA name")
    return datetime.time(tzinfo=datetime.timezone(offset)).strftime("%:z")


def _restore_time_zone(name: str | None) -> datetime.tzinfo | None:
    if name is None:
        return None
    if _UTC_OFFSET_PATTERN.fullmatch(name):
        return datetime.time.fromisoformat(f"00:00{name}").tzinfo
    try:
        return zoneinfo.ZoneInfo(name)
    except LookupError, OSError:
        raise ValueError(f"the time zone {name!r} is not known on this system") from None


def _export_category(value: Any) -> object:
    """Return a time as a list that starts with its type. No other category is a list."""
    match value:
        case pd.Timestamp():
            return ["timestamp", value.isoformat(), _export_time_zone(value.tz)]
        case pd.Timedelta():
            return ["timedelta", value.isoformat()]
        case pd.Period():
            return ["period", value.ordinal, value.freqstr]
        case datetime.date() | datetime.time():
            return [type(value).__name__, value.isoformat()]
    return value


def _restore_category(value: object) -> Any:
    match value:
        case ["timestamp", str(text), None | str() as zone]:
            time = pd.Timestamp(text)
            return time.tz_convert(_restore_time_zone(zone)) if zone else time
        case ["timedelta", str(text)]:
            return pd.Timedelta(text)
        case ["period", int(ordinal), str(frequency)]:
            return pd.Period(ordinal=ordinal, freq=frequency)
        case ["date" | "time" | "datetime" as name, str(text)]:
            return getattr(datetime, name).fromisoformat(text)
        case list():
            raise ValueError(f"expected a category, got {reprlib.repr(value)}")
    return value


def _export_factor(factor: Any, spec: Any) -> FactorState:
    kind, state = spec.encoder_state.get(factor.expr, (None, {}))
    if state.keys() - {"categories", "contrasts"}:  # the contrasts follow from the code
        raise ArgumentTypeError(
            f"cannot save the encoding of {factor.expr}: it has several factors"
        )
    categories = list(map(_export_category, state["categories"])) if state else None
    return FactorState(
        factor.eval_method.value, kind and kind.value, categories, find_baseline(state)
    )


def _export_term(structure: Any) -> TermState:
    products = (
        ProductState({each.factor.expr: each.reduced for each in product.factors}, product.scale)
        for product in structure.scoped_terms
    )
    codes = tuple(factor.expr for factor in structure.term.factors)
    return TermState(codes, tuple(products), tuple(structure.columns))


def export_formula(encoder: FormulaEncoder) -> FormulaState:
    spec, builder = encoder.spec, encoder.frame_builder
    factors = (factor for structure in spec.structure for factor in structure.term.factors)
    times = [variable.column for variable in builder.variables if variable.view is View.timestamp]
    return FormulaState(
        encoder.text,
        encoder.columns,
        builder.variables,
        {factor.expr: _export_factor(factor, spec) for factor in factors},
        tuple(map(_export_term, spec.structure)),
        encoder.layout,
        encoder.factor_names,
        builder.levels,
        {name: _export_time_zone(builder.time_zones[name]) for name in times},
        spec.transform_state,
        encoder.computed_factors,
        encoder.dropped_levels,
    )


def _check_references(state: FormulaState) -> None:
    """Raise `ValueError` unless all that the formula refers to is stored."""
    indices = [index for term in state.layout if isinstance(term, list) for index in term]
    column_count = sum(len(term.columns) for term in state.terms)
    categorical = {code for code, factor in state.factors.items() if factor.categories is not None}
    plain = (term for term in state.layout if not isinstance(term, list))
    conditions = {
        "layout": all(type(index) is int for index in indices)
        and sorted(indices) == list(range(column_count - len(indices), column_count))
        and len(indices) <= column_count
        and all(
            term == list(range(term[0], term[-1] + 1))
            for term in state.layout
            if term and isinstance(term, list)
        ),
        "columns": {*plain, *(each.column for each in state.variables)} <= set(state.columns),
        "levels": all(state.levels.get(x.column) for x in state.variables if x.is_categorical),
        "time_zones": all(
            each.column in state.time_zones
            for each in state.variables
            if each.view is View.timestamp
        ),
        "computed_factors": state.dropped_levels.keys() <= state.computed_factors.keys()
        and state.computed_factors.keys() <= categorical,
        "factors": all(
            each.baseline is None or 0 <= each.baseline < len(each.categories or ())
            for each in state.factors.values()
        ),
        "terms": all(
            {code for product in term.products for code in product.factors}
            <= set(term.factors)
            <= state.factors.keys()
            for term in state.terms
        ),
    }
    for name, is_consistent in conditions.items():
        if not is_consistent:
            raise ValueError(f"{name} does not agree with the formula's other fields")


def _restore_encoding(factor: FactorState) -> dict[str, object]:
    if factor.categories is None:
        return {}
    categories = list(map(_restore_category, factor.categories))
    if factor.baseline is None:
        return {"categories": categories}
    contrasts = TreatmentContrasts(categories[factor.baseline])
    return {"categories": categories, "contrasts": ContrastsState(contrasts, categories)}


def _restore_term(term: TermState, factors: Mapping[str, Any]) -> Any:
    products = [
        ScopedTerm(
            [
                ScopedFactor(EvaluatedFactor(factors[code], None), is_reduced)
                for code, is_reduced in product.factors.items()
            ],
            product.scale,
        )
        for product in term.products
    ]
    return EncodedTermStructure(Term(map(factors.get, term.factors)), products, list(term.columns))


def restore_formula(state: FormulaState) -> FormulaEncoder:
    _check_references(state)
    factors = {code: Factor(code, eval_method=each.method) for code, each in state.factors.items()}
    structure = [_restore_term(term, factors) for term in state.terms]
    encoder_state = {
        code: (Factor.Kind(factor.kind), _restore_encoding(factor))
        for code, factor in state.factors.items()
        if factor.kind is not None
    }
    spec = formulaic.ModelSpec(
        formulaic.Formula([each.term for each in structure], _ordering="none"),
        materializer="pandas",
        na_action="ignore",
        output="pandas",
        structure=structure,
        transform_state={code: dict(each) for code, each in state.transforms.items()},
        encoder_state=encoder_state,
    )
    time_zones = {name: _restore_time_zone(zone) for name, zone in state.time_zones.items()}
    return FormulaEncoder(
        state.text,
        state.columns,
        FrameBuilder(state.variables, state.levels, time_zones),
        spec,
        state.layout,
        state.computed_factors,
        state.factor_names,
        state.dropped_levels,
    )
