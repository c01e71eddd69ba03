"""Values as Python expressions, laid out for reading, and the imports that they need."""

from __future__ import annotations

import builtins
import keyword
import re
import sys
import unicodedata
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

LINE_LENGTH = 88


class Bracketed(NamedTuple):
    """A call, list or dict. Each item is the text before a value, and the value."""

    opening: str
    items: list[tuple[str, Code]]
    closing: str
    separator: str = ","


Code = str | Bracketed


def call(callee: str, kwargs: dict[str, Code], *positional: Code) -> Bracketed:
    named = {name: value for name, value in kwargs.items() if _is_identifier(name)}
    items = [*(("", value) for value in positional), *((f"{name}=", value) for name, value in named.items())]
    if others := [(f"{text(name)}: ", value) for name, value in kwargs.items() if name not in named]:
        items.append(("**", Bracketed("{", others, "}")))
    return Bracketed(f"{callee}(", items, ")")


def text(value: str) -> str:
    written = repr(value)
    return f'"{written[1:-1]}"' if written[0] == "'" and '"' not in value else written


def lines_of(value: str) -> Code:
    """Text of several lines, one to a line of code."""
    lines = value.splitlines(keepends=True)
    is_short = len(text(value)) < LINE_LENGTH // 2
    return (
        text(value)
        if len(lines) < 2 or is_short
        else Bracketed("(", [("", text(line)) for line in lines], ")", separator="")
    )


def lay_out(code: Code, indent: str = "", before: str = "") -> str:
    """On one line if that fits, and otherwise one item to a line."""
    flat = _flat(code)
    if isinstance(code, str) or (flat is not None and len(indent + before + flat) < LINE_LENGTH):
        return f"{indent}{before}{flat}"
    items = [lay_out(value, indent + "    ", prefix) + code.separator for prefix, value in code.items]
    return "\n".join([f"{indent}{before}{code.opening}", *items, indent + code.closing])


def _flat(code: Code) -> str | None:
    if isinstance(code, str):
        return code
    parts = [(prefix, _flat(value)) for prefix, value in code.items]
    if not code.separator or any(part is None for _, part in parts):
        return None
    return code.opening + ", ".join(f"{prefix}{part}" for prefix, part in parts) + code.closing


def _is_identifier(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name) and unicodedata.normalize("NFKC", name) == name


class Scope:
    """The names of one file: imports and variables, each used once."""

    def __init__(self, reserved: Iterable[str]) -> None:
        self._taken = {*reserved, *dir(builtins), *keyword.kwlist, "l", "I", "O"}
        self._imports: dict[tuple[str, str], str] = {}

    def variable(self, wish: str) -> str:
        name = re.sub(r"\W", "_", wish, flags=re.ASCII)
        name = name if name[0].isalpha() else f"task_{name}"
        while name in self._taken:
            name += "_"
        self._taken.add(name)
        return name

    def imported(self, path: str) -> str:
        """An expression for what a dotted path names; its module must be loaded."""
        parts = path.split(".")
        split = next((at for at in range(len(parts) - 1, 0, -1) if ".".join(parts[:at]) in sys.modules), len(parts) - 1)
        key = ".".join(parts[:split]), parts[split]
        if key not in self._imports:
            self._imports[key] = self.variable(parts[split])
        return ".".join([self._imports[key], *parts[split + 1 :]])

    def moment(self, value: datetime) -> Code:
        key = getattr(value.tzinfo, "key", None)
        if key in (None, "UTC"):
            value = (value - (value.utcoffset() or timedelta())).replace(fold=0)
        fields = [value.year, value.month, value.day, value.hour, value.minute, value.second, value.microsecond]
        while len(fields) > 3 and not fields[-1]:
            fields.pop()
        zone = (
            self.imported("datetime.UTC")
            if key in (None, "UTC")
            else call(self.imported("zoneinfo.ZoneInfo"), {}, text(key))
        )
        return call(
            self.imported("datetime.datetime"),
            {"tzinfo": zone, **({"fold": "1"} if value.fold else {})},
            *map(str, fields),
        )

    def duration(self, value: timedelta) -> Code:
        size, sign = abs(value), -1 if value < timedelta() else 1
        parts = {
            "days": size.days,
            "hours": size.seconds // 3600,
            "minutes": size.seconds // 60 % 60,
            "seconds": size.seconds % 60,
            "microseconds": size.microseconds,
        }
        return call(
            self.imported("datetime.timedelta"), {unit: str(sign * amount) for unit, amount in parts.items() if amount}
        )

    def import_block(self) -> str:
        blocks: list[list[str]] = [[], []]
        for module in sorted({module for module, _ in self._imports}, key=str.lower):
            names = [(name, alias) for (source, name), alias in self._imports.items() if source == module]
            names.sort(key=lambda pair: (not pair[0].isupper(), not pair[0][0].isupper(), pair[0].lower()))
            block = blocks[module.partition(".")[0] not in sys.stdlib_module_names]
            if plain := [name for name, alias in names if name == alias]:
                line = f"from {module} import {', '.join(plain)}"
                block.append(
                    line
                    if len(line) <= LINE_LENGTH
                    else "\n".join([f"from {module} import (", *(f"    {name}," for name in plain), ")"])
                )
            block += (f"from {module} import {name} as {alias}" for name, alias in names if name != alias)
        return "\n\n".join("\n".join(block) for block in blocks if block)
