"""An element that is one whole value: a leaf, or the wrapper of an array's items or a map's entries."""

from __future__ import annotations

from collections.abc import Callable

from lxml.etree import _Element

from airconditioner.xml_avro import binary
from airconditioner.xml_avro.errors import Unfit
from airconditioner.xml_avro.leaves import content, has_own_text, is_nil, joined, own_pieces, refuse_inner_values
from airconditioner.xml_avro.model import Array, Map, Record, Scalar, Slot
from airconditioner.xml_avro.names import local_name
from airconditioner.xml_avro.skipping import Skipper
from airconditioner.xml_avro.values import text_encoder

Encode = Callable[[_Element], bytes]


class Wholes:
    """`record` gives the encoder for a slot that holds a record."""

    def __init__(self, skipper: Skipper, record: Callable[[Slot], Encode]) -> None:
        self._skipper = skipper
        self._record = record

    def of(self, slot: Slot, is_item: bool = False) -> Encode:
        """For an element that is one whole value."""
        if isinstance(slot.type, Record):
            return self._record(slot)
        if isinstance(slot.type, Scalar):
            return self._leaf(slot, slot.type, is_item)
        return self._wrapper(slot, slot.type)

    def entry(self, values: Slot) -> Callable[[_Element, Entries], None]:
        """Adds an element to a map. A string keeps the markup inside it."""
        encode = self.of(values)
        keeps_markup = isinstance(values.type, Scalar) and values.type.kind == "string"

        def add(element: _Element, entries: Entries) -> None:
            if keeps_markup and not (values.null is not None and is_nil(element)):
                self._skipper.attributes(element)
                entries.add(local_name(element), values.prefix + binary.sized(content(element).encode()))
            else:
                entries.add(local_name(element), encode(element))

        return add

    def _leaf(self, slot: Slot, scalar: Scalar, is_item: bool) -> Encode:
        from_text = text_encoder(scalar, slot.prefix, slot.null)

        def encode(element: _Element) -> bytes:
            try:
                if not (len(element) or element.keys()):
                    return from_text(element.text or "")
                self._skipper.attributes(element)
                if is_nil(element):
                    return null_of(slot)
                if not len(element):
                    return from_text(element.text or "")
                refuse_inner_values(element, scalar, is_item)
                if scalar.kind != "string":
                    for child in element:
                        self._skipper.element(child)
                    return from_text(joined(own_pieces(element), scalar))
                for inner in element.iterdescendants():
                    self._skipper.markup(inner)
                return from_text(joined(element.itertext(), scalar))
            except Unfit as unfit:
                raise unfit.at(element) from None

        return encode

    def _wrapper(self, slot: Slot, collection: Array | Map) -> Encode:
        if isinstance(collection, Array):
            item = self.of(collection.items, is_item=True)
        else:
            add = self.entry(collection.values)

        def encode(element: _Element) -> bytes:
            children = children_of(element, self._skipper)
            if is_nil(element) and slot.null is not None:
                return slot.null
            if isinstance(collection, Array):
                return slot.prefix + binary.collection([item(child) for child in children])
            entries = Entries()
            for child in children:
                add(child, entries)
            return slot.prefix + binary.collection(entries)

        return encode


class Entries(list[bytes]):
    """A map's encoded entries. A name that comes again gets the keys `name[2]`, `name[3]`, and so on."""

    def __init__(self) -> None:
        self._times: dict[str, int] = {}

    def add(self, name: str, value: bytes) -> None:
        times = self._times[name] = self._times.get(name, 0) + 1
        self.append(binary.sized((name if times == 1 else f"{name}[{times}]").encode()) + value)


def children_of(wrapper: _Element, skipper: Skipper) -> _Element:
    """All else in it is skipped."""
    skipper.attributes(wrapper)
    if has_own_text(wrapper):
        skipper.text(wrapper)
    return wrapper


def null_of(slot: Slot) -> bytes:
    if slot.null is None:
        raise Unfit("it is xsi:nil, and the field is required", 'make the field optional: ["null", ...]')
    return slot.null
