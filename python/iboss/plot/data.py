"""Plots that read the data: selected rows and residuals."""

from dataclasses import dataclass, field

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap, LogNorm
lazy from scipy.spatial import ConvexHull, QhullError

from iboss.api.prepare import prepare_data
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError
from iboss.base.types import (
    ColumnInput,
    ColumnKeys,
    FloatArray,
    IndexArray,
    RowsInput,
    TableInput,
)
from iboss.base.validation import check_row_indices
from iboss.families.multinomial import check_class_arguments
from iboss.fitting.problem import make_centered_model
from iboss.methods import IBOSS, Uniform
from iboss.methods.method import SelectionRequest
from iboss.plot.style import (
    OneOrMany,
    add_legend,
    escape_label,
    get_series_style,
    label_results,
    resolve_axes,
)
from iboss.results import Fit
from iboss.schema.column_spec import ColumnSpec
from iboss.sources.chunks import Chunk
from iboss.sources.prediction import open_fitted_data
from iboss.tables import ColumnType, open_table

_BIN_COUNT = 120
_LINE_STYLES = ("-", "-.", "--", ":")
_BATCH_ROW_COUNT = 1 << 16
_UNIFORM_ROW_COUNT, _MAX_EXTREME_ROW_COUNT, _MAX_GROUP_COUNT = 2000, 500, 10


@dataclass
class _DensityAccumulator:
    """A 2-D histogram. `low` and `span` have shape (2,), and `counts` is the flattened grid."""

    low: FloatArray
    span: FloatArray
    counts: IndexArray = field(default_factory=lambda: np.zeros(_BIN_COUNT**2, np.int64))

    def add(self, chunk: Chunk) -> None:
        for start in range(0, chunk.table.row_count, _BATCH_ROW_COUNT):
            offsets = np.arange(start, min(start + _BATCH_ROW_COUNT, chunk.table.row_count))
            x = np.asarray(chunk.gather_rows(chunk.table.first_row + offsets, 1).x)
            x_bins, y_bins = np.floor((x - self.low) * (_BIN_COUNT / self.span)).T
            bin_indices = y_bins * _BIN_COUNT + x_bins
            self.counts += np.bincount(
                bin_indices[~np.isnan(bin_indices)].astype(np.intp), minlength=_BIN_COUNT**2
            )

    def merge(self, other: _DensityAccumulator) -> None:
        self.counts += other.counts


def _compute_convex_hull(points: FloatArray) -> FloatArray:
    """Return the closed outline, shape (vertex count + 1, 2), of `points`, shape (n, 2)."""
    points = np.unique(points, axis=0)
    # Qhull's tolerance is relative to the largest coordinate, so each axis is scaled to [0, 1].
    spans = np.ptp(points, axis=0)
    try:
        vertices = ConvexHull(
            (points - points.min(axis=0)) / np.where(spans > 0, spans, 1)
        ).vertices
    except QhullError:  # collinear points: the hull is the segment from the first to the last
        return points[[0, -1, 0]]
    return points[[*vertices, vertices[0]]]


def rows(
    data: TableInput,
    subdata: OneOrMany[RowsInput],
    columns: ColumnKeys | None = None,
    *,
    hulls: bool | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the selected rows over the density of all rows.

    Parameters
    ----------
    data : array, data frame, file or Dask collection
        The table that the rows were selected from.
    subdata : Subdata or array of int, or a list or dict of them
        The selections to plot. The keys of a dict are the legend labels.
    columns : pair of str or int, optional
        The columns on the x and y axes. The default is the first two numeric columns.
    hulls : bool, optional
        Whether to outline the convex hull of each selection. The default is True for several.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import iboss
    >>> X = iboss.datasets.covariates("normal", n=10_000, p=2, seed=0)
    >>> selections = [iboss.select(X, k=40, method=name) for name in ("iboss", "optimal")]
    >>> iboss.plot.rows(X, selections).get_xlabel()
    'x0'
    """
    reader = open_table(data)
    if columns is None:
        columns = [
            name
            for name in reader.column_names
            if reader.get_column_type(name) == ColumnType.numeric
        ][:2]
    source = prepare_data(
        reader, ColumnSpec(columns=columns), None, ExecutionContext()
    ).open_source()
    if source.covariate_count != 2:
        raise ArgumentError(f"columns must give two numeric columns, got {source.covariate_count}")
    moments = source.get_moments()
    low, high = moments.minimum[:2], moments.maximum[:2]
    margin = np.where(high > low, 0.03 * (high - low), np.maximum(np.abs(high), 1) / 2)
    low, high = low - margin, high + margin
    counts = source.reduce_chunks(_DensityAccumulator(low, high - low)).counts.reshape(
        _BIN_COUNT, _BIN_COUNT
    )

    ax = resolve_axes(ax)
    colormap = ListedColormap(colormaps["Greys"](np.linspace(0.2, 0.75, 64)))
    extent = (low[0], high[0], low[1], high[1])
    color_norm = LogNorm(1, max(int(counts.max()), 10))
    image = ax.imshow(
        counts,
        colormap,
        color_norm,
        aspect="auto",
        interpolation="nearest",
        origin="lower",
        extent=extent,
    )
    ax.figure.colorbar(image, cax=ax.inset_axes((1.03, 0, 0.03, 0.45)), label="All rows in a cell")
    selections = label_results(subdata, lambda selection: getattr(selection, "method", "chosen"))
    for index, (label, selected) in enumerate(selections):
        points = source.fetch_rows(check_row_indices("subdata", selected, source.count_rows())).x
        points = points[~np.isnan(points).any(axis=1)]
        # Selections often overlap, so marker size and line style vary to keep each visible.
        marker_size, line_style = (
            3.5 + 2 * min(len(selections) - 1 - index, 3),
            _LINE_STYLES[index % len(_LINE_STYLES)],
        )
        ax.plot(
            *points.T,
            linestyle="",
            markersize=marker_size,
            fillstyle="none",
            label=label,
            **get_series_style(index),
        )
        if len(points) and (len(selections) > 1 if hulls is None else hulls):
            ax.plot(
                *_compute_convex_hull(points).T,
                linewidth=1.4,
                linestyle=line_style,
                color=get_series_style(index)["color"],
            )
    ax.set(
        xlabel=escape_label(source.covariate_names[0]),
        ylabel=escape_label(source.covariate_names[1]),
    )
    add_legend(ax)
    return ax


def residuals(
    fit: Fit, data: TableInput, y: ColumnInput | None = None, *, ax: Axes | None = None
) -> Axes:
    """Plot a fit's residuals on extreme rows and on ordinary rows, with their binned means.

    If the model is correct, both means stay near zero. The extreme rows are those of IBOSS, and
    the ordinary ones a uniform sample. A GLM's residuals are divided by their standard deviation.

    Parameters
    ----------
    fit : Fit
        The fit whose residuals are plotted.
    data : array, data frame, file or Dask collection
        The table that was fitted.
    y : array or column, optional
        The response. It is required only if it was passed to the fit as an array.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.linear("normal", n=10_000, p=2, seed=0)
    >>> iboss.plot.residuals(iboss.fit(X, y, seed=0), X, y).get_ylabel()
    'Residual'
    """
    check_class_arguments(fit._family, residuals=fit)
    source = open_fitted_data(fit._schema, data, y)
    uniform_rows = Uniform().select_rows(SelectionRequest(source, _UNIFORM_ROW_COUNT)).indices
    extreme_count = min(_MAX_EXTREME_ROW_COUNT, max(source.count_usable_rows() // 10, 1))
    extreme_rows = IBOSS().select_rows(SelectionRequest(source, extreme_count)).indices
    model = make_centered_model(
        fit._family, fit._get_full_params(), np.zeros(source.covariate_count)
    )

    ax = resolve_axes(ax)
    ax.axhline(0, color="0.3", linewidth=0.8)
    for index, (label, selected) in enumerate(
        [("Ordinary rows", uniform_rows), ("Extreme rows", extreme_rows)]
    ):
        sample = source.fetch_rows(selected)
        eta = sample.compute_row_derivatives(model).predictor
        residual = sample.compute_pearson_residuals(model)
        ax.plot(
            eta,
            residual,
            linestyle="",
            markersize=3,
            alpha=0.35,
            markeredgewidth=0,
            **get_series_style(index),
        )
        groups = np.array_split(np.argsort(eta), min(_MAX_GROUP_COUNT, len(eta)))
        means = [(eta[group].mean(), residual[group].mean()) for group in groups]
        ax.plot(
            *np.transpose(means),
            linewidth=2,
            markeredgecolor="black",
            label=label,
            zorder=3,
            **get_series_style(index),
        )
    if fit._family.has_identity_link:
        ax.set(xlabel="Fitted value", ylabel="Residual")
    else:
        ax.set_yscale("symlog", linthresh=3)
        ax.set(xlabel="Linear predictor", ylabel="Pearson residual")
    add_legend(ax)
    return ax
