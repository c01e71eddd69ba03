"""The bytes of a file, or of one piece of it."""

from __future__ import annotations

import bz2
import gzip
import lzma
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from io import BytesIO
from typing import IO, Any, NamedTuple

from airconditioner.xml_avro.errors import accessing
from airconditioner.xml_avro.inputs import File
from airconditioner.xml_avro.positions import Extent
from airconditioner.xml_avro.seams import Seam
from airconditioner.xml_avro.storage import Location

CHUNK_BYTES = 2**20
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {"gz": gzip.open, "bz2": bz2.open, "xz": lzma.open}
_FETCHED_TOGETHER = 32
_SMALL_BYTES = 256 * 1024


class Piece(NamedTuple):
    """From the first marker at or after `start` to the first at or after `stop`. Offsets are those in the plain XML."""

    file: File
    seam: Seam
    start: int
    stop: int | None
    was_widened: bool = False


def compression(location: Location) -> str | None:
    suffix = (location.path.partition("?")[0] if location.is_http else location.path).rpartition(".")[2].lower()
    return suffix if suffix in _DECOMPRESSORS else None


@contextmanager
def decompressed(location: Location, raw: IO[bytes]) -> Iterator[IO[bytes]]:
    suffix = compression(location)
    with _DECOMPRESSORS[suffix](raw) if suffix else raw as file:
        yield file


def chunks(location: Location, start: int = 0, fetched: bytes | None = None) -> Generator[bytes]:
    with (
        accessing(str(location), "read the file"),
        location.open() if fetched is None else BytesIO(fetched) as raw,
        decompressed(location, raw) as file,
    ):
        if start:
            file.seek(start)
        while chunk := file.read(CHUNK_BYTES):
            yield chunk


def with_small_ones_read(files: Sequence[File]) -> Iterator[tuple[File, bytes | None]]:
    """Each file, with its stored bytes if it is small. Those on a server are asked for many at a time."""
    for first in range(0, len(files), _FETCHED_TOGETHER):
        some = files[first : first + _FETCHED_TOGETHER]
        system = some[0].location.system
        paths = [file.location.path for file in some if system and file.location.system is system and _is_small(file)]
        with accessing(str(some[0].location), "read the file"):
            fetched = dict(zip(paths, system.cat_ranges(paths, None, None), strict=True)) if paths else {}
        for file in some:
            data = fetched.get(file.location.path) if file.location.system is system else None
            if file.location.system is None and _is_small(file):
                data = _read_small(file.location.path)
            yield file, data if isinstance(data, bytes) else None  # `chunks` tries again, and reports.


def _is_small(file: File) -> bool:
    return file.size is not None and file.size <= _SMALL_BYTES


def _read_small(path: str) -> bytes | None:
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (A Path costs as much as the reading.)
            return file.readall()
    except OSError:
        return None


class Body:
    """A piece's own bytes. Once they are read, `ends_at_seam` and `extent` are known."""

    def __init__(self, piece: Piece) -> None:
        self._piece = piece
        self.ends_at_seam = True  # So does a piece without a marker, which is empty.
        self.extent = Extent()

    def __iter__(self) -> Iterator[bytes]:
        for data in self._cut():
            self.extent = self.extent.then(Extent.of(data, self._piece.seam.is_utf8))
            yield data

    def _cut(self) -> Iterator[bytes]:
        file, seam, offset, stop, _ = self._piece
        pattern, held = seam.pattern(), b""
        has_begun = offset == 0
        with closing(chunks(file.location, offset)) as source:
            for chunk in source:
                data = held + chunk  # It begins at `offset`.
                begin = 0
                if not has_begun and (first := pattern.search(data)):
                    has_begun, begin = True, first.start()
                if stop is not None and not has_begun and offset >= stop:
                    return
                if stop is not None and (last := pattern.search(data, max(0, stop - offset))):
                    yield data[begin : last.start()]
                    return
                passed = max(begin, len(data) - max(map(len, seam.markers)))  # A marker may lie across two chunks.
                if has_begun:
                    yield data[begin:passed]
                held, offset = data[passed:], offset + passed
        if has_begun:
            self.ends_at_seam = False
            yield held
