"""Which fields of a record an element or an attribute fills."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable

from airconditioner.xml_avro.model import Array, Record, Scalar


class Routes:
    """Positions of fields by XML name. A stated source goes before a field's own name."""

    def __init__(self, record: Record) -> None:
        fields = list(enumerate(record.fields))
        self.texts = [index for index, field in fields if field.source == "text"]
        self.others = next((index for index, field in fields if field.source == "others"), None)
        by_name = {field.name: [index] for index, field in fields if field.source == "name"}
        simple = {name: at for name, at in by_name.items() if isinstance(record.fields[at[0]].slot.type, Scalar)}
        self.elements = by_name | _stated(record, "element")
        self.attributes = simple | _stated(record, "attribute")
        # XML Schema's repeated choice: an array without a source, each of whose records holds one element.
        self.choices: dict[str, int] = {}
        for index, field in fields:
            array = field.slot.type
            if field.source == "name" and isinstance(array, Array) and isinstance(array.items.type, Record):
                self.choices = dict.fromkeys(_stated(array.items.type, "element"), index) | self.choices
        self.depends_on_prefix = _with_prefix([*self.elements, *self.choices])
        self.prefixed_attributes = _with_prefix(self.attributes)


def _stated(record: Record, source: str) -> dict[str, list[int]]:
    found = defaultdict(list)
    for index, field in enumerate(record.fields):
        if field.source == source:
            found[field.xml_name].append(index)
    return found


def _with_prefix(names: Iterable[str]) -> set[str]:
    return {name.partition(":")[2] for name in names if ":" in name}
