"""The tree that every later stage reads, and the checks of its outline."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import NamedTuple, TypeAlias

from airconditioner.diagnostics import Misread, Place, Problem, quote
from airconditioner.secrets import MASK, is_secret


class Scalar:
    """`value` is the YAML 1.2 reading, or any object from `conf`; `text` is the spelling."""

    __slots__ = ("place", "secret", "text", "value")

    def __init__(self, value: object, text: str, place: Place) -> None:
        self.value = value
        self.text = text
        self.place = place
        self.secret = False

    @property
    def is_text(self) -> bool:
        """Whether the spelling can stand where text is expected."""
        return isinstance(self.value, str | int | float | date)


class Entry(NamedTuple):
    """A key and its value. `beneath` is the entry that it was laid over."""

    key: Scalar
    value: Node
    beneath: Entry | None = None

    @property
    def name(self) -> str:
        return self.key.text

    @property
    def place(self) -> Place:
        return self.key.place

    @property
    def is_removal(self) -> bool:
        return is_tagged(self.value, "!remove")

    def history(self) -> Iterator[Entry]:
        """This entry and all that it overrode, strongest first."""
        entry: Entry | None = self
        while entry is not None:
            yield entry
            entry = entry.beneath

    def holds(self, other: Entry) -> bool:
        """Whether the other entry was written somewhere inside this one."""
        inner = (entry for node in walk(self.value) if isinstance(node, Map) for entry in node.values())
        return any(entry.key is other.key for entry in inner)

    def over(self, weaker: Entry | None) -> Entry:
        for entry in reversed(list(self.history())):
            weaker = entry._replace(beneath=weaker)
        return weaker or self


class Map(dict[str, Entry]):
    __slots__ = ("place",)

    def __init__(self, place: Place, entries: Iterable[Entry] = ()) -> None:
        self.place = place
        for entry in entries:
            self[entry.key.text] = entry

    def node(self, name: str) -> Node | None:
        entry = self.get(name)
        return None if entry is None else entry.value


class Seq(list["Node"]):
    __slots__ = ("container", "place")

    def __init__(self, place: Place, items: Iterable[Node] = ()) -> None:
        super().__init__(items)
        self.container: type = list  # What it was in `conf`.
        self.place = place


class Tagged(NamedTuple):
    """A value under `!format`, `!object`, `!output`, `!param` or `!remove`."""

    tag: str
    content: Node
    place: Place


class Fault(NamedTuple):
    """Stands where a value could not be read, so that its problem reaches just those who use it."""

    problem: Problem

    @property
    def place(self) -> Place:
        return self.problem.place


Node: TypeAlias = Scalar | Map | Seq | Tagged | Fault


def text_node(text: str, place: Place) -> Scalar:
    return Scalar(text, text, place)


def is_blank(node: Node | None) -> bool:
    return node is None or (isinstance(node, Scalar) and node.value is None)


def is_tagged(node: Node | None, tag: str) -> bool:
    return isinstance(node, Tagged) and node.tag == tag


def walk(node: Node) -> Iterator[Node]:
    """The node and all values inside it, in the order of the text."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, Map):
            pending.extend(entry.value for entry in reversed(node.values()))
        elif isinstance(node, Seq):
            pending.extend(reversed(node))
        elif isinstance(node, Tagged):
            pending.append(node.content)


def mark_secrets(arguments: Map) -> None:
    """Flag each scalar that lies under a secret-looking key, at any depth."""
    for mapping in walk(arguments):
        if isinstance(mapping, Map):
            for name, entry in mapping.items():
                if is_secret(name):
                    for version in entry.history():
                        for node in walk(version.value):
                            if isinstance(node, Scalar):
                                node.secret = True


def secrets_in(nodes: Iterable[Node]) -> set[str]:
    return {inner.text for node in nodes for inner in walk(node) if isinstance(inner, Scalar) and inner.secret}


def describe(node: Node) -> str:
    """A value as a message quotes it."""
    if isinstance(node, Map):
        return "a mapping"
    if isinstance(node, Tagged):
        return node.tag
    if not isinstance(node, Scalar):
        return "a list"
    if node.value is None:
        return "nothing"
    shown = quote(MASK if node.secret else node.text)
    return f"the duration {shown}" if isinstance(node.value, timedelta) else shown


def mismatch(node: Node, subject: str, expected: str, hint: str = "") -> Misread:
    """The complaint that a value is not what its place calls for."""
    if isinstance(node, Fault):
        return Misread(node.place, node.problem.message, node.problem.hint)
    if is_tagged(node, "!remove"):
        return Misread(node.place, "!remove has nothing to remove here", "check the key's spelling, or delete the line")
    return Misread(node.place, f"{subject} must be {expected}, but is {describe(node)}", hint or f"write {expected}")


def as_mapping(node: Node, subject: str, hint: str = "") -> Map:
    if isinstance(node, Map):
        return node
    if is_blank(node):
        return Map(node.place)
    raise mismatch(node, subject, "a mapping", hint or "write it as 'key: value' lines")


def as_list(node: Node) -> list[Node]:
    """One item may stand for a list of one."""
    if isinstance(node, Seq):
        return node
    return [] if is_blank(node) else [node]


def as_name(node: Node, subject: str) -> Scalar:
    if isinstance(node, Scalar) and node.is_text and node.text.strip():
        return node
    raise mismatch(node, subject, "a name")
