"""Restores the pool's factors in a sheet, whose file may have lost their types and level orders."""

import contextlib
import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from iboss.base.types import IndexArray
from iboss.tables.column_types import BOOLEAN_LITERALS, ColumnDescription, StorageType
from iboss.tables.columns import MISSING_LITERALS, CategoricalColumn, Label
from iboss.tables.reader import ColumnRequest, TableReader
from iboss.tables.sheets.record import FactorRecord
from iboss.tables.sheets.views import RetypedSheet, read_columns

_MAX_RESPONSE_LEVEL_COUNT = 100


def _normalize_label(label: Label | None) -> Label | None:
    """Return the value that a file without types may give for `label`."""
    if not isinstance(label, str):
        return label
    if label in MISSING_LITERALS:
        return None
    with contextlib.suppress(ValueError):
        return int(label)
    with contextlib.suppress(ValueError):
        return number if math.isfinite(number := float(label)) else label
    return BOOLEAN_LITERALS.get(label.lower(), label)


def record_factor(
    pool: TableReader, name: str, labels: Sequence[Label | None], is_response: bool
) -> FactorRecord:
    """Record the factor `name` of `pool`, whose `labels` are those of the sheet's sorted rows."""
    present = dict.fromkeys(label for label in labels if label is not None)
    declared = [level for level in pool.get_declared_levels(name) if level is not None]
    if not is_response or len(declared) > _MAX_RESPONSE_LEVEL_COUNT:
        declared = [level for level in declared if level in present]
    converted = [label for label in present if not isinstance(_normalize_label(label), str)]
    levels = list(dict.fromkeys([*declared, *converted]))
    counts = Counter(map(_normalize_label, [None, *levels]))
    codes: dict[Label | None, int] = {
        level: code for code, level in enumerate(levels) if counts[_normalize_label(level)] > 1
    }
    return FactorRecord(
        levels=levels,
        declared_count=len(declared),
        is_ordered=bool(pool.get_declared_levels(name, ordered_only=True)),
        ambiguous_codes=[codes.get(label, -1) for label in labels] if codes else [],
    )


def _describe_factor(record: FactorRecord) -> ColumnDescription:
    declared = record["levels"][: record["declared_count"]]
    return ColumnDescription(
        StorageType.dictionary,
        read_levels=lambda ordered_only: (
            () if ordered_only and not record["is_ordered"] else declared
        ),
    )


def _restore_labels(
    record: FactorRecord, column: CategoricalColumn, offsets: IndexArray
) -> list[Label | None]:
    """Return each saved cell as the level that it spells, or else unchanged."""
    levels = record["levels"]
    spellings = {_normalize_label(level): level for level in levels}
    saved = [*column.labels, None]
    exact_labels = {None, *MISSING_LITERALS, *(each for each in levels if isinstance(each, str))}
    labels = [
        label if label in exact_labels else spellings.get(_normalize_label(label), label)
        for label in saved
    ]
    cells = [labels[code] for code in column.codes]
    for offset, code in zip(offsets, record["ambiguous_codes"], strict=False):
        label = saved[column.codes[offset]]
        if code >= 0 and label == _normalize_label(levels[code]):
            cells[offset] = levels[code]
    return cells


def restore_factors(
    reader: TableReader,
    offsets: IndexArray,
    records: Mapping[str, FactorRecord],
    label_columns: Collection[str],
) -> TableReader:
    """Return the sheet `reader` with the pool's factors. Its sorted rows are at `offsets`."""
    requests = [ColumnRequest(name, True) for name in records if name in reader.column_names]
    factors = {}
    for (name, _), column in read_columns(reader, requests).items():
        assert isinstance(column, CategoricalColumn)
        record = records[name]
        cells = _restore_labels(record, column, offsets)
        codes = {label: code for code, label in enumerate(dict.fromkeys(cells))}
        # Labels may be entered in another coding than the pool's, such as numbers for words.
        is_pool_coding = record["declared_count"] and codes.keys() <= {None, *record["levels"]}
        if name not in label_columns or is_pool_coding:
            restored = CategoricalColumn(np.array([codes[cell] for cell in cells]), list(codes))
            factors[name] = _describe_factor(record), restored
    return RetypedSheet(reader, reader.column_names, factors)
