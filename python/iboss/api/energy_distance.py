"""`energy_distance`."""

from iboss.api.distribution import prepare_distribution_data
from iboss.api.prepare import check_rows_usable
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError
from iboss.base.types import ColumnInput, ColumnKeys, MissingPolicyName, RowsInput, Seed, TableInput
from iboss.base.validation import check_bool, check_row_indices, resolve_seed
from iboss.schema.column_spec import ColumnSpec
from iboss.sources.source import warn_dropped_rows
lazy from iboss.methods.distance import make_distance_meter


def energy_distance(
    data: TableInput,
    rows: RowsInput,
    *,
    y: ColumnInput | None = None,
    weights: ColumnInput | None = None,
    freq_weights: ColumnInput | None = None,
    columns: ColumnKeys | None = None,
    formula: str | None = None,
    min_frequency: float | None = None,
    missing: MissingPolicyName = "drop",
    exact: bool | None = None,
    seed: Seed = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> float:
    """Measure how far the distribution of some rows is from that of all rows.

    The distance is ``2 mean|s - x| - mean|s - s'| - mean|x - x'|`` over all pairs, for s among
    `rows` and x among all rows. Constant columns are dropped, and the others are standardized.

    Parameters
    ----------
    data : array, data frame, file or Dask collection
        The table. A file is a path, a glob pattern, a list of paths or `Files`.
    rows : array of int or bool, or Subdata
        The rows to measure. They count equally, even if a `Subdata` has weights.
    y : array or column, optional
        One more column.
    weights, freq_weights : array or column, optional
        The weights of the rows of `data`, whose weighted distribution is then the target.
    columns : sequence of str or int, optional
        The columns, by name or position. The default is all but ids and dates. Text becomes
        indicator columns.
    formula : str, optional
        A formula whose terms and response are the columns.
    min_frequency : int or float, optional
        Levels of a factor with fewer rows than this count, or this fraction of all rows, are pooled
        into one level named ``infrequent``.
    missing : {"drop", "raise"}
        Whether a row with a missing value is left out, with a warning, or is an error.
    exact : bool, optional
        Whether to sum over all pairs, in memory and in time proportional to n². Otherwise the
        distance is estimated in two passes, with a standard error of 1% to 3%. The default is True
        up to about 85,000 rows of 10 columns.
    seed : int or numpy.random.Generator, optional
        Seeds the estimate. The default is 0, so that estimates for different rows are comparable.
    threads : int, optional
        The default follows ``OMP_NUM_THREADS``, threadpoolctl and the container's CPU quota.
    progress : bool, optional
        Whether a long pass shows a bar on standard error. By default it does on a terminal.

    Returns
    -------
    float
        0 for the same distribution. A uniform sample of k rows has about ``mean|x - x'| / k``.

    Examples
    --------
    >>> import iboss
    >>> iboss.energy_distance([0, 0, 1, 1], [0, 2]), iboss.energy_distance([0, 0, 1, 1], [0, 1])
    (0.0, 1.0)
    """
    exact = None if exact is None else check_bool("exact", exact)
    seed = resolve_seed(seed, is_required=False) or 0
    column_spec = ColumnSpec(
        y,
        columns,
        formula,
        missing=missing,
        min_frequency=min_frequency,
        weights=weights,
        freq_weights=freq_weights,
    )
    prepared = prepare_distribution_data(data, column_spec, ExecutionContext(threads, progress))
    source = prepared.open_source(has_response=True, for_selection=True, collect_moments=True)
    indices = check_row_indices("rows", rows, source.count_rows())
    if not indices.size:
        raise ArgumentError("rows must have at least one row, got none")
    sample = source.fetch_rows(indices)
    check_rows_usable("rows", sample)
    distance = make_distance_meter(source, seed, exact).measure_sample(sample)
    warn_dropped_rows(source.count_rows() - source.count_usable_rows(), source)
    return distance
