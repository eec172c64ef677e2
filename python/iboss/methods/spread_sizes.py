"""The size measure of a sampling round: what inclusion probabilities are proportional to."""

from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import DataError
from iboss.base.linalg import multiply_vector
from iboss.base.types import FloatArray, IndexArray
from iboss.families import Family
from iboss.fitting.design_covariance import compute_variance_factors
from iboss.fitting.lack_of_fit import compress_values
from iboss.fitting.multinomial.rows import attach_classes
from iboss.fitting.neighbors import Coordinates, compute_coordinates, find_neighbors
from iboss.fitting.objective import factor_information
from iboss.fitting.predictions import fit_control_multiplier
from iboss.fitting.problem import RegressionSpec
from iboss.fitting.shrinkage import fit_shrunk
from iboss.sources import RowSample
from iboss.sources.source import make_constant_model

_MIN_LABEL_COUNT = 50
_MIN_LABELS_PER_TERM = 3
_BASE_FRACTION = 0.2  # of the sizes that ignores the labels
_INFORMATION_FLOOR = 0.02  # as a fraction of the mean
_SCALE_PENALTY = 20.0
_SCALE_ITERATION_COUNT = 8
_MAX_LOG_SCALE = 2.0
_MIN_RELATIVE_SIZE = 1e-12  # so that a kept row of zero weight has a finite logarithm


class Labels(NamedTuple):
    """The labeled rows of earlier rounds: their offsets, responses and sampling weights."""

    offsets: IndexArray
    y: FloatArray
    weights: FloatArray


class RowMeasures(NamedTuple):
    """The kept rows and candidates of a round. Each array has one value or row for each."""

    coordinates: Coordinates
    sizes: FloatArray
    leverages: FloatArray  # in the pool
    rank: int


def measure_rows(
    rows: RowSample, family: Family, labels: Labels, controls: FloatArray | None
) -> RowMeasures:
    """Measure rows whose sampling weights make them represent the pool.

    The sizes minimize the expected excess loss: they are the root of the leverage, times the
    standard deviation of the Pearson residual once there are enough labels to estimate it.
    """
    coordinates = compute_coordinates(rows)
    leverages, rank = _compute_leverages(rows, np.ones(rows.row_count))
    # A score is proportional to its row's prior weight, and the leverage has that factor once.
    prior_weights = rows.with_weights(None).total_weights
    sizes = _normalize_sizes(rows, leverages * prior_weights)
    measures = RowMeasures(coordinates, sizes, leverages, rank)
    if len(labels.y) < max(_MIN_LABEL_COUNT, _MIN_LABELS_PER_TERM * rank) or not np.ptp(labels.y):
        return measures
    labeled = rows.select_rows(labels.offsets).with_response(labels.y).with_weights(labels.weights)
    if family.has_classes:
        classes, codes = np.unique(labels.y, return_inverse=True)
        labeled = attach_classes(labeled, codes.astype(np.float64), len(classes))
    try:
        model = fit_shrunk(labeled, RegressionSpec(family, True)).model
    except DataError:
        return measures  # any sizes are valid

    if model.predictor_count > 1:  # the variance of the score is taken to be the model's
        information = rows.compute_row_derivatives(model).information
        information += _INFORMATION_FLOOR * np.average(information, weights=rows.total_weights)
        sizes = _normalize_sizes(rows, _compute_leverages(rows, information)[0] * prior_weights)
        return measures._replace(sizes=sizes + _BASE_FRACTION * (measures.sizes - sizes))

    predictor = rows.compute_row_derivatives(model).predictor
    labeled_predictor = predictor[labels.offsets]
    predictor = np.clip(predictor, labeled_predictor.min(), labeled_predictor.max())
    information = _compute_information(family.with_parameter(model.family.parameter), predictor)
    information += _INFORMATION_FLOOR * np.average(information, weights=rows.total_weights)
    compressed = compress_values(predictor, labeled_predictor)
    features = [compressed, compressed**2, np.log(measures.sizes)]

    scores = prior_weights[labels.offsets] * labeled.compute_row_derivatives(model).score
    if controls is not None:
        labeled_controls = controls[labels.offsets]
        importances = compute_variance_factors(labels.weights) * leverages[labels.offsets]
        neighbors = find_neighbors(coordinates[labels.offsets])
        multiplier = fit_control_multiplier(labeled_controls, scores, importances, neighbors)
        scores -= multiplier * labeled_controls
        features.append(np.arcsinh(np.abs(controls) / (labeled_controls.std() or np.inf)))
    variances = (information * prior_weights**2)[labels.offsets]
    residuals = np.divide(
        np.abs(scores), np.sqrt(variances), out=np.zeros_like(scores), where=variances > 0
    )
    # The mean absolute residual is more robust, but is not the scale of a discrete response.
    power = 1 if family.has_dispersion else 2
    log_scales = (
        _fit_log_means(
            np.column_stack([*coordinates.T, *features]), labels.offsets, residuals**power
        )
        / power
    )
    scales = np.exp(np.clip(log_scales, -_MAX_LOG_SCALE, _MAX_LOG_SCALE))
    if not family.has_constant_information:
        leverages, _ = _compute_leverages(rows, information)
    sizes = _normalize_sizes(rows, leverages * prior_weights * scales**2)
    return measures._replace(sizes=(1 - _BASE_FRACTION) * sizes + _BASE_FRACTION * measures.sizes)


def _normalize_sizes(rows: RowSample, squared_sizes: FloatArray) -> FloatArray:
    """Return positive sizes whose total over the pool is 1."""
    sizes = np.sqrt(squared_sizes)
    sizes = np.maximum(sizes, _MIN_RELATIVE_SIZE * sizes.max())
    assert rows.sampling_weights is not None
    return sizes / float(np.sum(sizes * rows.sampling_weights))


def _compute_leverages(rows: RowSample, information: FloatArray) -> tuple[FloatArray, int]:
    """Return each row's leverage in the pool under (m,) information weights, and the rank."""
    assert rows.sampling_weights is not None
    model = make_constant_model(rows.get_moments().mean[:-1])
    factor = factor_information(rows.with_weights(rows.sampling_weights * information), True, model)
    score = _core.Score(model, _core.RowFactor.information_weight, matrix=factor.matrix)
    return rows.with_weights(information).compute_scores(score), factor.rank


def _compute_information(family: Family, predictor: FloatArray) -> FloatArray:
    identity = _core.Model(family.kernel_spec, np.zeros(1), np.array([0.0, 1.0]))
    return identity.compute_row_derivatives(_core.TableView([(predictor[:, None], None)]), 1)[:, 2]


def _fit_log_means(features: FloatArray, labeled: IndexArray, values: FloatArray) -> FloatArray:
    """Return, for each row of `features`, the log of its mean value over the overall mean.

    It takes damped Newton steps on a ridge quasi-Poisson regression of the `labeled` rows.
    """
    if not values.any():
        return np.zeros(len(features))
    center = features[labeled].mean(axis=0)
    terms = np.column_stack([np.ones(len(labeled)), features[labeled] - center])
    penalties = np.append(0, np.full(len(center), _SCALE_PENALTY))
    target, coefficients = values / values.mean(), np.zeros(len(penalties))
    for _ in range(_SCALE_ITERATION_COUNT):
        means = np.exp(multiply_vector(terms, coefficients))
        hessian = _core.compute_gram(terms * np.sqrt(means)[:, None], 1) + np.diag(penalties)
        gradient = multiply_vector(terms.T, target - means) - penalties * coefficients
        step = np.linalg.solve(hessian, gradient)
        coefficients += step / max(np.abs(multiply_vector(terms, step)).max(), 1)
    intercept = float(coefficients[0] - np.sum(center * coefficients[1:]))
    return multiply_vector(features, coefficients[1:]) + intercept
