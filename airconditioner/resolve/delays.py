"""Chains a game's `time_delta` sensors, so that only the next one to fire holds a worker."""

from __future__ import annotations

from collections import defaultdict
from datetime import timedelta

from airconditioner.diagnostics import Problems
from airconditioner.plan import Edge, TaskPlan, setting, trigger_rule
from airconditioner.resolve.order import descendants
from airconditioner.source.durations import as_duration
from airconditioner.source.nodes import Map, Scalar, Tagged


def chain_delays(tasks: dict[str, TaskPlan], order: list[str], defaults: Map, problems: Problems) -> None:
    sensors = [task for task in tasks.values() if task.variant.type.text == "time_delta"]
    delays = [(delay, task) for task in sensors if (delay := _delay(task, defaults, problems)) is not None]
    if len(delays) < 2:
        return
    downstream = _ways_to(sensors, tasks, order)
    # Waiting for a task that may be skipped would skip the sensor too.
    conditional = {edge.source for task in tasks.values() for edge in task.links.all_edges if edge.handled}
    for task in (tasks[task_id] for task_id in order):
        for edge in task.links.all_edges:
            if not edge.is_plain or edge.source in conditional or task.links.choices:
                conditional.add(task.id)
        if setting(task, defaults, "run_if") or task.is_mapped:
            conditional.add(task.id)

    earlier: list[TaskPlan] = []
    for _, sensor in sorted(delays, key=lambda pair: pair[0]):
        if trigger_rule(sensor, defaults) == "all_success" and not sensor.links.setups:
            previous = _predecessor(sensor, earlier, downstream)
            if previous is not None:
                edge = Edge(previous, sensor.variant.type.place, reason="time_delta chain")
                tasks[sensor.id] = sensor._replace(links=sensor.links._replace(edges=(*sensor.links.edges, edge)))
                downstream[previous].append(sensor.id)
        if sensor.id not in conditional:
            earlier.append(sensor)


def _ways_to(sensors: list[TaskPlan], tasks: dict[str, TaskPlan], order: list[str]) -> dict[str, list[str]]:
    """Each task's children, but only those that lead to a sensor: the search for a cycle need see no others."""
    downstream: dict[str, list[str]] = defaultdict(list, {sensor.id: [] for sensor in sensors})
    for task_id in reversed(order):
        for edge in tasks[task_id].links.all_edges if task_id in downstream else ():
            downstream[edge.source].append(task_id)
    return downstream


def _predecessor(sensor: TaskPlan, earlier: list[TaskPlan], downstream: dict[str, list[str]]) -> str | None:
    """The latest earlier sensor that is always there when this one is and does not wait for it, unless it is linked."""
    linked = {edge.source for edge in sensor.links.all_edges}
    below: set[str] | None = None
    for candidate in reversed(earlier):
        if candidate.id in linked:
            return None
        if candidate.window.covers(sensor.window):
            below = descendants(sensor.id, downstream) if below is None else below
            if candidate.id not in below:
                return candidate.id
    return None


def _delay(task: TaskPlan, defaults: Map, problems: Problems) -> timedelta | None:
    """None where it is known only at run time."""
    entry = setting(task, defaults, "delta")
    if (
        entry is None
        or isinstance(entry.value, Tagged)
        or (isinstance(entry.value, Scalar) and "{{" in entry.value.text)
    ):
        return None
    with problems.noting():
        return as_duration(entry.value, "'delta'")
    return None
