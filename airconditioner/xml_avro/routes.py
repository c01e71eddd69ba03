"""Which fields of a record an element or an attribute fills."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from lxml.etree import _Element

from airconditioner.xml_avro.model import Array, Record, Scalar
from airconditioner.xml_avro.names import attribute_spellings, local_name, written_name


class Routes:
    """Positions of fields by XML name."""

    def __init__(self, record: Record) -> None:
        fields = list(enumerate(record.fields))
        self.texts = [index for index, field in fields if field.source == "text"]
        self.others = next((index for index, field in fields if field.source == "others"), None)
        by_name = {field.name: [index] for index, field in fields if field.source == "name"}
        simple = {name: at for name, at in by_name.items() if isinstance(record.fields[at[0]].slot.type, Scalar)}
        self.elements = _merged(by_name, _stated(record, "element"))
        self.attributes = _merged(simple, _stated(record, "attribute"))
        # XML Schema's repeated choice: an array without a source, each of whose records holds one element.
        self.choices: dict[str, int] = {}
        for index, field in fields:
            array = field.slot.type
            if field.source == "name" and isinstance(array, Array) and isinstance(array.items.type, Record):
                self.choices = dict.fromkeys(_alternatives(array.items.type), index) | self.choices
        self.depends_on_prefix = _with_prefix([*self.elements, *self.choices])
        self.prefixed_attributes = _with_prefix(self.attributes)

    def names(self, child: _Element) -> bool:
        return any(name in self.elements or name in self.choices for name in (local_name(child), written_name(child)))

    def takes_from(self, element: _Element) -> bool:
        """Whether a field would get one of its attributes or children."""
        for key in element.keys():  # noqa: SIM118 (An element is no mapping.)
            if key in self.attributes or not self.attributes.keys().isdisjoint(attribute_spellings(element, key)):
                return True
        return any(child.tag in self.elements or self.others is not None or self.names(child) for child in element)


def _alternatives(record: Record) -> Iterable[str]:
    """No choice has attributes or a text, since it has no element of its own."""
    is_choice = all(
        field.source in ("element", "others") or (field.source == "name" and isinstance(field.slot.type, Array))
        for field in record.fields
    )
    return _stated(record, "element") if is_choice else ()


def _merged(one: dict[str, list[int]], other: dict[str, list[int]]) -> dict[str, list[int]]:
    return {name: sorted(one.get(name, []) + other.get(name, [])) for name in one | other}


def _stated(record: Record, source: str) -> dict[str, list[int]]:
    found = defaultdict(list)
    for index, field in enumerate(record.fields):
        if field.source == source:
            found[field.xml_name].append(index)
    return found


def _with_prefix(names: Iterable[str]) -> set[str]:
    return {name.partition(":")[2] for name in names if ":" in name}
