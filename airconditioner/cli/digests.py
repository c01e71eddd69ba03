"""Digests of the files that tasks name, so that `diff` counts an edited script as a change."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

from airconditioner.plan import DagPlan
from airconditioner.source.nodes import Map, Scalar, as_list, walk

_FILE_NAME = re.compile(r"[^\n\0]{1,120}\.\w{1,5}")
_INCLUDED = re.compile(r"""\{%[-+]?\s*(?:include|import|from|extends)\s*["']([^"']+)""")


class FileDigests:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[tuple[int, tuple[Path, ...]], dict[str, str]] = {}

    def of_tasks(self, plan: DagPlan) -> Iterator[tuple[str, dict[str, str]]]:
        stated = plan.args.node("template_searchpath")
        more = (self._folder / node.text for node in (as_list(stated) if stated else ()) if isinstance(node, Scalar))
        folders = (*more, self._folder)
        for task in plan.tasks.values():
            digests: dict[str, str] = {}
            for layer in filter(None, (plan.defaults, task.inherited, task.args)):
                if (id(layer), folders) not in self._known:
                    self._known[id(layer), folders] = self._named_in(layer, folders)
                digests.update(self._known[id(layer), folders])
            if digests:
                yield task.id, digests

    def _named_in(self, arguments: Map, folders: tuple[Path, ...]) -> dict[str, str]:
        digests = {}
        pending = []
        for node in (node for node in walk(arguments) if isinstance(node, Scalar) and not node.secret):
            pending += [(name, node.place.source.name) for name in (node.text, *_INCLUDED.findall(node.text))]
        for name, named_in in pending:
            if name in digests or not _FILE_NAME.fullmatch(name):
                continue
            paths = (folder / name for folder in (Path(named_in).parent, *folders))
            path = next(filter(Path.is_file, paths), None)
            if path is not None and path.resolve().is_relative_to(self._folder.resolve()):
                content = path.read_text(encoding="utf-8", errors="backslashreplace")
                digests[name] = hashlib.sha256(content.encode()).hexdigest()
                pending += ((included, named_in) for included in _INCLUDED.findall(content))
        return digests
