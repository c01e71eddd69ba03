"""Files here and behind URLs. Local ones go without fsspec, whose import takes longer than a small conversion."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import IO, Any, NamedTuple

from airconditioner.diagnostics import install_extra
from airconditioner.xml_avro.errors import accessing, refusal

_BLOCK_BYTES = 8 * 2**20  # s3fs would buffer 50 MiB for each open file.
_FILE_URL = re.compile(r"file:(//(localhost)?)?(?=/)")


class Location(NamedTuple):
    """`system` is one of fsspec's file systems, or None for the local one."""

    path: str
    system: Any = None

    def __str__(self) -> str:
        return self.path if self.system is None else str(self.system.unstrip_protocol(self.path))

    def __truediv__(self, name: str) -> Location:
        return Location(f"{self.path.rstrip('/')}/{name}", self.system)

    @property
    def is_http(self) -> bool:
        return self.path.startswith(("http://", "https://"))

    @property
    def is_in_this_process(self) -> bool:
        return self.system is not None and "memory" in self.system.protocol

    def exists(self) -> bool:
        return bool((self.system or os.path).exists(self.path))

    def open(self, mode: str = "rb") -> IO[bytes]:
        if self.system is None:
            return open(self.path, mode)  # noqa: PTH123 (A Path costs as much as opening a small file.)
        # Not every web server serves ranges, so theirs are read as streams.
        file: IO[bytes] = self.system.open(self.path, mode, block_size=0 if self.is_http else _BLOCK_BYTES)
        return file


class Storage(NamedTuple):
    """Relative paths start at `folder`. `options` go to fsspec."""

    folder: Path
    options: Mapping[str, Any]

    def locate(self, address: str) -> Location:
        if local := _FILE_URL.match(address):
            address = address[local.end() :]
        elif address.startswith(("s3://", "s3a://")) and not find_spec("s3fs"):
            raise refusal(address, "S3 paths need s3fs", install_extra("s3", "s3fs"))
        elif "://" in address:
            with accessing(address, "use this URL"):
                import fsspec  # type: ignore[import-untyped]

                system, path = fsspec.url_to_fs(address, **self.options)
                system.invalidate_cache()
            return Location(path, system)
        return Location(str(self.folder / os.path.expanduser(address)))  # noqa: PTH111 (Path's raises for ~name.)
