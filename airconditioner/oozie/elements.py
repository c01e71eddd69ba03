"""XML to elements that know their place. Namespaces are dropped: every schema version uses the same names."""

from __future__ import annotations

import json
import re
from collections.abc import Collection
from pathlib import Path

from lxml import etree

from airconditioner.diagnostics import Misread, Place, listing, quote, suggest
from airconditioner.oozie.files import OozieSource, Text
from airconditioner.source import limits

# libxml2 tells only the line on which a start tag ends, so the tags are found in the text again.
_MARKUP = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?]]>|<\?.*?\?>|(?P<entity><!ENTITY)"""
    r"""|<(?P<tag>[^\s/!?>]++)(?:[^>"']++|"[^"]*+"|'[^']*+')*+>\s*+""",
    re.DOTALL,
)
_NO_ENTITIES = "write the text out, or use a property; Oozie refuses entities too"


class Element:
    __slots__ = ("_attributes", "_content", "_end", "_source", "_start", "_tag", "children", "name")

    def __init__(self, parsed: etree._Element, tag: re.Match[str], source: OozieSource) -> None:
        self.name = str(parsed.tag).rpartition("}")[2]
        self.children: list[Element] = []
        # Attributes with a namespace, such as xsi:schemaLocation, are for validators.
        self._attributes = {name: value for name, value in parsed.items() if name[0] != "{"}
        self._content = (parsed.text or "") + "".join(child.tail or "" for child in parsed)
        self._source, self._start, self._end, self._tag = source, tag.start("tag"), tag.end(), tag["tag"]

    @property
    def place(self) -> Place:
        return self._source.at(self._start, len(self._tag))

    @property
    def text(self) -> Text:
        """Trimmed, as Oozie reads it."""
        if self.children:
            inner = self.children[0]
            raise Misread(
                inner.place, f"<{self.name}> holds text, not <{inner.name}>", "write &lt; for <, or use CDATA"
            )
        value = self._content.strip(" \t\r\n")
        return Text(value, self._source.at(self._end, len(value)) if value else self.place)

    def all(self, *names: str) -> list[Element]:
        return [child for child in self.children if child.name in names]

    def one(self, *names: str) -> Element | None:
        found = self.all(*names)
        if len(found) > 1:
            message = f"<{self.name}> takes one <{found[0].name}>, and has one at line {found[0].place.line}"
            raise Misread(found[1].place, message, "remove one of them")
        return found[0] if found else None

    def required(self, name: str) -> Element:
        child = self.one(name)
        if child is None:
            raise Misread(self.place, f"<{self.name}> lacks <{name}>", "add it")
        return child

    def optional_attribute(self, name: str) -> Text | None:
        value = self._attributes.get(name)
        if value is None:
            return None
        written = re.compile(rf"\s{re.escape(name)}\s*=\s*.").search(self._source.text, self._start, self._end)
        return Text(value.strip(), self._source.at(written.end(), len(value)) if written else self.place)

    def attribute(self, name: str) -> Text:
        value = self.optional_attribute(name)
        if not value:
            raise Misread(self.place, f"<{self.name}> lacks the attribute {quote(name)}", f'add {name}="..."')
        return value

    def expect(self, *children: str, attributes: Collection[str] = ()) -> Element:
        """Refuses anything else, as Oozie's schemas do."""
        for child in self.children:
            if child.name not in children:
                otherwise = f"it takes {listing(sorted(children), 20)}" if children else "remove it"
                message = f"<{self.name}> has no element <{child.name}>"
                raise Misread(child.place, message, suggest(child.name, children, otherwise))
        self.expect_attributes(attributes)
        return self

    def expect_attributes(self, names: Collection[str]) -> None:
        for name in self._attributes:
            if name not in names:
                message = f"<{self.name}> has no attribute {quote(name)}"
                raise Misread(self.place, message, suggest(name, names, "remove it"))
        if self.children and self._content.strip():
            message = f"<{self.name}> holds stray text between its elements"
            raise Misread(self.place, message, "remove it, or make it a comment")


def read_xml(path: Path, short_name: str) -> Element:
    source = OozieSource(str(path), short_name=short_name)
    data = limits.read_within_limit(path, source, "split it into sub-workflows")
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, load_dtd=False, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(data, parser)
        declared = root.getroottree().docinfo.encoding
        source.text = data.decode(json.detect_encoding(data) if declared.upper().startswith("UTF") else declared)
    except etree.XMLSyntaxError as error:
        source.text = data.decode(errors="replace")
        line, column = error.position
        cause = re.sub(r",? line \d+, column \d+$", "", error.msg or "the file is empty").strip()
        raise Misread(Place(source, line, column or 1), f"malformed XML: {cause}", _remedy(cause)) from None
    except (LookupError, UnicodeDecodeError):
        raise Misread(Place(source), "this file's encoding is not supported", "save it as UTF-8") from None
    for entry in parser.error_log:
        if "ENTITY" in entry.type_name:
            raise Misread(Place(source, entry.line, entry.column), entry.message, _NO_ENTITIES)
    return _elements(root, source)


def _elements(root: etree._Element, source: OozieSource) -> Element:
    tags = []
    for markup in _MARKUP.finditer(source.text):
        if markup["entity"]:
            raise Misread(source.at(markup.start(), len(markup[0])), "entities are not supported", _NO_ENTITIES)
        tags += [markup] if markup["tag"] else []
    in_order = iter(tags)

    def convert(parsed: etree._Element, depth: int) -> Element:
        element = Element(parsed, next(in_order), source)
        if depth > limits.NESTING:
            raise limits.too_deep(element.place)
        element.children = [convert(child, depth + 1) for child in parsed]
        return element

    return convert(root, 0)


def _remedy(cause: str) -> str:
    if "ncoding" in cause or "UTF-8" in cause:
        return "save it as UTF-8, or name its encoding in the <?xml ...?> line"
    if "declaration allowed only" in cause:
        return "remove everything before <?xml, blank lines too"
    return "mend the tags; in text, write &amp; for & and &lt; for <"
