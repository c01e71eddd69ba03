"""`airconditioner explain`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from airconditioner.cli import options
from airconditioner.cli.plans import plan_game
from airconditioner.cli.views import condition_of, plain, shown, source_name
from airconditioner.diagnostics import Place, Problems, exception_for
from airconditioner.model.games import DATES
from airconditioner.model.project import Project, is_hidden
from airconditioner.plan import DagPlan, Edge, TaskPlan, Window
from airconditioner.resolve.roster import Roster
from airconditioner.source.merge import overlay
from airconditioner.source.nodes import Entry, Map, Node, Seq, text_node


@click.command("explain")
@options.project
@click.argument("game")
@click.argument("task", required=False)
@options.environment
def command(path: Path, game: str, task: str | None, env: str | None) -> None:
    """Say why a task is in a game or not, and where each value comes from."""
    resolver, plan = plan_game(path, env, game)
    problems = Problems()
    draft = resolver.draft(game, problems)
    assert draft is not None
    project = draft.project
    explanation = _Explanation(project, plan, draft.roster)
    if task is None:
        lines = explanation.of_game()
    elif task in plan.tasks:
        lines = explanation.of_task(plan.tasks[task])
    elif project.task(text_node(task, project.tasks.entries.place), problems):
        lines = iter([f"{task} is not in {game}: {draft.roster.why_absent(task)[0]}"])
    else:
        raise exception_for(problems.errors)
    click.echo("\n".join(lines))


class _Explanation:
    def __init__(self, project: Project, plan: DagPlan, roster: Roster) -> None:
        self._project = project
        self._plan = plan
        self._roster = roster
        self._paths: dict[Place, str] = {}
        for section in (project.games, project.tasks, project.clusters):
            self._index(section.entries, ())

    def of_game(self) -> Iterator[str]:
        plan = self._plan
        *beneath, own = plan.lineage
        yield f"{plan.id} is defined at {own.place}" + "".join(
            f", over {e.name} ({e.place})" for e in reversed(beneath)
        )
        yield from _section("DAG arguments", self._values([*plan.args.values(), *plan.settings]))
        yield from _section("dates", self._dates(plan.window, []))
        yield from _section("default_args", self._values(plan.defaults.values()))
        yield from _section("params", self._values(plan.params.values()))
        yield from _section("tasks", (f"{task.id}: {self._provenance(task)}" for task in plan.tasks.values()))
        absent = (name for name in self._project.known_tasks if name not in plan.tasks and not is_hidden(name))
        yield from _section("not in this game", (f"{name}: {self._roster.why_absent(name)[0]}" for name in absent))

    def of_task(self, task: TaskPlan) -> Iterator[str]:
        plan, seat = self._plan, self._roster.seats[task.id]
        yield f"{task.id} is in {plan.id}: {self._provenance(task)}"
        stacked = overlay(overlay(plan.defaults, task.inherited), task.args)
        yield from _section("arguments", self._values(stacked[name] for name in task.args))
        offered = (entry for name, entry in stacked.items() if name not in task.args)
        yield from _section("inherited, where the operator takes them", self._values(offered))
        layers = (seat.use.options.arguments, seat.member_arguments, task.variant.arguments)
        stated = [bound.entry for bound in plan.window if bound] + [
            layer[key] for layer in layers for key in DATES if key in layer
        ]
        yield from _section("dates", self._dates(task.window, stated))
        yield from _section("params", self._values(overlay(plan.params, task.params).values()))
        yield from _section("waits for", self._upstream(task))
        below = (
            other.id for other in plan.tasks.values() if any(edge.source == task.id for edge in other.links.all_edges)
        )
        yield from _section("is waited for by", below)

    def _provenance(self, task: TaskPlan) -> str:
        variant = task.variant
        group = " and group" if self._plan.clusters[task.cluster].grouped else ""
        return (
            f"type {variant.type.text}, through cluster{group} {task.cluster} ({task.member.place}), "
            f"in the variant {variant.profile.text} > {variant.platform.text} ({variant.platform.place})"
        )

    def _upstream(self, task: TaskPlan) -> Iterator[str]:
        yield from map(self._edge, task.links.edges)
        for choice in task.links.choices:
            yield from _section("any of", map(self._edge, choice), indent="")
        for dependency in self._project.dependencies_of(task.id, Problems()):
            if dependency.optional and (name := dependency.name.text) not in self._plan.tasks:
                yield f"not {name}, which is optional ({dependency.place}): {self._roster.why_absent(name)[0]}"

    def _edge(self, edge: Edge) -> str:
        notes = [condition_of(edge), "optional" if edge.optional else "", edge.reason, str(edge.place)]
        return f"{source_name(self._plan, edge)}  [{', '.join(filter(None, notes))}]"

    def _dates(self, window: Window, stated: list[Entry]) -> Iterator[str]:
        for bound in filter(None, window):
            via = f", as it requires {bound.via}" if bound.via else ""
            first, *overridden = self._values([bound.entry])
            yield from [first + via, *overridden]
            for entry in stated:
                if entry.name == bound.entry.name and entry.key is not bound.entry.key:
                    yield f"  narrows {shown(plain(entry.value))}  {self._origin(entry)}"

    def _values(self, entries: Iterable[Entry]) -> Iterator[str]:
        for entry in entries:
            yield f"{entry.name}: {shown(plain(entry.value))}  {self._origin(entry)}"
            for weaker in list(entry.history())[1:]:
                yield f"  overrides {shown(plain(weaker.value))}  {self._origin(weaker)}"

    def _origin(self, entry: Entry) -> str:
        return f"[{entry.place}, {self._paths.get(entry.place, 'set by Airconditioner')}]"

    def _index(self, node: Node, path: tuple[str, ...]) -> None:
        if isinstance(node, Seq):
            for item in node:
                self._index(item, path)
        elif isinstance(node, Map) and len(path) < 6:
            for entry in (entry for strongest in node.values() for entry in strongest.history()):
                if path:
                    self._paths.setdefault(entry.place, " > ".join(path))
                self._index(entry.value, (*path, entry.name))


def _section(title: str, lines: Iterable[str], indent: str = "  ") -> Iterator[str]:
    if listed := list(lines):
        yield f"{indent}{title}:"
        yield from (f"{indent}  {line}" for line in listed)
