"""What builds, but looks like a slip when the whole project is in view."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, partial

from airconditioner.diagnostics import Problems, closest, quote, suggest
from airconditioner.model.project import Project
from airconditioner.names import DEFAULT
from airconditioner.plan import DagPlan
from airconditioner.source.nodes import Scalar


def suspicions(project: Project, plans: list[DagPlan]) -> Iterator[tuple[str, Problems]]:
    """Warnings, by game."""
    yield from _misspelt_variant_names(project, plans)
    by_id = {plan.id: plan for plan in plans}
    for plan in plans:
        yield plan.id, _sensors_without_target(plan, by_id)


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
