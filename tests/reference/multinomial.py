"""Multinomial data, and NumPy versions of the model's formulas."""

import numpy as np
from scipy.special import log_softmax

import iboss


def make_data(row_count, column_count=3, class_count=4, design="normal", seed=0, scale=1.0):
    """Return X and class indices. The predictors' spread does not depend on `column_count`."""
    rng = np.random.default_rng(seed)
    X = iboss.datasets.covariates(design, row_count, column_count, seed=rng)
    slopes = rng.normal(scale=scale / np.sqrt(column_count), size=(column_count, class_count))
    predictors = X @ slopes + rng.normal(scale=0.5, size=class_count)
    return X, np.argmax(predictors + rng.gumbel(size=predictors.shape), axis=1)


def add_intercept(X):
    return np.column_stack([np.ones(len(X)), X])


def compute_log_probabilities(X, params):
    predictors = add_intercept(X) @ params.reshape(-1, X.shape[1] + 1).T
    return log_softmax(np.pad(predictors, ((0, 0), (1, 0))), axis=1)


def compute_loss(X, y, params):
    return -compute_log_probabilities(X, params)[np.arange(len(y)), y].sum()


def compute_scores(X, y, params):
    """Return each row's negative gradient, of shape (n, len(params))."""
    probabilities = np.exp(compute_log_probabilities(X, params))
    residuals = (np.eye(probabilities.shape[1])[y] - probabilities)[:, 1:]
    return np.einsum("ia,ij->iaj", residuals, add_intercept(X)).reshape(len(X), -1)


def compute_hessian(X, params, weights=1.0):
    probabilities, Z = np.exp(compute_log_probabilities(X, params))[:, 1:], add_intercept(X)
    blocks = probabilities[:, :, None] * (np.eye(probabilities.shape[1]) - probabilities[:, None])
    hessian = np.einsum("iab,ij,ik->ajbk", blocks, Z * np.reshape(weights, (-1, 1)), Z)
    return hessian.reshape(len(params), -1)
