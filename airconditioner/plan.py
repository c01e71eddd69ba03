"""What will be built, free of Airflow. Values are as written, and each knows where it came from."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime, timedelta, tzinfo
from pathlib import Path
from typing import NamedTuple

from airconditioner.diagnostics import Place
from airconditioner.model.dependencies import When
from airconditioner.model.games import DATES
from airconditioner.model.tasks import Variant
from airconditioner.source.nodes import Entry, Map, Scalar


class Bound(NamedTuple):
    """`via` is the required task from which the bound was taken over."""

    moment: datetime
    entry: Entry
    via: str | None = None


class Window(NamedTuple):
    """The logical dates for which a task runs, both ends included."""

    start: Bound | None = None
    end: Bound | None = None

    @property
    def moments(self) -> tuple[datetime | None, datetime | None]:
        return self.start and self.start.moment, self.end and self.end.moment

    @property
    def is_empty(self) -> bool:
        return self.start is not None and self.end is not None and self.start.moment > self.end.moment

    def narrowed(self, other: Window, via: str | None = None) -> Window:
        start, end = self
        if other.start and (start is None or other.start.moment > start.moment):
            start = other.start._replace(via=via)
        if other.end and (end is None or other.end.moment < end.moment):
            end = other.end._replace(via=via)
        return self if start is self.start and end is self.end else Window(start, end)

    def beyond(self, inherited: Window) -> dict[str, datetime]:
        """The dates, by argument, that differ from those inherited."""
        if self is inherited:
            return {}
        dates = zip(DATES, self.moments, inherited.moments, strict=True)
        return {name: moment for name, moment, beneath in dates if moment and moment != beneath}

    def covers(self, other: Window) -> bool:
        return self is other or other.is_empty or other.narrowed(self) is other


class Wait(NamedTuple):
    """A task of another game. `schedule` and what follows it are that game's."""

    game: Scalar
    task: Scalar
    offset: timedelta
    timeout: timedelta
    schedule: str = ""
    zone: tzinfo | None = None
    game_window: Window = Window()
    task_window: Window = Window()


class Edge(NamedTuple):
    """`source` is a task, or a key of the plan's `waits`. `reason` is set where no line states the edge."""

    source: str
    place: Place
    when: When = "succeeded"
    branch: Scalar | None = None
    handled: bool = False
    optional: bool = False
    reason: str = ""
    says_when: bool = False

    @property
    def is_plain(self) -> bool:
        return self.when == "succeeded" and self.branch is None

    @property
    def needs_a_run(self) -> bool:
        """A task that is not there has neither failed nor chosen a branch."""
        return self.when == "failed" or self.branch is not None


class Output(NamedTuple):
    """What an `!output` names."""

    task: str
    key: str | None


class Links(NamedTuple):
    """A task needs all of its `edges`, and one edge of each of its `choices`."""

    edges: tuple[Edge, ...] = ()
    choices: tuple[tuple[Edge, ...], ...] = ()
    outputs: Mapping[str, Output] = {}
    setups: tuple[str, ...] = ()
    never_met: Place | None = None  # A condition on tasks of which the game has none.

    @property
    def all_edges(self) -> tuple[Edge, ...]:
        return (*self.edges, *(edge for choice in self.choices for edge in choice)) if self.choices else self.edges


class TaskPlan(NamedTuple):
    """`args` are the task's own. `inherited` come from the game's cluster and apply only if the operator takes them."""

    id: str
    variant: Variant
    cluster: str
    member: Scalar
    inherited: Map
    args: Map
    params: Map
    stated_window: Window
    window: Window
    links: Links = Links()

    @property
    def is_mapped(self) -> bool:
        return "expand" in self.args or "expand_kwargs" in self.args


class ClusterPlan(NamedTuple):
    name: Scalar
    options: Map
    tasks: tuple[str, ...]
    grouped: bool


class DagPlan(NamedTuple):
    """`lineage` holds the entries of games.yaml that make the game, weakest first; `defaults` its default_args."""

    id: str
    lineage: tuple[Entry, ...]
    args: Map
    defaults: Map
    params: Map
    zone: tzinfo
    data_interval: bool | None
    window: Window
    clusters: Mapping[str, ClusterPlan]
    tasks: Mapping[str, TaskPlan]
    waits: Mapping[str, Wait]
    branch_labels: Mapping[str, tuple[str, ...]]
    complete: bool  # False where a mistake hides some of the game's tasks.
    settings: tuple[Entry, ...] = ()  # The lines behind `zone` and `data_interval`.
    folder: Path | None = None  # Where the files lie that its tasks name.

    @property
    def place(self) -> Place:
        return self.lineage[-1].place


def setting(task: TaskPlan, defaults: Map, name: str) -> Entry | None:
    """The strongest of a task's layers that has the argument."""
    return task.args.get(name) or task.inherited.get(name) or defaults.get(name)


def trigger_rule(task: TaskPlan, defaults: Map) -> str:
    entry = setting(task, defaults, "trigger_rule")
    return entry.value.text if entry and isinstance(entry.value, Scalar) else "all_success"
