"""Airflow judges a run by its leaves. Where a failure could stay out of their sight, a helper leaf watches for it."""

from __future__ import annotations

from collections import defaultdict

from airconditioner.lower import captions
from airconditioner.lower.wiring import JUNCTION, Helper, Wiring
from airconditioner.names import helper_id
from airconditioner.plan import DagPlan, Window, setting, trigger_rule

_RULES_THAT_PASS_FAILURE_ON = ("all_success", "none_failed")


def watch_failures(plan: DagPlan, wiring: Wiring) -> None:
    tasks = plan.tasks
    conditional = bool(wiring.rules) or any(setting(task, plan.defaults, "run_if") for task in tasks.values())
    if not conditional and all(task.window is task.stated_window for task in tasks.values()):
        return
    children: dict[str, list[str]] = defaultdict(list)
    for node, upstream in [
        *wiring.upstream.items(),
        *((node, helper.upstream) for node, helper in wiring.helpers.items()),
    ]:
        if node not in tasks or not tasks[node].links.setups:  # Airflow sees through teardowns.
            for parent in upstream:
                children[parent].append(node)
    windows = {
        task.id: task.window for task in tasks.values() if task.id not in wiring.handled and not task.links.setups
    }
    windows.update((node, helper.window) for node, helper in wiring.helpers.items() if helper.operator != JUNCTION)

    def shows_failure_of(child: str, parent: str) -> bool:
        """Any other upstream might be skipped, and skip the child before the failure comes."""
        if child not in tasks or child in wiring.handled or wiring.upstream[child] != (parent,):
            return False
        rule = wiring.rules.get(child) or trigger_rule(tasks[child], plan.defaults)
        return rule in _RULES_THAT_PASS_FAILURE_ON and tasks[child].window.covers(windows[parent])

    def is_hidden(node: str) -> bool:
        if conditional:
            return not any(shows_failure_of(child, node) for child in children[node])
        below = [tasks[child] for child in children[node] if child in tasks]
        # Its children lost dates on which it runs, as they require a task with fewer.
        return not any(child.window.covers(windows[node]) for child in below) and any(
            child.stated_window.covers(windows[node]) for child in below
        )

    _add_watchers(
        plan, wiring, {node: window for node, window in windows.items() if children[node] and is_hidden(node)}
    )


def _add_watchers(plan: DagPlan, wiring: Wiring, watched: dict[str, Window]) -> None:
    """One for each window, as a leaf cannot wait for tasks that have no instance."""
    setups = {setup for task in plan.tasks.values() for setup in task.links.setups}
    by_window: dict[object, list[str]] = defaultdict(list)
    for node, window in watched.items():
        by_window[node if node in setups else window.moments].append(node)
    for key, nodes in by_window.items():
        rule = "all_success" if key in setups else "none_failed"  # Airflow allows no other after a setup.
        watcher = helper_id("run", "outcome") if key == plan.window.moments else helper_id(nodes[0], "watch")
        caption = captions.watcher(nodes, of_the_run=key == plan.window.moments)
        wiring.helpers[watcher] = Helper(caption, tuple(nodes), rule, watched[nodes[0]])
