"""Dates and times in XML Schema's spelling, as the numbers that Avro stores. Other spellings are a ValueError."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

# Python's own reader takes more, and reads 10.5 as half a second past ten. So it sees only what these let through.
_CLOCK = r"(?:[01]\d|2[0-3]):\d\d(?::\d\d(?:[.,](?P<fraction>\d+))?)?"
_ZONE = r"Z|[+-](?:0\d|1[0-4])(?::?[0-5]\d)?"
_TIME = re.compile(_CLOCK, re.ASCII)
_MOMENT = re.compile(rf"\d{{4}}-\d\d-\d\d[T ]{_CLOCK}({_ZONE})?", re.ASCII)
_MIDNIGHT = re.compile(rf"(\d{{4}}-\d\d-\d\d)(?:[T ](00|24):00(?::00(?:[.,]0+)?)?)?({_ZONE})?", re.ASCII)
_EPOCH = datetime(1970, 1, 1)
_UTC_EPOCH = _EPOCH.replace(tzinfo=UTC)
_DAY = 86_400
_PER_SECOND = {3: 10**3, 6: 10**6, 9: 10**9}


class TimeType(NamedTuple):
    stored: str
    read: Callable[[str], int]
    example: str
    span: range  # What readers can turn into a date or a time.


def timestamp(digits: int, text: str, local: bool = False) -> int:
    """In units of 10 ** -digits seconds. Without an offset, the time is UTC."""
    found = _MOMENT.fullmatch(text)
    if found is None:
        day, days_later, zone = _midnight(text)
        return timestamp(digits, f"{day}T00:00{zone}", local) + days_later * _DAY * _PER_SECOND[digits]
    fraction, zone = found.groups()
    if local and zone:
        raise ValueError
    since = datetime.fromisoformat(text) - (_UTC_EPOCH if zone else _EPOCH)
    whole = (since.days * _DAY + since.seconds) * _PER_SECOND[digits]
    return whole + int(fraction[:digits].ljust(digits, "0")) if fraction else whole


def _date(text: str) -> int:
    day, days_later, _ = _midnight(text)
    return (datetime.fromisoformat(day) - _EPOCH).days + days_later


def _time(digits: int, text: str) -> int:
    if not _TIME.fullmatch(text):
        raise ValueError
    return timestamp(digits, f"1970-01-01T{text}")


def _midnight(text: str) -> tuple[str, int, str]:
    """A date alone, or with 00:00:00, or with 24:00:00, which begins the next day."""
    found = _MIDNIGHT.fullmatch(text)
    if found is None:
        raise ValueError
    return found[1], int(found[2] == "24"), found[3] or ""


def _years_1_to_9999(per_day: int) -> range:
    return range((datetime.min - _EPOCH).days * per_day, ((datetime.max - _EPOCH).days + 1) * per_day)


_DIGITS = {"millis": 3, "micros": 6, "nanos": 9}
TIME_TYPES = {
    "date": TimeType("int", _date, "2026-03-04", _years_1_to_9999(1)),
    "time-millis": TimeType("int", partial(_time, 3), "18:30:00", range(_DAY * 10**3)),
    "time-micros": TimeType("long", partial(_time, 6), "18:30:00", range(_DAY * 10**6)),
    **{
        f"timestamp-{unit}": TimeType(
            "long", partial(timestamp, digits), "2026-03-04T18:30:00Z", _years_1_to_9999(_DAY * 10**digits)
        )
        for unit, digits in _DIGITS.items()
    },
    **{
        f"local-timestamp-{unit}": TimeType(
            "long", partial(timestamp, digits, local=True), "2026-03-04T18:30:00", _years_1_to_9999(_DAY * 10**digits)
        )
        for unit, digits in _DIGITS.items()
    },
}
