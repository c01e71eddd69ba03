"""Airflow DAGs from a folder of YAML."""

from airconditioner.builder import DAGBuilder, system_task_types
from airconditioner.diagnostics import (
    AirconditionerException,
    DependencyException,
    GameException,
    NoTaskException,
    TaskTypeException,
)

__all__ = [
    "AirconditionerException",
    "DAGBuilder",
    "DependencyException",
    "GameException",
    "NoTaskException",
    "TaskTypeException",
    "system_task_types",
]
