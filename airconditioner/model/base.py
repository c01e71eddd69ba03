"""The base of the models. A bad field is noted and left at its default, so one pass finds every problem."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, PlainValidator, ValidationInfo, WithJsonSchema
from pydantic_core import PydanticUseDefault

from airconditioner.diagnostics import GameException as _AnyKind
from airconditioner.diagnostics import Misread, Place, Problems, Source, listing, quote, suggest
from airconditioner.source.nodes import (
    Fault,
    Map,
    Node,
    Scalar,
    as_list,
    as_mapping,
    as_name,
    is_tagged,
    mark_secrets,
    mismatch,
    walk,
)
from airconditioner.source.scalars import BOOLEAN_WORDS, as_boolean

T = TypeVar("T")
JsonSchema = dict[str, Any]

NOWHERE = Place(Source("", _AnyKind))
NOTHING = Map(NOWHERE)

NAME_SCHEMA: JsonSchema = {"type": ["string", "number", "boolean"]}
FLAG_SCHEMA: JsonSchema = {
    "anyOf": [
        {"type": "boolean"},
        {
            "type": "string",
            "pattern": "^(" + "|".join("".join(f"[{c}{c.upper()}]" for c in w) for w in BOOLEAN_WORDS) + ")$",
        },
    ]
}


def ref(name: str) -> JsonSchema:
    return {"$ref": f"#/definitions/{name}"}


def one_or_many(item: JsonSchema) -> JsonSchema:
    return {"anyOf": [item, {"type": ["array", "null"], "items": item}]}


def mapping_of(value: JsonSchema) -> JsonSchema:
    return {"type": ["object", "null"], "additionalProperties": value}


def read_by(read: Callable[[Node, str, Problems], object]) -> PlainValidator:
    """Makes a field's validator of a function that takes the node, its name for messages, and the problems."""

    def validate(node: Node, info: ValidationInfo) -> object:
        problems: Any = info.context
        try:
            return read(node, quote(info.field_name or ""), problems)
        except Misread as misread:
            problems.append(misread.problem)
            raise PydanticUseDefault from None

    return PlainValidator(validate)


def simply(read: Callable[[Node, str], object]) -> PlainValidator:
    return read_by(lambda node, subject, _: read(node, subject))


def read_each(node: Node, read: Callable[[Node], T], problems: Problems) -> tuple[T, ...]:
    items = []
    for item in as_list(node):
        try:
            items.append(read(item))
        except Misread as misread:
            problems.append(misread.problem)
    return tuple(items)


def read_names(node: Node, subject: str, problems: Problems) -> tuple[Scalar, ...]:
    return read_each(node, lambda item: as_name(item, f"each item of {subject}"), problems)


def read_arguments(node: Node, subject: str, problems: Problems) -> Map:
    """Values stay as written: only the operator that takes them knows what they must be."""
    arguments = as_mapping(node, subject)
    for inner in walk(arguments):
        if isinstance(inner, Fault) or is_tagged(inner, "!remove"):
            problems.append(mismatch(inner, subject, "").problem)
    mark_secrets(arguments)
    return arguments


Name = Annotated[Scalar | None, simply(as_name), WithJsonSchema(NAME_SCHEMA)]
Names = Annotated[tuple[Scalar, ...], read_by(read_names), WithJsonSchema(one_or_many(NAME_SCHEMA))]
Flag = Annotated[bool | None, simply(as_boolean), WithJsonSchema(FLAG_SCHEMA)]
Arguments = Annotated[Map, read_by(read_arguments), WithJsonSchema(ref("arguments"))]


class Model(BaseModel):
    """A model with the field `arguments` collects all other keys there; any other model refuses them."""

    model_config = ConfigDict(frozen=True, arbitrary_types_allowed=True, defer_build=True)
    keys: ClassVar[frozenset[str]]

    @classmethod
    def __pydantic_init_subclass__(cls, **_: Any) -> None:
        cls.keys = frozenset(cls.model_fields) - {"arguments"}

    @classmethod
    def read(cls, node: Node, subject: str, problems: Problems) -> Self:
        mapping = as_mapping(node, subject)
        fields: dict[str, Node] = {}
        others = Map(mapping.place)
        for name, entry in mapping.items():
            if name in cls.keys:
                fields[name] = entry.value
            else:
                others[name] = entry
        if "arguments" in cls.model_fields:
            fields["arguments"] = others
        else:
            for name, entry in others.items():
                hint = suggest(name, cls.keys, f"the keys are {listing(sorted(cls.keys))}")
                problems.error(entry.place, f"unknown key {quote(name)} in {subject}", hint)
        return cls.model_validate(fields, context=problems)


def empty() -> Map:
    return NOTHING
