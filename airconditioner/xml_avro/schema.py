"""Reads an Avro schema and its `source` properties. What could not be converted is refused here, before any work."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Mapping
from typing import Any

from airconditioner.diagnostics import quote, suggest
from airconditioner.xml_avro import binary
from airconditioner.xml_avro.defaults import UnfitDefault, absent_value
from airconditioner.xml_avro.errors import ConversionException, refusal
from airconditioner.xml_avro.model import INTEGER_BITS, Array, Field, Map, Record, Scalar, Schema, Slot
from airconditioner.xml_avro.times import TIME_TYPES

_PRIMITIVES = ("null", "boolean", "int", "long", "float", "double", "string", "bytes")
_STORED_AS = {"decimal": ("bytes", "fixed"), "uuid": ("string", "fixed")} | {
    kind: (time_type.stored,) for kind, time_type in TIME_TYPES.items()
}
_COMPLEX = ("record", "error", "enum", "fixed", "array", "map")
_ORDERS = ("ascending", "descending", "ignore")
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_FIELD_NAME = re.compile(r"[^\W\d]\w*")  # Readers are less strict with these.
_SOURCE = re.compile(r"\s*(?:(element|attribute)\s+((?:[^\s:/@]+:)?[^\s:/@]+)|text)\s*")
_TEXT_OR_COMMENT = re.compile(r'("(?:[^"\\]|\\.)*")|//[^\n]*|/\*.*?\*/', re.DOTALL)


def read_schema(schema: bytes | Mapping[str, Any], name: str) -> Schema:
    try:
        text = schema.decode(json.detect_encoding(schema)) if isinstance(schema, bytes) else json.dumps(schema)
        # Avro's Java library allows comments.
        text = _TEXT_OR_COMMENT.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)
        # A bare NaN or Infinity is no JSON, so it goes into the output in quotes.
        parsed = json.loads(text, parse_constant=str, object_pairs_hook=lambda pairs: _without_repeats(pairs, name))
        return _Reader(name).read(parsed)
    except json.JSONDecodeError as error:
        hint = "SCHEMA is an Avro schema, such as book.avsc"
        raise refusal(name, f"the schema is not valid JSON: {error.msg}", hint, error.lineno, error.colno) from None
    except UnicodeError:
        raise refusal(name, "the schema is not UTF-8 text", "save it as UTF-8") from None
    except RecursionError:
        raise refusal(name, "the schema is nested too deeply, or has a default that contains itself") from None


def _without_repeats(pairs: list[tuple[str, Any]], name: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise refusal(name, f"{quote(key)} stands twice in {quote(str(dict(pairs).get('name', '')))}", "keep one")
    return found


def _with_bare_references(schema: Any) -> Any:
    """Readers know a named type as "N", and not as {"type": "N"}."""
    if isinstance(schema, list):
        return [_with_bare_references(branch) for branch in schema]
    name = schema.get("type") if isinstance(schema, dict) else None
    return name if isinstance(name, str) and name not in _PRIMITIVES + _COMPLEX else schema


class _Reader:
    def __init__(self, name: str) -> None:
        self._name = name
        self._named: dict[str, Scalar | Record] = {}
        self._path: list[str] = []
        self._defaults: dict[Field, Any] = {}
        self._paths: dict[Field, list[str]] = {}
        self._documents: list[Record] = []

    def read(self, schema: Any) -> Schema:
        if not isinstance(schema, dict) or schema.get("type") != "record":
            raise self._wrong("the schema must be a record", 'begin it with {"type": "record", "name": ..., "fields":')
        record = self._record(schema, "")
        for field, path in self._paths.items():
            self._path = path
            try:
                field.absent = absent_value(field, self._defaults)
            except ValueError as error:
                shown = quote(json.dumps(self._defaults.get(field)))
                hint = str(error) if isinstance(error, UnfitDefault) else "mend or remove it"
                raise self._wrong(f"the default {shown} does not fit the type", hint) from None
        return Schema(json.dumps(schema, separators=(",", ":")), record, record in self._documents)

    def _slot(self, owner: dict[str, Any], key: str, namespace: str) -> Slot:
        schema = owner[key] = _with_bare_references(self._member(owner, key))
        if not isinstance(schema, list):
            only = self._type(schema, namespace)
            return Slot(only, null=b"" if only == Scalar("null", "null") else None)
        branches = [self._type(branch, namespace) for branch in schema]
        nulls = [index for index, branch in enumerate(branches) if branch == Scalar("null", "null")]
        others = [index for index in range(len(branches)) if index not in nulls] or nulls
        if len(others) != 1 or len(nulls) > 1:
            hint = 'XML does not say which type a text has; use one type, or one and "null"'
            raise self._wrong("a union must be an optional type", hint)
        return Slot(branches[others[0]], binary.long(others[0]), binary.long(nulls[0]) if nulls else None)

    def _type(self, schema: Any, namespace: str) -> Scalar | Array | Map | Record:
        schema = {"type": schema} if isinstance(schema, str) else schema
        match self._member(schema, "type", str):
            case "record" | "error":
                return self._nested(self._record(schema, namespace))
            case "array":
                return Array(self._slot(schema, "items", namespace))
            case "map":
                return Map(self._slot(schema, "values", namespace))
            case "enum" | "fixed":
                return self._named.setdefault(self._new_name(schema, namespace), self._scalar(schema))
            case primitive if primitive in _PRIMITIVES:
                return self._scalar(schema)
            case name:
                known = self._named.get(f"{namespace}.{name}" if namespace and "." not in name else name)
                if known is None and name in self._named:
                    raise self._wrong(
                        f"the type {quote(name)} has no namespace, so readers miss it here", "give it one"
                    )
                if known is None:
                    hint = suggest(name, [*_PRIMITIVES, *self._named], "define it before its first use")
                    raise self._wrong(f"unknown type {quote(name)}", hint)
                return self._nested(known) if isinstance(known, Record) else known

    def _nested(self, record: Record) -> Record:
        if record in self._documents:
            raise self._wrong('only the outermost record can have "source": "document"', "remove it")
        return record

    def _scalar(self, schema: dict[str, Any]) -> Scalar:
        stored, logical = schema["type"], self._member({"logicalType": "", **schema}, "logicalType", str)
        kind = logical if logical in _STORED_AS else stored  # Avro's rule for logical types that it does not know.
        if kind != stored and stored not in _STORED_AS[kind]:
            hint = f"make its type {' or '.join(_STORED_AS[kind])}"
            raise self._wrong(f"the logical type {kind} does not go with {stored}", hint)
        if kind in ("bytes", "fixed"):
            hint = "XML does not say how bytes are spelled; use string, or the logical type decimal"
            raise self._wrong(f"the type {kind} cannot be filled from XML", hint)
        if kind == "enum":
            symbols = tuple(self._valid(symbol) for symbol in self._member(schema, "symbols", list))
            if len(set(symbols)) < len(symbols):
                raise self._wrong("the enum has a symbol twice", "keep one")
            if "default" in schema and schema["default"] not in symbols:
                raise self._wrong("the enum's default is not among its symbols", "add it to them, or remove it")
            return Scalar(kind, stored, symbols)
        if (kind, stored) == ("uuid", "fixed"):
            if self._member(schema, "size", int) != 16:
                raise self._wrong("a uuid has 16 bytes", "make its size 16")
            return Scalar(kind, stored, size=16)
        if kind != "decimal":
            return Scalar(kind, stored)
        precision, scale = self._member(schema, "precision", int), self._member({"scale": 0, **schema}, "scale", int)
        size = self._member(schema, "size", int) if stored == "fixed" else 0
        most = math.floor((8 * size - 1) * math.log10(2)) if stored == "fixed" else 1000
        if not (0 <= scale <= precision and 0 < precision <= most):
            raise self._wrong("the decimal's precision or scale is impossible", f"keep scale <= precision <= {most}")
        return Scalar(kind, stored, (), precision, scale, size)

    def _record(self, schema: dict[str, Any], namespace: str) -> Record:
        name = self._new_name(schema, namespace)
        record = self._named[name] = Record(name)
        if schema.get("source") == "document":
            self._documents.append(record)
        fields: dict[str, Field] = {}
        for described in self._member(schema, "fields", list):
            self._path.append(self._valid(self._member(described, "name", str), _FIELD_NAME))
            field = self._field(described, name.rpartition(".")[0])
            if fields.setdefault(field.name, field) is not field:
                raise self._wrong("the record has two fields of this name", "rename one")
            self._paths[field] = self._path.copy()
            self._path.pop()
        record.fields = list(fields.values())
        return record

    def _field(self, described: dict[str, Any], namespace: str) -> Field:
        name = described["name"]
        self._check_aliases(described)
        if "order" in described:
            described["order"] = self._member(described, "order", str).lower()  # Avro's Java library takes any case.
            if described["order"] not in _ORDERS:
                raise self._wrong(f"unknown order {quote(described['order'])}", f"write one of {', '.join(_ORDERS)}")
        slot = self._slot(described, "type", namespace)
        self._check_misplaced_time(str(described.get("logicalType")), slot)
        if "source" not in described:
            field = Field(name, slot, "others" if name == "others" and isinstance(slot.type, Map) else "name", name)
        elif source := _SOURCE.fullmatch(self._member(described, "source", str)):
            field = Field(name, slot, source[1] or "text", source[2] or "")  # type: ignore[arg-type]
        else:
            hint = 'write "element NAME", "attribute NAME" or "text"'
            raise self._wrong(f"cannot read the source {quote(described['source'])}", hint)
        if field.source in ("attribute", "text") and not isinstance(slot.type, Scalar):
            raise self._wrong(f"the source {quote(described['source'])} is one value", "give the field a simple type")
        if described.get("default", "") is None and slot.null is None:
            del described["default"]  # Avro 1.7 let it pass as "none", and today's readers do not.
        if "default" in described:
            self._defaults[field] = described["default"]
        return field

    def _check_misplaced_time(self, logical: str, slot: Slot) -> None:
        """Avro ignores a logical type beside the field's name. A plain long takes a time too, but as milliseconds."""
        is_number = isinstance(slot.type, Scalar) and slot.type.kind in INTEGER_BITS
        if is_number and logical in TIME_TYPES and logical != "timestamp-millis":
            hint = f'write "type": {{"type": "{TIME_TYPES[logical].stored}", "logicalType": "{logical}"}}'
            raise self._wrong(f"the logical type {logical} stands beside the type, where Avro ignores it", hint)

    def _new_name(self, schema: dict[str, Any], namespace: str) -> str:
        name, namespace = self._member(schema, "name", str), schema.get("namespace", namespace)
        name = name if "." in name or not namespace else f"{namespace}.{name}"
        if not isinstance(namespace, str | None):
            raise self._wrong(f"the namespace of {quote(schema['name'])} is no text", "write it like com.example")
        parts = [self._valid(part) for part in name.split(".")]
        if parts[-1] in _PRIMITIVES:
            raise self._wrong(f"{quote(parts[-1])} is the name of one of Avro's own types", "rename it")
        self._check_aliases(schema)
        if name in self._named:
            raise self._wrong(f"the type {quote(name)} is defined twice", "the second time, write just its name")
        return str(name)

    def _check_aliases(self, schema: dict[str, Any]) -> None:
        aliases = schema.get("aliases", [])
        if not isinstance(aliases, list) or not all(isinstance(alias, str) for alias in aliases):
            raise self._wrong(f"the aliases of {quote(schema['name'])} are no list of names", 'write them like ["old"]')

    def _valid(self, name: Any, pattern: re.Pattern[str] = _NAME) -> str:
        if not isinstance(name, str) or not pattern.fullmatch(name):
            hint = "begin with an ASCII letter or _, and go on with those or digits"
            if pattern is _FIELD_NAME:
                hint = 'use letters, digits and _; a field\'s "source" can name any element'
            raise self._wrong(f"{quote(str(name))} is no valid name in Avro", hint)
        return name

    def _member(self, schema: Any, key: str, expected: type = object) -> Any:
        is_there = isinstance(schema, dict) and key in schema and isinstance(schema[key], expected)
        if not is_there or (expected is int and isinstance(schema[key], bool)):
            wanted = {str: " as text", list: " as a list", int: " as a whole number"}.get(expected, "")
            raise self._wrong(f'{quote(json.dumps(schema))} needs "{key}"{wanted}', "see Avro's specification")
        return schema[key]

    def _wrong(self, message: str, hint: str) -> ConversionException:
        return refusal(self._name, f"field {'.'.join(self._path)}: {message}" if self._path else message, hint)
