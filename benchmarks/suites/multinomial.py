"""Multinomial regression: the time of the full-data fit, and the accuracy of fits at k = 2000."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

import iboss
from harness import Measurement, Scale, format_shape, measure_reads, measure_speedup
from reference import multinomial, tables
from timing import measure_seconds

# sag and saga take many times as long as these, and liblinear has no multinomial model.
_SOLVERS = ("lbfgs", "newton-cholesky", "newton-cg")


def _measure_speed(scale: Scale) -> Iterator[Measurement]:
    X, y = multinomial.make_data(scale.limit_rows(1e6), scale.limit_columns(20), 5)
    seconds = {
        solver: measure_seconds(partial(LogisticRegression(alpha=0, solver=solver).fit, X, y))
        for solver in _SOLVERS
    }
    fastest, case = min(seconds, key=seconds.__getitem__), f"{format_shape(X)}, 5 classes"
    fit = partial(iboss.fit, X, y, family="multinomial")
    yield measure_speedup(
        f"{case}, fit against scikit-learn's fastest solver ({fastest})", fit, seconds[fastest], 4
    )
    yield measure_reads(f"{case}, fit", X, fit)
    yield measure_reads(f"{case}, fit_full", X, partial(iboss.fit_full, X, y, family="multinomial"))
    yield measure_reads(f"{case}, k = 2000 with the check", X, partial(fit, 2000, seed=1))


def _measure_accuracy(
    case: str, X: np.ndarray, y: np.ndarray, repeat_count: int
) -> Iterator[Measurement]:
    """Fit bootstrap samples, so that the full-data fit is the population's coefficients."""
    expected = iboss.fit_full(X, y, family="multinomial").params
    minimum_loss, rng = multinomial.compute_loss(X, y, expected), np.random.default_rng(0)
    excess, is_covered = {"hybrid": [], "uniform": []}, []
    for seed in range(repeat_count):
        rows = rng.integers(len(y), size=len(y))
        for method, losses in excess.items():
            fit = iboss.fit(
                X[rows], y[rows], 2000, method=method, family="multinomial", seed=seed, check=False
            )
            losses.append(multinomial.compute_loss(X, y, fit.params) - minimum_loss)
            if method == "hybrid":
                lower, upper = fit.conf_int().T
                is_covered.append((lower <= expected) & (expected <= upper))
    ratio = np.median(excess["hybrid"]) / np.median(excess["uniform"])
    yield Measurement(f"{case}, median excess loss over uniform sampling's", ratio, at_most=0.7)
    yield Measurement(f"{case}, coverage", 100 * np.mean(is_covered), "%", at_least=92)


def run_suite(scale: Scale) -> Iterator[Measurement]:
    yield from _measure_speed(scale)
    repeat_count = scale.limit_repeats(40)
    for design in ("t2", "lognormal"):
        X, y = multinomial.make_data(scale.limit_rows(1e5), 10, 5, design)
        yield from _measure_accuracy(f"{format_shape(X)}, {design}", X, y, repeat_count)
    if not (path := tables.DATA_DIRECTORY / "diamonds.csv.gz").exists():
        yield Measurement("diamonds' cut", None)
        return
    table = pd.read_csv(path)
    X = np.column_stack([np.log(table[["carat", "price"]]), table[["depth", "table"]]])
    yield from _measure_accuracy("diamonds' cut", X, pd.factorize(table["cut"])[0], repeat_count)
