"""Words on the edges of Airflow's graph, where a condition needs no helper task and so would not show."""

from __future__ import annotations

from collections.abc import Collection

from airconditioner.lower.wiring import Wiring

_WORDS = {"one_failed": "if failed", "none_failed": "unless failed", "all_done": "when done", "one_success": "or"}


def edge_labels(wiring: Wiring, alarms: Collection[str]) -> dict[tuple[str, str], str]:
    """By upstream and downstream task. `alarms` fail when any task before them does, as a kill node does."""
    labels = {
        (source, task): _WORDS[rule]
        for task, rule in {**wiring.rules, **dict.fromkeys(alarms, "one_failed")}.items()
        if rule in _WORDS and (rule != "one_success" or len(wiring.upstream[task]) > 1)
        for source in wiring.upstream[task]
    }
    for source, routes in wiring.routes.items():
        for label, tasks in routes.items():
            direct = (task for task in tasks if task not in wiring.helpers)
            labels.update(((source, task), "if chosen" if label == task else f"if {label}") for task in direct)
    return labels
