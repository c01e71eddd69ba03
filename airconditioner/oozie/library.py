"""The definitions under a path, and which local file a path on the cluster means."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from airconditioner.diagnostics import Misread, Place, Problem
from airconditioner.oozie.elements import Element, read_xml
from airconditioner.oozie.files import OozieSource, Text
from airconditioner.oozie.properties import Properties, read_configuration, read_parameters, read_properties
from airconditioner.oozie.scope import GAP, Scope

KINDS = {"bundle-app": "bundle", "coordinator-app": "coordinator", "workflow-app": "workflow"}
_O2A_FOLDER = "hdfs"  # o2a keeps the application in this subfolder, and job.properties above it.
_SERVER = re.compile(r"\A(?:\x00[^\x01]*\x01|[a-zA-Z][\w+.-]*:(?://[^/]*)?)+(?=/)")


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
        # Each action asks these anew, and paths are slow to work with.
        self.key, self.base, self.find_file = cache(self._key), cache(self._base), cache(self._find_file)
        self.config_default, self.properties = cache(self._config_default), cache(self._properties)
        files = _xml_files(path) if path.is_dir() else [path]
        self.definitions = [found for file in files if (found := self.definition(file))]
        self._by_folder_name: dict[str, list[Definition]] = {}
        for definition in self.definitions:
            self._by_folder_name.setdefault(home_of(definition.path.parent).name, []).append(definition)

    def xml(self, path: Path) -> Element:
        if path not in self._read:
            try:
                self._read[path] = read_xml(path, self.key(path))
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

    def refusal(self, path: Path) -> Problem | None:
        found = self._read.get(path)
        return found if isinstance(found, Problem) and path.is_file() else None

    def _properties(self, path: Path) -> Properties:
        return read_properties(path, self.key(path))

    def _config_default(self, folder: Path) -> Properties:
        path = folder / "config-default.xml"
        return read_configuration(self.xml(path)) if path.is_file() else {}

    def defaults(self, definition: Definition) -> Properties:
        """The weakest properties: the definition's <parameters>, and config-default.xml over them."""
        stated = read_parameters(definition.element.one("parameters"))
        values = {name: value for name, value in stated.items() if value is not None}
        return {**values, **self.config_default(definition.path.parent)}

    def _key(self, path: Path) -> str:
        """The path from the root or, for what lies outside it, from the folder that holds both."""
        return re.sub(r"^(\.\.(/|$))+", "", Path(os.path.relpath(path, self.root)).as_posix()) or "."

    def _base(self, path: Path) -> Path:
        return Path(os.path.commonpath([path, self.root]))

    def find(self, target: str, scope: Scope, kind: str) -> Definition | None:
        """The definition that an <app-path> means. `target` may have gaps."""
        for path in _exact_places(target, scope):
            if found := self._definition_at(path, kind):
                return found
        if _is_inside(target, scope):
            return None
        *segments, last = GAP.split(_without_server(target))[-1].strip("/").split("/")
        file_name = last if last.endswith(".xml") else f"{kind}.xml"
        segments += [] if last.endswith(".xml") else [last]
        if not segments or not segments[-1]:
            return self._definition_at(scope.folder / file_name, kind) if last.endswith(".xml") else None
        near = (folder / segments[-1] for folder in (scope.folder, home_of(scope.folder).parent))
        folders = [*near, *(each.path.parent for each in self._by_folder_name.get(segments[-1], ()))]
        candidates = [
            found for folder in dict.fromkeys(folders) if (found := self._definition_at(folder / file_name, kind))
        ]
        # Where its own place on the cluster is known and differs, a workflow does not mean itself.
        is_elsewhere = kind == scope.part and scope.remote and not GAP.search(_without_server(scope.remote))
        return _best(
            [each for each in candidates if not (is_elsewhere and each.path.parent == scope.folder)], segments, scope
        )

    def _find_file(self, target: str, scope: Scope) -> tuple[Path | None, bool]:
        """The local file that an action names, and whether it should be there at all."""
        scopes = list(_outwards(scope))
        candidates = _exact_places(target, scope)
        segments = _without_server(target).split("/")
        for each in scopes:  # Such as ${appRoot}/lib/job.jar, or /apps/shop/lib/job.jar in the folder `shop`.
            cuts = (
                at for at, segment in enumerate(segments, 1) if segment == home_of(each.folder).name or "\1" in segment
            )
            starts = [*cuts, *[1] * (target.startswith("\0") and not segments[0])]
            candidates += [each.folder.joinpath(*segments[at:]) for at in starts]
        allowed = [self.root.resolve(), *(each.folder.resolve() for each in scopes)]
        for path in (Path(os.path.normpath(path)) for path in candidates if not GAP.search(str(path))):
            if os.access(path, os.F_OK) and any(path.resolve().is_relative_to(folder) for folder in allowed):
                return path, True
        return None, _is_inside(target, scope) or any(_from_remote(target, each) for each in scopes)

    def find_include(self, target: str, scope: Scope) -> Path | None:
        """Files of datasets are shared, so they may lie anywhere above or beside the coordinator."""
        segments = GAP.split(_without_server(target))[-1].strip("/").split("/")
        above = [folder for folder in scope.folder.parents if folder.is_relative_to(self.root.parent)]
        endings = (folder.joinpath(*segments[at:]) for at in range(len(segments)) for folder in (scope.folder, *above))
        return next((path for path in (*_exact_places(target, scope), *endings) if is_file(path)), None)

    def _definition_at(self, path: Path, kind: str) -> Definition | None:
        folder, name = (path.parent, path.name) if is_file(path) or path.suffix == ".xml" else (path, f"{kind}.xml")
        for file in (folder / name, folder / _O2A_FOLDER / name):
            if is_file(file) and (found := self.definition(Path(os.path.normpath(file)))) and found.kind == kind:
                return found
        return None


def home_of(folder: Path) -> Path:
    """The folder that stands for an application, and holds its job.properties."""
    return folder.parent if folder.name == _O2A_FOLDER and not (folder / "job.properties").exists() else folder


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path's own raises for a name that is too long.


def no_definitions(path: Path) -> Problem:
    found = "holds no Oozie workflow, coordinator or bundle" if path.exists() else "does not exist"
    return Problem(
        Place(OozieSource(str(path))), f"this path {found}", "name a workflow.xml, or a folder that holds some"
    )


def _xml_files(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(files) if name.lower().endswith(".xml") and name[0] != ".")


def _outwards(scope: Scope | None) -> Iterator[Scope]:
    while scope:
        yield scope
        scope = scope.parent


def _without_server(target: str) -> str:
    return _SERVER.sub("", target)


def _is_inside(target: str, scope: Scope) -> bool:
    """Whether the path is relative, or starts with wf:appPath()."""
    inside = any(target.startswith(f"file://{each.folder}") for each in _outwards(scope))
    return inside or not re.match(r"[/\0]|[a-zA-Z][\w+.-]*:", target)


def _from_remote(target: str, scope: Scope, *, upwards: bool = False) -> str | None:
    """The path from the application's own place on the cluster."""
    remote = _without_server(scope.remote)
    remote = posixpath.dirname(remote) if remote.endswith(".xml") else remote
    if not remote or _is_inside(target, scope):
        return None
    relative = posixpath.relpath("/" + _without_server(target).lstrip("/"), "/" + remote.lstrip("/"))
    return relative if upwards or not relative.startswith("..") else None


def _exact_places(target: str, scope: Scope) -> list[Path]:
    places = []
    if target.startswith(("file:", "/")) or _is_inside(target, scope):
        places.append(scope.folder / _without_server(target))
    for each in _outwards(scope):
        if relative := _from_remote(target, each, upwards=True):
            places.append((home_of(each.folder) if relative.startswith("..") else each.folder) / relative)
    return [Path(os.path.normpath(place)) for place in places if not GAP.search(str(place))]


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    return len(list(takewhile(bool, map(str.__eq__, one, other))))


def _best(candidates: list[Definition], segments: list[str], scope: Scope) -> Definition | None:
    """The one whose path ends most like the target's, and of those the nearest. A tie is no answer."""

    def likeness(definition: Definition) -> tuple[int, int]:
        parts = home_of(definition.path.parent).parts
        return _shared(parts[::-1], segments[::-1]), _shared(parts, scope.folder.parts)

    ranked = sorted({each.path: each for each in candidates}.values(), key=likeness, reverse=True)
    return ranked[0] if ranked and (len(ranked) == 1 or likeness(ranked[0]) > likeness(ranked[1])) else None
