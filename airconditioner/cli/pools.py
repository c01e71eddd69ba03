"""`airconditioner pools`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from pathlib import Path

import click

from airconditioner.cli import options
from airconditioner.cli.output import count
from airconditioner.cli.paths import blueprint_at
from airconditioner.cli.writing import write_files
from airconditioner.diagnostics import Problems, exception_for, quote
from airconditioner.model.pools import Pool
from airconditioner.model.project import Project


@click.command("pools")
@options.project
@click.argument("out", required=False, type=click.Path(dir_okay=False, path_type=Path))
@options.environment
def command(path: Path, out: Path | None, env: str | None) -> None:
    """Write pools.yaml as JSON for `airflow pools import`, to OUT or to the terminal."""
    project = blueprint_at(path, env).project()
    pools = pools_of([project])
    if not project.lists_pools:
        raise click.ClickException(f"{path} has no pools.yaml")
    if out is None:
        click.echo(as_json(pools), nl=False)
    else:
        write_files(out.parent, {out.name: as_json(pools).encode()}, replace=out.suffix == ".json")
        click.echo(f"Wrote {count(len(pools), 'pool')} to {out}")


def pools_of(projects: Iterable[Project]) -> dict[str, Pool]:
    """The projects of one DAG file share one Airflow, and so its pools."""
    problems, pools = Problems(), dict[str, Pool]()
    for project in projects:
        for name, pool in project.read_pools(problems).items():
            if pools.setdefault(name, pool) != pool:
                message = f"another project of this DAG file has other settings for pool {quote(name)}"
                problems.error(project.pools.entries[name].place, message, "make them agree, or rename one")
    if problems.errors:
        raise exception_for(problems.errors)
    return pools


def as_json(pools: Mapping[str, Pool]) -> str:
    return json.dumps({name: pool._asdict() for name, pool in pools.items()}, indent=2) + "\n"
