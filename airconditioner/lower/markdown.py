"""Users' text in the Markdown that Airflow shows. It stays text."""

import re


def code(text: str) -> str:
    text = " ".join(text.split())
    fence = _fence(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def code_block(text: str) -> str:
    fence = _fence(text, 3)
    return f"{fence}text\n{text}\n{fence}"


def plain(text: str) -> str:
    """As one line of prose. An underscore within a word is no markup."""
    return re.sub(r"[\\`*\[\]<>&~$|]|(?<![^\W_])_|_(?![^\W_])|^[-+#=]", r"\\\g<0>", " ".join(text.split()))


def _fence(text: str, shortest: int) -> str:
    return "`" * max(shortest, 1 + max(map(len, re.findall("`+", text)), default=0))
