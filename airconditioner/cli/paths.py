"""What a PATH of YAML or Oozie XML stands for."""

from __future__ import annotations

import os
from pathlib import Path

from airconditioner.builder import Blueprint, oozie_guests
from airconditioner.diagnostics import GameException, Place, Problem, Source, exception_for
from airconditioner.source.documents import ENVIRONMENT_VARIABLE, holds_yaml
from airconditioner.task_types import Registry


def blueprint_at(path: Path, environment: str | None) -> Blueprint:
    """As if a DAG file beside the YAML or XML had named it."""
    path = path.absolute()
    place = Place(Source(str(path), GameException))
    if path.is_file() and path.suffix.lower() != ".xml":
        hint = "name the folder that holds games.yaml, or an Oozie application"
        raise exception_for([Problem(place, "this is no folder and no DAG file that this command can read", hint)])
    dag_file = path.resolve().parent / "dags.py"
    if not path.is_file() and (holds_yaml(path) or next(path.rglob("*.xml"), None) is None):
        return Blueprint(Registry(), dag_file, path, environment)
    if environment and environment != os.environ.get(ENVIRONMENT_VARIABLE):
        raise exception_for([Problem(place, "Oozie applications have no environments", "leave out --env")])
    return Blueprint(Registry(), dag_file, find_guests=oozie_guests(path))
