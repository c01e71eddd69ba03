"""A real Airflow in this process, with a temporary home on SQLite."""

import atexit
import importlib
import os
import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import NamedTuple

HOME = Path(tempfile.mkdtemp(prefix="airconditioner-tests-"))
DAGS = HOME / "dags"
TWO_LINE_FILE = (
    'from airconditioner import DAGBuilder  # airflow DAG\nDAGBuilder(yaml_path="yaml").build(target=globals())\n'
)


class Run(NamedTuple):
    state: str
    states: dict
    outputs: dict


def configure():
    """Call it before Airflow is imported. Nothing of the developer's own Airflow stays in reach."""
    assert "airflow" not in sys.modules
    for name in [name for name in os.environ if name.startswith(("AIRFLOW", "_AIRFLOW", "AIRCONDITIONER"))]:
        del os.environ[name]
    os.environ.update(
        AIRFLOW_HOME=str(HOME),
        AIRFLOW__CORE__LOAD_EXAMPLES="False",
        AIRFLOW__CORE__MIN_SERIALIZED_DAG_UPDATE_INTERVAL="0",
        AIRFLOW__DATABASE__LOAD_DEFAULT_CONNECTIONS="False",
        AIRFLOW__LOGGING__LOGGING_LEVEL="CRITICAL",
        AIRFLOW__METRICS__TIMER_UNIT_CONSISTENCY="True",
    )
    DAGS.mkdir()
    sys.path.append(str(DAGS))  # As Airflow's processor and workers do.
    owner = os.getpid()
    atexit.register(lambda: os.getpid() == owner and shutil.rmtree(HOME, ignore_errors=True))


def clear():
    """An empty dags folder, and no memory of the modules or runs that came from it."""
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__") if hasattr(module, "__dict__") else "").startswith(str(DAGS)):
            del sys.modules[name]
    shutil.rmtree(DAGS)
    DAGS.mkdir()
    importlib.invalidate_caches()
    if _empty_database.cache_info().currsize:
        from airflow import settings

        settings.Session.remove()
        with closing(sqlite3.connect(HOME / "airflow.db")) as live:
            _empty_database().backup(live)


def load_file(path):
    """The DAGs of a file, loaded as Airflow does."""
    from airconditioner.runtime import compat

    bag = compat.load("airflow.dag_processing.dagbag.DagBag")(dag_folder=str(path))
    assert not bag.import_errors, bag.import_errors
    return bag.dags


def serialized(dag):
    """What Airflow stores, without the name of the file."""
    import json

    from airconditioner.runtime import compat

    stored = compat.load("airflow.serialization.serialized_objects.DagSerialization").to_dict(dag)["dag"]
    stored = {key: value for key, value in stored.items() if "fileloc" not in key}
    stored["tasks"].sort(key=lambda task: task.get("__var", task)["task_id"])
    return json.loads(json.dumps(stored))


def run(dag, date="2026-03-04", conf=None):
    """Runs a DAG of the dags folder to its end."""
    from airconditioner.runtime import compat
    from airconditioner.runtime.trial import instance_name

    _empty_database()
    moment = datetime.fromisoformat(date)
    dag_run = compat.run_in_process(dag, moment if moment.tzinfo else moment.replace(tzinfo=UTC), conf, None)
    instances = dag_run.get_task_instances()
    return Run(
        _word(dag_run.state),
        {instance_name(instance): _word(instance.state) for instance in instances},
        {instance_name(instance): _output(instance) for instance in instances},
    )


def _word(state):
    return getattr(state, "value", state)


def _output(instance):
    index = instance.map_index if instance.map_index >= 0 else None
    return instance.xcom_pull(task_ids=instance.task_id, map_indexes=index)


@cache
def _empty_database():
    import logging

    from airflow.utils.db import upgradedb

    logging.disable()
    handlers = logging.getLogger().handlers[:]
    upgradedb()
    logging.getLogger().handlers = handlers
    logging.disable(logging.NOTSET)
    copy = sqlite3.connect(":memory:")
    with closing(sqlite3.connect(HOME / "airflow.db")) as live:
        live.backup(copy)
    return copy
