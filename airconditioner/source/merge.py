"""Lays one tree over another: mappings merge, all else is replaced, and `!remove` deletes a key."""

from collections.abc import Callable

from airconditioner.source.nodes import Fault, Map, Node, is_tagged

Merge = Callable[[Node, Node], Node]


def merge(weaker: Node, stronger: Node) -> Node:
    return merge_entries(weaker, stronger, lambda _: merge)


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
        elif is_tagged(entry.value, "!remove"):
            del merged[name]
        else:
            merged[name] = entry._replace(value=merge_for(name)(beneath.value, entry.value)).over(beneath)
    return merged
