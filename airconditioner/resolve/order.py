"""Puts tasks in order, and reports the cycles that prevent it."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from airconditioner.diagnostics import DependencyException, Problems, quote
from airconditioner.plan import Edge

_MOST_CYCLES = 20  # Each one costs a pass over the graph.
_LONGEST_PATH_SHOWN = 30


def in_dependency_order(upstream: Mapping[str, Iterable[Edge]], problems: Problems) -> list[str] | None:
    """The keys, each after those that it depends on; None if there is a cycle."""
    graph = {task: {edge.source: edge for edge in edges if edge.source in upstream} for task, edges in upstream.items()}
    for attempt in range(_MOST_CYCLES):
        try:
            order = list(TopologicalSorter(graph).static_order())
        except CycleError as error:
            _report_and_break(error.args[1][:-1], graph, problems)
        else:
            return None if attempt else order
    return None


def descendants(node: str, children: Mapping[str, Iterable[str]]) -> set[str]:
    found: set[str] = set()
    pending = [node]
    while pending:
        new = set(children.get(pending.pop(), ())) - found
        found |= new
        pending += new
    return found


def _report_and_break(cycle: list[str], graph: dict[str, dict[str, Edge]], problems: Problems) -> None:
    # Starting at the edge written last makes the same cycle read the same in every game.
    last = max(range(len(cycle)), key=lambda at: (graph[cycle[at]][cycle[at - 1]].place[1:3], cycle[at]))
    path = [*cycle[last:], *cycle[:last], cycle[last]]
    edge = graph[path[0]].pop(path[-2])
    shown = path if len(path) <= _LONGEST_PATH_SHOWN else [*path[: _LONGEST_PATH_SHOWN - 2], "...", *path[-2:]]
    hint = f"remove one of these dependencies, such as that of {quote(path[0])} on {quote(path[-2])}"
    problems.error(edge.place, f"the dependencies form a cycle: {' -> '.join(shown)}", hint, DependencyException)
