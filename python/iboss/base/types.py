"""Type aliases for arrays and for user input."""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

type FloatArray = NDArray[np.float64]
type IndexArray = NDArray[np.int64]
type BoolArray = NDArray[np.bool_]
type JsonValue = bool | int | float | str | Sequence[JsonValue] | dict[str, JsonValue] | None


class ColumnarData(Protocol):
    """A data frame, series, Arrow table or Dask collection of any library."""

    def __len__(self) -> int: ...


class FileCollection(Protocol):
    """Paths with reader options, as `iboss.Files` holds them."""

    @property
    def paths(self) -> object: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


class LazyQuery(Protocol):
    def collect_schema(self) -> object: ...


type StreamInput = ArrowStream | LazyQuery
type FilePath = str | os.PathLike[str]
type TableInput = (
    ArrayLike
    | ColumnarData
    | Mapping[Any, object]
    | FilePath
    | Sequence[FilePath]
    | FileCollection
    | Iterable[object]
    | StreamInput
)
type ColumnKey = str | int
type ColumnKeys = ColumnKey | Iterable[ColumnKey]
type ColumnInput = ColumnKey | ArrayLike | ColumnarData  # a column's key, or one value per row
type RowsInput = ArrayLike  # row indices, a boolean mask, or a Subdata
type MissingPolicyName = Literal["drop", "raise"]
# A type alias is evaluated lazily, so this one does not import numpy.random.
type Seed = int | np.random.Generator | None

EMPTY_INDICES: IndexArray = np.empty(0, np.int64)
