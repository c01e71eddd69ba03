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
from typing import Protocol

from airconditioner.xml_avro.errors import ConversionException, accessing, refusal
from airconditioner.xml_avro.storage import Location

SUCCESS = "_SUCCESS"
_UNFINISHED = "_UNFINISHED-"
_PART = re.compile(r"part-\d+\.avro")


class _Folders(Protocol):
    def is_taken(self) -> bool: ...
    def prepare(self) -> None: ...
    def publish(self, parts: dict[str, str]) -> None: ...
    def discard(self) -> None: ...


class Output:
    def __init__(self, location: Location) -> None:
        self.location = Location(location.path.rstrip("/") or "/", location.system)
        self.name = str(self.location)
        parent, _, name = self.location.path.rpartition("/")
        if location.system is not None and (not parent or re.search(r"[*?[]", location.path)):
            raise refusal(self.name, "OUTPUT cannot be a whole bucket, or have *, ? or [ in its URL", "name a folder")
        stem = f".{name if len(name.encode()) < 200 else hashlib.sha256(name.encode()).hexdigest()}.staging-"
        self.staging = Location(f"{parent}/{stem}{os.urandom(8).hex()}", location.system)
        self._folders: _Folders = (_Remote if location.system else _Local)(self, re.escape(stem) + "[0-9a-f]{16}")

    def receipt(self) -> bytes | None:
        """What `_SUCCESS` holds if OUTPUT is there, and None if it is free."""
        with accessing(self.name, "look at OUTPUT"):
            if not self._folders.is_taken():
                return None
        with suppress(OSError), (self.location / SUCCESS).open() as file:
            return file.read()
        return b""

    def exists_already(self) -> ConversionException:
        return refusal(self.name, "OUTPUT exists already", "remove it, or name a new folder")

    @contextmanager
    def staged(self) -> Iterator[None]:
        try:
            with accessing(self.name, "write"):
                self._folders.prepare()
            yield
        finally:
            with suppress(Exception):  # The next try removes what is left.
                self._folders.discard()

    def publish(self, parts: Sequence[str], receipt: bytes) -> None:
        with accessing(self.name, "write"):
            with (self.staging / SUCCESS).open("wb") as file:
                file.write(receipt)
            if self._folders.is_taken():
                raise self.exists_already()
            digits = max(5, len(str(len(parts) - 1)))
            self._folders.publish({part: f"part-{index:0{digits}}.avro" for index, part in enumerate(parts)})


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
        for other in self._staging.parent.iterdir():
            if other != self._staging and re.fullmatch(self._stagings, other.name):
                with suppress(OSError):  # Moved first: its owner must not publish a folder that is half removed.
                    shutil.rmtree(other.rename(self._staging / "earlier"))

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
        shutil.rmtree(self._staging, ignore_errors=True)
        for parent in self._new_parents:
            parent.rmdir()  # It fails, as it should, at the one that holds OUTPUT.


class _Remote:
    """Object stores cannot rename folders. `_SUCCESS` comes last; until then a marker says whose files these are."""

    def __init__(self, output: Output, stagings: str) -> None:
        self._system, self._output, self._staging = output.location.system, output.location, output.staging
        self._stagings = stagings
        self._marker = _UNFINISHED + output.staging.path[-16:]

    def is_taken(self) -> bool:
        names = self._names(self._output.path)
        markers = [name for name in names if name.startswith(_UNFINISHED)]
        if markers and all(name in markers or _PART.fullmatch(name) for name in names):
            return False
        return bool(names or self._system.exists(self._output.path))

    def prepare(self) -> None:
        parent = self._staging.path.rpartition("/")[0]
        for name in self._names(parent):
            if re.fullmatch(self._stagings, name):
                self._system.rm(f"{parent}/{name}", recursive=True)
        if not self._is_object_store():  # There it would make the bucket, even one that is misspelled.
            self._system.makedirs(self._staging.path, exist_ok=True)
        self._system.pipe_file((self._staging / self._marker).path, b"")

    def publish(self, parts: dict[str, str]) -> None:
        self._withdraw()
        if not self._is_object_store():
            self._system.makedirs(self._output.path, exist_ok=True)
        for old, new in {self._marker: self._marker, **parts, SUCCESS: SUCCESS}.items():
            self._system.mv((self._staging / old).path, (self._output / new).path)

    def discard(self) -> None:
        names = self._names(self._output.path)
        if self._marker in names and SUCCESS in names:
            self._system.rm((self._output / self._marker).path)
        elif self._marker in names:
            self._withdraw()
        if self._system.exists(self._staging.path):
            self._system.rm(self._staging.path, recursive=True)

    def _withdraw(self) -> None:
        """Removes an unfinished OUTPUT, its marker last."""
        for name in sorted(self._names(self._output.path), key=lambda name: name.startswith(_UNFINISHED)):
            if _PART.fullmatch(name) or name.startswith(_UNFINISHED):
                self._system.rm((self._output / name).path)
        if not self._is_object_store() and self._system.exists(self._output.path):
            self._system.rmdir(self._output.path)

    def _is_object_store(self) -> bool:
        return bool(self._system.async_impl) and hasattr(self._system, "split_path")

    def _names(self, folder: str) -> list[str]:
        self._system.invalidate_cache()
        try:
            return [path.rstrip("/").rpartition("/")[2] for path in self._system.ls(folder, detail=False)]
        except FileNotFoundError:
            return []


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        with suppress(OSError):  # Some network file systems cannot do it for a folder.
            os.fsync(descriptor)
    finally:
        os.close(descriptor)
