"""What actions need of a file system."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from airconditioner.runtime.oozie.outcomes import ActionError


class Status(NamedTuple):
    uri: str
    is_folder: bool
    size: int = 0
    block_size: int = 0


class Store:
    """Only `matches` reads its URI as a pattern. What a kind of store does not define, it cannot do."""

    def matches(self, pattern: str) -> list[str]:
        return sorted(self.existing([pattern]))

    def existing(self, uris: Sequence[str]) -> set[str]:
        return {uri for uri in uris if self.status(uri)}

    def status(self, uri: str) -> Status | None:
        raise self._cannot("look at", uri)

    def children(self, uri: str) -> list[Status]:
        raise self._cannot("list", uri)

    def make_folder(self, uri: str) -> None:
        raise self._cannot("make", uri)

    def touch(self, uri: str) -> None:
        raise self._cannot("make", uri)

    def delete(self, uris: Sequence[str]) -> None:
        raise self._cannot("delete", uris[0])

    def move_to_trash(self, uris: Sequence[str]) -> None:
        raise self._cannot("put into a trash", uris[0])

    def rename(self, uri: str, target: str) -> None:
        raise self._cannot("move", uri)

    def set_mode(self, uris: Sequence[str], mode: int) -> None:
        raise self._cannot("set the permissions of", uris[0])

    def set_group(self, uris: Sequence[str], group: str) -> None:
        raise self._cannot("set the group of", uris[0])

    def set_replication(self, uri: str, factor: int) -> None:
        """Only HDFS keeps copies; elsewhere Hadoop does nothing either."""

    def download(self, uri: str, local: Path) -> None:
        raise self._cannot("fetch", uri)

    def upload(self, folder: Path, uri: str) -> None:
        """What is inside the local folder goes inside the other."""
        raise self._cannot("write to", uri)

    def _cannot(self, verb: str, uri: str) -> ActionError:
        return ActionError(f"this file system offers no way to {verb} {uri}", "FS014")


def split_uri(uri: str) -> tuple[str, str]:
    """The scheme with its server, and the path. Unlike in a URL, ? and # are part of the path."""
    server = re.match(r"[a-zA-Z][\w+.-]*:(?://[^/]*|(?=/))", uri)
    if server is None:
        return "", uri
    return server[0] if "//" in server[0] else f"{server[0]}//", uri[server.end() :]
