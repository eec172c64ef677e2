"""The studies of Chasiotis (2022)."""

import itertools
from functools import partial

import numpy as np

import iboss
from harness import Scale
from iboss.datasets import covariates, linear
from iboss.methods import Exchange
from reference import tables
from studies.panels import Panel, fit_each_method
from timing import measure_seconds


def run_exchange_quality(scale: Scale) -> list[Panel]:
    title = "normal, p = 10, k = 100"
    error_panel = Panel(title, "n", "MSE of the slopes")
    d_panel, a_panel = (
        Panel(title, "n", f"{kind}-efficiency against the ideal array", log_scale=False)
        for kind in "DA"
    )
    for n, seed in itertools.product((5e3, 1e4, 1e5), range(scale.limit_repeats(200))):
        X, y = linear("normal", scale.limit_rows(n), 10, sigma=3**0.5, seed=seed)
        for method, fit in fit_each_method(
            X, y, 100, ("uniform", "iboss", "oss", "alg1", "valg1", "optimal", "hybrid"), seed
        ).items():
            error_panel.add_value(method, n, np.sum((fit.coef - 1) ** 2))
            if seed < 20:
                efficiency = iboss.efficiency(X, fit.subdata)
                d_panel.add_value(method, n, efficiency.d)
                a_panel.add_value(method, n, efficiency.a)
    return [error_panel, d_panel, a_panel]


def run_exchange_passes(scale: Scale) -> list[Panel]:
    """At n = 1000 and p = 7. The gain is over the OSS start."""
    gain_panel = Panel("Alg1, K = 40", "Passes", "Gain in generalized variance, %", log_scale=False)
    time_panels = [
        Panel(name, "K", "Milliseconds", log_scale=False) for name in ("Alg1, 5 passes", "VAlg1")
    ]
    matrices = [
        covariates("normal", 1000, 7, seed=seed) for seed in range(scale.limit_repeats(100))
    ]

    def compute_generalized_variance(X: np.ndarray, k: int, method: object) -> float:
        return np.linalg.det(np.cov(X[iboss.select(X, k, method=method)].T, ddof=0))

    for k in (28, 42, 56):
        for X, passes in itertools.product(matrices, range(1, 7)):
            gain_panel.add_value(
                f"k = {k}",
                passes,
                100
                * (
                    compute_generalized_variance(X, k, Exchange("first", 40, passes))
                    / compute_generalized_variance(X, k, "oss")
                    - 1
                ),
            )
        for (panel, rule), candidates in itertools.product(
            zip(time_panels, ("first", "best"), strict=True), (20, 40, 60)
        ):
            call = partial(iboss.select, matrices[0], k, method=Exchange(rule, candidates))
            panel.add_value(f"k = {k}", candidates, 1e3 * measure_seconds(call))
    return [gain_panel, *time_panels]


def run_tetouan(scale: Scale) -> list[Panel]:
    if not tables.DATA_DIRECTORY.is_dir():
        print("The public tables are absent; set IBOSS_DATA to their directory.")
        return []
    methods = [
        "uniform",
        "iboss",
        "oss",
        Exchange("first", 10),
        Exchange("best", 10),
        "optimal",
        "hybrid",
    ]
    comparison = iboss.compare(
        *tables.load_table("tetouan"),
        k=[30, 50, 100, 1000],
        methods=methods,
        repeats=scale.limit_repeats(200),
        seed=0,
    )
    error_panel = Panel("Tetouan, by bootstrap", "k", "MSE of the slopes against the full fit")
    coverage_panel = Panel(
        "Tetouan, by bootstrap", "k", "Coverage of the full fit", log_scale=False
    )
    for row in comparison:
        error_panel.add_value(row.method, row.k, row.mse)
        coverage_panel.add_value(row.method, row.k, row.coverage)
    return [error_panel, coverage_panel]


STUDIES = {
    "exchange_quality": run_exchange_quality,
    "exchange_passes": run_exchange_passes,
    "tetouan": run_tetouan,
}
