"""How the actions of a run ended, for wf:errorMessage and its kin."""

from __future__ import annotations

import time
from typing import Any

from airconditioner.names import HELPER_MARK
from airconditioner.runtime import compat
from airconditioner.runtime.oozie.job_properties import concealed, start_of

_KEY = "oozie"
_LONGEST_MESSAGE = 2000


class ActionError(Exception):
    """`code` is what wf:errorCode gives."""

    def __init__(self, message: str, code: str = "JA009") -> None:
        super().__init__(message)
        self.code = code


def record(context: Any, facts: dict[str, Any], error: BaseException | None = None) -> None:
    if error is not None:
        message = concealed(str(error) or type(error).__name__)[:_LONGEST_MESSAGE]
        facts = {
            **facts,
            "code": error.code if isinstance(error, ActionError) else "JA009",
            "message": message,
            "at": time.time(),
        }
    if facts:
        context["ti"].xcom_push(key=_KEY, value=facts)


class Outcomes:
    """A node is named within the workflow of the running task. Where it has several tasks, they come as a list."""

    def __init__(self, context: Any) -> None:
        self._context = context
        start = start_of(context["task"])
        self._prefix = "" if start is None or start.whole_dag else f"{start.task_id}."
        self._tasks = context["task"].dag.task_dict

    def output(self, node: object) -> Any:
        outputs = (self._pull(task_id, "return_value") for task_id in self._ids(node) if not self._is_start(task_id))
        return next(filter(None, outputs), None)

    def facts(self, node: object) -> dict[str, Any]:
        return next(filter(None, (self._pull(task_id, _KEY) for task_id in self._ids(node))), {})

    def state(self, node: object) -> str | None:
        """`success` or `failed`, once it has ended. A sub-workflow is as its tasks are."""
        states = compat.task_states(self._context)
        for task_id in self._ids(node):
            if self._is_start(task_id):
                inner = {other: state for other, state in states.items() if self._node_of(other, task_id) == other}
                ends = [state for other, state in inner.items() if self._ends_workflow(other, task_id)]
                if "failed" in ends or "success" in ends:
                    return "failed" if "failed" in ends else "success"
            elif states.get(task_id) in ("success", "failed"):
                return states[task_id]
        return None

    def external_status(self, node: object) -> str | None:
        """Each kind of action has its own words for how it ended. A decision's is the node that it chose."""
        state = self.state(node)
        if state is None:
            return None
        task = self._tasks[self._ids(node)[0]]
        if task.task_type == "BranchOperator":
            return str(self.output(node))
        return str(getattr(task, "statuses", ("SUCCEEDED", "KILLED"))[state == "failed"])

    def error(self, node: object, part: str) -> str | None:
        if stated := self.facts(node).get(part):
            return str(stated)
        if self.state(node) != "failed":
            return None
        return "JA009" if part == "code" else f"{node} failed; see its log"

    def last_error_node(self) -> str | None:
        """By the order of the transitions, since a kill records no time; among the paths of a fork, by time."""
        failed = (task_id for task_id, state in compat.task_states(self._context).items() if state == "failed")
        nodes = {task_id: node for task_id in sorted(failed) if (node := self._failed_action(task_id))}
        last = [task_id for task_id in nodes if nodes.keys().isdisjoint(self._following(task_id))]
        return nodes[max(last, key=lambda task_id: (self._pull(task_id, _KEY) or {}).get("at", 0))] if last else None

    def _failed_action(self, task_id: str) -> str | None:
        """The action of this workflow that a failed task has made fail: itself, or a sub-workflow around it."""
        start_id = self._prefix[:-1]
        node = self._node_of(task_id, start_id) if task_id in self._tasks and HELPER_MARK not in task_id else None
        if node is None or (node == task_id and self._ends_workflow(node, start_id)):
            return None
        name = node.removeprefix(self._prefix)
        return name if self.state(name) == "failed" else None

    def _following(self, task_id: str) -> list[str]:
        return [
            other for other in self._tasks[task_id].get_flat_relative_ids(upstream=False) if HELPER_MARK not in other
        ]

    def _node_of(self, task_id: str, start_id: str) -> str | None:
        """The node of that start's workflow that a task belongs to."""
        if start_id and not task_id.startswith(f"{start_id}."):
            return None
        outer = (task_id[:at] for at in range(len(start_id) + 1, len(task_id)) if task_id[at] == ".")
        return next(filter(self._is_start, outer), task_id)

    def _ends_workflow(self, task_id: str, start_id: str) -> bool:
        """Whether it is a kill or the end node: nothing of its own workflow follows it."""
        task = self._tasks.get(task_id)
        if task is None or HELPER_MARK in task_id or task.task_type not in ("FailOperator", "EmptyOperator"):
            return False
        following = self._following(task_id)
        return task.task_type == "FailOperator" or not any(other.startswith(f"{start_id}.") for other in following)

    def _is_start(self, task_id: str) -> bool:
        return getattr(self._tasks.get(task_id), "whole_dag", None) is False

    def _ids(self, node: object) -> list[str]:
        ids = (f"{self._prefix}{name}" for name in (node if isinstance(node, list) else [node]))
        return [task_id for task_id in ids if task_id in self._tasks]

    def _pull(self, task_id: str, key: str) -> Any:
        return self._context["ti"].xcom_pull(task_ids=task_id, key=key)
