"""The actions that talk to another server, through Airflow's providers."""

from __future__ import annotations

import re
from typing import Any

from airconditioner.oozie.actions.action import Action
from airconditioner.oozie.actions.built_in import built_in
from airconditioner.oozie.actions.shell_text import shell_text
from airconditioner.oozie.files import Text


@built_in
def email(action: Action) -> dict[str, Any]:
    action.needs(package="apache-airflow-providers-smtp", connection="smtp_default", purpose="the mail server")
    return {
        "type": "oozie_email",
        **{
            tag: action.text(tag, required=tag in ("to", "subject", "body"))
            for tag in ("to", "cc", "bcc", "subject", "body")
        },
        "content_type": action.text("content_type"),
        "attachments": action.text("attachment"),
    }


@built_in
def ssh(action: Action) -> dict[str, Any]:
    purpose = "keys and port for ssh; without it, the worker's own keys"
    action.needs(package="apache-airflow-providers-ssh", connection="ssh_default", purpose=purpose)
    action.child("command", required=True)
    written = [child.text for child in action.children("command", "args")]
    arguments = [child.text for child in action.children("arg")]
    return {
        "type": "oozie_ssh",
        "host": action.text("host", required=True),
        "command": shell_text(action, written, split_by="shell_words"),
        "arguments": action.arguments(list(map(_unquoted, arguments))),
        "capture_output": action.flag("capture-output"),
    }


def _unquoted(written: Text) -> Text:
    """In Oozie the remote shell takes the quotes off."""
    return Text(written[1:-1], written.place) if re.fullmatch(r"""(["'])(?:(?!\1).)*\1""", written, re.S) else written
