"""An action's element as a mapper reads it: texts come as templates, and what is never read is an error."""

from __future__ import annotations

import posixpath
import re
from pathlib import Path
from typing import NamedTuple

from airconditioner.diagnostics import Misread, Place, Problems, listing, quote, suggest
from airconditioner.oozie.draft import Draft
from airconditioner.oozie.elements import Element
from airconditioner.oozie.files import Text
from airconditioner.oozie.library import Library
from airconditioner.oozie.locating import belongs_to_application, is_file, shown
from airconditioner.oozie.passwords import is_password_flag
from airconditioner.oozie.scope import GAP, Scope
from airconditioner.oozie.templates import Templates, template


class Surroundings(NamedTuple):
    draft: Draft
    library: Library
    scope: Scope
    templates: Templates
    credentials: dict[str, Element]


class Action:
    """What a mapper is given. `name` is the node's, and `element` the action's own, such as <shell>."""

    def __init__(self, node: Element, element: Element, surroundings: Surroundings) -> None:
        self.name = node.attribute("name")
        self.node = node
        self.element = element
        self.surroundings = surroundings
        self.blocked_by: list[str] = []
        self._read: set[str] = set()

    @property
    def problems(self) -> Problems:
        return self.surroundings.draft.problems

    def text(self, tag: str, *, required: bool = False, secret: bool = False) -> Text | None:
        """The template for the text of a child element. A `secret` one comes from a connection."""
        child = self.child(tag, required=required)
        return self.template(child.text, secret=secret) if child else None

    def texts(self, tag: str, *, password_flag: str = "--password") -> list[Text]:
        """The templates for all child elements of a name. What follows the flag comes from a connection."""
        return self.arguments([child.text for child in self.children(tag)], password_flag)

    def arguments(self, written: list[Text], password_flag: str = "--password") -> list[Text]:
        is_secret = [False, *(text == password_flag or is_password_flag(text) for text in written)]
        pairs = zip(written, is_secret, strict=False)
        return [self.template(text, secret=secret and not text.startswith("--")) for text, secret in pairs]

    def flag(self, tag: str) -> bool:
        return self.child(tag) is not None

    def child(self, tag: str, *, required: bool = False) -> Element | None:
        self._read.add(tag)
        return self.element.required(tag) if required else self.element.one(tag)

    def children(self, *tags: str) -> list[Element]:
        self._read.update(tags)
        return self.element.all(*tags)

    def template(self, written: Text, *, secret: bool = False, one_argument: bool = True) -> Text:
        _, library, scope, templates, _ = self.surroundings
        result = templates.text(written, self.name, secret=secret, one_argument=one_argument)
        if (
            "oozie.app_path(" in result or "oozie.value(" in result
        ):  # It may point a program to a file of the application.
            with Problems().noting():
                for target in re.findall(rf"file://{re.escape(str(library.root))}/[^\s,;#'\"]+", scope.known(written)):
                    if (path := library.paths.file(target, scope).path) and path.is_file():
                        self.attach(path)
        return result

    def words(self, tag: str) -> Text | None:
        """The template for a child element that is split into arguments when the task runs."""
        child = self.child(tag)
        return self.template(child.text, one_argument=False) if child else None

    def own_or_file(self, written: Text) -> Text:
        """For a script or a jar, which may also be named as it stands in the working directory."""
        scope = self.surroundings.scope
        name = scope.known(written)
        linked = (re.split("[/#]", scope.known(child.text))[-1] for child in self.element.all("file", "archive"))
        if name.partition("/")[0] in linked or ("/" not in name and is_file(scope.folder / "lib" / name)):
            return self.template(written)
        parts = listed(written)
        return Text(",".join(map(self.own_or_file, parts)), written.place) if len(parts) > 1 else self.file(written)

    def file(self, written: Text) -> Text:
        """The template for a file's path, with any `#name`. A file of the application is copied by `convert`."""
        _, library, scope, *_ = self.surroundings
        target, mark, link = scope.known(written).partition("#")
        path, _ = found = library.paths.file(target, scope)
        library.paths.warn_of_guess(found, target, written.place, self.problems)
        if path is not None and not GAP.search(link):
            self.attach(path)
            relative = posixpath.relpath(f"/{library.paths.key(path)}", f"/{library.paths.key(scope.folder)}")
            return Text(template([relative + mark + link]), written.place)
        name = shown(target.removeprefix(f"file://{scope.folder}/"))
        if belongs_to_application(target, scope):
            self.problems.warn(written.place, f"the file {name} is not in the application", "add it before a run")
        else:
            message = f"the file {name} is not copied; each run fetches it from there"
            self.problems.warn(written.place, message, "keep it there, or put it into the application")
        return self.template(written)

    def attach(self, path: Path) -> None:
        """A file, or all files of a folder that do not link out of it."""
        draft, library, *_ = self.surroundings
        if path in draft.attached:
            return
        draft.attached.add(path)
        inside = [file for file in sorted(path.rglob("*")) if file.is_file()] if path.is_dir() else [path]
        for file in inside:
            if any(file.resolve().is_relative_to(folder.resolve()) for folder in (path, library.root)):
                draft.files[library.paths.key(file)] = file
            else:
                message = f"{quote(library.paths.key(file))} links out of the application, so it is not copied"
                self.problems.warn(self.element.place, message, "put the file itself there")

    def needs(self, *, client: str = "", package: str = "", connection: str = "", purpose: str = "") -> None:
        """For `oozie report`."""
        draft = self.surroundings.draft
        draft.clients.update(filter(None, [client]))
        draft.packages.update(filter(None, [package]))
        draft.connections.update({connection: purpose} if connection else {})

    def block(self, place: Place, cause: str, remedy: str) -> None:
        """For what cannot be carried over, and without which the action would do something else: its task fails."""
        self.problems.warn(place, f"{cause}, so the task fails until that is decided", remedy)
        self.blocked_by.append(f"{cause}; {remedy}")

    def check_all_was_read(self) -> None:
        for child in self.element.children:
            if child.name not in self._read:
                hint = suggest(child.name, self._read, f"it takes {listing(sorted(self._read), 20)}")
                raise Misread(child.place, f"<{self.element.name}> has no element <{child.name}>", hint)


def listed(written: Text) -> list[Text]:
    """Oozie takes several files in one element."""
    parts = [written] if "(" in written else written.split(",")
    return [Text(part.strip(), written.place) for part in parts if part.strip()]
