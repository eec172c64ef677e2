"""The ``iboss`` command. Results go to standard output, and diagnostics to standard error."""

import warnings

import click

from iboss import __version__
from iboss.base.errors import ArgumentError, DataError, IbossWarning, MissingExtraError
from iboss.cli.compare import compare
from iboss.cli.demo import demo
from iboss.cli.fit import fit
from iboss.cli.predict import predict
from iboss.cli.sample import sample
from iboss.cli.select import select


class _ErrorHandlingGroup(click.Group):
    """Converts exceptions to messages and exit codes, and prints each warning on one line."""

    def invoke(self, ctx: click.Context) -> object:
        with warnings.catch_warnings():
            warnings.simplefilter("always", IbossWarning)
            warnings.showwarning = lambda message, *_, **__: click.echo(
                f"Warning: {message}", err=True
            )
            try:
                return super().invoke(ctx)
            except ArgumentError as error:
                raise click.UsageError(str(error)) from None
            except BrokenPipeError:
                raise  # click handles EPIPE by exiting without a message
            except (DataError, MissingExtraError, MemoryError, OSError) as error:
                raise click.ClickException(str(error) or "out of memory") from None


@click.group(
    cls=_ErrorHandlingGroup,
    commands=[select, sample, fit, predict, compare, demo],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__, prog_name="iboss")
def main() -> None:
    """Pick the most informative rows of a big table, and fit regressions on them.

    Exit status: 0 success, 1 data error, 2 usage error.
    """
