"""Dates narrow: over the layers of a task, and along the edges to those who require it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from datetime import tzinfo

from airconditioner.diagnostics import Problems, quote
from airconditioner.model.games import DATES
from airconditioner.plan import Bound, TaskPlan, Window
from airconditioner.source.dates import as_moment
from airconditioner.source.nodes import Map, describe, is_blank


def read_window(arguments: Map, zone: tzinfo, problems: Problems) -> Window:
    bounds: dict[str, Bound] = {}
    for key in DATES:
        if not is_blank(arguments.node(key)):
            with problems.noting():
                entry = arguments[key]
                bounds[key] = Bound(as_moment(entry.value, quote(key), zone, whole_day=key == "end_date"), entry)
    return Window(bounds.get("start_date"), bounds.get("end_date"))


def pass_on_windows(tasks: dict[str, TaskPlan], order: Iterable[str]) -> None:
    """Airflow would wait for ever for a task that has no instance, so whoever requires one has none either."""
    for task_id in order:
        task = tasks[task_id]
        window = task.window
        for edge in task.links.edges:
            if not edge.optional and edge.source in tasks:
                window = window.narrowed(tasks[edge.source].window, via=edge.source)
        if window is not task.window:
            tasks[task_id] = task._replace(window=window)


def warn_of_empty_windows(game: Window, tasks: Mapping[str, TaskPlan], problems: Problems) -> None:
    for window in [game] if game.is_empty else (task.window for task in tasks.values()):
        if window.start and window.end and window.is_empty:
            start, end = window.start.entry, window.end.entry
            message = (
                f"start_date {describe(start.value)} is after end_date {describe(end.value)} ({end.place}), "
                "so the tasks under both never run"
            )
            problems.warn(start.value.place, message, "correct one of the dates, or exclude the tasks")
