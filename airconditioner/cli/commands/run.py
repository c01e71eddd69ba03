"""`airconditioner run`: sets up a throw-away Airflow, and runs the trial in a process that knows no other."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
from datetime import UTC
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from airconditioner.cli import options
from airconditioner.diagnostics import Misread
from airconditioner.model.base import NOWHERE
from airconditioner.source.dates import as_moment
from airconditioner.source.nodes import text_node

# Settings that would lead the trial to the user's own database, DAGs, logs or servers.
_NOT_PASSED_ON = (
    "AIRFLOW_CONFIG",
    "AIRFLOW__API",
    "AIRFLOW__CORE__AUTH_MANAGER",
    "AIRFLOW__CORE__DAGS_FOLDER",
    "AIRFLOW__CORE__DATABASE_ACCESS_ISOLATION",
    "AIRFLOW__CORE__EXECUTION_API",
    "AIRFLOW__CORE__INTERNAL_API",
    "AIRFLOW__CORE__SQL_",
    "AIRFLOW__CORE__UNIT_TEST_MODE",
    "AIRFLOW__CORE__XCOM_BACKEND",
    "AIRFLOW__DAG_PROCESSOR__",
    "AIRFLOW__DATABASE__",
    "AIRFLOW__LOGGING__",
    "AIRFLOW__METRICS__",
    "AIRFLOW__SENTRY__",
    "AIRFLOW__TRACES__",
)


def _check_date(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    try:
        if text is not None:
            as_moment(text_node(text, NOWHERE), "the date", UTC)
    except Misread as misread:
        raise click.BadParameter(f"{misread.problem.message}; {misread.problem.hint}") from None
    return text


def _read_conf(_: click.Context, __: click.Parameter, text: str) -> object:
    try:
        conf = json.loads(text)
    except ValueError as error:
        raise click.BadParameter(f"this is not JSON: {error}") from None
    if not isinstance(conf, dict):
        raise click.BadParameter("""give a JSON object, such as '{"limit": 10}'""")
    return conf


@click.command("run")
@options.project
@click.argument("game")
@click.option("--date", callback=_check_date, help="The logical date; now, or the game's nearest day, unless given.")
@click.option("--conf", default="{}", callback=_read_conf, metavar="JSON", help="Values for the game's params.")
@click.option("--assume-done", multiple=True, metavar="TASK", help="Pass over a task; GAME/TASK in a triggered game.")
@options.environment
def command(
    path: Path, game: str, date: str | None, conf: object, assume_done: tuple[str, ...], env: str | None
) -> None:
    """Run one game, and those that it triggers, in a throw-away Airflow on SQLite."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the home is removed then too.
    with TemporaryDirectory(prefix="airconditioner-") as scratch:
        home = Path(scratch)
        (home / "dags").mkdir()
        request = {
            "path": str(path),
            "game": game,
            "date": date,
            "conf": conf,
            "assume_done": assume_done,
            "environment": env,
        }
        (home / "request.json").write_text(json.dumps(request))
        trial = subprocess.Popen(
            [sys.executable, "-P", "-m", "airconditioner.cli.trial", scratch],
            env=_environment(home),
            stdin=subprocess.DEVNULL,
        )
        try:
            status = trial.wait()
        except KeyboardInterrupt:
            _stop(trial)
            raise
    raise SystemExit(status if status in (0, 2) else 1)


def _environment(home: Path) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_PASSED_ON)}
    return {
        **kept,
        "AIRFLOW_HOME": str(home),
        "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"sqlite:///{home / 'airflow.db'}",
        "AIRFLOW__DATABASE__LOAD_DEFAULT_CONNECTIONS": "False",
        "AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION": "False",
        "AIRFLOW__CORE__HOSTNAME_CALLABLE": "socket.gethostname",  # The default asks DNS.
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__LOGGING__COLORED_CONSOLE_LOG": "False",
        "_AIRFLOW__SKIP_DATABASE_EXECUTOR_COMPATIBILITY_CHECK": "1",  # No executor is started.
        "PYTHONUNBUFFERED": "1",
    }


def _stop(trial: subprocess.Popen[bytes]) -> None:
    trial.send_signal(signal.SIGINT)  # Airflow takes SIGTERM for one task's failure, and goes on with the next.
    try:
        trial.wait(timeout=5)
    except subprocess.TimeoutExpired:
        trial.kill()
        trial.wait()
