"""Exact JSON forms of numbers, arrays, and values whose type is not declared.

A decoder raises `ValueError` or `TypeError` for JSON that no encoder writes.
"""

import base64
import math
import reprlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iboss.base.errors import ArgumentTypeError
from iboss.base.types import JsonValue
from iboss.schema.pooling import PooledLevel, make_pooled_level

_MAX_TEXT_VALUE_COUNT = 4096  # a larger array is Base64, which is smaller and much faster
_NON_FINITE_NAMES = ("nan", "inf", "-inf")
_DTYPE_NAMES = frozenset(
    {"bool", "float16", "float32", "float64"}
    | {f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)}
)


def check_json_type[T](value: object, expected: type[T]) -> T:
    if type(value) is not expected:
        raise TypeError(f"expected {expected.__name__}, got {reprlib.repr(value)}")
    return value


def encode_float(value: float) -> JsonValue:
    if isinstance(value, (int, np.integer)):
        return int(value)
    return float(value) if math.isfinite(value) else str(float(value))


def decode_float(value: JsonValue) -> float:
    if type(value) is int and abs(value) <= 2**64:
        return value
    return float(str(value)) if value in _NON_FINITE_NAMES else check_json_type(value, float)


def encode_array(array: NDArray[Any]) -> dict[str, JsonValue]:
    if array.dtype.kind == "f" and array.itemsize > 8:
        array = array.astype(np.float64)  # as the core reads it
    if array.dtype.name not in _DTYPE_NAMES:
        raise ArgumentTypeError(f"cannot save an array of dtype {array.dtype}")
    header: dict[str, JsonValue] = {"dtype": array.dtype.name, "shape": list(array.shape)}
    if array.size > _MAX_TEXT_VALUE_COUNT:
        data = np.ascontiguousarray(array, array.dtype.newbyteorder("<")).data
        return header | {"base64": base64.b64encode(data).decode()}
    values = array.ravel().tolist()
    return header | {"values": list(map(encode_float, values))}


def decode_array(value: JsonValue) -> NDArray[Any]:
    match value:
        case {"dtype": str(name), "shape": list(shape), **data} if name in _DTYPE_NAMES:
            dtype, shape = np.dtype(name), [check_json_type(size, int) for size in shape]
        case _:
            raise TypeError(f"expected an array, got {reprlib.repr(value)}")
    match list(data.items()):
        case [("base64", str(text))]:
            buffer = base64.b64decode(text, validate=True)
            array = np.frombuffer(buffer, dtype.newbyteorder("<")).astype(dtype)
        case [("values", list(items))] if dtype.kind == "f":
            array = np.array(list(map(decode_float, items)), dtype)
        case [("values", list(items))]:
            array = np.array([check_json_type(item, int) for item in items], dtype)
        case _:
            raise TypeError(f"expected the key 'values' or 'base64', got {list(data)}")
    if min(shape, default=0) < 0 or math.prod(shape) != array.size:
        raise ValueError(f"an array of shape {shape} has {array.size} values")
    return array.reshape(shape)


def encode_value(value: object) -> JsonValue:
    """Encode a label or a transform's state. An object with one key tags a type that JSON lacks."""
    match value:
        case np.str_():
            return str(value)
        case PooledLevel():
            return {"pooled": [str(value), *map(encode_value, value.labels)]}
        case np.generic():
            return {"scalar": encode_array(np.asarray(value))}
        case np.ndarray():
            return {"array": encode_array(value)}
        case float() if not math.isfinite(value):
            return {"float": str(value)}
        case None | bool() | int() | float() | str():
            return value
        case list():
            return list(map(encode_value, value))
        case tuple():
            return {"tuple": list(map(encode_value, value))}
        case dict():
            return {"dict": [list(map(encode_value, pair)) for pair in value.items()]}
    raise ArgumentTypeError(f"cannot save {reprlib.repr(value)}, of type {type(value).__name__}")


def decode_value(value: JsonValue) -> Any:
    if isinstance(value, list):
        return list(map(decode_value, value))
    if not isinstance(value, dict):
        return value
    match list(value.items()):
        case [("pooled", [str(name), *labels])]:
            return make_pooled_level(name, list(map(decode_value, labels)))
        case [("scalar", array)]:
            return decode_array(array).reshape(())[()]
        case [("array", array)]:
            return decode_array(array)
        case [("float", name)]:
            return decode_float(name)
        case [("tuple", list(items))]:
            return tuple(map(decode_value, items))
        case [("dict", list(pairs))]:
            return dict(map(decode_value, pairs))
    raise TypeError(f"expected a tagged value, got {reprlib.repr(value)}")
