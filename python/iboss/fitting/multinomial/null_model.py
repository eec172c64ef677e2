"""The model without covariates, which has a closed form in the total weight of each class."""

import numpy as np

from iboss import _core
from iboss.base.types import FloatArray
from iboss.sources import DataSource


def make_class_weight_scan(source: DataSource) -> _core.ClassWeightScan:
    return _core.ClassWeightScan(source.options.predictor_count + 1)


def compute_null_coefficients(source: DataSource, intercept: bool) -> FloatArray:
    """Return flat coefficients with zero slopes. They are finite even if a class has no row."""
    coefficients = np.zeros((source.options.predictor_count, source.covariate_count + 1))
    if intercept:
        source.run_pass(scan := make_class_weight_scan(source))
        if (total := scan.weights.sum()) > 0:
            floor = 0.1 * total / source.count_usable_rows()
            logarithms = np.log(np.maximum(scan.weights, floor))
            coefficients[:, 0] = logarithms[1:] - logarithms[0]
    return coefficients.ravel()


def compute_null_deviance(class_weights: FloatArray, intercept: bool) -> float:
    total = class_weights.sum()
    if not intercept:
        return float(2 * total * np.log(len(class_weights)))
    weights = class_weights[class_weights > 0]
    return float(2 * np.sum(weights * np.log(total / weights)))
