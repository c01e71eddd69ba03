"""Lines and columns, for messages."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple
from xml.parsers import expat

from airconditioner.xml_avro.finding import Finder

BLANKS = " \t\r\n\ufeff"  # Files that were joined have their byte order marks between the records.
_CONTINUATIONS = bytes(range(0x80, 0xC0))


class Extent(NamedTuple):
    """The size of a stretch of text: its line breaks, and the characters after the last one."""

    lines: int = 0
    columns: int = 0

    @classmethod
    def of(cls, data: bytes, is_utf8: bool = True) -> Extent:
        last_line = data[data.rfind(b"\n") + 1 :]
        if is_utf8 and not last_line.isascii():
            last_line = last_line.translate(None, _CONTINUATIONS)
        return cls(data.count(b"\n"), len(last_line))

    def then(self, more: Extent) -> Extent:
        return Extent(self.lines + more.lines, more.columns if more.lines else self.columns + more.columns)

    def after(self, start: Extent) -> Extent:
        """What is left without the beginning."""
        lines = self.lines - start.lines
        return Extent(lines, self.columns if lines else self.columns - start.columns)


class _Found(Exception):
    pass


def find_element(document: Iterable[bytes], finder: Finder, record: int, element: int) -> Extent | None:
    """The text before the n-th element of the n-th outermost record, both from 0.

    libxml2 has no columns for elements, and only guesses their lines past 65,535. So expat reads the text again.
    """
    parser = expat.ParserCreate()
    depth, records, elements = 0, -1, 0
    found = None

    def start(name: str, _: object) -> None:
        nonlocal depth, records, elements, found
        if depth:
            depth, elements = depth + 1, elements + 1
        elif finder.is_named(name):
            depth, records, elements = 1, records + 1, 0
        if records == record and elements == element:
            found = Extent(parser.CurrentLineNumber - 1, parser.CurrentColumnNumber)
            raise _Found

    def end(_: str) -> None:
        nonlocal depth
        if depth:
            depth -= 1

    parser.StartElementHandler, parser.EndElementHandler = start, end
    _read_until_found(parser, document)
    return found


def find_stray_text(document: Iterable[bytes]) -> Extent | None:
    """The text before the first text that stands directly in the root."""
    parser = expat.ParserCreate()
    depth, found = 0, None

    def move(levels: int) -> None:
        nonlocal depth
        depth += levels

    def text(data: str) -> None:
        nonlocal found
        if depth == 1 and (bare := data.lstrip(BLANKS)):  # expat gives each line by itself.
            found = Extent(parser.CurrentLineNumber - 1, parser.CurrentColumnNumber + len(data) - len(bare))
            raise _Found

    parser.StartElementHandler, parser.EndElementHandler = lambda *_: move(1), lambda _: move(-1)
    parser.CharacterDataHandler = text
    _read_until_found(parser, document)
    return found


def _read_until_found(parser: expat.XMLParserType, document: Iterable[bytes]) -> None:
    with suppress(_Found, expat.ExpatError, ValueError, LookupError):  # It knows fewer encodings.
        for data in document:
            parser.Parse(data)
        parser.Parse(b"", True)
