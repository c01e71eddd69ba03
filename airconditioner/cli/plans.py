"""Plans for the commands that do without Airflow."""

from __future__ import annotations

import gc
from collections.abc import Sequence
from datetime import UTC
from pathlib import Path
from typing import NamedTuple

from airconditioner.cli.output import show_problems
from airconditioner.cli.paths import blueprint_at
from airconditioner.diagnostics import Problems, Report, exception_for
from airconditioner.plan import DagPlan
from airconditioner.resolve.resolver import Resolver


class Planned(NamedTuple):
    """`plans` has the games without errors."""

    resolver: Resolver
    plans: dict[str, DagPlan]
    problems: Problems


def plan_games(folder: Path, environment: str | None, games: Sequence[str] = ()) -> Planned:
    """Dates without a zone are read as UTC, since Airflow's setting is not known here."""
    gc.disable()  # A command is short-lived, and what it allocates stays in use.
    resolver = Resolver(blueprint_at(folder, environment).project(on_demand=bool(games)), UTC)
    resolver.require(list(games))
    report = Report()
    if not games:
        report.add(resolver.project.faults)
    plans = {}
    for game in games or resolver.games:
        problems = Problems()
        plan = resolver.plan(game, problems)
        report.add(problems, game)
        if plan is not None and not problems.errors:
            plans[game] = plan
    return Planned(resolver, plans, report.problems)


def plan_game(folder: Path, environment: str | None, game: str) -> tuple[Resolver, DagPlan]:
    resolver, plans, problems = plan_games(folder, environment, [game])
    if problems.errors:
        raise exception_for(problems.errors)
    show_problems(problems)
    return resolver, plans[game]
