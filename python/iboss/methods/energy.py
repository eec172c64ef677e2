"""Selection by energy distance: greedy steps and exchanges on a random sample."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from iboss import _core
from iboss.base.types import FloatArray, IndexArray
from iboss.base.validation import check_integer
from iboss.methods.distribution import (
    BYTES_PER_FETCHED_ROW,
    DistributionMethod,
    compute_scales,
    get_varying_columns,
)
from iboss.methods.method import Selection, SelectionRequest
from iboss.sources.source import make_constant_model

# A sample of m rows adds k / m of a uniform sample's distance. Its size is the larger ratio times k
# while that gives at most _SAMPLE_CELL_COUNT values, and at least the smaller ratio times k.
_MAX_SAMPLE_RATIO, _MIN_SAMPLE_RATIO, _SAMPLE_CELL_COUNT = 128, 8, 1 << 24
_MIN_SAMPLE_SIZE = 1 << 15
# The time is proportional to k times the rows selected together, so a large k gets small blocks.
_MAX_BLOCK_SIZE, _MIN_BLOCK_SIZE, _BLOCK_WORK = 2500, 100, 25_000_000
_CELL_RATIO = 6  # cells that summarize the sample, for each selected row
# The fetched float64 value, the copy in a stream's cache, and the float32 point.
_BYTES_PER_CELL = 20


@dataclass(frozen=True)
class Energy(DistributionMethod):
    """Unweighted rows whose distribution is near the data's, in energy distance.

    It samples in one pass, and its memory does not grow with the rows. A given y counts as one
    more column. With ``weights=`` or ``freq_weights=``, the rows match the weighted distribution.
    Without a seed, the rows are those of seed 0.

    Parameters
    ----------
    pool_ratio : int
        The number of candidates for each selected row. The time is about proportional to it.
    passes : int
        How many times each selected row is offered for exchange.

    Examples
    --------
    >>> import iboss
    >>> X = iboss.datasets.covariates("lognormal", n=20_000, p=3, seed=0)
    >>> rows = iboss.select(X, k=200, method="energy")
    >>> sample = iboss.select(X, k=200, method="uniform", seed=0)
    >>> iboss.energy_distance(X, rows) < iboss.energy_distance(X, sample) / 4
    True
    """

    fetches_rows: ClassVar[bool] = True

    pool_ratio: int = 12
    passes: int = 3

    def __post_init__(self) -> None:
        object.__setattr__(self, "pool_ratio", check_integer("pool_ratio", self.pool_ratio))
        object.__setattr__(self, "passes", check_integer("passes", self.passes, minimum=0))

    @property
    def name(self) -> str:
        return "energy"

    def _select_rows(self, request: SelectionRequest) -> Selection:
        source, k, kept_count = request.source, request.k, len(request.keep)
        size = min(_MAX_SAMPLE_RATIO * k, _SAMPLE_CELL_COUNT // source.covariate_count)
        size = max(size, _MIN_SAMPLE_RATIO * k, _MIN_SAMPLE_SIZE // source.covariate_count)
        size = source.limit_to_row_count(size)
        row_size = BYTES_PER_FETCHED_ROW + _BYTES_PER_CELL * source.covariate_count
        source.check_scan_memory(row_size * size, f"energy selection of k = {k:,} rows")
        drawn_rows, threshold = _draw_sample(request, size)
        indices = np.concatenate([request.keep, drawn_rows])
        scales = _round_scales(compute_scales(source.get_moments()))
        if len(indices) <= k or kept_count == k or not scales.any():
            return Selection(indices[:k])

        sample = source.fetch_rows(indices)
        weights = sample.total_weights
        np.maximum(weights[kept_count:], threshold, out=weights[kept_count:])
        offsets = _core.select_energy_points(
            get_varying_columns(sample, scales),
            scales[scales > 0],
            weights,
            kept_count,
            k,
            max_block_size=min(max(_BLOCK_WORK // k, _MIN_BLOCK_SIZE), _MAX_BLOCK_SIZE),
            pool_ratio=min(self.pool_ratio, len(indices)),
            cell_ratio=_CELL_RATIO,
            exchange_pass_count=min(self.passes, np.iinfo(np.int32).max),
            thread_count=source.thread_count,
        )
        return Selection(indices[offsets])


def _draw_sample(request: SelectionRequest, size: int) -> tuple[IndexArray, float]:
    """Return at most `size` rows that are not kept, in random order, and a threshold.

    A drawn row stands for its own weight or the threshold, whichever is greater.
    """
    source, seed = request.source, request.derive_seed("energy")
    if not source.has_prior_weights:
        uniform_scan = _core.UniformSampleScan(size, seed, request.keep)
        request.run_pass(uniform_scan)
        rows = uniform_scan.get_rows()
        return rows, (source.count_usable_rows() - len(request.keep)) / len(rows)
    model = make_constant_model(np.zeros(source.covariate_count))
    row_weight = _core.Score(model, _core.RowFactor.information_weight)
    scan = _core.RankingScan(
        row_weight, request.keep, sampling=_core.PrioritySampling(size + 1, seed)
    )
    request.run_pass(scan)
    rows, priorities = scan.get_sampled_rows()
    return rows[:size][priorities[:size] > 0], float(priorities[size:].sum())


def _round_scales(scales: FloatArray) -> FloatArray:
    """Round to about 4 digits. The last digits of a variance depend on threads and batches."""
    exponents = np.round(4096 * np.log2(np.where(scales > 0, scales, 1))) / 4096
    return np.where(scales > 0, np.exp2(exponents), 0)
