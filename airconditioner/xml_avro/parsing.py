"""Reads the records of an XML document of any size, in bounded memory, and nothing outside the document."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any

from lxml import etree
from lxml.etree import _Element

from airconditioner.xml_avro.finding import Finder
from airconditioner.xml_avro.positions import Extent

RECORD_BYTES = 10_000_000
RECORD_NODES = 150_000
PAST_A_LIMIT = "limit"
_FEED_BYTES = 64 * 1024  # The tree of so much XML stays in the processor's cache.
_FEEDS_BETWEEN_COUNTS = 4
_count_nodes = etree.XPath("count(descendant::*) + count(descendant::*/@*)")

Take = Callable[[list[_Element]], None]


class Malformed(Exception):
    """`at` is the text before the fault."""

    def __init__(self, kind: str, message: str, line: int, column: int = 1) -> None:
        self.kind = kind
        self.message = message
        self.at = Extent(max(line, 1) - 1, max(column, 1) - 1)

    def move(self, head: Extent, before: Extent) -> None:
        """For a parser that read `head` in place of `before`."""
        self.at = before.then(self.at.after(head))
        self.message = re.sub(r" line \d+", "", self.message)


class TooLarge(Exception):
    """The record after those already taken is past a limit."""

    def __init__(self, element: _Element, limit: str) -> None:
        self.element = element
        self.limit = limit


class _NothingOutside(etree.Resolver):
    def resolve(self, system_url: Any, public_id: Any, context: Any) -> Any:
        return self.resolve_string("", context)  # After `resolve_empty`, libxml2 would look for the file itself.


def new_parser(huge: bool, **events: Any) -> Any:
    """With `events` or `tag`, one to be fed."""
    parser = (etree.XMLPullParser if events else etree.XMLParser)(
        resolve_entities="internal",
        attribute_defaults=True,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
        huge_tree=huge,
        **events,
    )
    parser.resolvers.add(_NothingOutside())
    return parser


def parse_whole(data: bytes, parser: Any) -> _Element | None:
    """The quickest way for a small document. If it gives nothing, a `Stream` will tell why."""
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        return None
    return None if _first_error(parser.error_log) else root


def feed(parser: Any, data: bytes | None) -> Any:
    """`None` ends the document, and gives its root."""
    try:
        root = parser.close() if data is None else parser.feed(data)
    except etree.XMLSyntaxError as error:
        raise _first_error(parser.feed_error_log) or Malformed("", error.msg, *error.position) from None
    if malformed := _first_error(parser.feed_error_log):
        raise malformed
    return root


def _first_error(log: Iterable[Any]) -> Malformed | None:
    """lxml raises only if the last entry is an error. After a later warning, an unknown entity would just vanish."""
    for entry in log:
        if entry.level >= etree.ErrorLevels.ERROR or entry.type == etree.ErrorTypes.WAR_UNDECLARED_ENTITY:
            return Malformed(entry.type_name, entry.message.strip(), entry.line, entry.column)
    return None


class Stream:
    """After each feed, everything but the last child at each level is complete. It is taken, and then dropped."""

    def __init__(self, root_tag: str, finder: Finder, take: Take, huge: bool) -> None:
        self._parser = new_parser(huge, events=("start",), tag=root_tag)
        self._finder = finder
        self._take = take
        self._huge = huge
        self._root: _Element | None = None
        self._last: _Element | None = None
        self._bytes_since = self._feeds_since = 0

    def feed(self, data: bytes) -> None:
        for start in range(0, len(data), _FEED_BYTES):
            some = data[start : start + _FEED_BYTES]
            feed(self._parser, some)
            for _, element in self._parser.read_events():
                if self._root is None:
                    self._root = element.getroottree().getroot()
            last = None if self._root is None else self._harvest(self._root)
            if not self._huge:
                self._limit(last, len(some))

    def close(self, ending: bytes) -> _Element:
        """The root, with the records that are still to be taken."""
        self._last = None
        feed(self._parser, ending)
        root: _Element = feed(self._parser, None)
        return root

    def _harvest(self, node: _Element) -> _Element:
        """Returns the last record, which may still be open, or the last element if that is in no record."""
        while len(node) and not self._finder.is_record(node):
            self._take(self._finder.outermost(node[:-1]))
            del node[:-1]
            node = node[-1]
        return node

    def _limit(self, last: _Element | None, fed: int) -> None:
        if last is not self._last:
            self._last, self._bytes_since, self._feeds_since = last, 0, 0
            return
        self._bytes_since += fed
        self._feeds_since += 1
        is_too_long = self._bytes_since > RECORD_BYTES + _FEED_BYTES
        if last is not None and last.tail is None and self._finder.is_record(last):
            if is_too_long:
                raise TooLarge(last, f"{RECORD_BYTES:,} bytes")
            if self._feeds_since % _FEEDS_BETWEEN_COUNTS == 0 and _count_nodes(last) > RECORD_NODES:
                raise TooLarge(last, f"{RECORD_NODES:,} elements and attributes")
        elif is_too_long:  # libxml2 would keep an unfinished tag or comment of any size.
            message = f"more than {RECORD_BYTES:,} bytes follow without a new element"
            raise Malformed(PAST_A_LIMIT, message, 1 if last is None else last.sourceline or 1)
