"""Computations on the m fetched rows of a sample, for a model of K classes."""

import numpy as np

from iboss import _core
from iboss.base.types import FloatArray
from iboss.fitting.problem import Estimate
from iboss.sources import RowSample

_MIN_RELATIVE_SHARE = 0.5  # of a sample that a class's residual determines, over the mean share
_MIN_RELATIVE_VARIANCE = 0.01  # of a class's residual, over its frequency


def attach_classes(sample: RowSample, y: FloatArray, class_count: int) -> RowSample:
    """Return the rows with the (m,) class indices `y` as their response."""
    labeled = sample.with_response(y)
    labeled.options = labeled.options._replace(predictor_count=class_count - 1)
    return labeled


def compute_probabilities(sample: RowSample, model: _core.Model) -> FloatArray:
    """Return shape (m, K)."""
    return _core.predict_probabilities(model, sample.table, sample.thread_count)


def compute_predictors(
    sample: RowSample, center: FloatArray, coefficients: FloatArray
) -> FloatArray:
    """Return the (m, K - 1) linear predictors of flat centered `coefficients`, without offsets."""
    return sample.project_rows(center, coefficients.reshape(-1, len(center) + 1))


def whiten_scores(
    estimate: Estimate, sample: RowSample
) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Return (m, rank) directions, (m,) scores and (m,) information weights, all unweighted.

    A row's whitened gradient is its direction times its score. With several predictors, the score
    and the information are those of the binary outcome of being in the row's own class, so that
    information * |direction|^2 is the leverage along the row's Pearson residual.
    """
    model, factor = estimate.model, estimate.factor
    if model.predictor_count == 1:
        _, scores, information = sample.compute_row_derivatives(model)
        return factor.whiten_rows(sample), scores, information
    others = compute_probabilities(sample, model)
    observed_cells = np.arange(sample.row_count), sample.y.astype(np.intp)
    observed, others[observed_cells] = others[observed_cells], 0
    scores = others.sum(axis=1)
    residuals = -others / scores[:, None]
    residuals[observed_cells] = 1
    blocks = np.split(factor.matrix, model.predictor_count, axis=1)
    directions = np.zeros((sample.row_count, factor.rank), order="F")
    for residual, block in zip(residuals.T[1:], blocks, strict=True):
        directions += sample.project_rows(factor.center, block) * residual[:, None]
    return directions, scores, observed * scores


def compute_information_distance(sample: RowSample, model: _core.Model, step: FloatArray) -> float:
    """Return step' H step, for the information H of the weighted rows at `model`."""
    probabilities = compute_probabilities(sample, model)
    changes = np.pad(compute_predictors(sample, model.center, step), ((0, 0), (1, 0)))
    changes -= np.sum(probabilities * changes, axis=1, keepdims=True)
    return float(np.sum(sample.total_weights[:, None] * probabilities * changes**2))


def balance_classes(
    model: _core.Model, sample: RowSample, weights: FloatArray, class_weights: FloatArray
) -> _core.Model:
    """Return a pilot `model` with a scale for each class's residual, to sample by.

    Dividing by the residual's standard deviation approximately minimizes the excess loss. A rare
    class gets a larger scale, so that it has enough rows for its own coefficients. `sample`, with
    the (m,) `weights`, represents rows whose classes have the (K,) total `class_weights`.
    """
    frequencies = np.maximum(class_weights / class_weights.sum(), 1e-12)
    probabilities, weights = compute_probabilities(sample, model), weights * sample.total_weights
    means = np.average(probabilities, axis=0, weights=weights)
    variances = np.average(probabilities * (1 - probabilities), axis=0, weights=weights)
    # The pilot has too few rows of a rare class to give its frequency.
    shifts, coefficients = np.log(frequencies / means), model.coefficients.copy()
    coefficients[:: len(model.center) + 1] += shifts[1:] - shifts[0]
    variances = frequencies * np.maximum(variances / means, _MIN_RELATIVE_VARIANCE)
    shares = np.maximum(np.sqrt(variances), _MIN_RELATIVE_SHARE * np.sqrt(variances).mean())
    calibrated = _core.Model(model.family, model.center, coefficients)
    return _core.scale_classes(calibrated, shares / variances)


def add_pseudo_observations(sample: RowSample, fractions: FloatArray) -> RowSample:
    """Repeat the rows once for each class, and spread the (m,) `fractions` of weight over those."""
    class_count, row_count = sample.options.predictor_count + 1, sample.row_count
    totals = np.bincount(sample.y.astype(np.intp), sample.total_weights, class_count)
    targets = np.maximum(totals / totals.sum(), 0.5 / (row_count + 1))
    classes = np.arange(class_count, dtype=np.float64)[:, None]
    weights = (classes == sample.y) + targets[:, None] * fractions
    weights *= 1 if sample.sampling_weights is None else sample.sampling_weights
    repeated = sample.select_rows(np.tile(np.arange(row_count), class_count))
    return repeated.with_response(np.repeat(classes, row_count)).with_weights(weights.ravel())
