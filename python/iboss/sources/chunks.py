"""Chunks, which are batches in the form that the core reads, and their encoding."""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from iboss import _core
from iboss.base.types import IndexArray
from iboss.schema.encoders import ColumnEncoder, EncodedColumns
from iboss.sources.row_values import RowValues, gather_rows
from iboss.sources.source import make_constant_model
from iboss.sources.sparse_rows import split_blocks
from iboss.tables import ColumnBatch, ColumnRequest

_MAX_CHUNK_BYTES = 16 << 20


class RowGroups(NamedTuple):
    """The rows with ``codes[i]`` are at the ascending ``offsets[starts[i] : starts[i + 1]]``."""

    codes: IndexArray  # ascending
    starts: IndexArray
    offsets: IndexArray

    def count_rows(self) -> dict[int, int]:
        return dict(zip(self.codes.tolist(), np.diff(self.starts).tolist(), strict=True))

    def get_offsets(self) -> dict[int, IndexArray]:
        bounds = zip(self.codes.tolist(), itertools.pairwise(self.starts.tolist()), strict=True)
        return {code: self.offsets[start:stop] for code, (start, stop) in bounds}


def group_rows(row_codes: IndexArray) -> RowGroups:
    """Group rows by their (rows,) codes. A negative code is in no group."""
    return RowGroups(*_core.group_rows(row_codes))


@dataclass
class Chunk:
    table: _core.TableView
    strata: IndexArray | None = None  # (rows,), and negative for a row that is in no stratum

    def select_columns(
        self, columns: Sequence[int], covariate_count: int, thread_count: int
    ) -> Chunk:
        """Return some covariates, without the rows that have a missing value in any other."""
        table = self.table.with_columns(columns)
        checked = self.table
        if self.strata is not None and self.strata.min(initial=0) >= 0:
            # Without the codes, which are complete, the core can read an array in place.
            checked = checked.with_columns(range(covariate_count - 1))
        if _core.run_pass([checked], [], thread_count) == table.row_count:
            return Chunk(table, self.strata)
        model = make_constant_model(np.zeros(covariate_count))
        is_missing = np.isnan(model.predict_mean(self.table, thread_count)[:, 0])
        strata = None if self.strata is None else np.where(is_missing, -1, self.strata)
        return Chunk(table.with_subset(np.flatnonzero(~is_missing)), strata)

    @functools.cached_property
    def groups(self) -> RowGroups:
        """The rows of each stratum, which are all usable."""
        assert self.strata is not None
        return group_rows(self.strata)

    @functools.cached_property
    def stratum_offsets(self) -> dict[int, IndexArray]:
        return self.groups.get_offsets()

    def filter_indices(self, indices: IndexArray) -> IndexArray:
        """Return those of the ascending `indices` that are in this chunk."""
        start = self.table.first_row
        begin, end = np.searchsorted(indices, (start, start + self.table.row_count))
        return indices[begin:end]

    def gather_rows(self, indices: IndexArray, thread_count: int) -> RowValues:
        return gather_rows([self.table], indices, thread_count)


class ChunkEncoder(NamedTuple):
    """Encodes batches as chunks, whose covariates are the outputs of all `covariate_encoders`.

    With `has_strata`, the last output is the stratum code. With `selected_columns`, only those
    outputs are covariates, and the others serve to exclude rows with missing values.
    """

    covariate_encoders: Sequence[ColumnEncoder]
    role_encoders: Mapping[_core.Role, ColumnEncoder]
    labels: tuple[float, float] | None
    missing: _core.MissingPolicy
    has_strata: bool = False
    selected_columns: Sequence[int] | None = None

    @property
    def encoders(self) -> list[ColumnEncoder]:
        return [*self.covariate_encoders, *self.role_encoders.values()]

    @property
    def term_names(self) -> list[str]:
        return [name for encoder in self.covariate_encoders for name in encoder.term_names]

    @property
    def required_columns(self) -> list[ColumnRequest]:
        requests = (request for each in self.encoders for request in each.required_columns)
        return list(dict.fromkeys(requests))

    @property
    def bytes_per_row(self) -> int:
        return sum(encoder.bytes_per_row for encoder in self.encoders)

    def make_table(
        self, covariates: Sequence[EncodedColumns], batch: ColumnBatch
    ) -> _core.TableView:
        """Combine encoded covariates with the batch's role columns."""
        roles = {
            role: each.encode_dense_batch(batch)[0] for role, each in self.role_encoders.items()
        }
        dense, sparse = split_blocks(covariates)
        return _core.TableView(dense, roles, self.labels, self.missing, batch.first_row, sparse)

    def iter_chunks(
        self, batch: ColumnBatch, thread_count: int, is_resident: bool = False
    ) -> Iterator[Chunk]:
        """`is_resident` tells that the caller keeps every chunk, so that small ones save little."""
        row_size = self.bytes_per_row
        # Each stratum has a fixed cost in each chunk.
        max_size = _MAX_CHUNK_BYTES * (8 if is_resident and self.has_strata else 1)
        max_row_count = max(max_size // row_size, 256) if row_size else batch.row_count
        for part in batch.split_rows(max_row_count):
            blocks = [
                block for each in self.covariate_encoders for block in each.encode_batch(part)
            ]
            strata = np.asarray(blocks[-1].values, np.int64) if self.has_strata else None
            chunk = Chunk(self.make_table(blocks, part), strata)
            if self.selected_columns is not None:
                term_count = len(self.term_names)
                chunk = chunk.select_columns(self.selected_columns, term_count, thread_count)
            yield chunk
