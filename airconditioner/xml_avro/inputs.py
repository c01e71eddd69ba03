"""INPUTS to a list of files."""

from __future__ import annotations

import glob
import os
import re
import stat
from collections.abc import Iterable
from operator import attrgetter
from typing import Any, NamedTuple

from airconditioner.xml_avro.errors import accessing, refusal
from airconditioner.xml_avro.hadoop_paths import ALTERNATIVES, marks_folder, one_spelt_out, spelt_out
from airconditioner.xml_avro.storage import Location, Storage

_HIDDEN = ("_", ".")  # Hadoop's rule, which leaves out _SUCCESS, _temporary and checksum files.
_BETWEEN_COMMAS = re.compile(r"(?:\{(?:[^{}]|\{[^{}]*\})*+\}|[^,])+")
_WILDCARD = re.compile(r"[*?[]")
_VERSION_KEYS = ("ETag", "etag", "generation", "mtime", "LastModified", "last_modified", "created")


class File(NamedTuple):
    """`size` is None where a web server does not tell. `version` changes when the file does."""

    location: Location
    size: int | None
    version: object


class Listing:
    """Each file once, in the order of the inputs and then of the names."""

    def __init__(self, inputs: Iterable[str], storage: Storage) -> None:
        self.hidden: dict[str, None] = {}
        self._files: dict[object, File] = {}
        self._folders: set[str] = set()
        self._taken = 0
        for address in inputs:
            self._add_input(address, storage)
        self.files = list(self._files.values())

    def _add_input(self, address: str, storage: Storage) -> None:
        """Each alternative of {a,b}.xml must be there. Those behind a wildcard, as in *.{xml,gz}, need not."""
        before = self._taken
        with accessing(address, "list the files"):
            if not self._add(storage.locate(address)):
                braces = ALTERNATIVES.search(address)
                if braces and not _WILDCARD.search(address, 0, braces.start()):
                    for alternative in one_spelt_out(braces):
                        self._add_input(alternative, storage)
                else:
                    for alternative in spelt_out(address):
                        self._add_matches(storage.locate(alternative), storage)
        if self._taken == before:
            raise refusal(address, "there is no such file, or no file in it", "check this part of INPUTS")

    def _add(self, location: Location) -> bool:
        """A file or a folder. Whether it exists."""
        if location.system is None:
            if not os.path.lexists(location.path):
                return False
            self._add_local(location.path, os.path.realpath(location.path))
            return True
        try:
            details = location.system.info(location.path)
        except FileNotFoundError:
            return False
        if details["type"] != "directory":
            self._add_remote(location, details)
            return True
        for path, details in sorted(location.system.find(location.path, detail=True).items()):
            found = Location(path, location.system)
            if any(part.startswith(_HIDDEN) for part in path.removeprefix(location.path).split("/")):
                self.hidden[str(found)] = None
            elif details["type"] == "file":
                self._add_remote(found, details)
        return True

    def _add_matches(self, pattern: Location, storage: Storage) -> None:
        own = f"{storage.folder}/" if pattern.system is None and pattern.path.startswith(f"{storage.folder}/") else ""
        wildcard = _WILDCARD.search(pattern.path, len(own))
        if wildcard is None:
            self._add(pattern)
            return
        fixed = pattern.path.rfind("/", 0, wildcard.start()) + 1
        asks_for_hidden = any(part.startswith(_HIDDEN) for part in pattern.path[fixed:].split("/"))
        if pattern.system is None:
            escaped = glob.escape(pattern.path[:fixed]) + pattern.path[fixed:]
            matches: dict[str, Any] = dict.fromkeys(glob.glob(escaped, recursive=True, include_hidden=True))  # noqa: PTH207
        else:
            matches = pattern.system.glob(pattern.path, detail=True)
        for path, details in sorted(matches.items()):
            match = Location(path, pattern.system)
            if not asks_for_hidden and any(part.startswith(_HIDDEN) for part in path[fixed:].split("/")):
                self.hidden[str(match)] = None
            elif details and details["type"] == "file" and not path.endswith("/"):
                self._add_remote(match, details)
            else:
                self._add(match)

    def _add_local(self, path: str, real_path: str) -> None:
        try:
            status = os.stat(path)  # noqa: PTH116 (A Path costs more than the call.)
        except OSError as error:
            raise refusal(path, f"cannot read the file: {error.strerror}") from None
        if stat.S_ISREG(status.st_mode):
            self._keep(real_path, File(Location(path), status.st_size, status.st_mtime_ns))
        elif not stat.S_ISDIR(status.st_mode):
            raise refusal(path, "this is neither a file nor a folder", "save the XML to a file")
        elif real_path in self._folders:  # Named twice, or a link in a circle.
            self._taken += 1
        else:
            self._folders.add(real_path)
            with accessing(path, "list the files"):
                entries = sorted(os.scandir(path), key=attrgetter("name"))
            for entry in entries:
                if entry.name.startswith(_HIDDEN):
                    self.hidden[entry.path] = None
                elif entry.is_symlink():
                    self._add_local(entry.path, os.path.realpath(entry.path))
                else:
                    self._add_local(entry.path, entry.path if path == real_path else f"{real_path}/{entry.name}")

    def _add_remote(self, location: Location, details: dict[str, Any]) -> None:
        if marks_folder(location.path):
            return
        version = next(filter(None, map(details.get, _VERSION_KEYS)), None)
        self._keep(location, File(location, details.get("size"), version))

    def _keep(self, identity: object, file: File) -> None:
        self._taken += 1
        self._files.setdefault(identity, file)


def split_inputs(inputs: str) -> list[str]:
    return [address.strip() for address in _BETWEEN_COMMAS.findall(inputs) if address.strip()]
