"""Finds files of GitHub events, and reads the few fields that are stored."""

import json
import logging
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NoReturn

import msgspec

_SUFFIXES = (".json", ".jsonl", ".ndjson")
_REMEDY = "mend or remove the file. Nothing was loaded."
_log = logging.getLogger(__name__)


class Actor(msgspec.Struct, gc=False):
    id: Annotated[int, msgspec.Meta(ge=-(2**31), lt=2**31)]  # What the column holds.
    login: str


class Event(msgspec.Struct, gc=False):
    id: Annotated[str, msgspec.Meta(max_length=255)] | int
    type: str | None
    actor: Actor

    def __post_init__(self) -> None:
        if b"\0" in f"{self.id}{self.type}{self.actor.login}".encode():
            raise ValueError("PostgreSQL cannot store the character NUL")


class BadFile(Exception):
    """Says `file:line:column: cause`."""


_DECODER: msgspec.json.Decoder[Event | list[Event]] = msgspec.json.Decoder(Event | list[Event], strict=False)


def find_files(folder: str) -> list[str]:
    """Sorted, so that it is always the same event that comes first."""
    root = Path(__file__).absolute().parent / folder
    found: list[str] = []
    others = 0
    visited: set[Path] = set()
    for parent, folders, names in os.walk(root, onerror=_give_up, followlinks=True):
        if (real := Path(parent).resolve()) in visited:  # Through a link, perhaps in a circle.
            folders.clear()
            continue
        visited.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        wanted = [name for name in names if name.lower().endswith(_SUFFIXES) and not name.startswith(".")]
        found += (str(Path(parent, name)) for name in wanted)
        others += len(names) - len(wanted)
    _log.info("%d JSON files in %s, and %d other files that are not loaded", len(found), root, others)
    return sorted(found)


def read_events(path: str) -> list[Event]:
    """A file holds events, or arrays of them, one after another. That covers JSON Lines and a single array."""
    data = Path(path).read_bytes()
    encoding = json.detect_encoding(data)
    try:
        values = _DECODER.decode_lines(data if encoding == "utf-8" else data.decode(encoding))
    except (ValueError, RecursionError):
        return _read_with_positions(path, data, encoding)
    if not values and path.lower().endswith(".json"):
        raise BadFile(f"{path}:1:1: the file is empty, as a failed download leaves it; {_REMEDY}")
    return [event for value in values for event in (value if isinstance(value, list) else (value,))]


def _read_with_positions(path: str, data: bytes, encoding: str) -> list[Event]:
    """Several times slower, but it knows where it is. It also passes half an emoji in a field that is not stored."""
    text, start, events = "", 0, []
    try:
        text = data.decode(encoding)
        for start, value in _values(text):  # noqa: B007
            events.append(msgspec.convert(value, Event, strict=False))
    except UnicodeDecodeError as error:
        text = error.object[: error.start].decode(error.encoding)
        start, cause = len(text), f"this is not valid {error.encoding.upper()}"
    except json.JSONDecodeError as error:
        start, cause = error.pos, f"this is not valid JSON: {error.msg.removesuffix(' at')}"
    except ValueError as error:
        cause = f"this is no event that can be stored: {error}"
    else:
        return events
    line, column = text.count("\n", 0, start) + 1, start - text.rfind("\n", 0, start)
    raise BadFile(f"{path}:{line}:{column}: {cause}; {_REMEDY}")


def _values(text: str) -> Iterator[tuple[int, object]]:
    """Each event, with the offset at which it starts."""
    end = 0
    while begun := re.compile(r"\S").search(text, end):
        value, end = _value_at(text, begun.start())
        if not isinstance(value, list):
            yield begun.start(), value
            continue
        after = begun.end()
        while item := re.compile(r"[^\s,]").search(text, after, end - 1):
            value, after = _value_at(text, item.start())
            yield item.start(), value


def _value_at(text: str, start: int) -> tuple[object, int]:
    try:
        return json.JSONDecoder().raw_decode(text, start)
    except RecursionError:
        raise json.JSONDecodeError("nested too deeply", text, start) from None


def _give_up(error: OSError) -> NoReturn:
    raise error
