"""`compare`: validates the arguments, runs the cases and builds the result."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np

from iboss.api.prepare import check_no_sampling_weights, prepare_data
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError, IbossWarning
from iboss.base.progress import open_progress_bar
from iboss.base.types import ColumnInput, ColumnKey, ColumnKeys, MissingPolicyName, Seed, TableInput
from iboss.base.validation import check_integer, resolve_seed
from iboss.comparison.experiment import Case, Experiment, RoleArguments
from iboss.comparison.metrics import measure_cases
from iboss.comparison.result import Comparison, Outcome
from iboss.families import FamilyInput, resolve_family
from iboss.methods.method import Method
from iboss.methods.registry import resolve_method
from iboss.schema.column_spec import ColumnSpec
from iboss.tables import Label, open_table

_METHODS_WITHOUT_RESPONSE = (
    "uniform",
    "iboss",
    "oss",
    "valg1",
    "top-leverage",
    "optimal",
    "spread",
    "energy",
)
_LINEAR_METHODS = ("uniform", "iboss", "optimal", "leverage", "hybrid", "spread")
_GLM_METHODS = ("uniform", "iboss", "optimal", "osmac", "hybrid", "spread")


def _to_list[Item](value: Item | Iterable[Item]) -> list[Item]:
    if np.iterable(value) and not isinstance(value, str):
        return list(value)
    return [value]


def _make_cases(
    k: int | Sequence[int], methods: str | Method | Sequence[str | Method]
) -> list[Case]:
    """Return each distinct method at each distinct k. Methods that share a name use their repr."""
    k_values = sorted({check_integer("k", value) for value in _to_list(k)})
    method_values: list[str | Method] = _to_list(methods)
    instances = list(dict.fromkeys(resolve_method(value, "methods") for value in method_values))
    if not (k_values and instances):
        raise ArgumentError(
            f"k and methods must each have at least one value, got k={k!r}, methods={methods!r}"
        )
    name_counts = Counter(method.name for method in instances)
    return [
        Case(method.name if name_counts[method.name] == 1 else repr(method), method, k_value)
        for method in instances
        for k_value in k_values
    ]


def _build_comparison(
    experiment: Experiment, outcomes: Sequence[Outcome], repeat_count: int, seed: int
) -> Comparison:
    columns, notes = ["method", "k", "efficiency", "seconds"], []
    if experiment.has_response:
        columns[2:2] = ["distance", "mse", "excess", "coverage"]
        unit = "bootstrap samples" if experiment.is_in_memory else "seeds, with no bootstrap"
        notes.append(
            f"Against the fit on all {experiment.source.count_usable_rows():,} rows, "
            f"over {repeat_count} {unit}. Distance is in that fit's standard errors."
        )
    else:
        columns.insert(3, "energy")
        notes.append(
            "Efficiency is D-efficiency, which ranks methods only if the model is known to be "
            'true. If it is not, use "spread" (iboss.sample), whose weights keep the fit valid; '
            "with y, compare measures the accuracy of each."
        )
    first_errors = {case.label: errors[0] for case, errors in experiment.errors.items() if errors}
    if first_errors:
        columns.append("failures")
        notes += [f"A failure of {label}: {error}." for label, error in first_errors.items()]
    return Comparison(tuple(outcomes), tuple(columns), seed, tuple(notes))


def compare(
    data: TableInput,
    y: ColumnInput | None = None,
    *,
    k: int | Sequence[int],
    methods: str | Method | Sequence[str | Method] | None = None,
    family: FamilyInput = "gaussian",
    repeats: int = 20,
    weights: ColumnInput | None = None,
    freq_weights: ColumnInput | None = None,
    offset: ColumnInput | None = None,
    exposure: ColumnInput | None = None,
    event: Label | None = None,
    columns: ColumnKeys | None = None,
    formula: str | None = None,
    min_frequency: float | None = None,
    intercept: bool = True,
    missing: MissingPolicyName = "drop",
    seed: Seed = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Comparison:
    """Compare selection methods on your own data, at one or several values of k.

    Each method selects and fits on bootstrap samples of the rows, and is compared with the fit on
    all rows. Data that do not fit in memory are not resampled, and only the seeds vary.

    Parameters
    ----------
    data : array, data frame, file or Dask collection
        The table. A file is a path, a glob pattern, a list of paths or `Files`.
    y : array or column, optional
        The response, or the name or index of its column. Without a response, only efficiency,
        energy distance and time are compared.
    k : int or sequence of int
        The numbers of rows to select.
    methods : str or Method, or a sequence of them, optional
        Names from `iboss.methods.METHODS`, or instances. The default is uniform sampling and the
        main methods for the family.
    family : str or Family
        Linear, logistic or log-linear regression. The last two require a response.
    repeats : int
        The number of bootstrap samples.
    weights, freq_weights, offset, exposure : array or column, optional
        As in `fit`. A bootstrap sample keeps each row's values of them.
    event : str or number, optional
        The value of a binary response that counts as 1. The default is the greater.
    columns : sequence of str or int, optional
        The covariates, by name or index. The default is every column except the response,
        identifiers and dates.
    formula : str, optional
        The model, such as ``"fare ~ km * C(zone)"``. If `columns` is also given, rows are selected
        on those columns and the formula is fitted.
    min_frequency : int or float, optional
        Levels of a factor with fewer rows than this count, or this fraction of all rows, are pooled
        into one level named ``infrequent``.
    intercept : bool
        Whether the model has an intercept.
    missing : {"drop", "raise"}
        Whether a row with a missing value is dropped with a warning, or raises `DataError`.
    seed : int or numpy.random.Generator, optional
        Seeds the bootstrap and the random methods. The result records the seed that was used.
    threads : int, optional
        The number of threads. The default is all that the process may use.
    progress : bool, optional
        Whether a long comparison shows a progress bar. By default it does so on a terminal.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> import iboss
    >>> X, y = iboss.datasets.linear("t2", n=20_000, p=3, seed=0)
    >>> uniform, optimal = iboss.compare(X, y, k=200, methods=["uniform", "optimal"], seed=0)
    >>> optimal.distance < uniform.distance / 3
    True
    """
    repeats, seed = check_integer("repeats", repeats), resolve_seed(seed, is_required=True) or 0
    family, context = resolve_family(family), ExecutionContext(threads, progress)
    # Every case uses the same reader and columns, so a file's format is detected only once.
    data = cast(TableInput, reader := open_table(data, context.thread_count))
    columns = None if columns is None else cast(list[ColumnKey], _to_list(cast(object, columns)))
    roles = RoleArguments(
        weights=weights, freq_weights=freq_weights, offset=offset, exposure=exposure, event=event
    )
    column_spec = ColumnSpec(
        y, columns, formula, None, intercept, missing, min_frequency=min_frequency, **roles
    )
    check_no_sampling_weights(reader, column_spec)
    prepared = prepare_data(data, column_spec, family, context)
    has_response = prepared.schema.response is not None
    if not has_response and not family.has_constant_information:
        raise ArgumentError(
            f"family {family.name!r} needs y, since its efficiency depends on the fit"
        )
    if methods is None:
        methods = _LINEAR_METHODS if family.has_constant_information else _GLM_METHODS
        if not has_response:
            methods = _METHODS_WITHOUT_RESPONSE
    cases = _make_cases(k, methods)
    experiment = Experiment(
        prepared,
        family,
        threads,
        {
            "data": data,
            "y": y,
            "columns": columns,
            "formula": formula,
            "missing": missing,
            "min_frequency": min_frequency,
            **roles,
        },
    )
    with warnings.catch_warnings(), open_progress_bar("Comparing", progress) as report_progress:
        warnings.simplefilter("ignore", IbossWarning)
        outcomes = measure_cases(experiment, cases, repeats, seed, report_progress)
    return _build_comparison(experiment, outcomes, repeats, seed)
