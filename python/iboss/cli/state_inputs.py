"""Identifies input files by content, so that ``--state`` counts each one once."""

import copy
import hashlib
import os
from collections.abc import Sequence
from pathlib import Path

import click

from iboss.api.selector_metadata import FileRecord
from iboss.base.errors import DataError
from iboss.tables import ColumnRequest, ColumnType, Files, TableReader
from iboss.tables.factory import open_files
from iboss.tables.files.multi_file import MultiFileReader
from iboss.tables.files.paths import find_files

_HEAD_ROW_COUNT = 16
_BLOCK_SIZE = 1 << 20


def _hash_prefix(path: Path, size: int) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(min(size - stream.tell(), _BLOCK_SIZE)):
            digest.update(block)
    return digest.hexdigest()


def _hash_head_rows(reader: TableReader) -> list[str]:
    names = sorted(reader.column_names)
    names = [name for name in names if reader.get_value_type(name) is not ColumnType.unsupported]
    requests, hashes = [ColumnRequest(name, True) for name in names], []
    for batch in reader.iter_head_batches(requests, _HEAD_ROW_COUNT) if requests else ():
        columns = [batch.get_categorical(name) for name in names]
        for row in range(batch.row_count):
            cells = [None if codes[row] < 0 else labels[codes[row]] for codes, labels in columns]
            hashes.append(hashlib.sha256(repr(cells).encode()).hexdigest()[:8])
    return hashes


def _check_no_overlap(path: Path, record: FileRecord, counted: Sequence[FileRecord]) -> None:
    """Raise if the file repeats rows of one that was counted. Report a reused name otherwise."""
    is_name_reused = False
    for earlier in counted:
        if earlier.partition != record.partition or not earlier.head:
            continue
        is_name_reused |= earlier.path == record.path
        if not earlier.shares_head_rows(record):
            continue
        is_extension = earlier.size < record.size and (
            _hash_prefix(path, earlier.size) == earlier.sha256
        )
        if is_extension or earlier.path == record.path:
            change = "has been appended to" if is_extension else "has changed"
            raise DataError(
                f"{str(path)!r} {change} since it was counted as {earlier.path!r}, so its earlier "
                "rows would count twice; pass only the new rows, in a file with another name, or "
                "rebuild the state from all the files"
            )
    if is_name_reused:
        click.echo(
            f"{str(path)!r} has other content than the file counted under that name; "
            "its rows are added, and the earlier ones remain.",
            err=True,
        )


def open_new_files(
    files: Files, counted: Sequence[FileRecord], thread_count: int
) -> tuple[MultiFileReader | None, list[FileRecord]]:
    """Return the reader of the files that are not in `counted`, and the records of all files."""
    # The reader checks these versions, so the bytes that it reads are those that were hashed.
    file_set, records = find_files(files), list(counted)
    known = {(record.sha256, record.partition) for record in records}
    paths, versions, readers, skipped = [], [], [], []
    for path, version in zip(file_set.paths, file_set.versions, strict=True):
        directories = Path(os.path.abspath(path)).parts[file_set.root_depth : -1]
        partition = "/".join(part for part in directories if "=" in part[1:])
        size = path.stat().st_size
        if ((digest := _hash_prefix(path, size)), partition) in known:
            skipped.append(path)
            continue
        single_file = copy.copy(files)
        single_file.paths = (str(path),)
        opened = open_files(single_file, thread_count)
        record = FileRecord(str(path.resolve()), size, digest, partition, _hash_head_rows(opened))
        _check_no_overlap(path, record, records)
        known.add((digest, partition))
        records.append(record)
        paths.append(path)
        versions.append(version)
        readers.append(opened.schema_reader)
    if skipped:
        others = f" and {len(skipped) - 1:,} more files" if len(skipped) > 1 else ""
        click.echo(f"Skipped {str(skipped[0])!r}{others}: already counted, by content.", err=True)
    if not paths:
        return None, records
    file_set = file_set._replace(paths=paths, versions=versions)
    return MultiFileReader(file_set, readers, thread_count), records
