"""The constructor calls of helper tasks."""

from __future__ import annotations

from typing import Any

from airconditioner.diagnostics import Problems
from airconditioner.lower import captions, imports
from airconditioner.lower.binding import Binder
from airconditioner.lower.specs import Call, Installed, TaskSpec
from airconditioner.lower.wiring import Helper, Wiring
from airconditioner.model.base import NOWHERE
from airconditioner.plan import DagPlan, Window
from airconditioner.source.nodes import text_node

SENSOR_TYPE = text_node("task", NOWHERE)
SENSOR_PACE = "poke_interval"  # The one sensor argument that a wait for another game takes from default_args.
_SENSOR = "airconditioner.runtime.sensors.OtherGameSensor"
# A helper does none of the game's work, so these default_args are not for it.
_NOT_INHERITED: dict[str, Any] = {
    "depends_on_past": False,
    "wait_for_downstream": False,
    **dict.fromkeys(["on_execute_callback", "on_success_callback", "on_retry_callback", "on_skipped_callback"]),
    **dict.fromkeys(["pre_execute", "post_execute", "inlets", "outlets", "execution_timeout"]),
    "multiple_outputs": False,
    "do_xcom_push": True,
}


def add_sensors(plan: DagPlan, wiring: Wiring, binder: Binder, problems: Problems) -> None:
    """One for each task of another game, on the dates when somebody waits for it."""
    if not plan.waits:
        return
    paced = [entry for name, entry in plan.defaults.items() if name == SENSOR_PACE]
    pace = binder.offered(binder.taker(SENSOR_TYPE), paced, plan.zone, {}, problems).kwargs
    waiting: dict[str, list[Window]] = {source: [] for source in plan.waits}
    for task in plan.tasks.values():
        for edge in task.links.all_edges:
            if edge.source in waiting:
                waiting[edge.source].append(task.window)
    for source, wait in plan.waits.items():
        run = {
            "cron": wait.schedule,
            "zone": str(wait.zone),
            "offset": wait.offset,
            "game_dates": list(wait.game_window.moments),
            "task_dates": list(wait.task_window.moments),
        }
        kwargs = {
            "external_dag_id": wait.game.text,
            "external_task_id": wait.task.text,
            "execution_date_fn": Call(
                imports.known("airconditioner.runtime.sensors.AwaitedRun", binder.installed), run
            ),
            "failed_states": ["failed", "upstream_failed"],
            "skipped_states": ["skipped"],
            "timeout": wait.timeout,
            **pace,
            "mode": "reschedule",
            "deferrable": False,  # It then needs no triggerer.
        }
        caption = captions.wait(source, wait)
        window = _span(waiting[source]) if waiting[source] else plan.window
        wiring.helpers[source] = Helper(caption, (), "all_success", window, None, _SENSOR, kwargs)


def helper_specs(plan: DagPlan, wiring: Wiring, groups: dict[str, str], installed: Installed) -> list[TaskSpec]:
    undone = {name: value for name, value in _NOT_INHERITED.items() if name in plan.defaults}
    specs = []
    for node, helper in wiring.helpers.items():
        kwargs = {**helper.caption.kwargs, "trigger_rule": helper.rule, **helper.kwargs, **undone}
        kwargs.update(helper.window.beyond(plan.window))
        group = groups.get(plan.tasks[helper.beside].cluster) if helper.beside else None
        specs.append(TaskSpec(node, imports.known(helper.operator, installed), kwargs, helper.upstream, group))
    return specs


def _span(windows: list[Window]) -> Window:
    starts = [window.start for window in windows if window.start]
    ends = [window.end for window in windows if window.end]
    return Window(
        min(starts, key=lambda bound: bound.moment) if len(starts) == len(windows) else None,
        max(ends, key=lambda bound: bound.moment) if len(ends) == len(windows) else None,
    )
