"""Simulated data sets whose mean follows the model, and the coverage of intervals on them."""

import warnings

import numpy as np
from scipy import special

import iboss

FAMILIES = ("gaussian", "binomial", "poisson")
ROW_CASES = (
    "true model",
    "unequal variances",
    "overdispersion",
    "heavy tails",
    "heavy tails and unequal variances",
    "rare level",
)
CLUSTER_CASES = (
    "50 clusters",
    "6 clusters",
    "unbalanced clusters",
    "3 treated clusters",
    "two-way clusters",
)
_PARAMS = np.array([0.3, 0.4, -0.3, 0.2])


def _draw_response(rng, family, predictor, deviation):
    """`deviation` is that of the error, or of a multiplicative effect on the mean, if given."""
    if family == "gaussian":
        return predictor + rng.normal(0, 1 if deviation is None else deviation, len(predictor))
    if family == "poisson":
        effect = 1 if deviation is None else rng.gamma(deviation**-2, deviation**2)
        return rng.poisson(np.exp(predictor) * effect)
    mean = special.expit(predictor)
    if deviation is None:
        return rng.binomial(1, mean)
    mean = np.clip(mean, 1e-9, 1 - 1e-9)
    return rng.binomial(10, rng.beta(3 * mean / deviation**2, 3 * (1 - mean) / deviation**2)) / 10


def _draw_rows(rng, case, family, row_count):
    X = rng.normal(size=(row_count, 3))
    if case.startswith("heavy tails"):
        X = np.column_stack([rng.lognormal(size=row_count), rng.standard_t(2, (row_count, 2))])
        # Keeps the expected counts in a range that a fit can represent.
        X = np.clip(X / 2, -15, 15) if family == "poisson" else X
    if case == "rare level":
        X[:, 2] = np.arange(row_count) < (12 if family == "binomial" else 4)
    deviation = None
    if case.endswith("unequal variances"):
        deviation = 0.3 + 0.7 * np.abs(X[:, 0])
        deviation = deviation if family == "gaussian" else np.minimum(deviation / 2, 1.5)
    elif case == "overdispersion":
        deviation = np.full(row_count, 0.8)
    y = _draw_response(rng, family, _PARAMS[0] + X @ _PARAMS[1:], deviation)
    has_trials = family == "binomial" and deviation is not None
    return X, y, {"weights": np.full(row_count, 10)} if has_trials else {}


def _draw_clusters(rng, case, family, row_count):
    count = {"50 clusters": 50, "6 clusters": 6}.get(case, 30)
    sizes = np.arange(1, count + 1.0) ** (-1.5 if case == "unbalanced clusters" else 0)
    labels = rng.choice(count, row_count, p=sizes / sizes.sum())
    X = rng.normal(size=(row_count, 3))
    X[:, 1] = (X[:, 1] + rng.normal(size=count)[labels]) / 2
    X[:, 2] = labels < 3 if case == "3 treated clusters" else rng.normal(size=count)[labels]
    latent, groups = 0.4 * rng.normal(size=count)[labels], labels
    if case == "two-way clusters":
        periods = rng.integers(0, 10, row_count)
        X[:, 0] += rng.normal(size=10)[periods]
        latent, groups = latent + 0.3 * rng.normal(size=10)[periods], (labels, periods)
    # A normal copula correlates the rows and keeps the marginal model.
    variance = 0.25 if case == "two-way clusters" else 0.16
    errors = latent + np.sqrt(1 - variance) * rng.normal(size=row_count)
    predictor = _PARAMS[0] + X @ _PARAMS[1:]
    if family == "gaussian":
        y = predictor + errors
    elif family == "binomial":
        y = special.ndtr(errors) < special.expit(predictor)
    else:
        y = np.sum(
            special.pdtr(np.arange(40), np.exp(predictor)[:, None]) < special.ndtr(errors)[:, None],
            axis=1,
        )
    return X, y, {"groups": groups}


def measure_coverage(case, family, row_count, repeat_count, **arguments):
    """Return each coefficient's coverage, over the data sets that have an estimate."""
    draw_data = _draw_clusters if case in CLUSTER_CASES else _draw_rows
    is_covered = []
    for seed in range(repeat_count):
        X, y, roles = draw_data(np.random.default_rng(seed), case, family, row_count)
        options = {**roles, **arguments, "seed": seed, "check": False, "threads": 1}
        try:
            with warnings.catch_warnings(action="ignore", category=iboss.IbossWarning):
                lower, upper = iboss.fit(X, y, family=family, **options).conf_int().T
        except iboss.SeparationError, iboss.RankError:
            continue
        is_covered.append((lower <= _PARAMS) & (upper >= _PARAMS))
    return np.mean(is_covered, axis=0) if is_covered else np.full(len(_PARAMS), np.nan)
