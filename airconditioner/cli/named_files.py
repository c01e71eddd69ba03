"""The files of the project that tasks name, and those that their templates include."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from airconditioner.plan import DagPlan
from airconditioner.source.nodes import Map, Scalar, as_list, walk

_FILE_NAME = re.compile(r"[^\n\0]{1,120}\.\w{1,8}")
_INCLUDED = re.compile(r"""\{%[-+]?\s*(?:include|import|from|extends)\s*["']([^"']+)""")

Files = dict[str, bytes]


class NamedFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._known: dict[tuple[int, tuple[Path, ...]], tuple[Map, Files]] = {}

    def of_tasks(self, plan: DagPlan) -> Iterator[tuple[str, Files]]:
        """Contents by path from the project's folder."""
        stated = plan.args.node("template_searchpath")
        more = (self._folder / node.text for node in (as_list(stated) if stated else ()) if isinstance(node, Scalar))
        folders = (*more, self._folder)
        for task in plan.tasks.values():
            files: Files = {}
            for layer in filter(None, (plan.defaults, task.inherited, task.args)):
                if (id(layer), folders) not in self._known:
                    self._known[id(layer), folders] = layer, self._named_in(layer, folders)
                files.update(self._known[id(layer), folders][1])
            if files:
                yield task.id, files

    def _named_in(self, arguments: Map, folders: tuple[Path, ...]) -> Files:
        files: Files = {}
        pending = []
        for node in (node for node in walk(arguments) if isinstance(node, Scalar) and not node.secret):
            pending += [(name, node.place.source.name) for name in (node.text, *_INCLUDED.findall(node.text))]
        for name, named_in in pending:
            candidates = (folder / name for folder in (Path(named_in).parent, *folders) if _FILE_NAME.fullmatch(name))
            path = next((path.resolve() for path in candidates if path.is_file()), None)
            if path is not None and path.is_relative_to(self._folder):
                inside = path.relative_to(self._folder).as_posix()
                if inside not in files:
                    files[inside] = path.read_bytes()
                    pending += ((more, named_in) for more in _INCLUDED.findall(files[inside].decode(errors="replace")))
        return files
