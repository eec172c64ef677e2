"""What ``iboss select --state`` records with a selector, and how two such records merge."""

from typing import Any, NamedTuple

from iboss.api.selector_state import SelectorState
from iboss.base.errors import ArgumentError
from iboss.tables.stored_rows import drop_text_columns


class FileRecord(NamedTuple):
    """A file that has been counted. Equal content in another partition is other data."""

    path: str
    size: int
    sha256: str
    partition: str
    head: list[str]  # a short hash of each of the first rows

    def shares_head_rows(self, other: FileRecord) -> bool:
        """Return whether `other` has at least half of the first rows of this file."""
        shared_count = sum(row in other.head for row in self.head)
        return 2 * shared_count >= min(len(self.head), max(len(other.head), 1))


def get_file_records(state: SelectorState) -> list[FileRecord]:
    return [FileRecord(**fields) for fields in state.metadata.get("files", ())]


def _check_files_disjoint(records: list[FileRecord], other_records: list[FileRecord]) -> None:
    with_rows = [record for record in records if record.head]
    by_content = {(record.sha256, record.partition): record for record in with_rows}
    by_path = {record.path: record for record in with_rows}
    for record in other_records:
        earlier = by_content.get((record.sha256, record.partition)) or by_path.get(record.path)
        if earlier and earlier.shares_head_rows(record):
            raise ArgumentError(
                f"other has counted {record.path!r}, and this selector has counted it as "
                f"{earlier.path!r}, so its rows would count twice"
            )


def merge_metadata(
    state: SelectorState, other: SelectorState
) -> tuple[SelectorState, SelectorState]:
    """Return `state` with the metadata of both, and `other` with cells valid in that layout."""
    ours, theirs = state.metadata, other.metadata
    for name in ("na_values", "keep_default_na"):
        if name in ours and name in theirs and ours[name] != theirs[name]:
            raise ArgumentError(f"other must have {name}={ours[name]!r}, got {theirs[name]!r}")
    records, other_records = get_file_records(state), get_file_records(other)
    _check_files_disjoint(records, other_records)
    merged: dict[str, Any] = {**theirs, **ours}
    if other_records:
        layout, other_layout = ours.get("text_layout"), theirs.get("text_layout")
        layout = layout if state.summary else other_layout
        files = [record._asdict() for record in records + other_records]
        merged |= {"files": files, "text_layout": layout}
        if other_layout and other_layout["decimal_mark"] != (layout or {}).get("decimal_mark"):
            other = other._replace(rows=tuple(map(drop_text_columns, other.rows)))
    return state._replace(metadata=merged), other
