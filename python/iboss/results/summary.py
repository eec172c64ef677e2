"""The coefficient table of a summary, and its notes on the model's columns."""

import itertools
import math
from collections.abc import Sequence

from iboss.base.types import FloatArray
from iboss.results.formatting import format_table, get_factor_name
from iboss.schema.column_spec import NUMERIC_ROLES
from iboss.schema.model_schema import ModelSchema

_LEVELS_SHOWN = 3


def format_role_notes(schema: ModelSchema) -> list[str]:
    """Return a note that names any weights, offset and exposure."""
    encoders, parts = schema.get_role_encoders(), []
    for argument, role in NUMERIC_ROLES.items():
        if encoder := encoders.get(role):
            is_column = any(name in schema.column_names for name, _ in encoder.required_columns)
            origin = repr(encoder.term_names[0]) if is_column else "given as values"
            parts.append(f"{argument} {origin}")
    return [f"Fitted with {', '.join(parts)}."] if parts else []


def format_coefficients(
    names: Sequence[str], values: FloatArray, statistic: str, alpha: float, max_rows: int | None
) -> str:
    """Format (q, 6) `values`: estimate, standard error, statistic, p-value and the two limits."""
    limits = [f"{100 * level:g}%" for level in (alpha / 2, 1 - alpha / 2)]
    rows = [["", "estimate", "std. error", statistic, "p-value", *limits]]
    for entry in _abbreviate_terms(names, max_rows):
        if isinstance(entry, str):
            rows.append([entry, *[""] * 6])
            continue
        estimate, stderr, ratio, pvalue, lower, upper = values[entry]
        cells = [
            f"{estimate:.6g}",
            f"{stderr:.5g}",
            f"{ratio:.2f}",
            "<1e-16" if pvalue < 1e-16 else f"{pvalue:.3g}",
            f"{lower:.5g}",
            f"{upper:.5g}",
        ]
        rows.append([names[entry], *(["dropped", *[""] * 5] if math.isnan(estimate) else cells)])
    return format_table(rows)


def _abbreviate_terms(names: Sequence[str], max_rows: int | None) -> list[int | str]:
    """Return the terms to show, with a line of text in place of each run of omitted ones.

    The largest factors are shortened first, so that the other terms stay visible.
    """
    if max_rows is None or len(names) <= max_rows:
        return list(range(len(names)))
    runs = itertools.groupby(range(len(names)), lambda term: get_factor_name(names[term]))
    groups: list[tuple[str, list[int | str]]] = [(factor, list(terms)) for factor, terms in runs]
    row_count = len(names)
    for factor, terms in sorted(groups, key=lambda group: -len(group[1])):
        if row_count > max_rows and (omitted := len(terms) - _LEVELS_SHOWN) > 1:
            terms[_LEVELS_SHOWN:] = [f"... {omitted:,} more of {factor}"]
            row_count -= omitted - 1
    entries = [entry for _, terms in groups for entry in terms]
    if row_count > max_rows:
        entries = entries[:max_rows]
        last_term = max(entry for entry in entries if isinstance(entry, int))
        entries = [
            *entries[: entries.index(last_term) + 1],
            f"... {len(names) - last_term - 1:,} more",
        ]
    return entries
