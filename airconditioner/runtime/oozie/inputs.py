"""The sensor that waits for a coordinator's inputs, and puts out the URIs of its inputs and outputs."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from airconditioner.oozie.datasets import Dataset, Run
from airconditioner.oozie.input_logic import judge, named_results
from airconditioner.oozie.values import text
from airconditioner.runtime import compat
from airconditioner.runtime.oozie.job_properties import property_value
from airconditioner.runtime.oozie.macros import actual_moment, nominal_moment, processing_zone
from airconditioner.runtime.oozie.stores import Files

if TYPE_CHECKING:
    from airflow.sdk import BaseSensorOperator, PokeReturnValue
else:
    BaseSensorOperator = compat.load("airflow.sdk.BaseSensorOperator")
    PokeReturnValue = compat.load("airflow.sdk.PokeReturnValue")

_DATASET_KEYS = {"frequency", "initial_instance", "uri_template"}
_SHOWN = 5


class Inputs(BaseSensorOperator):
    """Between looks it holds no worker. An event has a `dataset`, and `instances` or a `start` and an `end`."""

    # Datasets and the zone come first, as the templates of instances may ask about them.
    template_fields: Sequence[str] = ("datasets", "timezone", "inputs", "outputs", "logic")
    custom_operator_name = "Oozie input events"
    ui_color = "#e6f4ea"

    def __init__(
        self,
        *,
        datasets: dict[str, dict[str, str]],
        inputs: dict[str, dict[str, Any]] | None = None,
        outputs: dict[str, dict[str, Any]] | None = None,
        logic: dict[str, Any] | None = None,
        timezone: str = "UTC",
        **kwargs: Any,
    ) -> None:
        super().__init__(**{"mode": "reschedule", **kwargs})
        for name, dataset in datasets.items():
            if not _DATASET_KEYS <= dataset.keys() <= {*_DATASET_KEYS, "timezone", "done_flag"}:
                needed = ", ".join(sorted(_DATASET_KEYS))
                raise ValueError(f"in datasets, {name!r} needs {needed}, and may have timezone and done_flag")
        for name, event in [*(inputs or {}).items(), *(outputs or {}).items()]:
            if (
                event.keys() not in ({"dataset", "instances"}, {"dataset", "start", "end"})
                or event["dataset"] not in datasets
            ):
                raise ValueError(f"{name!r} needs one of the datasets, and either instances or a start and an end")
        self.datasets = datasets
        self.inputs = inputs
        self.outputs = outputs
        self.logic = logic
        self.timezone = timezone

    def dataset(self, name: str, context: Any) -> Dataset:
        return Dataset.of(self.datasets[name], processing_zone(context))

    def poke(self, context: Any) -> PokeReturnValue:
        files = Files(property_value(context, "nameNode"))
        run = Run(nominal_moment(context), actual_moment(context), files.existing)
        inputs = self._uris(self.inputs, run, context)
        markers = {
            name: [self.dataset(event["dataset"], context).marker(uri) for uri in inputs[name] or ()]
            for name, event in (self.inputs or {}).items()
        }
        there = files.existing([marker for listed in markers.values() for marker in listed])
        instances = {
            name: None
            if uris is None
            else [(uri, marker in there) for uri, marker in zip(uris, markers[name], strict=True)]
            for name, uris in inputs.items()
        }
        rule = self.logic or {"and": [{"input": name} for name in inputs]}
        if judge(rule, instances, datetime.now(UTC) - run.actual).state != "met":
            for name, listed in markers.items():
                missing = [marker for marker in listed if marker not in there][:_SHOWN]
                if missing or inputs[name] is None:
                    self.log.info("Waiting for %s: %s", name, ", ".join(missing) or "too few instances are there")
            return PokeReturnValue(False)
        found = {**{name: uris or [] for name, uris in inputs.items()}, **named_results(rule, instances)}
        outputs = {name: uris or [] for name, uris in self._uris(self.outputs, run, context).items()}
        return PokeReturnValue(True, {"inputs": found, "outputs": outputs})

    def _uris(self, events: dict[str, dict[str, Any]] | None, run: Run, context: Any) -> dict[str, list[str] | None]:
        found: dict[str, list[str] | None] = {}
        for name, event in (events or {}).items():
            dataset = self.dataset(event["dataset"], context)
            ranges = [(text(each), None) for each in event.get("instances", ())] or [(event["start"], event["end"])]
            parts = [run.uris(dataset, start, end) for start, end in ranges]
            found[name] = None if None in parts else [uri for part in parts for uri in part or ()]
        return found
