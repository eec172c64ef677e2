"""Full-data fits of the families with a non-canonical link, and the logistic elastic net.

iboss computes robust errors and fit statistics, and estimates the negative binomial's alpha. glum
and scikit-learn compute coefficients only, at their default tolerances, and glum is given alpha.
"""

import os
import time
import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression, TweedieRegressor
from sklearn.metrics import log_loss

import baselines
import iboss
from harness import Measurement, Scale, format_shape, measure_speedup
from reference.families import CASES, simulate_data
from timing import measure_seconds

_GLUM_FAMILIES = {
    "gamma": "gamma",
    "tweedie": "tweedie (1.5)",
    "negative_binomial": "negative.binomial (0.5)",
}
_POWERS = {"gamma": 2, "tweedie": 1.5}
_FOLD_COUNT = 10


def _time_baselines(name: str, X: np.ndarray, y: np.ndarray) -> dict[str, float | None]:
    design_matrix = sm.add_constant(X)
    if name == "probit":
        return {"statsmodels": measure_seconds(lambda: sm.Probit(y, design_matrix).fit(disp=0))}
    model = sm.GLM(y, design_matrix, CASES[name].make_reference(0.5))
    seconds = {
        "statsmodels": measure_seconds(model.fit, max_repeats=1),
        "glum": baselines.time_glum(X, y, _GLUM_FAMILIES[name]),
    }
    for solver in ("lbfgs", "newton-cholesky") if name in _POWERS else ():
        regressor = TweedieRegressor(power=_POWERS[name], alpha=0, link="log", solver=solver)
        seconds[solver] = measure_seconds(partial(regressor.fit, X, y))
    return seconds


def measure_full_fits(scale: Scale) -> Iterator[Measurement]:
    for column_count in (10, 50):
        for name in (*_GLUM_FAMILIES, "probit"):
            case = CASES[name]
            X, y = simulate_data(case, scale.limit_rows(1e6), scale.limit_columns(column_count))
            label, seconds = f"{format_shape(X)}, {name}", _time_baselines(name, X, y)
            if seconds.get("glum", 0) is None:
                del seconds["glum"]
                yield Measurement(f"{label}, glum as a baseline", None)
            fastest = min(seconds, key=seconds.__getitem__)
            yield measure_speedup(
                f"{label}, fit against the fastest baseline ({fastest})",
                partial(iboss.fit, X, y, family=case.family),
                seconds[fastest],
                4,
            )


def measure_elastic_net(scale: Scale) -> Iterator[Measurement]:
    """Bound scikit-learn's time from below: one epoch of saga for each alpha of each fold.

    Its path would take hours. Its loss is that of one converged fit at the alpha that iboss chose.
    """
    rng = np.random.default_rng(0)
    X = rng.normal(size=(scale.limit_rows(5e5), scale.limit_columns(200)))
    y = CASES["binomial"].draw_response(rng, X[:, :10] @ np.resize([0.5, -0.5], 10))
    fit_path = partial(
        iboss.fit_lasso, X, y, 5000, family="binomial", l1_ratio=0.5, cv=_FOLD_COUNT, seed=1
    )
    fit = fit_path()
    model = LogisticRegression(alpha=fit.alpha, l1_ratio=0.5, solver="saga", random_state=0)
    start = time.perf_counter()
    model.fit(X, y)
    epoch_seconds = (time.perf_counter() - start) / model.n_iter_[0]
    # Each fold trains on all other folds, and the folds run in parallel.
    epoch_count = len(fit.alphas) * (_FOLD_COUNT - 1) / os.process_cpu_count()
    label = f"{format_shape(X)}, logistic elastic net"
    yield measure_speedup(
        f"{label}, against a lower bound of saga's path", fit_path, epoch_count * epoch_seconds, 20
    )
    yield Measurement(f"{label}, log-loss from k = 5000", log_loss(y, fit.predict(X)))
    yield Measurement(f"{label}, log-loss from all rows", log_loss(y, model.predict_proba(X)))


def run_suite(scale: Scale) -> Iterator[Measurement]:
    with warnings.catch_warnings(action="ignore"):
        yield from measure_full_fits(scale)
        yield from measure_elastic_net(scale)
