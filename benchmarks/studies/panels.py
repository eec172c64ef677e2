"""A study's results, as a Markdown table and as a figure."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullFormatter

import iboss
from iboss.plot.style import get_series_style

# Each method has the same color and marker in every figure.
_STYLE_ORDER = ["uniform", "iboss", "optimal", "hybrid", "leverage", "iboss-t", "full"]
_STYLE_ALIASES = {
    "osmac": "leverage",
    "oss": "leverage",
    "directional": "iboss-t",
    "screened": "iboss-t",
    "valg1": "iboss-t",
    "alg1": "full",
    "blocks": "leverage",
}


class Panel:
    """Repeated measurements of some series against one variable."""

    def __init__(
        self,
        title: str,
        x_label: str,
        y_label: str,
        aggregate: Callable = np.mean,
        log_scale: bool = True,
    ) -> None:
        self.title, self.x_label, self.y_label = title, x_label, y_label
        self.aggregate, self.log_scale = aggregate, log_scale
        self._values: dict[str, dict[float, list[float]]] = defaultdict(lambda: defaultdict(list))

    def add_value(self, series: str, x: float, value: float) -> None:
        self._values[series][x].append(value)

    def compute_series(self) -> dict[str, dict[float, float]]:
        return {
            name: {x: self.aggregate(values) for x, values in points.items()}
            for name, points in self._values.items()
        }

    def format_table(self) -> str:
        values_by_series = self.compute_series()
        x_values = sorted({x for points in values_by_series.values() for x in points})
        rows = [[self.x_label, *(f"{x:,g}" for x in x_values)], ["---"] * (1 + len(x_values))]
        rows += [
            [name, *(f"{points[x]:.3g}" if x in points else "" for x in x_values)]
            for name, points in values_by_series.items()
        ]
        return f"{self.title}: {self.y_label}\n\n" + "\n".join(
            f"| {' | '.join(row)} |" for row in rows
        )


def save_figure(panels: Sequence[Panel], path: Path) -> None:
    column_count = len(panels) if len(panels) <= 4 else 4 if len(panels) % 4 == 0 else 3
    row_count = -(-len(panels) // column_count)
    figure = Figure((3.1 * column_count + 1.2, 2.8 * row_count), layout="constrained")
    handles = {}
    for panel_number, panel in enumerate(panels, start=1):
        ax = figure.add_subplot(row_count, column_count, panel_number)
        for index, (name, points) in enumerate(panel.compute_series().items()):
            style_name = _STYLE_ALIASES.get(name, name)
            style = get_series_style(
                _STYLE_ORDER.index(style_name) if style_name in _STYLE_ORDER else index
            )
            (handles[name],) = ax.plot(
                *zip(*sorted(points.items()), strict=True), markersize=4, linewidth=1.2, **style
            )
        x_values = sorted({x for points in panel.compute_series().values() for x in points})
        ax.set(
            xlabel=panel.x_label,
            ylabel=panel.y_label,
            yscale="log" if panel.log_scale else "linear",
        )
        if x_values[-1] > 8 * x_values[0]:
            ax.set_xscale("log")
            ax.xaxis.set_minor_formatter(NullFormatter())
        else:
            ax.set_xticks(x_values)
        ax.set_title(panel.title, fontsize="medium")
        ax.grid(color="0.9")
    figure.legend(handles.values(), handles, loc="outside right center", frameon=False)
    figure.savefig(path, dpi=80)


def fit_each_method(
    X: np.ndarray, y: np.ndarray, k: int, methods: Iterable[str], seed: int, **options: object
) -> dict[str, iboss.Fit]:
    """Fit by each method, where "full" means `fit_full`."""
    return {
        method: iboss.fit_full(X, y, **options)
        if method == "full"
        else iboss.fit(X, y, k, method=method, seed=seed, check=False, **options)
        for method in methods
    }
