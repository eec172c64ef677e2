"""IBOSS on a small, complete matrix, for which a schema and a source cost more than the pass."""

from iboss import _core
from iboss.base.types import EMPTY_INDICES, MissingPolicyName, Seed
from iboss.base.validation import check_bool, resolve_seed
from iboss.methods.extremes import MAX_TOTAL_DEPTH, split_quota
from iboss.methods.iboss import IBOSS
from iboss.methods.method import get_tie_seed
from iboss.results import Subdata
from iboss.schema.column_spec import get_plain_matrix
from iboss.sources.chunked import MIN_ROWS_FOR_PREVIEW
from iboss.sources.source import resolve_missing_policy
from iboss.tables import TableReader
from iboss.tables.fingerprint import record_array_fingerprint

_MAX_CELL_COUNT = 1 << 18
_SKIP_INVALID = _core.MissingPolicy.skip_invalid


def select_from_small_matrix(
    reader: TableReader,
    k: int,
    method: IBOSS,
    intercept: bool,
    missing: MissingPolicyName,
    seed: Seed,
    thread_count: int,
) -> Subdata | None:
    """Return what `select` does for a linear model of all columns, or None for any other data."""
    row_count, column_count = reader.row_count or 0, len(reader.column_names)
    if not (
        k < row_count < MIN_ROWS_FOR_PREVIEW and 0 < row_count * column_count <= _MAX_CELL_COUNT
    ):
        return None
    resolve_missing_policy(missing)
    check_bool("intercept", intercept)
    # A generator must not advance, since the caller may have to draw the seed.
    if not (seed is None or type(seed) is int) or (matrix := get_plain_matrix(reader)) is None:
        return None
    seed = resolve_seed(seed, is_required=False)
    search = _core.TailSearch(
        column_count,
        split_quota(k),
        get_tie_seed(seed),
        method.ties == "first",
        True,
        True,
        MAX_TOTAL_DEPTH,
        EMPTY_INDICES,
        None,
    )
    table = _core.TableView([matrix], {}, None, _SKIP_INVALID, 0, ())
    rows, usable_count = search.search_table(table, thread_count)
    if usable_count < row_count:
        return None
    rows.sort()
    fingerprint = record_array_fingerprint(reader, rows)
    return Subdata(rows, None, method.name, seed, row_count, 0, None, (), rows, {}, fingerprint)
