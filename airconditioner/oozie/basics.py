"""Oozie's basic functions: those that need nothing but their arguments."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from urllib.parse import quote_plus

from airconditioner.oozie.values import ExpressionError, text

_JAVA_CLASSES = {
    "Alnum": "a-zA-Z0-9",
    "Alpha": "a-zA-Z",
    "Blank": r" \t",
    "Digit": "0-9",
    "Lower": "a-z",
    "Punct": r"!-/:-@\[-`{-~",
    "Space": r"\s",
    "Upper": "A-Z",
    "XDigit": "0-9a-fA-F",
}
_JAVA_SYNTAX = re.compile(r"\\Q(.*?)(?:\\E|\Z)|\\p\{(\w+)\}|\\k<(\w+)>|\\.|\(\?<(?=[a-zA-Z])|&&|[\[\]]", re.DOTALL)


def first_not_null(first: object, second: object) -> object:
    return second if first is None else first


def concat(first: object, second: object) -> str:
    return text(first) + text(second)


def trim(value: object) -> str:
    return text(value).strip("".join(map(chr, range(33))))


def replace_all(value: object, regex: object, replacement: object) -> str:
    def replaced(match: re.Match[str]) -> str:
        def piece(special: re.Match[str]) -> str:
            escaped, number, name = special.groups()
            if escaped is not None:
                return escaped
            digits, rest = number or "", ""
            while len(digits) > 1 and int(digits) > match.re.groups:  # Java takes as many digits as name a group.
                digits, rest = digits[:-1], digits[-1] + rest
            try:
                return (match[int(digits) if digits else name or -1] or "") + rest
            except IndexError:
                raise ExpressionError(f"{special[0]!r} in the replacement names no group; write \\$ for $") from None

        return re.sub(r"(?s)\\(.)|\$(?:(\d{1,9})|\{(\w+)\})?", piece, text(replacement))

    return _java_pattern(text(regex)).sub(replaced, text(value))


def append_all(value: object, suffix: object, delimiter: object) -> str:
    whole, pieces, done = text(value), [], 0
    for match in _java_pattern(text(delimiter)).finditer(whole):
        if match.end():
            pieces.append(whole[done : match.start()])
            done = match.end()
    pieces.append(whole[done:])
    while done and pieces and not pieces[-1]:  # As Java's split does.
        pieces.pop()
    return text(delimiter).join(piece + text(suffix) for piece in pieces)


def url_encode(value: object) -> str:
    return quote_plus(text(value), safe="*").replace("~", "%7E")


def to_json(data: object) -> str:
    return json.dumps(_mapping(data), separators=(",", ":"), ensure_ascii=False).replace("/", "\\/")


def to_properties(data: object) -> str:
    import javaproperties

    return javaproperties.dumps({name: text(value) for name, value in _mapping(data).items()}, timestamp=False)


def to_configuration(data: object) -> str:
    from lxml import etree

    root = etree.Element("configuration")
    for name, value in _mapping(data).items():
        entry = etree.SubElement(root, "property")
        etree.SubElement(entry, "name").text = name
        etree.SubElement(entry, "value").text = text(value)
    return etree.tostring(root, encoding="unicode", pretty_print=True).rstrip()


def _mapping(data: object) -> Mapping[str, object]:
    if not isinstance(data, Mapping):
        raise ExpressionError(f"{text(data)!r} is no map; pass the result of wf:actionData")
    return data


def _java_pattern(regex: str) -> re.Pattern[str]:
    """Python reads Java's patterns alike, but for these few forms."""
    in_class = False

    def translated(match: re.Match[str]) -> str:
        nonlocal in_class
        quoted, named_class, group = match.groups()
        if in_class and match[0] in ("[", "&&"):
            raise re.error("classes inside classes are not supported")
        if match[0] in ("[", "]"):
            in_class = match[0] == "["
        if quoted is not None:
            return re.escape(quoted)
        if named_class in _JAVA_CLASSES:
            return _JAVA_CLASSES[named_class] if in_class else f"[{_JAVA_CLASSES[named_class]}]"
        return f"(?P={group})" if group else {"(?<": "(?P<", r"\z": r"\Z", r"\Z": "$"}.get(match[0], match[0])

    try:
        return re.compile(_JAVA_SYNTAX.sub(translated, regex), re.ASCII)
    except (re.error, RecursionError, OverflowError) as error:
        raise ExpressionError(f"cannot use the regular expression {regex!r}: {error}") from None
