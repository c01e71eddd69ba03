"""The arguments of the DAG itself."""

from __future__ import annotations

import os
from datetime import timedelta
from pathlib import Path
from typing import Any

from airconditioner.diagnostics import Misread, Problems, quote, suggest
from airconditioner.lower import imports
from airconditioner.lower.binding import Binder
from airconditioner.lower.origins import origins
from airconditioner.lower.shapes import ANY, TEXT, Shape, shape
from airconditioner.lower.signatures import Signature
from airconditioner.lower.specs import Call, Installed
from airconditioner.lower.values import Reader
from airconditioner.model.games import Game
from airconditioner.plan import DagPlan
from airconditioner.source.nodes import Entry, Map, Scalar, Seq, as_name, describe

# Set by Airconditioner, or older spellings of `schedule`.
_NOT_FOR_YAML = {"dag_id", "default_args", "params", "task_group", "schedule_interval", "timetable", "auto_register"}
_TEXTS = shape("list", "none", item=TEXT)
_REFINED = {
    "schedule": shape("none", "text", "duration", "mapping", value=shape("list", item=shape("asset"))),
    "user_defined_filters": shape("mapping", "none", value=shape("callable")),
    "access_control": shape("mapping", "none"),
    "tags": _TEXTS,
    "template_searchpath": _TEXTS,
}
_OOZIE_KEYS = {"oozie": "frequency", "timezone": "timezone", "processing_timezone": "processing_timezone"}
_TIMETABLES = {
    (str, True): "airflow.timetables.interval.CronDataIntervalTimetable",
    (str, False): "airflow.timetables.trigger.CronTriggerTimetable",
    (timedelta, True): "airflow.timetables.interval.DeltaDataIntervalTimetable",
    (timedelta, False): "airflow.timetables.trigger.DeltaTriggerTimetable",
}


class DagArguments:
    def __init__(self, binder: Binder, folder: Path | None) -> None:
        self._binder = binder
        self._folder = folder
        self._signature = Signature(imports.known("airflow.sdk.DAG", binder.installed).target)
        self.names = self._signature.parameters.keys() - _NOT_FOR_YAML

    def shape(self, name: str) -> Shape:
        return _REFINED.get(name) or self._signature.shape(name)

    def lower(self, plan: DagPlan, problems: Problems) -> dict[str, Any]:
        kwargs: dict[str, Any] = {"schedule": None}
        told = problems.places_of_errors  # A misspelt `platform` has its message already.
        for name, entry in plan.args.items():
            found = Problems()
            with found.noting():
                value = self._value(entry, plan, found)
            if not found.errors:
                kwargs[name] = value
            problems += (problem for problem in found if problem.place not in told)
        start, end = plan.window.moments
        if start is None:
            kwargs["schedule"] = None  # Only a game without tasks may lack a start, and then there is nothing to run.
        else:
            kwargs["start_date"] = start.astimezone(plan.zone)  # Airflow takes the DAG's zone from it.
        if end is not None:
            kwargs["end_date"] = end
        home = plan.folder or self._folder
        if home is not None:
            folders = [*(home / path for path in kwargs.get("template_searchpath") or ()), home]
            kwargs["template_searchpath"] = list(dict.fromkeys(os.path.normpath(path.absolute()) for path in folders))
        kwargs["doc_md"] = "\n\n".join(filter(None, [kwargs.get("doc_md"), origins(plan, home)]))
        return kwargs

    def _value(self, entry: Entry, plan: DagPlan, problems: Problems) -> Any:
        name, installed = entry.name, self._binder.installed
        if name not in self.names:
            is_for_tasks = self._binder.base.takes(name)
            hint = "move it under default_args" if is_for_tasks else suggest(name, self.names | Game.keys, "remove it")
            hint = "did you mean 'schedule'?" if name in ("schedule_interval", "timetable") else hint
            raise Misread(entry.place, f"a game has no key {quote(name)}", hint)
        if name == "schedule" and isinstance(entry.value, Seq):
            if (
                entry.value
                and not entry.value.place.line
                and all(isinstance(item, Scalar) and not item.is_text for item in entry.value)
            ):  # Assets from `conf`.
                return Reader(quote(name), plan.zone, installed, problems).read(entry.value, ANY)
            raise Misread(entry.value.place, "a schedule is no list", "for assets, write 'schedule: {assets: [...]}'")
        if name == "schedule" and isinstance(entry.value, Map) and "oozie" in entry.value:
            return _oozie_timetable(entry.value, plan, installed)
        value = Reader(quote(name), plan.zone, installed, problems).read(entry.value, self.shape(name))
        value = self._binder.checked(entry, value)
        if name == "schedule":
            return _schedule(entry, value, plan, installed)
        if name == "doc_md" and isinstance(value, str) and value.endswith(".md") and len(value.split()) == 1:
            return self._document(entry, value)
        return value

    def _document(self, entry: Entry, name: str) -> str:
        try:
            return ((self._folder or Path()) / name).read_text(encoding="utf-8-sig")
        except (OSError, ValueError):
            raise Misread(entry.value.place, f"cannot read {quote(name)}", "put it beside the YAML, as UTF-8") from None


def _schedule(entry: Entry, value: Any, plan: DagPlan, installed: Installed) -> Any:
    if isinstance(entry.value, Map):
        if list(value) != ["assets"] or not value["assets"]:
            raise Misread(
                entry.value.place,
                "a schedule that is a mapping has one key, 'assets'",
                "write {assets: [uri, ...]}, or {oozie: days(1)}",
            )
        return value["assets"]
    if isinstance(value, timedelta) and value <= timedelta():
        raise Misread(entry.value.place, f"a schedule of {describe(entry.value)} never advances", "write it like 6h")
    if plan.data_interval is None:
        return value
    path = _TIMETABLES.get((type(value), plan.data_interval))
    if path is None or value in ("@once", "@continuous"):
        message = f"'data_interval' needs a cron line or a duration, but the schedule is {describe(entry.value)}"
        raise Misread(entry.value.place, message, "remove 'data_interval', with !remove if it is inherited")
    try:
        timetable = imports.known(path, installed)
    except AttributeError:
        message = "this Airflow cannot run a duration schedule without data intervals"
        raise Misread(entry.value.place, message, "use a cron line, or Airflow 2.11 or later") from None
    return Call(
        timetable,
        {"cron": value, "timezone": str(plan.zone)} if isinstance(value, str) else {"delta": value},
        entry.value.place,
    )


def _oozie_timetable(schedule: Map, plan: DagPlan, installed: Installed) -> Call | None:
    for name, entry in schedule.items():
        if name not in _OOZIE_KEYS:
            raise Misread(
                entry.place, f"an Oozie schedule has no key {quote(name)}", suggest(name, _OOZIE_KEYS, "remove it")
            )
    if plan.data_interval:
        raise Misread(schedule.place, "an Oozie schedule has no data intervals", "remove 'data_interval'")
    stated = {_OOZIE_KEYS[name]: as_name(entry.value, quote(name)).text for name, entry in schedule.items()}
    start = plan.window.moments[0]
    timetable = imports.known("airconditioner.runtime.oozie.timetable.OozieTimetable", installed)
    if start is None:
        return None
    return Call(timetable, {"timezone": str(plan.zone), **stated, "start": start.isoformat()}, schedule.place)
