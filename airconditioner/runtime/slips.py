"""Settings that Airflow accepts, but does not treat as their author expects."""

from __future__ import annotations

import inspect
import re
from typing import Any

from airconditioner.diagnostics import Problems, listing, quote, suggest
from airconditioner.plan import DagPlan, TaskPlan, setting
from airconditioner.runtime import compat
from airconditioner.source.nodes import Map, Scalar, as_list

_CAPTIONS = ("tags", "description", "dag_display_name")
_FIELD = re.compile(r"\{\{\s*params\.(\w+)\s*\}\}|(?<![${])\{(\w+)\}")
_SCRIPT = re.compile(r"\s*(?:(?:bash|sh|python3?)\s+|(?=[\w.-]+/))([\w.][\w./-]{0,199})(?:\s|$)")


def warn_of_slips(plan: DagPlan, dag: compat.DAG, problems: Problems) -> None:
    _unfilled_captions(plan, problems)
    for task in plan.tasks.values():
        if task.variant.type.text == "bash":
            _script_out_of_reach(plan, task, problems)
        elif task.variant.type.text == "python" and task.id in dag.task_dict:
            _dropped_keywords(task, dag.task_dict[task.id], problems)


def _unfilled_captions(plan: DagPlan, problems: Problems) -> None:
    for entry in filter(None, map(plan.args.get, _CAPTIONS)):
        for text in as_list(entry.value):
            if not isinstance(text, Scalar):
                continue
            for field in _FIELD.finditer(text.text):
                if (param := field[1] or field[2]) in plan.params:
                    hint = f'write !format "{{{param}}}" to fill in the param while building'
                    problems.warn(text.place, f"{field[0]} is not filled in under {quote(entry.name)}", hint)


def _script_out_of_reach(plan: DagPlan, task: TaskPlan, problems: Problems) -> None:
    command, cwd = task.args.node("bash_command"), setting(task, plan.defaults, "cwd")
    if not plan.folder or not isinstance(command, Scalar) or command.text.endswith((".sh", ".bash")):
        return
    if cwd and not (isinstance(cwd.value, Scalar) and cwd.value.text == "."):
        return
    if script := _SCRIPT.match(command.text):
        beside = command.place.source.short_name.rpartition("/")[0]
        if any((plan.folder / folder / script[1]).is_file() for folder in ("", beside)):
            message = f"the command does not start in the project's folder, so it will not find {quote(script[1])}"
            hint = "give an absolute 'cwd'; or name a .sh file alone, and pass values through its Jinja or 'env'"
            problems.warn(command.place, message, hint)


def _dropped_keywords(task: TaskPlan, operator: Any, problems: Problems) -> None:
    """PythonOperator passes on only the keywords that the function names."""
    mapped = task.args.node("expand")
    stated = task.args.node("op_kwargs") or (mapped.node("op_kwargs") if isinstance(mapped, Map) else None)
    function = operator.partial_kwargs.get("python_callable") if task.is_mapped else None
    function = function or getattr(operator, "python_callable", None)
    if stated is None or not inspect.isfunction(function):
        return
    parameters = inspect.signature(function).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return
    for keywords in as_list(stated):
        for name, entry in keywords.items() if isinstance(keywords, Map) else ():
            if name not in parameters:
                otherwise = f"it takes {listing(list(parameters))}" if parameters else "remove it"
                message = f"function {quote(function.__name__)} has no argument {quote(name)}, so Airflow drops it"
                problems.warn(entry.place, message, suggest(name, parameters, otherwise))
