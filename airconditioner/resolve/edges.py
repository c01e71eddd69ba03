"""The edges of a game: those that dependencies.yaml states, and those that arguments imply."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import timedelta

from airconditioner.diagnostics import DependencyException, Problems, quote, suggest
from airconditioner.model.base import read_names
from airconditioner.model.dependencies import Condition, Dependency
from airconditioner.model.project import Project, is_hidden
from airconditioner.names import helper_id
from airconditioner.plan import Edge, Links, Output, TaskPlan, Wait
from airconditioner.resolve.formatting import fill
from airconditioner.resolve.games import Head
from airconditioner.resolve.roster import Roster
from airconditioner.source.merge import overlay
from airconditioner.source.nodes import Entry, Map, Scalar, Tagged, text_node, walk

_DEFAULT_TIMEOUT = timedelta(days=1)


def flattened(dependencies: tuple[Dependency, ...]) -> Iterator[Dependency]:
    for dependency in dependencies:
        if dependency.condition and dependency.condition.any:
            yield from flattened(dependency.condition.any)
        else:
            yield dependency


def names_own_task(dependency: Dependency) -> bool:
    condition = dependency.condition
    return condition is None or (condition.task is not None and condition.game is None)


def check_defined(project: Project, dependency: Dependency, problems: Problems) -> bool:
    """An unknown task is an error, or a warning where it is optional."""
    name = dependency.name
    if not dependency.optional:
        return project.task(name, problems, DependencyException) is not None

    def warn(found: Problems) -> None:
        hint = suggest(name.text, project.known_tasks, "define it in tasks.yaml, or remove it here")
        found.warn(name.place, f"optional task {quote(name.text)} is not defined in tasks.yaml", hint)

    if name.text not in project.known_tasks and not project.tasks.unreadable:
        project.once(("optional", name), warn, problems)
    return name.text in project.known_tasks


def stray_keys(project: Project) -> list[tuple[Problems, set[str]]]:
    """For each key of dependencies.yaml that names no task: its problem, and the tasks listed under it."""
    strays = []
    for name in project.stray_dependencies:
        if not is_hidden(name) and not project.tasks.unreadable:
            problems, listed = Problems(), set[str]()
            project.task(project.known_dependencies[name].key, problems, DependencyException)
            for dependency in flattened(project.dependencies_of(name, Problems())):
                if dependency.condition and dependency.condition.cluster:
                    listed.update(project.cluster(dependency.name, Problems()) or ())
                elif names_own_task(dependency):
                    listed.add(dependency.name.text)
            strays.append((problems, listed))
    return strays


class Linker:
    """Finds the links of one game's tasks, and collects what they wait for in other games."""

    def __init__(self, project: Project, head: Head, roster: Roster, problems: Problems) -> None:
        self._project = project
        self._head = head
        self._roster = roster
        self._problems = problems
        self.waits: dict[str, Wait] = {}

    def link(self, task: TaskPlan) -> TaskPlan:
        links = self._with_implied(task, self.stated(task.id))
        if links.never_met is None:
            return task._replace(links=links)
        never = Entry(text_node("run_if", links.never_met), Scalar(False, "false", links.never_met))
        return task._replace(links=links, args=overlay(task.args, Map(task.args.place, [never])))

    def stated(self, task_id: str) -> Links:
        edges: list[Edge] = []
        choices = []
        never_met = None
        for dependency in self._project.dependencies_of(task_id, self._problems):
            if dependency.condition is None:
                if self._has(task_id, dependency):
                    edges.append(Edge(dependency.name.text, dependency.place, optional=dependency.optional))
                continue
            ways = list(flattened((dependency,)))
            found = [edge for way in ways for edge in self._edges(task_id, way)]
            if not found and all(_edge_of(way).needs_a_run for way in ways):
                never_met = dependency.place
            elif not dependency.condition.any:
                edges += found
            elif found:
                choices.append(tuple(found))
        return Links(tuple(edges), tuple(choices), never_met=never_met)

    def _with_implied(self, task: TaskPlan, links: Links) -> Links:
        """Adds the tasks that an `!output` or `teardown_of` names."""
        names = []
        if self._project.has_outputs:
            names = output_names(overlay(task.inherited, task.args))
        outputs = {name.text: split_output(self._project, name) for name in names}
        teardown_of = task.args.node("teardown_of")
        if teardown_of is None and not outputs:
            return links
        setups = () if teardown_of is None else read_names(teardown_of, "'teardown_of'", self._problems)
        needed = [(name, "!output") for name, _ in outputs.values()] + [(name, "teardown_of") for name in setups]
        edges = list(links.edges)
        linked = {edge.source for edge in links.edges if not (edge.optional and edge.is_plain)}
        linked.update(edge.source for choice in links.choices for edge in choice)
        for name, reason in needed:
            if self._has(task.id, Dependency(name.place, name)) and name.text not in linked:
                linked.add(name.text)
                edges.append(Edge(name.text, name.place, reason=reason))
        return links._replace(
            edges=tuple(edges),
            outputs={text: Output(name.text, key) for text, (name, key) in outputs.items()},
            setups=tuple(name.text for name in setups),
        )

    def _edges(self, task_id: str, dependency: Dependency) -> list[Edge]:
        condition, edge = dependency.condition or Condition(), _edge_of(dependency)
        if condition.game is not None:
            return self._wait(edge, dependency, condition)
        if condition.cluster is None:
            return [edge] if self._has(task_id, dependency) else []
        members = self._project.cluster(dependency.name, self._problems) or {}
        return [
            edge._replace(source=task, optional=True) for task in members if task in self._roster and task != task_id
        ]

    def _has(self, task_id: str, dependency: Dependency) -> bool:
        name = dependency.name.text
        if name in self._roster:
            return True
        if (
            check_defined(self._project, dependency, self._problems)
            and not dependency.optional
            and self._roster.known_in_full
        ):
            reason, remedy = self._roster.why_absent(name)
            message = f"task {quote(task_id)} requires {quote(name)}, which the game lacks: {reason}"
            stated = dependency.place.source.kind is DependencyException
            hint = f"{remedy}, or write ({name}) to make it optional" if stated else remedy
            self._problems.error(dependency.place, message, hint, DependencyException)
        return False

    def _wait(self, edge: Edge, dependency: Dependency, condition: Condition) -> list[Edge]:
        game = fill(condition.game or dependency.name, self._head.params, self._problems)
        if dependency.optional:
            self._problems.error(edge.place, "a task of another game cannot be optional", "remove the brackets")
        if not isinstance(game, Scalar):
            return []
        wait = Wait(game, dependency.name, condition.offset or timedelta(), condition.timeout or _DEFAULT_TIMEOUT)
        source = helper_id(f"{game.text}.{wait.task.text}", "wait" + _offset_suffix(wait.offset))
        if source not in self.waits or self.waits[source].timeout < wait.timeout:
            self.waits[source] = wait
        return [edge._replace(source=source)]


def _edge_of(dependency: Dependency) -> Edge:
    edge, condition = Edge(dependency.name.text, dependency.place, optional=dependency.optional), dependency.condition
    if condition is None:
        return edge
    says_when = "when" in condition.model_fields_set
    return edge._replace(
        when=condition.when, branch=condition.branch, handled=bool(condition.handled), says_when=says_when
    )


def output_names(arguments: Map) -> list[Scalar]:
    tagged = (node.content for node in walk(arguments) if isinstance(node, Tagged) and node.tag == "!output")
    return [name for name in tagged if isinstance(name, Scalar)]


def split_output(project: Project, name: Scalar) -> tuple[Scalar, str | None]:
    """Names may hold dots, so the longest one that is a task wins; the rest is the key."""
    task = name.text
    while task not in project.known_tasks and "." in task:
        task = task.rpartition(".")[0]
    return text_node(task, name.place), name.text[len(task) + 1 :] or None


def _offset_suffix(offset: timedelta) -> str:
    if not offset:
        return ""
    seconds = abs(offset.total_seconds())
    size, unit = next(
        pair for pair in [(86400, "d"), (3600, "h"), (60, "m"), (1, "s")] if seconds % pair[0] == 0 or pair[0] == 1
    )
    return f"_{seconds / size:.15g}{unit}_{'earlier' if offset < timedelta() else 'later'}"
