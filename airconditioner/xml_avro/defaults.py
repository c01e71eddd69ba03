"""What a field holds when the XML has nothing for it."""

from __future__ import annotations

import re
import struct
from collections.abc import Mapping
from typing import Any

from airconditioner.xml_avro import binary
from airconditioner.xml_avro.model import Array, Field, Map, Record, Scalar, Slot
from airconditioner.xml_avro.values import UUID, span_of

_LIKE_A_NUMBER = re.compile(r"\s*[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?\s*", re.ASCII)
_DECIMAL_HINT = (
    'Avro reads a decimal\'s default as the bytes of its unscaled number: zero is "\\u0000"; mend or remove it'
)


class UnfitDefault(ValueError):
    """Its text is the remedy."""


def absent_value(field: Field, defaults: Mapping[Field, Any]) -> bytes | None:
    """None for a field that is required. A default that does not fit is a ValueError."""
    if defaults.get(field) is not None:
        return _encoded(field.slot, defaults[field], defaults)
    if isinstance(field.slot.type, Array | Map):
        return field.slot.prefix + binary.collection([])
    return field.slot.null


def _encoded(slot: Slot, value: Any, defaults: Mapping[Field, Any]) -> bytes:
    match slot.type, value:
        case _, None if slot.null is not None:
            return slot.null
        case Array(items), list():
            body = binary.collection([_encoded(items, item, defaults) for item in value])
        case Map(values), dict():
            body = binary.collection([_text(key) + _encoded(values, item, defaults) for key, item in value.items()])
        case Record(_, fields), dict() if value.keys() <= {field.name for field in fields}:
            body = b"".join(
                _encoded(field.slot, value.get(field.name, defaults.get(field)), defaults) for field in fields
            )
        case Scalar() as scalar, _:
            body = _scalar(scalar, value)
        case _:
            raise ValueError
    return slot.prefix + body


def _scalar(scalar: Scalar, value: Any) -> bytes:
    match scalar.stored, value:
        case "boolean", bool():
            return bytes([value])
        case _, bool():
            raise ValueError
        case "int" | "long", int() if value in span_of(scalar):
            return binary.long(value)
        case "float" | "double", int() | float() | "NaN" | "Infinity" | "-Infinity":
            try:
                return struct.pack("<f" if scalar.stored == "float" else "<d", float(value))
            except OverflowError:
                raise ValueError from None
        case "string", str() if scalar.kind != "uuid" or UUID.fullmatch(value):
            return _text(value)
        case "enum", str():
            return binary.long(scalar.symbols.index(value))
        case "fixed", str() if scalar.kind == "uuid" and len(value) == scalar.size:
            return value.encode("latin-1")
        case "bytes" | "fixed", _ if scalar.kind == "decimal":
            return _decimal(scalar, value)
    raise ValueError


def _decimal(scalar: Scalar, value: Any) -> bytes:
    """The text "0" is the byte 48, which nobody who writes it means."""
    if not isinstance(value, str) or not value or max(value) > "\xff" or _LIKE_A_NUMBER.fullmatch(value):
        raise UnfitDefault(_DECIMAL_HINT)
    data = value.encode("latin-1")
    if scalar.size not in (0, len(data)) or abs(int.from_bytes(data, "big", signed=True)) >= 10**scalar.precision:
        raise UnfitDefault(_DECIMAL_HINT)
    return data if scalar.size else binary.sized(data)


def _text(value: str) -> bytes:
    return binary.sized(value.encode())
