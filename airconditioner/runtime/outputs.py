"""A task's output as the argument of another."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from airconditioner.runtime.compat import ResolveMixin, XComArg


class OutputOf(ResolveMixin):
    """Unlike an XComArg it adds no edge, and `key` may also be a key of the mapping that the task returned."""

    def __init__(self, task: str, key: str | None = None) -> None:
        self.task = task
        self.key = key

    def __repr__(self) -> str:
        return f"!output {self.task}" + (f".{self.key}" if self.key else "")

    def iter_references(self) -> Iterable[tuple[Any, str]]:
        return ()

    def resolve(self, context: Any, **_: Any) -> Any:
        if self.key is not None:
            pushed = context["ti"].xcom_pull(task_ids=self.task, key=self.key)
            if pushed is not None:
                return pushed
        returned = XComArg(context["dag"].get_task(self.task)).resolve(context)
        if self.key is None:
            return returned
        if isinstance(returned, Mapping) and self.key in returned:
            return returned[self.key]
        raise LookupError(f"task {self.task!r} gave no output under the key {self.key!r}")
