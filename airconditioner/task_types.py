"""The registry of task types: a name stands for an operator, which is imported on first use."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from airconditioner.diagnostics import (
    Misread,
    Place,
    Problem,
    Source,
    TaskTypeException,
    exception_for,
    install_extra,
    listing,
    quote,
    suggest,
)
from airconditioner.model.tasks import NO_TASK
from airconditioner.source.nodes import Scalar

ENTRY_POINT_GROUP = "airconditioner.task_types"
CustomType = Callable[..., Any] | str


class TaskType(NamedTuple):
    """`operator` is a class, a factory function or a dotted path. `aliases` maps YAML names to its arguments."""

    operator: CustomType
    aliases: Mapping[str, str] = {}
    presets: Mapping[str, object] = {}
    built_in: bool = False


def _built_in(path: str, aliases: Mapping[str, str] | None = None, **presets: object) -> TaskType:
    return TaskType(path, aliases or {}, presets, built_in=True)


# Paths are those of Airflow 3; the runtime knows where Airflow 2 keeps the same classes.
_STANDARD = "airflow.providers.standard"
_SQL = "airflow.providers.common.sql.operators.sql.SQLExecuteQueryOperator"
# What a type needs only once it runs. The extra of the type's name installs it.
_PROVIDERS = {"mysql": "apache-airflow-providers-mysql"}

_OOZIE = {
    "clients": ["distcp", "hive", "hive2", "pig", "sqoop"],
    "inputs": ["inputs"],
    "map_reduce": ["map_reduce"],
    "programs": ["fs", "git", "java", "shell"],
    "remote": ["email", "ssh"],
    "spark": ["spark"],
    "starts": ["start", "trigger"],
}

CLASSIC = {
    "time_sensor": _built_in(f"{_STANDARD}.sensors.time.TimeSensor"),
    "time_delta": _built_in(f"{_STANDARD}.sensors.time_delta.TimeDeltaSensor"),
    "mysql": _built_in(_SQL, {"mysql_conn_id": "conn_id"}, conn_id="mysql_default"),
    "sql_sensor": _built_in("airflow.providers.common.sql.sensors.sql.SqlSensor"),
    "task": _built_in(f"{_STANDARD}.sensors.external_task.ExternalTaskSensor"),
    "bash": _built_in(f"{_STANDARD}.operators.bash.BashOperator"),
    "dummy": _built_in(f"{_STANDARD}.operators.empty.EmptyOperator"),
}
REPLACEABLE = {
    "python": _built_in(f"{_STANDARD}.operators.python.PythonOperator"),
    "branch": _built_in("airconditioner.runtime.branching.BranchOperator", {"else": "otherwise"}),
    "fail": _built_in("airconditioner.runtime.operators.FailOperator"),
    "sql": _built_in(_SQL),
    "trigger": _built_in(f"{_STANDARD}.operators.trigger_dagrun.TriggerDagRunOperator"),
    "xml_to_avro": _built_in("airconditioner.runtime.conversion.XmlToAvroOperator"),
    **{
        f"oozie_{name}": _built_in(f"airconditioner.runtime.oozie.{module}.{name.title().replace('_', '')}")
        for module, names in _OOZIE.items()
        for name in names
    },
}


class Registry:
    """Types given to `DAGBuilder` come first, then those of entry points, then the replaceable built-in ones."""

    def __init__(self, custom: Mapping[str, CustomType] | None = None) -> None:
        self._lacks: dict[str, list[Problem]] = {}
        self._given = {name: TaskType(operator) for name, operator in (custom or {}).items()}
        problems = [problem for name, given in self._given.items() if (problem := _problem_with(name, given.operator))]
        if problems:
            raise exception_for(problems)

    def find(self, name: Scalar) -> TaskType:
        text = name.text
        known = CLASSIC.get(text) or self._given.get(text)
        if known is None and "." in text:
            return TaskType(text)
        known = known or self._installed.get(text) or REPLACEABLE.get(text)
        if known is None:
            names = [*self.names(), NO_TASK]
            common = [name for name in names if not name.startswith("oozie_")]
            hint = suggest(
                text,
                names,
                f"use one of {listing(common, 20)}, a custom type or an operator's dotted path",
            )
            raise Misread(name.place, f"unknown task type {quote(text)}", hint, TaskTypeException)
        return known

    def lacks(self, name: Scalar) -> list[Problem]:
        """Tells of a missing extra once, at the type's first use. It is a warning, as the workers may have it."""
        if name.text not in self._lacks:
            self._lacks[name.text] = _missing_extra(name) if name.text in _PROVIDERS else []
        return self._lacks[name.text]

    def names(self) -> list[str]:
        return list({**CLASSIC, **REPLACEABLE, **self._installed, **self._given})

    @cached_property
    def _installed(self) -> dict[str, TaskType]:
        from airconditioner.plugins import offered  # It reads every package's metadata, so only when needed.

        found = offered(ENTRY_POINT_GROUP).values()
        return {point.name: TaskType(f"{point.module}.{point.attr}") for point in found if point.name not in CLASSIC}


def _missing_extra(name: Scalar) -> list[Problem]:
    from importlib.metadata import distributions

    provider = _PROVIDERS[name.text]
    if any(distributions(name=provider)):
        return []
    message = f"tasks of type {quote(name.text)} cannot run here, as their provider is not installed"
    return [Problem(name.place, message, install_extra(name.text, provider), "warning")]


def _problem_with(name: str, operator: object) -> Problem | None:
    place = Place(Source(f"custom_task_types[{name!r}]", TaskTypeException))
    if name in CLASSIC or name == NO_TASK:
        return Problem(place, f"{quote(name)} is a built-in task type and cannot be replaced", "choose another name")
    if not callable(operator) and not isinstance(operator, str):
        return Problem(place, f"custom type {quote(name)} is no operator", "give a class, a function or a dotted path")
    return None
