"""Hadoop's conventions for paths, which Oozie's file systems follow too."""

from __future__ import annotations

import re
from collections.abc import Iterator

ALTERNATIVES = re.compile(r"(?<!\\)\{([^{}]*)\}")


def spelt_out(pattern: str) -> Iterator[str]:
    """/a/{b,c} stands for /a/b and /a/c."""
    choice = ALTERNATIVES.search(pattern)
    if choice is None:
        yield pattern
        return
    for alternative in one_spelt_out(choice):
        yield from spelt_out(alternative)


def one_spelt_out(choice: re.Match[str]) -> list[str]:
    return [choice.string[: choice.start()] + each + choice.string[choice.end() :] for each in choice[1].split(",")]


def marks_folder(key: str) -> bool:
    """The empty objects that stand for a folder in an object store: a console's, and EMR's."""
    return key.endswith(("/", "_$folder$"))
