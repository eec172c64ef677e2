"""``iboss predict``."""

from pathlib import Path

import click
import numpy as np

from iboss.api.load import load
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError, DataError
from iboss.base.types import FloatArray
from iboss.cli.options import EXISTING_FILE, add_reader_options
from iboss.cli.output import open_atomic_output, output_option, raw_option, report_escaped_cells
from iboss.results import Fit, LassoFit
from iboss.sources.prediction import (
    BatchPredictor,
    UnknownPolicyName,
    locate_invalid_cells,
    open_new_data,
)
from iboss.tables import ColumnBatch, Files, TableReader, open_table
from iboss.tables.output.formats import FileType, resolve_output_format
lazy from iboss.tables.output.extended import AddedColumns, write_extended_table
lazy from iboss.tables.xlsx.writer import check_worksheet_size


def _load_model(path: Path, is_trusted: bool) -> Fit | LassoFit:
    model = load(path, is_trusted)
    if not isinstance(model, Fit | LassoFit):
        raise DataError(
            f"{str(path)!r} must hold a fit, but it holds a saved {type(model).__name__}"
        )
    return model


def _parse_column_or_number(text: str | None, reader: TableReader) -> str | float | None:
    if text is None or text in reader.column_names:
        return text
    try:
        return float(text)
    except ValueError:
        return text  # it is reported as an unknown column


def _make_column_names(
    name: str, has_interval: bool, classes: tuple[object, ...], reader: TableReader
) -> list[str]:
    names = [name, f"{name}_lower", f"{name}_upper"] if has_interval else [name]
    names = [f"{name}_{label}" for label in classes] or names
    if existing := [each for each in names if each in reader.column_names]:
        raise ArgumentError(
            f"the data already have a column {existing[0]!r}; give another name with --name"
        )
    return names


@click.command()
@click.argument("model_path", metavar="MODEL", type=EXISTING_FILE)
@output_option
@click.option(
    "--interval",
    type=click.Choice(["confidence", "prediction"]),
    help="Add limits for the mean, or for a new observation of a linear model.",
)
@click.option("--alpha", type=float, default=0.05, help="One minus the level of the interval.")
@click.option(
    "--unknown",
    type=click.Choice(["raise", "nan"]),
    default="raise",
    help="Whether a level that the fit has not seen is an error, or gives no prediction.",
)
@click.option("--offset", metavar="COLUMN|NUMBER", help="Replaces the fit's offset column.")
@click.option("--exposure", metavar="COLUMN|NUMBER", help="Replaces the fit's exposure column.")
@click.option("--name", default="prediction", help="The name of the added column.")
@click.option("--trusted", is_flag=True, help="Let the model's formula run any Python code.")
@raw_option
@add_reader_options
def predict(
    *,
    model_path: Path,
    files: Files,
    output: Path | None,
    interval: str | None,
    alpha: float,
    unknown: UnknownPolicyName,
    offset: str | None,
    exposure: str | None,
    name: str,
    trusted: bool,
    raw: bool,
    threads: int | None,
    progress: bool | None,
) -> None:
    """Write the rows of DATA with a column of predictions.

    MODEL is a file of iboss fit --save. A row with a missing covariate has no prediction.

    \b
    Examples:
      iboss predict model.json "new/*.parquet" -o scored.parquet
      iboss predict model.json today.csv --interval confidence --unknown nan
    """
    output_format, context = resolve_output_format(output), ExecutionContext(threads, progress)
    model = _load_model(model_path, trusted)
    if interval is None:
        predictor = model._make_predictor()
    elif isinstance(model, Fit):
        predictor = model._make_predictor(interval, alpha)
    else:
        raise ArgumentError(f"--interval needs a fit with a covariance, but MODEL is {model!r}")
    reader = open_table(files, context.thread_count)
    names = _make_column_names(name, interval is not None, model._schema.classes, reader)
    if output_format.file_type is FileType.xlsx:
        check_worksheet_size(reader.row_count or 0, len(reader.column_names) + len(names))
    offsets = [_parse_column_or_number(text, reader) for text in (offset, exposure)]
    new_data = open_new_data(
        model._schema, reader, context, "drop", offsets[0], offsets[1], unknown
    )
    batch_predictor, missing_count = BatchPredictor(new_data, predictor), 0

    def predict_batch(batch: ColumnBatch) -> FloatArray:
        nonlocal missing_count
        values = batch_predictor.predict_batch(batch)
        missing_count += int(np.isnan(np.atleast_2d(values.T)[0]).sum())
        return values

    added = AddedColumns(names, new_data.reader, batch_predictor.required_columns, predict_batch)
    input_paths = [model_path, *getattr(reader, "paths", ())]
    with open_atomic_output(output, input_paths) as stream, locate_invalid_cells(new_data):
        escaped_count = write_extended_table(
            stream, output_format, reader, added, context, escapes_formulas=not raw
        )
    report_escaped_cells(escaped_count)
    if missing_count:
        reason = "a missing value" + " or an unknown level" * (unknown == "nan")
        click.echo(f"{missing_count:,} rows with {reason} have no prediction.", err=True)
