"""Which local file a path on the cluster means. A target may have gaps."""

from __future__ import annotations

import os
import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from airconditioner.diagnostics import Place, Problems, quote
from airconditioner.oozie.scope import GAP, Scope, with_references

O2A_FOLDER = "hdfs"  # o2a keeps the application in this subfolder, and job.properties above it.
_SERVER = re.compile(r"\A(?:\x00[^\x01]*\x01|[a-zA-Z][\w+.-]*:(?://[^/]*)?)+(?=/)")


class Found(NamedTuple):
    """A guess is a file whose path merely ends like the target."""

    path: Path | None
    is_guess: bool = False


class Locator:
    """`definitions` are the files of the workflows and coordinators under `root`."""

    def __init__(self, root: Path, definitions: Iterable[Path]) -> None:
        self._root = root
        self._by_ending: dict[tuple[str, ...], list[Path]] = {}
        for path in definitions:
            ending = (*home_of(path.parent).parts, path.name)
            for length in range(2, len(ending) + 1):
                self._by_ending.setdefault(ending[-length:], []).append(path)
        # Each action asks these anew, and paths are slow to work with.
        self.key, self.base, self.file = cache(self._key), cache(self._base), cache(self._file)

    def definition(self, target: str, scope: Scope, kind: str) -> Found:
        for place in _exact_places(target, scope):
            if found := _file_of(place if place.suffix == ".xml" or is_file(place) else place / f"{kind}.xml"):
                return Found(found)
        segments = _ending(target)
        if _is_inside(target, scope) or not segments:
            return Found(None)
        segments += [] if segments[-1].endswith(".xml") else [f"{kind}.xml"]
        if len(segments) == 1:  # Such as ${root}/other.xml.
            is_itself = kind == scope.part and segments[0] == scope.path.name
            return Found(None if is_itself else _file_of(scope.folder / segments[0]), is_guess=True)
        near = (_file_of(folder.joinpath(*segments[-2:])) for folder in (scope.folder, home_of(scope.folder).parent))
        endings = (tuple(segments[at:]) for at in range(len(segments) - 1))
        alike = next(filter(None, map(self._by_ending.get, endings)), [])
        for candidates in (list(filter(None, near)), alike):
            best = _nearest([path for path in candidates if not _lies_elsewhere(path, target, scope)], scope)
            if best and not (alike and _likeness(alike[0], segments) > _likeness(best, segments)):
                own = Path(self.key(home_of(best.parent))).parts
                return Found(best, is_guess=_likeness(best, segments) <= len(own))
        return Found(None)

    def include(self, target: str, scope: Scope) -> Found:
        """Files of datasets are shared, so they may lie anywhere above or beside the coordinator."""
        if exact := next(filter(is_file, _exact_places(target, scope)), None):
            return Found(exact)
        segments = _ending(target)
        above = [folder for folder in scope.folder.parents if folder.is_relative_to(self._root.parent)]
        # A name alone says too little, unless it is all that is known.
        for at in range(max(1, len(segments) - 1) if segments else 0):
            for path in (folder.joinpath(*segments[at:]) for folder in (scope.folder, *above)):
                if is_file(path) and not _lies_elsewhere(path, target, scope):
                    return Found(path, is_guess=len(segments) - at < max(2, len(Path(self.key(path)).parts)))
        return Found(None)

    def warn_of_guess(self, found: Found, target: str, place: Place, problems: Problems) -> None:
        if found.path and found.is_guess:
            message = f"{shown(target)} is taken to be {quote(self.key(found.path))}"
            problems.warn(place, message, "if it is another, define oozie.wf.application.path, or mend the path")

    def _file(self, target: str, scope: Scope) -> Found:
        """One that an action names. Nothing outside the applications is found, so nothing is copied from there."""
        scopes = list(_outwards(scope))
        candidates = [Found(path) for path in _exact_places(target, scope)]
        segments = _ending(target)
        for each in (
            each for each in scopes if not each.remote
        ):  # Such as /apps/shop/lib/job.jar in the folder `shop`.
            cuts = (at for at, segment in enumerate(segments[:-1], 1) if segment == home_of(each.folder).name)
            candidates += (Found(Path(os.path.normpath(each.folder.joinpath(*segments[at:]))), True) for at in cuts)
        allowed = [self._root.resolve(), *(each.folder.resolve() for each in scopes)]
        for found in candidates:
            if found.path and os.access(found.path, os.F_OK) and any(map(found.path.resolve().is_relative_to, allowed)):
                return found
        return Found(None)

    def _key(self, path: Path) -> str:
        """The path from the root or, for what lies outside it, from the folder that holds both."""
        return short_name(path, self._root)

    def _base(self, path: Path) -> Path:
        return Path(os.path.commonpath([path, self._root]))


def short_name(path: Path, root: Path) -> str:
    return re.sub(r"^(\.\.(/|$))+", "", Path(os.path.relpath(path, root)).as_posix()) or "."


def home_of(folder: Path) -> Path:
    """The folder that stands for an application, and holds its job.properties."""
    return folder.parent if folder.name == O2A_FOLDER and not (folder / "job.properties").exists() else folder


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 - Path's own raises for a name that is too long.


def belongs_to_application(target: str, scope: Scope) -> bool:
    return _is_inside(target, scope) or any(_from_remote(target, each) for each in _outwards(scope))


def shown(target: str) -> str:
    return quote(with_references(target)[-80:])


def _file_of(path: Path) -> Path | None:
    return next(filter(is_file, (path, path.parent / O2A_FOLDER / path.name)), None)


def _outwards(scope: Scope | None) -> Iterator[Scope]:
    while scope:
        yield scope
        scope = scope.parent


def _without_server(target: str) -> str:
    return _SERVER.sub("", target)


def _ending(target: str) -> list[str]:
    """The segments after the last gap."""
    *before, known = GAP.split(_without_server(target))
    return list(filter(None, known.split("/")[bool(before) :]))


def _is_inside(target: str, scope: Scope) -> bool:
    """Whether the path is relative, or starts with wf:appPath()."""
    inside = any(f"{target}/".startswith(f"file://{each.folder}/") for each in _outwards(scope))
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


def _lies_elsewhere(path: Path, target: str, scope: Scope) -> bool:
    """Where an application's place on the cluster is known, so are those of the files in and beside it."""
    relative = _from_remote(target, scope, upwards=True)
    is_known = relative is not None and not GAP.search(relative) and not target.startswith("\0")
    is_named_alike = home_of(scope.folder).name in _ending(scope.remote)
    return is_known and is_named_alike and home_of(scope.folder).parent in (home_of(path.parent).parent, path.parent)


def _likeness(path: Path, segments: Sequence[str]) -> int:
    return _shared((*home_of(path.parent).parts, path.name)[::-1], segments[::-1])


def _shared(one: Sequence[str], other: Sequence[str]) -> int:
    return len(list(takewhile(bool, map(str.__eq__, one, other))))


def _nearest(candidates: list[Path], scope: Scope) -> Path | None:
    """A tie is no answer."""
    nearness = {path: _shared(path.parts, scope.folder.parts) for path in candidates}
    best = [path for path in nearness if nearness[path] == most] if (most := max(nearness.values(), default=0)) else []
    return best[0] if len(best) == 1 else None
