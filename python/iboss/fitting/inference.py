"""Coefficients with their covariance: what every covariance estimator returns."""

from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.linalg import multiply_vector
from iboss.base.types import FloatArray
from iboss.fitting.bordered import BorderedFactor
from iboss.fitting.bordered_meat import BorderedMeat
from iboss.fitting.problem import Estimate
from iboss.fitting.whitening import InformationFactor


class Inference(NamedTuple):
    """Coefficients of (1, x) with their covariance. A dependent term is zero in both."""

    params: FloatArray  # (p + 1,)
    cov: FloatArray  # (p + 1, p + 1)
    estimable_terms: list[int]
    dispersion: float
    df: float  # of joint tests and of the dispersion; infinite if the tests are normal
    row_count: int
    cov_type: str
    # A point (p,) among the rows, and row 0 (p + 1,) of the covariance of the coefficients of
    # (1, x - center). Large means would cancel if a prediction's variance came from `cov` alone.
    center: FloatArray
    center_cov: FloatArray
    meat: FloatArray | None = None  # (rank, rank): the covariance of the whitened gradient
    param_df: FloatArray | None = None  # (p + 1,), if the coefficients' own differ from `df`
    cluster_counts: tuple[int, ...] = ()  # of each groups column


def _compute_covariance(
    factor: InformationFactor, meat: FloatArray | None, dispersion: float, thread_count: int
) -> tuple[FloatArray, FloatArray]:
    """Return `cov` and `center_cov`."""
    root, center_root = factor.compute_uncentered_root(), factor.matrix[:, 0]
    if meat is None:
        cov = dispersion * _core.compute_gram(root, thread_count)
        return cov, multiply_vector(factor.matrix.T, dispersion * center_root)
    half = _core.multiply_matrices(root.T, meat, thread_count)
    cov = _core.multiply_matrices(half, root, thread_count)
    return (cov + cov.T) / 2, multiply_vector(factor.matrix.T, multiply_vector(meat, center_root))


def build_inference(
    estimate: Estimate,
    cov_type: str,
    dispersion: float,
    df: float,
    thread_count: int,
    meat: FloatArray | BorderedMeat | None = None,
    param_df: FloatArray | None = None,
) -> Inference:
    """Return the sandwich around `meat`, or without one, the dispersion over the information."""
    factor = estimate.factor
    if (scale := estimate.sparsity**2) != 1:
        dispersion, meat = scale * dispersion, None if meat is None else meat * scale
    if isinstance(factor, BorderedFactor) and not isinstance(meat, np.ndarray):
        meat = meat or BorderedMeat.from_information(factor) * dispersion
        (cov, center_cov), meat = meat.compute_covariance(factor), None
    else:
        assert not isinstance(meat, BorderedMeat)
        cov, center_cov = _compute_covariance(factor, meat, dispersion, thread_count)
    return Inference(
        estimate.params,
        cov,
        factor.estimable_terms,
        dispersion,
        df,
        estimate.row_count,
        cov_type,
        factor.center,
        center_cov,
        meat,
        param_df,
    )
