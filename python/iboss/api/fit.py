"""`fit` and `fit_full`."""

from iboss.api.fit_result import FitInput, build_fit
from iboss.api.labeled_fit import fit_probability_sample, needs_design_fit
from iboss.api.labels import align_labels, is_sheet_data
from iboss.api.prepare import prepare_fit_data
from iboss.api.subdata_fit import fit_subdata, open_fit_input, select_sample
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError
from iboss.base.types import ColumnInput, ColumnKeys, MissingPolicyName, RowsInput, Seed, TableInput
from iboss.base.validation import check_bool, check_choice, check_integer, resolve_seed
from iboss.families import FamilyInput, resolve_family
from iboss.families.multinomial import check_class_arguments
from iboss.fitting.blocks import fit_blocks
from iboss.fitting.covariance import check_cov_type
from iboss.fitting.extra_scans import ExtraScans
from iboss.fitting.full_fit import solve_all_rows
from iboss.fitting.quantile_covariance import check_smooth_options
from iboss.fitting.quantile_fit import fit_quantile
from iboss.fitting.refinement import refine_estimate
from iboss.methods.allocation import ALLOCATIONS
from iboss.methods.method import Method
from iboss.methods.registry import resolve_method
from iboss.results import Fit, Subdata
from iboss.schema.column_spec import ColumnSpec
from iboss.sources import RowSample
from iboss.sources.predictor import check_exposure_link
from iboss.tables import Label, open_table


def fit(
    data: TableInput,
    y: ColumnInput | None = None,
    k: int | None = None,
    *,
    method: str | Method | None = None,
    family: FamilyInput = "gaussian",
    subdata: Subdata | RowsInput | TableInput | None = None,
    predictions: ColumnInput | None = None,
    refine: bool = False,
    check: bool = True,
    by: ColumnInput | None = None,
    allocation: str = "equal",
    weights: ColumnInput | None = None,
    freq_weights: ColumnInput | None = None,
    offset: ColumnInput | None = None,
    exposure: ColumnInput | None = None,
    cov_type: str = "robust",
    groups: ColumnInput | None = None,
    event: Label | None = None,
    columns: ColumnKeys | None = None,
    formula: str | None = None,
    min_frequency: float | None = None,
    intercept: bool = True,
    missing: MissingPolicyName = "drop",
    seed: Seed = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Fit:
    """Fit a regression on all rows, or on k selected rows.

    Without `k`, `method`, `by`, `subdata` or `refine`, the result is the full-data fit to within
    0.1 standard errors, by the cheapest route. With a named `cov_type`, it is exact.

    Parameters
    ----------
    data : array, data frame, file or Dask collection
        An array of any layout and real dtype is read in place, and a 1-D array is one covariate.
        So are pandas, Polars and Arrow tables. A path, a pattern, a list of paths or `Files` is
        streamed.
    y : array or column
        The response, or the name or position of its column. A binomial response has any two
        values, of which the greater is the event. With `subdata`, y has either one value a row,
        where those outside the subdata may be missing, or one for each of its rows, in their order.
    k : int, optional
        The number of rows to select. With `method`, `by` or `refine`, the default is
        max(1000, 20 (p + 1)), and at least 10,000 to `refine`.
    method : str or Method, optional
        The selection method. With `k`, the default is ``"hybrid"``, whose intervals hold even if
        the model is wrong. Any other is used as published; see `iboss.methods`.
    family : str or Family
        ``"gaussian"``, ``"binomial"``, ``"poisson"``, ``"gamma"``, ``"probit"``,
        ``"negative_binomial"``, ``"multinomial"``, or an object of `iboss.families`, such as
        ``Tweedie(1.5)``.
    subdata : Subdata, array of int, or label sheet, optional
        Rows that are already chosen, in place of `k` and `method`. A sheet, as a path or a data
        frame, has their weights and labels. It may also be `data` itself.
    predictions : array or column, optional
        Any model's prediction of y for every row, which shortens the intervals of a weighted or
        uniform sample as far as it is accurate. Those that `sample` received are used without it.
    refine : bool
        Go on from these rows to the full-data estimate and its standard errors, in a few passes.
    check : bool
        Compare the fit with the full data, in about one pass, if y is known on all rows.
    by : column, list of columns, or array, optional
        Strata. k is divided equally among them, and what a small one cannot use goes to the others.
    allocation : {"equal", "proportional"}
        Whether the strata get equal numbers of rows, or numbers in proportion to their sizes. With
        weights, a stratum's size is its total weight.
    weights : array or column, optional
        Case weights, as scikit-learn's ``sample_weight``. With a binomial proportion as y, they are
        the numbers of trials.
    freq_weights : array or column, optional
        Each row stands for that many identical rows.
    offset : array or column, optional
        Added to the linear predictor. A formula may also have ``offset(...)`` terms.
    exposure : array or column, optional
        Positive values whose logarithm is added to the linear predictor. Not for a linear model.
    cov_type : {"robust", "nonrobust", "HC0", "HC1", "HC2", "HC3", "cluster"}
        The covariance estimator. The default allows for unequal variances, high leverage and, with
        `groups`, clusters. ``"nonrobust"`` gives the textbook standard errors.
    groups : array or column, or a pair of them, optional
        Clusters, for one-way or two-way clustered standard errors.
    event : str or number, optional
        The value of a binary response that counts as 1. The default is the greater.
    columns : sequence of str or int, optional
        The covariates, by name or position. The default is every column but the response, ids and
        dates. Text becomes indicator columns.
    formula : str, optional
        The model, such as ``"fare ~ km * C(zone)"``. With `columns` as well, rows are chosen on
        those columns, and the formula is what is fitted.
    min_frequency : int or float, optional
        Levels of a factor with fewer rows than this count, or this fraction of all rows, are pooled
        into one level named ``infrequent``.
    intercept : bool
        Whether the model has an intercept.
    missing : {"drop", "raise"}
        Whether a row with a NaN, null or masked value is left out, with a warning, or is an error.
    seed : int or numpy.random.Generator, optional
        Without one, a random method draws a seed and records it in the result.
    threads : int, optional
        The default follows ``OMP_NUM_THREADS``, threadpoolctl and the container's CPU quota.
    progress : bool, optional
        Whether a long pass shows a bar on standard error. By default it does on a terminal.

    Returns
    -------
    Fit

    Warns
    -----
    MisfitWarning
        If the check finds that the intervals cannot be trusted for the full data.

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.linear("normal", n=100_000, p=3, sigma=1, seed=0)
    >>> fit = iboss.fit(X, y, k=5000, seed=1)
    >>> fit.coef.round(1), fit.check.ok
    (array([1., 1., 1.]), True)
    """
    family, cov_type = resolve_family(family), check_cov_type(cov_type, groups is not None)
    check_smooth_options(family, cov_type)
    check_class_arguments(family, predictions=predictions)
    check_exposure_link(family, exposure)
    method = None if method is None else resolve_method(method)
    allocation = check_choice("allocation", allocation, ALLOCATIONS)
    refine, check = check_bool("refine", refine), check_bool("check", check)
    column_spec = ColumnSpec(
        y,
        columns,
        formula,
        by,
        intercept,
        missing,
        weights=weights,
        freq_weights=freq_weights,
        offset=offset,
        exposure=exposure,
        groups=groups,
        event=event,
        predictions=predictions,
        min_frequency=min_frequency,
    )
    context = ExecutionContext(threads, progress)
    reader = open_table(data, context.thread_count) if subdata is None else None
    if reader is not None and not is_sheet_data(reader, column_spec):
        selects_rows = not (k is None and method is None and by is None and not refine)
        prepared = prepare_fit_data(
            reader, column_spec, family, context, needs_whole_rows=selects_rows
        )
        if not selects_rows:
            resolve_seed(seed, is_required=False)  # validated, although no step is random
            fit_input = open_fit_input(prepared, family, collect_moments=not family.is_quadratic)
            return _fit_all_rows(
                fit_input._replace(cov_type=cov_type), is_exact=cov_type != "robust"
            )
        method = resolve_method("hybrid") if method is None else method
        fit_input = select_sample(prepared, family, k, method, seed, refine, check, allocation)
    else:
        _check_no_selection_arguments(k, method, by)
        fit_input = align_labels(reader or data, subdata, column_spec, family, context)

    fit_input = fit_input._replace(cov_type=cov_type)
    if needs_design_fit(fit_input, predictions, refine):
        return fit_probability_sample(fit_input, predictions, check)
    sample, is_fully_labeled = fit_input.sample, fit_input.unlabeled_count is None
    assert sample is not None
    if is_fully_labeled and sample.row_count == fit_input.source.count_usable_rows():
        return _fit_all_rows(fit_input)
    if not refine:
        return fit_subdata(fit_input, sample, check)
    if not is_fully_labeled:
        raise ArgumentError("refine=True needs y on all rows, but it is known on some only")
    return _fit_by_refinement(fit_input, sample) if family.is_smooth else _fit_all_rows(fit_input)


def fit_full(
    data: TableInput,
    y: ColumnInput | None = None,
    *,
    family: FamilyInput = "gaussian",
    blocks: int = 1,
    weights: ColumnInput | None = None,
    freq_weights: ColumnInput | None = None,
    offset: ColumnInput | None = None,
    exposure: ColumnInput | None = None,
    cov_type: str = "robust",
    groups: ColumnInput | None = None,
    event: Label | None = None,
    columns: ColumnKeys | None = None,
    formula: str | None = None,
    min_frequency: float | None = None,
    intercept: bool = True,
    missing: MissingPolicyName = "drop",
    threads: int | None = None,
    progress: bool | None = None,
) -> Fit:
    """Fit a regression on all rows, in memory that does not grow with them.

    Parameters
    ----------
    data : array, data frame, file or Dask collection
        An array of any layout and real dtype is read in place, and a 1-D array is one covariate.
        So are pandas, Polars and Arrow tables. A path, a pattern, a list of paths or `Files` is
        streamed.
    y : array or column
        The response, or the name or position of its column.
    family : str or Family
        ``"gaussian"``, ``"binomial"``, ``"poisson"``, ``"gamma"``, ``"probit"``,
        ``"negative_binomial"``, ``"multinomial"``, or an object of `iboss.families`, such as
        ``Tweedie(1.5)``.
    blocks : int
        With more than one, divide and conquer: average the fits of so many consecutive blocks.
    weights : array or column, optional
        Case weights, as scikit-learn's ``sample_weight``. With a binomial proportion as y, they are
        the numbers of trials.
    freq_weights : array or column, optional
        Each row stands for that many identical rows.
    offset : array or column, optional
        Added to the linear predictor. A formula may also have ``offset(...)`` terms.
    exposure : array or column, optional
        Positive values whose logarithm is added to the linear predictor. Not for a linear model.
    cov_type : {"robust", "nonrobust", "HC0", "HC1", "HC2", "HC3", "cluster"}
        The covariance estimator. The default allows for unequal variances, high leverage and, with
        `groups`, clusters. ``"nonrobust"`` gives the textbook standard errors.
    groups : array or column, or a pair of them, optional
        Clusters, for one-way or two-way clustered standard errors.
    event : str or number, optional
        The value of a binary response that counts as 1. The default is the greater.
    columns : sequence of str or int, optional
        The covariates, by name or position. The default is every column but the response, ids and
        dates. Text becomes indicator columns.
    formula : str, optional
        The model, such as ``"fare ~ km * C(zone)"``. With `columns` as well, rows are chosen on
        those columns, and the formula is what is fitted.
    min_frequency : int or float, optional
        Levels of a factor with fewer rows than this count, or this fraction of all rows, are pooled
        into one level named ``infrequent``.
    intercept : bool
        Whether the model has an intercept.
    missing : {"drop", "raise"}
        Whether a row with a NaN, null or masked value is left out, with a warning, or is an error.
    threads : int, optional
        The default follows ``OMP_NUM_THREADS``, threadpoolctl and the container's CPU quota.
    progress : bool, optional
        Whether a long pass shows a bar on standard error. By default it does on a terminal.

    Returns
    -------
    Fit

    Examples
    --------
    >>> import iboss
    >>> iboss.fit_full([0, 1, 2, 3], [1, 3, 5, 7]).params
    array([1., 2.])
    """
    family, blocks = resolve_family(family), check_integer("blocks", blocks)
    check_class_arguments(family, **{"groups with blocks": groups if blocks > 1 else None})
    cov_type = check_cov_type(cov_type, groups is not None)
    check_smooth_options(family, cov_type, blocks)
    check_exposure_link(family, exposure)
    column_spec = ColumnSpec(
        y,
        columns,
        formula,
        None,
        intercept,
        missing,
        weights=weights,
        freq_weights=freq_weights,
        offset=offset,
        exposure=exposure,
        groups=groups,
        event=event,
        min_frequency=min_frequency,
    )
    context = ExecutionContext(threads, progress)
    prepared = prepare_fit_data(data, column_spec, family, context, needs_whole_rows=False)
    fit_input = open_fit_input(prepared, family, collect_moments=not family.is_quadratic)
    fit_input = fit_input._replace(cov_type=cov_type)
    if blocks == 1:
        return _fit_all_rows(fit_input)
    if blocks > (row_count := fit_input.source.count_rows()):
        raise ArgumentError(f"blocks must be at most the {row_count:,} rows, got {blocks:,}")
    if family.has_free_parameter:
        raise ArgumentError(
            f"blocks={blocks} with family {family.name!r} needs one alpha for all blocks; "
            "pass iboss.families.NegativeBinomial(alpha)"
        )
    inference, statistics = fit_blocks(fit_input.source, fit_input.spec, blocks, cov_type)
    note = f"The average of the fits of {blocks:,} consecutive blocks."
    return build_fit(
        fit_input, inference, [note], statistics=statistics, usable_row_count=inference.row_count
    )


def _check_no_selection_arguments(
    k: int | None, method: Method | None, by: ColumnInput | None
) -> None:
    passed = [f"k={k!r}"] if k is not None else []
    passed += (
        [f"method={method.name!r}"]
        if method is not None and method is not resolve_method("hybrid")
        else []
    )
    passed += ["by"] if by is not None else []
    if passed:
        raise ArgumentError(
            "subdata, or data with a column iboss_weight or iboss_row, cannot be combined with k, "
            f"method or by; got {', '.join(passed)}"
        )


def _fit_all_rows(fit_input: FitInput, is_exact: bool = True) -> Fit:
    source, spec = fit_input.source, fit_input.spec
    if not spec.family.is_smooth:
        inference, statistics = fit_quantile(source, spec, fit_input.cov_type)
        return build_fit(fit_input, inference, statistics=statistics)
    extra_scans = ExtraScans(source, spec, fit_input.cov_type, is_exact)
    estimate = fit_input.estimate or solve_all_rows(source, spec, extra_scans)
    inference, statistics = extra_scans.summarize_fit(estimate)
    return build_fit(fit_input.with_family(estimate.family), inference, statistics=statistics)


def _fit_by_refinement(fit_input: FitInput, sample: RowSample) -> Fit:
    source, spec = fit_input.source, fit_input.spec
    extra_scans = ExtraScans(source, spec, fit_input.cov_type)
    estimate, has_converged = refine_estimate(source, spec, sample, fit_input.estimate, extra_scans)
    inference, statistics = extra_scans.summarize_fit(estimate)
    note = (
        f"Refined from {sample.row_count:,} rows to the full-data fit; "
        f"the data were read {source.pass_counter.count} times."
    )
    notes = [note] if has_converged else []
    return build_fit(
        fit_input.with_family(estimate.family),
        inference,
        notes,
        statistics=statistics,
        has_converged=has_converged,
    )
