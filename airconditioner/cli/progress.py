"""Shows a trial's tasks as they start and end. All else that the process prints goes to a log."""

from __future__ import annotations

import os
import re
import sys
import textwrap
import time
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from airconditioner.plan import DagPlan
from airconditioner.secrets import is_secret, mask_values
from airconditioner.source.nodes import secrets_in

if TYPE_CHECKING:
    from airconditioner.runtime.trial import Outcome

_COLOURS = {"success": "green", "failed": "red", "upstream_failed": "red", "retrying": "yellow", "skipped": "cyan"}
_MOST_LOG_LINES = 200
# Airflow's own bookkeeping, and the frames of its own code in a traceback.
_NOISE = re.compile(
    r"\[DAG TEST\]|^Task instance is in|^ Previous state|^Current task name|^Dag name"
    r"|Exporting env vars|Tmp dir root|Marking task as|Executing callback|::(end)?group::"
    r"|\[(airflow\.api_fastapi|airflow\.models\.(dagrun|taskinstance)"
    r"|airflow\._shared|airflow\.sdk\._shared|httpx|py\.warnings|supervisor)[\w.]*\]"
)
_TASK_START = re.compile(r"\[DAG TEST\] starting .*")
_PREFIX = re.compile(r"^\[?\d{4}-\d\d-\d\d[T ][\d:.,+Z-]+\]? (\{\S+\} \w+ - |\[\w+ *\] )")
_SUFFIX = re.compile(r" +\[[\w.]+\] .*loc=\S+.*$")
_AIRFLOW_FRAME = re.compile(r'^  File "[^"]*/(airflow|airconditioner|jinja2|httpx\d?)/.*\n(    .*\n)*', re.MULTILINE)
# Exceptions by which a task hands over to Airflow. What goes wrong next is chained to them.
_HANDOVER = re.compile(r"Traceback.*\n.*\.(TaskDeferred|DagRunTriggerException)\b.*\n+During handling.*\n")
_EMPTY_TRACEBACK = re.compile(r"^Traceback \(most recent call last\):\n(?=\S)", re.MULTILINE)


class _Run(NamedTuple):
    """`prefix` stands before the names of its tasks."""

    prefix: str
    started: dict[str, float]
    ended: set[str]


class Progress:
    def __init__(self, log: Path) -> None:
        self.out, self.err = (
            os.fdopen(os.dup(stream.fileno()), "w", encoding=stream.encoding, errors="backslashreplace", buffering=1)
            for stream in (sys.stdout, sys.stderr)
        )
        self._secrets: set[str] = set()
        with log.open("ab") as sink:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(sink.fileno(), stream.fileno())
        self._log = log.open(encoding="utf-8", errors="replace")
        self._plans: Mapping[str, DagPlan] = {}
        self._runs: list[_Run] = []  # Each waits for the next.

    def masked(self, text: str) -> str:
        return mask_values(text, self._secrets)

    def say(self, text: str) -> None:
        click.echo(text, file=self.out)

    def watch(self, plans: Mapping[str, DagPlan], conf: Mapping[str, Any]) -> None:
        self._plans = plans
        for plan in plans.values():
            own = (layer for task in plan.tasks.values() for layer in (task.args, task.inherited, task.params))
            self._secrets |= secrets_in([plan.params, plan.defaults, *own])
        self._open("", conf)

    def begin(self, dag_id: str, run_id: str, conf: Mapping[str, Any]) -> None:
        self._open(f"{dag_id}/", conf)
        self._say_within(f"running {dag_id} as {run_id}")

    def on_event(self, task: str, event: str) -> None:
        run = self._runs[-1]
        if task in run.ended:  # Airflow 2 also calls the success callbacks of a skipped task.
            return
        if event == "started":
            self._log.read()  # Tasks run one at a time, so its log starts here.
            if task not in run.started:  # A sensor starts anew for each look.
                run.started[task] = time.monotonic()
                self._line(task, event)
            return
        began = run.started.pop(task, None)
        self._line(task, event, "" if began is None else f" ({time.monotonic() - began:.1f}s)")
        if event == "failed":
            self.show_log()
        self._log.read()
        if event != "retrying":
            run.ended.add(task)

    def end(self, outcome: Outcome) -> None:
        """Also shows the tasks that Airflow settled without starting them."""
        unseen = {task: state for task, state in outcome.states.items() if task not in self._runs[-1].ended}
        for task, state in unseen.items():
            self._line(task, state)
        if "failed" in unseen.values():
            self.show_log()
        present = {name.partition("[")[0] for name in outcome.states}
        for task in self._plans[outcome.dag_id].tasks if outcome.dag_id in self._plans else ():
            if task not in present:
                self._line(task, "out of dates")
        self._say_within(f"{outcome.dag_id}: {outcome.state}")
        self._runs.pop()

    def show_log(self) -> None:
        text = _AIRFLOW_FRAME.sub("", self.masked(click.unstyle(_TASK_START.split(self._log.read())[-1])))
        lines = [
            _SUFFIX.sub("", _PREFIX.sub("", line))
            for line in _EMPTY_TRACEBACK.sub("", _HANDOVER.sub("", text)).splitlines()
            if line.strip() and not _NOISE.search(line)
        ]
        if len(lines) > _MOST_LOG_LINES:
            lines = [f"({len(lines) - _MOST_LOG_LINES:,} earlier lines left out)", *lines[-_MOST_LOG_LINES:]]
        self._say_within("\n".join(f"    | {line}" for line in lines))

    def _open(self, prefix: str, conf: Mapping[str, Any]) -> None:
        self._runs.append(_Run(prefix, {}, set()))
        self._secrets |= {str(conf[key]) for key in conf if is_secret(key)}

    def _line(self, task: str, state: str, note: str = "") -> None:
        self._say_within(f"{click.style(f'{state:<15}', fg=_COLOURS.get(state))} {self._runs[-1].prefix}{task}{note}")

    def _say_within(self, text: str) -> None:
        self.say(textwrap.indent(text, "  " * sum(bool(run.prefix) for run in self._runs)))
