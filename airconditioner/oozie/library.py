"""The definitions under a path, with the properties and configuration files beside them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from airconditioner.diagnostics import Misread, Place, Problem, quote
from airconditioner.oozie.elements import Element, read_xml
from airconditioner.oozie.files import OozieSource, Text
from airconditioner.oozie.locating import Locator, is_file, short_name
from airconditioner.oozie.properties import Properties, layered, read_configuration, read_properties
from airconditioner.oozie.references import APPLICATION_PATH, filled
from airconditioner.oozie.values import ExpressionError

KINDS = {"bundle-app": "bundle", "coordinator-app": "coordinator", "workflow-app": "workflow"}
PATH_PROPERTIES = {
    "bundle": "oozie.bundle.application.path",
    "coordinator": "oozie.coord.application.path",
    "workflow": APPLICATION_PATH,
}
_DEFAULTS = {
    "bundle": "bundle-config-default.xml",
    "coordinator": "coord-config-default.xml",
    "workflow": "config-default.xml",
}


class Definition(NamedTuple):
    """`root` is the problem, for a file that cannot be read."""

    path: Path
    kind: str
    root: Element | Problem

    @property
    def element(self) -> Element:
        if isinstance(self.root, Problem):
            raise Misread(*self.root[:3])
        return self.root

    @property
    def name(self) -> Text:
        return self.element.attribute("name")


class Library:
    def __init__(self, path: Path) -> None:
        self.root = path if path.is_dir() else path.parent
        self._read: dict[Path, Element | Problem] = {}
        self.config_default, self.properties_in = cache(self._config_default), cache(self._properties_in)
        self.submitters_in = cache(self._submitters_in)
        files = _xml_files(path) if path.is_dir() else [path]
        self.definitions = [found for file in files if (found := self.definition(file))]
        self.paths = Locator(self.root, (definition.path for definition in self.definitions))

    def xml(self, path: Path) -> Element:
        if path not in self._read:
            try:
                self._read[path] = read_xml(path, short_name(path, self.root))
            except Misread as misread:
                self._read[path] = misread.problem
        return Definition(path, "", self._read[path]).element

    def definition(self, path: Path) -> Definition | None:
        try:
            root = self.xml(path)
        except Misread as misread:
            written = re.search(r"<(?:\w+:)?(\w+-app)\b", misread.problem.place.source.text)
            kind = KINDS.get(written[1] if written else f"{path.stem}-app")
            return Definition(path, kind, misread.problem) if kind else None
        if root.name not in KINDS and f"{path.stem}-app" in KINDS:
            problem = Problem(root.place, f"<{root.name}> is no Oozie {path.stem}", f"it starts with <{path.stem}-app>")
            return Definition(path, path.stem, problem)
        return Definition(path, KINDS[root.name], root) if root.name in KINDS else None

    def why_empty(self, path: Path) -> Problem:
        if isinstance(refusal := self._read.get(path), Problem) and path.is_file():
            return refusal
        found = "holds no Oozie workflow, coordinator or bundle" if path.exists() else "does not exist"
        hint = "name a workflow.xml, or a folder that holds some"
        return Problem(Place(OozieSource(str(path))), f"this path {found}", hint)

    def defaults(self, definition: Definition) -> Properties:
        """The weakest properties: the definition's <parameters>, and its config-default.xml over them."""
        values = read_configuration(definition.element.one("parameters"))
        return layered(values, self.config_default(definition.path.parent, definition.kind))

    def configuration_file(self, path: Path, including: tuple[Path, ...] = ()) -> Properties:
        """With the files that it includes by XInclude, which must lie under the root."""
        properties: Properties = {}
        for child in self.xml(path).expect("property", "include").children:
            if child.name == "property":
                properties.update(read_configuration([child]))
                continue
            other = Path(os.path.normpath(path.parent / (href := child.attribute("href"))))
            if not (is_file(other) and other.resolve().is_relative_to(self.root.resolve())) or other in including:
                raise Misread(href.place, f"cannot include {quote(href)}", "put its properties into this file")
            properties.update(self.configuration_file(other, (*including, path)))
        return properties

    def _config_default(self, folder: Path, kind: str) -> Properties:
        path = folder / _DEFAULTS[kind]
        return self.configuration_file(path) if path.is_file() else {}

    def _properties_in(self, folder: Path) -> dict[Path, Properties | Problem]:
        found: dict[Path, Properties | Problem] = {}
        for path in sorted(folder.glob("*.properties")):
            try:
                found[path] = read_properties(path, short_name(path, self.root))
            except Misread as misread:
                found[path] = misread.problem
        return found

    def _submitters_in(self, folder: Path) -> dict[tuple[str, str], dict[str, Properties]]:
        """By the kind and the file name of a definition: the properties files whose application path names it."""
        found: dict[tuple[str, str], dict[str, Properties]] = {}
        for path, properties in self.properties_in(folder).items():
            for kind, key in PATH_PROPERTIES.items():
                if isinstance(properties, dict) and key in properties:
                    named = str(properties[key])
                    with suppress(ExpressionError):  # Translating tells of it.
                        named = filled(key, properties.get, lambda _: None) or ""
                    name = named.rpartition("/")[2] if named.endswith(".xml") else f"{kind}.xml"
                    found.setdefault((kind, name), {})[path.name] = properties
        return found


def _xml_files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(files) if name.lower().endswith(".xml") and name[0] != ".")
