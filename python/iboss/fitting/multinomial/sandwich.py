"""Sandwich covariances of a multinomial fit of all the rows of a source."""

import math
from collections.abc import Iterator

import numpy as np

from iboss import _core
from iboss.base.resources import get_memory_limit
from iboss.base.types import FloatArray
from iboss.fitting.cluster_sandwich import (
    MAX_SUM_BYTES,
    ClusterMeat,
    combine_meats,
    get_clusterings,
    iter_score_sums,
    scale_meats,
)
from iboss.fitting.inference import Inference, build_inference
from iboss.fitting.multinomial.objective import get_reduced_factor
from iboss.fitting.problem import Estimate
from iboss.fitting.whitening import InformationFactor
from iboss.sources import DataSource

_LAST_KEY = 2**64 - 1
_LEVERAGE_EXPONENTS = {"HC0": 0, "HC1": 0, "HC2": 1, "HC3": 2, "robust": 2}
# Below this, leverages from an approximate factor give the default errors three correct digits.
_MAX_APPROXIMATE_LEVERAGE = 0.01


class MultinomialRowSandwich:
    """The scan of each row's squared score at `model`, with leverages from `factor`."""

    def __init__(
        self, model: _core.Model, factor: InformationFactor, cov_type: str, thread_count: int
    ) -> None:
        self.factor, self.cov_type, self.thread_count = factor, cov_type, thread_count
        self.basis, self.exponent = get_reduced_factor(factor), _LEVERAGE_EXPONENTS[cov_type]
        self.scan = _core.MultinomialMeatScan(
            model, self.basis.matrix, self.exponent, cov_type == "robust"
        )
        self.scans = [self.scan]

    def is_valid_for(self, factor: InformationFactor) -> bool:
        """Return whether the finished scan does not depend on an earlier factor than this."""
        if factor is self.factor:
            return True
        is_small = self.cov_type == "robust" and self.scan.max_leverage < _MAX_APPROXIMATE_LEVERAGE
        return factor.estimable_terms == self.factor.estimable_terms and (
            is_small or not self.exponent
        )

    def build_inference(self, estimate: Estimate) -> Inference:
        factor, terms, thread_count = estimate.factor, self.basis.estimable_terms, self.thread_count
        # Each block of the factor, as a map from the scan's whitened terms.
        rows = factor.matrix.reshape(-1, len(factor.center) + 1)[:, terms]
        matrix = np.linalg.solve(self.basis.matrix[:, terms].T, rows.T).T.reshape(factor.rank, -1)
        half = _core.multiply_matrices(self.scan.get_meat(), matrix.T, thread_count)
        meat = _core.multiply_matrices(matrix, half, thread_count)
        if self.cov_type == "HC1":
            residual_df = estimate.residual_df
            meat *= factor.observation_count / residual_df if residual_df > 0 else math.nan
        return build_inference(estimate, self.cov_type, 1.0, math.inf, thread_count, meat)


class MultinomialClusterSandwich:
    """One cluster scan for each clustering and predictor.

    Scans that share a pass see the rows in the same order, and so number the clusters alike. With
    `is_adjusted`, each coefficient has Satterthwaite's degrees of freedom.
    """

    def __init__(self, source: DataSource, model: _core.Model, is_adjusted: bool) -> None:
        self.source, self.model, self.is_adjusted = source, model, is_adjusted
        self.class_scans = {each: self._make_scans(each, 0) for each in get_clusterings(source)}
        self.scans = [scan for scans in self.class_scans.values() for scan in scans]

    def _make_scans(self, clustering: _core.Clustering, first_key: int) -> list[_core.ClusterScan]:
        source, count = self.source, self.model.predictor_count
        budget = min(MAX_SUM_BYTES, get_memory_limit() / 8) / source.thread_count
        max_count = max(int(budget / (8 * count * (source.covariate_count + 12))), 16)
        models = (_core.select_class(self.model, 1 + index) for index in range(count))
        return [_core.ClusterScan(model, clustering, first_key, max_count, 0) for model in models]

    def _iter_score_sums(self, scans: list[_core.ClusterScan]) -> Iterator[FloatArray]:
        """Yield the flat score sums in parts of shape (clusters, coefficients)."""
        parts = (iter_score_sums(scan, len(self.model.coefficients)) for scan in scans)
        return map(np.hstack, zip(*parts, strict=True))

    def is_valid_for(self, factor: InformationFactor) -> bool:
        """Return whether the gradient at `model` is negligible beside a cluster's score."""
        scans = min(self.class_scans.values(), key=lambda each: each[0].cluster_count)
        if scans[0].last_key != _LAST_KEY:
            return True
        gradient = np.sum([sums.sum(axis=0) for sums in self._iter_score_sums(scans)], axis=0)
        dispersion = sum(scan.squared_score_sum for scan in scans) / factor.information_weight_sum
        limit = 1e-3 * scans[0].cluster_count * dispersion
        return bool(np.sum(factor.whiten_vector(gradient) ** 2) <= limit)

    def _multiply_matrices(self, left: FloatArray, right: FloatArray) -> FloatArray:
        return _core.multiply_matrices(left, right, self.source.thread_count)

    def _compute_meat(
        self, clustering: _core.Clustering, factor: InformationFactor
    ) -> tuple[ClusterMeat[FloatArray], FloatArray]:
        """Return the whitened meat, and the degrees of freedom of each coefficient's variance."""
        scans, root = self.class_scans[clustering], factor.compute_uncentered_root()
        root /= np.maximum(np.linalg.norm(root, axis=0), np.finfo(float).tiny)
        matrix, cluster_count = np.zeros((factor.rank, factor.rank)), 0
        squares, fourth_powers = np.zeros((2, root.shape[1]))
        while True:
            cluster_count += scans[0].cluster_count
            for sums in self._iter_score_sums(scans):
                whitened = self._multiply_matrices(sums, factor.matrix.T)
                matrix += _core.compute_gram(whitened, self.source.thread_count)
                contributions = self._multiply_matrices(whitened, root) ** 2
                squares += contributions.sum(axis=0)
                fourth_powers += np.sum(contributions**2, axis=0)
            if scans[0].last_key == _LAST_KEY:
                break
            scans = self._make_scans(clustering, scans[0].last_key + 1)
            self.source.run_pass(*scans)
        with np.errstate(divide="ignore", invalid="ignore"):
            return ClusterMeat(matrix, cluster_count), 3 * squares**2 / fourth_powers - 2

    def build_inference(self, estimate: Estimate) -> Inference:
        factor, root = estimate.factor, estimate.factor.compute_uncentered_root()
        results = [self._compute_meat(clustering, factor) for clustering in self.class_scans]
        meats = [meat for meat, _ in results]
        meat = combine_meats(
            scale_meats(meats, factor.observation_count, estimate.residual_df),
            lambda matrix: np.sum(root * self._multiply_matrices(matrix, root), axis=0),
        )
        df, param_df = math.inf, None
        if self.is_adjusted:
            df = min(each.cluster_count for each in meats) - 1
            param_df = np.fmin(np.fmin.reduce([each for _, each in results[:2]]), df)
        thread_count = self.source.thread_count
        result = build_inference(estimate, "cluster", 1.0, df, thread_count, meat, param_df)
        return result._replace(cluster_counts=tuple(each.cluster_count for each in meats[:2]))
