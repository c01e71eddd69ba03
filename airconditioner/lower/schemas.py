"""JSON Schemas for editors: the models give the outline, and the installed signatures the arguments.

They must accept all that the loader does. An editor sees a tagged value without its tag, and sees the files of an
environment without those beneath them, so nothing is required and text is refused only where no tag could yield it.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable

from airconditioner.diagnostics import Problems
from airconditioner.lower.binding import STRUCTURAL, Binder
from airconditioner.lower.dag_arguments import DagArguments
from airconditioner.lower.shapes import Shape
from airconditioner.lower.values import expectation
from airconditioner.model.base import FLAG_SCHEMA, NAME_SCHEMA, NOWHERE, JsonSchema, Model, mapping_of, ref
from airconditioner.model.clusters import CLUSTER_SCHEMA
from airconditioner.model.dependencies import DEPENDENCIES_SCHEMA, Condition
from airconditioner.model.games import ClusterOptions, Game
from airconditioner.model.pools import PoolSettings
from airconditioner.model.tasks import NO_TASK, Settings
from airconditioner.source.nodes import text_node
from airconditioner.task_types import CLASSIC

# `!remove`, `!format "{x}"`, `!object a.b` and `!object {class: a.b}`, as an editor sees them.
_TAGGED: list[JsonSchema] = [
    {"type": "null"},
    {"type": "string", "pattern": r"^$|\{|^\w+([.:]\w+)+$"},
    {"type": "object", "required": ["class"]},
]
_REMOVED: JsonSchema = {"enum": [None, ""]}
_NUMBER: JsonSchema = {"type": ["number", "string"], "pattern": r"^\s*[-+.]*[0-9]"}


def json_schemas(binder: Binder) -> dict[str, JsonSchema]:
    base, dag = binder.base, DagArguments(binder, None)
    common = _properties(base.names, base.shape)
    by_type: dict[str, JsonSchema] = {}
    for name in binder.registry.names():
        with Problems().noting():  # A type that cannot be imported is left to `check`.
            taker = binder.taker(text_node(name, NOWHERE))
            templated = {name for name in taker.names if taker.extensions(name) is not None}
            own = _properties(taker.names - base.names, taker.shape, templated)
            known = {**dict.fromkeys(["type", *sorted(STRUCTURAL), *common], True), **own}
            by_type[name] = {
                "properties": known,
                "additionalProperties": _REMOVED if name in CLASSIC else True,
            }  # Others may be replaced.
    particular = {
        name: {"description": "For the task types that take it."}
        for schema in by_type.values()
        for name, value in schema["properties"].items()
        if value is not True
    }
    arguments: JsonSchema = {
        "type": ["object", "null", "string"],
        "maxLength": 0,
        "properties": {**particular, **common},
    }

    settings = _outline(Settings, common)
    settings["properties"]["type"] = {
        "anyOf": [{"enum": [*by_type, NO_TASK]}, {"type": ["string", "number", "boolean", "null"]}],
        "description": settings["properties"]["type"]["description"],
    }
    settings["allOf"] = [
        {"if": {"type": "object", "properties": {"type": {"const": name}}, "required": ["type"]}, "then": schema}
        for name, schema in by_type.items()
    ]
    is_short = {"type": "object", "required": ["type"], "properties": {"type": NAME_SCHEMA}}
    not_a_level = {"properties": {"type": {"type": ["object", "null"]}}}
    profile = {
        "anyOf": [
            {"not": {"type": "object"}},
            {**mapping_of({"anyOf": [{"const": ""}, ref("Settings")]}), **not_a_level},
        ]
    }
    task = {
        "if": is_short,
        "then": ref("Settings"),
        "else": {
            "properties": {**dict.fromkeys([*arguments["properties"], *sorted(STRUCTURAL)], True), "default": profile},
            "additionalProperties": profile,
            "type": ["object", "null", "string"],
            "maxLength": 0,
        },
    }

    game = {**_outline(Game, _properties(dag.names, dag.shape)), "additionalProperties": False}
    return {
        "games": _file(
            ref("Game"),
            Game=game,
            ClusterOptions=_outline(ClusterOptions, arguments["properties"]),
            arguments=arguments,
        ),
        "tasks": _file(task, Settings=settings),
        "clusters": _file(CLUSTER_SCHEMA, arguments=arguments),
        "dependencies": _file(
            DEPENDENCIES_SCHEMA, Condition={**_outline(Condition, {}), "additionalProperties": False, "type": "object"}
        ),
        "pools": _file({**_outline(PoolSettings, {}), "additionalProperties": False}),
    }


def _file(entry: JsonSchema, **definitions: JsonSchema) -> JsonSchema:
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        **mapping_of(entry),
        # A leading dot may mark an entry that only holds anchors.
        "patternProperties": {r"^\.": {"anyOf": [entry, True]}},
        "definitions": definitions,
    }


def _outline(model: type[Model], arguments: JsonSchema) -> JsonSchema:
    fields = {}
    for name, field in model.model_fields.items():
        if name in model.keys:
            stated = next(note.json_schema for note in field.metadata if hasattr(note, "json_schema"))
            fields[name] = {"description": field.description, "anyOf": [stated, _REMOVED]}
    return {
        "description": model.__doc__,
        "type": ["object", "null", "string"],
        "maxLength": 0,
        "properties": {**arguments, **fields},
    }


def _properties(names: Iterable[str], shape_of: Callable[[str], Shape], templated: Container[str] = ()) -> JsonSchema:
    return {
        name: {"description": expectation(shape_of(name)) or "any value", **_values(shape_of(name), name in templated)}
        for name in sorted(names)
    }


def _values(shape: Shape, templated: bool) -> JsonSchema:
    kinds = shape.kinds - {"none"}
    if "any" in kinds or not kinds:
        return {}
    allowed: list[JsonSchema] = [{"enum": list(shape.choices)}] if shape.choices else []
    allowed += [FLAG_SCHEMA] if "bool" in kinds else []
    allowed += [_NUMBER] if kinds & {"int", "float"} else []
    allowed += [{"type": "array"}] if "list" in kinds else []
    allowed += [{"type": "object"}] if "mapping" in kinds or (shape.item and "mapping" in shape.item.kinds) else []
    if templated or (kinds - {"bool", "int", "float", "mapping"} and not shape.choices):
        allowed.append({"not": {"type": ["array", "object"]}})
    return {"anyOf": [*allowed, *_TAGGED]}
