"""Wald tests of linear hypotheses about a fit's coefficients."""

import ast
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from iboss.base.distributions import compute_f_pvalue
from iboss.base.errors import ArgumentError, DataError, format_list
from iboss.base.types import FloatArray
from iboss.results.formatting import get_factor_name
from iboss.tables import to_numeric_columns

type Hypothesis = str | Sequence[str] | ArrayLike

_RANK_TOLERANCE = 1e-10


@dataclass(frozen=True)
class WaldTest:
    """The result of `Fit.wald_test`.

    Attributes
    ----------
    statistic : float
        The Wald statistic, which is chi-square with `df` degrees of freedom in large samples.
    df : int
        The number of independent restrictions.
    denominator_df : float
        The degrees of freedom of the covariance; infinite if the test is a chi-square test.
    pvalue : float
        From the F distribution of `f_statistic`.

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.linear("normal", n=1000, p=3, seed=0)
    >>> iboss.fit(X, y).wald_test("x0 = x1 = x2").df
    2
    """

    statistic: float
    df: int
    denominator_df: float
    pvalue: float

    @property
    def f_statistic(self) -> float:
        """`statistic` divided by `df`."""
        return self.statistic / self.df


def run_wald_test(
    hypothesis: Hypothesis,
    value: ArrayLike,
    names: Sequence[str],
    params: FloatArray,
    cov: FloatArray,
    param_df: FloatArray,
) -> WaldTest:
    """Test R params = r, for q coefficients with a (q, q) covariance."""
    matrix, values = _make_restrictions(hypothesis, value, names)
    terms = np.flatnonzero(matrix.any(axis=0))
    if not terms.size:
        raise ArgumentError(f"hypothesis must restrict a coefficient, got {hypothesis!r}")
    if dropped := [repr(names[term]) for term in terms.tolist() if math.isnan(params[term])]:
        raise ArgumentError(f"hypothesis names {format_list(dropped)}, which the fit dropped")
    stderr = np.sqrt(np.diag(cov)[terms])
    if not (stderr > 0).all():
        raise DataError("the fit has no residual variation, so its coefficients cannot be tested")

    # In units of standard errors, the rank decisions do not depend on the columns' scales.
    scaled = matrix[:, terms] * stderr
    row_norms = np.linalg.norm(scaled, axis=1)
    row_norms[row_norms == 0] = 1
    differences = (matrix[:, terms] @ params[terms] - values) / row_norms
    left, singular_values, right = np.linalg.svd(scaled / row_norms[:, None], full_matrices=False)
    rank = int(np.sum(singular_values > _RANK_TOLERANCE * singular_values[0]))
    coordinates = left[:, :rank].T @ differences
    scale = np.abs(differences).max() + np.abs(values / row_norms).max()
    if np.abs(differences - left[:, :rank] @ coordinates).max() > 1e-8 * scale:
        raise ArgumentError(f"the restrictions of hypothesis {hypothesis!r} contradict each other")

    correlation = cov[np.ix_(terms, terms)] / np.outer(stderr, stderr)
    variances, axes = np.linalg.eigh(right[:rank] @ correlation @ right[:rank].T)
    if not variances[0] > 1e-13 * variances[-1]:
        raise DataError(
            f"the covariance of the {rank:,} restrictions is not positive definite, as with fewer "
            "clusters than restrictions; test fewer at once"
        )
    statistic = float(np.sum((axes.T @ (coordinates / singular_values[:rank])) ** 2 / variances))
    # The harmonic mean lets the least certain standard errors dominate.
    inverse_df = float(np.mean(1 / param_df[terms]))
    denominator_df = 1 / inverse_df if inverse_df else math.inf
    pvalue = compute_f_pvalue(statistic / rank, rank, denominator_df)
    return WaldTest(statistic, rank, denominator_df, pvalue)


def _make_restrictions(
    hypothesis: Hypothesis, value: ArrayLike, names: Sequence[str]
) -> tuple[FloatArray, FloatArray]:
    """Return the (m, q) matrix R and the (m,) vector r."""
    values = to_numeric_columns("value", value).to_floats()
    texts = [hypothesis] if isinstance(hypothesis, str) else hypothesis
    if isinstance(texts, (list, tuple)) and texts and all(isinstance(text, str) for text in texts):
        if values.any():
            raise ArgumentError("value is for a matrix; in text, write the value after an = sign")
        rows = np.array([row for text in texts for row in _parse_restrictions(str(text), names)])
        matrix, values = rows[:, :-1], -rows[:, -1]
    else:
        matrix = np.atleast_2d(to_numeric_columns("hypothesis", hypothesis).to_floats())
    if matrix.shape[1:] != (len(names),) or values.shape not in [(), (len(matrix),)]:
        raise ArgumentError(
            f"hypothesis must have {len(names)} columns, and value one entry for each of its rows, "
            f"got shapes {matrix.shape} and {values.shape}"
        )
    if not (np.isfinite(matrix).all() and np.isfinite(values).all()):
        raise ArgumentError(f"hypothesis and value must be finite, got {hypothesis!r}")
    return matrix, np.broadcast_to(values, len(matrix))


def _parse_restrictions(text: str, names: Sequence[str]) -> list[FloatArray]:
    """Return a (q + 1,) row for each equation: its coefficients, and then its constant."""
    # A factor's name stands for all its indicators.
    symbols: dict[str, list[int]] = {}
    for term, name in enumerate(names):
        symbols.setdefault(get_factor_name(name), []).append(term)
    symbols |= {name: [term] for term, name in enumerate(names)}
    # Names can contain operators and commas, so they are replaced before the text is parsed.
    alternatives = "|".join(map(re.escape, sorted(symbols, key=len, reverse=True)))
    found_terms: list[list[int]] = []

    def replace_name(match: re.Match[str]) -> str:
        found_terms.append(symbols[match[1] or match[2]])
        return f" terms[{len(found_terms) - 1}] "

    pattern = rf"`({alternatives})`|(?<![\w.])(?![\d.]+(?![^\s,=*/+-]))({alternatives})(?![\w.\[])"
    source = re.sub(pattern, replace_name, text)

    def evaluate_node(node: ast.expr) -> FloatArray:
        """Return (m, q + 1) linear forms, where m is 1 except for a factor."""
        match node:
            case ast.Constant(int(number) | float(number)):
                return np.append(np.zeros(len(names)), number)[None]
            case ast.Subscript(ast.Name("terms"), ast.Constant(int(index))):
                return np.equal.outer(found_terms[index], np.arange(len(names) + 1)) * np.ones(1)
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                return (
                    -evaluate_node(operand)
                    if isinstance(sign, ast.USub)
                    else evaluate_node(operand)
                )
            case ast.BinOp(left, ast.Add() | ast.Sub() as sign, right):
                return evaluate_node(left) + evaluate_node(right) * (
                    -1 if isinstance(sign, ast.Sub) else 1
                )
            case ast.BinOp(left, ast.Mult() | ast.Div() as operator, right):
                first, second = evaluate_node(left), evaluate_node(right)
                is_product = isinstance(operator, ast.Mult)
                if not second[:, :-1].any():
                    constant = float(second[0, -1])
                    return first * constant if is_product else first * (1 / constant)
                if is_product and not first[:, :-1].any():
                    return second * float(first[0, -1])
        raise ValueError

    rows: list[FloatArray] = []
    try:
        for equation in filter(str.strip, re.split(r"[,;\n]", source)):
            sides = [
                evaluate_node(ast.parse(side.strip(), mode="eval").body)
                for side in re.split("==?", equation)
            ]
            for difference in [side - sides[-1] for side in sides[:-1]] or sides:
                rows.extend(difference)
    except SyntaxError, ValueError, IndexError, ArithmeticError, RecursionError:
        rows = []
    if not rows:
        raise ArgumentError(
            'hypothesis must be linear equations such as "a = 0, b = 2 * c", in the coefficients '
            f"{format_list(map(repr, names), 20)}; got {text!r}"
        )
    return rows
