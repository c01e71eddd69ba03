"""dependencies.yaml: what each task waits for."""

from __future__ import annotations

from datetime import timedelta
from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import Field, WithJsonSchema

from airconditioner.diagnostics import Misread, Place, Problems, listing, quote, suggest
from airconditioner.model.base import NAME_SCHEMA, Flag, Model, Name, one_or_many, read_by, read_each, ref, simply
from airconditioner.source.durations import as_duration
from airconditioner.source.nodes import Map, Node, Scalar, as_name, is_tagged, text_node

When = Literal["succeeded", "failed", "not_failed", "done"]
DEPENDENCIES_SCHEMA = one_or_many({"anyOf": [NAME_SCHEMA, ref("Condition")]})

# The key that says what a condition is about, and the keys that may stand beside it.
_COMPANIONS = {
    "any": set(),
    "game": {"task", "offset", "timeout"},
    "cluster": {"when", "handled"},
    "task": {"when", "handled", "branch"},
}


class Dependency(NamedTuple):
    """One item of a task's list. `name` is a task's, unless the condition is about a cluster or is an `any`."""

    place: Place
    name: Scalar
    optional: bool = False
    condition: Condition | None = None


def read_dependencies(node: Node, subject: str, problems: Problems) -> tuple[Dependency, ...]:
    return read_each(node, lambda item: _read_dependency(item, subject, problems), problems)


def _as_when(node: Node, subject: str) -> str:
    word, known = as_name(node, subject).text, get_args(When)
    if word not in known:
        raise Misread(node.place, f"unknown condition {quote(word)}", suggest(word, known, f"use {listing(known)}"))
    return word


def _as_game(node: Node, subject: str) -> Node:
    return node if is_tagged(node, "!format") else as_name(node, subject)


_Duration = Annotated[timedelta | None, simply(as_duration), WithJsonSchema({"type": "string"})]


class Condition(Model):
    """A dependency in its long form."""

    task: Name = Field(default=None, description="The task to wait for; in brackets if it is optional.")
    cluster: Name = Field(default=None, description="All tasks of this cluster that the game has.")
    game: Annotated[Node | None, simply(_as_game), WithJsonSchema(NAME_SCHEMA)] = Field(
        default=None, description="The other game that has the task."
    )
    any: Annotated[tuple[Dependency, ...], read_by(read_dependencies), WithJsonSchema(DEPENDENCIES_SCHEMA)] = Field(
        default=(), description="Dependencies of which one is enough."
    )
    when: Annotated[When, simply(_as_when), WithJsonSchema({"enum": list(get_args(When))})] = Field(
        default="succeeded", description="How the task must have ended."
    )
    handled: Flag = Field(default=None, description="With 'when: failed': the failure does not fail the run.")
    branch: Name = Field(default=None, description="The label that the branch task must have chosen.")
    offset: _Duration = Field(default=None, description="Added to our logical date to pick the other game's run.")
    timeout: _Duration = Field(default=None, description="How long to wait for the other game; a day unless stated.")


def _read_dependency(item: Node, subject: str, problems: Problems) -> Dependency:
    if not isinstance(item, Map):
        return Dependency(item.place, *_unbracketed(as_name(item, f"each item of {subject}")))
    before = len(problems)
    condition = Condition.read(item, "a dependency", problems)
    if len(problems) > before:
        raise Misread(*problems[before][:3])
    _check_combination(item, condition)
    named = condition.task or condition.cluster
    name, optional = _unbracketed(named) if named else (item["any"].key, False)
    return Dependency(name.place, name, optional, condition)


def _unbracketed(name: Scalar) -> tuple[Scalar, bool]:
    text = name.text.strip()
    optional = text.startswith("(") and text.endswith(")")
    inner = text[1:-1].strip() if optional else text
    if not inner or "(" in inner or ")" in inner:
        raise Misread(name.place, f"{quote(text)} is not a task's name", "write name, or (name) if it is optional")
    return (name if inner == name.text else text_node(inner, name.place)), optional


def _check_combination(item: Map, condition: Condition) -> None:
    about = next((key for key in _COMPANIONS if key in item), None)
    if about is None or (about == "game" and "task" not in item):
        raise Misread(item.place, "this dependency names no task", "add 'task: ...'")
    for key, entry in item.items():
        if key != about and key not in _COMPANIONS[about]:
            hint = "add 'game: ...', or remove it" if key in ("offset", "timeout") else "remove one of them"
            raise Misread(entry.place, f"{quote(key)} does not go with {quote(about)}", hint)
    if about == "any" and not condition.any:
        raise Misread(item["any"].place, "'any' lists nothing", "list the dependencies of which one is enough")
    if condition.handled and condition.when != "failed":
        raise Misread(item["handled"].place, "'handled' needs 'when: failed'", "add it, or remove 'handled'")
    if condition.branch and condition.when != "succeeded":
        raise Misread(item["when"].place, "a branch is taken only when its task succeeds", "remove 'when'")
    if condition.timeout is not None and condition.timeout <= timedelta():
        raise Misread(item["timeout"].value.place, "'timeout' must be longer than nothing", "write it like 6h")
