"""Turns edges into Airflow's trigger rules, with helper tasks where rules alone cannot say it."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from airconditioner.diagnostics import DependencyException, Problems, quote
from airconditioner.lower import captions
from airconditioner.lower.specs import Pull
from airconditioner.names import helper_id, valid_id
from airconditioner.plan import DagPlan, Edge, TaskPlan, Window, trigger_rule

JUNCTION = "airconditioner.runtime.operators.Junction"
GATE = "airconditioner.runtime.operators.OutcomeGate"
PICK = "airconditioner.runtime.operators.PickOutput"
_RULES = {"done": "all_done", "not_failed": "none_failed"}
# Under these rules an upstream that succeeds at once is the same as no upstream.
_RULES_BLIND_TO_SUCCESS = {"all_success", "all_done", "none_failed", "none_skipped", "one_failed", "always"}
_RULES_STOPPED_BY_FAILURE = {"all_success", "one_success", "none_failed", "none_failed_min_one_success"}


class Helper(NamedTuple):
    """`beside` is the task in whose group it is drawn."""

    caption: captions.Caption
    upstream: tuple[str, ...]
    rule: str
    window: Window
    beside: str | None = None
    operator: str = JUNCTION
    kwargs: Mapping[str, Any] = {}


class Wiring:
    """`upstream` and `rules` are by task of the plan. `routes` has, by branch task, the tasks behind each label."""

    def __init__(self, plan: DagPlan, problems: Problems) -> None:
        self._plan = plan
        self._problems = problems
        self.handled = {edge.source for task in plan.tasks.values() for edge in task.links.all_edges if edge.handled}
        self.upstream: dict[str, tuple[str, ...]] = {}
        self.rules: dict[str, str] = {}
        self.helpers: dict[str, Helper] = {}
        self.routes: dict[str, dict[str, list[str]]] = {
            task: {label: [] for label in labels} for task, labels in plan.branch_labels.items()
        }

    def connect(self, task: TaskPlan, mapped_over: dict[str, Pull]) -> dict[str, Pull]:
        """Returns, for each input of `expand`, the output that Airflow can map over."""
        edges = [
            edge for edge in task.links.edges if edge.source in self._plan.tasks or edge.source in self._plan.waits
        ]
        inputs = {name: self._mappable(task, name, pull, edges) for name, pull in mapped_over.items()}
        picks = [pull.task for pull in inputs.values() if pull.task in self.helpers]
        choices = [self._ways(task, index, choice) for index, choice in enumerate(task.links.choices, 1)]
        if choices or not all(edge.is_plain for edge in edges):
            self.rules[task.id] = "all_success"
        nodes = None
        if task.id in self.rules and not picks:
            nodes = self._without_helpers(task, edges, choices)
        if nodes is None:
            nodes = [node for edge in edges for node in self._required(task, edge)] + picks
            for index, ways in enumerate(choices, 1):
                joined = Helper(captions.any_of(task.id), tuple(ways), "one_success", task.window, task.id)
                nodes += ways if len(ways) < 2 else [self._helper(task.id, f"any_{index}", joined)]
        self.upstream[task.id] = tuple(dict.fromkeys(nodes))
        return inputs

    def _without_helpers(self, task: TaskPlan, edges: list[Edge], choices: list[list[str]]) -> list[str] | None:
        """The task's upstream, where a trigger rule of its own says all that is needed."""
        if choices:
            if edges or len(choices) > 1:
                return None
            self.rules[task.id] = "one_success"
            return choices[0]
        first = edges[0]
        if any(
            edge.when != first.when or edge.source in self._plan.waits or self._may_be_absent(task, edge)
            for edge in edges
        ):
            return None
        handled = any(edge.source in self.handled for edge in edges)
        if first.when == "done" or (first.when == "not_failed" and not handled):
            self.rules[task.id] = _RULES[first.when]
        elif len(edges) == 1 and first.when == "failed" and self._is_root(first.source):
            self.rules[task.id] = "one_failed"
        elif len(edges) == 1 and first.branch and not handled and not task.is_mapped:  # Airflow 2 fails to skip those.
            self._route(first, task.id)
        else:
            return None
        return [edge.source for edge in edges]

    def _required(self, task: TaskPlan, edge: Edge) -> list[str]:
        if edge.source in self._plan.waits:
            return [edge.source]
        way = self._way(task, edge)
        if not self._may_be_absent(task, edge):
            return way
        if edge.needs_a_run:
            return self._if_present(edge.source, way)
        rule = self.rules.get(task.id) or trigger_rule(task, self._plan.defaults)
        if rule not in _RULES_BLIND_TO_SUCCESS:
            message = (
                f"trigger_rule {quote(rule)} cannot do without {quote(edge.source)} on dates when that does not run"
            )
            self._problems.error(
                edge.place, message, "use 'any' instead, or give both the same dates", DependencyException
            )
        return [self._or_absent(edge.source, node) for node in way]

    def _ways(self, task: TaskPlan, index: int, choice: Iterable[Edge]) -> list[str]:
        """One node for each edge, which succeeds if that way is taken."""
        ways = []
        for number, edge in enumerate(choice, 1):
            if edge.source not in self._plan.tasks:
                ways += [edge.source] if edge.source in self._plan.waits else []
                continue
            way = self._way(task, edge, in_choice=True)
            if self._may_be_absent(task, edge):
                way = self._if_present(edge.source, way)
            joined = Helper(captions.way(edge.source, task.id), tuple(way), "all_success", task.window, task.id)
            ways.append(way[0] if len(way) == 1 else self._helper(task.id, f"way_{index}_{number}", joined))
        return list(dict.fromkeys(ways))

    def _way(self, task: TaskPlan, edge: Edge, *, in_choice: bool = False) -> list[str]:
        """The nodes that all succeed if the edge is taken. If it is not, one is skipped, or shows the failure."""
        source, handled = edge.source, edge.source in self.handled
        if edge.when == "failed":
            # `one_failed` also fires when something above the task failed, which a root rules out.
            return [self._after(source, "failed", "one_failed", None if self._is_root(source) else "failed")]
        if edge.when == "not_failed" and handled:
            return [self._after(source, "not_failed", "all_done", "not_failed")]
        if edge.when != "succeeded":
            return [self._after(source, edge.when, _RULES[edge.when])]
        if handled and (in_choice or task.id in self.rules or self._is_on_success_path(task)):
            way = [self._after(source, "succeeded", "none_skipped", "not_failed")]
        else:
            way = [] if edge.branch else [source]
        if edge.branch:
            label = edge.branch.text
            role = (
                valid_id(label) if valid_id(label) == label else f"{valid_id(label)}_{zlib.crc32(label.encode()):08x}"
            )
            rule = "all_done" if handled else "all_success"
            taken = Helper(captions.branch(source, label), (source,), rule, self._window(source), source)
            way.append(self._route(edge, self._helper(source, f"is_{role}", taken)))
        return way

    def _mappable(self, task: TaskPlan, name: str, pull: Pull, edges: list[Edge]) -> Pull:
        """Airflow maps only over the whole return value of a direct upstream; a helper hands on anything else."""
        direct = any(edge.source == pull.task and edge.is_plain and not edge.optional for edge in edges)
        if pull.task not in self._plan.tasks or (direct and pull.key is None and pull.task not in self.handled):
            return pull
        upstream = self._required(task, Edge(pull.task, task.member.place, optional=True))
        caption = captions.mapped_input(pull, task.id)
        pick = Helper(caption, tuple(upstream), "all_success", task.window, task.id, PICK, {"value": pull})
        return Pull(self._helper(task.id, f"input_{name}", pick))

    def _after(self, source: str, role: str, rule: str, passes_if: str | None = None) -> str:
        helper = Helper(captions.outcome(source, role), (source,), rule, self._window(source), source)
        if passes_if:
            helper = helper._replace(operator=GATE, kwargs={"watched": source, "passes_if": passes_if})
        return self._helper(source, role, helper)

    def _if_present(self, source: str, way: list[str]) -> list[str]:
        """The same way, but skipped on dates when its task has no instance."""
        return [*(self._or_absent(source, node) for node in way), self._presence(source, "present")]

    def _or_absent(self, source: str, node: str) -> str:
        """`one_success` is the rule that does not wait for a task without an instance."""
        upstream = node, self._presence(source, "absent")
        return self._helper(
            node, "or_absent", Helper(captions.or_absent(source), upstream, "one_success", self._plan.window, source)
        )

    def _presence(self, source: str, passes_if: str) -> str:
        caption = captions.presence(self._plan, source, passes_if)
        kwargs = {"watched": source, "passes_if": passes_if}
        return self._helper(
            source, passes_if, Helper(caption, (), "all_success", self._plan.window, source, GATE, kwargs)
        )

    def _helper(self, owner: str, role: str, helper: Helper) -> str:
        node = helper_id(owner, role)
        self.helpers.setdefault(node, helper)
        return node

    def _route(self, edge: Edge, node: str) -> str:
        behind = self.routes.get(edge.source, {}).get(edge.branch.text if edge.branch else "", [])
        if node not in behind:
            behind.append(node)
        return node

    def _may_be_absent(self, task: TaskPlan, edge: Edge) -> bool:
        return not self._window(edge.source).covers(task.window)

    def _is_on_success_path(self, task: TaskPlan) -> bool:
        return not task.links.setups and trigger_rule(task, self._plan.defaults) in _RULES_STOPPED_BY_FAILURE

    def _is_root(self, task_id: str) -> bool:
        return not self._plan.tasks[task_id].links.all_edges

    def _window(self, task_id: str) -> Window:
        return self._plan.tasks[task_id].window
