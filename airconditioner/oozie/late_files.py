"""A job-xml file that only a run can read, such as one on HDFS."""

from __future__ import annotations

from pathlib import Path

from airconditioner.diagnostics import Misread, Problems
from airconditioner.oozie.actions.common import of_hadoop_kept
from airconditioner.oozie.draft import Draft
from airconditioner.oozie.files import Text
from airconditioner.oozie.library import Library
from airconditioner.oozie.needs import Needs
from airconditioner.oozie.scope import Scope
from airconditioner.oozie.templates import Code, Templates, template


class _AtRunTime(Templates):
    def property(self, name: str, place: object, *, required: bool = True) -> Code:
        """Hadoop's own files refer to its settings in the same way, and those references must stay."""
        otherwise = f"${{{name}}}" if required else ""
        return Code(f"oozie.first_not_null(oozie.conf({name!r}), {otherwise!r})", "text")


def templates_of(path: Path) -> dict[str, str]:
    library = Library(path)
    root = library.xml(path)
    draft = Draft("", root.place, library, set(), Problems(), is_triggered=False)
    templates = _AtRunTime(Scope(path, Text("", root.place), {}, "workflow"), draft, Needs(draft), "workflow")
    found = {
        str(name): template(templates.pieces(of_hadoop_kept(value)))
        for name, value in library.configuration_file(path).items()
    }
    if draft.problems.errors:
        raise Misread(*draft.problems.errors[0][:3])
    return found
