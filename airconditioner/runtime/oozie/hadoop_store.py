"""HDFS and Hadoop's other file systems through `hadoop fs`, which knows the cluster's name services and Kerberos."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from airconditioner.oozie.partitions import conditions, partitions
from airconditioner.runtime.oozie.processes import output_of
from airconditioner.runtime.oozie.store import Status, Store, split_uri

_MISSING = "No such file or directory"
_PATHS_PER_CALL = 500
_LISTED = re.compile(r"^([-dl])[-rwxstT]{9}\+? +\S+ +\S.*? (\d+) \d{4}-\d\d-\d\d \d\d:\d\d (.+)$", re.MULTILINE)


class HadoopStore(Store):
    def __init__(self, configuration: Path | None) -> None:
        self._client = ["hadoop", "fs", *(["-conf", str(configuration)] if configuration else [])]

    def matches(self, pattern: str) -> list[str]:
        return [status.uri for status in self._listed(["-d", pattern], pattern)]

    def existing(self, uris: Sequence[str]) -> set[str]:
        found: set[str] = set()
        for server in {split_uri(uri)[0] for uri in uris}:
            for batch in _batches([uri for uri in uris if split_uri(uri)[0] == server]):
                found.update(status.uri for status in self._listed(["-d", *batch], server))
        return found

    def status(self, uri: str) -> Status | None:
        answer = output_of([*self._client, "-stat", "%F|%b|%o", _literal(uri)], tolerated=_MISSING)
        stated = re.search(r"^([a-z ]+)\|(\d+)\|(\d+)$", answer, re.MULTILINE)
        return stated and Status(
            uri, stated[1] == "directory", int(stated[2]) * (stated[1] != "directory"), int(stated[3])
        )

    def children(self, uri: str) -> list[Status]:
        return [status for status in self._listed([_literal(uri)], uri) if status.uri != uri]

    def make_folder(self, uri: str) -> None:
        self._call("-mkdir", "-p", _literal(uri))

    def touch(self, uri: str) -> None:
        self.make_folder(uri.rpartition("/")[0] + "/")
        self._call("-touchz", _literal(uri))

    def delete(self, uris: Sequence[str]) -> None:
        self._each(["-rm", "-r", "-f", "-skipTrash"], uris)

    def move_to_trash(self, uris: Sequence[str]) -> None:
        self._each(["-rm", "-r", "-f"], uris)

    def rename(self, uri: str, target: str) -> None:
        self._call("-mv", _literal(uri), _literal(target))

    def set_mode(self, uris: Sequence[str], mode: int) -> None:
        self._each(["-chmod", f"{mode:04o}"], uris[::-1])

    def set_group(self, uris: Sequence[str], group: str) -> None:
        self._each(["-chgrp", "--", group], uris)

    def set_replication(self, uri: str, factor: int) -> None:
        self._call("-setrep", str(factor), _literal(uri))

    def download(self, uri: str, local: Path) -> None:
        self._call("-get", _literal(uri), quote(str(local)))

    def upload(self, folder: Path, uri: str) -> None:
        self.make_folder(uri)
        self._call("-put", "-f", *(quote(str(path)) for path in sorted(folder.iterdir())), _literal(uri))

    def _listed(self, arguments: list[str], near: str) -> list[Status]:
        answer = output_of([*self._client, "-ls", *arguments], tolerated=_MISSING)
        return [
            Status(split_uri(near)[0] + split_uri(path)[1], kind == "d", int(size) * (kind != "d"))
            for kind, size, path in _LISTED.findall(answer)
        ]

    def _each(self, command: list[str], uris: Sequence[str]) -> None:
        for batch in _batches(uris):
            self._call(*command, *batch)

    def _call(self, *arguments: str) -> None:
        output_of([*self._client, *arguments])


class PartitionStore(Store):
    """HCatalog's partitions, through Hive's client."""

    def existing(self, uris: Sequence[str]) -> set[str]:
        return set(filter(self._exists, uris))

    def _exists(self, uri: str) -> bool:
        (partition,) = partitions(uri)
        table = ".".join(map(_identifier, (partition.database, partition.table)))
        named = partition._replace(values={_identifier(key): value for key, value in partition.values.items()})
        query = f"SHOW PARTITIONS {table} PARTITION({', '.join(conditions(named))})"
        return "=" in output_of(
            ["hive", "-S", "--hiveconf", f"hive.metastore.uris=thrift://{partition.server}", "-e", query]
        )


def _identifier(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _literal(uri: str) -> str:
    """The client reads each path as a pattern."""
    return re.sub(r"[*?\[\]{}\\]", r"\\\g<0>", uri)


def _batches(uris: Sequence[str]) -> list[list[str]]:
    return [list(map(_literal, uris[at : at + _PATHS_PER_CALL])) for at in range(0, len(uris), _PATHS_PER_CALL)]
