"""Makes the calls that a spec describes."""

from __future__ import annotations

import copy
import re
from collections.abc import Collection
from functools import partial
from typing import Any

from airconditioner.diagnostics import Misread, Place, Problem, Problems
from airconditioner.lower.specs import Call, DagSpec, Pull, Ref, TaskSpec
from airconditioner.runtime.compat import DAG, Param, ParamsDict, XComArg
from airconditioner.runtime.params import attach_params
from airconditioner.runtime.replicas import Replicas
from airconditioner.secrets import is_secret, mask_values
from airconditioner.source.nodes import Entry, Scalar, secrets_in

_READY = frozenset({str, int, float, bool, type(None)})


def construct(spec: DagSpec, replicas: Replicas, problems: Problems) -> DAG | None:
    """Whatever a constructor refuses is noted at the line that most likely caused it."""
    try:
        dag = DAG(spec.id, **_made(spec.kwargs))
        if "jinja_environment_kwargs" in spec.kwargs:
            _check_jinja_settings(dag)
    except Exception as error:
        problems.append(
            refusal(error, "Airflow refuses this game", list(spec.plan.args.values()), spec.plan.place, spec)
        )
        return None
    groups = {group_id: call.callee.target(dag=dag, **call.kwargs) for group_id, call in spec.groups.items()}
    for task in spec.tasks:
        try:
            group = groups[task.group] if task.group else dag.task_group
            replicas.add(task, spec, dag, group, partial(_add_task, dag, task, group, problems))
        except Exception as error:
            if not (isinstance(error, _NoProducer) and (problems.errors or not spec.plan.complete)):
                problems.append(_task_refusal(error, task, spec))
    params = spec.params
    if any(isinstance(value, Call) for value in params.values()):
        from airconditioner.runtime.typed_params import without_bad_params

        params = without_bad_params(params, scheduled=dag.timetable.can_be_scheduled, problems=problems)
    try:
        if dag.timetable.can_be_scheduled:  # Objects from `conf` must then have valid defaults.
            ParamsDict({name: value for name, value in params.items() if isinstance(value, Param)}).validate()
        attach_params(dag, _made(params))
        if not problems.errors and len(dag.task_dict) >= len(spec.tasks):
            _connect(dag, spec.tasks)
            for edge, label in spec.edge_labels.items():
                dag.set_edge_info(*edge, {"label": label})
    except Exception as error:
        problems.append(refusal(error, "Airflow refuses this game", [], spec.plan.place, spec))
    return dag


def refusal(error: Exception, headline: str, entries: list[Entry], otherwise: Place, spec: DagSpec) -> Problem:
    if isinstance(error, Misread):
        return error.problem
    cause = " ".join(str(error).split()) or type(error).__name__
    # Without the game's id, it counts once for all games.
    cause = re.sub(rf"(?i)(dag '?|'(?=\S+ ?\.)){re.escape(spec.id)}\b", r"\1<game>", cause)
    cause = re.sub(r"<[\w.]+:? ('[^']*')>", r"\1", cause)  # Classes and members of enums, by their names.
    secrets = secrets_in(entry.value for entry in [*entries, *spec.plan.params.values(), *spec.plan.defaults.values()])

    def is_named(entry: Entry) -> bool:
        text = entry.value.text if isinstance(entry.value, Scalar) else ""
        quoted = bool(text) and (repr(text) in cause or (len(text) > 3 and cause.endswith(f" {text}")))
        return quoted or re.search(rf"\b{re.escape(entry.name).replace('_', '[_ ]')}\b", cause) is not None

    place = next((entry.place for entry in entries if is_named(entry)), otherwise)
    return Problem(place, f"{headline}: {mask_values(cause, secrets)[:500]}", "change the arguments as it says")


def _check_jinja_settings(dag: DAG) -> None:
    try:
        dag.get_template_env()
    except Exception as error:
        raise ValueError(f"Jinja does not take these jinja_environment_kwargs: {error}") from None


class _NoProducer(Exception):
    """The task whose output is wanted could not be made."""


def _add_task(dag: DAG, task: TaskSpec, group: Any, problems: Problems) -> Any:
    kwargs = task.kwargs
    if task.plan and task.plan.params:
        from airconditioner.runtime.typed_params import without_bad_params

        own = {name: value for name, value in kwargs.get("params", {}).items() if name in task.plan.params}
        without_bad_params(own, scheduled=dag.timetable.can_be_scheduled, problems=problems)
    kwargs = _made(kwargs, dag, task.upstream)
    if task.group is not None:
        kwargs["task_group"] = group
    if task.expand is None and task.expand_kwargs is None:
        return task.operator.target(task_id=task.id, dag=dag, **kwargs)
    fixed = task.operator.target.partial(task_id=task.id, dag=dag, **kwargs)
    if task.expand is not None:
        return fixed.expand(**{name: _mapped_input(value, dag) for name, value in task.expand.items()})
    return fixed.expand_kwargs(_mapped_input(task.expand_kwargs, dag))


def _connect(dag: DAG, tasks: list[TaskSpec]) -> None:
    """`set_downstream` hashes the whole DAG on each call, which costs n squared; this is all that it does."""
    made: dict[str, Any] = dag.task_dict
    for task in tasks:
        made[task.id].upstream_task_ids.update(task.upstream)
        for source in task.upstream:
            made[source].downstream_task_ids.add(task.id)
    teardowns = [task for task in tasks if task.setups]
    for task in teardowns:
        made[task.id].as_teardown(setups=[made[setup] for setup in task.setups])
    if teardowns:
        dag.validate_setup_teardown()


def _mapped_input(value: Any, dag: DAG) -> Any:
    return _made(value, dag, [value.task] if isinstance(value, Pull) else ())


def _made(value: Any, dag: DAG | None = None, upstream: Collection[str] = ()) -> Any:
    """A fresh value: operators and policies change their arguments in place, and specs are shared."""
    kind = type(value)
    if kind is dict:
        return {name: item if type(item) in _READY else _made(item, dag, upstream) for name, item in value.items()}
    if kind in (list, tuple, set):
        return kind(item if type(item) in _READY else _made(item, dag, upstream) for item in value)
    if kind is Ref:
        return value.target
    if kind is Call:
        return _called(value)
    if kind is Pull:
        return _pulled(value, dag, upstream)
    return copy.deepcopy(value) if isinstance(value, Param) else value


def _called(call: Call) -> Any:
    kwargs = _made(call.kwargs)
    try:
        return call.callee.target(**kwargs)
    except Exception as error:
        if call.place is None:
            raise
        secrets = [str(value) for name, value in call.kwargs.items() if is_secret(name)]
        message = f"{call.callee.path.rpartition('.')[2]} refuses this: {mask_values(str(error), secrets)[:500]}"
        raise Misread(call.place, message, "change the value as it says") from None


def _pulled(pull: Pull, dag: DAG | None, upstream: Collection[str]) -> Any:
    if dag is None or not pull.is_native(upstream):
        from airconditioner.runtime.outputs import OutputOf

        return OutputOf(*pull)
    if pull.task not in dag.task_dict:
        raise _NoProducer(pull.task)
    return XComArg(dag.task_dict[pull.task])


def _task_refusal(error: Exception, task: TaskSpec, spec: DagSpec) -> Problem:
    plan = task.plan
    if plan is None:
        headline = "Airflow refuses a helper task that the dependencies need"
        return refusal(error, headline, list(spec.plan.args.values()), spec.plan.place, spec)
    entries = [*plan.args.values(), *plan.inherited.values(), *spec.plan.defaults.values(), *plan.params.values()]
    return refusal(
        error, f"type {plan.variant.type.text!r} refuses its arguments", entries, plan.variant.type.place, spec
    )
