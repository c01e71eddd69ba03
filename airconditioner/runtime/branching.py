"""The `branch` type."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from airconditioner.runtime import compat
from airconditioner.runtime.hooks import Fail, do_nothing, holds
from airconditioner.source.scalars import check_condition

if TYPE_CHECKING:
    from airflow.providers.standard.operators.python import BranchPythonOperator
else:
    BranchPythonOperator = compat.load("airflow.providers.standard.operators.python.BranchPythonOperator")


class BranchOperator(BranchPythonOperator):
    """Chooses a label, and skips the tasks that `routes` lists for the others. Its output is the label."""

    def __init__(
        self,
        *,
        routes: dict[str, list[str]] | None = None,
        cases: list[dict[str, str]] | None = None,
        otherwise: str | None = None,
        python_callable: Callable[..., str | None] | None = None,
        **kwargs: Any,
    ) -> None:
        if (cases is None) == (python_callable is None) or (cases is None and otherwise is not None):
            raise ValueError("a branch has either cases, with an optional else, or a python_callable")
        if any(case.keys() != {"if", "then"} for case in cases or ()):
            raise ValueError("each of the cases has exactly the keys 'if' and 'then'")
        for case in cases or ():
            if remedy := check_condition(case["if"]):
                raise ValueError(f"in cases, {case['if']!r} is no condition: {remedy}")
        super().__init__(python_callable=python_callable or do_nothing, **kwargs)
        self.do_xcom_push = False  # Airflow would store the ids of the chosen tasks in place of the label.
        self.routes = routes or {}
        self.cases = cases
        self.otherwise = otherwise

    def determine_kwargs(self, context: Any) -> Any:
        self._context = context  # Airflow calls this just before `execute_callable`, which gets no context.
        return super().determine_kwargs(context)

    def execute_callable(self) -> list[str]:
        label = self._choose()
        if label is not None and label not in self.routes:
            raise Fail(f"no dependency names the label {label!r}; the labels are {', '.join(self.routes) or 'none'}")
        self._context["ti"].xcom_push(key="return_value", value=label)
        not_taken = {task for other, tasks in self.routes.items() if other != label for task in tasks}
        return sorted(self.downstream_task_ids - not_taken)

    def _choose(self) -> str | None:
        if self.cases is not None:
            return next((case["then"] for case in self.cases if holds(case["if"], self._context)), self.otherwise)
        chosen = super().execute_callable()
        return None if chosen is None else str(chosen)
