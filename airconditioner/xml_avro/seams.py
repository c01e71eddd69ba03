"""Where a large file can be cut, and the proof that a cut was right.

A piece begins at what looks like a start tag, and is parsed behind the file's own head: its prolog and the start tags
that are open at the first record. That is right only if the parser would have been in just that state there. The
piece before it proves so: at its end, it must accept a new element and the head's end tags, and that element must
have the same ancestors and namespaces as one put right behind the head. A cut in a comment, in CDATA, in a record or
under other parents fails this test. The first piece needs no proof, and so the rest follows by induction.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from lxml.etree import _Element

from airconditioner.xml_avro.finding import Finder
from airconditioner.xml_avro.names import written_name
from airconditioner.xml_avro.parsing import WRAPPER, Malformed, feed, has_odd_namespace, new_parser

_PROBE = "airconditioner.seam"
_PEEK_BYTES = 4096
_CANDIDATES = 20
_DECLARATION = re.compile(rb"(?:\xef\xbb\xbf)?(?:<\?xml\s[^>]*>)?")
_ENCODING = re.compile(rb"""encoding\s*=\s*["']([^"']*)""")
# In these, a byte that looks like `<` is one, whatever came before it.
_STATELESS = re.compile(r"utf-?8|(us-)?ascii|iso-?8859-\d+|latin-?\d|(windows-|cp)125\d", re.IGNORECASE)
_UTF16 = {b"\xff\xfe": "utf-16-le", b"<\0": "utf-16-le", b"\xfe\xff": "utf-16-be", b"\0<": "utf-16-be"}
_INDENT = re.compile(rb"(?:\n[ \t]*)?\Z")

Context = list[tuple[str, dict[str | None, str]]]


class Frame(NamedTuple):
    """A file of records that has no root gets one: `opening` goes behind its first `prolog` bytes."""

    root_tag: str
    prolog: int = 0
    opening: bytes = b""
    closing: bytes = b""


class Seam(NamedTuple):
    """Cuts are made before one of `markers`. `ending` is what a piece must accept there."""

    frame: Frame
    head: bytes
    markers: tuple[bytes, ...]
    ending: bytes
    context: Context
    is_utf8: bool

    def pattern(self) -> re.Pattern[bytes]:
        return re.compile(rb"(?:%b)[\s/>]" % b"|".join(map(re.escape, self.markers)))

    def holds(self, root: _Element) -> bool:
        return _context(root) == self.context


def frame_of(start: bytes, finder: Finder, huge: bool, is_whole: bool = False) -> Frame | None:
    """None if the root element does not begin within these first bytes of the file."""
    parser, root = new_parser(huge, events=("start",)), None
    try:
        for offset in range(0, len(start), _PEEK_BYTES):
            try:
                feed(parser, start[offset : offset + _PEEK_BYTES])
            finally:
                for _, element in parser.read_events():
                    root = element.getroottree().getroot()
            if root is not None and not finder.is_record(root):
                break
    except Malformed as malformed:
        if root is None:
            raise
        if malformed.kind == "ERR_DOCUMENT_END" and finder.is_record(root):
            return _wrapping(start)
    may_miss_records = not is_whole or has_odd_namespace(parser.feed_error_log)
    if root is not None and finder.is_record(root) and may_miss_records and not root.getroottree().docinfo.doctype:
        return _wrapping(start)
    return None if root is None else Frame(str(root.tag))


def _wrapping(start: bytes) -> Frame:
    codec = _UTF16.get(start[:2], "utf-8")
    prolog = _declaration(start[:_PEEK_BYTES].decode(codec, "replace").encode()).decode().encode(codec)
    return Frame(WRAPPER, len(prolog), f"<{WRAPPER}>".encode(codec), f"</{WRAPPER}>".encode(codec))


def seam_of(start: bytes, finder: Finder, huge: bool) -> Seam | None:
    """None if these first bytes of the file show no way to cut it."""
    declared = _ENCODING.search(_declaration(start))
    encoding = declared[1].decode("latin-1") if declared else "utf-8"
    try:
        frame = frame_of(start, finder, huge)
        if frame is None or not _STATELESS.fullmatch(encoding):
            return None
        start = start[: frame.prolog] + frame.opening + start[frame.prolog :]
        for tag in _candidates(start, finder, huge):
            indent = _INDENT.search(start, max(0, tag.start() - 200), tag.start())
            assert indent is not None
            head = start[: indent.start()]
            if proof := _try_head(head, finder, huge):
                markers = {indent[0] + tag[1], b"%b<%b" % (indent[0], finder.name.encode())}
                return Seam(frame, head, tuple(markers), *proof, is_utf8=encoding.lower().startswith("utf"))
    except Malformed:
        pass  # The conversion will meet it too, and report it.
    return None


def _candidates(start: bytes, finder: Finder, huge: bool) -> Iterator[re.Match[bytes]]:
    """The first records. If they come later in the file, the root's children stand in for them."""
    yield from _start_tags(start, rb"(?:[\w.-]+:)?" + re.escape(finder.local.encode()))
    open_elements = _open_elements(new_parser(huge, events=("start", "end")), start)
    if open_elements and len(open_elements[0]):
        yield from _start_tags(start, re.escape(written_name(open_elements[0][-1]).encode()))


def _start_tags(start: bytes, name: bytes) -> Iterator[re.Match[bytes]]:
    return islice(re.finditer(rb"(<%b)[\s/>]" % name, start), _CANDIDATES)


def _try_head(head: bytes, finder: Finder, huge: bool) -> tuple[bytes, Context] | None:
    parser, probe = new_parser(huge, events=("start", "end")), f"<{_PROBE}/>".encode()
    try:
        open_elements = _open_elements(parser, head + probe)
        end_tags = "".join(f"</{written_name(element)}>" for element in reversed(open_elements)).encode()
        feed(parser, end_tags)
        root = feed(parser, None, open_elements[0] if open_elements else None)
    except Malformed:
        return None
    context = _context(root)
    return (probe + end_tags, context) if context and not finder.outermost([root]) else None


def _open_elements(parser: Any, data: bytes) -> list[_Element]:
    feed(parser, data)
    stack = []
    for event, element in parser.read_events():
        if event == "start":
            stack.append(element)
        else:
            stack.pop()
    return stack


def _context(node: _Element) -> Context:
    """The ancestors of the probe, which must be the last element of all."""
    context: Context = []
    while len(node):
        context.append((written_name(node), dict(node.nsmap)))
        node = node[-1]
    return context if written_name(node) == _PROBE else []


def _declaration(start: bytes) -> bytes:
    found = _DECLARATION.match(start)
    return found[0] if found else b""


def is_ours(name: str) -> bool:
    return name in (_PROBE, WRAPPER)
