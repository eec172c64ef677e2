"""The state file of an `IncrementalSelector`. docs/incremental.md specifies the format."""

import dataclasses
import io
import json
import zipfile
import zlib
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import pyarrow as pa

from iboss.api.selector_state import SelectorOptions, SelectorState
from iboss.base.atomic_file import open_atomic_file
from iboss.base.errors import DataError
from iboss.base.optional import check_extra_installed
from iboss.base.validation import check_bool, check_choice, check_integer
from iboss.methods.candidates import Candidates
from iboss.methods.iboss import IBOSS
from iboss.methods.uniform import Uniform
from iboss.schema.column_summary import ColumnSummary, Factor
from iboss.tables import ColumnType
from iboss.tables.stored_rows import CONTAINERS, StoredRows

FORMAT_NAME, FORMAT_VERSION = "iboss.IncrementalSelector", 1
_METHODS: dict[str, type[IBOSS | Uniform]] = {"iboss": IBOSS, "uniform": Uniform}
# What zipfile, json, NumPy and pyarrow raise for damaged content, and this module for wrong values.
_CONTENT_ERRORS = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


def _encode_summary(summary: ColumnSummary) -> dict[str, Any]:
    factors = {
        name: {
            "counts": list(factor.counts.items()),
            "value_type": factor.value_type.name,
            "declared_levels": factor.declared_levels,
        }
        for name, factor in summary.factors.items()
    }
    fields = {each.name: getattr(summary, each.name) for each in dataclasses.fields(summary)}
    return fields | {"factors": factors}


def _decode_summary(fields: Mapping[str, Any]) -> ColumnSummary:
    factors = {
        name: Factor(
            Counter({label: check_integer("a count", count) for label, count in each["counts"]}),
            ColumnType[each["value_type"]],
            tuple(each["declared_levels"]),
        )
        for name, each in fields["factors"].items()
    }
    return ColumnSummary(
        tuple(fields["column_names"]),
        tuple(fields["covariates"]),
        tuple(fields["numeric_names"]),
        check_bool("are_covariates_named", fields["are_covariates_named"]),
        dict(fields["unused_columns"]),
        factors,
        check_integer("row_count", fields["row_count"], 0),
        check_bool("has_final_patterns", fields["has_final_patterns"]),
    )


def _encode_manifest(state: SelectorState) -> dict[str, Any]:
    method = state.options.method
    method_name = "uniform" if isinstance(method, Uniform) else "iboss"
    return {
        "format": FORMAT_NAME,
        "version": FORMAT_VERSION,
        "options": state.options._asdict()
        | {"method": method_name, "method_options": dataclasses.asdict(method)},
        "row_count": state.row_count,
        "candidate_count": sum(len(part.positions) for part in state.candidates),
        "usable_counts": [[sorted(pattern), n] for pattern, n in state.usable_counts.items()],
        "columns": state.summary and _encode_summary(state.summary),
        "container": state.container,
        "has_tie_limits": state.tie_limits is not None,
        "has_warned": state.has_warned,
        "metadata": dict(state.metadata),
    }


def _decode_options(fields: Mapping[str, Any]) -> SelectorOptions:
    check_choice("missing", fields["missing"], ("drop", "raise"))
    return SelectorOptions(
        check_integer("k", fields["k"]),
        _METHODS[fields["method"]](**fields["method_options"]),
        fields["y"],
        None if fields["columns"] is None else tuple(fields["columns"]),
        check_bool("intercept", fields["intercept"]),
        fields["missing"],
        None if fields["seed"] is None else check_integer("seed", fields["seed"], 0),
        check_integer("first_row", fields["first_row"], 0),
    )


def write_state(state: SelectorState, path: Path) -> None:
    """Replace `path` atomically with a pruned `state`."""
    arrays: dict[str, NDArray[np.generic]] = {}
    if state.tie_limits is not None:
        arrays["tie_limits"] = state.tie_limits
    for positions, keys, values, codes in state.candidates:
        code_matrix = np.array(list(codes.values()), np.int16).reshape(len(codes), len(keys))
        arrays |= {"positions": positions, "keys": keys, "values": values, "codes": code_matrix}
    with open_atomic_file(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        with archive.open("manifest.json", "w") as member:
            member.write(json.dumps(_encode_manifest(state), indent=1).encode())
        for rows in state.rows:
            if isinstance(rows, np.ndarray):
                arrays["rows"] = rows
                continue
            with (
                archive.open("rows.arrows", "w", force_zip64=True) as member,
                pa.ipc.new_stream(member, rows.schema) as writer,
            ):
                writer.write_table(rows)
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def _read_array(
    archive: zipfile.ZipFile, name: str, shape: tuple[int, ...], dtype: type | None
) -> NDArray[Any]:
    # Reading the whole member verifies its checksum before it is parsed.
    array = np.lib.format.read_array(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False)
    if array.shape != shape:
        raise ValueError(f"{name}.npy must have shape {shape}, got {array.shape}")
    return array if dtype is None else array.astype(dtype, casting="equiv", copy=False)


def _read_rows(archive: zipfile.ZipFile, summary: ColumnSummary, count: int) -> StoredRows:
    if "rows.arrows" not in archive.namelist():
        return _read_array(archive, "rows", (count, len(summary.column_names)), None)
    check_extra_installed("pyarrow", "files", "loading the rows of a table")
    table = pa.ipc.open_stream(archive.read("rows.arrows")).read_all()
    table.validate(full=True)
    if len(table) != count:
        raise ValueError(f"rows.arrows must have {count} rows, got {len(table)}")
    return table


def _decode_state(archive: zipfile.ZipFile, manifest: Mapping[str, Any]) -> SelectorState:
    state = SelectorState(
        _decode_options(manifest["options"]),
        None if manifest["columns"] is None else _decode_summary(manifest["columns"]),
        check_integer("row_count", manifest["row_count"], 0),
        {frozenset(x): check_integer("a count", n, 0) for x, n in manifest["usable_counts"]},
        container=check_choice("container", manifest["container"], CONTAINERS),
        pruned_count=check_integer("candidate_count", manifest["candidate_count"], 0),
        has_warned=check_bool("has_warned", manifest["has_warned"]),
        metadata=dict(manifest["metadata"]),
    )
    if (summary := state.summary) is None or not (count := state.pruned_count):
        if any(state.usable_counts.values()):
            raise ValueError("it has usable rows but no candidates")
        return state
    column_count = len(summary.numeric_names) or 1
    positions = _read_array(archive, "positions", (count,), np.int64)
    if (np.diff([state.options.first_row - 1, *positions.tolist(), state.end_row]) <= 0).any():
        raise ValueError(f"positions must ascend, and be below {state.end_row}")
    codes = _read_array(archive, "codes", (len(summary.factors), count), np.int16)
    for column, factor in zip(codes, summary.factors.values(), strict=True):
        if column.min() < 0 or column.max() >= len(factor.counts):
            raise ValueError(f"codes must be from 0 to {len(factor.counts) - 1}")
    candidates = Candidates(
        positions,
        _read_array(archive, "keys", (count,), np.float64),
        _read_array(archive, "values", (column_count, count), np.float64),
        dict(zip(summary.factors, codes, strict=True)),
    )
    if manifest["has_tie_limits"]:
        limits = _read_array(archive, "tie_limits", (column_count, 2), np.float64)
        state = state._replace(tie_limits=limits)
    return state._replace(candidates=(candidates,), rows=(_read_rows(archive, summary, count),))


def read_state(path: Path) -> SelectorState:
    with path.open("rb") as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                manifest = json.loads(archive.read("manifest.json"))
                if manifest["format"] != FORMAT_NAME:
                    raise ValueError(f"its format is {manifest['format']!r}")
                if (version := check_integer("version", manifest["version"])) == FORMAT_VERSION:
                    return _decode_state(archive, manifest)
        except _CONTENT_ERRORS as error:
            raise DataError(
                f"{str(path)!r} is damaged, or is not a saved IncrementalSelector: {error}"
            ) from None
    raise DataError(
        f"{str(path)!r} has format version {version}, but this release reads versions up to "
        f"{FORMAT_VERSION}; upgrade iboss"
    )
