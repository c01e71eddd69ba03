"""A coordinator's frequency, dates and controls as settings of its game."""

from __future__ import annotations

from datetime import UTC, datetime, tzinfo
from typing import Any

from airconditioner.diagnostics import Misread, Problems, listing, quote
from airconditioner.oozie.draft import Draft
from airconditioner.oozie.elements import Element
from airconditioner.oozie.files import Text, blaming
from airconditioner.oozie.frequencies import MINUTE, nominal_times
from airconditioner.oozie.retries import fixed_number
from airconditioner.oozie.scope import GAP, Scope, undefined_in
from airconditioner.oozie.times import PROCESSING_ZONE, parse_time, zone_named
from airconditioner.source.nodes import text_node
from airconditioner.source.scalars import as_boolean

CATCH_UP = "airconditioner.catchup"
_ATTRIBUTES = ("frequency", "start", "end", "timezone")
_DEFAULT_TIMEOUT = "120m"
_NO_TIMEOUT = "3650d"
_NOT_FIFO = {
    "LIFO": "Airflow starts the oldest run first",
    "LAST_ONLY": "without catch-up Airflow skips missed times too, but a run that waits is not skipped",
    "NONE": "without catch-up Airflow skips missed times too, but a run that waits is not skipped",
}


def schedule_settings(coordinator: Element, scope: Scope, draft: Draft) -> dict[str, Any]:
    """Call it last: a DAG that has required params can have no schedule."""
    written = {name: coordinator.attribute(name) for name in _ATTRIBUTES}
    values = {name: scope.known(text) for name, text in written.items()}
    lacking = [*(name for value in values.values() for name in undefined_in(value)), *draft.required]
    for name, value in values.items():
        if GAP.search(value) and not undefined_in(value):
            raise Misread(written[name].place, f"the {name} must be known before any run", "write it out")
    settings = _scheduled(written, values, scope) if not any(map(GAP.search, values.values())) else {}
    if lacking:
        message = (
            f"the coordinator has no schedule until these are defined: {listing(list(dict.fromkeys(lacking)), 100)}"
        )
        first_use = next(iter(draft.required.values()), coordinator.place)
        draft.problems.warn(first_use, message, "define them in job.properties, or with -D name=value")
        return {}
    if CATCH_UP not in scope.own and parse_time(values["start"]) < datetime.now(UTC):
        has_ended = parse_time(values["end"]) < datetime.now(UTC)
        message = f"Oozie would catch up from {values['start']}; this DAG " + (
            f"starts no run by itself, as it ended at {values['end']}"
            if has_ended
            else "starts with the latest nominal time"
        )
        hint = f"backfill the runs that you need, or set the property {CATCH_UP} to true or false"
        draft.problems.warn(written["start"].place, message, hint)
    stated = scope.own.get(CATCH_UP)
    return {
        **settings,
        "catchup": stated is not None and as_boolean(text_node(scope.value(CATCH_UP), stated.place), CATCH_UP),
    }


def processing_zone(scope: Scope) -> tzinfo:
    if PROCESSING_ZONE not in scope.own:
        return UTC
    with blaming(scope.own[PROCESSING_ZONE].place):
        return zone_named(scope.value(PROCESSING_ZONE))


def concurrency(controls: Element | None, scope: Scope, problems: Problems) -> dict[str, Any]:
    stated = _controls(controls)
    if throttle := stated.get("throttle"):
        message = "<throttle> is not carried over: in Airflow a run that waits counts as active"
        problems.warn(throttle.place, message, "raise max_active_runs if later runs must not queue behind it")
    if (order := stated.get("execution")) and (word := scope.known(order)) != "FIFO":
        if word not in _NOT_FIFO and not GAP.search(word):
            raise Misread(
                order.place, f"unknown execution order {quote(word)}", f"use FIFO, {listing(list(_NOT_FIFO))}"
            )
        problems.warn(order.place, "this execution order is not carried over", _NOT_FIFO.get(word, _NOT_FIFO["LIFO"]))
    most = fixed_number(stated["concurrency"], scope, problems) if "concurrency" in stated else None
    return {"max_active_runs": 1 if most is None else most} if most is None or most > 0 else {}


def timeout(controls: Element | None, scope: Scope, problems: Problems) -> str:
    written = _controls(controls).get("timeout")
    if written is None:
        return _DEFAULT_TIMEOUT
    unit, _, count = scope.known(written).removesuffix(")").partition("(")
    if unit in ("days", "months") and count.isdecimal():
        return f"{int(count) * (31 if unit == 'months' else 1)}d"
    minutes = fixed_number(written, scope, problems)
    return _DEFAULT_TIMEOUT if minutes is None else _NO_TIMEOUT if minutes < 0 else f"{minutes}m"


def _controls(controls: Element | None) -> dict[str, Text]:
    children = controls.expect("timeout", "concurrency", "execution", "throttle").children if controls else ()
    return {child.name: child.text for child in children}


def _scheduled(written: dict[str, Text], values: dict[str, str], scope: Scope) -> dict[str, Any]:
    def read(name: str, parse: Any) -> Any:
        with blaming(written[name].place):
            return parse(values[name])

    start, end, zone = read("start", parse_time), read("end", parse_time), read("timezone", zone_named)
    if end <= start:
        raise Misread(
            written["end"].place, f"the coordinator ends at {values['end']}, not after its start", "move the end"
        )
    processing = processing_zone(scope)
    times = read("frequency", lambda frequency: nominal_times(frequency, start, zone, processing))
    dates = {"start_date": start, "end_date": end - MINUTE}  # Airflow's end is inclusive.
    if times.standard:
        return {"schedule": Text(times.standard, written["frequency"].place), "data_interval": False, **dates}
    schedule = {"oozie": Text(values["frequency"], written["frequency"].place), "timezone": values["timezone"]}
    if processing is not UTC:
        schedule["processing_timezone"] = scope.value(PROCESSING_ZONE)
    return {"schedule": schedule, **dates}
