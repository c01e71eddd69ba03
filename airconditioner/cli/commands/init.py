"""`airconditioner init`."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from airconditioner.cli.commands.schema import schema_files
from airconditioner.cli.writing import write_files

_DAG_FILE = (
    'from airconditioner import DAGBuilder  # airflow DAG\n\nDAGBuilder(yaml_path=".").build(target=globals(){})\n'
)


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--shards", type=click.IntRange(1, 999), default=1, help="Split the games over so many DAG files.")
def command(folder: Path, shards: int) -> None:
    """Write a small working project, wired to the schemas."""
    files = {path.name: path.read_bytes() for path in sorted(Path(__file__).parent.with_name("starter").glob("*.yaml"))}
    for number in range(shards):
        suffix, share = (f"_{number}", f", shard=({number}, {shards})") if shards > 1 else ("", "")
        files[f"airconditioner_dags{suffix}.py"] = _DAG_FILE.format(share).encode()
    files.update((f".schemas/{name}", content) for name, content in schema_files().items())
    write_files(folder, files)
    path = shlex.quote(str(folder))
    click.echo(f"Wrote a project to {folder}. To deploy it, put that folder inside Airflow's dags folder. Try:")
    click.echo(f"  airconditioner check {path}\n  airconditioner run {path} puzzle_ios")
