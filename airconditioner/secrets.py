"""Keeps the values of secret-looking keys out of everything that is shown."""

import re
from collections.abc import Iterable, Sequence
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


def mask_line(lines: Sequence[str], index: int) -> str:
    """A line of YAML that is safe to show. It works on the text, since the file may not parse."""
    line = lines[index]
    indent = _indent(line)
    if _lies_under_secret(lines, index):
        return line[:indent] + MASK
    for key in re.finditer(_KEY, line):
        # A key in the first column names a game or a task.
        if key.start() > 0 and is_secret(key[1]) and line[key.end() :].strip():
            return f"{line[: key.end()]} {MASK}"
    return line


def is_masked(lines: Sequence[str], index: int, column: int) -> bool:
    return index < len(lines) and mask_line(lines, index)[: column + 2] != lines[index][: column + 2]


def _lies_under_secret(lines: Sequence[str], index: int) -> bool:
    depth = _depth(lines[index])
    for above in range(index - 1, -1, -1):
        line = lines[above]
        if not line.strip() or line.lstrip().startswith("#") or _depth(line) >= depth:
            continue
        depth = _depth(line)
        if _indent(line) == 0:
            return False
        if any(is_secret(key[1]) for key in re.finditer(_KEY, line)):
            return True
    return False


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _depth(line: str) -> int:
    # The items of a list may stand in the same column as its key.
    return len(line) - len(line.lstrip("- \t"))
