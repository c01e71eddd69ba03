"""Arguments offered to many tasks. One that none of them takes is most likely a typo."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from airconditioner.diagnostics import Problems, closest, quote, suggest
from airconditioner.lower.binding import RESERVED, Taker, reserved
from airconditioner.lower.helpers import SENSOR_PACE
from airconditioner.model.games import ClusterOptions
from airconditioner.plan import DagPlan
from airconditioner.source.nodes import Entry


class Surroundings(NamedTuple):
    """`in_use` yields the project's task types, and None for each that cannot be told."""

    base: Taker
    in_use: Callable[[], Iterable[Taker | None]]
    game_keys: Collection[str]


def check_offers(plan: DagPlan, takers: dict[str, Taker], around: Surroundings, problems: Problems) -> None:
    """`takers` has the operator of each task whose type is known."""

    def check(entry: Entry, scope: str, tasks: Iterable[str], also: Collection[str]) -> None:
        name = entry.name
        candidates = {takers.get(task) for task in tasks} | (set() if plan.complete else {None})
        if accepting := [taker for taker in candidates if taker and taker.takes(name)]:
            meant = not any(name in taker.names for taker in accepting) and closest(name, around.base.names, cutoff=0.8)
            if meant:
                problems.warn(
                    entry.place, f"no task names {quote(name)} as an argument", f"did you mean {quote(meant)}?"
                )
            return
        if not plan.lineage[-1].holds(entry):  # Shared by many games, it need not suit each.
            if any(taker and taker.takes(name) for taker in around.in_use()):
                return
            scope, candidates = "the project", set(around.in_use())
        known = around.base.names.union(also, *(taker.names for taker in candidates if taker))
        if name in around.game_keys:
            hint = "it belongs to the game itself: move it there"
        elif None in candidates and closest(name, known, cutoff=0.75) is None:
            return  # A type that is broken today may take it.
        else:
            hint = suggest(name, known, "remove it")
        problems.error(entry.place, f"no task of {scope} takes the argument {quote(name)}", hint)

    offers: list[tuple[Entry, str, Iterable[str], Collection[str]]] = [
        (entry, "the game", plan.tasks, ())
        for entry in plan.defaults.values()
        if not (plan.waits and entry.name == SENSOR_PACE)
    ]
    for name, cluster in plan.clusters.items():
        scope = f"cluster {quote(name)}"
        offers += ((entry, scope, cluster.tasks, ClusterOptions.keys) for entry in cluster.options.values())
    told = problems.places_of_errors
    for entry, scope, tasks, also in offers:
        if entry.name in RESERVED:
            problems.append(reserved(entry).problem)
        elif not around.base.takes(entry.name) and entry.place not in told:
            check(entry, scope, tasks, also)
