"""The text of an element."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy
from html import escape
from itertools import chain

from lxml.etree import _Element, tostring

from airconditioner.xml_avro.errors import Unfit
from airconditioner.xml_avro.model import Scalar
from airconditioner.xml_avro.names import XSI, local_name, written_name

NIL = f"{XSI}nil"


def is_nil(element: _Element) -> bool:
    stated = element.get(NIL)
    if stated is None or stated.strip().lower() in ("false", "0"):
        return False
    if stated.strip().lower() not in ("true", "1"):
        raise Unfit("is no value for xsi:nil", "write true or false", element, stated)
    if len(element) or (element.text or "").strip():
        raise Unfit("it is xsi:nil, but not empty", "remove xsi:nil or the content", element)
    return True


def own_pieces(element: _Element) -> list[str]:
    """Its text, without that of its children."""
    return [element.text or "", *(child.tail or "" for child in element)]


def has_own_text(element: _Element) -> bool:
    return any(map(str.strip, own_pieces(element)))


def joined(pieces: Iterable[str], scalar: Scalar) -> str:
    """Only a string may come in pieces: <a>1</a><b>2</b> is not 12."""
    pieces = list(pieces)
    if scalar.kind != "string" and sum(bool(piece.strip()) for piece in pieces) > 1:
        raise Unfit("its value is in pieces, with elements between them", "make the field a record or a string")
    return "".join(pieces)


def has_children_of_one_name(element: _Element) -> bool:
    return len(set(map(local_name, element))) == 1


def refuse_inner_values(element: _Element, scalar: Scalar, is_item: bool) -> None:
    """<price><discount>5</discount></price> is no price of 5, and <tags><t>a</t><t>b</t></tags> is no item "ab"."""
    hint = "make the field a record with a field for each"
    if is_item:
        hint = 'make the items records, or, if it is one list of like elements, make the array optional: ["null", ...]'
    if scalar.kind != "string":
        for child in element:
            if any(map(str.strip, child.itertext())):
                raise Unfit(f"it holds the element <{written_name(child)}>, and the type is {scalar.kind}", hint)
    elif is_item and not has_own_text(element):
        texts = [piece for piece in element.itertext() if piece.strip()]
        if len(element) > 1 or len(texts) > 1:
            raise Unfit(f"<{written_name(element)}> holds several elements, and an item is one string", hint)


def has_namesake(element: _Element) -> bool:
    tag = f"{{*}}{local_name(element)}"
    siblings = chain(element.itersiblings(tag, preceding=True), element.itersiblings(tag))
    return next(siblings, None) is not None


def content(element: _Element) -> str:
    """The XML between its tags. A copy of a child declares only the namespaces that it uses."""
    children = [tostring(deepcopy(child), encoding="unicode") for child in element]
    return escape(element.text or "", quote=False) + "".join(children)
