"""The command line. Only `check`, `run`, `schema`, `init` and `export` import Airflow."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator, MutableMapping
from importlib import import_module
from pkgutil import iter_modules
from typing import Any

import click

from airconditioner.cli import commands
from airconditioner.cli.output import show_problems
from airconditioner.diagnostics import AirconditionerException


class _OnFirstUse(MutableMapping[str, click.Command]):
    """So that a command imports nothing that only the others need."""

    def __init__(self) -> None:
        self._commands: dict[str, click.Command | None] = {
            module.name.replace("_", "-"): None for module in iter_modules(commands.__path__)
        }

    def __getitem__(self, name: str) -> click.Command:
        return self._commands[name] or import_module(f"{commands.__name__}.{name.replace('-', '_')}").command

    def __setitem__(self, name: str, command: click.Command) -> None:
        self._commands[name] = command

    def __delitem__(self, name: str) -> None:
        del self._commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._commands)

    def __len__(self) -> int:
        return len(self._commands)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except AirconditionerException as error:
            show_problems(error.problems)
            ctx.exit(1)


@click.group(cls=_Commands, commands=_OnFirstUse())
@click.version_option(package_name="airconditioner")
def main() -> None:
    """Airflow DAGs from a folder of YAML. Exit status: 0 fine, 1 problems or a failed run, 2 usage."""
