"""What an annotation expects, in the few kinds of value that YAML can express."""

from __future__ import annotations

import builtins
import enum
import types
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

Kind = Literal[
    "any",
    "none",
    "text",
    "bool",
    "int",
    "float",
    "duration",
    "seconds",
    "datetime",
    "date",
    "time",
    "callable",
    "asset",
    "list",
    "mapping",
]


class Shape(NamedTuple):
    """`item` and `value` are the shapes inside a list and a mapping."""

    kinds: frozenset[Kind]
    item: Shape | None = None
    value: Shape | None = None
    choices: tuple[str, ...] = ()
    made_by: type | None = None  # An enum, `Path`, `tuple` or `set`, where plain text or a list will not do.
    numbered: bool = False  # Whether a mapping's keys are whole numbers.


def shape(*kinds: Kind, item: Shape | None = None, value: Shape | None = None, choices: tuple[str, ...] = ()) -> Shape:
    return Shape(frozenset(kinds), item, value, choices)


ANY = shape("any")
TEXT = shape("text")
_OPAQUE = shape()  # A class of which YAML holds no instance, short of `!object`.

_NAMES: dict[Kind, str] = {
    "none": "NoneType",
    "text": "str Path PathLike",
    "bool": "bool",
    "int": "int",
    "float": "float",
    "duration": "timedelta Duration",
    "datetime": "datetime DateTime",
    "date": "date",
    "time": "time",
    "callable": "Callable callable type Type",
    "list": "list List Sequence MutableSequence Collection Iterable Container set Set MutableSet frozenset tuple Tuple",
    "mapping": "dict Dict Mapping MutableMapping ParamsDict",
}
_MAKERS: dict[str, type] = {"tuple": tuple, "set": set, "path": Path}
_KINDS = {name: kind for kind, names in _NAMES.items() for name in names.split()}


class _Unresolved(type):
    """Stands for a name that its module imports only for type checkers."""

    def __getattr__(cls, name: str) -> _Unresolved:
        if name.startswith("_"):
            raise AttributeError(name)
        return _Unresolved(name, (), {})

    def __getitem__(cls, arguments: Any) -> types.GenericAlias:
        return types.GenericAlias(cls, arguments)


class _Namespace(dict[str, Any]):
    def __init__(self, scope: Mapping[str, Any]) -> None:
        self._scope = scope

    def __missing__(self, name: str) -> Any:
        if name in self._scope:
            return self._scope[name]
        return getattr(builtins, name, None) or getattr(typing, name, None) or _Unresolved(name, (), {})


def resolve_annotation(annotation: Any, scope: Mapping[str, Any]) -> Any:
    """`typing.get_type_hints` gives up on a whole signature for one name that is not there at run time."""
    if isinstance(annotation, typing.ForwardRef):
        annotation = annotation.__forward_arg__
    if not isinstance(annotation, str):
        return annotation
    try:
        return eval(annotation, {}, _Namespace(scope))
    except Exception:
        return Any


def shape_of(annotation: Any, scope: Mapping[str, Any]) -> Shape:
    found = _shape(annotation, scope, depth=0)
    return found if found.kinds - {"none"} else ANY


def shape_of_default(default: object) -> Shape:
    """The best guess where there is no annotation."""
    kind = _KINDS.get(type(default).__name__)
    return shape(kind, "any") if kind in ("text", "bool", "duration", "datetime", "date", "time") else ANY


def _shape(annotation: Any, scope: Mapping[str, Any], depth: int) -> Shape:
    annotation = resolve_annotation(annotation, scope)
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if depth > 6:  # An alias may refer to itself.
        return ANY
    if annotation is None:
        return shape("none")
    if origin is typing.Annotated:
        return _shape(arguments[0], scope, depth + 1)
    if origin in (typing.Union, types.UnionType):
        return _union([_shape(argument, scope, depth + 1) for argument in arguments])
    if origin is Literal:
        return _one_of(arguments)
    base = origin or annotation
    name = getattr(base, "__name__", "")
    kind = _KINDS.get(name)
    if kind in ("list", "mapping"):
        uniform = arguments and (name.lower() != "tuple" or arguments[-1] is Ellipsis)
        inner = _shape(arguments[-1 if kind == "mapping" else 0], scope, depth + 1) if uniform else ANY
        inner = inner if inner.kinds else ANY
        if kind == "mapping":
            return shape(kind, value=inner)._replace(numbered=arguments[:1] == (int,))
        return shape(kind, item=inner)._replace(made_by=_MAKERS.get(name.lower()))
    if kind is not None:
        return shape(kind)._replace(made_by=_MAKERS.get(name.lower()))
    return _shape_of_class(base, name)


def _shape_of_class(base: Any, name: str) -> Shape:
    if name.endswith(("Callback", "ExecuteHook")):
        return shape("callable")
    if name == "ArgNotSet":
        return _OPAQUE
    if not isinstance(base, type) or isinstance(base, _Unresolved) or base in (Any, object) or issubclass(base, dict):
        return ANY
    if not issubclass(base, enum.Enum):
        return _OPAQUE
    members = _one_of([member.value for member in base])
    return members._replace(made_by=base) if members.choices else members


def _one_of(values: typing.Sequence[object]) -> Shape:
    texts = tuple(value for value in values if isinstance(value, str))
    return shape("text", choices=texts) if len(texts) == len(values) else ANY


def _union(shapes: list[Shape]) -> Shape:
    items = [member.item for member in shapes if member.item]
    values = [member.value for member in shapes if member.value]
    stated = [member for member in shapes if member.kinds - {"none"}]
    texts = [member for member in shapes if "text" in member.kinds]
    return Shape(
        frozenset(kind for member in shapes for kind in member.kinds),
        _union(items) if items else None,
        _union(values) if values else None,
        tuple(choice for text in texts for choice in text.choices) if all(text.choices for text in texts) else (),
        stated[0].made_by if len(stated) == 1 else None,
        any(member.numbered for member in shapes),
    )
