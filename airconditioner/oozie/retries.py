"""An action's retry-max, retry-interval and retry-policy."""

from __future__ import annotations

from typing import Any

from airconditioner.diagnostics import Misread, Problems, listing, quote
from airconditioner.oozie.elements import Element
from airconditioner.oozie.files import Text
from airconditioner.oozie.scope import GAP, Scope, undefined_in

_DEFAULT_MINUTES = 10


def retries_of(action: Element, scope: Scope, problems: Problems) -> dict[str, Any]:
    count, minutes, policy = (action.optional_attribute(f"retry-{name}") for name in ("max", "interval", "policy"))
    retries = count and fixed_number(count, scope, problems)
    if not retries or retries < 0:
        return {}
    delay = fixed_number(minutes, scope, problems) if minutes else None
    if minutes and delay is not None and delay < 0:
        raise Misread(minutes.place, "retry-interval is negative", "write the minutes to wait, or 0")
    return {
        "retries": retries,
        "retry_delay": f"{_DEFAULT_MINUTES if delay is None else delay}m",
        "retry_exponential_backoff": _is_exponential(policy, scope, problems) if policy else False,
    }


def _is_exponential(written: Text, scope: Scope, problems: Problems) -> bool:
    policy = scope.known(written).lower()
    if policy not in ("periodic", "exponential"):
        message = f"the retry policy {quote(written)} is not known, so the interval stays the same, as in Oozie"
        problems.warn(written.place, message, "write periodic or exponential")
    return policy == "exponential"


def fixed_number(written: Text, scope: Scope, problems: Problems) -> int | None:
    """One that must be known when the DAG is built."""
    value = scope.known(written)
    if GAP.search(value):
        lacking = listing(undefined_in(value)) or "its value"
        problems.warn(
            written.place, f"this setting is left at its default, as {lacking} is not defined", "define it with -D"
        )
        return None
    if not value.removeprefix("-").isdecimal() or len(value) > 9:
        raise Misread(written.place, f"{quote(value)} is not a whole number", "write one")
    return int(value)
