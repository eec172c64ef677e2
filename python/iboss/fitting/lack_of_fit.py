"""A test of the model's form that needs only the fitted rows."""

import numpy as np
lazy from scipy import special

from iboss import _core
from iboss.base.linalg import multiply_vector
from iboss.base.types import FloatArray
from iboss.fitting.objective import factor_information
from iboss.fitting.problem import Estimate
from iboss.sources import RowSample


def compute_lack_of_fit_pvalue(sample: RowSample, estimate: Estimate) -> float:
    """Test for curvature in the linear predictor and in each continuous covariate.

    The score tests are robust to unequal variances. The result is the Bonferroni combination of the
    joint test with the largest single one, and is 1 if there is nothing to test.
    """
    weights, thread_count = sample.total_weights, sample.thread_count
    predictor, scores, information = sample.compute_row_derivatives(estimate.model)
    if np.abs(scores).max() <= 1e-9 * np.abs(sample.y).max():
        return 1.0  # the residuals are rounding error
    scores, information = weights * scores, weights * information
    factor = estimate.factor
    if not estimate.family.is_smooth:  # its factor is weighted by the residual density
        factor = factor_information(sample, 0 in factor.estimable_terms)
    whitened = factor.whiten_rows(sample)
    features = _make_features(sample.x, predictor)
    projections = _core.multiply_matrices(whitened.T * information, features, thread_count)
    features -= _core.multiply_matrices(whitened, projections, thread_count)
    features = features[:, multiply_vector(features.T**2, information) > 1e-10 * information.sum()]
    if not features.shape[1]:
        return 1.0

    leverages = np.minimum(information * np.einsum("ij,ij->i", whitened, whitened), 0.99)
    variances = (scores / (1 - leverages)) ** 2
    # Without the model's variance, rows whose rare outcome did not occur would seem precise.
    if estimate.family.can_separate_completely:
        variances = np.maximum(variances, information)
    elif not estimate.family.is_smooth:
        variances = np.maximum(variances, weights**2 * estimate.estimate_dispersion()[0])
    elif not estimate.family.has_dispersion:
        variances += information
    covariance = _core.compute_gram(features * np.sqrt(variances)[:, None], thread_count)
    errors = np.sqrt(np.maximum(np.diag(covariance), np.finfo(float).tiny))
    statistics = multiply_vector(features.T, scores) / errors
    eigenvalues, vectors = np.linalg.eigh(covariance / errors / errors[:, None])
    is_nonzero = eigenvalues > 1e-10
    chi_square = np.sum(
        multiply_vector(vectors.T, statistics)[is_nonzero] ** 2 / eigenvalues[is_nonzero]
    )
    joint_pvalue = special.chdtrc(max(int(is_nonzero.sum()), 1), float(chi_square))
    single_pvalue = 2 * len(statistics) * special.ndtr(-np.abs(statistics).max())
    return float(min(2 * joint_pvalue, 2 * single_pvalue, 1))


def _make_features(x: FloatArray, predictor: FloatArray) -> FloatArray:
    """Return the (m, at most p + 2) terms whose omission is tested."""
    has_three_values = ((x > x.min(axis=0)) & (x < x.max(axis=0))).any(axis=0)
    compressed = compress_values(predictor)
    return np.column_stack(
        [compressed**2, compressed**3, compress_values(x[:, has_three_values]) ** 2]
    )


def compress_values(values: FloatArray, reference: FloatArray | None = None) -> FloatArray:
    """Return the asinh of each column's z-scores under the moments of `reference`, or its own."""
    reference = values if reference is None else reference
    scales = np.where(np.ptp(reference, axis=0) > 0, reference.std(axis=0), np.inf)
    compressed: FloatArray = np.arcsinh((values - reference.mean(axis=0)) / scales)
    return compressed
