"""Arguments offered to many tasks. One that none of them takes is most likely a typo."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from airconditioner.diagnostics import Problems, quote, suggest
from airconditioner.lower.binding import RESERVED, Taker
from airconditioner.plan import DagPlan
from airconditioner.source.nodes import Map

TakersInUse = Callable[[], Iterable[Taker]]


def check_offers(plan: DagPlan, takers: dict[str, Taker], base: Taker, in_use: TakersInUse, problems: Problems) -> None:
    """`takers` has the operator of each task whose type is known."""
    scopes: list[tuple[str, Map, Iterable[str]]] = [("the game", plan.defaults, plan.tasks)]
    scopes += ((f"cluster {quote(name)}", cluster.options, cluster.tasks) for name, cluster in plan.clusters.items())
    for scope, offers, tasks in scopes:
        for name, entry in offers.items():
            if name in RESERVED:
                problems.error(entry.place, f"{quote(name)} is set by Airconditioner", "remove it")
            elif not base.takes(name) and plan.complete and all(task in takers for task in tasks):
                candidates: Iterable[Taker] = {takers[task] for task in tasks}
                if any(taker.takes(name) for taker in candidates):
                    continue
                whose = f"of {scope}"
                if not plan.lineage[-1].holds(entry):  # Shared by many games, it need not suit each.
                    if any(taker.takes(name) for taker in in_use()):
                        continue
                    whose, candidates = "of the project", in_use()
                known = base.names.union(
                    *(taker.names for taker in candidates), ["exclude", "group"] if offers is not plan.defaults else []
                )
                problems.error(
                    entry.place, f"no task {whose} takes the argument {quote(name)}", suggest(name, known, "remove it")
                )
