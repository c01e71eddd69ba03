"""The properties that a running task sees: the DAG's params, or what the start of its workflow put out."""

from __future__ import annotations

import getpass
import re
from collections.abc import Mapping
from typing import Any

from airconditioner.oozie.basics import url_encode
from airconditioner.oozie.passwords import CONNECTION_REFERENCE, reference_to
from airconditioner.oozie.references import USER, filled, property_name
from airconditioner.oozie.values import ExpressionError, text

_references: dict[str, str] = {}  # By the passwords that this process has read.
_last_read: tuple[object, dict[str, str]] = (None, {})


def start_of(task: Any) -> Any:
    """The `oozie_start` task of the workflow that a task is part of, if there is one."""
    tasks, task_id = task.dag.task_dict, task.task_id
    while "." in task_id:
        task_id = task_id.rpartition(".")[0]
        if getattr(tasks.get(task_id), "whole_dag", None) is False:
            return tasks[task_id]
    start = next((other for other in tasks.values() if getattr(other, "whole_dag", False)), None)
    return None if start is None or task.task_id in (start.task_id, *start.upstream_task_ids) else start


def all_properties(context: Any) -> dict[str, str]:
    """Passwords stay references to their connections."""
    global _last_read
    params = context["params"]  # A new object for each try of each task.
    if _last_read[0] is not params:
        start = start_of(context["task"])
        if start is None:
            given = {property_name(name): value for name, value in params.items() if value is not None}
            stated = {name: text(value) for name, value in given.items() if name}
            properties = resolved({USER: getpass.getuser(), **stated}, {})  # Oozie's client names its user too.
        else:
            properties = context["ti"].xcom_pull(task_ids=start.task_id) or {}
        _last_read = params, properties
    return _last_read[1]


def resolved(raw: Mapping[str, str], final: Mapping[str, str]) -> dict[str, str]:
    weaker = {name: value for name, value in raw.items() if name not in final}
    return {name: filled(name, weaker.get, final.get) or "" for name in {**weaker, **final}}


def property_value(context: Any, name: str) -> str | None:
    def revealed(reference: re.Match[str]) -> str:
        found = password(context, reference[1])
        return url_encode(found) if reference[2] else found

    value = all_properties(context).get(name)
    return value and CONNECTION_REFERENCE.sub(revealed, value)


def check_params(context: Any) -> None:
    """Airflow's trigger form sends null for a field that was emptied, and a template would make that `None`."""
    defaults = context["dag"].params
    for name, value in context["params"].items():
        if value is None and name in defaults and defaults.get_param(name).value not in (None, ""):
            raise ExpressionError(f"this run gives null for the param {name}; give a text, or leave it out")


def password(context: Any, connection_id: str) -> str:
    connection = context["conn"].get(connection_id)
    if connection is None:
        message = f"create the Airflow connection {connection_id}, with the password that the Oozie files held"
        raise ExpressionError(message)
    found: str = connection.password or ""
    _references[url_encode(found)] = reference_to(connection_id, for_url=True)
    _references[found] = reference_to(connection_id)
    return found


def concealed(value: str) -> str:
    """With references in place of the passwords that were read, so that it can be stored or logged."""
    known = sorted(filter(None, _references), key=len, reverse=True)
    pattern = "|".join([CONNECTION_REFERENCE.pattern, *map(re.escape, known)])
    return re.sub(pattern, lambda match: _references.get(match[0], match[0]), value)
