"""Drafts as YAML files that people can go on maintaining."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import yaml

from airconditioner.oozie.documents import parts_of
from airconditioner.oozie.draft import Draft
from airconditioner.source.nodes import Map, Node, Scalar, Seq, Tagged
from airconditioner.source.scalars import plain_value

_STANDARD = "tag:yaml.org,2002:"
_ONE_LINE = 90
_NO_FOLDING = 2**20


def yaml_files(drafts: Sequence[Draft]) -> dict[str, bytes]:
    blocks: dict[str, list[str]] = {}
    for draft in drafts:
        for name, part in parts_of(draft, private=len(drafts) > 1).items():
            entries = [_dump(Map(part.place, [entry])) for entry in part.values()]
            origin = f"# From {ascii(draft.place.source.short_name)[1:-1]}\n"
            spaced = "\n" if name in ("games", "tasks") else ""
            blocks.setdefault(name, []).extend([origin + spaced.join(entries)] if entries else [])
    return {f"{name}.yaml": "\n".join(texts).encode() for name, texts in blocks.items()}


def _dump(mapping: Map) -> str:
    node = _represented(mapping)
    node.flow_style = False
    dumped: str = yaml.serialize(node, Dumper=yaml.CSafeDumper, allow_unicode=True, width=_NO_FOLDING)
    return dumped


def _represented(node: Node) -> Any:
    if isinstance(node, Tagged):
        inner = _represented(node.content)
        inner.tag = node.tag
        return inner
    if isinstance(node, Map):
        pairs = [(_represented(entry.key), _represented(entry.value)) for entry in node.values()]
        return yaml.MappingNode(
            f"{_STANDARD}map", pairs, flow_style=_is_short([each for pair in pairs for each in pair])
        )
    if isinstance(node, Seq):
        items = list(map(_represented, node))
        return yaml.SequenceNode(f"{_STANDARD}seq", items, flow_style=_is_short(items))
    assert isinstance(node, Scalar)
    if not isinstance(node.value, str):
        return yaml.ScalarNode(_STANDARD + ("null" if node.value is None else type(node.value).__name__), node.text)
    text = node.text
    # PyYAML knows which texts need quotes in YAML 1.1, but these files are read as YAML 1.2.
    needs_quotes = plain_value(text) != text or ("{{" in text and "'" in text)
    return yaml.ScalarNode(f"{_STANDARD}str", text, style="|" if "\n" in text else '"' if needs_quotes else None)


def _is_short(nodes: list[Any]) -> bool:
    texts = [node.value for node in nodes if isinstance(node, yaml.ScalarNode) and node.tag.startswith(_STANDARD)]
    return len(texts) == len(nodes) and len(joined := ", ".join(texts)) < _ONE_LINE and not set(joined) & set("{\n")
