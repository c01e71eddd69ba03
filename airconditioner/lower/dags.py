"""Lowers a game's plan as a whole."""

from __future__ import annotations

import re
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from airconditioner.diagnostics import Misread, Problems
from airconditioner.lower import imports
from airconditioner.lower.binding import Binder, Taker, doubts_about
from airconditioner.lower.dag_arguments import DagArguments
from airconditioner.lower.edge_labels import edge_labels
from airconditioner.lower.helpers import SENSOR_TYPE, add_sensors, helper_specs
from airconditioner.lower.offers import Surroundings, check_offers
from airconditioner.lower.outcome import alarms_among, watch_failures
from airconditioner.lower.params import lower_params
from airconditioner.lower.specs import Call, DagSpec, Installed, TaskSpec
from airconditioner.lower.tasks import TaskLowering
from airconditioner.lower.wiring import Wiring
from airconditioner.model.games import DATES, Game
from airconditioner.model.project import Project
from airconditioner.model.tasks import NO_TASK
from airconditioner.plan import DagPlan
from airconditioner.source.nodes import Map, Scalar, walk
from airconditioner.task_types import Registry

_LONGEST_GROUP_ID = 190


class Lowering:
    """One for all games of a build, so that they share what has been converted."""

    def __init__(self, project: Project, registry: Registry, installed: Installed) -> None:
        self._project = project
        self.binder = Binder(registry, installed)
        self.dag_arguments = DagArguments(self.binder, project.folder)
        self._surroundings = Surroundings(self.binder.base, self._takers_in_use, self.dag_arguments.names | Game.keys)

    def lower(self, plan: DagPlan, problems: Problems) -> DagSpec:
        """With errors the result leaves out what they touch, and is good only for finding more of them."""
        binder, installed = self.binder, self.binder.installed
        kwargs = self.dag_arguments.lower(plan, problems)
        doubts = doubts_about(kwargs)
        for_all = [entry for name, entry in plan.defaults.items() if name != "run_if"]
        default_args = binder.offered(binder.base, for_all, plan.zone, {}, problems)
        dates = {name: kwargs[name] for name in DATES if name in kwargs}
        kwargs["default_args"] = {**default_args.kwargs, **dates}
        params = lower_params(plan.params, installed, problems)
        group_ids = _group_ids(plan)

        lowering = TaskLowering(plan, binder, default_args, params, problems)
        wiring = Wiring(plan, problems)
        takers: dict[str, Taker] = {}
        tasks: list[TaskSpec] = []
        for task in plan.tasks.values():
            try:
                taker = takers[task.id] = binder.taker(task.variant.type)
                problems.extend(binder.registry.lacks(task.variant.type))
                if spec := lowering.lower(task, taker, wiring, group_ids.get(task.cluster)):
                    tasks.append(spec)
            except Misread as misread:
                problems.append(misread.problem)
                wiring.connect(task, {})
        check_offers(plan, takers, self._surroundings, problems)
        add_sensors(plan, wiring, binder, problems)
        alarms = alarms_among(tasks, plan)
        watch_failures(plan, wiring, tasks, alarms)
        tasks += helper_specs(plan, wiring, group_ids, installed)
        if any(task.links.outputs for task in plan.tasks.values()):
            tasks = _producers_first(tasks)
        groups = {
            group_id: Call(
                imports.known("airflow.sdk.TaskGroup", installed), {"group_id": group_id, "prefix_group_id": False}
            )
            for group_id in group_ids.values()
        }
        doubts |= default_args.doubts | lowering.doubts
        return DagSpec(plan.id, kwargs, params, groups, tasks, plan, doubts, edge_labels(wiring, alarms))

    def _takers_in_use(self) -> Iterator[Taker | None]:
        """Imports each type only when the ones before it did not do."""

        def type_names(found: Problems) -> dict[str, Scalar]:
            variants = list(self._project.variants(found))
            for cluster, tasks in self._project.private_tasks.items():
                variants += self._project.within([cluster]).variants(found, tasks)
            return {variant.type.text: variant.type for variant in variants}

        unreadable = Problems(self._project.tasks.unreadable)
        for text, name in (self._project.once("types", type_names, unreadable) or {}).items():
            try:
                yield self.binder.base if text == NO_TASK else self.binder.taker(name)
            except Misread:
                yield None
        if unreadable.errors:
            yield None
        if any(isinstance(node, Map) and "game" in node for node in walk(self._project.dependencies.entries)):
            yield self.binder.taker(SENSOR_TYPE)


def _group_ids(plan: DagPlan) -> dict[str, str]:
    """Groups and tasks share one namespace in Airflow, and it is the group that gives way."""
    ids: dict[str, str] = {}
    taken = set(plan.tasks)
    for name, cluster in plan.clusters.items():
        if cluster.grouped and any(plan.tasks[task].cluster == name for task in cluster.tasks):
            group_id = re.sub(r"[^\w-]", "_", name)[:_LONGEST_GROUP_ID]
            while group_id in taken:
                group_id += "_group"
            ids[name] = group_id
            taken.add(group_id)
    return ids


def _producers_first(tasks: list[TaskSpec]) -> list[TaskSpec]:
    by_id = {task.id: task for task in tasks}
    try:
        order = list(TopologicalSorter({task.id: task.upstream for task in tasks}).static_order())
    except CycleError:  # The resolver has reported it.
        return tasks
    return [by_id[task_id] for task_id in order if task_id in by_id]
