"""For the commands that import Airflow: a quiet import, and the builders behind PATH."""

from __future__ import annotations

import logging
import os
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import click

from airconditioner.builder import Usage, recording
from airconditioner.cli.paths import blueprint_at
from airconditioner.diagnostics import AirconditionerException, GameException, Place, Problem, Source, exception_for
from airconditioner.shards import shards_stated_in
from airconditioner.source.documents import ENVIRONMENT_VARIABLE

PARSING_CONTEXT = ("_AIRFLOW_PARSING_CONTEXT_DAG_ID", "_AIRFLOW_PARSING_CONTEXT_TASK_ID")


class Opened(NamedTuple):
    """`names` are the globals of a DAG file that ran to its end."""

    usages: list[Usage]
    names: dict[str, Any]


@contextmanager
def quiet_airflow() -> Iterator[None]:
    """Airflow's settings are the user's own if there are any; no home is made for it, and stdout stays ours."""
    with TemporaryDirectory(prefix="airconditioner-") as scratch, redirect_stdout(sys.stderr):
        home = Path(os.environ.get("AIRFLOW_HOME", "~/airflow")).expanduser()
        if not home.is_dir():
            os.environ["AIRFLOW_HOME"] = scratch
        os.environ["AIRFLOW__LOGGING__LOGGING_LEVEL"] = "ERROR"
        os.environ.setdefault("AIRFLOW__METRICS__TIMER_UNIT_CONSISTENCY", "True")  # Airflow 2.11 warns otherwise.
        try:
            import airconditioner.runtime.compat  # noqa: F401
        except Exception as error:
            raise click.ClickException(f"Airflow does not start with its settings in {home}: {error}") from None
        yield


def open_path(path: Path, environment: str | None) -> Opened:
    """The folder that holds PATH and the working directory stand in for the dags folder on the import path."""
    path = path.absolute()
    for name in PARSING_CONTEXT:
        os.environ.pop(name, None)
    sys.path += [str(path.resolve().parent), str(Path.cwd())]
    if path.suffix != ".py" or path.is_dir():
        shards = shards_stated_in([*path.glob("*.py"), *path.parent.glob("*.py")])
        return Opened([Usage(blueprint_at(path, environment), shards)], {})
    if environment:
        os.environ[ENVIRONMENT_VARIABLE] = environment
    source = Source(str(path), GameException)
    logging.getLogger("airconditioner").addFilter(lambda _: False)  # The command reports problems itself.
    with recording() as usages:
        try:
            names = runpy.run_path(str(path), run_name=path.stem)
        except AirconditionerException:
            if not usages:
                raise
            names = {}
        except (Exception, SystemExit) as error:
            raise exception_for([_crash(error, path, source)]) from None
    if not usages:
        hint = "name a YAML folder, or the DAG file that builds it"
        raise exception_for([Problem(Place(source), "this file makes no DAGBuilder", hint)])
    return Opened(usages, names)


def _crash(error: BaseException, path: Path, source: Source) -> Problem:
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    source.text = path.read_text(errors="replace")
    line = (lines[-1] if lines else getattr(error, "lineno", None)) or 0
    return Problem(Place(source, line, 1), f"the DAG file fails: {error}", "mend the Python code")
