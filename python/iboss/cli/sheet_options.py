"""The options that name a label sheet or a file of row indices, and the reading of such files."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from iboss.api.sheets import read_rows_table
from iboss.base.errors import DataError
from iboss.base.types import IndexArray
from iboss.cli.options import parse_column_key
from iboss.tables import Files
from iboss.tables.sheets.sheet import Sheet

type _Command = Callable[..., None]

predictions_option = click.option(
    "--predictions",
    type=parse_column_key,
    metavar="COLUMN",
    help="Any model's prediction of the response, for every row.",
)


class SheetFormat(NamedTuple):
    """A spreadsheet saves in its own dialect, so a sheet shares few options with its pool."""

    encoding: str
    decimal: str | None
    na_values: Sequence[str]

    def make_files(self, path: Path) -> Files:
        return Files(path, encoding=self.encoding, decimal=self.decimal, na_values=self.na_values)

    def read_rows(
        self,
        option: str,
        path: Path | None,
        label_columns: Sequence[str] = (),
        is_subset: bool = False,
    ) -> Sheet | IndexArray | None:
        if path is None:
            return None
        try:
            return read_rows_table(option, self.make_files(path), label_columns, is_subset)
        except DataError as error:
            message = str(error).replace("--encoding", "--sheet-encoding")
            raise DataError(message.replace("--decimal", "--sheet-decimal")) from None


def add_sheet_options(command: _Command) -> _Command:
    """Add options that `command` receives as `sheet_format`. Apply it before the data options."""

    @click.option("--sheet-encoding", help="The encoding of a label sheet. [default: --encoding]")
    @click.option(
        "--sheet-decimal",
        type=click.Choice([".", ","]),
        help="The decimal mark of a label sheet. [default: detected]",
    )
    @functools.wraps(command)
    def run_with_sheet_format(
        files: Files, sheet_encoding: str | None, sheet_decimal: str | None, **options: Any
    ) -> None:
        sheet_format = SheetFormat(sheet_encoding or files.encoding, sheet_decimal, files.na_values)
        command(files=files, sheet_format=sheet_format, **options)

    return run_with_sheet_format
