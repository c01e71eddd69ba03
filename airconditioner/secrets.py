"""Keeps the values of secret-looking keys out of everything that is shown."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

MASK = "***"
_SHORTEST_MASKED_BY_VALUE = 4  # Replacing every "1" or "no" would garble the text around it.

_WORDS = (
    r"passw(?:or)?d|passphrase|(?<![a-z])(?:pwd|pass)(?![a-z])|secret|token(?!iz|is)|credential|authorization"
    r"|(?:api|access|private)[-_]?key|keyfile_dict|connection_string"
)
_KEY = r"""(?<![\w.-])([\w.-]+)["']?\s*[:=]"""


@lru_cache(maxsize=4096)
def is_secret(key: str) -> bool:
    """Whether a key looks as if it held a secret. A connection's id only names one."""
    return re.search(_WORDS, key, re.IGNORECASE) is not None and not key.endswith("conn_id")


def mask_values(text: str, secrets: Iterable[str]) -> str:
    """Hide known secrets in text that others wrote, such as a log."""
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= _SHORTEST_MASKED_BY_VALUE:
            text = text.replace(secret, MASK)
    return text


def mask_lines(lines: Iterable[str]) -> Iterator[str]:
    """Lines of YAML that are safe to show. It works on the text, since the file may not parse."""
    secret_depth = None  # That of the secret key under which we are.
    for line in lines:
        is_content = bool(line.strip()) and not line.lstrip().startswith("#")
        if secret_depth is not None and (_depth(line) > secret_depth or not is_content):
            yield line[: _indent(line)] + MASK
            continue
        # A key in the first column names a game or a task.
        key = next((key for key in re.finditer(_KEY, line) if key.start() > 0 and is_secret(key[1])), None)
        secret_depth = _depth(line) if key and is_content and _indent(line) else None
        yield f"{line[: key.end()]} {MASK}" if key and line[key.end() :].strip() else line


def starts_afresh(line: str) -> bool:
    """Whether no line above this one bears on how it and those below it are masked."""
    return line[:1].isalnum()


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _depth(line: str) -> int:
    # The items of a list may stand in the same column as its key.
    return len(line) - len(line.lstrip("- \t"))
