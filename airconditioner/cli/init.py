"""`airconditioner init`."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from airconditioner.cli.schema import schema_files
from airconditioner.cli.writing import write_files

_DAG_FILE = (
    'from airconditioner import DAGBuilder  # airflow DAG\n\nDAGBuilder(yaml_path=".").build(target=globals())\n'
)


@click.command("init")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(folder: Path) -> None:
    """Write a small working project, wired to the schemas."""
    files = {path.name: path.read_bytes() for path in sorted(Path(__file__).with_name("starter").glob("*.yaml"))}
    files["airconditioner_dags.py"] = _DAG_FILE.encode()
    files.update((f".schemas/{name}", content) for name, content in schema_files().items())
    write_files(folder, files)
    path = shlex.quote(str(folder))
    click.echo(f"Wrote a project to {folder}. To deploy it, put that folder inside Airflow's dags folder. Try:")
    click.echo(f"  airconditioner check {path}\n  airconditioner run {path} puzzle_ios")
