"""`airconditioner schema`."""

from __future__ import annotations

import json
from pathlib import Path

import click

from airconditioner.cli.opening import quiet_airflow
from airconditioner.cli.writing import write_files


@click.command("schema")
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
def command(out: Path) -> None:
    """Write JSON Schemas of a project's files, for the installed Airflow."""
    files = schema_files()
    write_files(out, files, replace=True)
    click.echo("\n".join(str(out / name) for name in files))


def schema_files() -> dict[str, bytes]:
    from airconditioner.lower.binding import Binder
    from airconditioner.lower.schemas import json_schemas
    from airconditioner.task_types import Registry

    with quiet_airflow():
        from airconditioner.runtime.installed import describe_airflow

        schemas = json_schemas(Binder(Registry(), describe_airflow()))
    return {f"{name}.schema.json": (json.dumps(schema, indent=1) + "\n").encode() for name, schema in schemas.items()}
