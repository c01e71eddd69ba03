"""clusters.yaml: a cluster lists its tasks, each with optional arguments."""

from __future__ import annotations

from pydantic import Field

from airconditioner.diagnostics import Misread, Problems, quote
from airconditioner.model.base import (
    NAME_SCHEMA,
    NOTHING,
    Arguments,
    Model,
    empty,
    mapping_of,
    one_or_many,
    read_each,
    ref,
)
from airconditioner.source.nodes import Entry, Map, Node, Scalar, as_name

CLUSTER_SCHEMA = one_or_many({"anyOf": [NAME_SCHEMA, mapping_of(ref("arguments"))]})


class MemberOptions(Model):
    """Arguments that a cluster gives to one of its tasks."""

    arguments: Arguments = Field(default_factory=empty)


Members = dict[str, tuple[Scalar, Map]]


def read_cluster(cluster: Entry, problems: Problems) -> Members:
    def read_item(item: Node) -> list[tuple[Scalar, Map]]:
        if not isinstance(item, Map):
            return [(as_name(item, f"each task of cluster {quote(cluster.name)}"), NOTHING)]
        if item is not cluster.value and len(item) > 1:
            first, second = list(item.values())[:2]
            message = f"{quote(second.name)} stands beside task {quote(first.name)}, not under it"
            raise Misread(second.place, message, "indent a task's arguments further than its name")
        return [
            (entry.key, MemberOptions.read(entry.value, f"the arguments of {quote(name)}", problems).arguments)
            for name, entry in item.items()
        ]

    members: Members = {}
    for name, arguments in (member for item in read_each(cluster.value, read_item, problems) for member in item):
        if name.text in members:
            note = problems.error if arguments else problems.warn
            note(name.place, f"cluster {quote(cluster.name)} lists {quote(name.text)} twice", "remove one of them")
        else:
            members[name.text] = name, arguments
    return members
