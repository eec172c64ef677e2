"""``iboss select``."""

from pathlib import Path
from typing import Any

import click
import numpy as np

from iboss.api.select import select as select_subdata
from iboss.cli.options import (
    EXISTING_FILE,
    METHOD_NAME,
    OUTPUT_FILE,
    CommaSeparatedList,
    add_data_options,
    allocation_option,
    by_option,
)
from iboss.cli.output import open_atomic_output, output_option, raw_option
from iboss.cli.role_options import add_role_options
from iboss.cli.rows import check_output_size, omit_absent_response, open_pool, write_rows
from iboss.cli.sheet_options import SheetFormat, add_sheet_options
from iboss.results import Subdata
from iboss.tables import Files
from iboss.tables.output.formats import TEXT_SUFFIXES, resolve_output_format
lazy from iboss.cli.state import select_with_state


@click.command()
@click.option("-k", "k", type=click.IntRange(min=1), required=True, help="The number of rows.")
@click.option("--method", type=METHOD_NAME, default="iboss", help="The selection method.")
@output_option
@raw_option
@click.option("--row-index", is_flag=True, help="Write a label sheet, with a column iboss_row.")
@click.option("--indices", is_flag=True, help="Write only the zero-based row indices.")
@click.option("--all-columns", is_flag=True, help="Select on every column: there is no response.")
@by_option
@allocation_option
@click.option(
    "--keep",
    type=EXISTING_FILE,
    help="Rows that must be in the result: a label sheet, or row indices.",
)
@click.option(
    "--coef",
    type=CommaSeparatedList("number", float),
    help="Coefficients, intercept first, instead of a pilot fit.",
)
@click.option(
    "--state", type=OUTPUT_FILE, help="Add DATA to the selection in this file, or create it."
)
@add_role_options
@add_data_options
@add_sheet_options
def select(
    files: Files,
    sheet_format: SheetFormat,
    output: Path | None,
    raw: bool,
    row_index: bool,
    indices: bool,
    all_columns: bool,
    keep: Path | None,
    state: Path | None,
    **options: Any,
) -> None:
    """Select the k most informative rows, and write them with all their columns.

    DATA is CSV, TSV, Parquet, Arrow IPC, .xlsx or .npy: one file, several, a quoted pattern, a
    directory, or - for standard input. A weighted method adds the column iboss_weight.

    \b
    Example:
      iboss select trips.parquet -k 1000 --response fare -o subset.csv
    """
    if indices and row_index:
        raise click.UsageError("give --indices or --row-index, not both")
    if indices and output and output.suffix.lower() not in TEXT_SUFFIXES:
        raise click.UsageError(
            f"--indices writes plain text, so the output must end in .txt, got {output.name!r}; "
            "--row-index writes positions in any format"
        )
    output_format = None if indices else resolve_output_format(output)
    pool = open_pool(files, keep, sheet_format, all_columns, options)
    if state is not None:
        options |= {"keep": keep, "row_index": row_index}
        return select_with_state(state, files, output, output_format, raw, options)
    if row_index:
        omit_absent_response(pool, options)
    if output_format is not None:
        check_output_size(output_format, pool, options["k"])
    input_paths = [*pool.reader.paths, None if row_index else keep]
    with open_atomic_output(output, input_paths, kept_path=keep) as stream:
        subdata = select_subdata(pool.reader, keep=pool.keep, **options)
        if output_format is None:
            stream.write(_format_indices(subdata).encode())
        else:
            write_rows(stream, output_format, pool, subdata, is_sheet=row_index, is_raw=raw)
    click.echo(repr(subdata), err=True)


def _format_indices(subdata: Subdata) -> str:
    if subdata.weights is not None and np.ptp(subdata.weights) > 0:
        raise click.UsageError(
            f"--indices would lose the weights of these {subdata.method!r} rows, and a fit without "
            "them is biased; use --row-index, whose output --keep and --subdata read too"
        )
    return "".join(f"{row}\n" for row in subdata)
