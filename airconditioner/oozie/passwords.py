"""Tells the passwords in Oozie's files from the rest, so that they are neither copied nor shown."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from airconditioner.secrets import MASK, mask_values

CONNECTION_PREFIX = "oozie_"
# Stands for a connection's password inside a value, as it is or fit for a URL. Only our own can be named so.
CONNECTION_REFERENCE = re.compile(rf"\$\{{connection:({CONNECTION_PREFIX}\w+)(:url)?\}}")

_OWNERS = "db|sql|user|admin|root|ftp|smtp|mail|ssh|store|key|login|jdbc|oracle|pg|hive|es|ldap|proxy|source|target"
_ISSUERS = "api|auth|access|bearer|session|secret|refresh|security|sas|git\\w*|slack|vault|bot|user|private"
_NAME = re.compile(
    r"passw(?:or)?d|passphrase|secret(?!ar)|account\.key\b"
    rf"|(?:(?:api|access|private)[-_.]?key|(?:{_OWNERS})[-_.]?pass|[a-z0-9][-_.]?pwd|(?:{_ISSUERS})[-_.]?token)\d*$"
    r"|^-*(?:pwd|token)$|^--pass$|[-_.]pw$",
    re.IGNORECASE,
)
# Such a name says something about a password, and holds none.
_ABOUT = re.compile(
    r"(?i)(?:file|path|dir|folder|location|alias|provider|name|id|ur[li]|class|type|mode|length|policy|enabled|required"
    r"|column|field|table|prompt|stdin|days)s?$|^(?:use|has|is|no|skip|ask|hash|mask|encrypt|reset)[-_.]?(?=pass|sec)"
)
_EXPRESSION = re.compile(r"\$\{(?:[^}$]|\$(?!\{))*+\}")
_VALUE = (
    rf"""\"(?P<double>[^"]+)"|'(?P<single>[^']+)'|(?P<bare>(?:{_EXPRESSION.pattern}|\{{[^{{}}]*+\}}|[^\s;&"'<])++)"""
)
_KEY = r"(?<![\w./-])(?P<key>[\w.-]++)"
_ASSIGNED = re.compile(rf"""{_KEY}(?:["']?[ \t]*+=[ \t]?|["']:[ \t]?|(?P<spaced>[ \t\r\n]++)(?!-))(?=(?:{_VALUE}))""")
_WHOLE_ASSIGNMENT = re.compile(r"([\w.-]++)=(.+)", re.DOTALL)
_BY_POSITION = re.compile(
    r"\bs3[an]?://[^\s/:@<]++:(?P<s3>[^\s@<]{1,100})@"
    r"|://[^\s/:@<]++:(?P<url>(?:\$\{[^}]{0,200}\}|[^\s/@<]){1,200}+)@"
    r"|\bjdbc:oracle:\w++:[^\s/@<]++/(?P<oracle>[^\s@<]{1,200}+)@"
    r"""|\bmysql\w*+\b[^\n;|<]{0,500}?\s-p["']?(?P<mysql>[^\s"'<]++)"""
)
_IN_FILES = re.compile(
    r"<(?:\w+:)?(?P<tag>password)>(?P<element>[^<]*+(?:<!.*?(?=</|\Z))?)"
    r"|>\s*+(?P<name>[\w.-]++)\s*+</[\w:]+>\s*+<[\w:]+>(?=(?P<following>[^<]*+(?:<!.*?(?=</|\Z))?))"
    r"|>(?P<variable>[\w.-]++)=(?=(?P<assigned>[^<]*+))"
    r"|^[ \t]*+(?P<property>[\w.-]++)[ \t]*[=: ](?=(?P<line>[^\r\n]*+))",
    re.DOTALL | re.MULTILINE,
)


@lru_cache(maxsize=4096)
def is_password(name: str) -> bool:
    return name not in ("PWD", "OLDPWD") and _NAME.search(name) is not None and _ABOUT.search(name.lstrip("-")) is None


def is_password_flag(argument: str) -> bool:
    return re.fullmatch(r"--?[\w.-]+", argument) is not None and is_password(argument)


def could_be_password(value: str) -> bool:
    return value.lower() not in ("", "true", "false")


def reference_to(connection: str, *, for_url: bool = False) -> str:
    return f"${{connection:{connection}{':url' * for_url}}}"


def password_spans(text: str, *, one_argument: bool) -> list[tuple[int, int]]:
    """Where text such as `--password x` or `jdbc:...;password=x` holds one."""
    if one_argument and (whole := _WHOLE_ASSIGNMENT.fullmatch(text)) and is_password(whole[1]):
        return [whole.span(2)] if could_be_password(whole[2]) else []
    spans = sorted(_inline_spans(text))
    # What looks like one inside an expression is a piece of that expression.
    outside = _EXPRESSION.sub(lambda match: "$" + "\0" * (len(match[0]) - 1), text) if spans else text
    kept: list[tuple[int, int]] = []
    for start, end in spans:
        if outside[start] != "\0" and (not kept or start >= kept[-1][1]) and could_be_password(text[start:end]):
            kept.append((start, end))
    return kept


def masked(text: str, known: Iterable[str]) -> str:
    """A whole file with its passwords hidden and its lines kept. It works on the text, which may not parse."""
    named = (
        match.span(match.lastgroup or 0)
        for match in _IN_FILES.finditer(text)
        if (name := match["tag"] or match["name"] or match["variable"] or match["property"]) == "-p"
        or is_password(name)
    )
    pieces, done = [], 0
    for start, end in sorted([*named, *_inline_spans(text)]):
        if end > done and not _EXPRESSION.fullmatch(text[start:end].strip()):
            pieces += [text[done:start], re.sub(r"[^\r\n]+", MASK, text[max(start, done) : end])]
            done = end
    return mask_values("".join(pieces) + text[done:], (value for value in known if "\n" not in value))


def _inline_spans(text: str) -> Iterator[tuple[int, int]]:
    yield from (match.span(match.lastgroup or 0) for match in _BY_POSITION.finditer(text))
    for key in re.finditer(_KEY, text) if re.search("(?i)pass|pwd|secret|token|key", text) else ():
        match = _ASSIGNED.match(text, key.start()) if is_password(key[0]) else None
        if match and (key[0].startswith("-") or not match["spaced"]):
            yield match.span(match.lastgroup or 0)
