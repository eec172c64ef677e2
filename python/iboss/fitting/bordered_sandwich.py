"""The robust and clustered covariances of a table with sparse columns."""

import functools
import operator
from collections.abc import Iterator
from typing import Any

import numpy as np
lazy from scipy import sparse

from iboss import _core
from iboss.base.types import FloatArray
from iboss.fitting.bordered import BorderedFactor
from iboss.fitting.bordered_meat import BorderedMeat
from iboss.fitting.cluster_sandwich import (
    ClusterMeat,
    ClusterSandwich,
    DenseClusterSandwich,
    VarianceShares,
)
from iboss.fitting.inference import Inference
from iboss.fitting.problem import Estimate
from iboss.fitting.row_sandwich import LEVERAGE_EXPONENTS, LEVERAGE_THRESHOLD, RowSandwich
from iboss.fitting.whitening import InformationFactor
from iboss.sources import DataSource

# The operations that the effects of influential rows on other levels' degrees of freedom may take.
_MAX_INFLUENCE_COST = 1e9
# The cost of a multiplication in a sparse matrix product, relative to that in a dense one.
_SPARSE_PRODUCT_COST = 200
_CELLS_PER_BLOCK = 1 << 18


class BorderedRowSandwich(RowSandwich[BorderedMeat]):
    """Each row's leverage is exact, and costs the square of its nonzero cells."""

    def __init__(self, model: _core.Model, factor: BorderedFactor, cov_type: str) -> None:
        self.factor, self.cov_type, self.thread_count = factor, cov_type, factor.thread_count
        if cov_type == "robust" or cov_type in LEVERAGE_EXPONENTS:
            # At most q / cutoff rows reach the cutoff, and each costs q m.
            cost = factor.regressions.size * len(factor.corner_terms)
            inverse = _core.BorderedInverse(
                factor.compute_inverse_elements(),
                factor.regressions,
                factor.diagonal_inverse,
                min(cost / _MAX_INFLUENCE_COST, LEVERAGE_THRESHOLD),
            )
            threshold = LEVERAGE_THRESHOLD if cov_type == "robust" else None
            self.scan = _core.MeatScan(
                model, inverse, LEVERAGE_EXPONENTS.get(cov_type, 1), threshold
            )
        else:
            self.scan = _core.MeatScan(model, _core.HessianForm.gram)
        self.scans = [self.scan]

    def is_valid_for(self, factor: InformationFactor) -> bool:
        return isinstance(factor, BorderedFactor) and super().is_valid_for(factor)

    def _get_intercept_sums(self) -> list[float]:
        meats = self.scan.get_bordered_meat(), self.scan.get_bordered_model_meat()
        return [float(sums.corner[0, 0]) for sums in meats if sums is not None]

    def _compute_meats(self, factor: InformationFactor) -> tuple[BorderedMeat, BorderedMeat | None]:
        sums, model_sums = self.scan.get_bordered_meat(), self.scan.get_bordered_model_meat()
        assert isinstance(factor, BorderedFactor)
        assert sums is not None
        model_meat = None if model_sums is None else BorderedMeat.from_sums(model_sums, factor)
        return BorderedMeat.from_sums(sums, factor), model_meat


def _get_level_sums(scan: _core.ClusterScan, factor: BorderedFactor, of_scores: bool) -> Any:
    """Return the sparse (clusters, m) sums of the scores, or else of the information."""
    clusters, levels, scores, information = scan.get_level_sums()
    shape = scan.cluster_count, len(factor.diagonal_terms)
    return sparse.csr_array((scores if of_scores else information, (clusters, levels)), shape)


def _project_sums(level_sums: Any, corner_sums: FloatArray, factor: BorderedFactor) -> FloatArray:
    """Return the (clusters, r) products of each cluster's sums with F."""
    corner_root = factor.root[factor.corner_terms]
    projected = _core.multiply_matrices(corner_sums, corner_root, factor.thread_count)
    projected += level_sums @ factor.root[factor.diagonal_terms]
    return projected


def _compute_sparse_gram(matrix: Any, thread_count: int) -> Any:
    """Return matrix' matrix, as a sparse array if that costs less."""
    row_count, size = matrix.shape
    sparse_cost = _SPARSE_PRODUCT_COST * np.sum(np.diff(matrix.indptr).astype(np.float64) ** 2)
    if sparse_cost <= row_count * size**2 / 2:
        return matrix.T @ matrix
    step = max(size, 1024)
    blocks = (matrix[start : start + step].toarray() for start in range(0, row_count, step))
    return functools.reduce(operator.iadd, (_core.compute_gram(x, thread_count) for x in blocks))


class BorderedClusterSandwich(ClusterSandwich[BorderedMeat]):
    """A cluster stores sums for the corner terms, and for the levels that occur in it."""

    def __init__(
        self, source: DataSource, model: _core.Model, factor: BorderedFactor, is_adjusted: bool
    ) -> None:
        super().__init__(source, model, is_adjusted, factor.layout)

    def is_valid_for(self, factor: InformationFactor) -> bool:
        return isinstance(factor, BorderedFactor) and super().is_valid_for(factor)

    def _compute_gradient_norm(self, scan: _core.ClusterScan, factor: InformationFactor) -> float:
        assert isinstance(factor, BorderedFactor)
        gradient = np.empty(len(factor.root))
        gradient[factor.corner_terms] = scan.get_score_sums(0, scan.cluster_count).sum(axis=1)
        gradient[factor.diagonal_terms] = _get_level_sums(scan, factor, True).sum(axis=0)
        return float(np.sum(gradient * factor.solve_terms(gradient)))

    def _compute_meat(
        self, clustering: _core.Clustering, scan: _core.ClusterScan, factor: InformationFactor
    ) -> ClusterMeat[BorderedMeat]:
        assert isinstance(factor, BorderedFactor)
        meat, cluster_count = BorderedMeat.from_information(factor) * 0, 0
        for each in self._iter_key_ranges(clustering, scan):
            level_sums = _get_level_sums(each, factor, True)
            projected = _project_sums(
                level_sums, each.get_score_sums(0, each.cluster_count).T, factor
            )
            level_sums.data *= factor.diagonal_inverse[level_sums.indices]
            meat += BorderedMeat(
                _compute_sparse_gram(level_sums, factor.thread_count),
                level_sums.T @ projected,
                _core.compute_gram(projected, factor.thread_count),
            )
            cluster_count += each.cluster_count
        return ClusterMeat(meat, cluster_count)

    def _compute_variances(self, meat: BorderedMeat, factor: InformationFactor) -> FloatArray:
        assert isinstance(factor, BorderedFactor)
        return meat.compute_variances(factor)

    def _iter_shares(
        self, scan: _core.ClusterScan, sizes: FloatArray, factor: InformationFactor
    ) -> Iterator[VarianceShares]:
        assert isinstance(factor, BorderedFactor)
        scales, root = 1 / np.sqrt(sizes), factor.uncenter_rows(factor.root)
        level_sums = _get_level_sums(scan, factor, False)
        projected = (
            _project_sums(level_sums, scan.get_information_sums().T, factor) * scales[:, None]
        )
        entries = level_sums.tocoo()
        means = entries.data * scales[entries.row]
        direct = means * factor.diagonal_inverse[entries.col]
        leverages = np.einsum("ij,ij->i", projected, projected)
        leverages += np.bincount(entries.row, means * direct, len(sizes))
        step = max(_CELLS_PER_BLOCK // len(root), 128)
        for start in range(0, len(sizes), step):
            rows = slice(start, start + step)
            changes = _core.multiply_matrices(root, projected[rows].T, factor.thread_count).T
            span = slice(level_sums.indptr[start], level_sums.indptr[min(start + step, len(sizes))])
            terms = factor.diagonal_terms[entries.col[span]]
            changes[entries.row[span] - start, terms] += direct[span]
            yield VarianceShares(rows, leverages[rows], changes)

    def _build_clipped_inference(
        self, estimate: Estimate, meat: BorderedMeat, meats: list[ClusterMeat[BorderedMeat]]
    ) -> Inference:
        """Clipping is defined on the whitened meat, so this takes a pass with dense sums."""
        dense = DenseClusterSandwich(self.source, self.model, self.is_adjusted)
        self.source.run_pass(*dense.scans)
        return dense.build_inference(estimate)
