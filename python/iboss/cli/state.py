"""``iboss select --state``: adds files to a saved selection."""

import contextlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any

import click
import filelock

from iboss.api.incremental import IncrementalSelector, find_changed_option
from iboss.api.selector_file import read_state
from iboss.api.selector_metadata import get_file_records
from iboss.api.selector_state import SelectorState, add_batch
from iboss.base.context import ExecutionContext
from iboss.base.errors import ArgumentError
from iboss.cli.output import open_atomic_output
from iboss.cli.rows import write_table
from iboss.cli.state_inputs import open_new_files
from iboss.families import GAUSSIAN
from iboss.tables import Files
from iboss.tables.files.paths import find_paths
from iboss.tables.output.formats import FileType, OutputFormat
from iboss.tables.stored_rows import copy_rows, select_stored_rows
lazy from iboss.cli.state_cells import TextLayout, describe_text_layout
lazy from iboss.tables.arrow import to_arrow_table
lazy from iboss.tables.csv.writer import TextOptions

_SELECTOR_OPTIONS = ("k", "method", "y", "columns", "intercept", "missing", "seed")
_DEFAULTS = {"family": GAUSSIAN, "allocation": "equal", "row_index": False}
_FLAGS = {"k": "-k", "y": "--response"}


def _format_flag(name: str) -> str:
    return _FLAGS.get(name, f"--{name.replace('_', '-')}")


def _check_supported(options: Mapping[str, Any]) -> None:
    supported = (*_SELECTOR_OPTIONS, "threads", "progress")
    for name, value in options.items():
        if name not in supported and value != _DEFAULTS.get(name):
            raise ArgumentError(f"{_format_flag(name)} cannot be used with --state")


@contextlib.contextmanager
def _lock_state(path: Path) -> Iterator[None]:
    """The lock is on another file, since the state is replaced. It ends with this process."""
    if not path.resolve().parent.is_dir():
        raise ArgumentError(f"the directory of --state {str(path)!r} does not exist")
    lock_path = path.resolve().with_name(f".{path.resolve().name}.lock")
    try:
        with filelock.FileLock(lock_path, blocking=False):
            yield
    except filelock.Timeout:
        raise click.ClickException(
            f"another process has locked {str(path)!r} to update it; run again when it has finished"
        ) from None


def _load_state(path: Path, files: Files, options: Mapping[str, Any]) -> SelectorState:
    """Return the saved state, whose options must be the given ones, or else an empty state."""
    new = IncrementalSelector(**{name: options[name] for name in _SELECTOR_OPTIONS})._state
    state = read_state(path) if path.exists() else new
    given = {"na_values": sorted(files.na_values), "keep_default_na": files.keep_default_na}
    saved = given | dict(state.metadata) | state.options._asdict()
    state = state._replace(metadata=given | dict(state.metadata))
    changed = [name for name, value in given.items() if saved[name] != value]
    changed += filter(None, [find_changed_option(state.options, new.options)])
    changed += ["seed"] if options["seed"] not in (None, state.options.seed) else []
    if changed:
        name, given = changed[0], given | new.options._asdict()
        raise ArgumentError(
            f"{str(path)!r} was created with {_format_flag(name)} {saved[name]!r}, "
            f"got {given[name]!r}; keep the options, or give a new --state"
        )
    return state


def _get_text_layout(state: SelectorState) -> TextLayout | None:
    fields = state.metadata.get("text_layout")
    return TextLayout(**fields) if fields else None


def _add_new_files(state: SelectorState, files: Files, context: ExecutionContext) -> SelectorState:
    reader, records = open_new_files(files, get_file_records(state), context.thread_count)
    if reader is None:
        return state
    layout = _get_text_layout(state) if state.summary else describe_text_layout(reader)
    state = add_batch(state, reader, context, {}, layout.copy_rows if layout else copy_rows)
    metadata = {
        "files": [record._asdict() for record in records],
        "text_layout": layout and layout._asdict(),
    }
    return state._replace(metadata={**state.metadata, **metadata})


def _write_rows(
    stream: IO[bytes], output_format: OutputFormat, selector: IncrementalSelector, is_raw: bool
) -> None:
    state, offsets = selector._get_selection()
    assert state.summary is not None
    names, options = state.summary.column_names, TextOptions()
    table = to_arrow_table(select_stored_rows(state.rows[0], offsets), names)
    if layout := _get_text_layout(state):
        is_text = output_format.file_type is FileType.text
        table = layout.format_rows(table, names, is_text)
        options = layout.make_options(names) if is_text else options
    write_table(stream, output_format, table, options._replace(escapes_formulas=not is_raw))


def select_with_state(
    path: Path,
    files: Files,
    output: Path | None,
    output_format: OutputFormat | None,
    is_raw: bool,
    options: Mapping[str, Any],
) -> None:
    """Add the new `files` to the state at `path`, and write the rows, or their indices."""
    _check_supported(options)
    if files.get_file_object() is not None:
        raise ArgumentError(
            "standard input ('-') cannot be used with --state, which hashes each file before "
            "reading its rows; write the input to a file first"
        )
    if output is not None and output.resolve() == path.resolve():
        raise ArgumentError(f"--state and the output are both {str(path)!r}")
    context = ExecutionContext(options["threads"], options["progress"])
    with _lock_state(path), open_atomic_output(output, find_paths(files)) as stream:
        saved = _load_state(path, files, options)
        state = _add_new_files(saved, files, context)
        selector = IncrementalSelector._from_state(state, options["threads"])
        subdata = selector.get_subdata()
        # If the process dies after this, a retry skips the files and writes the output.
        if state is not saved:
            selector.save(path)
        if output_format is None:
            stream.write("".join(f"{row}\n" for row in subdata).encode())
        else:
            _write_rows(stream, output_format, selector, is_raw)
    click.echo(repr(subdata), err=True)
