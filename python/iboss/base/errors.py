"""Every error and warning that the package raises."""

import sys
import warnings
from collections.abc import Iterable


class ArgumentError(ValueError):
    """An argument has a value that cannot be used."""


class ArgumentTypeError(ArgumentError, TypeError):
    """An argument has a type that cannot be used."""


class DataError(ValueError):
    """The data contain a value that cannot be used."""


class RankError(DataError):
    """The selected rows cannot determine some coefficients, though the full data can."""


class SeparationError(DataError):
    """The likelihood has no maximum at finite coefficients."""


class ConvergenceError(DataError):
    """An iterative solver did not converge."""


class TooLargeError(ValueError, MemoryError):
    """A request is beyond the size limits, or cannot fit in memory."""


class MissingExtraError(ImportError):
    """A feature needs a package that is not installed."""


class IbossWarning(UserWarning):
    """The base of the package's warnings."""


class MissingValueWarning(IbossWarning):
    """Rows with missing values were dropped."""


class SpellingWarning(IbossWarning):
    """Levels of a factor differ only in spelling, and were treated as distinct."""


class UnusedColumnWarning(IbossWarning):
    """Columns that are not indexes, ids or dates were left out of the default covariates."""


class CollinearityWarning(IbossWarning):
    """Columns that depend on earlier ones were dropped from a fit."""


class MisfitWarning(IbossWarning):
    """A fit on subdata is further from the full-data fit than its intervals allow."""


class ConvergenceWarning(IbossWarning):
    """Refinement, or a lasso, stopped before it reached its tolerance."""


def emit_warning(message: str, category: type[Warning]) -> None:
    """Warn, pointing at the first caller outside the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "iboss":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def format_list(items: Iterable[object], limit: int = 8) -> str:
    """Join at most `limit` names or values for a message, and count the others."""
    texts = [str(item) for item in items]
    suffix = f" and {len(texts) - limit} more" if len(texts) > limit else ""
    return ", ".join(texts[:limit]) + suffix
