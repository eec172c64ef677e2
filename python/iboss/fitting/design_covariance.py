"""The fit of a probability sample, with a covariance that follows from how the rows were drawn."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.linalg import multiply_vector
from iboss.base.types import BoolArray, FloatArray, IndexArray
from iboss.fitting.dispersion import add_pearson_sum
from iboss.fitting.inference import Inference, build_inference
from iboss.fitting.multinomial.rows import compute_predictors, whiten_scores
from iboss.fitting.neighbors import compute_coordinates, find_neighbors
from iboss.fitting.predictions import fit_control_multiplier
from iboss.fitting.problem import Estimate, RegressionSpec, Separation, uncenter_coefficients
from iboss.fitting.shrinkage import fit_shrunk
from iboss.fitting.solvers import solve_regression
from iboss.sources import RowSample

# The keys of a design. Its values have one number for each row of the sample.
UNSPREAD = "unspread"  # the part of w (w - 1) that spreading does not reduce
STRATUM = "stratum"  # only with strata
CONTROL = "control"  # only with predictions; see `iboss.fitting.predictions`
CONTROL_COLUMNS = "control_columns"  # with CONTROL: the checksum of its columns, on every row
EXCLUDED = "excluded"  # only with excluded rows: their number, on every row
EXCLUDED_ROW = "excluded_row"  # with EXCLUDED: their indices, or a random subset if there are more

_MAX_LEVERAGE = 0.9
_CURVE_POINT_COUNT = 64


class LabeledDesign(NamedTuple):
    """The design of the m labeled rows of a sample. Each array has shape (m,)."""

    weights: FloatArray
    unspread: FloatArray
    response_rates: FloatArray  # the labeled fraction of the row's stratum
    controls: FloatArray | None

    @property
    def adjusted_weights(self) -> FloatArray:
        """The weights with which labeled rows also represent the unlabeled ones."""
        return self.weights / self.response_rates


def compute_variance_factors(weights: FloatArray) -> FloatArray:
    """Return each row's factor in the variance of a total, had rows been drawn independently."""
    return weights * np.maximum(weights - 1, 0)


def find_eligible_rows(
    weights: FloatArray | None, design: Mapping[str, FloatArray], row_count: int
) -> BoolArray:
    """Return the mask of the sampled rows that no later round excluded."""
    if weights is None or EXCLUDED not in design:
        return np.ones(row_count, bool)
    return weights > 0


def make_labeled_design(
    weights: FloatArray,
    design: Mapping[str, FloatArray],
    controls: FloatArray | None,
    labeled: IndexArray,
) -> LabeledDesign:
    """Restrict the values of all sampled rows to those at the offsets `labeled`."""
    strata = np.unique(design.get(STRATUM, np.zeros(len(weights))), return_inverse=True)[1]
    is_eligible = find_eligible_rows(weights, design, len(weights))
    sampled_counts = np.maximum(np.bincount(strata, is_eligible), 1)
    rates = np.bincount(strata[labeled], minlength=len(sampled_counts)) / sampled_counts
    factors = compute_variance_factors(weights)
    return LabeledDesign(
        weights[labeled],
        np.minimum(design.get(UNSPREAD, factors), factors)[labeled],
        rates[strata[labeled]],
        None if controls is None else controls[labeled],
    )


class DesignFit(NamedTuple):
    estimate: Estimate
    inference: Inference
    separation: Separation | None  # with one, the estimate is shrunk
    control_multiplier: float
    # (points, p + 2): ascending label counts, then the variance of each coefficient at that count.
    variance_curve: FloatArray


def fit_design(sample: RowSample, spec: RegressionSpec, design: LabeledDesign) -> DesignFit:
    """Fit rows whose sampling weights are the design's adjusted weights."""
    weights, prior_weights = design.adjusted_weights, sample.with_weights(None).total_weights
    result = solve_regression(sample, spec)
    separation = result if isinstance(result, Separation) else None
    estimate = result if isinstance(result, Estimate) else fit_shrunk(sample, spec)
    neighbors = find_neighbors(compute_coordinates(sample))
    if estimate.model.predictor_count > 1:
        # The scores of neighbors differ in direction, so their differences say nothing.
        design = design._replace(unspread=compute_variance_factors(design.weights))
    whitened, scores, information = whiten_scores(estimate, sample)
    squared_norms = np.einsum("ij,ij->i", whitened, whitened)
    scores, information = prior_weights * scores, prior_weights * information

    multiplier, adjustments = 0.0, np.zeros(sample.row_count)
    if design.controls is not None and separation is None:
        importances = compute_variance_factors(weights) * squared_norms
        multiplier = fit_control_multiplier(design.controls, scores, importances, neighbors)
        adjustments = multiplier * design.controls
        # One Newton step on the adjusted estimating equation, which is exact for a linear model.
        gradient = multiply_vector(whitened.T, weights * adjustments)
        step = estimate.sparsity * multiply_vector(estimate.factor.matrix.T, gradient)
        params = estimate.params - uncenter_coefficients(step, estimate.factor.center)
        estimate = estimate._replace(params=params)
        scores = prior_weights * sample.compute_row_derivatives(estimate.model).score

    leverages = weights * information * squared_norms
    inflation = 1 / (1 - np.minimum(leverages, _MAX_LEVERAGE))
    # Leave-one-out residuals for the sampling variance, as in HC3. The pool's own variance gets the
    # unbiased correction of HC2, for a fit that the adjusted score has pulled toward the row.
    adjusted = inflation * (scores - adjustments)
    residuals = scores + (np.sqrt(inflation) - 1) * (scores - adjustments)
    dispersion = np.sum(residuals**2) / np.sum(information)
    # The residual of an interpolated or separated row carries no information on its variance.
    is_uninformative = (leverages > _MAX_LEVERAGE) | _find_separated_rows(sample, separation)
    floors = is_uninformative * information
    floors *= dispersion if spec.family.has_dispersion else max(dispersion, 1)
    sampling_terms = _compute_sampling_terms(design, adjusted, floors, neighbors)
    frequencies = sample.values.roles.get(_core.Role.frequency, np.ones(sample.row_count))
    population_terms = weights * np.maximum(residuals**2, floors)
    np.divide(population_terms, frequencies, out=population_terms, where=frequencies > 0)

    terms, thread_count = sampling_terms + population_terms, sample.thread_count
    root = estimate.factor.compute_uncentered_root()
    influences = _core.multiply_matrices(whitened, root, thread_count) ** 2
    df = max(estimate.residual_df, 1)
    param_df = np.minimum(
        _compute_effective_counts(influences, terms),
        _compute_effective_counts(influences, weights**2 * information),
    )
    residual_sum = add_pearson_sum(estimate, sample).residual_sum
    inference = build_inference(
        estimate,
        "robust",
        spec.family.estimate_dispersion(residual_sum / weights.mean(), estimate.residual_df)[0],
        df,
        thread_count,
        _core.compute_gram(whitened * np.sqrt(terms)[:, None], thread_count),
        np.clip(param_df, 1, df),
    )
    influences *= estimate.sparsity**2
    curve = _compute_variance_curve(weights, influences, sampling_terms, population_terms)
    return DesignFit(estimate, inference, separation, multiplier, curve)


def _find_separated_rows(sample: RowSample, separation: Separation | None) -> BoolArray:
    if separation is None:
        return np.zeros(sample.row_count, bool)
    direction = separation.direction
    margins = np.abs(compute_predictors(sample, direction.center, direction.coefficients)).max(1)
    return np.greater(margins, 1e-3 * margins.max())


def _compute_sampling_terms(
    design: LabeledDesign, residuals: FloatArray, floors: FloatArray, neighbors: IndexArray
) -> FloatArray:
    """Return each row's part (m,) of the sampling variance of the weighted total of `residuals`.

    Spreading removes the variation between distant rows, so its part of the variance is estimated
    from the differences between neighbors (Grafström and Schelin 2014).
    """
    squares = np.maximum(residuals**2, floors)
    differences = residuals[:, None] - residuals[neighbors]
    local_squares = np.maximum(np.mean(differences**2, axis=1) / 2, floors)
    spread = compute_variance_factors(design.weights) - design.unspread
    terms: FloatArray = (spread * local_squares + design.unspread * squares) / design.response_rates
    terms += design.adjusted_weights**2 * (1 - design.response_rates) * squares  # of nonresponse
    return terms


def _compute_effective_counts(influences: FloatArray, terms: FloatArray) -> FloatArray:
    """Return Satterthwaite's degrees of freedom (p + 1,) for the sums of `influences` * `terms`."""
    parts = influences * terms[:, None]
    totals = parts.sum(axis=0)
    shares = np.divide(parts, totals, out=np.zeros_like(parts), where=totals > 0)
    return np.reciprocal(np.maximum(np.sum(shares**2, axis=0), 1 / len(terms)))


def _compute_variance_curve(
    weights: FloatArray,
    influences: FloatArray,
    sampling_terms: FloatArray,
    population_terms: FloatArray,
) -> FloatArray:
    """Predict the variances if every inclusion probability is multiplied by the same growth.

    The growths range from an eighth, through 1, to that at which every row of the pool is labeled.
    """
    growths = np.geomspace(1 / 8, max(weights.max(), 1), _CURVE_POINT_COUNT - 1)
    growths = np.sort(np.append(growths, 1))[:, None]
    excess = np.maximum(weights - 1, 0)
    remaining = np.maximum(weights / growths - 1, 0)
    ratios = np.divide(remaining, excess, out=np.zeros_like(remaining), where=excess > 1e-9)
    variances = _core.multiply_matrices(ratios * sampling_terms + population_terms, influences, 1)
    counts = np.minimum(np.maximum(weights, 1), growths).sum(axis=1)
    return np.column_stack([counts, variances])
