"""A file that is read in the middle of its save may be valid YAML, and lack half of the tasks or dependencies."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import TypeVar

from airconditioner.diagnostics import AirconditionerException
from airconditioner.source.documents import ENVIRONMENTS, SECTIONS, SUFFIXES

T = TypeVar("T")


def again_if_changed(folder: Path | None, build: Callable[[], T]) -> T:
    """Builds a second time if the YAML changes meanwhile. A save is far quicker than a build, so it is over by then."""
    if folder is None:
        return build()
    before = _stamps(folder)
    try:
        built = build()
    except AirconditionerException:
        if _stamps(folder) == before:
            raise
        return build()
    return built if _stamps(folder) == before else build()


def _stamps(folder: Path) -> dict[str, tuple[int, int]]:
    stamps = {}
    trees = (level for name in (*SECTIONS, ENVIRONMENTS) for level in os.walk(folder / name))
    for parent, _, names in chain(islice(os.walk(folder), 1), trees):
        for path in (f"{parent}/{name}" for name in names if name.lower().endswith(SUFFIXES)):
            with suppress(OSError):  # Reading it will say what is wrong.
                status = os.stat(path)  # noqa: PTH116
                stamps[path] = status.st_mtime_ns, status.st_size
    return stamps
