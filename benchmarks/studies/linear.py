"""The linear studies of Yang (2017)."""

import itertools
import time
from collections.abc import Iterator
from functools import partial

import numpy as np

import iboss
from harness import Scale
from iboss.datasets import covariates, linear, logistic
from studies.panels import Panel, fit_each_method
from suites.lasso import make_sparse_model
from timing import measure_seconds

METHODS = ("uniform", "leverage", "iboss", "iboss-t", "optimal", "hybrid", "full")
REPEATS_BY_ROW_COUNT = {5e3: 60, 2e4: 60, 1e5: 30, 1e6: 8}


def _iter_replicates(
    scale: Scale, repeats_by_row_count: dict[float, int]
) -> Iterator[tuple[int, int]]:
    for n, repeat_count in list(repeats_by_row_count.items())[: 2 if scale.quick else None]:
        yield from (
            (scale.limit_rows(n), seed) for seed in range(scale.limit_repeats(repeat_count))
        )


def run_error_by_n(scale: Scale) -> list[Panel]:
    designs = ("normal", "lognormal", "t2", "mixture")
    slope_panels, intercept_panels = (
        [Panel(design, "n", f"MSE of the {parameter}") for design in designs]
        for parameter in ("slopes", "intercept")
    )
    for (index, design), (n, seed) in itertools.product(
        enumerate(designs), _iter_replicates(scale, REPEATS_BY_ROW_COUNT)
    ):
        for method, fit in fit_each_method(
            *linear(design, n, scale.limit_columns(50), seed=seed), 1000, METHODS, seed
        ).items():
            slope_panels[index].add_value(method, n, np.sum((fit.coef - 1) ** 2))
            intercept_panels[index].add_value(method, n, (fit.intercept - 1) ** 2)
    return slope_panels + intercept_panels


def run_rates(scale: Scale) -> list[Panel]:
    """Variances in units of the error variance, at p = 5 and k = 200."""
    cases = {
        "normal": ("log n", np.log),
        "t3": ("n^(2/3)", lambda n: n ** (2 / 3)),
        "t2": ("n", float),
    }
    panels = []
    for design, (name, rate) in cases.items():
        panels.append(panel := Panel(design, "n", "Slope variance", np.median))
        for n, seed in _iter_replicates(scale, {1e4: 40, 1e5: 40, 1e6: 20, 1e7: 5}):
            for method, fit in fit_each_method(
                *linear(design, n, 5, seed=seed), 200, ("uniform", "iboss"), seed
            ).items():
                panel.add_value(method, n, np.mean((fit.stderr[1:] / fit.sigma) ** 2))
        iboss_variances = panel.compute_series()["iboss"]
        for n in iboss_variances:
            panel.add_value(
                "the stated rate",
                n,
                iboss_variances[max(iboss_variances)] * rate(max(iboss_variances)) / rate(n),
            )
        panel.title += f", against 1 / {name}"
    return panels


def run_cpu_time(scale: Scale) -> list[Panel]:
    panels = []
    for title, simulate, methods, options, shapes in [
        ("linear, p = 500", linear, METHODS, {}, [(5e3, 500), (5e4, 500), (5e5, 500)]),
        ("linear, n = 5e5", linear, METHODS, {}, [(5e5, 10), (5e5, 100), (5e5, 500)]),
        (
            "logistic, p = 7",
            logistic,
            ("uniform", "osmac", "iboss", "directional", "full"),
            {"family": "binomial"},
            [(5e5, 7), (1e6, 7), (5e6, 7)],
        ),
        (
            "logistic, n = 5e5",
            partial(logistic, slope=0.02),
            ("uniform", "osmac", "iboss", "directional", "full"),
            {"family": "binomial"},
            [(5e5, 10), (5e5, 20), (5e5, 100)],
        ),
    ]:
        varies_n = "p =" in title
        panels.append(panel := Panel(title, "n" if varies_n else "p", "Seconds"))
        for n, p in shapes[: 1 if scale.quick else None]:
            X, y = simulate("normal", scale.limit_rows(n), scale.limit_columns(p), seed=0)
            for method in methods:
                panel.add_value(
                    method,
                    n if varies_n else p,
                    measure_seconds(
                        partial(fit_each_method, X, y, 1000, [method], 0, **options), 0.1, 3
                    ),
                )
    return panels


def run_interactions(scale: Scale) -> list[Panel]:
    """Rows are selected on the ten main effects only."""
    main_effects = list(range(10))
    panels = [Panel(design, "n", "MSE of the slopes") for design in ("normal", "lognormal")]
    for panel, (n, seed) in itertools.product(
        panels, _iter_replicates(scale, {5e3: 20, 2e4: 20, 1e5: 10, 1e6: 3})
    ):
        X = covariates(panel.title, n, 10, seed=seed)
        Z = np.column_stack(
            [X, *(X[:, a] * X[:, b] for a, b in itertools.combinations(main_effects, 2))]
        )
        y = 1 + Z.sum(axis=1) + 3 * np.random.default_rng([1, seed]).standard_normal(n)
        fits = fit_each_method(Z, y, 1000, ("hybrid", "full"), seed)
        for method in ("uniform", "leverage", "iboss", "optimal"):
            fits[method] = iboss.fit(
                Z, y, subdata=iboss.select(X, 1000, method=method, seed=seed), check=False
            )
        for method, fit in fits.items():
            panel.add_value(method, n, np.sum((fit.coef - 1) ** 2))
    return panels


def run_wrong_models(scale: Scale) -> list[Panel]:
    """The talk does not name the covariates' distribution, so two are simulated."""
    nonlinear_terms = {
        "WM1": lambda z: 3 * np.exp(z - np.logaddexp(0, z)),
        "WM2": lambda z: 30 * np.logaddexp(0, z),
    }
    panels = []
    for design, name in itertools.product(("normal", "t2"), nonlinear_terms):
        panels.append(
            panel := Panel(f"{name}, {design}", "n", "MSE of the fitted means", np.median)
        )
        for n, seed in _iter_replicates(scale, {5e3: 15, 2e4: 15, 1e5: 9, 1e6: 3}):
            X = covariates(design, n, scale.limit_columns(50), seed=seed)
            mean = 1 + X[:, :-1].sum(axis=1) + nonlinear_terms[name](np.minimum(X[:, -1], 100))
            y = mean + 3 * np.random.default_rng([1, seed]).standard_normal(n)
            for method, fit in fit_each_method(X, y, 1000, METHODS, seed).items():
                panel.add_value(method, n, np.mean((fit.predict(X) - mean) ** 2))
    return panels


def run_accuracy_and_cost(scale: Scale) -> list[Panel]:
    error_panel, time_panel = (
        Panel("normal, 5e6 x 50", "k", "MSE of the slopes"),
        Panel("normal, 5e6 x 50", "k", "Seconds", np.min),
    )
    X, mean = linear("normal", scale.limit_rows(5e6), scale.limit_columns(50), sigma=0, seed=0)
    for seed in range(scale.limit_repeats(3)):
        y = mean + 3 * np.random.default_rng([1, seed]).standard_normal(len(X))
        for k, method in itertools.product(
            (200, 1000, 5000, 50_000)[: 2 if scale.quick else None], METHODS
        ):
            start = time.perf_counter()
            fit = fit_each_method(X, y, k, [method], seed)[method]
            time_panel.add_value(method, k, time.perf_counter() - start)
            error_panel.add_value(method, k, np.sum((fit.coef - 1) ** 2))
    return [error_panel, time_panel]


def run_divide_and_conquer(scale: Scale) -> list[Panel]:
    """Blocks have 1000 rows, as many as the subdata."""
    panels = [
        Panel(f"{design}, p = 500", "n", y_label)
        for design in ("normal", "t2")
        for y_label in ("MSE of the slopes", "Seconds")
    ]
    for index, design in enumerate(("normal", "t2")):
        for n, seed in _iter_replicates(scale, {5e3: 3, 2e4: 2, 1e5: 2}):
            X, y = linear(design, n, scale.limit_columns(500), seed=seed)
            for method in ("uniform", "iboss", "hybrid", "full", "blocks"):
                start = time.perf_counter()
                fit = (
                    iboss.fit_full(X, y, blocks=n // 1000)
                    if method == "blocks"
                    else fit_each_method(X, y, 1000, [method], seed)[method]
                )
                panels[2 * index + 1].add_value(method, n, time.perf_counter() - start)
                panels[2 * index].add_value(method, n, np.sum((fit.coef - 1) ** 2))
    return panels


def run_lasso(scale: Scale) -> list[Panel]:
    panel_by_n, panel_by_k = (
        Panel("t2, p = 100, k = 1000", "n", "MSE of the slopes"),
        Panel("t2, p = 100, n = 1e5", "k", "MSE of the slopes"),
    )
    time_panel = Panel("t2, n = 5e5, k = 1000", "p", "Seconds")
    options = {name: {"method": name} for name in ("uniform", "iboss", "optimal", "hybrid")}
    options["screened"] = {"method": "iboss", "screen": 0.1}
    for n, seed in _iter_replicates(scale, {1e4: 10, 1e5: 10, 5e5: 4}):
        X, y, coef = make_sparse_model("independent-t2", n, scale.limit_columns(100), seed)
        cases = [
            (panel_by_n, n, 1000),
            *((panel_by_k, k, k) for k in (300, 1000, 3000) if n == scale.limit_rows(1e5)),
        ]
        for (panel, x, k), name in itertools.product(cases, options):
            panel.add_value(
                name,
                x,
                np.sum((iboss.fit_lasso(X, y, k, seed=seed, **options[name]).coef - coef) ** 2),
            )
    for p in (50, 100, 500)[: 1 if scale.quick else None]:
        X, y, _ = make_sparse_model(
            "independent-t2", scale.limit_rows(5e5), scale.limit_columns(p), 0
        )
        for name in ("uniform", "iboss", "hybrid", "screened"):
            time_panel.add_value(
                name,
                p,
                measure_seconds(
                    partial(iboss.fit_lasso, X, y, 1000, seed=0, **options[name]), 0.1, 2
                ),
            )
    return [panel_by_n, panel_by_k, time_panel]


STUDIES = {
    "error_by_n": run_error_by_n,
    "rates": run_rates,
    "cpu_time": run_cpu_time,
    "interactions": run_interactions,
    "wrong_models": run_wrong_models,
    "accuracy_and_cost": run_accuracy_and_cost,
    "divide_and_conquer": run_divide_and_conquer,
    "lasso": run_lasso,
}
