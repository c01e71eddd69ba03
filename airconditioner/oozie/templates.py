"""Oozie's expressions to Jinja templates. Values are never part of a template's code, so they stay text."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple

from airconditioner.diagnostics import Misread, Place, quote, suggest
from airconditioner.oozie.draft import Draft
from airconditioner.oozie.expressions import LOGICAL_OPERATORS, Apply, Constant, Expression, Name, pieces
from airconditioner.oozie.files import Text, blaming
from airconditioner.oozie.functions import CONSTANTS, Function, Kind, Part, function_for
from airconditioner.oozie.needs import Needs
from airconditioner.oozie.references import APPLICATION_PATH, TIME_VARIABLES, USER
from airconditioner.oozie.scope import GAP, Scope
from airconditioner.oozie.values import ExpressionError, text, truth

# In `params.x` these would name a method.
_METHODS = {*dir(dict), "dump", "get_param", "validate", "suppress_exception"}


class Code(NamedTuple):
    """A Jinja expression that needs no brackets around it. `property` is set if it is just that one's value."""

    jinja: str
    kind: Kind
    property: str = ""


Value = Constant | Code
Piece = str | Code


class Templates:
    """`node_arguments` turns a function and a node's name into its macro's arguments; `events` are by their tag."""

    def __init__(
        self,
        scope: Scope,
        draft: Draft,
        needs: Needs,
        part: Part,
        *,
        node_arguments: Callable[[Function, str, Place], list[object]] | None = None,
        events: Mapping[str, Collection[str]] | None = None,
        dataset: str = "",
    ) -> None:
        self.scope, self._draft, self._needs = scope, draft, needs
        self._part: Part = part
        self._node_arguments = node_arguments
        self._events = events or {}
        self._dataset = dataset
        self._place = scope.name.place
        self._naming = False
        self.macros: set[str] = set()  # Those of the functions that its templates call.

    def text(self, written: Text, label: str, *, secret: bool = False, one_argument: bool = True) -> Text:
        """`label` names the connection for a password in it."""
        safe = self._draft.without_passwords(written, label, secret=secret, one_argument=one_argument)
        return Text(template(self.pieces(safe)), written.place)

    def path(self, written: Text) -> Text:
        """For what is deleted or moved. With an empty property in it, that would be the folder above."""
        found = self.pieces(self._draft.without_passwords(written, "path"))
        for at, piece in enumerate(found):
            if at and isinstance(piece, Code) and piece.property:
                found[at] = _call("not_empty", "text", Constant(piece.property))
        return Text(template(found), written.place)

    def condition(self, written: Text) -> Text:
        """A case holds if its text is `true`."""
        found = self._values(written)
        if len(found) == 1 and isinstance(only := found[0], Code) and only.kind == "truth":
            return Text(template([only]), written.place)
        joined = _joined([piece for value in found for piece in _as_pieces(value)])
        if isinstance(joined, Constant):
            if joined.value not in ("true", "false") and "${" not in written:
                self._draft.problems.warn(written.place, "this case never holds: it is no expression", "write ${...}")
            return Text(text(text(joined.value).strip() == "true"), written.place)
        return Text(f"{{{{ oozie.trim({joined.jinja}) == 'true' }}}}", written.place)

    def pieces(self, written: Text) -> list[Piece]:
        return [piece for value in self._values(written, flat=True) for piece in _as_pieces(value)]

    def property(self, name: str, place: Place, *, required: bool = True) -> Code:
        scope, needs = self.scope, self._needs
        if name.startswith("connection:"):
            return _call("password", "text", Constant(name.partition(":")[2]))
        if not required and name != USER and not scope.defines(name):
            if scope.home(name) is scope.root and not self._draft.is_password(name):
                self._draft.optional.setdefault(name, place)
            if not self._draft.is_password(name):
                return _call("conf", "other", Constant(name))
        if connection := needs.connection(scope, name, place):
            return _call("password", "text", Constant(connection))
        needs.note(scope, name, place)
        if name == USER:
            return _call("user", "text")
        param = needs.plain_param(scope, name)
        return (_call("value", "text", Constant(name)) if param is None else param_code(param))._replace(property=name)

    def _values(self, written: Text, *, flat: bool = False) -> list[Value]:
        """A mistake is noted, so that one pass finds them all."""
        found: list[Value] = []
        with self._draft.problems.noting():
            for piece in pieces(self.scope.expanded(written)):
                if isinstance(piece, str):
                    found.append(Constant(piece))
                    continue
                self._place = written.place_of(piece.written)
                with self._draft.problems.noting(), blaming(self._place):
                    found += self._flattened(piece.expression) if flat else [self._value(piece.expression)]
        return found

    def _flattened(self, expression: Expression) -> list[Value]:
        """The values whose texts, one after the other, make the expression's text."""
        if not isinstance(expression, Apply) or not expression.name.endswith("()"):
            return [self._value(expression)]
        function = function_for(expression.name, len(expression.arguments), self._part)
        if function.macro != "concat" and not function.spelt:
            return [self._value(expression)]
        first, *others = map(self._flattened, expression.arguments)
        if not function.spelt:
            return first + others[0]
        more = [value for other in others for value in (Constant(", "), *other)]
        return [Constant(f"{function.macro}("), *first, *more, Constant(")")]

    def _value(self, expression: Expression) -> Value:
        if isinstance(expression, Constant):
            return expression
        if isinstance(expression, Name):
            name = expression.name
            if name in CONSTANTS and not self.scope.defines(name):
                return Constant(CONSTANTS[name])
            if name in TIME_VARIABLES and self._part == "coordinator":
                return Constant(f"${{{name}}}")
            return self.property(name, self._place)
        if expression.name in LOGICAL_OPERATORS:
            return _logic(expression.name, [self._value(argument) for argument in expression.arguments])
        function = function_for(expression.name, len(expression.arguments), self._part)
        if function.macro == "concat" or function.spelt:
            return _joined([piece for value in self._flattened(expression) for piece in _as_pieces(value)])
        return self._applied(expression.name, function, [self._value(argument) for argument in expression.arguments])

    def _applied(self, name: str, function: Function, arguments: list[Value]) -> Value:
        named = text(arguments[0].value) if arguments and isinstance(arguments[0], Constant) else None
        if function.macro == "conf" and named == APPLICATION_PATH and self._part == "workflow":
            return self._app_path()
        if name.endswith(":name()"):
            return self._own_name()
        if function.macro == "user" or (function.macro == "conf" and named is not None):
            return self.property(named or USER, self._place, required=False)
        if function.macro == "app_path":
            return self._app_path()
        if function.macro in ("conf", "group"):
            self._draft.uses_all = True
        elif function.first == "node" and self._node_arguments:
            if named is not None:
                arguments = [Constant(value) for value in self._node_arguments(function, named, self._place)]
            elif function.macro in ("transition", "counters"):
                raise ExpressionError(f"{name[:-2]} needs the node's name in quotes", "write the name out")
        elif function.first:
            known = self._events.get(function.first, ())
            if named is not None and named not in known:
                raise ExpressionError(f"there is no {function.first} {quote(named)}", suggest(named, known, "add it"))
            uris = _call(function.first.replace("-", "_"), "text", arguments[0])
            return _call(function.macro, "text", uris, *arguments[1:]) if function.macro else uris
        elif function.parts == ("instance",):
            arguments = [*arguments, Constant(self._dataset)]
        constants = [argument.value for argument in arguments if isinstance(argument, Constant)]
        if function.pure and len(constants) == len(arguments):
            return Constant(function.pure(*constants))
        self.macros.add(function.macro)
        return _call(function.macro, function.kind, *arguments)

    def _app_path(self) -> Value:
        """The place on the cluster if the files tell it, as programs there may read from it; else the local folder."""
        scope = self.scope
        if scope.parent is None and scope.holds(APPLICATION_PATH):
            return self.property(APPLICATION_PATH, self._place)
        if scope.remote and not GAP.search(scope.remote):
            return Constant(scope.remote)
        folder = _call("app_path", "text", Constant(self._draft.use_folder(scope.folder)))
        return _joined([folder, f"/{scope.path.name}"]) if scope.names_file else folder

    def _own_name(self) -> Value:
        if self._naming:
            raise Misread(self._place, "a name cannot hold itself", "remove the call")
        self._naming, place = True, self._place
        try:
            return _joined(self.pieces(self.scope.name))
        finally:
            self._naming, self._place = False, place


def param_code(param: str) -> Code:
    is_attribute = param.isascii() and param.isidentifier() and param not in _METHODS and param[0] != "_"
    return Code(f"params.{param}" if is_attribute else f"params[{param!r}]", "text")


def template(found: Iterable[Piece]) -> str:
    written, plain = [], ""
    for piece in [*found, None]:
        if isinstance(piece, str):
            plain += piece
            continue
        # Jinja would read these as its own, also a brace that meets the next expression's.
        marks = r"\{+(?:(?<=\{\{)|(?=[%#\r])" + (r"|\Z" if piece else "") + r")|\r"
        written.append(re.sub(marks, lambda mark: f"{{{{ {mark[0]!r} }}}}", plain))
        written += [f"{{{{ {piece.jinja} }}}}"] if piece else []
        plain = ""
    return "".join(written)


def _logic(operator: str, operands: list[Value]) -> Value:
    if operator == "choose":
        test, one, other = operands
        if isinstance(test, Constant):
            return one if truth(test.value) else other
        kinds = {_kind(one), _kind(other)}
        return Code(
            f"({_jinja(one)} if {_test(test)} else {_jinja(other)})", kinds.pop() if len(kinds) == 1 else "other"
        )
    if operator == "invert":
        only = operands[0]
        return Constant(not truth(only.value)) if isinstance(only, Constant) else Code(f"(not {_test(only)})", "truth")
    decisive, open_tests = operator == "either", []
    for operand in operands:
        if isinstance(operand, Code) or truth(operand.value) == decisive:
            open_tests.append(operand)
            if isinstance(operand, Constant):
                break
    if not open_tests or isinstance(open_tests[0], Constant):
        return Constant(decisive == bool(open_tests))
    return Code(_balanced([_test(operand) for operand in open_tests], "or" if decisive else "and"), "truth")


def _balanced(tests: list[str], word: str) -> str:
    """Jinja and Python nest one level for each operand of a flat chain."""
    if len(tests) > 8:
        tests = [_balanced(half, word) for half in (tests[: len(tests) // 2], tests[len(tests) // 2 :])]
    return f"({f' {word} '.join(tests)})"


def _test(value: Value) -> str:
    if isinstance(value, Constant):
        return text(truth(value.value))
    return value.jinja if value.kind == "truth" else _call("truth", "truth", value).jinja


def _as_pieces(value: Value) -> list[Piece]:
    if isinstance(value, Constant):
        return [text(value.value)]
    return [value if value.kind == "text" else _call("text", "text", value)]


def _joined(found: list[Piece]) -> Value:
    if all(isinstance(piece, str) for piece in found):
        return Constant("".join(map(str, found)))
    codes = [repr(piece) if isinstance(piece, str) else piece.jinja for piece in found if piece]
    return Code(codes[0] if len(codes) == 1 else f"({' ~ '.join(codes)})", "text")


def _call(macro: str, kind: Kind, *arguments: Value) -> Code:
    return Code(f"oozie.{macro}({', '.join(map(_jinja, arguments))})", kind)


def _kind(value: Value) -> Kind:
    if isinstance(value, Code):
        return value.kind
    return "text" if isinstance(value.value, str) else "truth" if isinstance(value.value, bool) else "other"


def _jinja(value: Value) -> str:
    if isinstance(value, Code):
        return value.jinja
    if isinstance(value.value, float):  # Jinja has no word for infinity.
        return f"oozie.fraction({text(value.value)!r})" if "n" in repr(value.value) else repr(value.value)
    return repr(value.value)
