"""What the schema has no field for: it is counted, or it is an error."""

from __future__ import annotations

from collections import Counter

from lxml.etree import _Element

from airconditioner.xml_avro.errors import Unfit
from airconditioner.xml_avro.finding import Finder
from airconditioner.xml_avro.names import MOST_NAMES, attribute_spellings, is_data, local_name

_FURTHER_NAMES = "further names"


class Tally(Counter[str]):
    def note(self, name: str, times: int = 1) -> None:
        self[name if name in self or len(self) < MOST_NAMES else _FURTHER_NAMES] += times


class Skipper:
    def __init__(self, finder: Finder, elements: bool, attributes: bool) -> None:
        self.tally = Tally()
        self.inner_records: list[_Element] = []  # Met inside a record that has no field for them.
        self._finder = finder
        self._skips = {"elements": elements, "attributes": attributes}

    def element(self, element: _Element) -> None:
        if self._finder.is_record(element):
            self.inner_records.append(element)
            return
        self._skip("elements", f"element {local_name(element)}", element)
        if len(element):
            self.inner_records += self._finder.outermost(element)

    def attribute(self, element: _Element, key: str) -> None:
        if is_data(key):
            self._skip("attributes", f"attribute {attribute_spellings(element, key)[0]}", element)

    def attributes(self, element: _Element) -> None:
        for key in element.keys():  # noqa: SIM118 (An element is no mapping.)
            self.attribute(element, key)

    def text(self, element: _Element) -> None:
        self._skip("elements", f"text of {local_name(element)}", element)

    def _skip(self, kind: str, name: str, element: _Element) -> None:
        if not self._skips[kind]:
            source = "text" if name.startswith("text ") else name
            hint = f'add a field with "source": "{source}", or allow skipping missing {kind}'
            raise Unfit(f"the schema has no field for the {name}", hint, element)
        self.tally.note(name)
