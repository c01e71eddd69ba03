"""Which clusters can be drawn as task groups."""

from __future__ import annotations

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from airconditioner.diagnostics import Problems, quote
from airconditioner.names import helper_id
from airconditioner.plan import TaskPlan
from airconditioner.resolve.games import Head


def grouped_clusters(head: Head, tasks: Mapping[str, TaskPlan], problems: Problems) -> set[str]:
    """Airflow cannot order a group that a path leaves and enters again, so such a cluster stays ungrouped."""
    groups = {helper_id(use.name.text, "group"): use.name for use in head.game.clusters if use.options.group}
    while groups:
        try:
            TopologicalSorter(_contracted(tasks, {name.text: node for node, name in groups.items()})).prepare()
            break
        except CycleError as error:
            cycle = error.args[1]
            path = " -> ".join(f"[{groups[node].text}]" if node in groups else node for node in cycle)
            name = groups.pop(next(node for node in cycle if node in groups))
            message = f"cluster {quote(name.text)} is not drawn as a group, as a path leaves it and comes back: {path}"
            problems.warn(name.place, message, "move the tasks on that path into the cluster, or remove 'group'")
    return {name.text for name in groups.values()}


def _contracted(tasks: Mapping[str, TaskPlan], groups: dict[str, str]) -> dict[str, dict[str, None]]:
    node_of = {task.id: groups.get(task.cluster, task.id) for task in tasks.values()}
    graph: dict[str, dict[str, None]] = {node: {} for node in node_of.values()}
    for task in tasks.values():
        for edge in task.links.all_edges:
            if edge.source in node_of and node_of[edge.source] != node_of[task.id]:
                graph[node_of[task.id]][node_of[edge.source]] = None
    return graph
