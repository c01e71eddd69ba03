"""What `check` looks at beyond the games: entries that no game uses today, and the project as a whole."""

from __future__ import annotations

import re
from collections.abc import Iterator

from airconditioner.diagnostics import DependencyException, Problems, quote, suggest
from airconditioner.model.base import NOTHING
from airconditioner.model.project import Project, is_hidden
from airconditioner.model.tasks import NO_TASK, Variant
from airconditioner.names import check_id
from airconditioner.plan import DagPlan, Edge, TaskPlan
from airconditioner.resolve.edges import check_defined, flattened, names_own_task
from airconditioner.resolve.order import in_dependency_order
from airconditioner.resolve.precedence import stack
from airconditioner.resolve.resolver import Resolver
from airconditioner.source.nodes import Map, Scalar


def survey(project: Project, plans: list[DagPlan], problems: Problems) -> None:
    for name, entry in project.clusters.entries.items():
        for member, _ in ({} if is_hidden(name) else project.cluster(entry.key, problems) or {}).values():
            project.within([name]).task(member, problems)
    _survey_private(project, problems)
    _survey_dependencies(project, problems)
    _survey_waits(plans, problems)


def unused_variants(resolver: Resolver, plans: list[DagPlan], problems: Problems) -> Iterator[TaskPlan]:
    """Each variant that no game has, and each unused line of a cluster with arguments, as a task on its own."""
    project = resolver.project
    used_variants = {id(task.variant) for plan in plans for task in plan.tasks.values()}
    used_members = {task.member for plan in plans for task in plan.tasks.values()}
    by_task: dict[str, list[Variant]] = {}

    def alone(variant: Variant, member: Scalar, arguments: Map) -> TaskPlan:
        args, params, window = stack([arguments, variant.arguments], resolver.zone, problems)
        return TaskPlan(variant.task.text, variant, "", member, NOTHING, args, params, window, window)

    for variant in project.variants(problems):
        if variant.type.text != NO_TASK:
            by_task.setdefault(variant.task.text, []).append(variant)
            if id(variant) not in used_variants:
                check_id(variant.task.text, "task", variant.task.place, problems)
                yield alone(variant, variant.task, NOTHING)
    for name, entry in project.clusters.entries.items():
        for member, arguments in ({} if is_hidden(name) else project.cluster(entry.key, problems) or {}).values():
            variants = by_task.get(member.text, [])
            # With several types, the arguments may be meant for just one of them.
            if arguments and member not in used_members and len({variant.type.text for variant in variants}) == 1:
                yield alone(variants[0], member, arguments)


def _survey_private(project: Project, problems: Problems) -> None:
    for private in (project.private_tasks, project.private_dependencies):
        for cluster, entries in private.items():
            members = project.cluster(project.clusters.entries[cluster].key, problems)
            for entry in (entry for entry in entries if members is not None and entry.name not in members):
                hint = suggest(entry.name, members or (), "list it in clusters.yaml, or remove it here")
                problems.error(entry.place, f"cluster {quote(cluster)} has no task {quote(entry.name)}", hint)


def _survey_dependencies(project: Project, problems: Problems) -> None:
    required: dict[str, list[Edge]] = {}
    for name, entry in project.dependencies.entries.items():
        if is_hidden(name):
            continue
        project.task(entry.key, problems, DependencyException)
        required[name] = []
        for dependency in flattened(project.dependencies_of(name, problems)):
            if dependency.condition and dependency.condition.cluster:
                project.cluster(dependency.name, problems)
            elif (
                names_own_task(dependency) and check_defined(project, dependency, problems) and not dependency.optional
            ):
                required[name].append(Edge(dependency.name.text, dependency.place))
    in_dependency_order(required, problems)


def _survey_waits(plans: list[DagPlan], problems: Problems) -> None:
    """Games that wait for each other's runs of the same date would only ever time out."""
    upstream: dict[str, list[Edge]] = {}
    crossings = Problems()
    for plan in (plan for plan in plans if plan.waits):
        for task in plan.tasks.values():
            edges = upstream[f"{plan.id}/{task.id}"] = []
            for edge in task.links.edges:
                wait = plan.waits.get(edge.source)
                if wait is None:
                    edges.append(edge._replace(source=f"{plan.id}/{edge.source}"))
                elif wait.offset.total_seconds() >= 0 and wait.game.text != plan.id:
                    edges.append(edge._replace(source=f"{wait.game.text}/{wait.task.text}"))
    in_dependency_order(upstream, crossings)
    problems += (problem for problem in crossings if len(set(re.findall(r"([\w.-]+)/", problem.message))) > 1)
