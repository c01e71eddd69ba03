"""Reads a file's top-level entries only when they are asked for. A worker needs one game of thousands."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any

import yaml

from airconditioner.diagnostics import Misread, Place, Problems, Source
from airconditioner.source.nodes import Entry, Fault, Map, Node, Scalar, as_mapping
from airconditioner.source.scalars import plain_value
from airconditioner.source.yaml_text import Composer

_SPACE = r"[ \t\r\n]"  # To YAML, a no-break space is a letter.
_KEY = rf"[\w.][\w./{{}}-]*:{_SPACE}"
_BEFORE_KEY = re.compile(rf"\n(?={_KEY})")
_PREAMBLE = re.compile(r"(?:(?: *#.*| *\r?|--- *\r?)\n)*")
# A line that starts with anything else may be a key of another form, or end the document.
_OTHER_LINE = re.compile(rf"\n(?![ #\r\n\]}}]|-{_SPACE}|{_KEY}|\Z)")
# Anchors and aliases depend on their order, and `!remove`, which may hold %-escapes, decides whether there is an entry.
_READ_AT_ONCE = re.compile(r"[&*!](?:(?<![^\s\[{,:?].)(?<!!)[\w-]|remove|(?<=!)\S{0,20}%)")
_MOST_BRACKETS = 1000  # The parser slows with the square of their depth, and only composing stops it early.


def outline_of(source: Source, faults: Problems) -> Map | None:
    """Gives what `parse_yaml` would, or None if the file is not a plain list of entries that are each valid YAML.

    A bad value still becomes a Fault, but `faults` lists only those of the entries that are read at once.
    """
    text = source.text
    preamble = _PREAMBLE.match(text)
    start = preamble.end() if preamble else 0
    has_odd_breaks = text.count("\r") != text.count("\r\n") or any(odd in text for odd in "\x85\u2028\u2029")
    if has_odd_breaks or not re.compile(_KEY).match(text, start) or _OTHER_LINE.search(text, start):
        return None
    *earlier, last = _BEFORE_KEY.split(text[start:])
    pieces = [*(piece + "\n" for piece in earlier), last]
    if any(len(piece) > _MOST_BRACKETS and piece.count("[") + piece.count("{") > _MOST_BRACKETS for piece in pieces):
        return None
    found = Problems()
    try:
        # This runs in C alone. With each piece as a document, it also proves that no quote or bracket spans two.
        yaml.CBaseLoader(text[:start] + "---\n".join(pieces)).raw_parse()
        entries = _entries(pieces, Place(source, text.count("\n", 0, start) + 1, 1), Composer(source, found))
    except (yaml.YAMLError, Misread):
        return None
    if len(entries) < len(pieces):  # A key stands twice.
        return None
    faults += found
    return entries


def _entries(pieces: list[str], place: Place, composer: Composer) -> Map:
    entries, source, line = Map(place), place.source, place.line
    some_at_once = _READ_AT_ONCE.search(source.text)
    for piece in pieces:
        name = piece[: piece.index(":")]
        if some_at_once and _READ_AT_ONCE.search(piece):
            entries[name] = _read(composer, piece, line)
        else:
            key = Scalar(plain_value(name), name, Place(source, line, 1, len(name)))
            entry = entries[name] = _UnreadEntry(key, key)
            entry.piece, entry.composer = piece, composer
        line += piece.count("\n")
    return entries


class _UnreadEntry(Entry):
    piece: str
    composer: Composer

    @cached_property
    def value(self) -> Node:
        try:
            return _read(self.composer, self.piece, self.place.line).value
        except Misread as misread:
            return Fault(misread.problem)

    @property
    def is_removal(self) -> bool:
        return False

    def _replace(self, **changes: Any) -> Entry:  # type: ignore[override]
        return Entry(self.key, self.value)._replace(**changes)


def _read(composer: Composer, piece: str, line: int) -> Entry:
    return next(iter(as_mapping(composer.document(piece, line), "an entry").values()))
