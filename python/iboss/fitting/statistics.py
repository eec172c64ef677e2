"""The deviance, null deviance and log-likelihood of a fit."""

from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.types import FloatArray
from iboss.families import Family
from iboss.fitting.dispersion import sum_saturated_log_density
from iboss.fitting.multinomial.null_model import compute_null_deviance, make_class_weight_scan
from iboss.fitting.problem import RegressionSpec, make_centered_model
from iboss.fitting.quantile import compute_null_loss
from iboss.fitting.whitening import estimate_center
from iboss.sources import DataSource, RowSample
from iboss.sources.source import make_constant_model

_MAX_ITERATIONS = 200
_OFFSET_ROLES = (_core.Role.offset, _core.Role.exposure)


class FitStatistics(NamedTuple):
    deviance: float
    null_deviance: float
    log_likelihood: float
    observation_count: float
    is_estimated: bool = False
    shape_scan: _core.ShapeScan | None = None  # with it, `log_likelihood` is for a dispersion of 1

    def compute_log_likelihood(self, family: Family, dispersion: float) -> float:
        if self.shape_scan is None:
            return self.log_likelihood
        if not dispersion > 0:
            return np.inf if dispersion == 0 else np.nan
        saturated = sum_saturated_log_density(family, self.shape_scan, dispersion)
        return self.log_likelihood + saturated + self.deviance / 2 * (1 - 1 / dispersion)


def _make_gram_scan(source: DataSource) -> _core.DerivativeScan:
    model = make_constant_model(np.zeros(source.covariate_count))
    return _core.DerivativeScan(model, _core.HessianForm.gram)


def _spans_constant(gram: FloatArray) -> bool:
    """Return whether x fits a constant exactly, from the (p + 1, p + 1) Gram matrix of (1, x)."""
    scales = np.sqrt(np.where(gram.diagonal() > 0, gram.diagonal(), 1))
    cosines = gram / np.outer(scales, scales)
    # The ridge allows dependent columns.
    slopes = np.linalg.solve(cosines[1:, 1:] + 1e-13 * np.eye(len(gram) - 1), cosines[0, 1:])
    return bool(cosines[0, 0] - slopes @ cosines[0, 1:] < 1e-10)


def _may_span_constant(source: DataSource) -> bool:
    """Return False if a preview proves that no combination of the covariates is constant."""
    if (preview := source.get_preview()) is None:
        return True
    preview.run_pass(scan := _make_gram_scan(preview))
    return _spans_constant(scan.get_hessian())


class NullModelSolver:
    """Minimizes the loss of the model without covariates, in passes that other solvers make.

    One pass suffices, unless there is an offset and the family has no closed form. It then takes
    a Newton step a pass, until the error of the expanded loss is below `tolerance` of it.

    The model has an intercept if the fit has one, or if its covariates span a constant.
    """

    def __init__(self, source: DataSource, spec: RegressionSpec, tolerance: float = 1e-9) -> None:
        self.source, self.spec, self.tolerance = source, spec, tolerance
        self.has_offset = not source.options.roles.isdisjoint(_OFFSET_ROLES)
        self._scan: _core.NullModelScan | None = None
        self._intercept: float | None = None if spec.intercept else 0.0
        self._loss: float | None = None
        self._parameter: float | None = None  # of the family, in `_scan`
        self._shape_scan: _core.ShapeScan | None = None
        self._gram_scan: _core.DerivativeScan | None = None
        self._has_implicit_constant = False

    def start_from_sample(self, sample: DataSource, model: _core.Model) -> None:
        """Start at the solution for `sample`, which saves passes over the source."""
        if self.has_offset and self._intercept is None:
            solver = NullModelSolver(sample, self.spec)
            solver.solve(model)
            self._intercept = solver._intercept

    def make_scans(self, model: _core.Model) -> list[_core.Scan]:
        """Return the scans for the next pass. `model` is centered among the rows."""
        self._take_step()
        if model.family.parameter != self._parameter:
            self._parameter, self._loss = model.family.parameter, None
        if self._loss is not None:
            return []
        intercept = model.coefficients[0] if self._intercept is None else self._intercept
        family = self.spec.family.with_parameter(model.family.parameter)
        is_first_pass = self._scan is None or not self._scan.sums.weight > 0
        self._scan = _core.NullModelScan(family.observed_kernel_spec, intercept)
        scans: list[_core.Scan] = [self._scan]
        if family.uses_pearson_dispersion and is_first_pass:
            self._shape_scan = _core.ShapeScan(2 - family.variance_power)
            scans.append(self._shape_scan)
        if is_first_pass and not self.spec.intercept and _may_span_constant(self.source):
            self._gram_scan = _make_gram_scan(self.source)
            scans.append(self._gram_scan)
        return scans

    def _take_step(self) -> None:
        if self._scan is None or self._loss is not None or not self._scan.sums.weight > 0:
            return
        sums = self._scan.sums
        if self._gram_scan is not None:
            self._has_implicit_constant = _spans_constant(self._gram_scan.get_hessian())
            self._gram_scan = None
        # The scan of an implicit constant starts at 0, where a large mean would cancel.
        may_cancel = self._has_implicit_constant and self.spec.family.is_quadratic
        if not (self.spec.intercept or self._has_implicit_constant):
            self._loss = sums.loss
        elif not self.spec.family.is_smooth:
            self._loss = compute_null_loss(self.source, self.spec)
        elif not (self.has_offset or may_cancel):
            self._loss = self._scan.compute_minimum_loss()
        else:
            step, decrease, error = self.spec.family.compute_null_step(sums.score, sums.information)
            self._intercept = self._scan.intercept + step
            # A much larger loss than the minimum would leave few digits after the subtraction.
            error += 1e-15 * decrease
            if error <= self.tolerance * abs(sums.loss - decrease) or abs(step) < 1e-12:
                self._loss = sums.loss - decrease

    def solve(self, model: _core.Model) -> float:
        """Make any passes that are still needed, and return the null deviance."""
        for _ in range(_MAX_ITERATIONS):
            if not (scans := self.make_scans(model)):
                break
            self.source.run_pass(*scans)
        return np.nan if self._loss is None else max(2 * self._loss, 0.0)

    def build_statistics(self, model: _core.Model, deviance: float, count: float) -> FitStatistics:
        null_deviance = self.solve(model)
        assert self._scan is not None
        saturated = self._scan.sums.saturated_log_likelihood
        log_likelihood = self.spec.family.compute_log_likelihood(deviance, saturated, count)
        return FitStatistics(
            deviance, null_deviance, log_likelihood, count, False, self._shape_scan
        )


class _ClassNullModelSolver(NullModelSolver):
    """With several predictors, one scan of the class weights gives the minimum."""

    _class_scan: _core.ClassWeightScan | None = None

    def make_scans(self, model: _core.Model) -> list[_core.Scan]:
        if self._class_scan is not None and self._class_scan.weights.any():
            return []
        self._class_scan = make_class_weight_scan(self.source)
        return [self._class_scan]

    def build_statistics(self, model: _core.Model, deviance: float, count: float) -> FitStatistics:
        self.solve(model)
        assert self._class_scan is not None
        null_deviance = compute_null_deviance(self._class_scan.weights, self.spec.intercept)
        return FitStatistics(deviance, null_deviance, -deviance / 2, count)


def make_null_solver(
    source: DataSource, spec: RegressionSpec, tolerance: float = 1e-9
) -> NullModelSolver:
    solver_type = _ClassNullModelSolver if source.options.predictor_count > 1 else NullModelSolver
    return solver_type(source, spec, tolerance)


def estimate_statistics(
    sample: RowSample, spec: RegressionSpec, params: FloatArray
) -> FitStatistics:
    """Return the statistics of selected rows, each repeated as often as its sampling weight."""
    if (weights := sample.sampling_weights) is not None:
        roles = dict(sample.values.roles)
        roles[_core.Role.frequency] = weights * roles.get(_core.Role.frequency, 1.0)
        values = sample.values._replace(roles=roles)
        sample = RowSample(values, sample.covariate_names, sample.options, sample.locator)
    model = make_centered_model(spec.family, params, estimate_center(sample, spec.intercept))
    scan, null_solver = _core.DerivativeScan(model), make_null_solver(sample, spec)
    sample.run_pass(scan, *null_solver.make_scans(model))
    statistics = null_solver.build_statistics(model, 2 * scan.loss, scan.observation_count)
    return statistics._replace(is_estimated=True)
