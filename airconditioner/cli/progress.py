"""Shows a trial's tasks as they start and end. All else that the process prints goes to a log."""

from __future__ import annotations

import os
import re
import sys
import time
from pathlib import Path

import click

from airconditioner.secrets import mask_values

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
_AIRFLOW_FRAME = re.compile(r'^  File "[^"]*/(airflow|airconditioner|jinja2)/.*\n(    .*\n)*', re.MULTILINE)


class Progress:
    def __init__(self, log: Path) -> None:
        self.out, self.err = (
            os.fdopen(os.dup(stream.fileno()), "w", encoding=stream.encoding, errors="backslashreplace", buffering=1)
            for stream in (sys.stdout, sys.stderr)
        )
        self.secrets: set[str] = set()
        with log.open("ab") as sink:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(sink.fileno(), stream.fileno())
        self._log = log.open(encoding="utf-8", errors="replace")
        self._started: dict[str, float] = {}
        self._ended: set[str] = set()

    def masked(self, text: str) -> str:
        return mask_values(text, self.secrets)

    def say(self, text: str) -> None:
        click.echo(text, file=self.out)

    def on_event(self, task: str, event: str) -> None:
        if task in self._ended:  # Airflow 2 also calls the success callbacks of a skipped task.
            return
        if event == "started":
            self._log.read()  # Tasks run one at a time, so its log starts here.
            if task not in self._started:  # A sensor starts anew for each look.
                self._started[task] = time.monotonic()
                self._line(task, event)
            return
        began = self._started.pop(task, None)
        self._line(task, event, "" if began is None else f" ({time.monotonic() - began:.1f}s)")
        if event == "failed":
            self.show_log()
        self._log.read()
        if event != "retrying":
            self._ended.add(task)

    def finish(self, states: dict[str, str]) -> None:
        """Shows the tasks that Airflow settled without starting them."""
        for task, state in states.items():
            if task not in self._ended:
                self._line(task, state)
        if any(state == "failed" and task not in self._ended for task, state in states.items()):
            self.show_log()

    def show_log(self) -> None:
        text = _AIRFLOW_FRAME.sub("", self.masked(click.unstyle(_TASK_START.split(self._log.read())[-1])))
        lines = [
            _SUFFIX.sub("", _PREFIX.sub("", line))
            for line in text.splitlines()
            if line.strip() and not _NOISE.search(line)
        ]
        if len(lines) > _MOST_LOG_LINES:
            lines = [f"({len(lines) - _MOST_LOG_LINES:,} earlier lines left out)", *lines[-_MOST_LOG_LINES:]]
        self.say("\n".join(f"    | {line}" for line in lines))

    def _line(self, task: str, state: str, note: str = "") -> None:
        self.say(f"{click.style(f'{state:<15}', fg=_COLOURS.get(state))} {task}{note}")
