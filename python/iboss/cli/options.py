"""The options that the commands share, under the names of the Python arguments."""

import csv
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from iboss.base.types import ColumnKey
from iboss.families.registry import FAMILY_NAMES, build_family
from iboss.methods import METHODS
from iboss.methods.allocation import ALLOCATIONS
from iboss.tables import Files

type _Command = Callable[..., None]
_FILE_OPTIONS = (
    "sep",
    "decimal",
    "encoding",
    "skip_rows",
    "skip_footer",
    "header",
    "na_values",
    "keep_default_na",
)


class CommaSeparatedList[Item](click.ParamType[list[Item]]):
    """A list such as ``a,b``. An item that contains a comma must be in double quotes."""

    def __init__(self, name: str, parse_item: Callable[[str], Item]) -> None:
        self.name, self.parse_item = f"{name},...", parse_item

    def convert(
        self, value: str, param: click.Parameter | None, ctx: click.Context | None
    ) -> list[Item]:
        try:
            return [
                self.parse_item(cell.strip())
                for cell in next(csv.reader([value], skipinitialspace=True))
            ]
        except ValueError, csv.Error:
            self.fail(f"expected {self.name.upper()}, got {value!r}", param, ctx)


def parse_column_key(text: str) -> ColumnKey:
    """Return an int for a canonical integer: a column index, unless a column has that name."""
    return int(text) if text.removeprefix("-").isdecimal() and str(int(text)) == text else text


COLUMN_LIST = CommaSeparatedList("column", parse_column_key)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
METHOD_NAME = click.Choice(list(METHODS))

by_option = click.option("--by", type=COLUMN_LIST, help="Strata, among which k is divided.")
allocation_option = click.option(
    "--allocation",
    type=click.Choice(ALLOCATIONS),
    default="equal",
    help="Equal numbers of rows for the strata, or numbers in proportion to their sizes.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def _parse_frequency(text: str) -> float:
    return int(text) if text.isdecimal() else float(text)


_MODEL_OPTIONS = [
    click.option(
        "--response",
        "y",
        type=parse_column_key,
        metavar="COLUMN",
        help="The response, which is never a covariate.",
    ),
    click.option(
        "--columns", type=COLUMN_LIST, help="The covariates. [default: all except ids and dates]"
    ),
    click.option(
        "--formula",
        help='The model, such as "fare ~ km * C(zone)". --columns then controls selection.',
    ),
    click.option(
        "--min-frequency",
        type=_parse_frequency,
        metavar="NUMBER",
        help="Pool the levels of a factor that have fewer rows than this count or fraction.",
    ),
    click.option(
        "--family",
        type=click.Choice(FAMILY_NAMES, case_sensitive=False),
        default="gaussian",
        help="The distribution of the response, with its link.",
    ),
    click.option("--quantile", type=float, help="The level of --family quantile. [default: 0.5]"),
    click.option("--power", type=float, help="The variance power of tweedie, from 1 to 2."),
    click.option(
        "--alpha", type=float, help="The overdispersion of negative_binomial. [default: estimated]"
    ),
    click.option(
        "--intercept/--no-intercept", default=True, help="Whether the model has an intercept."
    ),
    click.option(
        "--missing",
        type=click.Choice(["drop", "raise"]),
        default="drop",
        help="How to handle a row with a missing value.",
    ),
    click.option("--seed", type=click.IntRange(min=0), help="Makes random selection reproducible."),
]
_READER_OPTIONS = [
    click.argument("paths", metavar="DATA...", nargs=-1, required=True),
    click.option(
        "--threads",
        type=click.IntRange(min=1),
        help="The number of threads. [default: all available]",
    ),
    click.option(
        "--progress/--no-progress",
        default=None,
        help="Whether to show a progress bar. [default: on a terminal]",
    ),
    click.option(
        "--sep", help=r"The field separator, \t, or \s+ for aligned columns. [default: detected]"
    ),
    click.option(
        "--decimal", type=click.Choice([".", ","]), help="The decimal mark. [default: detected]"
    ),
    click.option("--encoding", default="utf-8", help="The text encoding, such as cp1252."),
    click.option(
        "--skip-rows",
        type=click.IntRange(min=0),
        help="Lines above the header. [default: detected]",
    ),
    click.option(
        "--skip-footer", type=click.IntRange(min=0), help="Rows at the end that are not data."
    ),
    click.option(
        "--header/--no-header",
        default=None,
        help="Whether there is a header line. [default: detected]",
    ),
    click.option(
        "--na-values",
        type=CommaSeparatedList("text", str),
        multiple=True,
        help="Additional strings that denote a missing value.",
    ),
    click.option(
        "--keep-default-na/--no-keep-default-na",
        default=True,
        help="Whether NA, null and the like denote a missing value, as empty cells do.",
    ),
]


def add_data_options(command: _Command) -> _Command:
    """Add the options of the model, and those of `add_reader_options`."""
    command = add_reader_options(command)

    @functools.wraps(command)
    def run_with_family(
        family: str,
        power: float | None,
        alpha: float | None,
        quantile: float | None,
        **options: Any,
    ) -> None:
        command(family=build_family(family, power, alpha, quantile), **options)

    return functools.reduce(
        lambda decorated, option: option(decorated), reversed(_MODEL_OPTIONS), run_with_family
    )


def add_reader_options(command: _Command) -> _Command:
    """Add the options for reading. `command` receives the paths and reader options as `files`."""

    @functools.wraps(command)
    def run_with_files(paths: tuple[str, ...], **options: Any) -> None:
        options["na_values"] = [token for tokens in options["na_values"] for token in tokens]
        files = Files(paths, **{name: options.pop(name) for name in _FILE_OPTIONS})
        command(files=files, **options)

    return functools.reduce(
        lambda decorated, option: option(decorated), reversed(_READER_OPTIONS), run_with_files
    )
