"""One DAG while it is being translated: its parts as plain data, and all that it needs."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from airconditioner.diagnostics import Misread, Place, Problems, quote
from airconditioner.names import HELPER_MARK, LONGEST_ID, valid_id
from airconditioner.oozie import limits
from airconditioner.oozie.files import OozieSource, Text
from airconditioner.oozie.library import Library
from airconditioner.oozie.passwords import (
    CONNECTION_PREFIX,
    could_be_password,
    is_password,
    password_spans,
    reference_to,
)

# In an expression: the argument of a conf function, or a name that is neither in quotes nor a function's.
_PROPERTIES = re.compile(r""":conf\(\s*['"]([^'"]+)|'[^']*'|"[^"]*"|\b([^\W\d][\w.]*+)(?![(:])""")


class Way(NamedTuple):
    """One way in which a task can be reached, as dependencies.yaml would state it."""

    task: str
    failed: bool = False
    handled: bool = False
    branch: str | None = None


class Task(NamedTuple):
    """It needs one way of each of its `needs`. `group` is the sub-workflow that it is part of."""

    place: Place
    settings: dict[str, Any]
    needs: list[list[Way]]
    group: str = ""


@dataclass
class Draft:
    """`passwords` are the properties that only their use shows to be one."""

    id: str
    place: Place
    library: Library
    passwords: set[str]
    problems: Problems
    is_triggered: bool
    settings: dict[str, Any] = field(default_factory=dict)
    params: dict[str, Any] = field(default_factory=dict)
    tasks: dict[str, Task] = field(default_factory=dict)
    used: set[str] = field(default_factory=set)
    uses_all: bool = False
    required: dict[str, Place] = field(default_factory=dict)
    optional: dict[str, Place] = field(default_factory=dict)
    connections: dict[str, str] = field(default_factory=dict)
    packages: set[str] = field(default_factory=set)
    clients: set[str] = field(default_factory=set)
    files: dict[str, Path] = field(default_factory=dict)
    attached: set[Path] = field(default_factory=set)
    search_path: dict[Path, None] = field(default_factory=dict)
    _ids: set[str] = field(default_factory=set)
    _hidden: dict[tuple[Place, int], str] = field(default_factory=dict)

    def new_id(self, wish: str, place: Place) -> str:
        if len(self._ids) >= limits.TASKS:
            raise TooLarge(place, f"this DAG grows past the limit of {limits.TASKS:,} tasks", "split the workflow")
        base = task_id = without_helper_mark(valid_id(wish))
        number = 1
        while task_id in self._ids:
            number += 1
            task_id = f"{base[: LONGEST_ID - 8]}_{number}"
        self._ids.add(task_id)
        return task_id

    def use_folder(self, folder: Path) -> str:
        """An application's folder, by its path from one of the folders in which tasks look for files."""
        self.search_path.update(dict.fromkeys([self.library.root, self.library.paths.base(folder)]))
        return self.library.paths.key(folder)

    def is_password(self, name: str) -> bool:
        return name in self.passwords or is_password(name)

    def holds_password(self, name: str, value: str) -> bool:
        return self.is_password(name) and could_be_password(value)

    def connection_for(self, label: str, place: Place) -> str:
        """The connection that is to hold a password in place of the files."""
        connection = CONNECTION_PREFIX + re.sub("[^a-z0-9]+", "_", f"{self.id} {label}".lower())[-200:]
        purpose = f"the password {quote(label)}"
        while self.connections.get(connection, purpose) != purpose:
            connection += "_"
        if connection not in self.connections:
            self.connections[connection] = purpose
            hint = f"create the Airflow connection {connection}, with it as the password"
            self.problems.warn(place, f"{purpose} is not copied", hint)
        return connection

    def without_passwords(self, value: Text, label: str, *, secret: bool = False, one_argument: bool = True) -> Text:
        """With a reference to a connection in place of each. If `secret`, the whole value is one."""
        spans = (
            [(0, len(value))]
            if secret and could_be_password(value)
            else password_spans(value, one_argument=one_argument)
        )
        result = str(value)
        for start, end in reversed(spans):
            password = value[start:end]
            expressions = re.findall(r"\$\{([^}]{0,1000})\}", password)
            # What a run works out stays; a literal, with whatever is written around it, goes to a connection.
            is_computed = password.startswith("${") and len(expressions) == 1 and password.endswith("}")
            is_computed |= any("(" in expression and ":conf(" not in expression for expression in expressions)
            for expression in (
                each for each in expressions if not re.search("(?:wf|coord):(?!conf)|connection:", each)
            ):
                self.passwords.update(
                    first or second for first, second in _PROPERTIES.findall(expression) if first or second
                )
            if not is_computed:
                if isinstance(value.place.source, OozieSource):
                    value.place.source.passwords.add(password)
                result = result[:start] + reference_to(self._connection_at(value.place, start, label)) + result[end:]
        return Text(result, value.place)

    def _connection_at(self, place: Place, offset: int, label: str) -> str:
        if (place, offset) not in self._hidden:
            taken = set(self.connections.values())
            labels = (label if number == 1 else f"{label} {number}" for number in range(1, len(taken) + 2))
            free = next(label for label in labels if f"the password {quote(label)}" not in taken)
            self._hidden[place, offset] = self.connection_for(free, place)
        return self._hidden[place, offset]


class TooLarge(Misread):
    """Ends the translation of a DAG."""


def without_helper_mark(name: str) -> str:
    return re.sub(rf"{re.escape(HELPER_MARK)}+", "._", name)
