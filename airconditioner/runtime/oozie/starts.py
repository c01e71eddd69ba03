"""The operators that start a workflow with its properties."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from airconditioner.oozie.references import GROUPS, USER, param_name
from airconditioner.oozie.times import PROCESSING_ZONE
from airconditioner.oozie.values import text
from airconditioner.runtime import compat
from airconditioner.runtime.compat import BaseOperator
from airconditioner.runtime.oozie.job_properties import all_properties, check_params, concealed, resolved

if TYPE_CHECKING:
    from airflow.providers.standard.operators.trigger_dagrun import TriggerDagRunOperator
else:
    TriggerDagRunOperator = compat.load("airflow.providers.standard.operators.trigger_dagrun.TriggerDagRunOperator")


class Start(BaseOperator):
    """Puts out the properties for the tasks whose ids start with its own and a dot or, with `whole_dag`, for all.

    Strongest first: `configuration`, those that this task sees if it is to `propagate` them, and `defaults`.
    """

    template_fields: Sequence[str] = ("configuration",)
    custom_operator_name = "Oozie properties"
    ui_color = "#e6f4ea"

    def __init__(
        self,
        *,
        configuration: dict[str, str] | None = None,
        defaults: dict[str, str] | None = None,
        propagate: bool = False,
        whole_dag: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.configuration = configuration
        self.defaults = defaults
        self.propagate = propagate
        self.whole_dag = whole_dag

    def execute(self, context: Any) -> dict[str, str]:
        check_params(context)
        return resolved({**(self.defaults or {}), **_inherited(context, self.propagate)}, _given(self.configuration))


class Trigger(TriggerDagRunOperator):
    """Runs a workflow that is a DAG of its own, and waits for it."""

    def __init__(self, *, propagate: bool = False, poke_interval: int = 10, **kwargs: Any) -> None:
        super().__init__(**{"wait_for_completion": True, "poke_interval": poke_interval, **kwargs})
        self.propagate = propagate

    def execute(self, context: Any) -> Any:
        properties = {**_inherited(context, self.propagate), **_given(self.conf)}
        self.conf = {param_name(name): value for name, value in properties.items()}
        return super().execute(context)


def _inherited(context: Any, propagate: bool) -> dict[str, str]:
    always = (USER, *GROUPS, PROCESSING_ZONE)
    return {name: value for name, value in all_properties(context).items() if propagate or name in always}


def _given(configuration: Mapping[str, object] | None) -> dict[str, str]:
    """Oozie drops a property whose value is empty."""
    values = {name: text(value).strip() for name, value in (configuration or {}).items()}
    return {name: concealed(value) for name, value in values.items() if value}
