"""Pick the most informative rows of a big table, and fit regressions on them."""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from iboss import families, methods
from iboss.api.efficiency import efficiency
from iboss.api.energy_distance import energy_distance
from iboss.api.fit import fit, fit_full
from iboss.api.lasso import fit_lasso
from iboss.api.load import load
from iboss.api.planning import estimate_label_count
from iboss.api.sample import sample
from iboss.api.select import select
from iboss.api.split import split
from iboss.base.errors import (
    ArgumentError,
    ArgumentTypeError,
    CollinearityWarning,
    ConvergenceError,
    ConvergenceWarning,
    DataError,
    IbossWarning,
    MisfitWarning,
    MissingExtraError,
    MissingValueWarning,
    RankError,
    SeparationError,
    SpellingWarning,
    TooLargeError,
    UnusedColumnWarning,
)
from iboss.base.resources import apply_simd_override, build_info
from iboss.results import Check, Efficiency, Fit, LassoFit, Subdata, WaldTest
from iboss.tables import Files
lazy from iboss.api.incremental import IncrementalSelector
lazy from iboss.comparison import Comparison, compare

if TYPE_CHECKING:
    from iboss import datasets
    from iboss import plot as plot
    from iboss import sklearn as sklearn

__version__ = "0.3.0"

__all__ = [
    "ArgumentError",
    "ArgumentTypeError",
    "Check",
    "CollinearityWarning",
    "Comparison",
    "ConvergenceError",
    "ConvergenceWarning",
    "DataError",
    "Efficiency",
    "Files",
    "Fit",
    "IbossWarning",
    "IncrementalSelector",
    "LassoFit",
    "MisfitWarning",
    "MissingExtraError",
    "MissingValueWarning",
    "RankError",
    "SeparationError",
    "SpellingWarning",
    "Subdata",
    "TooLargeError",
    "UnusedColumnWarning",
    "WaldTest",
    "build_info",
    "compare",
    "datasets",
    "efficiency",
    "energy_distance",
    "estimate_label_count",
    "families",
    "fit",
    "fit_full",
    "fit_lasso",
    "load",
    "methods",
    "sample",
    "select",
    "split",
]

apply_simd_override()


def __getattr__(name: str) -> ModuleType:
    """Import a submodule, and any optional package that it needs, on first use."""
    if name in ("datasets", "plot", "sklearn"):
        return importlib.import_module(f"iboss.{name}")
    raise AttributeError(f"module 'iboss' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
