"""The DAG that takes a broken game's place, so that its neighbours in the file still load."""

from __future__ import annotations

import logging
import multiprocessing
import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from airconditioner.diagnostics import Problem, render
from airconditioner.plan import helper_id
from airconditioner.runtime.compat import AIRFLOW_3, DAG, load
from airconditioner.runtime.operators import BrokenGame

TAG = "airconditioner-broken"
TASK_ID = helper_id("game", "broken")
_MOST_SHOWN = 50  # Keeps the stored DAG small.
_INSTANCES_IN_FLIGHT = """
    SELECT ti.task_id, MAX(CASE WHEN ti.state = 'queued' THEN ti.map_index ELSE -1 END) + 1
    FROM task_instance ti JOIN dag_run dr ON dr.dag_id = ti.dag_id AND dr.run_id = ti.run_id
    WHERE dr.dag_id = :dag_id AND dr.state IN ('queued', 'running') AND COALESCE(ti.state, '') <> 'removed'
    GROUP BY ti.task_id
"""

_log = logging.getLogger("airconditioner")


def stand_in(dag_id: str, errors: Sequence[Problem], task_id: str | None = None) -> DAG:
    """A worker passes the `task_id` that it was asked to run."""
    text = render(errors[:_MOST_SHOWN])
    if len(errors) > _MOST_SHOWN:
        text += f"\n\n{len(errors) - _MOST_SHOWN} more: 'airconditioner check' lists them all."
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    # With no start date, the task joins each run in flight and fails it. Otherwise Airflow
    # would mark the missing tasks as removed, and call a run without leaves a success.
    dag = DAG(
        dag_id,
        schedule=None,
        catchup=False,
        tags=[TAG],
        description="Broken: its YAML has errors, so it is not scheduled",
        doc_md=f"### This game is broken\n\nMend this to have it scheduled:\n\n{fence}text\n{text}\n{fence}\n",
    )
    message = f"game {dag_id!r} is broken:\n{text}"
    # Without a delay, a task that is up for retry fails at once.
    arguments: dict[str, Any] = {"dag": dag, "retries": 0, "retry_delay": timedelta()}
    in_flight = _tasks_in_flight(dag_id) if not AIRFLOW_3 and (task_id or _is_parser()) else {}
    if task_id is None:
        # Airflow 2 adds no task to a run if the DAG changes within seconds of the scheduler reading it, as when
        # a deployment restarts it. So a run also keeps its own tasks, and those that have yet to start fail it.
        for name in sorted({TASK_ID, *in_flight}):
            BrokenGame(task_id=name, message=message, **arguments)
    elif width := in_flight.get(task_id):
        # Airflow 2 refuses a map index for a plain task, before the task has a log.
        BrokenGame.partial(task_id=task_id, **arguments).expand(message=[message] * width)
    else:
        BrokenGame(task_id=task_id, message=message, **arguments)
    return dag


def _is_parser() -> bool:
    """Whether this is Airflow 2's DAG processor. Other callers, such as `check`, must not need a database."""
    return multiprocessing.current_process().name.startswith("DagFileProcessor")


def _tasks_in_flight(dag_id: str) -> dict[str, int]:
    """The tasks of unfinished runs, each with a length that covers the map indexes now on their way to workers."""
    from sqlalchemy import text

    try:
        with load("airflow.settings.engine").connect() as connection:
            return dict(connection.execute(text(_INSTANCES_IN_FLIGHT), {"dag_id": dag_id}).fetchall())
    except Exception as error:  # Raising would take the healthy games away.
        _log.warning("cannot look up the runs of %s that are in flight: %s", dag_id, type(error).__name__)
        return {}
