"""The text of an element."""

from __future__ import annotations

from copy import deepcopy
from html import escape

from lxml.etree import _Element, tostring

from airconditioner.xml_avro.errors import Unfit
from airconditioner.xml_avro.model import Scalar
from airconditioner.xml_avro.names import XSI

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


def own_text(element: _Element) -> str:
    """Without the text of its children."""
    text = element.text or ""
    return text + "".join([child.tail or "" for child in element]) if len(element) else text


def whole_text(element: _Element, scalar: Scalar) -> str:
    """With the text of its children. Only a string may come in pieces: <a>1</a><b>2</b> is not 12."""
    if not len(element):
        return element.text or ""
    pieces = list(element.itertext())
    if scalar.kind != "string" and sum(not piece.isspace() for piece in pieces if piece) > 1:
        raise Unfit("its value is in pieces, with elements between them", "make the field a record or a string")
    return "".join(pieces)


def content(element: _Element) -> str:
    """The XML between its tags. A copy of a child declares only the namespaces that it uses."""
    children = [tostring(deepcopy(child), encoding="unicode") for child in element]
    return escape(element.text or "", quote=False) + "".join(children)
