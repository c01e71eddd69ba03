"""`check`: all that `build` does, then templates and serialization, then what no game uses today."""

from __future__ import annotations

from airconditioner.diagnostics import Problem, Problems, Report
from airconditioner.lower.trials import trial_plans
from airconditioner.resolve.pools import warn_of_pools
from airconditioner.resolve.survey import survey
from airconditioner.resolve.suspicions import suspicions
from airconditioner.runtime.compiler import Compiled, Compiler, building
from airconditioner.runtime.slips import warn_of_slips
from airconditioner.runtime.templates import TemplateChecker
from airconditioner.shards import shards_needed


def check_project(compiler: Compiler, report: Report, shards: int = 1) -> None:
    templates = TemplateChecker(compiler.lowering.binder, compiler.project.tasks.entries)

    def verified(compiled: Compiled) -> Problems:
        problems, spec, dag = compiled
        if spec is not None and dag is not None:
            compiler.vouch(compiled, always=True)
            templates.check(spec, dag, problems)
            warn_of_slips(spec.plan, dag, problems)
        if spec is not None:
            warn_of_pools(compiler.project, spec.plan, problems)
        return problems

    plans, sizes = [], {}
    report.add(compiler.project.faults)
    with building():
        for game in compiler.resolver.games:
            compiled = compiler.compile(game)
            report.add(verified(compiled), game)
            plans += [compiled.spec.plan] if compiled.spec else []
            sizes[game] = len(compiled.spec.tasks) if compiled.spec else 0
        if needed := shards_needed(sizes, shards):
            message = (
                f"with {sum(sizes.values()):,} tasks in {len(sizes):,} games, a DAG file comes near Airflow's time-outs"
            )
            hint = f"split it into {needed} files, each with build(target=globals(), shard=(i, {needed}))"
            report.add([Problem(compiler.resolver.games[next(iter(sizes))].entry.place, message, hint, "warning")])
        for game, problems in suspicions(compiler.project, plans):
            report.add(problems, game)
        unused = Problems()
        compiler.project.read_pools(unused)
        survey(compiler.project, plans, unused)
        for plan in trial_plans(compiler.resolver, compiler.lowering.binder, plans, unused):
            unused += verified(compiler.compile_plan(plan, Problems()))
        # Words may differ between a real game and a made-up one, but a place needs telling only once.
        told = {problem.place for problem in report.problems}
        report.add(problem for problem in unused if problem.place not in told)
