"""A fit that is finite even if its rows are separated."""

import numpy as np

from iboss import _core
from iboss.fitting.multinomial.rows import add_pseudo_observations
from iboss.fitting.objective import evaluate_objective, factor_information
from iboss.fitting.problem import Estimate, RegressionSpec
from iboss.fitting.solvers import fit_all_rows
from iboss.sources import RowSample


def fit_shrunk(sample: RowSample, spec: RegressionSpec) -> Estimate:
    """Fit with pseudo-observations that move responses off the boundary of their support.

    As in Firth's method, a row's pseudo-observation has the weight of its leverage, so there is at
    most one for each coefficient in all.
    """
    if not spec.family.can_separate:
        return fit_all_rows(sample, spec)
    y, weights = sample.y, sample.total_weights
    whitened = factor_information(sample, spec.intercept).whiten_rows(sample)
    leverages = weights * np.einsum("ij,ij->i", whitened, whitened)
    if (count := sample.options.predictor_count) > 1:
        estimate = fit_all_rows(add_pseudo_observations(sample, count * leverages), spec)
        loss, _, factor = evaluate_objective(sample, estimate.model, spec.intercept)
        return estimate._replace(factor=factor, deviance=2 * loss, row_count=sample.row_count)
    is_on_boundary = (y == 0) | ((y == 1) & spec.family.can_separate_completely)
    # A response that is a proportion of many trials needs less than one trial's worth.
    trial_counts = np.maximum(sample.values.roles.get(_core.Role.weight, 1), 1)
    fractions = is_on_boundary * leverages / trial_counts
    margin = 0.5 / (sample.row_count + 1)
    target = np.clip(np.average(y, weights=weights), margin, 1 - margin)
    sampling_weights = 1 if sample.sampling_weights is None else sample.sampling_weights
    augmented = sample.with_response((y + fractions * target) / (1 + fractions))
    return fit_all_rows(augmented.with_weights(sampling_weights * (1 + fractions)), spec)
