"""Names as lxml has them, `{namespace}local`, and as people write them, `prefix:local`."""

from __future__ import annotations

from lxml.etree import _Element

XSI = "{http://www.w3.org/2001/XMLSchema-instance}"
XML = "{http://www.w3.org/XML/1998/namespace}"
MOST_NAMES = 1000  # Some files have a new name in every record, so tables by name stop growing here.


def local_name(element: _Element) -> str:
    return str(element.tag).rpartition("}")[2]


def written_name(element: _Element) -> str:
    return f"{element.prefix}:{local_name(element)}" if element.prefix else local_name(element)


def attribute_spellings(element: _Element, key: str) -> list[str]:
    """lxml forgets an attribute's prefix, and a namespace may have several."""
    namespace, brace, local = key.rpartition("}")
    if not brace:
        return [key]
    if key.startswith(XML):
        return [f"xml:{local}"]
    return [f"{prefix}:{local}" for prefix, uri in element.nsmap.items() if prefix and uri == namespace[1:]] or [key]


def is_data(attribute: str) -> bool:
    return not attribute.startswith(XSI) and attribute != f"{XML}lang"
