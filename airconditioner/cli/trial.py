"""The process that `airconditioner run` starts, with a throw-away Airflow home as its argument."""

from __future__ import annotations

import json
import os
import signal
import sys
import traceback
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from airconditioner.cli.opening import open_path
from airconditioner.cli.output import count, show_problems
from airconditioner.cli.pools import pools_of
from airconditioner.cli.progress import Progress
from airconditioner.diagnostics import AirconditionerException, Report, exception_for, listing, quote, suggest
from airconditioner.model.base import NOWHERE
from airconditioner.model.pools import Pool
from airconditioner.plan import DagPlan
from airconditioner.source.dates import as_moment
from airconditioner.source.nodes import text_node

if TYPE_CHECKING:
    from airconditioner.runtime.compat import DAG


def _run(
    progress: Progress,
    *,
    path: str,
    game: str,
    date: str | None,
    conf: dict[str, Any],
    assume_done: list[str],
    environment: str | None,
) -> bool:
    from airconditioner.runtime import trial

    plans, dags, pools = _build(progress, Path(path), game, environment)
    progress.watch(plans, conf)
    if refusal := trial.refusal_of_conf(dags[game], conf):
        raise click.ClickException(f"{refusal}; give valid params with --conf")
    passed_over = _passed_over(assume_done, game, dags)
    _warn_of_missing_runs(progress, game, dags, passed_over)
    moment = _logical_date(plans[game], date)
    progress.say(f"running {game} for {moment.astimezone(plans[game].zone).isoformat()}")
    if (ds := moment.astimezone(UTC).date()) != moment.astimezone(plans[game].zone).date():
        progress.say(f"note: ds is {ds}, as Airflow gives it in UTC; --date also takes a time of day")
    runs = trial.Trial(dags, passed_over, progress)
    runs.set_up(pools)
    try:
        state = runs.run(game, moment, conf).state
    except trial.EndlessChain as chain:
        message = f"{trial.LONGEST_CHAIN} runs have each triggered another, so the next of {chain} is not carried out"
        raise click.ClickException(f"{message}; pass over the trigger with --assume-done") from None
    if failed := [outcome.dag_id for outcome in runs.unawaited if outcome.state != "success"]:
        progress.say(f"{count(len(failed), 'run')} that no task waited for failed: {listing(sorted(set(failed)))}")
    return state == "success" and not failed


class _Built(NamedTuple):
    """A DAG that the DAG file made by itself has no plan."""

    plans: dict[str, DagPlan]
    dags: dict[str, DAG]
    pools: dict[str, Pool]


def _build(progress: Progress, path: Path, game: str, environment: str | None) -> _Built:
    """The game, and all that it may trigger, however indirectly."""
    from airconditioner.runtime.compat import DAG
    from airconditioner.runtime.compiler import building
    from airconditioner.runtime.trial import triggered_dags

    usages, names = open_path(path, environment)
    compilers = [usage.blueprint.compiler() for usage in usages]
    compiler_of = {other: compiler for compiler in compilers for other in compiler.resolver.games}
    compiler_of.get(game, compilers[0]).resolver.require([game])
    in_file = {dag.dag_id: dag for dag in names.values() if isinstance(dag, DAG)}  # It may have added to a game.
    built = _Built({}, {}, pools_of(compiler.project for compiler in compilers))
    report, broken = Report(), set[str]()

    def add(dag_id: str, *, surely_needed: bool) -> None:
        if dag_id in built.dags or (dag_id in broken and not surely_needed):
            return
        if compiler := compiler_of.get(dag_id):
            problems, spec, dag = compiled = compiler.compile(dag_id)
            compiler.vouch(compiled)
            report.add(problems, dag_id)
            if problems.errors or spec is None or dag is None:
                if surely_needed:
                    raise exception_for(problems.errors)
                broken.add(dag_id)
                return
            built.plans[dag_id], built.dags[dag_id] = spec.plan, in_file.get(dag_id, dag)
        elif dag_id in in_file:
            built.dags[dag_id] = in_file[dag_id]

    with building():
        add(game, surely_needed=True)
        pending = [game]
        for dag_id in pending:
            for target in triggered_dags(built.dags[dag_id]).values():
                for other in [target] if target else {**compiler_of, **in_file}:
                    add(other, surely_needed=bool(target) and dag_id == game)
            pending += [other for other in built.dags if other not in pending]
    show_problems(report.problems, file=progress.err)
    return built


def _passed_over(names: list[str], game: str, dags: dict[str, DAG]) -> dict[str, set[str]]:
    known = {name: (game, name) for name in dags[game].task_dict}
    known |= {f"{dag_id}/{task}": (dag_id, task) for dag_id, dag in dags.items() for task in dag.task_dict}
    tasks: dict[str, set[str]] = {dag_id: set() for dag_id in dags}
    for name in names:
        if name not in known:
            raise click.UsageError(f"{game} has no task {quote(name)}; {suggest(name, known, 'see its plan')}")
        dag_id, task = known[name]
        tasks[dag_id].add(task)
    return tasks


def _warn_of_missing_runs(
    progress: Progress, game: str, dags: dict[str, DAG], passed_over: dict[str, set[str]]
) -> None:
    from airconditioner.runtime.trial import awaited_dags, triggered_dags

    named = {game, *(target for dag in dags.values() for target in triggered_dags(dag).values())}
    for dag_id, dag in dags.items():
        notes = {
            task: f"waits for a run of {other}, and a trial has none"
            for task, other in awaited_dags(dag).items()
            if other not in dags
        } | {
            task: f"triggers {other}, which cannot be built from this project"
            for task, other in triggered_dags(dag).items()
            if other and other not in dags
        }
        for task, note in notes.items():
            if dag_id in named and task not in passed_over[dag_id]:
                name = task if dag_id == game else f"{dag_id}/{task}"
                progress.say(f"note: {name} {note}; pass it with --assume-done {name}")


def _logical_date(plan: DagPlan, written: str | None) -> datetime:
    start, end = plan.window.moments
    wanted = datetime.now(UTC) if written is None else as_moment(text_node(written, NOWHERE), "the date", plan.zone)
    nearest = min(max(wanted, start or wanted), end or datetime.max.replace(tzinfo=UTC))
    if (written is not None and nearest != wanted) or plan.window.is_empty:
        dates = " and ".join(
            f"{bound.entry.name} {bound.moment.astimezone(plan.zone).isoformat()}" for bound in plan.window if bound
        )
        raise click.ClickException(f"no task would run on that date: {plan.id} has {dates}")
    return nearest if written else nearest.replace(microsecond=0)


def _stop(*_: object) -> None:
    """Tasks start their commands in sessions of their own, which Ctrl-C does not reach."""
    import psutil

    for child in psutil.Process().children(recursive=True):
        child.terminate()
    os._exit(1)


def main(home: Path) -> int:
    progress = Progress(home / "trial.log")
    signal.signal(signal.SIGINT, _stop)
    try:
        return 0 if _run(progress, **json.loads((home / "request.json").read_text())) else 1
    except AirconditionerException as error:
        show_problems(error.problems, file=progress.err)
    except click.ClickException as error:
        click.ClickException(progress.masked(error.message)).show(progress.err)
        return error.exit_code
    except Exception:
        traceback.print_exc()
        progress.say("Airflow stopped with an error:")
        progress.show_log()
    return 1


if __name__ == "__main__":
    os._exit(main(Path(sys.argv[1])))  # Airflow's in-process API server leaves threads behind.
