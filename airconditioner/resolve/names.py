"""The names that Airflow accepts for a DAG or a task."""

import re

from airconditioner.diagnostics import Place, Problems, quote
from airconditioner.plan import HELPER_MARK, LONGEST_ID

_FORBIDDEN = re.compile(r"[^\w.-]+")


def valid_id(name: str) -> str:
    return _FORBIDDEN.sub("_", name)[:LONGEST_ID] or "_"


def check_id(name: str, noun: str, place: Place, problems: Problems) -> None:
    if valid_id(name) != name:
        hint = f"use at most {LONGEST_ID} letters, digits, dashes, dots and underscores"
        problems.error(place, f"Airflow does not accept {quote(name)} as the name of a {noun}", hint)
    elif HELPER_MARK in name:
        problems.error(place, f"{quote(name)} holds {quote(HELPER_MARK)}, which marks helper tasks", "rename it")
