"""The data of a comparison, and the selections, fits and scans that run on them."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple, NotRequired, TypedDict, cast

import numpy as np

from iboss.api.efficiency import BOUND_TOLERANCE
from iboss.api.fit import fit, fit_full
from iboss.api.prepare import PreparedData
from iboss.api.select import select
from iboss.base.errors import ArgumentError, DataError
from iboss.base.resources import get_memory_limit
from iboss.base.types import (
    ColumnInput,
    ColumnKeys,
    FloatArray,
    IndexArray,
    MissingPolicyName,
    TableInput,
)
from iboss.families import Family
from iboss.fitting.objective import compute_losses
from iboss.fitting.problem import make_centered_model
from iboss.fitting.whitening import get_center
from iboss.methods.design_search import DesignSearch
from iboss.methods.method import Method, SelectionRequest
from iboss.results import Fit
from iboss.schema.column_spec import NUMERIC_ROLES
from iboss.sources import DataSource, RowSample
from iboss.sources.source import warn_dropped_rows
from iboss.tables import Label

# Three float64 copies: the loaded table, and two bootstrap samples while one replaces the other.
_BYTES_PER_LOADED_CELL = 24


class Case(NamedTuple):
    """One method at one k."""

    label: str
    method: Method
    k: int


class RoleArguments(TypedDict, total=False):
    """The arguments that name columns other than the covariates and the response, and its event."""

    weights: ColumnInput | None
    freq_weights: ColumnInput | None
    offset: ColumnInput | None
    exposure: ColumnInput | None
    event: Label | None


class DataArguments(RoleArguments):
    """The arguments of an entry point that identify the data."""

    data: TableInput
    y: ColumnInput | None
    columns: NotRequired[ColumnKeys | None]
    formula: NotRequired[str | None]
    missing: NotRequired[MissingPolicyName]
    min_frequency: NotRequired[float | None]


class _SharedOptions(TypedDict):
    family: Family
    intercept: bool
    threads: int | None
    progress: bool


class Experiment:
    """The data, loaded into memory if they fit, and the error messages of each case."""

    def __init__(
        self, prepared: PreparedData, family: Family, threads: int | None, arguments: DataArguments
    ) -> None:
        schema = prepared.schema
        self.has_response = schema.response is not None
        source = prepared.open_source(has_response=True, collect_moments=True)
        source.get_moments()
        warn_dropped_rows(source.count_rows() - source.count_usable_rows(), source)
        self._options: _SharedOptions = {
            "family": family,
            "intercept": schema.intercept,
            "threads": threads,
            "progress": False,
        }
        required_bytes = _BYTES_PER_LOADED_CELL * source.count_rows() * source.covariate_count
        self.is_in_memory = (
            not schema.selection_covariates and required_bytes < get_memory_limit() / 2
        )
        self.source: DataSource = source
        if self.is_in_memory:
            sample = source.fetch_rows(np.arange(source.count_rows()))
            self.source = sample = sample.drop_invalid_rows()
            arguments = self._make_arguments(sample)
        self._arguments = arguments
        self.errors: dict[Case, list[str]] = defaultdict(list)

    def draw_bootstrap_sample(self, rng: np.random.Generator) -> DataArguments:
        """Resample the rows with replacement. Streamed data are returned unchanged."""
        if not self.is_in_memory:
            return self._arguments
        row_count = self.source.count_rows()
        sample = self.source.fetch_rows(np.sort(rng.integers(row_count, size=row_count)))
        return self._make_arguments(sample)

    def _make_arguments(self, sample: RowSample) -> DataArguments:
        values = sample.values.roles
        roles = {name: values[role] for name, role in NUMERIC_ROLES.items() if role in values}
        y = sample.y if self.has_response else None
        return cast(DataArguments, {"data": sample.x, "y": y, **roles})

    def fit_all_rows(self) -> Fit:
        """Fit, and keep the estimate of any free parameter for efficiencies and losses."""
        full_fit = fit_full(**self._arguments, **self._options)
        self._options["family"] = full_fit._family
        return full_fit

    def try_fit(self, case: Case, arguments: DataArguments, seed: int) -> Fit | None:
        """Select and fit, or record the error and return None."""
        return self._try_entry_point(fit, case, seed, **arguments, check=False)

    def time_selection(self, case: Case, seed: int) -> tuple[IndexArray | None, float]:
        """Return the rows selected from the original data and the seconds taken, or (None, NaN).

        With a response, the time includes the fit.
        """
        start_time = time.perf_counter()
        if self.has_response:
            result = self.try_fit(case, self._arguments, seed)
            subdata = result.subdata if result else None
        else:
            subdata = self._try_entry_point(select, case, seed, **self._arguments)
        if subdata is None:
            return None, np.nan
        return subdata.indices, time.perf_counter() - start_time

    def make_certifier(self, k: int, params: FloatArray) -> Callable[[IndexArray], float]:
        """Return a function from k row indices to their certified D-efficiency.

        `params` has shape (p + 1,). The bound is computed once, for all methods at this k.
        """
        family, intercept = self._options["family"], self._options["intercept"]
        request = SelectionRequest(self.source, k, intercept=intercept, family=family)
        request = request.with_row_counter()
        if k >= request.count_candidate_rows():
            return lambda rows: 1.0
        model = make_centered_model(family, params, get_center(self.source, intercept))
        search = DesignSearch(request, model, "D")
        if not 0 < search.factor.rank <= k:
            return lambda rows: 0.0
        search.tighten_bound(BOUND_TOLERANCE)
        return search.certify_rows

    def compute_excess_losses(self, full_fit: Fit, fits: Sequence[Fit]) -> FloatArray:
        """Return loss(fit) / loss(`full_fit`) - 1 on all rows, shape (len(fits),), in one pass."""
        family, center = (
            self._options["family"],
            get_center(self.source, self._options["intercept"]),
        )
        all_params = (result._get_full_params() for result in (full_fit, *fits))
        models = [make_centered_model(family, params, center) for params in all_params]
        losses = compute_losses(self.source, models)
        with np.errstate(all="ignore"):
            return losses[1:] / float(losses[0]) - 1

    def _try_entry_point[Result](
        self, entry_point: Callable[..., Result], case: Case, seed: int, **arguments: object
    ) -> Result | None:
        try:
            return entry_point(
                k=case.k, method=case.method, seed=seed, **self._options, **arguments
            )
        except (DataError, ArgumentError) as error:
            self.errors[case].append(str(error))
            return None
