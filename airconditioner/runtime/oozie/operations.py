"""The operations of an fs action and of <prepare>, with the rules and error codes of Oozie."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping

from airconditioner.oozie.fs_operations import kind_of
from airconditioner.oozie.values import truth, whole
from airconditioner.runtime.oozie.outcomes import ActionError
from airconditioner.runtime.oozie.store import Store, split_uri
from airconditioner.runtime.oozie.stores import Files

Operation = Mapping[str, str]


def carry_out(operation: Operation, files: Files) -> None:
    kind = kind_of(operation)
    store, uri = files.locate(operation[kind])
    if kind == "mkdir":
        if store.status(uri) is None:
            store.make_folder(uri)
    elif kind == "touchz":
        if (status := store.status(uri)) and (status.is_folder or status.size):
            raise ActionError(f"touchz: {uri} is there already, and is no empty file")
        store.touch(uri)
    elif kind == "setrep":
        if (status := store.status(uri)) and not status.is_folder:
            store.set_replication(uri, whole(operation["replication_factor"]))
    elif kind == "delete":
        if not posixpath.normpath(split_uri(uri)[1]).strip("/*"):  # Most likely a property is empty.
            raise ActionError(f"delete: {uri} is the whole file system", "FS005")
        if found := store.matches(uri):
            (store.delete if truth(operation.get("skip_trash", "true")) else store.move_to_trash)(found)
    elif kind == "move":
        _move(store, uri, operation["target"])
    else:
        _change(store, uri, kind, operation)


def _move(store: Store, pattern: str, written: str) -> None:
    server, (target_server, path) = split_uri(pattern)[0], split_uri(written)
    if target_server not in ("", server, f"{server.partition(':')[0]}://"):
        raise ActionError(f"move: {written} is on another file system than {pattern}", "FS007")
    target = Files(server).locate(path)[1]
    sources, status = store.matches(pattern), store.status(target)
    is_folder = status is not None and status.is_folder
    if not sources:
        raise ActionError(f"move: the source {pattern} does not exist", "FS006")
    if len(sources) > 1 and not is_folder:
        raise ActionError(f"move: several sources need a folder, and {target} is none", "FS012")
    for source in sources:
        moved = f"{target.rstrip('/')}/{source.rpartition('/')[2]}" if is_folder else target
        if (store.status(moved) if is_folder else status) or moved.startswith(f"{source}/"):
            raise ActionError(f"move: cannot move {source} to {moved}, which is there already or inside it", "FS008")
        store.rename(source, moved)


def _change(store: Store, pattern: str, kind: str, operation: Operation) -> None:
    def inside(uri: str) -> Iterator[str]:
        for child in store.children(uri):
            yield child.uri
            yield from inside(child.uri) if child.is_folder and truth(operation.get("recursive")) else ()

    found = store.matches(pattern)
    if not found:
        raise ActionError(f"{kind}: nothing matches {pattern}", "FS009")
    uris = [*found, *(inner for uri in found if truth(operation.get("dir_files", "true")) for inner in inside(uri))]
    if kind == "chmod":
        store.set_mode(uris, _mode(operation["permissions"]))
    else:
        store.set_group(uris, operation["group"])


def _mode(permissions: str) -> int:
    if re.fullmatch("[0-7]{3}", permissions):
        return int(permissions, 8)
    if re.fullmatch("[-d]([-r][-w][-x]){2}[-r][-w][-xtT]", permissions):
        bits = "".join("0" if letter in "-T" else "1" for letter in permissions[1:])
        return int(bits, 2) | 0o1000 * (permissions[-1] in "tT")
    raise ActionError(f"chmod: {permissions!r} are no permissions such as 755 or -rwxr-xr-x", "FS010")
