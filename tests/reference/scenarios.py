"""Simulated data sets with known coefficients, for the coverage of subdata intervals."""

from typing import NamedTuple

import numpy as np


class Scenario(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    params: np.ndarray
    options: dict  # of `iboss.fit`


def _draw_response(rng, predictor, family):
    if family == "binomial":
        return (predictor + rng.logistic(size=len(predictor)) > 0) * 1.0
    if family == "poisson":
        return rng.poisson(np.exp(predictor)) * 1.0
    return predictor + rng.standard_normal(len(predictor))


def _draw_rare_levels(rng, row_count, level_count):
    shares = 1 / np.arange(1, level_count + 1) ** 1.5
    codes = rng.choice(level_count, row_count, p=shares / shares.sum())
    return np.column_stack([rng.standard_normal(row_count), np.eye(level_count)[codes, 1:]])


def make_scenario(name, family, seed):
    """Return a data set whose mean follows the model, with the departure that `name` describes."""
    rng = np.random.default_rng(seed)
    row_count, k = {"small n": (120, 60), "rare levels": (30_000, 1000)}.get(name, (5000, 400))
    X, options = rng.standard_normal((row_count, 3)), {"family": family, "k": k}
    params = np.array([0.2, 0.5, -0.3, 0.0])
    if name == "heavy-tailed covariates":
        X = rng.standard_t(3, X.shape)
        params *= 0.1 if family == "poisson" else 1
    elif name == "rare levels":
        X = _draw_rare_levels(rng, row_count, 25)
        params = np.r_[-1, 0.5, 0.3 * rng.standard_normal(24)]
    elif name == "clusters":
        options["groups"] = groups = rng.integers(50, size=row_count)
        X[:, 0] = rng.standard_normal(50)[groups]
    predictor = params[0] + X @ params[1:]
    if name == "weights and offset":
        options |= {"weights": rng.lognormal(size=row_count), "offset": rng.random(row_count) - 1}
        predictor += options["offset"]
    elif name == "overdispersion":
        predictor += np.log(rng.gamma(1, size=row_count))
    elif name == "clusters":
        predictor += 0.5 * rng.standard_normal(50)[groups] - 0.125 * (family == "poisson")
    y = _draw_response(rng, predictor, family)
    if name == "unequal variances":
        y = predictor + (y - predictor) * np.exp(X[:, 0] / 2)
    elif name == "frequencies":
        # Identical rows are merged, so a row's frequency depends on its response.
        cells = np.round(3 * X) / 3
        y = _draw_response(rng, params[0] + cells @ params[1:], family)
        rows, counts = np.unique(np.column_stack([cells, y]), axis=0, return_counts=True)
        X, y, options["freq_weights"] = rows[:, :-1], rows[:, -1], counts
    return Scenario(X, y, params, options)


_ALL_FAMILIES = ("gaussian", "binomial", "poisson")
SCENARIOS = [
    (name, family)
    for name, families in {
        "true model": _ALL_FAMILIES,
        "unequal variances": ["gaussian"],
        "overdispersion": ["poisson"],
        "heavy-tailed covariates": _ALL_FAMILIES,
        "rare levels": _ALL_FAMILIES,
        "small n": _ALL_FAMILIES,
        "weights and offset": _ALL_FAMILIES,
        "frequencies": ["binomial"],
        "clusters": ["gaussian", "poisson"],
    }.items()
    for family in families
]
