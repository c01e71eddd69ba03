"""Airflow judges a run by its leaves. Where a failure could stay out of their sight, a helper leaf watches for it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cache

from airconditioner.lower import captions
from airconditioner.lower.specs import TaskSpec
from airconditioner.lower.wiring import JUNCTION, Helper, Wiring
from airconditioner.names import helper_id
from airconditioner.plan import DagPlan, Window, setting, trigger_rule
from airconditioner.resolve.order import descendants

_RULES_THAT_PASS_FAILURE_ON = ("all_success", "none_failed")
_FAIL = "airconditioner.runtime.operators.FailOperator"


def alarms_among(specs: Sequence[TaskSpec], plan: DagPlan) -> list[str]:
    """The tasks that fail whenever one before them does, as Oozie's kill node."""
    return [
        spec.id
        for spec in specs
        if spec.operator.path == _FAIL
        and trigger_rule(task := plan.tasks[spec.id], plan.defaults) == "one_failed"
        and not (task.is_mapped or any(setting(task, plan.defaults, name) for name in ("run_if", "pre_execute")))
    ]


def watch_failures(plan: DagPlan, wiring: Wiring, specs: Sequence[TaskSpec], alarms: Collection[str]) -> None:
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

    skippers = [spec.id for spec in specs if isinstance(kind := spec.operator.target, type) and _skips_others(kind)]

    def shows_failure_of(child: str, parent: str) -> bool:
        if child not in tasks or child in wiring.handled or not tasks[child].window.covers(windows[parent]):
            return False
        if child in alarms and not skippers:
            return True
        rule = wiring.rules.get(child) or trigger_rule(tasks[child], plan.defaults)
        # Any other upstream might be skipped, and skip the child before the failure comes.
        return rule in _RULES_THAT_PASS_FAILURE_ON and wiring.upstream[child] == (parent,)

    def is_hidden(node: str) -> bool:
        if conditional:
            return not any(shows_failure_of(child, node) for child in children[node])
        below = [tasks[child] for child in children[node] if child in tasks]
        # Its children lost dates on which it runs, as they require a task with fewer.
        return not any(child.window.covers(windows[node]) for child in below) and any(
            child.stated_window.covers(windows[node]) for child in below
        )

    watched = {node: window for node, window in windows.items() if children[node] and is_hidden(node)}
    _add_watchers(plan, wiring, watched, {skipper: descendants(skipper, children) for skipper in skippers})


def _add_watchers(
    plan: DagPlan, wiring: Wiring, watched: dict[str, Window], skippable: Mapping[str, Collection[str]]
) -> None:
    """One for each window, as a leaf cannot wait for tasks that have no instance.

    `skippable` has all that lies behind each task that skips others. It would skip a watcher too, so what lies
    elsewhere needs another.
    """
    setups = {setup for task in plan.tasks.values() for setup in task.links.setups}
    shares: dict[Hashable, list[str]] = defaultdict(list)
    for node, window in watched.items():
        skippers = [skipper for skipper, behind in skippable.items() if node in behind]
        shares[node if node in setups or node in skippable else (*window.moments, *skippers)].append(node)
    for key, nodes in shares.items():
        rule = "all_success" if key in setups else "none_failed"  # Airflow allows no other after a setup.
        of_the_run = key == plan.window.moments
        watcher = helper_id("run", "outcome") if of_the_run else helper_id(nodes[0], "watch")
        caption = captions.watcher(nodes, of_the_run=of_the_run)
        wiring.helpers[watcher] = Helper(caption, tuple(nodes), rule, watched[nodes[0]])


@cache
def _skips_others(operator: type) -> bool:
    """Such as ShortCircuitOperator. Our branch spares helpers, and Airflow 2's sensors make no use of the mixin."""
    bases = {base.__name__ for base in operator.__mro__}
    is_ours = operator.__module__ == "airconditioner.runtime.branching"
    return "SkipMixin" in bases and "BaseSensorOperator" not in bases and not is_ours
