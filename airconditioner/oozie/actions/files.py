"""The actions that work on file systems."""

from __future__ import annotations

from typing import Any

from airconditioner.oozie.actions.action import Action
from airconditioner.oozie.actions.common import cluster, configured, fs_operations, launched


def fs(action: Action) -> dict[str, Any]:
    return {"type": "oozie_fs", "operations": fs_operations(action), **cluster(action), **configured(action)}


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
