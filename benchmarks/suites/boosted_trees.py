"""Boosted trees trained on selected rows of the public tables. Skipped where those are absent.

Each repeat draws a pool and a disjoint test set. A figure is the geometric mean, over the repeats,
of the test loss (squared error or log-loss) divided by that of a uniform sample of the same pool.
"""

from collections.abc import Iterator

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.metrics import log_loss, mean_squared_error

import iboss
from harness import Measurement, Scale
from reference import tables

_MAX_POOL_SIZE, _TEST_SIZE, _REPEAT_COUNT = 100_000, 10_000, 10
# Each label has a method, and whether that is given y.
_CASES = {
    "uniform": ("uniform", False),
    "energy": ("energy", True),
    "energy without y": ("energy", False),
    "leverage": ("leverage", False),
    "hybrid": ("hybrid", True),
    "iboss": ("iboss", False),
}


def _compute_test_losses(name: str, k: int, seed: int) -> list[float]:
    """Return the loss of each case."""
    (X, y), family = tables.load_table(name), tables.get_family(name)
    order = np.random.default_rng(seed).permutation(len(X))[: _TEST_SIZE + _MAX_POOL_SIZE]
    test, pool = np.split(order, [_TEST_SIZE])
    losses = []
    for method, reads_response in _CASES.values():
        options = {"y": y[pool], "family": family} if reads_response else {}
        subdata = iboss.select(X[pool], k, method=method, seed=seed, **options)
        rows = pool[subdata.indices]
        weights = None if subdata.weights is None else subdata.weights / subdata.weights.mean()
        # Small trees, since the default 31 leaves overfit a few thousand rows.
        settings = {"max_leaf_nodes": 8, "early_stopping": False}
        if family == "gaussian":
            model = HistGradientBoostingRegressor(**settings).fit(X[rows], y[rows], weights)
            losses.append(mean_squared_error(y[test], model.predict(X[test])))
        else:
            model = HistGradientBoostingClassifier(**settings).fit(X[rows], y[rows], weights)
            losses.append(log_loss(y[test], model.predict_proba(X[test])))
    return losses


def run_suite(scale: Scale) -> Iterator[Measurement]:
    if not tables.DATA_DIRECTORY.is_dir():
        print("The public tables are absent; set IBOSS_DATA to their directory.")
        return
    repeat_count = scale.limit_repeats(_REPEAT_COUNT)
    for k in (1000,) if scale.quick else (1000, 5000):
        for name in ("tetouan",) if scale.quick else (*tables.LINEAR, *tables.LOGISTIC):
            losses = np.log([_compute_test_losses(name, k, seed) for seed in range(repeat_count)])
            for label, log_ratios in zip(
                [*_CASES][1:], (losses[:, 1:] - losses[:, :1]).T, strict=True
            ):
                error = log_ratios.std(ddof=1) / np.sqrt(repeat_count)
                case = f"{name}, k = {k}, {label}, loss over uniform's"
                yield Measurement(case, np.exp(log_ratios.mean()), f"± {error:.1%}")
