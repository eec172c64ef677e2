"""Series styles, labels and figure layout shared by the plots."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from matplotlib.axes import Axes
from matplotlib.figure import Figure
lazy from matplotlib import pyplot

type OneOrMany[Item] = Item | Sequence[Item] | Mapping[str, Item]

# The colorblind-safe Okabe-Ito palette, without yellow, which has low contrast on white.
_COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
_MARKERS = "o^sDvPX*"
_FIGURE_SIZE_INCHES = (7, 4.5)


def get_series_style(index: int) -> dict[str, Any]:
    """Return Matplotlib keyword arguments. The marker distinguishes series in grayscale."""
    return {"color": _COLORS[index % len(_COLORS)], "marker": _MARKERS[index % len(_MARKERS)]}


def escape_label(label: object) -> str:
    """Escape "$", which starts mathtext, and a leading "_", which hides a legend entry."""
    text = str(label).replace("$", r"\$")
    return f" {text}" if text.startswith("_") else text


def label_results[Result](
    results: OneOrMany[Result], get_label: Callable[[Result], str]
) -> list[tuple[str, Result]]:
    """Return (label, result) pairs. A mapping supplies its keys as the labels.

    A list or tuple of row indices is one result.
    """
    if isinstance(results, Mapping):
        return [(escape_label(name), result) for name, result in results.items()]
    if isinstance(results, (list, tuple)) and not any(map(_is_index, results)):
        return [(get_label(result), result) for result in results]
    result = cast("Result", results)
    return [(get_label(result), result)]


def _is_index(value: object) -> bool:
    return hasattr(value, "__index__") and not getattr(value, "ndim", 0)


def new_figure() -> Figure:
    """Return a figure that requires no display, for scripts that only save it.

    Examples
    --------
    >>> import iboss
    >>> ax = iboss.plot.new_figure().subplots()
    """
    return Figure(_FIGURE_SIZE_INCHES, layout="constrained")


def resolve_axes(ax: Axes | None) -> Axes:
    """Return `ax`, or the axes of a new pyplot figure if it is None."""
    if ax is not None:
        return ax
    return pyplot.subplots(figsize=_FIGURE_SIZE_INCHES, layout="constrained")[1]


def add_legend(ax: Axes) -> None:
    ax.legend(loc="upper left", bbox_to_anchor=(1.01, 1), frameon=False, fontsize="small")
