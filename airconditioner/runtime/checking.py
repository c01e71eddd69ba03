"""`check`: all that `build` does, then templates and serialization, then what no game uses today."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, datetime

from airconditioner.diagnostics import DependencyException, Problems, Report
from airconditioner.model.base import NOTHING, NOWHERE
from airconditioner.plan import Bound, DagPlan, Links, Output, TaskPlan, Window
from airconditioner.resolve.edges import output_names, split_output
from airconditioner.resolve.formatting import has_tag
from airconditioner.resolve.survey import misspelt_variant_names, survey, unused_variants
from airconditioner.runtime.compiler import Compiled, Compiler, building
from airconditioner.runtime.templates import TemplateChecker
from airconditioner.source.nodes import Entry, Map, text_node, walk


def check_project(compiler: Compiler, report: Report) -> None:
    templates = TemplateChecker()
    plans = []
    report.add(compiler.project.faults)
    with building():
        for game in compiler.resolver.games:
            compiled = compiler.compile(game)
            _verify(compiler, compiled, templates, know_params=True)
            report.add(compiled.problems, game)
            plans += [compiled.spec.plan] if compiled.spec else []
        for game, problems in misspelt_variant_names(compiler.project, plans):
            report.add(problems, game)
        unused = Problems()
        survey(compiler.resolver, plans, unused)
        for plan in _trial_plans(compiler, plans, unused):
            compiled = compiler.compile_plan(plan, Problems())
            _verify(compiler, compiled, templates, know_params=False)
            unused += compiled.problems
        report.add(unused)


def _verify(compiler: Compiler, compiled: Compiled, templates: TemplateChecker, *, know_params: bool) -> None:
    problems, spec, dag = compiled
    if spec is not None and dag is not None:
        compiler.vouch(compiled, always=True)
        templates.check(
            spec, dag, problems, know_params=know_params and "platform" in spec.params and spec.plan.complete
        )


def _trial_plans(compiler: Compiler, plans: list[DagPlan], problems: Problems) -> Iterator[DagPlan]:
    """Made-up games that hold the unused variants, so that those go through every stage too."""
    binder, project, zone = compiler.lowering.binder, compiler.project, compiler.resolver.zone
    sections = (project.games.entries, project.clusters.entries)
    from_elsewhere = {name for section in sections for node in walk(section) if isinstance(node, Map) for name in node}
    batches: list[dict[str, TaskPlan]] = []
    for task in unused_variants(compiler.resolver, plans, problems):
        producers = {name.text: split_output(project, name) for name in output_names(task.args)}
        for producer, _ in producers.values():
            project.task(producer, problems, DependencyException)
        outputs = {text: Output(producer.text, key) for text, (producer, key) in producers.items()}
        with problems.noting():
            taker = binder.taker(task.variant.type)
            known = Map(
                task.args.place,
                (
                    entry
                    for entry in task.args.values()
                    if not has_tag(entry.value, "!format") or not taker.takes(entry.name)
                ),
            )
            # What only a game can supply keeps the operator from being made, but not the rest from being read.
            if (
                len(known) < len(task.args)
                or has_tag(task.params, "!format")
                or (taker.required - known.keys()) & from_elsewhere
            ):
                binder.own(taker, known, zone, outputs, problems)
                continue
            batch = next((batch for batch in batches if task.id not in batch), None)
            if batch is None:
                batches.append(batch := {})
            batch[task.id] = task._replace(links=Links(outputs=outputs))
    name = text_node("unused", NOWHERE)
    start = Window(Bound(datetime(1970, 1, 1, tzinfo=UTC), Entry(name, name)))
    for batch in batches:
        home = Entry(next(iter(batch.values())).variant.task, NOTHING)
        yield DagPlan(
            "unused_variants", (home,), NOTHING, NOTHING, NOTHING, zone, None, start, {}, batch, {}, {}, complete=False
        )
