"""The actions that start a program of the user's own."""

from __future__ import annotations

import re
from typing import Any

from airconditioner.diagnostics import Misread
from airconditioner.oozie.actions.action import Action
from airconditioner.oozie.actions.built_in import built_in
from airconditioner.oozie.actions.common import launched
from airconditioner.oozie.actions.shell_text import shell_text
from airconditioner.oozie.files import Text
from airconditioner.oozie.templates import Code, Piece, template


@built_in
def shell(action: Action) -> dict[str, Any]:
    _, library, scope, *_ = action.surroundings
    executable = action.element.required("exec").text
    settings = {
        "type": "oozie_shell",
        "executable": action.text("exec"),
        "arguments": _of_mysql(action)
        if scope.known(executable).rpartition("/")[2].startswith("mysql")
        else action.texts("argument"),
        "env": [_variable(action, child.text) for child in action.children("env-var")],
        "capture_output": action.flag("capture-output"),
        **launched(action),
    }
    script, _ = library.paths.file(scope.known(executable), scope)
    listed = [scope.known(child.text) for child in action.children("file")]
    if script and script.is_file() and not any(re.split("[/#]", path)[-1] == script.name for path in listed):
        settings["files"].append(action.file(executable))
    return settings


@built_in
def java(action: Action) -> dict[str, Any]:
    action.needs(client="java")
    options = [child.text for child in action.children("java-opts", "java-opt")]
    return {
        "type": "oozie_java",
        "main_class": action.text("main-class", required=True),
        "java_options": shell_text(action, options) if options else None,
        "arguments": action.texts("arg"),
        "capture_output": action.flag("capture-output"),
        **launched(action),
    }


@built_in
def spark(action: Action) -> dict[str, Any]:
    action.needs(client="spark-submit", package="apache-airflow-providers-apache-spark")
    jar = action.child("jar", required=True)
    return {
        "type": "oozie_spark",
        "master": action.text("master", required=True),
        "deploy_mode": action.text("mode"),
        "name": action.text("name", required=True),
        "main_class": action.text("class"),
        "jar": jar and action.own_or_file(jar.text),
        "options": action.words("spark-opts"),
        "arguments": action.texts("arg"),
        **launched(action),
    }


def _of_mysql(action: Action) -> list[Text]:
    """Its clients take the password as -pSECRET."""
    written = [child.text for child in action.children("argument")]
    return action.arguments([Text(re.sub("^-p(?=.)", "--password=", text), text.place) for text in written])


def _variable(action: Action, written: Text) -> Text:
    """As Oozie's specification has it, `PATH=$PATH:more` extends the worker's own."""
    name, equals, _ = written.partition("=")
    if not equals and "${" not in written:
        raise Misread(written.place, "an <env-var> has no value", "write NAME=value")
    draft, _, _, templates, *_ = action.surroundings
    found: list[Piece] = []
    for piece in templates.pieces(draft.without_passwords(written, action.name)):
        first, *others = re.split(rf"\${re.escape(name)}\b", piece) if isinstance(piece, str) else [piece]
        found += [first, *(part for other in others for part in (Code(f"oozie.environment({name!r})", "text"), other))]
    return Text(template(found), written.place)
