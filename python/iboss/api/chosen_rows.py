"""``keep=`` and ``subdata=``: checks that they belong to the data, and pairs them with labels."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from iboss.api.prepare import PreparedData
from iboss.api.sheets import find_label_columns, is_table_input, make_sheet_subdata, read_rows_table
from iboss.base.errors import DataError, format_list
from iboss.base.types import ColumnInput, IndexArray, RowsInput, TableInput
from iboss.base.validation import check_row_indices
from iboss.results import Subdata
from iboss.tables import TableReader, is_dask_collection, open_table
from iboss.tables.fingerprint import record_array_fingerprint, record_fingerprint
from iboss.tables.sheets.pool import attach_sheet, check_label_headers
from iboss.tables.sheets.sheet import Sheet


class ChosenRows(NamedTuple):
    reader: TableReader  # the data, with the label columns of any sheet
    subdata: Subdata
    y: ColumnInput | None  # values for the chosen rows only are in the order of `subdata.indices`


def add_fingerprint(subdata: Subdata, prepared: PreparedData) -> Subdata:
    """Complete a newly built `subdata` with a record of the data that it was selected from."""
    reader, schema = prepared.data_reader or prepared.reader, prepared.schema
    encoder = schema.selection_covariates or schema.covariates
    fingerprint = None
    if encoder.term_names is reader.column_names:
        fingerprint = record_array_fingerprint(reader, subdata.indices)
    if fingerprint is None:
        fingerprint = record_fingerprint(reader, encoder.required_columns, subdata.indices)
    # In place, since a copy of the dataclass would slow the selection from a small array.
    object.__setattr__(subdata, "_fingerprint", fingerprint)
    return subdata


def resolve_chosen_rows(
    argument: str,
    data: TableInput | TableReader,
    rows: Subdata | RowsInput | TableInput | Sheet,
    y: ColumnInput | None,
    formula: str | None,
    thread_count: int,
    defers_row_count: bool = False,
) -> ChosenRows:
    """Resolve `rows`, the value of `argument`: a Subdata, indices, a mask, a sheet or a file.

    With `defers_row_count`, a text file is not counted for a Subdata, and the caller must call
    `check_row_count` after its first pass.
    """
    reader, label_columns = open_table(data, thread_count), find_label_columns(y, formula)
    sheet_index = _get_pandas_index(rows) if hasattr(rows, "columns") else None
    if is_table_input(rows):
        rows = read_rows_table(argument, rows, label_columns)
    if isinstance(rows, Sheet):
        check_label_headers(rows, label_columns)
        reader = attach_sheet(reader, rows, label_columns, requires_labels=argument == "subdata")
        subdata = make_sheet_subdata(rows, reader.count_rows())
        given_rows = rows.rows[np.argsort(rows.offsets)]
        sheet_index = None if sheet_index is None else sheet_index[rows.offsets]
    elif isinstance(rows, Subdata):
        _check_unchanged(argument, rows, reader, defers_row_count)
        subdata, given_rows = rows, rows.indices
    else:
        given_rows = check_row_indices(argument, rows, reader.count_rows())
        subdata = Subdata(np.sort(given_rows), None, "given", None, reader.count_rows(), 0)
    indexes = {"the index labels of the sheet": sheet_index}
    if (data_index := _get_pandas_index(data)) is not None:
        indexes["the index labels of the chosen rows"] = data_index[subdata.indices]
    y = _align_labels(argument, y, subdata, given_rows, indexes, isinstance(rows, Sheet))
    return ChosenRows(reader, subdata, y)


def resolve_excluded_rows(
    reader: TableReader, rows: RowsInput | TableInput | Sheet, label_columns: Collection[str] = ()
) -> IndexArray:
    """Resolve ``exclude=``: indices, a mask, a file of indices, or any rows of a sheet.

    A text file is not counted for indices, so the caller checks their range after its first pass.
    """
    if is_table_input(rows):
        rows = read_rows_table("exclude", rows, is_subset=True)
    if isinstance(rows, Sheet):
        attach_sheet(reader, rows, label_columns)
        return rows.rows
    values = np.asarray(rows)
    if reader.row_count is None and values.dtype.kind in "iu" and values.min(initial=0) >= 0:
        return check_row_indices("exclude", values, np.iinfo(np.int64).max)
    return check_row_indices("exclude", rows, reader.count_rows())


def check_row_count(argument: str, subdata: Subdata, reader: TableReader) -> None:
    if subdata.n_rows != (row_count := reader.count_rows()):
        raise DataError(
            f"the data changed: {argument} was selected from {subdata.n_rows:,} rows, "
            f"but data has {row_count:,}"
        )


def _check_unchanged(
    argument: str, subdata: Subdata, reader: TableReader, defers_row_count: bool
) -> None:
    if subdata._fingerprint is not None:
        subdata._fingerprint.check_files(argument, reader)
    if reader.row_count is not None or not defers_row_count:
        check_row_count(argument, subdata, reader)
    if subdata._fingerprint is not None:
        subdata._fingerprint.check_values(argument, reader)


def _get_pandas_index(values: Any) -> Any:
    return values.index if hasattr(values, "iloc") and not is_dask_collection(values) else None


def _find_order(index: Any, labels: Any) -> IndexArray | None:
    """Return the offset in a pandas `index` of each of `labels`, if they are a permutation."""
    if index.tolist() == labels.tolist():
        return np.arange(len(index))
    if not index.is_unique or index.nlevels != getattr(labels, "nlevels", 1):
        return None
    order: IndexArray = index.get_indexer(labels)
    return order if np.array_equal(np.sort(order), np.arange(len(index))) else None


def _align_labels(
    argument: str,
    y: Any,
    subdata: Subdata,
    given_rows: IndexArray,
    indexes: dict[str, Any],
    is_sheet: bool,
) -> ColumnInput | None:
    """Return y in ascending order of rows if it has one value for each, and otherwise unchanged.

    `indexes` has the pandas indexes that can identify the rows, in ascending order of rows.
    """
    k = len(subdata)
    is_sized = not (np.isscalar(y) or is_dask_collection(y)) and hasattr(y, "__len__")
    if not is_sized or getattr(y, "shape", None) == () or len(y) != k or k == 0:
        return y  # type: ignore[no-any-return]
    is_ascending, index = np.array_equal(given_rows, subdata.indices), _get_pandas_index(y)
    if index is not None:
        if (order := _match_index(argument, index, subdata, is_ascending, indexes)) is not None:
            return y.iloc[order]  # type: ignore[no-any-return]
        if k == subdata.n_rows and is_ascending:
            return y  # type: ignore[no-any-return]
        if index.tolist() != list(range(k)):
            labels = indexes.get("the index labels of the chosen rows", subdata.indices)
            raise DataError(
                f"y could be paired with {argument} by index or by position, but its index "
                f"({format_list(index, 3)}) is not that of the chosen rows "
                f"({format_list(labels, 3)}); give it their index, or pass y.to_numpy() to pair "
                "by position, in ascending order of rows"
            )
    if not (is_ascending or is_sheet or k == subdata.n_rows):
        # The caller listed the rows in an order of their own, which the labels follow.
        return _reorder_values(y, np.argsort(given_rows))  # type: ignore[no-any-return]
    if not is_ascending:
        other_order = "the order of data" if k == subdata.n_rows else "ascending order of rows"
        raise DataError(
            f"the {k:,} values of y could be in the order of {argument} "
            f"({format_list(given_rows, 3)}) or in {other_order}; sort the rows and y together, "
            "or pass y as a column's name or as a pandas Series indexed by row"
        )
    return y  # type: ignore[no-any-return]


def _reorder_values(values: Any, order: IndexArray) -> Any:
    if isinstance(values, (list, tuple, range)):
        return [values[offset] for offset in order]
    if hasattr(values, "iloc"):
        return values.iloc[order].reset_index(drop=True)
    return values.take(order) if hasattr(values, "to_pylist") else values[order]


def _match_index(
    argument: str, index: Any, subdata: Subdata, is_ascending: bool, indexes: dict[str, Any]
) -> IndexArray | None:
    """Return the order that the index of y implies, or None if it does not identify the rows."""
    is_default = index.tolist() == list(range(len(index)))
    candidates = {name: labels for name, labels in indexes.items() if labels is not None}
    # A default index is no evidence of positions, and with all rows nor is any other.
    if not is_default and (len(subdata) < subdata.n_rows or not candidates):
        candidates["row positions"] = subdata.indices
    orders = {name: _find_order(index, labels) for name, labels in candidates.items()}
    matches = {name: order for name, order in orders.items() if order is not None}
    if matches and is_default and is_ascending:
        matches["a default index, with values in ascending order of rows"] = np.arange(len(index))
    first_name = next(iter(matches), "")
    for name, order in matches.items():
        if not np.array_equal(order, matches[first_name]):
            raise DataError(
                f"the index of y could be {first_name} or {name}, which pair it with {argument} "
                "differently; pass y.to_numpy(), in ascending order of rows"
            )
    return matches.get(first_name)
