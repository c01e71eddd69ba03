"""The stack's `airflow_local_settings`."""

import os
import time
from pathlib import Path


def task_policy(task) -> None:
    """A sensor would otherwise look once a minute."""
    if hasattr(task, "poke_interval"):
        task.poke_interval = 5


def get_dagbag_import_timeout(dag_file_path: str) -> float:
    """Called before each import of a file, so a test can hold back its next parse. Workers are never held."""
    hold = Path(dag_file_path).with_name("hold")
    while hold.exists() and "_AIRFLOW_PARSING_CONTEXT_DAG_ID" not in os.environ:
        hold.with_name("held").touch()
        time.sleep(0.2)
    return 240
