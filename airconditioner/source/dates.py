"""Dates, times of day and time zones."""

import re
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from airconditioner.diagnostics import Misread, suggest
from airconditioner.source.nodes import Node, Scalar, as_name, describe, mismatch

_TIME = r"([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:\.([0-9]{1,9}))?)?"
_DATE = r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})"
_OFFSET = r"Z|z|UTC|([-+])([0-9]{1,2})(?::?([0-5][0-9]))?"
_MOMENT = rf"{_DATE}(?:(?:[Tt]| +){_TIME} *({_OFFSET})?)?"
_YEAR_LAST = r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2,4}\b"
# Moments nearer to the calendar's ends overflow when Airflow moves them between zones.
_EARLIEST, _LATEST = datetime(1000, 1, 1, tzinfo=UTC), datetime(9999, 12, 29, tzinfo=UTC)


def looks_like_date(scalar: Scalar) -> bool:
    return isinstance(scalar.value, date) or re.fullmatch(_MOMENT, scalar.text.strip()) is not None


def looks_like_time(scalar: Scalar) -> bool:
    return re.fullmatch(_TIME, scalar.text.strip()) is not None


def as_date(node: Node, subject: str) -> date:
    """A date, or a datetime where a time of day was given."""
    if isinstance(node, Scalar):
        if isinstance(node.value, date):
            return node.value
        text = node.text.strip()
        if match := re.fullmatch(_MOMENT, text):
            try:
                day = date(*map(int, match.groups()[:3]))
                if match[4] is None:
                    return day
                return datetime.combine(day, _time(*match.groups()[3:7]), _offset(*match.groups()[7:]))
            except ValueError:
                message = f"{subject} is {describe(node)}, which is not in the calendar"
                raise Misread(node.place, message, "write year-month-day, such as 2026-03-04") from None
        if re.match(_YEAR_LAST, text):
            message = f"{subject} is {describe(node)}, which is ambiguous: day and month may come in either order"
            raise Misread(node.place, message, "write year-month-day, such as 2026-03-04")
    raise mismatch(node, subject, "a date", "write 2026-03-04, or 2026-03-04T18:30:00+01:00")


def as_moment(node: Node, subject: str, zone: tzinfo, *, whole_day: bool = False) -> datetime:
    """A moment with a zone. A bare date is the start of that day or, with `whole_day`, its end."""
    moment = as_date(node, subject)
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time.max if whole_day else time.min)
    if moment.tzinfo is None:
        moment = moment.replace(tzinfo=zone)
    return min(max(moment, _EARLIEST), _LATEST).astimezone(UTC)


def as_time(node: Node, subject: str) -> time:
    if isinstance(node, Scalar):
        if isinstance(node.value, time):
            return node.value
        if match := re.fullmatch(_TIME, node.text.strip()):
            try:
                return _time(*match.groups())
            except ValueError:
                pass
        if isinstance(node.value, int) and not node.place.line:
            raise mismatch(node, subject, "a time of day", "quote it: YAML 1.1 loaders read 18:30 as the number 1110")
    raise mismatch(node, subject, "a time of day", "write it like 18:30; the game's timezone applies")


def zone_of(node: Node | None) -> ZoneInfo | None:
    """The named zone of a datetime from `conf`. An offset alone names none."""
    zone = getattr(node.value, "tzinfo", None) if isinstance(node, Scalar) else None
    return zone if isinstance(zone, ZoneInfo) else None


def as_zone(node: Node, subject: str) -> ZoneInfo:
    if isinstance(node, Scalar) and isinstance(node.value, ZoneInfo):
        return node.value
    name = as_name(node, subject).text
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        hint = suggest(name, sorted(available_timezones()), "write an IANA name, such as Europe/Berlin")
        raise Misread(node.place, f"unknown time zone {describe(node)}", hint) from None


def _time(hour: str, minute: str, second: str | None, fraction: str | None) -> time:
    return time(int(hour), int(minute), int(second or 0), int((fraction or "").ljust(6, "0")[:6]))


def _offset(written: str | None, sign: str | None, hours: str | None, minutes: str | None) -> tzinfo | None:
    if written is None:
        return None
    offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
    return timezone(-offset if sign == "-" else offset)
