"""Locations of invalid cells, in the user's terms."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from iboss import _core
from iboss.base.errors import DataError
from iboss.base.types import IndexArray
from iboss.schema.profile import make_infinity_error

_ROLE_DESCRIPTIONS = {
    _core.Role.response: "the response y",
    _core.Role.weight: "weights",
    _core.Role.frequency: "freq_weights",
    _core.Role.offset: "offset",
    _core.Role.exposure: "exposure",
    _core.Role.first_group: "groups",
    _core.Role.second_group: "the second column of groups",
}


def describe_column(covariate_names: Sequence[str], column: int) -> str:
    """Describe a column of a `TableView`, which has the covariates and then the roles."""
    if column < len(covariate_names):
        return f"column {covariate_names[column]!r}"
    return _ROLE_DESCRIPTIONS[_core.Role(column - len(covariate_names))]


class CellLocator(NamedTuple):
    """Converts an `InvalidCellError` into a `DataError` that names the file, row and column."""

    covariate_names: Sequence[str]
    format_location: Callable[[int, str], str]  # from a row and a description of its column
    labels: tuple[float, float] | None = None  # of a binary response

    def for_rows(self, covariate_names: Sequence[str], indices: IndexArray) -> CellLocator:
        """Return the locator for a copy of the rows at `indices`."""
        return CellLocator(
            covariate_names, lambda row, column: self.format_location(int(indices[row]), column)
        )

    def make_error(self, error: _core.InvalidCellError) -> DataError:
        row, column, value = error.args
        location = self.format_location(row, describe_column(self.covariate_names, column))
        if math.isnan(value):
            return DataError(f'{location} is missing (NaN); missing="drop" leaves such rows out')
        if math.isinf(value):
            return make_infinity_error(location, value)
        role = _core.Role(column - len(self.covariate_names))
        if role != _core.Role.response:
            expected = "a positive number" if role == _core.Role.exposure else "at least 0"
            return DataError(f"{location} is {value:g}; expected {expected}")
        assert self.labels is not None
        return DataError(
            f"a binomial response needs exactly two values, but y has {self.labels[0]:g}, "
            f"{value:g} and {self.labels[1]:g}: {location} is {value:g}; "
            "for proportions, give the numbers of trials as weights"
        )
