"""Which DAGs a path holds: each definition with the properties that it is submitted with, and its id."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, cast

from airconditioner.diagnostics import Misread, Place, Problem, Problems, listing, quote
from airconditioner.names import DEFAULT, valid_id
from airconditioner.oozie.draft import without_helper_mark
from airconditioner.oozie.elements import Element
from airconditioner.oozie.files import Text
from airconditioner.oozie.functions import Part
from airconditioner.oozie.library import PATH_PROPERTIES, Definition, Library
from airconditioner.oozie.links import link_of, workflows_of
from airconditioner.oozie.locating import home_of
from airconditioner.oozie.properties import Properties, layered, read_configuration
from airconditioner.oozie.references import REFERENCE
from airconditioner.oozie.scope import GAP, Scope, undefined_in, with_references


@dataclass
class Job:
    """`properties` are stronger than the definition's own. `settings` are those that its bundle adds to the game."""

    definition: Definition
    library: Library
    properties: Properties = field(default_factory=dict)
    is_submitted: bool = False
    name: Text | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    problems: Problems = field(default_factory=Problems)
    id: str = ""
    is_triggered: bool = False

    @property
    def place(self) -> Place:
        return self.name.place if self.name else self.definition.root.place

    @cached_property
    def scope(self) -> Scope:
        path, kind, _ = self.definition
        own = layered(self.library.defaults(self.definition), self.properties)
        scope = Scope(path, self.name or self.definition.name, own, cast("Part", kind))
        if PATH_PROPERTIES[kind] in own:
            scope.remote = scope.value(PATH_PROPERTIES[kind])
        scope.names_file = scope.remote.endswith(".xml") or path.stem != kind
        scope.shared = self.definition.element.all("global")
        return scope


def list_jobs(library: Library, overrides: Properties, taken: Collection[str]) -> dict[str, Job]:
    """A definition that another one starts is a DAG of its own only if a properties file submits it."""
    reaches = []
    for definition in library.definitions:
        job = _job_of(definition, library, overrides)
        members = _members(job, library) if definition.kind == "bundle" else [job]
        started = {member.definition.path: (member.definition, False) for member in members if member is not job}
        for member in members:
            with Problems().noting():  # Translating it tells of the mistake.
                started.update(workflows_of(member.definition, member.scope, library))
        reaches.append((job, members, started))
    jobs: list[Job] = []
    covered: set[Path] = set()
    triggered: dict[Path, Definition] = {}
    for job, members, started in sorted(reaches, key=lambda reach: (reach[0].definition.kind, -len(reach[2]))):
        if job.is_submitted or job.definition.path not in covered:
            jobs += members
            covered.update(started)
            triggered.update((path, other) for path, (other, is_triggered) in started.items() if is_triggered)
    listed = {job.definition.path for job in jobs}
    jobs += (_job_of(other, library, overrides) for path, other in triggered.items() if path not in listed)
    for job in jobs:
        job.is_triggered = job.definition.path in triggered
    return _with_ids(sorted(jobs, key=lambda job: job.definition.path), library, taken)


def _job_of(definition: Definition, library: Library, overrides: Properties) -> Job:
    job = Job(definition, library)
    home = home_of(definition.path.parent)
    usual = library.properties_in(home).get(home / "job.properties", {})
    if isinstance(usual, Problem):
        job.problems.append(usual)
    else:
        job.properties = usual
    submitting = library.submitters_in(home).get((definition.kind, definition.path.name), {})
    if submitting:
        chosen = min(submitting, key=lambda name: name != "job.properties")
        job.is_submitted, job.properties = True, submitting[chosen]
        if len(submitting) > 1 and not overrides:
            others = listing([name for name in submitting if name != chosen])
            message = f"the DAG has the properties of {chosen}, and not those of {others}, which would submit it too"
            job.problems.warn(job.place, message, "for a DAG with those, convert it again with --properties")
    job.properties = {**job.properties, **overrides}
    return job


def _members(bundle: Job, library: Library) -> list[Job]:
    """A bundle that cannot be read stands for itself, with its problem."""
    try:
        root = bundle.definition.element.expect("parameters", "controls", "coordinator", attributes=["name"])
        scope = bundle.scope
        name = scope.known(scope.name)
        tag = _path_id(bundle.definition, library) if GAP.search(name) else name
        members = [
            _member(call, bundle, scope, library) for call in root.all("coordinator") or [root.required("coordinator")]
        ]
        for member in members:
            member.settings["tags"] = [tag[:100]]
            member.problems += bundle.problems
            for controls in root.all("controls"):
                for kick_off in controls.expect("kick-off-time").children:
                    message = "<kick-off-time> is not carried over: the DAG's runs begin at the coordinator's own start"
                    member.problems.warn(kick_off.place, message, "keep the DAG paused until that time")
    except Misread as misread:
        bundle.problems.append(misread.problem)
        return [bundle]
    return members


def _member(call: Element, bundle: Job, scope: Scope, library: Library) -> Job:
    member = Job(bundle.definition, library, name=call.attribute("name"))
    with member.problems.noting():
        call.expect("app-path", "configuration", attributes=("name", "critical", "enabled"))
        member.properties = dict(scope.own)
        given = read_configuration(call.one("configuration"))
        member.properties.update(
            (name, _handed_on(written, given, scope)) for name, written in given.items() if written != f"${{{name}}}"
        )
        link = link_of(call, scope, library, "coordinator")
        if link.definition is None:
            raise Misread(
                link.path.place, f"the coordinator at {link.shown} is not found", "convert a folder that holds both"
            )
        library.paths.warn_of_guess(link.found, link.target, link.path.place, member.problems)
        member.definition = link.definition
        member.properties[PATH_PROPERTIES["coordinator"]] = Text(with_references(link.target), link.path.place)
        if (enabled := call.optional_attribute("enabled")) and scope.known(enabled).lower() != "true":
            member.settings["is_paused_upon_creation"] = True
        if (critical := call.optional_attribute("critical")) and scope.known(critical).lower() == "true":
            message = "'critical' is not carried over: a broken DAG never stops the others"
            member.problems.warn(critical.place, message, "remove it")
    return member


def _handed_on(written: Text, given: Properties, scope: Scope) -> Text:
    """Plain references stay, for the coordinator to fill in; all else must be known now."""
    if "${" not in REFERENCE.sub("", written) and given.keys().isdisjoint(REFERENCE.findall(written)):
        return written
    value = scope.known(written)
    if "" in GAP.findall(value):
        lacking = listing(undefined_in(value)) or "what only a run knows"
        raise Misread(written.place, f"this expression cannot be worked out without {lacking}", "define it with -D")
    return Text(with_references(value), written.place)


def _with_ids(jobs: list[Job], library: Library, taken: Collection[str]) -> dict[str, Job]:
    names: list[str | None] = []
    for job in jobs:
        names.append(None)
        with Problems().noting():
            names[-1] = job.scope.known(job.scope.name)
    wishes = [None if not name or GAP.search(name) else _valid(name) for name in names]
    counts = Counter([*wishes, *taken, DEFAULT])
    used = {wish for wish, count in counts.items() if count == 1} | {*taken, DEFAULT}
    for job, name, wish in zip(jobs, names, wishes, strict=True):
        if wish and counts[wish] == 1:
            job.id = wish
            continue
        stem = _path_id(job.definition, library)
        others = (f"{stem}.{suffix}" for suffix in chain([job.definition.kind], range(2, len(jobs) + 3)))
        job.id = stem if stem not in used else next(other for other in others if other not in used)
        used.add(job.id)
        if name is not None:
            cause = (
                "is used twice" if wish else f"holds {listing(undefined_in(name)) or 'a value'}, which is not defined"
            )
            place = job.name.place if job.name else job.definition.name.place
            message = f"the name {quote(with_references(name))} {cause}, so the DAG's id is {quote(job.id)}"
            job.problems.append(Problem(place, message, "rename it" if wish else "define it with -D", "warning"))
    return {job.id: job for job in jobs}


def _path_id(definition: Definition, library: Library) -> str:
    home = home_of(definition.path.parent)
    folder = home.name if library.root.is_relative_to(home) else library.paths.key(home)
    stem = "" if definition.path.stem == definition.kind else f"/{definition.path.stem}"
    return _valid((folder + stem).replace("/", "."))[-230:]


def _valid(name: str) -> str:
    return without_helper_mark(re.sub(r"^\.", "_", valid_id(name)))
