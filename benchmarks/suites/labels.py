"""`iboss.sample` on the six public tables at k = 1000, over 200 seeds. Skipped if they are absent.

IBOSS_SEED_COUNT changes the number of seeds. Losses are medians of the excess deviance over the fit
on all rows, and coverage is of that fit's coefficients.
"""

import os
import warnings
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from scipy import special

import iboss
from harness import Measurement, Scale
from reference import tables
from reference.models import fit_statsmodels

K = 1000
ROUND_SIZES = (300, 600, K)
PREDICTION_KINDS = ("good", "noise", "biased")


class Table:
    """A table with its full-data fit, from statsmodels."""

    def __init__(self, name: str) -> None:
        (self.X, self.y), self.family = tables.load_table(name), tables.get_family(name)
        self.params = fit_statsmodels(self.X, self.y, self.family).params
        self.Z = np.column_stack([np.ones(len(self.y)), self.X])
        self.mean = self.compute_mean(self.Z @ self.params)
        self.gram = self.Z.T @ self.Z
        self.min_loss = self._compute_logistic_loss(self.params)

    def compute_mean(self, predictor: np.ndarray) -> np.ndarray:
        return predictor if self.family == "gaussian" else special.expit(predictor)

    def compute_information(self, mean: np.ndarray) -> np.ndarray:
        return np.ones_like(mean) if self.family == "gaussian" else mean * (1 - mean)

    def _compute_logistic_loss(self, params: np.ndarray) -> float:
        predictor = self.Z @ params
        return 2 * np.sum(np.logaddexp(0, predictor) - self.y * predictor)

    def compute_excess_loss(self, params: np.ndarray) -> float:
        params = np.nan_to_num(params)
        if self.family == "gaussian":
            return (params - self.params) @ self.gram @ (params - self.params)
        return self._compute_logistic_loss(params) - self.min_loss

    def make_predictions(self, kind: str) -> np.ndarray:
        """Return predictions. The good ones explain 80% of the residual variance."""
        rng, residuals = np.random.default_rng(0), self.y - self.mean
        noise = rng.standard_normal(len(self.y))
        values = self.mean + 0.8 * residuals + 0.4 * residuals.std() * noise
        if kind == "noise":
            values = self.y.mean() + self.y.std() * noise
        elif kind == "biased":
            x = (self.X[:, 0] - self.X[:, 0].mean()) / self.X[:, 0].std()
            values = values / 2 + self.y.std() * (1 + np.sin(2 * x)) / 2
        return values if self.family == "gaussian" else np.clip(values, 0, 1)


def _fit_uniform_sample(table: Table, rows: np.ndarray) -> np.ndarray:
    """Fit with statsmodels, dropping the rare levels that a uniform sample often omits."""
    is_estimable = np.append(True, np.ptp(table.X[rows], axis=0) > 0)
    params = np.zeros(len(is_estimable))
    x = table.X[rows][:, is_estimable[1:]]
    params[is_estimable] = fit_statsmodels(x, table.y[rows], table.family).params
    return params


def fit_ppi(table: Table, predictions: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Return the PPI++ estimate (Angelopoulos, Duchi and Zrnic 2023), as ppi_py computes it.

    It fits with a multiplier of 1, tunes the multiplier at that fit, and fits again. Rare levels
    that the labeled rows omit are dropped.
    """
    is_estimable = np.append(True, np.ptp(table.X[rows], axis=0) > 0)
    Z = table.Z if is_estimable.all() else table.Z[:, is_estimable]
    is_labeled = np.zeros(len(Z), bool)
    is_labeled[rows] = True
    labeled_Z, y, unlabeled_count = Z[rows], table.y[rows], len(Z) - len(rows)

    def fit_weighted(weights: np.ndarray, targets: np.ndarray, params: np.ndarray) -> np.ndarray:
        """Solve Z'(targets - weights mean) = 0 by Newton's method."""
        for _ in range(1 if table.family == "gaussian" else 25):
            mean = table.compute_mean(Z @ params)
            hessian = (Z.T * (weights * table.compute_information(mean))) @ Z
            step = np.linalg.solve(hessian, Z.T @ (targets - weights * mean))
            change = np.abs(labeled_Z @ step).max()
            params = params + step / (1 if table.family == "gaussian" else max(change / 3, 1))
            if change < 1e-6:
                break
        return params

    def fit_with_multiplier(multiplier: float) -> np.ndarray:
        start = np.zeros(Z.shape[1])
        if table.family == "gaussian":
            # For least squares, ppi_py adds a fit of the unlabeled rows to one of the labeled rows.
            weights = 1.0 * ~is_labeled
            imputed = fit_weighted(weights, weights * multiplier * predictions, start)
            return imputed + np.linalg.lstsq(labeled_Z, y - multiplier * predictions[rows])[0]
        weights = np.where(is_labeled, (1 - multiplier) / len(rows), multiplier / unlabeled_count)
        targets = multiplier * predictions / unlabeled_count
        targets[rows] = (y - multiplier * predictions[rows]) / len(rows)
        return fit_weighted(weights, targets, start)

    mean = table.compute_mean(Z @ fit_with_multiplier(1))
    inverse = np.linalg.inv((Z.T * table.compute_information(mean)) @ Z / len(Z))
    label_influences = (labeled_Z * (mean[rows] - y)[:, None]) @ inverse
    gradients = Z * (mean - predictions)[:, None]
    centered = [each - each.mean(axis=0) for each in (label_influences, gradients[rows] @ inverse)]
    covariance = np.sum(centered[0] * centered[1]) / len(rows)
    variance = np.trace(inverse @ np.cov(gradients.T) @ inverse)
    multiplier = np.clip(covariance / ((1 + len(rows) / unlabeled_count) * variance), 0, 1)
    params = np.zeros(len(is_estimable))
    params[is_estimable] = fit_with_multiplier(multiplier)
    return params


def _measure_table(name: str, seeds: range) -> Iterator[tuple[str, Measurement]]:
    """Yield each measurement with its case, without the table's name."""
    table = Table(name)
    X, y, family = table.X, table.y, table.family
    predictions = {kind: table.make_predictions(kind) for kind in PREDICTION_KINDS}
    fits, baselines = defaultdict(list), defaultdict(list)
    for seed in seeds:
        rows = np.random.default_rng(seed).choice(len(y), K, replace=False)
        baselines["uniform"].append(_fit_uniform_sample(table, rows))
        baselines["PPI++"].append(fit_ppi(table, predictions["good"], rows))
        rows = iboss.sample(X, K, family=family, seed=seed)
        fits["one round"].append(iboss.fit(X, y[rows], subdata=rows, family=family))
        for kind, values in predictions.items():
            fit = iboss.fit(X, y[rows], subdata=rows, family=family, predictions=values)
            fits[f"{kind} predictions"].append(fit)
        rows = None
        for k in ROUND_SIZES:
            labels = None if rows is None else y[rows]
            rows = iboss.sample(X, k, keep=rows, y=labels, family=family, seed=seed)
        fits["three rounds"].append(iboss.fit(X, y[rows], subdata=rows, family=family))

    estimates = baselines | {case: [fit.params for fit in each] for case, each in fits.items()}
    losses = {
        case: np.median([table.compute_excess_loss(params) for params in each])
        for case, each in estimates.items()
    }
    for case, reference, at_most in (
        ("one round", "uniform", 1),
        ("three rounds", "uniform", None),
        *((f"{kind} predictions", "one round", None) for kind in PREDICTION_KINDS),
        ("good predictions", "PPI++", None),
    ):
        label = f"{case} over {reference}"
        yield label, Measurement(f"{name}, {label}", losses[case] / losses[reference], "", at_most)
    for case, each in fits.items():
        intervals = np.array([fit.conf_int() for fit in each])
        is_covered = (intervals[..., 0] <= table.params) & (table.params <= intervals[..., 1])
        label = f"{name}, {case}, coverage"
        yield "coverage", Measurement(label, 100 * is_covered.mean(), "%", 98, 92)


def _is_flagged(X: np.ndarray, labels: np.ndarray, rows: iboss.Subdata, family: str) -> bool:
    with warnings.catch_warnings(record=True) as records:
        warnings.simplefilter("always", iboss.MisfitWarning)
        try:
            iboss.fit(X, labels, subdata=rows, family=family)
        except iboss.SeparationError, iboss.RankError:
            return False
    return any(record.category is iboss.MisfitWarning for record in records)


def measure_lack_of_fit(names: tuple[str, ...], seeds: range) -> Iterator[Measurement]:
    """Count the flagged pairs of table and method, and the alarms if the full fit is the truth."""
    flagged_count, false_alarm_rates, rng = 0, [], np.random.default_rng(0)
    for name in names:
        table = Table(name)
        X, family = table.X, table.family
        for method in ("iboss", "optimal"):
            rows = iboss.select(X, K, method=method, y=table.y, family=family, seed=0)
            flagged_count += _is_flagged(X, table.y[rows], rows, family)
            mean, alarms = table.mean[rows], []
            # Unequal variances are not a misfit.
            scales = 0.2 + np.abs(X[rows, 0] - X[:, 0].mean()) / X[:, 0].std()
            for _ in seeds:
                if family == "gaussian":
                    labels = mean + scales * rng.standard_normal(K)
                else:
                    labels = 1.0 * (rng.random(K) < mean)
                alarms.append(_is_flagged(X, labels, rows, family))
            false_alarm_rates.append(100 * np.mean(alarms))
    yield Measurement("lack of fit, flagged pairs of table and method", flagged_count, at_least=10)
    yield Measurement("lack of fit, false alarms", np.mean(false_alarm_rates), "%", 3)
    yield Measurement("lack of fit, false alarms of the worst pair", max(false_alarm_rates), "%")


GEOMETRIC_MEAN_TARGETS = {
    "one round over uniform": 0.42,
    "three rounds over uniform": 0.35,
    "good predictions over one round": 0.4,
    "good predictions over PPI++": 0.5,
    "noise predictions over one round": 1.1,
    "biased predictions over one round": 1.1,
}


def run_suite(scale: Scale) -> Iterator[Measurement]:
    if not tables.DATA_DIRECTORY.is_dir():
        print("The public tables are absent; set IBOSS_DATA to their directory.")
        return
    warnings.simplefilter("ignore", iboss.ConvergenceWarning)
    names = ("tetouan",) if scale.quick else (*tables.LINEAR, *tables.LOGISTIC)
    seeds = range(scale.limit_repeats(int(os.environ.get("IBOSS_SEED_COUNT", "200"))))
    ratios = defaultdict(list)
    for name in names:
        for case, measurement in _measure_table(name, seeds):
            ratios[case].append(measurement.value)
            yield measurement
    for case, target in GEOMETRIC_MEAN_TARGETS.items():
        value = np.exp(np.mean(np.log(ratios[case])))
        yield Measurement(f"{case}, geometric mean", value, at_most=target)
    yield from measure_lack_of_fit(names, seeds)
