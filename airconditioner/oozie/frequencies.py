"""The nominal times of a coordinator, and the instances of a dataset. Finding one takes constant time."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple

from airconditioner.oozie.cron import Cron
from airconditioner.oozie.times import shifted, start_of
from airconditioner.oozie.values import ExpressionError

MINUTE = timedelta(minutes=1)
_DAY = timedelta(days=1)
_PERIODIC = re.compile(r"(?:(minutes|hours|days|months|endOfDays|endOfWeeks|endOfMonths)\()?(-?\d{1,9})(?:\.0)?\)?")
_STEPS = {
    None: ("minutes", 1),
    "minutes": ("minutes", 1),
    "hours": ("minutes", 60),
    "days": ("days", 1),
    "months": ("months", 1),
    "endOfDays": ("days", 1),
    "endOfWeeks": ("days", 7),
    "endOfMonths": ("months", 1),
}
_ROUGH_LENGTH = {"minutes": MINUTE, "days": _DAY, "months": timedelta(days=365.2425 / 12)}


class Grid(NamedTuple):
    """Times at `size` units from each other, numbered from `first`."""

    first: datetime
    size: int
    unit: str
    zone: tzinfo

    def at(self, index: int) -> datetime:
        return shifted(self.first, index * self.size, self.unit, self.zone)

    def number(self, moment: datetime) -> int:
        """Of the last time that is not after the moment; negative before the first."""
        index = (moment - self.first) // (self.size * _ROUGH_LENGTH[self.unit])
        while self.at(index) <= moment:
            index += 1
        while self.at(index) > moment:
            index -= 1
        return index

    def after(self, moment: datetime) -> datetime | None:
        return self.at(max(self.number(moment) + 1, 0))

    def latest(self, moment: datetime) -> datetime | None:
        return self.at(self.number(moment)) if moment >= self.first else None

    @property
    def standard(self) -> str | None:
        """A cron line in UTC with exactly these times, if there is one."""
        first, count = self.first, self.size
        if self.unit != "minutes" and self.zone is not UTC:
            return None
        if self.unit == "months":
            months = ",".join(map(str, range((first.month - 1) % count + 1, 13, count))) if count > 1 else "*"
            return (
                f"{first.minute} {first.hour} {first.day} {months} *" if first.day <= 28 and 12 % count == 0 else None
            )
        minutes = count * 1440 if self.unit == "days" else count
        if 60 % minutes == 0:
            return Cron(f"{first.minute % minutes}/{minutes} * * * *").standard
        if minutes % 60 == 0 and 1440 % minutes == 0:
            return Cron(f"{first.minute} {first.hour % (minutes // 60)}/{minutes // 60} * * *").standard
        return f"{first.minute} {first.hour} * * {first.isoweekday() % 7}" if minutes == 7 * 1440 else None


class CronTimes(NamedTuple):
    """The line is read in the processing zone.

    A match that is a day or more after the one before moves by the change in `zone`'s daylight saving since `start`.
    """

    cron: Cron
    start: datetime
    zone: tzinfo
    processing_zone: tzinfo

    def after(self, moment: datetime) -> datetime | None:
        return next((time for time in self._times(moment - self._slack, backwards=False) if time > moment), None)

    def latest(self, moment: datetime) -> datetime | None:
        return next((time for time in self._times(moment + self._slack, backwards=True) if time <= moment), None)

    @property
    def standard(self) -> str | None:
        return self.cron.standard if self.zone is self.processing_zone is UTC else None

    @property
    def _slack(self) -> timedelta:
        return timedelta() if self.zone is UTC else timedelta(hours=2)

    def _times(self, since: datetime, *, backwards: bool) -> Iterator[datetime]:
        for match in self.cron.matches(
            since if backwards else max(since, self.start), self.processing_zone, backwards=backwards
        ):
            if match < self.start:
                return
            change = self._saving(self.start) - self._saving(match)
            if change:
                before = next(self.cron.matches(match - MINUTE, self.processing_zone, backwards=True), self.start)
                change *= match - max(before, self.start - MINUTE) >= _DAY
            yield match + change

    def _saving(self, moment: datetime) -> timedelta:
        return moment.astimezone(self.zone).dst() or timedelta()


def grid(frequency: str, start: datetime, zone: tzinfo) -> Grid:
    written = _PERIODIC.fullmatch(frequency)
    if written is None or int(written[2]) < 1:
        raise ExpressionError(f"{frequency!r} is no frequency such as 15, hours(2), days(1) or endOfMonths(1)")
    name = written[1]
    unit, factor = _STEPS[name]
    first = start_of(name.removeprefix("endOf"), start, zone, 1) if name and name.startswith("endOf") else start
    if int(written[2]) * factor > timedelta(days=36600) / _ROUGH_LENGTH[unit]:
        raise ExpressionError(f"the frequency {frequency!r} is longer than a century")
    return Grid(first, int(written[2]) * factor, unit, zone)


def nominal_times(frequency: str, start: datetime, zone: tzinfo, processing_zone: tzinfo = UTC) -> Grid | CronTimes:
    if len(frequency.split()) < 2:
        return grid(frequency, start, zone)
    return CronTimes(Cron(frequency), start, zone, processing_zone)
