"""A workflow's nodes and transitions, as steps that each run at most once."""

from __future__ import annotations

from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from airconditioner.diagnostics import Misread, Problems, listing, quote, suggest
from airconditioner.oozie import limits
from airconditioner.oozie.draft import TooLarge
from airconditioner.oozie.elements import Element
from airconditioner.oozie.files import Text

NODES = ("action", "decision", "fork", "join", "kill", "end")
ACTION_ATTRIBUTES = ("name", "cred", "retry-max", "retry-interval", "retry-policy")


class Node(NamedTuple):
    """An action's `exits` are its ok and its error transition."""

    name: Text
    element: Element
    exits: list[Text]

    @property
    def kind(self) -> str:
        return self.element.name


class Arrival(NamedTuple):
    """From the start if `step` is None. `lane` is the path of the fork on which it comes to a join."""

    step: Step | None
    exit: int = 0
    lane: int = 0


class Step:
    """A node, on the paths of the forks that it is inside. `lanes` is how many arrivals it waits for."""

    def __init__(self, node: Node, forks: Forks, lanes: int) -> None:
        self.node = node
        self.forks = forks
        self.lanes = lanes
        self.arrivals: list[Arrival] = []


Forks = tuple[tuple[Step, int], ...]


def read_nodes(workflow: Element, problems: Problems) -> dict[str, Node]:
    nodes: dict[str, Node] = {}
    for element in workflow.all(*NODES):
        with problems.noting():
            name = element.attribute("name")
            if name in nodes:
                message = f"node {quote(name)} is defined twice, first at line {nodes[name].name.place.line}"
                raise Misread(name.place, message, "rename one of them")
            nodes[name] = Node(name, element, [])
            nodes[name].exits.extend(_exits(element))
    return nodes


def steps_of(workflow: Element, nodes: dict[str, Node], problems: Problems) -> list[Step]:
    """Each after all that lead to it. None, if a transition is wrong."""
    start = workflow.required("start").expect(attributes=["to"]).attribute("to")
    astray = [to for to in (start, *(to for node in nodes.values() for to in node.exits)) if to not in nodes]
    for to in astray:
        problems.error(to.place, f"there is no node {quote(to)}", suggest(to, nodes, "add it, or name another"))
    if astray:
        return []
    order = _in_order(start, nodes)
    if not workflow.all("end"):
        raise Misread(workflow.place, "this workflow has no <end>", 'add <end name="end"/>')
    for name in nodes.keys() - {node.name for node in order}:
        if nodes[name].kind not in ("kill", "end"):
            problems.warn(
                nodes[name].name.place, f"no transition leads to {quote(name)}, so it is left out", "remove it"
            )
    return _Unfolding(order, nodes, problems).steps(start)


def _exits(element: Element) -> list[Text]:
    def target(transition: Element, attribute: str = "to") -> Text:
        return transition.expect(attributes=[attribute]).attribute(attribute)

    if element.name == "action":
        element.expect_attributes(ACTION_ATTRIBUTES)
        return [target(element.required("ok")), target(element.required("error"))]
    if element.name == "decision":
        switch = element.expect("switch", attributes=["name"]).required("switch").expect("case", "default")
        return [*map(target, switch.all("case")), target(switch.required("default"))]
    if element.name == "fork":
        element.expect("path", attributes=["name"])
        return [target(path, "start") for path in element.children or [element.required("path")]]
    if element.name == "join":
        return [element.expect(attributes=["name", "to"]).attribute("to")]
    element.expect(*["message"] * (element.name == "kill"), attributes=["name"])
    return []


def _in_order(start: str, nodes: dict[str, Node]) -> list[Node]:
    sources: dict[str, list[str]] = {start: []}
    pending = [start]
    for name in pending:
        for to in nodes[name].exits:
            pending += [] if to in sources else [to]
            sources.setdefault(to, []).append(name)
    try:
        return [nodes[name] for name in TopologicalSorter(sources).static_order()]
    except CycleError as error:
        circle = error.args[1]
        closing = next(to for to in nodes[circle[-2]].exits if to == circle[-1])
        message = f"the transitions go in a circle: {listing(circle).replace(', ', ' -> ')}"
        raise Misread(closing.place, message, "Oozie allows no loops; for another try, use retry-max") from None


class _Unfolding:
    """A node that several paths of a fork share on their way to its join becomes one step for each."""

    def __init__(self, order: list[Node], nodes: dict[str, Node], problems: Problems) -> None:
        self._order, self._nodes, self._problems = order, nodes, problems
        self._steps: dict[str, dict[object, Step]] = {node.name: {} for node in order}
        self._joins: dict[str, str] = {}
        self._count = 0
        # How many of the forks around a node can still be joined after it. The others make no difference to it.
        self._joinable: dict[str, int] = {}
        for node in reversed(order):
            after = max((self._joinable[to] for to in node.exits), default=0)
            self._joinable[node.name] = max(0, after + (node.kind == "join") - (node.kind == "fork"))

    def steps(self, start: Text) -> list[Step]:
        self._arrive(start, (), Arrival(None))
        open_forks = {str(start): 0}
        for node in self._order:
            inside = open_forks[node.name] + (node.kind == "fork") - (node.kind == "join")
            self._check(node, inside)
            for index, to in enumerate(node.exits):
                open_forks[to] = max(open_forks.get(to, 0), inside)
                for step in self._steps[node.name].values():
                    self._arrive(
                        to, (*step.forks, (step, index)) if node.kind == "fork" else step.forks, Arrival(step, index)
                    )
        return [step for steps in self._steps.values() for step in steps.values()]

    def _arrive(self, to: Text, forks: Forks, arrival: Arrival) -> None:
        node = self._nodes[to]
        forks = forks[max(0, len(forks) - self._joinable[to]) :]
        key: object = forks
        lanes = 1
        if node.kind == "join":
            if not forks:
                raise Misread(
                    to.place, f"this leads to the join {quote(to)} from outside any fork", "name another node"
                )
            fork, lane = forks[-1]
            if self._joins.setdefault(fork.node.name, to) != to:
                joins = f"{quote(self._joins[fork.node.name])} and {quote(to)}"
                message = f"the paths of fork {quote(fork.node.name)} end in two joins, {joins}"
                raise Misread(to.place, message, "lead all of them to the same join")
            forks, lanes, arrival = forks[:-1], len(fork.node.exits), arrival._replace(lane=lane)
            key = forks, fork
        if key not in self._steps[to]:
            self._count += 1
            if self._count > limits.TASKS:
                raise TooLarge(to.place, f"this workflow is past the limit of {limits.TASKS:,} tasks", "split it")
            self._steps[to][key] = Step(node, forks, lanes)
        self._steps[to][key].arrivals.append(arrival)

    def _check(self, node: Node, open_forks: int) -> None:
        if node.kind == "end" and open_forks > 0:
            message = f"a path of a fork leads to {quote(node.name)} without its join, so the other paths go on"
            self._problems.warn(node.name.place, message, "lead it to the join, or to a kill node")
        if node.kind == "action" and len(self._steps[node.name]) > 1:
            message = (
                f"several paths of a fork lead through {quote(node.name)}, so each gets a task of its own;"
                " Oozie fails a run in which two of them do"
            )
            self._problems.warn(node.name.place, message, "give each path its own node")
        for index, to in enumerate(
            node.exits if node.kind == "fork" and len(set(node.exits)) < len(node.exits) else ()
        ):
            if to in node.exits[:index] and self._nodes[to].kind not in ("join", "kill"):
                raise Misread(to.place, f"the fork starts {quote(to)} twice", "remove one of the paths")
