"""`!format`: fills a game's params into text while building."""

import re

from airconditioner.diagnostics import Misread, Problems, listing, quote, suggest
from airconditioner.source import limits
from airconditioner.source.nodes import Fault, Map, Node, Scalar, Seq, Tagged, is_tagged, mismatch, text_node, walk

# Jinja's {{ x }} and the shell's ${x} are left alone.
_FIELD = r"(?<!\$)\{\{.*?\}\}|(?<!\$)\{([^\W\d]\w*)\}"


def has_tag(node: Node, tag: str) -> bool:
    return any(is_tagged(inner, tag) for inner in walk(node))


def fill_map(mapping: Map, params: Map, problems: Problems) -> Map:
    if not mapping or not has_tag(mapping, "!format"):
        return mapping
    return Map(mapping.place, (entry._replace(value=fill(entry.value, params, problems)) for entry in mapping.values()))


def fill(node: Node, params: Map, problems: Problems) -> Node:
    if isinstance(node, Map):
        return fill_map(node, params, problems)
    if isinstance(node, Seq):
        return Seq(node.place, (fill(item, params, problems) for item in node))
    if not isinstance(node, Tagged):
        return node
    if node.tag != "!format" or not isinstance(node.content, Scalar):
        return node._replace(content=fill(node.content, params, problems))
    try:
        return _filled(node.content, params)
    except Misread as misread:
        problems.append(misread.problem)
        return Fault(misread.problem)


def _filled(template: Scalar, params: Map) -> Scalar:
    used: list[Scalar] = []
    length = len(template.text)

    def replace(field: re.Match[str]) -> str:
        nonlocal length
        if field[1] is None:
            return field[0]
        used.append(_param(field[1], template, params))
        length += len(used[-1].text)
        if length > limits.FORMATTED_CHARACTERS:
            message = f"this text grows past the limit of {limits.FORMATTED_CHARACTERS:,} characters"
            raise Misread(template.place, message, "keep long texts in files")
        return used[-1].text

    result = text_node(re.sub(_FIELD, replace, template.text, flags=re.DOTALL), template.place)
    result.secret = template.secret or any(value.secret for value in used)
    return result


def _param(name: str, template: Scalar, params: Map) -> Scalar:
    value = params.node(name)
    if value is None:
        hint = suggest(name, params, f"add it to the game's params, or use one of {listing(sorted(params))}")
        raise Misread(template.place, f"!format names {quote(name)}, which is no param of the game", hint)
    if isinstance(value, Tagged) and isinstance(value.content, Map) and "default" in value.content:
        value = value.content["default"].value
    if is_tagged(value, "!format"):
        raise Misread(
            template.place, f"param {quote(name)} is not filled in yet", "define it above the param that uses it"
        )
    if not isinstance(value, Scalar) or not value.is_text:
        raise mismatch(value, f"param {quote(name)}, which the !format at {template.place} uses,", "text or a number")
    return value
