"""`airconditioner pools`."""

from __future__ import annotations

from pathlib import Path

import click

from airconditioner.cli import options
from airconditioner.cli.output import count
from airconditioner.cli.paths import blueprint_at
from airconditioner.cli.pools import as_json, pools_of
from airconditioner.cli.writing import write_files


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
