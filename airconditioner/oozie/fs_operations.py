"""The operations of an fs action and of <prepare>, and what each takes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple


class Takes(NamedTuple):
    """The attributes of its element. In a task's settings, the operation's own name is the key of the `path`."""

    path: str = "path"
    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    children: tuple[str, ...] = ()


OPERATIONS = {
    "delete": Takes(optional=("skip-trash",)),
    "mkdir": Takes(),
    "move": Takes("source", ("target",)),
    "touchz": Takes(),
    "chmod": Takes("path", ("permissions",), ("dir-files",), ("recursive",)),
    "chgrp": Takes("path", ("group",), ("dir-files",), ("recursive",)),
    "setrep": Takes("path", ("replication-factor",)),
}


def key_of(name: str) -> str:
    return name.replace("-", "_")


def kind_of(operation: Mapping[str, str]) -> str:
    for kind, (_, required, optional, children) in OPERATIONS.items():
        needed = {kind, *map(key_of, required)}
        if needed <= operation.keys() <= {*needed, *map(key_of, optional), *children}:
            return kind
    raise ValueError(f"an operation with the keys {', '.join(operation)} is none of {', '.join(OPERATIONS)}")
