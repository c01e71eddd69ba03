"""References inside a property's value, which are filled in alike while converting and while running."""

from __future__ import annotations

import re
from collections.abc import Callable

from airconditioner.oozie import limits
from airconditioner.oozie.values import ExpressionError
from airconditioner.resolve.params import RESERVED

REFERENCE = re.compile(r"\$\{([\w.-]+)\}")
USER = "user.name"
GROUPS = ("oozie.job.acl", "group.name")  # The first that is defined counts.
APPLICATION_PATH = "oozie.wf.application.path"
# A dataset fills these in for each instance.
TIME_VARIABLES = ("YEAR", "MONTH", "DAY", "HOUR", "MINUTE")


def filled(name: str, raw: Callable[[str], str | None], final: Callable[[str], str | None]) -> str | None:
    """A property's value. Those of `final` hold no more references; a reference to nothing stays as it is."""
    known: dict[str, str | None] = {}

    def value_of(name: str, depth: int) -> str | None:
        if name not in known:
            value = raw(name)
            if depth > limits.EXPRESSION_DEPTH + 1:
                raise ExpressionError(f"property {name!r} refers to itself")
            known[name] = final(name) if value is None else REFERENCE.sub(lambda inner: piece(inner, depth), value)
            if len(known[name] or "") > limits.PROPERTY_CHARACTERS:
                raise ExpressionError(f"property {name!r} grows past the limit")
        return known[name]

    def piece(reference: re.Match[str], depth: int) -> str:
        value = value_of(reference[1], depth + 1)
        return reference[0] if value is None else value

    return value_of(name, 0)


def param_name(name: str) -> str:
    """`game`, `platform` and `profile` are the game's own."""
    return f"{name}_" if name.rstrip("_") in RESERVED else name


def property_name(param: str) -> str | None:
    return None if param in RESERVED else param[:-1] if param.rstrip("_") in RESERVED else param
