"""Builds the table that `select` and `sample` write: the rows, their weights, and any labels."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from iboss.base.errors import DataError
from iboss.base.types import FloatArray, IndexArray
from iboss.results import Subdata
from iboss.tables import ColumnType, TableReader, to_label
from iboss.tables.arrow import ArrowArray, ArrowTable
from iboss.tables.columns import MISSING_LITERALS
from iboss.tables.csv.numbers import parse_number
from iboss.tables.csv.writer import format_cells
from iboss.tables.escaping import unescape_text
from iboss.tables.output.cell_types import convert_cells
from iboss.tables.output.rows import find_bare_literal_indices, find_numeric_indices
from iboss.tables.sheets import CHECK_COLUMN, COLUMN_PREFIX, ROW_COLUMN, WEIGHT_COLUMN
from iboss.tables.sheets.factors import record_factor
from iboss.tables.sheets.record import FactorRecord, SheetMetadata, encode_records
from iboss.tables.sheets.sheet import get_design_column
from iboss.tables.sheets.signatures import Cells, compute_signatures, make_cells
from iboss.tables.sheets.views import restore_column_name

_MAX_SIGNED_COLUMN_COUNT = 1000  # keeps a check cell far below a spreadsheet's limit


class KeptCells(NamedTuple):
    """The cells of an earlier sheet, as text, for its sorted `rows`."""

    rows: IndexArray
    table: ArrowTable
    label_columns: Sequence[str]


def _get_state_columns(subdata: Subdata) -> dict[str, FloatArray]:
    weights = {} if subdata.weights is None else {WEIGHT_COLUMN: subdata.weights}
    return weights | {get_design_column(name): values for name, values in subdata._design.items()}


def _append_columns(table: ArrowTable, columns: Mapping[str, object]) -> ArrowTable:
    for name, values in columns.items():
        if name in table.column_names:
            raise DataError(
                f"the data already have a column {name}, so they are chosen rows; pass their pool, "
                "with --keep for a later round"
            )
        table = table.append_column(name, [values])
    return table


def append_weights(table: ArrowTable, subdata: Subdata) -> ArrowTable:
    return _append_columns(table, _get_state_columns(subdata))


def _parse_cell(cell: str | None, decimal_mark: str) -> object:
    try:
        return parse_number(cell.strip(), decimal_mark) if cell else None
    except ValueError:
        return to_label(cell)


def _convert_to_cells(array: ArrowArray, is_numeric: bool, decimal_mark: str) -> Cells:
    texts = format_cells(array, decimal_mark).to_pylist()
    return make_cells(
        [_parse_cell(text, decimal_mark) if is_numeric else to_label(text) for text in texts]
    )


def _is_blank(cell: str | None) -> bool:
    return cell is None or cell.strip() in MISSING_LITERALS


def _merge_kept_cells(
    table: ArrowTable,
    pool_columns: Sequence[str],
    rows: IndexArray,
    kept: KeptCells,
    decimal_mark: str,
    is_text: bool,
) -> ArrowTable:
    """Copy the labels, the added columns, and what was entered in the pool's blank cells."""
    offsets, names = np.searchsorted(rows, kept.rows), [*pool_columns]
    names += table.column_names[len(names) :]
    for name, array in zip(kept.table.column_names, kept.table.columns, strict=True):
        if (name := restore_column_name(name)).startswith(COLUMN_PREFIX):
            continue
        is_new = name not in names
        cells: list[str | None] = [None] * len(rows)
        if not is_new:
            cells = format_cells(table.column(names.index(name)), decimal_mark).to_pylist()
        merged = list(cells)
        is_own = name in kept.label_columns or name not in pool_columns
        for offset, cell in zip(offsets, array.to_pylist(), strict=True):
            if cell and (is_own or (_is_blank(merged[offset]) and not _is_blank(cell))):
                merged[offset] = unescape_text(cell)
        column = pa.array(merged, pa.string())
        column = column if is_text else convert_cells(column)
        if is_new and (any(merged) or not name.startswith("Unnamed: ")):
            table, names = table.append_column(name, column), [*names, name]
        elif merged != cells:
            index = names.index(name)
            table = table.set_column(index, table.column_names[index], column)
    return table


def _record_factors(
    table: ArrowTable, pool: TableReader, label_columns: Sequence[str]
) -> dict[str, FactorRecord]:
    records, bare_indices = {}, find_bare_literal_indices(pool.schema_reader)
    for index, name in enumerate(pool.column_names):
        if pool.get_value_type(name) is ColumnType.categorical:
            labels = list(map(to_label, table.column(index).to_pylist()))
            if index in bare_indices:
                labels = [None if label in MISSING_LITERALS else label for label in labels]
            records[name] = record_factor(pool, name, labels, name in label_columns)
    return records


def build_sheet(
    table: ArrowTable,
    pool: TableReader,
    subdata: Subdata,
    label_columns: Sequence[str],
    kept: KeptCells | None,
    decimal_mark: str,
    is_text: bool,
) -> ArrowTable:
    """Return a label sheet, given the chosen rows of `pool` as `table`."""
    types = {name: pool.get_column_type(name) for name in pool.column_names}
    numeric_indices = set(find_numeric_indices(pool))
    signed_columns = {
        name: index in numeric_indices
        for index, name in enumerate(pool.column_names[:_MAX_SIGNED_COLUMN_COUNT])
        if name not in label_columns and types[name] is not ColumnType.unsupported
    }
    signatures = np.empty((len(subdata), len(signed_columns)), np.uint8)
    for index, (name, is_numeric) in enumerate(signed_columns.items()):
        array = table.column(pool.get_column_index(name))
        cells = _convert_to_cells(array, is_numeric, decimal_mark)
        signatures[:, index] = compute_signatures(cells, is_numeric)
    covariate_types = (ColumnType.numeric, ColumnType.categorical)
    metadata = SheetMetadata(
        subdata.n_rows,
        subdata.n_dropped,
        subdata.method,
        subdata.seed,
        subdata.weights is not None,
        list(subdata._design),
        label_columns,
        pool.column_names,
        {
            name: column_type.value
            for name, column_type in types.items()
            if column_type not in covariate_types or name in subdata.unused
        },
        signed_columns,
        _record_factors(table, pool, label_columns),
    )
    empty_columns = {name: pa.nulls(len(subdata)) for name in label_columns if name not in types}
    table = _append_columns(table, empty_columns)
    if kept is not None:
        rows = subdata.indices
        table = _merge_kept_cells(table, pool.column_names, rows, kept, decimal_mark, is_text)
    state = _get_state_columns(subdata)
    values = np.array([*state.values()], np.float64).reshape(len(state), len(subdata)).T
    records = encode_records(metadata, subdata.indices, values, signatures)
    return _append_columns(table, {ROW_COLUMN: subdata.indices, **state, CHECK_COLUMN: records})
