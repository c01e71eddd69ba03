"""Says what a YAML parser's complaint means to the person who typed the file."""

import re

import yaml

from airconditioner.diagnostics import Misread, Place, Source
from airconditioner.source.limits import too_deep

_INDENTATION = "check the indentation, and put quotes around text that holds ': ' or starts with a special character"
_HINTS = {
    "while scanning a quoted scalar": "close the quote",
    "while parsing a quoted scalar": "use single quotes around text with backslashes",
    "while parsing a flow sequence": "close the '[' and separate its items with commas",
    "while parsing a flow mapping": "close the '{', or put quotes around text that starts with '{'",
    "while scanning a simple key": "add the ': ' after the key",
    "while scanning for the next token": "put quotes around text that starts with @, ` or %",
    "while scanning an alias": "put quotes around text that starts with *",
}


def place_after(source: Source, text_before: str) -> Place:
    return Place(source, text_before.count("\n") + 1, len(text_before) - text_before.rfind("\n"))


def explain_syntax_error(error: yaml.YAMLError, source: Source) -> Misread:
    if not isinstance(error, yaml.MarkedYAMLError) or error.problem_mark is None:
        before = source.text.encode()[: getattr(error, "position", 0)].decode(errors="ignore")
        return Misread(place_after(source, before), "YAML does not allow this control character", "delete it")
    mark, opened = error.problem_mark, error.context_mark
    if "maximum nesting depth" in (error.problem or ""):  # The parser looks ahead, and has a limit of its own.
        return too_deep(Place(source, mark.line + 1, mark.column + 1))
    line = source.lines[mark.line] if mark.line < len(source.lines) else ""
    if "\t" in line[: len(line) - len(line.lstrip())]:
        place = Place(source, mark.line + 1, line.index("\t") + 1)
        return Misread(place, "invalid YAML: this line is indented with a tab", "indent with spaces")
    for index in range(max(0, mark.line - 1), min(mark.line + 1, len(source.lines))):
        if found := re.search("(^ *|:|^ *-)\xa0", source.lines[index]):
            place = Place(source, index + 1, found.end())
            return Misread(place, "invalid YAML: this is a no-break space", "replace it with a plain space")
    context = error.context or ""
    # What was left open is noticed only further down.
    if opened is not None and context in _HINTS and opened.line < mark.line:
        mark = opened
    message = f"invalid YAML: {error.problem} {context}".rstrip()
    return Misread(Place(source, mark.line + 1, mark.column + 1), message, _HINTS.get(context, _INDENTATION))
