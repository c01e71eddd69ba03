"""Tells the passwords in Oozie's files from the rest, so that they are neither copied nor shown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from airconditioner.secrets import MASK, mask_values

CONNECTION_PREFIX = "oozie_"
# Stands for a connection's password inside a value. Only our own connections can be named so.
CONNECTION_REFERENCE = re.compile(rf"\$\{{connection:({CONNECTION_PREFIX}\w+)\}}")

# Only the end of a name counts: `password.file` and `token.lifetime` hold no secret.
_ENDING = (
    r"(?i:passw(?:or)?d|passphrase|pwd|(?<![a-z])pass|secret|token|(?:secret|access|api|account|private)[-_.]?key)"
    r"|(?<=[a-z])Pass"
)
_NAME = re.compile(rf"(?:{_ENDING})\d*$")
_ASSIGNED = rf"(?:{_ENDING})\d*[\"']?=|--(?i:password)\s+"
_VALUE = r"""\"(?P<double>[^"]+)"|'(?P<single>[^']+)'|(?P<bare>(?:\$\{[^}]*+\}|[^\s;&"'<])++)"""
_INLINE = re.compile(rf"(?:{_ASSIGNED})(?:{_VALUE})|://[^\s/:@<]++:(?P<url>(?:\$\{{[^}}]*+\}}|[^\s/@<])++)@")
_WHOLE_ASSIGNMENT = re.compile(rf"[\w.-]*?(?:{_ENDING})\d*=(.+)", re.DOTALL)
_EXPRESSION = re.compile(r"\$\{[^}]*+\}")
_IN_FILES = re.compile(
    rf"<(?:\w+:)?password>(?P<element>.*?)(?:</|\Z)"
    rf"|(?:{_ENDING})\d*\s*</(?:\w+:)?name>\s*<(?:\w+:)?value>(?P<property>.*?)(?:</|\Z)"
    r"|>\s*(?:--password|-p)\s*</[\w:]+>\s*<[\w:]+>(?P<argument>.*?)(?:</|\Z)"
    rf"|>[\w.-]*?(?:{_ENDING})\d*=(?P<assigned>[^<]*)"
    rf"|^[ \t]*[\w.-]*?(?:{_ENDING})\d*[ \t]*[=: ](?P<line>[^\r\n]*)",
    re.DOTALL | re.MULTILINE,
)


def is_password(name: str) -> bool:
    return _NAME.search(name) is not None


def reference_to(connection: str) -> str:
    return f"${{connection:{connection}}}"


def password_spans(text: str, *, one_argument: bool) -> list[tuple[int, int]]:
    """Where text such as `--password x` or `jdbc:...;password=x` holds one."""
    if one_argument and (whole := _WHOLE_ASSIGNMENT.fullmatch(text)):
        return [whole.span(1)]
    spans = list(_spans(_INLINE, text))
    if spans and "${" in text:  # What looks like one inside an expression is a piece of that expression.
        outside = _EXPRESSION.sub(lambda match: "$" + "\0" * (len(match[0]) - 1), text)
        return [span for span in spans if outside[span[0]] != "\0"]
    return spans


def masked(text: str, known: Iterable[str]) -> str:
    """A whole file with its passwords hidden and its lines kept. It works on the text, which may not parse."""
    for pattern in (_IN_FILES, _INLINE):
        pieces, done = [], 0
        for start, end in _spans(pattern, text):
            if not _EXPRESSION.fullmatch(text[start:end].strip()):
                pieces += [text[done:start], re.sub(r"[^\r\n]+", MASK, text[start:end])]
                done = end
        text = "".join(pieces) + text[done:]
    return mask_values(text, (value for value in known if "\n" not in value))


def _spans(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    return (match.span(match.lastgroup or 0) for match in pattern.finditer(text))
