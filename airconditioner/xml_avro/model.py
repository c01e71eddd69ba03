"""An Avro schema, with the place in the XML that each field comes from."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

INTEGER_BITS = {"int": 32, "long": 64}


class Scalar(NamedTuple):
    """`stored` is the Avro type. `kind` is the logical type, or else the same."""

    kind: str
    stored: str
    symbols: tuple[str, ...] = ()
    precision: int = 0
    scale: int = 0
    size: int = 0


class Array(NamedTuple):
    items: Slot


class Map(NamedTuple):
    values: Slot


@dataclass(eq=False)
class Record:
    name: str
    fields: list[Field] = field(default_factory=list)


class Slot(NamedTuple):
    """A type, perhaps in a union. `prefix` goes before a value; `null` is the encoded null, if the union has one."""

    type: Scalar | Array | Map | Record
    prefix: bytes = b""
    null: bytes | None = None


@dataclass(eq=False)
class Field:
    """`source` is `name` where the schema states none. `absent` is the encoded value when the XML has none."""

    name: str
    slot: Slot
    source: Literal["element", "attribute", "text", "others", "name"]
    xml_name: str
    absent: bytes | None = None


class Schema(NamedTuple):
    """With `is_document`, the record's own element counts as its only child."""

    json: str
    record: Record
    is_document: bool
