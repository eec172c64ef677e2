"""Gamma, Tweedie, negative binomial and probit fits at k = 2000, against uniform sampling."""

import warnings
from collections.abc import Iterator

import numpy as np

import iboss
from harness import Measurement, Scale
from reference import tables
from reference.families import CASES

NAMES = ("gamma", "tweedie", "negative_binomial", "probit")


def _measure_fits(
    label: str, name: str, X: np.ndarray, y: np.ndarray, seeds: range, has_targets: bool
) -> Iterator[Measurement]:
    """Yield the ratio of the median excess deviances, and the coverage of the full-data fit."""
    family = CASES[name].family
    full_fit = iboss.fit_full(X, y, family=family)
    compute_deviance = CASES[name].make_reference(full_fit.alpha).deviance
    min_deviance = compute_deviance(y, full_fit.predict(X))
    excesses, is_covered = {"uniform": [], "hybrid": []}, []
    for seed in seeds:
        for method, values in excesses.items():
            try:
                fit = iboss.fit(X, y, 2000, method=method, family=family, seed=seed, check=False)
            except iboss.DataError:
                if method == "hybrid":
                    raise
                continue  # omitting uniform samples without an estimate favors that method
            values.append(compute_deviance(y, fit.predict(X)) - min_deviance)
        lower, upper = fit.conf_int().T
        is_covered.append((lower <= full_fit.params) & (full_fit.params <= upper))
    ratio = np.median(excesses["hybrid"]) / np.median(excesses["uniform"])
    at_most, at_least = (0.7, 92) if has_targets else (None, None)
    yield Measurement(f"{name}, {label}, excess loss over uniform's", ratio, at_most=at_most)
    coverage = 100 * np.mean(is_covered)
    yield Measurement(f"{name}, {label}, coverage", coverage, "%", at_least=at_least)


def _iter_real_tables() -> Iterator[tuple[str, str, np.ndarray, np.ndarray]]:
    X, log_price = tables.load_table("diamonds")
    yield "diamonds' price", "gamma", X, np.exp(log_price)
    X, delay = tables.load_table("flights")
    # Departure delay on a log scale, distance, air time, hour, month and origin.
    X = np.column_stack([np.arcsinh(X[:, 0]), X[:, 1:7]])
    yield "flights' minutes late", "tweedie", X, np.maximum(delay, 0)
    yield "flights' minutes late", "negative_binomial", X, np.maximum(delay, 0)
    yield "adult's income", "probit", *tables.load_table("adult")


def run_suite(scale: Scale) -> Iterator[Measurement]:
    seeds, rng = range(scale.limit_repeats(200)), np.random.default_rng(0)
    # Multivariate t with 3 degrees of freedom.
    X = rng.normal(size=(scale.limit_rows(1e5), 10))
    X /= np.sqrt(rng.chisquare(3, (len(X), 1)) / 3)
    with warnings.catch_warnings(action="ignore", category=iboss.IbossWarning):
        for name in NAMES:
            y = CASES[name].draw_response(rng, X @ np.resize([0.05, -0.05], 10))
            yield from _measure_fits("t3 covariates", name, X, y, seeds, has_targets=True)
        if not tables.DATA_DIRECTORY.is_dir():
            yield Measurement("public tables", None)
            return
        for label, name, X, y in _iter_real_tables():
            step = len(y) // scale.limit_rows(len(y))
            yield from _measure_fits(label, name, X[::step], y[::step], seeds, has_targets=False)
