"""Mends the line ends that an older libxml2 leaves in CDATA."""

from __future__ import annotations

import codecs
import io

from lxml import etree

CDATA_KEEPS_RETURNS = etree.LIBXML_VERSION < (2, 14)  # When it is fed. That is lxml 5, which Airflow 2 constrains to.
_UTF_16 = {b"\xff\xfe": "utf-16-le", b"<\0": "utf-16-le", b"\xfe\xff": "utf-16-be", b"\0<": "utf-16-be"}


class LineEnds:
    """Turns the line ends of a document's pieces into line feeds, as XML asks of a parser."""

    def __init__(self) -> None:
        self._start = b""
        self._decoder: io.IncrementalNewlineDecoder | None = None
        self._encoding = "latin-1"  # It passes the bytes of every encoding that extends ASCII.

    def __call__(self, data: bytes, final: bool = False) -> bytes:
        if self._decoder is None:
            self._start += data
            if len(self._start) < 2 and not final:
                return b""
            data, self._encoding = self._start, _UTF_16.get(self._start[:2], self._encoding)
            self._decoder = io.IncrementalNewlineDecoder(
                codecs.getincrementaldecoder(self._encoding)("surrogatepass"), True
            )
        return self._decoder.decode(data, final).encode(self._encoding, "surrogatepass")
