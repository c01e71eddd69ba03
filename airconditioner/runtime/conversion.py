"""The task type `xml_to_avro`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from airconditioner.runtime.compat import BaseOperator
from airconditioner.runtime.hooks import Fail
from airconditioner.source.scalars import BOOLEAN_WORDS


class XmlToAvroOperator(BaseOperator):
    """Converts XML files to a folder of Avro files, and returns the summary as a mapping."""

    # Every operator has a property `output`, so ours is kept under another name.
    template_fields: Sequence[str] = (
        "element",
        "schema",
        "inputs",
        "_output",
        "skip_missing_elements",
        "skip_missing_attributes",
        "engine",
        "workers",
        "huge_records",
        "storage_options",
        "spark_conf",
    )
    ui_color = "#dcecf7"

    def __init__(
        self,
        *,
        element: str,
        schema: str,
        inputs: str | list[str],
        output: str,
        skip_missing_elements: bool = True,
        skip_missing_attributes: bool = True,
        engine: Literal["local", "spark"] = "local",
        workers: int | None = None,
        huge_records: bool = False,
        storage_options: dict[str, Any] | None = None,
        spark_conf: dict[str, str] | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self.element = element
        self.schema = schema
        self.inputs = inputs
        self._output = output
        self.skip_missing_elements = skip_missing_elements
        self.skip_missing_attributes = skip_missing_attributes
        self.engine = engine
        self.workers = workers
        self.huge_records = huge_records
        self.storage_options = storage_options
        self.spark_conf = spark_conf
        self._killed = False

    def execute(self, context: Any) -> dict[str, Any]:
        from airconditioner.xml_avro.conversion import xml_to_avro
        from airconditioner.xml_avro.progress import progress_lines

        log_progress = progress_lines(self.log.info, first_after=5, then_every=30)

        def progress(share: float) -> None:
            if self._killed:  # Airflow 3 only tells the operator, and leaves the stopping to it.
                raise InterruptedError("the task was killed")
            log_progress(share)

        instance, dag = context["ti"], context["dag"]
        summary = xml_to_avro(
            _text(self.element),
            _text(self.schema),
            _text(self.inputs) if isinstance(self.inputs, str | int | None) else list(map(_text, self.inputs)),
            _text(self._output),
            skip_missing_elements=self._switch("skip_missing_elements"),
            skip_missing_attributes=self._switch("skip_missing_attributes"),
            engine=self.engine,
            workers=None if self.workers is None else int(self.workers),
            huge_records=self._switch("huge_records"),
            storage_options=self.storage_options,
            spark_conf=self.spark_conf,
            progress=progress,
            folder=Path((dag.template_searchpath or [dag.folder])[-1]),  # The YAML's folder comes last.
            retry_key=repr([instance.dag_id, instance.run_id, instance.task_id, instance.map_index]),
        )
        self.log.info("%s", summary)
        return asdict(summary)

    def _switch(self, name: str) -> bool:
        word = str(getattr(self, name)).strip().lower()
        if word not in BOOLEAN_WORDS:
            raise Fail(f"{name} is true or false, not {word!r}")
        return BOOLEAN_WORDS[word]

    def on_kill(self) -> None:
        self._killed = True


def _text(value: object) -> str:
    """With `render_template_as_native_obj` a name may come as a number. An XCom that is missing comes as None."""
    return "" if value is None else str(value)
