"""The patterns of Java's SimpleDateFormat, in the US locale."""

from __future__ import annotations

import re
from datetime import datetime, timedelta

from airconditioner.oozie.values import ExpressionError

# Python's own names follow the worker's locale.
MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split()  # noqa: SIM905


def formatted(moment: datetime, pattern: str) -> str:
    def piece(match: re.Match[str]) -> str:
        if match[0] == "'":
            raise ExpressionError(f"a quote in the date pattern {pattern!r} is never closed")
        if match[0][0] == "'":
            return match[0][1:-1].replace("''", "'") or "'"
        return _field(moment, match[0][0], len(match[0]))

    return re.sub(r"''|'(?:[^']|'')*+'|'|([a-zA-Z])\1*", piece, pattern)


def _field(moment: datetime, letter: str, width: int) -> str:
    weekday = moment.isoweekday() % 7
    saturday = moment + timedelta(days=6 - weekday)  # A week belongs to the year in which it ends.
    if letter == "E" or (letter in "ML" and width > 2):
        name = WEEKDAYS[weekday] if letter == "E" else MONTHS[moment.month - 1]
        return name if width > 3 else name[:3]
    if letter in "zZX":
        return _zone(f"{moment:%z}", letter, width)
    if letter in "aG":
        return "AD" if letter == "G" else "AM" if moment.hour < 12 else "PM"
    numbers = {
        "y": moment.year,
        "Y": saturday.year,
        "M": moment.month,
        "L": moment.month,
        "w": (saturday.timetuple().tm_yday + 6) // 7,
        "W": (moment.day + 12 - weekday) // 7,
        "D": moment.timetuple().tm_yday,
        "d": moment.day,
        "F": (moment.day + 6) // 7,
        "u": moment.isoweekday(),
        "H": moment.hour,
        "k": moment.hour or 24,
        "K": moment.hour % 12,
        "h": moment.hour % 12 or 12,
        "m": moment.minute,
        "s": moment.second,
        "S": moment.microsecond // 1000,
    }
    if letter not in numbers:
        raise ExpressionError(f"{letter!r} means nothing in a date pattern; put plain letters in single quotes")
    return str(numbers[letter] % 100 if letter in "yY" and width == 2 else numbers[letter]).zfill(width)


def _zone(offset: str, letter: str, width: int) -> str:
    with_colon = f"{offset[:3]}:{offset[3:]}"
    if letter == "Z":
        return offset
    if offset == "+0000":
        return "Z" if letter == "X" else "UTC" if width < 4 else "Coordinated Universal Time"
    return f"GMT{with_colon}" if letter == "z" else offset[:3] if width == 1 else offset if width == 2 else with_colon
