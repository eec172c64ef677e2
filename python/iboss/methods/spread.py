"""A weighted probability sample that is spread over the covariates, in one round or several."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import ArgumentError, DataError
from iboss.base.row_sets import is_member, merge_indices
from iboss.base.types import EMPTY_INDICES, BoolArray, FloatArray, IndexArray
from iboss.fitting.design_covariance import (
    CONTROL,
    CONTROL_COLUMNS,
    EXCLUDED,
    EXCLUDED_ROW,
    STRATUM,
    UNSPREAD,
)
from iboss.fitting.neighbors import compute_mean_products
from iboss.fitting.objective import factor_information
from iboss.fitting.predictions import ControlScans, fetch_pilot, hash_columns, make_pilot_scan
from iboss.fitting.whitening import check_matrix_size
from iboss.methods.allocation import allocate_equally
from iboss.methods.method import Method, Selection, SelectionRequest
from iboss.methods.spread_draw import StratumRows, WeightedRows, calibrate_weights, draw_stratum
from iboss.methods.spread_sizes import Labels, RowMeasures, measure_rows
from iboss.sources import ChunkedSource, RowSample
from iboss.sources.pool import PoolJobs, fetch_serial_rows, run_pool_pass
from iboss.sources.source import make_constant_model

_MAX_CANDIDATE_COUNT = 100_000
_MAX_CANDIDATE_CELLS = 1_500_000
_MIN_CANDIDATES_PER_ROW = 10
_MIN_ROWS_PER_LEVEL = 5
_MAX_DRAW_COUNT = 10


@dataclass(frozen=True)
class Spread(Method):
    """A weighted sample that favors rows of high leverage and is spread over the covariates.

    It does not read y, and its fit is valid whether or not the model is true. It is the first round
    of `iboss.sample`.

    Examples
    --------
    >>> import iboss
    >>> X = iboss.datasets.covariates("t2", n=10_000, p=3, seed=0)
    >>> iboss.select(X, k=100, method="spread", seed=1)
    Subdata(100 of 10,000 rows, method='spread', weighted, seed=1)
    """

    is_weighted = meets_quotas = True

    @property
    def name(self) -> str:
        return "spread"

    def _select_rows(self, request: SelectionRequest) -> Selection:
        count = len(request.keep)
        pool = Pool(request, has_strata=request.quotas is not None)
        return pool.draw_round(WeightedRows(request.keep, np.ones(count), np.zeros(count)))


class _Candidates(NamedTuple):
    """A stratum's priority sample, ascending, with each row's inverse inclusion probability."""

    indices: IndexArray
    expansions: FloatArray


class Pool:
    """The rows that a round draws from. Construction makes the first pass, and a draw the second.

    The first gives a uniform pilot, and with it approximate leverages. The second draws many times
    k candidates by those. The rest of the round computes on the candidates and the kept rows.
    """

    def __init__(
        self, request: SelectionRequest, has_strata: bool, excluded: IndexArray = EMPTY_INDICES
    ) -> None:
        """`excluded` is ascending. A kept row in it stays in the result, with a weight of 0."""
        assert isinstance(request.source, ChunkedSource)
        self.request, self.source = request, request.source
        self.has_strata, self.excluded = has_strata, excluded
        check_matrix_size(self.source)
        self._unavailable = merge_indices(request.keep, excluded)
        self._pilot_scan = make_pilot_scan(self.source.covariate_count, excluded)
        jobs = PoolJobs([self._pilot_scan], fetched_rows=request.keep)
        if has_strata:
            jobs = jobs._replace(stratum_scans={}, stratum_rows=self._unavailable)
        self._survey = run_pool_pass(self.source, jobs)

    def fetch_kept_rows(self) -> RowSample:
        return fetch_serial_rows(self.source, self.request.keep, self._survey.values)

    def draw_round(
        self,
        kept: WeightedRows,
        y: FloatArray | None = None,
        has_predictions: bool = False,
        earlier_strata: FloatArray | None = None,
    ) -> Selection:
        """Return the kept rows and the new ones. `y` has a label or NaN for each kept row.

        With `has_predictions`, the source's response is the prediction. `earlier_strata` has the
        stratum code with which each kept row was drawn.
        """
        request, source = self.request, self.source
        if not self._pilot_scan.get_candidate_rows().size:
            raise ArgumentError(f"exclude has {len(self.excluded):,} rows and leaves no usable row")
        pilot = fetch_pilot(source, self._pilot_scan, self._survey.values)
        if earlier_strata is not None:
            self._check_same_strata(kept, earlier_strata)
        is_eligible = ~is_member(kept.indices, self.excluded)
        unspread_fractions = self._compute_unspread_fractions(kept, is_eligible, earlier_strata)
        y = np.full(len(kept.indices), np.nan) if y is None else y
        excluded_kept_rows, y = kept.indices[~is_eligible], y[is_eligible]
        kept = kept.select_rows(np.flatnonzero(is_eligible))
        kept_offsets, counts = self._allocate_rows(kept, request.k - len(excluded_kept_rows))
        score, seed = _make_candidate_score(pilot), self._derive_seed("candidates")
        depths = self._compute_candidate_counts(counts)
        scans = {code: self._make_candidate_scan(score, depths[code], seed) for code in counts}
        control_scans = None
        if has_predictions:
            control_scans = ControlScans(pilot, request.family, self.excluded)
        jobs = control_scans.jobs if control_scans else PoolJobs()
        if self.has_strata:
            jobs = jobs._replace(stratum_scans={code: [scan] for code, scan in scans.items()})
        else:
            jobs = jobs._replace(scans=[*jobs.scans, scans[None]])
        values = run_pool_pass(source, jobs).values
        candidates = {code: self._get_candidates(scans[code], depths[code], seed) for code in scans}

        # The kept rows come first, and then the candidates of each stratum.
        indices = np.concatenate([kept.indices, *(each.indices for each in candidates.values())])
        expansions = [np.ones(len(kept.indices)), *(c.expansions for c in candidates.values())]
        values += [part.filter_rows(kept.indices) for part in self._survey.values]
        rows = fetch_serial_rows(source, indices, values).with_weights(np.concatenate(expansions))
        controls = (
            control_scans.solve_model(source).compute_controls(rows) if control_scans else None
        )
        labeled = np.flatnonzero(~np.isnan(y))
        labels = Labels(labeled, y[labeled], kept.weights[labeled])
        measures = measure_rows(rows, request.family, labels, controls)

        strata, start = [], len(kept.indices)
        for code, each in candidates.items():
            offsets = np.append(kept_offsets[code], start + np.arange(len(each.indices)))
            count = min(counts[code], len(each.indices))
            stratum_kept = kept.select_rows(kept_offsets[code])
            if fraction := unspread_fractions.get(code):
                stratum_kept = calibrate_weights(stratum_kept, each.expansions.sum(), fraction)
            strata.append(_Stratum(code, offsets, stratum_kept, count))
            start += len(each.indices)
        drawn, codes = self._draw_rows(rows, measures, strata)
        indices = np.append(indices[drawn.indices], excluded_kept_rows)
        weights = np.pad(drawn.weights, (0, len(excluded_kept_rows)))
        zero_weight_rows = self._find_zero_weight_rows(indices)
        indices = np.append(indices, zero_weight_rows)
        weights = np.append(weights, np.ones(len(zero_weight_rows)))
        padding, ones = (0, len(indices) - len(drawn.indices)), np.ones(len(indices))
        design = {UNSPREAD: np.pad(drawn.unspread, padding)}
        if self.has_strata:
            design[STRATUM] = np.pad(codes, padding, "edge")
        if controls is not None:
            design[CONTROL] = np.pad(controls[drawn.indices], padding)
            design[CONTROL_COLUMNS] = hash_columns(source.covariate_names) * ones
        if self.excluded.size:
            design[EXCLUDED] = len(self.excluded) * ones
            generator = np.random.default_rng(self._derive_seed("excluded"))
            subset = generator.choice(self.excluded, min(len(self.excluded), len(indices)), False)
            design[EXCLUDED_ROW] = np.resize(subset, len(indices)) * ones
        return Selection(indices, weights, design=design)

    def _get_strata(self, rows: IndexArray) -> IndexArray:
        """Return the stratum code of each of the ascending kept `rows`."""
        return self._survey.strata[is_member(self._unavailable, rows)]

    def _check_same_strata(self, kept: WeightedRows, earlier_strata: FloatArray) -> None:
        is_random = kept.weights > 1  # the others represent no other row, in any stratum
        if not is_random.any():
            return
        message = "by must give the strata with which keep was sampled"
        if not self.has_strata:
            raise ArgumentError(f"{message}, got no by")
        old_codes, new_codes = earlier_strata[is_random], self._get_strata(kept.indices)[is_random]
        pair_count = len(set(zip(old_codes, new_codes, strict=True)))
        if not pair_count == len(set(old_codes)) == len(set(new_codes)):
            raise ArgumentError(f"{message}, but it groups the rows of keep differently")

    def _compute_unspread_fractions(
        self, kept: WeightedRows, is_eligible: BoolArray, earlier_strata: FloatArray | None
    ) -> dict[int | None, float]:
        """Return the argument of `calibrate_weights` for each stratum, or 0 if it needs no call."""
        if self.has_strata and earlier_strata is None:
            return dict.fromkeys(self._survey.usable_counts, 1)
        is_random = kept.weights > 1
        is_removed = ~is_eligible[is_random]
        if not is_removed.any():
            return {}
        if not self.has_strata:
            return {None: float(is_removed.mean())}
        codes = self._get_strata(kept.indices)[is_random]
        return {int(code): float(is_removed[codes == code].mean()) for code in np.unique(codes)}

    def _find_zero_weight_rows(self, drawn_rows: IndexArray) -> IndexArray:
        """Return the rows that complete k, if `drawn_rows` has every row of positive weight."""
        count = min(self.request.k, self.source.count_usable_rows()) - len(drawn_rows)
        if count <= 0 or not self.source.has_prior_weights:
            return EMPTY_INDICES
        scan = _core.UniformSampleScan(count, 0, merge_indices(drawn_rows, self.excluded))
        self.source.run_pass(scan)
        return scan.get_rows(include_zero_weights=True)

    def _derive_seed(self, purpose: str) -> int:
        # With the kept count in it, rounds that repeat a seed are still independent.
        return self.request.derive_seed(f"{purpose} {len(self.request.keep)}")

    def _allocate_rows(
        self, kept: WeightedRows, k: int
    ) -> tuple[dict[int | None, IndexArray], dict[int | None, int]]:
        """Return, for each stratum, the offsets of its kept rows and its number of new rows."""
        request, usable_counts = self.request, self._survey.usable_counts
        if not self.has_strata:
            count = min(request.remaining_count, usable_counts[None])
            if not count and not kept.indices.size:
                raise ArgumentError(
                    f"k = {request.k:,} is too small: every row of keep is in exclude"
                )
            return {None: np.arange(len(kept.indices))}, {None: count}
        kept_strata, codes = self._get_strata(kept.indices), sorted(self._survey.available_counts)
        offsets = {code: np.flatnonzero(kept_strata == code) for code in usable_counts}
        if request.quotas is not None:
            return offsets, {code: request.quotas.get(code, 0) for code in codes}
        lower = np.array([len(each) for each in offsets.values()])
        upper = lower + np.array([self._survey.available_counts[code] for code in codes])
        sizes = allocate_equally(min(k, int(upper.sum())), lower, upper)
        is_represented = np.array([np.any(kept.weights[each] > 1) for each in offsets.values()])
        if not np.all(is_represented | (sizes > lower) | (sizes == upper)):
            raise ArgumentError(
                f"k = {request.k:,} is too small: weights need a drawn row in each of the "
                f"{len(codes):,} strata"
            )
        return offsets, dict(zip(usable_counts, (sizes - lower).tolist(), strict=True))

    def _compute_candidate_counts(self, counts: dict[int | None, int]) -> dict[int | None, int]:
        total = min(_MAX_CANDIDATE_COUNT, _MAX_CANDIDATE_CELLS // (self.source.covariate_count + 2))
        ratio = max(_MIN_CANDIDATES_PER_ROW, total / max(sum(counts.values()), len(counts)))
        return {
            code: min(int(ratio * max(count, 1)), self._survey.usable_counts[code])
            for code, count in counts.items()
        }

    def _make_candidate_scan(self, score: _core.Score, count: int, seed: int) -> _core.RankingScan:
        # The priority of the first row outside the sample is the threshold. The offset keeps
        # every size positive.
        sampling = _core.PrioritySampling(count + 1, seed, use_square_root=True, offset=1e-12)
        return _core.RankingScan(score, self._unavailable, sampling=sampling)

    def _get_candidates(self, scan: _core.RankingScan, count: int, seed: int) -> _Candidates:
        indices, priorities = scan.get_sampled_rows()
        if not np.isfinite(priorities).all():
            self.source.get_moments()  # raises if it can name a column whose values are too large
            raise DataError("the leverages overflow on these data")
        threshold = priorities[count] if len(indices) > count else 0
        order = np.argsort(indices[:count])
        sizes = priorities[order] * _core.generate_uniforms(seed, indices[order])
        return _Candidates(indices[order], np.maximum(threshold / sizes, 1))

    def _draw_rows(
        self, rows: RowSample, measures: RowMeasures, strata: list[_Stratum]
    ) -> tuple[WeightedRows, FloatArray]:
        """Return the rows of all rounds, as offsets into `rows`, and their stratum codes."""
        assert rows.sampling_weights is not None
        new_count = sum(stratum.new_count for stratum in strata)
        k, rank = sum(len(each.kept.indices) for each in strata) + new_count, measures.rank
        # The leverages of a factor's level sum to at least 1, so this floor gives each level rows.
        rows_per_level = np.clip(_MIN_ROWS_PER_LEVEL, k / (4 * rank), k / (2 * rank))
        floors = rows_per_level * new_count / k * measures.leverages
        all_rows = StratumRows(measures.coordinates, measures.sizes, floors, rows.sampling_weights)
        for attempt in range(_MAX_DRAW_COUNT):
            parts = []
            for code, offsets, kept, count in strata:
                seed = self._derive_seed(f"spread {attempt} {code}")
                part = draw_stratum(all_rows.select_rows(offsets), kept, count, seed)
                parts.append(part._replace(indices=offsets[part.indices]))
            drawn = WeightedRows(*map(np.concatenate, zip(*parts, strict=True)))
            if factor_information(rows.select_rows(drawn.indices), True).rank >= min(rank, k):
                break
        codes = [float(stratum.code or 0) for stratum in strata]
        return drawn, np.repeat(codes, [len(part.indices) for part in parts])


class _Stratum(NamedTuple):
    code: int | None
    offsets: IndexArray  # of its kept rows and then its candidates
    kept: WeightedRows
    new_count: int


def _make_candidate_score(pilot: RowSample) -> _core.Score:
    """Return a multiple of the leverage, as far as the pilot determines it.

    The ridge gives a large score to a direction that the pilot missed, such as a rare level.
    """
    moments = pilot.get_moments()
    center, is_varying = moments.mean[:-1], (moments.maximum > moments.minimum)[:-1]
    products = compute_mean_products(pilot, center)
    scales = np.sqrt(np.where(np.append(True, is_varying), np.diag(products), 1))
    correlations = products / np.outer(scales, scales) + np.eye(len(scales)) / pilot.row_count
    factor = _core.factor_gram(correlations, True, np.inf, 1)
    assert factor is not None
    matrix = factor.inverse_factor / scales * np.sqrt(pilot.row_count / moments.weight_sum)
    row_factor = (
        _core.RowFactor.information_weight if pilot.has_prior_weights else _core.RowFactor.one
    )
    return _core.Score(make_constant_model(center), row_factor, matrix=matrix)
