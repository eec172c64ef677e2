"""Plots of fits and comparisons."""

from collections.abc import Iterator, Sequence
from typing import Protocol

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogFormatter, PercentFormatter

from iboss.base.errors import ArgumentError, format_list
from iboss.base.validation import check_choice
from iboss.plot.style import (
    OneOrMany,
    add_legend,
    escape_label,
    get_series_style,
    label_results,
    resolve_axes,
)
from iboss.results import Fit, LassoFit

_METRIC_LABELS = {
    "distance": "Distance to the full fit (its standard errors)",
    "mse": "Squared error of the slopes",
    "excess": "Excess loss on all rows",
    "coverage": "Coverage of 95% intervals",
    "efficiency": "Certified D-efficiency",
    "energy": "Energy distance from all rows",
    "seconds": "Seconds",
}
_MAX_LABELED_PATH_COUNT = 6


class MetricRow(Protocol):
    """One method at one k, with an attribute for each metric."""

    @property
    def method(self) -> str: ...

    @property
    def k(self) -> int: ...


class MetricTable(Protocol):
    """The interface of `iboss.Comparison` that `error_by_k` uses."""

    @property
    def columns(self) -> Sequence[str]: ...

    def __iter__(self) -> Iterator[MetricRow]: ...


def coefficients(
    fits: OneOrMany[Fit], full: Fit | None = None, *, alpha: float = 0.05, ax: Axes | None = None
) -> Axes:
    """Plot slopes with their confidence intervals, beside those of the full fit.

    Parameters
    ----------
    fits : Fit, or a list or dict of them
        Fits with the same covariates. The keys of a dict are the legend labels.
    full : Fit, optional
        The fit on all rows. The default is its estimate from the first fit's check.
    alpha : float
        One minus the confidence level.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.linear("normal", n=10_000, p=3, seed=0)
    >>> ax = iboss.plot.coefficients(iboss.fit(X, y, seed=0), iboss.fit_full(X, y))
    """
    labeled_fits = label_results(
        fits, lambda fit: "all rows" if fit.subdata is None else fit.subdata.method
    )
    first_fit = labeled_fits[0][1]
    slopes = first_fit._slope_terms
    names, y_positions = [first_fit.names[term] for term in slopes], np.arange(len(slopes))
    ax = resolve_axes(ax)
    offsets = np.linspace(-0.3, 0.3, len(labeled_fits) + 3)[1:-1]
    series = labeled_fits if full is None else [*labeled_fits, ("all rows", full)]
    for index, (label, fit) in enumerate(series):
        if (fit_names := [fit.names[term] for term in fit._slope_terms]) != names:
            raise ArgumentError(
                f"fits must have the same covariates, but {label!r} has "
                f"{format_list(fit_names)} instead of {format_list(names)}"
            )
        style = (
            get_series_style(index)
            if index < len(labeled_fits)
            else {"color": "black", "marker": "|"}
        )
        margins = np.ptp(fit.conf_int(alpha)[fit._slope_terms], axis=1) / 2
        ax.errorbar(
            fit.coef.ravel(),
            y_positions + offsets[index],
            xerr=margins,
            linestyle="",
            markersize=5,
            label=label,
            **style,
        )
    if full is None and first_fit.check is not None:
        estimate = first_fit.check.full_params[slopes]
        ax.plot(
            estimate, y_positions + offsets[-1], "kx", markersize=5, label="all rows (estimated)"
        )
    ax.set_yticks(
        y_positions,
        list(map(escape_label, names)),
        fontsize="medium" if len(names) < 20 else "x-small",
    )
    ax.set(xlabel=f"Slope, with its {100 * (1 - alpha):g}% interval", ylim=(len(names) - 0.5, -0.5))
    ax.grid(axis="x", color="0.9")
    add_legend(ax)
    return ax


def error_by_k(
    comparison: MetricTable, metric: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Plot one metric of a comparison against k, with a line for each method.

    Parameters
    ----------
    comparison : Comparison
        The result of `iboss.compare`.
    metric : str, optional
        A column of the table. The default is distance, or efficiency without a response.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import iboss
    >>> X = iboss.datasets.covariates("normal", n=5000, p=3, seed=0)
    >>> iboss.plot.error_by_k(iboss.compare(X, k=[30, 60])).get_ylabel()
    'Certified D-efficiency'
    """
    available_metrics = [name for name in _METRIC_LABELS if name in comparison.columns]
    metric = check_choice("metric", metric or available_metrics[0], available_metrics)
    ax = resolve_axes(ax)
    for index, method in enumerate(dict.fromkeys(row.method for row in comparison)):
        points = [(row.k, getattr(row, metric)) for row in comparison if row.method == method]
        ax.plot(*np.transpose(points), label=escape_label(method), **get_series_style(index))
    ax.set(xscale="log", xlabel="Rows chosen, k", ylabel=_METRIC_LABELS[metric])
    k_values = sorted({row.k for row in comparison})
    ax.set_xticks(k_values, [f"{k:,}" for k in k_values])
    ax.set_xticks([], minor=True)
    if metric == "coverage":
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    elif metric != "efficiency" and any(getattr(row, metric) > 0 for row in comparison):
        ax.set_yscale("log")
        if metric == "distance":
            ax.yaxis.set(
                major_formatter=LogFormatter(),
                minor_formatter=LogFormatter(minor_thresholds=(2, 0.5)),
            )
    ax.grid(color="0.9")
    add_legend(ax)
    return ax


def lasso_path(fit: LassoFit, *, ax: Axes | None = None) -> Axes:
    """Plot the slopes against alpha, label the first to enter, and mark the selected alpha.

    Parameters
    ----------
    fit : LassoFit
        The result of `iboss.fit_lasso`.
    ax : matplotlib.axes.Axes, optional
        The axes to draw on. The default is a new figure.

    Returns
    -------
    matplotlib.axes.Axes

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.linear("normal", n=10_000, p=8, seed=0)
    >>> iboss.plot.lasso_path(iboss.fit_lasso(X, y, seed=0)).get_ylabel()
    'Slope'
    """
    nonzero_counts = np.count_nonzero(fit.coef_path, axis=0)
    entry_order = np.argsort(-nonzero_counts, kind="stable")[: np.count_nonzero(nonzero_counts)]
    ax = resolve_axes(ax)
    if len(entry_order) > _MAX_LABELED_PATH_COUNT:
        ax.plot(
            fit.alphas,
            fit.coef_path[:, entry_order[_MAX_LABELED_PATH_COUNT:]],
            color="0.75",
            linewidth=0.7,
        )
    for index, column in enumerate(entry_order[:_MAX_LABELED_PATH_COUNT]):
        name = escape_label(fit.names[column])
        ax.plot(
            fit.alphas,
            fit.coef_path[:, column],
            label=name,
            markevery=12,
            markersize=4,
            **get_series_style(index),
        )
    ax.axvline(fit.alpha, color="black", linestyle="--", linewidth=1, label="alpha chosen")
    ax.set(xscale="log", xlabel="Penalty, alpha", ylabel="Slope")
    ax.xaxis.set_inverted(True)
    add_legend(ax)
    return ax
