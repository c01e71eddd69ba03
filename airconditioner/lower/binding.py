"""Binds arguments to what takes them. A task's own are converted once, however many games share them."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime, timedelta, tzinfo
from functools import cached_property
from typing import Any, NamedTuple

from airconditioner.diagnostics import Misread, Problem, Problems, TaskTypeException, listing, quote, suggest
from airconditioner.lower import imports
from airconditioner.lower.shapes import TEXT, Kind, Shape, shape
from airconditioner.lower.signatures import Signature
from airconditioner.lower.specs import Call, Installed, Ref
from airconditioner.lower.values import Reader
from airconditioner.plan import Output
from airconditioner.source.nodes import Entry, Map, Scalar, describe, text_node
from airconditioner.task_types import Registry, TaskType

# Airconditioner gives these to every operator itself.
RESERVED = frozenset({"task_id", "dag", "task_group", "default_args", "routes"})
# These say how a task is wired. They are no arguments, and only a task's own layers may hold them.
STRUCTURAL = frozenset({"expand", "expand_kwargs", "teardown_of"})
_ASSETS = shape("list", "none", item=shape("asset"))
_REFINED = {"run_if": TEXT, "inlets": _ASSETS, "outlets": _ASSETS, "weight_rule": TEXT, "owner": TEXT}
# So that one value suits every operator and version: some declare these as plain numbers.
_ALSO: dict[str, Kind] = {"poke_interval": "seconds", "retry_exponential_backoff": "bool"}
_SIMPLE = (str, int, float, bool, type(None), timedelta, datetime)


class Taker:
    """An operator, a factory or the DAG, as the receiver of arguments."""

    def __init__(self, ref: Ref, task_type: TaskType, base: Taker | None, installed: Installed) -> None:
        self.ref = ref
        self.type = task_type
        self.base = base or self
        self.signature = Signature(ref.target, self.base.ref.target)
        self.is_factory = not isinstance(ref.target, type)
        self.template_fields = self.signature.attribute("template_fields")
        self._extensions = self.signature.attribute("template_ext") or ()
        self._installed = installed
        self.required = self.signature.required - RESERVED - {"params"}

    def name_of(self, written: str) -> str:
        return self.type.aliases.get(written, written)

    def takes(self, written: str) -> bool:
        name = self.name_of(written)
        return name not in RESERVED and (name in self.base.names or self.signature.takes(name))

    @cached_property
    def names(self) -> frozenset[str]:
        """All that may be written, for suggestions and schemas."""
        inherited = {"run_if"} if self.base is self else self.base.names
        return frozenset({*self.signature.parameters, *self.type.aliases, *inherited}) - RESERVED

    def shape(self, written: str) -> Shape:
        name = self.name_of(written)
        if name in _REFINED:
            return _REFINED[name]
        choices = self._installed.choices.get(name) or (name == "mode" and self.signature.attribute("valid_modes"))
        if choices:
            return shape("text", choices=choices)
        if name in self._installed.durations and self.ref.path.startswith("airflow."):
            return shape("duration")
        declared = (self if name in self.signature.parameters else self.base).signature.shape(name)
        return declared._replace(kinds=declared.kinds | {_ALSO[name]}) if name in _ALSO else declared

    def extensions(self, written: str) -> tuple[str, ...] | None:
        """The endings that mark a template file, or None if the argument is no template."""
        name = self.name_of(written)
        if self.template_fields is None:  # A factory: it may well be one.
            return None if name in self.base.names else ()
        return self._extensions if name in self.template_fields or f"_{name}" in self.template_fields else None


class Bound(NamedTuple):
    """`named` includes the arguments whose values were refused."""

    kwargs: dict[str, Any]
    named: frozenset[str]
    doubts: frozenset[str]


class Binder:
    def __init__(self, registry: Registry, installed: Installed) -> None:
        self.registry = registry
        self.installed = installed
        self.base = Taker(imports.known("airflow.sdk.BaseOperator", installed), TaskType(""), None, installed)
        self._takers: dict[str, Taker] = {}
        self._own: dict[tuple[int, Taker, tzinfo], tuple[Map, Bound, tuple[Problem, ...]]] = {}
        self._sets: dict[frozenset[str], frozenset[str]] = {}

    def taker(self, type_name: Scalar) -> Taker:
        taker = self._takers.get(type_name.text)
        if taker is None:
            taker = self._takers[type_name.text] = self._load(type_name)
        return taker

    def own(self, taker: Taker, args: Map, zone: tzinfo, outputs: Mapping[str, Output], problems: Problems) -> Bound:
        """A task's own arguments, each of which must be taken."""
        key = id(args), taker, zone
        if key not in self._own:
            found = Problems()
            for name, entry in args.items():
                if name not in STRUCTURAL and not taker.takes(name):
                    found.append(self.refusal(taker, entry).problem)
                elif name != taker.name_of(name) and taker.name_of(name) in args:
                    message = f"{quote(name)} and {quote(taker.name_of(name))} are the same argument"
                    found.error(entry.place, message, "remove one of them")
            self._own[key] = args, self.offered(taker, list(args.values()), zone, outputs, found), tuple(found)
        _, bound, known = self._own[key]  # Holding the arguments keeps their id from being used again.
        problems += known
        return bound

    def offered(
        self, taker: Taker, entries: list[Entry], zone: tzinfo, outputs: Mapping[str, Output], problems: Problems
    ) -> Bound:
        """Those of the arguments that the operator takes."""
        kwargs, named = {}, set()
        for entry in sorted(entries, key=lambda entry: entry.name in taker.type.aliases):
            if entry.name in STRUCTURAL or not taker.takes(entry.name):
                continue
            name = taker.name_of(entry.name)
            named.add(name)
            found = Problems()
            try:
                reader = Reader(quote(entry.name), zone, self.installed, found, taker.extensions(entry.name), outputs)
                value = self.checked(entry, reader.read(entry.value, taker.shape(entry.name)))
                if not (found and found.errors):
                    kwargs[name] = value
            except Misread as misread:
                found.append(misread.problem)
            problems += found
        doubts = doubts_about({name: value for name, value in kwargs.items() if name in taker.base.names})
        # Thousands of tasks name the same few arguments, and a set is large.
        return Bound(kwargs, *(self._sets.setdefault(names, names) for names in map(frozenset, (named, doubts))))

    def refusal(self, taker: Taker, entry: Entry) -> Misread:
        if entry.name in RESERVED:
            return reserved(entry)
        particular = sorted(taker.names - taker.base.names)
        otherwise = (
            f"remove it; besides those of every task, it takes {listing(particular)}" if particular else "remove it"
        )
        hint = suggest(entry.name, taker.names | STRUCTURAL, otherwise)
        return Misread(entry.place, f"{taker.signature.name} has no argument {quote(entry.name)}", hint)

    def checked(self, entry: Entry, value: Any) -> Any:
        """Applies what Airflow requires of a value beyond its annotation."""
        check = self.installed.checks.get(entry.name)
        if check and isinstance(value, str | int | float | timedelta) and (remedy := check(value)):
            raise Misread(entry.value.place, f"{quote(entry.name)} cannot be {describe(entry.value)}", remedy)
        convert = self.installed.conversions.get(entry.name)
        return convert(value) if convert else value

    def _load(self, type_name: Scalar) -> Taker:
        task_type = self.registry.find(type_name)
        operator = task_type.operator
        ref = (
            imports.named(text_node(operator, type_name.place), self.installed)
            if isinstance(operator, str)
            else imports.given(operator)
        )
        if not callable(ref.target) or (
            isinstance(ref.target, type) and not issubclass(ref.target, self.base.ref.target)
        ):
            message = f"task type {quote(type_name.text)} is not an operator"
            raise Misread(
                type_name.place,
                message,
                "name a subclass of BaseOperator, or a function that makes one",
                TaskTypeException,
            )
        try:
            return Taker(ref, task_type, self.base, self.installed)
        except (TypeError, ValueError):
            message = f"the arguments of task type {quote(type_name.text)} cannot be read"
            raise Misread(type_name.place, message, "wrap it in a Python function", TaskTypeException) from None


def reserved(entry: Entry) -> Misread:
    return Misread(entry.place, f"{quote(entry.name)} is set by Airconditioner", "remove it")


def doubts_about(arguments: Mapping[str, object]) -> set[str]:
    """What Airflow might fail to serialize. Values that differ only in their texts raise the same doubt."""

    def outline(value: object) -> object:
        if isinstance(value, Call):
            return value.callee.path, outline(value.kwargs)
        if isinstance(value, dict):
            return {key: outline(item) for key, item in value.items()}
        return sorted({repr(outline(item)) for item in value}) if isinstance(value, list) else type(value).__name__

    doubts = set()
    for name, value in arguments.items():
        if name == "weight_rule" and "." in str(value):  # It names a plugin, which may not be there.
            doubts.add(f"{name}={value}")
        elif not all(isinstance(item, _SIMPLE) for item in (value if isinstance(value, list) else [value])):
            doubts.add(f"{name}={outline(value)}")
    return doubts
