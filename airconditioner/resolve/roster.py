"""Which tasks a game has, in which variant and from which cluster, and why it lacks the others."""

from __future__ import annotations

from typing import NamedTuple

from airconditioner.diagnostics import GameException, Problems, quote, suggest
from airconditioner.model.clusters import Members
from airconditioner.model.games import ClusterUse
from airconditioner.model.project import Project
from airconditioner.model.tasks import NO_TASK, Variant
from airconditioner.resolve.games import Head
from airconditioner.source.nodes import Map, Scalar


class Seat(NamedTuple):
    use: ClusterUse
    member: Scalar
    member_arguments: Map
    variant: Variant


class Roster:
    def __init__(self, project: Project, head: Head, problems: Problems) -> None:
        self._project = project
        self.seats: dict[str, Seat] = {}
        self.members: dict[str, Members] = {}
        self.broken: set[str] = set()  # In the game, but with no readable variant.
        self._excluded: dict[str, Scalar] = {}
        self._left_out: dict[str, Variant] = {}
        self.known_in_full = head.sound and not _clusters_misread(head, problems)
        for use in head.game.clusters:
            found = Problems()
            members = project.cluster(use.name, found)
            problems += found
            self.known_in_full &= members is not None and not found.errors
            if members is not None:
                self.members[use.name.text] = members
                self._seat(head, use, members, problems)
        for use in head.game.clusters if self.known_in_full else ():
            self._check_exclusions(use, problems)

    def __contains__(self, task: str) -> bool:
        return task in self.seats or task in self.broken

    def why_absent(self, task: str) -> tuple[str, str]:
        """The reason and a remedy."""
        if variant := self._left_out.get(task):
            where = f"profile {quote(variant.profile.text)} and platform {quote(variant.platform.text)}"
            return f"its type is 'none' for {where} ({variant.type.place})", "give it a type there"
        if excluded := self._excluded.get(task):
            return f"it is excluded at {excluded.place}", "stop excluding it"
        if task in self._project.known_tasks:
            return "it is in no cluster of the game", "add it to one"
        return "it is not defined in tasks.yaml", "define it"

    def is_left_out_on_purpose(self, task: str) -> bool:
        return task in self._left_out or task in self._excluded

    def _seat(self, head: Head, use: ClusterUse, members: Members, problems: Problems) -> None:
        excluded = {name.text: name for name in use.options.exclude}
        for task, (member, arguments) in members.items():
            if task in excluded:
                self._excluded.setdefault(task, excluded[task])
            elif task not in self:
                variant = None
                if head.platform is not None:
                    variant = self._project.variant(member, head.profile, head.platform, problems)
                if variant is None:
                    self.broken.add(task)
                elif variant.type.text == NO_TASK:
                    self._left_out[task] = variant
                else:
                    self.seats[task] = Seat(use, member, arguments, variant)

    def _check_exclusions(self, use: ClusterUse, problems: Problems) -> None:
        members = self.members[use.name.text]
        for name in use.options.exclude:
            if name.text in members:
                continue
            message = f"cluster {quote(use.name.text)} has no task {quote(name.text)} to exclude"
            if seat := self.seats.get(name.text):
                problems.error(name.place, message, f"exclude it from cluster {quote(seat.use.name.text)}")
            elif name.text in self._project.known_tasks:
                problems.warn(name.place, message, suggest(name.text, members, "remove it"))
            else:
                problems.error(name.place, message, suggest(name.text, members, "remove it"), GameException)


def _clusters_misread(head: Head, problems: Problems) -> bool:
    """Whether the game may have meant to name clusters that did not arrive."""
    return bool(problems.errors) and not head.game.clusters
