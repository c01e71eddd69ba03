"""How one definition starts another: a bundle its coordinators, a coordinator or a workflow its workflows."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from airconditioner.diagnostics import Misread, quote
from airconditioner.names import valid_id
from airconditioner.oozie import limits
from airconditioner.oozie.elements import Element
from airconditioner.oozie.files import Text
from airconditioner.oozie.library import Definition, Library
from airconditioner.oozie.properties import read_configuration
from airconditioner.oozie.scope import GAP, Scope, with_references


class Link(NamedTuple):
    """`target` is the <app-path> as far as it is known. `is_guess` marks a workflow that merely lies beside."""

    path: Text
    target: str
    definition: Definition | None
    is_guess: bool = False

    @property
    def shown(self) -> str:
        return quote(self.path if self.target.startswith("file:") else with_references(self.target)[-80:])

    def would_be(self, library: Library, otherwise: str) -> str:
        """The id that the workflow gets from its path."""
        path = re.sub(r"(/workflow\.xml|\.xml|/+)$", "", self.target)
        inside = path.removeprefix(f"file://{library.root}/")
        name = GAP.sub(r"\1", inside if inside != path else path.rpartition("/")[2])
        return valid_id(name.replace("/", ".") or otherwise)


def link_of(call: Element, scope: Scope, library: Library, kind: str = "workflow") -> Link:
    path = call.required("app-path").text
    target = scope.known(path, "action" if scope.part == "coordinator" else None)
    found = library.find(target, scope, kind)
    if found is None and scope.part != "workflow":
        beside = library.find(f"file://{scope.folder}", scope, kind)
        return Link(path, target, beside, is_guess=beside is not None)
    return Link(path, target, found)


def scope_of_workflow(call: Element, link: Link, definition: Definition, parent: Scope, library: Library) -> Scope:
    propagates = parent.part == "coordinator" or call.one("propagate-configuration") is not None
    given = {
        name: value
        for name, value in read_configuration(call.one("configuration")).items()
        if not (propagates and value == f"${{{name}}}" and parent.defines(name))  # It arrives anyway.
    }
    scope = Scope(
        definition.path.parent,
        definition.name,
        library.defaults(definition),
        "workflow",
        parent,
        given,
        propagates=propagates,
    )
    scope.remote = "" if link.target.startswith("file:") else link.target
    return scope


def check_depth(link: Link, definition: Definition, callers: tuple[Path, ...], library: Library) -> None:
    if definition.path in callers:
        circle = " -> ".join(map(library.key, [*callers[callers.index(definition.path) :], definition.path]))
        raise Misread(
            link.path.place,
            f"this sub-workflow calls itself: {circle}",
            "an Airflow DAG cannot loop; write the repetition in a script",
        )
    if len(callers) > limits.SUB_WORKFLOW_DEPTH:
        message = f"sub-workflows are nested past the limit of {limits.SUB_WORKFLOW_DEPTH} levels"
        raise Misread(link.path.place, message, "flatten them")


def is_retried(action: Element) -> bool:
    return (action.optional_attribute("retry-max") or "0") != "0"


def workflows_of(definition: Definition, scope: Scope, library: Library) -> dict[Path, tuple[Definition, bool]]:
    """All that a workflow or a coordinator starts, however deep; with each, whether it needs a DAG of its own."""
    found: dict[Path, tuple[Definition, bool]] = {}
    pending = [(definition, scope)]
    for caller, scope in pending:
        for action, call in _calls(caller):
            try:
                link = link_of(call, scope, library)
                if link.definition is None:
                    continue
                known = found.get(link.definition.path)
                found[link.definition.path] = link.definition, is_retried(action) or bool(known and known[1])
                if known is None:
                    pending.append((link.definition, scope_of_workflow(call, link, link.definition, scope, library)))
            except Misread:  # Translating it tells of the mistake.
                continue
    return found


def _calls(definition: Definition) -> Iterator[tuple[Element, Element]]:
    for action in definition.root.all("action") if isinstance(definition.root, Element) else ():
        yield from ((action, call) for call in action.all("sub-workflow", "workflow"))
