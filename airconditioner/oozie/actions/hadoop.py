"""The actions that hand their work to one of Hadoop's command-line clients."""

from __future__ import annotations

import re
from typing import Any

from airconditioner.diagnostics import Misread, quote
from airconditioner.oozie.actions.action import Action
from airconditioner.oozie.actions.built_in import built_in
from airconditioner.oozie.actions.common import launched
from airconditioner.oozie.elements import Element
from airconditioner.oozie.files import Text
from airconditioner.oozie.templates import template

_STREAMING = ("mapper", "reducer", "record-reader", "record-reader-mapping", "env")
_PIPES = ("map", "reduce", "inputformat", "partitioner", "writer", "program")
_SET = re.compile(r"(?i)(?:^|(?<=;))\s*+set\s[^;]*+")
_REPEATED = ("record-reader-mapping", "env")


@built_in
def map_reduce(action: Action) -> dict[str, Any]:
    action.needs(client="mapred")
    if configurer := action.child("config-class"):
        cause = f"the class {quote(configurer.text)} configures the job through Oozie"
        action.block(configurer.place, cause, "write what it sets into the configuration")
    return {
        "type": "oozie_map_reduce",
        "streaming": _options(action, action.child("streaming"), _STREAMING),
        "pipes": _options(action, action.child("pipes"), _PIPES),
        **launched(action),
    }


@built_in
def pig(action: Action) -> dict[str, Any]:
    action.needs(client="pig")
    return {"type": "oozie_pig", **_script(action, may_be_query=False), **launched(action)}


@built_in
def hive(action: Action) -> dict[str, Any]:
    action.needs(client="hive")
    return {"type": "oozie_hive", **_script(action), **launched(action)}


@built_in
def hive2(action: Action) -> dict[str, Any]:
    action.needs(client="beeline")
    return {
        "type": "oozie_hive2",
        "jdbc_url": action.text("jdbc-url", required=True),
        "password": action.text("password", secret=True),
        **_script(action, password_flag="-p"),
        **launched(action),
    }


@built_in
def sqoop(action: Action) -> dict[str, Any]:
    action.needs(client="sqoop")
    command, arguments = action.words("command"), action.texts("arg")
    if bool(command) == bool(arguments):
        raise Misread(action.element.place, "<sqoop> takes either <command> or <arg> elements", "keep one of the two")
    return {"type": "oozie_sqoop", "command": command, "arguments": arguments, **launched(action)}


@built_in
def distcp(action: Action) -> dict[str, Any]:
    action.needs(client="hadoop")
    return {
        "type": "oozie_distcp",
        "java_options": action.words("java-opts"),
        "arguments": action.texts("arg"),
        **launched(action, files=False),
    }


def _script(action: Action, *, may_be_query: bool = True, password_flag: str = "--password") -> dict[str, Any]:
    script = action.child("script", required=not may_be_query)
    query = action.child("query") if may_be_query else None
    if (script is None) == (query is None):
        raise Misread(action.element.place, f"<{action.element.name}> takes either <script> or <query>", "keep one")
    return {
        "script": script and action.own_or_file(script.text),
        "query": query and _query(action, query.text),
        "variables": action.texts("param"),
        "arguments": action.texts("argument", password_flag=password_flag),
    }


def _query(action: Action, written: Text) -> Text:
    """Only SET can hold a password; elsewhere `password='x'` is a condition like any other."""
    draft, _, _, templates, _ = action.surroundings

    def safe(statement: re.Match[str]) -> str:
        return draft.without_passwords(
            Text(statement[0], written.place_of(statement[0])), action.name, one_argument=False
        )

    return Text(template(templates.pieces(Text(_SET.sub(safe, written), written.place))), written.place)


def _options(action: Action, holder: Element | None, tags: tuple[str, ...]) -> dict[str, Any] | None:
    if holder is None:
        return None
    options: dict[str, Any] = {}
    for tag in (tag for tag in tags if holder.expect(*tags).all(tag)):
        if tag in _REPEATED:
            options[tag] = [action.template(child.text) for child in holder.all(tag)]
        else:
            options[tag] = (action.file if tag == "program" else action.template)(holder.required(tag).text)
    return {tag.replace("-", "_"): value for tag, value in options.items()}
