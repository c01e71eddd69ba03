"""Params as Airflow stores them: JSON values, or typed `Param` objects."""

from __future__ import annotations

import math
from datetime import date, time, timedelta
from typing import Any

from airconditioner.diagnostics import Problems, quote
from airconditioner.lower import imports
from airconditioner.lower.specs import Call, Installed
from airconditioner.source.nodes import Map, Node, Scalar, Seq, Tagged, mismatch

_TEXT_KEYWORDS = ("description", "description_md", "title", "section", "pattern", "format")


def lower_params(params: Map, installed: Installed, problems: Problems) -> dict[str, Any]:
    lowered = {}
    for name, entry in params.items():
        with problems.noting():
            lowered[name] = _param(entry.value, f"param {quote(name)}", installed)
    return lowered


def _param(node: Node, subject: str, installed: Installed) -> Any:
    if isinstance(node, Scalar) and type(node.value).__name__ == "Param":  # Given in `conf`.
        return node.value
    if not (isinstance(node, Tagged) and node.tag == "!param" and isinstance(node.content, Map)):
        return _json(node, subject)
    kind = node.content.node("type")
    of_text = isinstance(kind, Scalar) and kind.text == "string"
    kwargs = {
        name: _json(
            entry.value, subject, spelt=name in _TEXT_KEYWORDS or (of_text and name in ("default", "enum", "const"))
        )
        for name, entry in node.content.items()
    }
    if isinstance(kind, Seq):  # JSON Schema's type "null" is a word.
        kwargs["type"] = ["null" if word is None else word for word in kwargs["type"]]
    return Call(imports.known("airflow.sdk.Param", installed), kwargs, node.place)


def _json(node: Node, subject: str, *, spelt: bool = False) -> Any:
    if isinstance(node, Map):
        return {name: _json(entry.value, subject) for name, entry in node.items()}
    if isinstance(node, Seq):
        return [_json(item, subject, spelt=spelt) for item in node]
    if isinstance(node, Scalar) and "\0" not in node.text:
        value = node.value
        if isinstance(value, date | time) or (spelt and node.is_text):
            return node.text
        if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
            return value
    is_duration = isinstance(node, Scalar) and isinstance(node.value, timedelta)
    hint = (
        "Airflow stores params as JSON; write it as text, such as 2h"
        if is_duration
        else "Airflow stores params as JSON; write text, a number, a list or a mapping"
    )
    raise mismatch(node, subject, "a JSON value", hint)
