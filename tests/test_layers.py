"""Architecture rules: layer order, no import cycles, and no comparison of families."""

import ast
import functools
import graphlib
import importlib.util
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE_DIRECTORY = ROOT / "python" / "iboss"
CPP_DIRECTORY = ROOT / "cpp"

# From lowest to highest. A layer may import only itself and lower layers.
INNER_LAYERS = [
    *("_core", "base", "families", "tables", "schema", "sources", "fitting", "methods", "results"),
    "api",
]
OUTER_LAYERS = ["datasets", "plot", "comparison", "sklearn", "cli", "__main__"]
PYTHON_LAYERS = INNER_LAYERS + OUTER_LAYERS
CPP_LAYERS = ["base", "kernels", "algebra", "table", "scan", "fit", "select", "bindings"]

FAMILY_NAMES = {"gaussian", "binomial", "poisson"} | (
    {path.stem for path in PACKAGE_DIRECTORY.glob("families/*.py")} - {"__init__", "family"}
)
PYTHON_FAMILY_EXPRESSION = re.compile(
    r"(.*[._])?family(_name|_kind|_spec)?(\.kernel_spec)?(\.(name|kind|link))?"
)
CPP_FAMILY_COMPARISON = re.compile(
    r"""
    (==|!=|\bcase)\s*(\w+::)*(Family|Link)\w*::
    | \b(Family|Link)\w*::\w+\s*[=!]=
    | family(_spec|_kind)?_?(\(\))?((\.|->)(kind|link)(\(\))?)?\s*[=!]=
    | \bswitch\s*\([^)]*family
    | \b(is_same|is_same_v|same_as)<[^>]*\b(NAMES)
    """.replace("NAMES", "|".join(name.title().replace("_", "") for name in FAMILY_NAMES)),
    re.VERBOSE,
)


def get_module_name(path):
    parts = path.relative_to(PACKAGE_DIRECTORY.parent).with_suffix("").parts
    return ".".join(parts).removesuffix(".__init__")


MODULE_PATHS = {get_module_name(path): path for path in sorted(PACKAGE_DIRECTORY.rglob("*.py"))}
CPP_PATHS = sorted(CPP_DIRECTORY.rglob("*.[ch]pp"))


def get_layer(module):
    """Return the layer of a module, or "" for the package's `__init__`."""
    return module.partition(".")[2].partition(".")[0]


def find_imports(source, package):
    """Return the modules of iboss that `source` imports: lazily, for typing or at any depth."""
    modules = set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names=aliases):
                modules.update(alias.name for alias in aliases)
            case ast.ImportFrom(module=module, names=aliases, level=level):
                parent = importlib.util.resolve_name("." * level + (module or ""), package)
                for alias in aliases:
                    child = f"{parent}.{alias.name}"
                    modules.add(child if child in {*MODULE_PATHS, "iboss._core"} else parent)
            case ast.Call(func=function, args=[ast.Constant(value=str(name)), *_]):
                if ast.unparse(function).endswith("import_module"):
                    modules.add(importlib.util.resolve_name(name, package))
    return {module for module in modules if module.partition(".")[0] == "iboss"}


@functools.cache
def build_import_graph():
    return {
        module: find_imports(path.read_text("utf-8"), get_module_name(path.with_stem("__init__")))
        for module, path in MODULE_PATHS.items()
    }


def list_imports():
    graph = build_import_graph()
    return [(module, imported) for module in graph for imported in sorted(graph[module])]


def is_upward_import(module, imported):
    layer, imported_layer = get_layer(module), get_layer(imported)
    if not layer:
        return False
    if not imported_layer:
        return layer in INNER_LAYERS
    return PYTHON_LAYERS.index(imported_layer) > PYTHON_LAYERS.index(layer)


def is_specific_family(node):
    """Return whether `node` is a family's name, class or constant, or a collection with one."""
    match node:
        case ast.Constant(value=str(name)) | ast.Name(id=name) | ast.Attribute(attr=name):
            normalized = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
            return normalized.removesuffix("_family") in FAMILY_NAMES
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Set(elts=items):
            return any(map(is_specific_family, items))
        case ast.BinOp(op=ast.BitOr()):
            return is_specific_family(node.left) or is_specific_family(node.right)
    return False


def is_family_variable(node):
    return PYTHON_FAMILY_EXPRESSION.fullmatch(ast.unparse(node)) is not None


def is_family_comparison(node):
    match node:
        case ast.Compare(comparators=[ast.Constant(value=None)]):
            return False
        case ast.Compare(left=left, comparators=comparators):
            operands = [left, *comparators]
            return any(is_specific_family(item) or is_family_variable(item) for item in operands)
        case ast.Match(subject=subject):
            return is_family_variable(subject)
        case ast.MatchValue(value=value) | ast.MatchClass(cls=value):
            return is_specific_family(value)
        case ast.Call(func=ast.Name(id="isinstance" | "issubclass"), args=[_, classes]):
            return is_specific_family(classes)
        case ast.Dict(keys=keys):  # a table keyed by family is a chain of comparisons
            return any(map(is_specific_family, keys))
    return False


def find_family_comparisons(source):
    return [node.lineno for node in ast.walk(ast.parse(source)) if is_family_comparison(node)]


def test_every_python_module_belongs_to_a_layer():
    assert {get_layer(module) for module in MODULE_PATHS} == {"", *PYTHON_LAYERS} - {"_core"}


def test_python_layers_import_only_lower_layers():
    assert [pair for pair in list_imports() if is_upward_import(*pair)] == []


def test_outer_layers_do_not_import_core():
    importers = [module for module, imported in list_imports() if imported == "iboss._core"]
    assert [module for module in importers if get_layer(module) in OUTER_LAYERS] == []


def test_import_graph_has_no_cycle():
    try:
        graphlib.TopologicalSorter(build_import_graph()).prepare()
    except graphlib.CycleError as error:
        pytest.fail(f"import cycle: {' -> '.join(reversed(error.args[1]))}", pytrace=False)


def test_python_outside_families_does_not_compare_families():
    locations = [
        f"{path.relative_to(ROOT)}:{line_number}"
        for module, path in MODULE_PATHS.items()
        if get_layer(module) != "families"
        for line_number in find_family_comparisons(path.read_text("utf-8"))
    ]
    assert locations == []


def test_cpp_layers_include_only_lower_layers():
    layers = {path: path.relative_to(CPP_DIRECTORY).parts[0] for path in CPP_PATHS}
    assert set(layers.values()) == set(CPP_LAYERS)
    upward_includes = [
        (str(path.relative_to(ROOT)), included_layer)
        for path, layer in layers.items()
        for included_layer in re.findall(r'(?m)^#include "(\w+)/', path.read_text("utf-8"))
        if CPP_LAYERS.index(included_layer) > CPP_LAYERS.index(layer)
    ]
    assert upward_includes == []


def test_cpp_outside_families_does_not_compare_families():
    locations = [
        f"{path.relative_to(ROOT)}:{line_number}"
        for path in CPP_PATHS
        if not path.is_relative_to(CPP_DIRECTORY / "kernels" / "families")
        for line_number, line in enumerate(path.read_text("utf-8").splitlines(), start=1)
        if CPP_FAMILY_COMPARISON.search(line.partition("//")[0])
    ]
    assert locations == []


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import iboss, numpy", "iboss"),
        ("from iboss import fit", "iboss"),
        ("from iboss import _core", "iboss._core"),
        ("lazy import iboss.plot", "iboss.plot"),
        ("lazy from iboss import plot", "iboss.plot"),
        ("from ..plot import rows", "iboss.plot"),
        ("def draw():\n    from iboss.plot import rows", "iboss.plot"),
        ("if TYPE_CHECKING:\n    from iboss.plot import rows", "iboss.plot"),
        ("importlib.import_module('iboss.plot')", "iboss.plot"),
    ],
)
def test_find_imports_detects_each_form(source, expected):
    assert find_imports(source, "iboss.api") == {expected}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("name == 'gaussian'", True),
        ("name in ('binomial', 'poisson')", True),
        ("kind != _core.FamilyKind.poisson", True),
        ("chosen is GAUSSIAN", True),
        ("spec.family.name == other", True),
        ("isinstance(value, Binomial | Poisson)", True),
        ("match name:\n    case 'poisson': pass", True),
        ("{'binomial': 'Logistic'}[name]", True),
        ("family is None", False),
        ("family.predictor_count > 1", False),
        ("fit(family='binomial')", False),
    ],
)
def test_find_family_comparisons_detects_each_form(source, expected):
    assert bool(find_family_comparisons(source)) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("if (kind == FamilyKind::poisson)", True),
        ("if (model.family.kind != other)", True),
        ("case FamilyKind::binomial:", True),
        ("if constexpr (std::is_same_v<F, Gaussian>)", True),
        ("FamilySpec family = {FamilyKind::gaussian};", False),
        ('.value("poisson", FamilyKind::poisson)', False),
    ],
)
def test_cpp_family_pattern_detects_each_form(source, expected):
    assert bool(CPP_FAMILY_COMPARISON.search(source)) == expected
