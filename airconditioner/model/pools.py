"""pools.yaml: the pools that tasks may name, as Airflow is to have them."""

from __future__ import annotations

import re
from typing import Annotated, NamedTuple

from pydantic import Field, WithJsonSchema

from airconditioner.diagnostics import Misread, Problems, quote
from airconditioner.model.base import Flag, Model, simply
from airconditioner.source.nodes import Entry, Node, Scalar, as_mapping, is_blank, mismatch

DEFAULT_POOL = "default_pool"  # Every Airflow has it.
UNLIMITED = -1
# The sizes of the columns in Airflow's database.
_MOST_SLOTS = 2**31 - 1
_LONGEST_NAME = 256


class Pool(NamedTuple):
    """The fields have the names that Airflow gives them."""

    slots: int
    description: str
    include_deferred: bool


def _as_slots(node: Node, subject: str) -> int:
    digits = isinstance(node, Scalar) and re.fullmatch(r"-1|[0-9]{1,10}", node.text.strip())
    if digits and int(digits[0]) <= _MOST_SLOTS:
        return int(digits[0])
    raise mismatch(node, subject, "a whole number", f"write a number from 0 to {_MOST_SLOTS}, or -1 for no limit")


def _as_text(node: Node, subject: str) -> str:
    if is_blank(node):
        return ""
    if isinstance(node, Scalar) and node.is_text:
        return node.text
    raise mismatch(node, subject, "text")


_SLOTS_SCHEMA = {"type": ["integer", "string"], "minimum": UNLIMITED, "pattern": r"^\s*(-1|[0-9]+)\s*$"}


class PoolSettings(Model):
    """A pool, which limits how many of its tasks run at once."""

    slots: Annotated[int | None, simply(_as_slots), WithJsonSchema(_SLOTS_SCHEMA)] = Field(
        default=None, description="How many slots its tasks may hold at once; -1 for no limit."
    )
    description: Annotated[str, simply(_as_text), WithJsonSchema({"type": ["string", "number", "boolean"]})] = Field(
        default="", description="Shown in Airflow's list of pools."
    )
    include_deferred: Flag = Field(default=True, description="Whether a deferred task keeps its slot; true by default.")


def read_pool(entry: Entry, problems: Problems) -> Pool | None:
    subject = f"pool {quote(entry.name)}"
    if not 0 < len(entry.name.strip()) <= _LONGEST_NAME:
        raise Misread(entry.place, f"a pool's name must have 1 to {_LONGEST_NAME} characters", "rename it")
    written = as_mapping(entry.value, subject, "write it like {slots: 4}")
    settings = PoolSettings.read(written, subject, problems)
    if "slots" not in written:
        raise Misread(entry.place, f"{subject} has no 'slots'", "say how many of its tasks may run at once")
    if settings.slots is None:
        return None
    return Pool(settings.slots, settings.description, bool(settings.include_deferred))
