"""Task types that are functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from airconditioner.lower.signatures import Signature
from airconditioner.runtime.compat import DAG

# Operators keep these as they are given, so it shows when a factory has put its own in their place.
_COMPARED = (
    "trigger_rule",
    "start_date",
    "end_date",
    "retries",
    "queue",
    "pool",
    "priority_weight",
    "execution_timeout",
)


def call_factory(
    *,
    factory: Callable[..., Any],
    arguments: dict[str, Any],
    default_args: dict[str, Any],
    dag: DAG,
    task_id: str,
    task_group: Any = None,
) -> Any:
    """Passes what the function takes. What it does not name also reaches its operator as in `with DAG(...)`."""
    signature = Signature(factory)
    given = {name: value for name, value in default_args.items() if name in signature.own_names}
    given.update(arguments, task_id=task_id, dag=dag)
    passed = {name: value for name, value in given.items() if signature.forwards or name in signature.own_names}
    unnamed = {name: value for name, value in arguments.items() if name not in signature.own_names}
    params = unnamed.pop("params", {})
    defaults, auto_register, count = dag.default_args, dag.auto_register, len(dag.task_dict)
    dag.default_args = {**defaults, **default_args, **unnamed}
    dag.auto_register = False  # Leaving the block would hand Airflow a DAG that is not finished.
    try:
        with dag, task_group or dag.task_group:
            made = factory(**passed)
    finally:
        dag.default_args, dag.auto_register = defaults, auto_register
    task = dag.task_dict.get(task_id)
    if task is None or task is not getattr(made, "operator", made) or len(dag.task_dict) != count + 1:
        raise ValueError("a factory must make exactly one operator, with the task_id it is given, and return it")
    for name in _COMPARED:
        if unnamed.get(name) is not None and getattr(task, name) != unnamed[name]:
            raise ValueError(f"the factory sets {name} itself, so the task's would be lost")
    task.params.update({name: value for name, value in params.items() if name not in task.params})
    return task
