"""The actions that talk to another server, through Airflow's providers."""

from __future__ import annotations

import re
from typing import Any

from airconditioner.oozie.actions.action import Action
from airconditioner.oozie.files import Text
from airconditioner.oozie.templates import Code, Piece, template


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


def ssh(action: Action) -> dict[str, Any]:
    purpose = "keys and port for ssh; without it, the worker's own keys"
    action.needs(package="apache-airflow-providers-ssh", connection="ssh_default", purpose=purpose)
    action.child("command", required=True)
    written = [child.text for child in action.children("command", "args")]
    arguments = [child.text for child in action.children("arg")]
    return {
        "type": "oozie_ssh",
        "host": action.text("host", required=True),
        "command": _for_the_remote_shell(action, Text(" ".join(written), written[0].place)),
        "arguments": action.arguments(list(map(_unquoted, arguments))),
        "capture_output": action.flag("capture-output"),
    }


def _unquoted(written: Text) -> Text:
    """In Oozie the remote shell takes the quotes off."""
    return Text(written[1:-1], written.place) if re.fullmatch(r"""(["'])(?:(?!\1).)*\1""", written, re.S) else written


def _for_the_remote_shell(action: Action, written: Text) -> Text:
    """What the XML spells out is the shell's code. A value is quoted, and outside quotes split into words."""
    draft, _, _, templates, *_ = action.surroundings
    found: list[Piece] = []
    inside = ""
    for piece in templates.pieces(draft.without_passwords(written, action.name, one_argument=False)):
        if isinstance(piece, Code):
            whole = inside or piece.jinja.startswith("oozie.password(")
            found += [inside, Code(f"oozie.{'shell_word' if whole else 'shell_words'}({piece.jinja})", "text"), inside]
            continue
        found.append(
            re.sub(r"\s+", lambda space: " " if "\n" in space[0] else space[0], piece)
        )  # A line break in the XML starts no new command.
        at = 0
        while at < len(piece):
            if piece[at] in "'\"" and inside in ("", piece[at]):
                inside = "" if inside else piece[at]
            at += 2 if piece[at] == "\\" and inside != "'" else 1
    return Text(template(found), written.place)
