"""Covariance estimators for a fit of selected rows.

A row has a sampling weight s, a case weight c and a frequency f. With u its score times c, it adds
s f u u' to the variance of the full data's gradient and s (s - 1) f^2 u u' to that of sampling. The
intervals therefore hold for the population, and do not vanish as k nears n.
"""

import math
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.types import FloatArray, IndexArray
from iboss.fitting.cluster_sandwich import ClusterMeat, clip_eigenvalues, scale_meats
from iboss.fitting.dispersion import add_pearson_sum
from iboss.fitting.inference import Inference, build_inference
from iboss.fitting.multinomial.rows import whiten_scores
from iboss.fitting.problem import Estimate
from iboss.fitting.row_sandwich import compute_dispersion_floor
from iboss.sources import RowSample

GROUP_ROLES = (_core.Role.first_group, _core.Role.second_group)
# The power of 1 - leverage that divides a squared score.
_LEVERAGE_POWERS = {"HC0": 0, "HC1": 0, "HC2": 1, "HC3": 2}


class _RowTerms(NamedTuple):
    """The parts of a sandwich, for m rows. The vectors have shape (m,)."""

    whitened: FloatArray  # (m, rank)
    score: FloatArray  # times the case weight
    leverage: FloatArray
    counts: FloatArray  # s f, the observations that the row stands for
    block_sizes: FloatArray  # 1 + (s - 1) f, how many of them vary together
    model_variance: FloatArray  # of `score`
    dispersion: float
    df: float
    observation_count: float

    def compute_robust_variances(self) -> FloatArray:
        """Return the variance that each row adds, from its leave-one-out score."""
        # As leverage nears 1 the residual carries no information, and the model replaces it.
        variances = (self.score / (1 - np.minimum(self.leverage, 0.5))) ** 2
        variances += self.leverage**2 * self.model_variance
        result: FloatArray = self.counts * self.block_sizes * variances
        return result


def _compute_row_terms(estimate: Estimate, sample: RowSample) -> _RowTerms:
    roles, ones = sample.values.roles, np.ones(sample.row_count)
    case_weights, frequencies = (
        roles.get(_core.Role.weight, ones),
        roles.get(_core.Role.frequency, ones),
    )
    frequencies = frequencies * (case_weights > 0)
    if (weights := sample.sampling_weights) is None:
        # The copies of a row are selected together, so they are not independent.
        counts, block_sizes = frequencies, frequencies
    else:
        counts, block_sizes = weights * frequencies, 1 + np.maximum(weights - 1, 0) * frequencies
    # Only a row that was certain to be selected counts as its frequency.
    is_certain = np.zeros(len(counts), bool) if weights is None else weights == 1
    observation_count = float(np.sum(np.where(is_certain, frequencies, counts > 0)))
    dispersion, df = estimate.family.estimate_dispersion(
        add_pearson_sum(estimate, sample).residual_sum * observation_count / counts.sum(),
        observation_count - estimate.factor.rank,
    )
    whitened, score, information = whiten_scores(estimate, sample)
    score, information = case_weights * score, case_weights * information
    scale = dispersion
    if not estimate.family.has_dispersion:
        # The units of the case weights and of y are arbitrary.
        mean_information = float(np.average(information, weights=counts))
        scale = max(
            float(np.average(score**2, weights=counts)) / mean_information,
            compute_dispersion_floor(observation_count - estimate.factor.rank, mean_information),
        )
    leverage = np.minimum(block_sizes * information * np.einsum("ij,ij->i", whitened, whitened), 1)
    return _RowTerms(
        whitened,
        score,
        leverage,
        counts,
        block_sizes,
        scale * information,
        dispersion,
        df,
        observation_count,
    )


def _number_clusters(sample: RowSample) -> list[tuple[IndexArray, int]]:
    """Return each clustering's (m,) codes with its sign. Two-way clusters add the intersection."""
    columns = [sample.values.roles[role] for role in GROUP_ROLES if role in sample.values.roles]
    codes = [np.unique(column, return_inverse=True)[1] for column in columns]
    clusterings = [(each, 1) for each in codes]
    if len(codes) == 2:
        pairs = codes[0] * sample.row_count + codes[1]
        clusterings.append((np.unique(pairs, return_inverse=True)[1], -1))
    return clusterings


def _sum_by_cluster(values: FloatArray, codes: IndexArray) -> FloatArray:
    order = np.argsort(codes, kind="stable")
    return np.add.reduceat(values[order], np.flatnonzero(np.diff(codes[order], prepend=-1)))


def _compute_satterthwaite_df(contributions: FloatArray) -> FloatArray:
    """Return the degrees of freedom of each column's sum of squares, from its own terms.

    They are the row count for normal terms of equal variance, and 1 if one term dominates.
    """
    fractions = contributions**2
    fractions /= np.maximum(fractions.sum(axis=0), np.finfo(float).tiny)
    df: FloatArray = 3 / np.maximum(np.sum(fractions**2, axis=0), 1 / len(fractions)) - 2
    return df


def _build_cluster_inference(
    estimate: Estimate, sample: RowSample, terms: _RowTerms, is_adjusted: bool
) -> Inference:
    """Return statsmodels' cluster covariance at these weights, with Satterthwaite's df.

    With `is_adjusted`, the scores are corrected for their leverage.
    """
    thread_count, rank = sample.thread_count, estimate.factor.rank
    root, count = estimate.factor.compute_uncentered_root(), terms.observation_count
    scores = terms.whitened * (terms.counts * terms.score)[:, None]
    if is_adjusted:
        scores /= 1 - np.minimum(terms.leverage, 0.5)[:, None]
    # A coefficient that rests on few rows has few df, whatever the clusters.
    spreads = np.sqrt(terms.compute_robust_variances())[:, None]
    param_df = _compute_satterthwaite_df(
        _core.multiply_matrices(terms.whitened * spreads, root, thread_count)
    )
    meat, df, cluster_counts = np.zeros((rank, rank)), math.inf, []
    if is_adjusted:
        spreads = terms.leverage * np.sqrt(terms.counts * terms.block_sizes * terms.model_variance)
        meat += _core.compute_gram(terms.whitened * spreads[:, None], thread_count)
    for codes, sign in _number_clusters(sample):
        sums = _sum_by_cluster(scores, codes)
        cluster_count = int(np.count_nonzero(np.bincount(codes, terms.counts)))
        cluster_meat = ClusterMeat(_core.compute_gram(sums, thread_count), cluster_count)
        meat += sign * scale_meats([cluster_meat], count, count - rank)[0]
        if sign > 0:
            contributions = _core.multiply_matrices(sums, root, thread_count)
            param_df = np.minimum(param_df, _compute_satterthwaite_df(contributions))
            df = min(df, cluster_count - 1)
            cluster_counts.append(cluster_count)
        elif np.any(np.sum(root * _core.multiply_matrices(meat, root, thread_count), axis=0) < 0):
            meat = clip_eigenvalues(meat)
    param_df = np.minimum(param_df, df)
    inference = build_inference(
        estimate, "cluster", terms.dispersion, df, thread_count, meat, param_df
    )
    return inference._replace(cluster_counts=tuple(cluster_counts))


def estimate_sandwich_covariance(
    estimate: Estimate, sample: RowSample, cov_type: str = "robust", uses_groups: bool = False
) -> Inference:
    """Return a sandwich covariance: ``"robust"``, ``"HC0"`` to ``"HC3"``, or ``"cluster"``.

    The named types are those of a weighted regression on the rows. ``"robust"`` bounds the leverage
    correction of HC3, and gives each coefficient its own degrees of freedom. With `uses_groups`, it
    is clustered if the rows have groups.
    """
    terms, thread_count = _compute_row_terms(estimate, sample), sample.thread_count
    if uses_groups and GROUP_ROLES[0] in sample.values.roles:
        return _build_cluster_inference(estimate, sample, terms, cov_type == "robust")
    residual_df, param_df = terms.observation_count - estimate.factor.rank, None
    if cov_type == "robust":
        variances = terms.compute_robust_variances()
    else:
        variances = terms.counts * terms.block_sizes * terms.score**2
        variances /= np.maximum(1 - terms.leverage, 1e-8) ** _LEVERAGE_POWERS[cov_type]
        if cov_type == "HC1":
            variances *= terms.observation_count / residual_df if residual_df > 0 else math.nan
    scores = terms.whitened * np.sqrt(variances)[:, None]
    if cov_type == "robust":
        root = estimate.factor.compute_uncentered_root()
        param_df = _compute_satterthwaite_df(_core.multiply_matrices(scores, root, thread_count))
        param_df = np.minimum(param_df, max(residual_df, 1))
    meat = _core.compute_gram(scores, thread_count)
    return build_inference(
        estimate, cov_type, terms.dispersion, terms.df, thread_count, meat, param_df
    )
