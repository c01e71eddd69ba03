"""The actions that work on file systems."""

from __future__ import annotations

from typing import Any

from airconditioner.oozie.actions.action import Action
from airconditioner.oozie.actions.built_in import built_in
from airconditioner.oozie.actions.common import cluster, configured, launched
from airconditioner.oozie.actions.operations import operation
from airconditioner.oozie.fs_operations import OPERATIONS


@built_in
def fs(action: Action) -> dict[str, Any]:
    operations = [operation(action, child) for child in action.children(*OPERATIONS)]
    return {"type": "oozie_fs", "operations": operations, **cluster(action), **configured(action)}


@built_in
def git(action: Action) -> dict[str, Any]:
    action.needs(client="git")
    return {
        "type": "oozie_git",
        "repository": action.text("git-uri", required=True),
        "branch": action.text("branch"),
        "key_path": action.text("key-path"),
        "destination": action.text("destination-uri", required=True),
        **launched(action, files=False),
    }
