"""The steps that `select` and `sample` share: open the pool and any kept sheet, and write rows."""

from pathlib import Path
from typing import IO, Any, NamedTuple

import click
import numpy as np

from iboss.api.sheets import find_label_columns
from iboss.base.errors import ArgumentError
from iboss.base.resources import resolve_thread_count
from iboss.base.types import IndexArray
from iboss.cli.output import report_escaped_cells
from iboss.cli.sheet_options import SheetFormat
from iboss.results import Subdata
from iboss.tables import Files, TableReader
from iboss.tables.factory import open_files
from iboss.tables.output.formats import FileType, OutputFormat
from iboss.tables.sheets.pool import check_label_headers
from iboss.tables.sheets.sheet import Sheet
lazy from iboss.cli.sheet_table import KeptCells, append_weights, build_sheet
lazy from iboss.tables.arrow import ArrowTable
lazy from iboss.tables.csv.writer import TextOptions
lazy from iboss.tables.output.rows import make_text_options, take_cells, take_output_rows
lazy from iboss.tables.output.writers import open_table_writer
lazy from iboss.tables.xlsx.writer import check_worksheet_size


class Pool(NamedTuple):
    reader: TableReader
    label_columns: list[str]
    keep: Sheet | IndexArray | None
    keep_files: Files | None


def open_pool(
    files: Files,
    keep_path: Path | None,
    sheet_format: SheetFormat,
    all_columns: bool,
    options: dict[str, Any],
) -> Pool:
    """Open the data and ``--keep``. A response given by position is named in `options`."""
    if not all_columns and all(options[name] is None for name in ("y", "columns", "formula")):
        raise click.UsageError(
            "give --response, --columns, --formula or --all-columns, "
            "so that rows are not selected on the response by accident"
        )
    reader = open_files(files, resolve_thread_count(options["threads"]))
    if isinstance(options["y"], int):
        options["y"] = reader.resolve_column("y", options["y"])
    label_columns = find_label_columns(options["y"], options["formula"])
    keep = sheet_format.read_rows("--keep", keep_path, label_columns)
    if isinstance(keep, Sheet) and keep.metadata and not label_columns:
        label_columns = list(keep.metadata.label_columns)
        if len(label_columns) == 1 and label_columns[0] in (*keep.cells, *reader.column_names):
            options["y"] = label_columns[0]
    if isinstance(keep, Sheet):
        check_label_headers(keep, label_columns)
    keep_files = None if keep_path is None else sheet_format.make_files(keep_path)
    return Pool(reader, label_columns, keep, keep_files)


def omit_absent_response(pool: Pool, options: dict[str, Any]) -> None:
    """Remove from `options` a response that has no column yet, which the sheet will add."""
    kept_names = pool.keep.cells if isinstance(pool.keep, Sheet) else {}
    absent_names = set(pool.label_columns).difference(pool.reader.column_names, kept_names)
    if not absent_names:
        return
    headers = {name.strip().casefold(): name for name in pool.reader.column_names}
    for name in sorted(absent_names):
        if (header := headers.get(name.strip().casefold())) is not None:
            raise ArgumentError(
                f"the response {name!r} is not a column of the data, which have {header!r}; give "
                "that name, or a different one for a new column"
            )
    if isinstance(pool.keep, Sheet) and pool.keep.metadata and pool.keep.metadata.label_columns:
        raise ArgumentError(
            f"the response {min(absent_names)!r} is a column of neither the data nor "
            f"{pool.keep.name}, which was written for {pool.keep.metadata.label_columns[0]!r}"
        )
    if options["columns"] is None and options["formula"] is None:
        click.echo(f"The data have no column {min(absent_names)!r}, so it is added.", err=True)
    if options["y"] is None:
        options["formula"] = "~" + options["formula"].partition("~")[2]
    options["y"] = options["event"] = None


def check_output_size(output_format: OutputFormat, pool: Pool, k: int) -> None:
    """Refuse more rows than the format holds, before they are selected."""
    if output_format.file_type is FileType.xlsx:
        check_worksheet_size(min(k, pool.reader.row_count or 0), len(pool.reader.column_names))


def _read_kept_cells(pool: Pool, decimal_mark: str) -> KeptCells | None:
    if not isinstance(sheet := pool.keep, Sheet) or pool.keep_files is None:
        return None
    saved_offsets = np.sort(sheet.offsets)
    table = take_cells(open_files(pool.keep_files, 1), saved_offsets, decimal_mark)
    table = table.take(np.searchsorted(saved_offsets, sheet.offsets))
    earlier_columns = sheet.metadata.label_columns if sheet.metadata else ()
    return KeptCells(sheet.rows, table, [*pool.label_columns, *earlier_columns])


def write_rows(
    stream: IO[bytes],
    output_format: OutputFormat,
    pool: Pool,
    subdata: Subdata,
    *,
    is_sheet: bool,
    is_raw: bool,
) -> None:
    """Write the chosen rows with all their columns and any weights."""
    options = make_text_options(pool.reader, output_format, escapes_formulas=not is_raw)
    table = take_output_rows(pool.reader, subdata.indices, output_format, options)
    if is_sheet:
        kept, mark = _read_kept_cells(pool, options.decimal_mark), options.decimal_mark
        is_text = output_format.file_type is FileType.text
        table = build_sheet(table, pool.reader, subdata, pool.label_columns, kept, mark, is_text)
    else:
        table = append_weights(table, subdata)
    if table.num_columns > len(pool.reader.column_names):  # these are found by name
        options = options._replace(has_header=True)
    write_table(stream, output_format, table, options)


def write_table(
    stream: IO[bytes], output_format: OutputFormat, table: ArrowTable, options: TextOptions
) -> None:
    with open_table_writer(stream, output_format, options) as writer:
        writer.write_table(table)
    report_escaped_cells(writer.escaped_count)
