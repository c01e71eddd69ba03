"""The local file system and S3, on which Hadoop's patterns are matched by listing."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any

from airconditioner.diagnostics import install_extra
from airconditioner.runtime import compat
from airconditioner.runtime.oozie.outcomes import ActionError
from airconditioner.runtime.oozie.store import Status, Store, split_uri
from airconditioner.xml_avro.hadoop_paths import marks_folder, spelt_out

_BLOCK_SIZE = 32 * 1024 * 1024  # What Hadoop reports for both.


class _Listed(Store):
    def matches(self, pattern: str) -> list[str]:
        server, path = split_uri(pattern)
        found: set[str] = set()
        for alternative in spelt_out(path):
            uris = [server]
            for segment in filter(None, alternative.split("/")):
                if re.search(r"(?<!\\)[*?\[]", segment):
                    wanted = re.sub(r"\\(.)|\[\^", lambda match: f"[{match[1]}]" if match[1] else "[!", segment)
                    inside = (child.uri for uri in uris for child in self.children(f"{uri}/"))
                    uris = [uri for uri in inside if fnmatchcase(uri.rpartition("/")[2], wanted)]
                else:
                    uris = [uri + "/" + re.sub(r"\\(.)", r"\1", segment) for uri in uris]
            found.update(self.existing([f"{uri}/" if uri == server else uri for uri in uris]))
        return sorted(found)


class LocalStore(_Listed):
    def status(self, uri: str) -> Status | None:
        path = _local(uri)
        if not os.path.lexists(path):
            return None
        return Status(uri, path.is_dir(), path.stat().st_size if path.is_file() else 0, _BLOCK_SIZE)

    def children(self, uri: str) -> list[Status]:
        inside = sorted(_local(uri).iterdir()) if _local(uri).is_dir() else []
        return [status for path in inside if (status := self.status(f"file://{path}"))]

    def make_folder(self, uri: str) -> None:
        _local(uri).mkdir(parents=True, exist_ok=True)

    def touch(self, uri: str) -> None:
        _local(uri).parent.mkdir(parents=True, exist_ok=True)
        _local(uri).touch()

    def delete(self, uris: Sequence[str]) -> None:
        for path in map(_local, uris):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)

    def rename(self, uri: str, target: str) -> None:
        if not _local(target).parent.is_dir():
            raise ActionError(f"cannot move {uri} to {target}: the folder above that does not exist", "FS008")
        shutil.move(_local(uri), _local(target))

    def set_mode(self, uris: Sequence[str], mode: int) -> None:
        for uri in reversed(uris):  # A folder may lose the right to be entered.
            _local(uri).chmod(mode)

    def set_group(self, uris: Sequence[str], group: str) -> None:
        for uri in uris:
            shutil.chown(_local(uri), group=group)

    def download(self, uri: str, local: Path) -> None:
        (shutil.copytree if _local(uri).is_dir() else shutil.copy)(_local(uri), local)

    def upload(self, folder: Path, uri: str) -> None:
        shutil.copytree(folder, _local(uri), symlinks=True, dirs_exist_ok=True)


class S3Store(_Listed):
    """Credentials are those of the connection aws_default or, without it, the worker's own."""

    def status(self, uri: str) -> Status | None:
        try:
            return self._status(uri, self._s3.info(_key(uri)))
        except FileNotFoundError:
            return None

    def children(self, uri: str) -> list[Status]:
        status = self.status(uri)
        listed = self._s3.ls(_key(uri), detail=True) if status and status.is_folder else []
        inside = (info for info in listed if info["name"].rstrip("/") != _key(uri))
        return [
            self._status(uri, info) for info in inside if info["type"] == "directory" or not marks_folder(info["name"])
        ]

    def make_folder(self, uri: str) -> None:
        bucket, _, key = _key(uri).partition("/")
        self._s3.call_s3("put_object", Bucket=bucket, Key=f"{key}/")  # The marker that Hadoop writes too.

    def touch(self, uri: str) -> None:
        self._s3.touch(_key(uri))

    def delete(self, uris: Sequence[str]) -> None:
        for uri in uris:
            bucket, keys = _key(uri).partition("/")[0], self._keys(uri)
            for at in range(0, len(keys), 1000):
                answer = self._s3.call_s3(
                    "delete_objects", Bucket=bucket, Delete={"Objects": [{"Key": key} for key in keys[at : at + 1000]]}
                )
                if answer.get("Errors"):
                    raise ActionError(f"cannot delete all of {uri}: {answer['Errors'][0]['Message']}", "FS005")

    def rename(self, uri: str, target: str) -> None:
        bucket, _, prefix = _key(uri).partition("/")
        for key in self._keys(uri):
            moved = _key(target) + key.removeprefix(prefix)
            if key.endswith("/"):
                self.make_folder(f"s3://{moved}")
            else:
                self._s3.cp_file(f"{bucket}/{key}", moved)
        self.delete([uri])

    def download(self, uri: str, local: Path) -> None:
        bucket, _, prefix = _key(uri).partition("/")
        for key in (key for key in self._keys(uri) if not marks_folder(key) and ".." not in key.split("/")):
            path = local / key.removeprefix(prefix).lstrip("/")
            path.parent.mkdir(parents=True, exist_ok=True)
            self._s3.get_file(f"{bucket}/{key}", str(path))

    def upload(self, folder: Path, uri: str) -> None:
        for path in filter(Path.is_file, folder.rglob("*")):
            self._s3.put_file(str(path), f"{_key(uri)}/{path.relative_to(folder).as_posix()}")

    def _keys(self, uri: str) -> list[str]:
        """The object itself and all below it. fsspec's own calls would read the name as a pattern."""
        bucket, _, prefix = _key(uri).partition("/")
        keys: list[str] = []
        page: dict[str, Any] = {"IsTruncated": True}
        while page["IsTruncated"]:
            following = {"ContinuationToken": page["NextContinuationToken"]} if "NextContinuationToken" in page else {}
            page = self._s3.call_s3("list_objects_v2", Bucket=bucket, Prefix=prefix, **following)
            keys += (entry["Key"] for entry in page.get("Contents", ()))
        return [key for key in keys if key == prefix or key.startswith(f"{prefix}/")]

    def _status(self, near: str, info: dict[str, Any]) -> Status:
        uri = f"{near.partition(':')[0]}://{info['name'].rstrip('/')}"
        return Status(uri, info["type"] == "directory", info.get("size") or 0, _BLOCK_SIZE)

    @cached_property
    def _s3(self) -> Any:
        options = {"skip_instance_cache": True, "use_listings_cache": False}
        try:
            if compat.connection_or_none("aws_default"):
                return compat.load("airflow.sdk.io.get_fs")("s3", "aws_default", options)
            return compat.load("fsspec.filesystem")("s3", **options)
        except ImportError:
            raise ActionError(f"S3 paths need s3fs; {install_extra('s3', 's3fs')}") from None


def _local(uri: str) -> Path:
    return Path(split_uri(uri)[1])


def _key(uri: str) -> str:
    return uri.partition("://")[2].rstrip("/")
