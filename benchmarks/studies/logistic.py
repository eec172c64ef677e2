"""The logistic studies of Yang (2017). Every coefficient is 0.5."""

import itertools

import numpy as np

from harness import Scale
from iboss.datasets import logistic
from studies.panels import Panel, fit_each_method


def _build_panel(
    scale: Scale,
    design: str,
    n: float,
    p: int,
    k_values: tuple[int, ...],
    methods: tuple[str, ...],
    repeat_count: int,
) -> Panel:
    panel = Panel(f"{design}, n = {n:,.0f}", "k", "MSE of the slopes")
    for seed in range(scale.limit_repeats(repeat_count)):
        X, y = logistic(design, scale.limit_rows(n), p, seed=seed)
        full_fit = fit_each_method(X, y, 0, ["full"], seed, family="binomial")
        for k in k_values:
            for method, fit in (
                fit_each_method(X, y, k, methods, seed, family="binomial") | full_fit
            ).items():
                panel.add_value(method, k, np.sum((fit.coef - 0.5) ** 2))
    return panel


def run_logistic_designs(scale: Scale) -> list[Panel]:
    methods = ("uniform", "osmac", "iboss", "optimal", "hybrid")
    small_cases = [
        (design, 1e4, (800, 1200, 2000), 100)
        for design in ("mznormal", "nznormal", "mixnormal", "t3")
    ]
    large_cases = [(design, 5e5, (4000, 8000), 30) for design in ("mixnormal", "t3")]
    return [
        _build_panel(scale, design, n, 7, k_values, methods, repeat_count)
        for design, n, k_values, repeat_count in itertools.chain(small_cases, large_cases)
    ]


def run_bounded_designs(scale: Scale) -> list[Panel]:
    methods = ("uniform", "osmac", "directional", "optimal", "hybrid")
    designs = ("t", "exponential", "mixnormal", "normal-1", "normal-2")
    return [
        _build_panel(scale, f"bounded-{design}", 2e5, 3, (2500, 5000), methods, 50)
        for design in designs
    ]


STUDIES = {
    "logistic_designs": run_logistic_designs,
    "bounded_designs": run_bounded_designs,
}
