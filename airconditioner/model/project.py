"""A project's entries, each validated when it is first needed and then never again."""

from __future__ import annotations

import copy
from collections import ChainMap
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TypeVar

from airconditioner.diagnostics import Kind, Misread, NoTaskException, Place, Problem, Problems, quote, suggest
from airconditioner.model.clusters import Members, read_cluster
from airconditioner.model.dependencies import Dependency, read_dependencies
from airconditioner.model.games import merge_games
from airconditioner.model.pools import Pool, read_pool
from airconditioner.model.tasks import Variant, all_variants, pick_variant, read_variant
from airconditioner.source.documents import Documents, Section
from airconditioner.source.merge import Merge, merge, merge_entries
from airconditioner.source.nodes import Entry, Map, Scalar, Seq, as_mapping, text_node

T = TypeVar("T")


def is_hidden(name: str) -> bool:
    """A leading dot marks a template, or an entry that only holds anchors."""
    return name.startswith(".")


class Guests(Protocol):
    """Games from another front end. Each is a project of its own, which nothing of the YAML changes."""

    @property
    def places(self) -> Mapping[str, Place]: ...

    def documents(self, game: str, /) -> Documents: ...

    def files(self, game: str, /) -> Mapping[str, Path]:
        """Those that its tasks need, by their path in the project."""


FindGuests = Callable[[Collection[str]], Guests]  # Given the ids that are taken.


class Project:
    """Each look-up adds the problems of what it touched to the caller's list, however often it is asked."""

    def __init__(self, documents: Documents, find_guests: FindGuests | None = None) -> None:
        self.folder = documents.folder
        self.find_guests = find_guests
        self.faults = Problems(documents.faults)
        self.unreadable_overlay = Problems()
        self.games = self._section(documents, "games", merge_games)
        self.tasks = self._section(documents, "tasks", merge)
        self.clusters = self._section(documents, "clusters", merge)
        self.dependencies = self._section(documents, "dependencies", merge)
        self.pools = self._section(documents, "pools", merge)
        self.tasks, self.private_tasks = self._without_private(self.tasks)
        self.dependencies, self.private_dependencies = self._without_private(self.dependencies)
        # The same as the sections' entries, until `within` lays a game's own over them.
        self.known_tasks: Mapping[str, Entry] = self.tasks.entries
        self.known_dependencies: Mapping[str, Entry] = self.dependencies.entries
        self.stray_dependencies = [name for name in self.known_dependencies if name not in self.known_tasks]
        self._sources = documents.sources
        if documents.overlay:
            self.faults += documents.overlay.faults
            self._sources += documents.overlay.sources
        self._read: dict[object, tuple[Any, tuple[Problem, ...]]] = {}

    def within(self, clusters: Iterable[str]) -> Project:
        """The project as a game with these clusters sees it: their own tasks hide the common ones of the same name."""
        own = tuple(name for name in clusters if name in self.private_tasks or name in self.private_dependencies)
        if not own:
            return self

        def view(_: Problems) -> Project:
            project = copy.copy(self)
            tasks, dependencies = (
                {entry.name: entry for name in reversed(own) for entry in private.get(name, ())}
                for private in (self.private_tasks, self.private_dependencies)
            )
            hidden = {name: Entry(task.key, Seq(task.place)) for name, task in tasks.items()}
            project._read = {}
            project.known_tasks = ChainMap(tasks, self.tasks.entries)
            project.known_dependencies = ChainMap(dependencies, hidden, self.dependencies.entries)
            project.stray_dependencies = [
                name
                for name in dict.fromkeys([*self.stray_dependencies, *dependencies])
                if name not in project.known_tasks
            ]
            return project

        return self.once(("within", own), view, Problems()) or self

    @cached_property
    def has_outputs(self) -> bool:
        """False spares each game the search for `!output`."""
        return any("!output" in source.text for source in self._sources)

    @property
    def lists_pools(self) -> bool:
        """Whether `pools` is known to have them all."""
        return self.pools.is_given and not self.pools.unreadable

    def once(self, key: object, read: Callable[[Problems], T], problems: Problems) -> T | None:
        """What `read` returns, or None if it gave up."""
        known = self._read.get(key)
        if known is None:
            found, value = Problems(), None
            try:
                value = read(found)
            except Misread as misread:
                found.append(misread.problem)
            known = self._read[key] = value, tuple(found)
        problems += known[1]
        result: T | None = known[0]
        return result

    def task(self, name: Scalar, problems: Problems, kind: Kind = NoTaskException) -> Entry | None:
        return self._find(self.known_tasks, self.tasks, "task", name, problems, kind)

    def cluster(self, name: Scalar, problems: Problems) -> Members | None:
        entry = self._find(self.clusters.entries, self.clusters, "cluster", name, problems, None)
        return entry and self.once(("cluster", name.text), lambda found: read_cluster(entry, found), problems)

    def variant(self, name: Scalar, profile: str, platform: str, problems: Problems) -> Variant | None:
        def read(found: Problems) -> Variant | None:
            task = self.task(name, found)
            return task and self._variant(task, *pick_variant(task, profile, platform), found)

        return self.once((name, profile, platform), read, problems)

    def variants(self, problems: Problems, tasks: Iterable[Entry] | None = None) -> Iterator[Variant]:
        """Of the common tasks, unless others are given."""
        for task in self.tasks.entries.values() if tasks is None else tasks:
            for profile, platform in () if is_hidden(task.name) else all_variants(task, problems):
                if variant := self._variant(task, profile, platform, problems):
                    yield variant

    def dependencies_of(self, task: str, problems: Problems) -> tuple[Dependency, ...]:
        entry = self.known_dependencies.get(task)
        if entry is None:
            return ()

        def read(found: Problems) -> tuple[Dependency, ...]:
            return read_dependencies(entry.value, f"the dependencies of {quote(task)}", found)

        return self.once(("dependencies", task), read, problems) or ()

    def read_pools(self, problems: Problems) -> dict[str, Pool]:
        def read(found: Problems) -> dict[str, Pool]:
            found += self.pools.unreadable
            pools = {}
            for name, entry in self.pools.entries.items():
                with found.noting():
                    if not is_hidden(name) and (pool := read_pool(entry, found)):
                        pools[name] = pool
            return pools

        return self.once("pools", read, problems) or {}

    def _variant(self, task: Entry, profile: Entry, platform: Entry, problems: Problems) -> Variant | None:
        key = ("variant", task.name, profile.name, platform.name)
        return self.once(key, lambda found: read_variant(task, profile, platform, found), problems)

    def _find(
        self,
        entries: Mapping[str, Entry],
        section: Section,
        noun: str,
        name: Scalar,
        problems: Problems,
        kind: Kind | None,
    ) -> Entry | None:
        entry = entries.get(name.text)
        if entry is not None and not is_hidden(name.text):
            return entry
        if section.unreadable:
            problems += section.unreadable
            return None

        def complain(found: Problems) -> None:
            hint = suggest(name.text, entries, f"define it in {noun}s.yaml, or remove it here")
            found.append(
                Problem(name.place, f"{noun} {quote(name.text)} is not defined in {noun}s.yaml", hint, kind=kind)
            )

        return self.once((noun, name.text, name.place), complain, problems)

    def _without_private(self, section: Section) -> tuple[Section, dict[str, list[Entry]]]:
        """An entry named `cluster/task` belongs to that cluster."""
        private: dict[str, list[Entry]] = {}
        common = Map(section.entries.place)
        for name, entry in section.entries.items():
            cluster, _, task = name.rpartition("/")
            if cluster and cluster in self.clusters.entries:
                private.setdefault(cluster, []).append(entry._replace(key=text_node(task, entry.place)))
            else:
                common[name] = entry
        return section._replace(entries=common), private

    def _section(self, documents: Documents, name: str, merge_entry: Merge) -> Section:
        base = documents.sections[name]
        if documents.overlay is None:
            return base
        overlay = documents.overlay.sections[name]
        if name == "pools":  # No game is built from them, so none is broken by them.
            base = base._replace(unreadable=Problems([*base.unreadable, *overlay.unreadable]))
        else:
            self.unreadable_overlay += overlay.unreadable
        merged: Map = as_mapping(merge_entries(base.entries, overlay.entries, lambda _: merge_entry), name)
        return base._replace(entries=merged, is_given=base.is_given or overlay.is_given)
