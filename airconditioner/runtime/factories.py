"""Task types that are functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from airconditioner.lower.signatures import Signature
from airconditioner.runtime.compat import DAG


def call_factory(
    *,
    factory: Callable[..., Any],
    arguments: dict[str, Any],
    default_args: dict[str, Any],
    dag: DAG,
    task_id: str,
    task_group: Any = None,
) -> Any:
    """Passes what the function takes. All else reaches its operator the way `with DAG(...)` passes things on."""
    signature = Signature(factory)
    ours = {"task_id": task_id, "dag": dag, **arguments}
    named = {name: value for name, value in default_args.items() if name in signature.own_names}
    passed = {
        name: value for name, value in {**named, **ours}.items() if signature.forwards or name in signature.own_names
    }
    before = dag.default_args, dag.auto_register, len(dag.task_dict)
    dag.default_args = {
        **dag.default_args,
        **default_args,
        **{name: arguments[name] for name in arguments.keys() - passed.keys()},
    }
    dag.auto_register = False  # Leaving the block would hand Airflow a DAG that is not finished.
    try:
        with dag, task_group or dag.task_group:
            made = factory(**passed)
    finally:
        dag.default_args, dag.auto_register, _ = before
    task = dag.task_dict.get(task_id)
    if task is None or task is not getattr(made, "operator", made) or len(dag.task_dict) != before[2] + 1:
        raise ValueError("a factory must make exactly one operator, with the task_id it is given, and return it")
    if "params" not in passed:
        task.params.update(arguments.get("params", {}))
    return task
