"""PostgreSQL, Redis, the scheduler, the DAG processor, the API server and two Celery workers, all on loopback."""

import secrets
import signal
import sys
from contextlib import ExitStack, closing, contextmanager, suppress
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path

import psutil
import psycopg2

from benchmarks.timing import ROOT
from tests.scheduler.postgres import postgres
from tests.scheduler.processes import LOOPBACK, free_port, is_listening, serving, wait_for
from tests.scheduler.stack import Airflow

WORKERS = ("worker-1", "worker-2")
SLOTS = 3  # Of each worker.
# What the fleets' bash tasks call. It notes each job that reaches its end, and takes as long as the file `delay` says.
RUN_JOB = """#!/bin/sh
[ ! -e "$AIRFLOW_HOME/delay" ] || sleep "$(cat "$AIRFLOW_HOME/delay")"
echo "$AIRFLOW_CTX_DAG_ID $AIRFLOW_CTX_DAG_RUN_ID $AIRFLOW_CTX_TASK_ID" >> "$AIRFLOW_HOME/ledger"
"""
# Each task's process loads all plugins. This hides dag-factory's, which is slow, from those who would not install it.
_NO_PLUGIN = """from airflow.plugins_manager import AirflowPlugin
class DagFactoryPlugin(AirflowPlugin):
    name = "hidden"
"""


class Stack(Airflow):
    """Airflow's settings are its defaults, but for those in `_environment` and those given to `start`."""

    def __init__(self, home, database, environment, port):
        super().__init__(home, database, environment)
        self._running, self._port = {}, port
        worker = ["celery", "worker", "--skip-serve-logs", "--concurrency", str(SLOTS)]
        self._commands = {
            "api-server": ["api-server", "--host", LOOPBACK, "--port", str(port), "--workers", "1"],
            "scheduler": ["scheduler", "--skip-serve-logs"],  # The log servers would listen on every interface.
            **{name: [*worker, "--celery-hostname", name, "--pid", str(home / f"{name}.pid")] for name in WORKERS},
            "dag-processor": ["dag-processor"],
        }

    def start(self, *names, settings=None):
        """All services unless some are named. One that is running is killed first."""
        for name in names or self._commands:
            self.kill(name)
            (self.home / f"{name}.pid").unlink(missing_ok=True)
            command = [sys.executable, "-m", "airflow", *self._commands[name]]
            environment = {**self._environment, **_variables(settings or {})}
            log = self.home / f"{name}.{len(list(self.home.glob(f'{name}.*.log')))}.log"
            closer = ExitStack()
            service = closer.enter_context(serving(command, log, stop=signal.SIGKILL, env=environment, cwd=self.home))
            self._running[name] = service, closer
            self.services.append(service)
        self.wait("the API server", self._answers)

    def kill(self, *names):
        """With SIGKILL, and with all processes below it, as when its machine is lost. All unless some are named."""
        for name in self._running.keys() & (names or self._commands):
            service, closer = self._running.pop(name)
            self.services.remove(service)
            closer.close()

    def processes(self, name):
        return self._running[name][0].family()

    def cpu_seconds(self, name):
        """Of the service and all below it, ended or not."""
        while True:
            try:
                return sum(sum(process.cpu_times()[:4]) for process in self.processes(name))
            except psutil.NoSuchProcess:  # Its time has just moved to its parent.
                continue

    def value(self, sql, *values):
        return self.query(sql, *values)[0][0]

    def _answers(self):
        with closing(HTTPConnection(LOOPBACK, self._port, timeout=60)) as connection, suppress(OSError):
            connection.request("GET", "/execution/health")
            return connection.getresponse().status == HTTPStatus.OK
        return False

    def unpause(self, games):
        self.command("dags", "unpause", "--yes", "--treat-dag-id-as-regex", f"^({'|'.join(games)})$")


@contextmanager
def distributed_airflow(home: Path, *, with_dag_factory):
    """With a migrated database, and none of Airflow's services started yet."""
    (home / "bin").mkdir(parents=True)
    (home / "bin/run_job").write_text(RUN_JOB)
    (home / "bin/run_job").chmod(0o755)
    if not with_dag_factory:
        (home / "bin/dagfactory").mkdir()
        (home / "bin/dagfactory/__init__.py").touch()
        (home / "bin/dagfactory/plugin.py").write_text(_NO_PLUGIN)
    with ExitStack() as exits:
        url, port, broker, password = exits.enter_context(postgres()), free_port(), free_port(), secrets.token_hex(16)
        redis = ["redis-server", "--bind", LOOPBACK, "--port", str(broker), "--save", "", "--requirepass", password]
        exits.enter_context(serving(redis, home / "redis.log", stop=signal.SIGKILL, cwd=home))
        wait_for("Redis", lambda: is_listening(broker))
        database = exits.enter_context(closing(psycopg2.connect(url)))
        database.autocommit = True
        environment = _environment(home, url, port, f"redis://:{password}@{LOOPBACK}:{broker}/0")
        stack = Stack(home, database, environment, port)
        exits.callback(stack.kill)
        stack.command("db", "migrate")
        yield stack


def _environment(home, url, port, broker):
    url = url.replace("postgresql:", "postgresql+psycopg2:")
    settings = {
        "database.sql_alchemy_conn": url,
        "celery.broker_url": broker,
        "celery.result_backend": f"db+{url}",
        "core.executor": "CeleryExecutor",
        "core.parallelism": SLOTS * len(WORKERS),  # So that no task waits in the broker for a slot.
        "core.load_examples": False,
        "core.hostname_callable": "socket.gethostname",  # The default asks DNS.
        "core.execution_api_server_url": f"http://{LOOPBACK}:{port}/execution/",
        "api.base_url": f"http://{LOOPBACK}:{port}",
        "api_auth.jwt_secret": secrets.token_hex(64),
        "dag_factory.enable_telemetry": False,  # It would report each run to its makers.
    }
    path = f"{home / 'bin'}:{Path(sys.executable).parent}:/usr/bin:/bin"
    folders = {"HOME": str(home), "AIRFLOW_HOME": str(home), "PYTHONPATH": f"{home / 'bin'}:{ROOT}"}
    return {"PATH": path, "LC_ALL": "C.UTF-8", **folders, **_variables(settings)}


def _variables(settings):
    return {f"AIRFLOW__{name.upper().replace('.', '__')}": str(value) for name, value in settings.items()}
