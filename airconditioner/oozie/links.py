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
from airconditioner.oozie.locating import Found, shown
from airconditioner.oozie.properties import FOR_THE_LAUNCHER, Properties, read_configuration
from airconditioner.oozie.scope import GAP, Scope

_GENERIC_FOLDERS = ("app", "hdfs", "oozie", "oozie_app", "workflow")


class Link(NamedTuple):
    """`target` is the <app-path> as far as it is known."""

    path: Text
    target: str
    definition: Definition | None
    found: Found

    @property
    def shown(self) -> str:
        return quote(self.path) if self.target.startswith("file:") else shown(self.target)

    def would_be(self, library: Library, otherwise: str) -> str:
        """The id that the workflow gets from its path."""
        path = re.sub(r"(/workflow\.xml|\.xml|/+)$", "", self.target)
        segments = path.removeprefix(f"file://{library.root}/").split("/")
        if not path.startswith(f"file://{library.root}/"):
            segments = segments[-2:] if segments[-1] in _GENERIC_FOLDERS else segments[-1:]
        return valid_id(GAP.sub(r"\1", ".".join(segments)).strip(".") or otherwise)


def link_of(call: Element, scope: Scope, library: Library, kind: str = "workflow") -> Link:
    """A coordinator or a bundle whose path leads nowhere most likely means what lies beside it."""
    path = call.required("app-path").text
    target = scope.known(path, "action" if scope.part == "coordinator" else None)
    found = library.paths.definition(target, scope, kind)
    if found.path is None and scope.part != "workflow":
        found = library.paths.definition(f"file://{scope.folder}", scope, kind)._replace(is_guess=True)
    definition = library.definition(found.path) if found.path else None
    return (
        Link(path, target, definition, found)
        if definition and definition.kind == kind
        else Link(path, target, None, Found(None))
    )


def propagates(call: Element, parent: Scope) -> bool:
    return parent.part == "coordinator" or call.one("propagate-configuration") is not None


def given_by(call: Element, parent: Scope) -> Properties:
    """The properties that a call sets. For a sub-workflow, those of <global> count too."""
    holders = [
        *(holder for section in parent.shared for holder in section.all("configuration")),
        call.one("configuration"),
    ]
    given = {name: value for holder in holders for name, value in read_configuration(holder).items()}
    return {
        name: value
        for name, value in given.items()
        if not name.startswith(FOR_THE_LAUNCHER)
        and not (propagates(call, parent) and value == f"${{{name}}}" and parent.defines(name))  # It arrives anyway.
    }


def scope_of_workflow(call: Element, link: Link, definition: Definition, parent: Scope, library: Library) -> Scope:
    defaults, given = library.defaults(definition), given_by(call, parent)
    scope = Scope(
        definition.path, definition.name, defaults, "workflow", parent, given, propagates=propagates(call, parent)
    )
    scope.remote = "" if link.target.startswith("file:") else link.target
    scope.names_file = link.target.endswith(".xml")
    scope.shared = [*(parent.shared if scope.propagates else ()), *definition.element.all("global")]
    return scope


def check_depth(link: Link, definition: Definition, callers: tuple[Path, ...], library: Library) -> None:
    if definition.path in callers:
        circle = " -> ".join(map(library.paths.key, [*callers[callers.index(definition.path) :], definition.path]))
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
