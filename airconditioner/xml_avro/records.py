"""An element to the Avro encoding of its record, without a Python object in between.

The schema is compiled once, to closures. A record is a list of cells, one for each field, which begin as the fields'
values for "absent". The children fill them in any order, and joining them gives the record.
"""

from __future__ import annotations

from functools import partial

from lxml.etree import _Element

from airconditioner.xml_avro import binary
from airconditioner.xml_avro.errors import Unfit
from airconditioner.xml_avro.fillers import Cells, Fill, appender, chooser, collector, setter, unless_chosen
from airconditioner.xml_avro.leaves import NIL, is_nil, joined, own_pieces
from airconditioner.xml_avro.model import Array, Record, Scalar, Schema, Slot
from airconditioner.xml_avro.names import MOST_NAMES, attribute_spellings, local_name, written_name
from airconditioner.xml_avro.optional_arrays import item_or_list
from airconditioner.xml_avro.routes import Routes
from airconditioner.xml_avro.skipping import Skipper
from airconditioner.xml_avro.values import FromText, text_encoder
from airconditioner.xml_avro.wholes import Encode, Wholes, null_of

# The cell, its blank, the short cut for a plain leaf in a field of one value, and the way for any element.
Route = tuple[int, object, FromText | None, Fill]


class Encoders:
    def __init__(self, skipper: Skipper) -> None:
        self.skipper = skipper
        self.wholes = Wholes(skipper, lambda slot: self.record(slot).encode)
        self._records: dict[Slot, _RecordEncoder] = {}

    def outermost(self, schema: Schema) -> Encode:
        record = self.record(Slot(schema.record))
        return record.encode_alone if schema.is_document else record.encode

    def record(self, slot: Slot) -> _RecordEncoder:
        if slot not in self._records:
            self._records[slot] = _RecordEncoder(slot, self)
        return self._records[slot]


class _RecordEncoder:
    """Routes are made when a name is first met, which also ends the recursion of a recursive schema."""

    def __init__(self, slot: Slot, encoders: Encoders) -> None:
        assert isinstance(slot.type, Record)
        self._slot = slot
        self.fields = slot.type.fields
        self._encoders = encoders
        self._skipper = encoders.skipper
        self.routes = Routes(slot.type)
        # A cell is untouched while it holds this very object.
        self._blanks: Cells = [None if field.absent is None else bytearray(field.absent) for field in self.fields]
        self._lists = [
            (index, self._blanks[index], field.slot.prefix)
            for index, field in enumerate(self.fields)
            if isinstance(field.slot.type, Array) or field.source == "others"
        ]
        self._by_tag: dict[object, Route] = {}
        self._by_name: dict[str, Route] = {}
        self._by_attribute = {
            name: (positions[0], self._from_text(positions[0]))
            for name, positions in self.routes.attributes.items()
            if len(positions) == 1
        }
        self.encode = self._compile()

    def _compile(self) -> Encode:
        blanks, by_tag, by_attribute, finish = self._blanks, self._by_tag, self._by_attribute, self._finish
        wants_text = bool(self.routes.texts)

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
                        return null_of(self._slot)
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
        routes, name = self.routes, local_name(child)
        depends_on_prefix = name in routes.depends_on_prefix
        if depends_on_prefix and (written_name(child) in routes.elements or written_name(child) in routes.choices):
            name = written_name(child)
        elif name not in routes.elements and name not in routes.choices:
            name = ""
        if name not in self._by_name:
            self._by_name[name] = self._new_route(name)
        if not depends_on_prefix and len(self._by_tag) < len(self.fields) + MOST_NAMES:
            self._by_tag[child.tag] = self._by_name[name]
        return self._by_name[name]

    def _new_route(self, name: str) -> Route:
        match self.routes.elements.get(name), self.routes.choices.get(name), self.routes.others:
            case [index], _, _:
                is_simple = isinstance(self.fields[index].slot.type, Scalar)
                return index, self._blanks[index], self._from_text(index) if is_simple else None, self._filler(index)
            case [*positions], _, _:
                return -1, None, None, self._each(positions)
            case _, int(index), _:
                field = self.fields[index]
                encode = self._encoders.record(field.slot.type.items).encode_alone  # type: ignore[union-attr]
                return index, None, None, chooser(index, self._blanks[index], field, encode)
            case _, _, int(index):
                add = self._encoders.wholes.entry(self.fields[index].slot.type.values)  # type: ignore[union-attr]
                return index, None, None, collector(index, self._blanks[index], add)
        return -1, None, None, self._skip

    def _filler(self, index: int) -> Fill:
        field, blank, wholes = self.fields[index], self._blanks[index], self._encoders.wholes
        if not isinstance(field.slot.type, Array):
            return setter(index, blank, field, wholes.of(field.slot))
        items = field.slot.type.items
        fill = appender(index, blank, wholes.of(items, is_item=True))
        if field.slot.null is not None:
            record = self._encoders.record(items) if isinstance(items.type, Record) else None
            fill = item_or_list(index, blank, fill, items, record, self._skipper)
        return unless_chosen(index, field, fill) if index in self.routes.choices.values() else fill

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
        routes = self.routes
        names = attribute_spellings(element, key) if key.rpartition("}")[2] in routes.prefixed_attributes else [key]
        positions = [index for name in names for index in routes.attributes.get(name, ())]
        if not positions:
            self._skipper.attribute(element, key)
        for index in positions:
            self._set(index, [value], element, cells)

    def _fill_text(self, element: _Element, cells: Cells, nil: bool) -> None:
        if not (self.routes.texts or nil):
            self._skipper.text(element)
        for index in self.routes.texts:
            self._set(index, None if nil else own_pieces(element), element, cells)

    def _set(self, index: int, pieces: list[str] | None, element: _Element, cells: Cells) -> None:
        slot = self.fields[index].slot
        assert isinstance(slot.type, Scalar)
        try:
            cells[index] = null_of(slot) if pieces is None else self._from_text(index)(joined(pieces, slot.type))
        except Unfit as unfit:
            raise self._in_field(index, unfit, element) from None

    def _is_null(self, cells: Cells) -> bool:
        """With xsi:nil, a record stays if its attributes hold data, or if it must and its text can be null instead."""
        is_blank = all(cell is blank for cell, blank in zip(cells, self._blanks, strict=True))
        return is_blank and (self._slot.null is not None or not self.routes.texts)

    def _from_text(self, index: int) -> FromText:
        slot = self.fields[index].slot
        return text_encoder(slot.type, slot.prefix, slot.null)

    def _missing(self, element: _Element, cells: Cells) -> Unfit:
        index = cells.index(None)
        field = self.fields[index]
        wanted = f"{'element or attribute' if field.source == 'name' else field.source} {field.xml_name}"
        hint = 'add it, give the field a default, or make it optional: ["null", ...]'
        sources = [("element", local_name(child)) for child in element.iterchildren("*")]
        sources += [("attribute", str(key)) for key in element.attrib]
        for kind, name in sources:
            if name.lower() == field.xml_name.lower() and (kind, name) != (field.source, field.xml_name):
                hint = f'it has the {kind} {name}; to take that, give the field "source": "{kind} {name}"'
        return self._in_field(index, Unfit(f"<{written_name(element)}> lacks the {wanted}", hint), element)

    def _in_field(self, index: int, unfit: Unfit, element: _Element) -> Unfit:
        if index >= 0:
            unfit.fields.insert(0, self.fields[index].name)
        return unfit.at(element)
