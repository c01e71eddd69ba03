"""The registry of actions: an element's name stands for a function that makes the task's settings."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from importlib.metadata import EntryPoint

from airconditioner.diagnostics import Misread, suggest
from airconditioner.oozie.actions import files, hadoop, programs, remote  # noqa: F401 (They fill BUILT_IN.)
from airconditioner.oozie.actions.action import Action
from airconditioner.oozie.actions.built_in import BUILT_IN, Mapper
from airconditioner.oozie.elements import Element
from airconditioner.plugins import offered

__all__ = ["Action", "Mapper", "Mappers"]

ENTRY_POINT_GROUP = "airconditioner.oozie_actions"


class Mappers:
    """Those given to `DAGBuilder` come first, then those of entry points, then the built-in ones."""

    def __init__(self, custom: Mapping[str, Mapper] | None = None) -> None:
        self._given = custom or {}

    def find(self, element: Element) -> Mapper:
        name = element.name
        mapper = self._given.get(name) or (self._load(element) if name in self._installed else BUILT_IN.get(name))
        if mapper is None:
            otherwise = "write a mapper for this custom action, and give it to DAGBuilder(oozie_actions=...)"
            hint = suggest(name, [*BUILT_IN, "sub-workflow"], otherwise) if len(name) < 14 else otherwise
            raise Misread(element.place, f"unknown action <{name}>", hint)
        return mapper

    def _load(self, element: Element) -> Mapper:
        try:
            mapper: Mapper = self._installed[element.name].load()
        except Exception as error:  # Importing runs another package's code.
            raise Misread(
                element.place, f"cannot import the mapper of <{element.name}>: {error}", "mend its package"
            ) from None
        return mapper

    @cached_property
    def _installed(self) -> dict[str, EntryPoint]:
        return offered(ENTRY_POINT_GROUP)
