"""``iboss sample``."""

from pathlib import Path
from typing import Any

import click

from iboss.api.chosen_rows import resolve_excluded_rows
from iboss.api.sample import sample as sample_subdata
from iboss.cli.options import EXISTING_FILE, add_data_options, by_option
from iboss.cli.output import open_atomic_output, output_option, raw_option
from iboss.cli.role_options import add_role_options
from iboss.cli.rows import check_output_size, omit_absent_response, open_pool, write_rows
from iboss.cli.sheet_options import SheetFormat, add_sheet_options, predictions_option
from iboss.tables import Files
from iboss.tables.output.formats import resolve_output_format


@click.command()
@click.option(
    "-k", "k", type=click.IntRange(min=1), required=True, help="The number of rows, kept ones too."
)
@output_option
@raw_option
@click.option("--all-columns", is_flag=True, help="Sample on every column: there is no response.")
@click.option(
    "--keep", type=EXISTING_FILE, help="The label sheet of the last round, or row indices."
)
@click.option(
    "--exclude",
    type=EXISTING_FILE,
    help="Rows that cannot be labelled: row indices, or rows of a label sheet.",
)
@predictions_option
@by_option
@add_role_options
@add_data_options
@add_sheet_options
def sample(
    files: Files,
    sheet_format: SheetFormat,
    output: Path | None,
    raw: bool,
    all_columns: bool,
    keep: Path | None,
    exclude: Path | None,
    **options: Any,
) -> None:
    """Draw k rows to label, and write them as a label sheet.

    DATA is the pool: CSV, TSV, Parquet, Arrow IPC, .xlsx or .npy, or - for standard input. The
    sheet has the response column, which is added if the pool lacks it, and the labels of --keep.

    \b
    Examples:
      iboss sample pool.csv -k 300 --response outcome -o round1.csv
      iboss sample pool.csv -k 1000 --response outcome --keep round1.csv -o round2.csv
      iboss fit pool.csv --subdata round2.csv --response outcome
    """
    output_format = resolve_output_format(output)
    pool = open_pool(files, keep, sheet_format, all_columns, options)
    omit_absent_response(pool, options)
    check_output_size(output_format, pool, options["k"])
    excluded = sheet_format.read_rows("--exclude", exclude, is_subset=True)
    if excluded is not None:
        excluded = resolve_excluded_rows(pool.reader, excluded, pool.label_columns)
    with open_atomic_output(output, [*pool.reader.paths, exclude], kept_path=keep) as stream:
        subdata = sample_subdata(pool.reader, keep=pool.keep, exclude=excluded, **options)
        write_rows(stream, output_format, pool, subdata, is_sheet=True, is_raw=raw)
    click.echo(repr(subdata), err=True)
