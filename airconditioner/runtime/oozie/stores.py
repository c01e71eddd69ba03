"""Paths on any file system: local ones directly, S3 through fsspec, and all others through Hadoop's client."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from airconditioner.runtime.oozie.hadoop_store import HadoopStore, PartitionStore
from airconditioner.runtime.oozie.listed_stores import LocalStore, S3Store
from airconditioner.runtime.oozie.outcomes import ActionError
from airconditioner.runtime.oozie.store import Status, Store, split_uri


class Files:
    """A path without a scheme lies on `name_node` or, without that, on the Hadoop client's default file system."""

    def __init__(self, name_node: str | None, configuration: Path | None = None) -> None:
        self._server = split_uri(name_node or "")[0]
        self._configuration = configuration

    def locate(self, written: str) -> tuple[Store, str]:
        server, path = split_uri(written.strip())
        if not path.startswith("/") and (path or not server):
            raise ActionError(
                f"the path {written!r} is not absolute; start it with /, or with file:// or hdfs://", "FS011"
            )
        if not server or (server.endswith("://") and self._server.startswith(server)):
            server = self._server
        scheme = server.partition(":")[0].lower()
        uri = server + (re.sub("/+", "/", path).rstrip("/") or "/")
        if scheme == "hcat":
            return PartitionStore(), written.strip()
        if scheme == "file":
            return LocalStore(), "file://" + split_uri(uri)[1]
        return S3Store() if scheme in ("s3", "s3a", "s3n") else HadoopStore(self._configuration), uri

    def matches(self, pattern: str) -> list[str]:
        store, uri = self.locate(pattern)
        return store.matches(uri)

    def status(self, path: str) -> Status | None:
        store, uri = self.locate(path)
        return store.status(uri)

    def children(self, path: str) -> list[Status]:
        store, uri = self.locate(path)
        return store.children(uri)

    def existing(self, paths: Sequence[str]) -> set[str]:
        by_kind: dict[type, tuple[Store, dict[str, str]]] = {}
        for path in paths:
            store, uri = self.locate(path)
            by_kind.setdefault(type(store), (store, {}))[1][path] = uri
        found: set[str] = set()
        for store, uris in by_kind.values():
            there = store.existing(list(dict.fromkeys(uris.values())))
            found.update(path for path, uri in uris.items() if uri in there)
        return found
