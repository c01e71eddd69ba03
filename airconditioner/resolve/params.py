"""Params add up, layer over layer; three names are reserved."""

from airconditioner.diagnostics import Problems, quote
from airconditioner.source.merge import merge
from airconditioner.source.nodes import Entry, Map, Scalar, as_mapping, walk
from airconditioner.source.scalars import warn_of_lost_spelling

RESERVED = ("game", "platform", "profile")


def add_params(params: Map, more: Entry | None, problems: Problems) -> Map:
    if more is None:
        return params
    added = Map(more.place)
    with problems.noting():
        for name, entry in as_mapping(more.value, "'params'").items():
            if name in RESERVED:
                message = f"param {quote(name)} is reserved, so this value is not used"
                problems.warn(entry.place, message, "rename the param, or remove it")
            else:
                added[name] = entry
    for node in walk(added):
        if isinstance(node, Scalar):
            warn_of_lost_spelling(node, problems)
    return as_mapping(merge(params, added), "'params'")
