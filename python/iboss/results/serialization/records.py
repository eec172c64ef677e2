"""Conversion of dataclasses and named tuples to and from JSON, directed by their annotations.

The name of a field, without a leading underscore, is its key in saved files, and so must never
change. A new field needs a default, which earlier files get. A field that has its default is not
written, so earlier releases read every file that does not use it, and refuse the others.
"""

import contextlib
import dataclasses
import functools
import reprlib
import types
import typing
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from iboss.base.errors import ArgumentError, ArgumentTypeError, DataError, format_list
from iboss.base.optional import check_extra_installed
from iboss.base.types import JsonValue
from iboss.families import Family
from iboss.results.serialization.values import (
    check_json_type,
    decode_array,
    decode_float,
    decode_value,
    encode_array,
    encode_float,
    encode_value,
)
from iboss.schema.classes import ClassEncoder
from iboss.schema.encoders import ColumnEncoder, IndicatorEncoder, InterceptEncoder
from iboss.schema.role_encoders import ClusterEncoder
lazy from iboss.schema.formula_encoder import FormulaEncoder
lazy from iboss.schema.formula_state import FormulaState, export_formula, restore_formula

_KEYS = {"_family": "family_spec"}  # a fit has the field `family` too
_TRANSIENT_FIELDS = ("retained_rows",)  # they refer to objects of the running process
_ENCODER_TYPES: dict[str, type] = {
    "indicator": IndicatorEncoder,
    "intercept": InterceptEncoder,
    "cluster": ClusterEncoder,
    "class": ClassEncoder,
}
_FORMULA_TYPE = "formula"
_LATER_RELEASE_HINT = "a later release of iboss may have written it"
_LABEL_TYPES = (str, int, float, np.generic, types.NoneType)


class UntrustedFormulaError(DataError):
    """A saved formula has code that is not known to be safe."""


class _Field(NamedTuple):
    name: str
    annotation: Any
    default: object  # dataclasses.MISSING if there is none


@functools.cache
def _get_fields(record_type: Any) -> dict[str, _Field]:
    """Return the fields by their keys."""
    defaults: dict[str, object] = dict.fromkeys(
        getattr(record_type, "_fields", ()), dataclasses.MISSING
    )
    defaults |= getattr(record_type, "_field_defaults", {})
    for field in dataclasses.fields(record_type) if dataclasses.is_dataclass(record_type) else ():
        if field.init:
            factory = field.default_factory
            defaults[field.name] = field.default if factory is dataclasses.MISSING else factory()
    annotations = typing.get_type_hints(record_type)
    return {
        _KEYS.get(name, name.removeprefix("_")): _Field(name, annotations[name], default)
        for name, default in defaults.items()
        if name not in _TRANSIENT_FIELDS
    }


def _resolve_alias(annotation: Any) -> Any:
    origin = typing.get_origin(annotation) or annotation
    if isinstance(origin, typing.TypeAliasType):
        value, arguments = origin.__value__, typing.get_args(annotation)
        return _resolve_alias(value[arguments] if arguments else value)
    return annotation


@functools.cache
def _split_annotation(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    """Return the unsubscripted type and its arguments."""
    annotation = _resolve_alias(annotation)
    return typing.get_origin(annotation) or annotation, typing.get_args(annotation)


def _is_enum(origin: type) -> bool:
    return hasattr(origin, "__members__")  # the core's are not subclasses of Enum


def _get_optional_type(members: tuple[Any, ...]) -> Any:
    """Return the T of `T | None`, and `object` for any other union."""
    others = [member for member in members if member is not types.NoneType]
    return others[0] if len(others) == 1 else object


def _get_item_types(origin: Any, arguments: tuple[Any, ...], count: int) -> Sequence[Any]:
    if origin is not tuple or arguments[-1] is ...:
        return [arguments[0]] * count
    if count != len(arguments):
        raise ValueError(f"expected {len(arguments)} items, got {count}")
    return arguments


def _find_family_types(base: type[Family] = Family) -> Iterator[type[Family]]:
    """Yield the package's own families, since a file cannot describe the code of any other."""
    for subclass in base.__subclasses__():
        if subclass.__module__.startswith("iboss.") and "name" in vars(subclass):
            yield subclass
        yield from _find_family_types(subclass)


def _get_subtypes(base: type) -> dict[str, type]:
    if base is ColumnEncoder:
        return _ENCODER_TYPES
    return {subclass.name: subclass for subclass in _find_family_types()}


def _encode_subtype(value: Any, base: type) -> JsonValue:
    for name, subtype in _get_subtypes(base).items():
        if type(value) is subtype:
            return {"type": name, **encode_record(value)}
    if base is ColumnEncoder and isinstance(value, FormulaEncoder):
        return {"type": _FORMULA_TYPE, **encode_record(export_formula(value))}
    raise ArgumentTypeError(f"cannot save an instance of {type(value).__name__}")


def _encode_annotated(value: Any, annotation: Any) -> JsonValue:
    origin, arguments = _split_annotation(annotation)
    if origin is typing.Union:
        return None if value is None else _encode_annotated(value, _get_optional_type(arguments))
    if origin in (object, Any, typing.Literal):
        return encode_value(value)
    if origin in (str, int, bool):
        return typing.cast(JsonValue, origin(value))
    if origin is float:
        return encode_float(value)
    if origin is np.ndarray:
        return encode_array(np.asarray(value))
    if origin in (Mapping, dict):  # as pairs, since order matters and keys need not be text
        return [
            _encode_annotated(pair, types.GenericAlias(tuple, arguments)) for pair in value.items()
        ]
    if origin in (tuple, list, Sequence, Collection, frozenset):
        items = sorted(value, key=repr) if isinstance(value, (set, frozenset)) else value
        return list(
            map(
                _encode_annotated,
                items,
                _get_item_types(origin, arguments, len(items)),
                strict=True,
            )
        )
    if origin is ColumnEncoder or origin is Family:
        return _encode_subtype(value, origin)
    return value.name if _is_enum(origin) else encode_record(value)


def encode_record(record: Any) -> dict[str, JsonValue]:
    encoded = {}
    for key, (name, annotation, default) in _get_fields(cast(type, type(record))).items():
        value = _encode_annotated(getattr(record, name), annotation)
        if default is dataclasses.MISSING or value != _encode_annotated(default, annotation):
            encoded[key] = value
    return encoded


@dataclasses.dataclass
class RecordDecoder:
    """Checks the type of every value. After an exception, `keys` is the path of the bad field."""

    is_trusted: bool
    keys: list[str] = dataclasses.field(default_factory=list)

    @contextlib.contextmanager
    def _enter_field(self, key: str) -> Iterator[None]:
        self.keys.append(key)
        yield
        self.keys.pop()

    def decode_record[T](self, value: JsonValue, record_type: type[T]) -> T:
        encoded, fields = check_json_type(value, dict), _get_fields(typing.cast(Any, record_type))
        if unknown := sorted(encoded.keys() - fields.keys()):
            raise ValueError(f"unknown field {unknown[0]!r}; {_LATER_RELEASE_HINT}")
        arguments = {}
        for key, (name, annotation, default) in fields.items():
            with self._enter_field(key):
                if key in encoded:
                    arguments[name] = self._decode_annotated(encoded[key], annotation)
                elif default is dataclasses.MISSING:
                    raise ValueError("the field is missing")
        return record_type(**arguments)

    def _decode_annotated(self, value: JsonValue, annotation: Any) -> Any:
        origin, arguments = _split_annotation(annotation)
        if origin is typing.Union:
            if value is None and types.NoneType in arguments:
                return None
            if (member := _get_optional_type(arguments)) is not object:
                return self._decode_annotated(value, member)
            decoded = decode_value(value)
            allows_list = any(_split_annotation(each)[0] is list for each in arguments)
            if not isinstance(decoded, (*_LABEL_TYPES, *[list] * allows_list)):
                raise TypeError(f"expected a label, got {reprlib.repr(value)}")
            return decoded
        if origin is typing.Literal and value not in arguments:
            raise ValueError(f"expected one of {format_list(arguments)}, got {reprlib.repr(value)}")
        if origin in (object, Any, typing.Literal):
            return decode_value(value)
        if origin in (str, int, bool):
            return check_json_type(value, origin)
        if origin is float:
            return decode_float(value)
        if origin is np.ndarray:
            array = decode_array(value)
            if not np.issubdtype(array.dtype, scalar_type := typing.get_args(arguments[1])[0]):
                raise TypeError(f"expected dtype {scalar_type.__name__}, got {array.dtype}")
            return array
        if origin in (Mapping, dict):
            pair_type = types.GenericAlias(tuple, arguments)
            return dict(
                self._decode_annotated(pair, pair_type) for pair in check_json_type(value, list)
            )
        if origin in (tuple, list, Sequence, Collection, frozenset):
            items = check_json_type(value, list)
            decoded = map(
                self._decode_annotated,
                items,
                _get_item_types(origin, arguments, len(items)),
                strict=True,
            )
            return (origin if origin in (list, frozenset) else tuple)(decoded)
        if origin is ColumnEncoder or origin is Family:
            return self._decode_subtype(value, origin)
        if _is_enum(origin):
            return _look_up(origin.__members__, value)
        return self.decode_record(value, origin)

    def _decode_subtype(self, value: JsonValue, base: type) -> object:
        encoded = dict(check_json_type(value, dict))
        name = encoded.pop("type", None)
        if base is not ColumnEncoder or name != _FORMULA_TYPE:
            return self.decode_record(encoded, _look_up(_get_subtypes(base), name))
        check_extra_installed("formulaic", "formulas", "loading a fit with a formula")
        state = self.decode_record(encoded, FormulaState)
        if not self.is_trusted and (problem := state.find_unsafe_code()):
            raise UntrustedFormulaError(problem)
        return restore_formula(state)


def _look_up[T](choices: Mapping[str, T], name: JsonValue) -> T:
    if not isinstance(name, str) or name not in choices:
        raise ArgumentError(
            f"{reprlib.repr(name)} is not one of {format_list(choices, 20)}; {_LATER_RELEASE_HINT}"
        )
    return choices[name]
