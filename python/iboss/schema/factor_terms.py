"""Formula terms that stay codes: factors of many levels, and their interactions."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import formulaic
import numpy as np
import pandas as pd
from formulaic.transforms.contrasts import TreatmentContrasts

from iboss.base.types import BoolArray, IndexArray
from iboss.schema import encoders
from iboss.tables.sparse_columns import MISSING_INDEX, SparseColumns


class _CodedFactor(NamedTuple):
    expression: str
    levels: Any  # a pandas index
    columns: IndexArray  # of each level, or -1 for the baseline

    @property
    def column_count(self) -> int:
        return int(self.columns.max()) + 1


class FactorProduct(NamedTuple):
    """The columns of a product of factors and numbers, of which one is nonzero in a row.

    As in formulaic, the levels of the first factor vary fastest.
    """

    factors: list[_CodedFactor]
    numbers: list[str]  # expressions
    scale: float

    @property
    def column_count(self) -> int:
        return math.prod(factor.column_count for factor in self.factors)

    def encode_rows(self, evaluate: Callable[[str], Any], is_complete: BoolArray) -> SparseColumns:
        """`evaluate` returns the values of an expression in the rows where `is_complete`."""
        indices = np.full(len(is_complete), MISSING_INDEX, np.int32)
        values = (
            np.full(len(is_complete), float(self.scale))
            if self.numbers or self.scale != 1
            else None
        )
        if is_complete.any():
            rows = slice(None) if is_complete.all() else is_complete
            indices[rows] = self._compute_indices(evaluate)
            for expression in self.numbers:
                assert values is not None
                values[rows] *= np.asarray(evaluate(expression), np.float64).reshape(-1)
        return SparseColumns(indices, values, None, np.arange(-1, self.column_count))

    def _compute_indices(self, evaluate: Callable[[str], Any]) -> IndexArray:
        """Return 1 + the column of each row, or 0 if any factor is at its baseline."""
        total, stride = np.ones(1, np.int64), 1
        for factor in self.factors:
            codes = factor.levels.get_indexer(evaluate(factor.expression))
            offsets = np.where(factor.columns < 0, -self.column_count, stride * factor.columns)
            total, stride = total + offsets[codes], stride * factor.column_count
        return np.maximum(total, 0)


def find_baseline(state: Any) -> int | None:
    """Return the index of a factor's baseline level, or None without treatment contrasts."""
    contrasts = getattr(state.get("contrasts"), "contrasts", None)
    if not isinstance(contrasts, TreatmentContrasts) or not state["categories"]:
        return None
    return int(state["categories"].index(contrasts.get_drop_field(state["categories"], False)))


def _make_product(scoped_term: Any, encoder_state: Any) -> FactorProduct | None:
    factors, numbers = [], []
    for scoped_factor in scoped_term.factors:
        expression = scoped_factor.factor.expr
        kind, state = encoder_state.get(expression, (None, {}))
        if kind is None or kind.value != "categorical":
            numbers.append(expression)
            continue
        if (baseline := find_baseline(state)) is None:
            return None
        levels = pd.Index(state["categories"], dtype=object).infer_objects()
        columns = np.arange(len(levels))
        if scoped_factor.reduced:
            columns = np.insert(columns[:-1], baseline, -1)
        factors.append(_CodedFactor(expression, levels, columns))
    return FactorProduct(factors, numbers, scoped_term.scale) if factors else None


class SplitSpec(NamedTuple):
    """A formulaic spec as the products of its sparse terms, and a spec of the other terms."""

    products: dict[int, list[FactorProduct]]  # by the first column of the term
    dense_spec: Any
    dense_columns: IndexArray  # ascending

    @property
    def bytes_per_row(self) -> int:
        return 8 * len(self.dense_columns) + 12 * sum(map(len, self.products.values()))


def _find_products(term_structure: Any, encoder_state: Any) -> list[FactorProduct]:
    """Return no products for a narrow term, other contrasts, or a number of several columns."""
    if len(term_structure.columns) <= encoders.MAX_DENSE_INDICATORS:
        return []
    candidates = [_make_product(each, encoder_state) for each in term_structure.scoped_terms]
    products = [each for each in candidates if each is not None and each.column_count]
    is_complete = sum(each.column_count for each in products) == len(term_structure.columns)
    return products if is_complete else []


def split_spec(spec: Any) -> SplitSpec:
    products, dense_terms, dense_columns, start = {}, [], list[int](), 0
    for term in spec.structure:
        if term_products := _find_products(term, spec.encoder_state):
            products[start] = term_products
        else:
            dense_terms.append(term)
            dense_columns += range(start, start + len(term.columns))
        start += len(term.columns)
    if products:
        formula = formulaic.SimpleFormula([each.term for each in dense_terms], _ordering="none")
        spec = spec.update(formula=formula, structure=dense_terms)
    return SplitSpec(products, spec, np.array(dense_columns, np.int64))
