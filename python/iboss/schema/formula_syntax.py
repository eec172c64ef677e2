"""What a formula's factors read, from their syntax trees, and the code that is evaluated for them.

In that code a generated variable replaces each column. formulaic keys the state of a transform by
its code with names reduced to identifiers, under which `margin %` and `margin $` would be equal.
"""

import ast
import enum
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.types import ASTNode
from formulaic.transforms import TRANSFORMS

from iboss.base.errors import ArgumentError
from iboss.tables import NUMBER_TYPES, ColumnType, TableReader, is_boolean

TO_DAYS_FUNCTION = "_iboss_to_days"

_BITWISE_OPERATORS = (ast.BitAnd, ast.BitOr, ast.BitXor, ast.LShift, ast.RShift)
_MISSING_VALUE_FUNCTIONS = frozenset(
    {"fillna", "isna", "isnull", "notna", "notnull", "combine_first"}
    | {"isnan", "isnat", "isfinite", "nan_to_num", "fmax", "fmin"}
)
_TIME_ATTRIBUTES = frozenset({"dt", "datetime64", "timedelta64"})
# Methods and NumPy functions whose result for one row depends on other rows.
_CROSS_ROW_PATTERN = re.compile(
    r"(nan)?(mean|median|std|var|sum|prod|min|max|argmin|argmax|quantile|percentile|cum\w+)"
    r"|amin|amax|average|ptp|sem|skew|kurt|kurtosis|mode|count|count_nonzero|size|shape|index|all|any"
    r"|idxmin|idxmax|nunique|unique|unique_\w+|value_counts|describe|agg|aggregate|transform|groupby"
    r"|rank|shift|diff|ediff1d|gradient|pct_change|rolling|expanding|ewm|ffill|bfill|interpolate"
    r"|duplicated|drop_duplicates|dropna|factorize|sort|sort_values|argsort|roll|flip|convolve|cov"
    r"|corr|corrcoef|autocorr|norm|histogram\w*|bincount|accumulate|nlargest|nsmallest|unwrap"
    r"|iloc|loc|iat|at|head|tail|sample|random|arange|linspace"
)


class View(enum.Enum):
    """The type with which a column reaches a factor."""

    number = enum.auto()  # float64, and days for a date or duration
    integer = enum.auto()
    boolean = enum.auto()
    timestamp = enum.auto()
    timedelta = enum.auto()
    factor = enum.auto()  # an ordered pandas categorical
    label = enum.auto()  # objects, which allow more operations than a categorical does


class Variable(NamedTuple):
    """A column as a factor reads it. With `allows_missing`, the factor handles missing values."""

    column: str
    view: View
    allows_missing: bool = False

    @property
    def is_categorical(self) -> bool:
        return self.view in (View.factor, View.label)

    @property
    def name(self) -> str:
        column = self.column.encode(errors="surrogatepass").hex()
        return f"_{self.view.name}{self.allows_missing:d}_{column}_"


class FactorCode(NamedTuple):
    """The code of a factor, in which `variables` replace the columns."""

    code: str
    variables: tuple[Variable, ...] = ()
    is_column: bool = False  # a bare column, or C() of one


def make_row_dependence_error(text: str, term: str) -> ArgumentError:
    return ArgumentError(
        f"in formula {text!r}, {term} depends on other rows; "
        "use a transform such as center() or scale(), or compute the column beforehand"
    )


def convert_times_to_days(values: Any) -> Any:
    """Convert the result of a factor, if it is a timestamp or a duration."""
    kind = getattr(getattr(values, "dtype", None), "kind", None)
    if kind == "M":
        values = pd.to_datetime(values, utc=True) - pd.Timestamp(0, tz="UTC")
    return values / np.timedelta64(1, "D") if kind in ("M", "m") else values


def check_powers(text: str) -> None:
    """Reject x**2, which crosses x with itself and so equals x."""
    nodes = [DefaultFormulaParser().get_ast(text)] if "**" in text or "^" in text else []
    while nodes:
        if not isinstance(node := nodes.pop(), ASTNode):
            continue
        operands = list(node.args)
        nodes += operands
        is_power = node.operator.symbol in ("**", "^")
        if is_power and not isinstance(operands[0], ASTNode):
            base, exponent = operands
            raise ArgumentError(
                f"in formula {text!r}, {base}{node.operator.symbol}{exponent} is an interaction of "
                f"{base} with itself, which equals {base}; for a power, write I({base}**{exponent})"
            )


def _get_default_view(reader: TableReader, column: str) -> View:
    return View.number if reader.get_value_type(column) in NUMBER_TYPES else View.factor


def _reads_other_rows(node: ast.AST, columns: dict[ast.AST, str]) -> bool:
    """Recognize aggregates by name, since a test on sample rows depends on their values."""

    def has_column(nodes: Iterable[ast.AST]) -> bool:
        return any(each in columns for root in nodes for each in ast.walk(root))

    match node:
        case ast.Call(ast.Name("lag" | "len" | "sum" | "sorted"), arguments):
            return has_column(arguments)
        case ast.Call(ast.Name("min" | "max"), [argument]):
            return has_column([argument])
        case ast.Call(ast.Attribute(ast.Name("np"), name), arguments, keywords):
            # With an axis, np.sum([a, b], axis=0) works on each row.
            has_axis = len(arguments) > 1 or any(keyword.arg == "axis" for keyword in keywords)
            is_row_wise = has_axis and bool(arguments) and arguments[0] not in columns
            is_cross_row = _CROSS_ROW_PATTERN.fullmatch(name) is not None
            return is_cross_row and not is_row_wise and has_column(arguments)
        case ast.Attribute(ast.Name("np"), "random"):
            return True
        case ast.Attribute(ast.Attribute(attr="str" | "dt")):
            return False
        case ast.Attribute(ast.Call(ast.Attribute(ast.Name("np"), name))) if "stack" in name:
            return False
        case ast.Attribute(value, name):
            return _CROSS_ROW_PATTERN.fullmatch(name) is not None and has_column([value])
    return False


class _FactorAnalysis:
    """How the syntax tree of one factor uses each of its `columns`."""

    def __init__(self, tree: ast.Expression, reader: TableReader) -> None:
        self._reader, nodes = reader, list(ast.walk(tree))
        functions = {node.func for node in nodes if isinstance(node, ast.Call)}
        self.columns: dict[ast.AST, str] = {}
        for node in nodes:
            match node:
                case ast.Name(name) | ast.Call(ast.Name("Q"), [ast.Constant(str(name))]):
                    if node not in functions and name in reader.column_names:
                        self.columns[node] = name
        for node in nodes:  # a column named np must not hide np.log
            match node:
                case ast.Attribute(ast.Name("np" | "contr" as name) as module, attribute):
                    if hasattr(TRANSFORMS[name], attribute):
                        self.columns.pop(module, None)
        self._equality_operands: set[ast.AST] = set()
        self._bitwise_operands: set[ast.AST] = set()
        self._nullable_columns: set[str | None] = set()
        self.uses_times = False
        for node in nodes:
            self._record_use(node)
        self.factor_column = None
        match tree.body:
            case ast.Call(ast.Name("C"), [first, *_]) if first in self.columns:
                self.factor_column = first

    def _record_use(self, node: ast.AST) -> None:
        match node:
            case ast.Compare(left, [ast.Eq() | ast.NotEq()], [ast.Constant()]):
                self._equality_operands.add(left)
            case ast.BinOp(left, operator, right) if isinstance(operator, _BITWISE_OPERATORS):
                self._bitwise_operands |= {left, right}
            case ast.UnaryOp(ast.Invert(), operand):
                self._bitwise_operands.add(operand)
            case ast.Call(ast.Attribute(value, name), arguments) if (
                name in _MISSING_VALUE_FUNCTIONS
            ):
                is_function = isinstance(value, ast.Name) and value.id == "np"
                roots = arguments if is_function else [value, *arguments]
                self._nullable_columns |= {self.columns.get(x) for y in roots for x in ast.walk(y)}
        match node:
            case ast.Attribute(attr=name) if name in _TIME_ATTRIBUTES:
                self.uses_times = True
            case ast.Compare(left, _, operands) | ast.Call(
                ast.Attribute(left, "between"), operands
            ):
                values = [getattr(each, "value", None) for each in (left, *operands)]
                self.uses_times |= any(isinstance(value, str) for value in values)

    def get_variable(self, node: ast.AST) -> Variable:
        column = self.columns[node]
        is_nullable = column in self._nullable_columns
        return Variable(column, self._get_view(node, column, is_nullable), is_nullable)

    def _get_view(self, node: ast.AST, column: str, is_nullable: bool) -> View:
        value_type = self._reader.get_value_type(column)
        if node is self.factor_column:
            return View.label if value_type is ColumnType.numeric else View.factor
        if value_type not in NUMBER_TYPES:
            declared = self._reader.get_declared_levels(column)
            has_order = any(isinstance(level, str) for level in declared)
            is_factor = not is_nullable and (has_order or node in self._equality_operands)
            return View.factor if is_factor else View.label
        if value_type is not ColumnType.numeric and self.uses_times:
            return View.timestamp if value_type is ColumnType.datetime else View.timedelta
        if node in self._bitwise_operands and not is_nullable:
            return (
                View.boolean if is_boolean(self._reader.get_description(column)) else View.integer
            )
        return View.number


class _VariableSubstitution(ast.NodeTransformer):
    def __init__(self, variables: dict[ast.AST, Variable]) -> None:
        self._variables = variables

    def visit(self, node: ast.AST) -> Any:
        if node in self._variables:
            return ast.Name(self._variables[node].name)
        return self.generic_visit(node)


def translate_factor(text: str, factor: Any, reader: TableReader) -> FactorCode:
    """Return the code for a factor of the formula `text`."""
    if factor.eval_method.value == "literal":
        return FactorCode(factor.expr)
    if factor.eval_method.value == "lookup":
        column = reader.resolve_column("formula", factor.expr)
        variable = Variable(column, _get_default_view(reader, column))
        return FactorCode(variable.name, (variable,), is_column=True)
    tree = ast.parse(re.sub(r"`([^`]*)`", lambda name: f"Q({name[1]!r})", factor.expr), mode="eval")
    analysis = _FactorAnalysis(tree, reader)
    if any(_reads_other_rows(node, analysis.columns) for node in ast.walk(tree)):
        raise make_row_dependence_error(text, factor.expr)
    variables = {node: analysis.get_variable(node) for node in analysis.columns}
    code = ast.unparse(_VariableSubstitution(variables).visit(tree))
    if analysis.uses_times and not code.startswith("C("):
        code = f"{TO_DAYS_FUNCTION}({code})"
    return FactorCode(
        code, tuple(dict.fromkeys(variables.values())), analysis.factor_column is not None
    )
