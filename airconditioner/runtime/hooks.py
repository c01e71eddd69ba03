"""Conditions that are decided when a task runs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from airconditioner.runtime import compat
from airconditioner.source.scalars import BOOLEAN_WORDS

Fail: type[Exception] = compat.load("airflow.sdk.exceptions.AirflowFailException")
Skip: type[Exception] = compat.load("airflow.sdk.exceptions.AirflowSkipException")
_TRUTH = {**BOOLEAN_WORDS, "1": True, "0": False, "none": False, "": False}


def holds(condition: str, context: Any) -> bool:
    rendered = context["task"].render_template(f"{condition} ", context)  # The space keeps it from naming a file.
    word = str(rendered).strip().lower()
    if word not in _TRUTH:
        raise Fail(f"the condition {condition!r} gave neither true nor false; compare it, as in {{{{ x > 0 }}}}")
    return _TRUTH[word]


class RunIf:
    """A `pre_execute` hook that skips the task unless the condition holds."""

    def __init__(self, condition: str, then: Callable[[Any], None] | None = None) -> None:
        self.condition = condition
        self.then = then

    def __repr__(self) -> str:
        return f"run_if {self.condition}"

    def __call__(self, context: Any) -> None:
        if not holds(self.condition, context):
            raise Skip(f"{self!r} does not hold")
        if self.then:
            self.then(context)


def do_nothing(context: Any) -> None:
    """A callback that makes the scheduler start an empty task."""
