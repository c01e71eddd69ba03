"""Dates and times in XML Schema's spelling, as the numbers that Avro stores. Other spellings are a ValueError."""

from __future__ import annotations

import re
from collections.abc import Callable
from datetime import date
from functools import lru_cache, partial
from typing import NamedTuple

_CLOCK = r"(\d\d):([0-5]\d)(?::([0-5]\d)(?:[.,](\d+))?)?"
_TIME = re.compile(_CLOCK, re.ASCII)
_MOMENT = re.compile(rf"(\d{{4}}-\d\d-\d\d)(?:[T ]{_CLOCK})?(Z|[+-](?:0\d|1[0-4])(?::?[0-5]\d)?)?", re.ASCII)
_EPOCH = date(1970, 1, 1).toordinal()
_DAY = 86_400


class TimeType(NamedTuple):
    stored: str
    read: Callable[[str], int]
    example: str


def timestamp(digits: int, text: str, *, local: bool = False) -> int:
    """In units of 10 ** -digits seconds. Without an offset, the time is UTC."""
    found = _MOMENT.fullmatch(text)
    if found is None or (local and found[6]):
        raise ValueError
    day, hours, minutes, seconds, fraction, zone = found.groups()
    midnight = (_days(day) * _DAY - (_offset(zone) if zone else 0)) * int(10**digits)
    return midnight + _since_midnight(digits, hours, minutes, seconds, fraction) if hours else midnight


def _date(text: str) -> int:
    found = _MOMENT.fullmatch(text)
    if found is None or any(int(part) for part in found.group(2, 3, 4, 5) if part):
        raise ValueError
    return _days(found[1])


def _time(digits: int, text: str) -> int:
    found = _TIME.fullmatch(text)
    if found is None or found[1] == "24":
        raise ValueError
    return _since_midnight(digits, *found.groups())


def _since_midnight(digits: int, hours: str, minutes: str, seconds: str | None, fraction: str | None) -> int:
    whole = int(hours) * 3600 + int(minutes) * 60 + (int(seconds) if seconds else 0)
    if whole >= _DAY and (whole > _DAY or int(fraction or 0)):  # 24:00:00 is the end of the day.
        raise ValueError
    return whole * int(10**digits) + (int(fraction[:digits].ljust(digits, "0")) if fraction else 0)


@lru_cache(maxsize=16_384)
def _days(day: str) -> int:
    return date.fromisoformat(day).toordinal() - _EPOCH


def _offset(zone: str) -> int:
    if zone == "Z":
        return 0
    seconds = int(zone[1:3]) * 3600 + (int(zone[-2:]) * 60 if len(zone) > 3 else 0)
    return -seconds if zone[0] == "-" else seconds


_DIGITS = {"millis": 3, "micros": 6, "nanos": 9}
TIME_TYPES = {
    "date": TimeType("int", _date, "2026-03-04"),
    "time-millis": TimeType("int", partial(_time, 3), "18:30:00"),
    "time-micros": TimeType("long", partial(_time, 6), "18:30:00"),
    **{
        f"timestamp-{unit}": TimeType("long", partial(timestamp, digits), "2026-03-04T18:30:00Z")
        for unit, digits in _DIGITS.items()
    },
    **{
        f"local-timestamp-{unit}": TimeType("long", partial(timestamp, digits, local=True), "2026-03-04T18:30:00")
        for unit, digits in _DIGITS.items()
    },
}
