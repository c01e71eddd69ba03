"""Airflow DAGs from a folder of YAML."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from airconditioner.builder import DAGBuilder
    from airconditioner.diagnostics import (
        AirconditionerException,
        DependencyException,
        GameException,
        NoTaskException,
        TaskTypeException,
    )
    from airconditioner.system_types import system_task_types
    from airconditioner.xml_avro.conversion import xml_to_avro
    from airconditioner.xml_avro.errors import ConversionException

__all__ = [
    "AirconditionerException",
    "ConversionException",
    "DAGBuilder",
    "DependencyException",
    "GameException",
    "NoTaskException",
    "TaskTypeException",
    "system_task_types",
    "xml_to_avro",
]

_MODULES = {
    "ConversionException": "xml_avro.errors",
    "DAGBuilder": "builder",
    "system_task_types": "system_types",
    "xml_to_avro": "xml_avro.conversion",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """A DAG file does not pay for importing the converter, nor a converter's worker for the builder."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'diagnostics')}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
