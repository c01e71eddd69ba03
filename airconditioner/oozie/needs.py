"""Which params and connections a DAG needs for the properties that its expressions read."""

from __future__ import annotations

import re

from airconditioner.diagnostics import Place
from airconditioner.oozie.draft import Draft
from airconditioner.oozie.elements import Element
from airconditioner.oozie.files import Text
from airconditioner.oozie.passwords import could_be_password, reference_to
from airconditioner.oozie.properties import read_parameters
from airconditioner.oozie.references import REFERENCE, TIME_VARIABLES, USER, param_name
from airconditioner.oozie.scope import Scope


class Needs:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._noted: set[tuple[Scope, str]] = set()
        # By sub-workflow that sees none of its parent's properties: the params that stand for those it lacks.
        self.supplied: dict[Scope, dict[str, str]] = {}

    def connection(self, scope: Scope, name: str, place: Place) -> str | None:
        """The connection that stands for a property, if it is a password that no parent passes in."""
        home = scope.home(name)
        if not self._draft.is_password(name) or name in home.given:
            return None
        value = home.own.get(name)
        if value is not None and (alias := REFERENCE.fullmatch(value)):
            self._draft.passwords.add(alias[1])
        return self._draft.connection_for(name, place) if value is None or could_be_password(value) else None

    def note(self, scope: Scope, name: str, place: Place) -> None:
        """An undefined property becomes a required param."""
        if (scope, name) in self._noted or self.connection(scope, name, place):
            return
        self._noted.add((scope, name))
        home = scope.home(name)
        if name in home.given:
            return
        if name in home.own:
            self._draft.used.update([name] if home is scope.root else [])
            value = self._draft.without_passwords(home.own[name], name, one_argument=False)
            for inner in REFERENCE.findall(value):
                if inner not in TIME_VARIABLES or scope.root.part != "coordinator":
                    self.note(home if home.defines(inner) else scope, inner, value.place)
        elif name != USER:
            param = name
            while home is not scope.root and scope.root.holds(param):
                param = f"{home.folder.name}.{param}"
            self._draft.required.setdefault(param, place)
            if home is not scope.root:
                self.supplied.setdefault(home, {})[name] = param

    def note_parameters(self, scope: Scope, definition: Element) -> None:
        """Each of its <parameters> is required, even if no expression reads it."""
        for name in read_parameters(definition.one("parameters")):
            if not scope.defines(name):
                self.note(scope, name, name.place)

    def plain_param(self, scope: Scope, name: str) -> str | None:
        """The param that a template can read as it is. Airflow's trigger form turns an empty text into null."""
        if scope.home(name) is not scope.root or self._draft.is_triggered:  # Its conf may refer to connections.
            return None
        if name not in scope.root.own:
            return param_name(name)
        value = self.stored(scope.root, name)
        return None if value in ("", "true", "false") or "${" in value else param_name(name)

    def stored(self, scope: Scope, name: str) -> Text:
        """A property's value as it may be kept: with references to connections for all passwords."""
        value = self._draft.without_passwords(scope.own[name], name, one_argument=False)

        def safe(reference: re.Match[str]) -> str:
            connection = self.connection(scope, reference[1], value.place)
            return reference_to(connection) if connection else reference[0]

        return Text(REFERENCE.sub(safe, value), value.place)
