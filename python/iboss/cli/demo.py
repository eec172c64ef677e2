"""``iboss demo``."""

import time
from collections.abc import Callable
from functools import partial

import click
import numpy as np

from iboss.api.fit import fit, fit_full
from iboss.api.sample import sample
from iboss.api.select import select
from iboss.base.resources import build_info
from iboss.base.types import FloatArray
from iboss.datasets import DESIGNS, linear
from iboss.results import Fit
from iboss.results.formatting import format_table

_DISPLAYED_TERM_COUNT = 4
_CURVED_COLUMN_COUNT = 3


@click.command()
@click.option("-n", "n", type=click.IntRange(min=1), default=1_000_000, help="The number of rows.")
@click.option("-p", "p", type=click.IntRange(min=1), default=50, help="The number of covariates.")
@click.option(
    "-k", "k", type=click.IntRange(min=1), default=1000, help="The number of rows to select."
)
@click.option(
    "--design",
    type=click.Choice(DESIGNS),
    default="lognormal",
    help="The distribution of the covariates.",
)
@click.option(
    "--seed", type=click.IntRange(min=0), default=0, help="Seeds the data and the samples."
)
def demo(n: int, p: int, k: int, design: str, seed: int) -> None:
    """Select and fit on a simulated table, and compare with uniform sampling and the full fit."""
    click.echo(f"Simulating {n:,} rows of {p} {design} covariates. Every true coefficient is 1.\n")
    X, y = linear(design, n, p, seed=seed)
    fits: dict[str, Callable[[], Fit]] = {
        method: partial(fit, X, y, k, method=method, check=False, seed=seed)
        for method in ("iboss", "optimal", "uniform")
    }
    fits["full fit"] = partial(fit_full, X, y)

    term_names = ["intercept", *(f"x{column}" for column in range(p))][:_DISPLAYED_TERM_COUNT]
    rows = [["", "rows", *term_names, "slope RMSE", "time"]]
    for name, run_fit in fits.items():
        start_time = time.perf_counter()
        result = run_fit()
        elapsed_seconds = time.perf_counter() - start_time
        estimates = [f"{value:.4f}" for value in result.params[:_DISPLAYED_TERM_COUNT]]
        slope_rmse = np.sqrt(np.mean((result.coef - 1) ** 2))
        rows.append(
            [
                name,
                f"{result.n_used:,}",
                *estimates,
                f"{slope_rmse:.4f}",
                f"{1e3 * elapsed_seconds:.0f} ms",
            ]
        )
    click.echo(format_table(rows))
    info = build_info()
    click.echo(f"\nTimes include selection. SIMD: {info['simd']}. Threads: {info['threads']}.")
    _compare_labeling(X, y, k, seed)


def _compare_labeling(X: FloatArray, linear_y: FloatArray, k: int, seed: int) -> None:
    """Print the fits of k labels of a response that the linear model only approximates."""
    curved_columns = X[:, :_CURVED_COLUMN_COUNT]
    y = linear_y + np.sum(10 * np.arctan(curved_columns) - curved_columns, axis=1)
    full_fit = fit_full(X, y)
    min_loss = np.mean((y - full_fit.predict(X)) ** 2)
    samples = {
        "sample": sample(X, k, seed=seed),
        "select, uniform": select(X, k, method="uniform", seed=seed),
        "select, iboss": select(X, k),
    }
    rows = [["", "excess loss", "95% intervals that cover the full fit"]]
    for name, subdata in samples.items():
        result = fit(X, y[subdata.indices], subdata=subdata, check=False)
        excess = np.mean((y - result.predict(X)) ** 2) / min_loss - 1
        lower, upper = result.conf_int().T
        covered_count = np.sum((lower <= full_fit.params) & (full_fit.params <= upper))
        rows.append([name, f"{excess:.1%}", f"{covered_count} of {len(lower)}"])
    click.echo(f"\nWith a curved response, and labels for only {k:,} rows:\n")
    click.echo(format_table(rows))
    click.echo("\nWhen labels cost money, use sample. Use select if the model is known to be true.")
