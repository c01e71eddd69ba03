"""Properties: from .properties files, from <configuration> and <parameters>, and their references to each other."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from airconditioner.diagnostics import Misread, Place, quote
from airconditioner.oozie import limits
from airconditioner.oozie.elements import Element
from airconditioner.oozie.files import OozieSource, Text
from airconditioner.source.limits import read_within_limit

Properties = dict[str, Text]
FOR_THE_LAUNCHER = ("oozie.launcher.", "oozie.action.sharelib.")


def read_properties(path: Path, short_name: str) -> Properties:
    import javaproperties

    source = OozieSource(str(path), short_name=short_name)
    data = read_within_limit(path, source, "put long texts into files")
    source.text = data.decode("utf-8-sig", errors="replace")
    properties, offset = {}, 0
    try:
        for line in javaproperties.parse(source.text):
            if isinstance(line, javaproperties.KeyValue):
                if bad := re.search("[\ufffd\0]", line.source):
                    place = source.at(offset + bad.start())
                    raise Misread(place, "this file is not valid UTF-8", "save it as UTF-8, or write \\uXXXX")
                properties[line.key] = Text(line.value.strip(), source.at(offset, len(line.key)))
            offset += len(line.source)
    except javaproperties.InvalidUEscapeError:
        raise Misread(
            source.at(offset), "\\u is not followed by four hex digits", "write \\\\ for a backslash"
        ) from None
    return properties


def given_properties(values: Mapping[str, object], origin: str) -> Properties:
    def spelt(value: object) -> str:
        return str(value).lower() if isinstance(value, bool) else str(value).strip()

    return {name: Text(spelt(value), Place(OozieSource(f"{origin} {name}"))) for name, value in values.items()}


def layered(*layers: Properties) -> Properties:
    """Weakest first. As in Oozie, an empty value gives way to a weaker one, and so does `name=${name}`."""
    properties: Properties = {}
    for name, value in (pair for layer in layers for pair in layer.items()):
        if value != f"${{{name}}}" and (value or name not in properties):
            properties[name] = value
    return properties


def read_configuration(holder: Element | list[Element] | None) -> Properties:
    """The keys are `Text` too. A property without <value> is left out."""
    return {name: value for name, value in read_parameters(holder).items() if value is not None}


def read_parameters(holder: Element | list[Element] | None) -> dict[Text, Text | None]:
    found: dict[Text, Text | None] = {}
    entries = holder.expect("property", attributes=("name", "type")).children if isinstance(holder, Element) else holder
    for entry in entries or ():
        entry.expect("name", "value", "description", "final", "source", "tag")
        name, value = entry.required("name").text, entry.one("value")
        if not name:
            raise Misread(name.place, "this property has no name", "give it one, or remove it")
        found[name] = value.text if value else None
    return found


def check_references(
    properties: Mapping[str, Text], pattern: re.Pattern[str], find: Callable[[str], Text | None]
) -> None:
    """Refuses references that go in a circle, or that grow past the limit when they are filled in."""
    sizes: dict[str, int] = {}

    def size(name: str, path: tuple[str, ...]) -> int:
        value = find(name)
        if value is None or name in sizes:
            return sizes.get(name, 0)
        if name in path:
            circle = " -> ".join([*path[path.index(name) :], name])
            raise Misread(
                value.place, f"properties refer to each other in a circle: {circle}", "give one a plain value"
            )
        if len(path) > limits.EXPRESSION_DEPTH:
            message = f"references are nested past the limit of {limits.EXPRESSION_DEPTH} levels"
            raise Misread(value.place, message, "flatten them")
        sizes[name] = len(value) + sum(size(inner, (*path, name)) for inner in pattern.findall(value))
        if sizes[name] > limits.PROPERTY_CHARACTERS:
            message = f"property {quote(name)} grows past the limit of {limits.PROPERTY_CHARACTERS:,} characters"
            raise Misread(value.place, message, "put the text into a file")
        return sizes[name]

    for name in properties:
        size(name, ())
