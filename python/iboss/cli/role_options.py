"""The options that give a column a per-row role in the model."""

import functools
from collections.abc import Callable

import click

from iboss.cli.options import COLUMN_LIST, parse_column_key

_HELP_TEXTS = {
    "--weights": "Case weights; with a proportion as the response, the numbers of trials.",
    "--freq-weights": "The number of identical rows that each row stands for.",
    "--offset": "Added to the linear predictor.",
    "--exposure": "Its logarithm is added to the linear predictor.",
}
_ROLE_OPTIONS = [
    *(
        click.option(name, type=parse_column_key, metavar="COLUMN", help=text)
        for name, text in _HELP_TEXTS.items()
    ),
    click.option("--event", help="The value of a binary response that counts as 1."),
]

groups_option = click.option(
    "--groups", type=COLUMN_LIST, help="One or two columns of clusters, for the standard errors."
)


def add_role_options(command: Callable[..., None]) -> Callable[..., None]:
    return functools.reduce(
        lambda decorated, option: option(decorated), reversed(_ROLE_OPTIONS), command
    )
