"""Atomic output: the destination never contains a partial result."""

import contextlib
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import click

from iboss.base.atomic_file import open_atomic_file
from iboss.base.errors import ArgumentError
from iboss.cli.options import OUTPUT_FILE
from iboss.cli.overwrite import check_no_labels_lost

output_option = click.option(
    "-o",
    "--output",
    type=OUTPUT_FILE,
    help="A CSV, TSV, Parquet, Feather or .xlsx file. [default: CSV on standard output]",
)
raw_option = click.option(
    "--raw", is_flag=True, help="Do not escape text that a spreadsheet would evaluate, such as =A1."
)


@contextlib.contextmanager
def open_atomic_output(
    path: Path | None, input_paths: Iterable[Path | None], kept_path: Path | None = None
) -> Iterator[IO[bytes]]:
    """Yield standard output if `path` is None, or a temporary file that replaces it on success.

    `kept_path` is an input that may be replaced, since the output has all its labels.
    """
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if path.exists() and any(
        input_path and path.samefile(input_path) for input_path in input_paths
    ):
        raise ArgumentError(f"the output {str(path)!r} is also an input")
    if path.is_file():
        check_no_labels_lost(path, is_kept=kept_path is not None and path.samefile(kept_path))
    with open_atomic_file(path) as stream:
        yield stream


def report_escaped_cells(count: int) -> None:
    if count:
        click.echo(
            f"{count:,} cells that a spreadsheet would evaluate were given a leading apostrophe; "
            "--raw leaves them unchanged.",
            err=True,
        )
