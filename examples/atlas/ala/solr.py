"""Collections and aliases, through SOLR's Collections API."""

import re
from typing import Any

from pydantic import validate_call

from ala.web import get_json


def live_collection(url: str, alias: str) -> str:
    """Empty before the first index."""
    return str(_status(url).get("aliases", {}).get(alias, ""))


def create_collection(url: str, name: str, configset: str) -> str:
    """One shard on each node. Further replicas would only slow the indexing down."""
    nodes = sorted(_status(url)["live_nodes"])
    _act(url, "CREATE", name=name, numShards=len(nodes), createNodeSet="EMPTY", **{"collection.configName": configset})
    for number, node in enumerate(nodes, start=1):
        _act(url, "ADDREPLICA", collection=name, shard=f"shard{number}", node=node, preferredLeader="true")
    return name


@validate_call
def add_replicas(url: str, collection: str, copies: int) -> None:
    """Until each shard has that many, on the nodes that follow its own. So a second try adds only what is missing."""
    status = _status(url)
    nodes = sorted(status["live_nodes"])
    for index, (shard, state) in enumerate(status["collections"][collection]["shards"].items()):
        for copy in range(len(state["replicas"]), copies):
            _act(url, "ADDREPLICA", collection=collection, shard=shard, node=nodes[(index + copy) % len(nodes)])


def switch_alias(url: str, alias: str, collection: str) -> None:
    _act(url, "REBALANCELEADERS", collection=collection)
    _act(url, "CREATEALIAS", name=alias, collections=collection)


def remove_old_collections(url: str, alias: str, keep: list[str]) -> list[str]:
    """Those that an earlier index made, and that no alias names."""
    status = _status(url)
    kept = {*keep, *",".join(status["aliases"].values()).split(",")}
    dated = re.escape(alias) + r"-\d{4}(-\d\d){4}"
    old = sorted(name for name in status["collections"] if re.fullmatch(dated, name) and name not in kept)
    for name in old:
        _act(url, "DELETE", name=name)
    return old


def _status(url: str) -> Any:
    return _act(url, "CLUSTERSTATUS")["cluster"]


def _act(url: str, action: str, **query: object) -> Any:
    answer = get_json(url, "admin/collections", {"action": action, **query, "wt": "json"})
    if "failure" in answer:  # SOLR reports that of a node with status 200.
        raise RuntimeError(f"SOLR's {action} failed: {answer['failure']}")
    return answer
