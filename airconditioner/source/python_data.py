"""A `conf` mapping to nodes. A place is the path of keys that leads to the value."""

from collections.abc import Mapping
from datetime import date, time, timedelta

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
            mapping[str(key)] = Entry(Scalar(key, str(key), node.place), node)
        return mapping
    if type(value) in (list, tuple):
        items = enumerate(value)  # type: ignore[arg-type, var-annotated]
        return Seq(place, (read_python(item, f"{path}[{index}]", kind, depth + 1) for index, item in items))
    return Scalar(value, _spelling(value), place)


def _spelling(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, str | int | float | timedelta):
        return str(value)
    return "" if value is None else getattr(value, "__name__", type(value).__name__)
