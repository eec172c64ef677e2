"""The covariance of a quantile fit of all the rows of a source."""

import numpy as np

from iboss import _core
from iboss.base.errors import ArgumentError
from iboss.families import Family, Quantile
from iboss.fitting.cluster_sandwich import DenseClusterSandwich
from iboss.fitting.inference import Inference, build_inference
from iboss.fitting.objective import factor_information
from iboss.fitting.problem import Estimate, make_centered_model
from iboss.fitting.row_sandwich import DenseRowSandwich
from iboss.fitting.whitening import InformationFactor
from iboss.sources import DataSource

_COV_TYPES = ("robust", "nonrobust", "cluster")


def check_smooth_options(family: Family, cov_type: str, blocks: int = 1) -> None:
    """Raise if an option needs a smooth loss, and the family has none."""
    if family.is_smooth:
        return
    if cov_type not in _COV_TYPES:
        raise ArgumentError(
            f"cov_type={cov_type!r} is not defined for family {family.name!r}; "
            'use "robust", "nonrobust" or "cluster"'
        )
    if blocks > 1:
        raise ArgumentError(
            f"blocks={blocks} is not supported for family {family.name!r}; "
            "with blocks=1 the fit is exact, and fetches a small fraction of the rows"
        )


def estimate_quantile_covariance(
    estimate: Estimate,
    source: DataSource,
    cov_type: str,
    design_factor: InformationFactor | None = None,
) -> Inference:
    """Return t (1 - t) inv(D) Z'W^2Z inv(D) at quantile t, or its clustered counterpart.

    D is the density-weighted information, with one density for all rows if "nonrobust". Clusters
    and case weights take a pass, and so does the factor of Z'WZ unless it is given.
    """
    if source.has_groups:
        sandwich = DenseClusterSandwich(source, estimate.model, is_adjusted=cov_type == "robust")
        source.run_pass(*sandwich.scans)
        return sandwich.build_inference(estimate)
    terms, thread_count = estimate.factor.estimable_terms, source.thread_count
    design_factor = design_factor or factor_information(source, 0 in terms)
    if cov_type == "nonrobust":
        estimate = estimate._replace(factor=design_factor)
    factor = estimate.factor
    if _core.Role.weight in source.options.roles:
        # Every score of a median fit is 1/2 in magnitude.
        median = make_centered_model(Quantile(0.5), estimate.params, factor.center)
        squares = DenseRowSandwich(median, factor, "HC0", thread_count)
        source.run_pass(*squares.scans)
        meat = squares.build_inference(estimate._replace(sparsity=2.0)).meat
        assert meat is not None
    else:
        root = np.linalg.solve(design_factor.matrix[:, terms].T, factor.matrix[:, terms].T)
        meat = _core.compute_gram(root, thread_count)
    variance, df = estimate.estimate_dispersion()
    return build_inference(estimate, cov_type, variance, df, thread_count, variance * meat)
