"""A task's arguments, params and dates out of their layers."""

from __future__ import annotations

from datetime import tzinfo
from typing import NamedTuple

from airconditioner.diagnostics import GameException, Problems, quote
from airconditioner.model.base import NOTHING
from airconditioner.model.games import DATES
from airconditioner.model.project import Project
from airconditioner.names import check_id
from airconditioner.plan import TaskPlan, Window
from airconditioner.resolve.formatting import fill_map, has_tag
from airconditioner.resolve.games import Head
from airconditioner.resolve.params import add_params
from airconditioner.resolve.roster import Roster, Seat
from airconditioner.resolve.windows import read_window
from airconditioner.source.merge import overlay
from airconditioner.source.nodes import Map


class Layer(NamedTuple):
    args: Map
    params: Map
    window: Window


_NO_DATES = Window()


def stack(layers: list[Map], zone: tzinfo, problems: Problems) -> Layer:
    """Weakest first: an argument replaces, params add up, and dates narrow."""
    args, params, window = Map(layers[-1].place), NOTHING, _NO_DATES
    for layer in layers:
        for name, entry in layer.items():
            if name == "params":
                params = add_params(params, entry, problems)
            elif name not in DATES:
                args[name] = entry.over(args[name]) if name in args else entry
        if not layer.keys().isdisjoint(DATES):
            window = window.narrowed(read_window(layer, zone, problems))
    return Layer(args, params, window)


def cluster_layers(head: Head, problems: Problems) -> dict[str, Layer]:
    return {
        use.name.text: stack([fill_map(use.options.arguments, head.params, problems)], head.zone, problems)
        for use in head.game.clusters
    }


def plan_tasks(
    project: Project, head: Head, roster: Roster, clusters: dict[str, Layer], problems: Problems
) -> dict[str, TaskPlan]:
    windows = {name: head.window.narrowed(layer.window) for name, layer in clusters.items()}
    tasks = {}
    for task_id, seat in roster.seats.items():
        name = seat.use.name.text
        cluster, own = clusters[name], _own_layer(project, head, task_id, seat, problems)
        window = windows[name] if own.window is _NO_DATES else windows[name].narrowed(own.window)
        params = overlay(cluster.params, own.params) if cluster.params else own.params
        tasks[task_id] = TaskPlan(
            task_id, seat.variant, name, seat.member, cluster.args, own.args, params, window, window
        )
    _check_overrides(project, head, roster, problems)
    return tasks


def _own_layer(project: Project, head: Head, task_id: str, seat: Seat, problems: Problems) -> Layer:
    """Games share the result, unless it depends on the game through an override or a `!format`."""
    layers = [seat.member_arguments, seat.variant.arguments]

    def for_any_game(found: Problems) -> Layer | None:
        check_id(task_id, "task", seat.variant.task.place, found)
        return None if any(has_tag(layer, "!format") for layer in layers) else stack(layers, head.zone, found)

    shared = project.once(("layer", seat.member, id(seat.variant), head.zone), for_any_game, problems)
    override = head.game.overrides.node(task_id)
    if isinstance(override, Map):
        layers.append(override)
    elif shared is not None:
        return shared
    return stack([fill_map(layer, head.params, problems) for layer in layers], head.zone, problems)


def _check_overrides(project: Project, head: Head, roster: Roster, problems: Problems) -> None:
    for name, entry in head.game.overrides.items():
        if name in roster or roster.is_left_out_on_purpose(name) or not roster.known_in_full:
            continue
        if project.task(entry.key, problems, GameException) and head.lineage[-1].holds(entry):
            reason, remedy = roster.why_absent(name)
            problems.warn(
                entry.place, f"the override of {quote(name)} has no effect: {reason}", f"{remedy}, or remove this"
            )
