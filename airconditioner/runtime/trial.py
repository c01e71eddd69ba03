"""One run of one DAG and the runs that it triggers, in this process. The caller has set up a throw-away home."""

from __future__ import annotations

import copy
import logging
import re
from collections.abc import Callable, Collection, Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from airconditioner.model.pools import Pool
from airconditioner.runtime import compat
from airconditioner.runtime.interludes import carry_out, interludes, queued_runs

# What the file in the throw-away dags folder hands to Airflow.
DAGS: dict[str, compat.DAG] = {}
_DAG_FILE = f"from {__name__} import DAGS  # airflow DAG\n\nglobals().update(DAGS)\n"
_EVENTS = {"execute": "started", "success": "success", "failure": "failed", "retry": "retrying", "skipped": "skipped"}
LONGEST_CHAIN = 25  # Of runs that each trigger the next. A game may trigger itself without end.

OnEvent = Callable[[str, str], None]


class Outcome(NamedTuple):
    """`states` has the state of each task instance."""

    dag_id: str
    state: str
    states: dict[str, str]


class Watcher(Protocol):
    """Runs begin and end like brackets, and an event belongs to the innermost."""

    def begin(self, dag_id: str, run_id: str, conf: Mapping[str, Any]) -> None: ...
    def on_event(self, task: str, event: str) -> None: ...
    def end(self, outcome: Outcome) -> None: ...


class EndlessChain(BaseException):
    """Not an `Exception`, which Airflow would take for the failure of a task, and retry."""


def instance_name(instance: Any) -> str:
    index = getattr(instance, "map_index", -1)
    return str(instance.task_id) + (f"[{index}]" if index is not None and index >= 0 else "")


def awaited_dags(dag: compat.DAG) -> dict[str, str]:
    """By sensor, the DAG whose run it waits for."""
    return {task.task_id: str(other) for task in dag.tasks if (other := _attribute(task, "external_dag_id"))}


def triggered_dags(dag: compat.DAG) -> dict[str, str | None]:
    """By task, the DAG that it triggers, or None if that is only known when it runs."""
    names = {task.task_id: _attribute(task, "trigger_dag_id") for task in dag.tasks if _is_trigger(task)}
    return {task: name if isinstance(name, str) and "{" not in name else None for task, name in names.items()}


def refusal_of_conf(dag: compat.DAG, conf: dict[str, Any]) -> str | None:
    params = copy.deepcopy(dag.params)
    try:
        params.update(conf)
        params.validate()
    except Exception as error:
        return str(error).partition("\n")[0]
    return None


class Trial:
    """Stands in for the scheduler. A triggered run is carried out when a task waits for it, or else after its parent.

    `assume_done` has the tasks to pass over, by DAG.
    """

    def __init__(
        self, dags: Mapping[str, compat.DAG], assume_done: Mapping[str, Collection[str]], watcher: Watcher
    ) -> None:
        self.unawaited: list[Outcome] = []
        self._dags, self._assume_done, self._watcher = dags, assume_done, watcher
        self._chain = 0
        self._params: dict[object, Any] = {}

    def set_up(self, pools: Mapping[str, Pool]) -> None:
        from airflow import settings
        from airflow.utils.db import upgradedb

        for dag in self._dags.values():
            dag.template_searchpath = [dag.folder, *(dag.template_searchpath or ())]  # Its `fileloc` will change.
            for name in ("on_success_callback", "on_failure_callback"):
                setattr(dag, name, _callbacks(dag, name) or None)
            for task in dag.tasks:
                _prepare(task, self._watcher.on_event)
        DAGS.update(self._dags)
        (Path(settings.DAGS_FOLDER) / "trial_dags.py").write_text(_DAG_FILE)
        root = logging.getLogger()
        handlers, level = root.handlers[:], root.level
        upgradedb()
        root.handlers, root.level = handlers, level  # The migration installs a handler that repeats every line.
        for name, pool in pools.items():
            compat.load("airflow.models.pool.Pool").create_or_update_pool(name, **pool._asdict())

    def run(self, dag_id: str, date: datetime, conf: dict[str, Any]) -> Outcome:
        dag = self._dags[dag_id]
        with interludes(self._before_task, self._on_deferral):
            return self._conclude(compat.run_in_process(dag, date, conf, self._passed_over(dag_id)), older=set())

    def _before_task(self, instance: Any) -> None:
        DAGS.clear()  # They are stored by now, and each further run would store them again.
        dag = self._dags[instance.dag_id]
        if other := _attribute(dag.task_dict[instance.task_id], "external_dag_id"):
            self._carry_out_all(lambda run: run.dag_id == other)
        self._reset_params(dag, instance.task_id)

    def _on_deferral(self, trigger: Any) -> None:
        if type(trigger).__name__ == "DagStateTrigger":
            ids, dates = getattr(trigger, "run_ids", None) or (), trigger.execution_dates or ()
            self._carry_out_all(
                lambda run: run.dag_id == trigger.dag_id and (run.run_id in ids or run.logical_date in dates)
            )

    def _carry_out_all(self, is_due: Callable[[Any], bool]) -> list[Outcome]:
        outcomes = []
        while due := next(filter(is_due, queued := queued_runs()), None):
            if self._chain == LONGEST_CHAIN:
                raise EndlessChain(due.dag_id)
            self._chain += 1
            self._watcher.begin(due.dag_id, due.run_id, due.conf or {})
            run = carry_out(self._dags[due.dag_id], due, self._passed_over(due.dag_id))
            outcomes.append(self._conclude(run, older={other.id for other in queued}))
            self._chain -= 1
        return outcomes

    def _conclude(self, run: Any, older: set[int]) -> Outcome:
        """`older` are the runs that were queued before this one began."""
        states = {instance_name(instance): _word(instance.state) for instance in run.get_task_instances()}
        outcome = Outcome(run.dag_id, _word(run.state), states)
        self._watcher.end(outcome)
        self.unawaited.extend(self._carry_out_all(lambda other: other.id not in older))
        return outcome

    def _reset_params(self, dag: compat.DAG, task_id: str) -> None:
        """Airflow writes a run's conf into these, as it counts on a new process for each task."""
        for key, owner in ((dag.dag_id, dag), ((dag.dag_id, task_id), dag.task_dict[task_id])):
            owner.params = copy.deepcopy(self._params.setdefault(key, owner.params))

    def _passed_over(self, dag_id: str) -> str | None:
        return "|".join(map(re.escape, self._assume_done.get(dag_id, ()))) or None


def _is_trigger(task: Any) -> bool:
    return "trigger_dag_id" in task.template_fields


def _prepare(task: Any, on_event: OnEvent) -> None:
    """Nobody is mailed about a trial, and nobody wants to wait for its retries."""
    for name, value in (("email", None), ("retry_delay", timedelta()), ("max_retry_delay", timedelta(seconds=1))):
        _assign(task, name, value)
    if _attribute(task, "external_dag_id"):
        _assign(task, "timeout", 0)  # One look, and then the sensor's own way of giving up.
        _assign(task, "deferrable", False)  # A trigger takes a timeout of 0 for none.
    if _is_trigger(task) and _attribute(task, "wait_for_completion") is not False:  # It steps aside for that run.
        _assign(task, "_defer" if hasattr(task, "_defer") else "deferrable", True)
    for hook, event in _EVENTS.items():
        name = f"on_{hook}_callback"
        _assign(task, name, [_Reporter(on_event, event), *_callbacks(task, name)])


def _callbacks(owner: Any, name: str) -> list[Any]:
    existing = _attribute(owner, name) or []
    listed = existing if isinstance(existing, list) else [existing]
    return [_anew(callback) if hasattr(callback, "template_fields") else callback for callback in listed]


def _anew(notifier: Any) -> Callable[[Any], None]:
    """A notifier renders its templates in place, and would repeat its first message."""

    def notify(context: Any) -> None:
        copy.copy(notifier)(context)

    return notify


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
