"""`IncrementalSelector`."""

import reprlib
from pathlib import Path
from typing import Self

import numpy as np

from iboss import _core
from iboss.api.selector_metadata import merge_metadata
from iboss.api.selector_state import (
    SelectorOptions,
    SelectorState,
    add_batch,
    merge_states,
    prune_state,
    select_candidates,
)
from iboss.base.context import ExecutionContext
from iboss.base.errors import (
    ArgumentError,
    ArgumentTypeError,
    IbossWarning,
    MissingValueWarning,
    emit_warning,
)
from iboss.base.types import (
    ColumnKey,
    ColumnKeys,
    FilePath,
    IndexArray,
    MissingPolicyName,
    Seed,
    TableInput,
)
from iboss.base.validation import check_bool, check_integer, resolve_seed
from iboss.methods.iboss import IBOSS
from iboss.methods.method import Method
from iboss.methods.registry import resolve_method
from iboss.methods.uniform import Uniform
from iboss.results import Subdata
from iboss.schema.column_summary import Pattern
from iboss.schema.inference import warn_unused_columns
from iboss.sources.source import resolve_missing_policy
from iboss.tables import open_table
from iboss.tables.reader import NativeRows
from iboss.tables.stored_rows import convert_to_container, select_stored_rows
lazy from iboss.api.selector_file import read_state, write_state

_MAX_FIRST_ROW = 2**52  # positions must be exact as float64 keys


def _check_column_key(argument: str, key: object) -> ColumnKey:
    if isinstance(key, str):
        return str(key)
    if isinstance(key, (int, np.integer)) and not isinstance(key, bool):
        return int(key)
    raise ArgumentTypeError(
        f"{argument} must give a column of every batch by name or position, got {reprlib.repr(key)}"
    )


def find_changed_option(first: SelectorOptions, second: SelectorOptions) -> str | None:
    """Return the name of an option that differs, other than `seed` and `first_row`."""
    names = ("k", "method", "y", "columns", "intercept", "missing")
    return next((name for name in names if getattr(first, name) != getattr(second, name)), None)


class IncrementalSelector:
    """Select k rows from data that arrive in batches, without reading earlier batches again.

    The rows are those of one `select` on all the batches in order. The selector keeps O(kp)
    candidate rows with all their columns, so a batch may be deleted after `update`.

    Parameters
    ----------
    k : int
        The number of rows to select.
    method : str or Method
        ``"iboss"``, ``"iboss-union"``, ``"uniform"``, or an instance of `methods.IBOSS`.
    y : str or int, optional
        The response's column, which is then not a covariate.
    columns, intercept, missing, seed, threads, progress
        As in `select`. The first batch determines the type of each column.
    first_row : int
        The position of the first row. For a selector that will be merged into another, pass the
        number of rows before its own, which makes `merge` exact.

    Examples
    --------
    >>> import iboss
    >>> selector = iboss.IncrementalSelector(2)
    >>> selector.update([5, 1, 7]).update([9, 4]).get_subdata().indices
    array([1, 3])
    >>> selector.get_rows().tolist()
    [[1], [9]]
    """

    def __init__(
        self,
        k: int,
        method: str | Method = "iboss",
        *,
        y: ColumnKey | None = None,
        columns: ColumnKeys | None = None,
        intercept: bool = True,
        missing: MissingPolicyName = "drop",
        seed: Seed = None,
        first_row: int = 0,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> None:
        method = resolve_method(method)
        if type(method) is not IBOSS and type(method) is not Uniform:
            raise ArgumentError(
                f"method {method.name!r} cannot select incrementally; "
                "use 'iboss', 'iboss-union' or 'uniform'"
            )
        keys = columns if np.iterable(columns) and not isinstance(columns, str) else [columns]
        if (first_row := check_integer("first_row", first_row, 0)) > _MAX_FIRST_ROW:
            raise ArgumentError(f"first_row must be at most 2**52, got {first_row}")
        resolve_missing_policy(missing)
        ExecutionContext(threads, progress)  # validates both
        options = SelectorOptions(
            check_integer("k", k),
            method,
            None if y is None else _check_column_key("y", y),
            None if columns is None else tuple(_check_column_key("columns", key) for key in keys),
            check_bool("intercept", intercept),
            missing,
            resolve_seed(seed, is_required=method.is_random),
            first_row,
        )
        # Each operation replaces the state in one assignment, so a failure leaves it unchanged.
        self._state, self._threads, self._progress = SelectorState(options), threads, progress
        self._scans: dict[Pattern, _core.Scan] = {}
        self._selection: tuple[SelectorState, IndexArray] | None = None

    @classmethod
    def _from_state(cls, state: SelectorState, threads: int | None = None) -> Self:
        selector = cls(state.options.k, threads=threads)
        selector._state = state
        return selector

    @property
    def n_rows(self) -> int:
        """The number of rows received, including those with a missing value."""
        return self._state.row_count

    def update(self, data: TableInput) -> Self:
        """Add the rows of `data` after the earlier ones, and return this selector.

        Parameters
        ----------
        data : any input of `select`
            It must have the columns of the earlier batches, in any order if they have names.

        Raises
        ------
        DataError
            If it has other columns or an invalid value. The selector is then unchanged.
        """
        context = ExecutionContext(self._threads, self._progress)
        reader = open_table(data, context.thread_count)
        # If the update fails, the thresholds in the scans are invalid and are discarded.
        scans, self._scans, self._selection = self._scans, {}, None
        self._state = add_batch(self._state, reader, context, scans)
        self._scans = scans
        return self

    def merge(self, other: IncrementalSelector) -> Self:
        """Add the rows of `other` after the earlier ones, and return this selector.

        Parameters
        ----------
        other : IncrementalSelector
            A selector with the same options and columns. It is not changed.

        Raises
        ------
        ArgumentError
            If its options differ, or if ``iboss select --state`` counted one file in both.

        Warns
        -----
        IbossWarning
            Once, if the rows may differ from those of one `select`. That needs `other` to have
            another `seed`, or a `first_row` that is not the position after this selector's rows.
        """
        if not isinstance(other, IncrementalSelector):
            raise ArgumentTypeError(
                f"other must be an IncrementalSelector, got {type(other).__name__}"
            )
        if other is self:
            raise ArgumentError("other is this selector, so its rows would count twice")
        ours, theirs = self._state.options, other._state.options
        if name := find_changed_option(ours, theirs):
            raise ArgumentError(
                f"other must have {name}={getattr(ours, name)!r}, got {getattr(theirs, name)!r}"
            )
        state, selection = merge_states(*merge_metadata(self._state, other._state)), None
        if state.tie_limits is not None and not state.has_warned and state.count_usable_rows():
            state, _ = selection = self._select_offsets(state)
        self._scans, self._state, self._selection = {}, state, selection
        return self

    def _select_offsets(self, state: SelectorState) -> tuple[SelectorState, IndexArray]:
        thread_count = ExecutionContext(self._threads, False).thread_count
        offsets, is_exact = select_candidates(state, thread_count)
        if is_exact or state.has_warned:
            return state, offsets
        emit_warning(
            "the merged selection is valid, but may differ from that of one select: ties and "
            "uniform draws depend on each row's position and on the seed; create each selector "
            "with the same seed, and with first_row= the number of rows before its own",
            IbossWarning,
        )
        return state._replace(has_warned=True), offsets

    def _get_selection(self) -> tuple[SelectorState, IndexArray]:
        if self._selection is None or self._selection[0] is not self._state:
            self._selection = self._select_offsets(prune_state(self._state))
            self._state = self._selection[0]
        return self._selection

    def get_subdata(self) -> Subdata:
        """Return the chosen rows, as positions in all the rows so far that start at `first_row`."""
        state, offsets = self._get_selection()
        assert state.summary is not None
        unused = {**state.summary.unused_columns, **state.summary.unused_factors}
        warn_unused_columns(unused)
        if dropped_count := state.row_count - state.count_usable_rows():
            emit_warning(
                f"{dropped_count:,} of {state.row_count:,} rows have a missing value and were "
                'left out; missing="raise" names the first',
                MissingValueWarning,
            )
        indices, options = state.candidates[0].positions[offsets], state.options
        return Subdata(
            indices,
            None,
            options.method.name,
            options.seed,
            state.end_row,
            dropped_count,
            unused=tuple(unused),
            new_indices=indices,
        )

    def get_rows(self) -> NativeRows:
        """Return the chosen rows with all their columns, in the order of `get_subdata`.

        Returns
        -------
        A 2-D array, or a pandas or Polars frame, if the first batch was one; else an Arrow table.
        """
        state, offsets = self._get_selection()
        rows = select_stored_rows(state.rows[0], offsets)
        return convert_to_container(rows, state.container, state.candidates[0].positions[offsets])

    def save(self, path: FilePath) -> None:
        """Replace the file at `path` atomically with the state, which `iboss.load` reads."""
        write_state(prune_state(self._state), Path(path))

    def __getstate__(self) -> dict[str, object]:
        # A copy must not share the mutable scans.
        return vars(self) | {"_scans": {}, "_selection": None}

    def __repr__(self) -> str:
        options = self._state.options
        return (
            f"IncrementalSelector(k={options.k:,}, method={options.method.name!r}, "
            f"n_rows={self.n_rows:,})"
        )


def load_selector(path: FilePath) -> IncrementalSelector:
    """Return the selector that `IncrementalSelector.save` wrote. No code in the file is run."""
    return IncrementalSelector._from_state(read_state(Path(path)))
