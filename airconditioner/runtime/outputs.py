"""A task's output as the argument of another."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from airconditioner.runtime.compat import ResolveMixin, XComArg, load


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
        producer = context["dag"].get_task(self.task)
        if self.key is None:
            return XComArg(producer).resolve(context)
        if hasattr(producer, "partial_kwargs"):  # A mapped task has a value for each instance.
            with suppress(load("airflow.sdk.exceptions.XComNotFound")):
                if each := list(XComArg(producer, self.key).resolve(context) or ()):
                    return each
            return [self._picked(returned) for returned in XComArg(producer).resolve(context) or ()]
        pushed = context["ti"].xcom_pull(task_ids=self.task, key=self.key)
        return self._picked(XComArg(producer).resolve(context)) if pushed is None else pushed

    def _picked(self, returned: object) -> Any:
        if isinstance(returned, Mapping) and self.key in returned:
            return returned[self.key]
        raise LookupError(f"task {self.task!r} gave no output under the key {self.key!r}")
