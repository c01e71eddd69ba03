"""For an optional array: whether an element is one item, or the wrapper of the whole list."""

from __future__ import annotations

from typing import Protocol

from lxml.etree import _Element

from airconditioner.xml_avro.errors import Unfit
from airconditioner.xml_avro.fillers import Cells, Fill
from airconditioner.xml_avro.leaves import has_children_of_one_name, has_namesake, has_own_text, is_nil
from airconditioner.xml_avro.model import Array, Field, Scalar, Slot
from airconditioner.xml_avro.names import written_name
from airconditioner.xml_avro.routes import Routes
from airconditioner.xml_avro.skipping import Skipper
from airconditioner.xml_avro.wholes import Encode, children_of


class ItemRecord(Protocol):
    fields: list[Field]
    routes: Routes
    encode: Encode

    def encode_alone(self, element: _Element) -> bytes: ...


def item_or_list(
    index: int, blank: object, append: Fill, items: Slot, record: ItemRecord | None, skipper: Skipper
) -> Fill:
    """`record` is the encoder of the items, if they are records."""

    def fill(child: _Element, cells: Cells) -> None:
        if cells[index] is not blank:
            append(child, cells)
        elif record and not is_nil(child) and (listed := _listed_in(child, record, skipper)) is not None:
            cells[index] = listed
        elif _is_whole_list(child, items):
            for item in children_of(child, skipper):
                append(item, cells)
        else:
            append(child, cells)

    return fill


def _listed_in(element: _Element, record: ItemRecord, skipper: Skipper) -> list[bytes] | None:
    """The items, if the element is the whole list and no item of it."""
    routes, fields = record.routes, record.fields
    if routes.takes_from(element):
        is_one_value = len(fields) == 1 and not isinstance(fields[0].slot.type, Array)
        if not is_one_value or sum(map(routes.names, element)) < 2 or has_namesake(element):
            return None
        listed = []
        for child in children_of(element, skipper):
            if routes.names(child):
                listed.append(record.encode_alone(child))
            else:
                skipper.element(child)
        return listed
    if has_own_text(element):
        return None
    if not has_namesake(element) and (not len(element) or has_children_of_one_name(element)):
        return [record.encode(child) for child in children_of(element, skipper)]
    if any(map(routes.takes_from, element)):
        hint = "make the field a record, with an array in it whose source names the items"
        raise Unfit(f"<{written_name(element)}> is neither an item nor one list of like elements", hint)
    return None


def _is_whole_list(element: _Element, items: Slot) -> bool:
    """<tags><tag>a</tag></tags> is the list and no item of it, and so is a lone <tags/>."""
    if is_nil(element):
        return items.null is None and not has_namesake(element)
    if not isinstance(items.type, Scalar) or has_own_text(element):
        return False
    return not has_namesake(element) and (not len(element) or has_children_of_one_name(element))
