"""Covariance estimators for a fit of all the rows of a source."""

from collections.abc import Sequence

from iboss import _core
from iboss.base.errors import ArgumentError
from iboss.base.validation import check_choice
from iboss.fitting.bordered import BorderedFactor
from iboss.fitting.bordered_sandwich import BorderedClusterSandwich, BorderedRowSandwich
from iboss.fitting.cluster_sandwich import DenseClusterSandwich
from iboss.fitting.dispersion import add_pearson_sum, with_expected_information
from iboss.fitting.inference import Inference, build_inference
from iboss.fitting.multinomial.sandwich import MultinomialClusterSandwich, MultinomialRowSandwich
from iboss.fitting.problem import Estimate
from iboss.fitting.quantile_covariance import estimate_quantile_covariance
from iboss.fitting.row_sandwich import DenseRowSandwich
from iboss.fitting.whitening import InformationFactor
from iboss.sources import DataSource, RowSample

COV_TYPES = ("robust", "nonrobust", "HC0", "HC1", "HC2", "HC3", "cluster")

type Sandwich = (
    DenseRowSandwich
    | DenseClusterSandwich
    | BorderedRowSandwich
    | BorderedClusterSandwich
    | MultinomialRowSandwich
    | MultinomialClusterSandwich
)


def check_cov_type(cov_type: str, has_groups: bool) -> str:
    """Return the validated `cov_type`. With groups, "robust" stands for clustered errors."""
    cov_type = check_choice("cov_type", cov_type, COV_TYPES)
    if cov_type == "cluster" and not has_groups:
        raise ArgumentError('cov_type="cluster" needs groups, one or two columns of cluster labels')
    if has_groups and cov_type not in ("robust", "cluster"):
        raise ArgumentError(
            f'with groups, cov_type must be "robust" or "cluster", got {cov_type!r}'
        )
    return cov_type


def make_sandwich(
    source: DataSource, model: _core.Model, factor: InformationFactor, cov_type: str
) -> Sandwich | None:
    """Return the estimator with its empty scans, or None if `cov_type` needs no pass."""
    if cov_type == "nonrobust":
        return None
    if model.predictor_count > 1:
        if source.has_groups:
            return MultinomialClusterSandwich(source, model, is_adjusted=cov_type == "robust")
        return MultinomialRowSandwich(model, factor, cov_type, source.thread_count)
    # The fit of a sample goes on to use the whitened meat, which only a dense sandwich has.
    if isinstance(factor, BorderedFactor) and not isinstance(source, RowSample):
        if source.has_groups:
            return BorderedClusterSandwich(source, model, factor, is_adjusted=cov_type == "robust")
        return BorderedRowSandwich(model, factor, cov_type)
    if source.has_groups:
        return DenseClusterSandwich(source, model, is_adjusted=cov_type == "robust")
    return DenseRowSandwich(model, factor, cov_type, source.thread_count)


def estimate_model_covariance(estimate: Estimate, thread_count: int) -> Inference:
    """Return the textbook covariance: the dispersion times the inverse information."""
    dispersion, df = estimate.estimate_dispersion()
    return build_inference(estimate, "nonrobust", dispersion, df, thread_count)


def estimate_covariance(
    estimate: Estimate, source: DataSource, cov_type: str, extra_scans: Sequence[_core.Scan] = ()
) -> Inference:
    """Return the covariance of the fit of all rows of `source`.

    Each type but "nonrobust" takes one pass, which `extra_scans` share.
    """
    estimate = add_pearson_sum(estimate, source)
    if not estimate.family.is_smooth:
        return estimate_quantile_covariance(estimate, source, cov_type)
    if (sandwich := make_sandwich(source, estimate.model, estimate.factor, cov_type)) is None:
        estimate = with_expected_information(estimate, source)
        return estimate_model_covariance(estimate, source.thread_count)
    source.run_pass(*sandwich.scans, *extra_scans)
    return sandwich.build_inference(estimate)
