"""Lays one tree over another: mappings merge, all else is replaced, and `!remove` deletes a key."""

from collections.abc import Callable

from airconditioner.source.nodes import Entry, Fault, Map, Node, Tagged, is_tagged, text_node

Merge = Callable[[Node, Node], Node]


def merge(weaker: Node, stronger: Node) -> Node:
    declared = weaker.content if isinstance(weaker, Tagged) and weaker.tag == "!param" else None
    if isinstance(declared, Map) and not is_tagged(stronger, "!param"):  # A plain value is the param's new default.
        default = Entry(text_node("default", stronger.place), stronger)
        return Tagged("!param", Map(declared.place, [*declared.values(), default]), stronger.place)
    return merge_entries(weaker, stronger, lambda _: merge)


def overlay(weaker: Map, stronger: Map) -> Map:
    """Each value replaces the one beneath it as a whole."""
    return Map(stronger.place, [*weaker.values(), *(entry.over(weaker.get(name)) for name, entry in stronger.items())])


def merge_entries(weaker: Node, stronger: Node, merge_for: Callable[[str], Merge]) -> Node:
    """`merge_for` gives the way to merge the two values of a key."""
    if not isinstance(stronger, Map):
        return stronger
    if isinstance(weaker, Fault):
        return weaker  # Its keys would have counted.
    if not isinstance(weaker, Map):
        return stronger
    merged = Map(stronger.place, weaker.values())
    for name, entry in stronger.items():
        beneath = merged.get(name)
        if beneath is None:
            merged[name] = entry
        elif entry.is_removal:
            del merged[name]
        else:
            merged[name] = entry._replace(value=merge_for(name)(beneath.value, entry.value)).over(beneath)
    return merged
