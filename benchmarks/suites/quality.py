"""Design efficiency, estimation error and interval coverage, on simulated data."""

import warnings
from collections.abc import Iterator

import numpy as np

import iboss
from harness import Measurement, Scale
from iboss.datasets import covariates, linear, logistic

LINEAR_METHODS = ("uniform", "iboss", "iboss-t", "oss", "alg1", "valg1", "top-leverage", "optimal")
LOGISTIC_METHODS = (
    "uniform",
    "iboss",
    "iboss-t",
    "optimal",
    "directional",
    "leverage",
    "osmac",
    "osmac-mmse",
    "hybrid",
)
VARIANCE_TARGETS = {
    ("mznormal", "iboss"): 0.6,
    ("t3", "iboss"): 0.4,
    ("mznormal", "optimal"): 0.45,
    ("t3", "optimal"): 0.15,
}


def _measure_efficiencies(scale: Scale) -> Iterator[Measurement]:
    for design in ("normal", "lognormal", "t2", "uniform", "mixture"):
        X = covariates(design, scale.limit_rows(1e6), scale.limit_columns(50), seed=0)
        for method in LINEAR_METHODS:
            certified = iboss.efficiency(X, iboss.select(X, 1000, method=method, seed=0)).certified
            yield Measurement(f'{design}, 1e6 x 50, "{method}", certified D-efficiency', certified)
    for criterion, target in [("D", 0.995), ("A", 0.99), ("I", 0.99)]:
        for column_counts in [(1, 5, 20, 50), (150,)]:
            min_certificate = min(
                iboss.select(
                    covariates(design, scale.limit_rows(1e5), scale.limit_columns(p), seed=p),
                    10 * (p + 1),
                    method=iboss.methods.Optimal(criterion),
                ).certificate
                for design in ("normal", "lognormal", "t2", "uniform", "mixture")
                for p in column_counts
            )
            case = f"minimum {criterion} certificate at k = 10(p + 1), five designs"
            case += f", p in {column_counts}"
            yield Measurement(case, min_certificate, at_least=target)


def _measure_logistic_accuracy(scale: Scale) -> Iterator[Measurement]:
    for design in ("mznormal", "t3"):
        errors = {method: [] for method in LOGISTIC_METHODS}
        is_covered = {method: [] for method in LOGISTIC_METHODS}
        for seed in range(scale.limit_repeats(1000)):
            X, y = logistic(design, scale.limit_rows(2e5), 7, seed=seed)
            for method in LOGISTIC_METHODS:
                fit = iboss.fit(
                    X, y, 2000, method=method, family="binomial", seed=seed, check=False
                )
                lower, upper = fit.conf_int()[1:].T
                errors[method].append(np.mean((fit.coef - 0.5) ** 2))
                is_covered[method].append((lower <= 0.5) & (upper >= 0.5))
        for method in LOGISTIC_METHODS:
            case = f'logistic {design}, "{method}"'
            ratio = np.mean(errors[method]) / np.mean(errors["uniform"])
            target = VARIANCE_TARGETS.get((design, method))
            yield Measurement(f"{case}, slope MSE over uniform's", ratio, at_most=target)
            yield Measurement(f"{case}, coverage", 100 * np.mean(is_covered[method]), "%", 97, 93)


def _measure_wide_accuracy(scale: Scale) -> Iterator[Measurement]:
    for p in (50, 100, 150):
        errors = np.zeros(2)
        for seed in range(scale.limit_repeats(40)):
            X, y = linear("normal", scale.limit_rows(5e4), p, seed=seed)
            for index, method in enumerate(("hybrid", "uniform")):
                fit = iboss.fit(X, y, 1000, method=method, seed=seed, check=False)
                errors[index] += np.sum((fit.coef - 1) ** 2)
        yield Measurement(
            f"p = {p}, default fit, slope MSE over uniform's", errors[0] / errors[1], at_most=1.15
        )


def _simulate_correct_model(scenario: str, n: int, seed: int) -> tuple[np.ndarray, np.ndarray, str]:
    if "logistic" in scenario:
        p = 40 if "wide" in scenario else 7
        return *logistic("mznormal", n, p, slope=2 / p, seed=seed), "binomial"
    if scenario == "Poisson":
        return *iboss.datasets.poisson("normal", n, 7, seed=seed), "poisson"
    rng = np.random.default_rng([1, seed])
    X = covariates("t2" if scenario == "t2 covariates" else "normal", n, 10, seed=seed)
    noise = rng.standard_t(3, n) if scenario == "t3 errors" else rng.standard_normal(n)
    if scenario == "unequal variances":
        noise *= np.exp(X[:, 0] / 2)
    if scenario == "rare indicators":
        X[:, :3] = np.arange(n)[:, None] % [7001, 1009, 211] == 5
    return X, X.sum(axis=1) + noise, "gaussian"


def _measure_false_positive_rates(scale: Scale) -> Iterator[Measurement]:
    scenarios = [
        "normal errors",
        "unequal variances",
        "t3 errors",
        "t2 covariates",
        "rare indicators",
    ]
    for scenario in [*scenarios, "logistic", "wide logistic", "Poisson"]:
        is_flagged_by_method = {"iboss": [], "hybrid": []}
        for seed in range(scale.limit_repeats(300)):
            X, y, family = _simulate_correct_model(scenario, scale.limit_rows(5e4), seed)
            for method, is_flagged in is_flagged_by_method.items():
                is_flagged.append(
                    not iboss.fit(X, y, 1000, method=method, family=family, seed=seed).check.ok
                )
        for method, is_flagged in is_flagged_by_method.items():
            yield Measurement(
                f'false positive rate, {scenario}, "{method}"', 100 * np.mean(is_flagged), "%", 3
            )


def run_suite(scale: Scale) -> Iterator[Measurement]:
    warnings.simplefilter("ignore", iboss.MisfitWarning)
    for measure_section in (
        _measure_efficiencies,
        _measure_logistic_accuracy,
        _measure_wide_accuracy,
        _measure_false_positive_rates,
    ):
        yield from measure_section(scale)
