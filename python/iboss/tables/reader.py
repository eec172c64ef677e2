"""`TableReader`, the interface to every kind of input, and the batches that it yields."""

import contextlib
import copy
import functools
import math
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, Self
lazy from pathlib import Path

import numpy as np

from iboss.base.errors import (
    ArgumentError,
    ArgumentTypeError,
    DataError,
    TooLargeError,
    format_list,
)
from iboss.base.progress import open_progress_bar
from iboss.base.types import IndexArray
from iboss.tables.column_types import (
    HEAD_ROW_COUNT,
    IDENTIFIER_NAME_PATTERN,
    INDEX_NAME_PATTERN,
    ColumnDescription,
    ColumnType,
    format_labels,
    infer_column_type,
)
from iboss.tables.columns import (
    MISSING_LITERALS,
    TEMPORAL_DTYPE_KINDS,
    CategoricalColumn,
    Column,
    Label,
    NumericColumns,
    encode_categorical,
    parse_labels,
)
from iboss.tables.temporal import convert_to_days, detect_day_first, parse_days

# Rows in the container type of the input's own library, most of which are untyped.
type NativeRows = Any
# Converts the rows of one file, given its reader, to an Arrow table.
type RowConverter = Callable[[TableReader, NativeRows], NativeRows]

MAX_COLUMN_COUNT = 100_000
_DATE_SUGGESTION = (
    "write dates as 2020-12-31, which fixes the order of day and month, "
    "or wrap the column in C() in a formula to make it a factor"
)


class ColumnRequest(NamedTuple):
    """A column to read, and the representation to read it in."""

    name: str
    as_categorical: bool = False


class ColumnBatch(NamedTuple):
    """Consecutive rows, as one column of shape (row_count,) per request.

    `fraction_read` is the fraction of the table read up to the end of this batch.
    """

    first_row: int
    row_count: int
    columns: Mapping[ColumnRequest, Column]
    fraction_read: float = 1.0

    def get_numeric(self, name: str) -> NumericColumns:
        # A plain tuple is an equal key, and is faster to construct than a ColumnRequest.
        column = self.columns[name, False]  # type: ignore[index]
        assert isinstance(column, NumericColumns)
        return column

    def get_categorical(self, name: str) -> CategoricalColumn:
        column = self.columns[ColumnRequest(name, as_categorical=True)]
        assert isinstance(column, CategoricalColumn)
        return column

    def select_rows(self, offsets: IndexArray) -> ColumnBatch:
        """Return a copy of some rows. Its row numbers are not those of the table."""
        columns = {request: each.select_rows(offsets) for request, each in self.columns.items()}
        return ColumnBatch(self.first_row, len(offsets), columns)

    def split_rows(self, max_row_count: int) -> Iterator[ColumnBatch]:
        """Yield consecutive views of at most `max_row_count` rows."""
        if self.row_count <= max_row_count:
            yield self
            return
        for start in range(0, self.row_count, max_row_count):
            stop = min(start + max_row_count, self.row_count)
            rows = slice(start, stop)
            columns = {
                request: column.select_rows(rows) for request, column in self.columns.items()
            }
            yield ColumnBatch(self.first_row + start, stop - start, columns, self.fraction_read)


class Accumulator[Item](Protocol):
    """A mergeable reduction. `merge` takes a copy that has accumulated later rows."""

    def add(self, item: Item, /) -> None: ...
    def merge(self, other: Self, /) -> None: ...


def has_rows_between(rows: IndexArray | None, start: int, stop: int) -> bool:
    """Return whether any of the sorted `rows` is in [start, stop). None means all rows."""
    return rows is None or bool(np.searchsorted(rows, start) < np.searchsorted(rows, stop))


@functools.lru_cache(maxsize=8)
def make_default_names(column_count: int) -> tuple[str, ...]:
    if column_count > MAX_COLUMN_COUNT:
        raise TooLargeError(
            f"data has {column_count:,} columns, and the limit is {MAX_COLUMN_COUNT:,}; "
            "rows are observations"
        )
    return tuple(f"x{index}" for index in range(column_count))


class TableReader(ABC):
    """Reads named columns of any type in batches. Every `rows` argument is sorted, shape (k,)."""

    column_names: tuple[str, ...]
    row_count: int | None  # None until a pass has counted the rows
    has_column_names = True  # false if the names are the defaults x0, x1, ...
    is_in_memory = True
    is_distributed = False
    row_offset = 0  # added to row indices in messages, if this is a partition of a larger table
    pandas_index: Any = None  # the row labels, if the data or an appended column has them
    paths: Sequence[Path] = ()  # of the local files that it reads

    @property
    def schema_reader(self) -> TableReader:
        """The reader that sets the column order and types: of a set of files, the first."""
        return self

    @property
    def base_reader(self) -> TableReader:
        """The reader of the user's data, if this one adds a label sheet's columns to it."""
        return self

    @abstractmethod
    def describe_column(self, index: int) -> ColumnDescription: ...

    @abstractmethod
    def iter_batches(
        self, requests: Sequence[ColumnRequest], rows: IndexArray | None = None
    ) -> Iterator[ColumnBatch]:
        """Yield batches in row order. Batches that contain none of `rows` may be skipped."""

    @abstractmethod
    def take_rows(self, rows: IndexArray) -> NativeRows:
        """Return `rows` with every column, in the input's own container type."""

    def iter_batches_with_rows(
        self, requests: Sequence[ColumnRequest], convert_rows: RowConverter
    ) -> Iterator[tuple[ColumnBatch, NativeRows]]:
        """Yield each batch, and its rows with every column. Files override this, for one pass."""
        batches = (
            self.iter_batches(requests) if requests else [ColumnBatch(0, self.count_rows(), {})]
        )
        for batch in batches:
            for part in batch.split_rows(max((1 << 21) // len(self.column_names), 1)):
                rows = self.take_rows(part.first_row + np.arange(part.row_count))
                yield part, convert_rows(self, rows)

    def get_arrow_schemas(self) -> list[Any]:
        """Return the schema of each file that stores one."""
        return []

    def concatenate_rows(
        self, rows: IndexArray, take_file_rows: Callable[[TableReader, IndexArray], NativeRows]
    ) -> NativeRows:
        """Concatenate `take_file_rows(reader, local_rows)` over the files that contain `rows`."""
        return take_file_rows(self, rows)

    def limit_columns(self, names: Collection[str]) -> None:  # noqa: B027
        """Declare that no other columns will be read, so that a query can omit them."""

    def reduce[Reduction: Accumulator[ColumnBatch]](
        self,
        requests: Sequence[ColumnRequest],
        accumulator: Reduction,
        progress: bool | None,
        rows: IndexArray | None = None,
    ) -> Reduction:
        """Add every batch to the empty `accumulator`, and return it or a copy of it."""
        with open_progress_bar("Reading", progress) as report_progress:
            for batch in self.iter_batches(requests, rows):
                accumulator.add(batch)
                report_progress(batch.fraction_read)
        return accumulator

    def count_rows(self) -> int:
        """Return the row count, running a pass if it is unknown."""
        assert self.row_count is not None
        return self.row_count

    def iter_head_batches(
        self, requests: Sequence[ColumnRequest], row_count: int = HEAD_ROW_COUNT
    ) -> Iterator[ColumnBatch]:
        """Yield the batches of the first `row_count` rows."""
        for batch in self.iter_batches(requests, np.arange(row_count)):
            if batch.first_row < row_count:
                yield next(batch.split_rows(row_count - batch.first_row))
            if batch.first_row + batch.row_count >= row_count:
                return

    @functools.cached_property
    def _inferred_types(self) -> dict[str, tuple[ColumnDescription, ColumnType]]:
        return {}

    def _infer_type(self, name: str) -> tuple[ColumnDescription, ColumnType]:
        if name not in self._inferred_types:
            description = self.describe_column(self.get_column_index(name))
            self._inferred_types[name] = description, infer_column_type(description)
        return self._inferred_types[name]

    def get_description(self, name: str) -> ColumnDescription:
        return self._infer_type(name)[0]

    def get_value_type(self, name: str) -> ColumnType:
        """Return the type of a column that an argument names."""
        return self._infer_type(name)[1]

    def get_column_type(self, name: str) -> ColumnType:
        """Return the type of a column that no argument names, which may be an index or an id."""
        description, value_type = self._infer_type(name)
        if description.is_index or INDEX_NAME_PATTERN.fullmatch(name):
            return ColumnType.identifier
        is_numeric_id = value_type is ColumnType.numeric and IDENTIFIER_NAME_PATTERN.fullmatch(name)
        if is_numeric_id and self._has_distinct_integers(name):
            return ColumnType.identifier
        return value_type

    def _has_distinct_integers(self, name: str) -> bool:
        """Return whether the first rows of a numeric column hold integers, none of them twice."""
        cells = format_labels(self.get_description(name).head)
        if not cells:
            for batch in self.iter_head_batches([ColumnRequest(name)]):
                column = batch.get_numeric(name)
                cells += format_labels(column.values[~column.find_missing()].tolist())
        with contextlib.suppress(ValueError):
            return len({int(cell.removesuffix(".0")) for cell in cells}) == len(cells) > 1
        return False

    def get_declared_levels(self, name: str, ordered_only: bool = False) -> Sequence[Label | None]:
        """Return the levels that the column's storage type lists, in its order, if any.

        With `ordered_only`, the type must also declare that later levels are greater.
        """
        read_levels = self.get_description(name).read_levels
        return read_levels(ordered_only) if read_levels else ()

    def get_numeric_matrix(self) -> tuple[tuple[str, ...], NumericColumns] | None:
        """Return the column names and the (n, p) block of a plain numeric table, otherwise None."""
        return None

    def format_location(self, row: int, description: str) -> str:
        """Return the location of a cell for a message; `description` identifies its column."""
        return f"row {self.row_offset + row} of {description}"

    def check_row_order(self, argument: str) -> None:  # noqa: B027
        """Raise `ArgumentError` if the values of `argument` could pair with rows in two orders."""

    def check_worker_memory(self, size: float, purpose: str) -> None:  # noqa: B027
        """Raise `TooLargeError` if a remote worker cannot hold an accumulator of `size` bytes."""

    @functools.cached_property
    def _column_indices(self) -> dict[str, int | None]:
        """Each name's index, or None if the name is duplicated."""
        indices: dict[str, int | None] = {}
        for index, name in enumerate(self.column_names):
            indices[name] = None if name in indices else index
        return indices

    def get_column_index(self, name: str) -> int:
        if (index := self._column_indices[name]) is None:
            raise DataError(f"data has more than one column named {name!r}")
        return index

    def resolve_column(self, argument: str, key: object) -> str:
        """Return the name of the column that `argument` specifies by name or by position."""
        names = self.column_names
        if isinstance(key, (int, np.integer)) and not isinstance(key, bool):
            # A frame's column labels may be integers, which take precedence over positions.
            if str(key) not in self._column_indices and -len(names) <= key < len(names):
                return names[key]
        elif not isinstance(key, str):
            raise ArgumentTypeError(
                f"{argument} must give columns by name or position, got {reprlib.repr(key)}"
            )
        if str(key) not in self._column_indices:
            raise ArgumentError(
                f"{argument} names column {key!r}, but the data have {len(names)} columns: "
                + format_list(names, 20)
            )
        return str(key)

    def with_column_names(self, names: Sequence[str]) -> Self:
        """Return a reader of the same data whose columns have `names`, by position."""
        renamed = copy.copy(self)
        vars(renamed).pop("_column_indices", None)
        vars(renamed).pop("_inferred_types", None)
        renamed.column_names = tuple(names)
        return renamed

    def _index_requests(self, requests: Sequence[ColumnRequest]) -> dict[str, int]:
        """Return the index of each distinct requested column, by name."""
        return {name: self.get_column_index(name) for name, _ in requests}

    def _convert_columns(
        self, requests: Sequence[ColumnRequest], stored: Mapping[str, Column], first_row: int
    ) -> dict[ColumnRequest, Column]:
        """Convert the `stored` columns of one batch to the requested representations."""
        columns: dict[ColumnRequest, Column] = {}
        for request in requests:
            name, as_categorical = request
            column = stored[name]
            if isinstance(column, NumericColumns):
                if as_categorical:
                    column = encode_categorical(column)
                elif column.values.dtype.kind in TEMPORAL_DTYPE_KINDS:
                    column = NumericColumns(convert_to_days(column.values), column.mask)
            elif not as_categorical:
                is_temporal = self.get_value_type(name) in (
                    ColumnType.datetime,
                    ColumnType.duration,
                )
                parse_column = self._parse_dates if is_temporal else self._parse_column
                column = parse_column(name, column, first_row)
            columns[request] = column
        return columns

    def _parse_column(self, name: str, column: CategoricalColumn, first_row: int) -> NumericColumns:
        return parse_labels(
            column, lambda row: self.format_location(first_row + row, f"column {name!r}")
        )

    def _parse_dates(self, name: str, column: CategoricalColumn, first_row: int) -> NumericColumns:
        is_day_first = detect_day_first(
            map(str, [*self.get_description(name).head, *column.labels])
        )
        return parse_labels(
            column,
            lambda row: self.format_location(first_row + row, f"column {name!r}"),
            lambda text: math.nan if text in MISSING_LITERALS else parse_days(text, is_day_first),
            _DATE_SUGGESTION,
            "an unambiguous date or duration",
        )
