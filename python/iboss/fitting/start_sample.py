"""A deterministic sample of a large source, whose fit starts the fit of all rows."""

import numpy as np

from iboss import _core
from iboss.base.errors import DataError
from iboss.base.types import EMPTY_INDICES
from iboss.sources import DataSource, RowSample

_SEED = 0x7374617274
_MIN_SOURCE_ROW_COUNT = 16_384
_MAX_CELL_COUNT = 1 << 20
_ROWS_PER_TERM = 40


def draw_start_sample(source: DataSource) -> RowSample | None:
    """Return usable rows from all over `source`, or None if it is too small to gain from them.

    A stream takes one pass, which gives its moments too.
    """
    if source.options.is_sparse:  # a sample with enough rows of each level saves little
        return None
    term_count = source.covariate_count + 1
    max_size = max(_MAX_CELL_COUNT // (term_count + 8), _ROWS_PER_TERM * term_count)
    if not source.is_in_memory:
        scan = _core.UniformSampleScan(max_size, _SEED, EMPTY_INDICES)
        source.run_pass(scan)
        if not source.is_in_memory:  # a small file stays in memory after its first pass
            has_enough_rows = source.count_usable_rows() >= _MIN_SOURCE_ROW_COUNT
            return source.fetch_rows(scan.get_rows()) if has_enough_rows else None
    row_count = source.count_rows()
    size = min(max(row_count // 128, _ROWS_PER_TERM * term_count, 1024), max_size, row_count // 8)
    if row_count < _MIN_SOURCE_ROW_COUNT or size < 10 * term_count:
        return None
    # One row from each of equal intervals, at a random offset to avoid any periodicity.
    intervals = np.arange(size)
    offsets = (_core.generate_uniforms(_SEED, intervals) * (row_count // size)).astype(np.int64)
    try:
        sample = source.fetch_rows(source.first_row + intervals * row_count // size + offsets)
        return sample if sample.count_usable_rows() == size else sample.drop_invalid_rows()
    except DataError:  # a pass over the source reports the first invalid cell
        return None
