"""The process that `airconditioner run` starts, with a throw-away Airflow home as its argument."""

from __future__ import annotations

import json
import os
import signal
import sys
import traceback
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from airconditioner.cli.opening import open_path
from airconditioner.cli.output import show_problems
from airconditioner.cli.progress import Progress
from airconditioner.diagnostics import AirconditionerException, exception_for, quote, suggest
from airconditioner.model.base import NOWHERE
from airconditioner.plan import DagPlan
from airconditioner.secrets import is_secret
from airconditioner.source.dates import as_moment
from airconditioner.source.nodes import secrets_in, text_node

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

    plan, dags = _build(progress, Path(path), game, environment)
    dag = dags[game]
    own = (layer for task in plan.tasks.values() for layer in (task.args, task.inherited, task.params))
    progress.secrets = secrets_in([plan.params, plan.defaults, *own]) | {
        str(conf[key]) for key in conf if is_secret(key)
    }
    if refusal := trial.refusal_of_conf(dag, conf):
        raise click.ClickException(f"{refusal}; give valid params with --conf")
    for task in assume_done:
        if task not in dag.task_dict:
            raise click.UsageError(f"{game} has no task {quote(task)}; {suggest(task, dag.task_dict, 'see its plan')}")
    for task, other in trial.tasks_that_need_other_runs(dag).items():
        if task not in assume_done:
            note = f"{task} waits for a run of {other}, and a trial has none; pass it with --assume-done {task}"
            if other in trial.triggered_dags(dag):
                raise click.ClickException(note)
            progress.say(f"note: {note}")
    moment = _logical_date(plan, date)
    progress.say(f"running {game} for {moment.astimezone(plan.zone).isoformat()}")
    state, states = trial.run_once(dags, game, moment, conf, set(assume_done), progress.on_event)
    progress.finish(states)
    present = {name.partition("[")[0] for name in states}
    progress.finish({task: "out of dates" for task in plan.tasks if task not in present})
    progress.say(f"{game}: {state}")
    return state == "success"


def _build(progress: Progress, path: Path, game: str, environment: str | None) -> tuple[DagPlan, dict[str, DAG]]:
    """The game's plan, and its DAG with those that it triggers."""
    from airconditioner.runtime.compiler import building
    from airconditioner.runtime.trial import triggered_dags

    builders, names = open_path(path, environment)
    compilers = [builder.compiler() for builder in builders]
    compiler = next((compiler for compiler in reversed(compilers) if game in compiler.resolver.games), compilers[0])
    compiler.resolver.require([game])
    with building():
        problems, spec, dag = compiled = compiler.compile(game)
        compiler.vouch(compiled)
        if problems.errors or spec is None or dag is None:
            raise exception_for(problems.errors)
        show_problems(problems, file=progress.err)
        dag = names[game] if isinstance(names.get(game), type(dag)) else dag  # The file may have added to it.
        others = (compiler.compile(other) for other in triggered_dags(dag) & compiler.resolver.games.keys())
        dags = {other.dag.dag_id: other.dag for other in others if other.dag and not other.problems.errors}
    return spec.plan, {**dags, game: dag}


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
