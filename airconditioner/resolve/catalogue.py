"""Which games there are: the entries of games.yaml, with templates left out and matrices expanded."""

from __future__ import annotations

import itertools
import math
import re
from functools import reduce
from typing import NamedTuple

from airconditioner.diagnostics import Misread, Problem, Problems, quote, suggest
from airconditioner.model.base import NOTHING, read_names
from airconditioner.model.games import merge_games, with_one_home_each
from airconditioner.model.project import Guests, Project, is_hidden
from airconditioner.names import DEFAULT
from airconditioner.source import limits
from airconditioner.source.nodes import Entry, Map, Node, as_list, as_mapping, as_name, mismatch, text_node

_PLACEHOLDER = r"\{(\w+)\}"


class Listing(NamedTuple):
    """A game's entry, with its values of the matrix, or with the problems that keep it from having any."""

    entry: Entry
    combination: Map = NOTHING
    problems: tuple[Problem, ...] = ()


def list_games(project: Project) -> dict[str, Listing]:
    games: dict[str, Listing] = {}
    for name, entry in project.games.entries.items():
        if name == DEFAULT or is_hidden(name) or entry.is_removal:
            continue
        try:
            listed = (
                _expand(project, entry, room=limits.MATRIX_GAMES - len(games)) if "{" in name else [(name, NOTHING)]
            )
        except Misread as misread:
            games[name] = Listing(entry, problems=(misread.problem,))
            continue
        for game, combination in listed:
            if game in games:
                games[game] = games[game]._replace(problems=(_defined_twice(game, games[game].entry, entry),))
            else:
                games[game] = Listing(_with_own_values(entry, combination), combination)
    for name, entry in project.games.entries.items():
        if entry.is_removal and games.pop(name, None) is None:  # Only a matrix can have made a game of that name.
            project.faults.append(mismatch(entry.value, name, "").problem)
    return games


def list_guests(guests: Guests | None) -> dict[str, Listing]:
    places = guests.places if guests else {}
    return {game: Listing(Entry(text_node(game, place), NOTHING)) for game, place in places.items()}


def lineage_of(project: Project, entry: Entry, problems: Problems) -> tuple[Entry, ...]:
    """`default`, then all that the entry extends, then the entry: each once, weakest first."""
    lineage: dict[str, Entry] = {}

    def visit(current: Entry, path: tuple[str, ...]) -> None:
        extends = current.value.node("extends") if isinstance(current.value, Map) else None
        for name in () if extends is None else read_names(extends, "'extends'", problems):
            parent = project.games.entries.get(name.text)
            if name.text in path:
                cycle = " -> ".join([*path[path.index(name.text) :], name.text])
                problems.error(name.place, f"'extends' goes in a circle: {cycle}", "remove one of its steps")
            elif len(path) >= limits.NESTING:
                problems.error(name.place, f"'extends' goes past the limit of {limits.NESTING} levels", "flatten it")
            elif parent is None:
                hint = suggest(name.text, project.games.entries, "define it in games.yaml")
                problems.extend(
                    project.games.unreadable or [Problem(name.place, f"unknown template {quote(name.text)}", hint)]
                )
            elif name.text not in lineage:
                visit(parent, (*path, name.text))
        lineage[current.name] = current

    default = project.games.entries.get(DEFAULT)
    if default is None:
        problems += project.games.unreadable  # It may be in the file that cannot be read.
    else:
        visit(default, (DEFAULT,))
    visit(entry, (entry.name,))
    return tuple(lineage.values())


def merged(lineage: tuple[Entry, ...], problems: Problems) -> Map:
    layers: list[Node] = [NOTHING]
    for entry in lineage:
        with problems.noting():
            layers.append(with_one_home_each(as_mapping(entry.value, quote(entry.name))))
    return as_mapping(reduce(merge_games, layers), "a game")


def sole_combination(entry: Entry, matrix: Map) -> Map:
    """The values of a matrix that an entry without placeholders may have: one for each key."""
    return _combinations(entry, matrix, room=1)[0][1]


def _expand(project: Project, entry: Entry, room: int) -> list[tuple[str, Map]]:
    problems = Problems()
    matrix = merged(lineage_of(project, entry, problems), problems).node("matrix")
    if matrix is None and problems:
        raise Misread(*problems[0][:3])
    return _combinations(entry, NOTHING if matrix is None else as_mapping(matrix, "'matrix'"), room)


def _combinations(entry: Entry, matrix: Map, room: int) -> list[tuple[str, Map]]:
    placeholders = re.findall(_PLACEHOLDER, entry.name)
    for key in placeholders:
        if key not in matrix:
            hint = suggest(key, matrix, f"add 'matrix: {{{key}: [...]}}'")
            raise Misread(entry.place, f"the name holds {{{key}}}, which is no key of the game's matrix", hint)
    axes = []
    for key, axis in matrix.items():
        values = as_list(axis.value)
        if not values:
            raise Misread(axis.place, f"matrix key {quote(key)} has no values", "list at least one")
        if key in placeholders:
            values = [as_name(value, f"each value of matrix key {quote(key)}") for value in values]
        elif len(values) > 1:
            message = f"the games of {quote(entry.name)} would share one name for all values of {quote(key)}"
            raise Misread(entry.place, message, f"put {{{key}}} into the name")
        axes.append([Entry(axis.key, value) for value in values])
    if (count := math.prod(map(len, axes))) > room:
        message = f"this matrix of {count:,} games takes the project past the limit of {limits.MATRIX_GAMES:,}"
        raise Misread(matrix.place, message, "shorten its lists, or split the project")
    combinations = [Map(matrix.place, entries) for entries in itertools.product(*axes)]
    return [(_name(entry.name, combination), combination) for combination in combinations]


def _with_own_values(entry: Entry, combination: Map) -> Entry:
    """With one value for each key of its matrix, so that no game has to go through the lists of all."""
    if not combination or not isinstance(entry.value, Map):  # Asking for the value would read an unread entry.
        return entry
    matrix = entry.value.get("matrix")
    if matrix is None or not isinstance(matrix.value, Map):
        return entry
    axes = Map(matrix.value.place, (combination.get(name, axis) for name, axis in matrix.value.items()))
    return entry._replace(value=Map(entry.value.place, [*entry.value.values(), matrix._replace(value=axes)]))


def _name(pattern: str, combination: Map) -> str:
    return re.sub(_PLACEHOLDER, lambda key: as_name(combination[key[1]].value, key[0]).text, pattern)


def _defined_twice(game: str, first: Entry, second: Entry) -> Problem:
    message = f"game {quote(game)} is defined twice, at {first.place} and {second.place}"
    hint = "remove the repeated name or matrix value"
    if ("{" in first.name) != ("{" in second.name):
        hint = "to set one game apart, take its value out of the matrix, and let both entries extend one template"
    return Problem(second.place, message, hint)
