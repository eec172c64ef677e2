"""The marginal distributions of selected rows, beside those of all rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
lazy from matplotlib import pyplot

from iboss.api.prepare import prepare_data
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError
from iboss.base.types import ColumnKeys, FloatArray, RowsInput, TableInput
from iboss.base.validation import check_row_indices
from iboss.methods import Uniform
from iboss.methods.method import SelectionRequest
from iboss.plot.style import OneOrMany, escape_label, get_series_style, label_results
from iboss.schema.column_spec import ColumnSpec
from iboss.schema.encoders import IndicatorEncoder

_REFERENCE_ROW_COUNT = 100_000
_BIN_COUNT, _TAIL_FRACTION = 24, 0.005
_MAX_DEFAULT_PANEL_COUNT, _PANELS_PER_ROW, _PANEL_SIZE_INCHES = 12, 3, (3.2, 2.3)


@dataclass(frozen=True)
class _Panel:
    """One column of the table: a number, or the indicators of a factor's levels after the first."""

    name: str
    terms: slice
    levels: Sequence[object] = ()

    def extract_values(self, x: FloatArray) -> FloatArray:
        """Return the (m,) numbers or level codes of (m, p) covariates, without missing values."""
        terms = x[:, self.terms]
        values = np.sum(terms * np.arange(1, terms.shape[1] + 1), axis=1)
        return values[~np.isnan(values)]  # type: ignore[no-any-return]


def _compute_edges(panel: _Panel, values: FloatArray) -> FloatArray:
    """Return equal bins over the bulk of `values`, centered on integers where those are all."""
    if panel.levels:
        return np.arange(len(panel.levels) + 1) - 0.5
    low, high = np.quantile(values, [_TAIL_FRACTION, 1 - _TAIL_FRACTION], method="nearest")
    if low == high:
        low, high = values.min(), values.max()
    if low == high or np.all(values % 1 == 0):
        width = math.ceil((high - low + 1) / _BIN_COUNT)
        return low - 0.5 + width * np.arange(math.ceil((high - low + 1) / width) + 1.0)
    return np.linspace(low, high, _BIN_COUNT + 1)


def _compute_shares(values: FloatArray, edges: FloatArray) -> FloatArray:
    """Return the fraction of `values` in each bin. The outer bins include everything beyond."""
    bins = np.searchsorted(edges[1:-1], values, side="right")
    return np.bincount(bins, minlength=len(edges) - 1) / max(len(values), 1)


def _format_percent(share: float, tick_index: int) -> str:
    return f"{100 * share:g}%"


def _create_axes(count: int) -> list[Axes]:
    column_count = min(count, _PANELS_PER_ROW)
    row_count = math.ceil(count / column_count)
    width, height = _PANEL_SIZE_INCHES
    size = (width * column_count, height * row_count + 0.4)
    figure = pyplot.figure(figsize=size, layout="constrained")
    return [figure.add_subplot(row_count, column_count, index + 1) for index in range(count)]


def marginals(
    data: TableInput,
    subdata: OneOrMany[RowsInput],
    columns: ColumnKeys | None = None,
    *,
    ax: Axes | Sequence[Axes] | None = None,
) -> list[Axes]:
    """Plot each column's histogram in the selected rows, over its histogram in all rows.

    The outer bins include the tails. Above 100,000 rows, a uniform sample of that size stands for
    all rows. Weights are ignored.

    Parameters
    ----------
    data : array, data frame, file or Dask collection
        The table that the rows were selected from.
    subdata : Subdata or array of int, or a list or dict of them
        The selections to plot. The keys of a dict are the legend labels.
    columns : sequence of str or int, optional
        The columns to plot. The default is the first 12 that are numbers or factors.
    ax : matplotlib.axes.Axes or a sequence of them, optional
        One for each column. The default is a new figure.

    Returns
    -------
    list of matplotlib.axes.Axes

    Examples
    --------
    >>> import iboss
    >>> X = iboss.datasets.covariates("normal", n=10_000, p=2, seed=0)
    >>> selections = [iboss.select(X, k=200, method=name) for name in ("energy", "iboss")]
    >>> [ax.get_xlabel() for ax in iboss.plot.marginals(X, selections)]
    ['x0', 'x1']
    """
    prepared = prepare_data(data, ColumnSpec(columns=columns), None, ExecutionContext())
    encoder, source = prepared.schema.covariates, prepared.open_source()
    assert isinstance(encoder, IndicatorEncoder)
    panels, first_term = [], 0
    for name in encoder.columns[: _MAX_DEFAULT_PANEL_COUNT if columns is None else None]:
        levels = encoder.levels.get(name, ())
        term_count = len(levels) - 1 if levels else 1
        panels.append(_Panel(name, slice(first_term, first_term + term_count), levels))
        first_term += term_count
    request = SelectionRequest(source, _REFERENCE_ROW_COUNT, seed=0)
    reference = source.fetch_rows(Uniform().select_rows(request).indices).x
    selections = [
        (label, source.fetch_rows(check_row_indices("subdata", rows, source.count_rows())).x)
        for label, rows in label_results(subdata, lambda rows: getattr(rows, "method", "chosen"))
    ]
    axes = _create_axes(len(panels)) if ax is None else [*np.ravel(np.array(ax, object))]
    if len(axes) != len(panels):
        raise ArgumentError(f"ax must have {len(panels)} axes, one a column, got {len(axes)}")

    for panel, panel_ax in zip(panels, axes, strict=True):
        values = panel.extract_values(reference)
        edges = _compute_edges(panel, values)
        panel_ax.stairs(
            _compute_shares(values, edges), edges, fill=True, color="0.82", label="all rows"
        )
        for index, (label, x) in enumerate(selections):
            panel_ax.plot(
                (edges[:-1] + edges[1:]) / 2,
                _compute_shares(panel.extract_values(x), edges),
                label=label,
                linestyle="" if panel.levels else "-",
                linewidth=1,
                markersize=5 if panel.levels else 3,
                **get_series_style(index),
            )
        panel_ax.set(xlabel=escape_label(panel.name), ylim=(0, None))
        panel_ax.yaxis.set(
            major_locator=MaxNLocator(4, steps=[1, 2, 5, 10]), major_formatter=_format_percent
        )
        if panel.levels:
            codes = range(0, len(panel.levels), math.ceil(len(panel.levels) / 16))
            names = [escape_label(panel.levels[code]) for code in codes]
            panel_ax.set_xticks(codes, names, rotation=45, ha="right", rotation_mode="anchor")
    axes[0].set_ylabel("Share of rows")
    if ax is None:
        handles, labels = axes[0].get_legend_handles_labels()
        axes[0].figure.legend(handles, labels, loc="outside upper center", ncols=4, frameon=False)
    else:
        axes[0].legend(frameon=False, fontsize="small")
    return axes
