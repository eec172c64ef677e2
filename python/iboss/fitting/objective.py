"""The objective of every solver: half the weighted deviance, plus any ridge penalty."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import DataError
from iboss.base.types import FloatArray
from iboss.fitting.bordered import factor_bordered
from iboss.fitting.multinomial.objective import evaluate_block_objective
from iboss.fitting.whitening import (
    MAX_GRAM_INFLATION,
    InformationFactor,
    check_matrix_size,
    estimate_center,
)
from iboss.sources import DataSource
from iboss.sources.source import make_constant_model


class Objective(NamedTuple):
    """The objective at one model, with its (p + 1,) negative gradient and factored Hessian."""

    loss: float
    negative_gradient: FloatArray
    factor: InformationFactor


def _check_finite(source: DataSource, *sums: float | FloatArray) -> None:
    if not all(np.isfinite(each).all() for each in sums):
        source.get_moments()  # raises if it can name a column whose values are too large
        raise DataError("the model overflows on these data")


def evaluate_objective(
    source: DataSource,
    model: _core.Model,
    intercept: bool,
    *,
    penalty: FloatArray | None = None,
    use_qr: bool = False,
    inflation_limit: float = MAX_GRAM_INFLATION,
    dependent_columns: Sequence[int] = (),
    subsampling_scales: FloatArray | None = None,
    extra_scans: Sequence[_core.Scan] = (),
    is_reduced: bool = False,
) -> Objective:
    """Evaluate the objective in one pass, which `extra_scans` share.

    Cholesky loses about log10(variance inflation) digits of the covariance, so beyond
    `inflation_limit` a second pass computes a QR. `dependent_columns` are excluded, and with
    `subsampling_scales` the Hessian is estimated from a weighted sample of the rows. With
    `is_reduced`, a model of several predictors has the Hessian of its scalar information weight.
    """
    check_matrix_size(source)
    if model.predictor_count > 1 and not is_reduced:
        options = penalty, use_qr, inflation_limit, dependent_columns, subsampling_scales
        return Objective(*evaluate_block_objective(source, model, intercept, *options, extra_scans))
    excluded_terms = [1 + column for column in dependent_columns]
    for is_qr in (True,) if use_qr else (False, True):
        form = _core.HessianForm.qr if is_qr else _core.HessianForm.gram
        scan = _core.DerivativeScan(model, form, subsampling_scales)
        source.run_pass(scan, *extra_scans)
        extra_scans = ()
        if not scan.observation_count > 0:
            raise DataError("no row is usable: every weight is 0")
        if penalty is None and (bordered := scan.get_bordered_hessian()):
            _check_finite(source, scan.loss, bordered.corner, bordered.diagonal)
            if bordered_factor := factor_bordered(
                source, model, scan, bordered, intercept, dependent_columns, inflation_limit
            ):
                return Objective(scan.loss, scan.negative_gradient, bordered_factor)
            continue
        hessian = scan.get_hessian()
        _check_finite(source, scan.loss, hessian)
        if excluded_terms:
            hessian[:, excluded_terms] = 0
        if is_qr:
            result = _core.factor_qr(hessian, model.center, intercept, source.count_usable_rows())
            break
        if penalty is not None:
            hessian[np.diag_indices_from(hessian)] += penalty
        if cholesky := _core.factor_gram(hessian, intercept, inflation_limit, source.thread_count):
            result = cholesky
            break
    factor = InformationFactor(
        model.center,
        result.inverse_factor,
        result.estimable_terms,
        is_qr,
        result.max_variance_inflation,
        float(hessian[0, 0]) ** (2 if is_qr else 1),
        scan.observation_count,
    )
    if penalty is None:
        return Objective(scan.loss, scan.negative_gradient, factor)
    penalty_gradient = penalty * model.coefficients
    loss = scan.loss + float(np.sum(penalty_gradient * model.coefficients)) / 2
    return Objective(loss, scan.negative_gradient - penalty_gradient, factor)


def evaluate_gradient(
    source: DataSource,
    model: _core.Model,
    factor: InformationFactor,
    extra_scans: Sequence[_core.Scan] = (),
) -> Objective:
    """Evaluate the loss and the gradient in one O(np) pass, and reuse an earlier `factor`."""
    scan = (_core.MultinomialScan if model.predictor_count > 1 else _core.DerivativeScan)(model)
    source.run_pass(scan, *extra_scans)
    return Objective(scan.loss, scan.negative_gradient, factor)


def compute_losses(source: DataSource, models: Sequence[_core.Model]) -> FloatArray:
    """Return the loss of each model, from one pass."""
    scans = [_core.DerivativeScan(model) for model in models]
    source.run_pass(*scans)
    return np.array([scan.loss for scan in scans])


def factor_information(
    source: DataSource, intercept: bool, model: _core.Model | None = None
) -> InformationFactor:
    """Factor the information of `model`, or of a linear model."""
    model = model or make_constant_model(estimate_center(source, intercept))
    return evaluate_objective(source, model, intercept, is_reduced=True).factor
