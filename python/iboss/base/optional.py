"""Optional packages."""

import importlib

from iboss.base.errors import MissingExtraError
from iboss.base.resources import check_library_memory


def check_extra_installed(module: str, extra: str, purpose: str) -> None:
    """Import `module`, or raise an error that names the `extra` that installs it."""
    check_library_memory(module)
    try:
        importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'{purpose} needs {error.name}; install it with: pip install "iboss[{extra}]"'
        ) from error
