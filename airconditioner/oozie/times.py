"""Oozie's times and zones, and Java's arithmetic on a calendar."""

from __future__ import annotations

import calendar
import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from airconditioner.oozie.values import ExpressionError

PROCESSING_ZONE = "oozie.processing.timezone"
_TIME = re.compile(r"(\d{4})-(\d\d?)-(\d\d?)T(\d\d?):(\d\d?)(?::00(?:\.0+)?)?(Z|[-+]\d\d:?\d\d)")
_OFFSET = re.compile(r"(?:GMT|UTC)?([-+])(\d\d?):?(\d\d)?")
# Java's three-letter names that the time zone database lacks.
_JAVA_NAMES = {
    "ACT": "Australia/Darwin",
    "AET": "Australia/Sydney",
    "AGT": "America/Argentina/Buenos_Aires",
    "ART": "Africa/Cairo",
    "AST": "America/Anchorage",
    "BET": "America/Sao_Paulo",
    "BST": "Asia/Dhaka",
    "CAT": "Africa/Harare",
    "CNT": "America/St_Johns",
    "CST": "America/Chicago",
    "CTT": "Asia/Shanghai",
    "EAT": "Africa/Addis_Ababa",
    "ECT": "Europe/Paris",
    "IET": "America/Indiana/Indianapolis",
    "IST": "Asia/Kolkata",
    "JST": "Asia/Tokyo",
    "MIT": "Pacific/Apia",
    "NET": "Asia/Yerevan",
    "NST": "Pacific/Auckland",
    "PLT": "Asia/Karachi",
    "PNT": "America/Phoenix",
    "PRT": "America/Puerto_Rico",
    "PST": "America/Los_Angeles",
    "SST": "Pacific/Guadalcanal",
    "VST": "Asia/Ho_Chi_Minh",
}
_UTC_NAMES = ("UTC", "Z", "GMT", "GMT0", "UCT", "Universal", "Zulu", "Greenwich")
_UNITS = {
    "MINUTE": ("minutes", 1),
    "HOUR": ("minutes", 60),
    "DAY": ("days", 1),
    "WEEK": ("days", 7),
    "MONTH": ("months", 1),
    "YEAR": ("months", 12),
}


def zone_named(name: str) -> tzinfo:
    try:
        if offset := _OFFSET.fullmatch(name):
            sign, hours, minutes = offset.groups()
            return timezone(int(f"{sign}1") * timedelta(hours=int(hours), minutes=int(minutes or 0)))
        return UTC if name.removeprefix("Etc/") in _UTC_NAMES else ZoneInfo(_JAVA_NAMES.get(name, name))
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ExpressionError(f"{name!r} is no time zone, such as UTC, Europe/Berlin or GMT+05:30") from None


def parse_time(text: str) -> datetime:
    written = _TIME.fullmatch(text.strip())
    try:
        if written is None:
            raise ValueError
        year, month, day, hour, minute = map(int, written.groups()[:5])
        if (hour, minute) > (24, 0) or minute > 59:  # Oozie's specification writes midnight as 24:00 too.
            raise ValueError
        midnight = datetime(year, month, day, tzinfo=zone_named(written[6]))
        return (midnight + timedelta(hours=hour, minutes=minute)).astimezone(UTC)
    except (ValueError, OverflowError):
        raise ExpressionError(f"{text!r} is no time such as 2026-03-04T18:30Z") from None


def time_text(moment: datetime, zone: tzinfo = UTC) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%dT%H:%M%z}".replace("+0000", "Z")


def plain(moment: datetime) -> datetime:
    """In UTC, and without the arithmetic of Airflow's own class of dates."""
    return datetime.fromtimestamp(moment.timestamp(), UTC)


def shifted_by(moment: datetime, amount: int, unit: str, zone: tzinfo) -> datetime:
    if unit not in _UNITS:
        raise ExpressionError(f"{unit!r} is no unit; the units are {', '.join(_UNITS)}")
    base, factor = _UNITS[unit]
    return shifted(moment, amount * factor, base, zone)


def shifted(moment: datetime, amount: int, unit: str, zone: tzinfo) -> datetime:
    """Minutes are a duration. Days and months keep the time on the zone's clocks, in the way of Java's Calendar."""
    local = moment.astimezone(zone)
    if unit == "minutes" or not amount:
        return moment + timedelta(minutes=amount)
    if unit == "days":
        naive = moment + timedelta(days=amount)
        corrected = naive + (local.utcoffset() or timedelta()) - (naive.astimezone(zone).utcoffset() or timedelta())
        return corrected if corrected.astimezone(zone).date() == local.date() + timedelta(days=amount) else naive
    year, month = divmod(local.year * 12 + local.month - 1 + amount, 12)
    return _instant(local.replace(year, month + 1, min(local.day, calendar.monthrange(year, month + 1)[1])))


def start_of(period: str, moment: datetime, zone: tzinfo, ahead: int) -> datetime:
    """Midnight at the start of the day, week or month, so many of them ahead. Weeks start on Sunday."""
    midnight = moment.astimezone(zone).replace(hour=0, minute=0, second=0, microsecond=0)
    if period == "Months":
        year, month = divmod(midnight.year * 12 + midnight.month - 1 + ahead, 12)
        return _instant(midnight.replace(year, month + 1, 1))
    return _instant(midnight + timedelta(days=ahead if period == "Days" else 7 * ahead - midnight.isoweekday() % 7))


def _instant(local: datetime) -> datetime:
    """Where the clocks skip or repeat a time, Java takes the later reading."""
    return max(local.replace(fold=fold).astimezone(UTC) for fold in (0, 1))
