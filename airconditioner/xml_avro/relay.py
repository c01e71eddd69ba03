"""Reads a long document with one parser after another.

libxml2's tables grow with every declaration of a namespace prefix, and with every new name, for as long as a parser
lives. So it is replaced every few megabytes, at a proven cut.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial

from lxml.etree import _Element

from airconditioner.xml_avro.finding import Finder
from airconditioner.xml_avro.parsing import Malformed, Stream, Take, take_children
from airconditioner.xml_avro.positions import Extent
from airconditioner.xml_avro.seams import Frame, Seam

LEG_BYTES = 8 * 2**20
_MOST_FAILURES = 3


class Relay:
    """The text of the current leg is kept. If a cut turns out wrong, a new parser reads it again, and goes on."""

    def __init__(
        self, frame: Frame, find_seam: Callable[[], Seam | None], finder: Finder, take: Take, huge: bool
    ) -> None:
        self._frame = frame
        self._find_seam = find_seam
        self._finder = finder
        self._take = take
        self._new_stream = partial(Stream, frame.root_tag, finder, self._take_unless_repeated, huge)
        self._stream = self._new_stream()
        self._head = b""  # What this leg was parsed behind.
        self._before = Extent()
        self._leg: list[bytes] | None = []
        self._size = self._taken = self._repeated = self._failures = 0

    def feed(self, data: bytes) -> None:
        with self._placing_errors():
            is_due = self._leg is not None and self._size >= LEG_BYTES
            if is_due and self._seam and (cut := self._seam.pattern().search(data)):
                self._feed(data[: cut.start()])
                self._hand_over(self._seam)
                data = data[cut.start() :]
            elif is_due and (self._seam is None or self._size >= 3 * LEG_BYTES):
                self._leg = None
            self._feed(data)

    def finish(self) -> None:
        with self._placing_errors():
            self._take_the_rest(self._stream.close(self._frame.closing))

    def finish_at(self, seam: Seam) -> bool:
        """Whether the text so far ends where another parser can go on."""
        try:
            root = self._stream.close(seam.ending)
        except Malformed:
            return False
        if is_proven := seam.holds(root):
            self._take_the_rest(root)
        return is_proven

    @cached_property
    def _seam(self) -> Seam | None:
        return self._find_seam()

    def _feed(self, data: bytes) -> None:
        if self._leg is not None:
            self._leg.append(data)
            self._size += len(data)
        self._stream.feed(data)

    def _hand_over(self, seam: Seam) -> None:
        leg = self._leg or []
        if self.finish_at(seam):
            for data in leg:
                self._before = self._before.then(Extent.of(data, seam.is_utf8))
            self._head, self._leg, leg = seam.head, [], []
            self._size = self._taken = self._repeated = self._failures = 0
        else:
            self._repeated = self._taken
            self._failures += 1
            self._leg = leg if self._failures < _MOST_FAILURES else None
        self._stream = self._new_stream()
        for data in (self._head, *leg):
            self._stream.feed(data)

    def _take_the_rest(self, root: _Element) -> None:
        if self._finder.is_record(root):
            self._take_unless_repeated([root])
        else:
            take_children(root, root[:], self._finder, self._take_unless_repeated)
        root.clear()  # Its parser would keep it until the next garbage collection.

    def _take_unless_repeated(self, records: list[_Element]) -> None:
        new = records[self._repeated :]
        self._repeated -= len(records) - len(new)
        self._taken += len(new)
        self._take(new)

    @contextmanager
    def _placing_errors(self) -> Iterator[None]:
        try:
            yield
        except Malformed as error:
            if self._head and self._seam:
                error.move(Extent.of(self._head, self._seam.is_utf8), self._before)
            raise
