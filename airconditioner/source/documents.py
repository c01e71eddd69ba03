"""Finds and reads the parts of a project, from a folder or from a `conf` mapping."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from airconditioner.diagnostics import (
    DependencyException,
    GameException,
    Kind,
    Misread,
    Place,
    Problem,
    Problems,
    Source,
    TaskTypeException,
    closest,
    exception_for,
    listing,
    quote,
    suggest,
)
from airconditioner.source import limits
from airconditioner.source.nodes import Fault, Map, as_mapping
from airconditioner.source.on_demand import outline_of
from airconditioner.source.python_data import read_python
from airconditioner.source.syntax_errors import place_after
from airconditioner.source.yaml_text import parse_yaml

ENVIRONMENT_VARIABLE = "AIRCONDITIONER_ENV"
SECTIONS: dict[str, Kind] = {
    "games": GameException,
    "tasks": TaskTypeException,
    "clusters": GameException,
    "dependencies": DependencyException,
    "pools": GameException,
}
ENVIRONMENTS = "environments"
SUFFIXES = (".yaml", ".yml")


class Section(NamedTuple):
    """The top-level entries of one part. While a file of it is `unreadable`, any name may be missing."""

    entries: Map
    unreadable: Problems
    is_given: bool


class Documents(NamedTuple):
    """`faults` lists all that reading found, whether or not a game uses it."""

    sections: dict[str, Section]
    faults: Problems
    folder: Path | None = None
    sources: tuple[Source, ...] = ()
    overlay: Documents | None = None


def read_folder(folder: Path, environment: str | None = None, *, on_demand: bool = False) -> Documents:
    """`on_demand` is for those who need few games, and no list of the faults in the others."""
    if not folder.is_dir():
        problem = "this is not a folder" if folder.exists() else "this folder does not exist"
        raise exception_for([Problem(_whole(folder), problem, "name the folder that holds games.yaml")])
    base = _read_sections(folder, folder, required=("games", "tasks", "clusters"), on_demand=on_demand)
    if not environment:
        return base
    known = sorted(path.name for path in folder.glob(f"{ENVIRONMENTS}/[!.]*") if path.is_dir())
    if environment not in known:
        otherwise = f"there is {listing(known)}" if known else f"create the folder environments/{environment}"
        hint = suggest(environment, known, otherwise)
        raise exception_for([Problem(_whole(folder), f"unknown environment {quote(environment)}", hint)])
    return base._replace(
        overlay=_read_sections(folder / ENVIRONMENTS / environment, folder, required=(), on_demand=on_demand)
    )


def holds_yaml(folder: Path) -> bool:
    return any(next(_files_of(folder, name), None) for name in ("games", "tasks", "clusters"))


def read_conf(conf: Mapping[str, object]) -> Documents:
    faults = Problems()
    sections = {}
    for name, kind in SECTIONS.items():
        path = f"conf[{name!r}]"
        entries, unreadable = Map(Place(Source(path, kind))), Problems()
        with unreadable.noting():
            entries = as_mapping(read_python(conf.get(name), path, kind), quote(name), "give a dict")
        sections[name] = Section(entries, unreadable, name in conf)
        faults.extend(unreadable)
    for name in conf:
        if name not in SECTIONS:
            hint = suggest(str(name), SECTIONS, f"the keys are {listing(list(SECTIONS))}")
            raise exception_for([Problem(Place(Source("conf", GameException)), f"unknown key {name!r}", hint)])
    return Documents(sections, faults)


def _read_sections(folder: Path, root: Path, *, required: tuple[str, ...], on_demand: bool) -> Documents:
    faults, sources = Problems(), []
    sections = {}
    for name, kind in SECTIONS.items():
        expected = _whole(folder / f"{name}.yaml", kind)
        files = list(_files_of(folder, name))
        section = sections[name] = Section(Map(expected), Problems(), bool(files))
        for path in files:
            with section.unreadable.noting():
                sources.append(_read_file(path, root, kind))
                document = (on_demand and outline_of(sources[-1], faults)) or parse_yaml(sources[-1], faults)
                _add_entries(section.entries, as_mapping(document, f"the content of {path.name}"), faults)
        if not files and not (folder / name).is_dir():
            if misnamed := _misnamed(folder, name):
                message = f"nothing reads {quote(misnamed.name)}, and there is no {name}.yaml"
                section.unreadable.error(_whole(misnamed, kind), message, f"rename it to {name}.yaml")
            elif name in required:
                section.unreadable.error(expected, f"{name}.yaml is missing", "create it; it may be empty")
        faults.extend(section.unreadable)
    return Documents(sections, faults, folder, tuple(sources))


def _files_of(folder: Path, name: str) -> Iterator[Path]:
    for suffix in SUFFIXES:
        path = folder / (name + suffix)
        if path.exists() or path.is_symlink():
            yield path
    for path in sorted((folder / name).rglob("*")):
        hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in SUFFIXES and not hidden:
            yield path


def _misnamed(folder: Path, name: str) -> Path | None:
    """A file such as dependancies.yaml, whose content would otherwise be lost without a word."""
    cutoff = 0.85 if name == "pools" else 0.8  # A tools.yaml is no slip.
    for path in sorted(folder.iterdir()):
        stem, _, suffixes = path.name.lower().partition(".")
        is_another_part = stem != name and stem in SECTIONS
        if (
            suffixes in ("yaml", "yml", "yaml.txt")
            and not is_another_part
            and (stem == name or closest(stem, [name], cutoff))
        ):
            return path
    return None


def _read_file(path: Path, root: Path, kind: Kind) -> Source:
    source = Source(str(path), kind, short_name=path.relative_to(root).as_posix())
    data = limits.read_within_limit(path, source, "split it into a folder of files")
    try:
        source.text = data.decode(json.detect_encoding(data))  # YAML and JSON allow the same encodings.
    except UnicodeDecodeError as error:
        place = place_after(source, error.object[: error.start].decode(errors="replace"))
        source.text = data.decode(errors="replace")
        raise Misread(place, "this file is not valid UTF-8", "save it as UTF-8") from None
    return source


def _add_entries(entries: Map, more: Map, faults: Problems) -> None:
    for name, entry in more.items():
        first = entries.setdefault(name, entry)
        if first is not entry:
            message = f"{quote(name)} is defined twice, at {first.place} and {entry.place}"
            faults.error(entry.place, message, "remove or rename one of them")
            entries[name] = first._replace(value=Fault(faults[-1]))


def _whole(path: Path, kind: Kind = GameException) -> Place:
    return Place(Source(str(path), kind))
