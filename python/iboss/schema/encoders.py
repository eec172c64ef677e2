"""Encoders, which turn a table's columns into a model's numeric columns, alike in every batch."""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from iboss.base.errors import DataError, format_list
from iboss.base.types import BoolArray
from iboss.schema.pooling import get_labels
from iboss.tables import ColumnBatch, ColumnRequest, Label, NumericColumns
from iboss.tables.sparse_columns import MISSING_INDEX, SparseColumns

type Levels = Mapping[str, tuple[Label, ...]]
type EncodedColumns = NumericColumns | SparseColumns

# A factor with more indicators stays codes. Up to here, dense SIMD kernels are as fast.
MAX_DENSE_INDICATORS = 16

# The baseline of a flag, such as "Y" or nothing, in which a missing value is a level.
BLANK_LEVEL = ""
_MISSING_CODE, _UNKNOWN_CODE = MISSING_INDEX, -2


def _format_level(label: Label | None) -> str:
    """Return text that is equal for 9 and "9", or True and "true": a text file has no types."""
    return str(label).lower() if str(label).lower() in ("true", "false") else str(label)


def encode_levels(batch: ColumnBatch, name: str, levels: Sequence[Label]) -> NDArray[np.int16]:
    """Return each row's index into `levels`, or -1 where the value is missing."""
    column = batch.get_categorical(name)
    if tuple(column.labels) == tuple(levels):  # much faster than a lookup of each label
        return column.codes.astype(np.int16, copy=False)
    code_of: dict[Label | None, int] = {level: code for code, level in enumerate(levels)}
    if levels:
        code_of |= dict.fromkeys(get_labels(levels[-1]), len(levels) - 1)
    code_of[None] = missing_code = code_of.get(BLANK_LEVEL, _MISSING_CODE)
    label_codes = [code_of.get(label, _UNKNOWN_CODE) for label in column.labels]
    if _UNKNOWN_CODE in label_codes:
        code_of_text = {_format_level(x): code for x, code in code_of.items() if x is not None}
        label_codes = [
            code_of_text.get(_format_level(label), code) if code == _UNKNOWN_CODE else code
            for label, code in zip(column.labels, label_codes, strict=True)
        ]
    if missing_code == _MISSING_CODE and label_codes == list(range(len(label_codes))):
        return column.codes.astype(np.int16, copy=False)
    codes = column.map_labels(label_codes, missing_code, np.int16)
    if codes.min(initial=0) == _UNKNOWN_CODE:
        row = int(codes.argmin())
        raise DataError(
            f"row {batch.first_row + row} of column {name!r} is "
            f"{column.labels[column.codes[row]]!r}, which is not among the levels of the fit: "
            + format_list(map(repr, levels))
        )
    return codes


def _mask_missing_rows(values: NDArray[np.generic], codes: NDArray[np.integer]) -> NumericColumns:
    if codes.min(initial=0) >= 0:
        return NumericColumns(values)
    return NumericColumns(values, np.broadcast_to((codes < 0).T, values.T.shape).T)


class ColumnEncoder(ABC):
    """A row-by-row map from some of a table's columns to numeric columns."""

    @property
    @abstractmethod
    def term_names(self) -> tuple[str, ...]:
        """The names of the output columns."""

    @property
    @abstractmethod
    def required_columns(self) -> Sequence[ColumnRequest]:
        """The input columns."""

    @property
    @abstractmethod
    def bytes_per_row(self) -> int:
        """The memory that `encode_batch` allocates for each row."""

    @property
    def is_sparse(self) -> bool:
        """Whether `encode_batch` returns sparse columns."""
        return False

    @abstractmethod
    def encode_batch(self, batch: ColumnBatch) -> Sequence[EncodedColumns]:
        """Return blocks of shape (rows,) or (rows, width), in the order of `term_names`."""

    def encode_dense_batch(self, batch: ColumnBatch) -> list[NumericColumns]:
        """Call `encode_batch` on an encoder that is not sparse, such as that of a role."""
        blocks = self.encode_batch(batch)
        assert not self.is_sparse
        return [block for block in blocks if isinstance(block, NumericColumns)]

    def find_missing(self, batch: ColumnBatch) -> dict[str, BoolArray]:
        """Return a (rows,) mask for each column or term that makes some rows unusable."""
        names, offset = self.term_names, 0
        masks: dict[str, BoolArray] = {}
        for block in self.encode_batch(batch):
            if isinstance(block, SparseColumns):
                block_masks, width = block.find_missing_cells(), block.column_count
            else:
                block_masks = dict(enumerate(np.atleast_2d(block.find_missing().T)))
                width = len(block_masks)
            masks |= {names[offset + j]: mask for j, mask in block_masks.items() if mask.any()}
            offset += width
        return masks

    def get_computed_levels(self) -> Levels:
        """Return the levels of each factor that is computed from columns, by a key of its own."""
        return {}

    def find_computed_levels(self, batch: ColumnBatch) -> Mapping[str, Sequence[Label]]:
        """Return the levels that those factors have in a batch of usable rows."""
        return {}


class InterceptEncoder(ColumnEncoder):
    """A column of ones, which stands for the intercept in a model without covariates."""

    @property
    def term_names(self) -> tuple[str, ...]:
        return ("intercept",)

    @property
    def required_columns(self) -> Sequence[ColumnRequest]:
        return ()

    @property
    def bytes_per_row(self) -> int:
        return 0

    def encode_batch(self, batch: ColumnBatch) -> list[NumericColumns]:
        return [NumericColumns(np.broadcast_to(1.0, batch.row_count))]


@dataclass(frozen=True)
class IndicatorEncoder(ColumnEncoder):
    """Numeric columns unchanged, and each factor as indicators of its levels after the first.

    Without an intercept, the first factor has an indicator for every level.
    """

    columns: tuple[str, ...]
    levels: Levels = field(default_factory=dict)
    intercept: bool = True

    def _count_baseline_levels(self, name: str) -> int:
        return int(self.intercept or name != next(iter(self.levels)))

    @property
    def term_names(self) -> tuple[str, ...]:
        return self._expanded_names if self.levels else self.columns

    @functools.cached_property
    def _expanded_names(self) -> tuple[str, ...]:
        names = []
        for name in self.columns:
            if name not in self.levels:
                names.append(name)
                continue
            first = self._count_baseline_levels(name)
            names += [f"{name}[{'T.' * first}{level}]" for level in self.levels[name][first:]]
        return tuple(names)

    def find_terms_without(self, names: Collection[str]) -> list[int]:
        """Return the indices of the terms of every column that is not in `names`."""
        terms: list[int] = []
        start = 0
        for name in self.columns:
            width = 1
            if name in self.levels:
                width = max(len(self.levels[name]) - self._count_baseline_levels(name), 0)
            terms += () if name in names else range(start, start + width)
            start += width
        return terms

    @functools.cached_property
    def required_columns(self) -> Sequence[ColumnRequest]:
        return [ColumnRequest(name, name in self.levels) for name in self.columns]

    @property
    def bytes_per_row(self) -> int:
        return sum(2 if self._stays_codes(name) else len(x) for name, x in self.levels.items())

    def _stays_codes(self, name: str) -> bool:
        return len(self.levels[name]) - self._count_baseline_levels(name) > MAX_DENSE_INDICATORS

    @property
    def is_sparse(self) -> bool:
        return any(map(self._stays_codes, self.levels))

    def encode_batch(self, batch: ColumnBatch) -> list[EncodedColumns]:
        return [
            self._encode_factor(batch, name) if name in self.levels else batch.get_numeric(name)
            for name in self.columns
        ]

    def find_missing(self, batch: ColumnBatch) -> dict[str, BoolArray]:
        masks = {
            request.name: batch.columns[request].find_missing()
            for request in self.required_columns
            if not request.as_categorical or self._can_be_missing(request.name)
        }
        return {name: mask for name, mask in masks.items() if mask.any()}

    def _can_be_missing(self, name: str) -> bool:
        levels = self.levels[name]
        return len(levels) > self._count_baseline_levels(name) and levels[0] != BLANK_LEVEL

    def _encode_factor(self, batch: ColumnBatch, name: str) -> EncodedColumns:
        codes = encode_levels(batch, name, self.levels[name])
        first_code, level_count = self._count_baseline_levels(name), len(self.levels[name])
        if self._stays_codes(name):
            return SparseColumns(codes, None, None, np.arange(level_count) - first_code)
        indicator_codes = np.arange(first_code, level_count, dtype=codes.dtype)
        return _mask_missing_rows((indicator_codes[:, None] == codes).T, codes)


@dataclass(frozen=True)
class StratumEncoder(ColumnEncoder):
    """One column with a code for each combination of some factors' levels."""

    levels: Levels

    def __post_init__(self) -> None:
        if math.prod(map(len, self.levels.values())) > 2**53:
            raise DataError(f"by gives too many strata, from {format_list(map(repr, self.levels))}")

    @property
    def term_names(self) -> tuple[str, ...]:
        return (", ".join(self.levels),)

    @property
    def required_columns(self) -> Sequence[ColumnRequest]:
        return [ColumnRequest(name, True) for name in self.levels]

    @property
    def bytes_per_row(self) -> int:
        return 24  # the code, and the row's entry in the index of its stratum

    def encode_batch(self, batch: ColumnBatch) -> list[NumericColumns]:
        strata = None
        for name, levels in self.levels.items():
            codes = encode_levels(batch, name, levels).astype(np.int64)
            if strata is not None:
                is_missing = (codes < 0) | (strata < 0)
                codes = np.where(is_missing, _MISSING_CODE, strata * len(levels) + codes)
            strata = codes
        assert strata is not None
        return [_mask_missing_rows(strata, strata)]
