"""Descriptions of constructor calls. The runtime makes the calls; export writes them out."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

from airconditioner.diagnostics import Place
from airconditioner.plan import DagPlan, TaskPlan


class Ref(NamedTuple):
    """Something importable. `path` is empty where a Python object was given that has none."""

    path: str
    target: Any


class Call(NamedTuple):
    callee: Ref
    kwargs: dict[str, Any]
    place: Place | None = None


class Pull(NamedTuple):
    """The output of a task, as `!output` names it."""

    task: str
    key: str | None = None

    def is_native(self, upstream: Collection[str]) -> bool:
        """Whether Airflow's own XComArg will do, which always adds a direct edge."""
        return self.key is None and self.task in upstream


class TaskSpec(NamedTuple):
    """Values in `kwargs` may be shared with other tasks and games. `plan` is None for a helper."""

    id: str
    operator: Ref
    kwargs: dict[str, Any]
    upstream: tuple[str, ...]
    group: str | None = None
    plan: TaskPlan | None = None
    expand: dict[str, Any] | None = None
    expand_kwargs: Any = None
    setups: tuple[str, ...] = ()


class DagSpec(NamedTuple):
    """`doubts` names what only serializing can vouch for: foreign operators, and values that are not simple."""

    id: str
    kwargs: dict[str, Any]
    params: dict[str, Any]
    groups: dict[str, Call]
    tasks: list[TaskSpec]
    plan: DagPlan
    doubts: set[str]
    edge_labels: dict[tuple[str, str], str]


class Installed(NamedTuple):
    """What lowering has to know of the Airflow at hand."""

    locate: Callable[[str], str]  # From a path of Airflow 3 to where this version has the same thing.
    choices: Mapping[str, tuple[str, ...]]
    checks: Mapping[str, Callable[[Any], str | None]]  # By argument: the remedy, if a value will not do.
    durations: Collection[str]  # Arguments of Airflow's own operators that lack the annotation.
    conversions: Mapping[str, Callable[[Any], Any]]
