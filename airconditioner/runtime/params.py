"""Params live on the DAG alone. A copy in each task is what makes Airflow slow to serialize."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping
from typing import Any

from airconditioner.runtime.compat import DAG, Param, ParamsDict


class TaskParams(ParamsDict):
    """Reads through to the DAG's params.

    Airflow stores and merges `items()`, unless the mapping is false or equals `{}`; those three see only its own.
    """

    __slots__ = ("_dag",)

    def __init__(self, own: Mapping[str, Any], dag: DAG) -> None:
        super().__init__(own)
        self._dag = dag

    def __contains__(self, name: object) -> bool:
        return super().__contains__(name) or name in self._dag.params

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._dag.params, *super().__iter__()]))  # type: ignore[no-untyped-call]

    def __eq__(self, other: object) -> bool:
        return not self if other == {} else super().__eq__(other)

    __hash__ = ParamsDict.__hash__

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, name: str) -> Any:
        return super().__getitem__(name) if super().__contains__(name) else self._dag.params[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if not super().__contains__(name) and name in self._dag.params:  # The game's rules for it still hold.
            super().__setitem__(name, copy.copy(self._dag.params.get_param(name)))
        super().__setitem__(name, value)

    def __delitem__(self, name: str) -> None:
        """The DAG's own stay, as Airflow would merge them in again when the task runs."""
        if super().__contains__(name) or name not in self._dag.params:
            super().__delitem__(name)

    def __copy__(self) -> TaskParams:
        return TaskParams(dict(self.items()), self._dag)  # type: ignore[no-untyped-call]

    def __deepcopy__(self, memo: dict[int, Any] | None) -> TaskParams:
        return TaskParams(copy.deepcopy(dict(self.items()), memo), self._dag)  # type: ignore[no-untyped-call]

    def validate(self) -> dict[str, Any]:
        return {**self._dag.params.validate(), **super().validate()}

    def get_param(self, key: str) -> Param:
        return super().get_param(key) if super().__contains__(key) else self._dag.params.get_param(key)

    def dump(self) -> dict[str, Any]:
        """Without validating each value anew, which Airflow would otherwise do several times for each task."""
        return {name: param.value if (param := self.get_param(name)).has_value else None for name in self}


def attach_params(dag: DAG, params: dict[str, Any]) -> None:
    """Call it after the last task is made: Airflow copies the DAG's params into each new task."""
    dag.params.update(params)  # They are checked by now. Assigning them as a whole would check each again.
    shared = dict(dag.params.items())
    for task in dag.tasks:
        own = dict(task.params.items()) if task.params else {}
        task.params = TaskParams(
            {name: param for name, param in own.items() if not _same(param, shared.get(name))}, dag
        )


def _same(own: Any, shared: Any) -> bool:
    return shared is not None and repr(own.value) == repr(shared.value) and own.schema == shared.schema
