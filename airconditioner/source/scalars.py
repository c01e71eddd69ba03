"""Plain scalars by the core schema of YAML 1.2, and booleans where one is expected."""

import re

from airconditioner.source.nodes import Node, Scalar, mismatch

_CONSTANTS: dict[str, object] = {
    **dict.fromkeys(["", "~", "null", "Null", "NULL"]),
    **dict.fromkeys(["true", "True", "TRUE"], True),
    **dict.fromkeys(["false", "False", "FALSE"], False),
}
_NUMBER = re.compile(
    r"(?P<decimal>[-+]?[0-9]{1,100})|(?P<based>0o[0-7]{1,100}|0x[0-9a-fA-F]{1,100})"
    r"|(?P<float>[-+]?(?:\.[0-9]+|[0-9]{1,100}(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<special>[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))"
)
BOOLEAN_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def plain_value(text: str) -> object:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    number = _NUMBER.fullmatch(text)
    if number is None:
        return text
    if number.lastgroup == "decimal":
        return int(text)
    if number.lastgroup == "based":
        return int(text, 0)
    return float(text if number.lastgroup == "float" else text.replace(".", ""))


def loses_spelling(scalar: Scalar) -> bool:
    """Whether a number such as 007 or 1.10 would be printed differently from how it was written."""
    return type(scalar.value) in (int, float) and str(scalar.value) != scalar.text


def as_boolean(node: Node, subject: str) -> bool:
    if isinstance(node, Scalar) and node.text.lower() in BOOLEAN_WORDS:
        return BOOLEAN_WORDS[node.text.lower()]
    raise mismatch(node, subject, "true or false")
