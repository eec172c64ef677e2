"""Fits of all rows with robust errors: against peers, and the cost of weights and clusters."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import statsmodels.api as sm

import baselines
import iboss
from harness import Measurement, Scale, format_shape, measure_peak_megabytes, measure_speedup
from timing import measure_seconds


def _fit_normal_equations(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """NumPy's least squares with HC1 errors, and no intercept or centering."""
    bread = np.linalg.inv(X.T @ X)
    params = bread @ (X.T @ y)
    scores = X * (y - X @ params)[:, None]
    return params, bread @ (scores.T @ scores) @ bread * len(X) / (len(X) - len(params))


def _time_logistic_peers(X: np.ndarray, y: np.ndarray) -> dict[str, float]:
    """Time statsmodels, and glum's fit alone, which is a lower bound on its time with errors."""
    model = partial(sm.Logit, y, sm.add_constant(X), check_rank=False)
    seconds = {"statsmodels": measure_seconds(lambda: model().fit(disp=0, cov_type="HC0").bse)}
    if (glum_seconds := baselines.time_glum(X, y)) is not None:
        seconds["glum, without its errors"] = glum_seconds
    return seconds


def _measure_options(X: np.ndarray, y: np.ndarray, family: str) -> Iterator[Measurement]:
    rng, label = np.random.default_rng(0), f"{format_shape(X)}, {family}"
    fit = partial(iboss.fit, X, y, family=family)
    seconds = measure_seconds(fit)
    routes = [partial(iboss.fit_full, X, y, family=family), partial(fit, refine=True, seed=1)]
    best_seconds = min(map(measure_seconds, routes))
    yield Measurement(f"{label}, over the best other route", seconds / best_seconds, "x", 1.1)
    weighted = {"weights": rng.uniform(0.5, 2, len(X)), "offset": rng.normal(0, 0.2, len(X))}
    for name, arguments, limit in [
        ("weights and an offset", weighted, 1.25),
        ("1000 clusters", {"groups": rng.integers(0, 1000, len(X))}, 1.5),
        ("sorted clusters of 20 rows", {"groups": np.arange(len(X)) // 20}, 1.5),
        ("100,000 unsorted clusters", {"groups": rng.integers(0, 100_000, len(X))}, 1.5),
    ]:
        ratio = measure_seconds(partial(fit, **arguments)) / seconds
        yield Measurement(f"{label}, with {name}", ratio, "x", limit)


def run_suite(scale: Scale) -> Iterator[Measurement]:
    X, y = iboss.datasets.linear("normal", scale.limit_rows(1e6), scale.limit_columns(50), seed=0)
    numpy_seconds = measure_seconds(partial(_fit_normal_equations, X, y))
    for function in (iboss.fit, iboss.fit_full):
        case = f"{format_shape(X)}, linear {function.__name__} against NumPy"
        yield measure_speedup(case, partial(function, X, y), numpy_seconds, 3)
    yield from _measure_options(X, y, "gaussian")

    for n, p in [(5e6, 7), (1e6, 50)]:
        X, y = iboss.datasets.logistic(
            "mznormal", scale.limit_rows(n), scale.limit_columns(p), seed=0
        )
        peers = _time_logistic_peers(X, y)
        fastest = min(peers, key=peers.__getitem__)
        case = f"{format_shape(X)}, logistic fit against the fastest peer ({fastest})"
        yield measure_speedup(case, partial(iboss.fit, X, y, family="binomial"), peers[fastest], 8)
        yield from _measure_options(X, y, "binomial")

    for n in (2e6, 1e7):
        setup = f"X, y = iboss.datasets.logistic('mznormal', {scale.limit_rows(n)}, 7, seed=0)\n"
        setup += "groups = np.arange(len(y)) % 1000"
        statement = "iboss.fit(X, y, family='binomial'); iboss.fit(X, y, groups=groups)"
        megabytes = measure_peak_megabytes(setup, statement)
        yield Measurement(f"{n / 1e6:g}e6 x 7, robust and clustered, extra memory", megabytes, "MB")
