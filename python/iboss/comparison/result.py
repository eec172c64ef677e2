"""The result of `compare`."""

import importlib
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
lazy import narwhals.stable.v2 as narwhals
lazy from matplotlib.axes import Axes

from iboss.base.optional import check_extra_installed
from iboss.base.types import JsonValue
from iboss.results.formatting import format_paragraphs, format_table, to_json_numbers
lazy from iboss.plot import error_by_k

_COLUMN_FORMATS = {
    "k": "{:,}",
    "distance": "{:.3g}",
    "mse": "{:.3g}",
    "excess": "{:.2%}",
    "coverage": "{:.0%}",
    "efficiency": "{:.3f}",
    "energy": "{:.3g}",
    "seconds": "{:.3g}",
    "failures": "{}",
}


class Outcome(NamedTuple):
    """The metrics of one method at one k. `Comparison` describes the fields."""

    method: str
    k: int
    distance: float = math.nan
    mse: float = math.nan
    excess: float = math.nan
    coverage: float = math.nan
    efficiency: float = math.nan
    seconds: float = math.nan
    failures: int = 0
    energy: float = math.nan


@dataclass(frozen=True, repr=False)
class Comparison:
    """A table of metrics with one row per method and k. Iteration yields the rows.

    Attributes
    ----------
    rows : tuple of named tuples
        Each has these fields, which are NaN where they do not apply.

        - ``method``, ``k``
        - ``distance``: the root mean square difference between the slopes and the full-data
          fit's, in standard errors of the full-data fit.
        - ``mse``: the mean of the summed squared differences, in the slopes' own units.
        - ``excess``: the median fraction by which the loss on all rows exceeds the full fit's.
        - ``coverage``: the fraction of 95% intervals that contain the full-data slope.
        - ``efficiency``: certified D-efficiency, for a GLM at the full-data fit. It ignores
          weights, so it is not the criterion that a weighted method optimizes.
        - ``energy``: without a response, the `iboss.energy_distance` of the rows, unweighted.
        - ``seconds``: the time to select the rows, and to fit them if there is a response.
        - ``failures``: the number of runs that raised an error, such as a rank-deficient sample.
    columns : tuple of str
        The fields that apply.
    seed : int
        Pass it as ``seed=`` to reproduce the comparison.
    notes : tuple of str
        The text printed below the table.

    Examples
    --------
    >>> import iboss
    >>> X = iboss.datasets.covariates("normal", n=10_000, p=3, seed=0)
    >>> max(iboss.compare(X, k=60), key=lambda row: row.efficiency).method
    'optimal'
    """

    rows: tuple[Outcome, ...]
    columns: tuple[str, ...]
    seed: int
    notes: tuple[str, ...]

    def __iter__(self) -> Iterator[Outcome]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def to_dict(self) -> dict[str, JsonValue]:
        """Return the columns as JSON-serializable lists, with None for NaN."""
        columns = {name: [getattr(row, name) for row in self.rows] for name in self.columns}
        return {
            name: values if name == "method" else to_json_numbers(np.array(values))
            for name, values in columns.items()
        }

    def to_frame(self, backend: str = "pandas") -> Any:
        """Return the table as a ``"pandas"``, ``"polars"`` or ``"pyarrow"`` data frame."""
        check_extra_installed(backend, "all", "to_frame")
        columns = {name: [getattr(row, name) for row in self.rows] for name in self.columns}
        return narwhals.from_dict(columns, backend=importlib.import_module(backend)).to_native()

    def plot(self, metric: str | None = None, *, ax: Axes | None = None) -> Axes:
        """Plot one metric against k, with a line for each method, and return the axes.

        Parameters
        ----------
        metric : str, optional
            A column of the table. The default is distance, or efficiency without a response.
        ax : matplotlib.axes.Axes, optional
            The axes to draw on. The default is a new figure.
        """
        return error_by_k(self, metric, ax=ax)

    def __repr__(self) -> str:
        def format_cell(row: Outcome, name: str) -> str:
            value = getattr(row, name)
            return "-" if math.isnan(value) else _COLUMN_FORMATS[name].format(value)

        lines = [
            [row.method, *(format_cell(row, name) for name in self.columns[1:])]
            for row in self.rows
        ]
        return f"{format_table([self.columns, *lines])}\n\n{format_paragraphs(self.notes)}".rstrip()
