"""The lasso and the scikit-learn estimators."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.linear_model import LassoCV, lasso_path

import iboss
from harness import Measurement, Scale, format_shape, measure_speedup
from iboss.sklearn import SubdataClassifier, SubdataLasso, SubdataRegressor
from timing import measure_seconds


def make_sparse_model(
    design: str, n: int, p: int, seed: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return X, y and the published slopes: few, and near the detection limit at k = 1000."""
    X = iboss.datasets.covariates(design, n, p, seed=seed)
    coef = np.where(np.arange(p) <= p**0.5, 2 * np.sqrt(np.log(p) / 1000) / 3, 0)
    return X, X @ coef + np.random.default_rng([1, seed]).standard_normal(n), coef


def _compute_objective(
    X: np.ndarray, y: np.ndarray, alphas: np.ndarray, path: np.ndarray
) -> np.ndarray:
    return np.mean((y - path @ X.T) ** 2, axis=1) / 2 + alphas * np.abs(path).sum(axis=1)


def run_suite(scale: Scale) -> Iterator[Measurement]:
    warnings.simplefilter("ignore")
    X, y, _ = make_sparse_model(
        "independent-t2", scale.limit_rows(5e5), scale.limit_columns(500), 0
    )
    fit_lasso = partial(iboss.fit_lasso, X, y, 1000, method="iboss")
    yield measure_speedup(
        f"{format_shape(X)}, against LassoCV(cv=5) on all rows",
        fit_lasso,
        measure_seconds(lambda: LassoCV(cv=5).fit(X, y)),
        50,
    )

    for design, p in [("independent-t2", 500), ("normal", 500), ("independent-t2", 2000)]:
        X, y, _ = make_sparse_model(design, 1000, scale.limit_columns(p), 1)
        X, y = (X - X.mean(axis=0)) / X.std(axis=0), y - y.mean()
        fit_lasso = partial(iboss.fit_lasso, X, y, 1000)
        fit = fit_lasso()
        baseline_seconds = measure_seconds(partial(LassoCV(cv=10, alphas=fit.alphas).fit, X, y))
        case = f"{format_shape(X)} {design}"
        yield measure_speedup(
            f"{case}, path and folds against LassoCV(cv=10) on the same alphas",
            fit_lasso,
            baseline_seconds,
            2,
        )
        baseline_path = lasso_path(X, y, alphas=fit.alphas)[1].T
        ratios = _compute_objective(X, y, fit.alphas, fit.coef_path) / _compute_objective(
            X, y, fit.alphas, baseline_path
        )
        yield Measurement(
            f"{case}, maximum objective over scikit-learn's", ratios.max(), at_most=1 + 1e-9
        )

    errors = dict.fromkeys(["uniform", "iboss", "hybrid", "screened"], 0.0)
    for seed in range(scale.limit_repeats(40)):
        X, y, coef = make_sparse_model(
            "independent-t2", scale.limit_rows(1e5), scale.limit_columns(100), seed
        )
        for name in errors:
            options = {"method": "iboss", "screen": 0.1} if name == "screened" else {"method": name}
            errors[name] += np.sum(
                (iboss.fit_lasso(X, y, 1000, seed=seed, **options).coef - coef) ** 2
            )
    for name in list(errors)[1:]:
        target = 0.2 if name == "iboss" else None
        yield Measurement(
            f"{format_shape(X)} t2, {name}, MSE over uniform's",
            errors[name] / errors["uniform"],
            at_most=target,
        )

    X, y = iboss.datasets.linear("normal", scale.limit_rows(1e6), scale.limit_columns(50), seed=0)
    labels = iboss.datasets.logistic("normal", *X.shape, slope=0.05, seed=0)[1]
    for estimator, response, function in [
        (SubdataRegressor, y, iboss.fit),
        (SubdataClassifier, labels, partial(iboss.fit, family="binomial")),
        (SubdataLasso, y, iboss.fit_lasso),
    ]:
        ratio = measure_seconds(
            partial(estimator(random_state=1).fit, X, response)
        ) / measure_seconds(partial(function, X, response, seed=1))
        yield Measurement(
            f"{format_shape(X)}, {estimator.__name__} over its function", ratio, "x", 1.15
        )
