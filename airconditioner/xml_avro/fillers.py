"""The ways in which a child fills a cell of its record. The cell at `index` is untouched while it is `blank`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from lxml.etree import _Element

from airconditioner.xml_avro.errors import Unfit
from airconditioner.xml_avro.model import Field
from airconditioner.xml_avro.names import written_name
from airconditioner.xml_avro.wholes import Encode, Entries

Cells = list[Any]
Fill = Callable[[_Element, Cells], None]


class _Chosen(list[bytes]):
    """The items of an array that is filled as a repeated choice."""


def setter(index: int, blank: object, field: Field, encode: Encode) -> Fill:
    def fill(child: _Element, cells: Cells) -> None:
        if cells[index] is not blank:
            raise _second_value(field, child)
        cells[index] = encode(child)

    return fill


def appender(index: int, blank: object, encode: Encode) -> Fill:
    def append(child: _Element, cells: Cells) -> None:
        if cells[index] is blank:
            cells[index] = [encode(child)]
        else:
            cells[index].append(encode(child))

    return append


def collector(index: int, blank: object, add: Callable[[_Element, Entries], None]) -> Fill:
    def collect(child: _Element, cells: Cells) -> None:
        if cells[index] is blank:
            cells[index] = Entries()
        add(child, cells[index])

    return collect


def chooser(index: int, blank: object, field: Field, encode: Encode) -> Fill:
    def choose(child: _Element, cells: Cells) -> None:
        if cells[index] is blank:
            cells[index] = _Chosen()
        elif type(cells[index]) is not _Chosen:
            raise _filled_both_ways(field)
        cells[index].append(encode(child))

    return choose


def unless_chosen(index: int, field: Field, fill: Fill) -> Fill:
    def fill_by_name(child: _Element, cells: Cells) -> None:
        if type(cells[index]) is _Chosen:
            raise _filled_both_ways(field)
        fill(child, cells)

    return fill_by_name


def _filled_both_ways(field: Field) -> Unfit:
    cause = f"both <{field.name}> and, beside it, an element that its records name could be an item"
    return Unfit(cause, f'give the field "source": "element {field.name}", or rename it if it is a repeated choice')


def _second_value(field: Field, child: _Element) -> Unfit:
    parent = child.getparent()
    if field.source == "name" and parent is not None and field.name in parent.attrib:
        return Unfit("both an attribute and an element have its name", 'choose one with "source"')
    return Unfit(f"a second <{written_name(child)}>, and the field holds one value", "make the field an array")
