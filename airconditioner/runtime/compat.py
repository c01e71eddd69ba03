"""All that differs between Airflow 2 and 3."""

from __future__ import annotations

import logging
import multiprocessing
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import TYPE_CHECKING, Any

import airflow

from airconditioner.lower.imports import member

AIRFLOW_3 = not airflow.__version__.startswith("2.")

if TYPE_CHECKING or AIRFLOW_3:
    from airflow.sdk import DAG, BaseOperator, Param, XComArg, get_parsing_context
    from airflow.sdk.definitions._internal.mixins import ResolveMixin
    from airflow.sdk.definitions.param import ParamsDict
else:
    from airflow.models.baseoperator import BaseOperator
    from airflow.models.dag import DAG
    from airflow.models.param import Param, ParamsDict
    from airflow.models.xcom_arg import XComArg
    from airflow.utils.dag_parsing_context import get_parsing_context
    from airflow.utils.mixins import ResolveMixin

__all__ = ["DAG", "BaseOperator", "Param", "ParamsDict", "ResolveMixin", "XComArg", "get_parsing_context"]

UNANNOTATED_DURATIONS = () if AIRFLOW_3 else ("delta",)
_VERSION = tuple(map(int, re.findall(r"\d+", airflow.__version__)[:2]))
_SILENT = logging.StreamHandler()
_SILENT.setLevel(logging.CRITICAL + 1)
_IN_AIRFLOW_2 = {
    "airflow.sdk.Asset": "airflow.datasets.Dataset",
    "airflow.sdk.BaseOperator": "airflow.models.baseoperator.BaseOperator",
    "airflow.sdk.BaseSensorOperator": "airflow.sensors.base.BaseSensorOperator",
    "airflow.sdk.PokeReturnValue": "airflow.sensors.base.PokeReturnValue",
    "airflow.sdk.Connection": "airflow.models.connection.Connection",
    "airflow.sdk.io.get_fs": "airflow.io.get_fs",
    "airflow.sdk.DAG": "airflow.models.dag.DAG",
    "airflow.sdk.Param": "airflow.models.param.Param",
    "airflow.sdk.definitions.param.ParamsDict": "airflow.models.param.ParamsDict",
    "airflow.sdk.TaskGroup": "airflow.utils.task_group.TaskGroup",
    "airflow.providers.standard.sensors.time.TimeSensor": "airflow.sensors.time_sensor.TimeSensor",
}
_BEFORE_3_1 = {
    "airflow.sdk.TriggerRule": "airflow.utils.trigger_rule.TriggerRule",
    "airflow.models.dagrun.get_or_create_dagrun": "airflow.models.dag._get_or_create_dagrun",
}
_BEFORE_3_2 = {
    "airflow.sdk.exceptions.": "airflow.exceptions.",
    "serialized_objects.DagSerialization": "serialized_objects.SerializedDAG",
    "airflow.dag_processing.dagbag.": "airflow.models.dagbag.",
}
_INSTANCES_IN_FLIGHT = """
    SELECT ti.task_id, MAX(CASE WHEN ti.state = 'queued' THEN ti.map_index ELSE -1 END) + 1
    FROM task_instance ti JOIN dag_run dr ON dr.dag_id = ti.dag_id AND dr.run_id = ti.run_id
    WHERE dr.dag_id = :dag_id AND dr.state IN ('queued', 'running') AND COALESCE(ti.state, '') <> 'removed'
    GROUP BY ti.task_id
"""


def locate(path: str) -> str:
    """Where the installed Airflow keeps what the latest keeps at `path`."""
    if not AIRFLOW_3:
        path = _IN_AIRFLOW_2.get(path) or re.sub(r"^airflow\.providers\.standard\.", "airflow.", path)
    for before, moves in (((3, 1), _BEFORE_3_1), ((3, 2), _BEFORE_3_2)):
        for new, old in moves.items() if before > _VERSION else ():
            path = path.replace(new, old)
    return path


def load(path: str) -> Any:
    return member(locate(path))


def backoff(value: object) -> object:
    """A flag in Airflow 2 and a factor in later versions of 3, where `true` has always meant doubling."""
    if _VERSION < (3, 2) or not isinstance(value, bool):
        return value
    return 2.0 if value else 0


def count_instances(context: Any, task_id: str, states: list[str] | None = None) -> int:
    """How many instances of a task the current run has."""
    own = context["ti"]
    if AIRFLOW_3:
        return int(own.get_ti_count(dag_id=own.dag_id, task_ids=[task_id], run_ids=[own.run_id], states=states))
    return sum(instance.task_id == task_id for instance in context["dag_run"].get_task_instances(state=states))


def count_instances_in(context: Any, dag_id: str, date: datetime, task_id: str, states: list[str] | None) -> int:
    """The same for the run that any DAG has on a logical date."""
    if AIRFLOW_3:
        return int(context["ti"].get_ti_count(dag_id=dag_id, task_ids=[task_id], logical_dates=[date], states=states))
    runs = load("airflow.models.dagrun.DagRun").find(dag_id=dag_id, execution_date=date)
    return sum(instance.task_id == task_id for run in runs for instance in run.get_task_instances(state=states))


def task_states(context: Any) -> dict[str, str | None]:
    """Of the current run, by task."""
    own = context["ti"]
    if AIRFLOW_3:
        return dict(own.get_task_states(dag_id=own.dag_id, run_ids=[own.run_id]).get(own.run_id, {}))
    return {instance.task_id: instance.state for instance in context["dag_run"].get_task_instances()}


def connection_or_none(connection_id: str) -> Any:
    connection = load("airflow.sdk.Connection")
    try:
        return (connection.get if AIRFLOW_3 else connection.get_connection_from_secrets)(connection_id)
    except load("airflow.exceptions.AirflowNotFoundException"):
        return None


def tasks_in_flight(dag_id: str, *, on_worker: bool) -> dict[str, int]:
    """The tasks of unfinished runs, each with a length that covers the map indexes now on their way to workers.

    Only Airflow 2's DAG processor and workers need it. Other callers, such as `check`, must not need a database.
    """
    if AIRFLOW_3 or not (on_worker or multiprocessing.current_process().name.startswith("DagFileProcessor")):
        return {}
    from sqlalchemy import text

    try:
        with load("airflow.settings.engine").connect() as connection:
            return dict(connection.execute(text(_INSTANCES_IN_FLIGHT), {"dag_id": dag_id}).fetchall())
    except Exception as error:  # Raising would take the healthy games away.
        logging.getLogger("airconditioner").warning("cannot look up the runs of %s: %s", dag_id, type(error).__name__)
        return {}


def context_keys() -> set[str]:
    """The variables that a template may use."""
    return set(
        load("airflow.sdk.Context").__annotations__ if AIRFLOW_3 else load("airflow.utils.context.KNOWN_CONTEXT_KEYS")
    )


def run_in_process(dag: Any, logical_date: datetime, conf: dict[str, Any] | None, assume_done: str | None) -> Any:
    """Also stores the DAGs of the dags folder, so that the run can trigger them."""
    if _VERSION == (3, 0):
        load("airflow.dag_processing.bundles.manager.DagBundlesManager")().sync_bundles_to_db()
        _quieten_structlog()
    if _VERSION < (3, 1):
        load("airflow.dag_processing.dagbag.DagBag")().sync_to_db(*(("dags-folder", None) if AIRFLOW_3 else ()))
        # Unless it finds one, `test` adds a stream handler that prints each line a second time.
        logging.getLogger("airflow.task").addHandler(_SILENT)
    date = {"logical_date" if AIRFLOW_3 else "execution_date": logical_date}
    from unittest.mock import patch

    with patch.dict(os.environ):  # Airflow 3.1 leaves the DAG's id there, and later builds would make only that DAG.
        return dag.test(run_conf=conf, mark_success_pattern=assume_done, **date)


def _quieten_structlog() -> None:
    """Airflow 3.0 leaves it to print its own requests, and each local variable of a traceback, secrets among them."""
    import structlog

    plain = structlog.dev.ConsoleRenderer(colors=False, exception_formatter=structlog.dev.plain_traceback)
    structlog.configure(
        processors=[*structlog.get_config()["processors"][:-1], plain],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO),
    )


@contextmanager
def answering_triggers() -> Iterator[None]:
    """Airflow 3.0's `DAG.test` runs a trigger without the supervisor that answers its questions about runs."""
    if _VERSION != (3, 0):
        yield
        return
    from uuid import uuid4

    import psutil
    import structlog

    module = "airflow.sdk.execution_time.supervisor"
    kind, process = load(f"{module}.InProcessTestSupervisor"), psutil.Process()
    supervisor = kind(
        id=uuid4(), pid=process.pid, process=process, process_log=structlog.get_logger(), client=kind._api_client()
    )
    supervisor.comms = load(f"{module}.InProcessSupervisorComms")(supervisor=supervisor)
    with load(f"{module}.set_supervisor_comms")(supervisor.comms):
        yield


@contextmanager
def allowing_email() -> Iterator[None]:
    """Airflow 3 deprecates `email` for Python DAGs. It is part of our language, so that is our concern alone."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", message=r"Setting email\w* on a task is deprecated")
        yield
