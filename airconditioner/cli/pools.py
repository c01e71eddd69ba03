"""The pools of projects, as Airflow takes them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping

from airconditioner.diagnostics import Problems, exception_for, quote
from airconditioner.model.pools import Pool
from airconditioner.model.project import Project


def pools_of(projects: Iterable[Project]) -> dict[str, Pool]:
    """The projects of one DAG file share one Airflow, and so its pools."""
    problems, pools = Problems(), dict[str, Pool]()
    for project in projects:
        for name, pool in project.read_pools(problems).items():
            if pools.setdefault(name, pool) != pool:
                message = f"another project of this DAG file has other settings for pool {quote(name)}"
                problems.error(project.pools.entries[name].place, message, "make them agree, or rename one")
    if problems.errors:
        raise exception_for(problems.errors)
    return pools


def as_json(pools: Mapping[str, Pool]) -> str:
    return json.dumps({name: pool._asdict() for name, pool in pools.items()}, indent=2) + "\n"
