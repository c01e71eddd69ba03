"""Which instances of a dataset a run means, and their URIs."""

from __future__ import annotations

import calendar
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime, timedelta, tzinfo
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from airconditioner.diagnostics import Misread, Place
from airconditioner.oozie import limits
from airconditioner.oozie.frequencies import MINUTE, Grid, grid
from airconditioner.oozie.references import REFERENCE, TIME_VARIABLES
from airconditioner.oozie.times import parse_time, shifted, shifted_by, start_of, zone_named
from airconditioner.oozie.values import ExpressionError, fraction, whole

_BATCH = 50  # Hadoop's client takes seconds to start, so it is asked about many paths at once.
_CALL = re.compile(r"(current|offset|latest|future|absolute|endOfDays|endOfWeeks|endOfMonths)\((.*)\)")
_ENDS = {"offset": "offset", "latest": "latest", "future": "future"}  # Any other range ends with `current`.

Existing = Callable[[Sequence[str]], set[str]]


class Dataset(NamedTuple):
    instances: Grid
    uri_template: str
    done_flag: str
    processing_zone: tzinfo

    @classmethod
    def of(cls, settings: Mapping[str, str], processing_zone: tzinfo) -> Dataset:
        zone = zone_named(settings.get("timezone", "UTC"))
        instances = grid(settings["frequency"], parse_time(settings["initial_instance"]), zone)
        return cls(instances, settings["uri_template"], settings.get("done_flag", "_SUCCESS"), processing_zone)

    def uri(self, instance: datetime) -> str:
        fields = f"{instance.astimezone(self.processing_zone):%Y %m %d %H %M}".split()
        values = dict(zip(TIME_VARIABLES, fields, strict=True))
        uri = REFERENCE.sub(lambda match: values.get(match[1], match[0]), self.uri_template)
        return _evaluated(uri, values) if "${" in uri else uri

    def marker(self, uri: str) -> str:
        """What exists once the instance is complete."""
        return f"{uri.rstrip('/')}/{self.done_flag}" if self.done_flag and not uri.startswith("hcat:") else uri

    def hours_in_day(self, nominal: datetime, steps: int) -> int:
        day, zone = self._stepped(nominal, steps), self.instances.zone
        return -1 if day is None else (start_of("Days", day, zone, 1) - start_of("Days", day, zone, 0)) // (60 * MINUTE)

    def days_in_month(self, nominal: datetime, steps: int) -> int:
        day = self._stepped(nominal, steps)
        return -1 if day is None else calendar.monthrange(day.year, day.month)[1]

    def minutes_ahead_of(self, zone: tzinfo, nominal: datetime) -> int:
        own, other = (nominal.astimezone(each).utcoffset() or timedelta() for each in (self.instances.zone, zone))
        return (own - other) // MINUTE

    def _stepped(self, nominal: datetime, steps: int) -> datetime | None:
        first, count, unit, zone = self.instances
        return shifted(nominal, steps * count, unit, zone).astimezone(zone) if nominal >= first else None


class Run(NamedTuple):
    """`existing` tells which of some paths are there."""

    nominal: datetime
    actual: datetime
    existing: Existing

    def uris(self, dataset: Dataset, start: str, end: str | None = None) -> list[str] | None:
        """Of one instance, or of a range. None while `latest` or `future` finds too few.

        As in Oozie, a range lists the newest first, but for `future`, and leaves out what is before the first instance.
        """
        check_instances(start, end)
        (kind, first), (last_kind, last) = _call(start), _call(end or start)
        if not end and kind == "absolute":
            return [dataset.uri(parse_time(first[0]))]
        instances = dataset.instances
        if kind in ("latest", "future"):
            return self._found(dataset, kind, _count(first[0]), _count(last[0]), _count(last[-1]))
        if self.nominal < instances.first:
            return []
        low, high = (
            self._index(instances, kind, first, round_up=bool(end)),
            self._index(instances, last_kind, last, round_up=False),
        )
        if low > high + (kind == "offset"):
            raise ExpressionError(f"the range starts with {start}, which is after its end, {end}")
        if high - max(low, 0) >= limits.INSTANCES:
            raise ExpressionError(
                f"the range from {start} to {end} is past the limit of {limits.INSTANCES:,} instances"
            )
        return [dataset.uri(instances.at(index)) for index in range(high, max(low, 0) - 1, -1)]

    def _index(self, instances: Grid, kind: str, arguments: list[str], *, round_up: bool) -> int:
        current = instances.number(self.nominal)
        if kind == "current":
            return current + _count(arguments[0])
        if kind == "offset":
            moment = shifted_by(instances.at(current), _count(arguments[0]), arguments[-1], instances.zone)
        elif kind == "absolute":
            moment = parse_time(arguments[0])
        else:
            moment = start_of(kind.removeprefix("endOf"), self.nominal, instances.zone, _count(arguments[0]) + 1)
        index = instances.number(moment)
        if kind != "offset" and (index < 0 or instances.at(index) != moment):
            raise ExpressionError(f"{kind}({arguments[0]}) is no instance of the dataset")
        return index + (round_up and instances.at(index) != moment)

    def _found(self, dataset: Dataset, kind: str, low: int, high: int, reach: int) -> list[str] | None:
        """These two count only the instances that are there."""
        if kind == "latest":
            indexes, skipped, needed = range(dataset.instances.number(self.actual), -1, -1), -high, 1 - low
        else:
            current = dataset.instances.number(self.nominal)
            indexes, skipped, needed = range(current, current + reach + 1) if current >= 0 else range(0), low, high + 1
        candidates: Iterable[str] = (dataset.uri(dataset.instances.at(index)) for index in indexes)
        found: list[str] = []
        while len(found) < needed and (batch := list(islice(candidates, _BATCH))):
            there = self.existing([dataset.marker(uri) for uri in batch])
            found += (uri for uri in batch if dataset.marker(uri) in there)
        return found[skipped:needed] if len(found) >= needed else None


def check_instances(start: str, end: str | None = None) -> None:
    """What can be told of an instance or a range without a run."""
    (kind, first), (last_kind, last) = _call(start), _call(end or start)
    if end and last_kind != _ENDS.get(kind, "current"):
        raise ExpressionError(f"a range cannot start with {start} and end with {end}", "use one function for both")
    if kind in ("current", "latest", "future"):
        low, high = _count(first[0]), _count(last[0])
        if low > high:
            raise ExpressionError(f"the range starts with {start}, which is after its end, {end}", "swap them")
        if (kind == "latest" and high > 0) or (kind == "future" and low < 0):
            raise ExpressionError("coord:latest counts from 0 down, and coord:future from 0 up")


def _evaluated(uri: str, values: Mapping[str, str]) -> str:
    """Oozie evaluates a URI once more for each instance, which `${"$"}{MONTH + 0}` uses to drop a leading zero."""
    from airconditioner.oozie.files import OozieSource, Text
    from airconditioner.oozie.scope import GAP, Scope

    place = Place(OozieSource("uri-template"))
    scope = Scope(Path(), Text("", place), {name: Text(value, place) for name, value in values.items()}, "instance")
    try:
        evaluated = scope.known(Text(uri, place))
    except Misread as misread:
        raise ExpressionError(f"in the URI {uri!r}: {misread.problem.message}") from None
    if GAP.search(evaluated):
        raise ExpressionError(f"the URI {uri!r} may use no variables but {', '.join(TIME_VARIABLES)}")
    return evaluated


def _count(argument: str) -> int:
    """Division gives fractions, as in coord:current(coord:tzOffset() / 60), and Oozie cuts them off."""
    return whole(fraction(argument))


def _call(instance: str) -> tuple[str, list[str]]:
    written = _CALL.fullmatch(instance.strip())
    if written is None:
        parse_time(instance)
        return "absolute", [instance]
    return written[1], [argument.strip() for argument in written[2].split(",")]
