"""The mappers that come with Airconditioner, by the name of their element."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from airconditioner.oozie.actions.action import Action

Mapper = Callable[[Action], dict[str, Any]]
BUILT_IN: dict[str, Mapper] = {}


def built_in(mapper: Mapper) -> Mapper:
    """The function `map_reduce` maps <map-reduce>."""
    BUILT_IN[mapper.__name__.replace("_", "-")] = mapper
    return mapper
