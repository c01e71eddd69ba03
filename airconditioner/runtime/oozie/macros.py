"""What `oozie.` offers in a template. Those that need the running task get its context from Jinja."""

from __future__ import annotations

import json
import os
import re
import shlex
from datetime import UTC, datetime, tzinfo
from typing import Any

from jinja2 import pass_context

from airconditioner.oozie import date_format, times
from airconditioner.oozie.functions import FUNCTIONS
from airconditioner.oozie.references import GROUPS, USER
from airconditioner.oozie.values import ExpressionError, fraction, text, truth, whole
from airconditioner.runtime.oozie import job_properties
from airconditioner.runtime.oozie.job_properties import property_value
from airconditioner.runtime.oozie.outcomes import Outcomes
from airconditioner.runtime.oozie.processes import output_of
from airconditioner.runtime.oozie.stores import Files
from airconditioner.runtime.oozie.workplace import local_path

password = pass_context(job_properties.password)
_PURE = {"fraction": fraction, **{function.macro: function.pure for function in FUNCTIONS.values() if function.pure}}


def __getattr__(name: str) -> Any:
    """The operators and functions that need no task are the same that the conversion uses."""
    if name not in _PURE:
        raise AttributeError(name)
    return _PURE[name]


class _Counters(dict[str, Any]):
    def __str__(self) -> str:
        return json.dumps(self, separators=(",", ":"))

    def get(self, group: str, default: Any = None) -> Any:
        """RECORDS has the name that the group had in Hadoop 1."""
        return super().get(group.replace("mapred.Task$Counter", "mapreduce.TaskCounter"), default)


@pass_context
def conf(context: Any, name: object) -> str | None:
    return property_value(context, text(name))


@pass_context
def value(context: Any, name: str) -> str:
    found = property_value(context, name)
    if found is None:
        raise ExpressionError(f"the property {name} is not defined, or was handed on empty")
    return found


@pass_context
def not_empty(context: Any, name: str) -> str:
    if not value(context, name).strip():
        raise ExpressionError(f"the property {name} is empty, so this path would name the folder above")
    return value(context, name)


@pass_context
def user(context: Any) -> str:
    return property_value(context, USER) or ""


@pass_context
def group(context: Any) -> str | None:
    return next(filter(None, (property_value(context, name) for name in GROUPS)), None)


@pass_context
def workflow_id(context: Any) -> str:
    """It often goes into paths, and HDFS refuses the colons of a run's id."""
    start = job_properties.start_of(context["task"])
    inner = [] if start is None or start.whole_dag else [start.task_id]
    return re.sub(r"[^\w.-]", "-", "-".join([context["dag"].dag_id, context["run_id"], *inner]))


@pass_context
def app_path(context: Any, application: str) -> str:
    return f"file://{local_path(context['dag'], application)}"


@pass_context
def run_number(context: Any) -> int:
    return int(getattr(context["dag_run"], "clear_number", 0))


@pass_context
def transition(context: Any, node: object, ok: str | None = None, error: str | None = None) -> str | None:
    if ok is None:
        label: str | None = Outcomes(context).output(node)
        return label
    return {"success": ok, "failed": error}.get(Outcomes(context).state(node) or "")


@pass_context
def last_error_node(context: Any) -> str | None:
    return Outcomes(context).last_error_node()


@pass_context
def error_code(context: Any, node: object) -> str | None:
    return Outcomes(context).error(node, "code")


@pass_context
def error_message(context: Any, node: object) -> str | None:
    return Outcomes(context).error(node, "message")


@pass_context
def action_data(context: Any, node: object) -> dict[str, str]:
    outcomes = Outcomes(context)
    data, jobs = outcomes.output(node), outcomes.facts(node).get("jobs")
    return data if isinstance(data, dict) else {"hadoopJobs": ",".join(jobs)} if jobs else {}


@pass_context
def external_id(context: Any, node: object) -> str | None:
    return Outcomes(context).facts(node).get("external_id")


@pass_context
def tracker_uri(context: Any, node: object) -> str | None:
    return Outcomes(context).facts(node).get("tracker_uri")


@pass_context
def external_status(context: Any, node: object) -> str | None:
    return Outcomes(context).external_status(node)


@pass_context
def counters(context: Any, node: object) -> _Counters:
    found = Outcomes(context).facts(node).get("counters")
    if found is None:
        raise ExpressionError(f"there are no counters of {node}: it has not succeeded, or lacks 'counters: true'")
    return _Counters(found)


def hadoop_conf(_: object, name: object) -> str:
    return output_of(["hdfs", "getconf", "-confKey", text(name)], tolerated="is missing").strip()


def environment(name: str) -> str:
    return os.environ.get(name, "")


def shell_word(word: object) -> str:
    return shlex.quote(text(word))


def shell_words(words: object) -> str:
    return shlex.join(text(words).split())


@pass_context
def exists(context: Any, path: object) -> bool:
    return bool(_files(context).matches(text(path)))


@pass_context
def is_folder(context: Any, path: object) -> bool:
    status = _files(context).status(text(path))
    return status is not None and status.is_folder


@pass_context
def file_size(context: Any, path: object) -> int:
    status = _files(context).status(text(path))
    return -1 if status is None else status.size


@pass_context
def block_size(context: Any, path: object) -> int:
    status = _files(context).status(text(path))
    return -1 if status is None else status.block_size


@pass_context
def folder_size(context: Any, path: object) -> int:
    """Of the files right inside it."""
    return sum(child.size for child in _files(context).children(text(path))) if is_folder(context, path) else -1


@pass_context
def timestamp(context: Any) -> str:
    return times.time_text(datetime.now(UTC), processing_zone(context))


@pass_context
def nominal_time(context: Any) -> str:
    return times.time_text(nominal_moment(context), processing_zone(context))


@pass_context
def actual_time(context: Any) -> str:
    return times.time_text(actual_moment(context), processing_zone(context))


@pass_context
def date_offset(context: Any, time: object, amount: object, unit: object) -> str:
    zone = processing_zone(context)
    return times.time_text(times.shifted_by(times.parse_time(text(time)), whole(amount), text(unit), zone), zone)


@pass_context
def date_in_zone(context: Any, time: object, zone: object) -> str:
    """As in Oozie, the zone's clock time ends in Z where the processing zone is UTC."""
    clock = times.parse_time(text(time)).astimezone(times.zone_named(text(zone)))
    return f"{clock:%Y-%m-%dT%H:%M}" + ("Z" if processing_zone(context) is UTC else f"{clock:%z}")


@pass_context
def format_time(context: Any, time: object, pattern: object) -> str:
    return date_format.formatted(times.parse_time(text(time)).astimezone(processing_zone(context)), text(pattern))


def epoch_time(time: object, in_milliseconds: object) -> str:
    return str(int(times.parse_time(text(time)).timestamp()) * (1000 if truth(text(in_milliseconds)) else 1))


@pass_context
def data_in(context: Any, name: object) -> str:
    return _uris(context, "inputs", text(name))


@pass_context
def data_out(context: Any, name: object) -> str:
    return _uris(context, "outputs", text(name))


@pass_context
def hours_in_day(context: Any, steps: object, dataset: str) -> int:
    return int(context["task"].dataset(dataset, context).hours_in_day(nominal_moment(context), whole(steps)))


@pass_context
def days_in_month(context: Any, steps: object, dataset: str) -> int:
    return int(context["task"].dataset(dataset, context).days_in_month(nominal_moment(context), whole(steps)))


@pass_context
def zone_offset(context: Any, dataset: str) -> int:
    task = context["task"]
    return int(
        task.dataset(dataset, context).minutes_ahead_of(times.zone_named(task.timezone), nominal_moment(context))
    )


def nominal_moment(context: Any) -> datetime:
    """A run that is triggered by hand on Airflow 3 may have no logical date."""
    run = context["dag_run"]
    return times.plain(run.logical_date or run.run_after).replace(second=0, microsecond=0)


def actual_moment(context: Any) -> datetime:
    """Never before the nominal time, whatever date a run was given."""
    return max(times.plain(context["dag_run"].start_date), nominal_moment(context))


def processing_zone(context: Any) -> tzinfo:
    return times.zone_named(property_value(context, times.PROCESSING_ZONE) or "UTC")


def _files(context: Any) -> Files:
    return Files(property_value(context, "nameNode"))


def _uris(context: Any, side: str, name: str) -> str:
    waits = [task.task_id for task in context["dag"].tasks if task.task_type == "Inputs"]
    found = (context["ti"].xcom_pull(task_ids=waits[0]) or {}).get(side, {}) if waits else {}
    if name not in found:
        raise ExpressionError(f"the task of type oozie_inputs put out no {name!r} among its {side}")
    return ",".join(found[name])
