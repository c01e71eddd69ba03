"""Airflow's UI shows only the two-line file, so each DAG's documentation says where it is defined."""

from __future__ import annotations

from pathlib import Path

from airconditioner.diagnostics import Place
from airconditioner.lower.markdown import code
from airconditioner.plan import DagPlan


def origins(plan: DagPlan, folder: Path | None) -> str:
    home = f"the folder {code(folder.absolute().name)}" if folder else "`conf`"
    files = dict.fromkeys(
        task.variant.task.place.source.short_name for task in plan.tasks.values() if task.member.place.line
    )
    if plan.place.source.short_name.endswith(".xml"):
        lines = [f"- {code(name)}" for name in {plan.place.source.short_name: None, **files}]
        return "\n".join([f"Built by Airconditioner from Oozie's files in {home}:", "", *lines])
    *beneath, own = plan.lineage
    layers = "".join(f", over {code(entry.name)} at {code(str(entry.place))}" for entry in reversed(beneath))
    lines = [f"- game: {code(str(own.place))}{layers}"]
    first_members: dict[str, Place] = {}
    for task in plan.tasks.values():
        first_members.setdefault(task.cluster, task.member.place)
    lines += (f"- cluster {code(name)}: {code(str(place))}" for name, place in first_members.items())
    lines += [f"- tasks: {', '.join(map(code, files))}"] if files else []
    return "\n".join([f"Built by Airconditioner from {home}:", "", *lines])
