"""The properties that one workflow, coordinator or bundle sees, and what its expressions come to before it runs."""

from __future__ import annotations

import re
from pathlib import Path

from airconditioner.oozie.elements import Element
from airconditioner.oozie.expressions import LOGICAL_OPERATORS, Constant, Expression, Name, pieces
from airconditioner.oozie.files import Text, blaming
from airconditioner.oozie.functions import CONSTANTS, Part, function_for
from airconditioner.oozie.passwords import could_be_password, is_password
from airconditioner.oozie.properties import Properties, check_references
from airconditioner.oozie.references import REFERENCE, USER
from airconditioner.oozie.values import text, truth

# Stands in a value for a property that is not defined or, with an empty name, for what only a run can tell.
GAP = re.compile("\0([^\1]*)\1")


class Scope:
    """`own` are the properties from files. `given` are those that the `parent` sets, as expressions of its own.

    `remote` is where the definition lay on the cluster, as far as that is known.
    """

    def __init__(
        self,
        path: Path,
        name: Text,
        own: Properties,
        part: Part,
        parent: Scope | None = None,
        given: Properties | None = None,
        *,
        propagates: bool = False,
    ) -> None:
        self.path, self.folder = path, path.parent
        self.name = name
        self.own = own
        self.part: Part = part
        self.parent = parent
        self.given = given or {}
        self.propagates = propagates
        self.root: Scope = parent.root if parent else self
        self.remote = ""
        self.names_file = False  # Whether the path that it was started by ends with the file's name.
        self.shared: list[Element] = []  # The <global> sections that hold, weakest first.
        self.consulted: set[str] = set()
        self._values: dict[str, str] = {}
        check_references(
            own, REFERENCE, lambda name: own.get(name) if self.home(name) is self and name not in self.given else None
        )

    def home(self, name: str) -> Scope:
        """The scope that defines a property, in Oozie's order; else the outermost one that could."""
        if name in self.given or self.parent is None or not (self.propagates or name == USER):
            return self
        outer = self.parent.home(name)
        return outer if outer.holds(name) or name not in self.own else self

    def holds(self, name: str) -> bool:
        return name in self.given or name in self.own

    def defines(self, name: str) -> bool:
        return self.home(name).holds(name)

    def value(self, name: str) -> str:
        if name not in self._values:
            self._values[name] = _gap(name)  # So that a circle through several scopes ends.
            self._values[name] = self._look_up(name)
        return self._values[name]

    def known(self, written: Text, part: Part | None = None) -> str:
        """The value as far as the files tell it, with a `GAP` for the rest."""
        found = []
        for piece in pieces(self.expanded(written)):
            if isinstance(piece, str):
                found.append(piece)
                continue
            with blaming(written.place_of(piece.written)):
                found.append(text(self._evaluate(piece.expression, part or self.part)))
        return "".join(found).strip()

    def expanded(self, written: Text) -> Text:
        """Oozie goes over a coordinator several times, so a property may hold one of its functions."""
        if self.part != "coordinator":
            return written

        def spelt_out(reference: re.Match[str]) -> str:
            value = with_references(self._look_up(reference[1], consults=False))
            if "${coord:" not in value:
                return reference[0]
            self.consulted.add(reference[1])
            return value

        return Text(REFERENCE.sub(spelt_out, written), written.place)

    def _look_up(self, name: str, *, consults: bool = True) -> str:
        home = self.home(name)
        if not home.holds(name) or (is_password(name) and could_be_password(home.own.get(name, name))):
            return _gap(name)
        if home is not self:  # What the parent left open, this scope may define.
            return GAP.sub(lambda gap: self.value(gap[1]) if gap[1] else gap[0], home.value(name))
        if self.parent and name in self.given:
            return self.parent.known(self.given[name], "action" if self.parent.part == "coordinator" else None)
        self.consulted.update([name] if consults else [])
        look_up = self.value if consults else lambda inner: self._look_up(inner, consults=False)
        return REFERENCE.sub(lambda reference: look_up(reference[1]), self.own[name])

    def _evaluate(self, expression: Expression, part: Part) -> object:
        if isinstance(expression, Constant):
            return expression.value
        if isinstance(expression, Name):
            name = expression.name
            return CONSTANTS[name] if name in CONSTANTS and not self.defines(name) else self.value(name)
        name = expression.name
        if name in LOGICAL_OPERATORS:
            return self._decide(name, expression.arguments, part)
        function = function_for(name, len(expression.arguments), part)
        arguments = [self._evaluate(argument, part) for argument in expression.arguments]
        if function.spelt:
            return f"{function.macro}({', '.join(map(text, arguments))})"
        if function.macro in ("user", "conf"):
            return self.value(text(arguments[0]) if arguments else USER)
        if function.macro == "app_path":
            return f"file://{self.path if self.names_file else self.folder}"
        gaps = "".join(gap[0] for argument in arguments for gap in GAP.finditer(text(argument)))
        if function.pure is None or function.first or (gaps and function.macro != "concat"):
            return gaps + _gap("")
        return function.pure(*arguments)

    def _decide(self, operator: str, operands: tuple[Expression, ...], part: Part) -> object:
        for operand in operands:
            value = self._evaluate(operand, part)
            if GAP.search(text(value)):
                return text(value) + _gap("")
            if operator == "choose":
                return self._evaluate(operands[1 if truth(value) else 2], part)
            if operator == "invert" or truth(value) == (operator == "either"):
                return truth(value) != (operator == "invert")
        return operator == "both"


def undefined_in(value: str) -> list[str]:
    return list(dict.fromkeys(filter(None, GAP.findall(value))))


def with_references(value: str) -> str:
    return GAP.sub(lambda gap: f"${{{gap[1]}}}" if gap[1] else "...", value.replace(_gap("") * 2, _gap("")))


def _gap(name: str) -> str:
    return f"\0{name}\1"
