"""One-way and two-way clustered covariances."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import DataError
from iboss.base.resources import get_memory_limit
from iboss.base.types import FloatArray
from iboss.fitting.bordered_meat import BorderedMeat
from iboss.fitting.inference import Inference, build_inference
from iboss.fitting.problem import Estimate
from iboss.fitting.whitening import MAX_GRAM_INFLATION, InformationFactor
from iboss.sources import DataSource

_LAST_KEY = 2**64 - 1
# Cluster sums beyond this size take further passes.
MAX_SUM_BYTES = 1 << 30
# With more clusters, the degrees of freedom depend on their sizes only.
_MAX_DETAILED_COUNT = 10_000
_CELLS_PER_PRODUCT = 1 << 17
# log(t / z) is about this over the degrees of freedom, for the 97.5% quantiles.
_QUANTILE_SLOPE = 1.3


class ClusterMeat[Meat: (FloatArray, BorderedMeat)](NamedTuple):
    """The sum of the outer products of the score sums of one clustering."""

    matrix: Meat
    cluster_count: int


class VarianceShares(NamedTuple):
    """The effects of c clusters' sums of information * z, over the roots of their sizes."""

    clusters: slice
    leverages: FloatArray  # (c,)
    changes: FloatArray  # (c, p + 1), of the coefficients; the consumer may overwrite them


def get_clusterings(source: DataSource) -> list[_core.Clustering]:
    is_two_way = _core.Role.second_group in source.options.roles
    return [_core.Clustering(index) for index in range(3 if is_two_way else 1)]


def iter_score_sums(scan: _core.ClusterScan, term_count: int) -> Iterator[FloatArray]:
    """Yield the score sums in parts of shape (clusters, p + 1)."""
    step = max(_CELLS_PER_PRODUCT // term_count, 1024)
    for begin in range(0, scan.cluster_count, step):
        yield scan.get_score_sums(begin, min(begin + step, scan.cluster_count)).T


def scale_meats[Meat: (FloatArray, BorderedMeat)](
    meats: list[ClusterMeat[Meat]], count: float, residual_df: float
) -> list[Meat]:
    """Multiply by G / (G - 1) * (n - 1) / (n - rank), for G clusters and n observations."""
    if min(meat.cluster_count for meat in meats) < 2:
        raise DataError("clustered errors need at least 2 clusters, but a groups column has 1")
    scale = (count - 1) / residual_df if residual_df > 0 else math.nan
    return [matrix * (scale * size / (size - 1)) for matrix, size in meats]


def clip_eigenvalues(matrix: FloatArray) -> FloatArray:
    """Return the nearest positive semidefinite matrix."""
    values, vectors = np.linalg.eigh(matrix)
    return _core.compute_gram((vectors * np.sqrt(np.maximum(values, 0))).T, 1)


class ClusterSandwich[Meat: (FloatArray, BorderedMeat)](ABC):
    """The scans of each cluster's score at `model`.

    With `is_adjusted`, each coefficient's degrees of freedom allow for few or unbalanced clusters.
    """

    def __init__(
        self,
        source: DataSource,
        model: _core.Model,
        is_adjusted: bool,
        layout: _core.ColumnLayout | None = None,
    ) -> None:
        self.source, self.model, self.is_adjusted = source, model, is_adjusted
        self.clusterings, self.layout = get_clusterings(source), layout
        self.scans = [self._make_scan(clustering, 0) for clustering in self.clusterings]

    def _make_scan(self, clustering: _core.Clustering, first_key: int) -> _core.ClusterScan:
        budget = min(MAX_SUM_BYTES, get_memory_limit() / 8) / self.source.thread_count
        width = len(self.layout.corner_terms) if self.layout else self.source.covariate_count
        max_count = max(int(budget / (8 * (width + 12))), 16)
        is_detailed = self.is_adjusted and not first_key
        is_detailed &= clustering != _core.Clustering.intersection
        detailed_count = _MAX_DETAILED_COUNT if is_detailed else 0
        return _core.ClusterScan(
            self.model, clustering, first_key, max_count, detailed_count, self.layout
        )

    def is_valid_for(self, factor: InformationFactor) -> bool:
        """Return whether the gradient at `model` is negligible beside a cluster's score."""
        scan = min(self.scans, key=lambda each: each.cluster_count)
        if scan.cluster_count > _MAX_DETAILED_COUNT or scan.last_key != _LAST_KEY:
            return True
        dispersion = scan.squared_score_sum / factor.information_weight_sum
        return self._compute_gradient_norm(scan, factor) <= 1e-3 * scan.cluster_count * dispersion

    def _iter_key_ranges(
        self, clustering: _core.Clustering, scan: _core.ClusterScan
    ) -> Iterator[_core.ClusterScan]:
        """Yield `scan`, and then one scan a pass for the ranges of keys that it left out."""
        yield scan
        while scan.last_key != _LAST_KEY:
            scan = self._make_scan(clustering, scan.last_key + 1)
            self.source.run_pass(scan)
            yield scan

    @abstractmethod
    def _compute_gradient_norm(self, scan: _core.ClusterScan, factor: InformationFactor) -> float:
        """Return g' inv(H) g, for the total g of the score sums."""

    @abstractmethod
    def _compute_meat(
        self, clustering: _core.Clustering, scan: _core.ClusterScan, factor: InformationFactor
    ) -> ClusterMeat[Meat]: ...

    @abstractmethod
    def _compute_variances(self, meat: Meat, factor: InformationFactor) -> FloatArray: ...

    @abstractmethod
    def _iter_shares(
        self, scan: _core.ClusterScan, sizes: FloatArray, factor: InformationFactor
    ) -> Iterator[VarianceShares]: ...

    @abstractmethod
    def _build_clipped_inference(
        self, estimate: Estimate, meat: Meat, meats: list[ClusterMeat[Meat]]
    ) -> Inference:
        """Return the result for a two-way `meat` that gives a negative variance."""

    def build_inference(self, estimate: Estimate) -> Inference:
        factor = estimate.factor
        meats = [
            self._compute_meat(clustering, scan, factor)
            for clustering, scan in zip(self.clusterings, self.scans, strict=True)
        ]
        scaled = scale_meats(meats, factor.observation_count, estimate.residual_df)
        meat = scaled[0]
        if len(scaled) > 1:
            meat = meat + scaled[1] - scaled[2]
            if np.any(self._compute_variances(meat, factor) < 0):
                return self._build_clipped_inference(estimate, meat, meats)
        return self._build_final_inference(estimate, meat, meats)

    def _build_final_inference(
        self, estimate: Estimate, meat: Meat, meats: list[ClusterMeat[Meat]]
    ) -> Inference:
        factor, thread_count = estimate.factor, self.source.thread_count
        dispersion, _ = estimate.estimate_dispersion()
        df = count_cluster_df(meats, estimate.family.has_dispersion or self.is_adjusted)
        param_df = None
        if self.is_adjusted:
            with np.errstate(divide="ignore", invalid="ignore"):
                inverse_df = np.fmax.reduce(
                    [
                        _compute_inverse_df(scan, factor, thread_count, self._iter_shares)
                        for scan in self.scans[:2]
                    ]
                )
                if len(meats) > 1:
                    # A two-way variance below a one-way variance is mostly noise.
                    one_way = scale_meats(meats[:2], factor.observation_count, estimate.residual_df)
                    largest = np.maximum(*(self._compute_variances(x, factor) for x in one_way))
                    inverse_df += _convert_bias(self._compute_variances(meat, factor) / largest)
                param_df = np.fmin(np.maximum(1 / inverse_df, 1), df)
        result = build_inference(estimate, "cluster", dispersion, df, thread_count, meat, param_df)
        return result._replace(cluster_counts=tuple(each.cluster_count for each in meats[:2]))


class DenseClusterSandwich(ClusterSandwich[FloatArray]):
    """A cluster stores a sum for every term, and the meat is whitened by the factor's matrix."""

    def _multiply_matrices(self, left: FloatArray, right: FloatArray) -> FloatArray:
        return _core.multiply_matrices(left, right, self.source.thread_count)

    def _compute_gradient_norm(self, scan: _core.ClusterScan, factor: InformationFactor) -> float:
        return factor.compute_squared_norm(scan.get_score_sums(0, scan.cluster_count).sum(axis=1))

    def _compute_meat(
        self, clustering: _core.Clustering, scan: _core.ClusterScan, factor: InformationFactor
    ) -> ClusterMeat[FloatArray]:
        def whiten_rows(rows: FloatArray) -> FloatArray:
            return self._multiply_matrices(rows, factor.matrix.T)

        is_whitened = factor.max_variance_inflation > MAX_GRAM_INFLATION
        size, cluster_count = factor.matrix.shape[0 if is_whitened else 1], 0
        matrix = np.zeros((size, size))
        for each in self._iter_key_ranges(clustering, scan):
            cluster_count += each.cluster_count
            for sums in iter_score_sums(each, factor.matrix.shape[1]):
                matrix += _core.compute_gram(
                    whiten_rows(sums) if is_whitened else sums, self.source.thread_count
                )
        matrix = matrix if is_whitened else whiten_rows(whiten_rows(matrix).T)
        return ClusterMeat(matrix, cluster_count)

    def _compute_variances(self, meat: FloatArray, factor: InformationFactor) -> FloatArray:
        root = factor.compute_uncentered_root()
        variances: FloatArray = np.einsum("ij,ij->j", root, self._multiply_matrices(meat, root))
        return variances

    def _iter_shares(
        self, scan: _core.ClusterScan, sizes: FloatArray, factor: InformationFactor
    ) -> Iterator[VarianceShares]:
        whitened = self._multiply_matrices(
            (scan.get_information_sums() / np.sqrt(sizes)).T, factor.matrix.T
        )
        changes = self._multiply_matrices(whitened, factor.compute_uncentered_root())
        yield VarianceShares(slice(None), np.einsum("ij,ij->i", whitened, whitened), changes)

    def _build_clipped_inference(
        self, estimate: Estimate, meat: FloatArray, meats: list[ClusterMeat[FloatArray]]
    ) -> Inference:
        return self._build_final_inference(estimate, clip_eigenvalues(meat), meats)


def count_cluster_df[Meat: (FloatArray, BorderedMeat)](
    meats: list[ClusterMeat[Meat]], uses_t: bool
) -> float:
    return min(meat.cluster_count for meat in meats) - 1 if uses_t else math.inf


def combine_meats(
    matrices: list[FloatArray],
    compute_variances: Callable[[FloatArray], FloatArray],
) -> FloatArray:
    """Return first + second - intersection, clipped if it gives a negative variance."""
    if len(matrices) == 1:
        return matrices[0]
    meat = matrices[0] + matrices[1] - matrices[2]
    return clip_eigenvalues(meat) if np.any(compute_variances(meat) < 0) else meat


def _convert_bias(ratio: FloatArray) -> FloatArray:
    """Return the increase of 1 / df that offsets variances that are `ratio` times too small."""
    return -np.log(np.clip(ratio, 1e-6, 1)) / (2 * _QUANTILE_SLOPE)


def _compute_inverse_df(
    scan: _core.ClusterScan,
    factor: InformationFactor,
    thread_count: int,
    iter_shares: Callable[
        [_core.ClusterScan, FloatArray, InformationFactor], Iterable[VarianceShares]
    ],
) -> FloatArray:
    """Return (p + 1,) reciprocal degrees of freedom, from each cluster's share of each variance.

    The working model has independent errors plus a random effect for each cluster. The share of
    the variation between clusters is exact, and that within them is proportional to their sizes.
    """
    variances, total_size = factor.compute_inverse_diagonal(), factor.information_weight_sum
    sizes = np.maximum(scan.get_sizes(), np.finfo(float).tiny)
    fractions, coverage = sizes / total_size, sizes.sum() / total_size
    scores = np.concatenate([sums[:, 0].copy() for sums in iter_score_sums(scan, len(variances))])
    # The variance of the random effect over that of an error, by the method of moments.
    excess = np.sum(scores**2) / (scan.squared_score_sum * coverage) - 1
    effect_ratio = np.fmax(excess, 0) * sizes.sum() / np.sum(sizes**2)
    shares: Iterable[VarianceShares] = iter_shares(scan, sizes, factor)
    if not scan.is_detailed:
        shares = [VarianceShares(slice(None), fractions, np.sqrt(fractions)[:, None])]

    # A cluster's share is between * inflation + within * fractions.
    inflation, fractions = 1 + effect_ratio * sizes, fractions / coverage
    sums, squares = np.zeros((len(variances), 4)), np.zeros(len(variances))
    for clusters, leverages, changes in shares:
        between, scales = np.square(changes, out=changes), inflation[clusters]
        weights = [
            scales**0,
            scales,
            scales * np.minimum(leverages, 1),
            scales * fractions[clusters],
        ]
        sums += _core.multiply_matrices(between.T, np.transpose(weights), thread_count)
        squares += np.einsum("ij,i->j", np.square(between, out=between), scales**2)
    if scan.is_detailed:
        sums, squares = sums / variances[:, None], squares / variances**2
    within = np.maximum(coverage - sums[:, 0], 0)
    total = sums[:, 1] + within
    absorbed = sums[:, 2] + within * np.sum(fractions**2)
    squares += within**2 * np.sum(fractions**2) + 2 * within * sums[:, 3]
    retained = np.maximum(1 - absorbed / total, 1e-6)
    count = len(sizes)
    inverse_df: FloatArray = coverage * squares / total**2 / retained
    inverse_df += _convert_bias(retained * count / max(count - 1, 1))
    return inverse_df
