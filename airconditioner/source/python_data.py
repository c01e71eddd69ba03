"""A `conf` mapping to nodes. A place is the path of keys that leads to the value."""

from collections.abc import Mapping
from datetime import date, time, timedelta
from enum import Enum

from airconditioner.diagnostics import Kind, Place, Source
from airconditioner.source import limits
from airconditioner.source.nodes import Entry, Map, Node, Scalar, Seq


def read_python(value: object, path: str, kind: Kind, depth: int = 0) -> Node:
    place = Place(Source(path, kind))
    if depth > limits.NESTING:
        raise limits.too_deep(place)
    if isinstance(value, Mapping):
        mapping = Map(place)
        for key, item in value.items():
            node = read_python(item, f"{path}[{key!r}]", kind, depth + 1)
            name = _scalar(key, node.place)
            if not name.is_text or (not isinstance(key, str) and name.text in value):
                name.text = f"<{key!r}>"  # It is no name, and must not be taken for another key.
            mapping[name.text] = Entry(name, node)
        return mapping
    if isinstance(value, list | tuple | set | frozenset) and not hasattr(value, "_fields"):
        items = value if isinstance(value, list | tuple) else sorted(value, key=repr)
        listed = Seq(
            place, (read_python(item, f"{path}[{index}]", kind, depth + 1) for index, item in enumerate(items))
        )
        listed.container = tuple if isinstance(value, tuple) else list if isinstance(value, list) else set
        return listed
    return _scalar(value, place)


def _scalar(value: object, place: Place) -> Scalar:
    return Scalar(value, _spelling(value.value if isinstance(value, Enum) else value), place)


def _spelling(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, str | int | float | timedelta):
        return str(value)
    return "" if value is None else getattr(value, "__name__", type(value).__name__)
