"""tasks.yaml: task, profile, platform, settings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from pydantic import Field

from airconditioner.diagnostics import Misread, NoTaskException, Problems, closest, listing, quote
from airconditioner.model.base import Arguments, Model, Name, empty
from airconditioner.names import DEFAULT
from airconditioner.source.nodes import Entry, Map, Node, Scalar, Seq, as_mapping, text_node

NO_TASK = "none"
_OUTLINE = "write task, profile, platform and then the settings; or put 'type' right under the task"


class Settings(Model):
    """A task's type. Any other key is an argument of its operator."""

    type: Name = Field(default=None, description="A built-in type, a custom type, or the dotted path of an operator.")
    arguments: Arguments = Field(default_factory=empty)


class Variant(NamedTuple):
    task: Scalar
    profile: Scalar
    platform: Scalar
    type: Scalar
    arguments: Map


def pick_variant(task: Entry, profile: str, platform: str) -> tuple[Entry, Entry]:
    """The entries of the profile and of the platform that serve a game."""
    profiles = _profiles(task)
    chosen = profiles.get(profile) or profiles.get(DEFAULT)
    if chosen is None:
        message = f"task {quote(task.name)} has no variant for profile {quote(profile)}"
        raise Misread(task.place, message, _missing_variant_hint(profile, profiles), NoTaskException)
    platforms = _platforms(task, chosen)
    settings = platforms.get(platform) or platforms.get(DEFAULT)
    if settings is None:
        message = (
            f"task {quote(task.name)} has no variant for platform {quote(platform)} in profile {quote(chosen.name)}"
        )
        raise Misread(chosen.place, message, _missing_variant_hint(platform, platforms), NoTaskException)
    return chosen, settings


def all_variants(task: Entry, problems: Problems) -> Iterator[tuple[Entry, Entry]]:
    with problems.noting():
        for profile in _profiles(task).values():
            with problems.noting():
                yield from ((profile, platform) for platform in _platforms(task, profile).values())


def read_variant(task: Entry, profile: Entry, platform: Entry, problems: Problems) -> Variant | None:
    subject = f"the settings of task {quote(task.name)}"
    written = as_mapping(platform.value, subject, "write 'type: ...' and the arguments under the platform")
    settings = Settings.read(written, subject, problems)
    if "type" not in written:
        raise _missing_type(task, platform.key, written)
    if settings.type is None:
        return None
    if settings.type.text == NO_TASK and settings.arguments:
        unused = next(iter(settings.arguments.values()))
        problems.warn(unused.place, f"{quote(unused.name)} has no effect: the type is 'none'", "remove it")
    return Variant(task.key, profile.key, platform.key, settings.type, settings.arguments)


def _profiles(task: Entry) -> Map:
    profiles = as_mapping(task.value, f"task {quote(task.name)}", _OUTLINE)
    if _holds_type(profiles):
        default = text_node(DEFAULT, task.place)
        return Map(task.place, [Entry(default, Map(task.place, [Entry(default, profiles)]))])
    if _holds_only_values(profiles):
        raise _missing_type(task, task.key, profiles)
    _refuse_stray_setting(profiles, "profile")
    return profiles


def _platforms(task: Entry, profile: Entry) -> Map:
    platforms = as_mapping(profile.value, f"profile {quote(profile.name)} of task {quote(task.name)}", _OUTLINE)
    if _holds_type(platforms):
        message = f"task {quote(task.name)} has its settings right under {quote(profile.name)}: a level is missing"
        raise Misread(platforms["type"].place, message, _OUTLINE)
    _refuse_stray_setting(platforms, "platform")
    return platforms


def _holds_type(mapping: Map) -> bool:
    return "type" in mapping and not isinstance(mapping["type"].value, Map)


def _holds_only_values(mapping: Map) -> bool:
    return DEFAULT not in mapping and any(_is_value(entry.value) for entry in mapping.values())


def _is_value(node: Node) -> bool:
    return isinstance(node, Seq) or (isinstance(node, Scalar) and node.value is not None)


def _refuse_stray_setting(level: Map, noun: str) -> None:
    """Most likely it was meant for the variants beside it, so none of them may be built without it."""
    for name, entry in level.items():
        if _is_value(entry.value):
            message = f"{quote(name)} stands where a {noun} is expected, but holds no settings"
            raise Misread(
                entry.place, message, "indent an argument under its platform; for no task, write 'type: none'"
            )


def _missing_type(task: Entry, key: Scalar, written: Map) -> Misread:
    misspelt = closest("type", written, cutoff=0.7)
    if misspelt is not None:
        message = f"task {quote(task.name)} has {quote(misspelt)} but no 'type'"
        return Misread(written[misspelt].place, message, "did you mean 'type'?")
    return Misread(key.place, f"task {quote(task.name)} has no 'type'", "add one, such as 'type: bash'")


def _missing_variant_hint(wanted: str, variants: Map) -> str:
    add = f"add {quote(wanted)} or 'default', with 'type: none' if there is to be no task"
    return f"it has {listing(list(variants))}; {add}" if variants else add
