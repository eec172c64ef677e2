"""The outer object of a saved result: its format, version, checksum and content."""

import hashlib
import json
import os
import reprlib
from typing import IO, NoReturn

from iboss.base.errors import ArgumentTypeError, DataError
from iboss.base.resources import check_memory
from iboss.base.types import FilePath, JsonValue
from iboss.results.serialization.records import encode_record

FORMAT_VERSION = 1
_HEAD_BYTES = 1024
_MEMORY_PER_FILE_BYTE = 5


def check_path(path: FilePath) -> str:
    if not isinstance(path, (str, os.PathLike)):
        raise ArgumentTypeError(f"path must be a string or a path, got {reprlib.repr(path)}")
    return os.fspath(path)


def compute_checksum(content: JsonValue) -> str:
    """Return a digest that does not depend on whitespace or on the order of keys."""
    text = json.dumps(content, sort_keys=True, separators=(",", ":"), allow_nan=False)
    return hashlib.sha256(text.encode()).hexdigest()


def write_document(stream: IO[bytes], format_name: str, result: object) -> None:
    content = encode_record(result)
    document = {
        "format": format_name,
        "version": FORMAT_VERSION,
        "sha256": compute_checksum(content),
        "content": content,
    }
    stream.writelines([json.dumps(document, allow_nan=False).encode(), b"\n"])


def _reject_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not valid JSON")


def _parse_json(path: str) -> JsonValue:
    """Return None, without reading the whole file, unless it starts as a JSON object."""
    with open(path, "rb") as file:
        head = file.read(_HEAD_BYTES)
        if not head.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{"):
            return None
        check_memory(_MEMORY_PER_FILE_BYTE * os.fstat(file.fileno()).st_size, f"loading {path!r}")
        data = head + file.read()
    try:
        document: JsonValue = json.loads(data, parse_constant=_reject_constant)
    except (ValueError, RecursionError) as error:
        raise DataError(f"{path!r} is damaged or truncated: {error}") from None
    return document


def read_document(path: str) -> tuple[str, JsonValue]:
    """Return the name of the format and the content, after checking the version and checksum."""
    document = _parse_json(path)
    name = document.get("format") if isinstance(document, dict) else None
    if not (isinstance(document, dict) and isinstance(name, str) and name.startswith("iboss.")):
        raise DataError(f"{path!r} is damaged, or was not written by save() or iboss fit --save")
    version, content = document.get("version"), document.get("content")
    if type(version) is not int or version < 1:
        raise DataError(f"{path!r} is damaged: its version is {reprlib.repr(version)}")
    if version > FORMAT_VERSION:
        raise DataError(
            f"{path!r} has format version {version}, and this release reads versions up to "
            f"{FORMAT_VERSION}; upgrade iboss"
        )
    try:
        is_intact = document.get("sha256") == compute_checksum(content)
    except ValueError, RecursionError:  # a number such as 1e999, or deep nesting
        is_intact = False
    if not is_intact:
        raise DataError(f"{path!r} is damaged or was edited: its content does not match its sha256")
    return name, content
