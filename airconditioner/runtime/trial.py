"""One run of one DAG, in this process. The caller has pointed Airflow at a throw-away home."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from airconditioner.runtime import compat

# What the file in the throw-away dags folder hands to Airflow.
DAGS: dict[str, compat.DAG] = {}
_DAG_FILE = f"from {__name__} import DAGS  # airflow DAG\n\nglobals().update(DAGS)\n"
_EVENTS = {"execute": "started", "success": "success", "failure": "failed", "retry": "retrying", "skipped": "skipped"}

OnEvent = Callable[[str, str], None]


def instance_name(instance: Any) -> str:
    index = getattr(instance, "map_index", -1)
    return str(instance.task_id) + (f"[{index}]" if index is not None and index >= 0 else "")


def tasks_that_need_other_runs(dag: compat.DAG) -> dict[str, str]:
    """By task, the DAG whose run it waits for. A throw-away Airflow has none."""
    waits = {}
    for task in dag.tasks:
        other = _attribute(task, "trigger_dag_id") if _attribute(task, "wait_for_completion") else None
        if other := other or _attribute(task, "external_dag_id"):
            waits[task.task_id] = str(other)
    return waits


def triggered_dags(dag: compat.DAG) -> set[str]:
    return {str(other) for task in dag.tasks if (other := _attribute(task, "trigger_dag_id"))}


def refusal_of_conf(dag: compat.DAG, conf: dict[str, Any]) -> str | None:
    import copy

    params = copy.deepcopy(dag.params)
    try:
        params.update(conf)
        params.validate()
    except Exception as error:
        return str(error).partition("\n")[0]
    return None


def run_once(
    dags: dict[str, compat.DAG],
    dag_id: str,
    date: datetime,
    conf: dict[str, Any],
    assume_done: set[str],
    on_event: OnEvent,
) -> tuple[str, dict[str, str]]:
    """Returns the state of the run and of each task instance."""
    from airflow import settings
    from airflow.utils.db import upgradedb

    dag = dags[dag_id]
    dag.template_searchpath = [dag.folder, *(dag.template_searchpath or ())]  # Its `fileloc` is about to change.
    waiting = tasks_that_need_other_runs(dag)
    for task in dag.tasks:
        _prepare(task, on_event)
        if task.task_id in waiting:
            _assign(task, "timeout", 0)  # One look, and then the sensor's own way of giving up.
            _assign(task, "deferrable", False)  # A trigger takes a timeout of 0 for none.
    DAGS.update(dags)
    (Path(settings.DAGS_FOLDER) / "trial_dags.py").write_text(_DAG_FILE)
    root = logging.getLogger()
    handlers, level = root.handlers[:], root.level
    upgradedb()
    root.handlers, root.level = handlers, level  # The migration installs a handler that repeats every line.
    run = compat.run_in_process(dag, date, conf, "|".join(map(re.escape, assume_done)) or None)
    return _word(run.state), {instance_name(instance): _word(instance.state) for instance in run.get_task_instances()}


def _prepare(task: Any, on_event: OnEvent) -> None:
    """Nobody is mailed about a trial, and nobody wants to wait for its retries."""
    for name, value in (("email", None), ("retry_delay", timedelta()), ("max_retry_delay", timedelta(seconds=1))):
        _assign(task, name, value)
    for hook, event in _EVENTS.items():
        name = f"on_{hook}_callback"
        existing = _attribute(task, name) or []
        _assign(task, name, [_Reporter(on_event, event), *(existing if isinstance(existing, list) else [existing])])


class _Reporter:
    def __init__(self, on_event: OnEvent, event: str) -> None:
        self._on_event = on_event
        self._event = event

    def __deepcopy__(self, _: object) -> _Reporter:
        return self

    def __call__(self, context: Any) -> None:
        self._on_event(instance_name(context["ti"]), self._event)


def _attribute(task: Any, name: str) -> Any:
    return task.partial_kwargs.get(name) if hasattr(task, "partial_kwargs") else getattr(task, name, None)


def _assign(task: Any, name: str, value: Any) -> None:
    if hasattr(task, "partial_kwargs"):
        task.partial_kwargs[name] = value
    else:
        setattr(task, name, value)


def _word(state: Any) -> str:
    return str(getattr(state, "value", state) or "not run")
