"""An Oozie file as a source of places, and text that remembers where it was written."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from airconditioner.diagnostics import GameException, Misread, Place, Source
from airconditioner.oozie.passwords import masked
from airconditioner.oozie.values import ExpressionError

_LINE_BREAK = re.compile("\r\n|[\n\r]")


class OozieSource(Source):
    """`passwords` collects the values that only their use gives away."""

    def __init__(self, name: str, text: str = "", short_name: str = "") -> None:
        super().__init__(name, GameException, text, short_name)
        self.passwords: set[str] = set()

    @cached_property
    def lines(self) -> list[str]:
        return _LINE_BREAK.split(self.text)

    def masked_line(self, index: int) -> str:
        return self._masked_lines[index]

    @cached_property
    def _masked_lines(self) -> list[str]:
        return _LINE_BREAK.split(masked(self.text, self.passwords))

    def at(self, offset: int, width: int = 1) -> Place:
        line = bisect_right(self._line_starts, offset)
        return Place(self, line, offset - self._line_starts[line - 1] + 1, width)

    def find(self, fragment: str, after: Place, within: int) -> Place:
        """Where a piece of a value stands; `after` itself if the file spells it differently."""
        if not after.line:
            return after
        start = self._line_starts[after.line - 1] + after.column - 1
        offset = self.text.find(fragment, start, start + within)
        return after if offset < 0 else self.at(offset, len(fragment))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in _LINE_BREAK.finditer(self.text))]


class Text(str):
    place: Place

    def __new__(cls, value: str, place: Place) -> Text:
        text = super().__new__(cls, value)
        text.place = place
        return text

    def place_of(self, fragment: str) -> Place:
        source = self.place.source
        # Escapes such as &amp; make the file's spelling longer than the value.
        return source.find(fragment, self.place, 6 * len(self) + 12) if isinstance(source, OozieSource) else self.place


@contextmanager
def blaming(place: Place) -> Iterator[None]:
    try:
        yield
    except ExpressionError as error:
        raise Misread(place, str(error), error.hint) from None
