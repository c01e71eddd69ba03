"""Checks that the conditions on a game's edges can be met."""

from __future__ import annotations

from collections.abc import Mapping

from airconditioner.diagnostics import Problems, listing, quote, suggest
from airconditioner.model.project import Project
from airconditioner.plan import Edge, TaskPlan
from airconditioner.resolve.edges import flattened
from airconditioner.source.nodes import Map, Node, Scalar, as_list


def branch_labels(project: Project, tasks: Mapping[str, TaskPlan]) -> dict[str, tuple[str, ...]]:
    """The labels that each branch task may choose: those of its cases, or else those that any dependency names."""
    labels = {}
    for task in tasks.values():
        if task.variant.type.text == "branch":
            stated = _stated_labels(task.args)
            labels[task.id] = tuple(dict.fromkeys(_named_labels(project, task.id) if stated is None else stated))
    return labels


def check_conditions(tasks: Mapping[str, TaskPlan], labels: Mapping[str, tuple[str, ...]], problems: Problems) -> None:
    setups = {setup for task in tasks.values() for setup in task.links.setups}
    for task in tasks.values():
        conditions = [edge for edge in task.links.edges if not edge.is_plain]
        conditions += (edge for choice in task.links.choices for edge in choice)
        if stating := conditions or [edge for edge in task.links.edges if edge.says_when]:
            _check_task(task, stating[0], problems)
        for edge in conditions:
            if edge.source in tasks:
                _check_edge(task, edge, tasks[edge.source], labels, problems)
            if edge.source in setups:
                message = f"Airflow lets tasks follow the setup task {quote(edge.source)} only when it succeeds"
                problems.error(edge.place, message, "make this a plain dependency, or do without 'teardown_of'")
        if task.links.setups and all(edge.source in task.links.setups for edge in task.links.edges):
            message = f"teardown {quote(task.id)} waits for no work, so it runs right after its setup"
            problems.warn(
                task.args["teardown_of"].place, message, "list the tasks that it must wait for in dependencies.yaml"
            )


def _check_task(task: TaskPlan, condition: Edge, problems: Problems) -> None:
    for key in ("trigger_rule", "teardown_of"):
        if key in task.args:
            message = f"task {quote(task.id)} has both {quote(key)} and a conditional dependency ({condition.place})"
            problems.error(task.args[key].place, message, "remove one of them: each decides when the task runs")
    outcomes: dict[str, Edge] = {}
    for edge in (edge for edge in task.links.edges if edge.when != "done"):
        first = outcomes.setdefault(edge.source, edge)
        labels = {other.branch.text for other in (first, edge) if other.branch}
        if (first.when == "failed") != (edge.when == "failed") or len(labels) > 1:
            message = f"task {quote(task.id)} never runs: {first.place} asks for another outcome"
            problems.warn(edge.place, message, "put them under 'any' if one is enough")
        elif edge.branch:
            outcomes[edge.source] = edge


def _check_edge(
    task: TaskPlan, edge: Edge, source: TaskPlan, labels: Mapping[str, tuple[str, ...]], problems: Problems
) -> None:
    if edge.branch is not None and source.id not in labels:
        message = f"task {quote(source.id)} has no branches: its type is {quote(source.variant.type.text)}"
        problems.error(edge.place, message, "give it 'type: branch', or remove 'branch' here")
    elif edge.branch is not None and edge.branch.text not in labels[source.id]:
        hint = suggest(edge.branch.text, labels[source.id], f"its labels are {listing(labels[source.id])}")
        problems.error(edge.branch.place, f"task {quote(source.id)} never chooses {quote(edge.branch.text)}", hint)
    if edge.handled and not task.window.covers(source.window):
        message = f"task {quote(task.id)} cannot handle a failure of {quote(source.id)} on dates when it does not run"
        problems.error(edge.place, message, "give both the same start_date and end_date")


def _stated_labels(args: Map) -> list[str] | None:
    cases = args.node("cases")
    if cases is None:
        return None
    outcomes: list[Node | None] = [case.node("then") for case in as_list(cases) if isinstance(case, Map)]
    return [label.text for label in [*outcomes, args.node("else")] if isinstance(label, Scalar)]


def _named_labels(project: Project, task_id: str) -> list[str]:
    def collect(_: Problems) -> dict[str, list[str]]:
        named: dict[str, list[str]] = {}
        for task in project.known_dependencies:
            for dependency in flattened(project.dependencies_of(task, Problems())):
                if dependency.condition and dependency.condition.branch:
                    named.setdefault(dependency.name.text, []).append(dependency.condition.branch.text)
        return named

    return (project.once("labels", collect, Problems()) or {}).get(task_id, [])
