"""The result of a selection."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from iboss.base.errors import ArgumentError, DataError
from iboss.base.types import EMPTY_INDICES, FloatArray, IndexArray
from iboss.results.savable import Savable
from iboss.tables import is_dask_collection, open_table, take_rows
from iboss.tables.factory import find_stream
from iboss.tables.fingerprint import Fingerprint, take_stream_rows


@dataclass(frozen=True, eq=False, repr=False)
class Subdata(Savable):
    """The chosen rows. It has a length, and works as a NumPy index.

    Attributes
    ----------
    indices : ndarray of int64
        Positions in the input, ascending.
    weights : ndarray or None
        For a weighted method, the inverse of each row's inclusion probability.
    method : str
        The method's name.
    seed : int or None
        Pass it as ``seed=`` to repeat the selection.
    n_rows : int
        The number of rows in the input.
    n_dropped : int
        How many of those had a missing value, and could not be chosen.
    certificate : float or None
        For ``"optimal"``, a proven lower bound on efficiency against the best possible rows.
    unused : tuple of str
        Columns that were not chosen on, because they look like ids or dates.
    new_indices : ndarray of int64
        Those of `indices` that were not given as ``keep=``.

    Examples
    --------
    >>> import numpy as np, iboss
    >>> x = np.array([5, 1, 9, 4])
    >>> x[iboss.select(x, k=2)]
    array([1, 9])
    """

    _format_name = "iboss.Subdata"

    indices: IndexArray
    weights: FloatArray | None
    method: str
    seed: int | None
    n_rows: int
    n_dropped: int
    certificate: float | None = None
    unused: tuple[str, ...] = ()
    new_indices: IndexArray = field(default_factory=EMPTY_INDICES.copy)
    # Per-row values, aligned with `indices`, that a later round or the fit's variance needs.
    _design: Mapping[str, FloatArray] = field(default_factory=dict)
    _fingerprint: Fingerprint | None = None

    def take[T](self, data: T) -> T | Any:
        """Return the chosen rows of `data`.

        Parameters
        ----------
        data : array, data frame, series, file or Dask collection
            Anything with the rows that were selected from, such as the input or its response.

        Returns
        -------
        The rows, in the type of `data`. Files give an Arrow table, and Dask gives NumPy or pandas.

        Raises
        ------
        DataError
            If `data` has another length, or if its files or the columns that were selected on have
            changed.

        Examples
        --------
        >>> import iboss
        >>> iboss.select([5, 1, 9, 4], k=2).take(["a", "b", "c", "d"])
        ['b', 'c']
        """
        if find_stream(data) is not None:
            return take_stream_rows(data, self.indices, self.n_rows, self._fingerprint)
        self._check_unchanged(data)
        return take_rows(data, self.indices, self.n_rows)

    def _check_unchanged(self, data: Any) -> None:
        is_list_of_rows = isinstance(data, (list, tuple, range)) and len(data) == self.n_rows
        if self._fingerprint is None or is_list_of_rows or is_dask_collection(data):
            return
        try:
            reader = open_table(data)
        except ArgumentError, DataError:
            return  # `take_rows` accepts more than tables, and reports the rest
        self._fingerprint.check_files("the subdata", reader)
        # A single unnamed column cannot be distinguished from a response.
        if self._fingerprint.unnamed_column_count != 1 and reader.row_count in (None, self.n_rows):
            self._fingerprint.check_values("the subdata", reader)

    def __len__(self) -> int:
        return len(self.indices)

    def __iter__(self) -> Iterator[int]:
        return map(int, self.indices)

    def __array__(
        self, dtype: DTypeLike | None = None, copy: bool | None = None
    ) -> NDArray[np.generic]:
        return np.array(self.indices, dtype) if copy else np.asarray(self.indices, dtype)

    def __repr__(self) -> str:
        fields = [f"{len(self):,} of {self.n_rows:,} rows", f"method={self.method!r}"]
        if self.weights is not None:
            fields.append("weighted")
        if self.certificate is not None:
            fields.append(f"certificate={np.floor(self.certificate * 1e4) / 1e4:.4f}")
        if self.seed is not None:
            fields.append(f"seed={self.seed}")
        if self.n_dropped:
            fields.append(f"n_dropped={self.n_dropped:,}")
        if self.unused:
            fields.append(f"unused={list(self.unused)}")
        return f"Subdata({', '.join(fields)})"
