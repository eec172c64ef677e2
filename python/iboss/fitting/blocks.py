"""Divide and conquer: the mean of the estimates of consecutive blocks of rows."""

from collections.abc import Sequence

import numpy as np

from iboss import _core
from iboss.base.errors import TooLargeError
from iboss.base.linalg import multiply_vector
from iboss.base.resources import get_memory_limit
from iboss.base.types import FloatArray
from iboss.fitting.cluster_sandwich import (
    ClusterMeat,
    combine_meats,
    count_cluster_df,
    get_clusterings,
    iter_score_sums,
    scale_meats,
)
from iboss.fitting.covariance import estimate_covariance
from iboss.fitting.degeneracy import make_rank_error, make_separation_error
from iboss.fitting.dispersion import add_pearson_sum, with_expected_information
from iboss.fitting.inference import Inference
from iboss.fitting.objective import factor_information
from iboss.fitting.problem import Estimate, RegressionSpec, Separation
from iboss.fitting.solvers import solve_regression
from iboss.fitting.statistics import FitStatistics, make_null_solver
from iboss.sources import ChunkedSource, DataSource
from iboss.sources.memory import iter_blocks


class _BlockCovariance:
    """The covariance of the sum of independent estimates."""

    def __init__(self, source: DataSource, cov_type: str) -> None:
        self.cov_type = cov_type
        term_count = (source.covariate_count + 1) * source.options.predictor_count
        self.cov = np.zeros((term_count, term_count))
        self.half_variances = np.zeros(term_count)  # of the diagonal of `cov`

    def add_block(
        self, estimate: Estimate, block: DataSource, extra_scans: Sequence[_core.Scan]
    ) -> None:
        if self.cov_type == "nonrobust":
            root = with_expected_information(estimate, block).factor.compute_uncentered_root()
            self.cov += _core.compute_gram(root, block.thread_count)
            block.run_pass(*extra_scans)
            return
        inference = estimate_covariance(estimate, block, self.cov_type, extra_scans)
        self.cov += inference.cov
        if inference.param_df is not None:
            self.half_variances += inference.cov.diagonal() ** 2 / inference.param_df

    def complete_inference(self, pooled: Inference, count: float) -> Inference:
        cov = self.cov * (pooled.dispersion if self.cov_type == "nonrobust" else 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            param_df = np.fmin(cov.diagonal() ** 2 / self.half_variances, pooled.df)
        return pooled._replace(cov=cov, param_df=param_df)


class _ClusteredBlockCovariance:
    """The covariance of the sum of estimates whose clusters may span blocks."""

    def __init__(self, source: DataSource, cov_type: str) -> None:
        self.is_adjusted, self.source = cov_type == "robust", source
        self.max_count = int(min(get_memory_limit() / 32 / (source.covariate_count + 12), 2**29))
        self.totals: dict[_core.Clustering, _core.ClusterScan] = {}

    def add_block(
        self, estimate: Estimate, block: DataSource, extra_scans: Sequence[_core.Scan]
    ) -> None:
        factor, thread_count = estimate.factor, block.thread_count
        scans = {
            clustering: _core.ClusterScan(estimate.model, clustering, 0, self.max_count, 0)
            for clustering in get_clusterings(block)
        }
        block.run_pass(*scans.values(), *extra_scans)
        root = factor.compute_uncentered_root()
        influence = _core.multiply_matrices(root.T, factor.matrix, thread_count)
        for clustering, scan in scans.items():
            scan.transform_score_sums(influence, thread_count)
            if (total := self.totals.setdefault(clustering, scan)) is not scan:
                total.merge(scan)
            if total.last_key < 2**64 - 1:
                raise TooLargeError(
                    f"with blocks, groups may have at most {self.max_count:,} clusters; "
                    "use blocks=1"
                )

    def complete_inference(self, pooled: Inference, count: float) -> Inference:
        meats = []
        for scan in self.totals.values():
            matrix = np.zeros((len(pooled.params),) * 2)
            for sums in iter_score_sums(scan, len(matrix)):
                matrix += _core.compute_gram(sums, self.source.thread_count)
            meats.append(ClusterMeat(matrix, scan.cluster_count))
        matrices = scale_meats(meats, count, count - len(pooled.estimable_terms))
        # Clipping in correlation form does not depend on the units of the columns.
        deviations = np.sqrt(matrices[0].diagonal())
        scales = np.outer(*[np.where(deviations > 0, deviations, 1)] * 2)
        cov = combine_meats([each / scales for each in matrices], np.diagonal)
        df = count_cluster_df(meats, self.is_adjusted or bool(np.isfinite(pooled.df)))
        counts = tuple(meat.cluster_count for meat in meats[:2])
        return pooled._replace(cov=cov * scales, df=df, cov_type="cluster", cluster_counts=counts)


def _add_quadratic_term(triangle: FloatArray, estimate: Estimate) -> FloatArray:
    """Return the R for which |R (b, -1)|^2 gains the block's expanded excess deviance at b."""
    terms = estimate.factor.estimable_terms
    root = np.linalg.inv(estimate.factor.compute_uncentered_root()[:, terms]).T
    rows = np.column_stack([root, multiply_vector(root, estimate.params[terms])])
    return np.linalg.qr(np.vstack([triangle.reshape(-1, len(terms) + 1), rows]), mode="r")


def fit_blocks(
    source: ChunkedSource, spec: RegressionSpec, block_count: int, cov_type: str
) -> tuple[Inference, FitStatistics]:
    """Average the fits of blocks of nearly equal length, with a pooled dispersion.

    The deviance at the average is from each block's quadratic expansion.
    """
    block_size, remainder = divmod(source.count_rows(), block_count)
    block_ends = [count * block_size + min(count, remainder) for count in range(1, block_count + 1)]
    is_clustered = _core.Role.first_group in source.options.roles
    covariance = (_ClusteredBlockCovariance if is_clustered else _BlockCovariance)(source, cov_type)
    null_solver, null_scans = make_null_solver(source, spec), []
    dependent_in_source = None
    row_count = pass_count = 0
    deviance = residual_sum = residual_df = observation_count = 0.0
    params, triangle = np.zeros(1), np.zeros(0)
    for number, block in enumerate(iter_blocks(source, block_ends), start=1):
        subject = f"the rows of block {number} of {block_count}"
        estimate = solve_regression(block, spec)
        if isinstance(estimate, Separation):
            raise make_separation_error(estimate, source, subject, "use fewer blocks")
        if dependent_columns := estimate.factor.dependent_columns:
            if dependent_in_source is None:
                dependent_in_source = factor_information(source, spec.intercept).dependent_columns
            if columns := sorted(set(dependent_columns) - set(dependent_in_source)):
                raise make_rank_error(source, columns, subject, "use fewer blocks")
        row_count, residual_df = row_count + estimate.row_count, residual_df + estimate.residual_df
        observation_count += estimate.factor.observation_count
        deviance, params = deviance + estimate.deviance, params + estimate.params
        estimate = add_pearson_sum(estimate, block)
        residual_sum += estimate.residual_sum
        triangle = _add_quadratic_term(triangle, estimate)
        if number == 1:
            null_solver.start_from_sample(block, estimate.model)
            null_scans = null_solver.make_scans(estimate.model)
        covariance.add_block(estimate, block, null_scans)
        pass_count = max(pass_count, block.pass_counter.count)
    source.pass_counter.record_passes(pass_count if source.is_in_memory else 1)
    assert isinstance(estimate, Estimate)

    dispersion, df = spec.family.estimate_dispersion(residual_sum, residual_df)
    params, terms = params / block_count, estimate.factor.estimable_terms
    origin = np.zeros(source.covariate_count)
    pooled = Inference(params, params, terms, dispersion, df, row_count, cov_type, origin, params)
    inference = covariance.complete_inference(pooled, observation_count)
    cov = inference.cov / block_count**2
    deviance += float(np.sum(multiply_vector(triangle, np.append(params[terms], -1)) ** 2))
    statistics = null_solver.build_statistics(estimate.model, deviance, observation_count)
    return (
        inference._replace(cov=cov, center_cov=cov[0]),
        statistics._replace(is_estimated=not spec.family.is_quadratic),
    )
