"""`airconditioner check`."""

from __future__ import annotations

from pathlib import Path

import click

from airconditioner.cli import options
from airconditioner.cli.opening import open_path, quiet_airflow
from airconditioner.cli.output import count, problems_as_annotations, problems_as_json, show_problems
from airconditioner.diagnostics import AirconditionerException, Report


@click.command("check")
@options.project
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.environment
@options.output_format("text", "json", "github")
def command(path: Path, strict: bool, env: str | None, output_format: str) -> None:
    """Find every problem in a YAML folder, or in what a DAG file builds."""
    report, games = Report(), 0
    with quiet_airflow():
        from airconditioner.runtime.checking import check_project

        try:
            for usage in open_path(path, env).usages:
                compiler = usage.blueprint.compiler()
                check_project(compiler, report, usage.shards)
                games += len(compiler.resolver.games)
        except AirconditionerException as error:
            report.add(error.problems)
    problems = report.problems
    errors = len(problems.errors)
    if output_format == "json":
        click.echo(problems_as_json(problems))
    elif output_format == "github":
        for annotation in problems_as_annotations(problems):
            click.echo(annotation)
    else:
        show_problems(problems, err=False)
        found = f"{count(errors, 'error')}, {count(len(problems) - errors, 'warning')}" if problems else "no problems"
        click.echo(f"{count(games, 'game')} checked: {found}")
    raise SystemExit(1 if errors or (strict and problems) else 0)
