"""A draft as the four parts of a project, which are then read like any YAML."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from airconditioner.diagnostics import Misread, Place, Problems
from airconditioner.oozie.draft import Draft, Task, Way
from airconditioner.oozie.files import Text
from airconditioner.source.documents import SECTIONS, Documents, Section
from airconditioner.source.nodes import Entry, Map, Node, Scalar, Seq, Tagged, text_node

_MACROS = "airconditioner.runtime.oozie.macros"
_HOISTED = ("application", "name_node", "resource_manager")
_ALWAYS_STATED = ("cases", "operations", "message", "subject", "body", "streaming", "pipes")


class Tag(NamedTuple):
    name: str
    content: object


def parts_of(draft: Draft, *, private: bool = False) -> dict[str, Map]:
    """With `private`, tasks belong to their clusters, so that other games of the project may have the same names."""
    settings = {task_id: _stated(task.settings) for task_id, task in draft.tasks.items()}
    _simplify_sole_kill(draft.tasks, settings)
    members: dict[str, list[Text]] = {}
    tasks, dependencies = {}, {}
    for task_id, task in draft.tasks.items():
        cluster = f"{draft.id}.{task.group}" if task.group else draft.id
        members.setdefault(cluster, []).append(Text(task_id, task.place))
        key = Text(f"{cluster}/{task_id}" if private else task_id, task.place)
        tasks[key] = settings[task_id]
        if task.needs:
            dependencies[key] = _dependencies(task, plain="trigger_rule" in settings[task_id])
    clusters = {
        cluster: {**({"group": True} if cluster != draft.id else {}), **_hoisted([settings[name] for name in names])}
        for cluster, names in members.items()
    }
    game = {
        "platform": "oozie",
        "timezone": "UTC",
        **draft.settings,
        **({"params": draft.params} if draft.params else {}),
        "user_defined_macros": {"oozie": Tag("!object", _MACROS)},
        "clusters": clusters if any(clusters.values()) else list(clusters),
    }
    data: dict[str, Mapping[Any, Any]] = {
        "games": {draft.id: game},
        "tasks": tasks,
        "clusters": members,
        "dependencies": dependencies,
    }
    return {name: _mapping(part, draft.place) for name, part in data.items()}


def documents_of(draft: Draft, folder: Path) -> Documents:
    """For a DAG that is built straight from the XML, where the applications' files lie."""
    problems = Problems(draft.problems)
    parts = {"games": _mapping({draft.id: {}}, draft.place)}
    if not problems.errors:
        with problems.noting():
            parts = parts_of(draft)
    game = parts["games"][draft.id].value
    if isinstance(game, Map) and draft.search_path:
        game.update(_mapping({"template_searchpath": list(map(str, draft.search_path))}, draft.place))
    sections = {name: Section(parts.get(name, Map(draft.place)), Problems(), name in parts) for name in SECTIONS}
    return Documents(sections, problems, folder)


def _stated(settings: dict[str, Any]) -> dict[str, Any]:
    """A mapper may return None, False or nothing for what the XML does not state."""
    is_ours = str(settings["type"]).startswith("oozie_")
    return {
        name: value
        for name, value in settings.items()
        if value is not None
        and (
            value
            or name in _ALWAYS_STATED
            or not (is_ours or name in ("blocked_by", "outlets", "retry_exponential_backoff"))
        )
    }


def _simplify_sole_kill(tasks: Mapping[str, Task], settings: dict[str, dict[str, Any]]) -> None:
    """If every failure that ends the run leads to one kill node, a trigger rule says so without any helper task."""
    fatal = {
        task_id: [way.failed and not way.handled for ways in task.needs for way in ways]
        for task_id, task in tasks.items()
    }
    kills = [task_id for task_id, ways in fatal.items() if any(ways)]
    if len(kills) == 1 and all(fatal[kills[0]]):
        settings[kills[0]]["trigger_rule"] = "one_failed"


def _dependencies(task: Task, *, plain: bool) -> list[object]:
    if plain:
        return [way.task for ways in task.needs for way in ways]
    return [
        _way(ways[0]) if len(ways) == 1 else {"any": list(map(_way, ways))}
        for ways in dict.fromkeys(map(tuple, task.needs))
    ]


def _way(way: Way) -> object:
    if way.failed:
        return {"task": way.task, "when": "failed", **({"handled": True} if way.handled else {})}
    return way.task if way.branch is None else {"task": way.task, "branch": way.branch}


def _hoisted(tasks: list[dict[str, Any]]) -> dict[str, Any]:
    """Moves what all actions of a cluster agree on to the cluster's options."""
    actions = [task for task in tasks if str(task["type"]).startswith("oozie_") and task.keys() & set(_HOISTED)]
    others = [task for task in tasks if task["type"] in ("oozie_fs", "oozie_email") and not task.keys() & set(_HOISTED)]
    options = {}
    for name in _HOISTED if len(actions) > 1 and not others else ():
        if len({task.get(name) for task in actions}) == 1 and name in actions[0]:
            options[name] = actions[0][name]
            for task in actions:
                del task[name]
    return options


def _mapping(data: Mapping[Any, Any], place: Place) -> Map:
    keys = (text_node(str(key), getattr(key, "place", place)) for key in data)
    return Map(place, (Entry(key, _node(value, key.place)) for key, value in zip(keys, data.values(), strict=True)))


def _node(value: object, place: Place) -> Node:
    if isinstance(value, str):
        return text_node(str(value), getattr(value, "place", place))
    if isinstance(value, Tag):
        return Tagged(value.name, _node(value.content, place), place)
    if isinstance(value, Mapping):
        return _mapping(value, place)
    if isinstance(value, list | tuple):
        return Seq(place, (_node(item, place) for item in value))
    if isinstance(value, datetime):
        return text_node(f"{value:%Y-%m-%dT%H:%M:%S}Z", place)
    if value is None or isinstance(value, int | float):
        return Scalar(value, "null" if value is None else str(value).lower(), place)
    message = f"a mapper returned a {type(value).__name__}, which YAML cannot hold"
    raise Misread(place, message, "return text, numbers, lists and dicts")
