"""Heteroskedasticity-consistent covariances: HC0 to HC3, and the default "robust"."""

import math
from abc import ABC, abstractmethod

import numpy as np

from iboss import _core
from iboss.base.linalg import multiply_vector
from iboss.base.types import FloatArray
from iboss.fitting.bordered_meat import BorderedMeat
from iboss.fitting.inference import Inference, build_inference
from iboss.fitting.problem import Estimate
from iboss.fitting.single_precision import compute_single_scales
from iboss.fitting.whitening import MAX_GRAM_INFLATION, InformationFactor

# About 0.01, but not the leverage of a balanced design, where rounding error would decide.
LEVERAGE_THRESHOLD = 1 / 99.7
# An estimate that rests on one row is bounded below by its model-based part, so its t statistic
# has lighter tails than one degree of freedom implies.
_MIN_DF = 2.0
LEVERAGE_EXPONENTS = {"HC2": 1, "HC3": 2}
_MIN_DISPERSION_DF = 30


def compute_dispersion_floor(residual_df: float, mean_information: float) -> float:
    """Return the lower bound of the estimated dispersion in a family that fixes it at 1.

    The units of the weights and of y are arbitrary, so the family's value applies only if too few
    residuals remain for an estimate. It is reduced if a row has less information than one trial.
    """
    return min(4 * mean_information, 1.0) if residual_df < _MIN_DISPERSION_DF else 0.0


class RowSandwich[Meat: (FloatArray, BorderedMeat)](ABC):
    """The scan of each row's squared score at `model`, with leverages from `factor`."""

    factor: InformationFactor
    cov_type: str
    thread_count: int
    scan: _core.MeatScan

    @abstractmethod
    def _compute_meats(self, factor: InformationFactor) -> tuple[Meat, Meat | None]:
        """Return the scan's meat and any model meat, in the form that `build_inference` takes."""

    @abstractmethod
    def _get_intercept_sums(self) -> list[float]:
        """Return the intercept's diagonal element in the scan's meat and in any model meat."""

    def _estimate_dispersion(self, estimate: Estimate) -> float:
        """Return the larger of the deviance and Pearson estimates, which scale with the weights."""
        total, residual_df = estimate.factor.information_weight_sum, estimate.residual_df
        floor = compute_dispersion_floor(residual_df, total / estimate.factor.observation_count)
        squared_scores, replaced_information = self._get_intercept_sums()
        information = total - replaced_information
        if residual_df <= 0 or information <= 1e-6 * total:
            return max(floor, estimate.deviance / max(residual_df, 1))
        return max(floor, estimate.deviance / residual_df, squared_scores / information)

    def is_valid_for(self, factor: InformationFactor) -> bool:
        """Return whether the finished scan does not depend on an earlier factor than this."""
        return factor is self.factor or not self.scan.corrected_count

    def build_inference(self, estimate: Estimate) -> Inference:
        factor, cov_type = estimate.factor, self.cov_type
        dispersion, df = estimate.estimate_dispersion()
        (meat, model_meat), param_df = self._compute_meats(factor), None
        count, residual_df = factor.observation_count, estimate.residual_df
        if cov_type == "robust":
            # Rows below the threshold share the correction for the mean leverage, as in HC1.
            meat /= 1 - min(factor.rank / count, LEVERAGE_THRESHOLD)
            if model_meat is not None:
                scale = dispersion
                if not estimate.family.has_dispersion:
                    scale = self._estimate_dispersion(estimate)
                meat += model_meat * scale
            if self.scan.corrected_count and residual_df > 0:
                param_df = _compute_param_df(self.scan.influence_sums, factor, df)
        elif residual_df <= 0:
            meat *= math.nan
        elif cov_type == "HC1":
            meat *= count / residual_df
        return build_inference(
            estimate, cov_type, dispersion, df, self.thread_count, meat, param_df
        )


class DenseRowSandwich(RowSandwich[FloatArray]):
    """The meat is whitened by the factor's matrix."""

    def __init__(
        self, model: _core.Model, factor: InformationFactor, cov_type: str, thread_count: int
    ) -> None:
        self.factor, self.cov_type, self.thread_count = factor, cov_type, thread_count
        self.uses_qr = factor.max_variance_inflation > MAX_GRAM_INFLATION
        form = _core.HessianForm.qr if self.uses_qr else _core.HessianForm.gram
        if cov_type == "robust":
            inverse = _core.compute_gram(factor.matrix, thread_count)
            scales = _compute_bound_scales(inverse)
            single_scales = compute_single_scales(factor, factor.observation_count)
            # From the coefficients of (1, x - center) to those of (1, x).
            inverse[0] -= multiply_vector(inverse[1:].T, factor.center)
            self.scan = _core.MeatScan(
                model, form, factor.matrix, LEVERAGE_THRESHOLD, scales, inverse, single_scales
            )
        elif exponent := LEVERAGE_EXPONENTS.get(cov_type):
            self.scan = _core.MeatScan(model, form, factor.matrix, exponent)
        else:
            self.scan = _core.MeatScan(model, form)
        self.scans = [self.scan]

    def _compute_meats(self, factor: InformationFactor) -> tuple[FloatArray, FloatArray | None]:
        model_sums = self.scan.get_model_meat()
        model_meat = None if model_sums is None else self._whiten_sums(model_sums, factor)
        return self._whiten_sums(self.scan.get_meat(), factor), model_meat

    def _get_intercept_sums(self) -> list[float]:
        return [
            float(np.sum(sums[:, 0] ** 2) if self.uses_qr else sums[0, 0])
            for sums in (self.scan.get_meat(), self.scan.get_model_meat())
            if sums is not None
        ]

    def _whiten_sums(self, sums: FloatArray, factor: InformationFactor) -> FloatArray:
        """Return the (rank, rank) A M A', for the (p + 1, p + 1) M or its R factor."""
        half = _core.multiply_matrices(sums, factor.matrix.T, self.thread_count)
        if self.uses_qr:
            return _core.compute_gram(half, self.thread_count)
        return _core.multiply_matrices(factor.matrix, half, self.thread_count)


def _compute_bound_scales(inverse: FloatArray) -> FloatArray:
    """Return the d for which diag(d) - inverse is diagonally dominant in correlation form."""
    deviations = np.sqrt(inverse.diagonal())
    reciprocals = 1 / np.where(deviations > 0, deviations, np.inf)
    return deviations * multiply_vector(np.abs(inverse), reciprocals)


def _compute_param_df(sums: FloatArray, factor: InformationFactor, df: float) -> FloatArray:
    """Return (p + 1,) Satterthwaite degrees of freedom, at most `df`, from `influence_sums`."""
    corrected, expected, half_variance = sums.T
    uncorrected = np.maximum(factor.compute_inverse_diagonal() - corrected, 0)
    total = uncorrected + expected
    with np.errstate(divide="ignore", invalid="ignore"):
        param_df = 1 / (half_variance / total / total + (uncorrected / total) ** 2 / df)
    bounded: FloatArray = np.fmin(np.maximum(param_df, _MIN_DF), df)
    return bounded
