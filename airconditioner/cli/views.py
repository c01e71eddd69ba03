"""A plan as plain data, with secrets hidden. `plan` prints it and `diff` compares it."""

from __future__ import annotations

import json
import math
from datetime import UTC, tzinfo
from typing import Any

from airconditioner.plan import DagPlan, Edge, TaskPlan, Window
from airconditioner.secrets import MASK
from airconditioner.source.nodes import Map, Node, Scalar, Seq, Tagged
from airconditioner.source.scalars import loses_spelling

View = dict[str, Any]


class Hidden:
    """A secret, which can be compared but not shown."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hidden) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)

    def __repr__(self) -> str:
        return MASK


def plain(node: Node) -> Any:
    """Values keep their spelling where a reading might lose it; only lowering knows which is meant."""
    if isinstance(node, Scalar):
        value = node.value
        if node.secret and value is not None:
            return Hidden(node.text)
        is_json = value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))
        return value if is_json and not loses_spelling(node) else node.text
    if isinstance(node, Map):
        return {name: plain(entry.value) for name, entry in node.items()}
    if isinstance(node, Seq):
        return [plain(item) for item in node]
    return {node.tag: plain(node.content)} if isinstance(node, Tagged) else None


def shown(value: Any) -> str:
    """On one line."""
    if isinstance(value, str) and value.isprintable() and value.strip() == value and value:
        return value
    return MASK if isinstance(value, Hidden) else _in_flow_style(value)


def _in_flow_style(value: Any) -> str:
    """As JSON, but with tags as YAML writes them."""
    if isinstance(value, list):
        return f"[{', '.join(map(_in_flow_style, value))}]"
    if not isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=repr)
    if len(value) == 1 and next(iter(value)).startswith("!"):
        return " ".join(f"{tag} {shown(content)}" for tag, content in value.items())
    return "{" + ", ".join(f"{_in_flow_style(name)}: {_in_flow_style(item)}" for name, item in value.items()) + "}"


def condition_of(edge: Edge) -> str:
    """Empty for a plain edge."""
    words = [f"branch {edge.branch.text}" if edge.branch else "" if edge.when == "succeeded" else f"when {edge.when}"]
    return ", ".join(filter(None, [*words, "handled" if edge.handled else ""]))


def source_name(plan: DagPlan, edge: Edge) -> str:
    wait = plan.waits.get(edge.source)
    if wait is None:
        return edge.source
    offset = wait.offset.total_seconds() / 3600
    return f"{wait.game.text}/{wait.task.text}" + (f"{offset:+g}h" if offset else "")


class Viewer:
    """Games share most arguments, so each mapping is converted once."""

    def __init__(self) -> None:
        self._plain: dict[int, View] = {}

    def dag(self, plan: DagPlan) -> View:
        args = {**plain(plan.args), **_dates(plan.window, Window(), plan.zone), "default_args": plain(plan.defaults)}
        if plan.zone is not UTC:
            args["timezone"] = str(plan.zone)
        if plan.data_interval is not None:
            args["data_interval"] = plan.data_interval
        tasks = {task.id: self._task(plan, task) for task in plan.tasks.values()}
        return {"args": args, "params": plain(plan.params), "tasks": tasks}

    def _task(self, plan: DagPlan, task: TaskPlan) -> View:
        args = self._shared(task.args)
        if task.inherited or task.params or task.window is not plan.window:
            args = {**self._shared(task.inherited), **args, **_dates(task.window, plan.window, plan.zone)}
            if task.params:
                args["params"] = plain(task.params)
        links = task.links
        upstream = sorted({source_name(plan, edge) for edge in links.all_edges})
        view = {"type": task.variant.type.text, "args": args, "upstream": upstream}
        conditions = [_edge(plan, edge) for edge in links.edges if not edge.is_plain or edge.source in plan.waits]
        conditions += (f"any of: {' | '.join(_edge(plan, edge) for edge in choice)}" for choice in links.choices)
        # Being optional matters only where the upstream has fewer dates.
        conditions += (
            f"{edge.source} (on its dates)"
            for edge in links.edges
            if edge.optional and not plan.tasks[edge.source].window.covers(task.window)
        )
        if conditions:
            view["conditions"] = sorted(conditions)
        if plan.clusters[task.cluster].grouped:
            view["group"] = task.cluster
        return view

    def _shared(self, mapping: Map) -> View:
        if id(mapping) not in self._plain:
            self._plain[id(mapping)] = plain(mapping)
        return self._plain[id(mapping)]


def _edge(plan: DagPlan, edge: Edge) -> str:
    wait = plan.waits.get(edge.source)
    note = f"timeout {wait.timeout.total_seconds() / 3600:g}h" if wait else condition_of(edge)
    return source_name(plan, edge) + (f" ({note})" if note else "")


def _dates(window: Window, inherited: Window, zone: tzinfo) -> View:
    return {name: moment.astimezone(zone).isoformat() for name, moment in window.beyond(inherited).items()}
