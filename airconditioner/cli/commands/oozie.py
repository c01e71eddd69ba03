"""`airconditioner oozie convert` and `airconditioner oozie report`."""

from __future__ import annotations

import gc
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from airconditioner.cli import options
from airconditioner.cli.output import count, problems_as_json, show_problems
from airconditioner.cli.writing import write_files
from airconditioner.diagnostics import Problem, Report, exception_for, listing
from airconditioner.oozie.draft import Draft
from airconditioner.oozie.estate import Estate
from airconditioner.oozie.yaml_files import yaml_files

_VERDICTS = ("converts", "needs a decision", "fails")


def _read_definitions(_: click.Context, __: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    if not all(text.partition("=")[0].strip() and "=" in text for text in texts):
        raise click.BadParameter("write -D name=value")
    return {name.strip(): value for name, _, value in (text.partition("=") for text in texts)}


def _with_properties(function: Callable[..., None]) -> Any:
    defined = click.option(
        "-D",
        "defined",
        multiple=True,
        callback=_read_definitions,
        metavar="NAME=VALUE",
        help="Set a property; the strongest.",
    )
    file = click.Path(exists=True, dir_okay=False, path_type=Path)
    files = click.option("--properties", "files", multiple=True, type=file, help="Lay this file over job.properties.")
    return defined(files(function))


@click.group("oozie")
def command() -> None:
    """Convert Oozie applications to YAML, or survey them."""


@command.command("convert")
@options.project
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@_with_properties
def convert(path: Path, out: Path, defined: dict[str, str], files: tuple[Path, ...]) -> None:
    """Write an application, or a folder of them, as YAML with the files that its actions name."""
    drafts = _drafts(path, defined, files)
    report = Report()
    for draft in drafts:
        report.add(draft.problems, draft.id)
    if report.problems.errors:
        raise exception_for(report.problems.errors)
    written: dict[str, bytes | Path] = {name: file for draft in drafts for name, file in draft.files.items()}
    copied, yaml = len(written), yaml_files(drafts)
    stems = {name.partition(".")[0] for name in yaml} | {"pools"}
    if taken := [
        name
        for name in written
        if name.partition("/")[0].partition(".")[0] in stems and name.endswith((".yaml", ".yml"))
    ]:
        raise click.ClickException(
            f"{listing(taken)} would be read as the project's own YAML; convert the folder above"
        )
    write_files(out, {**written, **yaml})
    show_problems(report.problems)
    click.echo(f"Wrote {count(len(drafts), 'DAG')} and {count(copied, 'other file')} to {out}")
    for line in _needs(drafts):
        click.echo(line)


@command.command("report")
@options.project
@_with_properties
@options.output_format("text", "json")
def report(path: Path, defined: dict[str, str], files: tuple[Path, ...], output_format: str) -> None:
    """Say what converts, what needs a decision and why, and what the DAGs will need."""
    drafts = _drafts(path, defined, files)
    if output_format == "json":
        click.echo(json.dumps({"dags": {draft.id: _as_json(draft) for draft in drafts}}, indent=2))
    else:
        for draft in drafts:
            click.echo(f"{draft.id} ({draft.place.source.short_name}): {_verdict(draft)}")
            for problem in draft.problems.errors or draft.problems:
                click.echo(f"  {_one_line(problem)}")
        tally = [(verdict, sum(_verdict(draft) == verdict for draft in drafts)) for verdict in _VERDICTS]
        click.echo(f"\n{count(len(drafts), 'DAG')}. " + "; ".join(f"{verdict}: {number}" for verdict, number in tally))
        for line in _needs(drafts):
            click.echo(line)
    raise SystemExit(1 if any(draft.problems.errors for draft in drafts) else 0)


def _drafts(path: Path, defined: dict[str, str], files: tuple[Path, ...]) -> list[Draft]:
    gc.disable()  # A command is short-lived, and what it allocates stays in use.
    estate = Estate(path, defined, files=files)
    return [estate.draft(dag_id) for dag_id in estate.places]


def _verdict(draft: Draft) -> str:
    return _VERDICTS[2 if draft.problems.errors else 1 if draft.problems else 0]


def _one_line(problem: Problem) -> str:
    return f"{problem.place}: {problem.severity}: {problem.message}; {problem.hint}"


def _needs(drafts: list[Draft]) -> Iterator[str]:
    connections = {name: purpose for draft in drafts for name, purpose in draft.connections.items()}
    sections = {
        "Connections": [f"{name}: {purpose}" for name, purpose in sorted(connections.items())],
        "Required params": [f"{draft.id}: {', '.join(sorted(draft.required))}" for draft in drafts if draft.required],
        "Providers": sorted({package for draft in drafts for package in draft.packages}),
        "Programs on the workers": sorted({client for draft in drafts for client in draft.clients}),
    }
    for title, lines in sections.items():
        yield from [f"{title}:", *(f"  {line}" for line in lines)] if lines else ()


def _as_json(draft: Draft) -> dict[str, object]:
    return {
        "file": draft.place.source.short_name,
        "verdict": _verdict(draft),
        "tasks": len(draft.tasks),
        **json.loads(problems_as_json(draft.problems)),
        "connections": draft.connections,
        "required_params": sorted(draft.required),
        "providers": sorted(draft.packages),
        "programs": sorted(draft.clients),
    }
