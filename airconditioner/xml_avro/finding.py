"""Tells the elements that are records from the rest."""

from __future__ import annotations

from collections.abc import Iterable

from lxml.etree import _Element

from airconditioner.xml_avro.names import MOST_NAMES, local_name, written_name


class Finder:
    """A name without a prefix matches in any namespace. One with a prefix matches as written."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.prefix, _, self.local = name.rpartition(":")
        self.seen: dict[str, None] = {}  # For the message when nothing matches.
        self._has_the_name: dict[object, bool] = {}

    def is_record(self, element: _Element) -> bool:
        named = self._has_the_name.get(element.tag)
        if named is None:
            named = local_name(element) == self.local
            if len(self._has_the_name) < MOST_NAMES:
                self._has_the_name[element.tag] = named
                self.seen[written_name(element)] = None
        return named and (not self.prefix or element.prefix == self.prefix)

    def is_named(self, written: str) -> bool:
        return self.name == (written if self.prefix else written.rpartition(":")[2])

    def outermost(self, elements: Iterable[_Element]) -> list[_Element]:
        """The records among these elements and below them, without those inside other records."""
        found = []
        known = {} if self.prefix else self._has_the_name
        for element in elements:
            if known.get(element.tag) or self.is_record(element):
                found.append(element)
            elif len(element):
                found += self.outermost(element)
        return found
