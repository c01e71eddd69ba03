"""Small operators: the `fail` type, and helpers that lowering adds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

from airconditioner.runtime import compat
from airconditioner.runtime.compat import BaseOperator
from airconditioner.runtime.hooks import Fail, Skip

if TYPE_CHECKING:
    from airflow.providers.standard.operators.empty import EmptyOperator
else:
    EmptyOperator = compat.load("airflow.providers.standard.operators.empty.EmptyOperator")


_UNMET = {
    "present": "does not run on this date",
    "absent": "runs on this date",
    "failed": "did not itself fail",
    "not_failed": "failed",
}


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

    def execute(self, context: Any) -> None:
        """Airflow 3 then grants the task its retries, so a file that is caught half written costs only a try."""
        raise RuntimeError(self.message)


class _Helper(BaseOperator):
    """All helpers look alike, and paler than the tasks that do the work."""

    custom_operator_name = "Airconditioner helper"
    ui_color = "#ffffff"


class Junction(_Helper, EmptyOperator):
    """Its trigger rule does all its work, so it needs no worker."""


class OutcomeGate(_Helper):
    """Succeeds if the watched task is as `passes_if` says in this run, and is skipped otherwise."""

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
            raise Skip(f"this path is not taken, as {self.watched} {_UNMET[self.passes_if]}")
        # A skip would look like a path not taken, and let `not_failed` dependents run.
        if self.passes_if == "not_failed" and compat.count_instances(context, self.watched, ["upstream_failed"]):
            raise Fail(f"{self.watched} did not run, because a task before it failed")


class PickOutput(_Helper):
    """Returns `value`, so that another task can be mapped over it."""

    template_fields: Sequence[str] = ("value",)

    def __init__(self, *, value: Any, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.value = value

    def execute(self, context: Any) -> Any:
        return self.value
