"""Avro's binary encoding of numbers and texts, and its container file."""

from __future__ import annotations

import os
import zlib
from collections.abc import Callable, Sequence

import cramjam

_BLOCK_BYTES = 128 * 1024
# Variable-length numbers, two bytes at a time: those that end a number, and those that have more behind them.
_LAST = [bytes((low,)) for low in range(128)] + [
    bytes((low, high)) for high in range(1, 128) for low in range(128, 256)
]
_MORE = [bytes((low, high)) for high in range(128, 256) for low in range(128, 256)]


def long(number: int) -> bytes:
    rest = number + number if number >= 0 else ~(number + number)
    if rest <= 0x3FFF:
        return _LAST[rest]
    encoded, rest = _MORE[rest & 0x3FFF], rest >> 14
    while rest > 0x3FFF:
        encoded += _MORE[rest & 0x3FFF]
        rest >>= 14
    return encoded + _LAST[rest]


def sized(data: bytes) -> bytes:
    return long(len(data)) + data


def collection(items: Sequence[bytes]) -> bytes:
    """An array, or a map whose items each begin with their key."""
    return long(len(items)) + b"".join(items) + b"\0" if items else b"\0"


class Container:
    """Takes encoded records, and writes them in Snappy-compressed blocks."""

    def __init__(self, schema: str, write: Callable[[bytes], object]) -> None:
        self._write = write
        self._sync = os.urandom(16)
        self._waiting: list[bytes] = []
        self._size = 0
        settings = [sized(b"avro.schema") + sized(schema.encode()), sized(b"avro.codec") + sized(b"snappy")]
        write(b"Obj\x01" + collection(settings) + self._sync)

    def add(self, records: list[bytes]) -> None:
        self._waiting += records
        self._size += sum(map(len, records)) + len(records)  # A record without fields has no bytes.
        if self._size >= _BLOCK_BYTES:
            self.flush()

    def flush(self) -> None:
        if self._waiting:
            data = b"".join(self._waiting)
            block = bytes(cramjam.snappy.compress_raw(data)) + zlib.crc32(data).to_bytes(4, "big")
            self._write(b"".join([long(len(self._waiting)), long(len(block)), block, self._sync]))
            self._waiting, self._size = [], 0
