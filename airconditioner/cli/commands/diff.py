"""`airconditioner diff`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, NamedTuple

import click

from airconditioner.cli import options
from airconditioner.cli.named_files import NamedFiles
from airconditioner.cli.output import count, show_problems
from airconditioner.cli.plans import Planned, plan_games
from airconditioner.cli.revisions import folder_at
from airconditioner.cli.views import View, Viewer, shown
from airconditioner.diagnostics import Problems, in_order

_ABSENT = object()


class Change(NamedTuple):
    sign: str
    task: str
    text: str


@click.command("diff")
@click.argument("paths", nargs=-1, required=True, type=options.PROJECT, metavar="OLD NEW | PATH")
@click.option("--base", metavar="GITREF", help="Compare PATH with what it is at this git revision.")
@options.environment
@options.output_format("text", "json")
def command(paths: tuple[Path, ...], base: str | None, env: str | None, output_format: str) -> None:
    """Show which DAGs, tasks, arguments and edges a change touches."""
    if len(paths) != (1 if base else 2):
        raise click.UsageError("give OLD and NEW, or PATH and --base")
    new = plan_games(paths[-1], env)
    pools = _pools(new, new.problems)
    show_problems(in_order(new.problems))
    if new.problems.errors:
        raise SystemExit(1)
    with folder_at(paths[0], base) if base else nullcontext(paths[0]) as folder:
        # An environment that is only just added was the base files before.
        old = folder and plan_games(folder, env if env and (folder / "environments" / env).is_dir() else None)
        before = _views(old) if old else {}
    was_broken = {game for problem in old.problems.errors for game in problem.games} if old else set()
    after = _views(new)

    games_by_change: dict[Change, list[str]] = {}
    for game in {**before, **dict.fromkeys(sorted(was_broken)), **after}:
        for change in _changes(before.get(game), after.get(game), was_broken=game in was_broken):
            games_by_change.setdefault(change, []).append(game)
    old_pools = _pools(old, Problems()) if old else {}
    games_by_change.update((change, []) for change in _pool_changes(old_pools, pools))
    if output_format == "json":
        changes = [{**change._asdict(), "games": games} for change, games in games_by_change.items()]
        click.echo(json.dumps({"changes": changes}, indent=2))
    else:
        click.echo("\n".join(_lines(games_by_change, len({*before, *was_broken, *after}))))


def _views(planned: Planned) -> dict[str, View]:
    viewer, files = Viewer(), NamedFiles(planned.resolver)
    views = {game: viewer.dag(plan) for game, plan in planned.plans.items()}
    for game, plan in planned.plans.items():
        for task, contents in files.of_tasks(plan):
            views[game]["tasks"][task]["files"] = contents
    return views


def _pools(planned: Planned, problems: Problems) -> dict[str, View]:
    return {name: pool._asdict() for name, pool in planned.resolver.project.read_pools(problems).items()}


def _pool_changes(old: dict[str, View], new: dict[str, View]) -> Iterator[Change]:
    for name in {**old, **new}:
        if name not in new:
            yield Change("-", "", f"pool {name} is removed")
        elif name not in old:
            yield Change("+", "", f"a new pool {name}, with slots: {new[name]['slots']}")
        else:
            for key in new[name]:
                yield from _differences("", f"pool {name}: {key}", old[name][key], new[name][key])


def _changes(old: View | None, new: View | None, *, was_broken: bool) -> Iterator[Change]:
    if new is None:
        yield Change("-", "", "the DAG is removed")
    elif old is None:
        tasks = count(len(new["tasks"]), "task")
        yield (
            Change("~", "", f"the DAG was broken, and now has {tasks}")
            if was_broken
            else Change("+", "", f"a new DAG with {tasks}")
        )
    else:
        yield from _differences("", "", old["args"], new["args"])
        yield from _differences("", "params", old["params"], new["params"])
        for task in {**old["tasks"], **new["tasks"]}:
            yield from _task_changes(task, old["tasks"].get(task), new["tasks"].get(task))


def _task_changes(task: str, old: View | None, new: View | None) -> Iterator[Change]:
    if new is None:
        yield Change("-", task, "the task is removed")
        return
    if old is None:
        yield Change("+", task, f"a new task of type {new['type']}")
        old = {"type": new["type"], "args": {}, "upstream": []}
    for key in ("type", "group"):
        yield from _differences(task, key, old.get(key, _ABSENT), new.get(key, _ABSENT))
    yield from _differences(task, "", old["args"], new["args"])
    for name, content in new.get("files", {}).items():
        if old.get("files", {}).get(name, content).splitlines() != content.splitlines():
            yield Change("~", task, f"the content of {name}")
    for key, words in (("upstream", "waits for"), ("conditions", "needs")):
        had, has = set(old.get(key, ())), set(new.get(key, ()))
        yield from (Change("-", task, f"{words} {edge}") for edge in sorted(had - has))
        yield from (Change("+", task, f"{words} {edge}") for edge in sorted(has - had))


def _differences(task: str, path: str, old: Any, new: Any) -> Iterator[Change]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in {**old, **new}:
            yield from _differences(
                task, f"{path}.{key}" if path else key, old.get(key, _ABSENT), new.get(key, _ABSENT)
            )
    elif old != new or repr(old) != repr(new):  # To Python, true equals 1.
        if old is _ABSENT or new is _ABSENT:
            yield Change("+" if old is _ABSENT else "-", task, f"{path}: {shown(new if old is _ABSENT else old)}")
        else:
            both = (
                (shown(old), shown(new))
                if type(old) is type(new)
                else (json.dumps(value, default=repr) for value in (old, new))
            )
            yield Change("~", task, f"{path}: {' -> '.join(both)}")


def _lines(games_by_change: dict[Change, list[str]], total: int) -> Iterator[str]:
    """A change is told once, under all the DAGs that it touches. That of a pool touches none."""
    by_games: dict[tuple[str, ...], list[Change]] = {}
    for change, games in games_by_change.items():
        by_games.setdefault(tuple(games), []).append(change)
    for touched, changes in sorted(by_games.items(), key=lambda item: -len(item[0])):
        yield ", ".join(touched) or "pools"
        yield from (f"  {sign} {f'{task}: ' if task else ''}{text}" for sign, task, text in changes)
        yield ""
    changed = len({game for games in by_games for game in games})
    yield f"{changed:,} of {count(total, 'DAG')} changed" if changed else f"no changes in {count(total, 'DAG')}"
