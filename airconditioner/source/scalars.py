"""Plain scalars by the core schema of YAML 1.2, and booleans where one is expected."""

import re

from airconditioner.diagnostics import Problems
from airconditioner.source.nodes import Node, Scalar, describe, mismatch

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
    number = None if text[0].isalpha() else _NUMBER.fullmatch(text)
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


def warn_of_lost_spelling(scalar: Scalar, problems: Problems) -> None:
    """For places where nothing is expected. 0.50, 1e-3 and 0x1F are numbers; 007, +49 and 1.10 may be codes."""
    text = scalar.text
    if loses_spelling(scalar) and not text.startswith(("0.", ".", "-")) and not any(map(str.isalpha, text)):
        message = f"{describe(scalar)} is read as a number, which loses its spelling"
        problems.warn(scalar.place, message, "put quotes around it if it is text; write it plainly if it is a number")


def as_boolean(node: Node, subject: str) -> bool:
    if isinstance(node, Scalar) and node.text.lower() in BOOLEAN_WORDS:
        return BOOLEAN_WORDS[node.text.lower()]
    raise mismatch(node, subject, "true or false")


def check_condition(text: str) -> str | None:
    """The remedy, if a condition can never render as true or false."""
    return (
        None if "{{" in text or "{%" in text or text.lower() in BOOLEAN_WORDS else "put it between {{ and }}, in quotes"
    )
