"""`split`."""

import math
import numbers

import numpy as np

from iboss import _core
from iboss.api.distribution import prepare_distribution_data
from iboss.api.selection import run_method
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError, MissingValueWarning, emit_warning
from iboss.base.types import (
    EMPTY_INDICES,
    ColumnInput,
    ColumnKeys,
    IndexArray,
    MissingPolicyName,
    Seed,
    TableInput,
)
from iboss.base.validation import check_integer, check_range, resolve_seed
from iboss.methods.distribution import find_usable_rows
from iboss.methods.energy import Energy
from iboss.methods.method import SelectionRequest
from iboss.schema.column_spec import ColumnSpec


def split(
    data: TableInput,
    test_size: float = 0.2,
    y: ColumnInput | None = None,
    by: ColumnInput | None = None,
    seed: Seed = None,
    *,
    columns: ColumnKeys | None = None,
    min_frequency: float | None = None,
    missing: MissingPolicyName = "drop",
    threads: int | None = None,
    progress: bool | None = None,
) -> tuple[IndexArray, IndexArray]:
    """Split the rows into a training set and a test set that both have the data's distribution.

    The test rows are those of `iboss.methods.Energy`. As with a random split, the rows must be
    independent: repeated measurements of one unit fall on both sides.

    Parameters
    ----------
    data : array, data frame, file or Dask collection
        The table. A file is a path, a glob pattern, a list of paths or `Files`.
    test_size : float or int
        The fraction of the rows in the test set, rounded up to whole rows, or their number.
    y : array or column, optional
        One more column to balance, of numbers or labels.
    by : column, list of columns, or array, optional
        Strata, each of which is split in the same proportion.
    seed : int or numpy.random.Generator, optional
        Makes the split reproducible. Without one, each call gives another split.
    columns : sequence of str or int, optional
        The columns to balance, by name or position. The default is all but ids and dates.
    min_frequency : int or float, optional
        Levels of a factor with fewer rows than this count, or this fraction of all rows, are pooled
        into one level named ``infrequent``.
    missing : {"drop", "raise"}
        Whether a row with a missing value is left out of the balancing, or is an error. Such rows
        are split at random, with a warning.
    threads : int, optional
        The default follows ``OMP_NUM_THREADS``, threadpoolctl and the container's CPU quota.
    progress : bool, optional
        Whether a long pass shows a bar on standard error. By default it does on a terminal.

    Returns
    -------
    train_indices, test_indices : arrays of int
        Ascending row indices. Every row is in exactly one of them.

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.linear("normal", n=1000, p=3, seed=0)
    >>> train, test = iboss.split(X, test_size=0.2, y=y, seed=1)
    >>> len(train), len(test)
    (800, 200)
    """
    if isinstance(test_size, numbers.Integral):
        test_size = check_integer("test_size", test_size)
    else:
        test_size = check_range("test_size", test_size, 0, 1, inclusive=False)
    seed = resolve_seed(seed, is_required=True)
    column_spec = ColumnSpec(y, columns, strata=by, missing=missing, min_frequency=min_frequency)
    prepared = prepare_distribution_data(data, column_spec, ExecutionContext(threads, progress))
    source = prepared.open_source(has_response=True, for_selection=True, collect_moments=True)
    usable_count, row_count = source.count_usable_rows(), source.count_rows()
    test_count = _count_test_rows(test_size, row_count)
    k = round(test_count * usable_count / row_count)
    request = SelectionRequest(source, k, seed=seed, allocation="proportional")
    is_test = np.zeros(row_count, bool)
    is_test[run_method(Energy(), request, prepared.schema).indices if k else EMPTY_INDICES] = True
    if usable_count < row_count:
        incomplete_rows = np.delete(np.arange(row_count), find_usable_rows(source))
        uniforms = _core.generate_uniforms(request.derive_seed("incomplete"), incomplete_rows)
        is_test[incomplete_rows[np.argsort(uniforms)[: test_count - k]]] = True
        emit_warning(
            f"{len(incomplete_rows):,} of {row_count:,} rows have a missing value and were split "
            'at random; missing="raise" names the first',
            MissingValueWarning,
        )
    return np.flatnonzero(~is_test), np.flatnonzero(is_test)


def _count_test_rows(test_size: float, row_count: int) -> int:
    """Round a fraction up, as scikit-learn's ``train_test_split`` does."""
    count = test_size if isinstance(test_size, int) else math.ceil(test_size * row_count)
    if count >= row_count:
        raise ArgumentError(
            f"test_size must leave at least one of the {row_count:,} rows for training, "
            f"got {test_size!r}"
        )
    return count
