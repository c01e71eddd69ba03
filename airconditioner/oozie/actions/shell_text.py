"""Text that Oozie hands to a shell: an ssh command, or Java's options."""

from __future__ import annotations

import re

from airconditioner.oozie.actions.action import Action
from airconditioner.oozie.files import Text
from airconditioner.oozie.templates import Code, Piece, template


def shell_text(action: Action, written: list[Text], split_by: str | None = None) -> Text:
    """What the XML spells out keeps its meaning. A value stays one word inside quotes or after `name=`.

    Elsewhere it may stand for several, and the macro `split_by` quotes each of them.
    """
    draft, _, _, templates, _ = action.surroundings
    found: list[Piece] = []
    inside, is_assigned = "", False
    for text in written:
        found += [" "] if found else []
        is_assigned = False
        for piece in templates.pieces(draft.without_passwords(text, action.name, one_argument=False)):
            if isinstance(piece, Code):
                is_one = inside or is_assigned or piece.jinja.startswith("oozie.password(")
                macro = "shell_word" if is_one else split_by
                found += [inside, Code(f"oozie.{macro}({piece.jinja})", "text") if macro else piece, inside]
            else:  # A line break in the XML starts no new command.
                found.append(re.sub(r"\s+", lambda space: " " if "\n" in space[0] else space[0], piece))
                inside, is_assigned = _state_after(piece, inside, is_assigned)
    return Text(template(found), written[0].place)


def _state_after(code: str, inside: str, is_assigned: bool) -> tuple[str, bool]:
    """Which quote is open, and whether the last word has had its `=`."""
    at = 0
    while at < len(code):
        if code[at] in "'\"" and inside in ("", code[at]):
            inside = "" if inside else code[at]
        elif not inside and (code[at] == "=" or code[at].isspace()):
            is_assigned = code[at] == "="
        at += 2 if code[at] == "\\" and inside != "'" else 1
    return inside, is_assigned
