"""The interface between data and algorithms, and its implementation for fetched rows."""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.context import ExecutionContext
from iboss.base.errors import DataError, MissingValueWarning, emit_warning, format_list
from iboss.base.resources import check_memory
from iboss.base.types import FloatArray, IndexArray
from iboss.base.validation import check_choice
from iboss.families import GAUSSIAN
from iboss.schema.missing import MissingValueReport
from iboss.sources.locator import CellLocator, describe_column
from iboss.sources.row_values import RowValues, gather_rows
from iboss.sources.sparse_rows import SparseRows

# Products of four values within these limits neither overflow nor underflow.
MAX_MAGNITUDE = 1e60
MIN_RANGE = 1e-60

WEIGHT_ROLES = (_core.Role.weight, _core.Role.frequency)
_RESPONSE = _core.Role.response
_MISSING_POLICIES = {"drop": _core.MissingPolicy.drop, "raise": _core.MissingPolicy.fail}


def resolve_missing_policy(missing: str) -> _core.MissingPolicy:
    return _MISSING_POLICIES[check_choice("missing", missing, _MISSING_POLICIES)]


class SourceOptions(NamedTuple):
    """The settings of a source. The two flags affect the number of passes, never a result."""

    context: ExecutionContext
    missing: _core.MissingPolicy
    collect_moments: bool = False  # in the first pass, so that `get_moments` needs none
    cache_candidates: bool = True  # during a pass over a stream, so that `fetch_rows` needs none
    roles: frozenset[_core.Role] = frozenset()  # that the source has; `open_source` sets them
    predictor_count: int = 1  # of a model of the response: its number of classes minus 1
    is_sparse: bool = False  # whether fits keep some covariates sparse; `open_source` sets it

    def for_subtask(self, collect_moments: bool = False) -> SourceOptions:
        """Return the options for a subset of the rows, whose passes the call does not count."""
        context = self.context.copy_for_subtask()
        return SourceOptions(context, self.missing, collect_moments, True, *self[4:])


class DataSource(ABC):
    """Covariates, with any role columns, that can be scanned and fetched by row index.

    A source serves one call. Each getter is exact, and runs a pass if its value is unknown.
    """

    first_row = 0  # the index of the first row
    is_in_memory = False  # whether passes and fetches are cheap
    missing_report: MissingValueReport | None = None  # of a source that `open_source` returned

    def __init__(
        self, covariate_names: Sequence[str], known_row_count: int | None, options: SourceOptions
    ) -> None:
        self.covariate_names = covariate_names
        self.covariate_count = len(covariate_names)
        self.known_row_count = known_row_count  # None until a text file has been read
        self.options = options
        self.thread_count = options.context.thread_count
        self.pass_counter = options.context.pass_counter
        self._usable_row_count: int | None = None
        self._moments: _core.MomentScan | None = None
        self._is_range_checked = False

    @abstractmethod
    def _run_scans(self, scans: Sequence[_core.Scan]) -> int:
        """Update the scans with every row, and return the number of usable rows."""

    @abstractmethod
    def fetch_rows(self, indices: IndexArray) -> RowSample:
        """Return the rows at `indices`, in that order."""

    @property
    def has_groups(self) -> bool:
        return _core.Role.first_group in self.options.roles

    @property
    def has_prior_weights(self) -> bool:
        """Whether the user gave case weights or frequencies."""
        return not self.options.roles.isdisjoint(WEIGHT_ROLES)

    def get_preview(self) -> RowSample | None:
        """Return a few rows from all over the source, if that is much cheaper than a pass.

        A preview only provides starting values, so a result never depends on having one.
        """
        return None

    def _get_any_rows(self) -> RowSample | None:
        """Return any few rows that are much cheaper than a pass."""
        return self.get_preview()

    def check_scan_memory(self, size: float, purpose: str) -> None:
        """Raise if a scan's state of `size` bytes exceeds the memory where the scan runs."""
        check_memory(size, purpose)

    def run_pass(self, *scans: _core.Scan) -> None:
        """Make one pass, shared by all the scans."""
        if self.options.collect_moments and self._moments is None:
            moments = _core.MomentScan(self.covariate_count)
            self._record_pass(self._run_scans([*scans, moments]))
            self._moments = moments
        else:
            self._record_pass(self._run_scans(scans))

    def _record_pass(self, usable_row_count: int) -> None:
        is_first_pass, self._usable_row_count = self._usable_row_count is None, usable_row_count
        self.pass_counter.record_passes()
        if usable_row_count == 0:
            raise DataError(f"no row is usable: {self._explain_unusable_rows()}")
        if is_first_pass and self.missing_report:
            self.missing_report.check_default_columns(usable_row_count, self.count_rows())

    def _explain_unusable_rows(self) -> str:
        if not (row_count := self.count_rows()):
            return "there are none"
        first_rows = self.fetch_rows(np.arange(min(row_count, 1000)) + self.first_row)
        explanation = f"all {row_count:,} have a missing value"
        if masks := first_rows.values.find_missing_cells():
            column = max(masks, key=lambda column: int(masks[column].sum()))
            explanation += f", most often in {describe_column(self.covariate_names, column)}"
        return explanation

    def count_rows(self) -> int:
        """Return the number of rows, usable or not."""
        assert self.known_row_count is not None
        return self.known_row_count

    def count_usable_rows(self) -> int:
        """Return the number of rows with no missing value."""
        if self._usable_row_count is None:
            self.run_pass()
        assert self._usable_row_count is not None
        return self._usable_row_count

    def limit_to_row_count(self, k: int) -> int:
        """Return at most k. A text file is counted only if k rows would take much memory."""
        if self.known_row_count is None and k * self.covariate_count < 1 << 24:
            return k
        return min(k, self.count_rows())

    def get_moments(self) -> _core.MomentScan:
        """Return the moments, each of shape (p + 1,): the covariates and then the response."""
        if self._moments is None:
            moments = _core.MomentScan(self.covariate_count)
            self._record_pass(self._run_scans([moments]))
            self._moments = moments
        if not self._is_range_checked:
            self._check_value_range(self._moments)
            self._is_range_checked = True
        return self._moments

    def estimate_moments(self) -> _core.MomentScan:
        """Return moments that are accurate enough to center on, without a pass if possible."""
        return (self._get_any_rows() or self).get_moments()

    def _check_value_range(self, moments: _core.MomentScan) -> None:
        ranges = zip(moments.minimum.tolist(), moments.maximum.tolist(), strict=True)
        for column, (minimum, maximum) in enumerate(ranges):
            magnitude, half_range = max(maximum, -minimum), maximum / 2 - minimum / 2
            scale = half_range if half_range > 0 else magnitude
            if magnitude > MAX_MAGNITUDE or 0 < scale < MIN_RANGE:
                raise DataError(
                    f"{describe_column(self.covariate_names, column)} runs from {minimum:.3g} "
                    f"to {maximum:.3g}; rescale it, since values must be below "
                    f"{MAX_MAGNITUDE:g} and vary by more than {MIN_RANGE:g}"
                )


def warn_dropped_rows(dropped_count: int, source: DataSource) -> None:
    if dropped_count:
        names = source.missing_report.find_columns(dropped_count) if source.missing_report else []
        columns = f", most often in {format_list(map(repr, names))}" if names else ""
        emit_warning(
            f"{dropped_count:,} of {source.count_rows():,} rows have a missing value "
            f'and were left out{columns}; missing="raise" names the first',
            MissingValueWarning,
        )


class RowDerivatives(NamedTuple):
    """Unweighted values for each of m rows, each of shape (m,)."""

    predictor: FloatArray
    score: FloatArray
    information: FloatArray


class RowSample(DataSource):
    """Fetched rows: a source that is small enough for computations row by row.

    `indices` are the rows' indices in the original source. The sample's own passes and fetches
    number its rows from 0.
    """

    is_in_memory = True

    def __init__(
        self,
        values: RowValues,
        covariate_names: Sequence[str],
        options: SourceOptions,
        locator: CellLocator,
        sampling_weights: FloatArray | None = None,
    ) -> None:
        super().__init__(covariate_names, len(values.indices), options)
        self.values, self.locator, self.sampling_weights = values, locator, sampling_weights
        self.indices, self.row_count = values.indices, len(values.indices)
        roles = {role: (column, None) for role, column in values.roles.items()}
        if sampling_weights is not None:
            prior_weights = values.roles.get(_core.Role.weight)
            weights = (
                sampling_weights if prior_weights is None else prior_weights * sampling_weights
            )
            roles[_core.Role.weight] = (weights, None)
        x = values.x
        dense, sparse = (x.dense, x.sparse) if isinstance(x, SparseRows) else (x, ())
        self.table = _core.TableView([(dense, None)], roles, None, options.missing, 0, sparse)

    @functools.cached_property
    def x(self) -> FloatArray:
        """The column-major (m, p) covariates. This expands any sparse columns."""
        return np.asarray(self.values.x)

    @property
    def y(self) -> FloatArray:
        return self.values.roles[_RESPONSE]

    @property
    def total_weights(self) -> FloatArray:
        """The (m,) products of the case weights, frequencies and sampling weights."""
        factors = (self.sampling_weights, *map(self.values.roles.get, WEIGHT_ROLES))
        return math.prod(
            (each for each in factors if each is not None), start=np.ones(self.row_count)
        )

    def _run_scans(self, scans: Sequence[_core.Scan]) -> int:
        try:
            return _core.run_pass([self.table], scans, self.thread_count)
        except _core.InvalidCellError as error:
            locator = self.locator.for_rows(self.covariate_names, self.indices)
            raise locator.make_error(error) from None

    def fetch_rows(self, indices: IndexArray) -> RowSample:
        values = gather_rows([self.table], indices, self.thread_count)
        locator = self.locator.for_rows(self.covariate_names, self.indices)
        return RowSample(values, self.covariate_names, self.options, locator)

    def _with_values(self, values: RowValues, sampling_weights: FloatArray | None) -> RowSample:
        return RowSample(values, self.covariate_names, self.options, self.locator, sampling_weights)

    def with_response(self, y: FloatArray) -> RowSample:
        values = RowValues(self.indices, self.values.x, {**self.values.roles, _RESPONSE: y})
        return self._with_values(values, self.sampling_weights)

    def with_weights(self, sampling_weights: FloatArray | None) -> RowSample:
        if sampling_weights is self.sampling_weights:
            return self
        return self._with_values(self.values, sampling_weights)

    def select_rows(self, offsets: IndexArray) -> RowSample:
        """Return some of the rows, with their original indices and their weights."""
        weights = None if self.sampling_weights is None else self.sampling_weights[offsets]
        return self._with_values(self.values.select_rows(offsets), weights)

    def drop_invalid_rows(self) -> RowSample:
        """Return the rows that a pass would use."""
        model = make_constant_model(np.zeros(self.covariate_count))
        is_valid = ~np.isnan(model.predict_mean(self.table, self.thread_count)[:, 0])
        return self if is_valid.all() else self.select_rows(np.flatnonzero(is_valid))

    def project_rows(self, center: FloatArray, matrix: FloatArray) -> FloatArray:
        """Return ``(1, x - center) @ matrix.T``, of shape (m, r) for a matrix of (r, p + 1)."""
        if self.table.is_sparse:  # otherwise the result is no larger than the sample
            check_memory(32 * self.row_count * len(matrix), f"{self.row_count:,} whitened rows")
        return _core.project_rows(self.table, center, matrix, self.thread_count)

    def compute_scores(self, score: _core.Score) -> FloatArray:
        return score.evaluate(self.table, self.thread_count)[:, 0]

    def compute_row_derivatives(self, model: _core.Model) -> RowDerivatives:
        values = model.compute_row_derivatives(self.table, self.thread_count).T
        return RowDerivatives(values[0], values[1], values[2])  # unpacking an array is slower

    def compute_pearson_residuals(self, model: _core.Model) -> FloatArray:
        """Return (y - mean) / sqrt(variance function), of shape (m,) and without weights."""
        _, score, information = self.compute_row_derivatives(model)
        return score / np.sqrt(information)


def make_constant_model(center: FloatArray, intercept: float = 0.0) -> _core.Model:
    """Return a linear model with zero slopes, under which every row has information weight 1."""
    coefficients = np.zeros(len(center) + 1)
    coefficients[0] = intercept
    return _core.Model(GAUSSIAN.kernel_spec, center, coefficients)
