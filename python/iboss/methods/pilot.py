"""Pilot fits, which give a method the coefficients that the information of a row depends on."""

from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import ArgumentError
from iboss.base.row_sets import subtract_indices
from iboss.base.types import EMPTY_INDICES, FloatArray, IndexArray
from iboss.base.validation import check_integer
from iboss.fitting.least_squares import solve_least_squares
from iboss.fitting.newton import solve_newton, solve_ridge
from iboss.fitting.problem import Estimate, make_centered_model
from iboss.fitting.whitening import compute_standard_scales, estimate_center, get_center
from iboss.methods.method import SelectionRequest
from iboss.methods.rare_levels import find_rare_indicators
from iboss.sources import RowSample
from iboss.sources.source import make_constant_model

_MAX_COLUMNS_FOR_ANY_PILOT = 7
_MIN_AUXILIARY_PILOT_SIZE = 2000
# The precisions of priors on a rare level's effect, on a standardized slope, and on the intercept.
_LEVEL_PENALTY, _SLOPE_PENALTY, _INTERCEPT_PENALTY = 2.0, 0.25, 1e-3


def compute_auxiliary_pilot_size(covariate_count: int) -> int:
    """Return the size of a pilot that is not in the result, and so does not count toward k."""
    return max(_MIN_AUXILIARY_PILOT_SIZE, 10 * (covariate_count + 1))


def check_pilot_size(size: int | None) -> None:
    if size is not None:
        check_integer("pilot", size)


def resolve_pilot_size(request: SelectionRequest, size: int | None) -> int:
    """Return the size of a pilot that may count toward k."""
    if size is None:
        return max(min(request.k // 4, request.remaining_count), 1)
    if size >= request.remaining_count:
        raise ArgumentError(
            f"pilot must be below the {request.remaining_count:,} rows to be chosen, got {size:,}"
        )
    return int(size)


class Pilot(NamedTuple):
    """An approximate model, centered on the source, and the rows that it was fitted on."""

    model: _core.Model
    indices: IndexArray = EMPTY_INDICES
    class_probabilities: tuple[float, float] = (0, 0)  # of inclusion, for y = 0 and for other y
    is_balanced: bool = False

    def get_inclusion_probabilities(self, y: FloatArray) -> FloatArray:
        return np.where(y == 0, *self.class_probabilities)


class PilotSampler:
    """A uniform sample, or one balanced by class if an outcome is too rare for that.

    With `shrinks_levels`, the effects of rare levels are shrunk. A pilot has too few of their rows
    to tell that an outcome does not occur there.
    """

    def __init__(self, request: SelectionRequest, size: int, shrinks_levels: bool = False) -> None:
        assert request.response_source is not None
        self.request, self.size, self.response_source = request, size, request.response_source
        self.shrinks_levels, self.family = shrinks_levels, request.family
        self.scan = _core.UniformSampleScan(
            size, request.derive_seed("pilot"), EMPTY_INDICES, request.family.can_separate
        )

    def fit_pilot(self, forced_rows: IndexArray = EMPTY_INDICES) -> Pilot:
        """Fit the sampled rows with `forced_rows`, once `scan` has seen the response source."""
        request = self.request
        center = get_center(request.source, request.intercept)
        pilot = self._select_rows(make_constant_model(center))
        params = self._fit_params(pilot, forced_rows) if request.coef is None else request.coef
        return pilot._replace(model=make_centered_model(self.family, params, center))

    def _fit_params(self, pilot: Pilot, forced_rows: IndexArray) -> FloatArray:
        request, max_probability = self.request, max(pilot.class_probabilities)
        indices = np.concatenate([forced_rows, subtract_indices(pilot.indices, forced_rows)])
        sample = self.response_source.fetch_rows(indices)
        weights = min(1, max_probability) / pilot.get_inclusion_probabilities(sample.y)
        weights[: len(forced_rows)] = max_probability
        if sample.has_prior_weights:  # their unit must not change the strength of a penalty
            weights /= np.average(sample.total_weights, weights=weights)
        sample = sample.with_weights(weights)
        if request.fit_pilot:
            return request.fit_pilot(sample)
        if request.family.is_quadratic:
            return solve_least_squares(sample, request.spec).params
        moments = request.source.get_moments()
        if self.shrinks_levels and find_rare_indicators(moments, request.k).any():
            estimate = _solve_with_level_prior(request, sample)
        else:
            estimate = solve_ridge(sample, request.spec, moments)
        self.family = estimate.family  # with the estimate of any free parameter
        return estimate.params

    def _select_rows(self, model: _core.Model) -> Pilot:
        family, size = self.request.family, self.size
        row_count, nonzero_count = self.scan.row_count, self.scan.nonzero_count
        expected_rare_count = (
            family.count_rare_outcomes(nonzero_count, row_count) * size / row_count
        )
        min_rare_count = min(max(2 * (self.response_source.covariate_count + 1), 10), size / 5)
        # This depends on the totals alone, so a uniform pilot is never chosen for its outcomes.
        if not (
            family.can_separate and 0 < expected_rare_count < min_rare_count and size < row_count
        ):
            indices = self.scan.get_rows()
            return Pilot(model, indices, (len(indices) / row_count,) * 2)
        zero_rows, nonzero_rows = self.scan.get_class_rows(False), self.scan.get_class_rows(True)
        zero_rows = zero_rows[: max(size // 2, size - len(nonzero_rows), 1)]
        nonzero_rows = nonzero_rows[: max(size - len(zero_rows), 1)]
        probabilities = (
            len(zero_rows) / max(row_count - nonzero_count, 1),
            len(nonzero_rows) / nonzero_count,
        )
        return Pilot(model, np.concatenate([zero_rows, nonzero_rows]), probabilities, True)


def _solve_with_level_prior(request: SelectionRequest, sample: RowSample) -> Estimate:
    moments = request.source.get_moments()
    scales = compute_standard_scales(moments, request.intercept)[1:]
    penalty = np.where(
        find_rare_indicators(moments, request.k),
        _LEVEL_PENALTY * (moments.maximum - moments.minimum)[:-1] ** 2,
        _SLOPE_PENALTY / np.where(scales > 0, scales, 1) ** 2,
    )
    spec = request.spec._replace(penalty=np.append(_INTERCEPT_PENALTY, penalty))
    estimate = solve_newton(sample, spec, tolerance=1e-6)
    assert isinstance(estimate, Estimate)
    return estimate


def make_linear_model(request: SelectionRequest) -> _core.Model:
    """Return a model of constant information, centered without a pass if possible."""
    return make_constant_model(estimate_center(request.source, request.intercept))


def run_pilot(request: SelectionRequest, size: int | None, *other_scans: _core.Scan) -> Pilot:
    """Make a pass that gives a pilot, or the center for ``coef=``. `other_scans` share it."""
    if request.coef is None:
        return draw_pilot(request, resolve_pilot_size(request, size), *other_scans)
    request.run_pass(*other_scans)
    center = get_center(request.source, request.intercept)
    return Pilot(make_centered_model(request.family, request.coef, center))


def draw_pilot(
    request: SelectionRequest, size: int, *other_scans: _core.Scan, shrinks_levels: bool = False
) -> Pilot:
    sampler = PilotSampler(request, size, shrinks_levels)
    if request.response_source is request.source:
        request.run_pass(sampler.scan, *other_scans)
    else:
        request.run_pass(*other_scans)
        sampler.response_source.run_pass(sampler.scan)
    return sampler.fit_pilot()


def fit_local_model(
    request: SelectionRequest, size: int | None, *other_scans: _core.Scan
) -> tuple[SelectionRequest, _core.Model]:
    """Return the request with the pilot's rows kept, and the model at which to score rows.

    A pilot that would bias an unweighted fit is not kept. A balanced one would, since its rows
    depend on their outcomes. So would one that is small for its model: its errors determine the
    other rows, which then cannot correct them.
    """
    if request.family.has_constant_information:
        return request, make_linear_model(request)
    count = request.source.covariate_count
    is_too_small = count > _MAX_COLUMNS_FOR_ANY_PILOT and (
        6 * (count + 1) ** 2 > resolve_pilot_size(request, size)
    )
    if is_too_small and request.response_source is request.source and request.coef is None:
        size = size or compute_auxiliary_pilot_size(count)
        return request, draw_pilot(request, size, *other_scans).model
    pilot = run_pilot(request, size, *other_scans)
    is_kept = not pilot.is_balanced and request.remaining_count > 0
    return request.with_kept_rows(pilot.indices if is_kept else EMPTY_INDICES), pilot.model
