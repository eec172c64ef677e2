"""Predictions of the response as a control variate.

The control of a row is the part of its prediction's score that the model cannot fit. Over the pool,
control times z sums to zero, so a weighted sample's estimate of that sum is pure sampling error.
Subtracting a multiple of it from the estimating equation adds no bias, whatever the predictions.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import DataError
from iboss.base.linalg import multiply_vector
from iboss.base.types import EMPTY_INDICES, FloatArray, IndexArray
from iboss.families import Family
from iboss.fitting.problem import RegressionSpec
from iboss.fitting.shrinkage import fit_shrunk
from iboss.sources import ChunkedSource, RowSample
from iboss.sources.pool import PoolJobs, fetch_serial_rows, run_pool_pass
from iboss.sources.row_values import RowValues
from iboss.sources.source import make_constant_model

# Fixed, so that `sample` and `fit` compute the same controls.
_PILOT_SEED = 0x636F6E74726F6C
_MAX_PILOT_ROWS = 20_000
_MAX_PILOT_CELLS = 1_000_000
# Beyond this ratio of the pool's mean information to the pilot's, outliers swamp the pool's sums.
_MAX_INFORMATION_RATIO = 1e3


def make_pilot_scan(covariate_count: int, excluded: IndexArray) -> _core.UniformSampleScan:
    """Return the scan of an unlabeled pilot, which does not count toward k."""
    size = max(min(_MAX_PILOT_ROWS, _MAX_PILOT_CELLS // covariate_count), 4 * covariate_count)
    return _core.UniformSampleScan(size, _PILOT_SEED, excluded)


def fetch_pilot(
    source: ChunkedSource, scan: _core.UniformSampleScan, values: Sequence[RowValues]
) -> RowSample:
    """Return the pilot's rows, which have positive prior weights."""
    if not (rows := scan.get_rows()).size:
        raise DataError("weights must be positive in some usable row, got 0 in all")
    return fetch_serial_rows(source, np.sort(rows), values)


def hash_columns(names: Sequence[str]) -> int:
    """Return a checksum of the columns that controls are orthogonal to, exact in a spreadsheet."""
    return zlib.crc32("\0".join(sorted(names)).encode()) >> 8


class ControlModel(NamedTuple):
    """A pilot fit of the predictions, and the Newton step (p + 1,) from it to the pool's fit."""

    model: _core.Model
    step: FloatArray

    def compute_controls(self, rows: RowSample) -> FloatArray:
        """Return the (m,) controls, times any prior weights, of rows whose y is the prediction."""
        _, score, information = rows.compute_row_derivatives(self.model)
        change = rows.project_rows(self.model.center, self.step[None])[:, 0]
        return rows.with_weights(None).total_weights * (score - information * change)


class ControlScans:
    """The sums over the pool that determine a `ControlModel`. y is the prediction throughout."""

    def __init__(self, pilot: RowSample, family: Family, excluded: IndexArray) -> None:
        self.pilot, self.excluded = pilot, excluded
        self._set_model(_fit_predictions(pilot, family))

    def _set_model(self, model: _core.Model | None) -> None:
        mean = self.pilot.get_moments().mean
        self.is_linear, self.model = (
            model is None,
            model or make_constant_model(mean[:-1], mean[-1]),
        )
        scans = [_core.DerivativeScan(self.model, _core.HessianForm.gram) for _ in range(2)]
        self.all_rows, self.excluded_rows = scans
        self.jobs = PoolJobs(scans[:1], subset=self.excluded, subset_scans=scans[1:])

    def solve_model(self, source: ChunkedSource) -> ControlModel:
        """Return the model, once a pass has run `jobs`. Extreme outliers take another pass."""
        if not self.is_linear:
            information = self.pilot.compute_row_derivatives(self.model).information
            expected = np.mean(self.pilot.total_weights * information) * source.count_usable_rows()
            if not self.all_rows.get_hessian()[0, 0] < _MAX_INFORMATION_RATIO * expected:
                self._set_model(None)
                run_pool_pass(source, self.jobs)
        hessian = self.all_rows.get_hessian()
        scales = np.sqrt(np.diag(hessian))
        scales[scales == 0] = 1
        hessian = (hessian - self.excluded_rows.get_hessian()) / np.outer(scales, scales)
        gradient = self.all_rows.negative_gradient - self.excluded_rows.negative_gradient
        if not (np.isfinite(hessian).all() and np.isfinite(gradient).all()):
            source.get_moments()  # raises if it can name a column whose values are too large
            raise DataError("the model of predictions overflows on these data")
        inverse = np.linalg.pinv(hessian, 1e-13, hermitian=True)
        return ControlModel(self.model, multiply_vector(inverse, gradient / scales) / scales)


def _fit_predictions(pilot: RowSample, family: Family) -> _core.Model | None:
    """Return the family's fit of the predictions, or None if a linear fit is to replace it."""
    if family.has_identity_link:
        return None
    y = pilot.y
    if family.has_bounded_support:
        y = np.clip(y, 0, 1 if family.can_separate_completely else None)
    if np.ptp(y) == 0:
        return None
    try:
        return fit_shrunk(pilot.with_response(y), RegressionSpec(family, True)).model
    except DataError:
        return None


def compute_pool_controls(source: ChunkedSource, family: Family, indices: IndexArray) -> FloatArray:
    """Return the controls of the ascending `indices`, in two passes. y is the prediction."""
    pilot_scan = make_pilot_scan(source.covariate_count, EMPTY_INDICES)
    values = run_pool_pass(source, PoolJobs([pilot_scan], fetched_rows=indices)).values
    pilot = fetch_pilot(source, pilot_scan, values)
    scans = ControlScans(pilot, family, EMPTY_INDICES)
    run_pool_pass(source, scans.jobs)
    return scans.solve_model(source).compute_controls(fetch_serial_rows(source, indices, values))


def fit_control_multiplier(
    controls: FloatArray, scores: FloatArray, importances: FloatArray, neighbors: IndexArray
) -> float:
    """Return the multiple of `controls` that minimizes the estimated sampling variance.

    `importances` (m,) are the rows' factors in that variance. Spreading removes what is smooth in
    the covariates, so both series are differences from the mean of the `neighbors`. The estimate is
    shrunk by its own noise, to zero for predictions that are of no use.
    """
    roots = np.sqrt(np.maximum(importances, 0))
    regressor = roots * (controls - controls[neighbors].mean(axis=1))
    response = roots * (scores - scores[neighbors].mean(axis=1))
    total, cross_product = float(np.sum(regressor**2)), float(np.sum(regressor * response))
    # Predictions that the model fits exactly leave only rounding error, which need not sum to 0.
    if cross_product == 0 or total <= 1e-16 * np.sum(response**2):
        return 0.0
    multiplier = cross_product / total
    leverages = np.minimum(regressor**2 / total, 0.99)
    # Rows that share neighbors are correlated, which about doubles the variance.
    noise = 2 * np.sum(leverages * ((response - multiplier * regressor) / (1 - leverages)) ** 2)
    return multiplier * max(0.0, 1 - float(noise) / (multiplier * cross_product))
