"""Made-up games that hold what no game uses today, so that `check` can take that through every stage too."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime

from airconditioner.diagnostics import DependencyException, Problems, quote
from airconditioner.lower.binding import Binder
from airconditioner.model.base import NOTHING, NOWHERE
from airconditioner.model.games import Game
from airconditioner.model.project import is_hidden
from airconditioner.names import DEFAULT
from airconditioner.plan import Bound, DagPlan, Links, Output, TaskPlan, Window
from airconditioner.resolve.catalogue import lineage_of, merged
from airconditioner.resolve.edges import output_names, split_output
from airconditioner.resolve.formatting import has_tag
from airconditioner.resolve.precedence import stack
from airconditioner.resolve.resolver import Resolver
from airconditioner.resolve.survey import unused_variants
from airconditioner.source.nodes import Entry, Map, text_node, walk

_NAME = text_node("unused", NOWHERE)
_ALWAYS = Window(Bound(datetime(1970, 1, 1, tzinfo=UTC), Entry(_NAME, _NAME)))


def trial_plans(resolver: Resolver, binder: Binder, plans: list[DagPlan], problems: Problems) -> Iterator[DagPlan]:
    home = (Entry(_NAME, NOTHING),)
    blank = DagPlan(
        _NAME.text, home, NOTHING, NOTHING, NOTHING, resolver.zone, None, _ALWAYS, {}, {}, {}, {}, complete=False
    )
    yield from _of_templates(resolver, blank, problems)
    batches: list[dict[str, TaskPlan]] = []  # The variants of one task have the same id, so each needs another game.
    seen = Counter[str]()
    for task in _constructible(resolver, binder, plans, problems):
        if seen[task.id] == len(batches):
            batches.append({})
        batches[seen[task.id]][task.id] = task
        seen[task.id] += 1
    for batch in batches:
        yield blank._replace(lineage=(Entry(next(iter(batch.values())).variant.task, NOTHING),), tasks=batch)


def _of_templates(resolver: Resolver, blank: DagPlan, problems: Problems) -> Iterator[DagPlan]:
    """Also those that games extend: each game may override the value that is wrong."""
    project = resolver.project
    for name, entry in project.games.entries.items():
        written = entry.value
        # A hidden entry without any key of a game only holds anchors.
        if isinstance(written, Map) and (name == DEFAULT or (is_hidden(name) and not Game.keys.isdisjoint(written))):
            found = Problems()
            game = Game.read(merged(lineage_of(project, entry, found), found), quote(name), found)
            for use in game.clusters:
                project.cluster(use.name, found)
            args, defaults = (
                stack([_fixed(part)], resolver.zone, found).args for part in (game.arguments, game.default_args)
            )
            # A template may remove what only another template of a game brings.
            problems += (problem for problem in found if not problem.message.startswith("!remove"))
            yield blank._replace(lineage=(Entry(entry.key, NOTHING),), args=args, defaults=defaults)


def _constructible(resolver: Resolver, binder: Binder, plans: list[DagPlan], problems: Problems) -> Iterator[TaskPlan]:
    """What only a game can supply keeps an operator from being made, but not its other arguments from being read."""
    project = resolver.project
    sections = (project.games.entries, project.clusters.entries)
    from_elsewhere = {name for section in sections for node in walk(section) if isinstance(node, Map) for name in node}
    for task in unused_variants(resolver, plans, problems):
        outputs = {}
        for name in output_names(task.args):
            producer, key = split_output(project, name)
            project.task(producer, problems, DependencyException)
            outputs[name.text] = Output(producer.text, key)
        with problems.noting():
            taker, fixed = binder.taker(task.variant.type), _fixed(task.args)
            if len(fixed) == len(task.args) and from_elsewhere.isdisjoint(taker.required - fixed.keys()):
                yield task._replace(links=Links(outputs=outputs), params=_fixed(task.params))
            else:
                fixed.update((name, entry) for name, entry in task.args.items() if not taker.takes(name))
                binder.own(taker, fixed, resolver.zone, outputs, problems)


def _fixed(arguments: Map) -> Map:
    """Those whose values do not depend on a game."""
    entries = arguments.values()
    return Map(
        arguments.place, (e for e in entries if not has_tag(e.value, "!format") and not has_tag(e.value, "!remove"))
    )
