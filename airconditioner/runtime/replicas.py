"""Games share their tasks. Copying an operator that another game has made costs a fifth of constructing it again."""

from __future__ import annotations

import copy
import weakref
from collections.abc import Callable, Hashable
from datetime import timedelta
from enum import Enum
from typing import Any

from airconditioner.lower.specs import DagSpec, Ref, TaskSpec
from airconditioner.model.games import DATES
from airconditioner.runtime.compat import DAG, locate
from airconditioner.task_types import CLASSIC, REPLACEABLE

# Their constructors take nothing from the DAG but its default_args and dates. TimeSensor's reads its zone.
REPLICABLE_TYPES = ("bash", "dummy", "mysql", "python", "sql", "sql_sensor", "task", "time_delta")
_OPERATORS = {locate(str((CLASSIC | REPLACEABLE)[name].operator)) for name in REPLICABLE_TYPES}
_ATOMS = frozenset({str, int, float, bool, type(None), timedelta})
_CALL = "_BaseOperator__init_kwargs"  # Where an operator remembers its arguments.


class Replicas:
    """Lives as long as one build, so nothing in it can be out of date."""

    def __init__(self) -> None:
        self._moulds: dict[Hashable, _Mould | None] = {}
        self._defaults: tuple[DagSpec, Hashable] | None = None

    def add(self, task: TaskSpec, spec: DagSpec, dag: DAG, group: Any, construct: Callable[[], Any]) -> None:
        key = self._key(task, spec)
        mould = self._moulds.get(key)
        if mould is not None:
            mould.cast(dag, group)
            return
        operator = construct()
        if key is not None:  # A task that only one game has gets no mould.
            self._moulds[key] = _Mould(operator, dag, group) if key in self._moulds else None

    def _key(self, task: TaskSpec, spec: DagSpec) -> Hashable:
        """Equal for calls that make equal operators; None where that cannot be told."""
        is_mapped = task.expand is not None or task.expand_kwargs is not None
        if task.operator.path not in _OPERATORS or is_mapped or "params" in task.kwargs:
            return None
        if self._defaults is None or self._defaults[0] is not spec:
            defaults = {name: name in DATES or value for name, value in spec.kwargs["default_args"].items()}
            self._defaults = spec, _fingerprint(defaults)
        parts = self._defaults[1], _fingerprint(task.kwargs)
        return None if None in parts else (task.operator.path, task.id, task.group is None, *parts)


class _Mould:
    """An operator's state right after its constructor, less what ties it to its DAG."""

    def __init__(self, operator: Any, dag: DAG, group: Any) -> None:
        self._class = type(operator)
        state = {**vars(operator), **dict.fromkeys(DATES)}
        # `attach_params` replaces these in every task, so all can start with the same.
        self._params = state.pop("params")
        call = state.pop(_CALL)
        self._call = _Attributes({**call, **dict.fromkeys(call.keys() & DATES)}, dag, group)
        self._state = _Attributes(state, dag, group)

    def cast(self, dag: DAG, group: Any) -> None:
        operator = object.__new__(self._class)
        call, state = self._call.made(dag, group), self._state.made(dag, group)
        call.update((name, dag.default_args[name]) for name in DATES if name in call)
        own_group, own = state["task_group"], vars(operator)
        own.update(state, params=self._params, task_group=None, start_date=dag.start_date, end_date=dag.end_date)
        own[_CALL] = {}
        group.add(operator)
        dag.add_task(operator)
        own[_CALL] = call
        if own_group is not None:  # Airflow 3 holds the group itself, and 2 the proxy that `add` has left.
            own["task_group"] = own_group


class _Attributes:
    def __init__(self, values: dict[str, Any], dag: DAG, group: Any) -> None:
        self._of_dag = [name for name, value in values.items() if value is dag]
        self._of_group = [name for name, value in values.items() if value is group]
        self._values = {
            name: None if value is dag or value is group or type(value) in weakref.ProxyTypes else _fresh(value)
            for name, value in values.items()
        }
        self._changeable = [(name, value) for name, value in self._values.items() if not _is_shared(value)]

    def made(self, dag: DAG, group: Any) -> dict[str, Any]:
        values = self._values.copy()
        for name, value in self._changeable:
            values[name] = _fresh(value)
        for name in self._of_dag:
            values[name] = dag
        for name in self._of_group:
            values[name] = group
        return values


def _is_shared(value: object) -> bool:
    return type(value) in _ATOMS or isinstance(value, Enum) or callable(value)


def _fresh(value: Any) -> Any:
    kind = type(value)
    if kind in (list, set, tuple):
        return kind(map(_fresh, value)) if value else kind()
    if kind is dict:
        return {name: _fresh(item) for name, item in value.items()} if value else {}
    return value if _is_shared(value) else copy.deepcopy(value)


def _fingerprint(value: Any) -> Hashable:
    """Tells 1 from True and 0.0 from -0.0, which are equal. None if it holds any object that is made or given."""
    kind = type(value)
    if kind in _ATOMS:
        return kind.__name__, repr(value) if kind is float else value
    if kind is Ref:
        return id(value.target) if callable(value.target) else None
    if kind is dict:
        parts = [*map(_fingerprint, value), *map(_fingerprint, value.values())]
    elif kind in (list, tuple):
        parts = list(map(_fingerprint, value))
    else:
        return None
    return None if None in parts else (kind.__name__, *parts)
