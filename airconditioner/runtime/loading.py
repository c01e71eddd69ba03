"""Builds the DAGs of a file, and decides what a broken game does to the others."""

from __future__ import annotations

import logging

from airconditioner.diagnostics import Problem, Report, exception_for, in_order, render
from airconditioner.names import valid_id
from airconditioner.runtime.compat import DAG, get_parsing_context
from airconditioner.runtime.compiler import Compiler
from airconditioner.shards import Shard

_log = logging.getLogger("airconditioner")
_MOST_OTHERS_TRIED = 50  # Building all games of the other shards could take a file past its time-out.


def load_dags(compiler: Compiler, dag_ids: list[str] | None, shard: Shard, *, isolate: bool) -> dict[str, DAG]:
    """With `isolate`, a broken game becomes a stand-in for as long as another game is healthy."""
    resolver = compiler.resolver
    worker = get_parsing_context()
    report = Report()
    broken: dict[str, list[Problem]] = {}
    if worker.dag_id is not None:
        wanted = dag_ids is None or worker.dag_id in dag_ids
        games = [game for game in resolver.games if wanted and valid_id(game) == worker.dag_id]
        if wanted and not games and resolver.hiding_games:
            broken[worker.dag_id] = resolver.hiding_games
            report.add(resolver.hiding_games)
    elif dag_ids is not None:
        games = list(dict.fromkeys(dag_ids))
        resolver.require(games)
    else:
        games = list(resolver.games)
        report.add(compiler.project.faults)
        broken = _unreadable_files(compiler)

    others: list[str] = []
    if worker.dag_id is None:  # A worker may be sent to the file that had its DAG before the number of shards changed.
        others = [game for game in games if not shard.has(game)]
        games, broken = (
            list(filter(shard.has, games)),
            {name: errors for name, errors in broken.items() if shard.has(name)},
        )

    dags, partial = {}, {}
    for game in games:
        compiled = compiler.compile(game)
        if worker.dag_id is None:
            compiler.vouch(compiled)
        report.add(compiled.problems, game)
        if compiled.problems.errors or compiled.dag is None:
            broken[game], partial[game] = compiled.problems.errors, compiled.dag
        else:
            dags[game] = compiled.dag

    problems = report.problems
    if problems.errors and not (isolate and (dags or worker.dag_id or _any_healthy(compiler, others))):
        raise exception_for(problems.errors)
    for problem in problems:
        _log.log(logging.ERROR if problem.severity == "error" else logging.WARNING, "%s", render([problem]))
    for game, errors in broken.items():
        from airconditioner.runtime.stand_in import stand_in

        dag_id = valid_id(game)
        if dag_id not in dags:
            dags[dag_id] = stand_in(dag_id, in_order(errors), worker.task_id, partial.get(game))
            dags[dag_id].fileloc = str(compiler.dag_file or dags[dag_id].fileloc)
    return dags


def _any_healthy(compiler: Compiler, games: list[str]) -> bool:
    """A file that is half written breaks every game. Raising then keeps Airflow's last version, and runs in flight."""
    return any(not compiler.compile(game).problems.errors for game in games[:_MOST_OTHERS_TRIED])


def _unreadable_files(compiler: Compiler) -> dict[str, list[Problem]]:
    """The games of a file that does not parse have no ids, so the file stands for them."""
    folder = compiler.project.folder
    prefix = f"{folder.name}." if folder else ""
    return {prefix + problem.place.source.short_name: [problem] for problem in compiler.project.games.unreadable}
