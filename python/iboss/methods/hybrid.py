"""Extremes taken with certainty, plus a weighted sample: the default for fits."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from iboss import _core
from iboss.base.row_sets import is_member, merge_indices
from iboss.base.types import EMPTY_INDICES, FloatArray, IndexArray
from iboss.fitting.multinomial.null_model import make_class_weight_scan
from iboss.fitting.multinomial.rows import balance_classes
from iboss.fitting.objective import factor_information
from iboss.fitting.whitening import compute_standard_scales
from iboss.methods.extremes import ExtremeRowSearch, split_quota
from iboss.methods.method import Method, Selection, SelectionRequest
from iboss.methods.pilot import Pilot, PilotSampler, compute_auxiliary_pilot_size
from iboss.methods.rare_levels import find_rare_levels
from iboss.methods.scores import PrioritySample, SizeMeasure
from iboss.methods.uniform import make_uniform_selection
from iboss.sources import RowSample

_EXTREME_FRACTION = 0.05
_EXTREMES_PER_COLUMN = 4
# Where sizes vary for other reasons than the residual, a residual counts as at least about this
# fraction of the mean one. The uniform fraction is too small to bound the weights of large rows.
_RESIDUAL_FLOOR = 0.4
_RESERVE_FACTOR, _MAX_RESERVE_COUNT = 4, 10_000


@dataclass(frozen=True)
class Hybrid(Method):
    """A weighted sample aimed at the full-data fit, even where the model is wrong.

    A few extremes of each column are taken with certainty. The other rows are drawn by their
    residual under a pilot fit and their standardized length, and weighted by the inverse of their
    probability. The pilot only sets the probabilities, and is not in the result. In a GLM, each
    rare level of a factor gets about the same number of rows. If the rows are rank-deficient or
    separated and the full data are not, rows that repair that are added.

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.linear("lognormal", n=100_000, p=3, seed=0)
    >>> sub = iboss.select(X, k=1000, method="hybrid", y=y, seed=1)
    >>> len(sub), round(float(sub.weights.sum()) / 100_000)
    (1000, 1)
    """

    is_weighted = reads_response = uses_pilot = favors_rare_levels = True

    @property
    def name(self) -> str:
        return "hybrid"

    def _select_rows(self, request: SelectionRequest) -> Selection:
        covariate_count = request.source.covariate_count
        uniform_fraction = _compute_uniform_fraction(request)
        is_uniform = uniform_fraction >= 1
        pilot_size = request.k if is_uniform else compute_auxiliary_pilot_size(covariate_count)
        sampler = PilotSampler(request, pilot_size, shrinks_levels=True)
        extreme_count = min(
            int(request.remaining_count * _EXTREME_FRACTION), _EXTREMES_PER_COLUMN * covariate_count
        )
        search = ExtremeRowSearch(request, split_quota(extreme_count), request.keep)
        has_classes = request.source.options.predictor_count > 1
        class_scan = make_class_weight_scan(request.source) if has_classes else None
        extreme_rows = search.find_rows(sampler.scan, *filter(None, [class_scan]))
        request = request.with_kept_rows(extreme_rows)
        make_selection: Callable[[IndexArray], Selection]
        reserve_rows = EMPTY_INDICES
        if is_uniform:
            make_selection = functools.partial(_select_uniformly, request, sampler.scan.get_rows())
        else:
            pilot = sampler.fit_pilot(extreme_rows)
            rows = request.source.fetch_rows(pilot.indices)
            measure, has_rare_levels = _make_size_measure(
                request, pilot, rows, uniform_fraction, class_scan
            )
            scans = []
            if request.expansion is not None:
                weighted = rows.with_weights(1 / pilot.get_inclusion_probabilities(rows.y))
                scans = request.expansion.make_scans(
                    request.source, pilot.model, weighted, request.k
                )
            reserve_count = min(_RESERVE_FACTOR * request.k, _MAX_RESERVE_COUNT) * has_rare_levels
            sample = PrioritySample(request, measure, reserve_count, scans)
            make_selection = sample.make_selection
            reserve_rows = sample.indices[request.remaining_count :]

        def include_rows(rows: IndexArray) -> tuple[IndexArray, FloatArray | None] | None:
            return make_selection(rows)[:2] if len(rows) < max(request.remaining_count, 1) else None

        return make_selection(EMPTY_INDICES)._replace(
            include_rows=include_rows, reserve_rows=reserve_rows
        )


def _compute_uniform_fraction(request: SelectionRequest) -> float:
    """Unequal weights reduce the effective size, which matters most with few rows for each term."""
    has_equal_rows = not request.source.has_prior_weights
    if request.family.is_quadratic and request.is_warm_start and has_equal_rows:
        return 1.0  # refinement of a quadratic loss takes as many passes from any start
    fraction = 0.1 + 3 * (request.source.covariate_count + 1) / (request.total_k or request.k)
    # A purely uniform sample could miss a rare outcome altogether, or the rows of large weight.
    return min(fraction, 1.0 if has_equal_rows and not request.family.can_separate else 0.8)


def _make_size_measure(
    request: SelectionRequest,
    pilot: Pilot,
    sample: RowSample,
    uniform_fraction: float,
    class_scan: _core.ClassWeightScan | None,
) -> tuple[SizeMeasure, bool]:
    """Return the measure, and whether it favors rare levels. `sample` has the pilot's rows."""
    moments = request.source.get_moments()
    weights = 1 / pilot.get_inclusion_probabilities(sample.y)
    if class_scan is not None:
        model = balance_classes(pilot.model, sample, weights, class_scan.weights)
        pilot = pilot._replace(model=model)
    scales, matrix, floor = compute_standard_scales(moments, request.intercept), None, 0.0
    levels = find_rare_levels(moments, sample, request.k) if request.family.can_separate else None
    if levels is not None or sample.has_prior_weights:
        residuals = np.abs(sample.compute_row_derivatives(pilot.model).score)
        floor = _RESIDUAL_FLOOR * np.average(residuals, weights=weights * sample.total_weights)
    if levels is not None:
        norms = sample.compute_scores(_core.Score(pilot.model, _core.RowFactor.one, scales=scales))
        mean_length = float(np.average(np.sqrt(norms), weights=weights))
        drawn_count = (1 - uniform_fraction) * request.remaining_count
        scales, matrix = levels.compute_norm(scales, mean_length, drawn_count)
    elif not request.family.is_smooth:
        # A quantile's score has no magnitude, so the norm is the only gain: use the optimal one.
        matrix = factor_information(request.source, request.intercept, pilot.model).matrix
        scales = np.zeros_like(scales)
    score = _core.Score(
        pilot.model, _core.RowFactor.squared_score, matrix=matrix, scales=scales, score_floor=floor
    )
    mean = np.average(np.sqrt(sample.compute_scores(score)), weights=weights)
    return SizeMeasure(score, True, float(mean), uniform_fraction), levels is not None


def _select_uniformly(
    request: SelectionRequest, uniform_rows: IndexArray, forced_rows: IndexArray
) -> Selection:
    """With equal probabilities, the first pass's sample suffices and there is no second pass."""
    certain_rows = merge_indices(request.keep, forced_rows)
    drawn_rows = uniform_rows[~is_member(uniform_rows, certain_rows)]
    drawn_rows = drawn_rows[: request.k - len(certain_rows)]
    return make_uniform_selection(request, certain_rows, drawn_rows)
