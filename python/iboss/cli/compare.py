"""``iboss compare``."""

import contextlib
import json
from pathlib import Path
from typing import Any

import click

from iboss.cli.options import OUTPUT_FILE, CommaSeparatedList, add_data_options, json_option
from iboss.cli.output import open_atomic_output
from iboss.tables import Files
from iboss.tables.files import find_paths
lazy from iboss.comparison import compare as compare_methods
lazy from iboss.plot import new_figure

_IMAGE_SUFFIXES = (".png", ".svg", ".pdf")


@click.command()
@click.option(
    "-k", "k", type=CommaSeparatedList("number", int), required=True, help="The numbers of rows."
)
@click.option(
    "--methods",
    type=CommaSeparatedList("method", str),
    help="[default: uniform sampling and the main methods]",
)
@click.option(
    "--repeats", type=click.IntRange(min=1), default=20, help="The number of bootstrap samples."
)
@click.option("--plot", type=OUTPUT_FILE, help="Plot the result to a PNG, SVG or PDF file.")
@json_option
@add_data_options
def compare(files: Files, plot: Path | None, as_json: bool, **options: Any) -> None:
    """Compare methods on your own data. With no response: efficiency, energy distance and time.

    \b
    Example:
      iboss compare trips.parquet --response fare -k 500,1000 --plot compare.png
    """
    with contextlib.ExitStack() as stack:
        if plot:
            if plot.suffix.lower() not in _IMAGE_SUFFIXES:
                raise click.UsageError(
                    f"--plot must end in {', '.join(_IMAGE_SUFFIXES)}, got {plot.name!r}"
                )
            figure = new_figure()
            stream = stack.enter_context(open_atomic_output(plot, find_paths(files)))
        result = compare_methods(files, **options)
        click.echo(json.dumps(result.to_dict(), indent=2) if as_json else result)
        if plot:
            result.plot(ax=figure.subplots())
            figure.savefig(stream, format=plot.suffix[1:].lower(), dpi=150)
