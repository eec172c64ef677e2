"""Regression by statsmodels, and deviances by their definitions."""

import numpy as np
import statsmodels.api as sm
from scipy.special import xlogy

_FAMILIES = {"binomial": sm.families.Binomial, "poisson": sm.families.Poisson}


def add_intercept_column(X):
    return np.column_stack([np.ones(len(X)), X])


def fit_statsmodels(X, y, family="gaussian", weights=None, intercept=True):
    Z = add_intercept_column(X) if intercept else X
    if family == "gaussian":
        return sm.WLS(y, Z, weights=1.0 if weights is None else weights).fit(method="qr")
    model = sm.GLM(y, Z, family=_FAMILIES[family](), var_weights=weights)
    # The second fit takes its covariance from the converged coefficients.
    return model.fit(start_params=model.fit(tol=1e-11).params, maxiter=2)


def compute_deviance(X, y, params, family):
    params = np.nan_to_num(params)
    eta = params[0] + X @ params[1:]
    if family == "gaussian":
        return np.sum((y - eta) ** 2)
    if family == "binomial":
        return 2 * np.sum(np.logaddexp(0, eta) - y * eta)
    return 2 * np.sum(xlogy(y, y) - y * eta - y + np.exp(eta))
