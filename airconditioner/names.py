"""The names that Airflow accepts for a DAG or a task, and those that are reserved."""

import re

from airconditioner.diagnostics import Place, Problems, quote

DEFAULT = "default"
HELPER_MARK = ".__"  # Only the ids of helper tasks hold it.
LONGEST_ID = 250
_FORBIDDEN = re.compile(r"[^\w.-]+")


def valid_id(name: str) -> str:
    return _FORBIDDEN.sub("_", name)[:LONGEST_ID] or "_"


def helper_id(owner: str, role: str) -> str:
    full = f"{owner}{HELPER_MARK}{role}"
    if len(full) <= LONGEST_ID:
        return full
    from hashlib import sha256

    return f"{full[: LONGEST_ID - 20]}{HELPER_MARK}{sha256(full.encode()).hexdigest()[:16]}"


def check_id(name: str, noun: str, place: Place, problems: Problems) -> None:
    if valid_id(name) != name:
        hint = f"use at most {LONGEST_ID} letters, digits, dashes, dots and underscores"
        problems.error(place, f"Airflow does not accept {quote(name)} as the name of a {noun}", hint)
    elif HELPER_MARK in name:
        problems.error(place, f"{quote(name)} holds {quote(HELPER_MARK)}, which marks helper tasks", "rename it")
