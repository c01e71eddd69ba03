"""What the schema has no field for: it is counted, or it is an error."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable

from lxml.etree import _Element

from airconditioner.xml_avro.errors import Unfit
from airconditioner.xml_avro.finding import Finder
from airconditioner.xml_avro.names import MOST_NAMES, attribute_spellings, is_data, local_name

_FURTHER_NAMES = "further names"
_Skip = tuple[str, str, _Element]


class Tally(Counter[str]):
    def note(self, name: str, times: int = 1) -> None:
        self[name if name in self or len(self) < MOST_NAMES else _FURTHER_NAMES] += times


class Skipper:
    def __init__(self, finder: Finder, elements: bool, attributes: bool) -> None:
        self.tally = Tally()
        self.inner_records: list[_Element] = []  # Met inside a record that has no field for them.
        self._finder = finder
        self._allowed = {"element": elements, "text of": elements, "attribute": attributes, "markup of": True}
        self._noted: list[_Skip] | None = None

    def element(self, element: _Element) -> None:
        self._skip("element", local_name(element), element)

    def attribute(self, element: _Element, key: str) -> None:
        if is_data(key):
            self._skip("attribute", attribute_spellings(element, key)[0], element)

    def attributes(self, element: _Element) -> None:
        for key in element.keys():  # noqa: SIM118 (An element is no mapping.)
            self.attribute(element, key)

    def text(self, element: _Element) -> None:
        self._skip("text of", local_name(element), element)

    def markup(self, element: _Element) -> None:
        """An element inside a simple value. Its text is kept, so this is never an error."""
        self._skip("markup of", local_name(element), element)
        self.attributes(element)

    def in_common(self, readings: Iterable[Callable[[], None]]) -> None:
        """Where several fields read one element, only what all of them leave is skipped."""
        outer, each = self._noted, []
        try:
            for read in readings:
                self._noted = []
                read()
                each.append(self._noted)
        finally:
            self._noted = outer
        common = set(each[0]).intersection(*each[1:])
        for skip in each[0]:
            if skip in common:
                self._skip(*skip)

    def _skip(self, kind: str, name: str, element: _Element) -> None:
        if self._noted is not None:
            self._noted.append((kind, name, element))
        elif kind == "element" and self._finder.is_record(element):
            self.inner_records.append(element)
        elif self._allowed[kind]:
            self.tally.note(f"{kind} {name}")
            if kind == "element" and len(element):
                self.inner_records += self._finder.outermost(element)
        else:
            source = "text" if kind == "text of" else f"{kind} {name}"
            hint = f'add a field with "source": "{source}", or allow skipping'
            raise Unfit(f"the schema has no field for the {kind} {name}", hint, element)
