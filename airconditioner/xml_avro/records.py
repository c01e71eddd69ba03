"""An element to the Avro encoding of its record, without a Python object in between.

The schema is compiled once, to closures. A record is a list of cells, one for each field, which begin as the fields'
values for "absent". The children fill them in any order, and joining them gives the record.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from lxml.etree import _Element

from airconditioner.xml_avro import binary
from airconditioner.xml_avro.errors import Unfit
from airconditioner.xml_avro.leaves import (
    NIL,
    content,
    has_children_of_one_name,
    has_namesake,
    has_own_text,
    is_nil,
    joined,
    own_pieces,
    refuse_inner_values,
)
from airconditioner.xml_avro.model import Array, Field, Map, Record, Scalar, Schema, Slot
from airconditioner.xml_avro.names import MOST_NAMES, attribute_spellings, local_name, written_name
from airconditioner.xml_avro.routes import Routes
from airconditioner.xml_avro.skipping import Skipper
from airconditioner.xml_avro.values import FromText, text_encoder

Encode = Callable[[_Element], bytes]
Cells = list[Any]
Fill = Callable[[_Element, Cells], None]
# The cell, its blank, the short cut for a plain leaf in a field of one value, and the way for any element.
Route = tuple[int, object, FromText | None, Fill]


class Encoders:
    def __init__(self, skipper: Skipper) -> None:
        self.skipper = skipper
        self._records: dict[Slot, _RecordEncoder] = {}

    def outermost(self, schema: Schema) -> Encode:
        record = self.record(Slot(schema.record))
        return record.encode_alone if schema.is_document else record.encode

    def record(self, slot: Slot) -> _RecordEncoder:
        if slot not in self._records:
            self._records[slot] = _RecordEncoder(slot, self)
        return self._records[slot]

    def of(self, slot: Slot, is_item: bool = False) -> Encode:
        """For an element that is one whole value."""
        if isinstance(slot.type, Record):
            return self.record(slot).encode
        if isinstance(slot.type, Scalar):
            return self._leaf(slot, slot.type, is_item)
        return self._wrapper(slot, slot.type)

    def entry(self, values: Slot) -> Callable[[_Element, _Entries], None]:
        """Adds an element to a map. A string keeps the markup inside it."""
        encode = self.of(values)
        keeps_markup = isinstance(values.type, Scalar) and values.type.kind == "string"

        def add(element: _Element, entries: _Entries) -> None:
            if keeps_markup and not (values.null is not None and is_nil(element)):
                self.skipper.attributes(element)
                entries.add(local_name(element), values.prefix + binary.sized(content(element).encode()))
            else:
                entries.add(local_name(element), encode(element))

        return add

    def children(self, wrapper: _Element) -> _Element:
        self.skipper.attributes(wrapper)
        if has_own_text(wrapper):
            self.skipper.text(wrapper)
        return wrapper

    def _leaf(self, slot: Slot, scalar: Scalar, is_item: bool) -> Encode:
        from_text = text_encoder(scalar, slot.prefix, slot.null)

        def encode(element: _Element) -> bytes:
            try:
                if not (len(element) or element.keys()):
                    return from_text(element.text or "")
                self.skipper.attributes(element)
                if is_nil(element):
                    return _null(slot)
                if not len(element):
                    return from_text(element.text or "")
                refuse_inner_values(element, scalar, is_item)
                if scalar.kind != "string":
                    for child in element:
                        self.skipper.element(child)
                    return from_text(joined(own_pieces(element), scalar))
                for inner in element.iterdescendants():
                    self.skipper.markup(inner)
                return from_text(joined(element.itertext(), scalar))
            except Unfit as unfit:
                raise _placed(unfit, element) from None

        return encode

    def _wrapper(self, slot: Slot, collection: Array | Map) -> Encode:
        if isinstance(collection, Array):
            item = self.of(collection.items, is_item=True)
        else:
            add = self.entry(collection.values)

        def encode(element: _Element) -> bytes:
            children = self.children(element)
            if is_nil(element) and slot.null is not None:
                return slot.null
            if isinstance(collection, Array):
                return slot.prefix + binary.collection([item(child) for child in children])
            entries = _Entries()
            for child in children:
                add(child, entries)
            return slot.prefix + binary.collection(entries)

        return encode


class _Entries(list[bytes]):
    """A map's encoded entries. A name that comes again gets the keys `name[2]`, `name[3]`, and so on."""

    def __init__(self) -> None:
        self._times: dict[str, int] = {}

    def add(self, name: str, value: bytes) -> None:
        times = self._times[name] = self._times.get(name, 0) + 1
        self.append(binary.sized((name if times == 1 else f"{name}[{times}]").encode()) + value)


class _Chosen(list[bytes]):
    """The items of an array that is filled as a repeated choice."""


class _RecordEncoder:
    """Routes are made when a name is first met, which also ends the recursion of a recursive schema."""

    def __init__(self, slot: Slot, encoders: Encoders) -> None:
        assert isinstance(slot.type, Record)
        self._slot = slot
        self._fields = slot.type.fields
        self._encoders = encoders
        self._skipper = encoders.skipper
        self._routes = Routes(slot.type)
        # A cell is untouched while it holds this very object.
        self._blanks: Cells = [None if field.absent is None else bytearray(field.absent) for field in self._fields]
        self._lists = [
            (index, self._blanks[index], field.slot.prefix)
            for index, field in enumerate(self._fields)
            if isinstance(field.slot.type, Array) or field.source == "others"
        ]
        self._by_tag: dict[object, Route] = {}
        self._by_name: dict[str, Route] = {}
        self._by_attribute = {
            name: (positions[0], self._from_text(positions[0]))
            for name, positions in self._routes.attributes.items()
            if len(positions) == 1
        }
        self.encode = self._compile()

    def _compile(self) -> Encode:
        blanks, by_tag, by_attribute, finish = self._blanks, self._by_tag, self._by_attribute, self._finish
        wants_text = bool(self._routes.texts)

        def encode(element: _Element) -> bytes:
            cells = blanks.copy()
            child, index, nil = element, -1, False
            try:
                for key, value in element.items():
                    if key in by_attribute:
                        index, from_value = by_attribute[key]
                        cells[index] = from_value(value)
                    else:
                        index = -1
                        self._other_attribute(element, key, value, cells)
                        nil = nil or (key == NIL and is_nil(element))
                text = element.text
                has_text = text and not text.isspace()
                for child in element[:]:  # Quicker than the iterator.
                    try:
                        index, blank, from_text, fill = by_tag[child.tag]
                    except KeyError:
                        index, blank, from_text, fill = self._route(child)
                    if from_text and cells[index] is blank and not (len(child) or child.keys()):
                        cells[index] = from_text(child.text or "")
                    else:
                        fill(child, cells)
                    text = child.tail
                    if text and not text.isspace():
                        has_text = True
                if nil or wants_text or has_text:
                    child, index = element, -1
                    if nil and self._is_null(cells):
                        return _null(self._slot)
                    self._fill_text(element, cells, nil)
            except Unfit as unfit:
                raise self._in_field(index, unfit, child) from None
            return finish(element, cells)

        return encode

    def encode_alone(self, element: _Element) -> bytes:
        """The record that has this element as its only child."""
        cells = self._blanks.copy()
        index, _, _, fill = self._by_tag.get(element.tag) or self._route(element)
        try:
            if fill == self._skip:
                hint = f'add a field with "source": "element {local_name(element)}"'
                raise Unfit(f"the schema has no field for the element {local_name(element)}", hint)
            fill(element, cells)
        except Unfit as unfit:
            raise self._in_field(index, unfit, element) from None
        return self._finish(element, cells)

    def _finish(self, element: _Element, cells: Cells) -> bytes:
        for index, blank, prefix in self._lists:
            if cells[index] is not blank:
                cells[index] = prefix + binary.collection(cells[index])
        try:
            return self._slot.prefix + b"".join(cells)
        except TypeError:
            raise self._missing(element, cells) from None

    def _route(self, child: _Element) -> Route:
        routes, name = self._routes, local_name(child)
        depends_on_prefix = name in routes.depends_on_prefix
        if depends_on_prefix and (written_name(child) in routes.elements or written_name(child) in routes.choices):
            name = written_name(child)
        elif name not in routes.elements and name not in routes.choices:
            name = ""
        if name not in self._by_name:
            self._by_name[name] = self._new_route(name)
        if not depends_on_prefix and len(self._by_tag) < len(self._fields) + MOST_NAMES:
            self._by_tag[child.tag] = self._by_name[name]
        return self._by_name[name]

    def _new_route(self, name: str) -> Route:
        match self._routes.elements.get(name), self._routes.choices.get(name), self._routes.others:
            case [index], _, _:
                is_simple = isinstance(self._fields[index].slot.type, Scalar)
                return index, self._blanks[index], self._from_text(index) if is_simple else None, self._filler(index)
            case [*positions], _, _:
                return -1, None, None, self._each(positions)
            case _, int(index), _:
                return index, None, None, self._chooser(index)
            case _, _, int(index):
                return index, None, None, self._collector(index)
        return -1, None, None, self._skip

    def _filler(self, index: int) -> Fill:
        field, blank = self._fields[index], self._blanks[index]
        if isinstance(field.slot.type, Array):
            fill_array = self._array_filler(index, field.slot, field.slot.type.items)
            return _unless_chosen(index, field, fill_array) if index in self._routes.choices.values() else fill_array
        encode = self._encoders.of(field.slot)

        def fill(child: _Element, cells: Cells) -> None:
            if cells[index] is not blank:
                raise _second_value(field, child)
            cells[index] = encode(child)

        return fill

    def _array_filler(self, index: int, slot: Slot, items: Slot) -> Fill:
        append = self._appender(index, self._encoders.of(items, is_item=True))
        if slot.null is None:
            return append
        blank = self._blanks[index]
        inner = self._encoders.record(items) if isinstance(items.type, Record) else None

        def fill_optional(child: _Element, cells: Cells) -> None:
            if cells[index] is not blank:
                append(child, cells)
            elif inner and not is_nil(child) and (listed := inner.listed_in(child)) is not None:
                cells[index] = listed
            elif _is_whole_list(child, items):
                for item in self._encoders.children(child):
                    append(item, cells)
            else:
                append(child, cells)

        return fill_optional

    def listed_in(self, element: _Element) -> list[bytes] | None:
        """For an optional array of these records: the items, if the element is the whole list and no item of it."""
        routes = self._routes
        if routes.takes_from(element):
            is_one_value = len(self._fields) == 1 and not isinstance(self._fields[0].slot.type, Array)
            if not is_one_value or sum(map(routes.names, element)) < 2 or has_namesake(element):
                return None
            listed = []
            for child in self._encoders.children(element):
                if routes.names(child):
                    listed.append(self.encode_alone(child))
                else:
                    self._skipper.element(child)
            return listed
        if has_own_text(element):
            return None
        if not has_namesake(element) and (not len(element) or has_children_of_one_name(element)):
            return [self.encode(child) for child in self._encoders.children(element)]
        if any(map(routes.takes_from, element)):
            hint = "make the field a record, with an array in it whose source names the items"
            raise Unfit(f"<{written_name(element)}> is neither an item nor one list of like elements", hint)
        return None

    def _chooser(self, index: int) -> Fill:
        field, blank = self._fields[index], self._blanks[index]
        encode = self._encoders.record(field.slot.type.items).encode_alone  # type: ignore[union-attr]

        def choose(child: _Element, cells: Cells) -> None:
            if cells[index] is blank:
                cells[index] = _Chosen()
            elif type(cells[index]) is not _Chosen:
                raise _filled_both_ways(field)
            cells[index].append(encode(child))

        return choose

    def _appender(self, index: int, encode: Encode) -> Fill:
        blank = self._blanks[index]

        def append(child: _Element, cells: Cells) -> None:
            if cells[index] is blank:
                cells[index] = [encode(child)]
            else:
                cells[index].append(encode(child))

        return append

    def _collector(self, index: int) -> Fill:
        add = self._encoders.entry(self._fields[index].slot.type.values)  # type: ignore[union-attr]

        def collect(child: _Element, cells: Cells) -> None:
            if cells[index] is self._blanks[index]:
                cells[index] = _Entries()
            add(child, cells[index])

        return collect

    def _each(self, positions: list[int]) -> Fill:
        fillers = {index: self._filler(index) for index in positions}

        def fill(index: int, child: _Element, cells: Cells) -> None:
            try:
                fillers[index](child, cells)
            except Unfit as unfit:
                raise self._in_field(index, unfit, child) from None

        return lambda child, cells: self._skipper.in_common(partial(fill, index, child, cells) for index in fillers)

    def _skip(self, child: _Element, _: Cells) -> None:
        self._skipper.element(child)

    def _other_attribute(self, element: _Element, key: str, value: str, cells: Cells) -> None:
        routes = self._routes
        names = attribute_spellings(element, key) if key.rpartition("}")[2] in routes.prefixed_attributes else [key]
        positions = [index for name in names for index in routes.attributes.get(name, ())]
        if not positions:
            self._skipper.attribute(element, key)
        for index in positions:
            self._set(index, [value], element, cells)

    def _fill_text(self, element: _Element, cells: Cells, nil: bool) -> None:
        if not (self._routes.texts or nil):
            self._skipper.text(element)
        for index in self._routes.texts:
            self._set(index, None if nil else own_pieces(element), element, cells)

    def _set(self, index: int, pieces: list[str] | None, element: _Element, cells: Cells) -> None:
        slot = self._fields[index].slot
        assert isinstance(slot.type, Scalar)
        try:
            cells[index] = _null(slot) if pieces is None else self._from_text(index)(joined(pieces, slot.type))
        except Unfit as unfit:
            raise self._in_field(index, unfit, element) from None

    def _is_null(self, cells: Cells) -> bool:
        """With xsi:nil, a record stays if its attributes hold data, or if it must and its text can be null instead."""
        is_blank = all(cell is blank for cell, blank in zip(cells, self._blanks, strict=True))
        return is_blank and (self._slot.null is not None or not self._routes.texts)

    def _from_text(self, index: int) -> FromText:
        slot = self._fields[index].slot
        return text_encoder(slot.type, slot.prefix, slot.null)

    def _missing(self, element: _Element, cells: Cells) -> Unfit:
        index = cells.index(None)
        field = self._fields[index]
        wanted = f"{'element or attribute' if field.source == 'name' else field.source} {field.xml_name}"
        hint = 'add it, give the field a default, or make it optional: ["null", ...]'
        return self._in_field(index, Unfit(f"<{written_name(element)}> lacks the {wanted}", hint), element)

    def _in_field(self, index: int, unfit: Unfit, element: _Element) -> Unfit:
        if index >= 0:
            unfit.fields.insert(0, self._fields[index].name)
        return _placed(unfit, element)


def _is_whole_list(element: _Element, items: Slot) -> bool:
    """For an optional array: <tags><tag>a</tag></tags> is the list and no item of it, and so is a lone <tags/>."""
    if is_nil(element):
        return items.null is None and not has_namesake(element)
    if not isinstance(items.type, Scalar) or has_own_text(element):
        return False
    return not has_namesake(element) and (not len(element) or has_children_of_one_name(element))


def _unless_chosen(index: int, field: Field, fill: Fill) -> Fill:
    def fill_by_name(child: _Element, cells: Cells) -> None:
        if type(cells[index]) is _Chosen:
            raise _filled_both_ways(field)
        fill(child, cells)

    return fill_by_name


def _filled_both_ways(field: Field) -> Unfit:
    cause = f"both <{field.name}> and, beside it, an element that its records name could be an item"
    return Unfit(cause, f'give the field "source": "element {field.name}", or rename it if it is a repeated choice')


def _placed(unfit: Unfit, element: _Element) -> Unfit:
    if unfit.element is None:
        unfit.element = element
    return unfit


def _null(slot: Slot) -> bytes:
    if slot.null is None:
        raise Unfit("it is xsi:nil, and the field is required", 'make the field optional: ["null", ...]')
    return slot.null


def _second_value(field: Field, child: _Element) -> Unfit:
    parent = child.getparent()
    if field.source == "name" and parent is not None and field.name in parent.attrib:
        return Unfit("both an attribute and an element have its name", 'choose one with "source"')
    return Unfit(f"a second <{written_name(child)}>, and the field holds one value", "make the field an array")
