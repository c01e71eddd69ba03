"""The arguments that an operator, a factory or the DAG takes, read from what is installed."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from airconditioner.lower.shapes import ANY, Shape, resolve_annotation, shape_of, shape_of_default


class Parameter(NamedTuple):
    declared: inspect.Parameter
    scope: Mapping[str, Any]

    def shape(self) -> Shape:
        if self.declared.annotation is inspect.Parameter.empty:
            return shape_of_default(self.declared.default)
        return shape_of(self.declared.annotation, self.scope)


class Signature:
    """Follows `**kwargs` up the classes, as far as `root`."""

    def __init__(self, target: Any, root: type | None = None) -> None:
        self.name: str = getattr(target, "__name__", None) or getattr(
            getattr(target, "func", None), "__name__", "factory"
        )
        self.parameters: dict[str, Parameter] = {}
        self.is_open = False  # True where there is no telling who takes the other keywords.
        self.own_names: set[str] = set()  # Those of the function that we call.
        self.required: set[str] = set()
        self.forwards = False
        self._constants: set[object] = set()
        self._shapes: dict[str, Shape] = {}
        self.made: type | None = target if isinstance(target, type) else _class_made_by(target, root)
        for depth, (function, is_mixin) in enumerate(_constructors(target, self.made, root)):
            self.is_open = self._add(function, first=depth == 0, is_method=function is not target)
            if not self.is_open and not (is_mixin and depth):  # Its child may call each parent by name.
                break
        if self.made is not None and root is not None:
            self.is_open = False

    def takes(self, name: str) -> bool:
        """A constructor that names the keyword in its code is taken to read it from `kwargs`."""
        return name in self.parameters or self.is_open or name in self._constants

    def shape(self, name: str) -> Shape:
        if name not in self._shapes:
            self._shapes[name] = self.parameters[name].shape() if name in self.parameters else ANY
        return self._shapes[name]

    def attribute(self, name: str) -> tuple[str, ...] | None:
        """A class attribute that lists names, such as `template_fields`; None where that is not known."""
        value = getattr(self.made, name, None)
        return (value,) if isinstance(value, str) else tuple(value) if isinstance(value, list | tuple | set) else None

    def _add(self, function: Any, *, first: bool, is_method: bool) -> bool:
        declared = list((_declared if is_method else _declared.__wrapped__)(function).items())
        if is_method and declared and declared[0][1].kind is not inspect.Parameter.VAR_POSITIONAL:
            del declared[0]
        plain = inspect.unwrap(getattr(function, "func", function))
        forwards = False
        for name, parameter in declared:
            if parameter.kind is parameter.VAR_KEYWORD:
                forwards = True
            elif parameter.kind is not parameter.VAR_POSITIONAL:
                if parameter.annotation is parameter.empty and hasattr(self.made, "__attrs_attrs__"):
                    # attrs leaves it out where a field has a converter.
                    parameter = parameter.replace(annotation=self.made.__annotations__.get(name, parameter.empty))
                earlier = self.parameters.get(name)
                if earlier is None or earlier.declared.annotation is parameter.empty is not parameter.annotation:
                    self.parameters[name] = Parameter(parameter, getattr(plain, "__globals__", {}))
                if first:
                    self.own_names.add(name)
                    if parameter.default is parameter.empty:
                        self.required.add(name)
        if first:
            self.forwards = forwards
        if forwards and not getattr(plain, "__module__", "").startswith(("airflow.", "airconditioner.")):
            code = getattr(plain, "__code__", None)
            self._constants.update(code.co_consts if code else ())
        return forwards


@functools.lru_cache(maxsize=256)
def _declared(function: Any) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function).parameters


def _class_made_by(factory: Any, root: type | None) -> type | None:
    if isinstance(factory, functools.partial):
        made = factory.func
    else:
        made = resolve_annotation(inspect.signature(factory).return_annotation, getattr(factory, "__globals__", {}))
    return made if isinstance(made, type) and root is not None and issubclass(made, root) and made is not root else None


def _constructors(target: Any, made: type | None, root: type | None) -> Iterator[tuple[Any, bool]]:
    if target is not made:
        yield target, False
    for ancestor in made.__mro__[:-1] if made else ():
        if "__init__" in vars(ancestor):
            yield vars(ancestor)["__init__"], root is not None and not issubclass(ancestor, root)
        if ancestor is root:
            return
