"""Turns a value as written into the value that its argument expects."""

from __future__ import annotations

import math
from collections.abc import Mapping
from datetime import time, timedelta, tzinfo
from pathlib import Path
from typing import Any, NamedTuple

from airconditioner.diagnostics import Misread, Problems, listing, quote, suggest
from airconditioner.lower import imports
from airconditioner.lower.shapes import ANY, Kind, Shape
from airconditioner.lower.signatures import Signature
from airconditioner.lower.specs import Call, Installed, Pull
from airconditioner.plan import Output
from airconditioner.source.dates import as_date, as_moment, as_time, looks_like_date, looks_like_time
from airconditioner.source.durations import as_duration, duration_of
from airconditioner.source.nodes import Map, Node, Scalar, Seq, Tagged, as_name, describe, mismatch
from airconditioner.source.scalars import BOOLEAN_WORDS, loses_spelling, plain_value, warn_of_lost_spelling

_WORDS: dict[Kind, str] = {
    "text": "text",
    "asset": "an asset's URI",
    "bool": "true or false",
    "float": "a number",
    "int": "a whole number",
    "duration": "a duration such as 1h30m",
    "seconds": "a duration such as 1h30m",
    "datetime": "a date",
    "date": "a date",
    "time": "a time of day",
    "callable": "a function's dotted path",
    "list": "a list",
    "mapping": "a mapping",
}
_UNREAD = object()


class Reader(NamedTuple):
    """How to read one argument. `extensions` is None unless Airflow renders the argument as a template."""

    subject: str
    zone: tzinfo
    installed: Installed
    problems: Problems
    extensions: tuple[str, ...] | None = None
    outputs: Mapping[str, Output] = {}

    def read(self, node: Node, expected: Shape) -> Any:
        if isinstance(node, Scalar):
            return self._scalar(node, expected)
        if isinstance(node, Tagged):
            return self._tagged(node)
        anything = "any" in expected.kinds
        if isinstance(node, Map) and (anything or "mapping" in expected.kinds):
            inner = expected.value or ANY
            return {_key(entry.key, expected): self._inside(entry.value, inner) for entry in node.values()}
        if isinstance(node, Seq) and (anything or "list" in expected.kinds):
            items = [self._inside(item, expected.item or ANY) for item in node]
            return self._collected(items, node, expected.made_by or (node.container if anything else list))
        if isinstance(node, Map) and expected.item and "mapping" in expected.item.kinds:
            return [self.read(node, expected.item)]
        raise self._mismatch(node, expected)

    def _inside(self, node: Node, expected: Shape) -> Any:
        subject = self.subject if self.subject.startswith("a value in") else f"a value in {self.subject}"
        with self.problems.noting():
            return self._replace(subject=subject).read(node, expected)
        return None

    def _scalar(self, node: Scalar, expected: Shape) -> Any:
        value, kinds = node.value, expected.kinds
        if isinstance(value, float) and not math.isfinite(value) and "text" not in kinds and node.place.line:
            raise mismatch(node, self.subject, "a finite number")  # PostgreSQL could not store the DAG.
        if not kinds.isdisjoint(("duration", "seconds")) and (duration := duration_of(node)) is not None:
            return duration if "duration" in kinds else math.ceil(duration.total_seconds())
        if value is None or isinstance(value, timedelta | time):
            kind: Kind = "none" if value is None else "duration" if isinstance(value, timedelta) else "time"
            if kind in kinds or "any" in kinds:
                return value
        elif not node.is_text:
            return imports.given(value) if callable(value) else value  # An object from `conf`.
        elif isinstance(value, str) and self._is_template(value):
            template = self._beside_yaml(node)
            return (
                [template]
                if "list" in kinds and "{" not in value and kinds.isdisjoint(("text", "any", "mapping"))
                else template
            )
        elif (read := self._by_kind(node, expected)) is not _UNREAD:
            return read
        if "any" in kinds:
            warn_of_lost_spelling(node, self.problems)
            return value
        if value is not None and expected.item and "callable" not in kinds:
            return self._collected([self.read(node, expected.item)], node, expected.made_by or list)
        raise self._mismatch(node, expected)

    def _collected(self, items: list[Any], node: Node, container: type) -> Any:
        try:
            return container(items)
        except TypeError:
            raise mismatch(node, self.subject, "a list of plain values") from None

    def _by_kind(self, node: Scalar, expected: Shape) -> Any:
        kinds = expected.kinds
        as_text = "text" in kinds and not expected.choices
        value = node.value if as_text or "any" in kinds else plain_value(node.text)  # A quoted number is a number.
        if "bool" in kinds and (isinstance(value, bool) or (not as_text and node.text.lower() in BOOLEAN_WORDS)):
            return BOOLEAN_WORDS[node.text.lower()]
        fits = (
            ("int" in kinds or "float" in kinds) if type(value) is int else (type(value) is float and "float" in kinds)
        )
        if fits and math.isfinite(float(str(value))) and not (as_text and loses_spelling(node)):
            return value
        if "time" in kinds and not as_text and looks_like_time(node):
            return as_time(node, self.subject)
        if not as_text or looks_like_date(node):
            if "datetime" in kinds:
                return as_moment(node, self.subject, self.zone)
            if "date" in kinds:
                return as_date(node, self.subject)
        if "text" in kinds:
            return self._text(node, expected)
        if "time" in kinds:
            return as_time(node, self.subject)
        if "callable" in kinds and (isinstance(node.value, str) or "any" not in kinds):
            return self._callable(node)
        if "asset" in kinds:
            return Call(imports.known("airflow.sdk.Asset", self.installed), {"uri": node.text}, node.place)
        if kinds - {"none"} == {"duration"}:
            return as_duration(node, self.subject)
        return _UNREAD

    def _text(self, node: Scalar, expected: Shape) -> Any:
        if expected.choices and node.text not in expected.choices and "any" not in expected.kinds:
            hint = suggest(node.text, expected.choices, f"use one of {listing(expected.choices, 20)}")
            raise Misread(node.place, f"{self.subject} cannot be {describe(node)}", hint)
        if "\0" in node.text:
            raise Misread(node.place, f"{self.subject} holds a NUL character", "use single quotes around backslashes")
        return expected.made_by(node.text) if expected.made_by else node.text

    def _callable(self, node: Scalar) -> Any:
        found = imports.named(node, self.installed)
        if not callable(found.target):
            raise Misread(node.place, f"{quote(node.text)} is not a function", "name a function inside the module")
        if hasattr(found.target, "operator_class") and hasattr(found.target, "function"):
            message = f"{quote(node.text)} is decorated with @task, so calling it would make a task and run nothing"
            raise Misread(node.place, message, f"remove the decorator, or write {node.text}.function")
        return found

    def _tagged(self, node: Tagged) -> Any:
        if node.tag == "!object":
            return self._object(node)
        if node.tag == "!output" and isinstance(node.content, Scalar):
            output = self.outputs.get(node.content.text)
            if output is not None and self.extensions is not None:
                return Pull(*output)
            message = f"{self.subject} cannot take an !output: Airflow fills in only a task's templated arguments"
            raise Misread(node.place, message, "pass it in one of the operator's template fields, or under 'expand'")
        if node.tag == "!param":
            raise Misread(
                node.place, "!param declares a param, so it belongs right under 'params'", "use {{ params.x }}"
            )
        raise mismatch(node, self.subject, "a plain value")

    def _object(self, node: Tagged) -> Any:
        content = node.content
        if not isinstance(content, Map):
            return imports.named(as_name(content, "the value of !object"), self.installed)
        if "class" not in content:
            raise Misread(node.place, "this !object names no class", "add 'class: my_package.MyClass'")
        callee = self._callable(as_name(content["class"].value, "'class'"))
        try:
            signature: Signature | None = Signature(callee.target)
        except (TypeError, ValueError):  # Classes written in C may have none.
            signature = None
        kwargs = {}
        for name, entry in content.items():
            if name == "class":
                continue
            if signature and signature.parameters and not signature.takes(name):
                hint = suggest(name, signature.parameters, f"it takes {listing(list(signature.parameters))}")
                self.problems.error(entry.place, f"{signature.name} has no argument {quote(name)}", hint)
                continue
            with self.problems.noting():
                reader = self._replace(subject=quote(name), extensions=self.extensions or (), outputs={})
                kwargs[name] = reader.read(entry.value, signature.shape(name) if signature else ANY)
        return Call(callee, kwargs, node.place)

    def _is_template(self, text: str) -> bool:
        return self.extensions is not None and ("{{" in text or "{%" in text or text.endswith(self.extensions))

    def _beside_yaml(self, node: Scalar) -> str:
        """A file beside YAML in a subfolder, by its path from the project's folder, where templates are looked for."""
        source = node.place.source
        name = node.text.lstrip("/")
        may_be_file = node.place.line and len(name) < 255 and name.endswith(self.extensions or ())
        if may_be_file and "/" in source.short_name and (Path(source.name).parent / name).is_file():
            return (Path(source.short_name).parent / name).as_posix()
        return node.text

    def _mismatch(self, node: Node, expected: Shape) -> Misread:
        hint = (
            "put quotes around text that holds ': ' or starts with [ or {"
            if "text" in expected.kinds and isinstance(node, Map | Seq)
            else ""
        )
        return mismatch(node, self.subject, expectation(expected), hint)


def expectation(expected: Shape) -> str:
    kinds = expected.kinds - ({"int"} if "float" in expected.kinds else set())
    return " or ".join(dict.fromkeys(word for kind, word in _WORDS.items() if kind in kinds))


def _key(key: Scalar, mapping: Shape) -> object:
    """Keys are names, except plain whole numbers where that may be meant, and whatever `conf` gave."""
    is_number = type(key.value) is int and not loses_spelling(key)
    is_free = "any" in (mapping.value or ANY).kinds
    return key.value if (is_number and (is_free or mapping.numbered)) or (is_free and not key.place.line) else key.text
