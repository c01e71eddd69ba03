"""Durations: the strict form of `!timedelta`, and plain text."""

import re
from datetime import timedelta

from airconditioner.source.nodes import Node, Scalar, mismatch

_LONGEST_TEXT = 200
_LONGEST = timedelta(days=365_000)  # Added to a date, it stays inside the calendar.
_AMOUNT = r"[0-9]+(?:\.[0-9]+)?"
_COMPACT = "".join(f"(?:(?P<{unit}>[0-9]+){unit[0]})?" for unit in ["weeks", "days", "hours", "minutes", "seconds"])
_ISO = (
    f"P(?:(?P<weeks>{_AMOUNT})W)?(?:(?P<days>{_AMOUNT})D)?"
    f"(?:T(?=.)(?:(?P<hours>{_AMOUNT})H)?(?:(?P<minutes>{_AMOUNT})M)?(?:(?P<seconds>{_AMOUNT})S)?)?"
)
_PART = rf"({_AMOUNT})\s*([A-Za-z]+)(?:\s*,)?(?:\s+and\b)?\s*"
_UNITS = {
    spelling: unit
    for unit, short in {
        "weeks": "w wk wks",
        "days": "d",
        "hours": "h hr hrs",
        "minutes": "m min mins",
        "seconds": "s sec secs",
        "milliseconds": "ms",
    }.items()
    for spelling in [unit, unit[:-1], *short.split()]
}


def parse_compact(text: str) -> timedelta | None:
    """`2w5d22h34m12s`, or any subset of the units in that order."""
    return _total(_named_amounts(_COMPACT, text))


def parse_duration(text: str) -> timedelta | None:
    """`2h`, `1 hour 30 minutes` or `PT90M`, with an optional sign."""
    text = text.strip()
    unsigned = text[1:] if text.startswith(("-", "+")) else text
    duration = _total(_named_amounts(_ISO, unsigned) or _worded_amounts(unsigned))
    return -duration if duration and text.startswith("-") else duration


def duration_of(node: Node) -> timedelta | None:
    if not isinstance(node, Scalar):
        return None
    return node.value if isinstance(node.value, timedelta) else parse_duration(node.text)


def as_duration(node: Node, subject: str) -> timedelta:
    duration = duration_of(node)
    if duration is None:
        raise mismatch(node, subject, "a duration", "write numbers with units from weeks to seconds, such as 1h 30m")
    return duration


def _named_amounts(pattern: str, text: str) -> dict[str, float]:
    match = re.fullmatch(pattern, text) if len(text) <= _LONGEST_TEXT else None
    return {unit: float(amount) for unit, amount in match.groupdict().items() if amount} if match else {}


def _worded_amounts(text: str) -> dict[str, float]:
    if len(text) > _LONGEST_TEXT or re.sub(_PART, "", text):
        return {}
    amounts: dict[str, float] = {}
    for amount, word in re.findall(_PART, text):
        unit = _UNITS.get(word.lower())
        if unit is None or unit in amounts or word == "M":  # A capital M may mean months.
            return {}
        amounts[unit] = float(amount)
    return amounts


def _total(amounts: dict[str, float]) -> timedelta | None:
    try:
        duration = timedelta(**amounts)
    except OverflowError:
        return None
    return duration if amounts and duration <= _LONGEST else None
