"""`airconditioner plan`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path

import click

from airconditioner.cli import options
from airconditioner.cli.output import count, show_problems
from airconditioner.cli.plans import plan_games
from airconditioner.cli.views import View, Viewer, shown
from airconditioner.diagnostics import Misread, Problem, Report
from airconditioner.plan import DagPlan
from airconditioner.task_types import Registry


@click.command("plan")
@options.project
@click.argument("games", nargs=-1)
@options.environment
@options.output_format("text", "json")
def command(path: Path, games: tuple[str, ...], env: str | None, output_format: str) -> None:
    """Show what will be built."""
    _, plans, problems = plan_games(path, env, games)
    viewer = Viewer()
    dags = {game: viewer.dag(plan) for game, plan in plans.items()}
    if output_format == "json":
        click.echo(json.dumps({"dags": dags}, default=repr))
    elif dags:
        click.echo("\n\n".join("\n".join(_lines(game, dag)) for game, dag in dags.items()))
    show_problems([*problems, *_unknown_types(plans)])
    raise SystemExit(1 if problems.errors else 0)


def _lines(game: str, dag: View) -> Iterator[str]:
    yield f"{game}: {count(len(dag['tasks']), 'task')}"
    yield from (f"  {name}: {shown(value)}" for name, value in {**dag["args"], "params": dag["params"]}.items())
    for task_id, task in dag["tasks"].items():
        yield f"  - {task_id} ({task['type']})" + (f" after {', '.join(task['upstream'])}" if task["upstream"] else "")
        yield from (f"      needs {condition}" for condition in task.get("conditions", ()))
        yield from (f"      {name}: {shown(value)}" for name, value in task["args"].items())


def _unknown_types(plans: dict[str, DagPlan]) -> list[Problem]:
    """Only a warning, as the DAG file may define the type."""
    registry, report = Registry(), Report()
    for game, plan in plans.items():
        for name in {task.variant.type.text: task.variant.type for task in plan.tasks.values()}.values():
            try:
                registry.find(name)
            except Misread as misread:
                message = f"{misread.problem.message}, unless the DAG file defines it"
                report.add([misread.problem._replace(message=message, severity="warning")], game)
    return report.problems
