"""``iboss fit``."""

import contextlib
import json
from pathlib import Path
from typing import Any

import click

from iboss.api.fit import fit as fit_subdata
from iboss.api.sheets import find_label_columns
from iboss.cli.options import (
    EXISTING_FILE,
    METHOD_NAME,
    OUTPUT_FILE,
    add_data_options,
    allocation_option,
    by_option,
    json_option,
)
from iboss.cli.output import open_atomic_output
from iboss.cli.role_options import add_role_options, groups_option
from iboss.cli.sheet_options import SheetFormat, add_sheet_options, predictions_option
from iboss.tables import Files
lazy from iboss.tables.files.paths import find_paths


@click.command()
@click.option(
    "-k",
    "k",
    type=click.IntRange(min=1),
    help="The number of rows to estimate from. [default: the full-data fit, unless --method]",
)
@click.option("--method", type=METHOD_NAME, help="The selection method. [default with -k: hybrid]")
@click.option("--refine", is_flag=True, help="Continue to the full-data fit, in a few more passes.")
@click.option("--check/--no-check", default=True, help="Compare the fit with the full data.")
@click.option(
    "--subdata",
    type=EXISTING_FILE,
    help="A label sheet, or a file of row indices, to fit instead of -k and --method.",
)
@predictions_option
@click.option(
    "--cov-type",
    type=click.Choice(["robust", "nonrobust", "HC0", "HC1", "HC2", "HC3", "cluster"], False),
    help="The standard errors. [default: robust, or cluster with --groups]",
)
@click.option("--save", type=OUTPUT_FILE, help="Write the model to a JSON file, for iboss predict.")
@by_option
@allocation_option
@groups_option
@json_option
@add_role_options
@add_data_options
@add_sheet_options
def fit(
    files: Files,
    sheet_format: SheetFormat,
    subdata: Path | None,
    save: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Fit a regression on all rows, on k selected rows, or on a label sheet.

    DATA is CSV, TSV, Parquet, Arrow IPC, .xlsx or .npy: one file, several, or a quoted pattern. A
    column iboss_weight is used as sampling weights.

    \b
    Examples:
      iboss fit trips.csv.gz --response fare --columns km,minutes -k 2000 --json
      iboss fit "trips/*.parquet" --formula "tipped ~ km + C(zone)" --family binomial --refine
    """
    if options["y"] is None and options["formula"] is None:
        raise click.UsageError("give --response or --formula")
    label_columns = find_label_columns(options["y"], options["formula"])
    rows = sheet_format.read_rows("--subdata", subdata, label_columns)
    given_options = {name: value for name, value in options.items() if value is not None}
    input_paths = [subdata, *find_paths(files)] if save else []
    # The output is opened first, so that a bad path fails before a long fit.
    with open_atomic_output(save, input_paths) if save else contextlib.nullcontext() as stream:
        result = fit_subdata(files, subdata=rows, **given_options)
        if stream is not None:
            result._write_json(stream)
    click.echo(json.dumps(result.to_dict(), indent=2) if as_json else result.summary())
    # The rows of a sheet have a seed too, but this run drew no new rows.
    seed = result.subdata.seed if result.subdata and result.subdata.new_indices.size else None
    if seed is not None and options["seed"] is None:
        click.echo(f"--seed {seed} reproduces this fit.", err=True)
