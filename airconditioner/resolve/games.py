"""A game before its tasks: what it inherits, its params, its zone and its window."""

from __future__ import annotations

from datetime import tzinfo
from typing import NamedTuple

from airconditioner.diagnostics import Place, Problems, closest, quote, suggest
from airconditioner.model.base import NOTHING, read_arguments
from airconditioner.model.games import DATES, Game
from airconditioner.model.project import Project
from airconditioner.names import DEFAULT, check_id
from airconditioner.plan import Window
from airconditioner.resolve.catalogue import Listing, lineage_of, merged, sole_combination
from airconditioner.resolve.formatting import fill, fill_map
from airconditioner.resolve.params import add_params
from airconditioner.resolve.windows import read_window
from airconditioner.source.dates import zone_of
from airconditioner.source.nodes import Entry, Map, is_blank, text_node

DEFAULT_SCHEDULE = "@daily"


class Head(NamedTuple):
    """`platform` is None where the game's variants cannot be told."""

    id: str
    lineage: tuple[Entry, ...]
    written: Map
    game: Game
    platform: str | None
    profile: str
    zone: tzinfo
    args: Map
    defaults: Map
    params: Map
    window: Window
    sound: bool  # False where a part of the lineage is lost, so that what is missing may lie there.

    @property
    def place(self) -> Place:
        return self.lineage[-1].place


def read_head(project: Project, game_id: str, listing: Listing, zone: tzinfo, problems: Problems) -> Head:
    check_id(game_id, "game", listing.entry.place, problems)
    lost = Problems()
    lineage = lineage_of(project, listing.entry, lost)
    written = merged(lineage, lost)
    problems += lost
    combination = listing.combination
    if "{" not in listing.entry.name and isinstance(matrix := written.node("matrix"), Map):
        with problems.noting():
            combination = sole_combination(listing.entry, matrix)
    for key in ("platform", "profile"):
        if key in combination and not (key in written and listing.entry.holds(written[key])):
            written[key] = combination[key].over(written.get(key))
        elif key in combination and (f"{{{key}}}" in listing.entry.name or listing.entry.holds(combination[key])):
            problems.error(written[key].place, f"the matrix sets {quote(key)} too", "remove one of them")
    matrix_entry = written.get("matrix")
    if combination:
        del written["matrix"]  # Each of its games would read all of its lists anew.
    game = Game.read(written, f"game {quote(game_id)}", problems)
    if "platform" not in written and not lost:
        hint = suggest(game_id, [DEFAULT], "add 'platform: ...'")
        _complain_of_missing(game_id, "platform", written, listing.entry.place, hint, problems)

    params = _params(
        game_id,
        listing.entry,
        game,
        [written.get("params"), _from_matrix(matrix_entry, combination, problems)],
        problems,
    )
    args, defaults = (fill_map(part, params, problems) for part in (game.arguments, game.default_args))
    zone = game.timezone or zone_of(defaults.node("start_date")) or zone
    window = read_window(defaults, zone, problems).narrowed(read_window(args, zone, problems))
    args = Map(args.place, (entry for entry in args.values() if entry.name not in DATES))
    if "schedule" not in args:
        default = text_node(DEFAULT_SCHEDULE, listing.entry.place)
        args["schedule"] = Entry(text_node("schedule", default.place), default)
    defaults = Map(defaults.place, (entry for entry in defaults.values() if entry.name not in DATES))
    known = game.platform is not None and (game.profile is not None or "profile" not in written)
    platform = game.platform.text if game.platform and known else None
    profile = game.profile.text if game.profile else DEFAULT
    return Head(game_id, lineage, written, game, platform, profile, zone, args, defaults, params, window, not lost)


def check_needs_of_tasks(head: Head, problems: Problems) -> None:
    """What a game must state once it has a task."""
    stated = head.written.node("default_args")
    if not head.sound or not (isinstance(stated, Map) or is_blank(stated)):
        return
    defaults = head.game.default_args
    for key, example in (("start_date", "2026-03-04"), ("owner", "data-team")):
        if is_blank(defaults.node(key)):
            hint = f"add '{key}: {example}' to the default_args of the game or of 'default'"
            _complain_of_missing(head.id, key, defaults, head.place, hint, problems)


def _complain_of_missing(game_id: str, key: str, written: Map, place: Place, hint: str, problems: Problems) -> None:
    misspelt = closest(key, written.keys() - {"end_date"}, cutoff=0.75)
    if misspelt is None:
        problems.error(place, f"game {quote(game_id)} has no {quote(key)}", hint)
    else:
        problems.error(
            written[misspelt].place,
            f"{quote(key)} is missing, but there is {quote(misspelt)}",
            f"did you mean {quote(key)}?",
        )


def _from_matrix(matrix: Entry | None, combination: Map, problems: Problems) -> Entry | None:
    values = Map(
        combination.place, (entry for entry in combination.values() if entry.name not in ("platform", "profile"))
    )
    return matrix and matrix._replace(value=read_arguments(values, "'matrix'", problems))


def _params(game_id: str, entry: Entry, game: Game, layers: list[Entry | None], problems: Problems) -> Map:
    params = NOTHING
    for layer in layers:
        params = add_params(params, layer, problems)
    reserved = {
        "game": text_node(game_id, entry.place),
        "platform": game.platform or text_node("", entry.place),
        "profile": game.profile or text_node(DEFAULT, entry.place),
    }
    params = Map(entry.place, params.values())
    for name, given in reserved.items():
        params[name] = Entry(text_node(name, given.place), text_node(given.text, given.place))
    for name, param in params.items():  # In order, so that one may build on another.
        params[name] = param._replace(value=fill(param.value, params, problems))
    return params
