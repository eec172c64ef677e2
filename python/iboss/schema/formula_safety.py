"""The syntax and functions that a saved formula may use without being trusted.

Code is safe if every node of its syntax tree is listed here. No listed function reads or writes a
file, evaluates text or exposes an object's internals.
"""

import ast
from collections.abc import Collection

import numpy as np

from iboss.schema.formula_syntax import TO_DAYS_FUNCTION


def _split_names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_STATEFUL_FUNCTIONS = _split_names("bs cc cr cs center poly scale standardize")
_FUNCTIONS = _STATEFUL_FUNCTIONS | _split_names(
    f"{TO_DAYS_FUNCTION} C I hashed log log2 log10 exp exp2 exp10 Treatment Poly Sum Helmert Diff "
    "abs round bool int float str"
)
_MODULE_MEMBERS = {
    "contr": _split_names("SAS custom diff helmert poly sum treatment"),
    "np": _split_names(
        "abs absolute add arccos arccosh arcsin arcsinh arctan arctan2 arctanh cbrt ceil clip "
        "column_stack cos cosh datetime64 deg2rad degrees digitize divide e exp exp2 expm1 fabs "
        "float32 float64 floor floor_divide fmax fmin fmod heaviside hypot inf int32 int64 "
        "interp isfinite isin isinf isnan isnat log log10 log1p log2 logaddexp logical_and "
        "logical_not logical_or logical_xor maximum minimum mod multiply nan nan_to_num negative "
        "pi pow power rad2deg radians reciprocal remainder rint round select sign sin sinh sqrt "
        "square subtract tan tanh timedelta64 trunc where array"
    ),
}
_ATTRIBUTES = _split_names(
    "abs astype between clip combine_first eq fillna ge gt isin isna isnull le lt map mask ne "
    "notna notnull pow replace round where "
    "dt date day day_name day_of_week day_of_year dayofweek dayofyear days days_in_month floor "
    "hour is_leap_year is_month_end is_month_start isocalendar minute month month_name normalize "
    "quarter second seconds strftime to_period total_seconds week weekday year "
    "str contains endswith get len lower slice split startswith strip upper"
)
# The number of positional arguments that precede one which is written to.
_INPUT_COUNTS = {"clip": 3, "round": 2, "nan_to_num": 1}
_MUTATING_KEYWORDS = ("out", "inplace", "copy")
_MAX_CONSTANT_EXPONENT = 1024
_PLAIN_NODES = (
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Subscript, ast.Slice),
    *(ast.List, ast.Tuple, ast.Set, ast.operator, ast.unaryop, ast.boolop, ast.cmpop, ast.Load),
)


def _is_safe_call(call: ast.Call) -> bool:
    for keyword in call.keywords:
        if keyword.arg is None or keyword.arg.startswith("_") or keyword.arg in _MUTATING_KEYWORDS:
            return False
    match call.func:
        case ast.Name(name) if name in _STATEFUL_FUNCTIONS:
            # formulaic pastes the text of this call into a string literal, which it evaluates.
            return {'"', "\\"}.isdisjoint(ast.unparse(call))
        case ast.Name(name) | ast.Attribute(ast.Name("np"), name):
            input_count = getattr(vars(np).get(name), "nin", _INPUT_COUNTS.get(name))
            return input_count is None or len(call.args) <= input_count
    return isinstance(call.func, ast.Attribute)


def _is_large_constant(left: ast.expr, right: ast.expr) -> bool:
    """Return whether a power or a shift could take unbounded time, as 9**9**9 does."""
    if any(isinstance(node, ast.Name) for side in (left, right) for node in ast.walk(side)):
        return False
    try:
        ast.literal_eval(left)
        return bool(abs(ast.literal_eval(right)) > _MAX_CONSTANT_EXPONENT)
    except ValueError, TypeError:
        return True


def _find_unsafe_node(node: ast.AST, variables: Collection[str]) -> ast.AST | None:
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Name(name):
            is_safe = name in variables or name in _FUNCTIONS
        case ast.Attribute(ast.Name(module), name) if module in _MODULE_MEMBERS:
            is_safe, children = name in _MODULE_MEMBERS[module], []
        case ast.Attribute(_, name):
            is_safe = name in _ATTRIBUTES
        case ast.Call():
            is_safe = _is_safe_call(node)
        case ast.Constant(value):
            is_safe = isinstance(value, str | int | float | None)
        case ast.Dict(keys):
            is_safe = None not in keys
        case ast.BinOp(left, ast.Pow() | ast.LShift(), right):
            is_safe = not _is_large_constant(left, right)
        case _:
            is_safe = isinstance(node, (ast.keyword, *_PLAIN_NODES))
    if not is_safe:
        return node
    return next(filter(None, (_find_unsafe_node(child, variables) for child in children)), None)


def find_unsafe_part(code: str, variables: Collection[str]) -> str | None:
    """Return the first part of `code` that is not known to be safe, or None if there is none."""
    if "`" in code:  # formulaic rewrites text in backticks before it parses the code
        return code
    try:
        node = _find_unsafe_node(ast.parse(code, mode="eval").body, variables)
        return None if node is None else ast.unparse(node)
    except SyntaxError, ValueError, RecursionError, MemoryError:
        return code
