"""A workflow's steps as tasks. A sub-workflow that is found becomes part of the same DAG."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from airconditioner.diagnostics import Misread, Place, quote, suggest
from airconditioner.names import valid_id
from airconditioner.oozie.actions import Action
from airconditioner.oozie.actions.action import Surroundings
from airconditioner.oozie.actions.common import GLOBAL_ELEMENTS
from airconditioner.oozie.draft import Draft, Task, TooLarge, Way
from airconditioner.oozie.elements import Element
from airconditioner.oozie.flow import NODES, Node, Step, read_nodes, steps_of
from airconditioner.oozie.functions import Function
from airconditioner.oozie.library import Definition
from airconditioner.oozie.links import check_depth, is_retried, link_of, scope_of_workflow
from airconditioner.oozie.retries import retries_of
from airconditioner.oozie.scope import Scope
from airconditioner.oozie.starts import start_settings, trigger_settings
from airconditioner.oozie.templates import Templates
from airconditioner.oozie.translation import Translation


class Frame(NamedTuple):
    """Where a workflow stands in its DAG. If it is `fatal`, a kill in it ends the whole run."""

    prefix: str = ""
    group: str = ""
    fatal: bool = True
    callers: tuple[Path, ...] = ()


class Ends(NamedTuple):
    succeeded: list[Way]
    killed: list[Way]


class Workflow:
    def __init__(self, definition: Definition, scope: Scope, translation: Translation, frame: Frame) -> None:
        self._root = root = definition.element
        self._scope, self._translation = scope, translation
        self._draft = draft = translation.draft
        root.expect("parameters", "global", "credentials", "start", "info", *NODES, attributes=["name"])
        for section in root.all("global"):
            section.expect(*GLOBAL_ELEMENTS)
        self._frame = frame._replace(callers=(*frame.callers, definition.path))
        self._templates = Templates(scope, draft, translation.needs, "workflow", node_arguments=self._node_arguments)
        stated = (each for holder in root.all("credentials") for each in holder.expect("credential").children)
        credentials: dict[str, Element] = {each.attribute("name"): each for each in stated}
        self._surroundings = Surroundings(draft, translation.library, scope, self._templates, credentials)
        self._nodes: dict[str, Node] = {}
        self._ids: dict[str, list[str]] = {}
        self._counted: set[str] = set()

    def translate(self, start: list[Way]) -> Ends:
        draft, root = self._draft, self._root
        self._translation.needs.note_parameters(self._scope, root)
        report_sla(root, draft)
        known = len(draft.problems)
        self._nodes = read_nodes(root, draft.problems)
        steps = steps_of(root, self._nodes, draft.problems) if len(draft.problems) == known else []
        ids = self._allot_ids(steps)
        ends = Ends([], [])
        exits: dict[Step | None, list[list[Way]]] = {None: [start]}
        for step in steps:
            lanes: list[list[Way]] = [[] for _ in range(step.lanes)]
            for arrival in step.arrivals:
                lanes[arrival.lane] += exits[arrival.step][arrival.exit]
            if all(lanes) or step.arrivals[0].step is None:
                exits[step] = self._add(
                    step.node, ids[step], [list(dict.fromkeys(lane)) for lane in lanes if lane], ends
                )
                continue
            exits[step] = [[] for _ in step.node.exits]
            if step.node.kind not in ("kill", "end"):
                message = f"no run can get to {quote(step.node.name)}, so it is left out"
                draft.problems.warn(step.node.name.place, message, "check the transitions before it")
        for task_id in self._counted & draft.tasks.keys():
            draft.tasks[task_id].settings["counters"] = True
        return ends

    def _allot_ids(self, steps: list[Step]) -> dict[Step, str]:
        """Names that Airflow takes as they are come first, so that it is the others that give way."""
        calls = tuple(f"{valid_id(name)}." for name, node in self._nodes.items() if node.element.all("sub-workflow"))
        first = {step.node.name: step for step in reversed(steps)}
        ids = {}
        for step in sorted(
            steps, key=lambda step: first[step.node.name] is not step or valid_id(step.node.name) != step.node.name
        ):
            name = step.node.name
            wish = name.replace(".", "_") if name[0] == "." or ("." in name and name.startswith(calls)) else name
            ids[step] = self._draft.new_id(self._frame.prefix + wish, name.place)
            self._ids.setdefault(name, []).append(ids[step].removeprefix(self._frame.prefix))
        return ids

    def _add(self, node: Node, task_id: str, needs: list[list[Way]], ends: Ends) -> list[list[Way]]:
        """Returns the ways that leave it, for each of its exits."""
        task = self._draft.tasks[task_id] = Task(node.name.place, {"type": "dummy"}, needs, self._frame.group)
        if node.kind == "action":
            return self._action(node, task_id, task)
        if node.kind == "decision":
            cases = node.element.required("switch").all("case")
            conditions = [
                {"if": self._templates.condition(case.text), "then": to}
                for case, to in zip(cases, node.exits, strict=False)
            ]
            task.settings.update({"type": "branch", "cases": conditions, "else": node.exits[-1]})
            return [[Way(task_id, branch=to)] for to in node.exits]
        if node.kind == "kill":
            message = node.element.one("message")
            task.settings.update(
                type="fail", message=self._templates.text(message.text, node.name) if message else node.name
            )
            ends.killed.append(Way(task_id, failed=True, handled=not self._frame.fatal))
        elif node.kind == "end":
            ends.succeeded.append(Way(task_id))
        return [[Way(task_id)] for _ in node.exits]

    def _action(self, node: Node, task_id: str, task: Task) -> list[list[Way]]:
        fatal = self._frame.fatal and self._nodes[node.exits[1]].kind == "kill"
        try:
            report_sla(node.element, self._draft)
            element = _work_of(node.element)
            if element.name != "sub-workflow":
                task.settings.update(self._mapped(Action(node.element, element, self._surroundings)))
            elif ends := self._sub_workflow(node, element, task_id, fatal):
                return list(ends)
            task.settings.update(retries_of(node.element, self._scope, self._draft.problems))
        except TooLarge:
            raise
        except Misread as misread:
            self._draft.problems.append(misread.problem)
        return [[Way(task_id)], [Way(task_id, failed=True, handled=not fatal)]]

    def _mapped(self, action: Action) -> dict[str, Any]:
        element = action.element
        mapper = self._translation.mappers.find(element)
        try:
            settings = dict(mapper(action))
            settings = {"type": settings.pop("type"), **settings}
        except Misread:
            raise
        except Exception as error:  # It may be the user's code.
            message = f"the mapper of <{element.name}> fails: {error!r}"
            raise Misread(element.place, message, "let it return the task's settings, with their 'type'") from None
        action.check_all_was_read()
        return {**settings, "blocked_by": action.blocked_by}

    def _sub_workflow(self, node: Node, call: Element, task_id: str, fatal: bool) -> Ends | None:
        """None if it is a trigger of another DAG."""
        draft, library = self._draft, self._translation.library
        call.expect("app-path", "propagate-configuration", "configuration")
        link, task = link_of(call, self._scope, library), draft.tasks[task_id]
        library.paths.warn_of_guess(link.found, link.target, link.path.place, draft.problems)
        if link.definition:
            check_depth(link, link.definition, self._frame.callers, library)
        if link.definition is None or is_retried(node.element):  # Airflow retries tasks, not parts of a DAG.
            task.settings.update(trigger_settings(call, link, self._templates, self._translation))
            return None
        scope = scope_of_workflow(call, link, link.definition, self._scope, library)
        frame = Frame(f"{task_id}.", self._frame.group or task_id, fatal, self._frame.callers)
        draft.tasks[task_id] = task._replace(group=frame.group)
        ends = Workflow(link.definition, scope, self._translation, frame).translate([Way(task_id)])
        task.settings.update(start_settings(scope, self._templates, self._translation))
        return ends

    def _node_arguments(self, function: Function, name: str, place: Place) -> list[object]:
        node = self._nodes.get(name)
        if node is None:
            message = f"there is no node {quote(name)}, so nothing is known of it"  # Oozie lets that pass.
            self._draft.problems.warn(place, message, suggest(name, self._nodes, "name another node"))
            return [name]
        ids = self._ids.get(name) or [valid_id(name)]
        if function.macro == "counters":
            if not node.element.all("map-reduce"):
                message = (
                    f"only map-reduce actions have counters here, so a task that asks {quote(name)} for them fails"
                )
                self._draft.problems.warn(place, message, "let the action write what is needed to a file")
            else:
                self._counted.update(self._frame.prefix + task_id for task_id in ids)
        exits = [str(to) for to in node.exits] if function.macro == "transition" and node.kind != "decision" else []
        return [ids[0] if len(ids) == 1 else ids, *exits[:2]]


def report_sla(holder: Element, draft: Draft) -> None:
    for sla in holder.all("info"):
        hint = "set a deadline on the DAG on Airflow 3.1 or later, or 'sla' on a task on Airflow 2"
        draft.problems.warn(sla.place, "this SLA is not carried over: no alert is sent", hint)


def _work_of(action: Element) -> Element:
    work = [child for child in action.children if child.name not in ("ok", "error", "info")]
    if len(work) != 1:
        place: Place = work[1].place if work else action.place
        raise Misread(place, "an <action> holds exactly one element besides <ok> and <error>", "such as <shell>")
    return work[0]
