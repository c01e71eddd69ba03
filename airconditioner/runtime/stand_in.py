"""The DAG that takes a broken game's place, so that its neighbours in the file still load."""

from __future__ import annotations

import re
from collections.abc import Sequence

from airconditioner.diagnostics import Problem, render
from airconditioner.plan import helper_id
from airconditioner.runtime.compat import DAG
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
    BrokenGame(task_id=task_id or TASK_ID, dag=dag, message=f"game {dag_id!r} is broken:\n{text}", retries=0)
    return dag
