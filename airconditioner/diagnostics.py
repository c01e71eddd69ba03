"""Problems, their places, and the exceptions that carry them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Literal, NamedTuple

from airconditioner.secrets import mask_lines, starts_afresh

_GAMES_NAMED = 3
_EXCERPT_WIDTH = 160
_QUOTE_WIDTH = 80
_LONGEST_COMPARED = 250


class AirconditionerException(Exception):
    """Raised for bad input. `problems` lists everything that is wrong with it."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(render(self.problems))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problems,)


class GameException(AirconditionerException):
    """A game or a cluster is wrong."""


class NoTaskException(AirconditionerException):
    """A task is not defined, or has no variant for a game."""


class TaskTypeException(AirconditionerException):
    """A task's type is missing or unknown, or its settings do not fit the type."""


class DependencyException(AirconditionerException):
    """A dependency cannot be met."""


Kind = type[AirconditionerException]
_STAGES: dict[Kind, int] = {GameException: 0, NoTaskException: 1, TaskTypeException: 1, DependencyException: 2}


class Source:
    """A file, or a position in a `conf` mapping. `kind` is what a mistake in it raises."""

    def __init__(self, name: str, kind: Kind, text: str = "", short_name: str = "") -> None:
        self.name = name
        self.kind = kind
        self.text = text
        self.short_name = short_name or name
        self._masked: dict[int, str] = {}

    @cached_property
    def lines(self) -> list[str]:
        return re.split("\r\n|[\n\r\x85\u2028\u2029]", self.text)  # The line breaks that YAML counts.

    def masked_line(self, index: int) -> str:
        """Masks the whole top-level entry around the line, which is all that bears on it."""
        if index not in self._masked:
            start = next((at for at in range(index, 0, -1) if starts_afresh(self.lines[at])), 0)
            after = range(index + 1, len(self.lines))
            end = next((at for at in after if starts_afresh(self.lines[at])), len(self.lines))
            self._masked.update(enumerate(mask_lines(self.lines[start:end]), start))
        return self._masked[index]


class Place(NamedTuple):
    """Lines and columns count from 1; line 0 stands for the source as a whole."""

    source: Source
    line: int = 0
    column: int = 0
    width: int = 1

    @property
    def is_masked(self) -> bool:
        if not 0 < self.line <= len(self.source.lines):
            return False
        spot = slice(self.column - 1, self.column + 1)
        return self.source.masked_line(self.line - 1)[spot] != self.source.lines[self.line - 1][spot]

    def __str__(self) -> str:
        return f"{self.source.short_name}:{self.line}" if self.line else self.source.short_name


class Problem(NamedTuple):
    place: Place
    message: str
    hint: str = ""
    severity: Literal["error", "warning"] = "error"
    kind: Kind | None = None  # Where it differs from the kind of the place's source.
    games: tuple[str, ...] = ()

    @property
    def exception_class(self) -> Kind:
        return self.kind or self.place.source.kind


class Misread(Exception):
    """Abandons one value. Whoever reads the values around it notes the problem and goes on."""

    def __init__(self, place: Place, message: str, hint: str = "", kind: Kind | None = None) -> None:
        self.problem = Problem(place, message, hint, kind=kind)


class Problems(list[Problem]):
    """What one stage has found so far."""

    def error(self, place: Place, message: str, hint: str = "", kind: Kind | None = None) -> None:
        self.append(Problem(place, message, hint, kind=kind))

    def warn(self, place: Place, message: str, hint: str = "") -> None:
        self.append(Problem(place, message, hint, "warning"))

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except Misread as misread:
            self.append(misread.problem)

    @property
    def places_of_errors(self) -> set[Place]:
        return {problem.place for problem in self.errors}

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self if problem.severity == "error"]


class Report:
    """Each problem once, with the games that it reaches."""

    def __init__(self) -> None:
        self._games: dict[Problem, dict[str, None]] = {}

    def add(self, problems: Iterable[Problem], game: str | None = None) -> None:
        for problem in problems:
            games = self._games.setdefault(problem, {})
            if game is not None:
                games[game] = None

    @property
    def problems(self) -> Problems:
        return in_order(problem._replace(games=tuple(games)) for problem, games in self._games.items())


def in_order(problems: Iterable[Problem]) -> Problems:
    """Without repeats, by stage (games, tasks, dependencies) and then by place."""

    def position(problem: Problem) -> tuple[int, str, int, int]:
        return _STAGES[problem.exception_class], problem.place.source.name, problem.place.line, problem.place.column

    return Problems(sorted(dict.fromkeys(problems), key=position))


def exception_for(errors: Iterable[Problem]) -> AirconditionerException:
    ordered = in_order(errors)
    return ordered[0].exception_class(ordered)


def closest(name: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    from rapidfuzz import fuzz, process  # A project without mistakes never needs it.

    # The first of equally good matches wins, and that must be the same one in every process.
    choices = sorted(known) if isinstance(known, set | frozenset) else list(known)
    matches = process.extract(name[:_LONGEST_COMPARED], choices, scorer=fuzz.ratio, limit=2, score_cutoff=cutoff * 100)
    in_lower_case = name.lower() if name != name.lower() and name.lower() in choices else None
    return in_lower_case or next((match for match, _, _ in matches if match != name), None)


def suggest(name: str, known: Iterable[str], otherwise: str) -> str:
    match = closest(name, known)
    return otherwise if match is None else f"did you mean {quote(match)}?"


def install_extra(extra: str, package: str) -> str:
    """The command names the package: asked for ours by name, pip may fetch a stranger's from PyPI."""
    return f"add Airconditioner's extra '{extra}', or: pip install {package}"


def quote(text: str) -> str:
    return repr(text if len(text) <= _QUOTE_WIDTH else text[:_QUOTE_WIDTH] + "...")


def listing(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(names) if len(names) <= most else f"{', '.join(names[:most])} and {len(names) - most} more"


def render(problems: Iterable[Problem]) -> str:
    return "\n\n".join(map(_render_one, problems))


def _render_one(problem: Problem) -> str:
    source, line, column, _ = problem.place
    position = f"{source.name}:{line}:{column}" if line else source.name
    lines = [f"{position}: {problem.severity}: {problem.message}"]
    if source.text and 0 < line <= len(source.lines):
        text, marker = _excerpt(problem.place)
        lines += [f"{line:>5} | {text}".rstrip(), f"{'':>{max(5, len(str(line)))}} | {marker} {problem.hint}".rstrip()]
    elif problem.hint:
        lines.append(f"   hint: {problem.hint}")
    if problem.games:
        lines.append(f"   affects: {listing(problem.games, _GAMES_NAMED)}")
    return "\n".join(lines)


def _excerpt(place: Place) -> tuple[str, str]:
    """The part of the source line around the place, and the carets to stand under it."""
    text = place.source.masked_line(place.line - 1)
    start = min(place.column - 1, len(text))
    cut = max(0, start - _EXCERPT_WIDTH // 2) if len(text) > _EXCERPT_WIDTH else 0
    text = "".join(letter if letter.isprintable() else " " for letter in text[cut : cut + _EXCERPT_WIDTH])
    start -= cut
    return text, " " * start + "^" * max(1, min(place.width, len(text) - start))
