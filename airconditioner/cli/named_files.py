"""The files of the project that tasks name, and those that their templates include."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from airconditioner.plan import DagPlan
from airconditioner.resolve.resolver import Resolver
from airconditioner.source.nodes import Map, Scalar, as_list, walk

_FILE_NAME = re.compile(r"[^\n\0]{1,120}\.\w{1,8}")
_INCLUDED = re.compile(r"""\{%[-+]?\s*(?:include|import|from|extends)\s*["']([^"']+)""")

Files = dict[str, bytes]


class NamedFiles:
    """Files go by their path from the project's folder."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._content = cache(Path.read_bytes)
        self._known: dict[tuple[int, tuple[Path, ...]], tuple[Map, Files]] = {}

    def of_game(self, plan: DagPlan) -> Mapping[str, bytes | Path]:
        """A guest also needs files that no argument names, such as large jars, so those are not read."""
        brought = self._resolver.files_of_guest(plan.id)
        if brought is not None:
            return brought
        return {name: content for _, files in self.of_tasks(plan) for name, content in files.items()}

    def of_tasks(self, plan: DagPlan) -> Iterator[tuple[str, Files]]:
        brought, folder = self._resolver.files_of_guest(plan.id), self._resolver.project.folder
        if brought is not None:
            yield from self._among(brought, plan)
        elif folder is not None:
            yield from self._found_in(folder.resolve(), plan)

    def _among(self, brought: Mapping[str, Path], plan: DagPlan) -> Iterator[tuple[str, Files]]:
        for task in plan.tasks.values():
            text = "\n".join(node.text for node in walk(task.args) if isinstance(node, Scalar))
            if files := {name: self._content(path) for name, path in brought.items() if path.name in text}:
                yield task.id, files

    def _found_in(self, home: Path, plan: DagPlan) -> Iterator[tuple[str, Files]]:
        stated = plan.args.node("template_searchpath")
        more = (home / node.text for node in (as_list(stated) if stated else ()) if isinstance(node, Scalar))
        folders = (*more, home)
        for task in plan.tasks.values():
            files: Files = {}
            for layer in filter(None, (plan.defaults, task.inherited, task.args)):
                if (id(layer), folders) not in self._known:
                    self._known[id(layer), folders] = layer, self._named_in(layer, folders, home)
                files.update(self._known[id(layer), folders][1])
            if files:
                yield task.id, files

    def _named_in(self, arguments: Map, folders: tuple[Path, ...], home: Path) -> Files:
        files: Files = {}
        pending = []
        for node in (node for node in walk(arguments) if isinstance(node, Scalar) and not node.secret):
            pending += [(name, node.place.source.name) for name in (node.text, *_INCLUDED.findall(node.text))]
        for name, named_in in pending:
            candidates = (folder / name for folder in (Path(named_in).parent, *folders) if _FILE_NAME.fullmatch(name))
            path = next((path.resolve() for path in candidates if path.is_file()), None)
            if path is not None and path.is_relative_to(home):
                inside = path.relative_to(home).as_posix()
                if inside not in files:
                    files[inside] = self._content(path)
                    pending += ((more, named_in) for more in _INCLUDED.findall(files[inside].decode(errors="replace")))
        return files
