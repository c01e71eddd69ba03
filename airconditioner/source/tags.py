"""The tags of the language. None of them evaluates anything."""

from airconditioner.diagnostics import Misread, quote, suggest
from airconditioner.source.durations import parse_compact
from airconditioner.source.nodes import Map, Node, Scalar, Tagged, is_blank, mismatch, text_node

_STANDARD = "tag:yaml.org,2002:"
_SELF_EVIDENT = {_STANDARD + name for name in ["int", "float", "bool", "null", "timestamp", "map", "seq"]}
TAGS = ["!timedelta", "!format", "!object", "!output", "!param", "!remove"]


def apply_tag(tag: str, node: Node) -> Node:
    if tag in _SELF_EVIDENT:
        return node
    if tag in ("!", _STANDARD + "str", "!format", "!output"):
        if not isinstance(node, Scalar) or not node.text:
            raise mismatch(node, f"the value of {_written(tag)}", "text", "put quotes around text that starts with '{'")
        text = text_node(node.text, node.place)
        return Tagged(tag, text, node.place) if tag in TAGS else text
    if tag == "!timedelta":
        duration = parse_compact(node.text) if isinstance(node, Scalar) else None
        if duration is None or not isinstance(node, Scalar):
            hint = "write whole numbers with units in the order w, d, h, m, s, such as 1h30m"
            raise mismatch(node, "the value of !timedelta", "a duration like 2w5d22h34m12s", hint)
        return Scalar(duration, node.text, node.place)
    if tag == "!param" and not isinstance(node, Map):
        raise mismatch(node, "the value of !param", "a mapping", "write !param {default: 1, type: integer}")
    if tag == "!remove" and not is_blank(node):
        raise mismatch(node, "the value of !remove", "empty", "write 'key: !remove'")
    if tag in TAGS:
        return Tagged(tag, node, node.place)
    if tag == "!lambda" or tag.startswith(_STANDARD + "python/"):
        hint = "write a function and name it by its dotted path, such as my_package.checks.is_ready"
        raise Misread(node.place, f"{_written(tag)} is not supported: no tag evaluates Python", hint)
    hint = suggest(tag, TAGS, f"the tags are {', '.join(TAGS)}; put quotes around text that starts with '!'")
    raise Misread(node.place, f"unknown tag {quote(_written(tag))}", hint)


def _written(tag: str) -> str:
    return tag.replace(_STANDARD, "!!")
