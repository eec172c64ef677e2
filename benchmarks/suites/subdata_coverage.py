"""The weighted methods' default 95% intervals and false alarms, over 1000 data sets."""

import warnings
from collections.abc import Iterator

import numpy as np

import iboss
from harness import Measurement, Scale
from reference.scenarios import SCENARIOS, make_scenario

METHODS = ("hybrid", "leverage", "osmac")


def measure_method(name: str, family: str, method: str, count: int) -> Iterator[Measurement]:
    covered, alarms = [], []
    for seed in range(count):
        X, y, params, options = make_scenario(name, family, seed)
        try:
            fit = iboss.fit(X, y, method=method, seed=seed, threads=1, **options)
        except iboss.DataError:
            continue
        low, high = fit.conf_int().T
        covered.append((low <= params) & (params <= high))
        alarms.append(not fit.check.ok)
    case = f"{name}, {family}, {method}"
    if len(covered) < count:
        yield Measurement(f"{case}, no estimate", 100 * (1 - len(covered) / count), "%")
    if covered:
        upper_limit = 97 if name == "true model" else None
        yield Measurement(f"{case}, coverage", 100 * np.mean(covered), "%", upper_limit, 92)
        yield Measurement(f"{case}, false alarms", 100 * np.mean(alarms), "%", at_most=3)


def run_suite(scale: Scale) -> Iterator[Measurement]:
    warnings.simplefilter("ignore", iboss.IbossWarning)
    for name, family in SCENARIOS:
        for method in METHODS:
            yield from measure_method(name, family, method, scale.limit_repeats(1000))
