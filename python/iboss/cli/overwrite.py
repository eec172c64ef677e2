"""Refuses an output that would destroy labels."""

import warnings
from pathlib import Path
lazy import zipfile
lazy from xml.etree import ElementTree

from iboss.base.errors import ArgumentError, DataError
from iboss.tables import Files, open_table
from iboss.tables.sheets import CHECK_COLUMN, ROW_COLUMN
from iboss.tables.sheets.sheet import read_sheet
from iboss.tables.sheets.views import restore_column_name

_HEAD_BYTES = 1 << 20


def _may_have_entries(path: Path) -> bool:
    """A sheet that cannot be read, or that fails its checks, is assumed to have labels."""
    try:
        reader = open_table(Files(path))
    except DataError:
        with path.open("rb") as file:
            return ROW_COLUMN.encode() in file.read(_HEAD_BYTES).replace(b"\0", b"")
    if {ROW_COLUMN, CHECK_COLUMN}.isdisjoint(map(restore_column_name, reader.column_names)):
        return False
    try:
        return (
            read_sheet(str(path), reader).has_entries()
            or _has_uncopied_parts(path)
            or _find_uncached_formula(path) is not None
        )
    except DataError:
        return True


def _has_uncopied_parts(path: Path) -> bool:
    """Return whether `path` is a workbook with comments or with several worksheets."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as workbook:
        names = workbook.namelist()
    worksheet_count = sum(name.startswith("xl/worksheets/sheet") for name in names)
    return worksheet_count > 1 or any("comment" in name.lower() for name in names)


def _find_uncached_formula(path: Path) -> str | None:
    """Return the reference of a workbook's first formula without a value, which reads as blank."""
    if not zipfile.is_zipfile(path):
        return None
    with zipfile.ZipFile(path) as workbook:
        names = [name for name in workbook.namelist() if name.startswith("xl/worksheets/sheet")]
        for name in names:
            with workbook.open(name) as file:
                for _, element in ElementTree.iterparse(file):
                    if element.tag.endswith("}row"):
                        element.clear()
                    elif element.tag.endswith("}c") and element.find("{*}f") is not None:
                        value = element.findtext("{*}v")
                        if value is None or not (value or element.get("t") == "str"):
                            return element.get("r", "without a reference")
    return None


def check_no_labels_lost(path: Path, is_kept: bool) -> None:
    """Raise `ArgumentError` unless the file `path` can be replaced.

    `is_kept` means that the new content has all the labels and notes in its cells.
    """
    if is_kept:
        if _has_uncopied_parts(path):
            raise ArgumentError(
                f"the output {str(path)!r} has comments or other worksheets, which would be lost; "
                "write to another path"
            )
        if (cell := _find_uncached_formula(path)) is not None:
            raise ArgumentError(
                f"cell {cell} of the output {str(path)!r} is a formula without a computed value, "
                "which would be lost; open and save the workbook in a spreadsheet program"
            )
        return
    with warnings.catch_warnings(action="ignore"):
        if _may_have_entries(path):
            raise ArgumentError(
                f"the output {str(path)!r} is a label sheet with labels or notes in it; give it "
                "as --keep, write to another path, or delete it"
            )
