"""The DAG that takes a broken game's place, so that its neighbours in the file still load."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from airconditioner.diagnostics import Problem, render
from airconditioner.lower.captions import Caption
from airconditioner.lower.markdown import code, code_block, plain
from airconditioner.names import helper_id
from airconditioner.runtime.compat import DAG, tasks_in_flight
from airconditioner.runtime.operators import BrokenGame

TAG = "airconditioner-broken"
TASK_ID = helper_id("game", "broken")
_MOST_SHOWN = 50  # Keeps the stored DAG small.
_LONGEST_DESCRIPTION = 500


def stand_in(dag_id: str, errors: Sequence[Problem], task_id: str | None = None, partial: DAG | None = None) -> DAG:
    """A worker passes the `task_id` that it was asked to run. `partial` is as much of the game as could be built."""
    shown, first = errors[:_MOST_SHOWN], errors[0]
    rest = [f"{len(errors) - _MOST_SHOWN} more: 'airconditioner check' lists them all."] * (len(errors) > _MOST_SHOWN)
    heading = "### This DAG is broken, and is not scheduled until it is mended"
    # With no start date, the task joins each run in flight and fails it. Otherwise Airflow
    # would mark the missing tasks as removed, and call a run without leaves a success.
    dag = DAG(
        dag_id,
        schedule=None,
        catchup=False,
        description=f"Broken, and so not scheduled. {first.place}: {first.message}"[:_LONGEST_DESCRIPTION],
        doc_md="\n\n".join([heading, *map(_documented, shown), *rest]),
        **_kept(partial),
    )
    message = "\n".join([f"game {dag_id!r} is broken:", "\n\n".join([render(shown), *rest])])
    # Without a delay, a task that is up for retry fails at once.
    arguments: dict[str, Any] = {"dag": dag, "retries": 0, "retry_delay": timedelta()}
    in_flight = tasks_in_flight(dag_id, on_worker=task_id is not None)
    if task_id is None:
        caption = Caption("broken: see the DAG's docs", "Stands in for the DAG's tasks, and fails with its errors.")
        BrokenGame(task_id=TASK_ID, message=message, **caption.kwargs, **arguments)
        # Airflow 2 adds no task to a run if the DAG changes within seconds of the scheduler reading it, as when
        # a deployment restarts it. So a run also keeps its own tasks, and those that have yet to start fail it.
        for name in sorted(in_flight.keys() - {TASK_ID}):
            BrokenGame(task_id=name, message=message, **arguments)
    elif width := in_flight.get(task_id):
        # Airflow 2 refuses a map index for a plain task, before the task has a log.
        BrokenGame.partial(task_id=task_id, **arguments).expand(message=[message] * width)
    else:
        BrokenGame(task_id=task_id, message=message, **arguments)
    return dag


def _kept(partial: DAG | None) -> dict[str, Any]:
    """People find a DAG by its tags and owner. Whether it starts paused, Airflow decides once, on seeing its id."""
    if partial is None:
        return {"tags": [TAG]}
    return {
        "tags": sorted({TAG, *(partial.tags or ())}),
        "is_paused_upon_creation": partial.is_paused_upon_creation,
        "default_args": {name: value for name, value in partial.default_args.items() if name == "owner"},
    }


def _documented(problem: Problem) -> str:
    """The panel is narrow and wraps only prose, so just the excerpt goes into a code block."""
    place = problem.place
    parts = [f"{code(str(place))}: **{plain(problem.message)}**", plain(problem.hint)]
    if place.source.text and 0 < place.line <= len(place.source.lines):
        excerpt = render([problem._replace(message="", hint="", games=())]).partition("\n")[2]
        parts.append(code_block(excerpt))
    return "\n\n".join(filter(None, parts))
