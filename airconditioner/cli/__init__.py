"""The command line. Only `check`, `run`, `schema`, `init` and `export` import Airflow."""

from __future__ import annotations

import io
import sys
from typing import Any

import click

from airconditioner.cli import check, diff, explain, export, graph, init, plan, run, schema
from airconditioner.cli.output import show_problems
from airconditioner.diagnostics import AirconditionerException


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except AirconditionerException as error:
            show_problems(error.problems)
            ctx.exit(1)


@click.group(
    cls=_Commands,
    commands=[module.command for module in (check, diff, explain, export, graph, init, plan, run, schema)],
)
@click.version_option(package_name="airconditioner")
def main() -> None:
    """Airflow DAGs from a folder of YAML. Exit status: 0 fine, 1 problems or a failed run, 2 usage."""
