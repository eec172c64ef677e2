"""The interface of a selection method, with its input and its output."""

import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from iboss import _core
from iboss.base.errors import ArgumentError, DataError
from iboss.base.resources import check_memory
from iboss.base.row_sets import merge_indices
from iboss.base.types import EMPTY_INDICES, FloatArray, IndexArray
from iboss.families import GAUSSIAN, Family
from iboss.fitting.problem import RegressionSpec
from iboss.fitting.solvers import RowIncluder
from iboss.sources import DataSource, RowSample

# Buffers of row indices and scores, with their copies while they merge and sort.
_BYTES_PER_SELECTED_ROW = 64


class _AllRowsSelectedError(Exception):
    """A pass found at most k candidate rows. The count is unknown before a method's first pass."""


def get_tie_seed(seed: int | None) -> int:
    return (seed or 0) % 2**64


def derive_seed(seed: int, purpose: str, salt: int = 0) -> int:
    return seed ^ (zlib.crc32(purpose.encode(), salt) << 32)


class SelectionRequest(NamedTuple):
    """The input of a method."""

    source: DataSource
    k: int
    keep: IndexArray = EMPTY_INDICES  # ascending
    intercept: bool = True
    seed: int | None = None
    family: Family = GAUSSIAN
    response_source: DataSource | None = None  # the rows with a response; `source` may have more
    coef: FloatArray | None = None  # (p + 1,), intercept first; it replaces the pilot fit
    fit_pilot: Callable[[RowSample], FloatArray] | None = None  # replaces the family's solver
    is_warm_start: bool = False  # the rows only give refinement its starting point
    quotas: Mapping[int, int] | None = None  # the rows to select in each stratum, beyond `keep`
    seed_salt: int = 0  # makes the random numbers independent of an earlier round's
    total_k: int | None = None  # over all strata, if `source` is one of them
    # With prior weights, it counts the rows of positive weight in the request's first pass.
    row_counter: _core.UniformSampleScan | None = None
    # A scan of the caller's, which shares the request's first pass over the given source.
    shared_scan: tuple[DataSource, _core.UniformSampleScan] | None = None
    allocation: str = "equal"  # of k among strata

    @property
    def spec(self) -> RegressionSpec:
        return RegressionSpec(self.family, self.intercept)

    @property
    def remaining_count(self) -> int:
        """The number of rows to select beyond those kept."""
        return self.k - len(self.keep)

    @property
    def tie_seed(self) -> int:
        return get_tie_seed(self.seed)

    def derive_seed(self, purpose: str) -> int:
        """Return an independent seed for each `purpose`. A change of that text changes the rows."""
        return derive_seed(self.tie_seed, purpose, self.seed_salt)

    def with_salted_seed(self) -> SelectionRequest:
        """Salt the seed with the kept rows, which the same seed may have drawn.

        Otherwise the other rows' random numbers would be too large, and their weights biased.
        """
        return self._replace(seed_salt=zlib.crc32(self.keep.tobytes())) if self.keep.size else self

    def with_kept_rows(self, rows: IndexArray) -> SelectionRequest:
        return self._replace(keep=merge_indices(self.keep, rows)) if rows.size else self

    def with_row_counter(self) -> SelectionRequest:
        counter = make_row_counter() if self.source.has_prior_weights else None
        return self if counter is self.row_counter else self._replace(row_counter=counter)

    def with_linear_model(self) -> SelectionRequest:
        return self._replace(family=GAUSSIAN, coef=None)

    def check_k_covers_rank(self, rank: int, method_name: str) -> None:
        if self.k < rank:
            raise ArgumentError(
                f"{method_name!r} needs k of at least {rank}, the number of coefficients, "
                f"got {self.k}"
            )

    def count_candidate_rows(self) -> int:
        """Return the number of usable rows of positive weight."""
        if self.row_counter is None:
            return self.source.count_usable_rows()
        if not self.row_counter.row_count:
            self.source.run_pass(self.row_counter)
        if not self.row_counter.row_count:
            raise DataError("weights must be positive in at least one usable row, but all are 0")
        return self.row_counter.row_count

    def check_more_rows_than_k(self) -> None:
        if self.count_candidate_rows() <= self.k:
            raise _AllRowsSelectedError

    def run_pass(self, *scans: _core.Scan) -> None:
        """Make a pass. If this returns, the source has more than k candidate rows."""
        if self.row_counter is not None and not self.row_counter.row_count:
            scans = (*scans, self.row_counter)
        if self.shared_scan is not None:
            source, scan = self.shared_scan
            scans = (*scans, scan) if source is self.source and not scan.row_count else scans
        self.source.run_pass(*scans)
        self.check_more_rows_than_k()


def make_row_counter() -> _core.UniformSampleScan:
    """Return a scan whose `row_count` is the number of usable rows of positive weight."""
    return _core.UniformSampleScan(0, 0, EMPTY_INDICES)


class Selection(NamedTuple):
    """The output of a method: all the rows, kept ones included, in any order."""

    indices: IndexArray
    weights: FloatArray | None = None
    certificate: float | None = None
    include_rows: RowIncluder | None = None  # if the method allows the repair of a degenerate fit
    design: Mapping[str, FloatArray] = {}  # other per-row values of a sampling design
    reserve_rows: IndexArray = EMPTY_INDICES  # that a repair tries before it makes a pass


class StratumShares(NamedTuple):
    """The division of k among s strata."""

    codes: IndexArray  # (s,), ascending
    quotas: IndexArray  # (s,): the rows to select beyond those kept
    row_counts: IndexArray  # (s,): the usable rows of positive weight
    kept_codes: IndexArray  # the stratum of each kept row
    varying_columns: Sequence[int] | None  # if the others are known to be constant in each stratum


class Method(ABC):
    """A way to select rows."""

    is_weighted: ClassVar[bool] = False
    reads_response: ClassVar[bool] = False  # on every row
    uses_pilot: ClassVar[bool] = False  # for a GLM, and then it reads y on the pilot alone
    fetches_rows: ClassVar[bool] = False  # that its scans find, even without a pilot
    is_certified: ClassVar[bool] = False
    meets_quotas: ClassVar[bool] = False  # otherwise it runs on each stratum separately
    favors_rare_levels: ClassVar[bool] = False  # in a family that can separate

    @property
    @abstractmethod
    def name(self) -> str:
        """The string that stands for the method."""

    @property
    def is_random(self) -> bool:
        """Whether the rows depend on the seed even without a pilot."""
        return self.is_weighted

    def needs_pilot(self, family: Family) -> bool:
        """Return whether it needs coefficients, from a pilot fit or from ``coef=``."""
        return self.uses_pilot and not family.has_constant_information

    def needs_moments(self, family: Family) -> bool:
        """Return whether its source should collect the moments in the first pass."""
        return self.reads_response or self.needs_pilot(family)

    def is_single_pass(self, request: SelectionRequest) -> bool:
        """Return whether one pass is certain to suffice, with the rows among its candidates."""
        return False

    def select_in_all_strata(
        self, request: SelectionRequest, shares: StratumShares
    ) -> Selection | None:
        """Return the rows of separate runs on each stratum, or None if they have no faster form."""
        return None

    @abstractmethod
    def _select_rows(self, request: SelectionRequest) -> Selection:
        """Select rows from a source that may have more than k."""

    def select_rows(self, request: SelectionRequest) -> Selection:
        source = request.source
        size = source.limit_to_row_count(request.k)
        check_memory(_BYTES_PER_SELECTED_ROW * size, f"choosing k = {size:,} rows")
        request = request.with_row_counter()
        if source.known_row_count is None or request.k < source.known_row_count:
            try:
                return self._select_rows(request)
            except _AllRowsSelectedError:
                pass
        scan = _core.UniformSampleScan(size, 0, EMPTY_INDICES)
        source.run_pass(scan)
        rows = scan.get_rows(include_zero_weights=True)
        weights = np.ones(len(rows)) if self.is_weighted else None
        return Selection(rows, weights, 1.0 if self.is_certified else None)
