"""The DAG that takes a broken game's place, so that its neighbours in the file still load."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from airconditioner.diagnostics import Problem, render
from airconditioner.names import helper_id
from airconditioner.runtime.compat import DAG, tasks_in_flight
from airconditioner.runtime.operators import BrokenGame

TAG = "airconditioner-broken"
TASK_ID = helper_id("game", "broken")
_MOST_SHOWN = 50  # Keeps the stored DAG small.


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
    in_flight = tasks_in_flight(dag_id, on_worker=task_id is not None)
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
