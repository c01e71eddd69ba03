"""YAML text to nodes. It works on the C parser's events, so that limits hold before anything grows."""

from __future__ import annotations

import re
import sys
from typing import Any, NamedTuple

import yaml

from airconditioner.diagnostics import Misread, Place, Problem, Problems, Source, quote
from airconditioner.secrets import MASK
from airconditioner.source import limits
from airconditioner.source.nodes import Entry, Fault, Map, Node, Scalar, Seq, Tagged, as_list, is_blank
from airconditioner.source.scalars import plain_value
from airconditioner.source.syntax_errors import explain_syntax_error
from airconditioner.source.tags import apply_tag

_MERGE_KEY = object()


class _Anchored(NamedTuple):
    node: Node
    weight: int
    height: int


def parse_yaml(source: Source, faults: Problems) -> Node:
    """A bad value becomes a Fault and is listed in `faults`. A file that cannot be read at all raises Misread."""
    found = Problems()
    try:
        document = Composer(source, found).document(source.text)
    except yaml.YAMLError as error:
        raise explain_syntax_error(error, source) from None
    faults.extend(found)
    return document


class Composer:
    """Anchors last from one call of `document` to the next, so a file can be read in pieces."""

    def __init__(self, source: Source, faults: Problems) -> None:
        self._source = source
        self._faults = faults
        self._next_event: Any = None
        self._first_line = 1
        self._anchors: dict[str, _Anchored] = {}
        self._weight = 0  # Values so far, with aliases expanded.
        self._aliased = 0
        self._deepest = 0
        self._line = 0

    def document(self, text: str, first_line: int = 1) -> Node:
        self._next_event, self._first_line = yaml.CBaseLoader(text).get_event, first_line
        content: Node = Scalar(None, "", Place(self._source, 1, 1))
        while not isinstance(event := self._next_event(), yaml.StreamEndEvent):
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(self._next_event(), 0)
                if is_blank(content):
                    content = node
                elif not is_blank(node):
                    raise Misread(self._place(event), "a second YAML document starts here", "remove this '---'")
        return content

    def _node(self, event: Any, depth: int) -> Node:
        if type(event) is yaml.AliasEvent:
            return self._alias(event, depth)
        if event.anchor is None:
            return self._content(event, depth)
        weight, deepest = self._weight, self._deepest
        self._deepest = depth
        node = self._content(event, depth)
        self._anchors[event.anchor] = _Anchored(node, self._weight - weight, self._deepest - depth)
        self._deepest = max(deepest, self._deepest)
        return node

    def _content(self, event: Any, depth: int) -> Node:
        place = self._place(event)
        node: Node
        if type(event) is yaml.ScalarEvent:
            text = sys.intern(event.value)  # Keys and names repeat thousands of times.
            self._weight += 1 + len(text) // limits.CHARACTERS_PER_VALUE
            node = Scalar(text if event.style else _MERGE_KEY if text == "<<" else plain_value(text), text, place)
        else:
            self._weight += 1
            self._descend(depth + 1, place)
            read = self._mapping if type(event) is yaml.MappingStartEvent else self._sequence
            node = read(place, depth + 1)
        if event.tag is None:
            return node
        try:
            return apply_tag(event.tag, node)
        except Misread as misread:
            return self._fault(misread.problem)

    def _value(self, event: Any, depth: int) -> Node:
        node = self._node(event, depth)
        return Scalar("<<", "<<", node.place) if type(node) is Scalar and node.value is _MERGE_KEY else node

    def _sequence(self, place: Place, depth: int) -> Seq:
        items = Seq(place)
        while type(event := self._next_event()) is not yaml.SequenceEndEvent:
            items.append(self._value(event, depth))
        return items

    def _mapping(self, place: Place, depth: int) -> Node:
        mapping = Map(place)
        bad_key: Node | None = None
        while type(event := self._next_event()) is not yaml.MappingEndEvent:
            key = self._node(event, depth)
            value = self._value(self._next_event(), depth)
            if type(key) is not Scalar:
                bad_key = key
                continue
            if key.text in mapping:
                message = (
                    f"duplicate key {quote(key.text)}, on lines {mapping[key.text].place.line} and {key.place.line}"
                )
                mapping[key.text] = mapping[key.text]._replace(
                    value=self._fault(Problem(key.place, message, "remove or rename one of them"))
                )
            else:
                mapping[key.text] = Entry(key, value)
        if isinstance(bad_key, Fault):
            return bad_key
        if bad_key is not None:
            hint = (
                "write a plain name" if isinstance(bad_key, Tagged) else "put quotes around text that starts with '{{'"
            )
            return self._fault(Problem(place, "YAML reads this as a mapping whose key is not a name", hint))
        return self._merged(mapping) if "<<" in mapping and mapping["<<"].key.value is _MERGE_KEY else mapping

    def _merged(self, mapping: Map) -> Node:
        merged = Map(mapping.place)
        for base in as_list(mapping.pop("<<").value):
            if isinstance(base, Fault):
                return base
            if not isinstance(base, Map):
                return self._fault(Problem(base.place, "'<<' merges mappings only", "write '<<: *anchor'"))
            for name, entry in base.items():
                merged.setdefault(name, entry)
        merged.update(mapping)
        return merged

    def _alias(self, event: Any, depth: int) -> Node:
        place = self._place(event)
        anchored = self._anchors.get(event.anchor)
        if anchored is None:
            message = f"no anchor {quote('&' + event.anchor)} is complete above this alias"
            return self._fault(
                Problem(place, message, "define it earlier in this file, or quote text that starts with *")
            )
        self._descend(depth + anchored.height, place)
        self._weight += anchored.weight
        self._aliased += anchored.weight
        if self._aliased > limits.ALIASED_VALUES:
            message = f"the aliases of this file expand past the limit of {limits.ALIASED_VALUES:,} values"
            raise Misread(place, message, "share settings through 'default', templates or clusters instead")
        return anchored.node

    def _descend(self, depth: int, place: Place) -> None:
        if depth > limits.NESTING:
            raise limits.too_deep(place)
        self._deepest = max(self._deepest, depth)

    def _fault(self, problem: Problem) -> Fault:
        if problem.place.is_masked:
            problem = problem._replace(message=re.sub(r"'.*'|\".*\"", MASK, problem.message))
        self._faults.append(problem)
        return Fault(problem)

    def _place(self, event: Any) -> Place:
        start, end = event.start_mark, event.end_mark
        line, column = start.line, start.column
        width = end.column - column if end.line == line else 1
        # A line's places share one number, which saves a tenth of the memory.
        if line + self._first_line != self._line:
            self._line = line + self._first_line
        return tuple.__new__(Place, (self._source, self._line, column + 1, width))  # Twice as fast as calling Place.
