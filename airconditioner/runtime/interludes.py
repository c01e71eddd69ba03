"""`DAG.test` knows one run, which it makes itself. These let it carry out others, on Airflow 2 and 3."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib import import_module
from typing import Any
from unittest.mock import patch

from airconditioner.runtime import compat

_RUN_MAKER = compat.locate("airflow.models.dagrun.get_or_create_dagrun")


@contextmanager
def interludes(before_task: Callable[[Any], None], on_deferral: Callable[[Any], None]) -> Iterator[None]:
    """Calls back while no task is running: with an instance about to start, and with the trigger of a deferred one."""
    loop = import_module(compat.DAG.__module__)
    run_task, run_trigger = loop._run_task, loop._run_inline_trigger

    def start(*, ti: Any, **options: Any) -> Any:
        before_task(ti)
        return run_task(ti=ti, **options)

    def wait(trigger: Any, *more: Any) -> Any:
        on_deferral(trigger)
        with compat.answering_triggers():
            return run_trigger(trigger, *more)

    with patch.multiple(loop, _run_task=start, _run_inline_trigger=wait):
        yield


def queued_runs() -> list[Any]:
    """Oldest first."""
    return sorted(compat.load("airflow.models.dagrun.DagRun").find(state="queued"), key=lambda run: run.id)


def carry_out(dag: compat.DAG, queued: Any, assume_done: str | None) -> Any:
    """The run keeps its id, date and conf, by which the task that triggered it looks for it."""

    def take_over(*, dag: Any, session: Any, **_: Any) -> Any:
        run = session.get(type(queued), queued.id)
        run.dag, run.state = dag, "running"
        session.commit()
        return run

    with patch(_RUN_MAKER, take_over):
        # `test` first clears any run of the date that it is given, so it gets one that none has.
        return compat.run_in_process(dag, datetime.now(UTC), None, assume_done)
