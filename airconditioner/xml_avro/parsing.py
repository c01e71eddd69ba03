"""Reads the records of an XML document of any size, in bounded memory, and nothing outside the document."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import Any

from lxml import etree
from lxml.etree import _Element

from airconditioner.xml_avro.finding import Finder
from airconditioner.xml_avro.line_ends import CDATA_KEEPS_RETURNS, LineEnds
from airconditioner.xml_avro.positions import BLANKS, Extent

RECORD_BYTES = 10_000_000
RECORD_NODES = 150_000
PAST_A_LIMIT = "limit"
WRAPPER = "airconditioner.records"  # The root that a row of records is given.
_MOST_LOGGED = 100  # After so many errors, libxml2 reports only fatal ones.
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


class StrayText(Exception):
    """Text between the records of a file that has no root, behind `element`."""

    def __init__(self, element: _Element) -> None:
        self.element = element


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
    log = parser.error_log
    return None if log and (_first_error(log) or has_odd_namespace(log)) else root


def feed(parser: Any, data: bytes | None, root: _Element | None = None) -> Any:
    """`None` ends the document, and gives its root. lxml withholds that after an odd namespace, so pass it if known."""
    try:
        root = parser.close() if data is None else parser.feed(data)
    except etree.XMLSyntaxError as error:
        if root is None or error.code != etree.ErrorTypes.WAR_NS_URI:
            raise _first_error(parser.feed_error_log) or Malformed("", error.msg, *error.position) from None
    if malformed := _first_error(parser.feed_error_log):
        raise malformed
    return root


def _first_error(log: Iterable[Any]) -> Malformed | None:
    """lxml raises only if the last entry is an error. After a later warning, an unknown entity would just vanish."""
    odd_namespaces = 0
    for entry in log:
        if entry.type == etree.ErrorTypes.WAR_NS_URI:  # Such as one with an umlaut. It is only a name.
            odd_namespaces += 1
            if odd_namespaces < _MOST_LOGGED:
                continue
            return Malformed(
                entry.type_name, f"{entry.message.strip()}, for the {_MOST_LOGGED}th time", entry.line, entry.column
            )
        if entry.level >= etree.ErrorLevels.ERROR or entry.type == etree.ErrorTypes.WAR_UNDECLARED_ENTITY:
            return Malformed(entry.type_name, entry.message.strip(), entry.line, entry.column)
    return None


def has_odd_namespace(log: Iterable[Any]) -> bool:
    return any(entry.type == etree.ErrorTypes.WAR_NS_URI for entry in log)


def take_children(parent: _Element, children: list[_Element], finder: Finder, take: Take) -> None:
    """Without a root of the file's own, text between the records is what is left of a damaged one."""
    if parent.tag == WRAPPER:
        if (parent.text or "").strip(BLANKS):
            raise StrayText(parent)
        for child in children:
            if (tail := child.tail) and tail.strip(BLANKS):
                take(finder.outermost(children[: children.index(child) + 1]))
                raise StrayText(child)
    take(finder.outermost(children))


class Stream:
    """After each feed, everything but the last child at each level is complete. It is taken, and then dropped."""

    def __init__(self, root_tag: str, finder: Finder, take: Take, huge: bool) -> None:
        self._parser = new_parser(huge, events=("start",), tag=root_tag)
        self._line_ends = LineEnds() if CDATA_KEEPS_RETURNS else None
        self._finder = finder
        self._take = take
        self._huge = huge
        self._root: _Element | None = None
        self._last: _Element | None = None
        self._bytes_since = self._feeds_since = 0

    def feed(self, data: bytes) -> None:
        data = self._mended(data)
        for start in range(0, len(data), _FEED_BYTES):
            some = data[start : start + _FEED_BYTES]
            feed(self._parser, some)
            self._note_root()
            last = None if self._root is None else self._harvest(self._root)
            if not self._huge:
                self._limit(last, len(some))

    def close(self, ending: bytes) -> _Element:
        """The root, with the records that are still to be taken."""
        self._last = None
        feed(self._parser, self._mended(ending, final=True))
        if has_odd_namespace(self._parser.feed_error_log):
            self._prove_all_was_read()
        self._note_root()
        root: _Element = feed(self._parser, None, self._root)
        return root

    def _prove_all_was_read(self) -> None:
        """After an odd namespace, libxml2 stops silently at what follows the root. If it still reads, it warns here."""
        before = list(self._parser.feed_error_log)
        feed(self._parser, b"<?xml-end?>")
        if [entry.type for entry in self._parser.feed_error_log][len(before) :] != [
            etree.ErrorTypes.ERR_RESERVED_XML_NAME
        ]:
            odd = next(entry for entry in before if entry.type == etree.ErrorTypes.WAR_NS_URI)
            message = f"{odd.message.strip()}, and the file is in UTF-16 or does not end with its root"
            raise Malformed(odd.type_name, message, odd.line, odd.column)

    def _mended(self, data: bytes, *, final: bool = False) -> bytes:
        try:
            return self._line_ends(data, final) if self._line_ends else data
        except UnicodeDecodeError as error:
            raise Malformed("", error.reason, 1) from None

    def _note_root(self) -> None:
        for _, element in self._parser.read_events():
            if self._root is None:
                self._root = element.getroottree().getroot()

    def _harvest(self, node: _Element) -> _Element:
        """Returns the last record, which may still be open, or the last element if that is in no record."""
        while len(node) and not self._finder.is_record(node):
            take_children(node, node[:-1], self._finder, self._take)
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
