"""Arguments and options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from airconditioner.source.documents import ENVIRONMENT_VARIABLE

PROJECT = click.Path(exists=True, path_type=Path)
project = click.argument("path", type=PROJECT)
environment = click.option(
    "--env", envvar=ENVIRONMENT_VARIABLE, metavar="NAME", help="Lay environments/NAME over the files."
)


def output_format(*formats: str) -> Callable[[Any], Any]:
    return click.option("--format", "output_format", type=click.Choice(formats), default=formats[0], show_default=True)
