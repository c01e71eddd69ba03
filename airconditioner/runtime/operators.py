"""Small operators: the `fail` type, and helpers that lowering adds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

from airconditioner.runtime import compat
from airconditioner.runtime.compat import BaseOperator
from airconditioner.runtime.hooks import Fail, Skip

_HELPER_COLOUR = "#f4f4f4"


class FailOperator(BaseOperator):
    """Fails with `message`, and is never retried."""

    template_fields: Sequence[str] = ("message",)
    ui_color = "#ffd6d6"

    def __init__(self, *, message: str = "this task always fails", **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.message = message

    def execute(self, context: Any) -> None:
        raise Fail(self.message)


class BrokenGame(FailOperator):
    """Its message quotes the user's YAML, which must not be rendered."""

    template_fields: Sequence[str] = ()


class OutcomeGate(BaseOperator):
    """Succeeds if the watched task is as `passes_if` says in this run, and is skipped otherwise."""

    ui_color = _HELPER_COLOUR

    def __init__(
        self, *, watched: str, passes_if: Literal["present", "absent", "failed", "not_failed"], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.watched = watched
        self.passes_if = passes_if

    def execute(self, context: Any) -> None:
        states = None if self.passes_if in ("present", "absent") else ["failed"]
        found = compat.count_instances(context, self.watched, states) > 0
        if found != (self.passes_if in ("present", "failed")):
            raise Skip(f"the condition '{self.watched} {self.passes_if}' does not hold")
        # A skip would look like a path not taken, and let `not_failed` dependents run.
        if self.passes_if == "not_failed" and compat.count_instances(context, self.watched, ["upstream_failed"]):
            raise Fail(f"{self.watched} did not run, because a task before it failed")


class PickOutput(BaseOperator):
    """Returns `value`, so that another task can be mapped over it."""

    template_fields: Sequence[str] = ("value",)
    ui_color = _HELPER_COLOUR

    def __init__(self, *, value: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.value = value

    def execute(self, context: Any) -> Any:
        return self.value
