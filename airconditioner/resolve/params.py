"""Params add up, layer over layer; three names are reserved."""

from airconditioner.diagnostics import Problems, quote
from airconditioner.source.merge import merge
from airconditioner.source.nodes import Entry, Map, Scalar, as_mapping, walk
from airconditioner.source.scalars import loses_spelling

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
        if isinstance(node, Scalar) and loses_spelling(node) and not node.secret and not _is_meant_as_number(node.text):
            message = f"{quote(node.text)} is a number, which templates show as {node.value}"
            problems.warn(node.place, message, f"put quotes around it to keep its spelling, or write {node.value}")
    return as_mapping(merge(params, added), "'params'")


def _is_meant_as_number(text: str) -> bool:
    """0.50, 1e-3 and 0x1F are; 007, +49 and 1.10 may be a code or a version."""
    return text.startswith(("0.", ".", "-")) or any(letter.isalpha() for letter in text)
