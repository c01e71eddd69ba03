"""Problems as text, as JSON and as GitHub annotations."""

from __future__ import annotations

import copy
import json
import os
import re
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import IO

import click

from airconditioner.diagnostics import Problem, Source, render

_COLOURS = {"error": "red", "warning": "yellow"}


def show_problems(problems: Sequence[Problem], *, err: bool = True, file: IO[str] | None = None) -> None:
    for problem in _from_here(problems):
        label = f" {problem.severity}:"
        text = render([problem]).replace(label, click.style(label, fg=_COLOURS[problem.severity], bold=True), 1)
        click.echo(text + "\n", err=err, file=file)


def problems_as_json(problems: Sequence[Problem]) -> str:
    listed = [
        {
            "severity": problem.severity,
            "file": problem.place.source.name,
            "line": problem.place.line or 1,
            "column": problem.place.column or 1,
            "message": problem.message,
            "hint": problem.hint,
            "games": list(problem.games),
        }
        for problem in _from_here(problems)
    ]
    return json.dumps({"problems": listed}, indent=2)


def problems_as_annotations(problems: Sequence[Problem]) -> Iterable[str]:
    for problem in _from_here(problems):
        source, line, column, width = problem.place
        affects = render([problem._replace(hint="")]).splitlines()[-1].strip() if problem.games else ""
        text = "\n".join(filter(None, [problem.message, problem.hint, affects]))
        position = f"line={line or 1},col={column or 1},endColumn={(column or 1) + max(width, 1) - 1}"
        yield f"::{problem.severity} file={_escaped(source.name, ':,')},{position}::{_escaped(text)}"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _escaped(text: str, also: str = "") -> str:
    return re.sub(f"[%\r\n{also}]", lambda match: f"%{ord(match[0]):02X}", text)


def _from_here(problems: Sequence[Problem]) -> list[Problem]:
    """With paths from the working directory, which editors and GitHub can follow."""

    @cache
    def relative(source: Source) -> Source:
        path = Path(os.path.normpath(source.name))
        inside = path.is_relative_to(Path.cwd())
        moved = copy.copy(source)
        moved.name = moved.short_name = str(path.relative_to(Path.cwd())) if inside else source.name
        return moved

    return [
        problem._replace(place=problem.place._replace(source=relative(problem.place.source))) for problem in problems
    ]
