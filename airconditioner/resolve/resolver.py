"""Plans one game at a time, so that a worker pays for one and a mistake reaches only the games that meet it."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import tzinfo
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from airconditioner.diagnostics import GameException, Place, Problem, Problems, exception_for, listing, quote, suggest
from airconditioner.model.project import Project
from airconditioner.plan import ClusterPlan, DagPlan
from airconditioner.resolve.catalogue import list_games, list_guests
from airconditioner.resolve.conditions import branch_labels, check_conditions
from airconditioner.resolve.delays import chain_delays
from airconditioner.resolve.edges import Linker, stray_keys
from airconditioner.resolve.games import check_needs_of_tasks, read_head
from airconditioner.resolve.groups import grouped_clusters
from airconditioner.resolve.order import in_dependency_order
from airconditioner.resolve.precedence import cluster_layers, plan_tasks
from airconditioner.resolve.roster import Roster
from airconditioner.resolve.waits import complete_wait
from airconditioner.resolve.windows import pass_on_windows, warn_of_empty_windows


class Draft(NamedTuple):
    """A game's plan before other games are looked at."""

    plan: DagPlan
    roster: Roster
    project: Project  # As the game sees it.


class Resolver:
    """`zone` is that of games without a `timezone`."""

    def __init__(self, project: Project, zone: tzinfo) -> None:
        self.project = project
        self.zone = zone
        own = list_games(project)
        self._guests = project.find_guests(own) if project.find_guests else None
        self._guest_games = list_guests(self._guests)
        self.games = {**own, **self._guest_games}

    def plan(self, game: str, problems: Problems) -> DagPlan | None:
        """With errors the plan is partial, and good only for finding more of them."""
        draft = self.draft(game, problems)
        if draft is None or not draft.plan.waits:
            return draft and draft.plan
        waits = {}
        for source, wait in draft.plan.waits.items():
            if wait.game.text in self.games:
                other = self.draft(wait.game.text, Problems())
                waits[source] = complete_wait(game, wait, other and other.plan, other and other.roster, problems)
            else:
                problems += self._unknown_game(wait.game.text, wait.game.place)
        return draft.plan._replace(waits=waits)

    def draft(self, game: str, problems: Problems) -> Draft | None:
        return self.project.once(("game", game, self.zone), lambda found: self._draft(game, found), problems)

    def files_of_guest(self, game: str) -> Mapping[str, Path] | None:
        """By their path in the project. None for a game of the YAML, whose files only its arguments name."""
        return self._guests.files(game) if self._guests and game in self._guest_games else None

    def require(self, games: list[str]) -> None:
        """Raises for names that are no game."""
        place = self.project.games.entries.place
        unknown = [problem for game in games if game not in self.games for problem in self._unknown_game(game, place)]
        if unknown:
            raise exception_for(problem._replace(kind=GameException) for problem in unknown)

    @cached_property
    def hiding_games(self) -> list[Problem]:
        """The problems behind which games may be hidden."""
        of_matrices = (game.problems for name, game in self.games.items() if "{" in name)
        return [*self.project.games.unreadable, *(problem for problems in of_matrices for problem in problems)]

    def _unknown_game(self, game: str, place: Place) -> list[Problem]:
        hint = suggest(game, self.games, f"the games are {listing(list(self.games))}" if self.games else "define it")
        return self.hiding_games or [Problem(place, f"there is no game {quote(game)}", hint)]

    def _draft(self, game: str, problems: Problems) -> Draft | None:
        project, listed = self.project, self.games[game]
        if self._guests and game in self._guest_games:
            project = Project(self._guests.documents(game))
            listed = list_games(project)[game]
            problems += project.faults
        problems += listed.problems
        if problems.errors:
            return None
        head = read_head(project, game, listed, self.zone, problems)
        project = project.within(use.name.text for use in head.game.clusters)
        roster = Roster(project, head, problems)
        problems += project.unreadable_overlay
        if roster.seats or roster.broken:
            check_needs_of_tasks(head, problems)
            problems += project.dependencies.unreadable
        for stray, below in project.once("strays", lambda _: stray_keys(project), Problems()) or ():
            if any(task in roster for task in below):
                problems += stray

        layers = cluster_layers(head, problems)
        tasks = plan_tasks(project, head, roster, layers, problems)
        linker = Linker(project, head, roster, problems)
        for task_id, task in tasks.items():
            tasks[task_id] = linker.link(task)
        upstream = {task_id: task.links.all_edges for task_id, task in tasks.items()}
        upstream.update((task_id, linker.stated(task_id).all_edges) for task_id in sorted(roster.broken))
        order = in_dependency_order(upstream, problems)
        grouped: set[str] = set()
        if order is not None:
            order = [task_id for task_id in order if task_id in tasks]
            pass_on_windows(tasks, order)
            chain_delays(tasks, order, head.defaults, problems)
            grouped = grouped_clusters(head, tasks, problems)
        warn_of_empty_windows(head.window, tasks, problems)
        labels = branch_labels(project, tasks)
        check_conditions(tasks, labels, problems)

        clusters = {}
        for use in head.game.clusters:
            name = use.name.text
            held = tuple(task for task in roster.members.get(name, ()) if task in tasks)
            clusters[name] = ClusterPlan(use.name, layers[name].args, held, name in grouped)
        plan = DagPlan(
            id=game,
            lineage=head.lineage,
            args=head.args,
            defaults=head.defaults,
            params=head.params,
            zone=head.zone,
            data_interval=head.game.data_interval,
            window=head.window,
            clusters=clusters,
            tasks=tasks,
            waits=linker.waits,
            branch_labels=labels,
            folder=project.folder,
            complete=roster.known_in_full and not roster.broken,
            settings=tuple(head.written[key] for key in ("timezone", "data_interval") if key in head.written),
        )
        return Draft(plan, roster, project)
