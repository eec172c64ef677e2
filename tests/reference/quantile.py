"""Quantile regression by a general linear programming solver, and its kernel covariance."""

import numpy as np
from scipy import optimize, stats


def compute_check_loss(residuals, quantile, weights=1.0):
    return float(np.sum(weights * residuals * (quantile - (residuals < 0))))


def compute_minimum_loss(design, y, quantile, weights=None):
    """Return the value of the dual program, by HiGHS. `design` includes any intercept."""
    weights = np.ones(len(y)) if weights is None else weights
    bounds = np.column_stack([(quantile - 1) * weights, quantile * weights])
    result = optimize.linprog(
        -y, A_eq=design.T, b_eq=np.zeros(design.shape[1]), bounds=bounds, method="highs-ipm"
    )
    assert result.success, result.message
    return -result.fun


def compute_kernel_densities(residuals, y, quantile):
    """Return each row's Epanechnikov density at the Hall-Sheather bandwidth."""
    point = stats.norm.ppf(quantile)
    shape = 1.5 * stats.norm.pdf(point) ** 2 / (2 * point**2 + 1)
    width = (stats.norm.ppf(0.975) ** 2 * shape / len(y)) ** (1 / 3)
    bandwidth = min(y.std(), stats.iqr(residuals) / 1.34)
    bandwidth *= stats.norm.ppf(quantile + width) - stats.norm.ppf(quantile - width)
    return 0.75 * np.maximum(1 - (residuals / bandwidth) ** 2, 0) / bandwidth
