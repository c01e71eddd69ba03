"""The installed Airflow as it is deployed: a scheduler, its workers and PostgreSQL, in processes of their own."""

from __future__ import annotations

import json
import os
import secrets
import shutil
import signal
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime, timedelta
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psycopg2

from .postgres import postgres
from .processes import LOOPBACK, Service, free_port, is_listening, run, serving, wait_for

T = TypeVar("T")

AIRFLOW_3 = not version("apache-airflow").startswith("2.")
# How long Airflow 2's scheduler trusts a DAG that it has just read. Twice the default, so that tests can act within it.
CACHE_TIME = timedelta(seconds=0 if AIRFLOW_3 else 20)
_COMMAND = [sys.executable, "-m", "airflow"]


class Run(NamedTuple):
    """`tasks` has each instance's state, under `task` or `task[index]`."""

    id: str
    date: datetime
    kind: str
    state: str
    ended: datetime | None
    tasks: dict[str, str | None]


class Airflow:
    """Acts through Airflow's command line, and observes through its database."""

    def __init__(self, home: Path, database: Any, environment: dict[str, str]) -> None:
        self.home = home
        self.url = environment.get("AIRFLOW__API__BASE_URL", "")
        self.services: list[Service] = []
        self._database, self._environment = database, environment

    def command(self, *arguments: str) -> None:
        run([*_COMMAND, *arguments], env=self._environment, cwd=self.home)

    def trigger(self, game: str, date: datetime) -> None:
        option = "--logical-date" if AIRFLOW_3 else "--exec-date"
        self.command("dags", "trigger", game, option, date.isoformat(), "--no-replace-microseconds")

    def clear(self, game: str, since: datetime) -> None:
        self.command("tasks", "clear", game, "--start-date", since.isoformat(), "--yes")

    def query(self, sql: str, *values: Any) -> list[tuple[Any, ...]]:
        with self._database.cursor() as cursor:
            cursor.execute(sql, values)
            return cursor.fetchall()

    def row(self, table: str, game: str) -> dict[str, Any]:
        """The game's row in a table, or nothing."""
        rows = self.query(f"SELECT to_jsonb(t) FROM {table} t WHERE dag_id = %s", game)
        return rows[0][0] if rows else {}

    def tags(self, game: str) -> list[str]:
        return [name for (name,) in self.query("SELECT name FROM dag_tag WHERE dag_id = %s", game)]

    def stored(self, game: str) -> dict[str, Any]:
        """The latest serialized DAG."""
        sql = "SELECT data FROM serialized_dag WHERE dag_id = %s ORDER BY last_updated DESC LIMIT 1"
        return self.query(sql, game)[0][0]["dag"]

    def runs(self, game: str) -> list[Run]:
        """Oldest first. One statement, so that a run and its tasks are seen at the same moment."""
        date = "logical_date" if AIRFLOW_3 else "execution_date"
        sql = f"""
            SELECT run_id, {date}, run_type, state, end_date,
                (SELECT jsonb_agg(t) FROM task_instance t WHERE t.dag_id = r.dag_id AND t.run_id = r.run_id)
            FROM dag_run r WHERE dag_id = %s ORDER BY {date}"""
        return [Run(*row, _states(instances or [])) for *row, instances in self.query(sql, game)]

    def log(self, game: str, run: Run, task: str) -> str:
        """Of all tries and map indexes."""
        folder = self.home / "logs" / f"dag_id={game}" / f"run_id={run.id}" / f"task_id={task}"
        text = "".join(path.read_text() for path in sorted(folder.rglob("*.log")))
        return "\n".join(_plain(line) for line in text.splitlines())

    def wait(self, what: str, look: Callable[[], T]) -> T:
        def checked() -> T:
            for service in self.services:
                service.require_alive()
            return look()

        return wait_for(what, checked, self._summary)

    def wait_for_changes(self, what: str, count: int, sql: str, *values: Any) -> None:
        answers = set()

        def changed_enough() -> bool:
            answers.add(tuple(self.query(sql, *values)))
            return len(answers) > count

        self.wait(what, changed_enough)

    def wait_for_parses(self, game: str, count: int) -> None:
        self.wait_for_changes(f"parses of {game}", count, "SELECT last_parsed_time FROM dag WHERE dag_id = %s", game)

    def wait_for_scheduler_rounds(self, count: int) -> None:
        sql = "SELECT latest_heartbeat FROM job WHERE job_type = 'SchedulerJob'"
        self.wait_for_changes("the scheduler to go round", count, sql)

    def wait_for_task(self, game: str, task: str, *states: str) -> Run:
        def look() -> Run | None:
            return next((run for run in self.runs(game) if run.tasks.get(task) in states), None)

        return self.wait(f"{game}: {task} to be {' or '.join(states)}", look)

    def finished(self, game: str, count: int = 1) -> list[Run]:
        """Waits until the game has at least `count` runs, and none in flight."""

        def look() -> list[Run]:
            runs = self.runs(game)
            return runs if len(runs) >= count and all(run.state in ("success", "failed") for run in runs) else []

        return self.wait(f"{game} to finish {count} runs", look)

    def _summary(self) -> str:
        lines = [f"Airflow's logs are in {self.home}"]
        lines += [trace for (trace,) in self.query("SELECT stacktrace FROM import_error")]
        for (game,) in self.query("SELECT dag_id FROM dag ORDER BY dag_id"):
            lines += [f"{game} {self.tags(game)} {run.id} {run.state} {run.tasks}" for run in self.runs(game)[-3:]]
        return "\n".join(lines)


@contextmanager
def running_airflow(home: Path, variables: Mapping[str, str] | None = None, *, ui: bool = False) -> Iterator[Airflow]:
    """`variables` are laid over the environment of its processes. With `ui`, Airflow 3 serves its pages at `url`."""
    for folder in ("dags", "config"):
        (home / folder).mkdir(exist_ok=True)
    shutil.copy(Path(__file__).with_name("local_settings.py"), home / "config" / "airflow_local_settings.py")
    with ExitStack() as stack:
        url, port = stack.enter_context(postgres()), free_port()
        database = stack.enter_context(closing(psycopg2.connect(url)))
        database.autocommit = True
        environment = {**_environment(home, url, port), **(variables or {})}
        airflow = Airflow(home, database, environment)
        airflow.command("db", "migrate")

        def start(*arguments: str) -> None:
            log = home / f"{arguments[0]}.log"
            service = serving([*_COMMAND, *arguments], log, stop=signal.SIGKILL, env=environment, cwd=home)
            airflow.services.append(stack.enter_context(service))

        start("scheduler", "--skip-serve-logs")  # The log server would listen on every interface.
        if AIRFLOW_3:
            start("dag-processor")
            apps = "all" if ui else "execution"
            start("api-server", "--apps", apps, "--host", LOOPBACK, "--port", str(port), "--workers", "1")
            airflow.wait("the API server", lambda: is_listening(port))
        yield airflow


def _environment(home: Path, url: str, port: int) -> dict[str, str]:
    parsing = "dag_processor" if AIRFLOW_3 else "scheduler"
    settings = {
        "database.sql_alchemy_conn": url.replace("postgresql:", "postgresql+psycopg2:"),
        "core.executor": "LocalExecutor",
        "core.parallelism": 12,
        "core.fernet_key": "",  # With one, Airflow 2 and a recent cryptography cannot read a connection's password.
        "core.load_examples": False,
        "core.dags_are_paused_at_creation": False,
        "core.hostname_callable": "socket.gethostname",  # The default asks DNS.
        "core.min_serialized_dag_update_interval": 0,
        "core.min_serialized_dag_fetch_interval": CACHE_TIME.seconds,
        "scheduler.enable_health_check": False,
        f"{parsing}.min_file_process_interval": 4,
        f"{parsing}.parsing_processes": 3,
        f"{parsing}.{'refresh_interval' if AIRFLOW_3 else 'dag_dir_list_interval'}": 3,
        f"{'dag_processor' if AIRFLOW_3 else 'core'}.dag_file_processor_timeout": 600,
    }
    if AIRFLOW_3:
        settings |= {
            "api.base_url": f"http://{LOOPBACK}:{port}",
            "core.execution_api_server_url": f"http://{LOOPBACK}:{port}/execution/",
            "api_auth.jwt_secret": secrets.token_hex(64),
            "workers.execution_api_timeout": 60,
        }
    else:
        settings["scheduler.schedule_after_task_execution"] = False  # Leaves every decision to the scheduler.
        settings["scheduler.stale_dag_threshold"] = 3600  # An import error must not race with deactivation.
    return {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]),
        "HOME": str(home),
        "LC_ALL": "C.UTF-8",
        "AIRFLOW_HOME": str(home),
        **{name: os.environ[name] for name in ("LD_LIBRARY_PATH", "PYTHONPATH", "TMPDIR") if name in os.environ},
        **{f"AIRFLOW__{name.upper().replace('.', '__')}": str(value) for name, value in settings.items()},
    }


def _states(instances: list[dict[str, Any]]) -> dict[str, str | None]:
    """Later versions of Airflow keep earlier tries in the same table, and have renamed the map index."""
    states = {}
    for instance in instances:
        if instance.get("working_set", True):
            index = instance.get("map_index", instance.get("region_index"))
            states[instance["task_id"] + (f"[{index}]" if index >= 0 else "")] = instance["state"]
    return states


def _plain(line: str) -> str:
    """Airflow 3 logs JSON, where an exception's message is apart from the event."""
    try:
        record = json.loads(line)
        return "\n".join([record["event"], *(error["exc_value"] for error in record.get("error_detail", ()))])
    except (ValueError, TypeError, KeyError):
        return line
