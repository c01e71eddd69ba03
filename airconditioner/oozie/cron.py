"""Oozie's cron lines: five fields of Quartz, where 1 is Sunday and L, W and # exist."""

from __future__ import annotations

import calendar
import re
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from airconditioner.oozie.date_format import MONTHS, WEEKDAYS
from airconditioner.oozie.values import ExpressionError

_LONGEST_GAP = 41 * 366  # Days between two fifth Mondays of February, at worst.
_ANY = ("*", "?")


class Cron:
    """`standard` is the same line in the cron that Airflow reads, where there is one."""

    def __init__(self, line: str) -> None:
        fields = line.upper().split()
        if len(fields) != 5:
            raise ExpressionError(f"{line!r} is neither a number of minutes nor a cron line of five fields")
        minute, hour, day, month, weekday = fields
        minutes, hours = _numbers(minute, "minute", 0, 59), _numbers(hour, "hour", 0, 23)
        self._times = [time(hour, minute) for hour in hours for minute in minutes]
        self._months = _numbers(month, "month", 1, 12, MONTHS)
        tests = [read(field) for read, field in ((_day_test, day), (_weekday_test, weekday)) if field not in _ANY]
        self._day_tests = tests or [lambda _: True]
        self.standard: str | None = None
        if len(tests) < 2 and not re.search(r"L|W(?!ED)|#", day + weekday):
            days = "*" if day in _ANY else _listed(_numbers(day, "day", 1, 31), 1, 31)
            weekdays = "*" if weekday in _ANY else _listed([number - 1 for number in _weekdays(weekday)], 0, 6)
            parts = _listed(minutes, 0, 59), _listed(hours, 0, 23), days, _listed(self._months, 1, 12), weekdays
            self.standard = " ".join(parts)
        if next(self.matches(datetime(2000, 1, 1, tzinfo=UTC), UTC), None) is None:
            raise ExpressionError(f"the cron line {line!r} names no day that exists")

    def matches(self, since: datetime, zone: tzinfo, *, backwards: bool = False) -> Iterator[datetime]:
        """From `since` on, itself included. The zone has a fixed offset."""
        day, gap = since.astimezone(zone).date(), 0
        while gap < _LONGEST_GAP and date.min < day < date.max:
            gap += 1
            if day.month in self._months and any(test(day) for test in self._day_tests):
                gap = 0
                for clock in reversed(self._times) if backwards else self._times:
                    moment = datetime.combine(day, clock, zone)
                    if moment <= since if backwards else moment >= since:
                        yield moment.astimezone(UTC)
            day += timedelta(days=-1 if backwards else 1)


def _day_test(field: str) -> Callable[[date], bool]:
    special = re.fullmatch(r"(?:L(?:-(\d\d?))?|(\d\d?)(?=W))(W?)", field)
    if special is None:
        days = set(_numbers(field, "day", 1, 31))
        return lambda day: day.day in days

    def test(day: date) -> bool:
        last = calendar.monthrange(day.year, day.month)[1]
        wanted = int(special[2]) if special[2] else last - int(special[1] or 0)
        if special[3] and 1 <= wanted <= last:  # The nearest working day, within the month.
            weekday = day.replace(day=wanted).isoweekday()
            wanted += (2 if wanted == 1 else -1) if weekday == 6 else (-2 if wanted == last else 1) * (weekday == 7)
        return day.day == wanted

    return test


def _weekday_test(field: str) -> Callable[[date], bool]:
    special = re.fullmatch(r"(\d|[A-Z]{3})(?:L|#([1-5]))", field)
    weekdays = _weekdays(special[1] if special else "7" if field == "L" else field)

    def test(day: date) -> bool:
        if day.isoweekday() % 7 + 1 not in weekdays or special is None:
            return day.isoweekday() % 7 + 1 in weekdays
        return (day.day + 6) // 7 == int(special[2]) if special[2] else (day + timedelta(days=7)).month != day.month

    return test


def _weekdays(field: str) -> list[int]:
    return _numbers(field, "weekday (1 is Sunday)", 1, 7, WEEKDAYS)


def _numbers(field: str, noun: str, low: int, high: int, names: Sequence[str] = ()) -> list[int]:
    by_name = {name[:3].upper(): number for number, name in enumerate(names, 1)}

    def number(word: str) -> int:
        value = int(word) if word.isdecimal() else by_name.get(word, -1)
        if not low <= value <= high:
            raise ExpressionError(f"in the cron line, {word!r} is no {noun} from {low} to {high}")
        return value

    found: set[int] = set()
    for part in field.split(","):
        written = re.fullmatch(r"(?:\*|(\w{1,9})(?:-(\w{1,9}))?|(?=/))(?:/([1-9]\d?))?", part)
        if written is None:
            raise ExpressionError(f"in the cron line, {part!r} is no {noun}")
        start, end, step = written.groups()
        first = number(start) if start else low
        last = number(end) if end else high if step or not start else first
        span = high - low + 1  # A range may wrap around, as 22-2 does.
        found.update((first - low + at) % span + low for at in range(0, (last - first) % span + 1, int(step or 1)))
    return sorted(found)


def _listed(numbers: list[int], low: int, high: int) -> str:
    if len(numbers) > 2 and numbers == list(range(low, high + 1, step := numbers[1] - numbers[0])):
        return "*" if step == 1 else f"*/{step}"
    if len(numbers) > 2 and numbers == list(range(numbers[0], numbers[-1] + 1)):
        return f"{numbers[0]}-{numbers[-1]}"
    return ",".join(map(str, numbers))
