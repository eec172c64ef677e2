"""Coordinates for a design search, from a uniform sample where all rows would cost much more.

The D and A criteria do not depend on the coordinates, which only keep matrices well conditioned
and rank the first candidates. The sample is the usable rows of smallest hash, whatever the source.
"""

import contextlib
from functools import partial
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import DataError
from iboss.base.types import EMPTY_INDICES
from iboss.fitting.objective import evaluate_objective, factor_information
from iboss.fitting.whitening import InformationFactor
from iboss.methods.method import SelectionRequest
from iboss.sources import RowSample
from iboss.sources.memory import MemorySource

# With fewer covariates, the information of all rows costs little more than reading them.
_MIN_COVARIATE_COUNT = 32
_MIN_SAMPLE_SIZE = 4096
_ROWS_PER_COVARIATE = 16
_MIN_POPULATION_RATIO = 4
_MAX_TIED_FRACTION = 0.1
_TIE_CHECK_ROW_COUNT = 512


class Whitening(NamedTuple):
    """The factored information of `sample`, or of all rows if that is None."""

    factor: InformationFactor
    sample: RowSample | None = None


def _has_discrete_column(sample: RowSample) -> bool:
    """Return whether a column has many ties. The top scores then crowd into its rare values."""
    rows = sample.x[:: sample.row_count // _TIE_CHECK_ROW_COUNT]
    return bool(np.mean(rows[1:] == rows[:-1], axis=0).max() > _MAX_TIED_FRACTION)


def _fetch_without_pass(source: MemorySource, scan: _core.UniformSampleScan) -> RowSample | None:
    """Return the rows that `scan` would draw, if they can be found from the row count alone."""
    if source.has_row_subsets:
        return None
    column = np.broadcast_to(0.0, source.count_rows())
    table = _core.TableView([(column, None)], {}, None, source.options.missing, source.first_row)
    _core.run_pass([table], [scan], source.thread_count)
    sample = source.fetch_rows(np.sort(scan.get_rows()))
    is_usable = not sample.values.find_missing_cells() and (sample.total_weights > 0).all()
    return sample if is_usable else None


def estimate_whitening(request: SelectionRequest, model: _core.Model) -> Whitening:
    """Use a sample if it is small, continuous and of full rank, and otherwise all rows."""
    source, intercept, count = request.source, request.intercept, request.source.covariate_count
    size = max(_ROWS_PER_COVARIATE * count, _MIN_SAMPLE_SIZE)
    min_row_count = _MIN_POPULATION_RATIO * size
    if (
        count < _MIN_COVARIATE_COUNT
        or source.options.is_sparse
        or (source.known_row_count or min_row_count) < min_row_count
    ):
        return Whitening(factor_information(source, intercept, model))

    make_scan = partial(
        _core.UniformSampleScan, size, request.derive_seed("whitening"), EMPTY_INDICES
    )
    factor, sample, scan = None, None, make_scan()
    if not isinstance(source, MemorySource):  # a second pass would cost more than the arithmetic
        objective = evaluate_objective(
            source, model, intercept, extra_scans=[scan], is_reduced=True
        )
        factor = objective.factor
    elif (sample := _fetch_without_pass(source, make_scan())) is None:
        source.run_pass(scan)
    if scan.row_count >= size and source.count_rows() >= min_row_count:
        sample = source.fetch_rows(np.sort(scan.get_rows()))
    if sample is not None and not _has_discrete_column(sample):
        with contextlib.suppress(DataError):  # a pass reports the first error of all rows
            estimate = factor_information(sample, intercept, model)
            if estimate.rank == count + intercept and not estimate.used_qr:
                return Whitening(estimate, sample)
    return Whitening(factor or factor_information(source, intercept, model))
