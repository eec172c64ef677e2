"""The check that a fit on a sample is as close to the full-data fit as its intervals claim."""

import itertools
from typing import NamedTuple

import numpy as np

from iboss.base.distributions import compute_two_sided_pvalue
from iboss.base.types import FloatArray
from iboss.fitting.inference import Inference
from iboss.fitting.multinomial.rows import compute_information_distance
from iboss.fitting.problem import Estimate, RegressionSpec, make_centered_model
from iboss.fitting.quantile_fit import (
    ApproximateFit,
    approximate_quantile_fit,
    compute_whitened_distance,
)
from iboss.fitting.quasi_newton import QuasiNewtonSolver
from iboss.sources import DataSource, RowSample

# Under a true model: the size of the tests of single coefficients, taken together, and the normal
# quantile of the joint test (a size of 0.2%).
_FALSE_POSITIVE_RATE = 0.005
_JOINT_QUANTILE = 2.88
_INTERVAL_QUANTILE = 1.96
_MIN_JOINT_CLUSTER_DF = 10
# No test of one coefficient rejects below this normal quantile of `_FALSE_POSITIVE_RATE`.
_MIN_CRITICAL_VALUE = 2.8


class Misfit(NamedTuple):
    """The comparison with the full-data fit. The arrays have shape (p + 1,)."""

    excess: float
    full_params: FloatArray
    distances: FloatArray  # from the full-data fit, in standard errors
    rejected_terms: list[int]  # in descending order of distance


def _approximate_full_fit(
    source: DataSource,
    spec: RegressionSpec,
    sample: RowSample,
    estimate: Estimate,
    reported: Inference,
    warm_start: tuple[float, FloatArray] | None,
) -> ApproximateFit:
    rank, spec = estimate.factor.rank, spec._replace(family=estimate.family)
    # A warm start comes with rare levels, which a subsampled Hessian would miss.
    hessian_row_count = source.count_usable_rows() if warm_start else max(4000, 30 * rank)
    dependent_columns = estimate.factor.dependent_columns
    solver = QuasiNewtonSolver(source, spec, sample, dependent_columns, hessian_row_count)
    tolerance = solver.deviance_tolerance
    iterates = solver.iter_steps(warm_start[1] if warm_start else reported.params)
    start = next(iterates)
    # A quadratic expansion holds only near the optimum, so a distant fit takes more steps.
    # A rare level's noise alone often changes its predictor by 1, at little cost in deviance.
    max_change = 2 if warm_start else 1
    for iterate in itertools.chain([start], iterates):
        is_near = iterate.predicted_decrease <= 0.25 * iterate.deviance + tolerance
        if is_near and iterate.max_predictor_change <= max_change:
            break

    deviance = warm_start[0] if warm_start else start.deviance
    variances = tolerance * iterate.factor.compute_inverse_diagonal()
    return ApproximateFit(
        iterate.next_params, deviance, iterate.next_deviance, tolerance, variances
    )


def measure_misfit(
    source: DataSource,
    spec: RegressionSpec,
    sample: RowSample,
    estimate: Estimate,
    reported: Inference,
    robust: Inference,
    warm_start: tuple[float, FloatArray] | None = None,
) -> Misfit:
    """Compare the `reported` coefficients with an estimate of the full-data ones.

    Unequal variances are not a misfit, so each distance is in the larger of the reported standard
    error and the `robust` one. `warm_start` is the deviance of all rows at the reported
    coefficients, and coefficients that are closer to their fit.
    """
    if spec.family.is_smooth:
        full_fit = _approximate_full_fit(source, spec, sample, estimate, reported, warm_start)
    else:
        full_fit = approximate_quantile_fit(source, spec, reported.params, sample.row_count)
    full_params, deviance, min_deviance, tolerance, error_variances = full_fit
    increase = deviance - min_deviance
    excess = 0.0 if increase <= tolerance else increase / max(min_deviance, tolerance)
    variances = np.fmax(reported.cov.diagonal(), robust.cov.diagonal()) + error_variances
    differences = reported.params - full_params
    distances = np.divide(
        differences, np.sqrt(variances), out=np.zeros(len(differences)), where=variances != 0
    )
    magnitudes = np.abs(distances)
    terms = (-magnitudes).argsort().tolist()
    if excess and _fails_joint_test(sample, estimate, reported, robust, full_params, tolerance):
        # The coefficients can be too distant jointly although none is individually.
        limit = min(_INTERVAL_QUANTILE, magnitudes[terms[0]])
        rejected_terms = [term for term in terms if magnitudes[term] >= limit]
    else:
        terms = [term for term in terms if magnitudes[term] >= _MIN_CRITICAL_VALUE]
        rejected_terms = _test_terms(sample, reported, robust, terms, magnitudes)
    return Misfit(excess, full_params, distances, rejected_terms)


def _test_terms(
    sample: RowSample,
    reported: Inference,
    robust: Inference,
    terms: list[int],
    magnitudes: FloatArray,
) -> list[int]:
    """Return those of `terms` that a t test with a Bonferroni correction rejects."""
    if not terms:
        return []
    term_df = np.full(len(terms), reported.df)
    if sample.sampling_weights is not None or sample.has_prior_weights:
        assert robust.param_df is not None
        # Far in the tail, the effective row count matters, and not three times that.
        term_df = np.minimum(term_df, (robust.param_df[terms] + 2) / 3)
    if reported.cov_type == "cluster" and reported.param_df is not None:
        term_df = np.minimum(term_df, reported.param_df[terms])
    pvalues = compute_two_sided_pvalue(magnitudes[terms], term_df)
    size = _FALSE_POSITIVE_RATE / max(len(reported.estimable_terms), 1)
    return [term for term, pvalue in zip(terms, pvalues, strict=True) if pvalue < size]


def _compute_joint_limit(mean: float, sum_of_squares: float) -> float:
    """Approximate a quantile of a weighted sum of chi-squares (Wilson and Hilferty).

    `mean` is the sum of the weights, and `sum_of_squares` the sum of their squares.
    """
    variance = 2 * sum_of_squares / (9 * mean**2)
    return float(mean * (1 - variance + _JOINT_QUANTILE * variance**0.5) ** 3)


def _fails_joint_test(
    sample: RowSample,
    estimate: Estimate,
    reported: Inference,
    robust: Inference,
    full_params: FloatArray,
    tolerance: float,
) -> bool:
    """Test the whitened squared distance of the slopes from the full-data fit."""
    assert robust.meat is not None
    first_slope = int(0 in estimate.factor.estimable_terms)  # the intercept's direction is first
    if (model := estimate.model).predictor_count > 1:
        first_slope = 0  # the intercepts of several predictors are tested too
    meat = robust.meat[first_slope:, first_slope:]
    is_clustered = reported.cov_type == "cluster" and sample.sampling_weights is None
    if is_clustered and reported.meat is not None:
        # Rows that were not drawn at random can favor some clusters, and their number may be small.
        if reported.param_df is not None and reported.param_df.min() < _MIN_JOINT_CLUSTER_DF:
            return False
        meat = meat + np.nan_to_num(reported.meat[first_slope:, first_slope:])
    if not (trace := float(meat.trace())) > 0:
        return False
    full_model = make_centered_model(estimate.family, full_params, estimate.factor.center)
    if model.predictor_count > 1:
        step = full_model.coefficients - model.coefficients
        distance = compute_information_distance(sample, model, step)
    else:
        predictor, _, information = sample.compute_row_derivatives(model)
        weights = information * sample.total_weights
        difference = predictor - sample.compute_row_derivatives(full_model).predictor
        difference -= first_slope * (difference * weights).sum() / weights.sum()
        distance = (weights * difference**2).sum()

    limit = trace * _compute_joint_limit(1, float(np.square(meat / trace).sum()))
    if sample.sampling_weights is None:
        # Case weights scale a fixed dispersion.
        is_rescaled = not estimate.family.has_dispersion and sample.has_prior_weights
        dispersion = trace / len(meat) if is_rescaled else robust.dispersion
        limit = max(limit, dispersion * _compute_joint_limit(len(meat), len(meat)))
    if not estimate.family.is_quadratic:
        # With few rows for each coefficient, the estimate's variance exceeds the asymptotic one.
        limit *= 1 + 3 * len(meat) / sample.row_count
    if not estimate.family.is_smooth:
        return compute_whitened_distance(estimate, full_params, first_slope) > limit
    return bool(distance > limit + tolerance)
