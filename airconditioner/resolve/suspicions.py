"""What builds, but looks like a slip when the whole project is in view."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

from airconditioner.diagnostics import Problems, closest, quote, suggest
from airconditioner.model.project import Project
from airconditioner.names import DEFAULT
from airconditioner.plan import DagPlan, Edge
from airconditioner.source.nodes import Scalar


def suspicions(project: Project, plans: list[DagPlan]) -> Iterator[tuple[str, Problems]]:
    """Warnings, by game."""
    yield from _misspelt_variant_names(project, plans)
    by_id = {plan.id: plan for plan in plans}
    obeyed = {edge.source for plan in plans for _, edge in _edges_from_branches(plan) if edge.branch}
    for plan in plans:
        yield plan.id, _sensors_without_target(plan, by_id)
        yield plan.id, _unheeded_branches(plan, obeyed)


def _misspelt_variant_names(project: Project, plans: list[DagPlan]) -> Iterator[tuple[str, Problems]]:
    """A misspelt profile or platform falls back to `default` without any error."""
    variants = list(project.variants(Problems()))
    for level in ("profile", "platform"):
        defined: dict[str, Scalar] = {getattr(variant, level).text: getattr(variant, level) for variant in variants}
        wanted = {plan.id: value for plan in plans if isinstance(value := plan.params.node(level), Scalar)}
        unwanted = defined.keys() - {DEFAULT, *(value.text for value in wanted.values())}
        unwanted_twin, defined_twin = (cache(partial(_twin, _by_stem(names))) for names in (unwanted, defined))
        for game, value in wanted.items():
            problems = Problems()
            if twin := unwanted_twin(value.text):
                message = f"no game has the {level} {quote(twin)}, so this variant is not used"
                problems.warn(defined[twin].place, message, f"should it match {quote(value.text)} ({value.place})?")
            elif value.text not in defined and value.text != DEFAULT and (twin := defined_twin(value.text)):
                message = f"no task has a variant for {level} {quote(value.text)}, so the game gets the defaults"
                problems.warn(value.place, message, f"did you mean {quote(twin)}?")
            yield game, problems


def _stem(name: str) -> str:
    return re.sub(r"\d", "", name)


def _by_stem(names: Iterable[str]) -> dict[str, list[str]]:
    stems: dict[str, list[str]] = {}
    for name in sorted(names):
        stems.setdefault(_stem(name), []).append(name)
    return stems


def _twin(stems: dict[str, list[str]], name: str) -> str | None:
    """A name that differs as by a typo: not by a number, nor by an added word."""

    def adds_a_word(other: str) -> bool:
        shorter, longer = sorted([name, other], key=len)
        return longer.startswith((f"{shorter}_", f"{shorter}-"))

    own = _stem(name)
    others = (other for stem, names in stems.items() if stem != own for other in names)
    return closest(name, [other for other in others if not adds_a_word(other)], cutoff=0.8)


def _sensors_without_target(plan: DagPlan, plans: dict[str, DagPlan]) -> Problems:
    problems = Problems()
    for task in plan.tasks.values():
        game, awaited = task.args.node("external_dag_id"), task.args.node("external_task_id")
        if task.variant.type.text == "task" and isinstance(game, Scalar) and isinstance(awaited, Scalar):
            other = plans.get(game.text)
            if (
                other
                and other.complete
                and awaited.is_text
                and "{" not in awaited.text
                and awaited.text not in other.tasks
            ):
                message = f"game {quote(other.id)} has no task {quote(awaited.text)}, so this waits until it times out"
                problems.warn(awaited.place, message, suggest(awaited.text, other.tasks, "name one of its tasks"))
    return problems


def _edges_from_branches(plan: DagPlan) -> Iterator[tuple[str, Edge]]:
    for task in plan.tasks.values() if plan.branch_labels else ():
        yield from ((task.id, edge) for edge in task.links.all_edges if edge.source in plan.branch_labels)


def _unheeded_branches(plan: DagPlan, obeyed: set[str]) -> Problems:
    """In Airflow a branch names the tasks to run, so people expect a plain dependency to follow its choice."""
    problems = Problems()
    edges = list(_edges_from_branches(plan))
    labelled = {(task, edge.source) for task, edge in edges if edge.branch}
    for task, edge in edges:
        labels = plan.branch_labels[edge.source]
        is_bare = edge.is_plain and not (edge.says_when or edge.reason) and (task, edge.source) not in labelled
        if is_bare and len(labels) > 1 and (task in labels or edge.source not in obeyed):
            label = task if task in labels else "LABEL"
            hint = f"write {{task: {edge.source}, branch: {label}}}; or 'when: succeeded' if that is meant"
            problems.warn(edge.place, f"task {quote(task)} runs whatever {quote(edge.source)} chooses", hint)
    return problems
