"""OUTPUT appears whole or not at all.

Parts are written to a hidden folder beside it. A new try removes the staging folders of earlier ones, whether they were
killed or are still running: those then fail, and cannot publish.
"""

from __future__ import annotations

import hashlib
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Protocol

from airconditioner.xml_avro.errors import ConversionException, accessing, refusal, without_secrets
from airconditioner.xml_avro.storage import Location

SUCCESS = "_SUCCESS"
_MARKER = re.compile(r"_UNFINISHED-[0-9a-f]{16}")
_RENAMING = {"hdfs", "webhdfs", "sftp", "ftp", "smb"}
_PART = re.compile(r"part-\d+\.avro")


class _Folders(Protocol):
    def is_taken(self) -> bool: ...
    def prepare(self) -> None: ...
    def tidy(self) -> None: ...
    def publish(self, parts: dict[str, str]) -> None: ...
    def was_displaced(self) -> bool: ...
    def discard(self) -> None: ...


class Output:
    def __init__(self, location: Location, address: str) -> None:
        self.location = Location(location.path.rstrip("/") or "/", location.system)
        self.name = self.location.path if location.system is None else without_secrets(address.rstrip("/"))
        parent, _, name = self.location.path.rpartition("/")
        if location.system is not None and (not parent or re.search(r"[*?[]", location.path)):
            raise refusal(self.name, "OUTPUT cannot be a whole bucket, or have *, ? or [ in its URL", "name a folder")
        stem = f".{name if len(os.fsencode(name)) < 200 else hashlib.sha256(os.fsencode(name)).hexdigest()}.staging-"
        self.staging = Location(f"{parent}/{stem}{_token()}", location.system)
        kind = _Local if location.system is None else _Renaming if _renames_folders(location.system) else _Remote
        self._folders: _Folders = kind(self, re.escape(stem) + "[0-9a-f]{16}")

    def receipt(self) -> bytes | None:
        """What `_SUCCESS` holds if OUTPUT is there, and None if it is free."""
        with accessing(self.name, "look at OUTPUT"):
            if not self._folders.is_taken():
                return None
        with suppress(OSError), (self.location / SUCCESS).open() as file:
            return file.read()
        return b""

    def adopt(self, parts: int) -> None:
        """Takes the OUTPUT of an earlier try as ours, if it is still whole."""
        with accessing(self.name, "look at OUTPUT"):
            if not all((self.location / name).exists() for name in _part_names(parts)):
                raise self.exists_already()
            self._folders.tidy()

    def exists_already(self) -> ConversionException:
        return refusal(self.name, "OUTPUT exists already", "remove it, or name a new folder")

    @contextmanager
    def staged(self) -> Iterator[None]:
        try:
            with accessing(self.name, "write"):
                self._folders.prepare()
            try:
                yield
            except ConversionException:
                with accessing(self.name, "write"):
                    if self._folders.was_displaced():
                        raise refusal(self.name, "another try at this OUTPUT has started, and taken over") from None
                raise
        finally:
            with suppress(Exception):  # The next try removes what is left.
                self._folders.discard()

    def publish(self, parts: Sequence[str], receipt: bytes) -> None:
        with accessing(self.name, "write"):
            with (self.staging / SUCCESS).open("wb") as file:
                file.write(receipt)
            if self._folders.is_taken():
                raise self.exists_already()
            self._folders.publish(dict(zip(parts, _part_names(len(parts)), strict=True)))


class _Local:
    """One rename publishes everything."""

    def __init__(self, output: Output, stagings: str) -> None:
        self._output, self._staging = Path(output.location.path), Path(output.staging.path)
        self._stagings = stagings
        self._new_parents: list[Path] = []

    def is_taken(self) -> bool:
        return os.path.lexists(self._output)

    def prepare(self) -> None:
        self._new_parents = [parent for parent in self._staging.parents if not parent.exists()]
        self._staging.mkdir(parents=True)
        self.tidy()

    def tidy(self) -> None:
        for other in self._staging.parent.iterdir():
            if other != self._staging and re.fullmatch(self._stagings, other.name):
                _remove(other)

    def was_displaced(self) -> bool:
        return not self._staging.exists()

    def publish(self, parts: dict[str, str]) -> None:
        ready = self._staging / "ready"  # Apart from the files of jobs that were run in vain.
        ready.mkdir()
        for old, new in {**parts, SUCCESS: SUCCESS}.items():
            (self._staging / old).rename(ready / new)
        _sync(ready / SUCCESS)
        _sync(ready)
        ready.rename(self._output)
        _sync(self._output.parent)

    def discard(self) -> None:
        _remove(self._staging)
        for parent in self._new_parents:
            parent.rmdir()  # It fails, as it should, at the one that holds OUTPUT.


class _Remote:
    """Object stores cannot rename folders. `_SUCCESS` comes last; until then a marker says whose files these are."""

    def __init__(self, output: Output, stagings: str) -> None:
        self._system, self._output, self._staging = output.location.system, output.location, output.staging
        self._stagings = stagings
        self._marker = f"_UNFINISHED-{output.staging.path[-16:]}"

    def is_taken(self) -> bool:
        names = self._names(self._output.path)
        markers = list(filter(_MARKER.fullmatch, names))
        if markers and all(name in markers or _PART.fullmatch(name) for name in names):
            return False
        return bool(names or self._system.exists(self._output.path))

    def prepare(self) -> None:
        self.tidy()
        self._make_folder(self._staging)
        self._system.pipe_file((self._staging / self._marker).path, b"")

    def tidy(self) -> None:
        parent = self._staging.path.rpartition("/")[0]
        for name in self._names(parent):
            if re.fullmatch(self._stagings, name):
                self._remove_staging(f"{parent}/{name}")
        if SUCCESS in self._names(self._output.path):
            self._remove(_MARKER)

    def publish(self, parts: dict[str, str]) -> None:
        self._make_folder(self._output)
        self._move(self._marker, self._marker)  # This fails if we have been displaced, before any harm is done.
        self._remove(_PART)
        self._remove(re.compile(f"(?!{self._marker}){_MARKER.pattern}"))
        if self._is_object_store():  # All at once, which keeps the time without _SUCCESS short.
            olds = [(self._staging / old).path for old in parts]
            self._system.copy(olds, [(self._output / new).path for new in parts.values()], on_error="raise")
        else:
            for old, new in parts.items():
                self._move(old, new)
        self._move(SUCCESS, SUCCESS)

    def was_displaced(self) -> bool:
        return self._marker not in [*self._names(self._staging.path), *self._names(self._output.path)]

    def discard(self) -> None:
        names = self._names(self._output.path)
        if self._marker in names:
            if SUCCESS not in names:
                self._remove(_PART)
            self._remove(_MARKER)
            if SUCCESS not in names and not self._is_object_store():
                self._system.rmdir(self._output.path)
        if self._system.exists(self._staging.path):
            self._system.rm(self._staging.path, recursive=True)

    def _remove_staging(self, path: str) -> None:
        self._system.rm(path, recursive=True)

    def _move(self, old: str, new: str) -> None:
        self._system.mv((self._staging / old).path, (self._output / new).path)

    def _remove(self, names: re.Pattern[str]) -> None:
        for name in filter(names.fullmatch, self._names(self._output.path)):
            self._system.rm((self._output / name).path)

    def _make_folder(self, folder: Location) -> None:
        if not self._is_object_store():  # There it would make the bucket, even one that is misspelled.
            self._system.makedirs(folder.path, exist_ok=True)

    def _is_object_store(self) -> bool:
        return bool(self._system.async_impl) and hasattr(self._system, "split_path")

    def _names(self, folder: str) -> list[str]:
        self._system.invalidate_cache()
        try:
            return [path.rstrip("/").rpartition("/")[2] for path in self._system.ls(folder, detail=False)]
        except FileNotFoundError:
            return []


class _Renaming(_Remote):
    """HDFS, SFTP and their like, where one rename publishes everything."""

    def publish(self, parts: dict[str, str]) -> None:
        ready = self._staging / "ready"
        self._make_folder(ready)
        for old, new in {**parts, SUCCESS: SUCCESS}.items():
            self._system.mv((self._staging / old).path, (ready / new).path)
        self._system.mv(ready.path, self._output.path)

    def _remove_staging(self, path: str) -> None:
        renamed = path[:-16] + _token()
        self._system.mv(path, renamed)
        super()._remove_staging(renamed)


def _renames_folders(system: Any) -> bool:
    return not _RENAMING.isdisjoint([system.protocol] if isinstance(system.protocol, str) else system.protocol)


def _token() -> str:
    return os.urandom(8).hex()


def _remove(staging: Path) -> None:
    """It is renamed first, so that nobody adds to it, or publishes it half removed."""
    with suppress(OSError):
        shutil.rmtree(staging.rename(staging.with_name(staging.name[:-16] + _token())))


def _part_names(count: int) -> list[str]:
    return [f"part-{index:0{max(5, len(str(count - 1)))}}.avro" for index in range(count)]


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some network file systems cannot do it for a folder.
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
