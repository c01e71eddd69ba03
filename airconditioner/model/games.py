"""games.yaml: a game, its use of a cluster, and how one game is laid over another."""

from __future__ import annotations

from typing import Annotated, NamedTuple
from zoneinfo import ZoneInfo

from pydantic import Field, WithJsonSchema

from airconditioner.diagnostics import Problems, quote
from airconditioner.model.base import (
    NAME_SCHEMA,
    Arguments,
    Flag,
    Model,
    Name,
    Names,
    empty,
    mapping_of,
    one_or_many,
    read_arguments,
    read_by,
    read_each,
    ref,
    simply,
)
from airconditioner.source.dates import as_zone
from airconditioner.source.merge import Merge, merge, merge_entries
from airconditioner.source.nodes import Entry, Map, Node, Scalar, as_list, as_mapping, as_name, is_blank, text_node

DATES = ("start_date", "end_date")


class ClusterOptions(Model):
    """What a game says about one of its clusters. Any other key is an argument for the cluster's tasks."""

    exclude: Names = Field(default=(), description="Tasks of the cluster that this game leaves out.")
    group: Flag = Field(default=None, description="Draw the cluster as a task group.")
    arguments: Arguments = Field(default_factory=empty)


class ClusterUse(NamedTuple):
    name: Scalar
    options: ClusterOptions


def _cluster_entries(node: Node) -> list[Entry] | None:
    """Each cluster with its options, however they are listed; None if an item is neither name nor mapping."""
    entries: list[Entry] = []
    for item in as_list(node):
        if isinstance(item, Map):
            entries += item.values()
        elif isinstance(item, Scalar) and item.is_text:
            entries.append(Entry(item, Map(item.place)))
        else:
            return None
    return entries


def _read_clusters(node: Node, subject: str, problems: Problems) -> tuple[ClusterUse, ...]:
    def entries_of(item: Node) -> list[Entry]:
        return _cluster_entries(item if isinstance(item, Map) else as_name(item, f"each item of {subject}")) or []

    uses: dict[str, ClusterUse] = {}
    for entry in (entry for entries in read_each(node, entries_of, problems) for entry in entries):
        if entry.name in uses:
            note = problems.error if entry.value else problems.warn
            note(entry.place, f"cluster {quote(entry.name)} is listed twice", "remove one of them")
            continue
        options = ClusterOptions()
        with problems.noting():
            options = ClusterOptions.read(entry.value, f"the options of cluster {quote(entry.name)}", problems)
        uses[entry.name] = ClusterUse(entry.key, options)
    return tuple(uses.values())


def _read_overrides(node: Node, subject: str, problems: Problems) -> Map:
    overrides = Map(node.place)
    for name, entry in as_mapping(node, subject).items():
        with problems.noting():
            overrides[name] = entry._replace(
                value=read_arguments(entry.value, f"the override of {quote(name)}", problems)
            )
    return overrides


_CLUSTERS_SCHEMA = one_or_many({"anyOf": [NAME_SCHEMA, mapping_of(ref("ClusterOptions"))]})
Clusters = Annotated[tuple[ClusterUse, ...], read_by(_read_clusters), WithJsonSchema(_CLUSTERS_SCHEMA)]
Overrides = Annotated[Map, read_by(_read_overrides), WithJsonSchema(mapping_of(ref("arguments")))]
Params = Annotated[Map, read_by(read_arguments), WithJsonSchema({"type": ["object", "null"]})]
Zone = Annotated[ZoneInfo | None, simply(as_zone), WithJsonSchema({"type": "string"})]


class Game(Model):
    """One DAG. Any other key is an argument of Airflow's DAG."""

    platform: Name = Field(default=None, description="Picks each task's variant, within the profile.")
    profile: Name = Field(default=None, description="Picks each task's variant; 'default' unless stated.")
    default_args: Arguments = Field(default_factory=empty, description="Arguments for all tasks that accept them.")
    params: Params = Field(default_factory=empty, description="Values for {{ params.x }} in every task.")
    clusters: Clusters = Field(default=(), description="The clusters whose tasks this game has.")
    overrides: Overrides = Field(default_factory=empty, description="This game's last word on single tasks.")
    extends: Names = Field(default=(), description="Templates or games that lie under this one, weakest first.")
    matrix: Params = Field(default_factory=empty, description="One DAG for each combination of these lists.")
    timezone: Zone = Field(default=None, description="The zone of the schedule and of dates without an offset.")
    data_interval: Flag = Field(default=None, description="Whether a run stands for the period that just ended.")
    arguments: Arguments = Field(default_factory=empty)


def with_one_home_each(game: Map) -> Map:
    """Airflow takes dates and params both on a DAG and in its default_args. Layers can only merge in one place."""
    stated = game.node("default_args")
    defaults = Map(game.place, stated.values() if isinstance(stated, Map) else ())
    dates = [game[key] for key in DATES if key in game and key not in defaults]
    if not (isinstance(stated, Map) or is_blank(stated)) or not (dates or "params" in defaults):
        return game
    moved = Map(game.place, game.values())
    for entry in dates:
        defaults[entry.name] = moved.pop(entry.name)
    if params := defaults.pop("params", None):
        moved["params"] = params._replace(value=_merge_unless_blank(moved.node("params") or params.value, params.value))
    moved["default_args"] = Entry(
        game["default_args"].key if stated is not None else text_node("default_args", game.place), defaults
    )
    return moved


def merge_games(weaker: Node, stronger: Node) -> Node:
    """As `merge`, but an empty game, cluster or `params:` says nothing and so takes nothing away."""
    return weaker if is_blank(stronger) else merge_entries(weaker, stronger, lambda key: _MERGES.get(key, merge))


def _merge_unless_blank(weaker: Node, stronger: Node) -> Node:
    return weaker if is_blank(stronger) else merge(weaker, stronger)


def _merge_clusters(weaker: Node, stronger: Node) -> Node:
    if is_blank(stronger):
        return weaker
    entries = _cluster_entries(weaker)
    listed = weaker if entries is None else Map(weaker.place, entries)
    return merge_entries(listed, stronger, lambda _: _merge_unless_blank)


_MERGES: dict[str, Merge] = {
    "clusters": _merge_clusters,
    **dict.fromkeys(["default_args", "params", "overrides", "matrix"], _merge_unless_blank),
}
