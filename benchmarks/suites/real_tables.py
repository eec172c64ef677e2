"""The six public tables at k = 1000: medians over 60 seeds. Skipped where the tables are absent."""

import warnings
from collections.abc import Callable, Iterator

import numpy as np

import iboss
from harness import Measurement, Scale
from reference import tables
from reference.models import compute_deviance, fit_statsmodels


def _fit_uniform_sample(X: np.ndarray, y: np.ndarray, family: str, seed: int) -> np.ndarray:
    """Fit with statsmodels, dropping the rare levels that a uniform sample often omits."""
    rows = iboss.select(X, 1000, method="uniform", seed=seed)
    is_estimable = np.append(True, np.ptp(X[rows], axis=0) > 0)
    params = np.zeros(len(is_estimable))
    params[is_estimable] = fit_statsmodels(X[rows][:, is_estimable[1:]], y[rows], family).params
    return params


def _measure_table(name: str, seeds: range) -> Iterator[Measurement]:
    (X, y), family = tables.load_table(name), tables.get_family(name)
    full_fit = fit_statsmodels(X, y, family)
    min_deviance = compute_deviance(X, y, full_fit.params, family)

    def fit_each_seed(function: Callable = iboss.fit, **options: object) -> list:
        options |= {} if family == "gaussian" else {"family": family}
        return [function(X, y, 1000, seed=seed, **options) for seed in seeds]

    def compute_excess_loss(params: np.ndarray) -> float:
        return compute_deviance(X, y, params, family) / min_deviance - 1

    uniform_excess = np.median(
        [compute_excess_loss(_fit_uniform_sample(X, y, family, seed)) for seed in seeds]
    )
    yield Measurement(f"{name}, uniform, excess loss", 100 * uniform_excess, "%")
    for method in ("hybrid", "iboss"):
        fits, has_target = fit_each_seed(method=method), method == "hybrid"
        excess_losses = np.array([compute_excess_loss(fit.params) for fit in fits])
        intervals = np.array([fit.conf_int() for fit in fits])
        is_covered = (intervals[..., 0] <= full_fit.params) & (full_fit.params <= intervals[..., 1])
        error = np.median(np.abs([fit.check.excess for fit in fits] / excess_losses - 1))
        flagged_fraction = np.mean([not fit.check.ok for fit in fits])
        case = f"{name}, {method}"
        yield Measurement(
            f"{case}, excess over uniform's",
            np.median(excess_losses) / uniform_excess,
            at_most=has_target or None,
        )
        yield Measurement(
            f"{case}, coverage", 100 * is_covered.mean(), "%", at_least=90 if has_target else None
        )
        yield Measurement(
            f"{case}, flagged", 100 * flagged_fraction, "%", at_least=None if has_target else 50
        )
        yield Measurement(f"{case}, error of check.excess", 100 * error, "%", 20)

    refined_fits = fit_each_seed(refine=True, cov_type="nonrobust")
    distance = max(
        np.max(np.abs(fit.params - full_fit.params) / full_fit.bse) for fit in refined_fits
    )
    error = max(np.max(np.abs(fit.stderr / full_fit.bse - 1)) for fit in refined_fits)
    yield Measurement(f"{name}, refine, maximum distance", distance, "standard errors", 0.1)
    yield Measurement(f"{name}, refine, maximum error of a standard error", 100 * error, "%", 10)
    yield Measurement(
        f"{name}, refine, maximum passes", max(fit.passes for fit in refined_fits), at_most=8
    )
    if family == "gaussian":
        lasso_excess = {
            method: np.median(
                [
                    compute_excess_loss(np.append(fit.intercept, fit.coef))
                    for fit in fit_each_seed(iboss.fit_lasso, method=method)
                ]
            )
            for method in ("hybrid", "uniform")
        }
        ratio, target = (
            lasso_excess["hybrid"] / lasso_excess["uniform"],
            1 if name in ("diamonds", "flights") else None,
        )
        yield Measurement(
            f"{name}, default lasso, excess over a uniform sample's", ratio, at_most=target
        )
        certificate = iboss.select(X, 1000, method="optimal").certificate
        yield Measurement(f"{name}, optimal, certificate", certificate, at_least=0.995)


def run_suite(scale: Scale) -> Iterator[Measurement]:
    if not tables.DATA_DIRECTORY.is_dir():
        print("The public tables are absent; set IBOSS_DATA to their directory.")
        return
    warnings.simplefilter("ignore", iboss.MisfitWarning)
    ratios = []
    for name in ("tetouan",) if scale.quick else (*tables.LINEAR, *tables.LOGISTIC):
        for measurement in _measure_table(name, range(scale.limit_repeats(60))):
            ratios += [measurement.value] * ("hybrid, excess over" in measurement.case)
            yield measurement
    yield Measurement(
        "hybrid, geometric mean of those ratios", np.exp(np.mean(np.log(ratios))), at_most=0.347
    )
